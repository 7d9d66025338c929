//! SIMD search for delimiters, quotes and line breaks, 64 bytes at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

/// An iterator over the offsets of the structural bytes in a text.
pub(super) struct StructuralByteScanner<'a> {
    text: &'a [u8],
    needles: [u8; 5],
    /// The offset of the current 64 bytes.
    base: usize,
    /// A bit for each of their structural bytes that has not been returned.
    bits: u64,
}

impl<'a> StructuralByteScanner<'a> {
    #[inline]
    pub(super) fn new(text: &'a [u8], base: usize, needles: [u8; 5]) -> Self {
        Self { text, needles, base, bits: compute_bitmask(text, base, needles) }
    }

    /// Returns the next offset, or the length of the text if there is none.
    #[inline(always)]
    pub(super) fn next_offset(&mut self) -> usize {
        while self.bits == 0 {
            if self.base + 64 >= self.text.len() {
                return self.text.len();
            }
            self.skip_to(self.base + 64);
        }
        let offset = self.base + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        offset
    }

    #[inline(always)]
    pub(super) fn skip_to(&mut self, offset: usize) {
        *self = Self::new(self.text, offset, self.needles);
    }
}

/// Returns a bit for each of the 64 bytes from `base`, which is set if it is one of `needles`.
#[inline(never)]
fn compute_bitmask(text: &[u8], base: usize, needles: [u8; 5]) -> u64 {
    let rest = text.get(base..).unwrap_or_default();
    let Some(bytes) = rest.first_chunk::<64>() else {
        return rest.iter().rfold(0, |bits, byte| bits << 1 | u64::from(needles.contains(byte)));
    };
    dispatch!(Level::new(), simd => {
        let bytes = u8x64::from_slice(simd, bytes);
        let is_match = bytes.simd_eq(needles[0])
            | bytes.simd_eq(needles[1])
            | bytes.simd_eq(needles[2])
            | bytes.simd_eq(needles[3])
            | bytes.simd_eq(needles[4]);
        is_match.to_bitmask()
    })
}
