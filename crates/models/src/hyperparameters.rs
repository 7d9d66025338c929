//! The valid range of each hyperparameter, for both the learners and the model specs.

use outsample_base::InputError;

pub(crate) const DEGREE_RANGE_DESCRIPTION: &str = "an integer from 1 to 100";

pub(crate) fn check_alpha(alpha: f64) -> Result<(), InputError> {
    let is_valid = (0.0..f64::INFINITY).contains(&alpha);
    is_valid.ok_or_else(|| InputError::setting("alpha", alpha, "a finite number, 0 or more"))
}

pub(crate) fn check_c(c: f64) -> Result<(), InputError> {
    (c > 0.0 && c.is_finite()).ok_or_else(|| InputError::setting("c", c, "a finite number above 0"))
}

pub(crate) fn check_degree(degree: usize) -> Result<(), InputError> {
    let is_valid = (1..=100).contains(&degree);
    is_valid.ok_or_else(|| InputError::setting("degree", degree, DEGREE_RANGE_DESCRIPTION))
}
