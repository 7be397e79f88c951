//! Explains an exception that the program has no handler for.

use trap15_asm::MemoryKind;
use trap15_cpu::m68000::{ADDRESS_MASK, Direction, Exception, FailedAccess, Vector};
use trap15_machine::Fault;

use crate::state::Easy68k;

const RTS: u16 = 0x4E75;
const RTE: u16 = 0x4E73;
const ILLEGAL: u16 = 0x4AFC;

const RAN_INTO_DATA: &str = "Usually the program has run into its data: look for a missing SIMHALT, \
    RTS or branch before this point, or for a store that overwrote the code.";

impl Easy68k {
    pub(crate) fn explain(&self, exception: &Exception) -> Fault {
        let Exception { vector, opcode, access, .. } = *exception;
        let (title, explanation) = match (vector, access) {
            (Vector::ADDRESS_ERROR, Some(access)) => {
                ("Address error".to_owned(), self.explain_odd_address(opcode, access))
            }
            (Vector::BUS_ERROR, Some(FailedAccess { address, direction, .. })) => {
                let address = address & ADDRESS_MASK;
                let is_supervisor = self.state.cpu.is_supervisor();
                let obstacle = self.state.memory_map.obstacle(
                    &(address..=address + 3),
                    direction,
                    is_supervisor,
                );
                let kind = obstacle.map_or(MemoryKind::Invalid, |(kind, _)| kind);
                return bus_error(exception.pc & ADDRESS_MASK, kind, address, direction);
            }
            _ => self.explain_instruction(vector, opcode),
        };
        Fault { pc: exception.pc & ADDRESS_MASK, title, explanation }
    }

    fn explain_odd_address(&self, opcode: u16, access: FailedAccess) -> String {
        let address = access.address & ADDRESS_MASK;
        match opcode {
            RTS | RTE if access.is_fetch && access.address == u32::MAX => {
                "This return found no address on the stack. The main program was not called, so \
                 it cannot return: end it with SIMHALT. A subroutine must be called with BSR or \
                 JSR, and must pop no more than it pushed."
                    .to_owned()
            }
            RTS | RTE if access.is_fetch => format!(
                "This return went to ${address:06X}, an odd address. The stack does not hold the \
                 return address: check that every push in the routine has its pop."
            ),
            _ if access.is_fetch => format!(
                "The program went to ${address:06X}, but instructions must start at even addresses."
            ),
            _ => format!(
                "This instruction {} a word or long word at ${address:06X}, an odd address. The \
                 68000 can only do that at even addresses. Check the pointer, the size (.B, .W, .L), \
                 and whether byte data before the variable needs a DS.W 0 after it.",
                verb(access.direction)
            ),
        }
    }

    fn explain_instruction(&self, vector: Vector, opcode: u16) -> (String, String) {
        let place = vector.address();
        let handle = format!("To handle it, store a handler's address at ${place:02X}.");
        let not_an_instruction = format!("${opcode:04X} is not a 68000 instruction.");
        let (title, explanation) = match vector {
            Vector::ILLEGAL_INSTRUCTION if opcode == ILLEGAL => {
                ("Illegal instruction", format!("The program ran ILLEGAL. {handle}"))
            }
            Vector::ILLEGAL_INSTRUCTION if opcode & 0xF8C0 == 0xE8C0 => (
                "Illegal instruction",
                format!(
                    "{not_an_instruction} For bit-field instructions, add OPT BIT to the source."
                ),
            ),
            Vector::ILLEGAL_INSTRUCTION => {
                ("Illegal instruction", format!("{not_an_instruction} {RAN_INTO_DATA}"))
            }
            Vector::LINE_A => ("Line A exception", format!("{not_an_instruction} {RAN_INTO_DATA}")),
            Vector::LINE_F => ("Line F exception", format!("{not_an_instruction} {RAN_INTO_DATA}")),
            Vector::DIVIDE_BY_ZERO => (
                "Divide by zero",
                "The divisor, which is the low word of the source operand, is zero.".to_owned(),
            ),
            Vector::CHK => (
                "CHK exception",
                format!("The register's low word is negative or above the bound. {handle}"),
            ),
            Vector::TRAPV => ("TRAPV exception", format!("The overflow flag is set. {handle}")),
            Vector::PRIVILEGE_VIOLATION => (
                "Privilege violation",
                "Only supervisor mode may run this instruction, and the program is in user mode: \
                 an earlier write to SR, or an RTE, cleared the S bit ($2000)."
                    .to_owned(),
            ),
            Vector::TRACE => (
                "Trace exception",
                format!("The T bit ($8000) of SR is set, so every instruction traps. {handle}"),
            ),
            Vector::TRAP_15 => (
                "Unknown TRAP #15 task",
                format!(
                    "D0.B is {}, which is not a task. Put the task's number in D0 just before the \
                     TRAP: many tasks leave a result there.",
                    self.state.cpu.d(0) as u8
                ),
            ),
            _ => {
                let number = vector.trap_number().unwrap_or_default();
                let explanation = format!(
                    "TRAP #{number} has no handler. The simulator's tasks use TRAP #15. {handle}"
                );
                return (format!("TRAP #{number} exception"), explanation);
            }
        };
        (title.to_owned(), explanation)
    }
}

fn verb(direction: Direction) -> &'static str {
    match direction {
        Direction::Read => "read",
        Direction::Write => "wrote",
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
        verb(direction),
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
