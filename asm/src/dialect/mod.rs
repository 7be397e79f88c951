//! The source languages.

mod acme;
mod devpac;
mod easy68k;
mod guess;

use crate::engine::Engine;
use crate::{Dialect, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    Mnemonic,
    Directive,
    Register,
    /// A word of structured control.
    Keyword,
}

#[rustfmt::skip]
const M68000_REGISTERS: [&str; 21] = [
    "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7",
    "sp", "pc", "sr", "ccr", "usp",
];

impl Dialect {
    pub(crate) fn assemble(self, engine: &mut Engine) -> Vec<Symbol> {
        match self {
            Self::Easy68k => easy68k::assemble(engine),
            Self::Devpac => devpac::assemble(engine),
            Self::Acme => acme::assemble(engine),
        }
    }

    /// What a word means, in any letter case, with or without a size suffix.
    pub fn classify(self, word: &str) -> Option<WordKind> {
        let stem = word.split('.').next().unwrap_or(word);
        let operation = match self {
            Self::Easy68k => easy68k::classify(stem),
            Self::Devpac => devpac::classify(stem),
            Self::Acme => return acme::classify(word),
        };
        let is_register = || M68000_REGISTERS.iter().any(|name| name.eq_ignore_ascii_case(stem));
        operation.or_else(|| is_register().then_some(WordKind::Register))
    }

    /// Every built-in word, in lower case.
    pub fn words(self) -> Vec<(&'static str, WordKind)> {
        let mut words = match self {
            Self::Easy68k => easy68k::words(),
            Self::Devpac => devpac::words(),
            Self::Acme => return acme::words(),
        };
        words.extend(M68000_REGISTERS.map(|name| (name, WordKind::Register)));
        words
    }
}
