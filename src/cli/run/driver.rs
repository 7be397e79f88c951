//! Runs the program to its end, with its input going in and its output coming out.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use annotate_snippets::Level;
use anyhow::Result;
use trap15_machine::{Event, Pace, Until};

use super::keyboard::Keyboard;
use super::report::End;
use super::wav::Wav;
use crate::cli::diagnostics;
use trap15_debugger::{Budget, Polled, Pump, Reason, Session};

/// A program that waits for a character has said so within this many frames.
const FRAMES_TO_ASK: u64 = 60;
/// Waiting may cost no cycles, so a limit on them also ends a wait this long.
const LONGEST_WAIT_FRAMES: u64 = 10 * 60 * 60;
/// How soon to ask again for an answer that the host does not have yet.
const HOST_RETRY: Duration = Duration::from_millis(1);

pub struct Driver<'a> {
    session: &'a mut Session,
    wav: Option<&'a mut Wav>,
    keyboard: Keyboard,
    pump: Pump,
}

impl<'a> Driver<'a> {
    pub fn new(
        session: &'a mut Session,
        inputs: Vec<(u64, Event)>,
        wav: Option<&'a mut Wav>,
    ) -> Self {
        let mut pump = Pump::typing(session);
        pump.schedule(inputs);
        Self { pump, session, wav, keyboard: Keyboard::new() }
    }

    pub fn run_to_end(&mut self, limit: Until) -> Result<End> {
        let is_terminal = io::stdin().is_terminal();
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
                return Ok(explained(
                    End::Limit,
                    &format!("the run reached {} cycles", limit.cycles),
                ));
            }
            let polled = self.pump.poll(self.session, limit, Budget::ONE_SLICE);
            self.pass_on_output(&polled)?;
            if polled.waits_for_host {
                std::thread::sleep(HOST_RETRY);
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
                    diagnostics::print_fault(self.session.program(), &fault);
                    return Ok(End::Fault);
                }
                None if polled.typed => {
                    last_busy = now;
                    continue;
                }
                // A program that only looks for a key must not be held up until someone types.
                Some(Reason::WantsCharacter { blocking: false }) if is_terminal => continue,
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

    /// Says whether the program can go on.
    fn type_character(&mut self, blocking: bool) -> io::Result<bool> {
        io::stdout().flush()?;
        self.pump.queue(&self.keyboard.read()?);
        Ok(self.pump.answer(self.session, blocking))
    }

    /// Ends the run of a program that has been idle for so many frames, if it would stay so.
    fn end_endless_wait(&mut self, frames: u64, limit: Until) -> Option<End> {
        let no_input_is_due = !self.pump.has_scheduled_events();
        let awaits_input = self.session.machine().pace() == Pace::AwaitingInput;
        if no_input_is_due && self.keyboard.has_ended() && self.pump.is_out_of_text(self.session) {
            let cause = if self.keyboard.is_in_a_line() {
                ", with no line end to type as Enter"
            } else {
                ""
            };
            Some(explained(
                End::Input,
                &format!("the program waits for a key, and the input has ended{cause}"),
            ))
        } else if no_input_is_due
            && awaits_input
            && frames > FRAMES_TO_ASK
            && limit.frames == u64::MAX
        {
            Some(explained(
                End::Input,
                "the program waits for an interrupt that only a user can give",
            ))
        } else if frames > LONGEST_WAIT_FRAMES && limit.cycles != u64::MAX {
            Some(explained(End::Limit, "the program has only waited for ten minutes"))
        } else {
            None
        }
    }

    fn pass_on_output(&mut self, Polled { output, messages, .. }: &Polled) -> Result<()> {
        io::stdout().write_all(output.console.as_bytes())?;
        for note in &output.notes {
            diagnostics::print_note(self.session.program(), note);
        }
        for message in messages {
            diagnostics::print_message(Level::NOTE, &message.text);
        }
        self.wav.as_mut().map_or(Ok(()), |wav| wav.add(&output.sound))
    }
}

fn explained(end: End, why: &str) -> End {
    diagnostics::print_message(Level::ERROR, why);
    end
}
