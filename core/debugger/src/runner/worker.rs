//! The machine's thread: obeys commands, runs in step with the wall clock, and reloads on a change.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use trap15_machine::{Event, Pace, Until};

use super::mailbox::{Mailbox, Questions};
use super::pacer::Pacer;
use super::settings::Settings;
use super::sources::Sources;
use super::{Command, Notice, Speed, Status, View};
use crate::{
    Circumstances, Goal, Keep, Pump, Reason, ReloadMode, Reloaded, SavedState, Session, Travel,
};
use trap15_host::{Clock, Host, Permissions, Sandbox, SharedClock};
use trap15_project::{Build, Overlays, Project};

/// The longest that commands wait, and the shortest between two views of a run that is flat out.
const BURST: Duration = Duration::from_millis(12);
/// While a silent program only waits for a key, it is woken once in this many frames.
const DOZE_FRAMES: u64 = 6;

type Job = Box<dyn FnOnce(&mut Session) -> Result<String> + Send>;

pub(super) enum Message {
    Command(Command),
    Job(Job),
    Asked,
    FilesTouched,
    Quit,
}

pub(super) struct Worker {
    mailbox: Arc<Mailbox>,
    host: Arc<dyn Host>,
    clock: SharedClock,
    settings: Settings,
    permissions: Permissions,
    /// For the watcher to report changes through.
    sender: Sender<Message>,
    sources: Option<Sources>,
    /// Where to head once the program has started, which may be when its errors are mended.
    first_goal: Option<Goal>,
    session: Option<Session>,
    view: View,
    notices: Vec<Notice>,
    auto_trace: Option<Duration>,
    pacer: Pacer,
    pump: Pump,
    is_silent: bool,
    #[cfg(feature = "sound")]
    speaker: trap15_host::speaker::Speaker,
}

impl Worker {
    pub fn new(
        mailbox: Arc<Mailbox>,
        sender: Sender<Message>,
        host: Arc<dyn Host>,
        clock: SharedClock,
    ) -> Self {
        Self {
            clock,
            mailbox,
            host,
            settings: Settings::default(),
            permissions: Permissions::default(),
            sender,
            sources: None,
            first_goal: None,
            session: None,
            view: View::default(),
            notices: Vec::new(),
            auto_trace: None,
            pacer: Pacer::new(),
            pump: Pump::default(),
            is_silent: true,
            #[cfg(feature = "sound")]
            speaker: trap15_host::speaker::Speaker::default(),
        }
    }

    pub fn serve(mut self, receiver: &Receiver<Message>) {
        // A fault of ours must not leave the user with a window that no longer answers.
        while catch_unwind(AssertUnwindSafe(|| while self.turn(receiver) {})).is_err() {
            self.stop();
            self.notices.push(Notice::Error("The run ended on an internal error in Trap15".into()));
            self.publish(true);
        }
    }

    /// Waits for messages or for the time to run on, and does what is due. `false` means quit.
    fn turn(&mut self, receiver: &Receiver<Message>) -> bool {
        let first = match self.view.is_running() {
            true => receiver.recv_timeout(self.pacer.wait()).ok(),
            false => receiver.recv().ok(),
        };
        let mut messages: VecDeque<_> = first.into_iter().chain(receiver.try_iter()).collect();
        let (mut changed, was_addressed) = (false, !messages.is_empty());
        let is_drag = |m: &Message| matches!(m, Message::Command(Command::Travel(Travel::To(_))));
        while let Some(message) = messages.pop_front() {
            self.mailbox.cancel.store(false, Ordering::Relaxed);
            let outcome = match message {
                Message::Quit => return false,
                // Of a drag along the timeline, only the newest place matters.
                _ if is_drag(&message) && messages.iter().any(is_drag) => Ok(false),
                Message::Asked => Ok(false),
                Message::Command(command) => self.obey(command),
                Message::FilesTouched => self.follow_files(),
                Message::Job(job) => self.perform(job).map(|()| true),
            };
            changed |= outcome.unwrap_or_else(|error| {
                self.notices.push(Notice::Error(format!("{error:#}")));
                true
            });
        }
        if self.view.is_running() && self.pacer.wait().is_zero() {
            changed |= self.run();
        }
        if changed || was_addressed || !self.notices.is_empty() {
            self.publish(changed);
        }
        true
    }

    /// Says whether the view may have changed.
    fn obey(&mut self, command: Command) -> Result<bool> {
        match command {
            Command::Start { project, overlays, permissions, goal } => {
                self.stop();
                (self.permissions, self.first_goal) = (permissions, goal);
                self.follow(*project, overlays);
                self.start()?;
            }
            Command::Reenact { build, events, clock } => {
                self.stop();
                let mut session = Session::new(
                    build.clone(),
                    self.host(&build.project),
                    Keep::Everything(self.clock.clone()),
                )?;
                session.reenact(events, clock, &mut self.mailbox.monitor("Replaying"));
                self.install(session);
                self.rest(Reason::Arrived);
            }
            Command::Stop => self.stop(),
            Command::Go(goal) => self.go(&goal, None),
            Command::AutoTrace(interval) => self.go(&Goal::StepInto, Some(interval)),
            Command::Pause if self.view.is_running() => self.rest(Reason::Reached),
            Command::Pause => {}
            Command::Travel(travel) => self.travel(&travel),
            Command::Input(event) => {
                if let Some(session) = &mut self.session {
                    self.pump.live.push(event, session, self.view.is_running());
                    self.pump.live.deliver(session);
                }
                if self.view.status == Status::Running(Pace::AwaitingInput) && self.is_silent {
                    self.pacer.delay(Duration::ZERO);
                }
                return Ok(!self.view.is_running());
            }
            Command::Edit(event) => self.edit(|session| session.apply(event)).unwrap_or_default(),
            Command::ForgetDraft(path) => {
                self.sources.iter_mut().for_each(|s| s.forget_draft(&path))
            }
            Command::Set(setting) => self.settings.change(setting, self.session.as_mut()),
            Command::LoadState(path) => self.load_state(path)?,
        }
        Ok(true)
    }

    fn load_state(&mut self, path: PathBuf) -> Result<()> {
        self.perform(Box::new(move |session| {
            let files = session.program().build.project.files.clone();
            let mut load =
                || session.load_state(&SavedState::from_bytes(&files.read_limited(&path)?)?);
            let caution = match load().with_context(|| format!("Cannot load {}", path.display()))? {
                true => "",
                false => ", which is of another build: lines and symbols may not fit it",
            };
            Ok(format!("Loaded the state {}{caution}", path.display()))
        }))?;
        self.rest(Reason::Arrived);
        Ok(())
    }

    /// A run that has faulted can go on once something has been changed, and one that has halted
    /// once its program counter has.
    fn edit<T>(&mut self, change: impl FnOnce(&mut Session) -> T) -> Option<T> {
        let session = self.session.as_mut()?;
        let (events, pc) = (session.recording.events().len(), session.machine().pc());
        let result = change(session);
        let can_go_on = match self.view.status {
            _ if session.recording.events().len() <= events => false,
            Status::Paused(Reason::Fault(_)) => true,
            Status::Paused(Reason::Halted) => session.machine().pc() != pc,
            _ => false,
        };
        if can_go_on {
            session.apply(Event::Resume);
            self.rest(Reason::Arrived);
        }
        Some(result)
    }

    fn perform(&mut self, job: Job) -> Result<()> {
        let message = self.edit(job).context("No program has been started")??;
        self.notices.push(Notice::Message(message));
        Ok(())
    }

    fn stop(&mut self) {
        (self.session, self.sources, self.pump) = (None, None, Pump::default());
        self.view = View::default();
        trap15_host::return_freed_memory();
        #[cfg(feature = "sound")]
        self.speaker.close();
    }

    fn follow(&mut self, project: Project, overlays: Overlays) {
        let (sender, sources) =
            (self.sender.clone(), self.sources.insert(Sources::new(project, overlays)));
        if let Err(error) = sources.start_watching(move || drop(sender.send(Message::FilesTouched)))
        {
            self.notices.push(Notice::Error(format!("Live reload is off: {error}")));
        }
    }

    fn host(&self, project: &Project) -> Sandbox {
        Sandbox::new(project.files.clone(), project.folder(), self.permissions.clone())
            .with_host(self.host.clone())
    }

    fn build(&mut self) -> Result<Arc<Build>> {
        let sources = self.sources.as_mut().context("No project has been started")?;
        let build = sources.build(self.mailbox.cancel.clone())?;
        self.notices.push(Notice::Built(build.clone()));
        Ok(build)
    }

    fn start(&mut self) -> Result<()> {
        let build = self.build()?;
        if build.assembly.has_errors() {
            return Ok(());
        }
        let mut session = Session::new(
            build.clone(),
            self.host(&build.project),
            Keep::Everything(self.clock.clone()),
        )?;
        session.apply(time_of_day(&*self.clock));
        self.install(session);
        match self.first_goal.take() {
            Some(goal) => self.go(&goal, None),
            None => self.rest(Reason::Arrived),
        }
        Ok(())
    }

    fn install(&mut self, mut session: Session) {
        self.settings.give_all(&mut session);
        self.view.panels = session.machine().panels().into();
        self.view.registers = session.registers();
        self.session = Some(session);
        self.notices.push(Notice::Started);
    }

    fn go(&mut self, goal: &Goal, auto_trace: Option<Duration>) {
        let Some(session) = &mut self.session else { return };
        session.set_goal(goal);
        self.view.previous_registers = session.registers();
        self.view.status = Status::Running(session.machine().pace());
        self.auto_trace = auto_trace;
        self.pacer.delay(Duration::ZERO);
    }

    fn rest(&mut self, reason: Reason) {
        let Some(session) = &mut self.session else { return };
        session.settle();
        self.view.status = Status::Paused(reason.clone());
        self.notices.push(Notice::Stopped(reason));
    }

    fn travel(&mut self, travel: &Travel) {
        let Some(session) = &mut self.session else { return };
        let registers = session.registers();
        self.pump.live.keep_only_releases();
        let arrival = session.travel(travel, &mut self.mailbox.monitor("Searching the past"));
        match arrival {
            Some(reason) => {
                self.view.previous_registers = registers;
                self.rest(reason);
            }
            None if self.mailbox.cancel.load(Ordering::Relaxed) => {}
            None => self.notices.push(Notice::Message(travel.not_found().to_owned())),
        }
    }

    /// Runs for a frame, or for a burst if time does not matter. Says whether there is news.
    fn run(&mut self) -> bool {
        let Some(session) = &mut self.session else { return false };
        let (began, before, pace) = (Instant::now(), session.progress(), session.machine().pace());
        let mut speed = match self.settings.speed {
            Speed::Times(times) if pace != Pace::Computing => Some(f64::from(times).max(0.001)),
            // Waiting faster gains nothing.
            Speed::Turbo if pace == Pace::AwaitingInput => Some(1.0),
            _ => None,
        };
        let dozes = pace == Pace::AwaitingInput && self.is_silent && self.pump.live.is_empty();
        let frames = if dozes { DOZE_FRAMES } else { speed.map_or(1, |speed| speed.ceil() as u64) };
        let until = speed.map_or(Until::NEVER, |_| Until::frames(before.frames + frames));
        let reason = loop {
            self.pump.live.deliver(session);
            let reason = session.run_slice(until);
            if reason.is_some() || began.elapsed() >= BURST {
                break reason.filter(|reason| *reason != Reason::Reached);
            } else if session.machine().pace() != pace {
                speed = speed.filter(|_| pace != Pace::AwaitingInput);
                break None;
            }
        };
        let after = session.progress();
        self.view.status = Status::Running(session.machine().pace());
        match speed {
            Some(speed) => {
                let rate = session.machine().ticks_per_second() as f64 * speed;
                self.pacer.advance(after.clock - before.clock, rate);
            }
            None => self.pacer.delay(Duration::ZERO),
        }
        let looks_different = self.view.refresh_screen(session);
        self.pass_on_output(speed == Some(1.0));
        match (reason, self.auto_trace) {
            (None, _) => return looks_different || after.instructions != before.instructions,
            (Some(Reason::Arrived), Some(interval)) => {
                self.notices.push(Notice::Stopped(Reason::Arrived));
                let registers = std::mem::take(&mut self.view.registers);
                self.go(&Goal::StepInto, Some(interval));
                self.view.previous_registers = registers;
                self.pacer.delay(interval);
            }
            (Some(reason), _) => self.rest(reason),
        }
        true
    }

    fn pass_on_output(&mut self, is_real_time: bool) {
        let Some(session) = &mut self.session else { return };
        let output = session.take_output();
        self.is_silent = output.sound.iter().all(|&frame| frame == [0, 0]);
        if is_real_time && !self.settings.muted {
            #[cfg(feature = "sound")]
            if let Err(error) = self.speaker.play(&output.sound) {
                self.notices.push(Notice::Message(error.to_string()));
            }
        }
        for note in output.notes {
            let location = note.pc.and_then(|pc| session.program().locate(pc));
            self.notices.push(Notice::Note(note, location));
        }
        self.notices.extend(session.recording.host().take_messages().into_iter().map(Notice::Host));
        self.sources.iter_mut().for_each(|sources| sources.follow_assets(&session.recording));
    }

    /// Says whether the program's files had changed.
    fn follow_files(&mut self) -> Result<bool> {
        let sources = self.sources.as_mut().filter(|_| self.settings.reload != ReloadMode::Off);
        if !sources.is_some_and(Sources::have_changed) {
            return Ok(false);
        }
        match self.session {
            None => self.start()?,
            Some(_) => self.reload()?,
        }
        Ok(true)
    }

    fn reload(&mut self) -> Result<()> {
        let has_ended = self.view.has_ended();
        let outcome = loop {
            let build = self.build()?;
            let host = self.host(&build.project);
            let (Some(session), Some(sources)) = (&mut self.session, &mut self.sources) else {
                return Ok(());
            };
            let circumstances =
                Circumstances { assets_changed: sources.assets_changed(), has_ended };
            // A save during a long replay does not wait for the end of it.
            let (mut show, mut is_outdated) = (self.mailbox.monitor("Replaying"), false);
            let monitor = &mut |fraction| {
                is_outdated |= sources.have_changed();
                !is_outdated && show(fraction)
            };
            let outcome =
                session.reload(build, self.settings.reload, circumstances, host, monitor)?;
            if !is_outdated {
                break outcome;
            }
        };
        if let (Reloaded::Restarted { .. }, Some(session)) = (&outcome, &mut self.session) {
            session.apply(time_of_day(&*self.clock));
        }
        if matches!(outcome, Reloaded::Restarted { .. } | Reloaded::Replayed { .. }) {
            trap15_host::return_freed_memory();
            self.sources.iter_mut().for_each(Sources::forget_assets);
            let ended_early = matches!(outcome, Reloaded::Replayed { reached_present: false, .. });
            if self.view.is_running() || has_ended || ended_early {
                // A replay that ended in a halt or a fault reports it at once.
                self.go(&Goal::Run, None);
            } else {
                self.rest(Reason::Arrived);
            }
            self.pass_on_output(false);
        }
        self.notices.push(Notice::Reloaded(outcome));
        Ok(())
    }

    fn publish(&mut self, changed: bool) {
        let mut answered = false;
        if let Some(session) = &mut self.session {
            let questions = match self.view.status {
                _ if !changed => Questions::Unanswered,
                Status::Running(Pace::Computing | Pace::RealTime) if self.auto_trace.is_none() => {
                    Questions::Affordable
                }
                _ => Questions::All,
            };
            if changed {
                self.view.refresh(session);
            }
            answered = self.mailbox.answer(session, questions);
        }
        if !changed && !answered && self.notices.is_empty() {
            return;
        }
        self.view.is_profiling = self.settings.profiling;
        self.mailbox.publish(changed.then(|| self.view.clone()), &mut self.notices);
    }
}

fn time_of_day(clock: &dyn Clock) -> Event {
    Event::TimeOfDay { milliseconds: clock.time_of_day().as_millis() as u32 }
}
