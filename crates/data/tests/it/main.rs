//! Tests of the public API.

#[cfg(feature = "datasets")]
mod datasets;
#[cfg(feature = "read")]
mod reading;
#[cfg(feature = "synthetic")]
mod synthetic;
