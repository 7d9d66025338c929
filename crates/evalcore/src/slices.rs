//! Metrics within slices: the subsets of rows that share a value of one column.

use outsample_base::parallel;

use crate::{Error, Estimate, Evaluation, InputError, Level, Metric, Result, Undefined};

/// The results of several models on one slice.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Slice<T> {
    /// The number of rows in the slice, or the sum of their frequency counts.
    pub row_count: f64,
    /// The result of each model.
    pub models: Vec<T>,
}

/// The estimate of each metric, or the cause of its being undefined.
type Estimates = Vec<Result<Estimate, Undefined>>;

/// Computes [`Evaluation::estimate_each`] for each of `models` within each slice. `codes` gives
/// each row's slice, from 0 to `slice_count - 1`.
///
/// # Errors
///
/// As [`map_slices`] and [`Evaluation::estimate_each`].
pub fn estimate_slices(
    models: &[&Evaluation<'_>],
    metrics: &[Metric],
    codes: &[u32],
    slice_count: usize,
    level: Level,
) -> Result<Vec<Slice<Estimates>>> {
    map_slices(models, codes, slice_count, |model| model.estimate_each(metrics, level))
}

/// Calls `evaluate` on each of `models` restricted to each slice, in parallel over the slices.
/// `codes` gives each row's slice, from 0 to `slice_count - 1`.
///
/// # Errors
///
/// If `codes` has the wrong length or a code is out of range, or the first error of `evaluate`.
pub fn map_slices<T: Send, E: From<Error> + Send>(
    models: &[&Evaluation<'_>],
    codes: &[u32],
    slice_count: usize,
    evaluate: impl Fn(&Evaluation<'_>) -> Result<T, E> + Sync,
) -> Result<Vec<Slice<T>>, E> {
    let counts = models.first().and_then(|model| model.counts());
    let evaluate_slice = |rows: Vec<usize>| {
        let results = models.iter().map(|model| evaluate(&model.select(&rows)?));
        let row_counts = rows.iter().map(|&row| counts.map_or(1.0, |counts| counts.at(row)));
        Ok(Slice { row_count: row_counts.sum(), models: results.collect::<Result<_, E>>()? })
    };
    parallel::map(partition_rows(models, codes, slice_count)?, evaluate_slice).into_iter().collect()
}

/// Returns the row indices of each slice.
fn partition_rows(
    models: &[&Evaluation<'_>],
    codes: &[u32],
    slice_count: usize,
) -> Result<Vec<Vec<usize>>> {
    for model in models {
        InputError::check_length("codes", codes.len(), model.row_count())?;
    }
    InputError::check_codes("codes", codes, slice_count, "below `slice_count`")?;
    let mut slices = vec![Vec::new(); slice_count];
    for (row, &code) in codes.iter().enumerate() {
        slices[code as usize].push(row);
    }
    Ok(slices)
}
