use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::sync::Arc;

use ndarray::{Array2, ArrayView1, ArrayView2};
use outsample_base::InputError;

use super::one_hot::OneHotEncoder;
use super::polynomial::PolynomialTerms;
use super::row_update::update_rows;
use crate::feature_errors::invalid_feature_error;
use crate::{Error, Learner, Limit, LinearFit, Result, Task, Training};

/// The level names of each categorical column.
pub(super) type LevelsByColumn = BTreeMap<usize, Arc<[String]>>;

/// The fitted one-hot and polynomial steps.
///
/// One-hot encoding turns the input columns into features. The terms are the features and their
/// products, and each term is one output column.
pub(super) struct Expansion {
    /// The encoder of each input column, or `None` for a numeric column.
    pub(super) encoders: Vec<Option<OneHotEncoder>>,
    /// The value that is subtracted from each input column before its powers are computed.
    shifts: Vec<f64>,
    /// The input column of each feature.
    input_by_feature: Vec<usize>,
    terms: PolynomialTerms,
}

impl Expansion {
    /// Fits the steps to `rows` of `data`, with the shifts and the term order that suit `learner`.
    pub(super) fn fit<T: Task>(
        learner: &dyn Learner<Task = T>,
        data: &Training<'_, T>,
        rows: &[usize],
        levels: &LevelsByColumn,
        degree: usize,
    ) -> Result<Self> {
        let input_count = data.features().ncols();
        if let Some((column, _)) = levels.range(input_count..).next() {
            let expected = format!("below {input_count}, the number of features");
            return Err(InputError::setting("column", column, expected).into());
        }
        Error::check_limit(Limit::Features, input_count)?;
        let fit_encoder = |column| {
            let names = levels.get(&column).cloned();
            names.map(|names| OneHotEncoder::fit(data, rows, column, names)).transpose()
        };
        let encoders: Vec<_> = (0..input_count).map(fit_encoder).collect::<Result<_>>()?;
        let input_by_feature: Vec<usize> = (encoders.iter().enumerate())
            .flat_map(|(input, encoder)| repeat_n(input, count_features(encoder)))
            .collect();

        let attribute_error = |error| attribute_limit(error, &encoders);
        let mut terms =
            PolynomialTerms::new(input_by_feature.len(), degree).map_err(attribute_error)?;
        if terms.len() > input_count {
            let value_count = data.row_count().saturating_mul(terms.len());
            Error::check_limit(Limit::ExpandedValues, value_count).map_err(attribute_error)?;
        }
        if learner.drops_redundant_columns() {
            // The indicators of a category with many levels can span any other column, so they go
            // last. The declared level count, unlike the observed one, is the same in every split.
            terms.sort_columns_by_key(|feature| {
                encoders[input_by_feature[feature]].as_ref().map_or(0, OneHotEncoder::level_count)
            });
        }

        let can_shift = learner.is_scale_invariant() && degree > 1;
        let shifts = (encoders.iter().zip(data.features().columns()))
            .map(|(encoder, values)| match encoder {
                None if can_shift => select_shift(rows.iter().map(|&row| values[row]), degree),
                _ => 0.0,
            })
            .collect();
        Ok(Self { encoders, shifts, input_by_feature, terms })
    }

    pub(super) fn output_count(&self) -> usize {
        self.terms.len()
    }

    /// Expands `rows` of `features`. Invalid input gives non-finite output: see [`Self::check_row`].
    pub(super) fn transform(&self, features: ArrayView2<'_, f64>, rows: &[usize]) -> Array2<f64> {
        let mut expanded = Array2::zeros((rows.len(), self.output_count()));
        let first_columns = self.list_first_output_columns();
        update_rows(&mut expanded, |index, output| {
            let values = features.row(rows[index]);
            for (input, (encoder, &column)) in self.encoders.iter().zip(&first_columns).enumerate()
            {
                match encoder {
                    Some(encoder) => encoder.encode(values[input], &mut output[column..]),
                    None => output[column] = values[input] - self.shifts[input],
                }
            }
            self.terms.fill_products(output);
        });
        expanded
    }

    /// Returns the output column of each input's first feature. Its other features follow that one.
    fn list_first_output_columns(&self) -> Vec<usize> {
        let find_first_feature =
            |input| self.input_by_feature.partition_point(|&other| other < input);
        (0..self.encoders.len())
            .map(|input| self.terms.get_column(find_first_feature(input)))
            .collect()
    }

    /// Checks that `expanded`, the expansion of `row` of `features`, is finite.
    pub(super) fn check_row(
        &self,
        features: ArrayView2<'_, f64>,
        row: usize,
        expanded: ArrayView1<'_, f64>,
    ) -> Result<()> {
        let is_finite = expanded.fold(true, |all, value| all & value.is_finite());
        is_finite.ok_or_else(|| self.diagnose_row(features, row))
    }

    fn diagnose_row(&self, features: ArrayView2<'_, f64>, row: usize) -> Error {
        let values = features.row(row);
        for (column, (encoder, &value)) in self.encoders.iter().zip(values).enumerate() {
            match encoder {
                Some(encoder) if encoder.parse_level(value).is_none() => {
                    return OneHotEncoder::invalid_level_error(features, row, column);
                }
                None if !value.is_finite() => {
                    return invalid_feature_error(features, row, column, "a finite number");
                }
                _ => {}
            }
        }
        let numeric_columns = (0..values.len()).filter(|&column| self.encoders[column].is_none());
        let column =
            numeric_columns.max_by(|&lhs, &rhs| values[lhs].abs().total_cmp(&values[rhs].abs()));
        Error::Overflow { quantity: "a polynomial feature", column }
    }

    /// Converts an `error` about the expanded matrix into one about the input columns.
    pub(super) fn attribute_to_input_column(&self, error: Error) -> Error {
        let error = error.map_feature_column(|column| {
            let inputs = self.terms.list_factors(self.terms.find_term(column)?);
            let mut inputs = inputs.iter().map(|&feature| self.input_by_feature[feature]);
            let first = inputs.next()?;
            inputs.all(|input| input == first).then_some(first)
        });
        attribute_limit(error, &self.encoders)
    }

    /// Returns the name of each output column, given the name of each input column.
    pub(super) fn format_output_names(&self, input_names: &[String]) -> Vec<String> {
        let mut feature_names = Vec::new();
        for (name, encoder) in input_names.iter().zip(&self.encoders) {
            match encoder {
                Some(encoder) => feature_names
                    .extend(encoder.observed_level_names().map(|level| format!("{name}={level}"))),
                None => feature_names.push(name.clone()),
            }
        }
        self.terms.format_column_names(&feature_names)
    }

    /// Converts a `fit` to the output columns into one of the unshifted inputs, with its coefficients
    /// in term order. Returns `None` if it has too few coefficients.
    pub(super) fn inverse_transform_fit(&self, fit: LinearFit) -> Option<LinearFit> {
        let get_coefficient = |term| fit.coefficients.get(self.terms.get_column(term)).cloned();
        let coefficients = (0..self.terms.len()).map(get_coefficient).collect::<Option<_>>()?;
        let mut fit = LinearFit { coefficients, ..fit };
        for (feature, &input) in self.input_by_feature.iter().enumerate() {
            if self.shifts[input] != 0.0 {
                self.terms.remove_shift(&mut fit, feature, self.shifts[input]);
            }
        }
        Some(fit)
    }
}

/// Returns the number of features that an input column with this `encoder` becomes.
fn count_features(encoder: &Option<OneHotEncoder>) -> usize {
    encoder.as_ref().map_or(1, OneHotEncoder::indicator_count)
}

fn attribute_limit(error: Error, encoders: &[Option<OneHotEncoder>]) -> Error {
    let indicator_counts =
        encoders.iter().map(|encoder| encoder.as_ref().map(OneHotEncoder::indicator_count));
    error.attribute_to_widest_category(indicator_counts)
}

/// Returns the minimum of `values` if their offset from 0 is large relative to their range, and
/// otherwise 0. The powers of such a column, a timestamp for example, are collinear up to rounding.
fn select_shift(values: impl Iterator<Item = f64>, degree: usize) -> f64 {
    /// The largest factor by which the offset may amplify rounding error.
    const MAX_AMPLIFICATION: f64 = 1e5;
    let (min, max) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), value| {
        (min.min(value), max.max(value))
    });
    let amplification = (min.abs().min(max.abs()) / (max - min)).powi(degree as i32);
    if min < max && amplification > MAX_AMPLIFICATION { min } else { 0.0 }
}
