//! The order of the classes, which ordinal metrics depend on.

use evalcore::Metric;
use outsample_data::LabelSpace;

use crate::error::{Error, ErrorKind, Result};
use crate::options::{MetricOptions, NamedMetric};
use crate::text::format_names;

/// Returns the first requested metric that depends on the order of the classes.
pub(crate) fn find_ordinal_metric(options: &MetricOptions) -> Option<NamedMetric> {
    options
        .resolve_metrics(&[])
        .into_iter()
        .find(|named| matches!(named.metric, Metric::KappaLinear | Metric::KappaQuadratic))
}

/// Returns the codes of `space` in the `declared_order` of an ordered categorical, or `None` if the
/// codes are in a meaningful order already: the labels are numbers, or there are only two.
///
/// Alphabetical order is arbitrary for text grades, so it is an error for `metric` to rely on it.
pub(crate) fn resolve_label_order(
    metric: &NamedMetric,
    space: &LabelSpace,
    declared_order: Option<&[String]>,
) -> Result<Option<Vec<u32>>> {
    let labels = space.names();
    let declared_labels = declared_order.into_iter().flatten();
    let mut codes = Vec::new();
    for code in declared_labels.filter_map(|label| space.find_code(label)) {
        if !codes.contains(&code) {
            codes.push(code);
        }
    }
    if codes.len() == labels.len() {
        return Ok(Some(codes));
    }
    if labels.len() <= 2 || labels.iter().all(|label| label.parse::<f64>().is_ok()) {
        return Ok(None);
    }
    let message = format!(
        "{} requires ordered labels, and the input does not give the order of {}",
        metric.name,
        format_names(labels)
    );
    Err(Error::new(ErrorKind::MissingLabelOrder, message))
}
