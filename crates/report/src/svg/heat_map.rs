//! The layout of a heat map: shaded cells with their counts, labels and a colour bar.

use super::axis::{AxisScale, Tick};
use super::canvas::{Canvas, DEFAULT_WIDTH};
use super::font::{Font, TextStyle};
use super::palette::{AXIS, BACKGROUND, GRID, HEAT_MAP, SECONDARY_TEXT, Stroke, TEXT};
use crate::figure::heat_map::HeatMap;
use crate::figure::plot::Point;
use crate::number_format::format_count;

const SHADE_COUNT: u32 = 40;
const PADDING: f64 = 8.0;
const AXIS_TITLE_SIZE: f64 = 26.0;
const MAX_LABEL_WIDTH: f64 = 120.0;
const COLOR_BAR_SPACING: f64 = 12.0;
const COLOR_BAR_WIDTH: f64 = 12.0;
/// With more rows or columns than this, the cells are too small to be annotated with their counts.
const MAX_ANNOTATED_LABEL_COUNT: usize = 30;
const MIN_ANNOTATION_FONT: Font = Font { size: 10.0 };

/// The position and size of the cells, in pixels.
struct CellGrid {
    left: f64,
    cell_width: f64,
    cell_height: f64,
    column_count: usize,
    row_count: usize,
}

impl CellGrid {
    /// Converts a position in cell units to pixels.
    fn to_pixels(&self, column: f64, row: f64) -> Point {
        (self.left + column * self.cell_width, PADDING + row * self.cell_height)
    }

    /// Returns the point at `fraction` of the diagonal of the cell with the row-major `index`.
    fn locate_in_cell(&self, index: usize, fraction: f64) -> Point {
        let column = (index % self.column_count) as f64;
        let row = (index / self.column_count) as f64;
        self.to_pixels(column + fraction, row + fraction)
    }

    fn bottom_right(&self) -> Point {
        self.to_pixels(self.column_count as f64, self.row_count as f64)
    }
}

pub(super) fn draw_heat_map(heat_map: &HeatMap) -> Canvas {
    let HeatMap { rows, columns, weights } = heat_map;
    let max_weight = weights.iter().copied().fold(0.0, f64::max);
    if max_weight < 1e-290 {
        return Canvas::placeholder();
    }
    let row_count = rows.labels.len();
    let column_count = columns.labels.len();
    let is_annotated = row_count.max(column_count) <= MAX_ANNOTATED_LABEL_COUNT;
    let font = if is_annotated { Font::TICK } else { Font { size: 9.0 } };
    let annotations: Vec<_> =
        weights.iter().filter(|_| is_annotated).map(|&weight| format_weight(weight)).collect();

    let max_line_count = if row_count <= 6 && is_annotated { 2 } else { 1 };
    let row_labels: Vec<_> =
        rows.labels.iter().map(|label| font.wrap(label, MAX_LABEL_WIDTH, max_line_count)).collect();
    let left = AXIS_TITLE_SIZE + font.measure_max_width(row_labels.iter().flatten()) + 6.0;
    let ticks = AxisScale::linear(0.0, max_weight)
        .with_integer_ticks(weights.iter().all(|weight| weight.fract() == 0.0))
        .select_ticks(160.0);
    let tick_label_width = Font::TICK.measure_max_width(ticks.iter().map(|tick| &tick.label));
    let right_margin = COLOR_BAR_SPACING + COLOR_BAR_WIDTH + 6.0 + tick_label_width + PADDING;
    let min_height =
        font.line_height() * max_line_count as f64 + if is_annotated { 5.0 } else { -1.0 };
    let min_width =
        min_height.min(20.0).max(MIN_ANNOTATION_FONT.measure_max_width(&annotations) + 4.0);
    let cell_width = ((DEFAULT_WIDTH - left - right_margin) / column_count as f64).max(min_width);
    let cell_height =
        cell_width.min(300.0 / row_count as f64).max(min_height).max(160.0 / row_count as f64);
    let grid = CellGrid { left, cell_width, cell_height, column_count, row_count };
    let (right, bottom) = grid.bottom_right();

    let mut canvas = Canvas::new(right + right_margin);
    draw_cells(&mut canvas, &grid, weights, max_weight, &annotations);
    draw_color_bar(&mut canvas, (right + COLOR_BAR_SPACING, bottom.min(PADDING + 300.0)), &ticks);
    for (row, lines) in row_labels.iter().enumerate() {
        let (_, y) = grid.to_pixels(0.0, row as f64 + 0.5);
        canvas.draw_text_lines((left - 6.0, y), lines, TextStyle::end_aligned(font, TEXT));
    }
    let title_style = TextStyle::centered(Font::LABEL, TEXT);
    canvas.draw_rotated_text((PADDING + 4.0, (PADDING + bottom) / 2.0), &rows.title, title_style);
    let labels_bottom = draw_column_labels(&mut canvas, &grid, &columns.labels, font);
    canvas.draw_text(((left + right) / 2.0, labels_bottom + 14.0), &columns.title, title_style);
    canvas.height = labels_bottom + AXIS_TITLE_SIZE + 4.0;
    canvas
}

fn draw_cells(
    canvas: &mut Canvas,
    grid: &CellGrid,
    weights: &[f64],
    max_weight: f64,
    annotations: &[String],
) {
    let (left, top) = grid.to_pixels(0.0, 0.0);
    let (right, bottom) = grid.bottom_right();
    let omits_zeros = weights.len() > 144;
    if omits_zeros {
        // Without annotated zeros, grid lines are needed to match a cell to its labels.
        for (x, _) in (1..grid.column_count).map(|column| grid.to_pixels(column as f64, 0.0)) {
            canvas.draw_line((x, top), (x, bottom), GRID);
        }
        for (_, y) in (1..grid.row_count).map(|row| grid.to_pixels(0.0, row as f64)) {
            canvas.draw_line((left, y), (right, y), GRID);
        }
    }
    // Rounding up makes every positive weight visible.
    let compute_shade = |weight: f64| (weight / max_weight * f64::from(SHADE_COUNT)).ceil() as u32;
    for shade in 1..=SHADE_COUNT {
        let corners = (0..weights.len())
            .filter(|&index| compute_shade(weights[index]) == shade)
            .map(|index| (grid.locate_in_cell(index, 0.0), grid.locate_in_cell(index, 1.0)));
        canvas.draw_rectangles(corners, HEAT_MAP, compute_opacity(shade));
    }
    let border = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
    canvas.draw_polyline(&border, Stroke::solid(AXIS, 1.0));

    let max_size = (grid.cell_width - 4.0) / Font { size: 1.0 }.measure_max_width(annotations);
    let size = max_size.min(0.4 * grid.cell_height).floor().clamp(MIN_ANNOTATION_FONT.size, 18.0);
    for (index, (annotation, &weight)) in annotations.iter().zip(weights).enumerate() {
        let color = match compute_shade(weight) {
            0 if omits_zeros => continue,
            0 => SECONDARY_TEXT,
            shade if compute_opacity(shade) > 0.65 => BACKGROUND,
            _ => TEXT,
        };
        let style = TextStyle::centered(Font { size }, color);
        canvas.draw_text(grid.locate_in_cell(index, 0.5), annotation, style);
    }
}

fn compute_opacity(shade: u32) -> f64 {
    0.07 + 0.93 * f64::from(shade) / f64::from(SHADE_COUNT)
}

fn draw_color_bar(canvas: &mut Canvas, (left, bottom): Point, ticks: &[Tick]) {
    let right = left + COLOR_BAR_WIDTH;
    let compute_y = |fraction: f64| bottom - fraction * (bottom - PADDING);
    // Each rectangle extends to the top and is composited over the previous ones, which avoids
    // visible lines between shades.
    let mut previous_transparency = 1.0;
    for shade in (2..=SHADE_COUNT).step_by(2) {
        let transparency = 1.0 - compute_opacity(shade);
        let y = compute_y(f64::from(shade - 2) / f64::from(SHADE_COUNT));
        let opacity = 1.0 - transparency / previous_transparency;
        canvas.draw_rectangles([((left, PADDING), (right, y))], HEAT_MAP, opacity);
        previous_transparency = transparency;
    }
    let style = TextStyle::start_aligned(Font::TICK, SECONDARY_TEXT);
    for tick in ticks {
        let y = compute_y(tick.fraction);
        canvas.draw_line((right, y), (right + 3.0, y), AXIS);
        canvas.draw_text((right + 6.0, y), &tick.label, style);
    }
}

/// Draws `labels` horizontally if they all fit, and rotated otherwise. Returns the y coordinate below them.
fn draw_column_labels(canvas: &mut Canvas, grid: &CellGrid, labels: &[String], font: Font) -> f64 {
    let wrap_at_spaces = |label: &String| {
        let lines = font.wrap(label, grid.cell_width - 3.0, 2);
        (lines.join(" ") == *label).then_some(lines)
    };
    let top = grid.bottom_right().1 + 5.0;
    let compute_x = |column: usize| grid.to_pixels(column as f64 + 0.5, 0.0).0;
    let mut max_height: f64 = 0.0;
    if let Some(wrapped_labels) = labels.iter().map(wrap_at_spaces).collect::<Option<Vec<_>>>() {
        for (column, lines) in wrapped_labels.iter().enumerate() {
            let height = font.measure_height(lines);
            let center = (compute_x(column), top + height / 2.0);
            canvas.draw_text_lines(center, lines, TextStyle::centered(font, TEXT));
            max_height = max_height.max(height);
        }
    } else {
        let style = TextStyle::end_aligned(font, TEXT);
        for (column, label) in labels.iter().enumerate() {
            let label = font.truncate(label, MAX_LABEL_WIDTH);
            canvas.draw_rotated_text((compute_x(column), top), &label, style);
            max_height = max_height.max(font.measure_width(&label));
        }
    }
    top + max_height
}

/// Formats an integer `weight` in full, and any other with about three significant digits.
fn format_weight(weight: f64) -> String {
    let round_scaled = |factor: f64| (weight * factor).round() / factor;
    format_count(match weight {
        100.0.. => round_scaled(1.0),
        10.0.. => round_scaled(10.0),
        0.1.. => round_scaled(100.0),
        _ => weight,
    })
}
