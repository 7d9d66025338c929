use std::array::from_fn;

use fearless_simd::{Level, dispatch};

/// The number of independent accumulators, which lets a reduction compile to SIMD instructions.
const LANE_COUNT: usize = 8;

/// Runs `kernel`, compiled for the SIMD level of this processor. It must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_simd<R>(kernel: impl FnOnce() -> R) -> R {
    dispatch!(Level::new(), _ => kernel())
}

/// Applies `map` to each row of `columns`, up to the length of the first column, and reduces the
/// results with `combine`, starting from 0.
#[inline(always)]
fn map_reduce<const N: usize>(
    columns: [&[f64]; N],
    map: impl Fn([f64; N]) -> f64,
    combine: impl Fn(f64, f64) -> f64,
) -> f64 {
    let row_count = columns[0].len();
    let chunk_count = row_count / LANE_COUNT;
    let remainder = (chunk_count * LANE_COUNT..row_count)
        .map(|row| map(from_fn(|column| columns[column][row])));
    if row_count < LANE_COUNT {
        return remainder.fold(0.0, combine);
    }
    let chunks: [&[[f64; LANE_COUNT]]; N] =
        from_fn(|column| &columns[column].as_chunks().0[..chunk_count]);
    let mut lanes = [0.0; LANE_COUNT];
    #[expect(clippy::needless_range_loop, reason = "the index applies to every column")]
    for chunk in 0..chunk_count {
        for lane in 0..LANE_COUNT {
            lanes[lane] = combine(lanes[lane], map(from_fn(|column| chunks[column][chunk][lane])));
        }
    }
    let lanes: [f64; 4] = from_fn(|lane| combine(lanes[lane], lanes[lane + 4]));
    let reduced = combine(combine(lanes[0], lanes[2]), combine(lanes[1], lanes[3]));
    remainder.fold(reduced, combine)
}

#[inline(always)]
pub(crate) fn dot(lhs: &[f64], rhs: &[f64]) -> f64 {
    sum_terms([lhs, rhs], |[lhs, rhs]| lhs * rhs)
}

/// Sums `compute_term` over the rows of `columns`.
#[inline(always)]
pub(crate) fn sum_terms<const N: usize>(
    columns: [&[f64]; N],
    compute_term: impl Fn([f64; N]) -> f64,
) -> f64 {
    map_reduce(columns, compute_term, |lhs, rhs| lhs + rhs)
}

#[inline(always)]
pub(crate) fn sum(values: &[f64]) -> f64 {
    sum_terms([values], |[value]| value)
}

/// Returns the maximum of `values`, or 0 if none is positive.
#[inline(always)]
pub(crate) fn max_or_zero(values: &[f64]) -> f64 {
    map_reduce([values], |[value]| value, |max, value| if value > max { value } else { max })
}

/// Computes the Euclidean norm, with rescaling if the squares would overflow or underflow.
#[inline(always)]
pub(crate) fn norm(values: &[f64]) -> f64 {
    let sum_of_squares = dot(values, values);
    if (1e-280..1e280).contains(&sum_of_squares) || sum_of_squares.is_nan() {
        return sum_of_squares.sqrt();
    }
    let scale = values.iter().fold(f64::MIN_POSITIVE, |max, value| max.max(value.abs()));
    scale * values.iter().map(|value| (value / scale).powi(2)).sum::<f64>().sqrt()
}

/// Computes `output += scale * values`.
#[inline(always)]
pub(crate) fn add_scaled(output: &mut [f64], scale: f64, values: &[f64]) {
    for (output, value) in output.iter_mut().zip(values) {
        *output += scale * value;
    }
}

/// Computes the element-wise sum of `vectors` of equal length, in order.
pub(crate) fn sum_vectors(vectors: impl IntoIterator<Item = Vec<f64>>) -> Vec<f64> {
    let add_vector = |mut total: Vec<f64>, vector: Vec<f64>| {
        add_scaled(&mut total, 1.0, &vector);
        total
    };
    vectors.into_iter().reduce(add_vector).unwrap_or_default()
}
