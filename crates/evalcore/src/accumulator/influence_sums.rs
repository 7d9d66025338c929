//! The mergeable state of the second pass.

use std::collections::BTreeMap;

use super::classes::LabelKey;
use super::totals::Totals;
use crate::classification::OutcomeTotals;
use crate::interval::{
    GroupSums, Influence, InfluenceMoments, PowerSums, SamplingDesign, TrialStatistic,
    apply_variance_floor, compute_effective_size, compute_group_moments, sum_by_group,
};
use crate::{Encoded, Error, Level, Result};

/// The sums of the influence values of some rows, from an [`InfluencePass`](crate::InfluencePass).
/// It takes constant memory, plus one entry for each group. The default has no rows.
///
/// Its serialized form is for passing it between the workers of one job, and is not versioned.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct InfluenceSums {
    pub(super) observation_count: f64,
    /// The observations that only the first and only the second model predicts correctly.
    pub(super) discordant: [f64; 2],
    /// The sums of the first model, then those of the difference of two models.
    pub(super) columns: Vec<UnitSums>,
    /// The groups that have a row of weight above 0, with their sums in each column.
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_map"))]
    groups: BTreeMap<LabelKey, [GroupSums; 2]>,
    is_grouped: bool,
    /// For the jackknife: the outcomes by group, model index and class index.
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_map"))]
    pub(super) outcomes: BTreeMap<(LabelKey, usize, usize), OutcomeTotals>,
}

/// The sums of one column of influence values, with each observation as a unit.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct UnitSums {
    magnitude: f64,
    pseudocount_variance: f64,
    moments: InfluenceMoments,
    /// The power sums of the observations' fractions of the total weight, in each denominator.
    denominators: [PowerSums; 2],
}

impl InfluenceSums {
    /// Summarizes one batch. Each of `columns` is an influence with the magnitude to use for it.
    pub(super) fn from_batch(
        columns: &[(&Influence<'_>, f64)],
        design: &SamplingDesign<'_>,
        groups: Option<Encoded<LabelKey>>,
        total_weight: f64,
    ) -> Self {
        let summarize = |&(influence, magnitude): &(&Influence<'_>, f64)| {
            let mut denominators = [PowerSums::default(); 2];
            for (row, count) in design.iter_present_rows() {
                let fraction =
                    design.weights().map_or(1.0, |weights| weights.at(row)) / total_weight;
                let copies =
                    PowerSums { unit_count: count, second: count, third: count, fourth: count };
                for (sums, is_included) in
                    denominators.iter_mut().zip(influence.get_denominator_mask(row))
                {
                    sums.merge(copies.multiply_values(fraction * f64::from(is_included)));
                }
            }
            let moments = design.compute_row_moments(influence, magnitude, total_weight);
            UnitSums {
                magnitude,
                pseudocount_variance: influence.pseudocount_variance,
                moments,
                denominators,
            }
        };
        let mut sums = Self {
            observation_count: design.count_observations(),
            columns: columns.iter().map(summarize).collect(),
            is_grouped: groups.is_some(),
            ..Self::default()
        };
        if let Some(Encoded { labels, codes }) = groups {
            let mut is_present = vec![false; labels.len()];
            design.iter_present_rows().for_each(|(row, _)| is_present[codes[row] as usize] = true);
            let mut table = vec![[GroupSums::default(); 2]; labels.len()];
            for (column, (influence, _)) in columns.iter().enumerate() {
                let groups =
                    sum_by_group(influence, &codes, labels.len(), design.combined_weights());
                table.iter_mut().zip(groups).for_each(|(entry, group)| entry[column] = group);
            }
            let entries = labels.into_iter().zip(table).zip(is_present);
            sums.groups
                .extend(entries.filter_map(|(entry, is_present)| is_present.then_some(entry)));
        }
        sums
    }

    /// Adds the rows of `other`.
    ///
    /// # Errors
    ///
    /// If the two are from different passes, or only one has groups.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if other.observation_count == 0.0 {
            return Ok(());
        }
        if self.observation_count == 0.0 {
            self.clone_from(other);
            return Ok(());
        }
        (self.is_grouped == other.is_grouped)
            .ok_or(Error::PassMismatch { reason: "only some batches have groups" })?;
        let get_magnitude = |column: &UnitSums| column.magnitude;
        self.columns
            .iter()
            .map(get_magnitude)
            .eq(other.columns.iter().map(get_magnitude))
            .ok_or(Error::PassMismatch { reason: "the sums are from different passes" })?;
        self.observation_count += other.observation_count;
        self.discordant.iter_mut().zip(other.discordant).for_each(|(lhs, rhs)| *lhs += rhs);
        for (lhs, rhs) in self.columns.iter_mut().zip(&other.columns) {
            lhs.moments = lhs.moments.merge(rhs.moments);
            lhs.denominators.iter_mut().zip(rhs.denominators).for_each(|(lhs, rhs)| lhs.merge(rhs));
        }
        for (label, sums) in &other.groups {
            let entry = self.groups.entry(label.clone()).or_default();
            entry.iter_mut().zip(sums).for_each(|(lhs, rhs)| lhs.merge(*rhs));
        }
        for (key, totals) in &other.outcomes {
            self.outcomes.entry(key.clone()).or_default().merge(totals);
        }
        Ok(())
    }

    /// Returns the group index, the class index and the totals of each entry of `model`.
    pub(super) fn iter_outcomes(
        &self,
        model: usize,
    ) -> impl Iterator<Item = (usize, usize, OutcomeTotals)> {
        let indices: foldhash::HashMap<_, _> = self.groups.keys().zip(0..).collect();
        let entries = self.outcomes.iter().filter(move |((_, index, _), _)| *index == model);
        entries.filter_map(move |((group, _, class), totals)| {
            Some((*indices.get(group)?, *class, *totals))
        })
    }

    pub(super) fn is_clustered(&self) -> bool {
        self.is_grouped && self.observation_count > self.groups.len() as f64
    }

    pub(super) fn is_unweighted_iid(&self, totals: Totals) -> bool {
        !totals.is_weighted && !self.is_clustered()
    }

    pub(super) fn count_units(&self) -> f64 {
        if self.is_grouped { self.groups.len() as f64 } else { self.observation_count }
    }

    /// Computes the moments of the sampling units' contributions in `column`.
    pub(super) fn compute_moments(&self, column: usize, totals: Totals) -> InfluenceMoments {
        let UnitSums { magnitude, pseudocount_variance, mut moments, .. } = self.columns[column];
        if self.is_clustered() {
            let groups = self.groups.values().map(|sums| sums[column]).collect();
            let group_moments = compute_group_moments(groups, magnitude, totals.weight);
            moments = apply_variance_floor(group_moments, || moments);
        }
        moments.add_pseudocount_variance(pseudocount_variance)
    }

    /// Computes the effective sample size of a `proportion` whose trials, of weight `trial_weight`,
    /// are the rows in this `denominator`. Unless `proportion` is 0 or 1, the first column must
    /// hold its influence values.
    pub(super) fn compute_effective_size(
        &self,
        proportion: f64,
        denominator: usize,
        trial_weight: f64,
        totals: Totals,
        level: Level,
    ) -> f64 {
        if self.is_unweighted_iid(totals) {
            return trial_weight;
        }
        let mut row_indicator = InfluenceMoments::new(1.0);
        row_indicator.add_power_sums(
            self.columns[0].denominators[denominator],
            totals.weight / trial_weight,
        );
        let compute_unit_moments = |statistic| match statistic {
            TrialStatistic::Residual => self.compute_moments(0, totals),
            TrialStatistic::Indicator if self.is_clustered() => {
                let weights = self.groups.values().map(|sums| sums[0].denominators[denominator]);
                let groups = weights
                    .map(|weight| GroupSums { influence: weight, denominators: [weight; 2] });
                compute_group_moments(groups.collect(), 1.0, trial_weight)
            }
            TrialStatistic::Indicator => row_indicator,
        };
        compute_effective_size(proportion, &row_indicator, compute_unit_moments, level)
    }
}
