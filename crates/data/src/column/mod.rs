//! Typed columns. A builder collects the cells, and interprets them once all are known.
//!
//! Whether `NA` is a label, `1,234` a thousand or `03/04/2026` in March depends on the other cells.

pub(crate) mod builder;
pub(crate) mod cell_error;
pub(crate) mod dictionary;
mod encoded;
pub(crate) mod feature;
pub(crate) mod key_codes;
pub(crate) mod keys;
pub(crate) mod kind;
mod label_set;
pub(crate) mod label_space;
pub(crate) mod labels;
mod numbers;
pub(crate) mod selection;
pub(crate) mod tags;
pub(crate) mod times;
pub(crate) mod verbatim;
