//! Going backwards: each way of doing so names a moment, or says what to search the past for.

use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::{Access, Machine, Probes, Stop, Ticks, Until, Watch};

use super::code::{StackLevel, call_before};
use super::playhead::Stride;
use super::search::Quest;
use super::{EventLog, Monitor, Reason, Recording, Session, instruction_at};
use trap15_project::Build;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Travel {
    StepBack,
    /// One instruction back, or from a call's return back to the call.
    StepBackOver,
    FrameBack,
    /// To the last time that a breakpoint or watchpoint was hit.
    RunBack,
    /// To a moment anywhere in the history, ahead or behind.
    To(Ticks),
    /// To the moment when this many instructions had run.
    ToInstruction(u64),
    /// To the instruction that last wrote any of these bytes.
    LastWrite {
        address: u32,
        length: u32,
    },
    /// To the instruction that last changed the register with this index.
    LastChange {
        register: usize,
    },
    /// To the instruction that last drew this pixel, or wrote the memory it is shown from.
    LastDraw {
        x: u32,
        y: u32,
    },
}

impl Travel {
    /// What to tell the user when the history holds no such moment.
    pub fn not_found(&self) -> &'static str {
        match self {
            Self::RunBack => "No breakpoint was hit before this moment",
            Self::LastWrite { .. } => "The program has not written there",
            Self::LastChange { .. } => "The program has not changed that register",
            Self::LastDraw { .. } => "The program has not drawn that pixel",
            _ => "This is the start of the history",
        }
    }
}

fn instruction(instructions: u64) -> Until {
    Until { instructions, ..Until::NEVER }
}

impl Session {
    /// Gives `None`, and stays at the present moment, if the history holds no such moment or the
    /// monitor gave up.
    pub fn travel(&mut self, travel: &Travel, monitor: Monitor) -> Option<Reason> {
        let now = self.progress();
        let earlier =
            |count: u64| count.checked_sub(1).filter(|_| now.clock > self.recording.start().clock);
        let (target, reason) = match *travel {
            // The halting instruction is not counted, but it did run.
            Travel::StepBack | Travel::StepBackOver if self.recording.is_halted() => {
                (instruction(now.instructions), Reason::Arrived)
            }
            Travel::StepBack => (instruction(earlier(now.instructions)?), Reason::Arrived),
            Travel::StepBackOver => {
                let previous = instruction(earlier(now.instructions)?);
                (self.call_just_left(previous, monitor).unwrap_or(previous), Reason::Arrived)
            }
            Travel::FrameBack => (Until::frames(earlier(now.frames.max(1))?), Reason::Arrived),
            Travel::To(clock) => (Until::clock(clock), Reason::Arrived),
            Travel::ToInstruction(count) => (instruction(count), Reason::Arrived),
            Travel::RunBack => self.last_hit(monitor)?,
            Travel::LastWrite { address, length } => {
                let addresses = address..=address.saturating_add(length.saturating_sub(1));
                self.last_access(vec![Watch::Memory { addresses, access: Access::Write }], monitor)?
            }
            Travel::LastDraw { x, y } => {
                let watches = self.machine().pixel_sources(x, y);
                self.last_access(watches, monitor)?
            }
            Travel::LastChange { register } => {
                (self.last_change(register, monitor)?, Reason::Arrived)
            }
        };
        self.recording.seek(target);
        self.settle();
        Some(reason)
    }

    /// Takes `events` as the record of a run that went as far as `clock`, and goes through it.
    pub fn reenact(&mut self, events: EventLog, clock: Ticks, monitor: Monitor) {
        self.recording.adopt(events, clock);
        self.recording.quietly(Probes::default(), |recording| {
            recording.replay(Until::clock(clock), Stride::Slice, |recording, _| {
                monitor(recording.progress().clock as f32 / clock as f32)
            });
        });
        self.settle();
    }

    fn last_hit(&mut self, monitor: Monitor) -> Option<(Until, Reason)> {
        let (now, mut probes) = (self.progress(), Probes::default());
        self.breakpoints.add_probes(&mut probes);
        if probes == Probes::default() {
            return None;
        }
        let matches = &|machine: &mut dyn Machine, stop: &Stop| {
            let pc = machine.pc() & machine.processor().last_address();
            machine.progress().instructions < now.instructions
                && self.breakpoints.would_stop(stop, Some(pc), machine)
        };
        let quest = Quest { probes, stride: Stride::Slice, matches, build: &self.program.build };
        let (moment, stop) = self.recording.search_back(&quest, monitor)?;
        Some((Until::clock(moment.clock), stop.into()))
    }

    /// The moment just before the instruction that last made a watched access.
    fn last_access(&mut self, watches: Vec<Watch>, monitor: Monitor) -> Option<(Until, Reason)> {
        let (probes, build) = (Probes { watches, ..Probes::default() }, &*self.program.build);
        let matches = &|_: &mut dyn Machine, stop: &Stop| matches!(stop, Stop::Watch { .. });
        let quest = Quest { probes, stride: Stride::Slice, matches, build };
        let (moment, Stop::Watch { pc, .. }) = self.recording.search_back(&quest, monitor)? else {
            return None;
        };
        // For a write by a chip, the instruction that started the chip may lie further back.
        let before = instruction(moment.instructions.saturating_sub(1));
        let start = self.recording.excursion(Probes::default(), |recording| {
            recording.seek(before);
            (recording.machine().pc() != pc)
                .then(|| last_visit(recording, build, pc, monitor, |_| true))?
        });
        Some((start.unwrap_or(before), Reason::Arrived))
    }

    fn last_change(&mut self, register: usize, monitor: Monitor) -> Option<Until> {
        let value = self.machine().register(register);
        let matches = &|machine: &mut dyn Machine, _: &Stop| machine.register(register) != value;
        let (probes, build) = (Probes::default(), &self.program.build);
        let quest = Quest { probes, stride: Stride::Instruction, matches, build };
        Some(instruction(self.recording.search_back(&quest, monitor)?.0.instructions))
    }

    /// If the last instruction was a return, the moment of the call that it returned from.
    fn call_just_left(&mut self, previous: Until, monitor: Monitor) -> Option<Until> {
        let machine = self.recording.machine();
        let (pc, level) = (machine.pc(), StackLevel::of(machine));
        let call = call_before(machine, &self.program, pc)?;
        self.recording.excursion(Probes::default(), |recording| {
            recording.seek(previous);
            let pc = recording.machine().pc();
            let is_outside = |machine: &dyn Machine| !StackLevel::of(machine).is_deeper_than(level);
            (instruction_at(recording.machine(), pc, NO_SYMBOLS).flow == Flow::Return)
                .then(|| last_visit(recording, &self.program.build, call, monitor, is_outside))?
        })
    }
}

fn last_visit(
    recording: &mut Recording,
    build: &Build,
    address: u32,
    monitor: Monitor,
    accept: impl Fn(&dyn Machine) -> bool + Sync,
) -> Option<Until> {
    let probes = Probes { breakpoints: [address].into(), ..Probes::default() };
    let matches = &|machine: &mut dyn Machine, _: &Stop| machine.pc() == address && accept(machine);
    let quest = Quest { probes, stride: Stride::Slice, matches, build };
    Some(instruction(recording.search_back(&quest, monitor)?.0.instructions))
}
