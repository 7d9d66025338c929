//! Runs a command on a background thread, while the calling thread handles signals, shows progress
//! and runs the command's calls into Python.
//!
//! Python delivers Ctrl-C only to its main thread, and libraries keep their configuration in
//! thread-local variables, so an estimator behaves as usual only on the calling thread.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;
use selection::Progress;

use crate::runtime::{get_forked_pool, run_in_pool};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

enum Event {
    Call(Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>),
    Failed(PyErr),
    Finished,
}

/// The link from the background threads to the calling thread.
pub(crate) struct Caller {
    events: Sender<Event>,
    allows_parallel_calls: bool,
    is_cancelled: AtomicBool,
    progress: Mutex<Option<(String, usize, usize)>>,
}

impl Caller {
    /// Runs `call` with the GIL. If it raises an exception, the job stops and raises that.
    pub(crate) fn call_python<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> T {
        self.stop_if_cancelled();
        if self.allows_parallel_calls {
            return Python::attach(call).unwrap_or_else(|error| {
                _ = self.events.send(Event::Failed(error));
                stop_job()
            });
        }
        let (sender, receiver) = mpsc::channel();
        _ = self
            .events
            .send(Event::Call(Box::new(move |py| call(py).map(|value| _ = sender.send(value)))));
        receiver.recv().unwrap_or_else(|_| stop_job())
    }

    /// Records the progress of `stage`. A cancelled job stops here.
    pub(crate) fn report_progress(&self, stage: &str, progress: Progress) {
        self.stop_if_cancelled();
        let state = (stage.to_owned(), progress.completed_count, progress.total_count);
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = Some(state);
    }

    fn stop_if_cancelled(&self) {
        if self.is_cancelled.load(Relaxed) {
            stop_job();
        }
    }
}

/// Unwinds the job's stack. Unlike `panic!`, this prints nothing.
fn stop_job() -> ! {
    resume_unwind(Box::new("the job was cancelled"))
}

/// A job that has not started.
pub(crate) struct Job {
    pub(crate) caller: Arc<Caller>,
    events: Receiver<Event>,
}

impl Job {
    /// With `allows_parallel_calls`, each background thread calls into Python itself.
    pub(crate) fn new(allows_parallel_calls: bool) -> Self {
        let (sender, events) = mpsc::channel();
        let caller = Caller {
            events: sender,
            allows_parallel_calls,
            is_cancelled: AtomicBool::new(false),
            progress: Mutex::new(None),
        };
        Self { caller: Arc::new(caller), events }
    }

    /// Runs `work` on `thread_count` threads, by default one for each core. An exception returns at
    /// once, and the threads stop at their next progress report or call into Python.
    pub(crate) fn run<T: Send + 'static>(
        mut self,
        thread_count: Option<usize>,
        on_progress: &Bound<'_, PyAny>,
        work: impl FnOnce(&Caller) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let own_pool =
            thread_count.map(|count| ThreadPoolBuilder::new().num_threads(count).build());
        let own_pool = own_pool
            .transpose()
            .map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
        let forked_pool = get_forked_pool(on_progress.py())?;
        let caller = Arc::clone(&self.caller);
        let (sender, result) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            _ = sender.send(run_in_pool(own_pool.as_ref().or(forked_pool), || work(&caller)));
            _ = caller.events.send(Event::Finished);
        })?;
        self.handle_events(on_progress)
            .inspect_err(|_| self.caller.is_cancelled.store(true, Relaxed))?;
        result.recv().expect("the result is sent before `Finished`")
    }

    fn handle_events(&mut self, on_progress: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = on_progress.py();
        let mut last_report_time = Instant::now();
        loop {
            let events = &mut self.events;
            match py.detach(move || events.recv_timeout(POLL_INTERVAL)) {
                Ok(Event::Call(call)) => call(py)?,
                Ok(Event::Failed(error)) => return Err(error),
                Ok(Event::Finished) => return Ok(()),
                Err(_timeout) => {}
            }
            py.check_signals()?;
            if last_report_time.elapsed() >= POLL_INTERVAL {
                last_report_time = Instant::now();
                let progress =
                    self.caller.progress.lock().unwrap_or_else(PoisonError::into_inner).take();
                progress.map(|state| on_progress.call1(state)).transpose()?;
            }
        }
    }
}
