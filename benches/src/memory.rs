//! Measures peak resident memory, on Linux only.

/// The memory statistics of this process and of its terminated children.
pub(crate) struct MemoryUsage {
    peak_bytes: f64,
    largest_child_peak_bytes: f64,
    child_page_fault_count: std::ffi::c_long,
}

impl MemoryUsage {
    /// Resets this process's peak to its current resident size, and returns the usage as a baseline.
    pub(crate) fn reset_peak() -> Option<Self> {
        std::fs::write("/proc/self/clear_refs", "5").ok()?;
        Self::read()
    }

    /// Returns the peak of a child that has run since this baseline or, if none has, the increase in
    /// this process's peak.
    pub(crate) fn measure_peak_bytes(self) -> Option<f64> {
        let current = Self::read()?;
        if current.child_page_fault_count > self.child_page_fault_count {
            // The kernel reports the maximum over all children, so a lower peak is not observable.
            let peak_bytes = current.largest_child_peak_bytes;
            (peak_bytes > self.largest_child_peak_bytes).then_some(peak_bytes)
        } else {
            Some((current.peak_bytes - self.peak_bytes).max(0.0))
        }
    }

    #[cfg(target_os = "linux")]
    fn read() -> Option<Self> {
        use nix::sys::resource::{UsageWho, getrusage};

        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let (_, peak_field) = status.split_once("VmHWM:")?;
        let peak_kibibytes: f64 = peak_field.split_whitespace().next()?.parse().ok()?;
        let children = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?;
        Some(Self {
            peak_bytes: 1024.0 * peak_kibibytes,
            largest_child_peak_bytes: 1024.0 * children.max_rss() as f64,
            child_page_fault_count: children.minor_page_faults(),
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn read() -> Option<Self> {
        None
    }
}
