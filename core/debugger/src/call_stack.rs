//! The calls and interrupts that have not returned yet.
//!
//! They are worked out from the machine as it stands, so they hold after any jump through time and
//! cost the running program nothing. A [`ShadowCpu`] follows each routine to its return, stepping
//! over its calls, which shows where on the stack the return address lies.
//!
//! Where that fails, as in a routine that never returns, the stack is searched. Stacks are full of
//! return addresses left by calls that have long returned, so one counts only if the routine that
//! was called leads to the present instruction, and pushes on the way exactly what lies above the
//! address. A frame for which that cannot be shown is left out.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::Machine;

use super::code::{
    call_before, instruction_at, is_trap, may_start_instruction, returns_from_interrupt,
    stack_extent,
};
use super::memory::read_value;
use super::program::LoadedProgram;
use super::shadow_cpu::ShadowCpu;

/// How much of the stack is looked at.
const STACK_BYTES: u32 = 8192;
/// A routine is first run for this many instructions, which takes it through jump tables and loops
/// that pop. If it has not returned by then it may be waiting, and is led out by the shortest path.
const FREE_STEPS: usize = 400;
/// The most instructions of one routine that are explored.
const LARGEST_ROUTINE: usize = 2000;
/// The most instructions that are looked at in all.
const MOST_DECODED: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallFrame {
    /// The call instruction, or the instruction that an interrupt came before.
    pub call: u32,
    /// The routine that was called, unless that was computed.
    pub routine: Option<u32>,
    /// Where on the stack the return address lies.
    pub slot: u32,
    /// Whether it was an interrupt, or another exception that no instruction asked for.
    pub is_interrupt: bool,
}

/// The innermost first.
pub(super) fn open_calls(machine: &mut dyn Machine, program: &LoadedProgram) -> Vec<CallFrame> {
    let (mut cpu, mut pc) = (ShadowCpu::of(machine), machine.pc());
    let mut unwinder = Unwinder::new(machine, program);
    let mut frames = Vec::new();
    while let Some(Exit { frame, back, .. }) = unwinder.leave_routine(&mut cpu, pc) {
        frames.push(frame);
        pc = back;
    }
    drop_loader_frames(&mut frames, machine.pc(), program);
    frames
}

/// Drops the outermost calls, by which the firmware or a ROM came to start the program.
pub(super) fn drop_loader_frames(frames: &mut Vec<CallFrame>, pc: u32, program: &LoadedProgram) {
    let is_programs = |frame: &CallFrame| {
        frame.is_interrupt
            || program.contains(frame.call)
            || frame.routine.is_some_and(|routine| program.contains(routine))
    };
    match frames.iter().rposition(is_programs) {
        Some(outermost) => frames.truncate(outermost + 1),
        None if program.contains(pc) => frames.clear(),
        None => {}
    }
}

/// How a routine is left.
pub(super) struct Exit {
    pub frame: CallFrame,
    /// Where it returns to.
    pub back: u32,
    /// Whether it was followed to its return, which restores its caller's registers.
    pub has_registers: bool,
}

pub(super) struct Unwinder<'a> {
    pub machine: &'a mut dyn Machine,
    program: &'a LoadedProgram,
    /// Each instruction's flow, and the address after it.
    code: FxHashMap<u32, (Flow, u32)>,
    decoded: usize,
}

/// The result of looking for a path through a routine.
enum Path {
    /// The instructions that lead there, the last first.
    Found(Vec<u32>),
    None,
    /// The routine has a computed jump, or data among its code, or is too large.
    Unknown,
}

impl<'a> Unwinder<'a> {
    pub fn new(machine: &'a mut dyn Machine, program: &'a LoadedProgram) -> Self {
        Self { machine, program, code: FxHashMap::default(), decoded: 0 }
    }

    /// Leaves the routine at `pc`, with `cpu` as it is then.
    pub fn leave_routine(&mut self, cpu: &mut ShadowCpu, pc: u32) -> Option<Exit> {
        if self.decoded > MOST_DECODED {
            return None;
        }
        let mut returned = cpu.clone();
        let unwound = self.run_to_return(&mut returned, pc);
        // The return may not be this routine's own. It may leave by dropping its callers, or call
        // something that never comes back and so run on into the next routine.
        let is_doubtful = unwound.is_none_or(|(frame, _)| !self.can_lead_to(frame.routine, pc));
        match is_doubtful.then(|| self.search_stack(cpu, pc)).flatten() {
            Some((frame, back)) => {
                cpu.set_stack_top(frame.slot + self.machine.processor().return_address_size());
                Some(Exit { frame, back, has_registers: false })
            }
            None => unwound.map(|(frame, back)| {
                *cpu = returned;
                Exit { frame, back, has_registers: true }
            }),
        }
    }

    fn run_to_return(&mut self, cpu: &mut ShadowCpu, mut pc: u32) -> Option<(CallFrame, u32)> {
        let (top, mut way_out) = (cpu.stack_top(), Vec::new());
        for step in 0.. {
            if step == FREE_STEPS {
                let Path::Found(way) = self.explore(pc, |_, flow| flow == Flow::Return) else {
                    break;
                };
                way_out = way;
            }
            if step >= FREE_STEPS {
                pc = way_out.pop()?;
            }
            let ((flow, next), before) = (self.decode(pc)?, cpu.stack_top());
            let is_own_address = before < top && cpu.has_stored_to(before);
            pc = match flow {
                // To return to an address that the routine has pushed itself is to jump.
                Flow::Return if !is_own_address => {
                    return self.take_return(cpu, pc).filter(|_| before >= top);
                }
                Flow::Call { .. } => next,
                _ => cpu.step(self.machine, pc).unwrap_or(next),
            };
        }
        None
    }

    fn take_return(&mut self, cpu: &mut ShadowCpu, pc: u32) -> Option<(CallFrame, u32)> {
        let (processor, top) = (self.machine.processor(), cpu.stack_top());
        let back = cpu.step(self.machine, pc)?;
        if !returns_from_interrupt(self.machine, pc) {
            return self.call_at(cpu.stack_top().wrapping_sub(processor.return_address_size()));
        }
        // The status lies before the address.
        let slot = top.wrapping_add(processor.word_size() as u32);
        let trap = call_before(self.machine, self.program, back)
            .filter(|&call| is_trap(self.machine, call));
        let frame = CallFrame {
            call: trap.unwrap_or(back),
            routine: None,
            slot,
            is_interrupt: trap.is_none(),
        };
        let is_on_stack = stack_extent(processor, top, STACK_BYTES).contains(&slot);
        self.decode(back).filter(|_| is_on_stack).map(|_| (frame, back))
    }

    /// The frame whose return address is in `slot`, if a call ends at that address.
    fn call_at(&mut self, slot: u32) -> Option<(CallFrame, u32)> {
        let processor = self.machine.processor();
        let pushed = read_value(self.machine, slot, processor.return_address_size() as usize);
        let back = pushed.checked_add(processor.return_offset())?;
        let call = (back <= processor.last_address())
            .then(|| call_before(self.machine, self.program, back))??;
        let (Flow::Call { target: routine }, back) = self.decode(call)? else { return None };
        Some((CallFrame { call, routine, slot, is_interrupt: false }, back))
    }

    fn search_stack(&mut self, cpu: &ShadowCpu, pc: u32) -> Option<(CallFrame, u32)> {
        let processor = self.machine.processor();
        let stack = stack_extent(processor, cpu.stack_top(), STACK_BYTES);
        let last = stack.end.checked_sub(processor.return_address_size())?;
        (stack.start..=last).step_by(processor.word_size()).find_map(|slot| {
            self.call_at(slot).filter(|(frame, _)| self.explains_stack(frame, cpu, pc))
        })
    }

    /// Whether the frame's routine, entered with its return address in the frame's slot, comes to
    /// `pc` with the stack pointer that `cpu` has there.
    fn explains_stack(&mut self, frame: &CallFrame, cpu: &ShadowCpu, pc: u32) -> bool {
        // Past a computed call or jump the path is unknown, so nothing more may have been pushed.
        let Some(entry) = frame.routine else { return frame.slot == cpu.stack_top() };
        let path = match self.explore(entry, |at, _| at == pc) {
            Path::Unknown => self.explore(entry, |_, flow| flow == Flow::Jump { target: None }),
            path => path,
        };
        let Path::Found(path) = path else { return false };
        let mut trial = cpu.clone();
        trial.set_stack_top(frame.slot);
        for &at in path[1..].iter().rev() {
            if !matches!(self.decode(at), Some((Flow::Call { .. }, _))) {
                trial.step(self.machine, at);
            }
        }
        trial.stack_top() == cpu.stack_top()
    }

    /// Whether `pc` may be in the routine that starts at `entry`.
    fn can_lead_to(&mut self, entry: Option<u32>, pc: u32) -> bool {
        entry.is_none_or(|entry| !matches!(self.explore(entry, |at, _| at == pc), Path::None))
    }

    /// Looks for the shortest path from `start` to a wanted instruction, over any calls.
    fn explore(&mut self, start: u32, is_wanted: impl Fn(u32, Flow) -> bool) -> Path {
        let mut came_from = FxHashMap::from_iter([(start, None)]);
        let (mut waiting, mut failure) = (VecDeque::from([start]), Path::None);
        while let Some(pc) = waiting.pop_front() {
            if came_from.len() > LARGEST_ROUTINE || self.decoded > MOST_DECODED {
                return Path::Unknown;
            }
            let onward = match self.decode(pc) {
                Some((flow, _)) if is_wanted(pc, flow) => {
                    return Path::Found(
                        std::iter::successors(Some(pc), |at| came_from[at]).collect(),
                    );
                }
                None | Some((Flow::Jump { target: None }, _)) => {
                    failure = Path::Unknown;
                    [None; 2]
                }
                Some((Flow::Return, _)) => [None; 2],
                Some((Flow::Jump { target }, _)) => [target, None],
                Some((Flow::Branch { target }, next)) => [Some(next), Some(target)],
                Some((Flow::Next | Flow::Call { .. }, next)) => [Some(next), None],
            };
            for next in onward.into_iter().flatten() {
                came_from.entry(next).or_insert_with(|| {
                    waiting.push_back(next);
                    Some(pc)
                });
            }
        }
        failure
    }

    /// `None` where the source has data. A word that is no instruction, such as SIMHALT, is taken to
    /// go nowhere.
    fn decode(&mut self, pc: u32) -> Option<(Flow, u32)> {
        self.decoded += 1;
        if !may_start_instruction(self.machine, self.program, pc) {
            return None;
        }
        Some(*self.code.entry(pc).or_insert_with(|| {
            let found = instruction_at(self.machine, pc, NO_SYMBOLS);
            let flow = found.cycles.map_or(Flow::Jump { target: Some(pc) }, |_| found.flow);
            (flow, pc.wrapping_add(found.length))
        }))
    }
}
