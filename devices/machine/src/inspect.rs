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

/// Something the user sets at the top of a panel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Control {
    pub label: &'static str,
    pub kind: ControlKind,
    pub initial: u32,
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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub text: String,
    /// A colour sample shown before the text.
    pub swatch: Option<u32>,
    pub link: Option<Link>,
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

/// The flags that are set in a register of `bits` bits, and the numbers in it. `fields` goes from
/// the highest bit down: a name for each bit, `-` for an unused one, and `NAME:n` for a number of n
/// bits. Long numbers are in hexadecimal, unless written as `NAME:nd`.
pub fn describe_fields(fields: &str, mut bits: u32, value: u32) -> String {
    let parts = fields.split_whitespace().filter_map(|field| {
        let (name, format) = field.split_once(':').unwrap_or((field, "1"));
        let width: u32 = format.trim_end_matches('d').parse().ok()?;
        bits -= width;
        match (name, width, value >> bits & ((1 << width) - 1)) {
            ("-", ..) | (_, 1, 0) => None,
            (_, 1, _) => Some(name.to_owned()),
            (_, 7.., number) if !format.ends_with('d') => Some(format!("{name}=${number:02X}")),
            (.., number) => Some(format!("{name}={number}")),
        }
    });
    parts.collect::<Vec<_>>().join(" ")
}
