//! Keeps the text of all names in one string, and numbers them regardless of letter case.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A stored text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Name {
    start: u32,
    len: u32,
}

#[derive(Default)]
pub struct Names {
    text: String,
    /// For each number, its name space and its first spelling.
    keys: Vec<(u32, Name)>,
    /// A name whose hash is taken has the next free one. Keying by hash means that growing the
    /// table reads no text.
    numbers: FxHashMap<u64, u32>,
}

impl Names {
    pub fn text(&self, name: Name) -> &str {
        &self.text[name.start as usize..][..name.len as usize]
    }

    pub fn store(&mut self, text: &str) -> Name {
        let name = Name { start: self.text.len() as u32, len: text.len() as u32 };
        self.text.push_str(text);
        name
    }

    /// The name's number, or else the hash that it would get.
    #[inline]
    pub fn find(&self, space: u32, text: &str) -> Result<u32, u64> {
        let mut hash = hash(space, text);
        loop {
            let &number = self.numbers.get(&hash).ok_or(hash)?;
            let (known_space, known) = self.keys[number as usize];
            if known_space == space && self.text(known).eq_ignore_ascii_case(text) {
                return Ok(number);
            }
            hash = hash.wrapping_add(1);
        }
    }

    /// Numbers count up from 0.
    #[inline]
    pub fn intern(&mut self, space: u32, text: &str) -> u32 {
        self.find(space, text).unwrap_or_else(|hash| {
            let (number, name) = (self.keys.len() as u32, self.store(text));
            self.keys.push((space, name));
            self.numbers.insert(hash, number);
            number
        })
    }

    /// Stores a spelling of a numbered name, unless it is the first.
    pub fn spelling(&mut self, number: u32, text: &str) -> Name {
        let (_, first) = self.keys[number as usize];
        if self.text(first) == text { first } else { self.store(text) }
    }
}

#[inline]
fn hash(space: u32, text: &str) -> u64 {
    const LOWER_CASE: u64 = u64::from_ne_bytes([0x20; 8]);
    let (words, rest) = text.as_bytes().as_chunks();
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = words.iter().map(|&word| u64::from_le_bytes(word)).chain([last]);
    words.fold(FxBuildHasher.hash_one(space), |hash, word| {
        FxBuildHasher.hash_one(hash ^ (word | LOWER_CASE))
    })
}
