//! `split`: the rows of each split, for another framework to train on.

mod result;
mod writer;

use outsample_data::{Feature, Input, Request};
use splits::{Rows, Splitter, numeric_strata};

pub use result::{SplitIndices, SplitList, SplitResult};
pub use writer::SplitWriter;

use crate::error::Result;
use crate::inputs::open_table;
use crate::key_order::encode_keys;
use crate::options::{ReadingOptions, SplittingOptions};
use crate::results::InputSummary;
use crate::roles::LeakageCheck;

/// The options of `split`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SplitOptions {
    /// Preserve the proportions of this column's classes, or of its deciles, in each split
    #[arg(long, value_name = "COLUMN", conflicts_with = "no_stratify")]
    pub stratify: Option<String>,
    /// How to split the rows.
    #[command(flatten)]
    pub splitting: SplittingOptions,
    /// How to parse the input.
    #[command(flatten)]
    pub reading: ReadingOptions,
}

/// Splits the rows of `input`. The returned writer copies them by split, for which a stream must be
/// [replayable](Input::replayable).
///
/// # Errors
///
/// If the table cannot be read or split as the options say.
pub fn run(input: Input, options: &SplitOptions) -> Result<(SplitResult, SplitWriter)> {
    let SplitOptions { stratify, splitting, reading } = options;
    let named_columns: Vec<_> =
        stratify.as_deref().into_iter().chain(splitting.named_columns()).collect();
    let mut source = open_table(input, &reading.to_read_options(named_columns.first().copied()))?;
    let mut request = Request::new();
    let strata = stratify.as_ref().map(|name| request.strata(name));
    let strata_keys =
        stratify.as_ref().filter(|_| splitting.numpy_seed.is_some()).map(|name| request.keys(name));
    let groups = splitting.group.as_ref().map(|name| request.keys(name));
    let times = splitting.time.as_ref().map(|name| request.times(name));
    let leakage_check = LeakageCheck::new(&source, &named_columns, splitting, &mut request);
    let mut table = source.read(&request)?;
    leakage_check.run(&mut table, source.name())?;

    let mut rows = Rows::new(table.row_count());
    if let Some(handle) = strata {
        let text_keys =
            strata_keys.map(|handle| table.take(handle)).filter(|keys| keys.is_string_typed());
        rows = rows.with_strata(match (table.take(handle), text_keys) {
            (_, Some(keys)) => encode_keys(keys, splitting)?.codes,
            (Feature::Numbers(values), None) => numeric_strata(&values)?,
            (Feature::Text(labels), None) => labels.codes,
        })?;
    }
    if let Some(handle) = groups {
        rows = rows.with_groups(encode_keys(table.take(handle), splitting)?.codes)?;
    }
    if let Some(handle) = times {
        rows = rows.with_times(table.take(handle).codes)?;
    }
    let splits = splitting.to_plan().split_rows(&rows)?;
    let row_numbers: std::sync::Arc<[usize]> =
        (0..table.row_count()).map(|row| table.get_row_number(row)).collect();
    let result = SplitResult {
        input: InputSummary::new(source.name(), &table),
        splitting: splitting.describe_splits(splits.len(), stratify.is_some()),
        splits: SplitList::new(splits.clone(), row_numbers.clone()),
    };
    Ok((result, SplitWriter::new(source, splits, row_numbers)))
}
