use ndarray::ArrayView2;
use outsample_base::parallel;

use crate::algebra::{
    add_matrix_product, sum_terms, view_column_major, view_column_major_mut, view_row_major,
    with_simd,
};
use crate::centring::fill_design_block;
use crate::feature_errors::diagnose_non_finite;
use crate::row_selection::RowSelection;
use crate::{Error, Result};

/// The approximate number of values in a block of rows, which fits in the L1 cache.
const VALUES_PER_BLOCK: usize = 4096;

const BLOCKS_PER_TASK: usize = 32;

/// One or more functions `intercept + coefficients · (x - centre)`: the parameters of a linear model.
pub(crate) struct AffineMap {
    pub(crate) centre: Vec<f64>,
    /// For each function in turn, its intercept followed by its coefficients.
    pub(crate) parameters: Vec<f64>,
}

impl AffineMap {
    /// Evaluates the functions at each selected row. `write_outputs` converts the function values
    /// of one row into its `output_width` outputs.
    pub(crate) fn evaluate<T: Clone + Default + Send>(
        &self,
        selection: RowSelection<'_>,
        output_width: usize,
        write_outputs: impl Fn(&[f64], &mut [T]) + Sync,
    ) -> Result<Vec<T>> {
        let features = selection.features;
        Error::check_column_count("features", features.ncols(), self.centre.len())?;
        let function_count = self.function_count();
        let rows_per_block = (VALUES_PER_BLOCK / self.term_count().max(function_count)).max(8);
        let rows_per_task = BLOCKS_PER_TASK * rows_per_block;

        let mut outputs = vec![T::default(); selection.len() * output_width];
        let tasks = outputs.chunks_mut(rows_per_task * output_width).enumerate().collect();
        let results = parallel::map(tasks, |(task, outputs): (usize, &mut [T])| {
            let start = task * rows_per_task;
            let rows = selection.get_rows(start..start + outputs.len() / output_width);
            let mut block = Vec::new();
            let mut values = Vec::new();
            let output_blocks = outputs.chunks_mut(rows_per_block * output_width);
            for (rows, outputs) in rows.chunks(rows_per_block).zip(output_blocks) {
                self.evaluate_block(features, rows, &mut block, &mut values);
                // A fold without an early exit vectorises.
                if !values.iter().fold(true, |all, value| all & value.is_finite()) {
                    return Err(diagnose_non_finite(features, rows, "a prediction"));
                }
                for (values, outputs) in
                    values.chunks(function_count).zip(outputs.chunks_mut(output_width))
                {
                    write_outputs(values, outputs);
                }
            }
            Ok(())
        });
        results.into_iter().collect::<Result<()>>()?;
        Ok(outputs)
    }

    /// Returns the number of parameters of one function, including its intercept.
    fn term_count(&self) -> usize {
        self.centre.len() + 1
    }

    fn function_count(&self) -> usize {
        self.parameters.len() / self.term_count()
    }

    /// Writes the function values of `rows` to `values`, in row-major order. `block` is scratch space.
    fn evaluate_block(
        &self,
        features: ArrayView2<'_, f64>,
        rows: &[usize],
        block: &mut Vec<f64>,
        values: &mut Vec<f64>,
    ) {
        let function_count = self.function_count();
        values.clear();
        values.resize(function_count * rows.len(), 0.0);
        // A single function reads each feature value once, so copying the rows would not pay off.
        if let (1, Some(matrix)) = (function_count, features.as_slice()) {
            let feature_count = self.centre.len();
            return with_simd(
                #[inline(always)]
                || {
                    for (value, row) in values.iter_mut().zip(rows) {
                        let row = &matrix[row * feature_count..][..feature_count];
                        *value = self.parameters[0]
                            + sum_terms(
                                [row, &self.centre, &self.parameters[1..]],
                                |[x, centre, coefficient]| (x - centre) * coefficient,
                            );
                    }
                },
            );
        }
        let term_count = self.term_count();
        fill_design_block(features, &self.centre, rows, term_count, block);
        add_matrix_product(
            view_column_major_mut(values, function_count),
            1.0,
            view_row_major(&self.parameters, term_count),
            view_column_major(block, term_count),
        );
    }
}
