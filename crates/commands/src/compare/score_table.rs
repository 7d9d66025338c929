//! The scores to compare, whatever the layout of the input.

use outsample_base::message;

use super::options::CompareOptions;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{FOLDS, MODELS, VALUE};
use crate::options::check_unique_model_names;
use crate::results::{Count, InputSummary};

/// Every pair of models is tested, so the work grows with the square of this.
const MAX_MODEL_COUNT: usize = 500;

pub(super) struct ScoreTable {
    pub(super) input: InputSummary,
    pub(super) metric: String,
    /// Each model's name and scores. NaN is a missing score that may be dropped.
    pub(super) models: Vec<(String, Vec<f64>)>,
    /// The names of the columns that the scores were read from, which may imply their direction.
    pub(super) score_columns: Vec<String>,
    pub(super) note: Option<String>,
}

impl ScoreTable {
    /// Drops the rows in which a model has no score, and checks the number of models and rows.
    pub(super) fn validate(&mut self, options: &CompareOptions) -> Result<()> {
        let source = self.input.source.clone();
        if !(2..=MAX_MODEL_COUNT).contains(&self.models.len()) {
            let message = format!(
                "a comparison takes 2 to {MAX_MODEL_COUNT} models, and there are {}",
                self.models.len()
            );
            return Err(Error::new(ErrorKind::IncomparableScores, message)
                .with_source(source)
                .with_hint(message![
                    "give a column of numbers for each, or ",
                    VALUE.with_value("COLUMN"),
                    " and a file for each; ",
                    MODELS,
                    " chooses among columns"
                ]));
        }
        check_unique_model_names(&self.models.iter().map(|(name, _)| name).collect::<Vec<_>>())?;
        let row_count = self.models[0].1.len();
        let complete_rows: Vec<_> = (0..row_count)
            .filter(|&row| self.models.iter().all(|(_, scores)| !scores[row].is_nan()))
            .collect();
        for (_, scores) in &mut self.models {
            *scores = complete_rows.iter().map(|&row| scores[row]).collect();
        }
        self.input.dropped += row_count - complete_rows.len();
        self.input.rows = Count(complete_rows.len() as f64);
        if complete_rows.is_empty() {
            return Err(Error::new(ErrorKind::NoRows, "no row has a score for every model")
                .with_source(source));
        }
        // Dropped and filtered rows were folds too.
        let fold_count = self.input.dropped + self.input.filtered + complete_rows.len();
        match options.folds {
            Some(expected) if fold_count < expected => {
                let message = message![
                    format!("each model has {fold_count} scores, fewer than "),
                    FOLDS.with_value(expected)
                ];
                let hint = message![
                    "give a row for each fold and a column for each model, and name those columns with ",
                    MODELS
                ];
                Err(Error::new(ErrorKind::IncomparableScores, message)
                    .with_source(source)
                    .with_hint(hint))
            }
            _ => Ok(()),
        }
    }
}
