//! The layout of a complete figure: title, panels and caption.

use super::canvas::Canvas;
use super::font::{Font, TextStyle};
use super::heat_map::draw_heat_map;
use super::palette::{SECONDARY_TEXT, TEXT};
use super::plot::{PlotSize, draw_plot};
use super::ranks::draw_rank_diagram;
use crate::figure::definition::{Chart, Figure};

const MARGIN: f64 = 12.0;

impl Figure {
    /// Renders the figure with its title and caption as an SVG file with a white background.
    pub fn to_svg(&self) -> String {
        let panels = self.draw_panels();
        let column_count = if panels.len() <= 6 { 3 } else { 4 };
        let sum_widths = |row: &[Canvas]| row.iter().map(|panel| panel.width).sum();
        let width = panels.chunks(column_count).map(sum_widths).fold(0.0, f64::max);

        let mut canvas = Canvas::new(width + 2.0 * MARGIN);
        // Returns the y coordinate below the paragraph.
        let draw_paragraph = |canvas: &mut Canvas, top: f64, text: &str, style: TextStyle| {
            let lines = style.font.wrap(text, width, 6);
            let height = style.font.measure_height(&lines);
            canvas.draw_text_lines((MARGIN + width / 2.0, top + height / 2.0), &lines, style);
            top + height
        };
        let title_style = TextStyle::centered(Font::TITLE, TEXT);
        let mut y = draw_paragraph(&mut canvas, MARGIN, self.title(), title_style) + 6.0;
        for row in panels.chunks(column_count) {
            let mut x = MARGIN;
            for panel in row {
                canvas.draw_canvas((x, y), panel);
                x += panel.width;
            }
            y += row.iter().map(|panel| panel.height).fold(0.0, f64::max);
        }
        let caption_style = TextStyle::centered(Font::CAPTION, SECONDARY_TEXT);
        canvas.height =
            draw_paragraph(&mut canvas, y + 2.0, self.caption(), caption_style) + MARGIN;
        canvas.to_svg(self.title(), true)
    }

    /// Draws the chart: one canvas, or one for each panel of a grid.
    pub(crate) fn draw_panels(&self) -> Vec<Canvas> {
        match &self.chart {
            Chart::Plot(plot) => vec![draw_plot(plot, PlotSize::FULL)],
            Chart::Grid(plots) if plots.is_empty() => vec![Canvas::placeholder()],
            Chart::Grid(plots) => {
                plots.iter().map(|plot| draw_plot(plot, PlotSize::PANEL)).collect()
            }
            Chart::HeatMap(heat_map) => vec![draw_heat_map(heat_map)],
            Chart::Ranks { mean_ranks, critical_difference } => {
                vec![draw_rank_diagram(mean_ranks, *critical_difference)]
            }
        }
    }
}
