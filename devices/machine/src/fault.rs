//! Why a program cannot go on, in words.

use serde::{Deserialize, Serialize};
use trap15_cpu::m68000::{ADDRESS_MASK, Direction, Exception, FailedAccess, Vector};

const RTS: u16 = 0x4E75;
const RTE: u16 = 0x4E73;
const ILLEGAL: u16 = 0x4AFC;

/// A guest's mistake, explained for the person who wrote the program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The program's instruction to blame; for a call into firmware, the call.
    pub pc: u32,
    /// Such as "Address error".
    pub title: String,
    /// What happened and the usual cause, in full sentences.
    pub explanation: String,
}

impl Fault {
    /// Explains a 68000 exception that has no handler, as far as that holds on every machine.
    pub fn of_exception(exception: &Exception) -> Self {
        let Exception { vector, pc, opcode, access } = *exception;
        let handle =
            format!("To handle it, store a handler's address at ${:02X}.", vector.address());
        let not_an_instruction = format!(
            "${opcode:04X} is not a 68000 instruction. Usually the program has run into its data: \
             look for a missing halt, RTS or branch before this point, or for a store that \
             overwrote the code. Otherwise it was written for a later processor."
        );
        let (title, explanation) = match vector {
            Vector::ADDRESS_ERROR => ("Address error".into(), odd_address(opcode, access)),
            Vector::ILLEGAL_INSTRUCTION if opcode == ILLEGAL => {
                ("Illegal instruction".into(), format!("The program ran ILLEGAL. {handle}"))
            }
            Vector::ILLEGAL_INSTRUCTION => ("Illegal instruction".into(), not_an_instruction),
            Vector::LINE_A => ("Line A exception".into(), not_an_instruction),
            Vector::LINE_F => ("Line F exception".into(), not_an_instruction),
            Vector::DIVIDE_BY_ZERO => (
                "Divide by zero".into(),
                "The divisor, which is the low word of the source operand, is zero.".into(),
            ),
            Vector::CHK => (
                "CHK exception".into(),
                format!("The register's low word is negative or above the bound. {handle}"),
            ),
            Vector::TRAPV => {
                ("TRAPV exception".into(), format!("The overflow flag is set. {handle}"))
            }
            Vector::PRIVILEGE_VIOLATION => (
                "Privilege violation".into(),
                "Only supervisor mode may run this instruction, and the program is in user mode."
                    .into(),
            ),
            Vector::TRACE => (
                "Trace exception".into(),
                format!("The T bit ($8000) of SR is set, so every instruction traps. {handle}"),
            ),
            _ => match vector.trap_number() {
                Some(number) => (
                    format!("TRAP #{number} exception"),
                    format!("TRAP #{number} has no handler. {handle}"),
                ),
                None => (
                    "Unhandled exception".into(),
                    format!("Exception {} has no handler. {handle}", vector.0),
                ),
            },
        };
        Self { pc: pc & ADDRESS_MASK, title, explanation }
    }

    /// Adds what is particular to one machine.
    #[must_use]
    pub fn with_advice(self, sentences: &str) -> Self {
        Self { explanation: format!("{} {sentences}", self.explanation), ..self }
    }
}

fn odd_address(opcode: u16, access: Option<FailedAccess>) -> String {
    let Some(FailedAccess { address, direction, is_fetch, .. }) = access else {
        return "The program used a word or long word at an odd address, which a 68000 cannot do."
            .into();
    };
    let address = address & ADDRESS_MASK;
    match opcode {
        RTS | RTE if is_fetch => format!(
            "This return went to ${address:06X}, an odd address. The stack does not hold the return \
             address: check that every push in the routine has its pop."
        ),
        _ if is_fetch => format!(
            "The program went to ${address:06X}, but instructions must start at even addresses."
        ),
        _ => format!(
            "This instruction {} a word or long word at ${address:06X}, an odd address. The 68000 \
             can only do that at even addresses. Check the pointer, the size (.B, .W, .L), and \
             whether byte data before the variable needs a DS.W 0 after it.",
            if direction == Direction::Read { "read" } else { "wrote" }
        ),
    }
}
