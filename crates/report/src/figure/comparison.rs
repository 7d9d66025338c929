use outsample_base::{Column, FloatColumn, Real};

use super::curve::{Curve, CurveSet, MAX_CURVE_COUNT};
use super::definition::{Chart, Figure};
use super::plot::{Estimate, Mark, Plot, Scale, SeriesStyle};
use super::scatter::{Resolution, build_strip_mark};
use super::truncation::take_first;
use crate::extent::is_drawable;
use crate::number_format::format_number;

pub(super) const MAX_CATEGORY_COUNT: usize = 100;
/// With more splits than this, a line plot is illegible and a strip plot replaces it.
const MAX_LINE_PLOT_SPLIT_COUNT: usize = 25;

/// Figures that compare models or slices. They show up to 100.
impl Figure {
    /// Plots `(name, value, interval)` `rows` as a forest plot, with a line at the `overall` value.
    pub fn forest(
        metric: impl AsRef<str>,
        rows: impl IntoIterator<Item = (impl Into<String>, f64, Option<(f64, f64)>)>,
        overall: Option<f64>,
    ) -> Self {
        let metric = metric.as_ref();
        let (rows, total_count) = take_first(MAX_CATEGORY_COUNT, rows);
        let reference = overall.map(|value| (value, format!("overall {}", format_number(value))));
        let chart = Chart::Plot(build_forest_plot(metric, rows, reference, ""));
        let caption = "The dot is the estimate, and the bar its interval: the longer the bar, the \
                       less the data pins the value down.";
        Self::new(
            &format!("intervals-{metric}"),
            format!("{metric} with intervals"),
            caption,
            chart,
        )
        .with_truncation_note("first", MAX_CATEGORY_COUNT, total_count, "rows")
    }

    /// Plots `(name, difference, interval)` `rows` as a forest plot, with a line at zero.
    pub fn differences(
        metric: impl AsRef<str>,
        rows: impl IntoIterator<Item = (impl Into<String>, f64, Option<(f64, f64)>)>,
    ) -> Self {
        let metric = metric.as_ref();
        let (rows, total_count) = take_first(MAX_CATEGORY_COUNT, rows);
        let reference = Some((0.0, "no difference".into()));
        let plot = build_forest_plot(&format!("Difference in {metric}"), rows, reference, "");
        let title = format!("Differences in {metric}");
        let caption = "The dot is the difference, and the bar its interval. Where the bar crosses \
                       zero, the data does not say which is better.";
        Self::new(&format!("differences-{metric}"), title, caption, Chart::Plot(plot))
            .with_truncation_note("first", MAX_CATEGORY_COUNT, total_count, "differences")
    }

    /// Plots the score on each split for up to 12 `(name, scores)` `models`.
    pub fn folds(
        metric: impl AsRef<str>,
        models: impl IntoIterator<Item = (impl Into<String>, impl Column<Item: Real>)>,
    ) -> Self {
        let metric = metric.as_ref();
        let (models, total_count) = take_first(MAX_CURVE_COUNT, models);
        let (names, model_scores): (Vec<String>, Vec<Vec<f64>>) = (models.into_iter())
            .map(|(name, scores)| (name.into(), FloatColumn::new(&scores).iter().collect()))
            .unzip();
        let split_count = model_scores.iter().map(Vec::len).max().unwrap_or(0);
        let stem = format!("splits-{metric}");
        let title = format!("{metric} on each split");

        let figure = if split_count <= MAX_LINE_PLOT_SPLIT_COUNT {
            let split_numbers: Vec<f64> = (1..=split_count).map(|split| split as f64).collect();
            let mut plot = Plot::new(("Split", Scale::Integer), (metric, Scale::Linear));
            let mut caption =
                "The spread shows how much the score owes to the choice of test rows.".to_owned();
            if let [scores] = &model_scores[..] {
                let mean_line = Mark::HorizontalLine(compute_mean(scores));
                plot = plot.with_layer(mean_line, SeriesStyle::Reference, "mean");
            } else {
                caption += " A model that is really better is better on most splits.";
            }
            let curves = (names.into_iter().zip(&model_scores))
                .map(|(name, scores)| Curve::new(name, &split_numbers, scores));
            CurveSet::with_dots(curves).into_figure(plot, &stem, &title, &caption)
        } else {
            let mut plot = Plot::new((metric, Scale::Linear), ("", Scale::Categorical(names)));
            let is_binned = split_count > Resolution::STRIP.max_point_count;
            let mut means = Vec::new();
            for (index, scores) in model_scores.iter().enumerate() {
                let strip = build_strip_mark(scores, index, is_binned);
                plot = plot.with_layer(strip, SeriesStyle::Palette(index), "");
                means.push((compute_mean(scores), index as f64));
            }
            let plot = plot.with_layer(Mark::Markers(means), SeriesStyle::Emphasis, "mean");
            let caption = "Each small dot is one split. Their spread shows how much the score owes \
                           to the choice of test rows.";
            Self::new(&stem, title, caption, Chart::Plot(plot)).with_binning_note()
        };
        figure.with_truncation_note("first", MAX_CURVE_COUNT, total_count, "models")
    }

    /// Plots Demšar's critical-difference diagram of `(name, mean rank)` `ranks`. Rank 1 is best.
    ///
    /// A bar joins models whose ranks differ by less than `critical_difference`.
    pub fn critical_difference(
        ranks: impl IntoIterator<Item = (impl Into<String>, f64)>,
        critical_difference: f64,
    ) -> Self {
        let mut ranks: Vec<(String, f64)> = (ranks.into_iter())
            .map(|(name, rank)| (name.into(), rank))
            .filter(|&(_, rank)| is_drawable(rank))
            .collect();
        ranks.sort_by(|(_, lhs), (_, rhs)| lhs.total_cmp(rhs));
        let (mean_ranks, total_count) = take_first(MAX_CATEGORY_COUNT, ranks);
        let caption = "Models are placed by mean rank, the best on the left. Those joined by a \
                       thick bar are closer than the critical difference: the data cannot tell them apart.";
        let chart = Chart::Ranks { mean_ranks, critical_difference };
        Self::new("critical-difference", "Mean ranks", caption, chart).with_truncation_note(
            "best",
            MAX_CATEGORY_COUNT,
            total_count,
            "models",
        )
    }
}

/// Builds a forest plot of `(name, value, interval)` `rows`. `reference` is the position and legend
/// label of a vertical line.
pub(super) fn build_forest_plot(
    x_label: &str,
    rows: impl IntoIterator<Item = (impl Into<String>, f64, Option<(f64, f64)>)>,
    reference: Option<(f64, String)>,
    legend_label: &str,
) -> Plot {
    let (names, estimates) = (rows.into_iter())
        .map(|(name, value, interval)| (name.into(), Estimate { value, interval }))
        .unzip();
    let mut plot = Plot::new((x_label, Scale::Linear), ("", Scale::Categorical(names)));
    if let Some((value, label)) = reference {
        plot = plot.with_layer(Mark::VerticalLine(value), SeriesStyle::Reference, label);
    }
    plot.with_layer(Mark::Estimates(estimates), SeriesStyle::Palette(0), legend_label)
}

fn compute_mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
