//! Which line made which bytes, in both directions.

use std::sync::{Arc, OnceLock};

use crate::encode::m68000::Size;
use crate::index::Index;
use crate::{Address, Line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    /// One or more instructions. The assemblers make an entry for each.
    Code,
    Data,
    /// Space set aside by `DS` and its like.
    Reserved,
}

/// How each item of a data statement is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ItemFormat {
    /// In bytes, from 1 to 4.
    pub width: u8,
    pub big_endian: bool,
}

impl ItemFormat {
    /// Single bytes. Code, text and included files count as these too.
    pub const BYTES: Self = Self { width: 1, big_endian: false };

    pub(crate) fn m68000(size: Size) -> Self {
        Self { width: size.bytes() as u8, big_endian: size.bytes() > 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpansionKind {
    Macro,
    Include,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExpansionId(Index);

impl ExpansionId {
    pub fn new(index: usize) -> Self {
        Self(Index::new(index))
    }

    pub(crate) fn index(self) -> usize {
        self.0.get()
    }
}

/// One call of a macro or one inclusion of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    pub kind: ExpansionKind,
    /// The macro's name, or the file's as written.
    pub name: Arc<str>,
    /// The line that calls or includes.
    pub line: Line,
    /// The expansion that holds that line.
    pub parent: Option<ExpansionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapEntry {
    pub address: Address,
    /// Never 0.
    pub len: u32,
    pub kind: MapKind,
    pub item: ItemFormat,
    /// Where the statement is written; inside a macro, that is in its body.
    pub line: Line,
    /// The outermost macro call that led here, or else the same as `line`.
    pub site: Line,
    pub expansion: Option<ExpansionId>,
}

/// Each index is built when first needed, so that a plain build does not pay for it.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    entries: Vec<MapEntry>,
    expansions: Vec<Expansion>,
    by_address: OnceLock<Vec<AddressKey>>,
    by_line: OnceLock<Vec<(Line, u32)>>,
}

#[derive(Clone, Copy, Debug)]
struct AddressKey {
    address: Address,
    entry: u32,
    /// The furthest end of this and all earlier entries of the section, which bounds a search.
    reach: u64,
}

impl SourceMap {
    pub fn new(entries: Vec<MapEntry>, expansions: Vec<Expansion>) -> Self {
        Self { entries, expansions, ..Self::default() }
    }

    /// Another map of the same macro calls and includes.
    pub(crate) fn with_entries(&self, entries: Vec<MapEntry>) -> Self {
        Self::new(entries, self.expansions.clone())
    }

    /// In the order of assembly.
    pub fn entries(&self) -> &[MapEntry] {
        &self.entries
    }

    /// The macro calls and includes that led to `entry`, innermost first.
    pub fn chain(&self, entry: &MapEntry) -> impl Iterator<Item = &Expansion> {
        let get = |id: Option<ExpansionId>| self.expansions.get(id?.index());
        std::iter::successors(get(entry.expansion), move |expansion| get(expansion.parent))
    }

    /// The entry that covers an absolute address.
    pub fn at(&self, address: u32) -> Option<&MapEntry> {
        self.find(Address::absolute(address))
    }

    /// The entry that covers an address. Where several do, bytes beat reserved space and later
    /// ones beat earlier ones, as in memory.
    pub fn find(&self, address: Address) -> Option<&MapEntry> {
        let keys = self.by_address.get_or_init(|| self.index_addresses());
        let offset = u64::from(address.offset);
        keys[..keys.partition_point(|key| key.address <= address)]
            .iter()
            .rev()
            .take_while(|key| key.address.section == address.section && key.reach > offset)
            .map(|key| (key.entry, &self.entries[key.entry as usize]))
            .filter(|(_, entry)| address.offset - entry.address.offset < entry.len)
            .max_by_key(|&(index, entry)| (entry.kind != MapKind::Reserved, index))
            .map(|(_, entry)| entry)
    }

    /// All that a line made, in order: by itself, or through the macros it calls.
    pub fn on_line(&self, line: Line) -> impl Iterator<Item = &MapEntry> {
        self.starting_at(line).take_while(move |(at, _)| *at == line).map(|(_, entry)| entry)
    }

    /// The first line at or after `line`, in the same file, that made an instruction.
    pub fn next_code_line(&self, line: Line) -> Option<Line> {
        self.starting_at(line)
            .take_while(|(at, _)| at.file == line.file)
            .find(|(_, entry)| entry.kind == MapKind::Code)
            .map(|(at, _)| at)
    }

    /// Where a breakpoint on `line` belongs: its first instruction each time it was assembled.
    pub fn statement_starts(&self, line: Line) -> Vec<Address> {
        let mut starts = Vec::new();
        let mut previous: Option<(&MapEntry, Option<ExpansionId>)> = None;
        for entry in self.on_line(line).filter(|entry| entry.kind == MapKind::Code) {
            let call = self.call_from(line, entry);
            let continues = previous.is_some_and(|(before, its_call)| {
                let end = before.address.offset.wrapping_add(before.len);
                let adjoins = before.expansion == entry.expansion && end == entry.address.offset;
                its_call == call && (call.is_some() || adjoins)
            });
            if !continues {
                starts.push(entry.address);
            }
            previous = Some((entry, call));
        }
        starts
    }

    /// The call on `line` that led to `entry`, if one did.
    fn call_from(&self, line: Line, entry: &MapEntry) -> Option<ExpansionId> {
        let get = |id: ExpansionId| &self.expansions[id.index()];
        std::iter::successors(entry.expansion, |&id| get(id).parent)
            .find(|&id| get(id).line == line)
    }

    /// Moves the entries to where each section was loaded.
    pub fn relocate(&mut self, bases: &[u32]) {
        for entry in &mut self.entries {
            entry.address = entry.address.relocated(bases);
        }
        self.by_address = OnceLock::new();
    }

    fn starting_at(&self, line: Line) -> impl Iterator<Item = (Line, &MapEntry)> {
        let keys = self.by_line.get_or_init(|| self.index_lines());
        keys[keys.partition_point(|&(at, _)| at < line)..]
            .iter()
            .map(|&(at, index)| (at, &self.entries[index as usize]))
    }

    fn index_addresses(&self) -> Vec<AddressKey> {
        let key = |(entry, index): (&MapEntry, u32)| AddressKey {
            address: entry.address,
            entry: index,
            reach: u64::from(entry.address.offset) + u64::from(entry.len),
        };
        let mut keys: Vec<_> = self.entries.iter().zip(0..).map(key).collect();
        keys.sort_by_key(|key| key.address);
        for index in 1..keys.len() {
            if keys[index].address.section == keys[index - 1].address.section {
                keys[index].reach = keys[index].reach.max(keys[index - 1].reach);
            }
        }
        keys
    }

    fn index_lines(&self) -> Vec<(Line, u32)> {
        let mut keys = Vec::with_capacity(self.entries.len());
        for (entry, index) in self.entries.iter().zip(0..) {
            keys.push((entry.line, index));
            let calls = self.chain(entry).take_while(|call| call.kind == ExpansionKind::Macro);
            for call in calls {
                // A macro that calls itself would repeat its line for each level.
                if keys.last() != Some(&(call.line, index)) {
                    keys.push((call.line, index));
                }
            }
        }
        keys.sort();
        keys.dedup();
        keys
    }
}
