//! What any 6502 dialect needs beside the encoder in `encode::mos6510`.

mod memory;
mod text;

pub use memory::AddressSpace;
pub use text::{Conversion, Table};

use crate::WordKind;
use crate::encode::mos6510::{self, Processor};

const REGISTERS: [&str; 2] = ["x", "y"];

/// The mnemonics and index registers of the 6510.
pub fn words() -> impl Iterator<Item = (&'static str, WordKind)> {
    let mnemonics = mos6510::names().map(|name| (name, WordKind::Mnemonic));
    mnemonics.chain(REGISTERS.map(|name| (name, WordKind::Register)))
}

/// What one of [`words`] is, in any letter case.
pub fn classify(word: &str) -> Option<WordKind> {
    if Processor::Mos6510.instructions().mnemonic(word.as_bytes()).is_some() {
        return Some(WordKind::Mnemonic);
    }
    REGISTERS.iter().any(|name| name.eq_ignore_ascii_case(word)).then_some(WordKind::Register)
}
