//! The source languages.

use crate::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    Mnemonic,
    Directive,
    Register,
    /// A word of structured control.
    Keyword,
}

impl Dialect {
    /// What a word means, in any letter case, with or without a size suffix.
    pub fn classify(self, _word: &str) -> Option<WordKind> {
        None
    }

    /// Every built-in word, in lower case.
    pub fn words(self) -> Vec<(&'static str, WordKind)> {
        Vec::new()
    }

    /// The dialect that a text's directives and mnemonics point to, if they point to one.
    pub fn guess(_text: &str) -> Option<Self> {
        None
    }
}
