//! Acts on the front end's messages, runs the program when that is due, and publishes the result.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use trap15_files::FileSystem;
use trap15_host::{Host, Permissions, Sandbox, SharedClock};
use trap15_machine::{Event, Pace, Ticks};
use trap15_project::{Build, Project};

use super::mailbox::{Mailbox, Questions};
use super::outbox::Outbox;
use super::paced_run::{Burst, PacedRun};
use super::protocol::Message;
use super::settings::RunnerSettings;
use super::sound::SoundOutput;
use super::sources::WatchedSources;
use super::watch::FileWatch;
use super::{Command, Notice, Platform, Setting, Speed, Start, Status, StopCause, View};
use crate::search::SINGLE_CORE_TIME;
use crate::{EventLog, Goal, Job, Keep, Reason, SavedState, Session, Travel};

/// The longest that commands wait, and the shortest between two views of a run that is flat out.
const BURST: Duration = Duration::from_millis(12);
/// While the program runs flat out, a question is given at most one part in this many of the time.
const QUESTION_SHARE: u32 = 25;
/// A run that keeps to the wall clock has more time to spare.
const PACED_QUESTION_SHARE: u32 = 7;
pub(super) const NO_PROGRAM: &str = "No program has been started";

pub(super) struct Controller {
    pub clock: SharedClock,
    pub host: Arc<dyn Host>,
    pub job: Rc<Job>,
    pub outbox: Outbox,
    pub settings: RunnerSettings,
    sound: SoundOutput,
    permissions: Permissions,
    pub sources: Option<WatchedSources>,
    /// Where to head once the program has started, which may be when its errors are mended.
    first_goal: Option<Goal>,
    pub run: Option<PacedRun>,
    pub view: View,
}

impl Controller {
    pub fn new(mailbox: Arc<Mailbox>, platform: Platform, job: Rc<Job>) -> Self {
        Self {
            clock: platform.clock,
            host: platform.host,
            job,
            outbox: Outbox::new(mailbox),
            settings: RunnerSettings::default(),
            sound: SoundOutput::new(platform.speaker),
            permissions: Permissions::default(),
            sources: None,
            first_goal: None,
            run: None,
            view: View::default(),
        }
    }

    /// `None` unless the program is running.
    pub fn time_to_next_run(&self) -> Option<Duration> {
        self.run.as_ref().filter(|_| self.view.is_running()).map(|run| run.pacer.wait())
    }

    /// Acts on the messages that are waiting, and then runs the program if that is due.
    pub async fn turn(&mut self) {
        let (mut changed, messages) = (false, self.outbox.mailbox.waiting_messages());
        for _ in 0..messages {
            let Some(message) = self.outbox.mailbox.next_message() else { break };
            changed |= self.handle(message).await;
            self.job.yield_if_due().await;
        }
        if self.time_to_next_run() == Some(Duration::ZERO) {
            changed |= self.run_burst();
        }
        if changed || messages > 0 || !self.outbox.is_empty() {
            self.publish(changed);
        }
    }

    pub fn recover_from_panic(&mut self) {
        self.stop();
        self.outbox.notify(Notice::Error("The run ended on an internal error in Trap15".into()));
        self.publish(true);
    }

    /// Says whether the view may have changed.
    async fn handle(&mut self, message: Message) -> bool {
        let answer = match message {
            Message::Asked => return false,
            Message::FilesTouched => return self.follow_files().await,
            Message::Command(command) => return self.handle_command(command).await,
            Message::Start(start, responder) => responder.answer(self.start(*start)),
            Message::ReplayEvents { build, events, clock, responder } => {
                responder.answer(self.replay_events(build, events, clock).await)
            }
            Message::Travel(travel, responder) => responder.answer(self.travel(&travel).await),
            Message::LoadState { files, path, responder } => {
                responder.answer(self.load_state(&*files, &path))
            }
            Message::Call(call) => self.edit(call),
        };
        self.outbox.deliver(answer);
        true
    }

    /// Says whether the view may have changed.
    async fn handle_command(&mut self, command: Command) -> bool {
        match command {
            Command::Stop => self.stop(),
            Command::Go(goal) => self.resume(&goal, None),
            Command::AutoTrace(interval) => self.resume(&Goal::StepInto, Some(interval)),
            Command::Pause if self.view.is_running() => self.pause(Reason::Reached, StopCause::Run),
            Command::Pause => {}
            Command::Input(event) => {
                self.give_input(event);
                return !self.view.is_running();
            }
            Command::Edit(event) => {
                self.edit(|session| session.map(|session| session.apply(event)));
            }
            Command::ForgetDraft(path) => {
                self.sources.iter_mut().for_each(|sources| _ = sources.forget_draft(&path))
            }
            Command::Saved(path) => {
                self.sources.iter_mut().for_each(|sources| sources.note_saved(&path));
                return self.follow_files().await;
            }
            Command::Hide(hidden) => self.view.hidden = hidden,
            Command::Set(setting) => {
                let is_about_reload = matches!(setting, Setting::Reload(_));
                self.settings.change(setting, self.run.as_mut().map(|run| &mut run.session));
                if is_about_reload {
                    // Files may have changed while it was off.
                    self.follow_files().await;
                }
            }
        }
        true
    }

    fn give_input(&mut self, event: Event) {
        let Some(PacedRun { session, pump, pacer, .. }) = &mut self.run else { return };
        pump.live.push(event, session, self.view.is_running());
        pump.live.deliver(session);
        if self.view.status == Status::Running(Pace::AwaitingInput) && self.sound.is_silent() {
            pacer.delay(Duration::ZERO);
        }
    }

    /// A run that has faulted can go on once something has been changed, and one that has halted
    /// once its program counter has.
    fn edit<T>(&mut self, change: impl FnOnce(Option<&mut Session>) -> T) -> T {
        let Some(PacedRun { session, .. }) = &mut self.run else { return change(None) };
        let (events, pc) = (session.recording.events_taken(), session.machine().pc());
        let result = change(Some(session));
        let can_go_on = match self.view.status {
            _ if session.recording.events_taken() <= events => false,
            Status::Paused(Reason::Fault(_)) => true,
            Status::Paused(Reason::Halted) => session.machine().pc() != pc,
            _ => false,
        };
        if can_go_on {
            session.apply(Event::Resume);
            self.pause(Reason::Arrived, StopCause::Edit);
        }
        result
    }

    fn stop(&mut self) {
        (self.run, self.sources, self.view) = (None, None, View::default());
        self.host.release_memory();
        self.sound.close();
    }

    fn start(
        &mut self,
        Start { project, overlays, permissions, goal }: Start,
    ) -> Result<Arc<Build>> {
        self.stop();
        (self.permissions, self.first_goal) = (permissions, goal);
        let mailbox = self.outbox.mailbox.clone();
        let watch = FileWatch::new(&*project.files, move || mailbox.post(Message::FilesTouched));
        if let Err(error) = &watch {
            self.outbox.notify(Notice::Error(format!("Live reload is off: {error}")));
        }
        self.sources = Some(WatchedSources::new(project, overlays, watch.ok()));
        self.build_and_boot()
    }

    /// Boots the program unless it has errors.
    pub fn build_and_boot(&mut self) -> Result<Arc<Build>> {
        let build = self.sources.as_mut().context(NO_PROGRAM)?.build(&self.job)?;
        if !build.has_errors() {
            let mut session = self.new_session(&build)?;
            session.apply(self.time_of_day());
            self.install(session);
            match self.first_goal.take() {
                Some(goal) => self.go(&goal, None),
                None => self.pause(Reason::Arrived, StopCause::Start),
            }
        }
        Ok(build)
    }

    async fn replay_events(
        &mut self,
        build: Arc<Build>,
        events: EventLog,
        clock: Ticks,
    ) -> Result<()> {
        self.stop();
        let mut session = self.new_session(&build)?;
        let work = session.replay_events(events, clock, &self.job);
        self.outbox.with_progress("Replaying", &self.job, work, || ()).await?;
        self.install(session);
        self.pause(Reason::Arrived, StopCause::Travel);
        Ok(())
    }

    fn new_session(&self, build: &Arc<Build>) -> Result<Session> {
        let keep = Keep::Everything(self.clock.clone());
        Session::new(build.clone(), self.sandbox(&build.project), keep)
    }

    pub fn sandbox(&self, project: &Project) -> Sandbox {
        Sandbox::new(project.files.clone(), project.folder(), self.permissions.clone())
            .with_host(self.host.clone())
    }

    pub fn time_of_day(&self) -> Event {
        Event::TimeOfDay { milliseconds: self.clock.time_of_day().as_millis() as u32 }
    }

    fn install(&mut self, mut session: Session) {
        self.settings.give_all(&mut session);
        self.view.panels = session.panels().into();
        self.view.registers = session.registers();
        self.run = Some(PacedRun::new(session, self.clock.clone()));
        self.outbox.notify(Notice::Started);
    }

    fn load_state(&mut self, files: &dyn FileSystem, path: &Path) -> Result<bool> {
        let session = &mut self.run.as_mut().context(NO_PROGRAM)?.session;
        let mut load = || session.load_state(&SavedState::from_bytes(&files.read_limited(path)?)?);
        let is_same_build = load().with_context(|| format!("Cannot load {}", path.display()))?;
        self.pause(Reason::Arrived, StopCause::Travel);
        Ok(is_same_build)
    }

    async fn travel(&mut self, travel: &Travel) -> Result<Option<Reason>> {
        let Some(PacedRun { session, pump, .. }) = &mut self.run else {
            return Err(crate::Cancelled.into());
        };
        let (registers, began) = (session.registers(), self.clock.now());
        pump.live.keep_only_releases();
        let work = session.travel(travel, &self.job);
        let arrival = self.outbox.with_progress("Searching the past", &self.job, work, || ()).await;
        if self.clock.now() - began >= SINGLE_CORE_TIME {
            // The search may have had other machines to help it.
            self.host.release_memory();
        }
        if let Ok(Some(reason)) = &arrival {
            self.view.previous_registers = registers;
            self.pause(reason.clone(), StopCause::Travel);
        }
        Ok(arrival?)
    }

    /// As [`Self::go`], when the user asks for it. That lets the program write files again.
    fn resume(&mut self, goal: &Goal, auto_trace: Option<Duration>) {
        self.run.iter_mut().for_each(|run| run.session.recording.hold_effects(false));
        self.go(goal, auto_trace);
    }

    pub fn go(&mut self, goal: &Goal, auto_trace: Option<Duration>) {
        let Some(run) = &mut self.run else { return };
        run.session.set_goal(goal);
        run.auto_trace = auto_trace;
        run.pacer.delay(Duration::ZERO);
        self.view.previous_registers = run.session.registers();
        self.view.status = Status::Running(run.session.machine().pace());
    }

    pub fn pause(&mut self, reason: Reason, cause: StopCause) {
        let Some(run) = &mut self.run else { return };
        run.session.pass_breakpoints_here();
        self.view.status = Status::Paused(reason.clone());
        self.outbox.notify(Notice::Stopped { reason, cause });
    }

    /// Says whether the view may have changed.
    fn run_burst(&mut self) -> bool {
        let Some(run) = &mut self.run else { return false };
        let (before, budget) =
            (run.session.progress(), self.job.budget_until(self.clock.now() + BURST));
        let Burst { mut polled, is_real_time } =
            run.advance(self.settings.speed, self.sound.is_silent(), budget);
        let session = &mut run.session;
        self.view.status = Status::Running(session.machine().pace());
        let looks_different = self.view.refresh_screen(session);
        let is_heard = is_real_time && !self.settings.muted;
        if is_heard {
            session.mute_voices(self.view.hidden, &mut polled.output.sound);
        }
        if let Err(error) = self.sound.take(&polled.output.sound, is_heard) {
            self.outbox.notify(Notice::Message(error.to_string()));
        }
        self.outbox.pass_on(polled.output.notes, polled.messages, session);
        self.sources.iter_mut().for_each(|sources| sources.follow_assets(&session.recording));

        // Effects are held only in a run that a save has set going.
        let cause =
            if session.recording.holds_effects() { StopCause::Reload } else { StopCause::Run };
        match (polled.reason, run.auto_trace) {
            (None, _) => {
                return looks_different || session.progress().instructions != before.instructions;
            }
            (Some(Reason::Arrived), Some(interval)) => {
                session.set_goal(&Goal::StepInto);
                run.pacer.delay(interval);
                self.view.previous_registers = std::mem::take(&mut self.view.registers);
                self.outbox.notify(Notice::Stopped { reason: Reason::Arrived, cause });
            }
            (Some(reason), _) => {
                if reason == Reason::BeforeEffect {
                    let text = "The new build waits before it writes a file or uses a port: \
                                Run lets it go on";
                    self.outbox.notify(Notice::Message(text.into()));
                }
                self.pause(reason, cause);
            }
        }
        true
    }

    fn publish(&mut self, changed: bool) {
        let mut answered = false;
        if let Some(run) = &mut self.run {
            let questions = match self.view.status {
                _ if !changed => Questions::Unanswered,
                _ if run.auto_trace.is_some() => Questions::All,
                Status::Running(Pace::RealTime) if self.settings.speed != Speed::Turbo => {
                    Questions::Affordable { share: PACED_QUESTION_SHARE }
                }
                Status::Running(Pace::Computing | Pace::RealTime) => {
                    Questions::Affordable { share: QUESTION_SHARE }
                }
                _ => Questions::All,
            };
            if changed {
                self.view.refresh(&mut run.session);
            }
            answered = self.outbox.mailbox.answer(&mut run.session, questions, &*self.clock);
        }
        if changed || answered || !self.outbox.is_empty() {
            self.view.is_profiling = self.settings.profiling;
            self.outbox.publish(changed.then(|| self.view.clone()));
        }
    }
}
