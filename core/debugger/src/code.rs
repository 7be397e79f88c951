//! What the debugger knows of the processors: how to read their code and their stacks.

use std::ops::Range;

use trap15_asm::{MapKind, bank};
use trap15_cpu::disassembly::{Disassembly, Flow, NO_SYMBOLS, SymbolLookup};
use trap15_cpu::{m68000, mos6510};
use trap15_machine::{Machine, Processor};

use super::{CallFrame, LoadedProgram};

// Indexes into `Processor::registers`: looking them up by name would slow the profiler.
const M68000_SP: usize = 15;
pub(super) const M68000_SR: usize = 17;
pub(super) const M68000_USP: usize = 18;
pub(super) const M68000_SSP: usize = 19;
const MOS6510_SP: usize = 3;
pub(super) const MOS6510_STATUS: usize = 5;

const SUPERVISOR: u32 = 1 << 13;
const MOS6510_STACK: u32 = mos6510::STACK_PAGE as u32;

/// How many bytes before an address decoding starts, so that it has found the instruction
/// boundaries by then.
const RUN_UP: u32 = 48;

impl LoadedProgram {
    /// The start of the instruction before the one at `address`. Decoding runs up to it from the
    /// start of its source line, or else from the earliest place nearby that leads exactly there.
    /// `peek` gives so many bytes of memory from an address.
    pub fn instruction_before(
        &self,
        address: u32,
        peek: impl FnOnce(u32, usize) -> Option<Vec<u8>>,
    ) -> Option<u32> {
        let row = self.entry_at(address.checked_sub(1)?).filter(|row| row.kind == MapKind::Code);
        let from = row.map_or(0, |row| row.address.offset).max(address.saturating_sub(RUN_UP));
        let (processor, unit) = (self.processor(), self.processor().word_size());
        let bytes = peek(from, (address - from) as usize + m68000::LONGEST_INSTRUCTION)?;
        let last_step = |mut at: u32| loop {
            let rest = &bytes[(at - from) as usize..];
            let next = at + processor.disassemble(at, rest, NO_SYMBOLS).length;
            if next >= address {
                break (next == address).then_some(at);
            }
            at = next;
        };
        (from..address).step_by(unit).find_map(last_step).or(address.checked_sub(unit as u32))
    }
}

pub fn instruction_at(
    machine: &mut dyn Machine,
    address: u32,
    symbols: SymbolLookup,
) -> Disassembly {
    let mut bytes = [0; m68000::LONGEST_INSTRUCTION];
    machine.peek(address, &mut bytes);
    let mut instruction = machine.processor().disassemble(address, &bytes, symbols);
    if let Flow::Jump { target: Some(target) }
    | Flow::Call { target: Some(target) }
    | Flow::Branch { target } = &mut instruction.flow
    {
        *target = machine.banks().reached_from(address, *target);
    }
    instruction
}

/// False where the line table has data, or the middle of an instruction.
pub(super) fn may_start_instruction(
    machine: &mut dyn Machine,
    program: &LoadedProgram,
    address: u32,
) -> bool {
    let Some(row) = program.entry_at(address) else { return true };
    if row.kind != MapKind::Code {
        return false;
    }
    // A row may hold many instructions, and says only where the first begins.
    let (mut start, address) = (row.address.offset, program.processor().wrap(address));
    while start < address {
        start += instruction_at(machine, start, NO_SYMBOLS).length;
    }
    start == address
}

/// How deep the stack is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StackLevel {
    /// The address of the last byte pushed.
    pub top: u32,
    /// The 68000 has a stack for each mode, and levels on different stacks do not compare.
    pub supervisor: bool,
}

impl StackLevel {
    pub fn of(machine: &dyn Machine) -> Self {
        match machine.processor() {
            Processor::M68000 => Self {
                top: machine.register(M68000_SP),
                supervisor: machine.register(M68000_SR) & SUPERVISOR != 0,
            },
            Processor::Mos6510 => {
                Self { top: MOS6510_STACK + machine.register(MOS6510_SP) + 1, supervisor: false }
            }
        }
    }

    /// From this level in the routine that `call` entered: the level just after that entry, and one
    /// in its caller.
    pub fn around(self, machine: &mut dyn Machine, call: &CallFrame) -> (Self, Self) {
        let processor = machine.processor();
        if !call.is_interrupt {
            return (Self { top: call.slot, ..self }, self);
        }
        // The status lies before the address.
        let top = call.slot.wrapping_sub(processor.word_size() as u32);
        let supervisor =
            processor == Processor::M68000 && super::read_value(machine, top, 2) & SUPERVISOR != 0;
        (Self { top, ..self }, Self { top, supervisor })
    }

    /// Whether something has been pushed since `outer`, or an exception entered.
    pub fn is_deeper_than(self, outer: Self) -> bool {
        if self.supervisor == outer.supervisor { self.top < outer.top } else { self.supervisor }
    }
}

/// The address of the last byte pushed.
pub fn stack_top(machine: &dyn Machine) -> u32 {
    StackLevel::of(machine).top
}

/// At most `length` bytes of the stack that has this top, short of the end of memory or of the
/// 6510's stack page.
pub fn stack_extent(processor: Processor, top: u32, length: u32) -> Range<u32> {
    let end = match processor {
        Processor::M68000 => (top.saturating_sub(1) | processor.last_address()).saturating_add(1),
        Processor::Mos6510 => MOS6510_STACK * 2,
    };
    top..end.min(top.saturating_add(length))
}

/// Whether the return instruction at `address` is an RTE or an RTI.
pub(super) fn returns_from_interrupt(machine: &mut dyn Machine, address: u32) -> bool {
    match machine.processor() {
        Processor::M68000 => super::read_value(machine, address, 2) == 0x4E73,
        Processor::Mos6510 => super::read_value(machine, address, 1) == 0x40,
    }
}

/// Whether the instruction at `address` is the 68000's TRAP.
pub(super) fn is_trap(machine: &mut dyn Machine, address: u32) -> bool {
    machine.processor() == Processor::M68000
        && super::read_value(machine, address, 2) & 0xFFF0 == 0x4E40
}

/// The call instruction that would return to `address`. A return address does not say its bank: it
/// is the one that is switched in, or else the first whose source has a call there.
pub(super) fn call_before(
    machine: &mut dyn Machine,
    program: &LoadedProgram,
    address: u32,
) -> Option<u32> {
    let banks = machine.banks();
    let others = (0..banks.count).map(|bank| bank::banked(bank as u8, address as u16));
    let others = others.filter(|&address| program.entry_at(address - 1).is_some());
    [banks.resolve(address)].into_iter().chain(others).find_map(|address| {
        machine.processor().call_before(address, |start| {
            may_start_instruction(machine, program, start)
                .then(|| instruction_at(machine, start, NO_SYMBOLS))
        })
    })
}
