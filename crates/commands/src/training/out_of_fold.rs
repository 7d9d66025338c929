//! Out-of-fold predictions as a table that `score` reads back.

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use outsample_data::{CsvWriter, Delimiter, LabelSpace};
use selection::{Supervised, TargetColumn, Validation};
use splits::Scheme;

use super::dataset::TrainingDataset;
use crate::error::Result;
use crate::roles::format_train_count_column;

const FOLD_COLUMN: &str = "fold";

/// Out-of-fold predictions, under the column names that `score` uses by default.
#[derive(Clone, Debug, PartialEq)]
pub struct OutOfFoldTable {
    row_count: usize,
    input_delimiter: Delimiter,
    columns: Vec<(String, ColumnValues)>,
}

#[derive(Clone, Debug, PartialEq)]
enum ColumnValues {
    Numbers(Vec<f64>),
    /// Each row's code, and the label of each code.
    Labels(Vec<u32>, Arc<[String]>),
}

impl ColumnValues {
    fn from_integers(values: impl Iterator<Item = usize>) -> Self {
        Self::Numbers(values.map(|value| value as f64).collect())
    }

    fn from_target<T: Supervised>(values: &[T::Target], labels: &Arc<[String]>) -> Self {
        match T::as_column(values) {
            TargetColumn::Values(values) => Self::Numbers(values.to_vec()),
            TargetColumn::Codes(codes) => Self::Labels(codes.to_vec(), Arc::clone(labels)),
        }
    }

    fn format_cell(&self, row: usize, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers(values) if values[row].fract() == 0.0 && values[row].abs() < 1e15 => {
                write!(formatter, "{}", values[row])
            }
            // `Debug` uses an exponent for very large and very small values.
            Self::Numbers(values) => write!(formatter, "{:?}", values[row]),
            Self::Labels(codes, labels) => formatter.write_str(&labels[codes[row] as usize]),
        }
    }
}

impl OutOfFoldTable {
    /// Collects the predictions of the named `models`. Returns `None` if they were not kept.
    pub(crate) fn new<T: Supervised>(
        dataset: &TrainingDataset<'_, T>,
        models: &[(&str, &Validation<T>)],
    ) -> Option<Self> {
        let labels: Arc<[String]> = dataset.target.label_names().into();
        let (_, validation) = models.first()?;
        let out_of_fold = validation.predictions.as_ref()?.sort_by_row();
        let rows = &out_of_fold.predictions.rows;
        let split_indices = out_of_fold.split_indices.iter();
        let mut table =
            Self { row_count: rows.len(), input_delimiter: dataset.delimiter, columns: Vec::new() };
        table.push_column(
            "row",
            ColumnValues::from_integers(rows.iter().map(|&row| dataset.row_numbers[row])),
        );
        table.push_column(
            FOLD_COLUMN,
            ColumnValues::from_integers(split_indices.clone().map(|index| index + 1)),
        );
        let splitting = &dataset.options.splitting;
        if !matches!(
            (dataset.options.scheme(), splitting.repeats),
            (Some(Scheme::KFold | Scheme::LeaveOneOut), None | Some(1))
        ) {
            let splits = &validation.splits;
            let train_counts = split_indices.map(|&index| {
                splits[splits.partition_point(|split| split.index < index)].distinct_train_count
            });
            table.push_column(
                &format_train_count_column(FOLD_COLUMN),
                ColumnValues::from_integers(train_counts),
            );
        }
        table.push_column(
            "y_true",
            ColumnValues::from_target::<T>(&out_of_fold.predictions.truth, &labels),
        );
        for (name, validation) in models {
            let model_name = (models.len() > 1).then_some(*name);
            table.push_model_columns(
                model_name,
                validation,
                &labels,
                dataset.summary.positive.as_ref(),
            )?;
        }
        if let Some((name, weights)) =
            dataset.options.metrics.weight.as_ref().zip(out_of_fold.predictions.weights.clone())
        {
            table.push_column(name, ColumnValues::Numbers(weights));
        }
        if let Some((name, groups)) = splitting.group.as_ref().zip(dataset.groups.as_ref()) {
            let codes = rows.iter().map(|&row| groups.codes[row]).collect();
            table.push_column(name, ColumnValues::Labels(codes, groups.labels[..].into()));
        }
        if let Some((name, times)) = splitting.time.as_ref().zip(dataset.times.as_ref()) {
            let ranks = rows.iter().map(|&row| times[row] as usize);
            table.push_column(&format!("{name}_rank"), ColumnValues::from_integers(ranks));
        }
        Some(table)
    }

    /// Appends a column, adding underscores to `name` until it is unique.
    fn push_column(&mut self, name: &str, values: ColumnValues) {
        let mut name = name.to_owned();
        while self.columns.iter().any(|(existing, _)| existing.eq_ignore_ascii_case(&name)) {
            name.push('_');
        }
        self.columns.push((name, values));
    }

    /// Appends one model's predictions and scores. Without a `model_name` they get the default names
    /// `y_pred` and `y_score` or `p_LABEL`.
    fn push_model_columns<T: Supervised>(
        &mut self,
        model_name: Option<&str>,
        validation: &Validation<T>,
        labels: &Arc<[String]>,
        positive: Option<&String>,
    ) -> Option<()> {
        let predictions = validation.predictions.as_ref()?.sort_by_row().predictions;
        let format_name = |default: &str, suffix: &str| {
            model_name.map_or(default.to_owned(), |name| format!("{name}{suffix}"))
        };
        self.columns.push((
            format_name("y_pred", ""),
            ColumnValues::from_target::<T>(&predictions.predicted, labels),
        ));
        let Some(scores) = predictions.scores else { return Some(()) };
        let positive_index =
            labels.iter().position(|label| Some(label) == positive).filter(|_| labels.len() == 2);
        // `score` would take `y_score` for the default positive class's score, and invert its AUC.
        let default_positive =
            LabelSpace::new([], labels, &Default::default()).find_default_positive().flatten();
        let named_classes = match positive_index {
            Some(index) if default_positive.is_none_or(|code| code as usize == index) => {
                vec![(format_name("y_score", "_score"), index)]
            }
            _ if scores.are_probabilities => labels
                .iter()
                .zip(0..)
                .map(|(label, index)| (format_name("p_", "_p_") + label, index))
                .collect(),
            Some(index) => vec![(format_name("score_", "_score_") + &labels[index], index)],
            None => Vec::new(),
        };
        for (name, index) in named_classes {
            self.columns.push((name, ColumnValues::Numbers(scores.values.column(index).to_vec())));
        }
        Some(())
    }

    /// Writes the header and the rows to `output`, whose `path` chooses the delimiter.
    ///
    /// # Errors
    ///
    /// If `output` fails.
    pub fn write_csv(&self, output: impl Write, path: Option<&Path>) -> Result<()> {
        let mut writer = CsvWriter::new(
            output,
            if path.and_then(Path::extension).is_some_and(|extension| extension == "tsv") {
                Delimiter::TAB
            } else {
                self.input_delimiter
            },
        );
        writer.write_row(self.columns.iter().map(|(name, _)| name))?;
        for row in 0..self.row_count {
            let cells = self.columns.iter().map(|(_, values)| {
                fmt::from_fn(move |formatter| values.format_cell(row, formatter))
            });
            writer.write_row(cells)?;
        }
        writer.finish()?;
        Ok(())
    }
}
