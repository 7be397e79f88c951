//! A step forward. The code ahead is read for the places where the step may end, and the machine
//! runs to those at full speed, so a long loop on one line costs nothing and interrupts go unseen.

use rustc_hash::FxHashSet;
use trap15_asm::Line;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::Machine;

use super::{Calls, Viewpoint, may_have_lines};
use crate::code::StackLevel;
use crate::shadow_cpu::ShadowCpu;
use crate::{LoadedProgram, instruction_at};

/// The most instructions that are read ahead at a time.
const LOOK_AHEAD: usize = 500;

pub(crate) struct LineStep {
    viewpoint: Viewpoint,
    /// The line that the program was last on.
    line: Option<Line>,
    /// Where the machine is to stop next.
    exits: Vec<u32>,
    /// While a call is being passed, the stack before it.
    caller: Option<StackLevel>,
    /// Begun outside the source, the step ends at any statement, however the program gets there.
    ends_anywhere: bool,
}

impl LineStep {
    pub fn new(viewpoint: Viewpoint, machine: &mut dyn Machine, program: &LoadedProgram) -> Self {
        let line = viewpoint.line_at(machine.pc(), program);
        let ends_anywhere = line.is_none();
        let mut step = Self { viewpoint, line, exits: Vec::new(), caller: None, ends_anywhere };
        match ends_anywhere {
            true => step.exits = program.info.statements.addresses().collect(),
            false => step.plan(machine, program),
        }
        step
    }

    pub fn exits(&self) -> &[u32] {
        &self.exits
    }

    /// How many of the inlined calls at its end it has not entered.
    pub fn unentered_at(&self, pc: u32, program: &LoadedProgram) -> usize {
        self.viewpoint.passed_at(pc, program).len()
    }

    /// Whether the step ends at `pc`, which the machine has just reached. If not, its exits may
    /// have changed.
    pub fn ends_at(&mut self, pc: u32, machine: &mut dyn Machine, program: &LoadedProgram) -> bool {
        let is_in_call = self.caller.is_some_and(|it| StackLevel::of(machine).is_deeper_than(it));
        if is_in_call || !self.exits.contains(&pc) {
            return false;
        }
        let has_ended = self.ends_anywhere || self.is_end(pc, program);
        if !has_ended {
            self.plan(machine, program);
        }
        has_ended
    }

    fn is_end(&self, address: u32, program: &LoadedProgram) -> bool {
        self.viewpoint.statement_at(address, program).is_some_and(|line| Some(line) != self.line)
    }

    fn plan(&mut self, machine: &mut dyn Machine, program: &LoadedProgram) {
        let pc = machine.processor().wrap(machine.pc());
        let instruction = instruction_at(machine, pc, NO_SYMBOLS);
        let next = pc.wrapping_add(instruction.length);
        let destination = |machine: &mut dyn Machine| ShadowCpu::of(machine).step(machine, pc);
        let calls = self.viewpoint.calls;
        self.caller = None;
        self.exits = match instruction.flow {
            Flow::Call { .. } => {
                let routine = (calls == Calls::Enter).then(|| destination(machine)).flatten();
                match routine.filter(|&routine| may_have_lines(machine, program, routine)) {
                    Some(routine) => {
                        self.line = None;
                        vec![routine]
                    }
                    None => {
                        self.caller = Some(StackLevel::of(machine));
                        vec![next]
                    }
                }
            }
            Flow::Return => {
                let back = destination(machine);
                self.line = back.and_then(|back| program.calling_line(back));
                if let Some(back) = back {
                    self.viewpoint = Viewpoint::new(calls, back.wrapping_sub(1), 0, program);
                }
                back.into_iter().collect()
            }
            Flow::Jump { target: None } => destination(machine).into_iter().collect(),
            Flow::Next | Flow::Branch { .. } | Flow::Jump { .. } => {
                self.look_ahead(pc, machine, program)
            }
        };
    }

    /// The ends of the step that can be reached from `start`, and the instructions on the way whose
    /// destinations are known only when they run.
    fn look_ahead(
        &self,
        start: u32,
        machine: &mut dyn Machine,
        program: &LoadedProgram,
    ) -> Vec<u32> {
        let (mut exits, mut waiting) = (Vec::new(), vec![start]);
        let mut seen = FxHashSet::from_iter([start]);
        while let Some(address) = waiting.pop() {
            if address != start && (self.is_end(address, program) || seen.len() > LOOK_AHEAD) {
                exits.push(address);
                continue;
            }
            let instruction = instruction_at(machine, address, NO_SYMBOLS);
            let next = address.wrapping_add(instruction.length);
            let onward = match instruction.flow {
                Flow::Next => [Some(next), None],
                Flow::Branch { target } => [Some(next), Some(target)],
                Flow::Jump { target: target @ Some(_) } => [target, None],
                Flow::Call { .. } | Flow::Return | Flow::Jump { target: None } => {
                    exits.push(address);
                    continue;
                }
            };
            waiting.extend(onward.into_iter().flatten().filter(|&address| seen.insert(address)));
        }
        // A step that begins in the midst of another line's code may come round to its own start.
        exits.extend(self.is_end(start, program).then_some(start));
        exits
    }
}
