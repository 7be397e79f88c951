//! Chips describe themselves as data, so that one pane draws the registers and viewers of all.

use std::ops::RangeInclusive;

use crate::BeamPosition;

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
}

impl Panel {
    /// A value that each control can have: the nearest to the one given, or else its initial one.
    pub fn values(&self, given: &[u32]) -> Vec<u32> {
        let valid = |(index, control): (usize, &Control)| {
            let value = given.get(index).copied().unwrap_or(control.initial);
            match &control.kind {
                ControlKind::Number(range) => value.clamp(*range.start(), *range.end()),
                ControlKind::Choice(choices) => value.min(choices.len() as u32 - 1),
                ControlKind::Toggle | ControlKind::Address => value,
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
}

impl Control {
    pub fn new(label: &'static str, kind: ControlKind, initial: u32) -> Self {
        Self { label, kind, initial }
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Heading(String),
    Text(String),
    Table {
        columns: &'static [&'static str],
        rows: Vec<Row>,
    },
    Image {
        width: u32,
        height: u32,
        /// As in [`crate::Picture::pixels`], except that 0 is transparent.
        pixels: Vec<u32>,
        /// Parts that say something when pointed at; the last one under the pointer wins.
        regions: Vec<Region>,
    },
    /// Colours of the image before it, with their meanings.
    Legend(Vec<(u32, &'static str)>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// Shown on hover.
    pub help: String,
    /// Marks the row, as the instruction being run or the selected item.
    pub current: bool,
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
}

impl Cell {
    pub fn linked(text: impl Into<String>, link: Link) -> Self {
        Self { text: text.into(), swatch: None, link: Some(link) }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    pub help: String,
    pub link: Option<Link>,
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
}
