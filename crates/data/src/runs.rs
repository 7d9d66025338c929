//! Run-length encoding of mostly consecutive integers.

/// A sequence of integers, stored as the start of each run of consecutive values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Runs {
    /// The index at which each run starts, and its first value.
    starts: Vec<(u32, u32)>,
    len: usize,
    next_value: usize,
}

impl Runs {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Appends `count` consecutive values, starting with `first`.
    #[inline]
    pub(crate) fn push(&mut self, first: usize, count: usize) {
        if first != self.next_value || self.starts.is_empty() {
            self.starts.push((self.len as u32, first as u32));
        }
        self.len += count;
        self.next_value = first + count;
    }

    /// Appends the values of `other`, each increased by `offset`.
    pub(crate) fn append(&mut self, other: &Self, offset: usize) {
        let ends = other.starts.iter().skip(1).map(|&(start, _)| start as usize).chain([other.len]);
        for (&(start, first), end) in other.starts.iter().zip(ends) {
            self.push(first as usize + offset, end - start as usize);
        }
    }

    pub(crate) fn get(&self, index: usize) -> usize {
        let run = self.starts.partition_point(|&(start, _)| start as usize <= index);
        let (start, first) = self.starts[run - 1];
        first as usize + index - start as usize
    }
}
