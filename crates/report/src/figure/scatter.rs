//! Scatter marks: individual points if there are few, and a two-dimensional histogram otherwise.

use super::plot::{Mark, Point, is_drawable_point};
use crate::extent::Extent;

/// The size above which a scatter plot is binned, and its numbers of bins.
#[derive(Clone, Copy)]
pub(super) struct Resolution {
    pub(super) max_point_count: usize,
    x_bin_count: u32,
    y_bin_count: u32,
}

impl Resolution {
    pub(super) const FULL: Self = Self { max_point_count: 4000, x_bin_count: 80, y_bin_count: 60 };
    pub(super) const PANEL: Self = Self { max_point_count: 1000, x_bin_count: 36, y_bin_count: 26 };
    /// For one category of a strip plot.
    pub(super) const STRIP: Self = Self { max_point_count: 1000, x_bin_count: 48, y_bin_count: 1 };
}

pub(super) struct Scatter {
    pub(super) mark: Mark,
    pub(super) x_extent: Extent,
    pub(super) y_extent: Extent,
}

impl Scatter {
    pub(super) fn new(points: impl Iterator<Item = Point> + Clone, resolution: Resolution) -> Self {
        let Resolution { max_point_count, x_bin_count, y_bin_count } = resolution;
        let points = points.filter(is_drawable_point);
        let (point_count, x_extent, y_extent) = points.clone().fold(
            (0, Extent::EMPTY, Extent::EMPTY),
            |(count, x_extent, y_extent), (x, y)| {
                (count + 1, x_extent.extend_to(x), y_extent.extend_to(y))
            },
        );
        if point_count <= max_point_count {
            return Self { mark: Mark::Scatter(points.collect()), x_extent, y_extent };
        }
        let find_x_bin = x_extent.create_binner(x_bin_count);
        let find_y_bin = y_extent.create_binner(y_bin_count);
        let mut counts = vec![0; (x_bin_count * y_bin_count) as usize];
        points.for_each(|(x, y)| counts[find_y_bin(y) * x_bin_count as usize + find_x_bin(x)] += 1);

        let width = x_extent.length() / f64::from(x_bin_count);
        let height = y_extent.length() / f64::from(y_bin_count);
        let compute_center = |index: u32| {
            let x_bin = f64::from(index % x_bin_count);
            let y_bin = f64::from(index / x_bin_count);
            (x_extent.min + (x_bin + 0.5) * width, y_extent.min + (y_bin + 0.5) * height)
        };
        let tiles = (0..).map(compute_center).zip(counts).filter(|&(_, count)| count > 0).collect();
        Self { mark: Mark::Tiles { size: (width, height), tiles }, x_extent, y_extent }
    }
}

/// Builds one category of a strip plot. Vertical jitter keeps equal `values` visible.
pub(super) fn build_strip_mark(values: &[f64], category_index: usize, is_binned: bool) -> Mark {
    const HEIGHT: f64 = 0.64;
    let points = values.iter().map(|&value| (value, category_index as f64));
    let max_point_count = if is_binned { 0 } else { usize::MAX };
    let mut mark = Scatter::new(points, Resolution { max_point_count, ..Resolution::STRIP }).mark;
    match &mut mark {
        Mark::Scatter(points) => {
            // Multiples of the golden ratio are a low-discrepancy sequence, so no seed is needed.
            for (index, (_, y)) in points.iter_mut().enumerate() {
                *y += ((index as f64 * 0.618_033_988_749_895 + 0.5).fract() - 0.5) * HEIGHT;
            }
        }
        Mark::Tiles { size: (_, height), .. } => *height = HEIGHT,
        _ => {}
    }
    mark
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tile_counts_the_points_that_it_covers() {
        let points: Vec<Point> =
            (0..5000).map(|row| (f64::from(row).sqrt(), f64::from(row * 7 % 13).exp())).collect();
        let mark = Scatter::new(points.iter().copied(), Resolution::PANEL).mark;
        let Mark::Tiles { size: (width, height), tiles } = mark else {
            panic!("expected 5,000 points to be binned");
        };
        assert_eq!(tiles.iter().map(|(_, count)| count).sum::<u64>(), 5000);
        for ((center_x, center_y), count) in tiles {
            let count_within = |radius: f64| {
                let is_covered = |&&(x, y): &&Point| {
                    ((x - center_x) / width).abs().max(((y - center_y) / height).abs()) < radius
                };
                points.iter().filter(is_covered).count() as u64
            };
            assert!((count_within(0.499_999)..=count_within(0.500_001)).contains(&count));
        }
    }
}
