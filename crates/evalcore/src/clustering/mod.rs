//! Clustering metrics: against the true classes, or from the distances between rows.
//!
//! Weight k is k copies of a row. A metric that counts rows or pairs of them is undefined on
//! weights that are not integers.
//!
//! ```
//! use evalcore::clustering::{Clusters, Contingency};
//!
//! let clusters = [7, 7, 3, 3];
//! assert_eq!(Contingency::new(["a", "a", "b", "b"], clusters)?.adjusted_rand()?, 1.0);
//!
//! let features = ndarray::array![[0.0], [2.0], [10.0], [12.0]];
//! assert_eq!(Clusters::new(&features, clusters)?.davies_bouldin()?, 0.2);
//! # Ok::<(), evalcore::Error>(())
//! ```

mod biclusters;
mod centroids;
mod clusters;
mod contingency;
mod distances;
mod external;
mod information;
mod internal;
mod pair_counting;
mod silhouette;

pub use biclusters::{Biclusters, consensus};
pub use clusters::Clusters;
pub use contingency::Contingency;
pub use distances::{Assignment, Distance};
pub use information::EntropyMean;
use ndarray::ArrayRef2;
pub use pair_counting::PairCounts;

use crate::{Column, Label, Real, Result};

/// Computes the adjusted Rand index; see [`Contingency::adjusted_rand`].
///
/// # Errors
///
/// If the columns are empty or differ in length.
pub fn adjusted_rand(
    truth: impl Column<Item: Label>,
    clusters: impl Column<Item: Label>,
) -> Result<f64> {
    Contingency::new(truth, clusters)?.adjusted_rand()
}

/// Computes adjusted mutual information; see [`Contingency::adjusted_mutual_info`].
///
/// # Errors
///
/// If the columns are empty or differ in length.
pub fn adjusted_mutual_info(
    truth: impl Column<Item: Label>,
    clusters: impl Column<Item: Label>,
) -> Result<f64> {
    Contingency::new(truth, clusters)?.adjusted_mutual_info()
}

/// Computes the mean silhouette; see [`Clusters::silhouette`].
///
/// # Errors
///
/// If there are no rows, the lengths differ or a feature is not finite. Undefined for one cluster.
pub fn silhouette(
    features: &ArrayRef2<impl Real>,
    clusters: impl Column<Item: Label>,
) -> Result<f64> {
    Clusters::new(features, clusters)?.silhouette()
}
