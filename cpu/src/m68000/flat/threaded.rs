//! Dispatch where a tail call is a jump: each instruction ends by calling the next.

use super::arena::{Arena, ChainExit, MemoryView};
use super::attempt::{Completed, attempt};
use super::chain::{Budget, PACKINGS, decode, form_at, operands_at};
use super::operands::Packing;
use super::slots::{CodeAddress, NextAddress};
use crate::m68000::Cpu;
use crate::m68000::encoding::for_each_form;

/// The most instructions that run before returning to the outer loop. With assertions on, some calls
/// stay calls even in optimised code, and a chain has to fit on the stack.
pub const LONGEST_CHAIN: u64 = if cfg!(debug_assertions) { 16 } else { 8192 };

/// Runs the instruction at an address, and those after it while the budget lasts.
pub type Handler = fn(&mut Cpu, &mut Arena, CodeAddress, Budget);

/// The handler of an instruction that the program changes.
pub const DECODE_EACH_TIME: Handler = decode_each_time;

static HANDLERS: &[Handler] = for_each_form!(handler as Handler);

#[inline(always)]
pub fn handler_of(form: usize) -> Handler {
    HANDLERS[form]
}

#[inline(always)]
pub fn run(cpu: &mut Cpu, arena: &mut Arena, start: CodeAddress, budget: Budget) -> ChainExit {
    dispatch(cpu, arena, start.into(), budget, start);
    arena.exit
}

/// The usual packing is half the work.
fn decode_each_time(cpu: &mut Cpu, arena: &mut Arena, address: CodeAddress, budget: Budget) {
    let form = form_at(&arena.form_indexes, &arena.bytes, address);
    if PACKINGS.get(form) != Some(&Packing::USUAL) {
        return decode_unusual(cpu, arena, address, budget);
    }
    arena.slots.get_mut(address).operands = operands_at(&arena.bytes, address, Packing::USUAL);
    HANDLERS[form](cpu, arena, address, budget);
}

#[inline(never)]
fn decode_unusual(cpu: &mut Cpu, arena: &mut Arena, address: CodeAddress, budget: Budget) {
    decode(arena, address)(cpu, arena, address, budget);
}

#[inline(always)]
fn dispatch(
    cpu: &mut Cpu,
    arena: &mut Arena,
    next: NextAddress,
    budget: Budget,
    previous: CodeAddress,
) {
    match arena.slots.handler(next) {
        Some((handler, address)) => handler(cpu, arena, address, budget),
        None => end_chain::<false>(arena, next, budget, previous),
    }
}

#[cold]
#[inline(never)]
fn end_chain<const DECLINED: bool>(
    arena: &mut Arena,
    next: NextAddress,
    budget: Budget,
    previous: CodeAddress,
) {
    arena.exit = ChainExit::new(next, budget, previous, DECLINED);
}

fn handler<const ROW: usize, const COLUMN: usize>(
    cpu: &mut Cpu,
    arena: &mut Arena,
    address: CodeAddress,
    budget: Budget,
) {
    let Arena { bank, bytes, permits, slots, .. } = arena;
    let (memory, operands) = (MemoryView { bank, bytes, permits }, &slots.get(address).operands);
    let Some(Completed { next, cycles }) = attempt::<ROW, COLUMN>(cpu, memory, operands, address)
    else {
        return end_chain::<true>(arena, address.into(), budget, address);
    };
    let budget = budget.after_instruction(cycles);
    if budget.is_spent() {
        return end_chain::<false>(arena, next, budget, address);
    }
    dispatch(cpu, arena, next, budget, address);
}
