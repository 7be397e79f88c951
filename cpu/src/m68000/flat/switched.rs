//! Dispatch where a tail call is not a jump, as in WebAssembly: one loop around a switch.
//!
//! A call through a table costs a browser more than most instructions do, so every form is inlined
//! into the loop.

use std::num::NonZeroU16;

use super::arena::{Arena, ChainExit, MemoryView, Table};
use super::attempt::{Completed, attempt};
use super::chain::{Budget, PACKINGS, form_at, operands_at};
use super::operands::Operands;
use super::slots::{CodeAddress, NextAddress};
use crate::m68000::Cpu;
use crate::m68000::encoding::{SIDE, match_form};

/// The most instructions that run before returning to the outer loop.
pub const LONGEST_CHAIN: u64 = 8192;

/// A form's index among the encodings.
pub type Handler = NonZeroU16;

/// The handler of an instruction that the program changes.
pub const DECODE_EACH_TIME: Handler = Handler::MAX;

#[inline(always)]
pub fn handler_of(form: usize) -> Handler {
    Handler::new(form as u16).unwrap_or(DECODE_EACH_TIME)
}

#[inline(never)]
pub fn run(cpu: &mut Cpu, arena: &mut Arena, start: CodeAddress, mut budget: Budget) -> ChainExit {
    let Arena { bank, form_indexes, bytes, permits, slots, .. } = arena;
    let (mut next, mut previous) = (NextAddress::from(start), start);
    let declined = 'chain: loop {
        let Some((page, page_start)) = slots.page(next) else { break false };
        while let Some((address, offset)) = next.within_page(page_start) {
            let (slot, decoded) = (&page[offset / 2], &mut None);
            let (form, operands) = match slot.handler {
                None => break 'chain false,
                Some(DECODE_EACH_TIME) => {
                    std::hint::cold_path();
                    let form = form_at(form_indexes, bytes, address);
                    (form as u16, &*decoded.insert(operands_at(bytes, address, PACKINGS[form])))
                }
                Some(form) => (form.get(), &slot.operands),
            };
            previous = address;
            macro_rules! arm {
                ($row:literal, $column:literal) => {{
                    let run = inline_late(in_line::<$row, $column>);
                    match run(cpu, bank, bytes, permits, operands, address) {
                        Some(completed) => completed,
                        None => break 'chain true,
                    }
                }};
            }
            let completed = match_form!(form, arm, { break 'chain true });
            (next, budget) = (completed.next, budget.after_instruction(completed.cycles));
            if budget.is_spent() {
                break 'chain false;
            }
        }
    };
    ChainExit::new(next, budget, previous, declined)
}

type InLine = fn(&mut Cpu, &u32, &mut Table, &Table, &Operands, CodeAddress) -> Option<Completed>;

/// Hides a callee from the compiler until it has been optimised by itself. Inlining hundreds of
/// definitions before they are folded down to one form each would take many minutes.
#[inline(never)]
fn inline_late(callee: InLine) -> InLine {
    callee
}

#[inline(always)]
fn in_line<const ROW: usize, const COLUMN: usize>(
    cpu: &mut Cpu,
    bank: &u32,
    bytes: &mut Table,
    permits: &Table,
    operands: &Operands,
    address: CodeAddress,
) -> Option<Completed> {
    attempt::<ROW, COLUMN>(cpu, MemoryView { bank, bytes, permits }, operands, address)
}
