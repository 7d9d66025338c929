//! The identity of classes across batches, each of which has its own codes.

use crate::evaluation::ClassifierOutputs;
use crate::{Error, Label, Result};

/// A label, independent of its Rust type. Integers and strings keep their order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(super) enum LabelKey {
    Integer(i64),
    Text(String),
}

impl LabelKey {
    pub(super) fn from_label(label: &impl Label) -> Self {
        label.as_integer().map_or_else(|| Self::Text(label.name()), Self::Integer)
    }

    /// Returns the label that `code` has in `batch`.
    pub(super) fn from_code(batch: &ClassifierOutputs<'_>, code: u32) -> Self {
        match batch.label_names.get(code as usize) {
            Some(name) => name.integer.map_or_else(|| Self::Text(name.text.clone()), Self::Integer),
            None if batch.label_names.is_empty() => Self::Integer(code.into()),
            // Only the default positive class has a code without occurring.
            None => Self::Integer(1),
        }
    }

    /// Returns the code that this label has in `batch`, if it has one.
    pub(super) fn find_code(&self, batch: &ClassifierOutputs<'_>) -> Option<u32> {
        if batch.label_names.is_empty() {
            return self.as_integer()?.try_into().ok();
        }
        (0..batch.label_names.len() as u32).find(|&code| Self::from_code(batch, code) == *self)
    }
}

impl Label for LabelKey {
    fn name(&self) -> String {
        match self {
            Self::Integer(integer) => integer.to_string(),
            Self::Text(text) => text.clone(),
        }
    }

    fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(integer) = self { Some(*integer) } else { None }
    }
}

/// The positive class and the averaged labels, which all batches have to agree on.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ClassSettings {
    pub(super) positive: PositiveSetting,
    pub(super) labels: Option<Vec<LabelKey>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(super) enum PositiveSetting {
    #[default]
    Unset,
    /// Set on the accumulator, which overrides the batches.
    Specified(LabelKey),
    /// The batches' own positive class, or `None` if a batch had none.
    FromBatches(Option<LabelKey>),
}

impl ClassSettings {
    pub(super) fn get_positive(&self) -> Option<&LabelKey> {
        match &self.positive {
            PositiveSetting::Unset => None,
            PositiveSetting::Specified(label) => Some(label),
            PositiveSetting::FromBatches(label) => label.as_ref(),
        }
    }

    /// Returns `batch` with the positive class that applies to it.
    pub(super) fn apply_to<'a>(&self, batch: &'a ClassifierOutputs<'_>) -> ClassifierOutputs<'a> {
        batch.view_with_positive(match &self.positive {
            PositiveSetting::Specified(label) => Some(label.find_code(batch).unwrap_or(u32::MAX)),
            PositiveSetting::Unset | PositiveSetting::FromBatches(_) => batch.positive,
        })
    }

    /// Returns the settings that apply to `batch`.
    pub(super) fn resolve_for(&self, batch: &ClassifierOutputs<'_>) -> Self {
        let to_key = |&code: &u32| LabelKey::from_code(batch, code);
        let positive = match &self.positive {
            PositiveSetting::Specified(_) => self.positive.clone(),
            _ => PositiveSetting::FromBatches(batch.positive.as_ref().map(to_key)),
        };
        let labels = batch.labels.as_ref().map(|codes| codes.iter().map(to_key).collect());
        Self { positive, labels }
    }

    /// Returns the settings of the union of two sets of rows.
    pub(super) fn combine(&self, other: &Self) -> Result<Self> {
        use PositiveSetting::{FromBatches, Unset};
        let positive = match (&self.positive, &other.positive) {
            (Unset, setting) | (setting, Unset) => setting.clone(),
            (lhs, rhs) if lhs == rhs => lhs.clone(),
            (FromBatches(None), FromBatches(_)) | (FromBatches(_), FromBatches(None)) => {
                FromBatches(None)
            }
            _ => {
                let sides = [self, other].map(|settings| Some(settings.describe_positive()));
                return Err(Error::incompatible_merge(
                    "rows with different positive classes",
                    sides,
                ));
            }
        };
        if let Some(sides) = self.labels.as_ref().zip(other.labels.as_ref())
            && sides.0 != sides.1
        {
            let sides = <[_; 2]>::from(sides).map(|labels| labels.iter().map(Label::name));
            return Err(Error::incompatible_merge("rows with different averaged labels", sides));
        }
        Ok(Self { positive, labels: self.labels.as_ref().or(other.labels.as_ref()).cloned() })
    }

    fn describe_positive(&self) -> String {
        let label = self.get_positive().map_or("none".to_owned(), Label::name);
        match self.positive {
            PositiveSetting::Specified(_) => format!("{label}, from `with_positive`"),
            _ => format!("{label}, from its batches"),
        }
    }
}
