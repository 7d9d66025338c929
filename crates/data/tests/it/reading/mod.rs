#[cfg(feature = "arrow")]
mod arrow;
mod cells;
mod dialects;
mod features;
#[cfg(all(feature = "parquet", feature = "xlsx"))]
mod fixtures;
mod json;
mod labels;
mod limits;
mod properties;
mod rows;
mod support;
mod tags;
mod writing;
