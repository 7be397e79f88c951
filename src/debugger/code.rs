//! What the debugger knows of the processors: how to read their code and their stacks.

use trap15_cpu::disassembly::{Disassembly, Flow, NO_SYMBOLS, SymbolLookup};
use trap15_cpu::m68000;
use trap15_machine::{Machine, Processor};

use super::{Program, read_value};

/// How far above the stack pointer return addresses are looked for.
const STACK_SEARCH_BYTES: u32 = 8192;
const SUPERVISOR: u32 = 1 << 13;
const MOS6510_STACK: u32 = 0x100;

pub fn instruction_at(
    machine: &mut dyn Machine,
    address: u32,
    symbols: SymbolLookup,
) -> Disassembly {
    let mut bytes = [0; m68000::LONGEST_INSTRUCTION];
    machine.peek(address, &mut bytes);
    machine.processor().disassemble(address, &bytes, symbols)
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
        // Indexes into `Processor::registers`: looking them up by name would slow the profiler.
        match machine.processor() {
            Processor::M68000 => Self {
                top: machine.register(15),
                supervisor: machine.register(17) & SUPERVISOR != 0,
            },
            Processor::Mos6510 => {
                Self { top: MOS6510_STACK + machine.register(3) + 1, supervisor: false }
            }
        }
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

/// The call instruction that would return to `address`.
pub(super) fn call_before(
    machine: &mut dyn Machine,
    program: &Program,
    address: u32,
) -> Option<u32> {
    machine.processor().call_before(address, |start| {
        (program.is_instruction(start) != Some(false))
            .then(|| instruction_at(machine, start, NO_SYMBOLS))
    })
}

/// A call that has not returned yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallFrame {
    /// The call instruction.
    pub call: u32,
    /// The routine it called, unless that was computed.
    pub routine: Option<u32>,
    /// Where on the stack its return address lies.
    pub slot: u32,
}

impl CallFrame {
    /// The open calls, innermost first. They are read from the stack as it is, so they hold after
    /// any jump through time and cost the running machine nothing: a value there counts as a return
    /// address if a call instruction ends at it.
    pub fn all(machine: &mut dyn Machine, program: &Program) -> Vec<Self> {
        let processor = machine.processor();
        let top = StackLevel::of(machine).top;
        let (size, alignment) = (processor.return_address_size(), processor.word_size() as u32);
        let end = match processor {
            Processor::M68000 => top.saturating_add(STACK_SEARCH_BYTES),
            Processor::Mos6510 => MOS6510_STACK * 2,
        };
        let end = if top <= processor.last_address() + 1 {
            end.min(processor.last_address() + 1)
        } else {
            end
        };
        let mut frames = Vec::new();
        let mut slot = top;
        while end.saturating_sub(slot) >= size {
            let address =
                read_value(machine, slot, size as usize).wrapping_add(processor.return_offset());
            let in_range = address <= processor.last_address();
            match in_range.then(|| call_before(machine, program, address)).flatten() {
                Some(call) => {
                    let routine = match instruction_at(machine, call, NO_SYMBOLS).flow {
                        Flow::Call { target } => target,
                        _ => None,
                    };
                    frames.push(Self { call, routine, slot });
                    slot += size;
                }
                None => slot += alignment,
            }
        }
        frames
    }
}
