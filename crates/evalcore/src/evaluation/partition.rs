//! A clustering, with the true classes, the rows' features or both.

use std::borrow::Cow;
use std::sync::OnceLock;

use ndarray::Axis;

use crate::cache::get_or_try_init;
use crate::clustering::{Clusters, Contingency};
use crate::interval::SamplingDesign;
use crate::matrix::CowMatrix;
use crate::{InputKind, Result};

#[derive(Clone, Debug)]
pub(super) struct Partition<'a> {
    pub(super) truth: Option<Cow<'a, [u32]>>,
    pub(super) clusters: Cow<'a, [u32]>,
    pub(super) features: Option<CowMatrix<'a>>,
    pub(super) contingency: OnceLock<Contingency<u32, u32>>,
}

impl Partition<'_> {
    pub(super) fn supports_input(&self, input: InputKind) -> bool {
        (input == InputKind::Clusters && self.truth.is_some())
            || (input == InputKind::Features && self.features.is_some())
    }

    pub(super) fn select(&self, rows: &[usize]) -> Partition<'static> {
        let gather = |codes: &[u32]| rows.iter().map(|&row| codes[row]).collect();
        Partition {
            truth: self.truth.as_deref().map(gather),
            clusters: gather(&self.clusters),
            features: self.features.as_ref().map(|matrix| matrix.select(Axis(0), rows).into()),
            contingency: OnceLock::new(),
        }
    }

    /// Returns the contingency table, or `None` if there are no true classes.
    pub(super) fn get_contingency(
        &self,
        design: &SamplingDesign<'_>,
    ) -> Option<Result<&Contingency<u32, u32>>> {
        let truth = self.truth.as_ref()?;
        let count = || Contingency::count(truth, &self.clusters, design.combined_weights());
        Some(get_or_try_init(&self.contingency, count))
    }

    /// Returns the clusters with their features, or `None` if there are no features.
    pub(super) fn to_clusters<'b>(
        &'b self,
        design: &'b SamplingDesign<'_>,
    ) -> Option<Result<Clusters<'b>>> {
        let features = self.features.as_ref()?;
        Some(Clusters::from_view(features.view(), &*self.clusters, design.combined_weights()))
    }
}
