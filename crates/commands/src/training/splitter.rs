//! The splitter that the options describe.

use std::sync::{Arc, OnceLock};

use splits::{Rows, Splits, Splitter};

use crate::options::{CustomSplitter, TableLayout, TrainingOptions};

/// Creates the splitter of the input rows with the indices `row_numbers`.
pub(super) fn create_splitter(
    options: &TrainingOptions,
    layout: &TableLayout,
    row_numbers: impl Iterator<Item = usize>,
) -> Box<dyn Splitter> {
    match &options.splitter {
        None => Box::new(options.splitting.to_plan()),
        Some(splitter) => Box::new(BoundSplitter {
            splitter: Arc::clone(splitter),
            layout: layout.clone(),
            row_numbers: row_numbers.collect(),
            first_call: OnceLock::new(),
        }),
    }
}

/// A custom splitter for a fixed list of input rows.
struct BoundSplitter {
    splitter: Arc<dyn CustomSplitter>,
    layout: TableLayout,
    row_numbers: Vec<usize>,
    /// The strata and the result of the first call. A splitter without a seed would otherwise give
    /// each model other splits. Only a permuted target has other strata.
    first_call: OnceLock<(Option<Vec<u32>>, Splits)>,
}

impl Splitter for BoundSplitter {
    fn split_rows(&self, rows: &Rows) -> splits::Result<Splits> {
        if let Some((strata, splits)) = self.first_call.get()
            && strata.as_deref() == rows.strata()
        {
            return Ok(splits.clone());
        }
        let lists = self.splitter.split_rows(&self.layout, &self.row_numbers, rows.strata());
        let splits = Splits::listed(rows, lists)?;
        self.first_call.get_or_init(|| (rows.strata().map(<[u32]>::to_vec), splits.clone()));
        Ok(splits)
    }
}
