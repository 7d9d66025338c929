//! Models, their validation, and splits.

use anyhow::{Context, Result};
use ndarray::{Array2, Axis};
use outsample::{
    CrossValidation, HoldOut, KFold, Learner, LeastSquares, LeaveOneOut, LinearSvm, Metric, Rows,
    Seed, Splitter, StratifiedKFold, Target, Training, datasets,
};

use super::benchmark::{Benchmark, DEFAULTS, Output, collect_output};
use crate::data::Data;

/// The tolerance is wide because the peers stop early, and some of them penalise the intercept.
const SVM: Benchmark = Benchmark { call: compute_svm_objective, tolerance: 1e-3, ..DEFAULTS };

pub(super) fn list_benchmarks() -> Vec<Benchmark> {
    vec![
        Benchmark {
            name: "least-squares",
            title: "1M × 50",
            row_count: 1_000_000,
            generate_data: |row_count| Data::generate_linear(row_count, 50),
            call: fit_least_squares,
            ..DEFAULTS
        },
        Benchmark {
            name: "validate-folds",
            title: "least squares on 10 folds, 200k × 50",
            target_speedup: 3.0,
            row_count: 200_000,
            generate_data: |row_count| Data::generate_linear(row_count, 50),
            call: |data| cross_validate_mse(KFold::new(10)?, data),
            ..DEFAULTS
        },
        Benchmark {
            name: "validate-hold-outs",
            title: "least squares on 100 hold-outs, 506 × 13",
            target_speedup: 4.0,
            generate_data: |_| load_boston(),
            call: |data| cross_validate_mse(create_hold_out_splitter(), data),
            ..DEFAULTS
        },
        Benchmark {
            name: "validate-leave-one-out",
            title: "least squares, 5,000 × 20",
            row_count: 5000,
            generate_data: |row_count| Data::generate_linear(row_count, 20),
            call: |data| cross_validate_mse(LeaveOneOut, data),
            ..DEFAULTS
        },
        Benchmark {
            name: "svm-iris",
            title: "linear SVM on 5 folds",
            generate_data: |_| load_iris(),
            call: cross_validate_svm,
            ..DEFAULTS
        },
        Benchmark {
            name: "svm-10k",
            title: "linear SVM, 10k × 20",
            target_speedup: 50.0,
            row_count: 10_000,
            generate_data: |row_count| Data::generate_blobs(row_count, 20, 2),
            ..SVM
        },
        Benchmark {
            name: "svm-200k",
            title: "linear SVM, 200k × 50",
            target_speedup: 5.0,
            row_count: 200_000,
            generate_data: |row_count| Data::generate_blobs(row_count, 50, 2),
            ..SVM
        },
        Benchmark {
            name: "stratified-folds",
            title: "training and test rows of 10 shuffled folds, 10M",
            target_speedup: 10.0,
            generate_data: |row_count| Data {
                labels: Data::generate_labels(row_count, 10).labels,
                ..Data::default()
            },
            call: count_stratified_fold_rows,
            // Allows a fold's class count to differ by one row.
            tolerance: 2e-5,
            ..DEFAULTS
        },
    ]
}

/// Returns the intercept and the first and last coefficients.
fn fit_least_squares(data: &Data) -> Result<Output> {
    let truth = data.truth.as_slice().context("the truth is contiguous")?;
    let model = LeastSquares::new().fit(&Training::regression(data.matrix.view(), truth)?)?;
    let predictions = model.predict(build_origin_and_unit_vectors(data.matrix.ncols()).view())?;
    collect_output([
        predictions[0],
        predictions[1] - predictions[0],
        predictions[predictions.len() - 1] - predictions[0],
    ])
}

/// Builds the points whose predictions determine a linear model's intercept and coefficients.
fn build_origin_and_unit_vectors(feature_count: usize) -> Array2<f64> {
    Array2::from_shape_fn((feature_count + 1, feature_count), |(row, column)| {
        f64::from(row == column + 1)
    })
}

fn cross_validate_mse(splitter: impl Splitter, data: &Data) -> Result<Output> {
    let validation = CrossValidation::new(splitter).metrics([Metric::Mse]);
    collect_output([
        validation.run(&LeastSquares::new(), &data.matrix, &data.truth)?.metrics[0].mean?
    ])
}

fn create_hold_out_splitter() -> HoldOut {
    HoldOut::new(0.2).expect("0.2 is a valid test fraction").shuffled(Seed::new(0)).repeats(100)
}

fn load_boston() -> Data {
    let homes = datasets::boston();
    let splits =
        create_hold_out_splitter().split(homes.target.len()).expect("506 rows can be split");
    let test_indices = Vec::from_iter(splits.iter().map(|split| split.test().to_vec()));
    let test_indices =
        Array2::from_shape_fn((test_indices.len(), test_indices[0].len()), |(split, row)| {
            test_indices[split][row] as i64
        });
    Data { matrix: homes.features, truth: homes.target, test_indices, ..Data::default() }
}

fn load_iris() -> Data {
    let iris = datasets::iris();
    Data {
        matrix: iris.features,
        labels: iris.target.mapv(|class| class as i64),
        ..Data::default()
    }
}

fn cross_validate_svm(data: &Data) -> Result<Output> {
    let validation = CrossValidation::new(StratifiedKFold::new(5)?);
    collect_output(
        [validation.run(&LinearSvm::new(), &data.matrix, &data.labels)?.metrics[0].mean?],
    )
}

/// Fits a linear SVM and returns its objective: ½‖w‖² + Σ hinge.
fn compute_svm_objective(data: &Data) -> Result<Output> {
    let target = Target::labels(&data.labels);
    let model =
        LinearSvm::new().fit(&Training::classification(data.matrix.view(), target.truth(), 2)?)?;
    let compute_decisions = |features: &Array2<f64>| -> Result<_> {
        let scores = model.scores(features.view())?.context("an SVM has scores")?;
        Ok(scores.values.index_axis_move(Axis(1), 1))
    };
    let predictions = compute_decisions(&build_origin_and_unit_vectors(data.matrix.ncols()))?;
    let penalty = predictions.mapv(|value| 0.5 * (value - predictions[0]).powi(2)).sum();
    let compute_hinge_loss =
        |(decision, &label): (&f64, &i64)| (1.0 - (2 * label - 1) as f64 * decision).max(0.0);
    collect_output([penalty
        + compute_decisions(&data.matrix)?
            .iter()
            .zip(&data.labels)
            .map(compute_hinge_loss)
            .sum::<f64>()])
}

/// Counts the training rows and the test rows of all folds, and the class-0 test rows of the first.
fn count_stratified_fold_rows(data: &Data) -> Result<Output> {
    let rows = Rows::new(data.row_count()).with_strata(&data.labels)?;
    let mut train_indices = Vec::new();
    let mut train_count = 0;
    let mut test_count = 0;
    let mut first_fold_count = None;
    for split in StratifiedKFold::new(10)?.shuffled(Seed::new(0)).split(rows)? {
        split.train_into(&mut train_indices);
        train_count += std::hint::black_box(&train_indices).len();
        test_count += split.test().len();
        first_fold_count.get_or_insert_with(|| {
            split.test().iter().filter(|&&row| data.labels[row] == 0).count()
        });
    }
    collect_output(
        [train_count, test_count, first_fold_count.unwrap_or(0)].map(|count| count as f64),
    )
}
