//! A loaded program, and the ways to run it. Every one of them ends.

use std::rc::Rc;
use std::sync::Arc;

use trap15_debugger::{
    Bookmark, Budget, Goal, HintSettings, Keep, Location, Polled, Pump, Reason, Session, stack_top,
};
use trap15_host::{Permissions, Sandbox};
use trap15_machine::{Event, Note, NoteKind, Processor, SAMPLE_RATE, Until};
use trap15_project::{Build, Settings};

use crate::grading::roles::Owner;
use crate::limits::{Allowance, Timeouts, Usage};
use crate::load::Loader;
use crate::replay::BuildInputs;
use crate::report::Checked;
use crate::scratch::ScratchFiles;
use crate::{Environment, Failure, Replay};

const SOUND_KEPT: usize = 20 * SAMPLE_RATE as usize;

/// A state to come back to.
#[derive(Clone, Debug)]
pub struct SavedGuest {
    build: Arc<Build>,
    bookmark: Bookmark,
    pump: Pump,
    is_halted: bool,
    sound: Rc<Vec<[i16; 2]>>,
    pushed_arguments: u32,
    called_routine: Option<u32>,
}

/// Why a stretch of running ended, if not in a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    TimeUp,
    Arrived,
    Halted,
    /// Only while waiting for something.
    WantsInput,
}

pub struct Guest {
    pub session: Session,
    pub owner: Owner,
    pub files: Arc<ScratchFiles>,
    pub is_halted: bool,
    /// From the script's latest call that ran the program.
    pub sound: Rc<Vec<[i16; 2]>>,
    /// The bytes that the script has put on the stack for a routine to find.
    pub pushed_arguments: u32,
    /// The routine that the script called, if that was the last thing to run.
    pub called_routine: Option<u32>,
    /// Remarks of the machine and the host, for the log.
    pub messages: Vec<String>,
    /// The hints that it has raised, if the script asked for them.
    pub hints: Option<Vec<Note>>,
    pub timeouts: Timeouts,
    pub usage: Usage,
    pump: Pump,
    /// Set only in grading.
    allowance: Option<Allowance>,
    /// For the replays of failures. Grading makes none.
    build_inputs: Option<Arc<BuildInputs>>,
    environment: Environment,
}

impl Guest {
    pub fn new(
        build: Build,
        settings: Settings,
        files: Arc<ScratchFiles>,
        owner: Owner,
        loader: &Loader,
    ) -> Checked<Self> {
        let Loader { options, environment, .. } = loader;
        let allowance = loader.grading.as_ref().map(|grading| grading.allowance);
        let (permissions, keep, build_inputs) = match allowance {
            Some(_) => {
                // The scratch files have the limit, which must outlast this one program.
                let write_limit = Some(u64::MAX);
                (
                    Permissions { write_limit, offline: true, ..Default::default() },
                    Keep::Nothing,
                    None,
                )
            }
            None => {
                let build_inputs = BuildInputs::of(&build, settings, options.overlays.clone());
                (options.permissions.clone(), Keep::Events, Some(Arc::new(build_inputs)))
            }
        };
        let sandbox =
            Sandbox::new(build.project.files.clone(), build.project.folder(), permissions)
                .with_host(environment.host.clone());
        let mut session = Session::new(Arc::new(build), sandbox, keep)
            .map_err(|error| Failure::of_script(format!("{error:#}")))?;
        Ok(Self {
            pump: Pump::typing(&mut session),
            session,
            owner,
            files,
            is_halted: false,
            sound: Rc::default(),
            pushed_arguments: 0,
            called_routine: None,
            messages: Vec::new(),
            hints: None,
            timeouts: Timeouts::default(),
            usage: Usage::default(),
            allowance,
            build_inputs,
            environment: environment.clone(),
        })
    }

    /// Call it before the program runs.
    pub fn collect_hints(&mut self) {
        self.session.set_hints(&HintSettings::default());
        self.hints = Some(Vec::new());
    }

    pub fn processor(&self) -> Processor {
        self.session.program().processor()
    }

    pub fn save(&mut self) -> SavedGuest {
        SavedGuest {
            build: self.session.program().build.clone(),
            bookmark: self.session.recording.bookmark(),
            pump: self.pump.clone(),
            is_halted: self.is_halted,
            sound: self.sound.clone(),
            pushed_arguments: self.pushed_arguments,
            called_routine: self.called_routine,
        }
    }

    pub fn restore(&mut self, saved: &SavedGuest) -> Checked<()> {
        if !Arc::ptr_eq(&saved.build, &self.session.program().build) {
            return Err(Failure::of_script("this snapshot is of a program that is not loaded now"));
        }
        self.session.recording.return_to_bookmark(&saved.bookmark);
        self.session.pass_breakpoints_here();
        (self.pump, self.is_halted) = (saved.pump.clone(), saved.is_halted);
        (self.sound, self.called_routine) = (saved.sound.clone(), saved.called_routine);
        self.pushed_arguments = saved.pushed_arguments;
        self.pump.listen(&mut self.session);
        if self.allowance.is_some() {
            // The sandbox reports each refusal only once, and every check must hear of its own.
            self.session.recording.sandbox().reset();
        }
        Ok(())
    }

    /// The way to the present moment, if that has been recorded.
    pub fn replay(&self) -> Option<Replay> {
        let (events, clock) = (self.session.recording.events(), self.session.progress().clock);
        Some(Replay { build_inputs: self.build_inputs.clone()?, events, clock })
    }

    /// The line that a failed expectation points to.
    pub fn line_to_blame(&mut self) -> Option<(Location, String)> {
        self.called_routine
            .and_then(|routine| self.line_at(routine))
            .or_else(|| self.line_of_stop())
    }

    /// The line that is next to run, or that ended the program.
    pub fn line_of_stop(&mut self) -> Option<(Location, String)> {
        // After a halt the program counter is past the instruction that ended the run.
        let pc = self.session.machine().pc().wrapping_sub(self.is_halted.into());
        self.line_at(pc)
    }

    /// The build's last warning, such as that of a missing `END`, if the program ended at once.
    pub fn why_it_never_began(&self) -> Option<&str> {
        let has_run = !self.is_halted || self.session.progress().instructions > 1;
        let warning = self.session.program().build.diagnostics().last().filter(|_| !has_run)?;
        Some(&warning.message)
    }

    pub fn line_at(&self, address: u32) -> Option<(Location, String)> {
        let program = self.session.program();
        let line = program.line_of(address)?;
        Some((program.location(line), program.line_text(line).trim().to_owned()))
    }

    pub fn type_text(&mut self, text: &str) {
        self.pump.add_text(&mut self.session, text);
    }

    pub fn send(&mut self, event: Event) {
        self.pump.send(&mut self.session, event);
    }

    pub fn set_register(&mut self, name: &str, value: u32) -> Checked<()> {
        let index = self.register_index(name)?;
        if Some(index) == self.processor().register_index("sp") {
            let pushed = self.session.machine().register(index).wrapping_sub(value).cast_signed();
            self.pushed_arguments = self.pushed_arguments.saturating_add_signed(pushed);
        }
        self.session.apply(Event::SetRegister { index, value });
        if name.eq_ignore_ascii_case("pc") {
            self.send(Event::Resume);
            self.is_halted = false;
        }
        Ok(())
    }

    pub fn register(&mut self, name: &str) -> Checked<u32> {
        let index = self.register_index(name)?;
        Ok(self.session.machine().register(index))
    }

    fn register_index(&self, name: &str) -> Checked<usize> {
        let index = self.processor().register_index(name);
        index.ok_or_else(|| Failure::of_script(format!("this processor has no register `{name}`")))
    }

    pub fn push(&mut self, value: u32, size: usize) -> Checked<()> {
        let (pointer, top) = (self.register("sp")?, stack_top(self.session.machine()));
        // The 68000 keeps its stack on even addresses.
        let room = size.max(self.processor().word_size()) as u32;
        let bytes = self.processor().bytes_of(value, size);
        self.session.apply(Event::Poke { address: top.wrapping_sub(room), bytes });
        self.set_register("sp", pointer.wrapping_sub(room))
    }

    /// Runs for a given time, or to a halt before that.
    pub fn run_for(&mut self, until: Until) -> Checked<()> {
        self.begin(&Goal::Run);
        self.run(until, false).map(drop)
    }

    /// Starts one of the script's calls that run the program, and gives the limit for a wait.
    pub fn begin(&mut self, goal: &Goal) -> Until {
        (self.sound, self.pushed_arguments, self.called_routine) = Default::default();
        self.session.pass_breakpoints_here();
        self.session.set_goal(goal);
        let now = self.session.progress();
        let frames = now.frames.saturating_add(self.timeouts.frames);
        Until { cycles: now.cycles.saturating_add(self.timeouts.cycles), ..Until::frames(frames) }
    }

    /// Runs until `wanted` happens. `what` completes "before it" and "before the program".
    pub fn wait(&mut self, goal: &Goal, wanted: End, what: &str) -> Checked<()> {
        let limit = self.begin(goal);
        let end = self.run(limit, true)?;
        if end == wanted { Ok(()) } else { Err(self.gave_up(end, limit, what)) }
    }

    /// The failure of a wait that ended in `end`.
    pub fn gave_up(&self, end: End, limit: Until, what: &str) -> Box<Failure> {
        let Timeouts { frames, cycles, .. } = self.timeouts;
        Failure::of_program(match end {
            End::Halted => format!("the program ended before it {what}"),
            End::WantsInput => format!("the program waited for input before it {what}"),
            End::TimeUp | End::Arrived if self.session.progress().frames >= limit.frames => {
                format!("the limit of {frames} frames passed before the program {what}")
            }
            _ => format!("the limit of {cycles} cycles passed before the program {what}"),
        })
    }

    /// Runs towards the goal that [`Self::begin`] set. With `is_waiting` it also stops when the
    /// program wants input and there is none.
    pub fn run(&mut self, until: Until, is_waiting: bool) -> Checked<End> {
        self.check_limits()?;
        while !self.is_halted {
            let (reason, typed) = self.run_slice(until)?;
            match reason {
                Some(Reason::Arrived) => return Ok(End::Arrived),
                Some(Reason::Halted) => self.is_halted = true,
                Some(Reason::Fault(fault)) => {
                    let mut failure =
                        Failure::of_program(format!("{}. {}", fault.title, fault.explanation));
                    failure.guest_line = self.line_at(fault.pc);
                    return Err(failure);
                }
                Some(Reason::WantsCharacter { blocking })
                    if self.pump.answer(&mut self.session, blocking) => {}
                None if typed => {}
                _ if is_waiting && self.pump.is_out_of_text(&mut self.session) => {
                    return Ok(End::WantsInput);
                }
                _ if until.is_reached(&self.session.progress()) => return Ok(End::TimeUp),
                _ => {}
            }
        }
        Ok(End::Halted)
    }

    /// Gives the reason if the run has stopped, and whether a character was typed.
    fn run_slice(&mut self, until: Until) -> Checked<(Option<Reason>, bool)> {
        let before = self.session.progress();
        let served = self.session.recording.sandbox().requests_served();
        let Polled { reason, typed, waits_for_host, output, messages } =
            self.pump.poll(&mut self.session, until, Budget::ONE_SLICE);
        let after = self.session.progress();
        self.usage.requests += self.session.recording.sandbox().requests_served() - served;
        self.usage.frames += after.frames - before.frames;
        self.usage.cycles += after.cycles - before.cycles;
        self.usage.printed += output.console.len() as u64;

        let sound = Rc::make_mut(&mut self.sound);
        if sound.len() > 2 * SOUND_KEPT {
            sound.drain(..SOUND_KEPT);
        }
        sound.extend(output.sound);
        if let Some(hints) = &mut self.hints {
            let is_hint = |note: &&Note| matches!(note.kind, NoteKind::Hint(_));
            hints.extend(output.notes.iter().filter(is_hint).cloned());
        }
        let notes =
            output.notes.into_iter().filter(|note| !matches!(note.kind, NoteKind::ShowPane(_)));
        self.messages.extend(notes.map(|note| note.text));
        self.check_limits()?;
        for message in messages {
            // No submission gets a permission, so it is not told how to ask for one.
            if let Some(refusal) = message.refusal().filter(|_| self.allowance.is_some()) {
                return Err(Failure::of_program(refusal));
            }
            self.messages.push(message.text);
        }
        if waits_for_host {
            (self.environment.idle)();
        }
        Ok((reason, typed))
    }

    fn check_limits(&mut self) -> Checked<()> {
        if self.environment.is_cancelled() {
            return Err(Failure::of_script("the run was cancelled"));
        }
        let excess = self.usage.excess(self.timeouts, self.allowance.map(|it| it.limits));
        // Drawing and file tasks cost this computer far more time than they cost the program.
        let overtime = || self.allowance?.overtime((self.environment.processor_time)());
        match self.files.take_passed_limit().or(excess).or_else(overtime) {
            Some(limit) => {
                Err(Failure::of_program(format!("the program passed the limit of {limit}")))
            }
            None => Ok(()),
        }
    }
}
