//! The syntax of a requirement.

use std::str::FromStr;

use outsample_data::quote;

use super::named_metric::NamedMetric;
use crate::error::{Error, ErrorKind, Result};

/// A condition that a model must meet: `METRIC[.gain][.low|.high]`, then `>=` or `<=`, then a number.
///
/// ```
/// use commands::{ErrorKind, Requirement};
///
/// "roc_auc.gain.low>=-0.01".parse::<Requirement>()?;
/// let error = "roc_auc>0.8".parse::<Requirement>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidOption);
/// # Ok::<(), commands::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub(crate) text: String,
    pub(crate) metric: NamedMetric,
    /// Whether it is about the gain over the baseline instead of the metric's value.
    pub(crate) is_gain: bool,
    /// The bound of the confidence interval that it is about, if not the estimate.
    pub(crate) bound: Option<Bound>,
    pub(crate) relation: Relation,
    pub(crate) threshold: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bound {
    Low,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Relation {
    AtLeast,
    AtMost,
}

impl FromStr for Requirement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let syntax_error = || {
            let message = format!(
                "{} is not a requirement: expected a metric, >= or <=, and a number, in quotes, \
                 such as \"accuracy.low>=0.9\"",
                quote(text)
            );
            Error::new(ErrorKind::InvalidOption, message)
        };
        let ((subject, threshold), relation) =
            [(">=", Relation::AtLeast), ("<=", Relation::AtMost)]
                .into_iter()
                .find_map(|(operator, relation)| Some((text.split_once(operator)?, relation)))
                .ok_or_else(syntax_error)?;
        let threshold = threshold.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let threshold = threshold.ok_or_else(syntax_error)?;
        let subject = subject.trim();
        let (subject, bound) = [(".low", Bound::Low), (".high", Bound::High)]
            .into_iter()
            .find_map(|(suffix, bound)| Some((subject.strip_suffix(suffix)?, Some(bound))))
            .unwrap_or((subject, None));
        let gain_metric = subject.strip_suffix(".gain");
        Ok(Self {
            text: text.trim().to_owned(),
            metric: gain_metric.unwrap_or(subject).parse()?,
            is_gain: gain_metric.is_some(),
            bound,
            relation,
            threshold,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn decimal_point_in_a_metric_parameter_is_not_a_suffix() {
        let requirement: Requirement = " fbeta@0.5.gain.low <= -1e-3".parse().unwrap();
        assert_eq!(requirement.metric.name, "fbeta@0.5");
        assert!(requirement.is_gain);
        assert_eq!(requirement.bound, Some(Bound::Low));
        assert_eq!(requirement.relation, Relation::AtMost);
        assert_eq!(requirement.threshold, -0.001);
    }

    const NEAR_VALID_PATTERN: &str = r"(f1|fbeta|top_k|log_loss|pinball|.?)(_macro)?(@(inf|nan|[-0-9.e]{0,4}))?(\.(gain|low|high|.?)){0,2} ?[<>=]{1,2}(inf|nan|[-0-9.e]{0,5})";

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::with_cases(2000)
        })]

        #[test]
        fn any_text_parses_to_a_finite_threshold_or_an_invalid_option_error(
            text in prop_oneof![".*", NEAR_VALID_PATTERN]
        ) {
            match text.parse::<Requirement>() {
                Ok(Requirement { threshold, metric: NamedMetric { metric, .. }, .. }) => {
                    prop_assert!(threshold.is_finite());
                    prop_assert_eq!(metric.to_string().parse().ok(), Some(metric));
                }
                Err(error) => prop_assert_eq!(error.kind(), ErrorKind::InvalidOption),
            }
        }
    }
}
