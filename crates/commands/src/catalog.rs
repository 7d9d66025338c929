//! `metrics`: the catalog of metrics.

use evalcore::{Metric, MetricInfo, catalogue};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::Result;
use crate::results::Schema;

/// The result of `metrics`. In JSON, an infinite bound of a range is `null`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CatalogResult {
    /// The version of the layout.
    pub schema: Schema,
    /// The definitions of the metrics.
    #[serde(deserialize_with = "deserialize_by_name")]
    pub metrics: Vec<MetricInfo>,
}

/// Returns the whole catalog, or the definition of the metric `name`, whose parameter may be omitted.
///
/// # Errors
///
/// If there is no such metric.
pub fn run(name: Option<&str>) -> Result<CatalogResult> {
    let metrics = match name {
        Some(name) => vec![find_metric_info(name)?],
        None => catalogue().to_vec(),
    };
    Ok(CatalogResult { schema: Schema, metrics })
}

fn find_metric_info(name: &str) -> Result<MetricInfo> {
    match catalogue()
        .iter()
        .find(|info| info.name == name || info.name.split('@').next() == Some(name))
    {
        Some(info) => Ok(*info),
        None => Ok(name.parse::<Metric>()?.info()),
    }
}

/// Looks each definition up by its name, since the texts of a definition are static.
fn deserialize_by_name<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<MetricInfo>, D::Error> {
    #[derive(Deserialize)]
    struct Entry {
        name: String,
    }
    let entries = Vec::<Entry>::deserialize(deserializer)?;
    entries.iter().map(|entry| find_metric_info(&entry.name).map_err(D::Error::custom)).collect()
}
