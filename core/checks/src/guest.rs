//! A loaded program, and the ways to run it. Every one of them ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use trap15_machine::{Event, NoteKind, Processor, SAMPLE_RATE, Until};

use super::limits::{Confinement, Spent, Waits};
use super::report::Checked;
use super::{Failure, Options};
use trap15_debugger::{
    Bookmark, Budget, Goal, Keep, Location, Polled, Pump, Reason, Session, stack_top,
};
use trap15_host::{FilesOnly, Permissions, Sandbox};
use trap15_project::Build;

const SOUND_KEPT: usize = 20 * SAMPLE_RATE as usize;

/// A state to come back to.
#[derive(Clone, Debug)]
pub struct Moment {
    build: Arc<Build>,
    bookmark: Bookmark,
    pump: Pump,
    is_halted: bool,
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
    pub is_halted: bool,
    /// From the script's latest call that ran the program.
    pub sound: Vec<[i16; 2]>,
    /// Remarks of the machine and the host, for the log.
    pub messages: Vec<String>,
    pub waits: Waits,
    pub spent: Spent,
    pump: Pump,
    confinement: Option<Confinement>,
    cancel: Option<Arc<AtomicBool>>,
}

/// The source line of an address, with its text.
pub fn line_at(session: &Session, address: u32) -> Option<(Location, String)> {
    let program = session.program();
    let line = program.line_of(address)?;
    Some((program.location(line), program.line_text(line).trim().to_owned()))
}

impl Guest {
    pub fn new(
        build: Build,
        options: &Options,
        confinement: Option<&Confinement>,
    ) -> Checked<Self> {
        let permissions = match confinement {
            Some(Confinement { limits, .. }) => Permissions {
                write_limit: Some(limits.disk),
                offline: true,
                ..Permissions::default()
            },
            None => options.permissions.clone(),
        };
        let host = Sandbox::new(build.project.files.clone(), build.project.folder(), permissions)
            .with_host(options.host.clone().unwrap_or_else(|| Arc::new(FilesOnly)));
        let keep = if confinement.is_some() { Keep::Nothing } else { Keep::Events };
        let mut session = Session::new(Arc::new(build), host, keep)
            .map_err(|error| Failure::of_script(format!("{error:#}")))?;
        Ok(Self {
            pump: Pump::typing(&mut session),
            session,
            is_halted: false,
            sound: Vec::new(),
            messages: Vec::new(),
            waits: Waits::default(),
            spent: Spent::default(),
            confinement: confinement.cloned(),
            cancel: options.cancel.clone(),
        })
    }

    pub fn processor(&self) -> Processor {
        self.session.program().processor()
    }

    pub fn moment(&mut self) -> Moment {
        Moment {
            build: self.session.program().build.clone(),
            bookmark: self.session.recording.bookmark(),
            pump: self.pump.clone(),
            is_halted: self.is_halted,
        }
    }

    pub fn return_to(&mut self, moment: &Moment) -> Checked<()> {
        if !Arc::ptr_eq(&moment.build, &self.session.program().build) {
            return Err(Failure::of_script("this snapshot was taken before the latest load"));
        }
        self.session.recording.return_to_bookmark(&moment.bookmark);
        self.session.settle();
        (self.pump, self.is_halted) = (moment.pump.clone(), moment.is_halted);
        self.sound.clear();
        self.pump.listen(&mut self.session);
        Ok(())
    }

    pub fn type_text(&mut self, text: &str) {
        self.pump.add_text(&mut self.session, text);
    }

    pub fn send(&mut self, event: Event) {
        self.pump.send(&mut self.session, event);
    }

    pub fn set_register(&mut self, name: &str, value: u32) -> Checked<()> {
        let index = self.register_index(name)?;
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
        self.sound.clear();
        self.session.settle();
        self.session.set_goal(goal);
        let now = self.session.progress();
        let frames = now.frames.saturating_add(self.waits.frames);
        Until { cycles: now.cycles.saturating_add(self.waits.cycles), ..Until::frames(frames) }
    }

    /// Runs until `wanted` happens. `what` completes "before it" and "had not".
    pub fn wait(&mut self, goal: &Goal, wanted: End, what: &str) -> Checked<()> {
        let limit = self.begin(goal);
        let end = self.run(limit, true)?;
        if end == wanted { Ok(()) } else { Err(self.gave_up(end, limit, what)) }
    }

    /// The failure of a wait that ended in `end`.
    pub fn gave_up(&self, end: End, limit: Until, what: &str) -> Box<Failure> {
        Failure::of_program(match end {
            End::Halted => format!("the program ended before it {what}"),
            End::WantsInput => format!("the program waited for input before it {what}"),
            End::TimeUp | End::Arrived if self.session.progress().frames >= limit.frames => {
                format!(
                    "the limit of {} frames passed before the program {what}",
                    self.waits.frames
                )
            }
            _ => format!(
                "the limit of {} cycles passed before the program {what}",
                self.waits.cycles
            ),
        })
    }

    /// Calls a subroutine as if from the present instruction, and comes back to that.
    pub fn call(&mut self, routine: u32) -> Checked<()> {
        let (back, level) = (self.session.machine().pc(), stack_top(self.session.machine()));
        let processor = self.processor();
        self.push(
            back.wrapping_sub(processor.return_offset()),
            processor.return_address_size() as usize,
        )?;
        let was_halted = self.is_halted;
        self.set_register("pc", routine)?;
        let limit = self.begin(&Goal::ToAddress(back & self.processor().last_address()));
        loop {
            match self.run(limit, true)? {
                // The routine may run through the caller's address on its way.
                End::Arrived if stack_top(self.session.machine()) < level => {}
                End::Arrived => {
                    self.is_halted = was_halted;
                    return Ok(());
                }
                end => {
                    let what =
                        format!("returned from {}", self.session.program().describe(routine));
                    return Err(self.gave_up(end, limit, &what));
                }
            }
        }
    }

    /// Runs towards the goal that [`Self::begin`] set.
    pub fn run(&mut self, until: Until, is_waiting: bool) -> Checked<End> {
        loop {
            if self.is_halted {
                return Ok(End::Halted);
            }
            self.check_limits()?;
            let before = self.session.progress();
            let served = self.session.recording.host().requests_served();
            let polled = self.pump.poll(&mut self.session, until, Budget::ONE_SLICE);
            let (reason, typed) = (polled.reason.clone(), polled.typed);
            self.spent.requests += self.session.recording.host().requests_served() - served;
            let after = self.session.progress();
            self.spent.frames += after.frames - before.frames;
            self.spent.cycles += after.cycles - before.cycles;
            self.collect_output(polled)?;
            self.check_limits()?;
            match reason {
                Some(Reason::Arrived) => return Ok(End::Arrived),
                Some(Reason::Halted) => self.is_halted = true,
                Some(Reason::Fault(fault)) => {
                    let mut failure =
                        Failure::of_program(format!("{}. {}", fault.title, fault.explanation));
                    failure.guest_line = line_at(&self.session, fault.pc);
                    return Err(failure);
                }
                None if typed => {}
                other => {
                    if let Some(Reason::WantsCharacter { blocking }) = other
                        && self.pump.answer(&mut self.session, blocking)
                    {
                        continue;
                    }
                    if is_waiting && self.pump.is_out_of_text(&mut self.session) {
                        return Ok(End::WantsInput);
                    } else if until.is_reached(&after) {
                        return Ok(End::TimeUp);
                    }
                }
            }
        }
    }

    fn collect_output(&mut self, Polled { output, messages, .. }: Polled) -> Checked<()> {
        self.spent.printed += output.console.len() as u64;
        if self.sound.len() > 2 * SOUND_KEPT {
            self.sound.drain(..SOUND_KEPT);
        }
        self.sound.extend(output.sound);
        let notes =
            output.notes.into_iter().filter(|note| !matches!(note.kind, NoteKind::ShowPane(_)));
        self.messages.extend(notes.map(|note| note.text));
        for message in messages {
            // No submission gets a permission, so it is not told how to ask for one.
            if let Some(deed) = message.refusal().filter(|_| self.confinement.is_some()) {
                return Err(Failure::of_program(deed));
            }
            self.messages.push(message.text);
        }
        Ok(())
    }

    fn check_limits(&mut self) -> Checked<()> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Failure::of_script("the run was cancelled"));
        }
        let host = self.session.recording.host();
        let disk =
            self.confinement.as_ref().filter(|_| host.passed_write_limit()).map(|confinement| {
                // Later checks start afresh.
                host.reset();
                format!("{} bytes or 1000 files on disk", confinement.limits.disk)
            });
        match self.spent.excess(self.waits, self.confinement.as_ref()).or(disk) {
            Some(limit) => {
                Err(Failure::of_program(format!("the program passed the limit of {limit}")))
            }
            None => Ok(()),
        }
    }
}
