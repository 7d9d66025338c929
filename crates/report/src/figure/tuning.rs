use outsample_base::{Column, FloatColumn, Real};

use super::comparison::{MAX_CATEGORY_COUNT, build_forest_plot};
use super::curve::{Curve, CurveSet};
use super::definition::{Chart, Figure};
use super::plot::{Mark, Plot, Point, Scale, SeriesStyle};
use super::truncation::take_first;
use crate::extent::{Extent, is_drawable};
use crate::number_format::format_number;

/// Figures for model selection and diagnosis.
///
/// The x axis is logarithmic if its values are positive, span a factor of 50 or more, and are mostly
/// in the lowest quarter of the range. The y axis is logarithmic if a loss grows by a factor of 50.
impl Figure {
    /// Plots training and test scores against the number of training rows.
    pub fn learning_curve(
        metric: impl AsRef<str>,
        curves: impl IntoIterator<Item = Curve>,
    ) -> Self {
        let curves = CurveSet::with_dots(curves);
        let plot = build_curve_axes(&curves, "Training rows", metric.as_ref(), Scale::Linear);
        let caption = "If the test score is still improving on the right, more rows would help. If \
                       the two curves have met, only a better model will.";
        curves.into_figure(plot, "learning-curve", "Learning curve", caption)
    }

    /// Plots training and test scores against a numeric `parameter`.
    pub fn validation_curve(
        parameter: impl AsRef<str>,
        metric: impl AsRef<str>,
        curves: impl IntoIterator<Item = Curve>,
    ) -> Self {
        let curves = CurveSet::with_dots(curves);
        let plot = build_curve_axes(&curves, parameter.as_ref(), metric.as_ref(), Scale::Linear);
        let caption = "Where both scores are poor, the model is too simple. Where the training \
                       score pulls away from the test score, it overfits.";
        curves.into_figure(plot, "validation-curve", "Validation curve", caption)
    }

    /// Plots up to 100 candidates from `(name, test score, test interval, training score)` `rows`.
    pub fn candidates(
        metric: impl AsRef<str>,
        rows: impl IntoIterator<Item = (impl Into<String>, f64, Option<(f64, f64)>, Option<f64>)>,
    ) -> Self {
        let (rows, total_count) = take_first(MAX_CATEGORY_COUNT, rows);
        let training_points: Vec<Point> = (rows.iter().enumerate())
            .filter_map(|(index, &(.., training_score))| Some((training_score?, index as f64)))
            .collect();
        let has_training_scores = !training_points.is_empty();
        let test_rows = rows.into_iter().map(|(name, score, interval, _)| (name, score, interval));
        let mut plot = build_forest_plot(metric.as_ref(), test_rows, None, "test");
        if has_training_scores {
            plot = plot.with_layer(
                Mark::Markers(training_points),
                SeriesStyle::Palette(1),
                "training",
            );
        }
        let caption = "Each row is a candidate, with its test score and interval.";
        Self::new("candidates", "Candidates", caption, Chart::Plot(plot))
            .with_note_if(has_training_scores, "One whose training score is far better overfits.")
            .with_truncation_note("first", MAX_CATEGORY_COUNT, total_count, "candidates")
    }

    /// Plots the loss and its components (bias, variance, noise) against a complexity `parameter`.
    pub fn bias_variance(
        parameter: impl AsRef<str>,
        curves: impl IntoIterator<Item = Curve>,
    ) -> Self {
        let curves = CurveSet::with_dots(curves);
        let y_scale = Scale::LinearIncluding(0.0, 0.0);
        let plot = build_curve_axes(&curves, parameter.as_ref(), "Expected loss", y_scale);
        let caption = "A more flexible model has less bias and more variance, and no model removes \
                       the noise. The best one is where the total is lowest.";
        curves.into_figure(plot, "bias-variance", "Bias and variance", caption)
    }

    /// Plots a histogram of the `scores` with permuted targets, and a line at the `observed` score.
    pub fn permutation_test(
        metric: impl AsRef<str>,
        scores: impl Column<Item: Real>,
        observed: f64,
    ) -> Self {
        let scores = FloatColumn::new(&scores).iter().filter(|&score| is_drawable(score));
        let outline = build_histogram_outline(&scores.collect::<Vec<_>>(), observed);
        let observed_label = format!("real target ({})", format_number(observed));
        let plot = Plot::new((metric.as_ref(), Scale::Linear), ("Shuffles", Scale::Integer))
            .with_layer(Mark::Area(outline), SeriesStyle::Palette(0), "shuffled target")
            .with_layer(Mark::VerticalLine(observed), SeriesStyle::Palette(1), observed_label);
        let caption = "The bars are what the model scores by luck, when the target is shuffled. \
                       The farther the line stands clear of them, the surer it has learnt something.";
        Self::new("permutation-test", "Permutation test", caption, Chart::Plot(plot))
    }
}

/// Builds an empty plot whose scales are selected from the data of `curves`.
fn build_curve_axes(
    curves: &CurveSet,
    x_label: &str,
    y_label: &str,
    default_y_scale: Scale,
) -> Plot {
    let y_scale = if needs_log_y_scale(&curves.curves) { Scale::Log } else { default_y_scale };
    Plot::new((x_label, select_x_scale(&curves.curves)), (y_label, y_scale))
}

fn select_x_scale(curves: &[Curve]) -> Scale {
    let values: Vec<f64> = curves.iter().flat_map(|curve| &curve.points).map(|&(x, _)| x).collect();
    let Extent { min, max } = Extent::from_values(values.iter().copied());
    let lowest_quarter_count = values.iter().filter(|&&value| value < max / 4.0).count();
    if min > 0.0 && max >= 50.0 * min && 2 * lowest_quarter_count >= values.len() {
        Scale::Log
    } else if values.iter().all(|value| value.fract() == 0.0) {
        Scale::Integer
    } else {
        Scale::Linear
    }
}

/// Detects the diverging loss of an overfitted model, which hides the other values on a linear scale.
fn needs_log_y_scale(curves: &[Curve]) -> bool {
    let y_extents =
        curves.iter().map(|curve| Extent::from_values(curve.points.iter().map(|&(_, y)| y)));
    let minima = Extent::from_values(y_extents.clone().map(|extent| extent.min));
    let maxima = Extent::from_values(y_extents.map(|extent| extent.max));
    minima.min >= 0.0 && minima.max > 0.0 && maxima.max > 50.0 * minima.max
}

/// Builds the outline of a histogram of `scores` with about √n bins, on an axis that includes `observed`.
fn build_histogram_outline(scores: &[f64], observed: f64) -> Vec<Point> {
    if scores.is_empty() {
        return Vec::new();
    }
    let mut extent = Extent::from_values(scores.iter().copied());
    let mut bin_count = (scores.len().isqrt() as u32).clamp(5, 30);
    // Scores whose range is below the resolution of the axis form one narrow bin.
    let axis_length = Extent::from_values([extent.min, extent.max, observed]).length();
    let magnitude = extent.min.abs().max(f64::MIN_POSITIVE);
    let min_width =
        if axis_length > 1e-12 * magnitude { axis_length } else { magnitude.max(1.0) } / 40.0;
    if extent.length() < min_width {
        extent = Extent { min: extent.min - min_width / 2.0, max: extent.max + min_width / 2.0 };
        bin_count = 1;
    }
    let find_bin = extent.create_binner(bin_count);
    let mut counts = vec![0.0; bin_count as usize];
    for &score in scores {
        counts[find_bin(score)] += 1.0;
    }
    let compute_edge =
        |bin: u32| extent.min + extent.length() * f64::from(bin) / f64::from(bin_count);
    let compute_corners = |(bin, count)| {
        let left = compute_edge(bin);
        let right = compute_edge(bin + 1);
        [(left, 0.0), (left, count), (right, count), (right, 0.0)]
    };
    (0..).zip(counts).flat_map(compute_corners).collect()
}
