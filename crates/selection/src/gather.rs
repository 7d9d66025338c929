/// Returns `values[index]` for each of `indices`, in order.
pub(crate) fn gather<V: Copy>(values: &[V], indices: &[usize]) -> Vec<V> {
    indices.iter().map(|&index| values[index]).collect()
}
