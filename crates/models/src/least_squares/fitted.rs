use ndarray::ArrayView2;

use crate::affine::AffineMap;
use crate::algebra::dot;
use crate::row_selection::RowSelection;
use crate::{Coefficient, LinearFit, Model, Regression, Result};

pub(super) struct LinearRegressor {
    pub(super) function: AffineMap,
    /// The prediction at the origin. It is refined separately: deriving it from `function` can cancel.
    pub(super) intercept: f64,
    /// Whether each feature has a coefficient, which a redundant feature does not.
    has_coefficient: Vec<bool>,
}

impl LinearRegressor {
    pub(super) fn new(function: AffineMap, has_coefficient: Vec<bool>) -> Self {
        let intercept = function.parameters[0] - dot(&function.centre, &function.parameters[1..]);
        Self { function, intercept, has_coefficient }
    }

    pub(super) fn get_coefficient(&self, feature: usize) -> Option<f64> {
        self.has_coefficient[feature].then(|| self.function.parameters[feature + 1])
    }

    pub(super) fn is_finite(&self) -> bool {
        self.intercept.is_finite() && self.function.parameters.iter().all(|value| value.is_finite())
    }

    fn predict_selection(&self, selection: RowSelection<'_>) -> Result<Vec<f64>> {
        self.function.evaluate(selection, 1, |value, prediction| prediction[0] = value[0])
    }
}

impl Model for LinearRegressor {
    type Task = Regression;

    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<f64>> {
        self.predict_selection(RowSelection::all(features))
    }

    fn predict_rows(&self, features: ArrayView2<'_, f64>, rows: &[usize]) -> Result<Vec<f64>> {
        self.predict_selection(RowSelection::from_indices(features, rows)?)
    }

    fn linear_fit(&self, names: &[String]) -> Option<LinearFit> {
        let to_coefficient = |(feature, name): (usize, &String)| Coefficient {
            name: name.clone(),
            value: self.get_coefficient(feature),
        };
        (names.len() == self.has_coefficient.len()).then(|| LinearFit {
            intercept: self.intercept,
            coefficients: names.iter().enumerate().map(to_coefficient).collect(),
            rank: self.has_coefficient.iter().filter(|&&has_coefficient| has_coefficient).count(),
        })
    }
}
