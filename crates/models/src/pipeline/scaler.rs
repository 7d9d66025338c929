use ndarray::{Array2, ArrayView2, Axis};

use super::row_update::update_rows;
use crate::algebra::add_scaled;
use crate::centring::{SystematicSample, select_scale};
use crate::{LinearFit, Task, Training};

/// Standardises each column by its weighted training mean and population standard deviation.
pub(super) struct Scaler {
    means: Vec<f64>,
    /// The standard deviation of each column, or 1 for a constant column.
    scales: Vec<f64>,
}

impl Scaler {
    /// Fits the scaler to `rows` of the row-major `features`, with the weights of `data`.
    pub(super) fn fit<T: Task>(
        data: &Training<'_, T>,
        rows: &[usize],
        features: ArrayView2<'_, f64>,
    ) -> Self {
        let total_weight: f64 = rows.iter().map(|&row| data.weight(row)).sum();
        let weighted_rows = rows.iter().map(|&row| {
            let values = features.index_axis_move(Axis(0), row).to_slice();
            (data.weight(row) / total_weight, values.expect("the matrix is row-major"))
        });

        let centre = SystematicSample::new(data, rows).compute_centre(features);
        let mut mean_offsets = vec![0.0; features.ncols()];
        let mut max_deviations = vec![f64::MIN_POSITIVE; features.ncols()];
        for (weight, values) in weighted_rows.clone() {
            for ((value, centre), (mean_offset, max_deviation)) in
                values.iter().zip(&centre).zip(mean_offsets.iter_mut().zip(&mut max_deviations))
            {
                *mean_offset += weight * (value - centre);
                *max_deviation = max_deviation.max((value - centre).abs());
            }
        }
        let mut means = centre;
        add_scaled(&mut means, 1.0, &mean_offsets);

        // Dividing by the largest deviation keeps the squares from overflowing or underflowing.
        let mut relative_variances = vec![0.0; features.ncols()];
        for (weight, values) in weighted_rows {
            for ((value, mean), (variance, max_deviation)) in
                values.iter().zip(&means).zip(relative_variances.iter_mut().zip(&max_deviations))
            {
                *variance += weight * ((value - mean) / max_deviation).powi(2);
            }
        }
        let compute_scale = |column: usize| {
            select_scale(relative_variances[column].sqrt() * max_deviations[column], means[column])
        };
        let scales = (0..means.len()).map(compute_scale).collect();
        Self { means, scales }
    }

    pub(super) fn transform(&self, features: &mut Array2<f64>) {
        update_rows(features, |_, values| {
            for ((value, mean), scale) in values.iter_mut().zip(&self.means).zip(&self.scales) {
                *value = (*value - mean) / scale;
            }
        });
    }

    /// Converts a `fit` to the standardised columns into one in their original units.
    pub(super) fn inverse_transform_fit(&self, fit: &mut LinearFit) {
        let terms = fit.coefficients.iter_mut().zip(&self.means).zip(&self.scales);
        for ((coefficient, mean), scale) in terms {
            if let Some(value) = &mut coefficient.value {
                *value /= scale;
                fit.intercept -= *value * mean;
            }
        }
    }
}
