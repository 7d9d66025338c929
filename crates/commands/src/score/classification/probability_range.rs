//! Explains why values that should be probabilities are outside [0, 1].

use outsample_base::{Message, message};

use crate::option_id::LOGITS;

/// A value this close to [0, 1] is taken for a probability with a rounding error.
const ROUNDING_TOLERANCE: f64 = 1e-3;
/// Scores that never exceed this are more likely ratings or counts than percentages.
const MIN_LARGEST_PERCENTAGE: f64 = 10.0;

/// The likely reason for values outside [0, 1].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RangeViolation {
    Rounding,
    Percentages,
    Logits,
    Unknown,
}

impl RangeViolation {
    /// Infers the reason from all `values`, of which at least one is outside [0, 1].
    pub(super) fn infer<'a>(values: impl IntoIterator<Item = &'a f64>) -> Self {
        let (min, max) = values
            .into_iter()
            .fold((0.0_f64, 0.0_f64), |(min, max), &value| (min.min(value), max.max(value)));
        if min < -ROUNDING_TOLERANCE {
            Self::Logits
        } else if max <= 1.0 + ROUNDING_TOLERANCE {
            Self::Rounding
        } else if (MIN_LARGEST_PERCENTAGE..=100.0 * (1.0 + ROUNDING_TOLERANCE)).contains(&max) {
            Self::Percentages
        } else {
            Self::Unknown
        }
    }

    pub(super) fn to_hint(self) -> Message {
        match self {
            Self::Rounding => "this looks like a rounding error: clip the values to [0, 1]".into(),
            Self::Percentages => "the values look like percentages: divide them by 100".into(),
            Self::Logits => message!["pass ", LOGITS, " if these are logits"],
            Self::Unknown => "convert the values to probabilities".into(),
        }
    }
}
