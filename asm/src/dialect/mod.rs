//! The source languages.

pub(crate) mod acme;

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
    pub fn classify(self, word: &str) -> Option<WordKind> {
        if self == Self::Acme { acme::classify(word) } else { None }
    }

    /// Every built-in word, in lower case.
    pub fn words(self) -> Vec<(&'static str, WordKind)> {
        if self == Self::Acme { acme::words() } else { Vec::new() }
    }

    /// The dialect that a text's directives and mnemonics point to, if they point to one.
    pub fn guess(_text: &str) -> Option<Self> {
        None
    }
}
