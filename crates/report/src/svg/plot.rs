//! The layout of a plot: its axes, their labels and the plot area.

use super::axis::AxisScale;
use super::canvas::{Canvas, DEFAULT_WIDTH};
use super::font::{Font, TextStyle};
use super::legend::draw_legend;
use super::marks::{PlotArea, collect_bounding_points, draw_layer};
use super::palette::{AXIS, GRID, SECONDARY_TEXT, Stroke, TEXT};
use crate::extent::Extent;
use crate::figure::plot::{Axis, Estimate, Mark, Plot, Scale};
use crate::number_format::Notation;

const PADDING: f64 = 8.0;
const TICK_LABEL_OFFSET: f64 = 13.0;
/// A taller plot area repeats its x tick labels at the top.
const MAX_SINGLE_AXIS_HEIGHT: f64 = 600.0;
const AXIS_TITLE_STYLE: TextStyle = TextStyle::centered(Font::LABEL, TEXT);

/// The size of a plot, in pixels.
#[derive(Clone, Copy)]
pub(super) struct PlotSize {
    width: f64,
    /// The height of the plot area with a numeric y axis.
    numeric_height: f64,
    /// The preferred height of the plot area with a categorical y axis.
    categorical_height: f64,
}

impl PlotSize {
    pub(super) const FULL: Self =
        Self { width: DEFAULT_WIDTH, numeric_height: 280.0, categorical_height: 240.0 };
    pub(super) const PANEL: Self =
        Self { width: 250.0, numeric_height: 140.0, categorical_height: 110.0 };
}

/// A label to the left or right of the plot area.
struct SideLabel {
    /// The position, as a fraction of the height from the bottom.
    fraction: f64,
    lines: Vec<String>,
}

pub(super) fn draw_plot(plot: &Plot, size: PlotSize) -> Canvas {
    let Some((x_scale, y_scale)) = compute_scales(plot) else { return Canvas::placeholder() };
    let (height, y_labels) = layout_y_axis(plot, &y_scale, size);
    let value_labels = build_value_labels(plot, &y_scale);
    let measure_width = |labels: &[SideLabel]| {
        Font::TICK.measure_max_width(labels.iter().flat_map(|label| &label.lines))
    };
    let y_title = Font::LABEL.truncate(&plot.y_axis.label, height);
    let y_title_width = if y_title.is_empty() { 0.0 } else { 18.0 };
    let left = PADDING + measure_width(&y_labels) + PADDING + y_title_width;
    let right = size.width - PADDING - (measure_width(&value_labels) + PADDING);
    let top = PADDING + if height > MAX_SINGLE_AXIS_HEIGHT { 2.0 * TICK_LABEL_OFFSET } else { 0.0 };
    let bottom = top + height;
    let area = PlotArea { x_scale, y_scale, left, right, top, bottom };

    let mut canvas = Canvas::new(size.width);
    let is_categorical = matches!(plot.y_axis.scale, Scale::Categorical(_));
    let style =
        TextStyle::end_aligned(Font::TICK, if is_categorical { TEXT } else { SECONDARY_TEXT });
    for label in &y_labels {
        let y = area.interpolate_y(label.fraction);
        canvas.draw_line((left, y), (right, y), GRID);
        canvas.draw_text_lines((left - 6.0, y), &label.lines, style);
    }
    let style = TextStyle::end_aligned(Font::TICK, SECONDARY_TEXT);
    for label in &value_labels {
        let y = area.interpolate_y(label.fraction);
        canvas.draw_text_lines((size.width - PADDING, y), &label.lines, style);
    }
    canvas.draw_rotated_text((PADDING + 4.0, area.interpolate_y(0.5)), &y_title, AXIS_TITLE_STYLE);
    let legend_top = draw_x_axis(&mut canvas, &area, &plot.x_axis.label);
    canvas.draw_polyline(&[(left, top), (left, bottom), (right, bottom)], Stroke::solid(AXIS, 1.0));

    for layer in &plot.layers {
        draw_layer(&mut canvas, &area, layer);
    }
    canvas.height =
        draw_legend(&mut canvas, &plot.layers, legend_top, (left + right) / 2.0) + PADDING;
    canvas
}

/// Computes x and y scales that include every mark. Returns `None` if `plot` has no drawable data.
fn compute_scales(plot: &Plot) -> Option<(AxisScale, AxisScale)> {
    let (x_values, y_values): (Vec<f64>, Vec<f64>) =
        plot.layers.iter().flat_map(|layer| collect_bounding_points(&layer.mark)).unzip();
    let compute_scale = |axis: &Axis, values: Vec<f64>| {
        let is_in_domain = |&value: &f64| axis.scale != Scale::Log || value > 0.0;
        let extent = Extent::from_values(values.into_iter().filter(is_in_domain));
        (extent != Extent::EMPTY).then(|| AxisScale::from_data(extent, &axis.scale))
    };
    compute_scale(&plot.x_axis, x_values).zip(compute_scale(&plot.y_axis, y_values))
}

/// Returns the height of the plot area and the labels of the y axis.
fn layout_y_axis(plot: &Plot, scale: &AxisScale, size: PlotSize) -> (f64, Vec<SideLabel>) {
    let Scale::Categorical(names) = &plot.y_axis.scale else {
        let labels = (scale.select_ticks(size.numeric_height).into_iter())
            .map(|tick| SideLabel { fraction: tick.fraction, lines: vec![tick.label] });
        return (size.numeric_height, labels.collect());
    };
    let max_line_count = match names.len() {
        ..=8 => 3,
        9..=30 => 2,
        _ => 1,
    };
    let labels: Vec<_> = (names.iter().enumerate())
        .map(|(index, name)| SideLabel {
            fraction: scale.normalize(index as f64),
            lines: Font::TICK.wrap(name, 0.38 * size.width, max_line_count),
        })
        .collect();
    let label_height =
        labels.iter().map(|label| Font::TICK.measure_height(&label.lines)).fold(15.0, f64::max);
    let category_count = names.len() as f64;
    let is_forest_plot = plot.layers.iter().any(|layer| matches!(layer.mark, Mark::Estimates(_)));
    let preferred_height =
        (size.categorical_height / category_count).min(if is_forest_plot { 36.0 } else { 90.0 });
    (category_count * preferred_height.max(label_height + 5.0), labels)
}

/// Builds the labels that print the estimates of a forest plot.
fn build_value_labels(plot: &Plot, scale: &AxisScale) -> Vec<SideLabel> {
    let estimates = plot.layers.iter().flat_map(|layer| match &layer.mark {
        Mark::Estimates(estimates) => estimates.as_slice(),
        _ => &[],
    });
    let build_label = |(index, &Estimate { value, interval }): (usize, &Estimate)| {
        let text = if value.is_nan() {
            "undefined".into()
        } else {
            Notation::select(value, interval, None).format(value).replace('-', "−")
        };
        SideLabel { fraction: scale.normalize(index as f64), lines: vec![text] }
    };
    estimates.enumerate().map(build_label).collect()
}

/// Draws the vertical grid lines, their tick labels and `title`. Returns the y coordinate below them.
fn draw_x_axis(canvas: &mut Canvas, area: &PlotArea, title: &str) -> f64 {
    let width = canvas.width;
    let tick_style = TextStyle::centered(Font::TICK, SECONDARY_TEXT);
    for tick in area.x_scale.select_ticks_by_label_width(area.right - area.left) {
        let x = area.interpolate_x(tick.fraction);
        canvas.draw_line((x, area.top), (x, area.bottom), GRID);
        // A label is shifted by up to 12 pixels to stay inside the canvas, and omitted beyond that.
        let half_width = Font::TICK.measure_width(&tick.label) / 2.0;
        let label_x = x.min(width - half_width - 1.0).max(half_width + 1.0);
        if (label_x - x).abs() <= 12.0 {
            let y_positions = [area.bottom + TICK_LABEL_OFFSET, area.top - TICK_LABEL_OFFSET];
            for y in y_positions.into_iter().filter(|&y| y > PADDING) {
                canvas.draw_text((label_x, y), &tick.label, tick_style);
            }
        }
    }
    let lines = Font::LABEL.wrap(title, width - 2.0 * PADDING, 2);
    let half_width = Font::LABEL.measure_max_width(&lines) / 2.0;
    let top = area.bottom + 24.0;
    let height = Font::LABEL.measure_height(&lines);
    let center_x = area.interpolate_x(0.5).min(width - PADDING - half_width);
    canvas.draw_text_lines((center_x, top + height / 2.0), &lines, AXIS_TITLE_STYLE);
    top + height
}
