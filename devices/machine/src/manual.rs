//! Chip registers, ROM routines and system calls in words, for the debugger's panels and the
//! editor's help.

/// What a machine offers a program beyond its processor.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub chapters: &'static [Chapter],
    /// Set if programs name chip registers by their offset from this address.
    pub register_base: Option<u32>,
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
    /// Its bits from the highest down: a name for each flag, `-` for an unused one, and `NAME:n` for
    /// a number of n bits. Long numbers are in hexadecimal, unless written as `NAME:nd`.
    pub fields: &'static str,
}

impl ManualEntry {
    /// The entry for `address`, among entries that are in order of address.
    pub fn find(entries: &[Self], address: u32) -> Option<&Self> {
        entries.get(entries.binary_search_by_key(&address, |entry| entry.address).ok()?)
    }

    /// The flags that are set in `value`, and the numbers in it.
    pub fn decode(&self, value: u16) -> String {
        let mut shift = self.bits;
        let parts = self.fields.split_whitespace().filter_map(|field| {
            let (name, format) = field.split_once(':').unwrap_or((field, "1"));
            let width: u32 = format.trim_end_matches('d').parse().ok()?;
            shift -= width;
            match (name, width, u32::from(value) >> shift & ((1 << width) - 1)) {
                ("-", ..) | (_, 1, 0) => None,
                (_, 1, _) => Some(name.to_owned()),
                (_, 7.., number) if !format.ends_with('d') => Some(format!("{name}=${number:02X}")),
                (.., number) => Some(format!("{name}={number}")),
            }
        });
        parts.collect::<Vec<_>>().join(" ")
    }
}
