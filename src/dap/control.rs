//! Running, stepping and going back. Each request is answered at once, and a `stopped` event follows.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use trap15_debugger::{Command, Goal, Pending, Reason, RequestError, Travel};
use trap15_machine::{Button, Event};

use super::adapter::{Adapter, Stage, WindowEvent};
use super::client::Category;
use super::memory::reference_to;
use super::sources::Source;

/// The id of the only thread.
pub const THREAD: u32 = 1;

/// A move through time that has not ended yet.
pub struct PendingTravel {
    travel: Travel,
    arrival: Pending<Option<Reason>>,
}

#[derive(Deserialize)]
pub struct Step {
    granularity: Option<String>,
}

#[derive(Deserialize)]
pub struct GotoTargets {
    source: Source,
    line: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Goto {
    /// The address.
    target_id: u32,
}

#[derive(Deserialize)]
pub struct Pixel {
    x: u32,
    y: u32,
}

#[derive(Deserialize)]
pub struct UserInput {
    events: Vec<Event>,
}

impl Step {
    fn is_by_instruction(&self) -> bool {
        self.granularity.as_deref() == Some("instruction")
    }
}

impl Adapter {
    pub fn go(&mut self, goal: Goal) -> Result<Value> {
        self.mark_running()?;
        let runs_freely = goal == Goal::Run;
        self.runner.send(Command::Go(goal));
        // Not before, so that a key that led to a breakpoint stays down while the user steps.
        if runs_freely && std::mem::take(&mut self.missed_release) {
            self.runner.send(Command::Input(Event::ReleaseAll));
        }
        Ok(Value::Null)
    }

    fn mark_running(&mut self) -> Result<()> {
        self.program()?;
        self.stage = Stage::Running;
        self.nodes.clear();
        Ok(())
    }

    pub fn step_over(&mut self, step: Step) -> Result<Value> {
        self.go(if step.is_by_instruction() { Goal::StepOverInstruction } else { Goal::StepOver })
    }

    pub fn step_into(&mut self, step: Step) -> Result<Value> {
        self.go(if step.is_by_instruction() { Goal::StepInstruction } else { Goal::StepInto })
    }

    pub fn step_back(&mut self, step: Step) -> Result<Value> {
        self.travel(if step.is_by_instruction() {
            Travel::InstructionBack
        } else {
            Travel::StepBackOver
        })
    }

    pub fn run_back(&mut self) -> Result<Value> {
        self.travel(Travel::RunBack)
    }

    pub fn last_draw(&mut self, Pixel { x, y }: Pixel) -> Result<Value> {
        let frame = &self.view.frame;
        ensure!(x < frame.width && y < frame.height, "The pixel lies outside the picture");
        self.travel(Travel::LastDraw { x, y })
    }

    pub fn travel(&mut self, travel: Travel) -> Result<Value> {
        ensure!(!self.view.is_running(), "Pause the program first");
        self.mark_running()?;
        self.pending_travel =
            Some(PendingTravel { arrival: self.runner.travel(travel.clone()), travel });
        Ok(Value::Null)
    }

    /// An arrival is a notice like any other stop, but a move that leads nowhere has none.
    pub fn report_failed_travel(&mut self) {
        let Some(outcome) = self.pending_travel.as_ref().and_then(|it| it.arrival.take()) else {
            return;
        };
        let Some(PendingTravel { travel, .. }) = self.pending_travel.take() else { return };
        let why = match outcome {
            Ok(Some(_)) => return,
            // Editors expect a run backwards that meets no breakpoint to end at the start.
            Ok(None) if travel == Travel::RunBack => {
                self.travel(Travel::To(self.view.start.clock)).ok();
                return;
            }
            Ok(None) => travel.not_found().to_owned(),
            Err(RequestError::Cancelled) => return self.tell_stopped(json!({ "reason": "pause" })),
            Err(error) => error.to_string(),
        };
        self.client.say(Category::Console, &why);
        self.tell_stopped(json!({ "reason": "step", "description": why }));
    }

    pub fn pause(&mut self) -> Result<Value> {
        self.program()?;
        self.runner.send(Command::Pause);
        Ok(Value::Null)
    }

    pub fn goto_targets(&mut self, wanted: GotoTargets) -> Result<Value> {
        let (program, path) = (self.program()?, self.sources.path_of(&wanted.source)?);
        let code = program.code_from(&path, self.sources.line_from(wanted.line));
        let (line, starts) = code.unwrap_or_default();
        let target = |&address: &u32| {
            json!({
                "id": address,
                "label": program.describe(address),
                "line": self.sources.line_for(line),
                "instructionPointerReference": reference_to(address),
            })
        };
        Ok(json!({ "targets": starts.iter().map(target).collect::<Vec<_>>() }))
    }

    pub fn goto(&mut self, Goto { target_id }: Goto) -> Result<Value> {
        ensure!(!self.view.is_running(), "Pause the program first");
        let processor = self.program()?.processor();
        let index = processor.register_index("pc").context("There is no program counter")?;
        self.call(move |session| {
            session.apply(Event::SetRegister { index, value: target_id });
            session.pass_breakpoints_here();
            Ok(())
        })?;
        Ok(Value::Null)
    }

    /// Keys, the mouse and joysticks from a panel of the editor's.
    pub fn take_input(&mut self, UserInput { events }: UserInput) -> Result<Value> {
        let is_input = |event: &Event| {
            Button::of(event).is_some()
                || matches!(
                    event,
                    Event::Character(_) | Event::MouseMove { .. } | Event::ReleaseAll
                )
        };
        ensure!(events.iter().all(is_input), "Only keys, the mouse and joysticks are input");
        for event in events {
            if self.view.is_running() {
                self.runner.send(Command::Input(event));
            } else {
                let is_release = matches!(Button::of(&event), Some((_, false)));
                self.missed_release |= is_release || event == Event::ReleaseAll;
            }
        }
        Ok(Value::Null)
    }

    pub fn follow_window(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::Command(command) => self.runner.send(command),
            WindowEvent::Travel(travel) => {
                if self.travel(travel).is_ok() {
                    self.tell_continued();
                }
            }
            WindowEvent::Closed(Ok(())) => self.end(None),
            WindowEvent::Closed(Err(error)) => {
                // The window library puts its own file and line before the reason.
                let error = error.to_string();
                let why = error.rsplit(": ").next().unwrap_or_default();
                self.client.say(Category::Console, &format!("The screen has no window: {why}"));
            }
        }
    }
}
