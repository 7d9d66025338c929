//! The SVG primitives: paths and text.

use super::font::{Anchor, FONT_FAMILY, FONT_SIZE_ADJUST, Font, TextStyle};
use super::palette::{BACKGROUND, Color, SECONDARY_TEXT, Stroke};
use crate::figure::plot::Point;
use crate::markup::escape_markup;

/// The width in pixels at which text is still legible when the figure is scaled down for a phone.
pub(crate) const DEFAULT_WIDTH: f64 = 440.0;
/// The distance in ems from the vertical centre of a digit to the baseline.
const BASELINE_OFFSET: f64 = 0.35;

/// A drawing. Coordinates are pixels from its top left corner.
pub(crate) struct Canvas {
    pub(crate) width: f64,
    pub(super) height: f64,
    elements: String,
}

impl Canvas {
    /// Creates an empty canvas. The caller sets `height` after drawing.
    pub(super) fn new(width: f64) -> Self {
        Self { width, height: 0.0, elements: String::new() }
    }

    /// Creates the canvas of a figure that has no data.
    pub(super) fn placeholder() -> Self {
        let mut canvas = Self { height: 80.0, ..Self::new(DEFAULT_WIDTH) };
        let style = TextStyle::centered(Font::LABEL, SECONDARY_TEXT);
        canvas.draw_text((DEFAULT_WIDTH / 2.0, 40.0), "No values to draw", style);
        canvas
    }

    /// Renders the `<svg>` element, which is transparent unless `has_background`.
    pub(crate) fn to_svg(&self, title: &str, has_background: bool) -> String {
        let width = self.width.ceil();
        let height = self.height.ceil();
        let fill = format_fill(BACKGROUND, 1.0);
        let background = format!("<rect width=\"{width}\" height=\"{height}\" {fill}/>\n");
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"{FONT_FAMILY}\" \
             style=\"{FONT_SIZE_ADJUST}\" stroke-linejoin=\"round\" role=\"img\" \
             aria-label=\"{}\">\n{}{}</svg>\n",
            escape_markup(title),
            if has_background { &background } else { "" },
            self.elements,
        )
    }

    /// Draws `other` with its top left corner at `origin`.
    pub(super) fn draw_canvas(&mut self, origin: Point, other: &Self) {
        let origin = format_point(origin);
        self.elements +=
            &format!("<g transform=\"translate({origin})\">\n{}</g>\n", other.elements);
    }

    pub(super) fn draw_polyline(&mut self, points: &[Point], stroke: Stroke) {
        let Stroke { color, width, is_dashed } = stroke;
        let dashes = if is_dashed { " stroke-dasharray=\"5 4\"" } else { "" };
        let attributes =
            format!("fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\"{dashes}", color.light);
        self.push_path(&format_polyline(points), &attributes);
    }

    /// Draws a solid line of width 1.
    pub(super) fn draw_line(&mut self, start: Point, end: Point, color: Color) {
        self.draw_polyline(&[start, end], Stroke::solid(color, 1.0));
    }

    pub(super) fn draw_polygon(&mut self, points: &[Point], color: Color, opacity: f64) {
        self.push_path(&format_polyline(points), &format_fill(color, opacity));
    }

    /// Draws a rectangle for each pair of opposite `corners`. Anti-aliasing is off, because it
    /// leaves visible lines between adjacent rectangles.
    pub(super) fn draw_rectangles(
        &mut self,
        corners: impl IntoIterator<Item = (Point, Point)>,
        color: Color,
        opacity: f64,
    ) {
        let format_outline = |(start, end): (Point, Point)| {
            let [end_x, end_y, start_x] = [end.0, end.1, start.0].map(round_coordinate);
            format!("M{}H{end_x}V{end_y}H{start_x}", format_point(start))
        };
        let attributes = format_fill(color, opacity) + " shape-rendering=\"crispEdges\"";
        self.push_path(&corners.into_iter().map(format_outline).collect::<String>(), &attributes);
    }

    /// Draws dots as zero-length lines with round caps, which take a quarter of the bytes of `<circle>`.
    pub(super) fn draw_dots(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        diameter: f64,
        color: Color,
        opacity: f64,
    ) {
        let data: String =
            points.into_iter().map(|point| format!("M{}h0", format_point(point))).collect();
        let attributes = format!(
            "stroke=\"{}\" stroke-width=\"{diameter}\" stroke-linecap=\"round\"{}",
            color.light,
            format_opacity(opacity)
        );
        self.push_path(&data, &attributes);
    }

    /// Draws `text` vertically centred on `y`.
    pub(super) fn draw_text(&mut self, (x, y): Point, text: &str, style: TextStyle) {
        let baseline = round_coordinate(y + BASELINE_OFFSET * style.font.size);
        self.push_text(&format!("x=\"{}\" y=\"{baseline}\"", round_coordinate(x)), text, style);
    }

    /// Draws `text` rotated 90° counter-clockwise and horizontally centred on `x`.
    pub(super) fn draw_rotated_text(&mut self, (x, y): Point, text: &str, style: TextStyle) {
        let origin = format_point((x + BASELINE_OFFSET * style.font.size, y));
        self.push_text(&format!("transform=\"translate({origin}) rotate(-90)\""), text, style);
    }

    /// Draws `lines` as a block that is vertically centred on `y`.
    pub(super) fn draw_text_lines(&mut self, (x, y): Point, lines: &[String], style: TextStyle) {
        let top = y - style.font.measure_height(lines) / 2.0;
        for (index, line) in lines.iter().enumerate() {
            self.draw_text((x, top + (index as f64 + 0.5) * style.font.line_height()), line, style);
        }
    }

    fn push_path(&mut self, data: &str, attributes: &str) {
        if !data.is_empty() {
            self.elements += &format!("<path d=\"{data}\" {attributes}/>\n");
        }
    }

    fn push_text(&mut self, position: &str, text: &str, style: TextStyle) {
        let anchor = match style.anchor {
            Anchor::Start => "",
            Anchor::Middle => " text-anchor=\"middle\"",
            Anchor::End => " text-anchor=\"end\"",
        };
        if !text.is_empty() {
            self.elements += &format!(
                "<text {position} font-size=\"{}\"{anchor} fill=\"{}\">{}</text>\n",
                style.font.size,
                style.color.light,
                escape_markup(text),
            );
        }
    }
}

fn format_fill(color: Color, opacity: f64) -> String {
    format!("fill=\"{}\"{}", color.light, format_opacity(opacity))
}

fn format_opacity(opacity: f64) -> String {
    if opacity < 1.0 { format!(" opacity=\"{opacity:.2}\"") } else { String::new() }
}

/// Formats the path data through `points`. It is empty if fewer than two remain after rounding.
fn format_polyline(points: &[Point]) -> String {
    let mut vertices: Vec<String> = points.iter().copied().map(format_point).collect();
    vertices.dedup();
    if vertices.len() < 2 { String::new() } else { format!("M{}", vertices.join(" ")) }
}

fn format_point((x, y): Point) -> String {
    format!("{},{}", round_coordinate(x), round_coordinate(y))
}

/// Rounds to a tenth of a pixel.
fn round_coordinate(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}
