use std::fmt;
use std::str::FromStr;

use outsample_base::InputError;

use super::error::SpecError;
use crate::TaskKind;
use crate::hyperparameters::{DEGREE_RANGE_DESCRIPTION, check_alpha, check_c, check_degree};

/// A model and its hyperparameters, in the syntax `NAME` or `NAME:KEY=VALUE,KEY=VALUE`.
///
/// | Name | Learner | Keys and their defaults |
/// |---|---|---|
/// | `linear` | [`LeastSquares`](crate::LeastSquares) | `intercept=true` |
/// | `ridge` | [`Ridge`](crate::Ridge) | `alpha=1`, `intercept=true` |
/// | `svm` | [`LinearSvm`](crate::LinearSvm) | `c=1` |
/// | `logistic` | [`Logistic`](crate::Logistic) | `c=1` |
/// | `mean`, `majority` | [`Mean`](crate::Mean), [`Majority`](crate::Majority) | |
///
/// Every model also takes `degree=1` and `scale=false`: see [`Pipeline`](crate::Pipeline).
/// A spec displays only the keys that were set, with their original text.
///
/// ```
/// let mut spec: models::ModelSpec = "ridge:degree=2".parse()?;
/// spec.set("alpha", "1e-3")?;
/// assert_eq!(spec.to_string(), "ridge:degree=2,alpha=1e-3");
/// # Ok::<(), models::SpecError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ModelSpec {
    pub(super) kind: ModelKind,
    pub(super) intercept: bool,
    pub(super) alpha: f64,
    pub(super) c: f64,
    pub(super) degree: usize,
    pub(super) scale: bool,
    /// The keys that were set, in order, with the text of their values.
    explicit_settings: Vec<(Key, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ModelKind {
    Linear,
    Ridge,
    Svm,
    Logistic,
    Mean,
    Majority,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Key {
    Intercept,
    Alpha,
    C,
    Degree,
    Scale,
}

impl ModelKind {
    const ALL: [Self; 6] =
        [Self::Linear, Self::Ridge, Self::Svm, Self::Logistic, Self::Mean, Self::Majority];

    fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Ridge => "ridge",
            Self::Svm => "svm",
            Self::Logistic => "logistic",
            Self::Mean => "mean",
            Self::Majority => "majority",
        }
    }

    fn keys(self) -> impl Iterator<Item = Key> {
        let model_keys: &[Key] = match self {
            Self::Linear => &[Key::Intercept],
            Self::Ridge => &[Key::Alpha, Key::Intercept],
            Self::Svm | Self::Logistic => &[Key::C],
            Self::Mean | Self::Majority => &[],
        };
        model_keys.iter().copied().chain([Key::Degree, Key::Scale])
    }
}

impl Key {
    fn name(self) -> &'static str {
        match self {
            Self::Intercept => "intercept",
            Self::Alpha => "alpha",
            Self::C => "c",
            Self::Degree => "degree",
            Self::Scale => "scale",
        }
    }

    fn parse_value<T: FromStr>(self, value: &str, expected: &str) -> Result<T, InputError> {
        value.parse().map_err(|_| InputError::setting(self.name(), format!("{value:?}"), expected))
    }
}

impl ModelSpec {
    /// Returns whether the model is a regressor or a classifier.
    pub fn task(&self) -> TaskKind {
        match self.kind {
            ModelKind::Linear | ModelKind::Ridge | ModelKind::Mean => TaskKind::Regression,
            ModelKind::Svm | ModelKind::Logistic | ModelKind::Majority => TaskKind::Classification,
        }
    }

    /// Parses `value` and assigns it to `key`, replacing any previous value.
    ///
    /// # Errors
    ///
    /// If the model has no such key or `value` is invalid. The spec is then unchanged.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SpecError> {
        let key = self.find_key(key.trim())?;
        let value = value.trim();
        let mut updated = self.clone();
        match key {
            Key::Intercept => updated.intercept = key.parse_value(value, "true or false")?,
            Key::Alpha => updated.alpha = key.parse_value(value, "a number")?,
            Key::C => updated.c = key.parse_value(value, "a number")?,
            Key::Degree => updated.degree = key.parse_value(value, DEGREE_RANGE_DESCRIPTION)?,
            Key::Scale => updated.scale = key.parse_value(value, "true or false")?,
        }
        check_alpha(updated.alpha)?;
        check_c(updated.c)?;
        check_degree(updated.degree)?;
        match updated.explicit_settings.iter_mut().find(|(other, _)| *other == key) {
            Some((_, previous_value)) => *previous_value = value.into(),
            None => updated.explicit_settings.push((key, value.into())),
        }
        *self = updated;
        Ok(())
    }

    fn find_key(&self, name: &str) -> Result<Key, SpecError> {
        self.kind.keys().find(|key| key.name() == name).ok_or_else(|| SpecError::UnknownKey {
            model: self.kind.name(),
            key: name.into(),
            keys: self.kind.keys().map(Key::name).collect(),
        })
    }
}

impl FromStr for ModelSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let kind = ModelKind::ALL.into_iter().find(|kind| kind.name() == name.trim());
        let kind = kind.ok_or_else(|| SpecError::UnknownModel {
            name: name.trim().into(),
            models: ModelKind::ALL.map(ModelKind::name).into(),
        })?;
        let mut spec = Self {
            kind,
            intercept: true,
            alpha: 1.0,
            c: 1.0,
            degree: 1,
            scale: false,
            explicit_settings: Vec::new(),
        };
        for (index, setting) in settings.split_terminator(',').enumerate() {
            let missing_value_error = || SpecError::MissingValue { setting: setting.into() };
            let (key, value) = setting.split_once('=').ok_or_else(missing_value_error)?;
            spec.set(key, value)?;
            // A new key is appended, and a duplicate replaces its first occurrence.
            if spec.explicit_settings.len() == index {
                return Err(SpecError::DuplicateKey { key: key.trim().into() });
            }
        }
        Ok(spec)
    }
}

impl fmt::Display for ModelSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.kind.name())?;
        for (index, (key, value)) in self.explicit_settings.iter().enumerate() {
            write!(formatter, "{}{}={value}", if index == 0 { ':' } else { ',' }, key.name())?;
        }
        Ok(())
    }
}
