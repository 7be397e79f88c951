//! Finds the constants that a program gives to chips, and as colours to tasks.
//!
//! It reads the assembled bytes, so that every dialect, macro and way of spelling a number is
//! covered. It follows a value through a register only in straight code.

mod copper;
mod m68000;
mod mos6510;

use std::collections::BTreeMap;

use trap15_asm::{ExpansionKind, FileId, Line, MapEntry, MapKind, ProcessorFamily, Segment};
use trap15_machine::ManualEntry;

use super::{Analysis, reference};

#[derive(Clone, Copy, Debug)]
pub(super) struct ChipWrite<'a> {
    /// The statement that has the value in it.
    pub source: &'a MapEntry,
    /// In a statement of data, the number of the value's item.
    pub item: Option<usize>,
    pub value: u32,
    /// `None` for a colour that goes to colour RAM or a task.
    pub register: Option<&'static ManualEntry>,
    pub is_colour: bool,
}

/// A constant that is in a processor's register, or in an instruction.
#[derive(Clone, Copy)]
struct Loaded<'a> {
    source: &'a MapEntry,
    value: u32,
    /// It was combined with what was there, as by `ORA`.
    is_mask: bool,
}

impl<'a> Analysis<'a> {
    /// It takes one pass over the whole program.
    pub(super) fn chip_writes(&self) -> Vec<ChipWrite<'a>> {
        match self.description().processor {
            ProcessorFamily::M68000 => [m68000::writes(self), copper::writes(self)].concat(),
            ProcessorFamily::Mos6502 => mos6510::writes(self),
        }
    }

    /// The line of a statement, and those of the macro calls that led to it.
    pub(super) fn lines_of(&self, entry: &'a MapEntry) -> impl Iterator<Item = Line> + use<'a> {
        let calls = self.assembly.map.chain(entry);
        let calls = calls.take_while(|call| call.kind == ExpansionKind::Macro);
        std::iter::once(entry.line).chain(calls.map(|call| call.line))
    }

    fn instructions(&self) -> impl Iterator<Item = (&'a MapEntry, &'a [u8])> + use<'a> {
        let (analysis, entries) = (*self, self.assembly.map.entries().iter());
        let code = entries.filter(|entry| entry.kind == MapKind::Code);
        // Segments come in the order of the statements, so that none has to be sought among all.
        let mut segments = self.assembly.program.segments();
        code.map(move |entry| {
            let within = |segment: &'a Segment| {
                let start = entry.address.offset.checked_sub(segment.address)?;
                segment.bytes.get(start as usize..)?.get(..entry.len as usize)
            };
            let found = segments.iter().enumerate().find_map(|(at, it)| Some((at, within(it)?)));
            segments =
                found.map_or(analysis.assembly.program.segments(), |(at, _)| &segments[at..]);
            let found = found.filter(|_| entry.address.section.is_none());
            (entry, found.map_or_else(|| analysis.bytes_of(entry), |(_, bytes)| bytes))
        })
    }

    /// `None` if the address is nothing special.
    fn write_to(&self, address: u32, loaded: Loaded<'a>) -> Option<ChipWrite<'a>> {
        let Loaded { source, value, is_mask } = loaded;
        let register = reference::register_at(self.target, address);
        let colours = self.target.description().reference.colour_addresses;
        let is_colour = !is_mask && colours.iter().any(|range| range.contains(&address));
        (register.is_some() || is_colour).then_some(ChipWrite {
            source,
            item: None,
            value,
            register,
            is_colour,
        })
    }

    /// Whether the statement's line has the name of the register at `address` in it.
    fn names_register(&self, entry: &MapEntry, address: u32, lines: &mut Lines<'a>) -> bool {
        reference::register_at(self.target, address).is_some_and(|register| {
            let text = lines.text(self, entry.site).split(';').next().unwrap_or_default();
            let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
            words.any(|word| reference::is_name_of(register, word))
        })
    }
}

/// The lines of each file that has been asked about.
#[derive(Default)]
struct Lines<'a>(BTreeMap<FileId, Vec<&'a str>>);

impl<'a> Lines<'a> {
    fn text(&mut self, analysis: &Analysis<'a>, line: Line) -> &'a str {
        let split = || analysis.assembly.file(line.file).text.lines().collect();
        let lines = self.0.entry(line.file).or_insert_with(split);
        lines.get((line.number as usize).wrapping_sub(1)).unwrap_or(&"")
    }
}
