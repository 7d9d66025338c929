//! The roles that a column's name implies.

use heck::ToSnakeCase;

/// What a column is for, judging by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It identifies a row or an entity.
    Identifier,
    /// It holds dates, or possibly the integer index of a period.
    Time { accepts_integers: bool },
    /// It holds the fold numbers or the train and test assignment that `split` writes.
    Fold,
}

/// Splits `name` into lowercase words at case changes, spaces and punctuation, and joins them with
/// underscores: `PassengerId` becomes `passenger_id`.
pub(crate) fn normalize_name(name: &str) -> String {
    name.to_snake_case()
}

/// Returns the role that the column `name` implies, if any.
pub(crate) fn infer_role(name: &str) -> Option<Role> {
    let name = normalize_name(name);
    let words: Vec<_> = name.split('_').collect();
    match words[..] {
        [.., "id" | "uuid"] | ["row" | "index" | "idx"] | ["row", "index"] | ["level", "0"] => {
            Some(Role::Identifier)
        }
        ["date" | "datetime" | "timestamp" | "time" | "ds"]
        | ["date", "time"]
        | ["time", "stamp"] => Some(Role::Time { accepts_integers: false }),
        ["day" | "week" | "month"] => Some(Role::Time { accepts_integers: true }),
        ["fold" | "split"] => Some(Role::Fold),
        ["fold" | "split", repeat] if repeat.parse::<u32>().is_ok() => Some(Role::Fold),
        _ => None,
    }
}

/// Returns the name of the column that holds each fold's number of distinct training rows, which
/// intervals need when a fold was not trained on all the other folds.
pub(crate) fn format_train_count_column(fold_column: &str) -> String {
    format!("{fold_column}_train_rows")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_compared_as_words() {
        for name in
            ["PassengerId", "customerID", "order id", "ID", "doc.uuid", "rowIndex", "level_0"]
        {
            assert_eq!(infer_role(name), Some(Role::Identifier), "{name}");
        }
        for name in ["paid", "valid", "id_card", "price index", "fit_time", "fold_change"] {
            assert_eq!(infer_role(name), None, "{name}");
        }
        assert_eq!(infer_role("DateTime"), Some(Role::Time { accepts_integers: false }));
        assert_eq!(infer_role(" Week"), Some(Role::Time { accepts_integers: true }));
        assert_eq!(infer_role("split_12"), Some(Role::Fold));
    }
}
