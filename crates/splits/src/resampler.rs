use outsample_base::InputError;

use crate::codes::Codes;
use crate::error::Result;
use crate::partition::Partition;
use crate::rows::Rows;
use crate::stream::Stream;

/// Samples units with replacement, optionally within each stratum.
///
/// The sampling unit is the group if the rows have groups, and otherwise the row. A group that
/// spans several strata belongs to the rarest of them.
#[derive(Clone, Debug)]
pub struct Resampler {
    unit_count: usize,
    groups: Option<Codes>,
    /// The units of each stratum, in an order that is independent of the label names.
    strata: Option<Partition>,
}

impl Resampler {
    /// Creates a resampler for `rows`.
    ///
    /// # Errors
    ///
    /// If `rows` is empty or has times, or if `is_stratified` and `rows` has no strata.
    pub fn new(rows: &Rows, is_stratified: bool) -> Result<Self> {
        rows.reject_time_column("the bootstrap")?;
        rows.check_row_count()?;
        if rows.is_empty() {
            return Err(InputError::Empty { argument: "rows" }.into());
        }
        let groups = rows.groups.as_ref().map(Codes::renumber_by_first_occurrence);
        let strata = rows.require_strata_if(is_stratified)?.map(|strata| {
            let strata = strata.renumber_by_first_occurrence();
            let stratum_count = strata.distinct_count;
            match &groups {
                Some(groups) => Partition::new(&find_rarest_strata(groups, &strata), stratum_count),
                None => Partition::new(&strata.by_row, stratum_count),
            }
        });
        Ok(Self { unit_count: rows.unit_count(), groups, strata })
    }

    /// Returns the number of units, which is also the number of draws in a resample.
    pub fn unit_count(&self) -> usize {
        self.unit_count
    }

    /// Returns the units of each non-empty stratum. Without strata, all units are in one list.
    pub fn units_by_stratum(&self) -> Vec<Vec<usize>> {
        match &self.strata {
            Some(strata) => {
                strata.parts().filter(|units| !units.is_empty()).map(<[_]>::to_vec).collect()
            }
            None => vec![(0..self.unit_count).collect()],
        }
    }

    /// Returns `value_by_unit[unit]` for each row.
    ///
    /// # Panics
    ///
    /// May panic if `value_by_unit` is shorter than [`unit_count`](Self::unit_count).
    pub fn broadcast_to_rows<T: Copy>(&self, value_by_unit: Vec<T>) -> Vec<T> {
        match &self.groups {
            Some(groups) => groups.broadcast_to_rows(&value_by_unit),
            None => value_by_unit,
        }
    }

    /// Draws one resample, and returns the number of times that each row occurs in it.
    pub fn draw_counts(&self, stream: &mut Stream) -> Vec<u32> {
        let mut counts = vec![0; self.unit_count];
        match &self.strata {
            None => stream.resample_indices(self.unit_count, |unit| counts[unit] += 1),
            Some(strata) => strata.parts().for_each(|units| {
                stream.resample_indices(units.len(), |index| counts[units[index]] += 1);
            }),
        }
        self.broadcast_to_rows(counts)
    }

    /// Lists each row index `counts[row]` times, in ascending order.
    pub fn expand_counts(counts: &[u32]) -> Vec<usize> {
        /// Every row is written this many times, without a branch. The next row overwrites the excess.
        const FIXED_WRITE_LEN: usize = 4;
        let total_count: usize = counts.iter().map(|&count| count as usize).sum();
        let mut rows = vec![0; total_count + FIXED_WRITE_LEN];
        let mut offset = 0;
        for (row, &count) in counts.iter().enumerate() {
            rows[offset..offset + FIXED_WRITE_LEN].fill(row);
            if count as usize > FIXED_WRITE_LEN {
                rows[offset..offset + count as usize].fill(row);
            }
            offset += count as usize;
        }
        rows.truncate(total_count);
        rows
    }
}

/// Returns, for each group, the smallest stratum that occurs in it.
fn find_rarest_strata(groups: &Codes, strata: &Codes) -> Vec<u32> {
    let stratum_sizes = strata.count_rows();
    let mut rarest_by_group = vec![(usize::MAX, 0); groups.distinct_count];
    for (&group, &stratum) in groups.by_row.iter().zip(strata.by_row.iter()) {
        let rarest = &mut rarest_by_group[group as usize];
        *rarest = (*rarest).min((stratum_sizes[stratum as usize], stratum));
    }
    rarest_by_group.into_iter().map(|(_, stratum)| stratum).collect()
}
