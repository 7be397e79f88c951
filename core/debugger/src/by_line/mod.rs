//! Stepping through compiled code a line at a time.
//!
//! Both directions keep to one rule, so that a step back undoes a step. A step ends where a
//! statement begins, if its line is not the one that the program was last on. A return puts the
//! program back on the line of the call. Interrupts, and calls to code without lines, are passed.

mod back;
mod forward;

use trap15_asm::{Line, MapKind};
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::Machine;

use crate::{LoadedProgram, instruction_at};

pub(crate) use back::previous_line;
pub(crate) use forward::LineStep;

/// A compiler calls a function pointer through a few instructions of its library.
const LONGEST_TRAMPOLINE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Calls {
    Enter,
    Pass,
}

impl LoadedProgram {
    /// Whether a step from `address` goes by line: in compiled code, and in the start-up code and
    /// libraries around it, which have no lines.
    pub fn steps_by_line(&self, address: u32) -> bool {
        let statements = &self.info.statements;
        statements.addresses().next().is_some()
            && self.entry_at(address).is_none_or(|entry| statements.is_compiled(entry.line.file))
    }

    /// The line of the statement that begins at `address`. In assembler, every row is one.
    fn statement_at(&self, address: u32) -> Option<Line> {
        let (entry, statements) = (self.entry_at(address)?, &self.info.statements);
        let begins_here = match statements.is_compiled(entry.line.file) {
            true => statements.starts_at(address),
            false => entry.kind == MapKind::Code && entry.address.offset == address,
        };
        begins_here.then_some(entry.line)
    }

    /// The line of the call that returns to `address`.
    fn calling_line(&self, address: u32) -> Option<Line> {
        self.entry_at(address.wrapping_sub(1)).map(|entry| entry.line)
    }
}

/// Whether a routine has lines, or may pass straight on to one that has.
fn may_have_lines(machine: &mut dyn Machine, program: &LoadedProgram, mut address: u32) -> bool {
    for _ in 0..LONGEST_TRAMPOLINE {
        if program.entry_at(address).is_some() {
            return true;
        }
        let instruction = instruction_at(machine, address, NO_SYMBOLS);
        address = match instruction.flow {
            Flow::Next => address.wrapping_add(instruction.length),
            Flow::Jump { target: Some(target) } => target,
            Flow::Jump { target: None } => return true,
            _ => break,
        };
    }
    false
}
