//! The standard streams as a run's terminal.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use annotate_snippets::Level;
use anyhow::Result;
use trap15_debugger::{LoadedProgram, Polled};
use trap15_machine::Fault;

use super::aloud::Aloud;
use super::keyboard::Keyboard;
use super::wav::Wav;
use crate::cli::diagnostics;
use crate::headless::Terminal;

/// How soon to ask again for an answer that the host does not have yet.
const HOST_RETRY: Duration = Duration::from_millis(1);

pub struct StandardStreams<'a> {
    keyboard: Keyboard,
    wav: Option<&'a mut Wav>,
    pub aloud: Option<Aloud>,
}

impl<'a> StandardStreams<'a> {
    pub fn new(wav: Option<&'a mut Wav>) -> Self {
        Self { keyboard: Keyboard::new(), wav, aloud: None }
    }
}

impl Terminal for StandardStreams<'_> {
    fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn read(&mut self) -> Result<String> {
        io::stdout().flush()?;
        Ok(self.keyboard.read()?)
    }

    fn input_has_ended(&self) -> bool {
        self.keyboard.has_ended()
    }

    fn input_is_in_a_line(&self) -> bool {
        self.keyboard.is_in_a_line()
    }

    fn show_output(&mut self, program: &LoadedProgram, polled: &Polled) -> Result<()> {
        let Polled { output, messages, .. } = polled;
        io::stdout().write_all(output.console.as_bytes())?;
        for note in &output.notes {
            diagnostics::print_note(program, note);
        }
        for message in messages {
            diagnostics::print_message(Level::NOTE, &message.text);
        }
        self.aloud.as_mut().map_or(Ok(()), |aloud| aloud.play(&output.sound))?;
        self.wav.as_mut().map_or(Ok(()), |wav| wav.add(&output.sound))
    }

    fn show_fault(&mut self, program: &LoadedProgram, fault: &Fault) {
        diagnostics::print_fault(program, fault);
    }

    fn show_error(&mut self, text: &str) {
        diagnostics::print_message(Level::ERROR, text);
    }

    fn wait_for_host(&mut self) {
        std::thread::sleep(HOST_RETRY);
    }
}
