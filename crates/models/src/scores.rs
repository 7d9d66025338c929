use ndarray::Array2;

/// A classifier's scores, with a row for each example and a column for each class code.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Scores {
    /// The scores. A higher score means a more likely class.
    pub values: Array2<f64>,
    /// Whether each row holds probabilities that sum to 1.
    pub are_probabilities: bool,
}

impl Scores {
    /// Creates scores that are class probabilities.
    pub fn from_probabilities(values: Array2<f64>) -> Self {
        Self { values, are_probabilities: true }
    }

    /// Creates scores that only rank, such as the decision values of an SVM.
    pub fn from_decision_values(values: Array2<f64>) -> Self {
        Self { values, are_probabilities: false }
    }

    /// Returns the class with the highest score in each row, the first on a tie.
    pub fn to_labels(&self) -> Vec<u32> {
        self.values.outer_iter().map(|row| argmax(row.iter().copied()) as u32).collect()
    }
}

/// Returns the index of the first maximum.
pub(crate) fn argmax(values: impl IntoIterator<Item = f64>) -> usize {
    let keep_max = |max: (usize, f64), next: (usize, f64)| if next.1 > max.1 { next } else { max };
    values.into_iter().enumerate().fold((0, f64::NEG_INFINITY), keep_max).0
}
