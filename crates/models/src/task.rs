use std::fmt;

/// What a learner predicts: [`Regression`] or [`Classification`].
pub trait Task: sealed::Sealed + Copy + fmt::Debug + Send + Sync + 'static {
    /// The type of one row's target and prediction.
    type Target: Copy + PartialEq + fmt::Debug + Default + Send + Sync + 'static;
    /// The task as a run-time value.
    const KIND: TaskKind;
}

/// The task of predicting a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regression {}

/// The task of predicting a class, encoded as an integer that starts at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classification {}

impl Task for Regression {
    type Target = f64;
    const KIND: TaskKind = TaskKind::Regression;
}

impl Task for Classification {
    type Target = u32;
    const KIND: TaskKind = TaskKind::Classification;
}

/// A [`Task`] that is known only at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum TaskKind {
    /// See [`Regression`].
    Regression,
    /// See [`Classification`].
    Classification,
}

impl fmt::Display for TaskKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Regression => "regression",
            Self::Classification => "classification",
        })
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Regression {}
    impl Sealed for super::Classification {}
}
