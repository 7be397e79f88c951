//! The source languages.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    #[default]
    Easy68k,
    /// Devpac, vasm's Motorola syntax and AsmOne.
    Devpac,
    Acme,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    Mnemonic,
    Directive,
    Register,
    /// A word of structured control.
    Keyword,
}

impl Dialect {
    pub const ALL: [Self; 3] = [Self::Easy68k, Self::Devpac, Self::Acme];

    /// The name on the command line and in project files.
    pub fn name(self) -> &'static str {
        ["easy68k", "devpac", "acme"][self as usize]
    }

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
