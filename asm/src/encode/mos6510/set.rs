//! Which instructions each processor has.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use trap15_cpu::mos6510::{self as cpu, Mode, OPCODES};

use super::{Encoding, Form, Meaning, relatives};

/// A word of up to four characters in lower case, packed so that it is cheap to look up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mnemonic(u32);

impl Mnemonic {
    pub const fn named(name: &str) -> Self {
        Self::pack(name.as_bytes())
    }

    const fn pack(word: &[u8]) -> Self {
        match word {
            [] => Self(0),
            [first, rest @ ..] => Self(Self::pack(rest).0 << 8 | first.to_ascii_lowercase() as u32),
        }
    }

    /// The mnemonic that `word` is on at least one processor.
    pub fn parse(word: &[u8]) -> Option<Self> {
        static KNOWN: LazyLock<FxHashSet<Mnemonic>> =
            LazyLock::new(|| names().map(Mnemonic::named).chain(relatives::mnemonics()).collect());
        matches!(word.len(), 3 | 4).then(|| Self::pack(word)).filter(|word| KNOWN.contains(word))
    }

    /// Whether every processor has it. Any other is a label's name where the processor lacks it.
    pub fn is_universal(self) -> bool {
        Processor::Mos6502.instructions().has(self)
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

    pub fn instructions(self) -> &'static InstructionSet {
        static SETS: [OnceLock<InstructionSet>; 10] = [const { OnceLock::new() }; 10];
        SETS[self as usize].get_or_init(|| InstructionSet::new(self))
    }
}

/// Further names for undocumented opcodes. With no operand, `dop` and `top` swallow what follows.
static NMOS_ALIASES: [(&str, Form, u8, u8); 8] = [
    ("asr", Form::Immediate, 1, 0x4B),
    ("dop", Form::Implied, 0, 0x80),
    ("dop", Form::Immediate, 1, 0x80),
    ("dop", Form::Direct, 1, 0x04),
    ("dop", Form::X, 1, 0x14),
    ("top", Form::Implied, 0, 0x0C),
    ("top", Form::Direct, 2, 0x0C),
    ("top", Form::X, 2, 0x1C),
];

/// The 6510's mnemonics.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    let aliases = NMOS_ALIASES.chunk_by(|a, b| a.0 == b.0).map(|rows| rows[0].0);
    cpu::Mnemonic::ALL.iter().map(|mnemonic| mnemonic.name()).chain(aliases)
}

#[derive(Debug, Default)]
pub(crate) struct InstructionSet {
    encodings: FxHashMap<(Mnemonic, Form), Encoding>,
    mnemonics: FxHashSet<Mnemonic>,
    pub(super) is_nmos: bool,
}

impl InstructionSet {
    fn new(processor: Processor) -> Self {
        let undocumented = matches!(processor, Processor::Mos6510 | Processor::Dtv2);
        let is_nmos = undocumented || processor == Processor::Mos6502;
        let mut set = Self { is_nmos, ..Self::default() };
        // Where opcodes do the same, the last one added stays: the documented, or else the lowest.
        if undocumented {
            set.add_nmos(|opcode| !opcode.documented);
            for (name, form, width, opcode) in NMOS_ALIASES {
                set.add(Mnemonic::named(name), form, width, opcode);
            }
        }
        set.add_nmos(|opcode| opcode.documented);
        relatives::extend(&mut set, processor);
        set.mnemonics = set.encodings.keys().map(|&(mnemonic, _)| mnemonic).collect();
        set
    }

    pub fn has(&self, mnemonic: Mnemonic) -> bool {
        self.mnemonics.contains(&mnemonic)
    }

    pub(super) fn encoding(&self, mnemonic: Mnemonic, form: Form) -> Option<&Encoding> {
        self.encodings.get(&(mnemonic, form))
    }

    pub(super) fn add(&mut self, name: Mnemonic, form: Form, width: u8, code: u8) -> &mut Encoding {
        let encoding = self.encodings.entry((name, form)).or_default();
        encoding.opcodes[usize::from(width)] = Some(code);
        encoding
    }

    pub(super) fn remove(&mut self, name: &str, form: Form) {
        self.encodings.remove(&(Mnemonic::named(name), form));
    }

    fn add_nmos(&mut self, wanted: impl Fn(cpu::Opcode) -> bool) {
        for code in (0..=u8::MAX).rev() {
            let opcode = OPCODES[usize::from(code)];
            if !wanted(opcode) {
                continue;
            }
            let form = match opcode.mode {
                Mode::Implied | Mode::Accumulator => Form::Implied,
                Mode::Immediate => Form::Immediate,
                Mode::ZeroPage | Mode::Absolute | Mode::Relative => Form::Direct,
                Mode::ZeroPageX | Mode::AbsoluteX => Form::X,
                Mode::ZeroPageY | Mode::AbsoluteY => Form::Y,
                Mode::Indirect => Form::Indirect,
                Mode::IndirectX => Form::IndirectX,
                Mode::IndirectY => Form::IndirectY,
            };
            let width = opcode.mode.operand_length() as u8;
            let encoding = self.add(Mnemonic::named(opcode.mnemonic.name()), form, width, code);
            if opcode.mode == Mode::Relative {
                encoding.meaning = Meaning::Branch(2);
            }
        }
    }
}
