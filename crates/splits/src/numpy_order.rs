//! The order of `numpy.unique`, by which scikit-learn numbers groups and strata.

use outsample_base::{Encoded, InputError};

use crate::error::Result;

/// The data type that NumPy would have for labels that are given as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelType {
    /// Strings, even if they consist of digits, as in a string column of a Parquet file.
    Text,
    /// Numbers if every label parses as one, and otherwise strings, as in a column of a CSV file.
    Inferred,
}

/// Renumbers a dictionary-encoded column in the order of `numpy.unique`: numbers by value, and
/// strings by code point. `names[codes[row]]` is the label of `row`.
///
/// With [`Seed::numpy`](crate::Seed::numpy), the splits depend on the order of the groups and
/// strata. Integer and string labels that are passed directly to [`Rows`](crate::Rows) already
/// have NumPy's order. Different names for one number, such as `1` and `1.0`, remain distinct.
///
/// # Errors
///
/// If a code is not an index into `names`.
///
/// ```
/// use splits::{LabelType, sort_labels_like_numpy};
///
/// let names = vec!["10".to_owned(), "9".to_owned(), "-0.5".to_owned()];
/// let sorted = sort_labels_like_numpy(names, &[0, 1, 1, 2], LabelType::Inferred)?;
/// assert_eq!(sorted.labels, ["-0.5", "9", "10"]);
/// assert_eq!(sorted.codes, [2, 1, 1, 0]);
/// # Ok::<(), splits::Error>(())
/// ```
pub fn sort_labels_like_numpy(
    mut names: Vec<String>,
    codes: &[u32],
    label_type: LabelType,
) -> Result<Encoded<String>> {
    InputError::check_codes("codes", codes, names.len(), "less than the number of names")?;
    let numbers: Option<Vec<Number>> = match label_type {
        LabelType::Text => None,
        LabelType::Inferred => names.iter().map(|name| Number::parse(name)).collect(),
    };
    let mut order = Vec::from_iter(0..names.len());
    // The byte order of UTF-8 is the order of its code points.
    order.sort_by_key(|&code| &names[code]);
    if let Some(numbers) = numbers {
        order.sort_by(|&lhs, &rhs| numbers[lhs].compare(numbers[rhs]));
    }
    let mut ranks = vec![0; names.len()];
    for (&code, rank) in order.iter().zip(0..) {
        ranks[code] = rank;
    }
    Ok(Encoded {
        labels: order.iter().map(|&code| std::mem::take(&mut names[code])).collect(),
        codes: codes.iter().map(|&code| ranks[code as usize]).collect(),
    })
}

#[derive(Clone, Copy)]
struct Number {
    float: f64,
    /// Orders integers above 2⁵³, such as 64-bit identifiers, that round to the same `float`.
    integer: Option<i128>,
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        Some(Self { float: text.parse().ok()?, integer: text.parse().ok() })
    }

    fn compare(self, other: Self) -> std::cmp::Ordering {
        self.float.total_cmp(&other.float).then(self.integer.cmp(&other.integer))
    }
}
