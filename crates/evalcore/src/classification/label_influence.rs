//! The influence of rows on a label metric, as intervals and paired tests use it.

use std::sync::Arc;

use super::cell_influence::CellInfluence;
use super::confusion::Confusion;
use super::proportion::Proportion;
use crate::catalog::LabelFormula;
use crate::interval::{Influence, InfluenceMoments, Transform};
use crate::{Interval, Label, Level, Metric, Result, Undefined};

/// A label metric's influence function at some confusion counts.
pub(crate) struct LabelInfluence {
    pub(crate) cells: CellInfluence,
    transform: Transform,
    proportion: Option<Proportion>,
    is_binary: bool,
}

impl LabelInfluence {
    /// Creates the influence function of an interval, at the counts plus pseudocounts of
    /// `mean_weight`.
    pub(crate) fn for_interval<L: Label>(
        confusion: &Confusion<L>,
        metric: Metric,
        formula: LabelFormula,
        mean_weight: f64,
    ) -> Result<Self> {
        Ok(Self {
            cells: CellInfluence::with_pseudocounts(confusion, formula, mean_weight)?,
            transform: Transform::from_metric(metric),
            proportion: Proportion::new(confusion, metric)?,
            is_binary: confusion.labels().len() == 2,
        })
    }

    /// Creates the influence function of a paired test: at the observed counts, with the variance
    /// of the pseudocounts added.
    pub(crate) fn for_comparison<L: Label>(
        confusion: &Confusion<L>,
        metric: Metric,
        formula: LabelFormula,
        mean_weight: f64,
    ) -> Result<Self> {
        let mut cells = CellInfluence::new(confusion, formula)?;
        let smoothed = Self::for_interval(confusion, metric, formula, mean_weight)?;
        cells.pseudocount_variance = smoothed.cells.pseudocount_variance;
        Ok(Self { cells, ..smoothed })
    }

    /// Returns the influence of rows whose true and predicted label indices `get_cell` returns.
    pub(crate) fn to_influence<'a>(
        self: Arc<Self>,
        get_cell: impl Fn(usize) -> (u32, u32) + Clone + Sync + 'a,
    ) -> Influence<'a> {
        let compute_row = {
            let function = Arc::clone(&self);
            let get_cell = get_cell.clone();
            move |row| function.cells.evaluate(get_cell(row))
        };
        let mut influence = Influence::from_rows(self.cells.value, self.transform, compute_row);
        influence.pseudocount_variance = self.cells.pseudocount_variance;
        match self.proportion {
            Some(proportion) => influence.with_denominator_mask(move |row| {
                [proportion.get_success_value(get_cell(row)).is_some(); 2]
            }),
            None if self.is_binary => influence
                .with_denominator_mask(move |row| [0, 1].map(|class| get_cell(row).0 == class)),
            None => influence,
        }
    }

    /// Returns moments that hold only the variance of the pseudocounts.
    pub(crate) fn create_moments(&self) -> InfluenceMoments {
        InfluenceMoments::new(self.cells.value)
            .add_pseudocount_variance(self.cells.pseudocount_variance)
    }

    pub(crate) fn compute_interval(
        &self,
        moments: &InfluenceMoments,
        level: Level,
    ) -> Result<Interval, Undefined> {
        self.transform.compute_interval(self.cells.value, moments, level)
    }
}
