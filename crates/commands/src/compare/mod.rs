//! `compare`: which differences in a table of scores are significant.

mod comparability;
mod cv_results;
mod model_files;
mod options;
mod result;
mod row_keys;
mod score_table;
mod wide_table;

use evalcore::significance::Friedman;
use evalcore::{ScoreDesign, compare_score_table};
use ndarray::Array2;
use outsample_data::{Input, Source};

pub use options::{CompareOptions, ComparisonUnit};
pub use result::{CompareResult, FriedmanResult, RankedModel};
use score_table::ScoreTable;

use crate::error::Result;
use crate::inputs::open_model_tables;
use crate::results::NamedComparison;

/// Compares the models whose scores are in `inputs`.
///
/// The inputs are stacked into one table with a column for each model, or with the layout of
/// scikit-learn's `cv_results_`. With `options.value` and several inputs, each is one model's table.
///
/// # Errors
///
/// If the scores cannot be read, paired or compared, there are fewer than two models, or the folds
/// or the test size are out of range.
pub fn run(inputs: Vec<Input>, options: &CompareOptions) -> Result<CompareResult> {
    let design = options.resolve_design()?;
    let mut table = read_scores(inputs, options)?;
    table.validate(options)?;
    let direction = comparability::resolve_direction(&table, options)?;
    let ScoreTable { input, metric, models, note, .. } = table;

    let row_count = models[0].1.len();
    let scores =
        Array2::from_shape_fn((row_count, models.len()), |(row, model)| models[model].1[row]);
    let names: Vec<_> = models.iter().map(|(name, _)| name).collect();
    let pairs = compare_score_table(&scores, design, options.level)?;
    let comparisons =
        pairs.iter().map(|pair| NamedComparison::new(pair, &metric, &names)).collect();
    let friedman = Friedman::new(&scores, direction)?;
    let has_omnibus_test = matches!(design, ScoreDesign::IndependentDatasets) && models.len() > 2;
    let models = models.into_iter().zip(friedman.mean_ranks()).map(|((name, scores), &rank)| {
        RankedModel { name, mean: scores.iter().sum::<f64>() / row_count as f64, rank, scores }
    });
    Ok(CompareResult {
        input,
        over: options.over,
        folds: options.folds,
        test_size: options.test_size,
        direction,
        level: options.level,
        models: models.collect(),
        comparisons,
        friedman: has_omnibus_test.then(|| {
            let test = friedman.chi_squared();
            let critical_difference = friedman.critical_difference(options.level);
            FriedmanResult { statistic: test.statistic, p_value: test.p_value, critical_difference }
        }),
        note,
    })
}

fn read_scores(inputs: Vec<Input>, options: &CompareOptions) -> Result<ScoreTable> {
    let known_column =
        options.value.as_ref().or(options.models.first()).map_or("dataset", String::as_str);
    let read_options = options.reading.to_read_options(Some(known_column));
    if let (Some(column), 2..) = (&options.value, inputs.len()) {
        return model_files::read_model_files(
            open_model_tables(inputs, &read_options)?,
            column,
            options,
        );
    }
    let source = Source::open(inputs, &read_options)?;
    source.load_all_columns()?;
    if options.models.is_empty() && cv_results::has_split_columns(&source) {
        return cv_results::read_cv_results(source, options);
    }
    wide_table::read_wide_table(source, options)
}
