//! What the calling interface needs from a run, apart from the result.

use selection::Progress;

/// Receives the name of the current stage of a long command, and its progress.
pub type ProgressCallback<'a> = &'a (dyn Fn(&str, Progress) + Send + Sync);

/// The settings of a run that do not affect its numbers.
#[derive(Clone, Copy)]
pub struct RunSettings<'a> {
    /// Whether to compute the figures that need the rows, such as ROC curves.
    pub compute_figures: bool,
    /// Whether `validate` and `tune` keep their out-of-fold predictions.
    pub keep_predictions: bool,
    /// Called as the work advances.
    pub on_progress: ProgressCallback<'a>,
}

impl Default for RunSettings<'_> {
    fn default() -> Self {
        Self { compute_figures: false, keep_predictions: false, on_progress: &|_, _| {} }
    }
}
