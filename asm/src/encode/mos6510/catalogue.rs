//! Which instructions each processor has.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashSet;
use trap15_cpu::mos6510::{self as cpu, Mode, OPCODES};

use super::set::{InstructionSet, Mnemonic, Processor};
use super::{Form, Meaning, relatives};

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

impl Mnemonic {
    /// The mnemonic that `word` is on at least one processor.
    pub fn parse(word: &[u8]) -> Option<Self> {
        static KNOWN: LazyLock<FxHashSet<Mnemonic>> =
            LazyLock::new(|| names().map(Mnemonic::named).chain(relatives::mnemonics()).collect());
        Self::pack(word).filter(|word| KNOWN.contains(word))
    }
}

impl Processor {
    pub fn instructions(self) -> &'static InstructionSet {
        static SETS: [OnceLock<InstructionSet>; 10] = [const { OnceLock::new() }; 10];
        SETS[self as usize].get_or_init(|| InstructionSet::of(self))
    }
}

impl InstructionSet {
    fn of(processor: Processor) -> Self {
        let undocumented = matches!(processor, Processor::Mos6510 | Processor::Dtv2);
        let mut set = Self::empty(processor);
        // Where opcodes do the same, the last one added stays: the documented, or else the lowest.
        if undocumented {
            set.add_nmos(|opcode| !opcode.documented);
            for (name, form, width, opcode) in NMOS_ALIASES {
                set.add(Mnemonic::named(name), form, width, opcode);
            }
        }
        set.add_nmos(|opcode| opcode.documented);
        relatives::extend(&mut set, processor);
        set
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
