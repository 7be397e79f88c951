//! Everything that leaves a machine: picture, sound, console text and remarks.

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
    /// Left and right samples at [`SAMPLE_RATE`] a second of virtual time, silence included.
    pub sound: Vec<[i16; 2]>,
    pub notes: Vec<Note>,
}

impl Output {
    /// Moves all of `later` to the end of this.
    pub fn append(&mut self, later: &mut Self) {
        self.console.push_str(&later.console);
        later.console.clear();
        self.sound.append(&mut later.sound);
        self.notes.append(&mut later.notes);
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
    /// The program asks for a pane to be shown; the text is its name.
    ShowPane,
}
