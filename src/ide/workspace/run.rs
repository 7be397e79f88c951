//! The window's side of a run: the Run menu, and showing what the program does.

use std::sync::Arc;
use std::time::Duration;

use trap15_asm::Severity;
use trap15_debugger::{Command, Goal, LoadedProgram, Reason, Travel};
use trap15_machine::{Event, RequestedPane};
use trap15_project::Build;

use super::prompts::{Prompt, Purpose};
use super::{Workspace, source_info_of};
use crate::ide::actions::RunAction;
use crate::ide::debug::DebugPane;
use crate::ide::editor;
use crate::ide::host::GuestDialog;
use crate::ide::layout::Pane;
use crate::ide::panes::console::Console;
use crate::ide::panes::guest_pads::Wiring;
use crate::ide::preferences::Preferences;
use crate::ide::request::{Jump, Request, TextVersion};
use crate::ide::run::{AfterStart, RunEvent, SPEEDS};
use crate::ide::source::Problem;
use crate::ide::widgets;

impl Workspace {
    pub(super) fn follow_run(&mut self, preferences: &Preferences) {
        self.run.follow_preferences(preferences, self.building.is_output_unsound());
        for event in self.run.poll() {
            self.show_run_event(event);
        }
        self.run.gif.iter_mut().for_each(|gif| gif.follow(&self.run.view));
        let wiring = Wiring::new(self.model.project.target, self.model.choices.joystick);
        self.panes.pads.pass_on(
            &self.context,
            &*self.host,
            &self.run.view,
            &self.run.runner,
            wiring,
        );
        if self.prompt.is_none()
            && let Some(GuestDialog { request, answer }) = self.run.take_dialog()
        {
            self.pick(request, Purpose::Guest(answer), preferences);
        }
    }

    fn show_run_event(&mut self, event: RunEvent) {
        let dock = &mut self.tabs.dock;
        match event {
            RunEvent::BuildFailed(build) => self.show_first_error(build),
            RunEvent::StartFailed => {
                self.panes.screen.release(&self.context);
                dock.show(Pane::Messages);
            }
            RunEvent::Started => {
                self.status = None;
                let is_clean = self.model.checker.main().is_none_or(|it| it.problems.is_empty());
                let memory = Pane::Debug(DebugPane::memory());
                if is_clean && dock.is_visible(&Pane::Problems) && dock.has(&memory) {
                    dock.show(memory);
                }
                let variables = Pane::Debug(DebugPane::Variables(Default::default()));
                let program = self.run.view.program.as_ref();
                if program.is_some_and(|it| it.has_typed_variables()) && !dock.has(&variables) {
                    dock.show(variables);
                }
            }
            RunEvent::Stopped(reason) => {
                self.set_full_screen(false);
                // Playing a sound pauses the program, and the sound's tab stays in front.
                let is_listening =
                    self.tabs.active.as_ref().is_some_and(|path| self.assets.is_playing(path));
                let is_alive = reason != Reason::Halted && self.run.view.program.is_some();
                if is_alive && !is_listening && !self.watches_chips_without_source() {
                    self.behind_maximised(Self::show_next_instruction);
                }
                self.return_keyboard();
            }
            RunEvent::NeedsKeyboard => self.focus_screen(),
            RunEvent::ShowPane(RequestedPane::Hardware) => dock.show(Pane::Hardware),
            RunEvent::ShowPane(pane) => self.set_full_screen(pane == RequestedPane::FullScreen),
            RunEvent::Status(message) => self.status = Some(message),
        }
    }

    pub(super) fn show_first_error(&mut self, build: Arc<Build>) {
        let program = LoadedProgram::new(build, None);
        let Some(first) = program.build.errors().next() else { return };
        let Problem { location, bytes, message, .. } = Problem::new(first, &program);
        let errors = widgets::count(program.build.errors().count(), "error");
        self.panes.screen.release(&self.context);
        self.tabs.dock.show(Pane::Problems);
        self.jump(
            &Jump::new(TextVersion::Edited, location.clone()).selecting(bytes.start..bytes.start),
        );
        self.set_status(Severity::Error, format!("Not started: {errors}. {location}: {message}"));
    }

    /// After a run that took no keys, the user can type on in the source. After one that did, a key
    /// may still be on its way, and must not land there.
    fn return_keyboard(&mut self) {
        if self.panes.screen.has_or_wants_focus(&self.context)
            && !self.panes.keys.was_used
            && !self.run.view.is_running()
        {
            self.panes.screen.release(&self.context);
            self.tabs.focus_editor();
        }
    }

    /// Brings other panes forward, but leaves in view any pane of the debugger that the user has
    /// maximised in order to watch the run.
    fn behind_maximised(&mut self, show: fn(&mut Self)) {
        let watched = self
            .tabs
            .dock
            .maximised_tab()
            .filter(|tab| matches!(tab.pane, Pane::Debug(_) | Pane::Screen));
        let watched = watched.map(|tab| tab.number);
        show(self);
        if let Some(number) = watched {
            self.tabs.dock.maximise(number);
        }
    }

    /// Then the disassembly, which shares its place with the chips' panes, must not cover them.
    fn watches_chips_without_source(&self) -> bool {
        let is_panel = |pane: &Pane| matches!(pane, Pane::Debug(DebugPane::Panel(_)));
        self.run.view.location.is_none() && self.tabs.dock.visible().any(is_panel)
    }

    pub(super) fn show_next_instruction(&mut self) {
        match self.run.view.location.clone() {
            Some(location) => drop(self.reveal(&Jump::new(TextVersion::Running, location))),
            None => self.tabs.dock.show(Pane::Debug(DebugPane::Disassembly(Default::default()))),
        }
    }

    pub(super) fn focus_screen(&mut self) {
        if !Console::has_focus(&self.context) {
            self.tabs.dock.show(Pane::Screen);
            self.panes.screen.focus();
        }
    }

    pub(super) fn set_full_screen(&mut self, is_full: bool) {
        if std::mem::replace(&mut self.panes.screen.is_full, is_full) != is_full {
            self.context.send_viewport_cmd(egui::ViewportCommand::Fullscreen(is_full));
            self.panes.screen.focus();
        }
    }

    pub(super) fn start(&mut self, then: AfterStart) {
        if !self.build_first(&then) {
            self.start_built(then);
        }
    }

    /// Starts without running the project's own build command.
    pub(super) fn start_built(&mut self, then: AfterStart) {
        if then == AfterStart::Go(Goal::Run) {
            self.behind_maximised(Self::focus_screen);
        }
        (self.panes.keys.was_used, self.status) = (false, None);
        self.run.start(&mut self.model, then);
    }

    /// Starts, unless the file in front is a source that the main file does not use: then the
    /// user may mean that one.
    fn start_or_ask(&mut self, then: AfterStart) {
        match self.tabs.active.clone().filter(|path| self.model.is_other_program(path)) {
            Some(path) => self.prompt = Some(Prompt::WhichProgram { path, then }),
            None => self.start(then),
        }
    }

    fn go(&mut self, goal: Goal) {
        let is_step = !matches!(goal, Goal::Run | Goal::ToLine { .. });
        if self.run.is_over() || (!is_step && self.run.is_older_than(&self.model.documents)) {
            return self.start_or_ask(if is_step {
                AfterStart::Pause
            } else {
                AfterStart::Go(goal)
            });
        }
        if goal == Goal::Run {
            self.behind_maximised(Self::focus_screen);
        }
        self.status = None;
        self.run.go(goal);
    }

    fn travel(&mut self, travel: Travel) {
        self.status = None;
        // A search that finds nothing comes back as a message.
        self.run.runner.travel(travel);
    }

    pub(super) fn run_action(&mut self, action: RunAction, preferences: &Preferences) {
        let interval = Duration::from_millis(preferences.auto_trace_milliseconds);
        match action {
            RunAction::Run => self.go(Goal::Run),
            RunAction::Restart => self.start_or_ask(AfterStart::Go(Goal::Run)),
            RunAction::Rewind => self.start_or_ask(AfterStart::Pause),
            RunAction::Pause => self.run.pause(),
            RunAction::Stop => {
                self.set_full_screen(false);
                self.run.stop();
                self.building.cancel();
            }
            RunAction::StepInto => self.go(Goal::StepInto),
            RunAction::StepOver => self.go(Goal::StepOver),
            RunAction::StepOut => self.go(Goal::StepOut),
            RunAction::StepFrame => self.go(Goal::NextFrame),
            RunAction::StepRasterLine => self.go(Goal::NextRasterLine),
            RunAction::StepInstruction => self.go(Goal::StepInstruction),
            RunAction::AutoTrace if self.run.is_tracing() => self.run.pause(),
            RunAction::AutoTrace if self.run.is_over() => {
                self.start(AfterStart::AutoTrace(interval))
            }
            RunAction::AutoTrace => self.run.auto_trace(interval),
            RunAction::BackInto => self.travel(Travel::StepBack),
            RunAction::BackOver => self.travel(Travel::StepBackOver),
            RunAction::BackFrame => self.travel(Travel::FrameBack),
            RunAction::BackInstruction => self.travel(Travel::InstructionBack),
            RunAction::Backwards => self.travel(Travel::RunBack),
            RunAction::WorstFrame => {
                self.travel(Travel::WorstFrame);
                self.tabs.dock.show(Pane::Debug(DebugPane::Frame(Default::default())));
            }
            RunAction::Slower | RunAction::Faster => {
                let now = SPEEDS
                    .iter()
                    .position(|(speed, _)| *speed == self.model.choices.speed)
                    .unwrap_or(0);
                let next =
                    if action == RunAction::Faster { now + 1 } else { now.saturating_sub(1) };
                self.handle(Request::SetSpeed(SPEEDS[next.min(SPEEDS.len() - 1)].0), preferences);
            }
            RunAction::ToCursor
            | RunAction::JumpToCursor
            | RunAction::ToggleBreakpoint
            | RunAction::EditBreakpoint
            | RunAction::ShowInstructions
            | RunAction::Watch => drop(self.act_at_cursor(action)),
        }
    }

    fn act_at_cursor(&mut self, action: RunAction) -> Option<()> {
        let document = self.model.documents.get(self.tabs.active.as_ref()?)?;
        let (path, line) = (document.path.clone(), document.buffer.caret_line());
        let checked = self.model.checker.status_of(Some(&path)).built();
        let source_info =
            source_info_of(&self.model.project, checked, self.run.tracked.as_ref(), &self.run.view);
        match action {
            RunAction::ToggleBreakpoint => {
                editor::toggle_breakpoint(document, line, source_info, &mut self.model.breakpoints)
            }
            RunAction::EditBreakpoint => self.tabs.editor(&path).edit_breakpoint(&path, line),
            RunAction::Watch if source_info.has_typed_variables(document) => {
                self.panes.debug.add_expression(editor::watch_expression(document, source_info)?);
                self.tabs.dock.show(Pane::Debug(DebugPane::Variables(Default::default())));
            }
            RunAction::Watch => {
                self.panes.debug.add_watch(editor::watch_expression(document, source_info)?);
                self.tabs.dock.show(Pane::Debug(DebugPane::Watches(Default::default())));
            }
            RunAction::ShowInstructions => {
                let tracked = source_info.running?;
                let start = tracked.program.first_instruction(tracked.line_near(document, line)?);
                self.panes.debug.jump_to_code(start?);
                self.tabs.dock.show(Pane::Debug(DebugPane::Disassembly(Default::default())));
            }
            RunAction::JumpToCursor => {
                let tracked = source_info.running?;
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
