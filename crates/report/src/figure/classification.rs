use super::curve::{Curve, CurveSet};
use super::definition::Figure;
use super::plot::{Mark, Plot, Scale, SeriesStyle};
use crate::number_format::format_number;

const UNIT_INTERVAL: Scale = Scale::LinearIncluding(0.0, 1.0);

/// Figures of a classifier's scores, with a [`Curve`] for each of up to 12 models or metrics.
impl Figure {
    /// Plots ROC `curves`: the true positive rate against the false positive rate.
    pub fn roc(curves: impl IntoIterator<Item = Curve>) -> Self {
        let plot = build_diagonal_plot("False positive rate", "True positive rate", "chance");
        let caption = "Each point is a threshold: how many positives it catches, for how many \
                       false alarms. The nearer the top left corner, the better.";
        CurveSet::new(curves).into_figure(plot, "roc", "ROC curve", caption)
    }

    /// Plots precision against recall as step functions, whose area is the average precision.
    ///
    /// `prevalence` is the fraction of positive rows, which is the precision of a random classifier.
    pub fn precision_recall(curves: impl IntoIterator<Item = Curve>, prevalence: f64) -> Self {
        let chance_label = format!("chance ({})", format_number(prevalence));
        let plot = Plot::new(("Recall", UNIT_INTERVAL), ("Precision", UNIT_INTERVAL)).with_layer(
            Mark::HorizontalLine(prevalence),
            SeriesStyle::Reference,
            chance_label,
        );
        let caption = "Each point is a threshold: how many positives it catches, and how many of \
                       its alarms are right. The nearer the top right corner, the better.";
        let curves = CurveSet::new(curves.into_iter().map(Curve::into_step_function));
        curves.into_figure(plot, "precision-recall", "Precision and recall", caption)
    }

    /// Plots each bin's fraction of positives against its mean predicted probability.
    pub fn calibration(curves: impl IntoIterator<Item = Curve>) -> Self {
        let plot =
            build_diagonal_plot("Predicted probability", "Observed share", "perfectly calibrated");
        let caption = "On the diagonal, probabilities can be taken at face value. Below it they \
                       are too high, and above it too low.";
        CurveSet::with_dots(curves).into_figure(plot, "calibration", "Calibration", caption)
    }

    /// Plots cumulative gain: recall against the fraction of rows selected, highest scores first.
    ///
    /// `prevalence` is the fraction of positive rows, at which a perfect model has a recall of 1.
    pub fn gain(curves: impl IntoIterator<Item = Curve>, prevalence: f64) -> Self {
        let mut plot = build_diagonal_plot(
            "Share of rows, highest scores first",
            "Share of positives found",
            "chance",
        );
        if prevalence.is_finite() {
            let outline = vec![(0.0, 0.0), (prevalence.clamp(0.0, 1.0), 1.0), (1.0, 1.0)];
            plot = plot.with_layer(
                Mark::Band(outline),
                SeriesStyle::Reference,
                "up to a perfect model",
            );
        }
        let caption = "Working down the rows from the highest score, this is how many of the \
                       positives have been found. The steeper the start, the better.";
        CurveSet::new(curves).into_figure(plot, "gain", "Cumulative gain", caption)
    }

    /// Plots metrics against the decision threshold, with a line at the selected `threshold`.
    pub fn thresholds(curves: impl IntoIterator<Item = Curve>, threshold: Option<f64>) -> Self {
        let caption = "Rows that score at or above the threshold are called positive. Raising it \
                       gives fewer false alarms and more misses.";
        let plot = build_threshold_plot(("Value", UNIT_INTERVAL), threshold);
        CurveSet::new(curves).into_figure(plot, "thresholds", "Metrics by threshold", caption)
    }

    /// Plots the cost of errors against the decision threshold, with a line at the selected `threshold`.
    pub fn cost(curves: impl IntoIterator<Item = Curve>, threshold: Option<f64>) -> Self {
        let caption = "The lowest point is the cheapest threshold. The flatter the valley, the \
                       less the exact choice matters.";
        let plot = build_threshold_plot(("Cost", Scale::LinearIncluding(0.0, 0.0)), threshold);
        CurveSet::new(curves).into_figure(plot, "cost", "Cost by threshold", caption)
    }
}

fn build_diagonal_plot(x_label: &str, y_label: &str, diagonal_label: &str) -> Plot {
    let plot = Plot::new((x_label, UNIT_INTERVAL), (y_label, UNIT_INTERVAL));
    plot.with_layer(Mark::Diagonal, SeriesStyle::Reference, diagonal_label)
}

fn build_threshold_plot(y_axis: (&str, Scale), threshold: Option<f64>) -> Plot {
    let plot = Plot::new(("Threshold", Scale::Linear), y_axis);
    let Some(threshold) = threshold else { return plot };
    let label = format!("threshold {}", format_number(threshold));
    plot.with_layer(Mark::VerticalLine(threshold), SeriesStyle::Reference, label)
}
