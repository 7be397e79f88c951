//! The language of ACME 0.97.
//!
//! A file is parsed into [`tree::Tree`]s, which the passes run. Sources can tell passes apart
//! (`!ifdef`), and an operand's width depends on whether it was known in the first, so the number
//! of passes and what survives from one to the next are ACME's too. Most sources need the second
//! only for their forward references, and for those it is a list of patches.

mod lines;
mod locals;
mod names;
mod operator;
mod parse;
mod run;
mod symbols;
mod text;
mod tree;
mod value;

pub(crate) use run::assemble;

use crate::WordKind;
use crate::encode::mos6510::{self, Processor};

const REGISTERS: [&str; 2] = ["x", "y"];
const KEYWORDS: [&str; 4] = ["else", "in", "until", "while"];

/// The words that a C64 program can use.
pub(crate) fn words() -> Vec<(&'static str, WordKind)> {
    let mnemonics = mos6510::names().map(|name| (name, WordKind::Mnemonic));
    let directives = parse::DIRECTIVES.iter().map(|&(name, _)| (name, WordKind::Directive));
    let registers = REGISTERS.map(|name| (name, WordKind::Register));
    let keywords = KEYWORDS.map(|name| (name, WordKind::Keyword));
    mnemonics.chain(directives).chain(registers).chain(keywords).collect()
}

pub(crate) fn classify(word: &str) -> Option<WordKind> {
    let is = |name: &str| name.eq_ignore_ascii_case(word);
    let instructions = Processor::Mos6510.instructions();
    if instructions.mnemonic(word.as_bytes()).is_some() {
        Some(WordKind::Mnemonic)
    } else if word.starts_with('!') {
        parse::DIRECTIVES.iter().any(|(name, _)| is(name)).then_some(WordKind::Directive)
    } else if REGISTERS.into_iter().any(is) {
        Some(WordKind::Register)
    } else {
        KEYWORDS.into_iter().any(is).then_some(WordKind::Keyword)
    }
}
