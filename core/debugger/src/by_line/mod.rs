//! Stepping through compiled code a line at a time.
//!
//! Both directions keep to one rule, so that a step back undoes a step. A step ends where a
//! statement begins, if its line is not the one that the program was last on. A return puts the
//! program back on the line of the call. Interrupts, and calls to code without lines, are passed. A
//! step over calls takes all the code of an inlined one as its calling line.

mod back;
mod forward;

use trap15_asm::{Line, MapKind};
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_import::compiled::InlinedCall;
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

/// The frame from which a step sees the code.
pub(crate) struct Viewpoint {
    calls: Calls,
    /// The inlined calls that it is within, the outermost first.
    entered: Vec<InlinedCall>,
}

impl Viewpoint {
    /// At `address`, but outside so many of the inlined calls there.
    pub fn new(calls: Calls, address: u32, unentered: usize, program: &LoadedProgram) -> Self {
        let mut entered = program.inlined_calls(address);
        entered.truncate(entered.len().saturating_sub(unentered));
        Self { calls, entered }
    }

    /// The inlined calls at `address` that are passed, the outermost first.
    fn passed_at(&self, address: u32, program: &LoadedProgram) -> Vec<InlinedCall> {
        if self.calls == Calls::Enter {
            return Vec::new();
        }
        let mut calls = program.inlined_calls(address);
        calls.split_off(calls.iter().zip(&self.entered).take_while(|(a, b)| a == b).count())
    }

    fn line_at(&self, address: u32, program: &LoadedProgram) -> Option<Line> {
        let own = program.entry_at(address)?.line;
        Some(self.passed_at(address, program).first().and_then(|it| it.call).unwrap_or(own))
    }

    /// The line of the statement that begins at `address`.
    fn statement_at(&self, address: u32, program: &LoadedProgram) -> Option<Line> {
        program.starts_statement(address).then(|| self.line_at(address, program))?
    }
}

impl LoadedProgram {
    /// Whether a step from `address` goes by line: in compiled code, and in the start-up code and
    /// libraries around it, which have no lines.
    pub fn steps_by_line(&self, address: u32) -> bool {
        let statements = &self.info.statements;
        statements.addresses().next().is_some()
            && self.entry_at(address).is_none_or(|entry| statements.is_compiled(entry.line.file))
    }

    /// In assembler, every row is a statement.
    fn starts_statement(&self, address: u32) -> bool {
        let statements = &self.info.statements;
        self.entry_at(address).is_some_and(|entry| match statements.is_compiled(entry.line.file) {
            true => statements.starts_at(address),
            false => entry.kind == MapKind::Code && entry.address.offset == address,
        })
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
