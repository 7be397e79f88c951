//! A chain of predecoded instructions, which runs until its budget is spent, a slot is empty or an
//! instruction is declined.

use super::arena::{Arena, ChainExit, Table, extension, word};
use super::dispatch::{self, LONGEST_CHAIN};
use super::operands::{Operands, Packing};
use super::slots::{CodeAddress, NextAddress};
use crate::m68000::encoding::{ENCODINGS, FormIndexes, SIDE};
use crate::m68000::{ADDRESS_MASK, Cpu};

/// No predecoded instruction takes more cycles.
pub const SLOWEST_INSTRUCTION: u64 = 256;

/// A [`Budget`] holds the instructions left above this bit, and counts cycles below it.
const INSTRUCTIONS_SHIFT: u32 = 22;

const _: () = assert!(LONGEST_CHAIN * SLOWEST_INSTRUCTION < 1 << INSTRUCTIONS_SHIFT);

pub static PACKINGS: [Packing; SIDE * SIDE] = {
    let mut packings = [Packing::of(ENCODINGS[0].form); SIDE * SIDE];
    let mut index = 0;
    while index < packings.len() {
        packings[index] = Packing::of(ENCODINGS[index].form);
        index += 1;
    }
    packings
};

/// The instructions left and the cycles spent, in one host register.
#[derive(Clone, Copy)]
pub struct Budget(i64);

impl Budget {
    #[inline(always)]
    pub fn after_instruction(self, cycles: u32) -> Self {
        Self(self.0 + i64::from(cycles) - (1 << INSTRUCTIONS_SHIFT))
    }

    #[inline(always)]
    pub fn is_spent(self) -> bool {
        self.0 < 0
    }
}

impl ChainExit {
    #[inline(always)]
    pub fn new(next: NextAddress, budget: Budget, previous: CodeAddress, declined: bool) -> Self {
        let (address, previous) = (next.get(), NextAddress::from(previous).get());
        Self { address, budget: budget.0, previous, declined }
    }
}

/// Runs up to this many instructions, and tries at least one. Gives the address of the last that
/// ran, or `None` if one was declined. The prefetch queue is left for the caller to fill.
#[inline]
pub fn run(cpu: &mut Cpu, arena: &mut Arena, instructions: u64) -> Option<u32> {
    let more = instructions.clamp(1, LONGEST_CHAIN) as i64 - 1;
    let start = CodeAddress::containing(cpu.pc as usize);
    arena.bank = cpu.pc & !ADDRESS_MASK;
    let ChainExit { address, budget, previous, declined } =
        dispatch::run(cpu, arena, start, Budget(more << INSTRUCTIONS_SHIFT));
    cpu.pc = arena.bank.wrapping_add(address);
    cpu.cycles = cpu.cycles.wrapping_add(budget as u64 % (1 << INSTRUCTIONS_SHIFT));
    cpu.instructions =
        cpu.instructions.wrapping_add((more - (budget >> INSTRUCTIONS_SHIFT)) as u64);
    (!declined).then_some(previous)
}

/// The index in [`ENCODINGS`] of the instruction at `address`.
#[inline(always)]
pub fn form_at(indexes: &FormIndexes, bytes: &Table, address: CodeAddress) -> usize {
    indexes[usize::from(word(bytes, address.get()))].into()
}

#[inline(always)]
pub fn operands_at(bytes: &Table, address: CodeAddress, packing: Packing) -> Operands {
    Operands::new(packing, word(bytes, address.get()), |number| extension(bytes, address, number))
}

/// Fills the operands of the slot at `address` from memory, and gives the handler that suits them.
#[inline(always)]
pub fn decode(arena: &mut Arena, address: CodeAddress) -> dispatch::Handler {
    let form = form_at(&arena.form_indexes, &arena.bytes, address);
    arena.slots.get_mut(address).operands = operands_at(&arena.bytes, address, PACKINGS[form]);
    dispatch::handler_of(form)
}
