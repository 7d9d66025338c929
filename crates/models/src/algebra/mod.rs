//! The linear algebra of the solvers. Every function is single-threaded.

mod dense;
mod dot_products;
mod householder;
mod triangular_factor;
mod vector;

pub(crate) use dense::{
    add_gram_matrix, add_matrix_product, transpose, view_column_major, view_column_major_mut,
    view_row_major,
};
pub(crate) use dot_products::compute_dot_products;
pub(crate) use householder::Reflector;
pub(crate) use triangular_factor::TriangularFactor;
pub(crate) use vector::{
    add_scaled, dot, max_or_zero, norm, sum, sum_terms, sum_vectors, with_simd,
};
