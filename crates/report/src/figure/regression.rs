use outsample_base::{Column, FloatColumn, Real};

use super::definition::{Chart, Figure};
use super::plot::{Mark, Plot, Scale, SeriesStyle};
use super::scatter::{Resolution, Scatter};
use crate::number_format::format_number;

/// Figures of a regression. With more than 4,000 rows, they are histograms of 80 by 60 bins.
impl Figure {
    /// Plots the target `y` against the feature `x`, with the line `slope * x + intercept`.
    pub fn fitted_line(
        (x_name, x): (impl AsRef<str>, impl Column<Item: Real>),
        (y_name, y): (impl AsRef<str>, impl Column<Item: Real>),
        slope: f64,
        intercept: f64,
    ) -> Self {
        let x_name = x_name.as_ref();
        let y_name = y_name.as_ref();
        let points = FloatColumn::new(&x).iter().zip(FloatColumn::new(&y).iter());
        let Scatter { mark, x_extent, .. } = Scatter::new(points, Resolution::FULL);
        let endpoints = [x_extent.min, x_extent.max].map(|x| (x, slope * x + intercept));
        let label =
            format!("slope {}, intercept {}", format_number(slope), format_number(intercept));
        let plot = Plot::new((x_name, Scale::Linear), (y_name, Scale::Linear))
            .with_layer(mark, SeriesStyle::Palette(0), "")
            .with_layer(Mark::Line(endpoints.into()), SeriesStyle::Palette(1), label);
        let caption = "The line is the model's prediction, and a row's height above or below it \
                       is that row's error.";
        Self::new("fitted-line", format!("{y_name} against {x_name}"), caption, Chart::Plot(plot))
            .with_binning_note()
    }

    /// Plots `predicted` against `truth`, with the diagonal of perfect predictions.
    pub fn predicted_against_true(
        truth: impl Column<Item: Real>,
        predicted: impl Column<Item: Real>,
    ) -> Self {
        let points = FloatColumn::new(&truth).iter().zip(FloatColumn::new(&predicted).iter());
        let Scatter { mark, x_extent, y_extent } = Scatter::new(points, Resolution::FULL);
        let scale =
            Scale::LinearIncluding(x_extent.min.min(y_extent.min), x_extent.max.max(y_extent.max));
        let plot = Plot::new(("True value", scale.clone()), ("Predicted value", scale))
            .with_layer(mark, SeriesStyle::Palette(0), "")
            .with_layer(Mark::Diagonal, SeriesStyle::Emphasis, "perfect prediction");
        let caption = "Rows on the diagonal are predicted exactly; those above it are predicted \
                       too high, and those below too low.";
        Self::new("predicted-against-true", "Predicted against true", caption, Chart::Plot(plot))
            .with_binning_note()
    }

    /// Plots the residuals, `truth - predicted`, against `predicted`.
    pub fn residuals(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Self {
        let pairs = FloatColumn::new(&truth).iter().zip(FloatColumn::new(&predicted).iter());
        let points = pairs.map(|(truth, predicted)| (predicted, truth - predicted));
        let plot =
            Plot::new(("Predicted value", Scale::Linear), ("True − predicted", Scale::Linear))
                .with_layer(
                    Scatter::new(points, Resolution::FULL).mark,
                    SeriesStyle::Palette(0),
                    "",
                )
                .with_layer(Mark::HorizontalLine(0.0), SeriesStyle::Emphasis, "no error");
        let caption = "A sound model leaves an even band around zero. A bend means that it misses \
                       a pattern, and a funnel that its errors grow with the prediction.";
        Self::new("residuals", "Residuals", caption, Chart::Plot(plot)).with_binning_note()
    }
}
