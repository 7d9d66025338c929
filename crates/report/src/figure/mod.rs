//! Figures as values. Each constructor downsamples or bins its data, so a figure is always small.

mod classification;
mod clustering;
mod comparison;
pub(crate) mod curve;
pub(crate) mod definition;
mod features;
pub(crate) mod heat_map;
mod matrix;
pub(crate) mod plot;
mod regression;
mod scatter;
mod truncation;
mod tuning;
