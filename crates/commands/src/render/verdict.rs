//! States which model is better in one metric, and tabulates the pairwise tests.

use evalcore::{Direction, Level};
use report::{Cell, Document, Figure, Style, Table, row};

use super::cells::{format_interval, format_p_statement};
use crate::results::{NamedComparison, OPPOSITE_SIGNS};
use crate::text::join_names;

/// The best model in one metric, and its comparison with each other model.
pub(super) struct MetricRanking<'a> {
    pub(super) metric: &'a str,
    /// The best model; the earliest on a tie.
    pub(super) best_model: &'a str,
    competitors: Vec<Competitor<'a>>,
    level: Level,
}

/// Another model and its comparison with the best one.
struct Competitor<'a> {
    name: &'a str,
    comparison: NamedComparison,
    /// The sign that converts the comparison's difference to the best model minus this one.
    orientation: f64,
}

impl<'a> MetricRanking<'a> {
    /// Ranks the models that have `values`. Returns `None` if there is none.
    pub(super) fn new(
        metric: &'a str,
        direction: Direction,
        values: &[(&'a str, f64)],
        comparisons: &[NamedComparison],
        level: Level,
    ) -> Option<Self> {
        let (best_model, best_value) = values
            .iter()
            .copied()
            .reduce(|best, next| if direction.gain(next.1, best.1) > 0.0 { next } else { best })?;
        let competitors = values.iter().filter_map(|&(name, value)| {
            let (comparison, orientation) =
                NamedComparison::find_pair(comparisons, metric, best_model, name)?;
            let mut comparison = comparison.clone();
            // A significant difference of two biases does not show which is closer to 0.
            if direction == Direction::NearZero && best_value * value < 0.0 {
                comparison.invalidate_test(OPPOSITE_SIGNS);
            }
            Some(Competitor { name, comparison, orientation })
        });
        Some(Self { metric, best_model, competitors: competitors.collect(), level })
    }

    /// Iterates over the models that are significantly worse than the best one.
    pub(super) fn significantly_worse_models(&self) -> impl Iterator<Item = &str> {
        self.filter_competitors(Some(true)).map(|competitor| competitor.name)
    }

    /// Iterates over the competitors whose test has the outcome `is_significant`; `None` selects
    /// those without a test.
    fn filter_competitors(
        &self,
        is_significant: Option<bool>,
    ) -> impl Iterator<Item = &Competitor<'a>> + Clone {
        self.competitors.iter().filter(move |Competitor { comparison, .. }| {
            comparison.p_adjusted.map(|_| comparison.is_significant(self.level)) == is_significant
        })
    }

    /// States which model is better and by how much, or that the data is inconclusive. It never
    /// claims that two models are equal.
    pub(super) fn format_verdict(&self, style: &Style) -> Option<String> {
        match &self.competitors[..] {
            [] => None,
            [competitor] => Some(self.format_pairwise_verdict(competitor, style)),
            _ => Some(self.format_multi_model_verdict(style)),
        }
    }

    fn format_multi_model_verdict(&self, style: &Style) -> String {
        let Self { best_model, metric, .. } = self;
        let list_names = |is_significant, conjunction| {
            let names = self.filter_competitors(is_significant).map(|competitor| competitor.name);
            Some(join_names(names, conjunction)).filter(|names| !names.is_empty())
        };
        let claim = match list_names(Some(true), "and") {
            Some(names) => {
                let sizes = self.filter_competitors(Some(true));
                let sizes = sizes.filter_map(|other| other.comparison.difference).map(f64::abs);
                let min = style.format_number(sizes.clone().fold(f64::NAN, f64::min));
                let max = style.format_number(sizes.fold(f64::NAN, f64::max));
                let range = if min == max { min } else { format!("{min} to {max}") };
                format!("{best_model} is better in {metric} than {names}, by {range}")
            }
            None => format!("{best_model} has the best {metric}"),
        };
        let inconclusive = list_names(Some(false), "or")
            .map(|names| format!("this data cannot tell it apart from {names}"));
        let untested =
            list_names(None, "and").map(|names| format!("its lead over {names} cannot be tested"));
        let caveats: Vec<_> = inconclusive.into_iter().chain(untested).collect();
        if caveats.is_empty() {
            format!("{claim}.")
        } else {
            format!("{claim}, but {}.", caveats.join(", and "))
        }
    }

    fn format_pairwise_verdict(&self, competitor: &Competitor<'_>, style: &Style) -> String {
        let Self { best_model, metric, level, .. } = *self;
        let Competitor { name, comparison, orientation } = competitor;
        let difference = orientation * comparison.difference.unwrap_or_default();
        let comparative = if difference < 0.0 { "lower" } else { "higher" };
        let size = style.format_number(difference.abs());
        let Some(p_value) = comparison.p_adjusted else {
            return format!(
                "The {metric} of {best_model} is {comparative} than that of {name} by {size}, but \
                 which is better cannot be tested: {}.",
                comparison.undefined_reason()
            );
        };
        let is_significant = comparison.is_significant(level);
        let mut evidence = format_p_statement(p_value);
        if let Some((low, high)) = comparison.bounds() {
            // The interval is that of the absolute difference, as the sentence gives it.
            let is_negated = (difference < 0.0) != (*orientation < 0.0);
            let bounds = if is_negated { (-high, -low) } else { (low, high) };
            evidence = format!("{}, {evidence}", format_interval(bounds, level, style));
            if (low * high > 0.0) != is_significant {
                evidence += "; at this border, the verdict follows the test";
            }
        }
        let inconclusive = format!("This data cannot tell {best_model} and {name} apart");
        if is_significant {
            format!(
                "{best_model} is better than {name}: its {metric} is {comparative} by {size} \
                 ({evidence})."
            )
        } else if difference == 0.0 {
            format!("{inconclusive}: their {metric} is the same on it ({evidence}).")
        } else {
            format!(
                "{inconclusive}: the {metric} of {best_model} is {comparative} by {size}, which may \
                 be chance ({evidence})."
            )
        }
    }
}

/// Adds the table of all `comparisons`, and a figure of those in `primary_metric`.
pub(super) fn write_differences(
    document: &mut Document,
    comparisons: &[NamedComparison],
    primary_metric: &str,
    level: Level,
) {
    let Some(first) = comparisons.first() else { return };
    let has_several_pairs =
        comparisons.iter().any(|pair| (&pair.a, &pair.b) != (&first.a, &first.b));
    let header = ["metric", "models", "difference", "test", "p"];
    let header = header.into_iter().chain(has_several_pairs.then_some("p (Holm)"));
    let mut table = Table::new(header).with_key_column_count(2);
    let mut figure_entries = Vec::new();
    for comparison in comparisons {
        let pair_name = format!("{} - {}", comparison.a, comparison.b);
        let undefined_cell = || Cell::undefined(comparison.undefined_reason());
        let p_value_cell =
            |p_value: Option<f64>| p_value.map_or_else(undefined_cell, Cell::p_value);
        let mut difference_cell = comparison
            .difference
            .map_or_else(undefined_cell, |value| Cell::estimate(value, comparison.bounds()));
        if comparison.is_significant(level) {
            difference_cell = difference_cell.bold();
        }
        let test = comparison.test.map(|test| test.name());
        let p_value = p_value_cell(comparison.p_value);
        let mut cells = row![&comparison.metric, &pair_name, difference_cell, test, p_value];
        cells.extend(has_several_pairs.then(|| p_value_cell(comparison.p_adjusted)));
        table.push(cells);
        if let Some(value) = comparison.difference.filter(|_| comparison.metric == primary_metric) {
            figure_entries.push((pair_name, value, comparison.bounds()));
        }
    }
    document.section("Differences").table(table);
    if figure_entries.iter().any(|(.., bounds)| bounds.is_some()) {
        document.figure(Figure::differences(primary_metric, figure_entries));
    }
}
