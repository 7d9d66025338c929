//! Confusion matrices and contingency tables as [`Table`]s.

use crate::cell::Cell;
use crate::number_format::format_count;
use crate::row;
use crate::sparse_matrix::{MatrixEntry, collect_entries};
use crate::table::Table;

/// The maximum number of rows or columns of a matrix that is printed in full.
const MAX_LABEL_COUNT: usize = 15;
/// The number of entries that are listed for a larger matrix.
const MAX_LISTED_ENTRY_COUNT: usize = 15;

impl Table {
    /// Creates a confusion matrix from a `(true, predicted, weight)` tuple for each non-zero cell.
    ///
    /// It has a row for each true label. With more than 15 `labels`, it lists the 15 most frequent
    /// errors instead.
    ///
    /// ```
    /// let table = report::Table::confusion(&["no", "yes"], [(0, 0, 2.0), (1, 0, 1.0), (1, 1, 2.0)]);
    /// assert_eq!(table.to_string(), "\
    /// true ╲ predicted  no  yes
    /// ────────────────  ──  ───
    /// no                 2    0
    /// yes                1    2
    /// ");
    /// ```
    pub fn confusion(
        labels: &[impl AsRef<str>],
        cells: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Self {
        let matrix = LabeledMatrix {
            axis_names: ["true", "predicted"],
            row_labels: labels,
            column_labels: labels,
            entries: collect_entries(cells, labels.len(), labels.len()),
        };
        if labels.len() > MAX_LABEL_COUNT {
            return matrix.list_largest_entries("confusions", |entry| entry.row != entry.column);
        }
        let mut table = matrix.to_dense_table();
        for (class_index, row) in table.rows.iter_mut().enumerate() {
            row.cells[class_index + 1].is_bold = true;
        }
        table
    }

    /// Creates a contingency table from a `(class, cluster, weight)` tuple for each non-zero cell.
    ///
    /// With more than 15 `classes` or `clusters`, it lists the 15 largest cells instead.
    pub fn contingency(
        classes: &[impl AsRef<str>],
        clusters: &[impl AsRef<str>],
        cells: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Self {
        let matrix = LabeledMatrix {
            axis_names: ["class", "cluster"],
            row_labels: classes,
            column_labels: clusters,
            entries: collect_entries(cells, classes.len(), clusters.len()),
        };
        if classes.len().max(clusters.len()) > MAX_LABEL_COUNT {
            matrix.list_largest_entries("overlaps", |_| true)
        } else {
            matrix.to_dense_table()
        }
    }
}

struct LabeledMatrix<'a, R, C> {
    axis_names: [&'a str; 2],
    row_labels: &'a [R],
    column_labels: &'a [C],
    entries: Vec<MatrixEntry>,
}

impl<R: AsRef<str>, C: AsRef<str>> LabeledMatrix<'_, R, C> {
    fn to_dense_table(&self) -> Table {
        let mut weights = vec![vec![0.0; self.column_labels.len()]; self.row_labels.len()];
        for entry in &self.entries {
            weights[entry.row][entry.column] += entry.weight;
        }
        let corner = self.axis_names.join(" ╲ ");
        let header = [corner.as_str()].into_iter().chain(self.column_labels.iter().map(C::as_ref));
        Table::new(header).with_rows(self.row_labels.iter().zip(weights).map(|(label, weights)| {
            [Cell::text(label.as_ref())].into_iter().chain(weights.into_iter().map(Cell::count))
        }))
    }

    /// Lists the largest entries that satisfy `is_included`, each with its fraction of its row's
    /// total. The title refers to the entries by `plural_noun`.
    fn list_largest_entries(
        &self,
        plural_noun: &str,
        is_included: impl Fn(&MatrixEntry) -> bool,
    ) -> Table {
        let mut row_totals = vec![0.0; self.row_labels.len()];
        for entry in &self.entries {
            row_totals[entry.row] += entry.weight;
        }
        let mut entries: Vec<_> = self.entries.iter().copied().filter(is_included).collect();
        entries.sort_by(|lhs, rhs| rhs.weight.total_cmp(&lhs.weight));
        let total_count = format_count(entries.len() as f64);
        entries.truncate(MAX_LISTED_ENTRY_COUNT);
        let rows = entries.iter().map(|entry| {
            row![
                self.row_labels[entry.row].as_ref(),
                self.column_labels[entry.column].as_ref(),
                Cell::count(entry.weight),
                entry.weight / row_totals[entry.row],
            ]
        });
        Table::new(self.axis_names.into_iter().chain(["rows", "share of class"]))
            .with_title(format!("The {} largest of {total_count} {plural_noun}", entries.len()))
            .with_key_column_count(2)
            .with_rows(rows)
    }
}
