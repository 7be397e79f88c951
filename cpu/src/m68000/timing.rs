//! How long an instruction can take, found by running its definition on telling operands.

use super::context::{Abort, Access, BUS_CYCLE, Context, Inert, Step, Supervisor};
use super::exception::Vector;
use super::flags::Flags;
use super::form::{Field, Form, Operation, quick_data};
use super::instructions::definition;
use crate::disassembly::Cycles;

/// From raising an exception to the first instruction of its handler.
const EXCEPTION_ENTRY: u32 = 34;

/// Among them are the best and the worst case of every shift, multiplication and division.
const OPERANDS: [u32; 7] = [0, 1, 2, 0x5555, 0xFFFF, 0x7FFF_FFFF, u32::MAX];

/// `words` is the whole instruction. An exception counts only if nothing else can happen.
pub(super) fn cycles(form: Form, words: &[u16]) -> Cycles {
    let (operands, ccrs): (&[u32], _) = match form.operation {
        Operation::Multiply(_)
        | Operation::Divide(_)
        | Operation::Shift(_)
        | Operation::Bit(_)
        | Operation::BitField(_) => (&OPERANDS, 0..1),
        Operation::Branch(_) | Operation::DecrementAndBranch(_) | Operation::SetByCondition => {
            (&OPERANDS[..2], 0..16)
        }
        _ => (&OPERANDS[..1], 0..1),
    };
    let (mut least, mut most, mut raising) = (u32::MAX, 0, 0);
    for ccr in ccrs {
        for &upper in operands {
            for &other in operands {
                let mut trial = Trial {
                    words,
                    position: 1,
                    upper,
                    other,
                    ccr,
                    cycles: 0,
                    supervisor: Inert(0),
                };
                match definition(form.operation)(&mut trial, form) {
                    Ok(()) => (least, most) = (least.min(trial.cycles), most.max(trial.cycles)),
                    Err(Abort) => raising = trial.cycles + EXCEPTION_ENTRY,
                }
            }
        }
    }
    if least > most { Cycles { least: raising, most: raising } } else { Cycles { least, most } }
}

/// A context that keeps nothing but time.
struct Trial<'a> {
    words: &'a [u16],
    position: usize,
    /// The value of the register in the opcode's upper field.
    upper: u32,
    /// The value of every other register, and of memory.
    other: u32,
    ccr: u8,
    cycles: u32,
    supervisor: Inert,
}

impl Context for Trial<'_> {
    fn opcode(&self) -> u16 {
        self.words[0]
    }

    fn field(&self, field: Field) -> usize {
        field.of(self.opcode())
    }

    fn quick(&self) -> u32 {
        quick_data(self.opcode())
    }

    fn register(&self, index: usize) -> u32 {
        if index == self.field(Field::Upper) { self.upper } else { self.other }
    }

    fn set_register(&mut self, _index: usize, _value: u32) {}

    fn step_register(&mut self, _index: usize, _value: u32) {}

    fn flags(&self) -> Flags {
        self.ccr.into()
    }

    fn set_result(&mut self, _result: i64) {}

    fn set_overflow_carry(&mut self, _overflow: bool, _carry: bool) {}

    fn set_extend(&mut self, _extend: bool) {}

    fn sr(&self) -> u16 {
        self.ccr.into()
    }

    fn pc(&self) -> u32 {
        0
    }

    fn extension(&self) -> u16 {
        self.words.get(self.position).copied().unwrap_or(0)
    }

    fn advance(&mut self) {
        self.position += 1;
        self.refetch();
    }

    fn refetch(&mut self) {
        self.idle(BUS_CYCLE);
    }

    fn prefetch_after_sample(&mut self) {
        self.advance();
    }

    fn jump(&mut self, _target: u32, _stacked_pc: u32) -> Step {
        self.refetch();
        Ok(())
    }

    fn branch(&mut self, _displacement: i32, stacked_pc: u32) -> Step {
        self.jump(0, stacked_pc)
    }

    fn idle(&mut self, cycles: u32) {
        self.cycles += cycles;
    }

    fn read(&mut self, access: Access) -> Step<u32> {
        self.idle(access.cycles());
        Ok(self.other & access.size.mask())
    }

    fn read_unused(&mut self, access: Access) -> Step {
        self.read(access).map(drop)
    }

    fn write(&mut self, access: Access, _value: u32) -> Step {
        self.read_unused(access)
    }

    fn raise(&mut self, _vector: Vector) -> Abort {
        Abort
    }

    fn privileged(&mut self) -> Step<&mut impl Supervisor> {
        Ok(&mut self.supervisor)
    }

    fn has_bit_fields(&self) -> bool {
        true
    }
}
