//! Unstable learners: a small change of the training rows changes their predictions.

use models::{BoxedLearner, Classification, Regression, classifier, regressor};
use ndarray::{Array2, ArrayView1, ArrayView2};

/// A learner that interpolates its training rows.
#[derive(Clone, Copy)]
pub(crate) enum UnstableLearner {
    /// A regression tree that is grown until each leaf is pure. On 0/1 targets, its criterion is
    /// equivalent to the Gini impurity.
    Tree,
    /// One nearest neighbour by Euclidean distance.
    NearestNeighbour,
}

enum FittedModel {
    Tree(Node),
    NearestNeighbour { features: Array2<f64>, targets: Vec<f64> },
}

enum Node {
    Leaf(f64),
    Split { feature: usize, threshold: f64, children: Box<[Node; 2]> },
}

impl UnstableLearner {
    /// Returns the learner for regression. It ignores sample weights.
    pub(crate) fn to_regressor(self) -> BoxedLearner<Regression> {
        Box::new(regressor(move |data| {
            let model = self.fit(data.features(), data.target().to_vec());
            Ok(move |features: ArrayView2<f64>| Ok(model.predict(features)))
        }))
    }

    /// Returns the learner for two classes. It ignores sample weights.
    pub(crate) fn to_classifier(self) -> BoxedLearner<Classification> {
        Box::new(classifier(move |data| {
            let targets = data.target().iter().copied().map(f64::from).collect();
            let model = self.fit(data.features(), targets);
            Ok(move |features: ArrayView2<f64>| {
                Ok(model.predict(features).into_iter().map(|code| code as u32).collect())
            })
        }))
    }

    fn fit(self, features: ArrayView2<'_, f64>, targets: Vec<f64>) -> FittedModel {
        match self {
            Self::Tree => {
                let mut rows = Vec::from_iter(0..targets.len());
                FittedModel::Tree(grow_tree(features, &targets, &mut rows))
            }
            Self::NearestNeighbour => {
                FittedModel::NearestNeighbour { features: features.to_owned(), targets }
            }
        }
    }
}

impl FittedModel {
    fn predict(&self, queries: ArrayView2<'_, f64>) -> Vec<f64> {
        let predict_row = |query: ArrayView1<'_, f64>| match self {
            Self::Tree(root) => root.find_leaf_value(query),
            Self::NearestNeighbour { features, targets } => {
                let distances = features.outer_iter().map(|row| {
                    row.iter().zip(query).map(|(lhs, rhs)| (lhs - rhs).powi(2)).sum::<f64>()
                });
                let nearest = distances.zip(targets).min_by(|lhs, rhs| lhs.0.total_cmp(&rhs.0));
                *nearest.expect("a training set has rows").1
            }
        };
        queries.outer_iter().map(predict_row).collect()
    }
}

impl Node {
    fn find_leaf_value(&self, query: ArrayView1<'_, f64>) -> f64 {
        match self {
            Self::Leaf(value) => *value,
            Self::Split { feature, threshold, children } => {
                children[usize::from(query[*feature] > *threshold)].find_leaf_value(query)
            }
        }
    }
}

/// Grows the subtree of `rows`, and reorders them. The features must be continuous: rows that tie
/// in a feature must be duplicates.
fn grow_tree(features: ArrayView2<'_, f64>, targets: &[f64], rows: &mut [usize]) -> Node {
    if rows.iter().all(|&row| targets[row] == targets[rows[0]]) {
        return Node::Leaf(targets[rows[0]]);
    }
    let sort_by_feature = |rows: &mut [usize], feature: usize| {
        rows.sort_unstable_by(|&a, &b| features[[a, feature]].total_cmp(&features[[b, feature]]));
    };
    let total: f64 = rows.iter().map(|&row| targets[row]).sum();
    let mut best_gain = f64::NEG_INFINITY;
    let mut best_split = (0, 1);
    for feature in 0..features.ncols() {
        sort_by_feature(rows, feature);
        let mut left_sum = 0.0;
        for (left_count, pair) in (1..).zip(rows.windows(2)) {
            left_sum += targets[pair[0]];
            let gain = left_sum.powi(2) / left_count as f64
                + (total - left_sum).powi(2) / (rows.len() - left_count) as f64;
            if gain > best_gain && features[[pair[0], feature]] < features[[pair[1], feature]] {
                best_gain = gain;
                best_split = (feature, left_count);
            }
        }
    }
    let (feature, left_count) = best_split;
    sort_by_feature(rows, feature);
    let (left, right) = rows.split_at_mut(left_count);
    let threshold =
        features[[left[left_count - 1], feature]].midpoint(features[[right[0], feature]]);
    let children = Box::new([left, right].map(|rows| grow_tree(features, targets, rows)));
    Node::Split { feature, threshold, children }
}
