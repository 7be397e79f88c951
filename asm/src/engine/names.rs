//! Keeps the text of all names in one string, and numbers them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A stored text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spelling {
    start: u32,
    len: u32,
}

/// With `ANY_CASE`, names that differ only in letter case have the same number.
#[derive(Default)]
pub struct Names<const ANY_CASE: bool> {
    text: String,
    /// For each number, its name space and its first spelling.
    keys: Vec<(u32, Spelling)>,
    /// A name whose hash is taken has the next free one. Keying by hash means that growing the
    /// table reads no text.
    numbers: FxHashMap<u32, u32>,
}

impl<const ANY_CASE: bool> Names<ANY_CASE> {
    /// Makes room for about this many more.
    pub fn reserve(&mut self, count: usize) {
        self.text.reserve(16 * count);
        self.keys.reserve(2 * count);
        self.numbers.reserve(count);
    }

    pub fn text(&self, spelling: Spelling) -> &str {
        &self.text[spelling.start as usize..][..spelling.len as usize]
    }

    /// How the name with this number was first written.
    pub fn first_spelling(&self, number: u32) -> Spelling {
        self.keys[number as usize].1
    }

    pub fn store(&mut self, text: &str) -> Spelling {
        let spelling = Spelling { start: self.text.len() as u32, len: text.len() as u32 };
        self.text.push_str(text);
        spelling
    }

    /// The name's number, or else the hash that it would get.
    #[inline]
    pub fn find(&self, space: u32, text: &str) -> Result<u32, u32> {
        let mut hash = Self::hash(space, text.as_bytes());
        loop {
            let &number = self.numbers.get(&hash).ok_or(hash)?;
            let (known_space, Spelling { start, len }) = self.keys[number as usize];
            let known = &self.text.as_bytes()[start as usize..][..len as usize];
            let text = text.as_bytes();
            if known_space == space
                && (known == text || ANY_CASE && known.eq_ignore_ascii_case(text))
            {
                return Ok(number);
            }
            hash = hash.wrapping_add(1);
        }
    }

    /// Numbers count up from 0.
    #[inline]
    pub fn intern(&mut self, space: u32, text: &str) -> u32 {
        self.find(space, text).unwrap_or_else(|hash| {
            let (number, spelling) = (self.keys.len() as u32, self.store(text));
            self.keys.push((space, spelling));
            self.numbers.insert(hash, number);
            number
        })
    }

    /// Stores a spelling of a numbered name, unless it is the first.
    pub fn spelling(&mut self, number: u32, text: &str) -> Spelling {
        let first = self.first_spelling(number);
        if self.text(first) == text { first } else { self.store(text) }
    }

    /// Reads whole words that may overlap, since a loop over the last bytes is mispredicted.
    #[inline]
    fn hash(space: u32, text: &[u8]) -> u32 {
        let fold = if ANY_CASE { u64::from_ne_bytes([0x20; 8]) } else { 0 };
        let last = if let Some(&last) = text.last_chunk() {
            u64::from_le_bytes(last)
        } else if let Some((&first, &last)) = text.first_chunk().zip(text.last_chunk()) {
            u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last))
        } else {
            text.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
        };
        let mix = |hash: u64, word: u64| FxBuildHasher.hash_one(hash ^ (word | fold));
        let start = FxBuildHasher.hash_one(u64::from(space) << 32 | text.len() as u64);
        let words = text.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        let hash = mix(words.fold(start, mix), last);
        (hash ^ hash >> 32) as u32
    }
}
