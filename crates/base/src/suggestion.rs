/// Longer text is not a typo, and its edit distance would take quadratic time.
const MAX_NAME_BYTES: usize = 200;

/// Returns the one of `names` with the smallest edit distance to `query`, ignoring case, unless that
/// distance exceeds a third of the length of `query`.
pub fn find_closest_name<S: AsRef<str>>(
    query: &str,
    names: impl IntoIterator<Item = S>,
) -> Option<S> {
    let query = query.to_lowercase();
    let max_distance = query.chars().count().div_ceil(3);
    names
        .into_iter()
        .filter(|name| query.len().max(name.as_ref().len()) <= MAX_NAME_BYTES)
        .map(|name| (strsim::osa_distance(&query, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= max_distance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::find_closest_name;

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(find_closest_name("Y_ture", ["y_pred", "y_true"]), Some("y_true"));
        assert_eq!(find_closest_name("price", ["y_pred", "y_true"]), None);
    }
}
