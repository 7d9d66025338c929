//! The consensus score of two sets of biclusters (Hochreiter et al., 2010).

use ndarray::{Array2, ArrayRef2, ArrayView1, ArrayView2};

use crate::matrix::{check_finite, check_same_shape};
use crate::{InputError, Result};

/// A set of biclusters as two indicator matrices, each with a row for each bicluster.
#[derive(Clone, Copy, Debug)]
pub struct Biclusters<'a> {
    /// Whether each data row is in each bicluster.
    pub rows: ArrayView2<'a, bool>,
    /// Whether each data column is in each bicluster.
    pub columns: ArrayView2<'a, bool>,
}

impl Biclusters<'_> {
    /// Computes the Jaccard index of the cells of each of these biclusters (row) and each of
    /// `other`'s (column). It is 0 for two empty biclusters.
    ///
    /// # Errors
    ///
    /// If the shapes are inconsistent.
    pub fn jaccard(&self, other: &Biclusters<'_>) -> Result<Array2<f64>> {
        let shape = (self.rows.nrows(), other.rows.nrows());
        InputError::check_length("columns", self.columns.nrows(), shape.0)?;
        check_same_shape("other.rows", other.rows.dim(), (shape.1, self.rows.ncols()))?;
        check_same_shape("other.columns", other.columns.dim(), (shape.1, self.columns.ncols()))?;
        let lhs_sizes =
            Vec::from_iter((0..shape.0).map(|index| self.count_shared_cells(index, self, index)));
        let rhs_sizes =
            Vec::from_iter((0..shape.1).map(|index| other.count_shared_cells(index, other, index)));
        Ok(Array2::from_shape_fn(shape, |(lhs, rhs)| {
            let intersection = self.count_shared_cells(lhs, other, rhs);
            intersection / (lhs_sizes[lhs] + rhs_sizes[rhs] - intersection).max(1.0)
        }))
    }

    fn count_shared_cells(&self, index: usize, other: &Biclusters<'_>, other_index: usize) -> f64 {
        let count_shared = |lhs: ArrayView1<'_, bool>, rhs: ArrayView1<'_, bool>| {
            ndarray::Zip::from(lhs)
                .and(rhs)
                .fold(0, |count, &lhs, &rhs| count + u64::from(lhs & rhs)) as f64
        };
        count_shared(self.rows.row(index), other.rows.row(other_index))
            * count_shared(self.columns.row(index), other.columns.row(other_index))
    }
}

/// Computes the maximum total of `similarities` over the one-to-one matchings of rows to columns,
/// divided by the larger of the two counts.
///
/// # Errors
///
/// If the matrix is empty, or a value is not finite.
///
/// ```
/// let similarities = ndarray::array![[1.0, 0.75], [0.75, 0.0]];
/// assert_eq!(evalcore::clustering::consensus(&similarities)?, 0.75);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn consensus(similarities: &ArrayRef2<f64>) -> Result<f64> {
    let wide = if similarities.nrows() > similarities.ncols() {
        similarities.t()
    } else {
        similarities.view()
    };
    check_finite("similarities", &wide)?;
    let matches = match_columns(wide).into_iter().enumerate();
    let total: f64 = matches.filter_map(|(column, row)| Some(wide[[row?, column]])).sum();
    Ok(total / wide.ncols() as f64)
}

/// Returns each column's row in a maximum-weight matching of all rows, by the Hungarian method with
/// shortest augmenting paths. There must be at least as many columns as rows.
fn match_columns(weights: ArrayView2<'_, f64>) -> Vec<Option<usize>> {
    let column_count = weights.ncols();
    let mut row_potentials = vec![0.0; weights.nrows()];
    let mut column_potentials = vec![0.0; column_count];
    let mut matched_rows: Vec<Option<usize>> = vec![None; column_count];
    for new_row in 0..weights.nrows() {
        let mut slacks = vec![f64::INFINITY; column_count];
        let mut predecessors = vec![None; column_count];
        let mut is_visited = vec![false; column_count];
        let mut path_end = None;
        let mut frontier_row = Some(new_row);
        while let Some(row) = frontier_row {
            let unvisited = (0..column_count).filter(|&column| !is_visited[column]);
            for column in unvisited.clone() {
                let slack =
                    -weights[[row, column]] - row_potentials[row] - column_potentials[column];
                if slack < slacks[column] {
                    slacks[column] = slack;
                    predecessors[column] = path_end;
                }
            }
            let nearest = unvisited.min_by(|&lhs, &rhs| slacks[lhs].total_cmp(&slacks[rhs]));
            let nearest = nearest.expect("an unmatched column remains");
            let step = slacks[nearest];
            row_potentials[new_row] += step;
            for column in 0..column_count {
                if let (true, Some(row)) = (is_visited[column], matched_rows[column]) {
                    row_potentials[row] += step;
                    column_potentials[column] -= step;
                }
                slacks[column] -= step;
            }
            is_visited[nearest] = true;
            path_end = Some(nearest);
            frontier_row = matched_rows[nearest];
        }
        while let Some(column) = path_end {
            path_end = predecessors[column];
            matched_rows[column] =
                path_end.map_or(Some(new_row), |previous| matched_rows[previous]);
        }
    }
    matched_rows
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    /// Returns the maximum over all matchings of the rows from `row` on to the unused columns.
    fn search_matchings(weights: &Array2<f64>, row: usize, used_columns: u32) -> f64 {
        if row == weights.nrows() {
            return 0.0;
        }
        let columns = (0..weights.ncols()).filter(|column| used_columns & 1 << column == 0);
        let totals = columns.map(|column| {
            weights[[row, column]] + search_matchings(weights, row + 1, used_columns | 1 << column)
        });
        totals.fold(f64::NEG_INFINITY, f64::max)
    }

    #[test]
    fn consensus_equals_exhaustive_search() {
        let mut rng = StdRng::seed_from_u64(1);
        for shape in [(1, 1), (1, 4), (3, 3), (4, 6), (6, 6)].repeat(10) {
            let weights =
                Array2::from_shape_simple_fn(shape, || f64::from(rng.random_range(-3..9)));
            let expected = search_matchings(&weights, 0, 0) / shape.1 as f64;
            assert_eq!(consensus(&weights), Ok(expected));
            assert_eq!(consensus(&weights.t()), Ok(expected));
        }
    }
}
