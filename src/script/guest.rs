//! A loaded program, and the ways to run it. Every one of them ends.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use trap15_machine::{Event, NoteKind, Pace, Processor, SAMPLE_RATE, Until};

use super::options::Confinement;
use super::report::Checked;
use super::{Failure, Limits, Options};
use crate::debugger::{Bookmark, Goal, Keep, Location, Reason, Session, stack_top};
use crate::host::{Host, Permissions};
use crate::project::Build;

/// A check that has run for half an hour of the machine's time is taken to be stuck.
const FRAMES_IN_A_CHECK: u64 = 100_000;
const SOUND_KEPT: usize = 20 * SAMPLE_RATE as usize;

/// How long one wait may last.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Waits {
    pub frames: u64,
    pub cycles: u64,
}

impl Default for Waits {
    fn default() -> Self {
        Self { frames: 3000, cycles: 200_000_000 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub frames: u64,
    pub cycles: u64,
    printed: u64,
    requests: u64,
}

/// Text that is typed only as the program asks for it, so none is lost however slow that is.
#[derive(Clone, Debug, Default)]
struct Keyboard {
    pending: VecDeque<char>,
    /// The program has asked, and waits.
    is_awaited: bool,
    /// The program polls and there is nothing to type, so it need not be stopped to be told no.
    is_polled: bool,
}

/// A state to come back to.
#[derive(Clone, Debug)]
pub struct Moment {
    build: Arc<Build>,
    bookmark: Bookmark,
    keyboard: Keyboard,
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
    keyboard: Keyboard,
    /// With the moment from which their time counts.
    limits: Option<(Limits, Instant)>,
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
        let limits = confinement.map(|confinement| (confinement.limits, confinement.began));
        let permissions = match limits {
            Some((limits, _)) => Permissions {
                write_limit: Some(limits.disk),
                offline: true,
                ..Permissions::default()
            },
            None => options.permissions.clone(),
        };
        let host = Host::new(build.project.folder(), permissions);
        let keep = if limits.is_some() { Keep::Nothing } else { Keep::Events };
        let session = Session::new(Arc::new(build), host, keep);
        let mut guest = Self {
            session: session.map_err(|error| Failure::of_script(format!("{error:#}")))?,
            is_halted: false,
            sound: Vec::new(),
            messages: Vec::new(),
            waits: Waits::default(),
            spent: Spent::default(),
            keyboard: Keyboard::default(),
            limits,
            cancel: options.cancel.clone(),
        };
        guest.listen_for_requests();
        Ok(guest)
    }

    pub fn processor(&self) -> Processor {
        self.session.program().processor()
    }

    pub fn moment(&mut self) -> Moment {
        Moment {
            build: self.session.program().build.clone(),
            bookmark: self.session.recording.bookmark(),
            keyboard: self.keyboard.clone(),
            is_halted: self.is_halted,
        }
    }

    pub fn return_to(&mut self, moment: &Moment) -> Checked<()> {
        if !Arc::ptr_eq(&moment.build, &self.session.program().build) {
            return Err(Failure::of_script("this snapshot was taken before the latest load"));
        }
        self.session.recording.return_to_bookmark(&moment.bookmark);
        self.session.settle();
        (self.keyboard, self.is_halted) = (moment.keyboard.clone(), moment.is_halted);
        self.sound.clear();
        self.listen_for_requests();
        Ok(())
    }

    fn listen_for_requests(&mut self) {
        let wanted = !self.keyboard.is_polled;
        self.session.change_probes(|probes| probes.character_requests = wanted);
    }

    /// Line ends are typed as Enter.
    pub fn type_text(&mut self, text: &str) {
        self.keyboard.pending.extend(text.replace("\r\n", "\r").replace('\n', "\r").chars());
        self.keyboard.is_polled = false;
        self.listen_for_requests();
        if self.wants_input() {
            self.answer(true);
        }
    }

    pub fn send(&mut self, event: Event) {
        self.keyboard.is_awaited &= !matches!(event, Event::Character(_));
        self.session.apply(event);
    }

    fn wants_input(&mut self) -> bool {
        self.keyboard.is_awaited || self.session.machine().pace() == Pace::AwaitingInput
    }

    fn answer(&mut self, blocking: bool) {
        match self.keyboard.pending.pop_front() {
            Some(character) => self.send(Event::Character(character)),
            None if blocking => self.keyboard.is_awaited = true,
            None => {
                self.keyboard.is_polled = true;
                self.listen_for_requests();
            }
        }
    }

    pub fn set_register(&mut self, name: &str, value: u32) -> Checked<()> {
        let index = self.register_index(name)?;
        self.session.apply(Event::SetRegister { index, value });
        if name.eq_ignore_ascii_case("pc") {
            self.session.apply(Event::Resume);
            (self.is_halted, self.keyboard.is_awaited) = (false, false);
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
        let room = if self.processor() == Processor::M68000 { size.max(2) } else { size } as u32;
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
        match self.processor() {
            Processor::M68000 => self.push(back, 4)?,
            Processor::Mos6510 => self.push(back.wrapping_sub(1), 2)?,
        }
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
            let reason = self.session.run_slice(until);
            self.spent.requests += self.session.recording.host().requests_served() - served;
            let after = self.session.progress();
            self.spent.frames += after.frames - before.frames;
            self.spent.cycles += after.cycles - before.cycles;
            self.collect_output()?;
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
                Some(Reason::WantsCharacter { blocking })
                    if !self.keyboard.pending.is_empty() || !blocking =>
                {
                    self.answer(blocking);
                }
                other => {
                    self.keyboard.is_awaited |=
                        matches!(other, Some(Reason::WantsCharacter { .. }));
                    if is_waiting && self.keyboard.pending.is_empty() && self.wants_input() {
                        return Ok(End::WantsInput);
                    } else if until.is_reached(&after) {
                        return Ok(End::TimeUp);
                    }
                }
            }
        }
    }

    fn collect_output(&mut self) -> Checked<()> {
        let output = self.session.take_output();
        self.spent.printed += output.console.len() as u64;
        if self.sound.len() > 2 * SOUND_KEPT {
            self.sound.drain(..SOUND_KEPT);
        }
        self.sound.extend(output.sound);
        let notes = output.notes.into_iter().filter(|note| note.kind != NoteKind::ShowPane);
        self.messages.extend(notes.map(|note| note.text));
        for message in self.session.recording.host().take_messages() {
            if self.limits.is_some() && message.needs.is_some() {
                // The rest of the text offers a permission, which no submission gets.
                let deed = message.text.split(". To allow").next().unwrap_or_default();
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
        let frames = FRAMES_IN_A_CHECK.max(self.waits.frames);
        let passed = match self.limits {
            _ if self.spent.frames > frames => format!("{frames} frames in one check"),
            Some((it, _)) if self.spent.cycles > it.cycles => {
                format!("{} cycles in one check", it.cycles)
            }
            // Drawing and file tasks cost the host far more time than they cost the program.
            Some((it, began)) if began.elapsed().as_secs() >= it.seconds.into() => {
                format!("{} seconds for all checks", it.seconds)
            }
            Some((it, _)) if self.spent.requests > it.requests => {
                format!("{} file and device operations in one check", it.requests)
            }
            Some((it, _)) if self.spent.printed > it.output => {
                format!("{} bytes of output", it.output)
            }
            Some((it, _)) if self.session.recording.host().passed_write_limit() => {
                // Later checks start afresh.
                self.session.recording.host().reset();
                format!("{} bytes or 1000 files on disk", it.disk)
            }
            _ => return Ok(()),
        };
        Err(Failure::of_program(format!("the program passed the limit of {passed}")))
    }
}
