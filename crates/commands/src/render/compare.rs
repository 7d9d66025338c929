//! The document of `compare`.

use std::collections::HashMap;

use evalcore::Direction;
use evalcore::significance::signed_rank_sums;
use report::{Cell, Document, Figure, Table, Tone, row};

use super::context::{CommandResult, RenderContext};
use super::heading::create_document;
use super::verdict::{MetricRanking, write_differences};
use crate::compare::{CompareResult, ComparisonUnit, FriedmanResult};
use crate::results::NamedComparison;

const MEAN_RANK: &str = "mean rank";
const MAX_HEADLINE_COUNT: usize = 6;

impl CommandResult for CompareResult {
    fn to_document(&self, context: &RenderContext) -> Document {
        let unit = match (self.folds, self.test_size) {
            (Some(fold_count), _) => format!("each a fold of {fold_count}"),
            (_, Some(fraction)) => format!("each a hold-out of {fraction}"),
            _ => "each a data set".to_owned(),
        };
        let direction = match self.direction {
            Direction::Higher => "higher is better",
            Direction::Lower => "lower is better",
            Direction::NearZero => "closer to 0 is better",
        };
        let mut document =
            create_document("Comparison", &self.input, [unit, direction.to_owned()], context);
        let metric = &self.comparisons[0].metric;
        let means: Vec<_> = self.models.iter().map(|model| (&*model.name, model.mean)).collect();
        let ranks: Vec<_> = self.models.iter().map(|model| (&*model.name, model.rank)).collect();
        // Scores on different data sets have different scales, so there the verdict is about ranks.
        let (ranking, values) = match self.over {
            ComparisonUnit::Folds => (
                MetricRanking::new(metric, self.direction, &means, &self.comparisons, self.level),
                &means,
            ),
            ComparisonUnit::Datasets => (
                MetricRanking::new(
                    MEAN_RANK,
                    Direction::Lower,
                    &ranks,
                    &restate_as_ranks(self),
                    self.level,
                ),
                &ranks,
            ),
        };
        if let Some(ranking) = ranking {
            document
                .verdict(Tone::Neutral, ranking.format_verdict(&context.style).unwrap_or_default());
            for (name, value) in values.iter().take(MAX_HEADLINE_COUNT) {
                document.headline(format!("{name}: {}", ranking.metric), Cell::number(*value));
            }
        }

        let rows = self.models.iter().map(|model| row![&model.name, model.mean, model.rank]);
        document.section("Models").table(Table::new(["model", "mean", MEAN_RANK]).with_rows(rows));
        if let Some(note) = &self.note {
            document.note(note);
        }
        if let Some(FriedmanResult { statistic, p_value, critical_difference }) = self.friedman {
            let table = Table::new(["test", "chi-squared", "p", "critical difference"]);
            document.table(table.with_rows([row![
                "friedman",
                statistic,
                Cell::p_value(p_value),
                critical_difference
            ]]));
            document.figure(Figure::critical_difference(ranks, critical_difference));
        } else if self.over == ComparisonUnit::Folds {
            document.figure(Figure::folds(
                metric,
                self.models.iter().map(|model| (&model.name, &model.scores)),
            ));
        }
        write_differences(&mut document, &self.comparisons, metric, self.level);
        document
    }
}

/// Returns the comparisons with the differences of the mean ranks. A significant signed-rank test
/// does not support the model with the better mean rank if it points the other way.
fn restate_as_ranks(result: &CompareResult) -> Vec<NamedComparison> {
    let models: HashMap<_, _> = result.models.iter().map(|model| (&model.name, model)).collect();
    let comparisons = result.comparisons.iter().filter_map(|comparison| {
        let a = models.get(&comparison.a)?;
        let b = models.get(&comparison.b)?;
        let rank_difference = a.rank - b.rank;
        let mut restated = NamedComparison {
            metric: MEAN_RANK.to_owned(),
            difference: Some(rank_difference),
            ..comparison.clone()
        };
        if restated.is_significant(result.level)
            && let Ok(sums) = signed_rank_sums(&a.scores, &b.scores)
        {
            let sign = if result.direction == Direction::Higher { 1.0 } else { -1.0 };
            if rank_difference * sign * (sums.positive - sums.negative) >= 0.0 {
                restated.invalidate_test("the sizes of the differences favor the other");
            }
        }
        Some(restated)
    });
    comparisons.collect()
}
