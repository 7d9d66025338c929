//! The value of the option `model`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use models::{ModelSpec, SpecError, TaskKind};

use super::custom::CustomModel;

/// A model to validate. It displays as its name, and parses as a spec.
#[derive(Clone, Debug)]
pub enum ModelDefinition {
    /// A reference model.
    Spec {
        /// Its name in results. The default is the spec.
        name: Option<String>,
        /// The model and its hyperparameters.
        spec: ModelSpec,
    },
    /// The caller's own model.
    Custom {
        /// Its name in results.
        name: String,
        /// The model.
        model: Arc<dyn CustomModel>,
    },
}

impl ModelDefinition {
    pub(crate) fn task(&self) -> TaskKind {
        match self {
            Self::Spec { spec, .. } => spec.task(),
            Self::Custom { model, .. } => model.task(),
        }
    }

    pub(crate) fn as_spec(&self) -> Option<&ModelSpec> {
        match self {
            Self::Spec { spec, .. } => Some(spec),
            Self::Custom { .. } => None,
        }
    }

    /// Returns the model with the hyperparameter `key` set to `value`, under a name that says so.
    pub(crate) fn with_parameter(&self, key: &str, value: &str) -> Result<Self, SpecError> {
        match self {
            Self::Spec { spec, .. } => {
                let mut spec = spec.clone();
                spec.set(key, value)?;
                Ok(spec.into())
            }
            Self::Custom { name, model } => {
                let separator = if name.contains(':') { ',' } else { ':' };
                let name = format!("{name}{separator}{key}={value}");
                Ok(Self::Custom { name, model: model.with_parameter(key, value) })
            }
        }
    }
}

impl From<ModelSpec> for ModelDefinition {
    fn from(spec: ModelSpec) -> Self {
        Self::Spec { name: None, spec }
    }
}

impl FromStr for ModelDefinition {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        text.parse::<ModelSpec>().map(Self::from)
    }
}

impl fmt::Display for ModelDefinition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spec { name: None, spec } => spec.fmt(formatter),
            Self::Spec { name: Some(name), .. } | Self::Custom { name, .. } => name.fmt(formatter),
        }
    }
}
