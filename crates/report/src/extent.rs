//! The range of the values that a figure can draw.

/// Returns whether `value` is finite and small enough that differences and margins cannot overflow.
#[inline]
pub(crate) fn is_drawable(value: f64) -> bool {
    value.abs() <= 1e300
}

/// The minimum and maximum of a set of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub(crate) min: f64,
    pub(crate) max: f64,
}

impl Extent {
    pub(crate) const EMPTY: Self = Self { min: f64::INFINITY, max: f64::NEG_INFINITY };

    /// Computes the extent of the drawable `values`.
    pub(crate) fn from_values(values: impl IntoIterator<Item = f64>) -> Self {
        values.into_iter().filter(|&value| is_drawable(value)).fold(Self::EMPTY, Self::extend_to)
    }

    #[inline]
    pub(crate) fn extend_to(self, value: f64) -> Self {
        Self {
            min: if value < self.min { value } else { self.min },
            max: if value > self.max { value } else { self.max },
        }
    }

    pub(crate) fn length(self) -> f64 {
        self.max - self.min
    }

    /// Returns a function that maps a value to the index of its bin, of `bin_count` equal bins.
    /// If the extent has length 0, the index is 0.
    #[inline]
    pub(crate) fn create_binner(self, bin_count: u32) -> impl Fn(f64) -> usize {
        let bins_per_unit = f64::from(bin_count) / self.length();
        move |value| (((value - self.min) * bins_per_unit) as u32).min(bin_count - 1) as usize
    }
}
