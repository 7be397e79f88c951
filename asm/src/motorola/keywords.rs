//! Looks up a dialect's operations, in any letter case.

use rustc_hash::FxHashMap;

pub struct Keywords<T> {
    list: Vec<(&'static str, T)>,
    by_key: FxHashMap<u128, T>,
}

/// A word of letters and digits as one number, so that finding it compares no strings.
#[inline]
fn key(word: &str) -> Option<u128> {
    (word.len() <= 16).then(|| word.bytes().fold(0, |key, byte| key << 8 | u128::from(byte | 0x20)))
}

impl<T: Copy> Keywords<T> {
    #[inline]
    pub fn get(&self, word: &str) -> Option<T> {
        self.by_key.get(&key(word)?).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, T)> + Clone {
        self.list.iter().copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.iter().map(|(name, _)| name)
    }
}

impl<T: Copy> FromIterator<(&'static str, T)> for Keywords<T> {
    fn from_iter<I: IntoIterator<Item = (&'static str, T)>>(words: I) -> Self {
        let list: Vec<_> = words.into_iter().collect();
        let by_key =
            list.iter().filter_map(|&(name, meaning)| Some((key(name)?, meaning))).collect();
        Self { list, by_key }
    }
}
