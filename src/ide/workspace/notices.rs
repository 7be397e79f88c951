//! Acting on what the running program does.

use std::sync::Arc;

use trap15_asm::Severity;
use trap15_machine::{Access, Note, NoteKind, Pace, RequestedPane};

use super::Workspace;
use super::prompts::{Prompt, Purpose};
use crate::ide::debug::DebugPane;
use crate::ide::dialogs::Picker;
use crate::ide::layout::Pane;
use crate::ide::panes::guest_pads::Wiring;
use crate::ide::panes::messages::{Message, Messages, Subject};
use crate::ide::preferences::Preferences;
use crate::ide::request::{Jump, Version};
use crate::ide::source::{Problem, Tracked};
use crate::ide::widgets;
use trap15_debugger::{
    Location, Notice, Pending, Program, Reason, Reloaded, RequestError, Setting, Status, StopCause,
};
use trap15_host::HostMessage;
use trap15_project::Build;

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
        notices.into_iter().for_each(|notice| self.take_notice(notice));
        match self.run.starting.as_ref().and_then(Pending::take) {
            Some(Ok(build)) => self.report_errors(build),
            Some(Err(error @ RequestError::Failed(_))) => {
                self.take_notice(Notice::Error(error.to_string()))
            }
            Some(Err(RequestError::Cancelled)) | None => {}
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

    fn take_notice(&mut self, notice: Notice) {
        match notice {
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
            Notice::Stopped { reason, cause: StopCause::Reload }
                if !matches!(reason, Reason::Fault(_)) => {}
            Notice::Stopped { reason, .. } => {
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
        let severity = match kind {
            NoteKind::ShowPane(RequestedPane::Hardware) => return self.dock.show(Pane::Hardware),
            NoteKind::ShowPane(pane) => {
                return self.set_full_screen(pane == RequestedPane::FullScreen);
            }
            NoteKind::Information => Severity::Note,
            NoteKind::Warning | NoteKind::Hint(_) => Severity::Warning,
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
}
