//! `validate`: resampled metrics of the reference models, and their differences on the same splits.

mod figures;
mod linear_fits;
mod result;

use evalcore::compare_all_pairs;
use evalcore::interval::{hoeffding_margin, hoeffding_rows};
use models::{ModelSpec, TaskKind};
use outsample_base::message;
use outsample_data::Input;
use selection::{Supervised, Validation};

pub use result::{HoeffdingBound, ValidateResult};

use crate::error::{Error, ErrorKind, Result};
use crate::option_id::MODEL;
use crate::options::TrainingOptions;
use crate::results::{ModelComparison, SplitSizes};
use crate::settings::RunSettings;
use crate::training::{AnyDataset, OutOfFoldTable, TrainingDataset, read_dataset, report_progress};

/// The options of `validate`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ValidateOptions {
    /// A model; repeatable
    #[arg(long, value_name = "SPEC", required = true)]
    pub model: Vec<ModelSpec>,
    /// What the models are trained on, and how they are measured.
    #[command(flatten)]
    pub training: TrainingOptions,
}

/// Validates the models on the table `input`.
///
/// # Errors
///
/// If the table cannot be read or split as the options say, or a model cannot be fitted.
pub fn run(
    input: Input,
    options: &ValidateOptions,
    settings: RunSettings<'_>,
) -> Result<ValidateResult> {
    let specs = &options.model;
    let task = find_common_task(specs)?;
    options
        .training
        .metrics
        .check_models(&specs.iter().map(ModelSpec::to_string).collect::<Vec<_>>())?;
    match read_dataset(input, task, &options.training)? {
        AnyDataset::Regression(dataset) => {
            let mut result = validate_models(&dataset, specs, settings)?;
            linear_fits::add_linear_fits(&mut result, &dataset, specs, settings)?;
            Ok(result)
        }
        AnyDataset::Classification(dataset) => {
            let result = validate_models(&dataset, specs, settings)?;
            Ok(ValidateResult {
                hoeffding: compute_hoeffding_bound(&result, &options.training)?,
                ..result
            })
        }
    }
}

fn find_common_task(specs: &[ModelSpec]) -> Result<TaskKind> {
    let Some(first) = specs.first() else {
        return Err(Error::new(ErrorKind::MissingOption, "there is no model")
            .with_hint(message!["pass ", MODEL]));
    };
    match specs.iter().find(|spec| spec.task() != first.task()) {
        Some(other) => Err(Error::new(
            ErrorKind::ConflictingOptions,
            format!("{first} is for {}, but {other} is for {}", first.task(), other.task()),
        )),
        None => Ok(first.task()),
    }
}

fn validate_models<T: Supervised>(
    dataset: &TrainingDataset<'_, T>,
    specs: &[ModelSpec],
    settings: RunSettings<'_>,
) -> Result<ValidateResult> {
    let metrics = dataset.resolve_metrics(usize::MAX)?;
    let plots_predictions = settings.compute_figures && figures::can_keep_predictions(dataset);
    let cross_validation = dataset
        .create_validation(&metrics)
        .training_scores(dataset.scores_training_rows())
        .keep_predictions(settings.keep_predictions || plots_predictions);
    let names: Vec<_> = specs.iter().map(ModelSpec::to_string).collect();
    let validations = names.iter().zip(dataset.build_learners(specs)?).map(|(name, learner)| {
        report_progress(&cross_validation, name, settings.on_progress)
            .run(&learner, &dataset.matrix, &dataset.target)
            .map_err(|error| dataset.convert_error(error, None).with_context(name.as_str()))
    });
    let validations = validations.collect::<Result<Vec<_>>>()?;
    let named_validations: Vec<_> = names.iter().map(String::as_str).zip(&validations).collect();

    let models = named_validations
        .iter()
        .map(|(name, validation)| dataset.summarize_model(name, &metrics, validation));
    let pairs_by_metric = compare_validations(&validations, metrics.len())?;
    let is_leave_one_out = validations[0].is_leave_one_out();
    Ok(ValidateResult {
        training: dataset.summary.clone(),
        splits: SplitSizes::from_summaries(&validations[0].splits),
        comparison: ModelComparison::new(
            models.collect(),
            &pairs_by_metric,
            &dataset.options.metrics,
            is_leave_one_out,
        ),
        hoeffding: None,
        figures: match settings.compute_figures {
            true => figures::plot_out_of_fold(&dataset.target, &named_validations)?,
            false => Vec::new(),
        },
        predictions: settings
            .keep_predictions
            .then(|| OutOfFoldTable::new(dataset, &named_validations))
            .flatten(),
    })
}

/// Compares every pair of `validations` in each of their `metric_count` metrics.
fn compare_validations<T: Supervised>(
    validations: &[Validation<T>],
    metric_count: usize,
) -> Result<Vec<Vec<evalcore::PairwiseComparison>>> {
    let mut comparisons = std::collections::HashMap::new();
    for (a, validation) in validations.iter().enumerate() {
        for (b, other) in validations.iter().enumerate().skip(a + 1) {
            comparisons.insert((a, b), validation.compare(other)?);
        }
    }
    (0..metric_count)
        .map(|index| compare_all_pairs(validations.len(), |a, b| Ok(comparisons[&(a, b)][index])))
        .collect()
}

/// Computes Hoeffding's bound, which applies to one hold-out of independent, unweighted rows.
fn compute_hoeffding_bound(
    result: &ValidateResult,
    options: &TrainingOptions,
) -> Result<Option<HoeffdingBound>> {
    let is_unweighted_iid =
        options.metrics.weight.is_none() && options.splitting.named_columns().next().is_none();
    let ([split], Some(level), true) =
        (&result.splits[..], options.metrics.interval_level(), is_unweighted_iid)
    else {
        return Ok(None);
    };
    let model_count = result.comparison.models.len() as u64;
    Ok(Some(HoeffdingBound {
        margin: hoeffding_margin(split.test as u64, model_count, level)?,
        rows_for_one_percent: hoeffding_rows(0.01, model_count, level)?,
    }))
}
