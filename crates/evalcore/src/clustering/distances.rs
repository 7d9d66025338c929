//! The silhouette coefficient under distances other than the Euclidean.

use fearless_simd::{Level, dispatch};
use ndarray::ArrayRef2;
use outsample_base::parallel;

use super::silhouette::compute_coefficient;
use crate::matrix::check_finite;
use crate::{Column, Encoded, InputError, Label, Real, Result, Undefined};

/// The minimum number of distances that justifies a parallel task.
const DISTANCES_PER_TASK: usize = 1 << 16;

/// A distance between two rows of features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    /// The sum of the absolute differences.
    Manhattan,
    /// 1 minus the cosine of the angle, or 1 if a row is all 0.
    Cosine,
}

/// The assignment of rows to two or more clusters.
///
/// ```
/// use evalcore::clustering::{Assignment, Distance};
///
/// let features = ndarray::array![[0.0, 0.0], [1.0, 0.0], [2.0, 2.0]];
/// let silhouettes = Assignment::new([0, 0, 1])?.silhouettes(&features, Distance::Manhattan)?;
/// assert_eq!(silhouettes, [0.75, 2.0 / 3.0, 0.0]);
/// # Ok::<(), evalcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assignment {
    codes: Vec<u32>,
    sizes: Vec<f64>,
}

impl Assignment {
    /// Encodes each row's cluster.
    ///
    /// # Errors
    ///
    /// Undefined for fewer than two clusters.
    pub fn new(clusters: impl Column<Item: Label>) -> Result<Self> {
        let Encoded { labels, codes } = Encoded::new(clusters);
        (labels.len() > 1).ok_or(Undefined::OneCluster)?;
        let mut sizes = vec![0.0; labels.len()];
        codes.iter().for_each(|&code| sizes[code as usize] += 1.0);
        Ok(Self { codes, sizes })
    }

    /// Computes each row's silhouette coefficient under `distance`.
    ///
    /// # Errors
    ///
    /// If the numbers of rows differ, or a feature is not finite.
    pub fn silhouettes(
        &self,
        features: &ArrayRef2<impl Real>,
        distance: Distance,
    ) -> Result<Vec<f64>> {
        InputError::check_length("features", features.nrows(), self.codes.len())?;
        check_finite("features", &features.view())?;
        let mut features = features.mapv(Into::<f64>::into);
        if distance == Distance::Cosine {
            for mut row in features.rows_mut() {
                let norm = row.fold(0.0, |norm: f64, &value| norm.hypot(value));
                row /= if norm > 0.0 { norm } else { 1.0 };
            }
        }
        let columns = Vec::from_iter(features.columns().into_iter().map(|column| column.to_vec()));
        Ok(self.map_rows(0, self.codes.len(), |row, distances| {
            dispatch!(Level::new(), _ => fill_distances(&columns, row, distance, distances));
        }))
    }

    /// Computes the silhouette coefficients of consecutive rows from `first_row` on. `distances`
    /// has a row for each of them, and a column for each of all rows.
    ///
    /// # Errors
    ///
    /// If the shape of `distances` does not fit, or a distance is not finite.
    pub fn silhouettes_from_distances(
        &self,
        distances: &ArrayRef2<impl Real>,
        first_row: usize,
    ) -> Result<Vec<f64>> {
        let max_row_count = self.codes.len().saturating_sub(first_row);
        let expected_shape = (distances.nrows().min(max_row_count), self.codes.len());
        crate::matrix::check_same_shape("distances", distances.dim(), expected_shape)?;
        let values = self.map_rows(first_row, distances.nrows(), |offset, output| {
            ndarray::Zip::from(output)
                .and(distances.row(offset))
                .for_each(|output, &distance| *output = distance.into());
        });
        if values.iter().any(|value| !value.is_finite()) {
            check_finite("distances", &distances.view())?;
            return Err(Undefined::Overflow.into());
        }
        Ok(values)
    }

    /// Computes the coefficient of `row_count` rows, or NaN where a sum of distances is not finite.
    /// `fill` takes an offset from `first_row`, and writes that row's distances to all rows.
    fn map_rows(
        &self,
        first_row: usize,
        row_count: usize,
        fill: impl Fn(usize, &mut [f64]) + Sync,
    ) -> Vec<f64> {
        let tasks =
            parallel::map_blocks(row_count, DISTANCES_PER_TASK / self.codes.len(), |offsets| {
                let mut distances = vec![0.0; self.codes.len()];
                let mut sums = vec![0.0; self.sizes.len()];
                Vec::from_iter(offsets.map(|offset| {
                    fill(offset, &mut distances);
                    sums.fill(0.0);
                    for (&code, distance) in self.codes.iter().zip(&distances) {
                        sums[code as usize] += distance;
                    }
                    let cluster = self.codes[first_row + offset] as usize;
                    let others = (0..sums.len()).filter(|&other| other != cluster);
                    let min_mean = others
                        .map(|other| sums[other] / self.sizes[other])
                        .fold(f64::INFINITY, f64::min);
                    let is_finite = sums.iter().all(|sum| sum.is_finite());
                    if is_finite {
                        compute_coefficient(sums[cluster], self.sizes[cluster], min_mean)
                    } else {
                        f64::NAN
                    }
                }))
            });
        tasks.concat()
    }
}

/// Writes the distances from `row` to all rows. For the cosine distance, rows have unit length.
#[inline(always)]
fn fill_distances(columns: &[Vec<f64>], row: usize, distance: Distance, output: &mut [f64]) {
    /// The number of distances that stay in the L1 cache while all features are added to them.
    const TILE_SIZE: usize = 512;
    output.fill(0.0);
    for (tile_index, tile) in output.chunks_mut(TILE_SIZE).enumerate() {
        for column in columns {
            let origin = column[row];
            let cells = tile.iter_mut().zip(&column[tile_index * TILE_SIZE..]);
            match distance {
                Distance::Manhattan => {
                    cells.for_each(|(sum, value)| *sum += (value - origin).abs());
                }
                Distance::Cosine => cells.for_each(|(sum, value)| *sum += value * origin),
            }
        }
        if distance == Distance::Cosine {
            tile.iter_mut().for_each(|value| *value = (1.0 - *value).clamp(0.0, 2.0));
        }
    }
    output[row] = 0.0;
}
