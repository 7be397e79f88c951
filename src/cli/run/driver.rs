//! Runs the program to its end, with its input going in and its output coming out.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};

use annotate_snippets::Level;
use anyhow::Result;
use trap15_machine::{Event, Pace, Until};

use super::keyboard::Keyboard;
use super::report::End;
use super::wav::Wav;
use crate::cli::diagnostics;
use trap15_debugger::{Reason, Session, Typist};

/// A program that waits for a character has said so within this many frames.
const FRAMES_TO_ASK: u64 = 60;
/// Waiting may cost no cycles, so a limit on them also ends a wait this long.
const LONGEST_WAIT_FRAMES: u64 = 10 * 60 * 60;

pub struct Driver<'a> {
    session: &'a mut Session,
    /// Events still to come, in the order of their frames.
    inputs: VecDeque<(u64, Event)>,
    wav: Option<&'a mut Wav>,
    keyboard: Keyboard,
    typist: Typist,
}

impl<'a> Driver<'a> {
    pub fn new(
        session: &'a mut Session,
        inputs: VecDeque<(u64, Event)>,
        wav: Option<&'a mut Wav>,
    ) -> Self {
        Self { typist: Typist::new(session), session, inputs, wav, keyboard: Keyboard::new() }
    }

    pub fn run_to_end(&mut self, limit: Until) -> Result<End> {
        let is_terminal = io::stdin().is_terminal();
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
            while let Some((_, event)) =
                self.inputs.pop_front_if(|(frame, _)| *frame <= before.frames)
            {
                self.typist.send(self.session, event);
            }
            let frames =
                self.inputs.front().map_or(limit.frames, |&(frame, _)| frame.min(limit.frames));
            let reason = self.session.run_slice(Until { frames, ..limit });
            self.pass_on_output()?;

            let now = self.session.progress();
            let awaits_input = self.session.machine().pace() == Pace::AwaitingInput;
            if now.cycles != before.cycles && !awaits_input {
                last_busy = now;
            }
            match reason {
                Some(Reason::Hint { .. }) => return Ok(End::Fault),
                Some(Reason::Halted) => return Ok(End::Halt),
                Some(Reason::Fault(fault)) => {
                    diagnostics::print_fault(self.session.program(), &fault);
                    return Ok(End::Fault);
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
            if let Some(end) = self.hopeless_wait(now.frames - last_busy.frames, limit) {
                return Ok(end);
            }
        }
    }

    /// Says whether the program can go on.
    fn type_character(&mut self, blocking: bool) -> io::Result<bool> {
        if !self.typist.has_text() {
            io::stdout().flush()?;
            self.typist.queue(&self.keyboard.read()?);
        }
        Ok(self.typist.answer(self.session, blocking))
    }

    /// Ends the run of a program that has been idle for so many frames, if it would stay so.
    fn hopeless_wait(&mut self, frames: u64, limit: Until) -> Option<End> {
        let is_unattended = self.inputs.is_empty();
        let awaits_input = self.session.machine().pace() == Pace::AwaitingInput;
        if is_unattended && self.keyboard.has_ended() && self.typist.is_out_of_text(self.session) {
            let cause = if self.keyboard.is_in_a_line() {
                ", with no line end to type as Enter"
            } else {
                ""
            };
            Some(explained(
                End::Input,
                &format!("the program waits for a key, and the input has ended{cause}"),
            ))
        } else if is_unattended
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

    fn pass_on_output(&mut self) -> Result<()> {
        let output = self.session.take_output();
        io::stdout().write_all(output.console.as_bytes())?;
        for note in &output.notes {
            diagnostics::print_note(self.session.program(), note);
        }
        for message in self.session.recording.host().take_messages() {
            diagnostics::print_message(Level::NOTE, &message.text);
        }
        self.wav.as_mut().map_or(Ok(()), |wav| wav.add(&output.sound))
    }
}

fn explained(end: End, why: &str) -> End {
    diagnostics::print_message(Level::ERROR, why);
    end
}
