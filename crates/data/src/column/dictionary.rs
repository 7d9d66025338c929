//! Byte strings in flat buffers, without an allocation for each.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::selection::get_item_range;

/// A list of byte strings in one buffer.
#[derive(Clone, Debug, Default)]
pub(crate) struct ByteStrings {
    bytes: Vec<u8>,
    /// The end offset of each string.
    offsets: Vec<usize>,
}

impl ByteStrings {
    pub(crate) fn len(&self) -> usize {
        self.offsets.len()
    }

    pub(crate) fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.offsets.push(self.bytes.len());
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &[u8] {
        &self.bytes[get_item_range(&self.offsets, index)]
    }
}

/// Distinct byte strings, with codes in order of first appearance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dictionary {
    texts: ByteStrings,
    /// Each code with its text's hash, so that resizing never reads the texts.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Dictionary {
    pub(crate) fn len(&self) -> usize {
        self.texts.len()
    }

    pub(crate) fn get(&self, code: u32) -> &[u8] {
        self.texts.get(code as usize)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|index| self.texts.get(index))
    }

    #[inline]
    pub(crate) fn find_code(&self, text: &[u8]) -> Option<u32> {
        self.find_with_hash(text, self.compute_hash(text))
    }

    /// Returns the code of `text`, and inserts it if it is new.
    #[inline]
    pub(crate) fn intern(&mut self, text: &[u8]) -> u32 {
        let hash = self.compute_hash(text);
        self.find_with_hash(text, hash).unwrap_or_else(|| {
            let code = self.len() as u32;
            self.texts.push(text);
            self.table.insert_unique(widen_hash(hash), (code, hash), |&(_, hash)| widen_hash(hash));
            code
        })
    }

    /// Inserts the texts of `other`, and returns the new code of each.
    pub(crate) fn merge(&mut self, other: &Self) -> Vec<u32> {
        other.iter().map(|text| self.intern(text)).collect()
    }

    #[inline]
    fn compute_hash(&self, text: &[u8]) -> u32 {
        self.hasher.hash_one(text) as u32
    }

    #[inline]
    fn find_with_hash(&self, text: &[u8], hash: u32) -> Option<u32> {
        let is_match = |&(code, other): &(u32, u32)| other == hash && self.get(code) == text;
        self.table.find(widen_hash(hash), is_match).map(|&(code, _)| code)
    }
}

/// Duplicates `hash`, since the table takes its bucket from the low bits and its tag from the high.
#[inline]
fn widen_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
