//! Chooses the feature columns.

use outsample_base::message;
use outsample_data::{ColumnHandle, Feature, Request, Source, Table, quote};

use super::names::{Role, infer_role};
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{EXCLUDE, FEATURES};
use crate::options::TrainingOptions;

/// Text without a repeated value is an identifier if it has at least this many rows.
const MIN_TEXT_IDENTIFIER_ROW_COUNT: usize = 20;

/// The candidate feature columns of a table, in input order or as the options list them.
pub(crate) struct FeatureRequest {
    columns: Vec<(String, FeatureHandle)>,
}

enum FeatureHandle {
    LeftOut,
    Named(ColumnHandle<Feature>),
    /// A default feature, unless its values show it to be an identifier.
    Default(ColumnHandle<Option<Feature>>),
}

/// The features that were read, and the names of the columns that were left out.
pub(crate) struct SelectedFeatures {
    pub(crate) features: Vec<(String, Feature)>,
    pub(crate) left_out: Vec<String>,
}

impl FeatureRequest {
    /// Adds the features for predicting `target` to `request`. `named_columns` already have a role.
    pub(crate) fn new(
        source: &Source,
        target: &str,
        named_columns: &[&str],
        options: &TrainingOptions,
        request: &mut Request,
    ) -> Result<Self> {
        let resolve_names = |names: &[String]| -> Result<Vec<&str>> {
            names.iter().map(|name| Ok(source.require_column(name)?)).collect()
        };
        let mut candidates = resolve_names(&options.features)?;
        let excluded = resolve_names(&options.exclude)?;
        for (index, &name) in candidates.iter().enumerate() {
            let problem = match name == target {
                true => ", which is the target",
                false if candidates[..index].contains(&name) => " twice",
                false => continue,
            };
            let message = message![FEATURES, " lists ", quote(name), problem];
            return Err(Error::new(ErrorKind::InvalidOption, message));
        }
        let is_default = candidates.is_empty();
        if is_default {
            let named: Vec<_> =
                named_columns.iter().filter_map(|name| source.find_column(name)).collect();
            let columns = source.columns().iter().map(String::as_str);
            candidates.extend(columns.filter(|name| !named.contains(name)));
        }
        let columns = candidates.into_iter().map(|name| {
            let handle = match infer_role(name) {
                _ if excluded.contains(&name) => FeatureHandle::LeftOut,
                _ if !is_default => FeatureHandle::Named(request.feature(name)),
                Some(Role::Identifier | Role::Fold) => FeatureHandle::LeftOut,
                Some(Role::Time { .. }) | None => FeatureHandle::Default(
                    request.feature_or_identifier(name, MIN_TEXT_IDENTIFIER_ROW_COUNT),
                ),
            };
            (name.to_owned(), handle)
        });
        Ok(Self { columns: columns.collect() })
    }

    /// Adds the hint to exclude the column, if `error` is about a default feature.
    pub(crate) fn add_exclusion_hint(&self, error: Error) -> Error {
        let is_default_feature = self.columns.iter().any(|(name, handle)| {
            matches!(handle, FeatureHandle::Default(_))
                && error.location().column.as_ref() == Some(name)
        });
        if is_default_feature { suggest_exclusion(error) } else { error }
    }

    pub(crate) fn take_features(self, table: &mut Table) -> SelectedFeatures {
        let mut selected = SelectedFeatures { features: Vec::new(), left_out: Vec::new() };
        for (name, handle) in self.columns {
            let feature = match handle {
                FeatureHandle::LeftOut => None,
                FeatureHandle::Named(handle) => Some(table.take(handle)),
                FeatureHandle::Default(handle) => table.take(handle),
            };
            match feature {
                Some(feature) => selected.features.push((name, feature)),
                None => selected.left_out.push(name),
            }
        }
        selected
    }
}

/// Adds the hint to exclude the column that `error` is about.
pub(crate) fn suggest_exclusion(error: Error) -> Error {
    let column = quote(error.location().column.as_deref().unwrap_or_default());
    error.with_alternative_hint(message!["leave the column out with ", EXCLUDE.with_value(column)])
}
