//! Explains an exception that the program has no handler for.

use trap15_asm::MemoryKind;
use trap15_cpu::m68000::{ADDRESS_MASK, Direction, Exception, FailedAccess, Vector};
use trap15_machine::Fault;

use crate::state::Easy68k;

pub const RTE: u16 = 0x4E73;
pub const RTS: u16 = 0x4E75;
pub const RTR: u16 = 0x4E77;

/// Text can pass for a few instructions before it faults.
const FIRST_INSTRUCTIONS: u64 = 16;

impl Easy68k {
    pub(crate) fn explain(&self, exception: &Exception) -> Fault {
        let Exception { vector, opcode, access, .. } = *exception;
        let usual = Fault::of_exception(exception);
        match (vector, access) {
            _ if self.starts_in_data && self.state.cpu.instructions < FIRST_INSTRUCTIONS => {
                let explanation = "The program starts in data, not code. END must name the label \
                    of the first instruction.";
                Fault { explanation: explanation.into(), ..usual }
            }
            (
                Vector::ADDRESS_ERROR,
                Some(FailedAccess { address: u32::MAX, is_fetch: true, .. }),
            ) if matches!(opcode, RTS | RTE) => {
                let explanation = "This return found no address on the stack. The main program was \
                    not called, so it cannot return: end it with SIMHALT. A subroutine must be \
                    called with BSR or JSR, and must pop no more than it pushed.";
                Fault { explanation: explanation.into(), ..usual }
            }
            (Vector::BUS_ERROR, Some(FailedAccess { address, direction, .. })) => {
                let address = address & ADDRESS_MASK;
                let violation = self.violation(&(address..=address + 3), direction);
                let kind = violation.map_or(MemoryKind::Invalid, |(kind, _)| kind);
                bus_error(usual.pc, kind, address, direction)
            }
            (Vector::ILLEGAL_INSTRUCTION, _) if opcode & 0xF8C0 == 0xE8C0 => {
                let explanation = format!(
                    "${opcode:04X} is not a 68000 instruction. For bit-field instructions, add OPT \
                     BIT to the source."
                );
                Fault { explanation, ..usual }
            }
            (Vector::PRIVILEGE_VIOLATION, _) => {
                usual.with_advice("An earlier write to SR, or an RTE, cleared the S bit ($2000).")
            }
            (Vector::TRAP_15, _) => {
                let explanation = format!(
                    "D0.B is {}, which is not a task. Put the task's number in D0 just before the \
                     TRAP: many tasks leave a result there.",
                    self.state.cpu.d(0) as u8
                );
                Fault { title: "Unknown TRAP #15 task".into(), explanation, ..usual }
            }
            _ if vector.trap_number().is_some() => {
                usual.with_advice("The simulator's tasks use TRAP #15.")
            }
            _ => usual,
        }
    }
}

pub(crate) fn bus_error(pc: u32, kind: MemoryKind, address: u32, direction: Direction) -> Fault {
    let rule = match kind {
        MemoryKind::Protected => "only supervisor mode may use",
        MemoryKind::Read | MemoryKind::Rom => "may only be read",
        MemoryKind::Invalid => "may not be used at all",
    };
    let explanation = format!(
        "This instruction {} ${address:06X}. The MEMORY directive makes that {} memory, which {rule}.",
        if direction == Direction::Read { "read" } else { "wrote" },
        kind.name(),
    );
    Fault { pc, title: "Bus error".to_owned(), explanation }
}

pub(crate) fn double_fault(pc: u32, stack_pointer: u32) -> Fault {
    let explanation = format!(
        "A bus or address error came while the processor was entering the handler for another. The \
         supervisor stack pointer is ${stack_pointer:08X}; it must be even and point at usable memory."
    );
    Fault { pc, title: "Double fault".to_owned(), explanation }
}

pub(crate) fn endless_string(pc: u32, address: u32) -> Fault {
    let explanation = format!(
        "No zero byte ends the string at ${address:06X} within a megabyte. End it with a 0, as in \
         DC.B 'Hello',0, and load A1 with its address (LEA), not with its content."
    );
    Fault { pc, title: "String with no end".to_owned(), explanation }
}
