use outsample_base::{InputError, find_closest_name};

/// An error from parsing a model spec or setting one of its keys.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// No model has this name.
    #[error("unknown model {name:?}: {}", format_choices(name, models))]
    UnknownModel {
        /// The name as it was given.
        name: String,
        /// The names of all models.
        models: Vec<&'static str>,
    },
    /// The model has no such key.
    #[error("`{model}` has no key {key:?}: {}", format_choices(key, keys))]
    UnknownKey {
        /// The model's name.
        model: &'static str,
        /// The key as it was given.
        key: String,
        /// The model's keys.
        keys: Vec<&'static str>,
    },
    /// A setting is not of the form `key=value`.
    #[error("{setting:?} has no value: write KEY=VALUE, as in `ridge:alpha=0.1,scale=true`")]
    MissingValue {
        /// The setting as it was given.
        setting: String,
    },
    /// A key occurs twice.
    #[error("`{key}` is set twice")]
    DuplicateKey {
        /// The key.
        key: String,
    },
    /// A key's value is invalid.
    #[error(transparent)]
    InvalidValue(#[from] InputError),
}

fn format_choices(unknown_name: &str, names: &[&str]) -> String {
    // scikit-learn's names, such as `LogisticRegression`, often start with ours.
    let find_prefix = || {
        names.iter().find(|name| name.len() > 1 && unknown_name.to_lowercase().starts_with(**name))
    };
    let choices = names.join(", ");
    match find_closest_name(unknown_name, names)
        .filter(|name| name.len() > 1 || unknown_name.eq_ignore_ascii_case(name))
        .or_else(find_prefix)
    {
        Some(name) => format!("did you mean {name}? The choices are {choices}"),
        None => format!("the choices are {choices}"),
    }
}
