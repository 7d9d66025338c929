use splits::Splits;

pub(crate) fn list_test_sets(splits: &Splits) -> Vec<Vec<usize>> {
    splits.iter().map(|split| split.test().to_vec()).collect()
}
