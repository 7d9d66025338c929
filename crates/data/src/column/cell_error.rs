//! An error in a column builder, before its file and line are known.

use crate::error::Error;

/// An error and the index of its cell in the builder.
#[derive(Clone, Debug)]
pub(crate) struct CellError {
    pub(crate) cell_index: usize,
    pub(crate) error: Error,
}
