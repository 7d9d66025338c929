//! Figures as SVG. Each layout measures its labels first and sizes its margins to fit them.
//!
//! This layer is not built on a plotting library because plotters and charton both produced worse
//! figures in a visual comparison.

mod axis;
pub(crate) mod canvas;
mod figure;
mod font;
mod heat_map;
mod legend;
mod marks;
pub(crate) mod palette;
mod plot;
mod ranks;
