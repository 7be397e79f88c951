//! Mnemonics, processors, and the table of one processor's instructions.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Encoding, Form, Meaning};

/// A word of three or four characters in lower case, packed so that it is cheap to look up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mnemonic(u32);

impl Mnemonic {
    pub const fn named(name: &str) -> Self {
        Self::pack(name.as_bytes()).expect("a mnemonic has three or four letters")
    }

    pub(super) const fn pack(word: &[u8]) -> Option<Self> {
        // Of the bytes that a word can have, this turns only capitals into lower-case letters.
        const LOWER_CASE: u32 = 0x2020_2020;
        match *word {
            [a, b, c] => Some(Self(u32::from_le_bytes([a, b, c, 0]) | LOWER_CASE)),
            [a, b, c, d] => Some(Self(u32::from_le_bytes([a, b, c, d]) | LOWER_CASE)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Processor {
    #[default]
    Mos6502,
    /// With the undocumented instructions.
    Mos6510,
    Dtv2,
    Cmos65c02,
    Rockwell65c02,
    Wdc65c02,
    Wdc65816,
    Csg65ce02,
    Csg4502,
    Mega65,
}

impl Processor {
    pub const NAMES: [(&'static str, Self); 11] = [
        ("6502", Self::Mos6502),
        ("6510", Self::Mos6510),
        ("nmos6502", Self::Mos6510),
        ("c64dtv2", Self::Dtv2),
        ("65c02", Self::Cmos65c02),
        ("r65c02", Self::Rockwell65c02),
        ("w65c02", Self::Wdc65c02),
        ("65816", Self::Wdc65816),
        ("65ce02", Self::Csg65ce02),
        ("4502", Self::Csg4502),
        ("m65", Self::Mega65),
    ];
}

#[derive(Debug)]
pub(crate) struct InstructionSet {
    encodings: FxHashMap<(Mnemonic, Form), Encoding>,
    mnemonics: FxHashSet<Mnemonic>,
    pub processor: Processor,
}

impl InstructionSet {
    pub(super) fn empty(processor: Processor) -> Self {
        let encodings = FxHashMap::with_capacity_and_hasher(128, FxBuildHasher);
        Self { encodings, mnemonics: FxHashSet::default(), processor }
    }

    pub(super) fn is_nmos(&self) -> bool {
        matches!(self.processor, Processor::Mos6502 | Processor::Mos6510 | Processor::Dtv2)
    }

    /// The mnemonic that `word` is on this processor.
    #[inline]
    pub fn mnemonic(&self, word: &[u8]) -> Option<Mnemonic> {
        Mnemonic::pack(word).filter(|&mnemonic| self.has(mnemonic))
    }

    #[inline]
    pub fn has(&self, mnemonic: Mnemonic) -> bool {
        self.mnemonics.contains(&mnemonic)
    }

    #[inline]
    pub(super) fn encoding(&self, mnemonic: Mnemonic, form: Form) -> Option<&Encoding> {
        self.encodings.get(&(mnemonic, form))
    }

    /// The opcode for an operand of this form and of this length in bytes.
    pub fn opcode(&self, mnemonic: Mnemonic, form: Form, width: u8) -> Option<u8> {
        self.encoding(mnemonic, form)?.opcode(width)
    }

    pub fn is_branch(&self, mnemonic: Mnemonic) -> bool {
        let direct = self.encoding(mnemonic, Form::Direct);
        direct.is_some_and(|encoding| matches!(encoding.meaning, Meaning::Branch(_)))
    }

    pub(super) fn add(&mut self, name: Mnemonic, form: Form, width: u8, code: u8) -> &mut Encoding {
        self.mnemonics.insert(name);
        let encoding = self.encodings.entry((name, form)).or_default();
        encoding.opcodes[usize::from(width)] = code;
        encoding.widths |= 1 << width;
        encoding
    }

    pub(super) fn remove(&mut self, name: Mnemonic) {
        self.mnemonics.remove(&name);
        self.encodings.retain(|&(other, _), _| other != name);
    }
}
