//! Colours and strokes. Drawings use the light colours as attributes, which every SVG viewer supports.

use crate::figure::plot::SeriesStyle;

/// A colour for a white background, and its replacement in dark mode.
#[derive(Clone, Copy)]
pub(super) struct Color {
    pub(super) light: &'static str,
    dark: &'static str,
}

pub(super) const BACKGROUND: Color = Color { light: "#fff", dark: "#1b1f24" };
pub(super) const TEXT: Color = Color { light: "#1f2328", dark: "#e6eaef" };
pub(super) const SECONDARY_TEXT: Color = Color { light: "#59636e", dark: "#a3adb8" };
pub(super) const AXIS: Color = Color { light: "#aab2bb", dark: "#59636e" };
pub(super) const GRID: Color = Color { light: "#e8ebef", dark: "#2c323a" };
pub(super) const HEAT_MAP: Color = Color { light: "#006d2c", dark: "#4fd07f" };

/// The Okabe-Ito palette, whose colours are distinguishable with colour blindness.
const SERIES_COLORS: [Color; 6] = [
    Color { light: "#0072b2", dark: "#3d9be0" },
    Color { light: "#d55e00", dark: "#f0782d" },
    Color { light: "#009e73", dark: "#1fbf92" },
    Color { light: "#cc79a7", dark: "#de92bd" },
    Color { light: "#e69f00", dark: "#f0d442" },
    Color { light: "#56b4e9", dark: "#a6dcfa" },
];

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub(super) color: Color,
    pub(super) width: f64,
    pub(super) is_dashed: bool,
}

impl Stroke {
    pub(super) fn solid(color: Color, width: f64) -> Self {
        Self { color, width, is_dashed: false }
    }
}

impl SeriesStyle {
    pub(super) fn to_stroke(self) -> Stroke {
        match self {
            Self::Palette(index) => Stroke {
                color: SERIES_COLORS[index % SERIES_COLORS.len()],
                width: 2.0,
                is_dashed: index >= SERIES_COLORS.len(),
            },
            Self::Reference => Stroke { color: SECONDARY_TEXT, width: 1.1, is_dashed: true },
            Self::Emphasis => Stroke { color: TEXT, width: 1.5, is_dashed: true },
        }
    }
}

/// Builds the CSS rules that replace each light colour with its dark one.
pub(crate) fn build_dark_mode_css() -> String {
    let format_rules = |Color { light, dark }| {
        format!("[fill=\"{light}\"]{{fill:{dark}}}[stroke=\"{light}\"]{{stroke:{dark}}}")
    };
    let colors = [BACKGROUND, TEXT, SECONDARY_TEXT, AXIS, GRID, HEAT_MAP];
    colors.into_iter().chain(SERIES_COLORS).map(format_rules).collect()
}
