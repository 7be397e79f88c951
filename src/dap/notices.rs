//! Turns what the runner reports into the protocol's events.

use anyhow::{Result, bail};
use serde_json::{Value, json};
use trap15_asm::Severity;
use trap15_debugger::{Location, Notice, Reason, Reloaded, Status, StopCause};
use trap15_host::HostMessage;
use trap15_machine::{Note, NoteKind};
use trap15_project::BuildOptions;

use super::adapter::{Adapter, Stage};
use super::client::Category;
use super::control::THREAD;

impl Adapter {
    pub fn report(&mut self, notices: Vec<Notice>) {
        let is_new_run = |notice: &Notice| {
            matches!(
                notice,
                Notice::Started
                    | Notice::Reloaded(Reloaded::Replayed { .. } | Reloaded::Restarted { .. })
            )
        };
        // A new run's text follows the word of its start, and any other comes before its stop.
        let start = notices.iter().rposition(is_new_run).map_or(0, |at| at + 1);
        let mut notices = notices.into_iter();
        for notice in notices.by_ref().take(start) {
            self.printed = 0;
            self.take_notice(notice);
        }
        self.print_console();
        self.report_changed_breakpoints();
        notices.for_each(|notice| self.take_notice(notice));
        self.report_failed_travel();
        if self.stage == Stage::Stopped && self.view.is_running() {
            // A reload has set a program that had ended going again.
            self.stage = Stage::Running;
            self.tell_continued();
        }
    }

    fn take_notice(&mut self, notice: Notice) {
        match notice {
            Notice::Started => {}
            Notice::Stopped { .. } if matches!(self.stage, Stage::NotBegun | Stage::Ended) => {}
            Notice::Stopped { reason, cause } => self.report_stop(&reason, cause),
            Notice::Reloaded(outcome) => self.report_reload(&outcome),
            Notice::Note(note, location) => self.report_note(&note, location),
            Notice::Host(ref message) if let Some(permission) = &message.needs => {
                let refusal = message.refusal().unwrap_or(&message.text);
                let advice = format!("To allow it, start `trap15 dap` with {}", permission.flag());
                self.client.say(Category::Stderr, &format!("{refusal}. {advice}"));
            }
            Notice::Host(HostMessage { text, .. }) | Notice::Message(text) => {
                self.client.say(Category::Console, &text);
            }
            Notice::Error(text) => {
                self.client.say(Category::Stderr, &text);
                if self.view.program.is_none() && self.stage != Stage::NotBegun {
                    self.end(None);
                }
            }
        }
    }

    fn report_stop(&mut self, reason: &Reason, cause: StopCause) {
        let Ok(program) = self.program() else { return };
        let is_debugged = !self.launch.as_ref().is_some_and(|launch| launch.no_debug);
        let is_at_start = self.view.progress.clock == self.view.start.clock;
        let mut body = match reason {
            Reason::Halted if is_debugged && self.breakpoints.stops_at_end => {
                json!({ "reason": "pause", "description": "The program has ended" })
            }
            Reason::Halted => return self.end(Some(0)),
            Reason::Fault(fault) => {
                let text = format!("{}. {}", fault.title, fault.explanation);
                self.say_at(Category::Stderr, &text, self.view.location.clone());
                if !is_debugged {
                    return self.end(Some(1));
                }
                json!({ "reason": "exception", "description": fault.title, "text": text })
            }
            Reason::Hint { kind, .. } => {
                json!({ "reason": "exception", "description": kind.title(), "text": kind.title() })
            }
            Reason::Breakpoint | Reason::Beam(_) | Reason::Coprocessor { .. } => {
                let (reason, ids) = self.breakpoints_hit(reason);
                json!({ "reason": reason, "hitBreakpointIds": ids })
            }
            &Reason::Watch { pc, address, access } => {
                let text = program.describe_access(pc, access, address);
                let (reason, ids) = self.breakpoints_hit(reason);
                json!({ "reason": reason, "hitBreakpointIds": ids, "description": text })
            }
            Reason::Arrived if cause == StopCause::Reload => {
                json!({ "reason": "pause", "description": "Reloaded" })
            }
            Reason::Arrived if is_at_start => json!({ "reason": "entry" }),
            Reason::Arrived => json!({ "reason": "step" }),
            Reason::Reached | Reason::BeforeEffect | Reason::WantsCharacter { .. } => {
                json!({ "reason": "pause" })
            }
        };
        // After a save the user is probably still editing.
        body["preserveFocusHint"] = (cause == StopCause::Reload).into();
        self.tell_stopped(body);
    }

    pub fn tell_stopped(&mut self, mut body: Value) {
        self.stage = Stage::Stopped;
        self.nodes.clear();
        (body["threadId"], body["allThreadsStopped"]) = (THREAD.into(), true.into());
        self.client.event("stopped", body);
    }

    pub fn tell_continued(&self) {
        self.client.event("continued", json!({ "threadId": THREAD, "allThreadsContinued": true }));
    }

    /// Has the editor read these parts of the stopped program again.
    pub fn tell_invalidated(&self, areas: &[&str]) {
        self.client.event("invalidated", json!({ "areas": areas }));
    }

    fn report_reload(&mut self, outcome: &Reloaded) {
        match (outcome, self.program()) {
            (Reloaded::Failed, Ok(program)) => {
                if let Ok(build) = program.build.project.build(&BuildOptions::default()) {
                    self.print_diagnostics(build.into(), Severity::Error);
                }
            }
            (Reloaded::Patched { .. } | Reloaded::Unchanged, _) if self.stage == Stage::Stopped => {
                self.tell_invalidated(&["stacks", "variables"]);
            }
            _ => {}
        }
        self.client.say(Category::Console, &outcome.to_string());
    }

    fn report_note(&mut self, Note { kind, text, .. }: &Note, location: Option<Location>) {
        match kind {
            NoteKind::ShowPane(_) => {}
            NoteKind::Information => self.say_at(Category::Console, text, location),
            NoteKind::Warning => {
                self.say_at(Category::Stderr, &format!("warning: {text}"), location)
            }
            NoteKind::Hint(_) => {
                self.last_hint.clone_from(text);
                self.say_at(Category::Stderr, &format!("hint: {text}"), location);
            }
        }
    }

    pub fn exception_info(&self) -> Result<Value> {
        let (title, explanation) = match &self.view.status {
            Status::Paused(Reason::Fault(fault)) => (fault.title.as_str(), &fault.explanation),
            Status::Paused(Reason::Hint { kind, .. }) => (kind.title(), &self.last_hint),
            _ => bail!("The program has not stopped at a fault or a hint"),
        };
        Ok(json!({ "exceptionId": title, "description": explanation, "breakMode": "always" }))
    }
}
