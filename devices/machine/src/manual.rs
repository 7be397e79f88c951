//! Chip registers, ROM routines and system calls in words, for the debugger's panels and the
//! editor's help.

use std::ops::RangeInclusive;

use crate::BitField;

/// What a machine offers a program beyond its processor.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub chapters: &'static [Chapter],
    /// Set if programs name chip registers by their offset from this address.
    pub register_base: Option<u32>,
    /// Where what is written is a colour.
    pub colour_addresses: &'static [RangeInclusive<u32>],
    pub tasks: Option<Tasks>,
}

#[derive(Clone, Copy, Debug)]
pub struct Chapter {
    pub title: &'static str,
    pub entries: fn() -> &'static [ManualEntry],
}

/// System calls that the simulator serves itself, at no cost in cycles. One instruction makes them
/// all, and a number in a register says which is meant.
#[derive(Clone, Copy, Debug)]
pub struct Tasks {
    /// The instruction, as source and as bytes.
    pub instruction: &'static str,
    pub code: &'static [u8],
    /// The register that holds the number, in lower case.
    pub register: &'static str,
    /// The number that the instruction at the start of these bytes leaves in the register.
    pub number_loaded_by: fn(&[u8]) -> Option<u8>,
    /// The argument that the task with this number reads as a 32-bit quantity, if any.
    pub long_argument: fn(u8) -> Option<LongArgument>,
    /// Whether the task with this number leaves this data register as it was.
    pub preserves: fn(u8, usize) -> bool,
    /// The data register in which the task with this number takes a colour, if it does.
    pub colour_argument: fn(u8) -> Option<usize>,
    pub all: fn() -> &'static [Task],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LongArgument {
    /// The number of its data register.
    pub register: usize,
    pub is_signed: bool,
}

impl Tasks {
    pub fn find(&self, number: u8) -> Option<&'static Task> {
        (self.all)().iter().find(|task| task.number == number)
    }
}

/// One of the [`Tasks`], in plain text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub number: u8,
    pub title: String,
    pub group: &'static str,
    /// Empty if there are none.
    pub inputs: String,
    pub outputs: String,
    pub description: String,
    /// Lines of source that assemble and run as they are.
    pub example: String,
}

/// An address with a meaning of its own.
#[derive(Clone, Debug)]
pub struct ManualEntry {
    pub address: u32,
    pub name: String,
    pub help: &'static str,
    /// A register's width.
    pub bits: u32,
    /// From the highest down, without the bits that are unused.
    pub fields: Vec<BitField>,
}

impl ManualEntry {
    /// The entry for `address`, among entries that are in order of address.
    pub fn find(entries: &[Self], address: u32) -> Option<&Self> {
        entries.get(entries.binary_search_by_key(&address, |entry| entry.address).ok()?)
    }

    /// The flags that are set in `value`, and the numbers in it.
    pub fn decode(&self, value: u16) -> String {
        // A field that is the whole register would only repeat the value.
        let telling = self.fields.iter().filter(|it| it.width < self.bits || it.is_decimal);
        let parts = telling.filter_map(|field| field.decode(value.into()));
        parts.collect::<Vec<_>>().join(" ")
    }
}
