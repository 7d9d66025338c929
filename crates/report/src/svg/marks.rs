//! The marks inside the plot area.

use super::axis::AxisScale;
use super::canvas::{Canvas, DEFAULT_WIDTH};
use super::palette::{BACKGROUND, Color, Stroke};
use crate::extent::is_drawable;
use crate::figure::plot::{Estimate, Layer, Mark, Point, SeriesStyle};

pub(super) const AREA_OPACITY: f64 = 0.8;

/// The rectangle between the axes, in pixels, and the scales that map data into it.
pub(super) struct PlotArea {
    pub(super) x_scale: AxisScale,
    pub(super) y_scale: AxisScale,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
}

impl PlotArea {
    /// Returns the x coordinate at `fraction` of the width, from the left.
    pub(super) fn interpolate_x(&self, fraction: f64) -> f64 {
        self.left + fraction * (self.right - self.left)
    }

    /// Returns the y coordinate at `fraction` of the height, from the bottom.
    pub(super) fn interpolate_y(&self, fraction: f64) -> f64 {
        self.bottom - fraction * (self.bottom - self.top)
    }

    /// Maps a data point to pixels.
    fn project_point(&self, (x, y): Point) -> Point {
        (
            self.interpolate_x(self.x_scale.normalize(x)),
            self.interpolate_y(self.y_scale.normalize(y)),
        )
    }

    fn project_points(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.project_point(point)).collect()
    }
}

/// Returns the points that the axes must include for `mark` to be visible. A NaN coordinate does not
/// constrain its axis.
pub(super) fn collect_bounding_points(mark: &Mark) -> Vec<Point> {
    match mark {
        Mark::Line(points)
        | Mark::LineWithDots(points)
        | Mark::Band(points)
        | Mark::Area(points)
        | Mark::Scatter(points)
        | Mark::Markers(points) => points.clone(),
        Mark::Tiles { size, tiles } => {
            tiles.iter().flat_map(|&(center, _)| compute_corners(center, *size)).collect()
        }
        Mark::Estimates(estimates) => (estimates.iter())
            .flat_map(|&Estimate { value, interval }| {
                let (low, high) = interval.unwrap_or((value, value));
                [low, value, high].map(|x| (x, 0.0))
            })
            .collect(),
        Mark::VerticalLine(x) => vec![(*x, f64::NAN)],
        Mark::HorizontalLine(y) => vec![(f64::NAN, *y)],
        Mark::Diagonal => Vec::new(),
    }
}

pub(super) fn draw_layer(canvas: &mut Canvas, area: &PlotArea, layer: &Layer) {
    let stroke = layer.style.to_stroke();
    let color = stroke.color;
    match &layer.mark {
        Mark::Line(points) => canvas.draw_polyline(&area.project_points(points), stroke),
        Mark::LineWithDots(points) => {
            let points = area.project_points(points);
            canvas.draw_polyline(&points, stroke);
            canvas.draw_dots(points, 6.5, color, 1.0);
        }
        Mark::Band(points) => {
            canvas.draw_polygon(
                &area.project_points(points),
                color,
                select_band_opacity(layer.style),
            );
        }
        Mark::Area(points) => {
            canvas.draw_polygon(&area.project_points(points), color, AREA_OPACITY);
        }
        Mark::Scatter(points) => draw_scatter_points(canvas, &area.project_points(points), color),
        Mark::Markers(points) => draw_markers(canvas, &area.project_points(points), color),
        Mark::Tiles { size, tiles } => draw_tiles(canvas, area, *size, tiles, color),
        Mark::Estimates(estimates) => draw_estimates(canvas, area, estimates, stroke),
        Mark::Diagonal => {
            canvas.draw_polyline(&[(area.left, area.bottom), (area.right, area.top)], stroke);
        }
        Mark::VerticalLine(x) => {
            let x = area.interpolate_x(area.x_scale.normalize(*x));
            canvas.draw_polyline(&[(x, area.top), (x, area.bottom)], stroke);
        }
        Mark::HorizontalLine(y) => {
            let y = area.interpolate_y(area.y_scale.normalize(*y));
            canvas.draw_polyline(&[(area.left, y), (area.right, y)], stroke);
        }
    }
}

pub(super) fn select_band_opacity(style: SeriesStyle) -> f64 {
    if style == SeriesStyle::Reference { 0.1 } else { 0.15 }
}

/// Draws large dots with an outline in the background colour, which separates them from a line.
fn draw_markers(canvas: &mut Canvas, points: &[Point], color: Color) {
    canvas.draw_dots(points.iter().copied(), 12.0, BACKGROUND, 1.0);
    canvas.draw_dots(points.iter().copied(), 9.0, color, 1.0);
}

fn draw_scatter_points(canvas: &mut Canvas, points: &[Point], color: Color) {
    // Opacity applies to a path as a unit, so overlapping dots darken only across different paths.
    const PATH_COUNT: usize = 7;
    let (diameter, opacity) = match points.len() {
        ..150 => (6.0, 0.65),
        150..1200 => (5.0, 0.45),
        _ => (3.5, 0.35),
    };
    let diameter = if canvas.width < DEFAULT_WIDTH { 0.75 * diameter } else { diameter };
    for path_index in 0..PATH_COUNT {
        let path_points = points.iter().copied().skip(path_index).step_by(PATH_COUNT);
        canvas.draw_dots(path_points, diameter, color, opacity);
    }
}

fn draw_tiles(
    canvas: &mut Canvas,
    area: &PlotArea,
    size: (f64, f64),
    tiles: &[(Point, u64)],
    color: Color,
) {
    const SHADE_COUNT: u32 = 12;
    let max_count = tiles.iter().map(|&(_, count)| count).fold(1, u64::max) as f64;
    // The square root keeps the tails of the distribution visible next to its mode.
    let compute_shade =
        |count: u64| ((count as f64 / max_count).sqrt() * f64::from(SHADE_COUNT)).round() as u32;
    let project_tile = |&(center, _): &(Point, u64)| {
        let [start, end] = compute_corners(center, size).map(|corner| area.project_point(corner));
        // The tiles of a constant column have size 0, and are padded to be visible.
        let compute_padding = |length: f64| if length.abs() < 1.0 { 3.0 } else { 0.0 };
        let x_padding = compute_padding(end.0 - start.0);
        let y_padding = compute_padding(end.1 - start.1);
        ((start.0 - x_padding, start.1 - y_padding), (end.0 + x_padding, end.1 + y_padding))
    };
    for shade in 0..=SHADE_COUNT {
        let corners =
            tiles.iter().filter(|&&(_, count)| compute_shade(count) == shade).map(project_tile);
        let opacity = 0.2 + 0.8 * f64::from(shade) / f64::from(SHADE_COUNT);
        canvas.draw_rectangles(corners, color, opacity);
    }
}

fn compute_corners((x, y): Point, (width, height): (f64, f64)) -> [Point; 2] {
    [-0.5, 0.5].map(|offset| (x + offset * width, y + offset * height))
}

/// Draws a dot and an error bar for each estimate. An infinite bound extends to the edge of `area`.
fn draw_estimates(canvas: &mut Canvas, area: &PlotArea, estimates: &[Estimate], stroke: Stroke) {
    let cap_stroke = Stroke::solid(stroke.color, 1.5);
    let mut dots = Vec::new();
    for (index, &Estimate { value, interval }) in estimates.iter().enumerate() {
        let project = |x| area.project_point((x, index as f64));
        if let Some((low, high)) = interval.filter(|(low, high)| low <= high) {
            canvas.draw_polyline(&[project(low), project(high)], stroke);
            for (x, y) in [low, high].into_iter().filter(|&bound| is_drawable(bound)).map(project) {
                canvas.draw_polyline(&[(x, y - 4.0), (x, y + 4.0)], cap_stroke);
            }
        }
        dots.extend(is_drawable(value).then(|| project(value)));
    }
    canvas.draw_dots(dots, 9.0, stroke.color, 1.0);
}
