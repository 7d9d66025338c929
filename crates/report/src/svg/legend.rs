//! The legend. It is below the plot, so it never covers a mark.

use super::canvas::Canvas;
use super::font::{Font, TextStyle};
use super::marks::{AREA_OPACITY, select_band_opacity};
use super::palette::TEXT;
use crate::figure::plot::{Layer, Mark, Point, SeriesStyle};

const ENTRY_SPACING: f64 = 14.0;
const LINE_HEIGHT: f64 = 19.0;

struct LegendEntry<'a> {
    layer: &'a Layer,
    label: String,
    width: f64,
}

/// Draws the labelled `layers` in lines centred on `center_x`. Returns the y coordinate below them.
pub(super) fn draw_legend(canvas: &mut Canvas, layers: &[Layer], top: f64, center_x: f64) -> f64 {
    let max_width = canvas.width - ENTRY_SPACING;
    let mut layers: Vec<_> = layers.iter().filter(|layer| !layer.legend_label.is_empty()).collect();
    layers.sort_by_key(|layer| layer.style == SeriesStyle::Reference);

    let mut lines: Vec<Vec<LegendEntry>> = Vec::new();
    for layer in layers {
        let symbol_width = measure_symbol_width(layer);
        let label = Font::TICK.truncate(&layer.legend_label, max_width - symbol_width);
        let width = symbol_width + Font::TICK.measure_width(&label);
        let entry = LegendEntry { layer, label, width };
        match lines.last_mut() {
            Some(line) if measure_line_width(line) + ENTRY_SPACING + width <= max_width => {
                line.push(entry);
            }
            _ => lines.push(vec![entry]),
        }
    }

    let width = lines.iter().map(|line| measure_line_width(line)).fold(0.0, f64::max);
    let left = (center_x - width / 2.0).min(canvas.width - ENTRY_SPACING / 2.0 - width);
    let style = TextStyle::start_aligned(Font::TICK, TEXT);
    let mut y = top + if lines.is_empty() { 0.0 } else { 6.0 };
    for line in lines {
        let center_y = y + LINE_HEIGHT / 2.0;
        let mut x = left;
        for entry in line {
            draw_symbol(canvas, entry.layer, (x, center_y));
            canvas.draw_text(
                (x + measure_symbol_width(entry.layer), center_y),
                &entry.label,
                style,
            );
            x += entry.width + ENTRY_SPACING;
        }
        y += LINE_HEIGHT;
    }
    y
}

fn measure_line_width(line: &[LegendEntry]) -> f64 {
    line.iter().map(|entry| entry.width + ENTRY_SPACING).sum::<f64>() - ENTRY_SPACING
}

fn measure_symbol_width(layer: &Layer) -> f64 {
    match layer.mark {
        Mark::Scatter(_) | Mark::Markers(_) | Mark::Estimates(_) => 13.0,
        _ => 28.0,
    }
}

/// Draws a sample of the mark of `layer`.
fn draw_symbol(canvas: &mut Canvas, layer: &Layer, (x, y): Point) {
    let stroke = layer.style.to_stroke();
    let swatch = [((x, y - 5.0), (x + 23.0, y + 5.0))];
    match layer.mark {
        Mark::Scatter(_) | Mark::Markers(_) | Mark::Estimates(_) => {
            canvas.draw_dots([(x + 4.0, y)], 8.0, stroke.color, 1.0);
        }
        Mark::Band(_) => {
            canvas.draw_rectangles(swatch, stroke.color, 2.0 * select_band_opacity(layer.style));
        }
        Mark::Area(_) | Mark::Tiles { .. } => {
            canvas.draw_rectangles(swatch, stroke.color, AREA_OPACITY);
        }
        _ => canvas.draw_polyline(&[(x, y), (x + 23.0, y)], stroke),
    }
}
