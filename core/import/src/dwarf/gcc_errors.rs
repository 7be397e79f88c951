//! Checks the places that GCC records for an optimised function's variables against its code.
//!
//! GCC 12 makes these errors for the 68000, and whatever they may have touched is marked as doubtful:
//!
//! - Without a frame pointer, each stack slot that it derives from the stack pointer is 16 bytes or
//!   more too low. Only those that hold on entry are right.
//! - It does not notice when the second register of a pair is used for something else.
//! - Its formula for a value that is stored nowhere divides or shifts all of a register, though only
//!   the low byte or word is meant.
//! - Once it has rearranged a loop, such a formula or constant often holds only on the first round.

use std::ops::Range;

use gimli::{BigEndian, EndianSlice, Expression, Operation};
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_cpu::m68000::form::{self, Binary, Bit, Form, Mode};
use trap15_cpu::m68000::{InstructionSet, decode, disassemble};

use super::Code;
use super::entries::Units;
use crate::compiled::{Compiled, Function, Locator, Recipe, STACK_POINTER, Scope, Types, Variable};

const LEAST_SLOT_ERROR: i64 = 16;
const FRAME_POINTER: u16 = 14;

/// An instruction that writes to a register or to the stack frame.
struct Write {
    /// The address after the instruction.
    end: u32,
    target: Target,
}

#[derive(PartialEq, Eq)]
enum Target {
    Register(usize),
    /// Bytes, counted from the caller's stack pointer.
    Slot(Range<i64>),
}

pub(super) fn check(units: &Units, code: Code, compiled: &mut Compiled) {
    for index in 0..compiled.functions.len() {
        let function = &compiled.functions[index];
        let unit = &units.list[function.unit];
        if unit.is_from_gcc && is_optimised(&function.scope) {
            let row = compiled.unwind_row(function.body);
            let (writes, loops) = writes_and_loops(function, code, compiled);
            let checker = Checker {
                writes,
                rearranged_loops: if unit.keeps_loops { Vec::new() } else { loops },
                entry: function.entry,
                has_frame_pointer: row.is_none_or(|row| row.register != STACK_POINTER),
                types: &compiled.types,
            };
            checker.scope(&mut compiled.functions[index].scope);
        }
    }
}

fn is_optimised(scope: &Scope) -> bool {
    let shows_it = |it: &Variable| matches!(it.locator, Locator::ByAddress(_) | Locator::Number(_));
    scope.variables.iter().any(shows_it) || scope.inner.iter().any(is_optimised)
}

/// Both in the order of their addresses. A loop is the code that branches backwards span.
fn writes_and_loops(
    function: &Function,
    code: Code,
    compiled: &Compiled,
) -> (Vec<Write>, Vec<Range<u32>>) {
    let (mut writes, mut loops) = (Vec::new(), Vec::<Range<u32>>::new());
    for range in &function.scope.ranges {
        let (mut address, mut rest) = (range.start, code(range.clone()).unwrap_or_default());
        while rest.len() >= 2 {
            let decoded = disassemble(address, rest, InstructionSet::M68000, NO_SYMBOLS);
            let Some(instruction) = rest.split_off(..decoded.length as usize) else { break };
            let depth = compiled.unwind_row(address).map_or(0, |row| row.offset);
            address += decoded.length;
            if let Flow::Branch { target } | Flow::Jump { target: Some(target) } = decoded.flow
                && (range.start..address).contains(&target)
            {
                loops.push(target..address);
            }
            writes.extend(target(instruction, depth).map(|target| Write { end: address, target }));
        }
    }
    writes.sort_by_key(|write| write.end);
    loops.sort_by_key(|code| code.start);
    loops.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    (writes, loops)
}

/// `depth` is how far the stack pointer is below the caller's.
fn target(instruction: &[u8], depth: i32) -> Option<Target> {
    use form::Operation as Op;
    let opcode = u16::from_be_bytes(*instruction.first_chunk()?);
    let Form { operation, size, destination, .. } = decode(opcode).form;
    let register = destination.field.of(opcode);
    let slot = |displacement: i16| {
        let start = i64::from(displacement) - i64::from(depth);
        (8 + register == STACK_POINTER)
            .then(|| Target::Slot(start..start + i64::from(size.bytes())))
    };
    match (operation, destination.mode) {
        (Op::Binary(Binary::Compare) | Op::Bit(Bit::Test) | Op::Check, _) => None,
        (_, Mode::DataRegister) => Some(Target::Register(register)),
        (_, Mode::AddressRegister) => Some(Target::Register(8 + register)),
        (_, Mode::Indirect) => slot(0),
        (_, Mode::Displacement) => slot(i16::from_be_bytes(*instruction.last_chunk()?)),
        _ => None,
    }
}

struct Checker<'a> {
    writes: Vec<Write>,
    rearranged_loops: Vec<Range<u32>>,
    entry: u32,
    has_frame_pointer: bool,
    types: &'a Types,
}

type Stretches = [(Range<u32>, Recipe)];

impl Checker<'_> {
    fn scope(&self, scope: &mut Scope) {
        for Variable { locator, doubtful, type_id, .. } in &mut scope.variables {
            if let Locator::Number(_) = locator {
                doubtful.extend(scope.ranges.iter().flat_map(|code| self.loops_in(code)));
            }
            let Locator::ByAddress(stretches) = locator else { continue };
            for (code, recipe) in stretches.iter().filter(|(_, recipe)| recipe.is_formula()) {
                match recipe.divides() {
                    true => doubtful.push(code.clone()),
                    false => doubtful.extend(self.loops_in(code)),
                }
            }
            doubtful.extend(stretches.iter().filter_map(|(code, recipe)| {
                Some(self.end_of_pair(code, recipe.register_pair()?)?..code.end)
            }));
            if !self.has_frame_pointer {
                let size = self.types.size(*type_id).unwrap_or(0);
                doubtful.extend(self.correct_slots(stretches, size.into()));
            }
        }
        scope.inner.iter_mut().for_each(|inner| self.scope(inner));
    }

    /// The part of `code` from the first of its loops to the last.
    fn loops_in(&self, code: &Range<u32>) -> Option<Range<u32>> {
        let loops = &self.rearranged_loops;
        let later = &loops[loops.partition_point(|it| it.end <= code.start)..];
        let within = &later[..later.partition_point(|it| it.start < code.end)];
        Some(within.first()?.start.max(code.start)..within.last()?.end.min(code.end))
    }

    /// The writes whose effects show within `code`, apart from one that leads into it.
    fn writes_in(&self, code: &Range<u32>) -> &[Write] {
        let later = &self.writes[self.writes.partition_point(|write| write.end <= code.start)..];
        &later[..later.partition_point(|write| write.end < code.end)]
    }

    /// Where the second register changes by itself. A change of the variable writes to both.
    fn end_of_pair(&self, code: &Range<u32>, pair: [usize; 2]) -> Option<u32> {
        let (writes, [first, second]) = (self.writes_in(code), pair.map(Target::Register));
        let last_change = writes.iter().rposition(|write| write.target == first);
        let mut afterwards = writes.iter().skip(last_change.map_or(0, |index| index + 2));
        afterwards.find(|write| write.target == second).map(|write| write.end)
    }

    /// Takes each slot from the instruction that has just filled it, and gives the code that is left
    /// in doubt.
    fn correct_slots(&self, stretches: &mut Stretches, size: i64) -> Vec<Range<u32>> {
        let mut doubtful = Vec::new();
        // The slot that was last borne out, as it is recorded and as it really is.
        let mut known = None;
        for (code, recipe) in stretches {
            let is_on_entry = code.start <= self.entry;
            let Some(recorded) = recipe.slot() else {
                doubtful.extend((!is_on_entry && recipe.uses_stack()).then(|| code.clone()));
                continue;
            };
            let found = match is_on_entry {
                true => Some(recorded),
                false => self.just_filled(code.start, recorded, size),
            };
            known = found.map(|real| (recorded, real)).or(known);
            let Some((_, real)) = known.filter(|&(slot, _)| slot == recorded) else {
                doubtful.push(code.clone());
                continue;
            };
            recipe.move_to(real);
            // GCC has watched the wrong slot for writes.
            let reuse = self.writes_in(code).iter().find(|write| {
                matches!(&write.target, Target::Slot(it) if it.start - size < real && real < it.end)
            });
            doubtful.extend(reuse.map(|write| write.end..code.end));
        }
        doubtful
    }

    /// The slot that the instruction before `address` wrote, if `recorded` can stand for it.
    fn just_filled(&self, address: u32, recorded: i64, size: i64) -> Option<i64> {
        let found = self.writes.binary_search_by_key(&address, |write| write.end).ok()?;
        let Target::Slot(Range { start, end }) = self.writes[found].target else { return None };
        let error = start.checked_sub(recorded)?;
        (end - start == size && (error == 0 || error >= LEAST_SLOT_ERROR)).then_some(start)
    }
}

impl Recipe {
    fn operations(&self) -> impl Iterator<Item = Operation<EndianSlice<'_, BigEndian>>> {
        let expression = Expression(EndianSlice::new(&self.code, BigEndian));
        let mut operations = expression.operations(self.encoding);
        std::iter::from_fn(move || operations.next().ok()?)
    }

    /// Whether it works out a value, or a part of one, that is stored nowhere.
    fn is_formula(&self) -> bool {
        self.operations().any(|operation| operation == Operation::StackValue)
    }

    /// Whether it divides or shifts right, other than to undo a shift left, which extends a sign.
    fn divides(&self) -> bool {
        let operations: Vec<_> = self.operations().collect();
        (0..operations.len()).any(|last| match operations[..=last] {
            [.., left, Operation::Shl, right, Operation::Shr | Operation::Shra] => left != right,
            [.., Operation::Div | Operation::Mod | Operation::Shr | Operation::Shra] => true,
            _ => false,
        })
    }

    /// Whether it starts from a value that is stored in the frame.
    pub(super) fn reads_frame(&self) -> bool {
        let mut operations = self.operations();
        let is_slot = match operations.next() {
            Some(Operation::RegisterOffset { register, .. }) => register.0 == FRAME_POINTER,
            other => matches!(other, Some(Operation::FrameOffset { .. })),
        };
        is_slot && matches!(operations.next(), Some(Operation::Deref { .. }))
    }

    fn uses_stack(&self) -> bool {
        self.operations().any(|operation| match operation {
            Operation::RegisterOffset { register, .. } => usize::from(register.0) == STACK_POINTER,
            other => matches!(other, Operation::FrameOffset { .. }),
        })
    }

    /// If it only names a slot of the frame.
    fn slot(&self) -> Option<i64> {
        let mut operations = self.operations();
        match (operations.next()?, operations.next()) {
            (Operation::FrameOffset { offset }, None) => Some(offset),
            _ => None,
        }
    }

    fn register_pair(&self) -> Option<[usize; 2]> {
        let mut registers = self.operations().filter_map(|operation| match operation {
            Operation::Register { register } => Some(usize::from(register.0)),
            _ => None,
        });
        Some([registers.next()?, registers.next()?]).filter(|&[first, second]| second == first + 1)
    }

    fn move_to(&mut self, slot: i64) {
        let (base, constant) = ([gimli::DW_OP_fbreg.0, 0], [gimli::DW_OP_const4s.0]);
        let offset = (slot as i32).to_be_bytes();
        self.code = [&base[..], &constant, &offset, &[gimli::DW_OP_plus.0]].concat().into();
    }
}
