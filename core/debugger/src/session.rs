//! One run of one program, with its breakpoints and the goal it is heading for.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use trap15_host::Sandbox;
use trap15_machine::{
    Access, BeamPosition, Event, Fault, HintKind, HintProbes, Machine, Note, NoteKind, Output,
    Probes, Progress, Stop, Until,
};
use trap15_project::{Build, Overlays};

use super::breakpoint::Breakpoints;
use super::census::Census;
use super::follower::Followers;
use super::frames::{LoadedCode, Unentered, activations};
use super::goal::StepPlan;
use super::hints::Inspector;
use super::memory::read_registers;
use super::playhead::Stride;
use super::profiler::Profiler;
use super::reload::UnfinishedReplay;
use super::step::{CpuState, StepAction, actions};
use super::{
    Breakpoint, BreakpointStatus, CallFrame, CallTrace, ExpressionError, FrameChart, Goal,
    HintSettings, Keep, LoadedProgram, ProfileReport, Recording, SavedState, StampedEvent,
};

/// Single steps are slow, so a slice of them is short.
const STEPS_PER_SLICE: usize = 20_000;

/// Why a run stands still.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The limit of time was reached, or the user paused.
    Reached,
    /// The [`Goal`] was reached.
    Arrived,
    Breakpoint,
    Beam(BeamPosition),
    Coprocessor {
        address: u32,
    },
    /// The instruction at `pc` caused a hint that was set to stop the run.
    Hint {
        kind: HintKind,
        pc: u32,
    },
    /// The instruction at `pc` made a watched access.
    Watch {
        pc: u32,
        address: u32,
        access: Access,
    },
    /// See [`Stop::WantsCharacter`].
    WantsCharacter {
        blocking: bool,
    },
    /// The program is about to write a file or use a port, and the user did not ask for this run.
    /// See [`Recording::hold_effects`].
    BeforeEffect,
    Halted,
    Fault(Fault),
}

impl From<Stop> for Reason {
    /// What a stop means once it is known to end the run.
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Reached | Stop::ProgramLoaded | Stop::Breakpoint => Self::Breakpoint,
            Stop::Host(_) => Self::BeforeEffect,
            Stop::Beam(position) => Self::Beam(position),
            Stop::Coprocessor { address } => Self::Coprocessor { address },
            Stop::Hint { kind, pc } => Self::Hint { kind, pc },
            Stop::Watch { pc, address, access } => Self::Watch { pc, address, access },
            Stop::WantsCharacter { blocking } => Self::WantsCharacter { blocking },
            Stop::Halted => Self::Halted,
            Stop::Fault(fault) => Self::Fault(fault),
        }
    }
}

pub struct Session {
    pub recording: Recording,
    /// While there is one, every step of a run is counted in it.
    pub census: Option<Census>,
    /// While there is one, it gets every call. See [`Self::trace_calls`].
    pub call_trace: Option<CallTrace>,
    /// The chart last made, until the past changes.
    pub(super) frame_chart: Option<Arc<FrameChart>>,
    pub(super) program: Arc<LoadedProgram>,
    pub(super) breakpoints: Breakpoints,
    /// The probes that the front end has asked for, apart from those of breakpoints and steps.
    pub(super) own_probes: Probes,
    step_plan: StepPlan,
    pub(super) unentered: Unentered,
    profiler: Option<Profiler>,
    /// The instruction count and address at which breakpoints were last looked at.
    last_position: Option<(u64, u32)>,
    pub(super) logged: Vec<Note>,
    pub(super) inspector: Inspector,
    pub(super) followers: Followers,
    /// What reloads have patched in, and when.
    pub(super) patches: Vec<StampedEvent>,
    /// Set if a reload's replay stopped early, as at a fault. Once the program is mended, the next
    /// reload replays all the input, and not only as far as this run got.
    pub(super) unfinished_replay: Option<UnfinishedReplay>,
    /// Whether memory holds another build than [`Self::program`], from a saved state.
    pub(super) runs_other_build: bool,
}

impl Session {
    /// Boots the build. It stands before its first instruction, with the goal [`Goal::Run`].
    pub fn new(build: Arc<Build>, mut sandbox: Sandbox, keep: Keep) -> Result<Self> {
        let machine = build.boot()?;
        sandbox.set_sources(build.sources());
        sandbox.set_built_files(build.served_files());
        Ok(Self {
            program: Arc::new(LoadedProgram::new(build, machine.section_addresses())),
            recording: Recording::new(machine, sandbox, keep),
            census: None,
            call_trace: None,
            frame_chart: None,
            breakpoints: Breakpoints::default(),
            own_probes: Probes::default(),
            step_plan: StepPlan::Endless,
            unentered: Unentered::default(),
            profiler: None,
            last_position: None,
            logged: Vec::new(),
            inspector: Inspector::default(),
            followers: Followers::default(),
            patches: Vec::new(),
            unfinished_replay: None,
            runs_other_build: false,
        })
    }

    pub fn program(&self) -> &Arc<LoadedProgram> {
        &self.program
    }

    /// The machine, for looking at. Change it through [`Self::apply`].
    pub fn machine(&mut self) -> &mut dyn Machine {
        self.recording.machine()
    }

    pub fn progress(&self) -> Progress {
        self.recording.progress()
    }

    /// Gives the machine an event now. In the past, that replaces the recorded future.
    pub fn apply(&mut self, event: Event) {
        let now = self.progress().clock;
        self.breakpoints.forget_hits_after(now);
        self.frame_chart.take_if(|chart| chart.ticks.end > now);
        if let Some(profiler) = self.profiler.as_mut().filter(|profiler| profiler.is_on) {
            profiler.forget_future(&mut self.recording, &self.program);
        }
        // The source on show includes every patch, so one that lay in that future is made now.
        let ahead = self.patches.partition_point(|patch| patch.clock <= now);
        for patch in &mut self.patches[ahead..] {
            patch.clock = now;
            self.recording.apply(patch.event.clone());
        }
        self.recording.apply(event);
    }

    /// The text, sound and notes since the last call, breakpoints' log messages among them.
    pub fn take_output(&mut self) -> Output {
        let mut output = self.recording.take_output();
        for note in &mut output.notes {
            note.text = self.program.with_labels(&note.text);
        }
        output.notes.append(&mut self.logged);
        output
    }

    pub fn registers(&mut self) -> Vec<u32> {
        read_registers(self.machine())
    }

    /// The value of an [`super::Expression`] now, or nothing if it divides by zero.
    pub fn evaluate(&mut self, text: &str) -> Result<Option<i64>, ExpressionError> {
        Ok(self.program.parse(text)?.evaluate(self.recording.machine()))
    }

    /// The calls and interrupts that have not returned, the innermost first.
    pub fn call_stack(&mut self) -> Vec<CallFrame> {
        let code = LoadedCode::of(&self.program);
        activations(self.recording.machine(), &self.program, code.as_ref()).1
    }

    /// Sets the breakpoints, and arms those that the source asks for. Lines of a file in `texts`
    /// are lines of that text, which may have been edited since the build.
    pub fn set_breakpoints(&mut self, breakpoints: &[Breakpoint], texts: &Overlays) {
        self.breakpoints.replace(breakpoints, texts, &self.program);
        self.breakpoints.arm(&self.program, self.recording.machine());
        self.update_probes();
    }

    /// One for each breakpoint last given, in the same order.
    pub fn breakpoint_statuses(&self) -> Vec<BreakpointStatus> {
        self.breakpoints.statuses(self.progress().clock)
    }

    /// Changes what the machine looks out for, apart from breakpoints.
    pub fn change_probes(&mut self, change: impl FnOnce(&mut Probes)) {
        change(&mut self.own_probes);
        self.update_probes();
    }

    /// Hints are off until this. To know what was never written, they must be on from the start.
    pub fn set_hints(&mut self, settings: &HintSettings) {
        self.own_probes.hints = settings.enabled.then(|| HintProbes {
            layout: Arc::new(super::hints::layout(&self.program)),
            stop_on: settings.stop_on.clone(),
        });
        self.renew_inspector();
    }

    pub(super) fn hints(&self) -> HintSettings {
        let stop_on = self.own_probes.hints.as_ref().map(|probes| probes.stop_on.clone());
        HintSettings { enabled: stop_on.is_some(), stop_on: stop_on.unwrap_or_default() }
    }

    pub fn set_goal(&mut self, goal: &Goal) {
        let unentered = self.unentered_calls().len();
        self.step_plan = StepPlan::new(goal, unentered, self.recording.machine(), &self.program);
        if *goal == Goal::StepInto {
            self.leave_unentered(unentered.saturating_sub(1));
        }
        self.update_probes();
    }

    pub(super) fn update_probes(&mut self) {
        let mut probes = self.own_probes.clone();
        self.breakpoints.add_probes(&mut probes);
        self.step_plan.add_probes(&mut probes);
        self.inspector.add_probes(&mut probes);
        self.recording.set_probes(probes);
    }

    /// Turning it on begins a new profile; turning it off keeps the figures.
    pub fn set_profiling(&mut self, on: bool) {
        if on {
            self.profiler = Some(Profiler::start(self.recording.machine(), &self.program));
        } else if let Some(profiler) = &mut self.profiler {
            profiler.is_on = false;
        }
    }

    pub(super) fn is_profiling(&self) -> bool {
        self.profiler.as_ref().is_some_and(|profiler| profiler.is_on)
    }

    pub fn profile(&self) -> Option<ProfileReport> {
        self.profiler.as_ref().map(|profiler| profiler.report(&self.program))
    }

    /// A breakpoint at the present instruction will not stop the next run.
    pub fn pass_breakpoints_here(&mut self) {
        self.last_position = Some((self.progress().instructions, self.machine().pc()));
    }

    /// A breakpoint at the present instruction will stop the next run before it has moved.
    pub fn heed_breakpoints_here(&mut self) {
        self.last_position = None;
    }

    /// Runs towards the goal, up to `until`, in one go. Output piles up meanwhile, and a request that
    /// the host answers late is waited for, so a front end uses a [`super::Pump`].
    pub fn run(&mut self, until: Until) -> Reason {
        loop {
            if let Some(reason) = self.run_slice(until) {
                return reason;
            }
        }
    }

    /// Runs for a few milliseconds at most, and gives the reason if the run is over.
    pub fn run_slice(&mut self, until: Until) -> Option<Reason> {
        if let Some(hint) = self.inspect() {
            return Some(hint);
        }
        let limit = self.step_plan.limit(until);
        let (stop, stepped_out) =
            if self.last_position.is_none() || limit.is_reached(&self.progress()) {
                // A breakpoint on the very first instruction is looked at before anything runs.
                (Stop::Reached, false)
            } else {
                self.advance(limit)
            };
        self.inspector.follow(self.progress());
        self.follow_loader();
        let reason = self.reason_to_stop(stop).or(stepped_out.then_some(Reason::Arrived));
        reason.or(until.is_reached(&self.progress()).then_some(Reason::Reached))
    }

    /// Runs a slice, by single steps if anything needs them. Also says whether one reached the goal.
    fn advance(&mut self, mut until: Until) -> (Stop, bool) {
        let recording = &mut self.recording;
        let mut profiler = self.profiler.as_mut().filter(|profiler| profiler.is_on);
        let counted = profiler.as_mut().map(|it| it.resume(recording.machine(), &self.program));
        if let Some(counted) = counted.filter(|&counted| counted > recording.progress().clock) {
            (until.clock, profiler) = (until.clock.min(counted), None);
        }
        // The step from a breakpoint is made singly, to see whether an interrupt comes first.
        let mut is_at_hit = self.breakpoints.was_hit_after(recording.progress().instructions);
        let mut call_trace = self.call_trace.as_mut().filter(|trace| !trace.is_full());
        let needs_single_steps = profiler.is_some()
            || call_trace.is_some()
            || self.census.is_some()
            || self.step_plan.needs_single_steps();
        if !needs_single_steps && !is_at_hit {
            return (recording.run_slice(until), false);
        }
        let (began, until) = (recording.wall_time(), recording.slice_of(until));
        let (mut stop, mut arrived) = (Stop::Reached, false);
        for _ in 0..if needs_single_steps { STEPS_PER_SLICE } else { 1 } {
            let before = CpuState::of(recording.machine());
            if stop != Stop::Reached || arrived || until.is_reached(&before.progress) {
                break;
            }
            if let Some(census) = &mut self.census {
                census.before_step(recording.machine(), &self.program);
            }
            stop = recording.run_untimed(until, Stride::Instruction);
            let (machine, activity) = recording.machine_and_activity();
            if let Some(trace) = &mut call_trace {
                trace.after_step(machine, before, activity, &self.program);
            }
            if let Some(census) = &mut self.census {
                census.after_step(machine, before, &self.program);
            }
            if std::mem::take(&mut is_at_hit)
                && let [Some(StepAction::Interrupt { .. }), _] = actions(machine, before)
            {
                self.breakpoints.note_interrupt(before.progress.instructions, before.position);
            }
            arrived = machine.progress().instructions > before.progress.instructions
                && self.step_plan.after_step(machine, before.position.pc);
            if let Some(profiler) = &mut profiler {
                profiler.count(machine, before);
            }
        }
        recording.note_work(recording.wall_time() - began);
        (stop, arrived)
    }

    /// Under a ROM, the program is loaded some time after the start. This relocates its debug
    /// information once the addresses are known.
    pub(super) fn follow_loader(&mut self) {
        if !self.program.info.sections.is_empty()
            && let addresses @ Some(_) = self.recording.machine().section_addresses()
            && addresses != self.program.section_addresses
        {
            let program = LoadedProgram::new(self.program.build.clone(), addresses);
            self.replace_program(Arc::new(program));
        }
    }

    pub(super) fn replace_program(&mut self, program: Arc<LoadedProgram>) {
        let breakpoints = self.breakpoints.carried_over(&self.program, &program);
        self.recording.sandbox().set_built_files(program.build.served_files());
        (self.program, self.frame_chart) = (program, None);
        self.set_hints(&self.hints());
        self.set_breakpoints(&breakpoints, &Overlays::new());
    }

    pub(super) fn reason_for(&self, mut stop: Stop) -> Reason {
        if let Stop::Fault(fault) = &mut stop {
            fault.explanation = self.program.with_labels(&fault.explanation);
        }
        stop.into()
    }

    /// Counts the breakpoints' hits and advances the step plan. `None` means that the run goes on.
    fn reason_to_stop(&mut self, stop: Stop) -> Option<Reason> {
        match stop {
            Stop::Host(_) if self.recording.waits_for_host() => return None,
            Stop::Host(_) | Stop::Halted | Stop::Fault(_) | Stop::WantsCharacter { .. } => {
                return Some(self.reason_for(stop));
            }
            _ => {}
        }
        // A machine reports one reason at a time, so any stop may also be at a breakpoint.
        let before = self.last_position;
        self.pass_breakpoints_here();
        let machine = self.recording.machine();
        let pc = machine.processor().wrap(machine.pc());
        let arrived_at = (self.last_position != before).then_some(pc);

        let mut messages = Vec::new();
        let is_hit = self.breakpoints.count_hits(&stop, arrived_at, machine, &mut messages);
        let note = |text| Note { kind: NoteKind::Information, pc: Some(pc), text };
        self.logged.extend(messages.into_iter().map(note));
        if is_hit || matches!(stop, Stop::Hint { .. }) {
            self.show_frame_of_breakpoint();
            return Some(stop.into());
        }
        if self.step_plan.advance(&stop, arrived_at, machine, &self.program) {
            if let Some(count) = self.step_plan.unentered_at(pc, &self.program) {
                self.leave_unentered(count);
            }
            return Some(Reason::Arrived);
        }
        if matches!(self.step_plan, StepPlan::Over { .. } | StepPlan::Line(_)) {
            self.update_probes();
        }
        None
    }

    pub(super) fn show_frame_of_breakpoint(&mut self) {
        let count = self.breakpoints.inner_calls_at(self.recording.machine().pc());
        self.leave_unentered(count);
    }

    pub fn save_state(&mut self) -> SavedState {
        let (target, console) =
            (self.program.build.project.target, self.recording.transcript().to_owned());
        let program = (!self.runs_other_build).then(|| self.program.fingerprint());
        SavedState { target, program, snapshot: self.machine().snapshot(None), console }
    }

    /// The history begins anew at the loaded state. Says whether it is of this very build.
    pub fn load_state(&mut self, state: &SavedState) -> Result<bool> {
        let target = self.program.build.project.target;
        ensure!(state.target == target, "it is a state of the {}", state.target.title());
        self.recording
            .load(&state.snapshot, &state.console)
            .context("it does not fit this machine")?;
        self.breakpoints.forget_hits_after(0);
        self.breakpoints.forget_interrupts(self.recording.machine());
        self.patches.clear();
        self.frame_chart = None;
        self.set_profiling(self.is_profiling());
        self.follow_loader();
        self.renew_inspector();
        self.runs_other_build = !state.program.is_some_and(|it| self.program.has_fingerprint(it));
        self.pass_breakpoints_here();
        Ok(!self.runs_other_build)
    }
}
