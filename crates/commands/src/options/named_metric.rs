//! A metric under the name that the user gave it.

use std::str::FromStr;

use evalcore::{Metric, ParseMetricError};

/// A metric and its name as typed, which is its key in a result.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedMetric {
    /// The name as typed.
    pub name: String,
    /// The metric.
    pub metric: Metric,
}

impl From<Metric> for NamedMetric {
    fn from(metric: Metric) -> Self {
        Self { name: metric.to_string(), metric }
    }
}

impl FromStr for NamedMetric {
    type Err = ParseMetricError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim();
        Ok(Self { name: name.to_owned(), metric: name.parse()? })
    }
}
