//! Intervals and tests in cross-validation, on learners that are fitted to each sample.

use anyhow::Result;
use evalcore::{Estimate, Metric, Undefined};
use models::{BoxedLearner, Classification, LeastSquares, Logistic, Regression, Ridge};
use selection::{CrossValidation, Search, Supervised, Target};
use splits::Scheme::{self, Bootstrap, HoldOut, KFold, LeaveOneOut, TimeSeries};
use splits::{Plan, Seed};

use crate::cell::Cell;
use crate::experiment::parse_metrics;
use crate::learners::UnstableLearner::{NearestNeighbour, Tree};
use crate::mode::Mode;
use crate::table::{Quantity, Table};
use crate::training_data::RowDesign::{self, Autoregressive, Grouped, Independent, Weighted};
use crate::training_data::{FeatureSet, TrainingData};

/// The rows of a sample and how they are split: one column of a table.
#[derive(Clone, Copy)]
struct Setup {
    name: &'static str,
    row_count: usize,
    design: RowDesign,
    scheme: Scheme,
    folds: Option<usize>,
    repeats: Option<usize>,
}

const FIVE_FOLDS: Setup = Setup {
    name: "5 folds",
    row_count: 100,
    design: Independent,
    scheme: KFold,
    folds: None,
    repeats: None,
};

const SCHEME_SETUPS: &[Setup] = &[
    FIVE_FOLDS,
    Setup { name: "2 folds", folds: Some(2), ..FIVE_FOLDS },
    Setup { name: "10 folds", folds: Some(10), ..FIVE_FOLDS },
    Setup { name: "5 folds × 3", repeats: Some(3), ..FIVE_FOLDS },
    Setup { name: "hold-out × 15", scheme: HoldOut, repeats: Some(15), ..FIVE_FOLDS },
    Setup { name: "bootstrap × 15", scheme: Bootstrap, repeats: Some(15), ..FIVE_FOLDS },
    Setup { name: "leave-one-out", scheme: LeaveOneOut, ..FIVE_FOLDS },
];

const SERIES: Setup = Setup { row_count: 200, scheme: TimeSeries, ..FIVE_FOLDS };

const DESIGN_SETUPS: &[Setup] = &[
    Setup { name: "40 groups of 5", row_count: 200, design: Grouped, ..FIVE_FOLDS },
    Setup { name: "50 rows", row_count: 50, ..FIVE_FOLDS },
    Setup { name: "500 rows", row_count: 500, ..FIVE_FOLDS },
    Setup { name: "100 weighted", design: Weighted, ..FIVE_FOLDS },
    Setup { name: "200 times, AR 0", design: Autoregressive(0.0), ..SERIES },
    Setup { name: "200 times, AR 0.8", design: Autoregressive(0.8), ..SERIES },
];

#[derive(Clone, Copy)]
enum LearnerFactory {
    Regression(fn() -> BoxedLearner<Regression>),
    /// A grid search over the penalty of ridge regression, on three inner folds.
    RidgeSearch,
    /// The class of a row is whether its value is above 0.
    Classification(fn() -> BoxedLearner<Classification>),
}

/// A learner and its data: the rows of a table that share their samples.
#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    metrics: &'static str,
    learner: LearnerFactory,
    feature_count: usize,
    noise_degrees_of_freedom: f64,
}

const LEAST_SQUARES: Case = Case {
    name: "least squares",
    metrics: "mse mae r2",
    learner: LearnerFactory::Regression(|| Box::new(LeastSquares::new())),
    feature_count: 3,
    noise_degrees_of_freedom: 100.0,
};

const MSE_CASE: Case = Case { metrics: "mse", ..LEAST_SQUARES };

const CASES: &[Case] = &[
    LEAST_SQUARES,
    Case { name: "least squares, t(5) noise", noise_degrees_of_freedom: 5.0, ..MSE_CASE },
    Case { name: "least squares, 30 features", feature_count: 30, ..MSE_CASE },
    Case { name: "nested ridge search", learner: LearnerFactory::RidgeSearch, ..MSE_CASE },
    Case {
        name: "regression tree",
        learner: LearnerFactory::Regression(|| Tree.to_regressor()),
        ..MSE_CASE
    },
    Case {
        name: "nearest neighbour",
        learner: LearnerFactory::Regression(|| NearestNeighbour.to_regressor()),
        ..MSE_CASE
    },
    Case {
        name: "logistic regression",
        metrics: "accuracy f1 roc_auc log_loss",
        learner: LearnerFactory::Classification(|| Box::new(Logistic::new())),
        ..LEAST_SQUARES
    },
    Case {
        name: "classification tree",
        metrics: "accuracy",
        learner: LearnerFactory::Classification(|| Tree.to_classifier()),
        ..LEAST_SQUARES
    },
    Case {
        name: "nearest neighbour classifier",
        metrics: "accuracy",
        learner: LearnerFactory::Classification(|| NearestNeighbour.to_classifier()),
        ..LEAST_SQUARES
    },
];

/// One metric on one sample.
struct SampleResult {
    /// The reference learner's estimate.
    estimate: Result<Estimate, Undefined>,
    /// The p-value of its difference from the other learner, if that was validated.
    p_value: Option<Result<f64, Undefined>>,
}

pub(crate) fn simulate(mode: Mode, filter: &str) -> Result<Vec<Table>> {
    use Quantity::{Coverage, FalsePositiveRate};
    let tables = [
        ("Cross-validation: coverage by scheme, 100 rows", Coverage, SCHEME_SETUPS),
        ("Cross-validation: false positives by scheme, 100 rows", FalsePositiveRate, SCHEME_SETUPS),
        ("Cross-validation: coverage by design, 5 folds", Coverage, DESIGN_SETUPS),
        ("Cross-validation: false positives by design, 5 folds", FalsePositiveRate, DESIGN_SETUPS),
    ];
    let simulate_table = |(title, quantity, setups): (_, _, &[Setup])| {
        let setups = mode.select(setups, &setups[..1]);
        let mut table = Table::new(title, quantity, setups.iter().map(|setup| setup.name));
        for case in mode.select(CASES, &CASES[..1]) {
            table.add_rows(case.name, case.metrics, filter, |metrics| {
                let metrics = parse_metrics(metrics)?;
                let simulate_column = |setup| case.simulate_cells(setup, &metrics, quantity, mode);
                setups.iter().map(simulate_column).collect()
            })?;
        }
        Ok(table)
    };
    tables.into_iter().map(simulate_table).collect()
}

impl Case {
    /// Returns a cell for each of `metrics`. A cell of coverage also has the power against a learner
    /// with worse features.
    fn simulate_cells(
        &self,
        setup: &Setup,
        metrics: &[Metric],
        quantity: Quantity,
        mode: Mode,
    ) -> Result<Vec<Cell>> {
        // Leave-one-out fits twenty times as many models as five folds.
        let divisor = if setup.scheme == LeaveOneOut { 2 } else { 1 };
        let (sample_count, paired_count, other_features) = match quantity {
            Quantity::Coverage => (mode.select(1000, 100), mode.select(200, 20), FeatureSet::Worse),
            Quantity::FalsePositiveRate => {
                (mode.select(300, 100), u64::MAX, FeatureSet::Equivalent)
            }
        };
        let samples = (0..sample_count / divisor).map(|seed| {
            self.run_sample(
                setup,
                metrics,
                (seed < paired_count / divisor).then_some(other_features),
                seed,
            )
        });
        let samples = samples.collect::<Result<Vec<_>>>()?;
        let build_cell = |metric_index: usize| {
            let results = samples.iter().map(|sample| &sample[metric_index]);
            let estimates = Vec::from_iter(results.clone().flat_map(|result| result.estimate));
            // The true value is the learner's expected score, estimated by the mean of all samples.
            let total: f64 = estimates.iter().map(|estimate| estimate.value).sum();
            let true_value = total / estimates.len() as f64;
            let mut cell = Cell::new(setup.row_count, 0.5);
            for Estimate { value, interval } in estimates {
                cell.add_interval(value, interval, true_value);
            }
            results
                .filter_map(|result| result.p_value)
                .for_each(|p_value| cell.add_p_value(p_value));
            cell
        };
        Ok((0..metrics.len()).map(build_cell).collect())
    }

    fn run_sample(
        &self,
        setup: &Setup,
        metrics: &[Metric],
        other_features: Option<FeatureSet>,
        seed: u64,
    ) -> Result<Vec<SampleResult>> {
        let Setup { row_count, design, scheme, folds, repeats, .. } = *setup;
        let Self { feature_count, noise_degrees_of_freedom, .. } = *self;
        let data =
            TrainingData::draw(row_count, feature_count, noise_degrees_of_freedom, design, seed)?;
        let plan = Plan { scheme, folds, repeats, seed: Seed::new(seed), ..Plan::default() };
        let regressor = match self.learner {
            LearnerFactory::Regression(create_learner) => create_learner(),
            LearnerFactory::RidgeSearch => create_ridge_search(scheme)?,
            LearnerFactory::Classification(create_learner) => {
                let target = Target::labels(data.values.mapv(|value| value > 0.0));
                return validate_learner(
                    plan,
                    metrics,
                    &create_learner(),
                    &data,
                    target,
                    other_features,
                );
            }
        };
        validate_learner(
            plan,
            metrics,
            &regressor,
            &data,
            Target::values(&data.values)?,
            other_features,
        )
    }
}

fn create_ridge_search(outer_scheme: Scheme) -> Result<BoxedLearner<Regression>> {
    let scheme = if outer_scheme == TimeSeries { TimeSeries } else { KFold };
    let inner = CrossValidation::new(Plan { scheme, folds: Some(3), ..Plan::default() });
    let build_ridge = |&alpha: &f64| Ridge::new().alpha(alpha);
    Ok(Box::new(Search::grid(inner.metrics([Metric::Mse]), [0.1, 10.0, 100.0], build_ridge)?))
}

/// Validates `learner` on the reference features, and compares it with itself on `other_features`.
fn validate_learner<T: Supervised>(
    plan: Plan,
    metrics: &[Metric],
    learner: &BoxedLearner<T>,
    data: &TrainingData,
    target: Target<T>,
    other_features: Option<FeatureSet>,
) -> Result<Vec<SampleResult>> {
    let target = data.apply_design(target)?;
    let validation = CrossValidation::new(plan).metrics(metrics.iter().copied());
    let reference =
        validation.run(learner, &data.select_features(FeatureSet::Reference), &target)?;
    let mut comparisons = match other_features {
        Some(feature_set) => {
            let features = data.select_features(feature_set);
            reference.compare(&validation.intervals(false).run(learner, &features, &target)?)?
        }
        None => Vec::new(),
    }
    .into_iter();
    let results = reference.metrics.iter().map(|summary| SampleResult {
        estimate: summary.to_estimate(),
        p_value: comparisons.next().map(|comparison| comparison?.p_value),
    });
    Ok(results.collect())
}
