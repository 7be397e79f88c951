//! One instruction can be both a call and the first of the inlined function that it calls. Which of
//! the two is shown depends on how the run came there: a step over the line before stays outside.

use trap15_asm::Line;
use trap15_import::compiled::InlinedCall;

use super::LoadedCode;
use crate::{LoadedProgram, Location, Session};

/// How many of the inlined calls at a stop are shown as not entered yet, counted from the innermost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unentered {
    pub instructions: u64,
    pub pc: u32,
    pub count: usize,
}

impl Session {
    /// The line that the innermost frame is on.
    pub fn location(&mut self) -> Option<Location> {
        let pc = self.machine().pc();
        match self.unentered_calls().first().and_then(|inlined| inlined.call) {
            Some(call) => Some(self.program.location(call)),
            None => self.program.locate(pc),
        }
    }

    /// The outermost first.
    pub(crate) fn unentered_calls(&mut self) -> Vec<InlinedCall> {
        let Unentered { instructions, pc, count } = self.unentered;
        if count == 0 || (instructions, pc) != (self.progress().instructions, self.machine().pc()) {
            return Vec::new();
        }
        let mut calls = self.program.inlined_calls(pc);
        calls.split_off(calls.len().saturating_sub(count))
    }

    /// It holds until the machine moves.
    pub(crate) fn leave_unentered(&mut self, count: usize) {
        let (instructions, pc) = (self.progress().instructions, self.machine().pc());
        self.unentered = Unentered { instructions, pc, count };
    }
}

impl LoadedProgram {
    /// The outermost first.
    pub(crate) fn inlined_calls(&self, address: u32) -> Vec<InlinedCall> {
        LoadedCode::of(self).map(|code| code.inlined_calls_at(address)).unwrap_or_default()
    }

    /// How many inlined calls at `address` lie within the frame that is on `line`. If that line has
    /// no instructions of its own, the frame is on one soon after it.
    pub(crate) fn calls_within_line(&self, address: u32, line: Line) -> usize {
        let calls = self.inlined_calls(address).into_iter().rev().map(|inlined| inlined.call);
        let lines = std::iter::once(self.line_of(address)).chain(calls).enumerate();
        let distances = lines.filter_map(|(count, own)| {
            Some((own.filter(|own| own.file == line.file)?.number.checked_sub(line.number)?, count))
        });
        distances.min().map_or(0, |(_, count)| count)
    }

    /// How many inlined calls at `address` lie within the function with this name.
    pub(crate) fn calls_within_function(&self, address: u32, name: &str) -> usize {
        self.inlined_calls(address).iter().rev().take_while(|call| call.name != name).count()
    }
}
