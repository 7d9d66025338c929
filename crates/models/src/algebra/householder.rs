//! Householder reflections. They act on a vector that is split into its first element, the head,
//! and the remaining elements, the tail.

use super::dense::{add_matrix_product, view_column_major, view_column_major_mut, view_row_major};
use super::vector::{add_scaled, dot, norm};

/// The reflection `I - tau v vᵀ`. The head of v is 1, and the caller stores its tail.
#[derive(Clone, Copy)]
pub(crate) struct Reflector {
    tau: f64,
}

impl Reflector {
    /// Creates the reflection that maps `(head, tail)` to `(beta, 0)`, as LAPACK's `dlarfg` does.
    /// It overwrites `head` with beta, and `tail` with the tail of v.
    #[inline(always)]
    pub(crate) fn new(head: &mut f64, tail: &mut [f64]) -> Self {
        /// A smaller norm is too close to the subnormal range to divide by.
        const MIN_NORM: f64 = 1e-300;
        let tail_norm = norm(tail);
        if tail_norm < MIN_NORM {
            return Self { tau: 0.0 };
        }
        let beta = -head.hypot(tail_norm).copysign(*head);
        let tau = (beta - *head) / beta;
        let scale = 1.0 / (*head - beta);
        tail.iter_mut().for_each(|value| *value *= scale);
        *head = beta;
        Self { tau }
    }

    /// Reflects the vector `(head, tail)`. `v_tail` is the tail of v.
    #[inline(always)]
    pub(crate) fn apply(self, v_tail: &[f64], head: &mut f64, tail: &mut [f64]) {
        let projection = self.tau * (*head + dot(v_tail, tail));
        *head -= projection;
        add_scaled(tail, -projection, v_tail);
    }
}

/// Applies the `reflectors` of one panel to the trailing columns by matrix products (the compact WY
/// representation of Schreiber and Van Loan, 1989).
///
/// `v_tails` and `trailing` are column-major. `factor_rows` has a row of R for each reflector, which
/// ends with the heads of the trailing columns.
pub(super) fn apply_block_reflector(
    reflectors: &[Reflector],
    v_tails: &[f64],
    factor_rows: &mut [f64],
    trailing: &mut [f64],
) {
    let panel_width = reflectors.len();
    let row_count = v_tails.len() / panel_width;
    let order = factor_rows.len() / panel_width;
    let trailing_width = trailing.len() / row_count;
    let v = view_column_major(v_tails, row_count);
    let mut v_gram = vec![0.0; panel_width * panel_width];
    add_matrix_product(view_column_major_mut(&mut v_gram, panel_width), 1.0, v.transpose(), v);
    let mut projections = vec![0.0; panel_width * trailing_width];
    add_matrix_product(
        view_column_major_mut(&mut projections, trailing_width),
        1.0,
        view_row_major(trailing, row_count),
        v,
    );
    for (index, factor_row) in factor_rows.chunks_exact_mut(order).enumerate() {
        let (previous, current) =
            projections[..(index + 1) * trailing_width].split_at_mut(index * trailing_width);
        let inner_products = &v_gram[index * panel_width..];
        for (product, previous) in inner_products.iter().zip(previous.chunks_exact(trailing_width))
        {
            add_scaled(current, -product, previous);
        }
        for (projection, head) in current.iter_mut().zip(&mut factor_row[order - trailing_width..])
        {
            *projection = reflectors[index].tau * (*head + *projection);
            *head -= *projection;
        }
    }
    let projections = view_row_major(&projections, trailing_width);
    add_matrix_product(view_column_major_mut(trailing, row_count), -1.0, v, projections);
}
