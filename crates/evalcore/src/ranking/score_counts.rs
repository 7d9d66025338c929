//! The rows that share one score.

/// One distinct score, with the weight of the rows that have it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ScoreCounts {
    /// The score.
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub score: f64,
    /// The weight of its positive rows.
    pub positives: f64,
    /// The weight of its negative rows.
    pub negatives: f64,
}
