//! The public description of each metric.

use std::sync::LazyLock;

use super::{Average, Direction, InputKind, Metric};

/// Returns the description of every metric, in the order of the reference page.
pub fn catalogue() -> &'static [MetricInfo] {
    static CATALOG: LazyLock<Vec<MetricInfo>> =
        LazyLock::new(|| Metric::ALL.iter().map(|metric| metric.info()).collect());
    &CATALOG
}

/// The description of a metric. In formulas, y is the truth, ŷ the prediction and e = ŷ - y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MetricInfo {
    /// The name, with a placeholder after `@` if the metric takes a parameter.
    pub name: &'static str,
    /// The metric. In the [`catalogue`], it has a typical parameter.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub metric: Metric,
    /// What the metric measures, in a few words.
    pub title: &'static str,
    /// The formula.
    pub formula: &'static str,
    /// The kinds of prediction that the metric can be computed from.
    pub inputs: &'static [InputKind],
    /// Which values are better.
    pub direction: Direction,
    /// The minimum and the maximum value.
    pub range: (f64, f64),
    /// The condition under which the metric is undefined.
    pub undefined: Option<&'static str>,
    /// The corresponding function of `sklearn.metrics`.
    pub scikit_learn: Option<&'static str>,
    /// Other names, separated by spaces. They lead to a suggestion, but do not parse.
    also_called: &'static str,
}

impl Metric {
    /// Returns the metric's description.
    #[inline]
    pub fn info(self) -> MetricInfo {
        let definition = self.definition();
        MetricInfo {
            name: definition.name,
            metric: self,
            title: self.title(),
            formula: definition.formula,
            inputs: definition.family.inputs(),
            direction: definition.direction,
            range: definition.range,
            undefined: definition.undefined,
            scikit_learn: definition.scikit_learn,
            also_called: definition.also_called,
        }
    }
}

impl MetricInfo {
    /// Returns the metric under each average that it takes, or only the metric if it takes none.
    pub fn variants(&self) -> impl Iterator<Item = Metric> + use<> {
        use Average::{Binary, Macro, Micro, Samples, Weighted};
        let metric = self.metric;
        let averages = [Binary, Macro, Micro, Weighted, Samples];
        let variant_count = if metric.average().is_some() { averages.len() } else { 1 };
        averages.into_iter().take(variant_count).map(move |average| metric.with_average(average))
    }

    /// Returns the name without its parameter.
    pub(super) fn stem(&self) -> &'static str {
        self.name.split_once('@').map_or(self.name, |(stem, _)| stem)
    }

    /// Returns the stem, scikit-learn's name and the other common names.
    pub(super) fn list_names(&self) -> impl Iterator<Item = &'static str> {
        let other_names = self.also_called.split_whitespace();
        [self.stem()].into_iter().chain(self.scikit_learn).chain(other_names)
    }
}
