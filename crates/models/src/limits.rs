use std::fmt;

/// The number of `f64` values in 2 GiB.
const MAX_ARRAY_LEN: usize = 1 << 28;

/// A size limit, checked before any large allocation. It displays as its value and its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The number of features after one-hot encoding and polynomial expansion.
    Features,
    /// The smaller of the row count and the feature count: solvers factor a matrix of that order.
    MatrixOrder,
    /// Rows × columns of a matrix to which a pipeline adds columns.
    ExpandedValues,
    /// The number of classes in the training set of a linear classifier.
    Classes,
    /// Rows × classes.
    ClassScores,
    /// Classes × features² for logistic regression; pairs of classes × features for the SVM.
    ClassParameters,
}

impl Limit {
    /// Returns the largest allowed size.
    pub const fn max_size(self) -> usize {
        match self {
            Self::Features => 100_000,
            Self::MatrixOrder => 5_000,
            Self::Classes => 1_000,
            Self::ExpandedValues | Self::ClassScores | Self::ClassParameters => MAX_ARRAY_LEN,
        }
    }

    pub(crate) fn depends_on_feature_count(self) -> bool {
        match self {
            Self::Features | Self::MatrixOrder | Self::ExpandedValues | Self::ClassParameters => {
                true
            }
            Self::Classes | Self::ClassScores => false,
        }
    }

    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Self::Features | Self::MatrixOrder | Self::ExpandedValues => {
                "lower `degree`, or exclude features, especially those with many levels"
            }
            Self::Classes | Self::ClassScores => {
                "merge rare classes, or use a regression model if the target is continuous"
            }
            Self::ClassParameters => "merge rare classes, lower `degree`, or exclude features",
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self {
            Self::Features => "expanded features",
            Self::MatrixOrder => "for the smaller of the row count and the expanded feature count",
            Self::ExpandedValues => "values in the expanded feature matrix",
            Self::Classes => "classes",
            Self::ClassScores => "class scores (rows times classes)",
            Self::ClassParameters => "values in its per-class matrices",
        };
        write!(formatter, "{} {unit}", self.max_size())
    }
}
