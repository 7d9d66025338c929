//! Tests of the public API.

mod classification;
#[cfg(feature = "figures")]
mod figures;
mod formats;
mod gallery;
#[cfg(feature = "figures")]
mod page;
#[cfg(feature = "serde")]
mod serialization;
mod strategies;
mod text;
