//! `diagnose`: whether a model underfits or overfits, and whether it is better than chance.

use evalcore::Level;
use outsample_base::message;
use outsample_data::Input;
use selection::{Decomposition, FitVerdict, Supervised, Target};
use serde::{Deserialize, Serialize};
use splits::Scheme;

use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{BASELINE, FOLDS, METRIC, REQUIRE, SPLIT};
use crate::options::{ModelDefinition, ParameterGrid, TrainingOptions, expand_grid};
use crate::results::{MetricResult, ModelResult, TrainingSummary};
use crate::settings::RunSettings;
use crate::training::{AnyDataset, TrainingDataset, read_dataset, report_progress};

/// The fractions of each training set at which the learning curve is evaluated.
const TRAIN_FRACTIONS: [f64; 6] = [0.1, 0.2, 0.35, 0.5, 0.75, 1.0];
/// The number of expanded features that the more flexible probe models may have.
const MAX_PROBE_TERM_COUNT: usize = 200;

/// The options of `diagnose`.
#[derive(Clone, Debug, clap::Args)]
pub struct DiagnoseOptions {
    /// The model
    #[arg(long, value_name = "SPEC")]
    pub model: ModelDefinition,
    /// Also evaluate the metric, bias and variance along one hyperparameter
    #[arg(long, value_name = "KEY=V,V")]
    pub grid: Option<ParameterGrid>,
    /// The number of permutations of the target
    #[arg(long, value_name = "N", default_value = "199")]
    pub permutations: usize,
    /// The number of bootstrap samples of each training set, for bias and variance
    #[arg(long, value_name = "N", default_value = "30")]
    pub draws: usize,
    /// What the model is trained on, and the one metric of the curves and the permutation test.
    #[command(flatten)]
    pub training: TrainingOptions,
}

/// The result of `diagnose`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DiagnoseResult {
    /// What the model was trained on.
    #[serde(flatten)]
    pub training: TrainingSummary,
    /// The model's spec.
    pub model: String,
    /// The metric of the curves and the permutation test.
    pub metric: String,
    /// The confidence level of the intervals and tests.
    #[serde(default)]
    pub level: Level,
    /// The time column, given or detected, whose order the permutations preserve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// Whether the model underfits or overfits, and the figures behind that.
    pub verdict: FitVerdict,
    /// The metric as a function of the number of training rows.
    pub learning_curve: Vec<LearningCurvePoint>,
    /// The test against permuted targets.
    pub permutation: PermutationSummary,
    /// The bias-variance decomposition of the squared error or the error rate.
    pub decomposition: Decomposition,
    /// The hyperparameter of the validation curve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<ParameterGrid>,
    /// The metric and the decomposition for each value of that hyperparameter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub validation_curve: Vec<ValidationCurvePoint>,
}

/// A point of the learning curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LearningCurvePoint {
    /// The mean number of training rows.
    pub rows: usize,
    /// The metric's mean on the training rows.
    pub train: Option<f64>,
    /// The metric's mean on the test rows.
    pub test: Option<f64>,
    /// The same with its interval and its value on each split.
    #[serde(default)]
    pub estimate: MetricResult,
}

/// The outcome of the permutation test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PermutationSummary {
    /// The metric on the real target.
    pub observed: f64,
    /// The metric on each permuted target.
    pub permuted: Vec<f64>,
    /// The fraction of all these values that are at least as good as the observed one.
    pub p_value: Option<f64>,
    /// Why there is no p-value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undefined: Option<String>,
}

/// A point of the validation curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ValidationCurvePoint {
    /// The model with this value of the hyperparameter, and its metric.
    #[serde(flatten)]
    pub model: ModelResult,
    /// Its bias-variance decomposition.
    pub decomposition: Decomposition,
}

/// Diagnoses the model on the table `input`.
///
/// # Errors
///
/// If the table cannot be read or split as the options say, the model cannot be fitted, or the
/// metric is undefined on a split.
pub fn run(
    input: Input,
    options: &DiagnoseOptions,
    settings: RunSettings<'_>,
) -> Result<DiagnoseResult> {
    let TrainingOptions { metrics, splitting, .. } = &options.training;
    if metrics.metric.len() > 1 || !metrics.require.is_empty() || metrics.baseline.is_some() {
        let message =
            message!["diagnose takes one ", METRIC, ", and neither ", REQUIRE, " nor ", BASELINE];
        return Err(
            Error::new(ErrorKind::ConflictingOptions, message).with_hint("validate takes those")
        );
    }
    if splitting.split == Scheme::LeaveOneOut {
        let message = message![
            "diagnose refits hundreds of times on each split, and ",
            SPLIT.with_value("loo"),
            " makes one for each row"
        ];
        let hint = message!["pass ", FOLDS.with_value(10), " instead"];
        return Err(Error::new(ErrorKind::ConflictingOptions, message).with_hint(hint));
    }
    match read_dataset(input, std::slice::from_ref(&options.model), &options.training)? {
        AnyDataset::Regression(dataset) => diagnose_model(&dataset, options, settings),
        AnyDataset::Classification(dataset) => diagnose_model(&dataset, options, settings),
    }
}

/// Returns the target with the order in time that permutations must preserve: that of a detected time
/// column, or else, for time-series splits, that of the input.
fn attach_serial_order<T: Supervised>(dataset: &TrainingDataset<'_, T>) -> Result<Target<T>> {
    let target = dataset.target.clone();
    let options = dataset.options;
    Ok(match &dataset.detected_times {
        Some((_, times)) => target.with_serial_order(times)?,
        None if options.scheme() == Some(Scheme::TimeSeries) && !options.splitting.independent => {
            target.with_serial_order(&dataset.row_numbers)?
        }
        None => target,
    })
}

fn diagnose_model<T: Supervised>(
    dataset: &TrainingDataset<'_, T>,
    options: &DiagnoseOptions,
    settings: RunSettings<'_>,
) -> Result<DiagnoseResult> {
    let target = &attach_serial_order(dataset)?;
    let matrix = &*dataset.select_matrix(&options.model);
    let metrics = dataset.resolve_metrics(1)?;
    let seed = options.training.splitting.to_plan().seed.value();
    let grid_models = match &options.grid {
        Some(grid) => expand_grid(&options.model, std::slice::from_ref(grid))?,
        None => Vec::new(),
    };
    let grid_learners = dataset.build_learners(&grid_models)?;
    let learner = dataset.build_learner(&options.model)?;
    let cross_validation = dataset.create_validation(&metrics);
    let start_stage = |name: &str| report_progress(&cross_validation, name, settings.on_progress);
    let decompose = |name: &str, learner| {
        start_stage(name).decomposition(learner, matrix, target, options.draws, seed)
    };

    let permutation = start_stage("permutations")
        .permutation_test(&learner, matrix, target, options.permutations, seed)
        .map_err(|error| dataset.convert_error(error, metrics.first()))?;
    let mut learning_curve = Vec::new();
    for point in start_stage("learning curve").learning_curve(
        &learner,
        matrix,
        target,
        &TRAIN_FRACTIONS,
        seed,
    )? {
        let estimate =
            MetricResult::from_summary(&point.validation.metrics[0], &options.training.metrics);
        learning_curve.push(LearningCurvePoint {
            rows: point.train_count,
            train: estimate.train.flatten(),
            test: estimate.value,
            estimate,
        });
    }
    learning_curve.dedup_by_key(|point| point.rows);
    let max_term_count = MAX_PROBE_TERM_COUNT.min(matrix.nrows() / 4);
    let probes = [1, 2].into_iter().filter_map(|degree_increment| {
        let spec = options.model.as_spec()?;
        let probe = spec.with_higher_degree(degree_increment, &dataset.features, max_term_count)?;
        dataset.build_learner(&probe.into()).ok()
    });
    let verdict = start_stage("verdict").fit_verdict_with_probes(
        &learner,
        &probes.collect::<Vec<_>>(),
        matrix,
        target,
    )?;
    let decomposition = decompose("bias and variance", &learner)?;
    let mut validation_curve = Vec::new();
    for (name, learner) in grid_models.iter().map(ModelDefinition::to_string).zip(&grid_learners) {
        let validation = start_stage(&name).training_scores(true).run(learner, matrix, target)?;
        let model = dataset.summarize_model(&name, &metrics, &validation);
        validation_curve
            .push(ValidationCurvePoint { model, decomposition: decompose(&name, learner)? });
    }
    Ok(DiagnoseResult {
        training: dataset.summary.clone(),
        model: options.model.to_string(),
        metric: metrics[0].name.clone(),
        level: options.training.metrics.level,
        time: options
            .training
            .splitting
            .time
            .clone()
            .or_else(|| Some(dataset.detected_times.as_ref()?.0.clone())),
        verdict,
        learning_curve,
        permutation: PermutationSummary {
            observed: permutation.observed,
            permuted: permutation.permuted,
            p_value: permutation.p_value.ok(),
            undefined: permutation.p_value.err().map(|cause| cause.to_string()),
        },
        decomposition,
        grid: options.grid.clone(),
        validation_curve,
    })
}
