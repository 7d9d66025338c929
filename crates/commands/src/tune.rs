//! `tune`: every candidate of a grid, the best one, and a nested estimate of the whole search.

use evalcore::Level;
use models::ModelSpec;
use outsample_data::Input;
use selection::{Search, Supervised};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::options::{NamedMetric, ParameterGrid, TrainingOptions, expand_grid};
use crate::results::{
    MetricResult, ModelComparison, ModelResult, RequirementResult, SplitSizes, TrainingSummary,
    keyed_by_name,
};
use crate::settings::RunSettings;
use crate::training::{AnyDataset, OutOfFoldTable, TrainingDataset, read_dataset, report_progress};

/// The model name of the nested estimate, in requirements and tables.
pub(crate) const NESTED_MODEL_NAME: &str = "nested";

/// The options of `tune`.
#[derive(Clone, Debug, clap::Args)]
pub struct TuneOptions {
    /// The model, with its fixed hyperparameters
    #[arg(long, value_name = "SPEC")]
    pub model: ModelSpec,
    /// The values to try for one hyperparameter; repeatable. The first metric selects the best
    #[arg(long, value_name = "KEY=V,V", required = true)]
    pub grid: Vec<ParameterGrid>,
    /// What the candidates are trained on, and how they are measured.
    #[command(flatten)]
    pub training: TrainingOptions,
}

/// The result of `tune`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TuneResult {
    /// What the candidates were trained on.
    #[serde(flatten)]
    pub training: TrainingSummary,
    /// The sizes of each split.
    pub splits: Vec<SplitSizes>,
    /// The confidence level of the intervals.
    #[serde(default)]
    pub level: Level,
    /// The hyperparameters that were varied.
    #[serde(default)]
    pub grid: Vec<ParameterGrid>,
    /// The candidates, in grid order.
    pub candidates: Vec<ModelResult>,
    /// The best candidate by the first metric; the earliest on a tie.
    pub best: String,
    /// The metrics of the whole search, repeated within each training set.
    #[serde(with = "keyed_by_name")]
    pub nested: Vec<(NamedMetric, MetricResult)>,
    /// Whether the nested estimate meets each requirement.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<RequirementResult>,
    /// Whether each split tests one row. Documents and requirements then use the pooled values.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub leave_one_out: bool,
    /// The nested out-of-fold predictions, if they were to be kept. They are not serialized.
    #[serde(skip)]
    pub predictions: Option<OutOfFoldTable>,
}

/// Searches the grid on the table `input`.
///
/// # Errors
///
/// If the grid does not fit the model, the table cannot be read or split as the options say, or a
/// candidate cannot be fitted.
pub fn run(input: Input, options: &TuneOptions, settings: RunSettings<'_>) -> Result<TuneResult> {
    let specs = expand_grid(&options.model, &options.grid)?;
    options.training.metrics.check_models(&[NESTED_MODEL_NAME])?;
    match read_dataset(input, options.model.task(), &options.training)? {
        AnyDataset::Regression(dataset) => search_grid(&dataset, &specs, options, settings),
        AnyDataset::Classification(dataset) => search_grid(&dataset, &specs, options, settings),
    }
}

fn search_grid<T: Supervised>(
    dataset: &TrainingDataset<'_, T>,
    specs: &[ModelSpec],
    options: &TuneOptions,
    settings: RunSettings<'_>,
) -> Result<TuneResult> {
    let TrainingDataset { matrix, target, .. } = dataset;
    let metrics = dataset.resolve_metrics(usize::MAX)?;
    let cross_validation =
        dataset.create_validation(&metrics).training_scores(dataset.scores_training_rows());
    let learners = dataset.build_learners(specs)?;
    let create_search =
        |validation| Search::new(validation, specs.iter().map(ModelSpec::to_string).zip(&learners));
    let convert_error = |error| dataset.convert_error(error, metrics.first());
    let search_result =
        create_search(report_progress(&cross_validation, "candidates", settings.on_progress))?
            .run(matrix, target)
            .map_err(convert_error)?;
    let nested = report_progress(&cross_validation, "nested estimate", settings.on_progress)
        .keep_predictions(settings.keep_predictions)
        .run(&create_search(dataset.create_validation(&metrics[..1]))?, matrix, target)
        .map_err(convert_error)?;

    let nested_model = dataset.summarize_model(NESTED_MODEL_NAME, &metrics, &nested);
    let ModelComparison { level, mut models, requirements, leave_one_out, .. } =
        ModelComparison::new(
            vec![nested_model],
            &[],
            &options.training.metrics,
            nested.is_leave_one_out(),
        );
    let candidates = search_result.candidates.iter();
    Ok(TuneResult {
        training: dataset.summary.clone(),
        level,
        grid: options.grid.clone(),
        candidates: candidates
            .map(|each| dataset.summarize_model(&each.settings, &metrics, &each.validation))
            .collect(),
        best: search_result.winner().settings.clone(),
        nested: models.remove(0).metrics,
        requirements,
        leave_one_out,
        predictions: settings
            .keep_predictions
            .then(|| OutOfFoldTable::new(dataset, &[(NESTED_MODEL_NAME, &nested)]))
            .flatten(),
        splits: SplitSizes::from_summaries(&nested.splits),
    })
}
