//! One metric of one model.

use evalcore::{Estimate, Interval, Undefined};
use selection::MetricSummary;
use serde::{Deserialize, Deserializer, Serialize};

use crate::options::MetricOptions;

/// A metric's estimate and the figures that accompany it.
///
/// In a field of type `Option<Option<f64>>`, `None` means that the figure does not apply, and
/// `Some(None)` that it is undefined. JSON omits the first and writes the second as `null`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MetricResult {
    /// The value, or its mean over the splits.
    pub value: Option<f64>,
    /// Why there is no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undefined: Option<String>,
    /// The confidence interval.
    #[serde(flatten)]
    pub interval: Option<Interval>,
    /// Why there is no interval, although one was requested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_interval: Option<String>,
    /// The value of the constant baseline on the same rows.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_present")]
    pub trivial: Option<Option<f64>>,
    /// The two-sided p-value of the paired test against the constant baseline.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_present")]
    pub trivial_p_value: Option<Option<f64>>,
    /// The value on each split.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub splits: Vec<Option<f64>>,
    /// The value on all out-of-fold predictions at once.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_present")]
    pub pooled: Option<Option<f64>>,
    /// Why there is no pooled value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pooled_undefined: Option<String>,
    /// For an F score, that of the splits' mean precision and mean recall.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_present")]
    pub of_means: Option<Option<f64>>,
    /// The mean on the training rows.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_present")]
    pub train: Option<Option<f64>>,
    /// The .632 estimate, on bootstrap samples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point_632: Option<f64>,
    /// The .632+ estimate, on bootstrap samples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point_632_plus: Option<f64>,
}

/// Deserializes a key that is present as `Some`, also when its value is `null`.
fn deserialize_present<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Option<f64>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

impl MetricResult {
    pub(crate) fn from_value(value: Result<f64, impl ToString>) -> Self {
        match value {
            Ok(value) => Self { value: Some(value), ..Self::default() },
            Err(cause) => Self { undefined: Some(cause.to_string()), ..Self::default() },
        }
    }

    pub(crate) fn from_estimate(estimate: Result<Estimate, Undefined>) -> Self {
        let interval = estimate.ok().map(|estimate| estimate.interval);
        Self {
            interval: interval.and_then(Result::ok),
            no_interval: interval.and_then(Result::err).map(|cause| cause.to_string()),
            ..Self::from_value(estimate.map(|estimate| estimate.value))
        }
    }

    pub(crate) fn from_summary(summary: &MetricSummary, options: &MetricOptions) -> Self {
        let mean = match options.no_intervals {
            true => Self::from_value(summary.mean),
            false => Self::from_estimate(summary.to_estimate()),
        };
        let bootstrap = summary.bootstrap.and_then(Result::ok);
        Self {
            splits: summary.splits.iter().map(|value| value.ok()).collect(),
            pooled: Some(summary.pooled.ok()),
            pooled_undefined: summary.pooled.err().map(|cause| cause.to_string()),
            of_means: summary.of_means.map(Result::ok),
            train: summary.train.map(Result::ok),
            point_632: bootstrap.map(|estimates| estimates.point_632),
            point_632_plus: bootstrap.map(|estimates| estimates.point_632_plus),
            ..mean
        }
    }

    /// Returns the value, or why there is none.
    pub(crate) fn try_value(&self) -> Result<f64, &str> {
        self.value.ok_or(self.undefined.as_deref().unwrap_or_default())
    }

    /// Returns the bounds of the confidence interval.
    pub fn bounds(&self) -> Option<(f64, f64)> {
        self.interval.map(Interval::bounds)
    }

    /// Returns whether the mean over the splits equals the pooled value, apart from rounding.
    pub(crate) fn is_mean_equal_to_pooled(&self) -> bool {
        let values = self.value.zip(self.pooled.flatten());
        values.is_some_and(|(mean, pooled)| (mean - pooled).abs() <= 1e-9 * pooled.abs())
    }

    /// Replaces the mean by the pooled value. The interval is kept only if the two are equal.
    pub(crate) fn to_pooled(&self) -> Self {
        let Some(value) = self.pooled else { return self.clone() };
        let keeps_interval = self.is_mean_equal_to_pooled();
        Self {
            value,
            undefined: self.pooled_undefined.clone(),
            interval: self.interval.filter(|_| keeps_interval),
            no_interval: self.no_interval.clone().filter(|_| keeps_interval),
            ..self.clone()
        }
    }
}

/// Serializes a list of metric results as an object, in order, keyed by the metrics' names.
pub(crate) mod keyed_by_name {
    use std::fmt;

    use serde::de::{Error, MapAccess, Visitor};
    use serde::{Deserializer, Serializer};

    use super::MetricResult;
    use crate::options::NamedMetric;

    type Entries = Vec<(NamedMetric, MetricResult)>;

    pub(crate) fn serialize<S: Serializer>(
        entries: &Entries,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(entries.iter().map(|(named, result)| (&named.name, result)))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Entries, D::Error> {
        deserializer.deserialize_map(EntriesVisitor)
    }

    struct EntriesVisitor;

    impl<'de> Visitor<'de> for EntriesVisitor {
        type Value = Entries;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("an object keyed by metric names")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries, A::Error> {
            let mut entries = Vec::new();
            while let Some((name, result)) = map.next_entry::<String, _>()? {
                entries.push((name.parse().map_err(A::Error::custom)?, result));
            }
            Ok(entries)
        }
    }
}
