//! The console window, which is the transcript.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use trap15_machine::Output;

/// Keys meant for a game end up here too, and nobody ever reads them.
const TYPE_AHEAD_LIMIT: usize = 4096;

const ESCAPE: u8 = 0x1B;
const CONTROL_SEQUENCE: u8 = 0x9B;
const BACKSPACE: u8 = 0x08;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Printing {
    #[default]
    Text,
    AfterEscape,
    ControlSequence,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Console {
    printing: Printing,
    typed_ahead: VecDeque<u8>,
    /// What has been echoed and not yet read.
    line: Vec<u8>,
    /// Whether the front end knows that a character is wanted.
    has_asked: bool,
}

impl Console {
    /// Leaves out the sequences that set colours and move the cursor.
    pub fn print(&mut self, bytes: &[u8], transcript: &mut String) {
        for &byte in bytes {
            self.printing = match (self.printing, byte) {
                (Printing::AfterEscape, b'[') | (_, CONTROL_SEQUENCE) => Printing::ControlSequence,
                (_, ESCAPE) => Printing::AfterEscape,
                (Printing::ControlSequence, b' '..=b'?') => Printing::ControlSequence,
                (Printing::Text, b'\n' | b'\t' | b' '..=b'~' | 0xA0..) => {
                    transcript.push(byte.into());
                    Printing::Text
                }
                _ => Printing::Text,
            };
        }
    }

    pub fn type_character(&mut self, character: char) {
        self.has_asked = false;
        if self.typed_ahead.len() < TYPE_AHEAD_LIMIT {
            let character = if character == '\r' { '\n' } else { character };
            self.typed_ahead.extend(u8::try_from(character));
        }
    }

    /// Up to `length` bytes of a line, once it is complete.
    pub fn read(&mut self, length: usize, output: &mut Output) -> Option<Vec<u8>> {
        while self.line.last() != Some(&b'\n') {
            match self.typed_ahead.pop_front()? {
                BACKSPACE => drop(self.line.pop()),
                byte => {
                    self.line.push(byte);
                    let echo_start = output.console.len();
                    self.print(&[byte], &mut output.console);
                    output.mark_echo_from(echo_start);
                }
            }
        }
        Some(self.line.drain(..length.min(self.line.len())).collect())
    }

    pub fn awaits_character(&self) -> bool {
        self.has_asked
    }

    /// True once for each character that is waited for.
    pub fn should_ask(&mut self) -> bool {
        !std::mem::replace(&mut self.has_asked, true)
    }
}
