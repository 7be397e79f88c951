//! Turns the runner's replies and notices into changes of state, messages, and events for the window.

use std::sync::Arc;

use trap15_asm::Severity;
use trap15_debugger::{Location, Notice, Reason, Reloaded, RequestError, Status, StopCause};
use trap15_host::HostMessage;
use trap15_machine::{Note, NoteKind, Pace, RequestedPane};
use trap15_project::Build;

use super::{AfterStart, RunController, RunState};
use crate::ide::panes::messages::{Message, Messages, Subject};
use crate::ide::source::TrackedProgram;
use crate::ide::status::StatusMessage;

/// What the window has to act on.
pub enum RunEvent {
    /// The program was not started, because this build of it has errors.
    BuildFailed(Arc<Build>),
    /// The program was not started for another reason, which is among the messages.
    StartFailed,
    Started,
    /// The program has paused or ended, at a place that the user should see.
    Stopped(Reason),
    /// The program waits for a key, while the editor has the keyboard.
    NeedsKeyboard,
    ShowPane(RequestedPane),
    Status(StatusMessage),
}

impl RunController {
    /// Takes in all that has happened since the last frame.
    pub fn poll(&mut self) -> Vec<RunEvent> {
        let (view, notices) = self.runner.poll();
        let tracked = self.tracked.as_ref().map(|tracked| Arc::as_ptr(&tracked.program));
        if view.program.as_ref().map(Arc::as_ptr) != tracked {
            self.tracked = view.program.clone().map(|it| TrackedProgram::new(it, <_>::default()));
        }
        self.view = view;
        let mut events = Vec::new();
        self.finish_starting(&mut events);
        notices.into_iter().for_each(|notice| self.take_notice(notice, &mut events));
        if self.view.status == Status::Running(Pace::AwaitingInput) && !self.has_keyboard() {
            events.push(RunEvent::NeedsKeyboard);
            self.state = match self.state {
                RunState::Tracing { .. } => RunState::Tracing { has_keyboard: true },
                _ => RunState::Running,
            };
        }
        events
    }

    fn finish_starting(&mut self, events: &mut Vec<RunEvent>) {
        let RunState::Starting { build, then } = &mut self.state else { return };
        let (Some(outcome), then) = (build.take(), then.clone()) else { return };
        self.state = RunState::Stopped;
        match (outcome, then) {
            (Err(RequestError::Cancelled), _) => {}
            (Err(RequestError::Failed(error)), _) => self.fail(format!("{error:#}"), events),
            (Ok(build), _) if build.has_errors() => {
                events.push(RunEvent::BuildFailed(build));
            }
            (Ok(_), AfterStart::Pause) => {}
            (Ok(_), AfterStart::Go(goal)) => self.state = RunState::heading_for(&goal),
            (Ok(_), AfterStart::AutoTrace(interval)) => self.auto_trace(interval),
        }
    }

    fn take_notice(&mut self, notice: Notice, events: &mut Vec<RunEvent>) {
        match notice {
            Notice::Started => {
                (self.messages, self.refusals) = Default::default();
                events.push(RunEvent::Started);
            }
            Notice::Stopped { reason, cause } => self.stopped(reason, cause, events),
            Notice::Reloaded(outcome) => {
                if matches!(outcome, Reloaded::Replayed { .. } | Reloaded::Restarted { .. }) {
                    self.messages = Messages::default();
                }
                let severity =
                    if outcome == Reloaded::Failed { Severity::Error } else { Severity::Note };
                events.push(status(severity, outcome.to_string()));
            }
            Notice::Note(note, location) => self.take_note(note, location, events),
            Notice::Host(HostMessage { text, needs, file }) => {
                let severity = if file.is_some() { Severity::Note } else { Severity::Warning };
                self.refusals.extend(needs);
                events.push(status(severity, text.clone()));
                self.messages.push(Message { severity, text, subject: file.map(Subject::File) });
            }
            Notice::Message(text) => events.push(status(Severity::Note, text)),
            Notice::Error(text) => self.fail(text, events),
        }
    }

    fn fail(&mut self, text: String, events: &mut Vec<RunEvent>) {
        events.push(status(Severity::Error, text.clone()));
        events.extend(self.view.program.is_none().then_some(RunEvent::StartFailed));
        self.messages.push(Message { severity: Severity::Error, text, subject: None });
    }

    fn take_note(&mut self, note: Note, location: Option<Location>, events: &mut Vec<RunEvent>) {
        let (text, severity) = match note.kind {
            NoteKind::ShowPane(pane) => return events.push(RunEvent::ShowPane(pane)),
            NoteKind::Information => (note.text, Severity::Note),
            NoteKind::Warning | NoteKind::Hint(_) => (note.text, Severity::Warning),
        };
        if severity == Severity::Warning {
            let placed = location.as_ref().map_or(text.clone(), |line| format!("{line}: {text}"));
            events.push(status(severity, placed));
        }
        self.messages.push(Message { severity, text, subject: location.map(Subject::Line) });
    }

    fn stopped(&mut self, reason: Reason, cause: StopCause, events: &mut Vec<RunEvent>) {
        // An auto trace reports each step as a stop, and its own start too, but goes on.
        let traces_on = self.is_tracing() && (self.view.is_running() || cause == StopCause::Start);
        self.enter(match traces_on {
            true => RunState::Tracing { has_keyboard: false },
            false => RunState::Stopped,
        });
        // The user is editing, and a replay that comes to rest must not move the text away.
        if cause == StopCause::Reload && !matches!(reason, Reason::Fault(_)) {
            return;
        }
        match (&reason, self.view.program.clone()) {
            // With a line, it is explained there.
            (Reason::Fault(fault), Some(_)) if self.view.location.is_none() => {
                self.fail(format!("{}. {}", fault.title, fault.explanation), events);
            }
            (&Reason::Watch { pc, address, access }, Some(program)) => {
                let text = program.describe_access(pc, access, address);
                events.push(status(Severity::Note, text));
            }
            _ => {}
        }
        events.push(RunEvent::Stopped(reason));
    }
}

fn status(severity: Severity, text: String) -> RunEvent {
    RunEvent::Status(StatusMessage::new(severity, text))
}
