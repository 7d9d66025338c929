//! Serializes an `f64` that may not be finite. JSON has no such numbers, so human-readable formats
//! store them as the strings `inf`, `-inf` and `NaN`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn serialize<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.is_finite() || !serializer.is_human_readable() {
        serializer.serialize_f64(*value)
    } else {
        serializer.collect_str(value)
    }
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a number, or the string inf, -inf or NaN")]
    enum Representation {
        Number(f64),
        Text(String),
    }
    if !deserializer.is_human_readable() {
        return f64::deserialize(deserializer);
    }
    match Representation::deserialize(deserializer)? {
        Representation::Number(value) => Ok(value),
        Representation::Text(text) => text.parse().map_err(D::Error::custom),
    }
}

/// The same for a `Vec<f64>`.
pub(crate) mod vec {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Float(#[serde(with = "super")] f64);

    pub(crate) fn serialize<S: Serializer>(
        values: &[f64],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(values.iter().copied().map(Float))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<f64>, D::Error> {
        Ok(Vec::<Float>::deserialize(deserializer)?.into_iter().map(|Float(value)| value).collect())
    }
}
