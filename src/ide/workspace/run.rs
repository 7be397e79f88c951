//! Starting, stepping and stopping the program.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use egui::Context;
use trap15_machine::{DialogPurpose, Event, FileDialog};

use super::Workspace;
use super::prompts::Prompt;
use crate::ide::actions::RunAction;
use crate::ide::debug::DebugPane;
use crate::ide::dialogs::Pick;
use crate::ide::editor::{self, Knowledge};
use crate::ide::folders;
use crate::ide::layout::Pane;
use crate::ide::native::waker;
use crate::ide::panes::console::Console;
use crate::ide::panes::guest_keys::GuestKeys;
use crate::ide::panes::guest_pads::GuestPads;
use crate::ide::panes::messages::Messages;
use crate::ide::preferences::Preferences;
use crate::ide::request::{Jump, Request, Version};
use crate::ide::source::{Checker, Tracked};
use trap15_debugger::{
    Command, Goal, HintSettings, Pending, ReloadMode, Runner, Speed, Start, Travel, View,
};
use trap15_host::Permission;
use trap15_project::{Build, Project, is_source};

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
    pub(super) pads: GuestPads,
    pub(super) messages: Messages,
    /// What the program was refused, and the user has not yet answered.
    pub(super) refusals: Vec<Permission>,
    pub(super) is_tracing: bool,
    /// The build under way that the user asked for.
    pub(super) starting: Option<Pending<Arc<Build>>>,
    /// Whether the screen takes the keyboard as soon as the program waits for a key.
    pub(super) focus_on_input: bool,
    /// The guest's file dialogs, each with the way to answer it.
    pub(super) dialogs: Receiver<(Pick, Sender<Option<PathBuf>>)>,
    pub(super) sent: Option<(bool, ReloadMode, HintSettings)>,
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
            let (reply, answer) = trap15_host::Reply::later();
            // If the window has gone, the dialog counts as cancelled.
            let _ = ask.send((pick, reply));
            wake();
            answer
        };
        let context = context.clone();
        Self {
            runner: crate::native::threaded_runner(
                crate::native::host_with_dialogs(choose_file),
                move |delay| context.request_repaint_after(delay),
            ),
            view: Arc::default(),
            tracked: None,
            keys: GuestKeys::default(),
            pads: GuestPads::default(),
            messages: Messages::default(),
            refusals: Vec::new(),
            is_tracing: false,
            starting: None,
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
    pub(super) fn show_next_instruction(&mut self) {
        match self.run.view.location.clone() {
            Some(location) => drop(self.reveal(&Jump::new(Version::Running, location))),
            None => self.dock.show(Pane::Debug(DebugPane::Disassembly(Default::default()))),
        }
    }

    pub(super) fn focus_screen(&mut self) {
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
        (self.run.keys.was_used, self.remark) = (false, None);
        self.run.starting = Some(self.run.runner.start(Start {
            project: self.project.clone(),
            overlays: self.documents.drafts().into_overlays(),
            permissions: self.choices.permissions.clone(),
            goal,
        }));
    }

    /// Starts, unless the file in front is a source that the main file does not use: then the
    /// user may mean that one.
    fn start_or_ask(&mut self, goal: Option<Goal>) {
        let is_stranger = |path: &&PathBuf| {
            let is_unused = self.checker.latest.as_ref().is_some_and(|checked| !checked.uses(path));
            is_unused
                && is_source(path)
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
        self.run.runner.travel(travel);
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
                self.debug.add_watch(editor::watch_expression(document, knowledge)?);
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
