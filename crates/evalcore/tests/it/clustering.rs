//! Clustering metrics at their edges. Expected values are from exact arithmetic.

use evalcore::clustering::{Clusters, Contingency, silhouette};
use evalcore::{InputKind, Metric, Undefined};
use ndarray::{Array2, array};
use rand::prelude::*;

use crate::assert_near;
use crate::fixtures::list_metric_variants;

#[test]
fn identical_partitions_score_one_however_trivial() {
    let metrics = || {
        list_metric_variants().filter(|metric| {
            metric.inputs() == [InputKind::Clusters] && *metric != Metric::MutualInfo
        })
    };
    for labels in [vec![7], vec![7; 5], vec![3, 1, 2], vec![1, 1, 2]] {
        let table = Contingency::new(&labels, &labels).unwrap();
        metrics().for_each(|metric| assert_eq!(table.value(metric), Ok(1.0), "{metric}"));
    }
}

#[test]
fn one_cluster_for_everything_carries_no_information() {
    let table = Contingency::new(["a", "a", "a", "b", "b", "c"], [0; 6]).unwrap();
    for metric in [Metric::NormalizedMutualInfo, Metric::AdjustedMutualInfo, Metric::AdjustedRand] {
        assert_eq!(table.value(metric), Ok(0.0), "{metric}");
    }
    assert_near(table.fowlkes_mallows(), (4.0f64 / 15.0).sqrt());
}

#[test]
fn pairs_of_millions_of_rows_are_counted_exactly() {
    let weights = [900.0, 150.0, 20.0, 70.0, 1200.0, 90.0, 5.0, 310.0, 800.0].map(|w| w * 1e3);
    let truth = [0, 0, 0, 1, 1, 1, 2, 2, 2];
    let clusters = [0, 1, 2, 0, 1, 2, 0, 1, 2];
    let table = Contingency::weighted(truth, clusters, weights).unwrap();
    assert_near(table.rand(), 0.7829239004828292);
    assert_near(table.adjusted_rand(), 0.522576848404423);
    // On 10¹⁵ rows, the expected mutual information is negligible.
    let large_table = Contingency::weighted(truth, clusters, weights.map(|w| w * 1e9)).unwrap();
    assert_near(large_table.adjusted_mutual_info(), table.normalized_mutual_info().unwrap());
    let fractional = Contingency::weighted([0, 1], [0, 0], [0.5, 1.0]).unwrap();
    assert_eq!(fractional.rand(), Err(Undefined::FractionalWeights.into()));
}

#[test]
fn each_silhouette_matches_the_definition() {
    let rng = &mut StdRng::seed_from_u64(1);
    let points = Array2::from_shape_fn((151, 5), |_| rng.random::<f64>());
    // The first row is alone in its cluster.
    let labels: Vec<_> =
        (0..151).map(|row| if row == 0 { 4 } else { rng.random_range(0..4) }).collect();
    let actual = Clusters::new(&points, &labels).unwrap().silhouette_per_row().unwrap();
    assert_eq!(actual[0], 0.0);
    for row in 1..151 {
        let mean_to = |cluster| {
            let others = (0..151).filter(|&other| other != row && labels[other] == cluster);
            let distance = |other| (&points.row(row) - &points.row(other)).pow2().sum().sqrt();
            others.clone().map(distance).sum::<f64>() / others.count() as f64
        };
        let a = mean_to(labels[row]);
        let b = (0..5)
            .filter(|&cluster| cluster != labels[row])
            .map(mean_to)
            .fold(f64::INFINITY, f64::min);
        approx::assert_abs_diff_eq!(actual[row], (b - a) / a.max(b), epsilon = 1e-14);
    }
}

#[test]
fn distances_depend_on_neither_offset_nor_unit() {
    for (offset, unit) in [(0.0, 1.0), (1.7e9, 1.0), (1e15, 1.0), (0.0, 1e-200), (0.0, 1e200)] {
        let points = array![[0.0], [2.0], [9.0], [13.0]] * unit + offset;
        let clusters = Clusters::new(&points, [0, 0, 1, 1]).unwrap();
        assert_near(clusters.silhouette(), (9.0 / 11.0 + 7.0 / 9.0 + 0.5 + 2.0 / 3.0) / 4.0);
        assert_near(clusters.calinski_harabasz(), 20.0);
        assert_near(clusters.davies_bouldin(), 0.3);
    }
}

#[test]
fn degenerate_clusters_are_undefined() {
    let points = array![[0.1], [0.7], [0.3], [0.5]];
    assert_eq!(silhouette(&points, [0; 4]), Err(Undefined::OneCluster.into()));
    let concentric = Clusters::new(&points, [0, 0, 1, 1]).unwrap();
    assert_eq!(concentric.davies_bouldin(), Err(Undefined::CoincidentCentroids.into()));
    let singletons = Clusters::new(&points, [0, 1, 2, 3]).unwrap();
    assert_eq!(singletons.calinski_harabasz(), Err(Undefined::ZeroWithinClusterVariance.into()));
    let message = silhouette(&array![[0.0, 1.0], [2.0, f64::NAN]], [0, 1]).unwrap_err().to_string();
    assert!(message.starts_with("`features` contains NaN at row 1, column 1"), "{message}");
}
