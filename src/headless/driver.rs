//! Runs the program to its end, with its input going in and its output coming out.

use anyhow::Result;
use trap15_debugger::{Budget, LoadedProgram, Polled, Pump, Reason, Session};
use trap15_host::GifRecorder;
use trap15_machine::{Event, Fault, Machine, Pace, Until};

use super::End;

/// A program that waits for a character has said so within this many frames.
const FRAMES_TO_ASK: u64 = 60;
/// Waiting may cost no cycles, so a limit on them also ends a wait this long.
const LONGEST_WAIT_FRAMES: u64 = 10 * 60 * 60;

/// Where a run's input comes from, and where its output goes.
pub trait Terminal {
    /// Whether a person types the input as the program runs.
    fn is_interactive(&self) -> bool;

    /// Waits for some text, and gives none only at the end of the input.
    fn read(&mut self) -> Result<String>;

    /// Whether [`Self::read`] has come to the end.
    fn input_has_ended(&self) -> bool;

    /// Whether text has come since the last line end.
    fn input_is_in_a_line(&self) -> bool;

    fn show_output(&mut self, program: &LoadedProgram, polled: &Polled) -> Result<()>;

    fn show_fault(&mut self, program: &LoadedProgram, fault: &Fault);

    /// Says why the run is being ended.
    fn show_error(&mut self, text: &str);

    /// Lets a moment pass while the host has yet to answer the program.
    fn wait_for_host(&mut self);
}

pub struct Driver<'a> {
    session: &'a mut Session,
    terminal: &'a mut dyn Terminal,
    pump: Pump,
    /// It is given each frame.
    pub gif: Option<&'a mut GifRecorder>,
}

/// The machine's own time since it started.
pub fn seconds(machine: &dyn Machine) -> f64 {
    machine.progress().clock as f64 / machine.ticks_per_second() as f64
}

impl<'a> Driver<'a> {
    pub fn new(
        session: &'a mut Session,
        inputs: Vec<(u64, Event)>,
        terminal: &'a mut dyn Terminal,
    ) -> Self {
        let mut pump = Pump::typing(session);
        pump.schedule(inputs);
        Self { pump, session, terminal, gif: None }
    }

    pub fn run_to_end(&mut self, limit: Until) -> Result<End> {
        let is_interactive = self.terminal.is_interactive();
        if self.session.machine().awaits_character() {
            // The run goes on from a saved state, in which the program had already asked.
            self.type_character(true)?;
        }
        // When the program last did anything but wait.
        let mut last_busy = self.session.progress();
        loop {
            let before = self.session.progress();
            if before.frames >= limit.frames {
                return Ok(End::Frames);
            } else if before.cycles >= limit.cycles {
                return Ok(
                    self.explained(End::Limit, &format!("the run reached {} cycles", limit.cycles))
                );
            }
            let polled = self.run_slice(limit)?;
            self.terminal.show_output(self.session.program(), &polled)?;
            if polled.waits_for_host {
                self.terminal.wait_for_host();
                continue;
            }

            let now = self.session.progress();
            let awaits_input = self.session.machine().pace() == Pace::AwaitingInput;
            if now.cycles != before.cycles && !awaits_input {
                last_busy = now;
            }
            match polled.reason {
                Some(Reason::Hint { .. }) => return Ok(End::Fault),
                Some(Reason::Halted) => return Ok(End::Halt),
                Some(Reason::Fault(fault)) => {
                    self.terminal.show_fault(self.session.program(), &fault);
                    return Ok(End::Fault);
                }
                None if polled.typed => {
                    last_busy = now;
                    continue;
                }
                // A program that only looks for a key must not be held up until someone types.
                Some(Reason::WantsCharacter { blocking: false }) if is_interactive => continue,
                Some(Reason::WantsCharacter { blocking }) => {
                    last_busy = now;
                    if self.type_character(blocking)? {
                        continue;
                    }
                }
                _ => {}
            }
            if let Some(end) = self.end_endless_wait(now.frames - last_busy.frames, limit) {
                return Ok(end);
            }
        }
    }

    fn run_slice(&mut self, limit: Until) -> Result<Polled> {
        let Some(gif) = &mut self.gif else {
            return Ok(self.pump.poll(self.session, limit, Budget::ONE_SLICE));
        };
        let frames = limit.frames.min(self.session.progress().frames + 1);
        let polled = self.pump.poll(self.session, Until { frames, ..limit }, Budget::ONE_SLICE);
        if self.session.progress().frames >= frames {
            let seconds = seconds(self.session.machine());
            gif.add(self.session.machine().picture(), seconds)?;
        }
        Ok(polled)
    }

    /// Says whether the program can go on.
    fn type_character(&mut self, blocking: bool) -> Result<bool> {
        self.pump.queue(&self.terminal.read()?);
        Ok(self.pump.answer(self.session, blocking))
    }

    /// Ends the run of a program that has been idle for so many frames, if it would stay so.
    fn end_endless_wait(&mut self, frames: u64, limit: Until) -> Option<End> {
        let no_input_is_due = !self.pump.has_scheduled_events();
        let awaits_input = self.session.machine().pace() == Pace::AwaitingInput;
        if no_input_is_due
            && self.terminal.input_has_ended()
            && self.pump.is_out_of_text(self.session)
        {
            let cause = if self.terminal.input_is_in_a_line() {
                ", with no line end to type as Enter"
            } else {
                ""
            };
            Some(self.explained(
                End::Input,
                &format!("the program waits for a key, and the input has ended{cause}"),
            ))
        } else if no_input_is_due
            && awaits_input
            && frames > FRAMES_TO_ASK
            && limit.frames == u64::MAX
        {
            Some(self.explained(
                End::Input,
                "the program waits for an interrupt that only a user can give",
            ))
        } else if frames > LONGEST_WAIT_FRAMES && limit.cycles != u64::MAX {
            Some(self.explained(End::Limit, "the program has only waited for ten minutes"))
        } else {
            None
        }
    }

    fn explained(&mut self, end: End, why: &str) -> End {
        self.terminal.show_error(why);
        end
    }
}
