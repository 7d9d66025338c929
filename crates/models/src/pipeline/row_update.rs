use ndarray::Array2;
use outsample_base::parallel;

const VALUES_PER_TASK: usize = 1 << 17;

/// Calls `update` with the index and the values of each row of a row-major `matrix`, in parallel.
pub(super) fn update_rows(matrix: &mut Array2<f64>, update: impl Fn(usize, &mut [f64]) + Sync) {
    let width = matrix.ncols().max(1);
    let rows_per_task = VALUES_PER_TASK.div_ceil(width);
    let values = matrix.as_slice_mut().expect("the matrix is row-major");
    let tasks = values.chunks_mut(rows_per_task * width).enumerate().collect();
    parallel::map(tasks, |(task, values): (usize, &mut [f64])| {
        for (values, row) in values.chunks_mut(width).zip(task * rows_per_task..) {
            update(row, values);
        }
    });
}
