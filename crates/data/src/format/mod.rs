//! The [`BatchSource`](crate::BatchSource) of each file format.

#[cfg(feature = "arrow")]
pub(crate) mod arrow;
mod delimited;
pub(crate) mod detection;
mod header;
mod json;
#[cfg(feature = "parquet")]
mod parquet;
mod pipeline;
mod text;
#[cfg(feature = "xlsx")]
mod xlsx;
