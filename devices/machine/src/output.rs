//! Everything that leaves a machine: picture, sound, console text and remarks.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::HintKind;

/// Sound frames a second, on every machine.
pub const SAMPLE_RATE: u32 = 48_000;

/// An opaque pixel of a [`Picture`].
pub const fn rgb(red: u8, green: u8, blue: u8) -> u32 {
    u32::from_le_bytes([red, green, blue, 0xFF])
}

#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    pub width: u32,
    pub height: u32,
    /// The width of a pixel over its height.
    pub pixel_aspect: f32,
    /// Row after row of `0xFFBBGGRR`; see [`rgb`].
    pub pixels: &'a [u32],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// The console transcript, with `\n` for each new line.
    pub console: String,
    /// The parts of `console` that only repeat what the user typed, in order.
    pub echo: Vec<Range<usize>>,
    /// Left and right samples at [`SAMPLE_RATE`] a second of virtual time, silence included.
    pub sound: Vec<[i16; 2]>,
    pub notes: Vec<Note>,
}

impl Output {
    /// Moves all of `later` to the end of this.
    pub fn append(&mut self, later: &mut Self) {
        let offset = self.console.len();
        self.echo.extend(later.echo.drain(..).map(|part| offset + part.start..offset + part.end));
        self.console.push_str(&later.console);
        later.console.clear();
        self.sound.append(&mut later.sound);
        self.notes.append(&mut later.notes);
    }

    /// Marks all of `console` from the byte at `start` as the echo of typing.
    pub fn mark_echo_from(&mut self, start: usize) {
        if start < self.console.len() {
            self.echo.push(start..self.console.len());
        }
    }

    /// The parts of `console` that the program itself printed.
    pub fn printed(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.echo.iter().map(|echo| echo.end));
        let ends = self.echo.iter().map(|echo| echo.start).chain([self.console.len()]);
        starts.zip(ends).map(|(start, end)| &self.console[start..end])
    }
}

/// A remark to the user that does not stop the run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub kind: NoteKind,
    /// The instruction it is about.
    pub pc: Option<u32>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    Information,
    Warning,
    Hint(HintKind),
    /// The program asks for a pane to be shown. The note has no text.
    ShowPane(RequestedPane),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RequestedPane {
    Hardware,
    FullScreen,
    /// The screen, in a window again.
    Screen,
}
