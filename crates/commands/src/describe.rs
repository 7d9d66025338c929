//! `data` on a table: a profile of each column.

use evalcore::Encoded;
use outsample_base::parallel;
use outsample_data::{Feature, InferredColumn, Input, Request};
use report::Figure;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::inputs::open_table;
use crate::options::ReadingOptions;
use crate::results::InputSummary;
use crate::settings::RunSettings;

/// An integer target with at most this many values is plotted as classes.
const MAX_PLOTTED_CLASS_COUNT: usize = 12;

/// The options of `data` on one table.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct DescribeOptions {
    /// The column that the others are plotted against. Default: an embedded data set's target, or
    /// the last column
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
    /// The other columns to describe. Default: all
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub features: Vec<String>,
    /// How to parse the input.
    #[command(flatten)]
    pub reading: ReadingOptions,
}

/// The result of `data` on one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DescribeResult {
    /// The rows.
    #[serde(flatten)]
    pub input: InputSummary,
    /// The description of an embedded data set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The authors of an embedded data set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<String>,
    /// The columns.
    pub columns: Vec<ColumnProfile>,
    /// The scatter plots, if figures were requested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figure: Option<Figure>,
}

/// Summary statistics of one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ColumnProfile {
    /// The column's name.
    pub name: String,
    /// `numbers` or `text`.
    pub kind: String,
    /// The number of missing values.
    pub missing: usize,
    /// The number of distinct values, not counting missing ones.
    pub distinct: usize,
    /// The minimum of its numbers.
    pub min: Option<f64>,
    /// The mean of its numbers.
    pub mean: Option<f64>,
    /// The maximum of its numbers.
    pub max: Option<f64>,
    /// The error that using it as a feature would cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl ColumnProfile {
    fn new(name: &str, column: &InferredColumn) -> Self {
        let (kind, values) = match &column.values {
            Feature::Numbers(values) => ("numbers", &values[..]),
            Feature::Text(_) => ("text", &[][..]),
        };
        let numbers = values.iter().copied().filter(|value| !value.is_nan());
        let min = numbers.clone().reduce(f64::min);
        // Shifting by the minimum keeps the digits of large, close values.
        let mean = min.map(|min| {
            min + numbers.clone().map(|value| value - min).sum::<f64>()
                / numbers.clone().count() as f64
        });
        Self {
            name: name.to_owned(),
            kind: kind.to_owned(),
            missing: column.missing_count,
            distinct: column.distinct_count,
            min,
            mean,
            max: numbers.reduce(f64::max),
            problem: column.error.as_ref().map(ToString::to_string),
        }
    }
}

/// Profiles the columns of the table `input`.
///
/// # Errors
///
/// If the table cannot be read, or lacks a column that the options name.
pub fn run(
    input: Input,
    options: &DescribeOptions,
    settings: RunSettings<'_>,
) -> Result<DescribeResult> {
    let mut source = open_table(input, &options.reading.to_read_options(None))?;
    let dataset = source.dataset();
    let default_target =
        dataset.map(|info| info.target).or(source.columns().last().map(String::as_str));
    let target = source
        .require_column(options.target.as_deref().or(default_target).unwrap_or_default())?
        .to_owned();
    let requested = if options.features.is_empty() { source.columns() } else { &options.features };
    let mut names = requested
        .iter()
        .map(|name| Ok(source.require_column(name)?.to_owned()))
        .collect::<Result<Vec<_>>>()?;
    let target_index = names.iter().position(|name| *name == target).unwrap_or_else(|| {
        names.push(target);
        names.len() - 1
    });
    let mut request = Request::new();
    let handles: Vec<_> = names.iter().map(|name| request.inferred(name)).collect();
    let mut table = source.read(&request)?;
    let columns: Vec<_> =
        names.into_iter().zip(handles).map(|(name, handle)| (name, table.take(handle))).collect();
    Ok(DescribeResult {
        input: InputSummary::new(source.name(), &table),
        description: dataset.map(|info| info.description.to_owned()),
        credit: dataset.map(|info| info.credit.to_owned()),
        columns: parallel::map(columns.iter().collect(), |(name, column)| {
            ColumnProfile::new(name, column)
        }),
        figure: settings.compute_figures.then(|| plot_features(&columns, target_index)).flatten(),
    })
}

/// Plots the numeric `columns` against the one at `target_index`, unless there are none.
fn plot_features(columns: &[(String, InferredColumn)], target_index: usize) -> Option<Figure> {
    let (target_name, target) = &columns[target_index];
    let features = columns.iter().filter_map(|(name, column)| match &column.values {
        Feature::Numbers(values) if name != target_name => Some((name, values)),
        _ => None,
    });
    features.clone().next()?;
    Some(match &target.values {
        Feature::Text(classes) => {
            Figure::features_by_class(features, &classes.names, &classes.codes)
        }
        Feature::Numbers(values)
            if target.distinct_count <= MAX_PLOTTED_CLASS_COUNT
                && values.iter().all(|value| value.fract() == 0.0) =>
        {
            let classes =
                Encoded::new(values.iter().map(|&value| value as i64).collect::<Vec<_>>());
            let names: Vec<_> =
                classes.labels.iter().map(|class| format!("{target_name} {class}")).collect();
            Figure::features_by_class(features, &names, &classes.codes)
        }
        Feature::Numbers(values) => {
            Figure::features_against_target(features, (target_name, values))
        }
    })
}
