use outsample_base::{Column, FloatColumn, Real};

use super::definition::{Chart, Figure};
use super::plot::{Mark, Plot, Point, Scale, SeriesStyle};
use super::truncation::{ClassSubset, count_class_sizes};
use crate::extent::{Extent, is_drawable};
use crate::number_format::{format_count, format_number};

const MAX_CLUSTER_COUNT: usize = 30;
const BIN_COUNT: u32 = 400;
const SILHOUETTE_RANGE: Extent = Extent { min: -1.0, max: 1.0 };

/// The figure of a clustering without true classes.
impl Figure {
    /// Plots the silhouette `values`, to within 0.0025, sorted within each of the 30 largest clusters.
    ///
    /// `codes` has each row's index into `clusters`.
    pub fn silhouette(
        clusters: &[impl AsRef<str>],
        codes: &[u32],
        values: impl Column<Item: Real>,
    ) -> Self {
        let sizes = count_class_sizes(codes, clusters.len());
        let subset = ClassSubset::select_largest(MAX_CLUSTER_COUNT, &sizes);

        // A histogram sorts each cluster's values in one pass, at the resolution of the plot.
        let find_bin = SILHOUETTE_RANGE.create_binner(BIN_COUNT);
        let mut histograms = vec![[0.0; BIN_COUNT as usize]; subset.indices.len()];
        let mut sum = 0.0;
        let mut row_count = 0.0;
        let rows = FloatColumn::new(&values).iter().zip(codes);
        for (value, &code) in rows.filter(|&(value, _)| is_drawable(value)) {
            sum += value;
            row_count += 1.0;
            if let Some(position) = subset.find_position(code as usize) {
                histograms[position][find_bin(value)] += 1.0;
            }
        }

        let format_label = |&index: &usize| {
            format!("{} (n = {})", clusters[index].as_ref(), format_count(sizes[index]))
        };
        let mut plot = Plot::new(
            ("Silhouette", Scale::LinearIncluding(0.0, 1.0)),
            ("Cluster", Scale::Categorical(subset.indices.iter().map(format_label).collect())),
        );
        for (position, histogram) in histograms.iter().enumerate() {
            let polygon = build_silhouette_polygon(histogram, position);
            plot = plot.with_layer(Mark::Area(polygon), SeriesStyle::Palette(position), "");
        }
        let mean = sum / row_count;
        let mean_label = format!("mean {}", format_number(mean));
        let plot = plot.with_layer(Mark::VerticalLine(mean), SeriesStyle::Emphasis, mean_label);
        let caption = "Each cluster's rows are sorted by how well they fit it. Near 1 a row is well \
                       inside; below 0 it is nearer to another cluster.";
        Self::new("silhouette", "Silhouette", caption, Chart::Plot(plot)).with_truncation_note(
            "largest",
            MAX_CLUSTER_COUNT,
            clusters.len(),
            "clusters",
        )
    }
}

/// Builds the outline of one cluster's values in descending order, centred on `category_index`.
fn build_silhouette_polygon(histogram: &[f64], category_index: usize) -> Vec<Point> {
    const HEIGHT: f64 = 0.86;
    let total_count: f64 = histogram.iter().sum();
    let top = category_index as f64 - HEIGHT / 2.0;
    let mut outline = Vec::new();
    let mut y = top;
    for (bin, count) in histogram.iter().enumerate().rev().filter(|&(_, &count)| count > 0.0) {
        let offset = SILHOUETTE_RANGE.length() * (bin as f64 + 0.5) / f64::from(BIN_COUNT);
        let bin_center = SILHOUETTE_RANGE.min + offset;
        let next_y = y + HEIGHT * count / total_count;
        outline.extend([(bin_center, y), (bin_center, next_y)]);
        y = next_y;
    }
    if !outline.is_empty() {
        outline.extend([(0.0, y), (0.0, top)]);
    }
    outline
}
