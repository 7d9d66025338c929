//! Removes temporary files when the process is interrupted.

/// Starts a thread that, on SIGINT or SIGTERM, removes the uncommitted outputs and then lets the
/// signal terminate the process.
#[cfg(unix)]
pub(crate) fn install_cleanup_handler() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _output_lock = outsample::data::remove_temporary_files();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn install_cleanup_handler() -> std::io::Result<()> {
    Ok(())
}
