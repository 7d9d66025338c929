use crate::FloatColumn;

/// An invalid argument. Row and column indices start at 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// There are no rows, or none with a weight above 0.
    #[error("`{argument}` has no rows")]
    Empty {
        /// The argument's name.
        argument: &'static str,
    },
    /// Two columns differ in length.
    #[error("`{argument}` has {found} rows but {expected} were expected")]
    Length {
        /// The argument's name.
        argument: &'static str,
        /// Its length.
        found: usize,
        /// The length of the other columns.
        expected: usize,
    },
    /// One value of a column or a matrix is not allowed.
    #[error("`{argument}` contains {value} at row {row}{}: it must be {expected}", format_column_suffix(*.column))]
    Value {
        /// The argument's name.
        argument: &'static str,
        /// The value's row.
        row: usize,
        /// The value's column, in a matrix.
        column: Option<usize>,
        /// The value.
        value: f64,
        /// What is allowed, such as "a finite number".
        expected: &'static str,
    },
    /// A setting is not allowed.
    #[error("`{argument}` is {value}: it must be {expected}")]
    Setting {
        /// The setting's name.
        argument: &'static str,
        /// Its value.
        value: String,
        /// What is allowed.
        expected: String,
    },
}

fn format_column_suffix(column: Option<usize>) -> String {
    column.map(|column| format!(", column {column}")).unwrap_or_default()
}

impl InputError {
    /// Creates an [`InputError::Setting`] for a parameter whose `value` is not what was `expected`.
    pub fn setting(argument: &'static str, value: impl ToString, expected: impl ToString) -> Self {
        Self::Setting { argument, value: value.to_string(), expected: expected.to_string() }
    }

    /// Checks that a column is as long as the others.
    ///
    /// # Errors
    ///
    /// [`InputError::Length`] if it is not.
    #[inline]
    pub fn check_length(argument: &'static str, found: usize, expected: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Length { argument, found, expected }) }
    }

    /// Checks that every value satisfies `is_valid`. `expected` describes the valid values.
    ///
    /// # Errors
    ///
    /// [`InputError::Value`] for the first that is not.
    pub fn check_values(
        argument: &'static str,
        values: FloatColumn<'_>,
        expected: &'static str,
        is_valid: impl Fn(f64) -> bool,
    ) -> Result<(), Self> {
        // A scan without an early exit vectorizes; the invalid row is located only after it fails.
        let scan = |values: &[f64]| values.iter().fold(true, |all, &value| all & is_valid(value));
        if values.as_slice().is_some_and(scan) {
            return Ok(());
        }
        values.iter().position(|value| !is_valid(value)).map_or(Ok(()), |row| {
            Err(Self::Value { argument, row, column: None, value: values.at(row), expected })
        })
    }

    /// Checks that every value is finite.
    ///
    /// # Errors
    ///
    /// [`InputError::Value`] for the first that is not.
    pub fn check_finite(argument: &'static str, values: FloatColumn<'_>) -> Result<(), Self> {
        Self::check_values(argument, values, "a finite number", f64::is_finite)
    }

    /// Checks that every index in `rows` is less than `row_count`.
    ///
    /// # Errors
    ///
    /// [`InputError::Value`] for the first that is not.
    pub fn check_rows(
        argument: &'static str,
        rows: &[usize],
        row_count: usize,
    ) -> Result<(), Self> {
        rows.iter().position(|&row| row >= row_count).map_or(Ok(()), |row| {
            let expected = "less than the number of rows";
            Err(Self::Value { argument, row, column: None, value: rows[row] as f64, expected })
        })
    }

    /// Checks that every code is less than `class_count`. `expected` describes the valid codes.
    ///
    /// # Errors
    ///
    /// [`InputError::Value`] for the first that is not.
    pub fn check_codes(
        argument: &'static str,
        codes: &[u32],
        class_count: usize,
        expected: &'static str,
    ) -> Result<(), Self> {
        codes.iter().position(|&code| code as usize >= class_count).map_or(Ok(()), |row| {
            Err(Self::Value { argument, row, column: None, value: codes[row].into(), expected })
        })
    }

    /// Checks that each of `row_count` rows has a finite weight of 0 or more.
    ///
    /// # Errors
    ///
    /// If the length differs, or for the first weight that is negative or not finite.
    pub fn check_weights(weights: FloatColumn<'_>, row_count: usize) -> Result<(), Self> {
        Self::check_length("weights", weights.len(), row_count)?;
        let is_valid = |weight| (0.0..f64::INFINITY).contains(&weight);
        Self::check_values("weights", weights, "a finite number, 0 or more", is_valid)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn value_error_names_the_argument_and_row() {
        let error = InputError::check_weights(FloatColumn::new(&[1.0, -0.5]), 2).unwrap_err();
        assert_eq!(
            error.to_string(),
            "`weights` contains -0.5 at row 1: it must be a finite number, 0 or more"
        );
    }
}
