use std::collections::HashMap;

use crate::hyperparameters::check_degree;
use crate::{Error, Limit, LinearFit, Result};

/// The monomials of the features up to a degree, and the output column of each.
///
/// Terms are numbered in graded lexicographic order, so the first terms are the features.
pub(super) struct PolynomialTerms {
    feature_count: usize,
    /// The terms of degree 2 or more.
    products: Vec<Product>,
    column_by_term: Vec<usize>,
    /// The output columns `[product, lhs, rhs]` for each of `products`.
    product_columns: Vec<[usize; 3]>,
}

/// A term of lower degree times a feature whose index is not below that of any factor of the term.
#[derive(Clone, Copy)]
struct Product {
    term: usize,
    feature: usize,
}

/// Computes the number of terms, C(`feature_count` + `degree`, `degree`) - 1. Overflow saturates.
pub(crate) fn count_polynomial_terms(feature_count: usize, degree: usize) -> usize {
    let update_binomial = |binomial: usize, k| Some(binomial.checked_mul(feature_count + k)? / k);
    (1..=degree).try_fold(1, update_binomial).map_or(usize::MAX, |binomial| binomial - 1)
}

impl PolynomialTerms {
    /// Creates the terms, with the output columns in term order.
    pub(super) fn new(feature_count: usize, degree: usize) -> Result<Self> {
        check_degree(degree)?;
        let term_count = count_polynomial_terms(feature_count, degree);
        Error::check_limit(Limit::Features, term_count)?;
        let mut terms = Self {
            feature_count,
            products: Vec::new(),
            column_by_term: Vec::from_iter(0..term_count),
            product_columns: Vec::new(),
        };
        let mut previous_degree_terms = 0..feature_count;
        for _ in 1..degree {
            for term in previous_degree_terms.clone() {
                let last_factor = terms.get_product(term).map_or(term, |product| product.feature);
                let features = last_factor..feature_count;
                terms.products.extend(features.map(|feature| Product { term, feature }));
            }
            previous_degree_terms = previous_degree_terms.end..feature_count + terms.products.len();
        }
        terms.update_product_columns();
        Ok(terms)
    }

    /// Sorts the output columns by the largest `feature_key` among each term's factors. The sort is
    /// stable, so consecutive features with the same key remain consecutive.
    pub(super) fn sort_columns_by_key(&mut self, feature_key: impl Fn(usize) -> usize) {
        let mut keys = Vec::from_iter((0..self.feature_count).map(feature_key));
        for product in &self.products {
            keys.push(keys[product.term].max(keys[product.feature]));
        }
        let mut term_by_column = Vec::from_iter(0..self.len());
        term_by_column.sort_by_key(|&term| keys[term]);
        for (column, term) in term_by_column.into_iter().enumerate() {
            self.column_by_term[term] = column;
        }
        self.update_product_columns();
    }

    fn update_product_columns(&mut self) {
        let products = self.products.iter().zip(self.feature_count..);
        self.product_columns = products
            .map(|(product, term)| [term, product.term, product.feature])
            .map(|terms| terms.map(|term| self.column_by_term[term]))
            .collect();
    }

    pub(super) fn len(&self) -> usize {
        self.column_by_term.len()
    }

    pub(super) fn get_column(&self, term: usize) -> usize {
        self.column_by_term[term]
    }

    pub(super) fn find_term(&self, column: usize) -> Option<usize> {
        self.column_by_term.iter().position(|&other| other == column)
    }

    /// Returns `None` for a term of degree 1.
    fn get_product(&self, term: usize) -> Option<Product> {
        term.checked_sub(self.feature_count).map(|index| self.products[index])
    }

    /// Computes the product columns of a `row` whose feature columns are set.
    pub(super) fn fill_products(&self, row: &mut [f64]) {
        for &[product, lhs, rhs] in &self.product_columns {
            row[product] = row[lhs] * row[rhs];
        }
    }

    /// Lists the features that `term` is the product of, in descending order.
    pub(super) fn list_factors(&self, mut term: usize) -> Vec<usize> {
        let mut factors = Vec::new();
        while let Some(product) = self.get_product(term) {
            factors.push(product.feature);
            term = product.term;
        }
        factors.push(term);
        factors
    }

    /// Returns the name of each output column, such as `a^2*b`.
    pub(super) fn format_column_names(&self, feature_names: &[String]) -> Vec<String> {
        let format_power = |factors: &[usize]| match factors.len() {
            1 => feature_names[factors[0]].clone(),
            exponent => format!("{}^{exponent}", feature_names[factors[0]]),
        };
        let mut names = vec![String::new(); self.len()];
        for (term, &column) in self.column_by_term.iter().enumerate() {
            let factors = self.list_factors(term);
            let powers = Vec::from_iter(factors.chunk_by(usize::eq).rev().map(format_power));
            names[column] = powers.join("*");
        }
        names
    }

    /// Rewrites a polynomial in `feature - shift` as one in `feature`, by the binomial theorem. The
    /// coefficients of `fit` are in term order.
    pub(super) fn remove_shift(&self, fit: &mut LinearFit, feature: usize, shift: f64) {
        let term_by_factors: HashMap<_, _> =
            (0..self.len()).map(|term| (self.list_factors(term), term)).collect();
        // A term contributes only to terms of lower degree, which the loop has already expanded.
        for term in 0..self.len() {
            let Some(mut contribution) = fit.coefficients[term].value else { continue };
            let mut factors = self.list_factors(term);
            let exponent = factors.iter().filter(|&&factor| factor == feature).count();
            let first_index = factors.partition_point(|&factor| factor > feature);
            for k in 1..=exponent {
                factors.remove(first_index);
                contribution *= -shift * (exponent + 1 - k) as f64 / k as f64;
                match term_by_factors.get(&factors) {
                    Some(&lower_term) => {
                        *fit.coefficients[lower_term].value.get_or_insert(0.0) += contribution;
                    }
                    None => fit.intercept += contribution,
                }
            }
        }
    }
}
