//! The paired comparison of two evaluations.

use super::bound_metric::BoundMetric;
use super::paired_test::PairedValues;
use super::predictions::{Evaluation, Predictions};
use crate::interval::{SamplingDesign, VarianceAdjustment};
use crate::{
    Comparison, Error, InputError, Level, Metric, PairedTest, Result, transpose_undefined,
};

impl Evaluation<'_> {
    /// Computes this model's `metric` minus that of `other`, with a paired interval and test. Both
    /// must have the same truth, weights, counts, groups and times.
    ///
    /// # Errors
    ///
    /// If either has no [`value`](Self::value), or their rows differ.
    ///
    /// ```
    /// use evalcore::{Evaluation, Level, Metric};
    ///
    /// let truth = [1, 0, 1, 1, 0, 1];
    /// let new = Evaluation::classification(&truth, &[1, 0, 1, 1, 0, 0])?;
    /// let old = Evaluation::classification(&truth, &[0, 1, 0, 1, 0, 0])?;
    /// let comparison = new.compare(&old, Metric::Accuracy, Level::default())?;
    /// assert_eq!(format!("{:.2}", comparison.p_value?), "0.25");
    /// # Ok::<(), evalcore::Error>(())
    /// ```
    pub fn compare(
        &self,
        other: &Evaluation<'_>,
        metric: Metric,
        level: Level,
    ) -> Result<Comparison> {
        self.validate_pairing(other)?;
        self.compare_paired(other, metric, &self.design, level)
    }

    /// Runs the t test of [`compare`](Self::compare) on the influence values, with an adjusted
    /// variance and difference. It is for the pooled out-of-fold rows of two cross-validations. A
    /// metric without influence values has [`Undefined::NoDefaultInterval`](crate::Undefined).
    ///
    /// # Errors
    ///
    /// As [`compare`](Self::compare), or if a field of `adjustment` is out of range.
    pub fn compare_adjusted(
        &self,
        other: &Evaluation<'_>,
        metric: Metric,
        level: Level,
        adjustment: VarianceAdjustment,
    ) -> Result<Comparison> {
        self.validate_pairing(other)?;
        self.compare_paired(
            other,
            metric,
            &self.design.view_adjusted(adjustment.validate()?),
            level,
        )
    }

    /// Compares with `other`, which must have the same rows, under `design`.
    pub(super) fn compare_paired(
        &self,
        other: &Evaluation<'_>,
        metric: Metric,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Comparison> {
        let lhs = BoundMetric::new(self, metric)?;
        let rhs = BoundMetric::new(other, metric)?;
        let compare_under = |design: &SamplingDesign<'_>| {
            let mut paired = PairedValues::new(
                metric,
                [lhs.value, rhs.value],
                design.is_unweighted_iid(),
                level,
            );
            if let Some(adjustment) = design.get_adjustment() {
                paired = paired.with_cross_validated_difference(adjustment.value);
            }
            if paired.test == PairedTest::Mcnemar {
                return Ok(
                    paired.test_discordant(self.count_discordant(other), design.total_weight())
                );
            }
            if paired.test == PairedTest::Delong {
                paired =
                    paired.with_auc_allowance(self.ranking()?, || design.compute_mean_weight());
            }
            let comparison = transpose_undefined(run_t_test(paired, &lhs, &rhs, design))?;
            Ok::<_, Error>(comparison.unwrap_or_else(|cause| paired.to_untested(cause)))
        };
        let Some(untimed_design) = design.view_without_tested_times() else {
            return compare_under(design);
        };
        let untimed = compare_under(&untimed_design)?;
        let Ok(untimed_p_value) = untimed.p_value else { return Ok(untimed) };
        if transpose_undefined(lhs.test_serial_dependence(Some(&rhs), design))? != Ok(true) {
            return Ok(untimed);
        }
        let mut comparison = compare_under(design)?;
        comparison.p_value = comparison.p_value.map(|p_value| p_value.max(untimed_p_value));
        let interval = &mut comparison.difference.interval;
        *interval = interval.and_then(|timed| Ok(timed.extend_to(untimed.difference.interval?)));
        Ok(comparison)
    }

    /// Checks that `other` has the same truth and sampling design.
    pub(crate) fn validate_pairing(&self, other: &Evaluation<'_>) -> Result<()> {
        use Predictions::{Classifier, LabelSets, Partition, Values};
        InputError::check_length("other", other.row_count(), self.row_count())?;
        let has_same_truth = match (&self.predictions, &other.predictions) {
            (Values { truth: lhs, .. }, Values { truth: rhs, .. }) => lhs.has_same_bits(rhs),
            (Classifier(lhs), Classifier(rhs)) => lhs.has_same_truth(rhs),
            (Partition(lhs), Partition(rhs)) => lhs.truth == rhs.truth,
            (LabelSets(lhs), LabelSets(rhs)) => lhs.iter_truth().eq(rhs.iter_truth()),
            _ => false,
        };
        has_same_truth.ok_or(Error::UnpairedModels { property: "truth" })?;
        let difference = self.design.find_difference(&other.design);
        difference.map_or(Ok(()), |property| Err(Error::UnpairedModels { property }))
    }

    /// Counts the observations that only `self` and only `other` predicts correctly.
    pub(crate) fn count_discordant(&self, other: &Evaluation<'_>) -> [f64; 2] {
        let counts = self.counts();
        let mut discordant = [0.0; 2];
        for row in 0..self.row_count() {
            let [lhs, rhs] = [self, other].map(|model| model.is_correct(row));
            let count = counts.map_or(1.0, |counts| counts.at(row));
            discordant[0] += count * f64::from(u8::from(lhs & !rhs));
            discordant[1] += count * f64::from(u8::from(rhs & !lhs));
        }
        discordant
    }

    #[inline]
    fn is_correct(&self, row: usize) -> bool {
        match &self.predictions {
            Predictions::Classifier(outputs) => outputs.truth[row] == outputs.predicted()[row],
            Predictions::LabelSets(outputs) => outputs.outcomes.is_exact_match(row),
            Predictions::Values { .. } | Predictions::Partition(_) => false,
        }
    }
}

/// Runs the t test on the differences of the pseudo-values or the influence values.
fn run_t_test(
    paired: PairedValues,
    lhs: &BoundMetric<'_>,
    rhs: &BoundMetric<'_>,
    design: &SamplingDesign<'_>,
) -> Result<Comparison> {
    if let Some(lhs) = lhs.compute_class_average(design)?
        && let Some(rhs) = rhs.compute_class_average(design)?
    {
        let moments = lhs.compute_difference_moments(&rhs, design)?;
        return Ok(paired.test_jackknife([lhs.estimate, rhs.estimate], &moments));
    }
    let lhs = lhs.compute_influence(design)?;
    let rhs = rhs.compute_influence(design)?;
    let difference = lhs.subtract(&rhs);
    let moments = design.compute_moments(&difference, difference.magnitude)?;
    Ok(paired.test_influence(&moments, || design.compute_moments(&lhs, difference.magnitude)))
}
