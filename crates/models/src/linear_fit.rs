/// The coefficients of a linear regression, in the units of the expanded, unscaled features.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LinearFit {
    /// The prediction when every feature is 0.
    pub intercept: f64,
    /// One coefficient for each expanded feature, in order. Serialised as a map from name to value.
    #[cfg_attr(feature = "serde", serde(with = "coefficient_map"))]
    pub coefficients: Vec<Coefficient>,
    /// The number of linearly independent features, not counting the intercept.
    pub rank: usize,
}

/// One term of a [`LinearFit`].
#[derive(Clone, Debug, PartialEq)]
pub struct Coefficient {
    /// The feature's name, such as `a`, `a^2`, `a*b` or `town=east`.
    pub name: String,
    /// `None` if the feature is redundant: a linear combination of the intercept and other features.
    pub value: Option<f64>,
}

impl LinearFit {
    /// Returns the names of the redundant features.
    pub fn redundant_features(&self) -> impl Iterator<Item = &str> {
        self.coefficients.iter().filter(|term| term.value.is_none()).map(|term| &*term.name)
    }
}

/// Converts between a list of coefficients and a map that keeps their order.
#[cfg(feature = "serde")]
mod coefficient_map {
    use std::fmt;

    use serde::de::{MapAccess, Visitor};
    use serde::{Deserializer, Serializer};

    use super::Coefficient;

    pub(super) fn serialize<S: Serializer>(
        coefficients: &[Coefficient],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(coefficients.iter().map(|term| (&term.name, term.value)))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<Coefficient>, D::Error> {
        deserializer.deserialize_map(CoefficientVisitor)
    }

    struct CoefficientVisitor;

    impl<'de> Visitor<'de> for CoefficientVisitor {
        type Value = Vec<Coefficient>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a map from feature names to coefficients")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut coefficients = Vec::new();
            while let Some((name, value)) = map.next_entry()? {
                coefficients.push(Coefficient { name, value });
            }
            Ok(coefficients)
        }
    }
}
