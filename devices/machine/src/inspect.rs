//! Chips describe themselves as data, so that one pane draws the registers and viewers of all.

use std::ops::RangeInclusive;

use crate::{BeamPosition, Image, Ticks, Waveform};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beam {
    pub position: BeamPosition,
    /// Lines in this frame.
    pub lines: u16,
    /// Where the beam is in the picture's pixels; outside it during blanking.
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panel {
    /// Stored in users' layouts, so keep it.
    pub id: &'static str,
    pub title: &'static str,
    pub controls: Vec<Control>,
    /// How much of the past it tells of. The debugger runs that again, with
    /// [`crate::Probes::traces_chips`], before it asks for the content.
    pub frames_back: u32,
}

impl Panel {
    /// A value that each control can have: the nearest to the one given, or else its initial one.
    pub fn values(&self, given: &[u32]) -> Vec<u32> {
        let valid = |(index, control): (usize, &Control)| {
            let value = given.get(index).copied().unwrap_or(control.initial);
            match &control.kind {
                ControlKind::Number(range) => value.clamp(*range.start(), *range.end()),
                ControlKind::Choice(choices) => value.min(choices.len() as u32 - 1),
                ControlKind::Toggle | ControlKind::Address | ControlKind::Selection => value,
            }
        };
        self.controls.iter().enumerate().map(valid).collect()
    }
}

/// Something the user sets at the top of a panel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Control {
    pub label: &'static str,
    pub kind: ControlKind,
    pub initial: u32,
    /// The index of another control, and the value that it must have for this one to be shown.
    pub condition: Option<(usize, u32)>,
}

impl Control {
    pub fn new(label: &'static str, kind: ControlKind, initial: u32) -> Self {
        Self { label, kind, initial, condition: None }
    }

    pub fn shown_if(self, control: usize, value: u32) -> Self {
        Self { condition: Some((control, value)), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ControlKind {
    Toggle,
    Number(RangeInclusive<u32>),
    /// Typed as a number or a symbol.
    Address,
    /// The value is the index of the choice.
    Choice(&'static [&'static str]),
    /// Not shown: only a [`Link::Set`] changes it.
    Selection,
}

/// A pane keeps images and waveforms in view, beside or under the other blocks, which scroll.
#[derive(Clone, Debug)]
pub enum Block {
    Heading(String),
    Text(String),
    Table {
        columns: &'static [&'static str],
        rows: Vec<Row>,
    },
    /// Tiles of colour, each with its text written on it.
    Swatches(Vec<Cell>),
    Image(Image),
    Waveform(Waveform),
    /// Colours of the images, with their meanings.
    Legend(Vec<(u32, &'static str)>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// Shown on hover.
    pub help: String,
    /// Marks the row, as the instruction being run or the selected item.
    pub current: bool,
    /// For a click on any cell that has no link of its own.
    pub link: Option<Link>,
}

impl Row {
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { cells: cells.into_iter().collect(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub text: String,
    /// A colour sample shown before the text.
    pub swatch: Option<u32>,
    pub link: Option<Link>,
    /// The program's name for the linked address. The debugger fills it in.
    pub label: Option<String>,
}

impl Cell {
    pub fn linked(text: impl Into<String>, link: Link) -> Self {
        Self { text: text.into(), link: Some(link), ..Self::default() }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// What a cell or region stands for. The pane offers what can be done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Data: view it, watch it, find who wrote it.
    Memory(u32),
    /// An instruction: go to its source line.
    Code(u32),
    /// A coprocessor instruction: its source line is shown, and it takes a breakpoint.
    Coprocessor(u32),
    /// A place in the frame, which takes a raster breakpoint.
    Beam(BeamPosition),
    /// A moment to go back to.
    Moment(Ticks),
    /// Gives a value to the control at this index of [`Panel::controls`].
    Set { control: usize, value: u32 },
}

impl Link {
    pub fn address(self) -> Option<u32> {
        match self {
            Self::Memory(address) | Self::Code(address) | Self::Coprocessor(address) => {
                Some(address)
            }
            Self::Beam(_) | Self::Moment(_) | Self::Set { .. } => None,
        }
    }
}
