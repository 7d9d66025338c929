use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng, impls};
use rand_mt::Mt;

/// A random number generator whose draws are the same on every machine and in every release.
///
/// The draws are computed here from raw ChaCha8 output, because `rand` does not guarantee that its
/// distributions are stable between releases.
///
/// ```
/// let mut order = [0, 1, 2, 3];
/// splits::Stream::new(7, "my experiment", 0).shuffle(&mut order);
/// ```
#[derive(Clone, Debug)]
pub struct Stream(Generator);

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "the common variant must not allocate")]
enum Generator {
    ChaCha(ChaCha8Rng),
    Numpy(Box<Mt>),
}

impl Stream {
    /// Creates the stream `index` of `seed`. Streams that differ in any argument are independent.
    ///
    /// The ChaCha8 key is `seed` in little-endian order, followed by the first 24 bytes of `purpose`.
    pub fn new(seed: u64, purpose: &str, index: u64) -> Self {
        let mut key = [0; 32];
        let bytes = seed.to_le_bytes().into_iter().chain(purpose.bytes());
        key.iter_mut().zip(bytes).for_each(|(key_byte, byte)| *key_byte = byte);
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(index);
        Self(Generator::ChaCha(rng))
    }

    /// Creates the Mersenne Twister of NumPy's legacy `RandomState(seed)`.
    pub(crate) fn from_numpy_seed(seed: u32) -> Self {
        Self(Generator::Numpy(Box::new(Mt::new(seed))))
    }

    /// Draws a uniform integer in `0..bound`. Returns 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        match &mut self.0 {
            Generator::ChaCha(rng) => loop {
                if let Some(draw) = map_to_range(rng.next_u32(), bound) {
                    break draw;
                }
            },
            Generator::Numpy(rng) => draw_by_masked_rejection(rng, bound),
        }
    }

    /// Calls `visit` with each of `len` draws of [`below(len)`](Self::below). `len` is below 2³².
    #[inline]
    pub(crate) fn resample_indices(&mut self, len: usize, mut visit: impl FnMut(usize)) {
        const BATCH_LEN: usize = 256;
        let Generator::ChaCha(rng) = &mut self.0 else {
            return (0..len).for_each(|_| visit(self.below(len as u32) as usize));
        };
        // Generating words in batches is faster. A batch never exceeds the remaining draws, so the
        // generator ends in the same state as after single draws.
        let mut batch = [[0; 4]; BATCH_LEN];
        let mut remaining_count = len;
        while remaining_count > 0 {
            let batch = &mut batch[..remaining_count.min(BATCH_LEN)];
            rng.fill_bytes(batch.as_flattened_mut());
            remaining_count -= batch.len();
            for &word in &*batch {
                match map_to_range(u32::from_le_bytes(word), len as u32) {
                    Some(draw) => visit(draw as usize),
                    None => remaining_count += 1,
                }
            }
        }
    }

    /// Draws a uniform number in `[0, 1)` from 53 random bits.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        let high_bits = self.below(1 << 27);
        let low_bits = self.below(1 << 26);
        (u64::from(high_bits) << 26 | u64::from(low_bits)) as f64 / (1u64 << 53) as f64
    }

    /// Shuffles `items` by the Fisher-Yates algorithm, from the last item to the first.
    ///
    /// # Panics
    ///
    /// If there are 2³² items or more.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let item_count = u32::try_from(items.len()).expect("fewer than 2^32 items");
        let Generator::Numpy(rng) = &mut self.0 else {
            return (1..item_count)
                .rev()
                .for_each(|last| items.swap(last as usize, self.below(last + 1) as usize));
        };
        // A rejected draw swaps an item with itself, which avoids an unpredictable branch.
        let mut last = item_count.saturating_sub(1);
        while last > 0 {
            let mask = u32::MAX >> last.leading_zeros();
            while last > mask / 2 {
                let draw = rng.next_u32() & mask;
                items.swap(last as usize, draw.min(last) as usize);
                last -= u32::from(draw <= last);
            }
        }
    }

    /// Draws a permutation of `0..len`.
    pub(crate) fn draw_permutation(&mut self, len: usize) -> Vec<u32> {
        let mut permutation = Vec::from_iter(0..len as u32);
        self.shuffle(&mut permutation);
        permutation
    }
}

/// Supplies raw output to the distributions of `rand`, whose values may change between its releases.
impl RngCore for Stream {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        match &mut self.0 {
            Generator::ChaCha(rng) => rng.next_u32(),
            Generator::Numpy(rng) => rng.next_u32(),
        }
    }

    #[inline]
    fn next_u64(&mut self) -> u64 {
        impls::next_u64_via_u32(self)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        impls::fill_bytes_via_next(self, bytes);
    }
}

/// Shuffles `items` if there is a `stream`.
pub(crate) fn shuffle_if_seeded<T>(stream: Option<&mut Stream>, items: &mut [T]) {
    if let Some(stream) = stream {
        stream.shuffle(items);
    }
}

/// Maps a random `word` to `0..bound` without bias, by Lemire's method. `None` is a rejection.
#[inline]
fn map_to_range(word: u32, bound: u32) -> Option<u32> {
    let product = u64::from(word) * u64::from(bound);
    let low_bits = product as u32;
    let is_accepted = low_bits >= bound || low_bits >= bound.wrapping_neg() % bound;
    is_accepted.then_some((product >> 32) as u32)
}

/// Draws from `0..bound` as NumPy's legacy generator does. A `bound` of 1 consumes no output.
fn draw_by_masked_rejection(rng: &mut Mt, bound: u32) -> u32 {
    if bound <= 1 {
        return 0;
    }
    let mask = u32::MAX >> (bound - 1).leading_zeros();
    loop {
        let draw = rng.next_u32() & mask;
        if draw < bound {
            return draw;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batched_draws_equal_single_draws_and_end_in_the_same_state() {
        let mut batched = Stream::new(3, "test", 0);
        let mut single = batched.clone();
        // The last length causes about ten rejections.
        for len in [0, 1, 5, 256, 257, 300_000] {
            batched.resample_indices(len, |draw| assert_eq!(draw as u32, single.below(len as u32)));
            assert_eq!(batched.next_u32(), single.next_u32());
        }
    }
}
