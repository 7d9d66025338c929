//! The types that a column can be read as.

use crate::cell::number::Rule;
use crate::condition::{Condition, Operand};

/// The requested type of a column. Most variants correspond to a method of `Request`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ColumnKind {
    Numbers(Rule),
    Matrix(Rule),
    List(Rule),
    /// Numbers that a condition compares with this operand.
    Compared(f64),
    Labels,
    Slices,
    Keys,
    OptionalKeys,
    Times,
    OptionalTimes,
    /// Tags, with the separator if one was given.
    Tags(Option<String>),
    Feature,
    FeatureOrIdentifier {
        min_row_count: usize,
    },
    Strata,
    Inferred,
    /// Cells to be written again unchanged.
    Verbatim,
}

impl ColumnKind {
    /// Returns the type as which the column of `condition` is read.
    pub(crate) fn from_condition(condition: &Condition) -> Self {
        match condition.operand() {
            Operand::Number(operand) => Self::Compared(operand),
            Operand::Timestamp(_) => Self::Times,
            Operand::Label => Self::Keys,
        }
    }

    /// Returns whether no cell can fail the read or drop its row.
    pub(crate) fn is_lenient(&self) -> bool {
        matches!(self, Self::OptionalKeys | Self::OptionalTimes | Self::Inferred)
    }

    pub(crate) fn is_feature(&self) -> bool {
        matches!(self, Self::Feature | Self::FeatureOrIdentifier { .. })
    }
}
