//! Starting, stepping and stopping the program, and acting on what it does.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use egui::Context;
use trap15_asm::Severity;
use trap15_easy68k::pane;
use trap15_machine::{Access, DialogPurpose, Event, FileDialog, Note, NoteKind, Pace};

use super::prompts::{Prompt, Purpose};
use super::{Workspace, waker};
use crate::debugger::{
    Command, Goal, HintSettings, Location, Notice, Program, Reason, ReloadMode, Reloaded, Runner,
    Setting, Speed, Status, Travel, View,
};
use crate::host::{HostMessage, Permission};
use crate::ide::actions::RunAction;
use crate::ide::debug::DebugPane;
use crate::ide::dialogs::{Pick, Picker};
use crate::ide::editor::{self, Knowledge};
use crate::ide::layout::Pane;
use crate::ide::panes::console::Console;
use crate::ide::panes::guest_keys::GuestKeys;
use crate::ide::panes::guest_pads::{GuestPads, Wiring};
use crate::ide::panes::messages::{Message, Messages, Subject};
use crate::ide::preferences::Preferences;
use crate::ide::request::{Jump, Request, Version};
use crate::ide::source::{Checker, Problem, Tracked};
use crate::ide::{folders, widgets};
use crate::project::{Build, Project};

pub const SPEEDS: [(Speed, &str); 9] = [
    (Speed::Times(0.01), "1%"),
    (Speed::Times(0.1), "10%"),
    (Speed::Times(0.25), "25%"),
    (Speed::Times(0.5), "50%"),
    (Speed::Times(1.0), "100%"),
    (Speed::Times(2.0), "200%"),
    (Speed::Times(4.0), "400%"),
    (Speed::Times(8.0), "800%"),
    (Speed::Turbo, "Turbo"),
];

pub struct Run {
    pub runner: Runner,
    pub view: Arc<View>,
    pub(super) tracked: Option<Tracked>,
    pub(super) keys: GuestKeys,
    pads: GuestPads,
    pub(super) messages: Messages,
    /// What the program was refused, and the user has not yet answered.
    pub(super) refusals: Vec<Permission>,
    pub(super) is_tracing: bool,
    /// Whether the build under way is one that the user asked for.
    is_starting: bool,
    /// Whether the screen takes the keyboard as soon as the program waits for a key.
    focus_on_input: bool,
    /// The guest's file dialogs, each with the way to answer it.
    dialogs: Receiver<(Pick, Sender<PathBuf>)>,
    sent: Option<(bool, ReloadMode, HintSettings)>,
}

impl Run {
    pub(super) fn new(context: &Context) -> Self {
        let ((ask, dialogs), wake) = (mpsc::channel(), waker(context));
        let choose_file = move |dialog: &FileDialog, folder: &std::path::Path| {
            let save_as =
                (dialog.purpose == DialogPurpose::Save).then(|| dialog.initial_name.clone());
            let pick = Pick {
                save_as,
                extensions: dialog.extensions.clone(),
                ..Pick::open(&dialog.title, folder)
            };
            let (reply, answer) = mpsc::channel();
            ask.send((pick, reply)).ok()?;
            wake();
            answer.recv().ok()
        };
        Self {
            runner: Runner::new(waker(context), choose_file),
            view: Arc::default(),
            tracked: None,
            keys: GuestKeys::default(),
            pads: GuestPads::default(),
            messages: Messages::default(),
            refusals: Vec::new(),
            is_tracing: false,
            is_starting: false,
            focus_on_input: false,
            dialogs,
            sent: None,
        }
    }

    pub(super) fn knowledge<'a>(
        &'a self,
        project: &'a Project,
        checker: &'a Checker,
    ) -> Knowledge<'a> {
        Knowledge {
            project,
            checked: checker.latest.as_ref(),
            running: self.tracked.as_ref(),
            view: &self.view,
        }
    }

    pub(super) fn end_frame(&mut self) {
        if let Some(release) = self.keys.finish(self.view.is_running() && !self.focus_on_input) {
            self.runner.send(Command::Input(release));
        }
    }

    /// Whether going on means starting again.
    pub fn is_over(&self) -> bool {
        self.view.program.is_none() || (self.view.has_ended() && !self.view.is_in_the_past())
    }
}

impl Workspace {
    pub(super) fn follow_run(&mut self, preferences: &Preferences) {
        let run = &mut self.run;
        if run.sent.replace((preferences.muted, preferences.reload, preferences.hints.clone()))
            != run.sent
        {
            run.runner.set(Setting::Muted(preferences.muted));
            run.runner.set(Setting::Hints(preferences.hints.clone()));
            run.runner.set(Setting::Reload(preferences.reload));
        }
        let (view, notices) = run.runner.poll();
        let address = |program: &Arc<Program>| Arc::as_ptr(program);
        if view.program.as_ref().map(address)
            != run.tracked.as_ref().map(|old| address(&old.program))
        {
            run.tracked = view.program.clone().map(|program| Tracked::new(program, <_>::default()));
        }
        run.view = view;
        let wiring = Wiring::new(self.project.target, self.choices.joystick);
        run.pads.pass_on(&self.context, &run.view, &run.runner, wiring);
        let is_reload = notices.iter().any(|notice| matches!(notice, Notice::Reloaded(_)));
        for notice in notices {
            self.take_notice(notice, is_reload);
        }
        if self.run.view.status == Status::Running(Pace::AwaitingInput)
            && std::mem::take(&mut self.run.focus_on_input)
        {
            self.focus_screen();
        }
        if self.prompt.is_none()
            && let Ok((pick, reply)) = self.run.dialogs.try_recv()
        {
            self.prompt = Some(Prompt::Pick(
                Picker::new(pick, preferences.system_dialogs),
                Purpose::Guest(reply),
            ));
        }
    }

    fn take_notice(&mut self, notice: Notice, is_reload: bool) {
        match notice {
            Notice::Built(build) if std::mem::take(&mut self.run.is_starting) => {
                self.report_errors(build)
            }
            Notice::Built(_) => {}
            Notice::Started => {
                (self.run.messages, self.run.refusals, self.remark) = Default::default();
                let is_clean =
                    self.checker.latest.as_ref().is_none_or(|checked| checked.problems.is_empty());
                let memory = Pane::Debug(DebugPane::memory());
                if is_clean && self.dock.is_visible(&Pane::Problems) && self.dock.has(&memory) {
                    self.dock.show(memory);
                }
            }
            // The user is editing, and a replay that comes to rest must not move the text away.
            Notice::Stopped(reason) if is_reload && !matches!(reason, Reason::Fault(_)) => {}
            Notice::Stopped(reason) => {
                self.stopped(&reason);
                self.return_keyboard();
            }
            Notice::Reloaded(outcome) => {
                if matches!(outcome, Reloaded::Replayed { .. } | Reloaded::Restarted { .. }) {
                    self.run.messages = Messages::default();
                }
                let severity =
                    if outcome == Reloaded::Failed { Severity::Error } else { Severity::Note };
                self.say(severity, outcome.to_string());
            }
            Notice::Note(note, location) => self.take_note(note, location),
            Notice::Host(HostMessage { text, needs, file }) => {
                let severity = if file.is_some() { Severity::Note } else { Severity::Warning };
                self.run.refusals.extend(needs);
                self.say(severity, text.clone());
                self.run.messages.push(Message {
                    severity,
                    text,
                    subject: file.map(Subject::File),
                });
            }
            Notice::Message(text) => self.say(Severity::Note, text),
            Notice::Error(text) => {
                self.say(Severity::Error, text.clone());
                self.run.messages.push(Message { severity: Severity::Error, text, subject: None });
                if self.run.view.program.is_none() {
                    self.panes.screen.release(&self.context);
                    self.dock.show(Pane::Messages);
                }
            }
        }
    }

    fn take_note(&mut self, Note { kind, text, .. }: Note, location: Option<Location>) {
        let severity = match (kind, text.as_str()) {
            (NoteKind::ShowPane, pane::HARDWARE) => return self.dock.show(Pane::Hardware),
            (NoteKind::ShowPane, name) => return self.set_full_screen(name == pane::FULL_SCREEN),
            (NoteKind::Information, _) => Severity::Note,
            (NoteKind::Warning | NoteKind::Hint(_), _) => Severity::Warning,
        };
        if severity == Severity::Warning {
            self.say(
                severity,
                location.as_ref().map_or(text.clone(), |line| format!("{line}: {text}")),
            );
        }
        self.run.messages.push(Message { severity, text, subject: location.map(Subject::Line) });
    }

    fn report_errors(&mut self, build: Arc<Build>) {
        let program = Program::new(build, None);
        let Some(first) = program.assembly.errors().next() else { return };
        let Problem { location, bytes, message, .. } = Problem::new(first, &program);
        let errors = widgets::count(program.assembly.errors().count(), "error");
        self.panes.screen.release(&self.context);
        self.dock.show(Pane::Problems);
        self.jump(
            &Jump::new(Version::Edited, location.clone()).selecting(bytes.start..bytes.start),
        );
        self.say(Severity::Error, format!("Not started: {errors}. {location}: {message}"));
    }

    fn stopped(&mut self, reason: &Reason) {
        self.run.is_tracing &= self.run.view.is_running();
        self.run.focus_on_input = self.run.is_tracing;
        self.set_full_screen(false);
        let view = self.run.view.clone();
        let Some(program) = &view.program else { return };
        match *reason {
            Reason::Halted => return,
            // With a line, it is explained there.
            Reason::Fault(ref fault) if view.location.is_none() => {
                let text = format!("{}. {}", fault.title, fault.explanation);
                self.say(Severity::Error, text.clone());
                self.run.messages.push(Message { severity: Severity::Error, text, subject: None });
            }
            Reason::Watch { pc, address, access } => {
                let verb = if access == Access::Read { "read" } else { "wrote" };
                let culprit = program
                    .locate(pc)
                    .map_or_else(|| program.describe(pc), |line| line.to_string());
                self.say(Severity::Note, format!("{culprit} {verb} {}", program.describe(address)));
            }
            _ => {}
        }
        self.show_next_instruction();
    }

    /// After a run that took no keys, the user can type on in the source. After one that did, a key
    /// may still be on its way, and must not land there.
    fn return_keyboard(&mut self) {
        if self.panes.screen.has_or_wants_focus(&self.context)
            && !self.run.keys.was_used
            && !self.run.view.is_running()
        {
            self.panes.screen.release(&self.context);
            self.focus_editor();
        }
    }

    pub(super) fn show_next_instruction(&mut self) {
        match self.run.view.location.clone() {
            Some(location) => drop(self.reveal(&Jump::new(Version::Running, location))),
            None => self.dock.show(Pane::Debug(DebugPane::Disassembly(Default::default()))),
        }
    }

    fn focus_screen(&mut self) {
        if !Console::has_focus(&self.context) {
            self.dock.show(Pane::Screen);
            self.panes.screen.focus();
        }
    }

    pub(super) fn set_full_screen(&mut self, is_full: bool) {
        if std::mem::replace(&mut self.panes.screen.is_full, is_full) != is_full {
            self.context.send_viewport_cmd(egui::ViewportCommand::Fullscreen(is_full));
            self.panes.screen.focus();
        }
    }

    /// Whether the text differs from what the running program was built from.
    pub fn has_newer_text(&self) -> bool {
        let Some(tracked) = &self.run.tracked else { return false };
        self.documents.iter().any(|document| tracked.differs(document))
    }

    /// Whether saving would change the running program.
    pub fn has_unsaved_changes_to_run(&self) -> bool {
        let Some(tracked) = &self.run.tracked else { return false };
        let reloads = self.run.sent.as_ref().is_some_and(|(_, mode, _)| *mode != ReloadMode::Off);
        reloads && self.documents.unsaved().any(|document| tracked.differs(document))
    }

    /// Builds and starts the program. Without a goal it waits at its first instruction.
    pub(super) fn start(&mut self, goal: Option<Goal>) {
        self.breakpoints.send(&self.documents, &self.run.runner);
        if goal == Some(Goal::Run) {
            self.focus_screen();
        }
        (self.run.is_starting, self.run.keys.was_used, self.remark) = (true, false, None);
        self.run.runner.send(Command::Start {
            project: self.project.clone().into(),
            overlays: self.documents.drafts().into_overlays(),
            permissions: self.choices.permissions.clone(),
            goal,
        });
    }

    /// Starts, unless the file in front is a source that the main file does not use: then the
    /// user may mean that one.
    fn start_or_ask(&mut self, goal: Option<Goal>) {
        let is_stranger = |path: &&PathBuf| {
            let is_unused = self.checker.latest.as_ref().is_some_and(|checked| !checked.uses(path));
            is_unused
                && folders::is_source(path)
                && !folders::is_header(path)
                && **path != self.project.main
                && !self.checker.is_busy()
        };
        match self.active.as_ref().filter(is_stranger).filter(|_| self.project.format.is_none()) {
            Some(path) => self.prompt = Some(Prompt::WhichProgram { path: path.clone(), goal }),
            None => self.start(goal),
        }
    }

    fn go(&mut self, goal: Goal) {
        let is_step = !matches!(goal, Goal::Run | Goal::ToLine { .. });
        self.run.focus_on_input = goal != Goal::Run;
        if self.run.is_over() || (!is_step && self.has_newer_text()) {
            return self.start_or_ask((!is_step).then_some(goal));
        }
        if goal == Goal::Run {
            self.focus_screen();
        }
        self.remark = None;
        self.run.runner.send(Command::Go(goal));
    }

    fn travel(&mut self, travel: Travel) {
        self.remark = None;
        self.run.runner.send(Command::Travel(travel));
    }

    pub(super) fn run_action(&mut self, action: RunAction, preferences: &Preferences) {
        let was_tracing = self.run.is_tracing;
        if !matches!(action, RunAction::ToggleBreakpoint | RunAction::Slower | RunAction::Faster) {
            self.run.is_tracing = false;
        }
        match action {
            RunAction::Run => self.go(Goal::Run),
            RunAction::Restart => self.start_or_ask(Some(Goal::Run)),
            RunAction::Rewind => self.start_or_ask(None),
            RunAction::Pause => self.run.runner.send(Command::Pause),
            RunAction::AutoTrace if was_tracing => self.run.runner.send(Command::Pause),
            RunAction::Stop => {
                self.set_full_screen(false);
                self.run.runner.send(Command::Stop);
            }
            RunAction::StepInto => self.go(Goal::StepInto),
            RunAction::StepOver => self.go(Goal::StepOver),
            RunAction::StepOut => self.go(Goal::StepOut),
            RunAction::StepFrame => self.go(Goal::NextFrame),
            RunAction::AutoTrace => {
                if self.run.is_over() {
                    self.start(None);
                }
                (self.run.is_tracing, self.run.focus_on_input) = (true, true);
                self.run.runner.send(Command::AutoTrace(Duration::from_millis(
                    preferences.auto_trace_milliseconds,
                )));
            }
            RunAction::BackInto => self.travel(Travel::StepBack),
            RunAction::BackOver => self.travel(Travel::StepBackOver),
            RunAction::BackFrame => self.travel(Travel::FrameBack),
            RunAction::Backwards => self.travel(Travel::RunBack),
            RunAction::Slower | RunAction::Faster => {
                let now =
                    SPEEDS.iter().position(|(speed, _)| *speed == self.choices.speed).unwrap_or(0);
                let next =
                    if action == RunAction::Faster { now + 1 } else { now.saturating_sub(1) };
                self.handle(Request::SetSpeed(SPEEDS[next.min(SPEEDS.len() - 1)].0), preferences);
            }
            RunAction::ToCursor
            | RunAction::JumpToCursor
            | RunAction::ToggleBreakpoint
            | RunAction::EditBreakpoint
            | RunAction::Watch => drop(self.act_at_cursor(action)),
        }
    }

    fn act_at_cursor(&mut self, action: RunAction) -> Option<()> {
        let document = self.documents.get(self.active.as_ref()?)?;
        let (path, line) = (document.path.clone(), document.buffer.caret_line());
        let knowledge = self.run.knowledge(&self.project, &self.checker);
        match action {
            RunAction::ToggleBreakpoint => {
                editor::toggle_breakpoint(document, line, knowledge, &mut self.breakpoints)
            }
            RunAction::EditBreakpoint => self.editor(&path).edit_breakpoint(&path, line),
            RunAction::Watch => {
                self.debug.watches.push(editor::watch_expression(document, knowledge)?);
                self.dock.show(Pane::Debug(DebugPane::Watches(Default::default())));
            }
            RunAction::JumpToCursor => {
                let tracked = knowledge.running?;
                let (_, starts) =
                    tracked.program.code_from(&path, tracked.line_near(document, line)?.number)?;
                let (index, value) =
                    (tracked.program.processor().register_index("pc")?, *starts.first()?);
                self.run.runner.send(Command::Edit(Event::SetRegister { index, value }));
            }
            _ => self.go(Goal::ToLine { path, line: line as u32 + 1 }),
        }
        Some(())
    }
}
