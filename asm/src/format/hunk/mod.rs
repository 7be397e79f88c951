//! AmigaOS executables ("load files").
//!
//! Written with only the hunk types that Kickstart 1.x loads. Read with every relocation form a
//! later system accepts, as `dos/doshunks.h` lists them. Overlays are refused, unless all hunks
//! are in the root, as in packed programs that read the rest of their own file.

pub mod debug;
pub mod object;

use thiserror::Error;

use crate::{Address, Contents, MemoryType, Program, Relocation, Section, SectionKind, Segment};

const UNIT: u32 = 0x3E7;
const NAME: u32 = 0x3E8;
const CODE: u32 = 0x3E9;
const DATA: u32 = 0x3EA;
const BSS: u32 = 0x3EB;
const RELOC32: u32 = 0x3EC;
const SYMBOL: u32 = 0x3F0;
const DEBUG: u32 = 0x3F1;
const END: u32 = 0x3F2;
const HEADER: u32 = 0x3F3;
const OVERLAY: u32 = 0x3F5;
/// Version 37 of the loader took this number for `RELOC32SHORT`, so linkers still write it.
const DREL32: u32 = 0x3F7;
const RELOC32SHORT: u32 = 0x3FC;
const RELRELOC32: u32 = 0x3FD;

const CHIP: u32 = 1 << 30;
const FAST: u32 = 1 << 31;
/// Marks a block that a loader may skip if it does not know the type.
const ADVISORY: u32 = 1 << 29;
const NOP: [u8; 2] = [0x4E, 0x71];
/// The old loader counts a group of relocations in 16 bits.
const GROUP_LIMIT: usize = 0x1_0000;
/// All that a 68000 can address.
const MEMORY_LIMIT: u64 = 16 << 20;

/// A load file that has been read. Every relocation lies inside its section and names one that exists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Executable {
    /// One for each hunk.
    pub sections: Vec<Section>,
    /// Those of the sections' relocations that end up as a distance from their own address.
    relative: Vec<Address>,
    pub symbols: Vec<debug::Symbol>,
    /// Each with its hunk. They are only taken apart on request, since a loader ignores them.
    debug_blocks: Vec<(u16, Vec<u8>)>,
    pub overlay: Option<Overlay>,
}

/// What the loader hands to a program with an overlay table: that table, and its file, still open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overlay {
    pub table: Vec<u8>,
    pub file: Vec<u8>,
    pub position: usize,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it is not an Amiga executable: it does not begin with a hunk header")]
    NotExecutable,
    #[error("it is an object file, which must be linked before it can run")]
    ObjectFile,
    #[error("it is not a hunk object file")]
    NotObject,
    #[error("it uses the small-data model, which is not supported")]
    SmallData,
    #[error("it has an external symbol of type {0}, which is not supported")]
    UnknownSymbol(u8),
    #[error("it is cut short in {0}")]
    Truncated(&'static str),
    #[error("its header names resident libraries, which AmigaOS does not load")]
    ResidentLibraries,
    #[error("its header numbers the hunks from {first} to {last} in a table of {count}")]
    Numbering { first: u32, last: u32, count: u32 },
    #[error("it asks for {0} bytes of memory, more than the 16 MB that a 68000 can address")]
    TooLarge(u64),
    #[error("it uses overlays, which are not supported")]
    Overlay,
    #[error("it has a block of unknown type ${kind:X} at offset {offset}")]
    UnknownBlock { kind: u32, offset: usize },
    #[error("the block at offset {0} belongs to no code, data or BSS hunk")]
    Orphan(usize),
    #[error("hunk {hunk} holds {held} bytes, but the header allows it {allowed}")]
    Overfull { hunk: usize, held: usize, allowed: u32 },
    #[error("hunk {hunk} has a relocation to hunk {target}, which does not exist")]
    RelocationTarget { hunk: usize, target: usize },
    #[error("hunk {0} has more relocations than words")]
    RelocationCount(usize),
    #[error("hunk {hunk} has a relocation at offset {offset}, beyond its end")]
    RelocationOffset { hunk: usize, offset: u32 },
}

/// Whether `bytes` begin as an executable does.
pub fn recognise(bytes: &[u8]) -> bool {
    bytes.starts_with(&HEADER.to_be_bytes())
}

pub fn write(sections: &[Section]) -> Vec<u8> {
    write_with_debug(sections, &[], &[])
}

/// As [`write`], with what a debugger needs. Both lists must be in the order of their hunks.
pub fn write_with_debug(
    sections: &[Section],
    mut symbols: &[debug::Symbol],
    mut lines: &[debug::LineBlock],
) -> Vec<u8> {
    // A load file cannot have no hunks.
    let empty = [Section::default()];
    let sections = if sections.is_empty() { &empty[..] } else { sections };
    let count = sections.len() as u32;
    let mut out = Vec::new();
    put(&mut out, [HEADER, 0, count, 0, count - 1]);
    for section in sections {
        let flags = match section.memory {
            MemoryType::Any => 0,
            MemoryType::Chip => CHIP,
            MemoryType::Fast => FAST,
        };
        put(&mut out, [section.size.div_ceil(4) | flags]);
    }
    for (section, hunk) in sections.iter().zip(0..=u16::MAX) {
        write_contents(section, &mut out);
        write_relocations(section, &mut out);
        let own;
        (own, symbols) = symbols.split_at(symbols.partition_point(|it| it.hunk <= hunk));
        debug::write_symbols(own, &mut out);
        let own;
        (own, lines) = lines.split_at(lines.partition_point(|it| it.hunk <= hunk));
        own.iter().for_each(|block| block.write(&mut out));
        put(&mut out, [END]);
    }
    out
}

fn write_contents(section: &Section, out: &mut Vec<u8>) {
    let kind = match section.kind {
        SectionKind::Code => CODE,
        SectionKind::Data => DATA,
        SectionKind::Bss => BSS,
    };
    put(out, [kind, section.size.div_ceil(4)]);
    if kind != BSS {
        let end = out.len() + section.size as usize;
        out.extend(&section.bytes);
        out.resize(end, 0);
        if kind == CODE && end % 4 == 2 {
            out.extend(NOP);
        }
        out.resize(end.next_multiple_of(4), 0);
    }
}

fn write_relocations(section: &Section, out: &mut Vec<u8>) {
    if section.relocations.is_empty() {
        return;
    }
    let mut sorted = section.relocations.clone();
    sorted.sort_by_key(|relocation| relocation.target);
    let by_target = sorted.chunk_by(|a, b| a.target == b.target);
    put(out, [RELOC32]);
    for group in by_target.flat_map(|group| group.chunks(GROUP_LIMIT)) {
        put(out, [group.len() as u32, group[0].target.into()]);
        put(out, group.iter().map(|relocation| relocation.offset));
    }
    put(out, [0]);
}

fn put(out: &mut Vec<u8>, longwords: impl IntoIterator<Item = u32>) {
    out.extend(longwords.into_iter().flat_map(u32::to_be_bytes));
}

pub fn read(bytes: &[u8]) -> Result<Executable, Error> {
    if bytes.starts_with(&UNIT.to_be_bytes()) {
        return Err(Error::ObjectFile);
    }
    if !recognise(bytes) {
        return Err(Error::NotExecutable);
    }
    let mut reader = Reader { bytes, position: 4, part: "the header" };
    let mut executable = Executable { sections: reader.header()?, ..Executable::default() };
    reader.contents(&mut executable)?;
    for section in &mut executable.sections {
        section.relocations.sort();
    }
    Ok(executable)
}

impl Executable {
    pub fn has_relative_relocations(&self) -> bool {
        !self.relative.is_empty()
    }

    /// Each hunk as it lies in memory, given the address of each.
    pub fn relocate(&self, bases: &[u32]) -> Vec<Segment> {
        let mut sections = self.sections.clone();
        for &place in &self.relative {
            let section = &mut sections[usize::from(place.section.unwrap_or(0))];
            section.bytes.resize(section.size as usize, 0);
            if let Some(field) = section.bytes[place.offset as usize..].first_chunk_mut() {
                let own_address = place.relocated(bases).offset;
                *field = u32::from_be_bytes(*field).wrapping_sub(own_address).to_be_bytes();
            }
        }
        let mut program =
            Program { contents: Contents::Relocatable(sections), ..Program::default() };
        program.relocate(bases);
        program.segments().to_vec()
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    /// What is being read, for the message if the file ends.
    part: &'static str,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        let taken = self.bytes[self.position..].get(..length).ok_or(Error::Truncated(self.part))?;
        self.position += length;
        Ok(taken)
    }

    fn number(&mut self, width: usize) -> Result<u32, Error> {
        Ok(self.take(width)?.iter().fold(0, |value, &byte| value << 8 | u32::from(byte)))
    }

    fn long(&mut self) -> Result<u32, Error> {
        self.number(4)
    }

    /// A count of longwords, which may carry the memory flags, and then those longwords.
    fn counted(&mut self) -> Result<&'a [u8], Error> {
        let longwords = self.long()? & !(CHIP | FAST);
        self.take(longwords as usize * 4)
    }

    fn header(&mut self) -> Result<Vec<Section>, Error> {
        if self.long()? != 0 {
            return Err(Error::ResidentLibraries);
        }
        let (count, first, last) = (self.long()?, self.long()?, self.long()?);
        if first != 0 || last >= count || last > u16::MAX.into() {
            return Err(Error::Numbering { first, last, count });
        }
        let mut hunks = Vec::new();
        let mut total = 0;
        for _ in first..=last {
            let word = self.long()?;
            let memory = match word & (CHIP | FAST) {
                0 => MemoryType::Any,
                CHIP => MemoryType::Chip,
                FAST => MemoryType::Fast,
                // Both bits: a longword of AllocMem flags follows.
                _ => match self.long()? & 6 {
                    2 => MemoryType::Chip,
                    4 => MemoryType::Fast,
                    _ => MemoryType::Any,
                },
            };
            let size = (word & !(CHIP | FAST)) * 4;
            // The loader puts a size and a link before each hunk.
            total += u64::from(size) + 8;
            if total > MEMORY_LIMIT {
                return Err(Error::TooLarge(total));
            }
            hunks.push(Section { memory, size, ..Section::default() });
        }
        Ok(hunks)
    }

    /// Reads the blocks after the header. Like the system's loader it does without `END` between
    /// hunks and at the end of the file, as packers do, and ignores whatever follows the last one.
    fn contents(&mut self, executable: &mut Executable) -> Result<(), Error> {
        let count = executable.sections.len();
        let mut filled = 0;
        loop {
            self.part = "its list of hunks";
            let offset = self.position;
            if filled == count && offset == self.bytes.len() {
                return Ok(());
            }
            let word = self.long()?;
            let kind = word & !(CHIP | FAST | ADVISORY);
            match kind {
                CODE | DATA | BSS if filled < count => {
                    self.part = "a hunk's contents";
                    let hunk = &mut executable.sections[filled];
                    if kind == BSS {
                        hunk.kind = SectionKind::Bss;
                        self.long()?;
                    } else {
                        hunk.kind =
                            if kind == CODE { SectionKind::Code } else { SectionKind::Data };
                        hunk.bytes = self.counted()?.to_vec();
                    }
                    if hunk.bytes.len() > hunk.size as usize {
                        let (held, allowed) = (hunk.bytes.len(), hunk.size);
                        return Err(Error::Overfull { hunk: filled, held, allowed });
                    }
                    filled += 1;
                }
                END if filled == count => {
                    let overlaid = self.bytes[self.position..].starts_with(&OVERLAY.to_be_bytes());
                    if !overlaid {
                        return Ok(());
                    }
                }
                END => {}
                OVERLAY
                    if filled == count
                        && self.bytes[8..].starts_with(&(count as u32).to_be_bytes()) =>
                {
                    self.part = "its overlay table";
                    let length = (self.long()? as usize).saturating_add(1).saturating_mul(4);
                    let table = self.take(length)?.to_vec();
                    executable.overlay =
                        Some(Overlay { table, file: self.bytes.to_vec(), position: self.position });
                    return Ok(());
                }
                OVERLAY => return Err(Error::Overlay),
                RELOC32 | DREL32 | RELOC32SHORT | RELRELOC32 if filled > 0 => {
                    self.relocations(kind, filled - 1, executable)?;
                }
                SYMBOL if filled > 0 => executable.symbols.extend(self.symbols(filled - 1)?),
                DEBUG if filled > 0 => {
                    executable.debug_blocks.push(((filled - 1) as u16, self.counted()?.to_vec()));
                }
                NAME | DEBUG => _ = self.counted()?,
                CODE | DATA | BSS | RELOC32 | DREL32 | RELOC32SHORT | RELRELOC32 | SYMBOL => {
                    return Err(Error::Orphan(offset));
                }
                _ if word & ADVISORY != 0 => _ = self.counted()?,
                _ => return Err(Error::UnknownBlock { kind: word, offset }),
            }
        }
    }

    fn relocations(&mut self, kind: u32, hunk: usize, into: &mut Executable) -> Result<(), Error> {
        self.part = "a relocation table";
        let width = if kind == RELOC32 { 4 } else { 2 };
        while let count @ 1.. = self.number(width)? {
            let target = self.number(width)? as usize;
            if target >= into.sections.len() {
                return Err(Error::RelocationTarget { hunk, target });
            }
            let section = &mut into.sections[hunk];
            for _ in 0..count {
                let offset = self.number(width)?;
                if offset.saturating_add(4) > section.size {
                    return Err(Error::RelocationOffset { hunk, offset });
                }
                if section.relocations.len() >= section.size as usize / 2 {
                    return Err(Error::RelocationCount(hunk));
                }
                section.relocations.push(Relocation { offset, target: target as u16 });
                if kind == RELRELOC32 {
                    into.relative.push(Address { section: Some(hunk as u16), offset });
                }
            }
        }
        self.take(self.position % 4).map(drop)
    }
}
