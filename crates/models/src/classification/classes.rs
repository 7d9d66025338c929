use crate::{Classification, Error, Limit, Result, Training};

/// The classes that have a positive weight in a training set. Solvers number only these.
pub(super) struct ObservedClasses {
    /// In ascending order.
    pub(super) codes: Vec<u32>,
}

impl ObservedClasses {
    pub(super) fn new(data: &Training<'_, Classification>) -> Result<Self> {
        let weights = (0..).zip(data.sum_weights_by_class());
        let codes =
            Vec::from_iter(weights.filter_map(|(code, weight)| (weight > 0.0).then_some(code)));
        Error::check_limit(Limit::Classes, codes.len())?;
        Ok(Self { codes })
    }

    pub(super) fn len(&self) -> usize {
        self.codes.len()
    }

    /// Returns the index of an observed class's `code`.
    pub(super) fn find_index(&self, code: u32) -> usize {
        self.codes.partition_point(|&other| other < code)
    }
}
