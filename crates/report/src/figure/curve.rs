use outsample_base::{Column, FloatColumn, Real};

use super::definition::{Chart, Figure};
use super::plot::{Mark, Plot, Point, SeriesStyle, is_drawable_point};
use super::truncation::take_first;
use crate::extent::{Extent, is_drawable};

/// The number of x bins for downsampling. It exceeds the plot's width in pixels.
const BIN_COUNT: u32 = 500;
/// The palette has six colours, each solid and dashed.
pub(super) const MAX_CURVE_COUNT: usize = 12;
const MAX_DOT_COUNT: usize = 30;

/// A named line for a [`Figure`], through points in ascending or descending order of `x`.
///
/// A curve of more than 2,000 points is downsampled: it is divided into 500 bins of `x`, and keeps
/// the first, last, lowest and highest point of each. Every peak is preserved, and the horizontal
/// error is at most 1/500 of the width.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Curve {
    name: String,
    pub(super) points: Vec<Point>,
    /// The band's outline: its lower bounds in order, then its upper bounds in reverse.
    band: Vec<Point>,
    /// The input `x`, with `None` for a value that is not drawable. Empty after downsampling.
    band_x: Vec<Option<f64>>,
    markers: Vec<Point>,
}

impl Curve {
    /// Creates a curve through the points (`x`, `y`). `name` is its legend label.
    pub fn new(
        name: impl Into<String>,
        x: impl Column<Item: Real>,
        y: impl Column<Item: Real>,
    ) -> Self {
        let x = FloatColumn::new(&x);
        let band_x = if needs_downsampling(x) {
            Vec::new()
        } else {
            x.iter().map(|x| is_drawable(x).then_some(x)).collect()
        };
        let points = downsample_points(x, FloatColumn::new(&y));
        Self { name: name.into(), points, band: Vec::new(), band_x, markers: Vec::new() }
    }

    /// Shades the range from `low` to `high` at each point. A downsampled curve has no band.
    pub fn with_band(self, low: impl Column<Item: Real>, high: impl Column<Item: Real>) -> Self {
        let bounds = FloatColumn::new(&low).iter().zip(FloatColumn::new(&high).iter());
        let (lower, upper): (Vec<_>, Vec<_>) = (self.band_x.iter().zip(bounds))
            .filter(|&(_, (low, high))| is_drawable(low) && is_drawable(high))
            .filter_map(|(&x, (low, high))| x.map(|x| ((x, low), (x, high))))
            .unzip();
        Self { band: lower.into_iter().chain(upper.into_iter().rev()).collect(), ..self }
    }

    /// Adds a marker at (`x`, `y`), for example at the selected threshold or the best candidate.
    pub fn with_marker(mut self, x: f64, y: f64) -> Self {
        self.markers.extend(Some((x, y)).filter(is_drawable_point));
        self
    }

    /// Converts the curve to a step function, in which each `y` extends left to the adjacent point.
    pub(super) fn into_step_function(mut self) -> Self {
        let steps = self.points.array_windows().flat_map(|&[previous, next]| {
            let is_ascending = previous.0 <= next.0;
            let corner = if is_ascending { (previous.0, next.1) } else { (next.0, previous.1) };
            [corner, next]
        });
        self.points = self.points.first().copied().into_iter().chain(steps).collect();
        self
    }
}

fn needs_downsampling(x: FloatColumn<'_>) -> bool {
    x.len() > 4 * BIN_COUNT as usize
}

/// Returns the drawable points, reduced by M4 aggregation (Jugel, Jerzak, Hackenbroich and Markl,
/// 2014) if there are many.
fn downsample_points(x: FloatColumn<'_>, y: FloatColumn<'_>) -> Vec<Point> {
    let points = x.iter().zip(y.iter()).enumerate().filter(|(_, point)| is_drawable_point(point));
    if !needs_downsampling(x) {
        return points.map(|(_, point)| point).collect();
    }
    let x_extent = Extent::from_values(points.clone().map(|(_, (x, _))| x));
    let find_bin = x_extent.create_binner(BIN_COUNT);
    let mut bins = vec![None; BIN_COUNT as usize];
    for point @ (_, (x, y)) in points {
        let [_first, last, lowest, highest] = bins[find_bin(x)].get_or_insert([point; 4]);
        *last = point;
        if y < lowest.1.1 {
            *lowest = point;
        } else if y > highest.1.1 {
            *highest = point;
        }
    }
    let mut selected: Vec<_> = bins.into_iter().flatten().flatten().collect();
    selected.sort_by_key(|&(index, _)| index);
    selected.dedup_by_key(|&mut (index, _)| index);
    selected.into_iter().map(|(_, point)| point).collect()
}

/// The curves of one plot.
pub(super) struct CurveSet {
    /// The first [`MAX_CURVE_COUNT`] curves.
    pub(super) curves: Vec<Curve>,
    total_count: usize,
    /// A curve with at most this many points has a dot at each.
    max_dot_count: usize,
}

impl CurveSet {
    pub(super) fn new(curves: impl IntoIterator<Item = Curve>) -> Self {
        let (curves, total_count) = take_first(MAX_CURVE_COUNT, curves);
        Self { curves, total_count, max_dot_count: 1 }
    }

    /// Creates a set whose points are separate measurements, drawn as dots if there are few.
    pub(super) fn with_dots(curves: impl IntoIterator<Item = Curve>) -> Self {
        Self { max_dot_count: MAX_DOT_COUNT, ..Self::new(curves) }
    }

    /// Creates a figure from `plot`, with the curves above its existing layers.
    pub(super) fn into_figure(
        self,
        mut plot: Plot,
        stem: &str,
        title: &str,
        caption: &str,
    ) -> Figure {
        let has_markers = self.curves.iter().any(|curve| !curve.markers.is_empty());
        let has_bands = self.curves.iter().any(|curve| !curve.band.is_empty());
        for (index, curve) in self.curves.into_iter().enumerate() {
            let style = SeriesStyle::Palette(index);
            let line = if curve.points.len() <= self.max_dot_count {
                Mark::LineWithDots(curve.points)
            } else {
                Mark::Line(curve.points)
            };
            plot = plot
                .with_layer(Mark::Band(curve.band), style, "")
                .with_layer(line, style, curve.name)
                .with_layer(Mark::Markers(curve.markers), style, "");
        }
        Figure::new(stem, title, caption, Chart::Plot(plot))
            .with_note_if(has_markers, "A large dot marks the setting in use.")
            .with_note_if(has_bands, "Shading shows the uncertainty.")
            .with_truncation_note("first", MAX_CURVE_COUNT, self.total_count, "curves")
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn downsampling_preserves_the_y_range_within_one_bin_width() {
        let mut rng = StdRng::seed_from_u64(1);
        let x: Vec<f64> = (0..20_000).map(|row| (f64::from(row) / 19_999.0).powi(3)).collect();
        let y: Vec<f64> = x.iter().map(|x| (40.0 * x).sin() + rng.random::<f64>()).collect();
        let points = Curve::new("", &x, &y).points;

        assert!(points.len() <= 2000 && points.is_sorted_by_key(|point| point.0));
        assert_eq!([points[0], points[points.len() - 1]], [(0.0, y[0]), (1.0, y[19_999])]);
        for (x, y) in x.iter().zip(y) {
            let start = points.partition_point(|point| point.0 < x - 0.002);
            let neighbors = points[start..].iter().take_while(|point| point.0 <= x + 0.002);
            let y_extent = Extent::from_values(neighbors.map(|point| point.1));
            assert!(y_extent.min <= y && y <= y_extent.max);
        }
    }

    #[test]
    fn step_has_the_y_of_its_right_endpoint_in_either_order() {
        let ascending = Curve::new("", [0.0, 0.5], [1.0, 0.6]).into_step_function();
        assert_eq!(ascending.points, [(0.0, 1.0), (0.0, 0.6), (0.5, 0.6)]);
        let descending = Curve::new("", [0.5, 0.0], [0.6, 1.0]).into_step_function();
        assert_eq!(descending.points, [(0.5, 0.6), (0.0, 0.6), (0.0, 1.0)]);
    }
}
