//! Hyperparameter grids.

use std::str::FromStr;

use models::ModelSpec;
use outsample_base::message;
use outsample_data::quote;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::option_id::GRID;

const MAX_CANDIDATE_COUNT: usize = 10_000;

/// The values to try for one hyperparameter, parsed from `KEY=V,V,...`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParameterGrid {
    /// The hyperparameter's key in a model spec.
    pub key: String,
    /// Its values.
    pub values: Vec<String>,
}

impl FromStr for ParameterGrid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, values) = text.split_once('=').ok_or_else(|| {
            let message =
                format!("{} is not a grid: expected KEY=V,V such as c=0.1,1,10", quote(text));
            Error::new(ErrorKind::InvalidOption, message)
        })?;
        Ok(Self {
            key: key.trim().to_owned(),
            values: values.split(',').map(|value| value.trim().to_owned()).collect(),
        })
    }
}

impl ParameterGrid {
    /// Returns the values as numbers, if all of them are numeric.
    pub(crate) fn parse_numeric_values(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| value.parse().ok()).collect()
    }
}

/// Returns `model` with every combination of the values in `grid`. The last key varies fastest.
pub(crate) fn expand_grid(model: &ModelSpec, grid: &[ParameterGrid]) -> Result<Vec<ModelSpec>> {
    let grid_error = |text: String| Error::new(ErrorKind::InvalidOption, message![GRID, text]);
    let mut candidates = vec![model.clone()];
    for (index, ParameterGrid { key, values }) in grid.iter().enumerate() {
        if grid[..index].iter().any(|earlier| earlier.key == *key) {
            return Err(grid_error(format!(" has the key {} twice", quote(key))));
        }
        if candidates.len() * values.len() > MAX_CANDIDATE_COUNT {
            return Err(grid_error(format!(" has more than {MAX_CANDIDATE_COUNT} candidates")));
        }
        candidates = candidates
            .iter()
            .flat_map(|spec| values.iter().map(move |value| (spec.clone(), value)))
            .map(|(mut spec, value)| spec.set(key, value).map(|()| spec))
            .collect::<Result<_, _>>()
            .map_err(|error| grid_error(format!(": {error}")))?;
    }
    Ok(candidates)
}
