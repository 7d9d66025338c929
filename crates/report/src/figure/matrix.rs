use super::definition::{Chart, Figure};
use super::heat_map::{HeatMap, HeatMapAxis};
use super::truncation::ClassSubset;
use crate::sparse_matrix::{MatrixEntry, collect_entries};

/// The maximum number of labels on an axis that is shown in full.
const MAX_LABEL_COUNT: usize = 100;
/// The number of labels that are shown on a longer axis.
const TRUNCATED_LABEL_COUNT: usize = 25;

/// Heat maps, from `(row, column, weight)` tuples. Absent cells are zero.
impl Figure {
    /// Plots a confusion matrix, with true labels as rows and predicted labels as columns.
    ///
    /// With more than 100 `labels`, it shows the 25 that are involved in the most errors.
    pub fn confusion(
        labels: &[impl AsRef<str>],
        cells: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Self {
        let entries = collect_entries(cells, labels.len(), labels.len());
        let mut error_weights = vec![0.0; labels.len()];
        for entry in entries.iter().filter(|entry| entry.row != entry.column) {
            error_weights[entry.row] += entry.weight;
            error_weights[entry.column] += entry.weight;
        }
        let subset = select_labels(&error_weights);
        let heat_map = HeatMap {
            rows: build_axis("True label", labels, &subset),
            columns: build_axis("Predicted label", labels, &subset),
            weights: build_dense_weights(&entries, &subset, &subset),
        };
        let caption = "Each row is a true class, spread over the classes it was predicted as. The \
                       diagonal is right; everything off it is an error.";
        Self::new("confusion", "Confusion matrix", caption, Chart::HeatMap(heat_map))
            .with_truncation_note("most confused", subset.indices.len(), labels.len(), "classes")
    }

    /// Plots a contingency table, with `classes` as rows and `clusters` as columns.
    ///
    /// With more than 100 classes or clusters, it shows the 25 largest.
    pub fn contingency(
        classes: &[impl AsRef<str>],
        clusters: &[impl AsRef<str>],
        cells: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Self {
        let entries = collect_entries(cells, classes.len(), clusters.len());
        let mut class_sizes = vec![0.0; classes.len()];
        let mut cluster_sizes = vec![0.0; clusters.len()];
        for entry in &entries {
            class_sizes[entry.row] += entry.weight;
            cluster_sizes[entry.column] += entry.weight;
        }
        let class_subset = select_labels(&class_sizes);
        let cluster_subset = select_labels(&cluster_sizes);
        let heat_map = HeatMap {
            rows: build_axis("True class", classes, &class_subset),
            columns: build_axis("Cluster", clusters, &cluster_subset),
            weights: build_dense_weights(&entries, &class_subset, &cluster_subset),
        };
        let caption = "Each row is a true class, spread over the clusters. A good clustering has \
                       one strong cell in each row and each column, on the diagonal or not.";
        Self::new("contingency", "Classes and clusters", caption, Chart::HeatMap(heat_map))
            .with_truncation_note("largest", class_subset.indices.len(), classes.len(), "classes")
            .with_truncation_note(
                "largest",
                cluster_subset.indices.len(),
                clusters.len(),
                "clusters",
            )
    }
}

/// Selects every label, or those with the largest `priorities` if there are too many.
fn select_labels(priorities: &[f64]) -> ClassSubset {
    let is_truncated = priorities.len() > MAX_LABEL_COUNT;
    let max_count = if is_truncated { TRUNCATED_LABEL_COUNT } else { MAX_LABEL_COUNT };
    ClassSubset::select_largest(max_count, priorities)
}

fn build_axis(title: &str, labels: &[impl AsRef<str>], subset: &ClassSubset) -> HeatMapAxis {
    HeatMapAxis { title: title.into(), labels: subset.gather_labels(labels) }
}

fn build_dense_weights(
    entries: &[MatrixEntry],
    rows: &ClassSubset,
    columns: &ClassSubset,
) -> Vec<f64> {
    let column_count = columns.indices.len();
    let mut weights = vec![0.0; rows.indices.len() * column_count];
    for entry in entries {
        if let Some(row) = rows.find_position(entry.row)
            && let Some(column) = columns.find_position(entry.column)
        {
            weights[row * column_count + column] += entry.weight;
        }
    }
    weights
}
