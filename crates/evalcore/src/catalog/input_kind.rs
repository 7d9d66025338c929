//! The kinds of prediction that metrics are computed from.

/// A kind of prediction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum InputKind {
    /// A number for each row.
    Values,
    /// A label for each row.
    Labels,
    /// A score for the positive class, of which only the order matters.
    Scores,
    /// The probability of the positive class, or of each class.
    Probabilities,
    /// A score or probability for each class.
    ClassScores,
    /// A set of labels for each row.
    #[cfg_attr(feature = "serde", serde(rename = "tags"))]
    LabelSets,
    /// A cluster for each row, with the true classes.
    Clusters,
    /// A cluster for each row, with the rows' features.
    Features,
}

impl std::fmt::Display for InputKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Values => "predicted values",
            Self::Labels => "predicted labels",
            Self::Scores => "scores of the positive class",
            Self::Probabilities => "probabilities",
            Self::ClassScores => "a score for each class",
            Self::LabelSets => "sets of labels",
            Self::Clusters => "clusters and true classes",
            Self::Features => "clusters and features",
        })
    }
}
