//! The instructions of the 6510, and of the relatives that a source can ask for.

mod catalogue;
mod relatives;
mod set;

use std::fmt;

pub(crate) use catalogue::names;
pub(crate) use set::{InstructionSet, Mnemonic, Processor};

/// How an operand is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Implied,
    /// `#n`
    Immediate,
    /// `n`, which may be a branch target.
    Direct,
    /// `n,x`
    X,
    /// `n,y`
    Y,
    /// `n,s`
    Stack,
    /// `(n)`
    Indirect,
    /// `(n,x)`
    IndirectX,
    /// `(n),y`
    IndirectY,
    /// `(n),z`
    IndirectZ,
    /// `(n,s),y`
    StackIndirectY,
    /// `[n]`
    Far,
    /// `[n],y`
    FarY,
    /// `[n],z`
    FarZ,
    /// `n,m`
    Pair,
}

impl Form {
    const ALL: [(Self, &'static str); 15] = [
        (Self::Implied, "no operand"),
        (Self::Immediate, "#value"),
        (Self::Direct, "address"),
        (Self::X, "address,x"),
        (Self::Y, "address,y"),
        (Self::Stack, "offset,s"),
        (Self::Indirect, "(address)"),
        (Self::IndirectX, "(address,x)"),
        (Self::IndirectY, "(address),y"),
        (Self::IndirectZ, "(address),z"),
        (Self::StackIndirectY, "(offset,s),y"),
        (Self::Far, "[address]"),
        (Self::FarY, "[address],y"),
        (Self::FarZ, "[address],z"),
        (Self::Pair, "two operands"),
    ];
}

/// What the operand's bytes stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Meaning {
    #[default]
    Value,
    /// As wide as the 65816's accumulator.
    AccumulatorValue,
    /// As wide as the 65816's index registers.
    IndexValue,
    /// A distance, measured from this many bytes after the opcode's address.
    Branch(u8),
    /// Source and destination banks, stored in the other order.
    Banks,
    /// A zero-page address and then a branch.
    BitBranch,
}

/// The opcodes for one mnemonic with one form of operand.
#[derive(Clone, Copy, Debug, Default)]
struct Encoding {
    prefix: &'static [u8],
    /// Indexed by the length of the operand in bytes.
    opcodes: [u8; 4],
    /// A bit for each length that has an opcode.
    widths: u8,
    meaning: Meaning,
}

impl Encoding {
    fn opcode(&self, width: u8) -> Option<u8> {
        (self.widths & 1 << width != 0).then_some(self.opcodes[usize::from(width)])
    }
}

/// An operand's value, with what the source has said about its width.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Operand {
    /// `None` while it is not known.
    pub value: Option<i64>,
    /// The width in bytes that leading zeros or a symbol's postfix ask for.
    pub width: Option<u8>,
    /// It was unknown in an earlier pass, so its value must not decide the instruction's length.
    pub late: bool,
}

/// All but the operands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub mnemonic: Mnemonic,
    pub form: Form,
    /// The width in bytes that `+1`, `+2` or `+3` after the mnemonic demands.
    pub postfix: Option<u8>,
    pub address: u16,
    pub registers: RegisterWidths,
}

/// Which registers a 65816 is taken to have switched to 16 bits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RegisterWidths {
    pub long_accumulator: bool,
    pub long_indexes: bool,
}

/// A bit for each of [`Form::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Forms(u16);

impl fmt::Display for Forms {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members = Form::ALL.iter().filter(|&&(form, _)| self.0 & 1 << form as u16 != 0);
        out.write_str(&members.map(|&(_, pattern)| pattern).collect::<Vec<_>>().join(", "))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("this instruction cannot take that operand; it takes {0}")]
    Form(Forms),
    #[error("this instruction has no form with an operand of {0} bytes")]
    Postfix(u8),
    #[error(
        "leading zeros or a postfix make this operand {0} bytes wide, too wide for the instruction"
    )]
    ForcedWidth(u8),
    #[error("{value} does not fit in {bits} bits")]
    Range { value: i64, bits: u8 },
    #[error("the address is negative ({0})")]
    Negative(i64),
    #[error("the branch target is {0} bytes out of range")]
    TooFar(i64),
    #[error(
        "the operand fits in the zero page but is defined after this line, so it takes two bytes"
    )]
    Oversized,
    #[error("the processor fetches the high byte of this jump from the start of the same page")]
    JumpWraps,
    #[error("a pointer at $FF takes its high byte from $00")]
    PointerWraps,
    #[error("this instruction is unstable unless its operand is 0")]
    Unstable,
}

impl Problem {
    pub fn is_warning(&self) -> bool {
        matches!(self, Self::Oversized | Self::JumpWraps | Self::PointerWraps | Self::Unstable)
    }
}

/// An instruction's bytes. A faulty one keeps its length where it has one, so that later labels
/// stay where they belong.
#[derive(Default)]
pub(crate) struct Encoded {
    /// The first byte is the lowest.
    pub bytes: u64,
    pub len: u8,
    pub problem: Option<Problem>,
}

/// Whether `value` can be stored in `width` bytes, signed or unsigned.
#[inline]
pub(crate) fn check_range(value: i64, width: u8) -> Result<(), Problem> {
    let bits = width * 8;
    let fits = (-1 << (bits - 1)..1 << bits).contains(&value);
    if fits { Ok(()) } else { Err(Problem::Range { value, bits }) }
}

/// The bytes of a number in data, which are the first `width`, and whether it fits them.
#[inline]
pub(crate) fn integer_bytes(
    value: i64,
    width: u8,
    big_endian: bool,
) -> ([u8; 8], Result<(), Problem>) {
    let ordered = if big_endian { (value << (64 - 8 * width)).swap_bytes() } else { value };
    (ordered.to_le_bytes(), if width < 4 { check_range(value, width) } else { Ok(()) })
}

impl InstructionSet {
    #[inline(always)]
    pub fn encode(&self, instruction: &Instruction, [first, second]: [Operand; 2]) -> Encoded {
        let mut out = Encoded::default();
        let (Instruction { mnemonic, form, .. }, address) =
            (*instruction, u32::from(instruction.address));
        // A branch cannot be indirect, so parentheses around its target are only parentheses.
        let bracketed_branch = || {
            let direct = self.encoding(mnemonic, Form::Direct).filter(|_| form == Form::Indirect);
            direct.filter(|direct| matches!(direct.meaning, Meaning::Branch(_)))
        };
        let Some(encoding) = self.encoding(mnemonic, form).or_else(bracketed_branch) else {
            out.note(Problem::Form(self.forms(mnemonic)));
            return out;
        };
        let width = out.choose_width(encoding, instruction, first);
        for &byte in encoding.prefix {
            out.push(byte.into(), 1);
        }
        out.push(encoding.opcodes[usize::from(width)].into(), 1);
        match encoding.meaning {
            _ if width == 0 => {}
            Meaning::Branch(origin) => out.branch(first, address + u32::from(origin), width),
            Meaning::Banks => {
                out.value(second, 1);
                out.value(first, 1);
            }
            Meaning::BitBranch => {
                out.value(first, 1);
                out.branch(second, address + 3, 1);
            }
            Meaning::Value | Meaning::AccumulatorValue | Meaning::IndexValue => {
                out.value(first, width);
                if let Some(hazard) = self.hazard(instruction, first, width) {
                    out.note(hazard);
                }
            }
        }
        out
    }

    #[cold]
    fn forms(&self, mnemonic: Mnemonic) -> Forms {
        let taken = Form::ALL.iter().filter(|(form, _)| self.encoding(mnemonic, *form).is_some());
        Forms(taken.map(|&(form, _)| 1 << form as u16).sum())
    }

    /// A quirk of the hardware that the instruction would run into.
    #[inline]
    fn hazard(&self, instruction: &Instruction, operand: Operand, width: u8) -> Option<Problem> {
        const UNSTABLE: [Mnemonic; 2] = [Mnemonic::named("ane"), Mnemonic::named("lxa")];
        let value = operand.value?;
        match (instruction.form, width) {
            (Form::Indirect, 2) if value & 0xFF == 0xFF && self.is_nmos() => {
                Some(Problem::JumpWraps)
            }
            (Form::IndirectY, 1) if value == 0xFF => Some(Problem::PointerWraps),
            (Form::Immediate, _) if value != 0 && UNSTABLE.contains(&instruction.mnemonic) => {
                Some(Problem::Unstable)
            }
            _ => None,
        }
    }
}

impl Encoded {
    #[inline]
    fn push(&mut self, value: i64, width: u8) {
        self.bytes |= (value as u64 & ((1 << (8 * width)) - 1)) << (8 * self.len);
        self.len += width;
    }

    #[inline]
    fn note(&mut self, problem: Problem) {
        if self.problem.as_ref().is_none_or(Problem::is_warning) {
            self.problem = Some(problem);
        }
    }

    /// The operand's length. A postfix decides first, then a width that the operand carries, then
    /// its lateness, and only then its value.
    #[inline]
    fn choose_width(
        &mut self,
        encoding: &Encoding,
        instruction: &Instruction,
        operand: Operand,
    ) -> u8 {
        let offered = |width: &u8| encoding.widths & 1 << width != 0;
        let at_least = |least: u8| {
            let wider = encoding.widths >> least;
            (wider != 0).then(|| least + wider.trailing_zeros() as u8)
        };
        let narrowest = at_least(0).unwrap_or(0);
        let widest = encoding.widths.checked_ilog2().unwrap_or(0) as u8;
        if let Some(width) = instruction.postfix {
            return Some(width).filter(offered).unwrap_or_else(|| {
                self.note(Problem::Postfix(width));
                widest
            });
        }
        match encoding.meaning {
            Meaning::Value => {}
            Meaning::AccumulatorValue => {
                return 1 + u8::from(instruction.registers.long_accumulator);
            }
            Meaning::IndexValue => return 1 + u8::from(instruction.registers.long_indexes),
            Meaning::Branch(_) | Meaning::Banks | Meaning::BitBranch => return widest,
        }
        if let Some(width) = operand.width {
            return at_least(width).unwrap_or_else(|| {
                self.note(Problem::ForcedWidth(width));
                widest
            });
        }
        if narrowest == widest {
            return widest;
        }
        let value = operand.value.unwrap_or(0);
        if operand.late {
            if narrowest == 1 && operand.value.is_some() && (0..0x100).contains(&value) {
                self.note(Problem::Oversized);
            }
            return at_least(2).unwrap_or(widest);
        }
        if value < 0 {
            self.note(Problem::Negative(value));
        }
        at_least(1 + u8::from(value > 0xFF) + u8::from(value > 0xFFFF)).unwrap_or(widest)
    }

    #[inline]
    fn value(&mut self, operand: Operand, width: u8) {
        let value = operand.value.unwrap_or(0);
        if let Err(problem) = check_range(value, width) {
            self.note(problem);
        }
        self.push(value, width);
    }

    #[inline]
    fn branch(&mut self, target: Operand, origin: u32, width: u8) {
        let mut distance = 0;
        if let Some(target) = target.value {
            // The program counter wraps, so the top of memory is next to the bottom.
            distance = i64::from(target.wrapping_sub(origin.into()) as i16);
            let excess = (distance - 127).max(-128 - distance);
            if !(0..=0xFFFF).contains(&target) {
                self.note(Problem::Range { value: target, bits: 16 });
            } else if width == 1 && excess > 0 {
                self.note(Problem::TooFar(excess));
            }
        }
        self.push(distance, width);
    }
}
