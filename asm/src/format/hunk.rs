//! AmigaOS executables ("load files").
//!
//! Written with only the hunk types that Kickstart 1.x loads. Read with every relocation form a
//! later system accepts. Overlays are refused.

use thiserror::Error;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Code,
    Data,
    Bss,
}

/// The memory that a hunk must be loaded into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Memory {
    #[default]
    Any,
    Chip,
    Fast,
}

/// The longword at `offset` holds an offset into hunk `target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u32,
    pub target: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub offset: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hunk {
    pub kind: Kind,
    pub memory: Memory,
    /// The bytes held in the file; empty for BSS.
    pub data: Vec<u8>,
    /// Bytes to allocate. What lies beyond `data` starts as zero.
    pub size: u32,
    pub relocations: Vec<Relocation>,
    /// Relocations that end up as a distance from their own address.
    pub relative_relocations: Vec<Relocation>,
    pub symbols: Vec<Symbol>,
    /// The contents of each debug block, whose format is the business of whoever wrote it.
    pub debug: Vec<Vec<u8>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Executable {
    pub hunks: Vec<Hunk>,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it is not an Amiga executable: it does not begin with a hunk header")]
    NotExecutable,
    #[error("it is an object file, which must be linked before it can run")]
    ObjectFile,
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
    #[error("hunk {hunk} has a relocation at offset {offset}, beyond its end")]
    RelocationOffset { hunk: usize, offset: u32 },
}

impl Hunk {
    /// The hunk as it lies in memory at `addresses[index]`, given where every hunk is.
    fn relocated(&self, index: usize, addresses: &[u32]) -> Vec<u8> {
        let mut image = self.data.clone();
        image.resize(image.len().max(self.size as usize), 0);
        let mut add = |offset: u32, amount: u32| {
            if let Some(bytes) = image.get_mut(offset as usize..).and_then(<[u8]>::first_chunk_mut)
            {
                *bytes = u32::from_be_bytes(*bytes).wrapping_add(amount).to_be_bytes();
            }
        };
        for &Relocation { offset, target } in &self.relocations {
            add(offset, addresses[target]);
        }
        for &Relocation { offset, target } in &self.relative_relocations {
            add(offset, addresses[target].wrapping_sub(addresses[index]).wrapping_sub(offset));
        }
        image
    }

    fn longwords(&self) -> u32 {
        self.size.max(self.data.len() as u32).div_ceil(4)
    }

    fn write(&self, out: &mut Vec<u8>) {
        match self.kind {
            Kind::Bss => put(out, [BSS, self.longwords()]),
            Kind::Code | Kind::Data => {
                put(out, [if self.kind == Kind::Code { CODE } else { DATA }, self.longwords()]);
                let start = out.len();
                out.extend(&self.data);
                out.resize(start + self.data.len().max(self.size as usize), 0);
                if self.kind == Kind::Code && out.len() % 4 == 2 {
                    out.extend(NOP);
                }
                pad(out);
            }
        }
        if !self.relocations.is_empty() {
            put(out, [RELOC32]);
            for group in groups(&self.relocations) {
                put(out, [group.len() as u32, group[0].target as u32]);
                put(out, group.iter().map(|relocation| relocation.offset));
            }
            put(out, [0]);
        }
        if !self.relative_relocations.is_empty() {
            put(out, [RELRELOC32]);
            for group in groups(&self.relative_relocations) {
                let head = [group.len() as u32, group[0].target as u32];
                let words = head.into_iter().chain(group.iter().map(|item| item.offset));
                out.extend(words.flat_map(|word| (word as u16).to_be_bytes()));
            }
            out.extend([0, 0]);
            pad(out);
        }
        if !self.symbols.is_empty() {
            put(out, [SYMBOL]);
            for symbol in &self.symbols {
                put_counted(out, symbol.name.as_bytes());
                put(out, [symbol.offset]);
            }
            put(out, [0]);
        }
        for block in &self.debug {
            put(out, [DEBUG]);
            put_counted(out, block);
        }
        put(out, [END]);
    }
}

/// Relocations as the file groups them: by target, in order of offset.
fn groups(relocations: &[Relocation]) -> Vec<Vec<Relocation>> {
    let mut sorted = relocations.to_vec();
    sorted.sort_by_key(|relocation| (relocation.target, relocation.offset));
    let by_target = sorted.chunk_by(|a, b| a.target == b.target);
    by_target.flat_map(|group| group.chunks(GROUP_LIMIT)).map(<[_]>::to_vec).collect()
}

fn put(out: &mut Vec<u8>, longwords: impl IntoIterator<Item = u32>) {
    out.extend(longwords.into_iter().flat_map(u32::to_be_bytes));
}

fn put_counted(out: &mut Vec<u8>, bytes: &[u8]) {
    put(out, [bytes.len().div_ceil(4) as u32]);
    out.extend(bytes);
    pad(out);
}

fn pad(out: &mut Vec<u8>) {
    out.resize(out.len().next_multiple_of(4), 0);
}

impl Executable {
    /// Whether `bytes` begin as an executable does.
    pub fn recognise(bytes: &[u8]) -> bool {
        bytes.starts_with(&HEADER.to_be_bytes())
    }

    pub fn write(&self) -> Vec<u8> {
        // A load file cannot have no hunks.
        let empty = [Hunk::default()];
        let hunks = if self.hunks.is_empty() { &empty[..] } else { &self.hunks };
        let count = hunks.len() as u32;
        let mut out = Vec::new();
        put(&mut out, [HEADER, 0, count, 0, count - 1]);
        for hunk in hunks {
            let flags = match hunk.memory {
                Memory::Any => 0,
                Memory::Chip => CHIP,
                Memory::Fast => FAST,
            };
            put(&mut out, [hunk.longwords() | flags]);
        }
        for hunk in hunks {
            hunk.write(&mut out);
        }
        out
    }

    /// Reads a load file. Every relocation in the result lies inside its hunk and names a hunk
    /// that exists.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.starts_with(&UNIT.to_be_bytes()) {
            return Err(Error::ObjectFile);
        }
        if !Self::recognise(bytes) {
            return Err(Error::NotExecutable);
        }
        let mut reader = Reader { bytes, position: 4, part: "the header" };
        let mut hunks = reader.header()?;
        reader.contents(&mut hunks)?;
        for (index, hunk) in hunks.iter().enumerate() {
            for &Relocation { offset, target } in
                hunk.relocations.iter().chain(&hunk.relative_relocations)
            {
                if target >= hunks.len() {
                    return Err(Error::RelocationTarget { hunk: index, target });
                }
                if u64::from(offset) + 4 > u64::from(hunk.size) {
                    return Err(Error::RelocationOffset { hunk: index, offset });
                }
            }
        }
        Ok(Self { hunks })
    }

    /// The memory image of each hunk once hunk `n` has been given the address `addresses[n]`.
    pub fn relocate(&self, addresses: &[u32]) -> Vec<Vec<u8>> {
        assert_eq!(addresses.len(), self.hunks.len(), "one address for each hunk");
        let hunks = self.hunks.iter().enumerate();
        hunks.map(|(index, hunk)| hunk.relocated(index, addresses)).collect()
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

    /// A count of longwords, whose top bits may be flags, and then those longwords.
    fn counted(&mut self) -> Result<&'a [u8], Error> {
        let longwords = self.long()? & 0x00FF_FFFF;
        self.take(longwords as usize * 4)
    }

    fn header(&mut self) -> Result<Vec<Hunk>, Error> {
        if self.long()? != 0 {
            return Err(Error::ResidentLibraries);
        }
        let (count, first, last) = (self.long()?, self.long()?, self.long()?);
        if first != 0 || last >= count {
            return Err(Error::Numbering { first, last, count });
        }
        let mut hunks = Vec::new();
        let mut total = 0;
        for _ in first..=last {
            let word = self.long()?;
            let memory = match word & (CHIP | FAST) {
                0 => Memory::Any,
                CHIP => Memory::Chip,
                FAST => Memory::Fast,
                // Both bits: a longword of AllocMem flags follows.
                _ => match self.long()? & 6 {
                    2 => Memory::Chip,
                    4 => Memory::Fast,
                    _ => Memory::Any,
                },
            };
            let size = (word & !(CHIP | FAST)) * 4;
            // The loader puts a size and a link before each hunk.
            total += u64::from(size) + 8;
            if total > MEMORY_LIMIT {
                return Err(Error::TooLarge(total));
            }
            hunks.push(Hunk { memory, size, ..Hunk::default() });
        }
        Ok(hunks)
    }

    /// Reads the blocks after the header. Like the system's loader it does without `END` between
    /// hunks, as packers do, and ignores whatever follows the last one.
    fn contents(&mut self, hunks: &mut [Hunk]) -> Result<(), Error> {
        let mut filled = 0;
        loop {
            self.part = "its list of hunks";
            let offset = self.position;
            let word = self.long()?;
            let kind = word & !(CHIP | FAST | ADVISORY);
            match kind {
                CODE | DATA | BSS if filled < hunks.len() => {
                    self.part = "a hunk's contents";
                    let hunk = &mut hunks[filled];
                    if kind == BSS {
                        hunk.kind = Kind::Bss;
                        self.long()?;
                    } else {
                        hunk.kind = if kind == CODE { Kind::Code } else { Kind::Data };
                        hunk.data = self.counted()?.to_vec();
                    }
                    if hunk.data.len() > hunk.size as usize {
                        let (held, allowed) = (hunk.data.len(), hunk.size);
                        return Err(Error::Overfull { hunk: filled, held, allowed });
                    }
                    filled += 1;
                }
                END if filled == hunks.len() => {
                    let overlaid = self.bytes[self.position..].starts_with(&OVERLAY.to_be_bytes());
                    return if overlaid { Err(Error::Overlay) } else { Ok(()) };
                }
                END => {}
                OVERLAY => return Err(Error::Overlay),
                RELOC32 | DREL32 | RELOC32SHORT | RELRELOC32 | SYMBOL | DEBUG if filled > 0 => {
                    self.attachment(kind, &mut hunks[filled - 1])?;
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

    fn attachment(&mut self, kind: u32, hunk: &mut Hunk) -> Result<(), Error> {
        match kind {
            RELOC32 => self.relocations(4, &mut hunk.relocations),
            DREL32 | RELOC32SHORT => self.relocations(2, &mut hunk.relocations),
            RELRELOC32 => self.relocations(2, &mut hunk.relative_relocations),
            SYMBOL => {
                self.part = "a symbol table";
                loop {
                    let name = self.counted()?;
                    if name.is_empty() {
                        return Ok(());
                    }
                    let name = encoding_rs::mem::decode_latin1(name).trim_end_matches('\0').into();
                    hunk.symbols.push(Symbol { name, offset: self.long()? });
                }
            }
            _ => {
                self.part = "a debug block";
                hunk.debug.push(self.counted()?.to_vec());
                Ok(())
            }
        }
    }

    fn relocations(&mut self, width: usize, list: &mut Vec<Relocation>) -> Result<(), Error> {
        self.part = "a relocation table";
        while let count @ 1.. = self.number(width)? {
            let target = self.number(width)? as usize;
            for _ in 0..count {
                list.push(Relocation { offset: self.number(width)?, target });
            }
        }
        self.take(self.position % 4).map(drop)
    }
}
