//! `#[serde(with)]` adapters for floats that may be NaN or infinite, which JSON has no number for.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(expecting = "expected a number, \"NaN\", \"inf\" or \"-inf\"", untagged)]
enum EncodedFloat {
    Finite(f64),
    NonFinite(NonFinite),
}

#[derive(Serialize, Deserialize)]
enum NonFinite {
    NaN,
    #[serde(rename = "inf")]
    Infinity,
    #[serde(rename = "-inf")]
    NegativeInfinity,
}

impl EncodedFloat {
    fn encode(value: f64) -> Self {
        match value {
            f64::INFINITY => Self::NonFinite(NonFinite::Infinity),
            f64::NEG_INFINITY => Self::NonFinite(NonFinite::NegativeInfinity),
            _ if value.is_nan() => Self::NonFinite(NonFinite::NaN),
            _ => Self::Finite(value),
        }
    }

    fn decode(self) -> f64 {
        match self {
            Self::Finite(value) => value,
            Self::NonFinite(NonFinite::NaN) => f64::NAN,
            Self::NonFinite(NonFinite::Infinity) => f64::INFINITY,
            Self::NonFinite(NonFinite::NegativeInfinity) => f64::NEG_INFINITY,
        }
    }
}

pub(crate) fn serialize<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    EncodedFloat::encode(*value).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    EncodedFloat::deserialize(deserializer).map(EncodedFloat::decode)
}

/// The adapter for the optional bounds of an interval.
pub(crate) mod interval {
    use super::{Deserialize, Deserializer, EncodedFloat, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(
        interval: &Option<(f64, f64)>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        interval.map(|(low, high)| [low, high].map(EncodedFloat::encode)).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<(f64, f64)>, D::Error> {
        let bounds = Option::<[EncodedFloat; 2]>::deserialize(deserializer)?;
        Ok(bounds.map(|bounds| bounds.map(EncodedFloat::decode).into()))
    }
}
