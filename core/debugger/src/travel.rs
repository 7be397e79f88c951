//! Going backwards: each way of doing so names a moment, or says what to search the past for.

use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::{Access, Machine, Probes, Stop, Ticks, Until, Watch};
use trap15_project::Build;

use super::by_line::{Calls, Viewpoint, previous_line};
use super::code::{StackLevel, call_before, may_start_instruction, returns_from_interrupt};
use super::playhead::Stride;
use super::search::Query;
use super::step::{CpuPosition, CpuState, StepAction, actions};
use super::{Cancelled, EventLog, Job, LoadedProgram, Reason, Recording, Session, instruction_at};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Travel {
    /// One instruction back, or in compiled code, one line.
    StepBack,
    /// The same, or from a call's return back to the call.
    StepBackOver,
    /// One instruction back, even in compiled code.
    InstructionBack,
    FrameBack,
    /// To the last time that a breakpoint or watchpoint was hit.
    RunBack,
    /// To a moment anywhere in the history, ahead or behind.
    To(Ticks),
    /// The same, to see what a chip does there on behalf of the instruction at `address`.
    ToChip {
        clock: Ticks,
        address: u32,
    },
    /// See [`super::FrameLoads::worst`].
    WorstFrame,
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
    /// To the instruction, of the processor or the copper, that drew this pixel as it is on show.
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
            Self::WorstFrame => "The program has not finished a frame",
            Self::LastWrite { .. } => "The program has not written there",
            Self::LastChange { .. } => "The program has not changed that register",
            Self::LastDraw { .. } => "The program has not drawn that pixel",
            _ => "This is the start of the history",
        }
    }
}

/// What a search of the past gives: `None` if the history holds no such moment.
type Found<T> = Result<Option<T>, Cancelled>;

pub(super) fn instruction(instructions: u64) -> Until {
    Until { instructions, ..Until::NEVER }
}

impl Session {
    /// Gives `None` if the history holds no such moment. Then, and if it is cancelled, the session
    /// stays at the present moment.
    pub async fn travel(&mut self, travel: &Travel, job: &Job) -> Found<Reason> {
        let Some((target, reason)) = self.destination(travel, job).await? else { return Ok(None) };
        self.recording.seek(target, job).await;
        self.breakpoints.forget_interrupts(self.recording.machine());
        self.pass_breakpoints_here();
        if reason == Reason::Breakpoint {
            self.show_frame_of_breakpoint();
        }
        Ok(Some(reason))
    }

    /// Takes `events` as the record of a run that went as far as `clock`, and goes through it.
    pub async fn replay_events(
        &mut self,
        events: EventLog,
        clock: Ticks,
        job: &Job,
    ) -> Result<(), Cancelled> {
        self.recording.adopt(events, clock);
        let go_through = async |recording: &mut Recording| {
            let mut goes_on = true;
            while goes_on && recording.is_in_the_past() {
                let slice = recording.slice_of(Until::clock(clock));
                recording.replay(slice, Stride::Slice, job, |_, _| true).await;
                goes_on = slice.is_reached(&recording.progress());
                job.report(recording.progress().clock as f32 / clock as f32).await?;
            }
            Ok(())
        };
        self.recording.without_output(Probes::default(), go_through).await?;
        self.follow_loader();
        self.pass_breakpoints_here();
        Ok(())
    }

    async fn destination(&mut self, travel: &Travel, job: &Job) -> Found<(Until, Reason)> {
        let now = self.progress();
        let has_past = now.clock > self.recording.start().clock;
        let previous = now.instructions.checked_sub(1).filter(|_| has_past).map(instruction);
        let pc = self.machine().pc();
        let target = match *travel {
            Travel::StepBack | Travel::StepBackOver if self.program.steps_by_line(pc) => {
                let calls = if *travel == Travel::StepBack { Calls::Enter } else { Calls::Pass };
                let unentered = self.unentered_calls().len();
                let from = Viewpoint::new(calls, pc, unentered, &self.program);
                let stop = previous_line(&mut self.recording, &self.program, from, job).await?;
                self.unentered = stop.unwrap_or(self.unentered);
                stop.map(|stop| instruction(stop.instructions))
            }
            // The halting instruction is not counted, but it did run.
            Travel::StepBack | Travel::StepBackOver | Travel::InstructionBack
                if self.recording.is_halted() =>
            {
                Some(instruction(now.instructions))
            }
            Travel::StepBack | Travel::InstructionBack => previous,
            Travel::StepBackOver => match previous {
                Some(previous) => self.call_just_left(previous, job).await?.or(Some(previous)),
                None => None,
            },
            Travel::FrameBack => has_past.then(|| Until::frames(now.frames.saturating_sub(1))),
            Travel::To(clock) => Some(Until::clock(clock)),
            Travel::ToChip { clock, address } => {
                return Ok(Some((Until::clock(clock), Reason::Coprocessor { address })));
            }
            Travel::WorstFrame => {
                self.recording.frame_loads().worst(self.recording.start().clock).map(Until::clock)
            }
            Travel::ToInstruction(count) => Some(instruction(count)),
            Travel::RunBack => return self.last_hit(job).await,
            Travel::LastWrite { address, length } => {
                let addresses = address..=address.saturating_add(length.saturating_sub(1));
                let watch = Watch::Memory { addresses, access: Access::Write };
                return last_access(&mut self.recording, &self.program, vec![watch], job).await;
            }
            Travel::LastDraw { x, y } => return self.last_draw(x, y, job).await,
            Travel::LastChange { register } => self.last_change(register, job).await?,
        };
        Ok(target.map(|target| (target, Reason::Arrived)))
    }

    async fn last_hit(&mut self, job: &Job) -> Found<(Until, Reason)> {
        let mut probes = Probes::default();
        self.breakpoints.add_probes(&mut probes);
        if probes == Probes::default() {
            return Ok(None);
        }
        let (breakpoints, build) = (&self.breakpoints, &*self.program.build);
        let is_hit = |machine: &mut dyn Machine, stop: &Stop| {
            let pc = machine.processor().wrap(machine.pc());
            breakpoints.would_stop(stop, Some(pc), machine)
        };
        let search = async |recording: &mut Recording| loop {
            let now = recording.progress().instructions;
            let matches = &|machine: &mut dyn Machine, stop: &Stop| {
                machine.progress().instructions < now && is_hit(machine, stop)
            };
            let query = Query { probes: probes.clone(), stride: Stride::Slice, matches, build };
            let Some((moment, stop)) = recording.search_back(&query, job).await? else {
                return Ok(None);
            };
            let moment = Until::clock(moment.clock);
            recording.seek(moment, job).await;
            let is_arrival = matches!(stop, Stop::Breakpoint | Stop::Reached);
            if !is_arrival || !resumes_interrupted_hit(recording, build, &is_hit, job).await? {
                return Ok(Some((moment, stop.into())));
            }
        };
        self.recording.excursion(Probes::default(), search).await
    }

    async fn last_draw(&mut self, x: u32, y: u32, job: &Job) -> Found<(Until, Reason)> {
        let shown_at = self.machine().pixel_shown_at(x, y);
        let search = async |recording: &mut Recording| {
            recording.seek(Until::clock(shown_at), job).await;
            let groups = recording.machine().pixel_sources(x, y);
            for watches in groups.into_iter().filter(|watches| !watches.is_empty()) {
                if let found @ Some(_) = last_access(recording, &self.program, watches, job).await?
                {
                    return Ok(found);
                }
            }
            Ok(None)
        };
        self.recording.excursion(Probes::default(), search).await
    }

    async fn last_change(&mut self, register: usize, job: &Job) -> Found<Until> {
        let value = self.machine().register(register);
        let matches = &|machine: &mut dyn Machine, _: &Stop| machine.register(register) != value;
        let (probes, build) = (Probes::default(), &self.program.build);
        let query = Query { probes, stride: Stride::Instruction, matches, build };
        let found = self.recording.search_back(&query, job).await?;
        Ok(found.map(|(moment, _)| instruction(moment.instructions)))
    }

    /// If the last instruction was a return, the moment of the call that it returned from.
    async fn call_just_left(&mut self, previous: Until, job: &Job) -> Found<Until> {
        let machine = self.recording.machine();
        let (pc, level) = (machine.pc(), StackLevel::of(machine));
        let Some(call) = call_before(machine, &self.program, pc) else { return Ok(None) };
        let find_call = async |recording: &mut Recording| {
            recording.seek(previous, job).await;
            let pc = recording.machine().pc();
            if instruction_at(recording.machine(), pc, NO_SYMBOLS).flow != Flow::Return {
                return Ok(None);
            }
            let is_outside = |machine: &dyn Machine| !StackLevel::of(machine).is_deeper_than(level);
            last_visit(recording, &self.program.build, call, job, is_outside).await
        };
        self.recording.excursion(Probes::default(), find_call).await
    }
}

/// Whether a handler has just returned to an instruction whose breakpoint was hit before the
/// interrupt was taken. That is one hit, as it is going forwards.
async fn resumes_interrupted_hit(
    recording: &mut Recording,
    build: &Build,
    is_hit: &impl Fn(&mut dyn Machine, &Stop) -> bool,
    job: &Job,
) -> Result<bool, Cancelled> {
    let (position, now) = (CpuPosition::of(recording.machine()), recording.progress());
    let Some(previous) = now.instructions.checked_sub(1) else { return Ok(false) };
    let look_back = async |recording: &mut Recording| {
        recording.seek(instruction(previous), job).await;
        let is_there = |machine: &dyn Machine| CpuPosition::of(machine) == position;
        // A 68000 takes the interrupt and runs a handler that only returns in one step.
        if !is_there(recording.machine()) {
            let pc = recording.machine().pc();
            if !returns_from_interrupt(recording.machine(), pc) {
                return Ok(false);
            }
            let Some(visit) = last_visit(recording, build, position.pc, job, is_there).await?
            else {
                return Ok(false);
            };
            recording.seek(visit, job).await;
        }
        let was_hit = is_hit(recording.machine(), &Stop::Breakpoint);
        let before = CpuState::of(recording.machine());
        recording.replay(Until::NEVER, Stride::Instruction, job, |_, _| false).await;
        let [first, _] = actions(recording.machine(), before);
        Ok(was_hit && matches!(first, Some(StepAction::Interrupt { .. })))
    };
    recording.excursion(Probes::default(), look_back).await
}

/// The moment just before the instruction that last made a watched access, or just after it if that
/// was the copper's.
async fn last_access(
    recording: &mut Recording,
    program: &LoadedProgram,
    watches: Vec<Watch>,
    job: &Job,
) -> Found<(Until, Reason)> {
    let (probes, build) = (Probes { watches, ..Probes::default() }, &*program.build);
    let matches = &|_: &mut dyn Machine, stop: &Stop| {
        matches!(stop, Stop::Watch { .. } | Stop::Coprocessor { .. })
    };
    let query = Query { probes, stride: Stride::Slice, matches, build };
    let Some((moment, stop)) = recording.search_back(&query, job).await? else { return Ok(None) };
    let (before, after) =
        (instruction(moment.instructions.saturating_sub(1)), Until::clock(moment.clock));
    let Stop::Watch { pc, .. } = stop else { return Ok(Some((after, stop.into()))) };
    let find_start = async |recording: &mut Recording| {
        recording.seek(before, job).await;
        let machine = recording.machine();
        if machine.pc() == pc {
            return Ok(Some((before, Reason::Arrived)));
        } else if !may_start_instruction(machine, program, pc) {
            // What the source has as data, and yet writes, is a copper instruction.
            return Ok(Some((after, Reason::Coprocessor { address: pc })));
        }
        // For a write by a chip, the instruction that started the chip lies further back.
        let start = last_visit(recording, build, pc, job, |_| true).await?;
        Ok(Some((start.unwrap_or(before), Reason::Arrived)))
    };
    recording.excursion(Probes::default(), find_start).await
}

/// The last moment at which the instruction at `address` was about to run, in a state that `accept`s.
pub(super) async fn last_visit(
    recording: &mut Recording,
    build: &Build,
    address: u32,
    job: &Job,
    accept: impl Fn(&dyn Machine) -> bool + Sync,
) -> Found<Until> {
    let probes = Probes { breakpoints: [address].into(), ..Probes::default() };
    let matches = &|machine: &mut dyn Machine, _: &Stop| machine.pc() == address && accept(machine);
    let query = Query { probes, stride: Stride::Slice, matches, build };
    let found = recording.search_back(&query, job).await?;
    Ok(found.map(|(moment, _)| instruction(moment.instructions)))
}
