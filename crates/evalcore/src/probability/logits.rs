//! Conversions from logits to probabilities and their logarithms, without overflow.

use ndarray::ArrayRef2;
use outsample_base::Real;

/// Computes the probability whose log-odds are `logit`: `1 / (1 + exp(-logit))`.
#[inline]
pub fn sigmoid(logit: f64) -> f64 {
    let exp_negative_abs = (-logit.abs()).exp();
    (if logit < 0.0 { exp_negative_abs } else { 1.0 }) / (1.0 + exp_negative_abs)
}

/// Replaces one row's `logits` with their softmax.
///
/// ```
/// let mut row = [1000.0, 1000.0, f64::NEG_INFINITY];
/// evalcore::probability::softmax(&mut row);
/// assert_eq!(row, [0.5, 0.5, 0.0]);
/// ```
pub fn softmax(logits: &mut [f64]) {
    let (_, max) = find_max(&*logits);
    logits.iter_mut().for_each(|logit| *logit = (-distance_to_max(*logit, max)).exp());
    let total: f64 = logits.iter().sum();
    logits.iter_mut().for_each(|probability| *probability /= total);
}

/// Replaces one row's `logits` with keys that order rows as the softmax does. A confident model's
/// probabilities all round to 1, so one above 0.5 is replaced with its odds plus 1.
pub(super) fn to_softmax_sort_keys(logits: &mut [f64]) {
    let (max_index, _) = find_max(&*logits);
    softmax(logits);
    let others: f64 = logits[..max_index].iter().chain(&logits[max_index + 1..]).sum();
    if others < logits[max_index] {
        logits[max_index] = 1.0 / others;
    }
}

/// Computes `-ln softmax(logits)[class]`, at full precision also for probabilities near 0 or 1.
#[inline]
pub(super) fn cross_entropy_from_logits(logits: &[f64], class: usize) -> f64 {
    let (max_index, max) = find_max(logits);
    let others = logits[..max_index].iter().chain(&logits[max_index + 1..]);
    let others: f64 = others.map(|&logit| (-distance_to_max(logit, max)).exp()).sum();
    distance_to_max(logits[class], max) + others.ln_1p()
}

/// Computes `max - logit`, which is 0 also if both are the same infinity.
#[inline]
fn distance_to_max(logit: f64, max: f64) -> f64 {
    if logit == max { 0.0 } else { max - logit }
}

#[inline]
pub(super) fn find_max<'a, T: Real>(values: impl IntoIterator<Item = &'a T>) -> (usize, f64) {
    let values = values.into_iter().map(|&value| value.into()).enumerate();
    values.fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

/// Returns the column index of each row's highest score, the first on a tie.
pub fn argmax_rows<T: Real>(scores: &ArrayRef2<T>) -> Vec<u32> {
    scores.outer_iter().map(|row| find_max(row).0 as u32).collect()
}

/// Computes the log-odds of `class` from a row's `logits`. Unlike its probability, they do not
/// saturate.
pub(crate) fn compute_log_odds(mut logits: Vec<f64>, class: usize) -> f64 {
    let class_logit = logits.swap_remove(class);
    let (_, max) = find_max(&logits);
    let other_terms = logits.into_iter().map(|logit| (-distance_to_max(logit, max)).exp());
    -distance_to_max(class_logit, max) - other_terms.sum::<f64>().ln()
}
