//! Lazy initialization that cannot deadlock under rayon.

use std::sync::OnceLock;

/// Returns the value in `cell`, computing it with `initialize` if there is none.
///
/// `OnceLock::get_or_init` holds its lock while `initialize` runs, and a rayon thread that blocks
/// inside `initialize` may steal a job that needs the same lock.
pub(crate) fn get_or_try_init<T, E>(
    cell: &OnceLock<T>,
    initialize: impl FnOnce() -> Result<T, E>,
) -> Result<&T, E> {
    match cell.get() {
        Some(value) => Ok(value),
        None => initialize().map(|value| cell.get_or_init(|| value)),
    }
}
