//! The grammar of metric names: `NAME[_AVERAGE][@PARAMETER]`.

use std::fmt;
use std::str::FromStr;

use outsample_base::find_closest_name;

use super::{Average, Metric, MetricInfo, catalogue};
use crate::InputError;

/// The error of parsing a [`Metric`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseMetricError {
    /// The name is not in the catalog.
    #[error("there is no metric {name:?}{}", format_suggestion(.suggestion))]
    Unknown {
        /// The text that was parsed.
        name: String,
        /// The metric that was probably intended.
        suggestion: Option<String>,
    },
    /// The parameter after `@` is out of range.
    #[error(transparent)]
    Parameter(#[from] InputError),
}

fn format_suggestion(suggestion: &Option<String>) -> String {
    suggestion.as_ref().map(|name| format!("; did you mean {name}?")).unwrap_or_default()
}

const AVERAGE_NAMES: [(Average, &str); 4] = [
    (Average::Macro, "macro"),
    (Average::Micro, "micro"),
    (Average::Weighted, "weighted"),
    (Average::Samples, "samples"),
];

impl fmt::Display for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = self.info().stem().to_owned();
        if let Some((_, suffix)) = AVERAGE_NAMES.iter().find(|pair| Some(pair.0) == self.average())
        {
            name += &format!("_{suffix}");
        }
        if let Some(parameter) = self.definition().parameter {
            name += &format!("@{parameter}");
        }
        formatter.pad(&name)
    }
}

impl FromStr for Metric {
    type Err = ParseMetricError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, parameter) =
            text.split_once('@').map_or((text, None), |(name, value)| (name, Some(value)));
        let strip_average = |&(average, suffix): &(Average, &str)| {
            Some((name.strip_suffix(suffix)?.strip_suffix('_')?, Some(average)))
        };
        let (stem, average) = AVERAGE_NAMES.iter().find_map(strip_average).unwrap_or((name, None));
        let is_match = |info: &&MetricInfo| {
            info.stem() == stem
                && info.name.contains('@') == parameter.is_some()
                && (average.is_none() || info.metric.average().is_some())
        };
        let Some(info) = catalogue().iter().find(is_match) else {
            let suggestion = suggest_metric(stem, average).map(String::from);
            return Err(ParseMetricError::Unknown { name: text.to_owned(), suggestion });
        };
        let metric = info.metric.with_arguments(average, parameter);
        if let Some(Err(expected)) = metric.definition().parameter.map(|value| value.validate()) {
            return Err(InputError::setting("metric", format!("{text:?}"), expected).into());
        }
        Ok(metric)
    }
}

impl From<Metric> for String {
    fn from(metric: Metric) -> Self {
        metric.to_string()
    }
}

impl TryFrom<String> for Metric {
    type Error = ParseMetricError;

    fn try_from(text: String) -> Result<Self, ParseMetricError> {
        text.parse()
    }
}

/// Returns the metric that has a name close to `stem`, counting scikit-learn's and common names.
fn suggest_metric(stem: &str, average: Option<Average>) -> Option<Metric> {
    let strip_average = |&(average, prefix): &(Average, &str)| {
        Some((stem.strip_prefix(prefix)?.strip_prefix('_')?, Some(average)))
    };
    let prefixed = AVERAGE_NAMES.iter().find_map(strip_average);
    let (stem, average) = prefixed.unwrap_or((stem.trim_start_matches("neg_"), average));
    let names = catalogue().iter().flat_map(MetricInfo::list_names);
    let closest = find_closest_name(stem, names.filter(|name| is_plausible_typo(stem, name)))?;
    let info = catalogue().iter().find(|info| info.list_names().any(|name| name == closest))?;
    Some(info.metric.with_arguments(average, None))
}

/// Returns whether `query` could be a typo of `name`. An abbreviation with another letter is
/// another metric (`map`, `mae`, `mape`), so a short query has to have exactly the same letters.
fn is_plausible_typo(query: &str, name: &str) -> bool {
    const MAX_ABBREVIATION_LENGTH: usize = 4;
    let sort_letters = |text: &str| {
        let mut letters =
            Vec::from_iter(text.to_lowercase().chars().filter(|c| c.is_alphanumeric()));
        letters.sort_unstable();
        letters
    };
    query.len() > MAX_ABBREVIATION_LENGTH || sort_letters(query) == sort_letters(name)
}
