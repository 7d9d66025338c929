//! The critical-difference diagram (Demšar, 2006).

use std::ops::Range;

use super::axis::AxisScale;
use super::canvas::{Canvas, DEFAULT_WIDTH};
use super::font::{Font, TextStyle};
use super::palette::{AXIS, SECONDARY_TEXT, Stroke, TEXT};
use crate::extent::Extent;
use crate::figure::plot::SeriesStyle;

const AXIS_Y: f64 = 62.0;
const BAR_SPACING: f64 = 8.0;

/// Draws the diagram of `(name, mean rank)` `models`, which are sorted by rank.
pub(super) fn draw_rank_diagram(models: &[(String, f64)], critical_difference: f64) -> Canvas {
    if models.is_empty() {
        return Canvas::placeholder();
    }
    let ranks: Vec<f64> = models.iter().map(|&(_, rank)| rank).collect();
    let extent = Extent::from_values(ranks.iter().copied().chain([1.0, 2.0, ranks.len() as f64]));
    let scale = AxisScale::linear(extent.min.floor(), extent.max.ceil()).with_integer_ticks(true);
    let labels: Vec<_> = (models.iter())
        .map(|(name, rank)| Font::TICK.wrap(&format!("{name} ({rank:.2})"), 118.0, 2))
        .collect();
    let left = Font::TICK.measure_max_width(labels.iter().flatten()) + 16.0;
    let right = DEFAULT_WIDTH - left;
    let interpolate_x = |fraction: f64| left + fraction * (right - left);
    let project_rank = |rank: f64| interpolate_x(scale.normalize(rank));

    let mut canvas = Canvas::new(DEFAULT_WIDTH);
    canvas.draw_line((left, AXIS_Y), (right, AXIS_Y), TEXT);
    let tick_style = TextStyle::centered(Font::TICK, SECONDARY_TEXT);
    for tick in scale.select_ticks(right - left) {
        let x = interpolate_x(tick.fraction);
        canvas.draw_line((x, AXIS_Y - 5.0), (x, AXIS_Y), TEXT);
        canvas.draw_text((x, AXIS_Y - 14.0), &tick.label, tick_style);
    }
    if critical_difference.is_finite() {
        let bar_right = project_rank(extent.min.floor() + critical_difference);
        draw_scale_bar(&mut canvas, left, bar_right, critical_difference);
    }

    let cliques = find_cliques(&ranks, critical_difference);
    let row_height =
        labels.iter().map(|lines| Font::TICK.measure_height(lines)).fold(0.0, f64::max) + 6.0;
    let top = AXIS_Y + 10.0 + BAR_SPACING * cliques.len() as f64;
    let left_label_count = models.len().div_ceil(2);
    for (index, (lines, &rank)) in labels.iter().zip(&ranks).enumerate() {
        // The outermost models get the top rows, so that the connecting lines do not cross.
        let (row, line_end_x, label_offset, style) = if index < left_label_count {
            (index, left - 6.0, -4.0, TextStyle::end_aligned(Font::TICK, TEXT))
        } else {
            (models.len() - 1 - index, right + 6.0, 4.0, TextStyle::start_aligned(Font::TICK, TEXT))
        };
        let x = project_rank(rank);
        let y = top + (row as f64 + 0.5) * row_height;
        canvas.draw_polyline(&[(x, AXIS_Y), (x, y), (line_end_x, y)], Stroke::solid(AXIS, 1.2));
        canvas.draw_text_lines((line_end_x + label_offset, y), lines, style);
    }
    let color = SeriesStyle::Palette(0).to_stroke().color;
    canvas.draw_dots(ranks.iter().map(|&rank| (project_rank(rank), AXIS_Y)), 7.0, color, 1.0);
    for (index, clique) in cliques.iter().enumerate() {
        let y = AXIS_Y + 12.0 + BAR_SPACING * index as f64;
        let start_x = project_rank(ranks[clique.start]) - 3.0;
        let end_x = project_rank(ranks[clique.end - 1]) + 3.0;
        canvas.draw_polyline(&[(start_x, y), (end_x, y)], Stroke::solid(color, 4.0));
    }
    canvas.height = top + left_label_count as f64 * row_height + 8.0;
    canvas
}

/// Draws a bar of the length of `critical_difference` above the axis.
fn draw_scale_bar(canvas: &mut Canvas, left: f64, right: f64, critical_difference: f64) {
    canvas.draw_line((left, 28.0), (right, 28.0), TEXT);
    for x in [left, right] {
        canvas.draw_line((x, 24.0), (x, 32.0), TEXT);
    }
    let label = format!("critical difference {critical_difference:.2}");
    let label = Font::TICK.truncate(&label, DEFAULT_WIDTH - left);
    canvas.draw_text((left, 12.0), &label, TextStyle::start_aligned(Font::TICK, TEXT));
}

/// Finds the maximal ranges of two or more sorted `ranks` that differ by less than `critical_difference`.
fn find_cliques(ranks: &[f64], critical_difference: f64) -> Vec<Range<usize>> {
    let mut cliques: Vec<_> = (0..ranks.len())
        .map(|start| start..ranks.partition_point(|rank| rank - ranks[start] < critical_difference))
        .filter(|clique| clique.len() > 1)
        .collect();
    cliques.dedup_by_key(|clique| clique.end);
    cliques
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cliques_are_the_maximal_ranges_within_the_critical_difference() {
        assert_eq!(find_cliques(&[1.0, 1.5, 1.9, 2.6, 5.0], 1.0), [0..3, 2..4]);
        assert_eq!(find_cliques(&[1.0, 2.0, 3.0], 1.0), []);
        assert_eq!(find_cliques(&[1.0, 1.0], f64::NAN), []);
    }
}
