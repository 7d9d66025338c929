//! Runs native code without the GIL, on a thread pool that is valid in the current process.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::convert_panic;

/// The process that imported the module. Only it has the threads of rayon's global pool.
static IMPORTING_PROCESS_ID: AtomicU32 = AtomicU32::new(0);

/// The pool of a forked process, with that process's id. It is locked only with the GIL held, so
/// `os.fork` cannot copy it in a locked state.
static FORKED_POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);

/// Records the current process as the owner of rayon's global pool.
pub(crate) fn initialize() {
    IMPORTING_PROCESS_ID.store(process::id(), Ordering::Relaxed);
}

/// Runs `job` with the GIL released, and converts a panic to a `RuntimeError`.
pub(crate) fn run_detached<T: Send>(
    py: Python<'_>,
    job: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    let pool = get_forked_pool(py)?;
    py.detach(|| run_in_pool(pool, job))
}

/// Runs `job` on `pool`, or on this thread and the global pool, and converts a panic to a `RuntimeError`.
pub(crate) fn run_in_pool<T: Send>(
    pool: Option<&ThreadPool>,
    job: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(|| match pool {
        Some(pool) => pool.install(job),
        None => job(),
    }))
    .map_err(convert_panic)?
}

/// Returns the pool to use after a `fork`, or `None` in the importing process.
pub(crate) fn get_forked_pool(_gil: Python<'_>) -> PyResult<Option<&'static ThreadPool>> {
    let process_id = process::id();
    if process_id == IMPORTING_PROCESS_ID.load(Ordering::Relaxed) {
        return Ok(None);
    }
    let mut slot = FORKED_POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if slot.is_none_or(|(owner_id, _)| owner_id != process_id) {
        let pool = ThreadPoolBuilder::new()
            .build()
            .map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
        // Leaked, because a forked child must not drop a pool whose threads it does not have.
        *slot = Some((process_id, Box::leak(Box::new(pool))));
    }
    Ok(slot.map(|(_, pool)| pool))
}

/// Returns the number of cores that this process may use.
#[pyfunction]
pub(crate) fn count_cores() -> std::io::Result<usize> {
    Ok(std::thread::available_parallelism()?.get())
}
