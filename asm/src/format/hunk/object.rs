//! Hunk object files, as assemblers and compilers write them for a linker.

use super::{
    ADVISORY, BSS, CHIP, CODE, DATA, DEBUG, END, Error, FAST, MEMORY_LIMIT, NAME, RELOC32,
    RELOC32SHORT, Reader, SYMBOL, UNIT,
};
use crate::{MemoryType, SectionKind};

const RELOC16: u32 = 0x3ED;
const RELOC8: u32 = 0x3EE;
const EXT: u32 = 0x3EF;
/// Distances from the base of the small-data model.
const DREL: std::ops::RangeInclusive<u32> = 0x3F7..=0x3F9;

// The kinds of entry in an `EXT` block.
const EXT_DEF: u8 = 1;
const EXT_ABS: u8 = 2;
const EXT_REF32: u8 = 129;
const EXT_REF16: u8 = 131;
const EXT_REF8: u8 = 132;
const EXT_DEXT: std::ops::RangeInclusive<u8> = 133..=135;
const EXT_RELREF32: u8 = 136;
const EXT_ABSREF16: u8 = 138;
const EXT_ABSREF8: u8 = 139;

/// What one source file was assembled to. Every reference lies inside its hunk's bytes, and names a
/// hunk that exists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unit {
    pub hunks: Vec<Hunk>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hunk {
    pub name: String,
    pub kind: SectionKind,
    pub memory: MemoryType,
    pub size: u32,
    /// Empty for BSS.
    pub bytes: Vec<u8>,
    pub exports: Vec<Export>,
    pub references: Vec<Reference>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    pub name: String,
    pub value: u32,
    /// The value is an offset into the hunk, and not a plain number.
    pub is_address: bool,
}

/// A field to which the linker adds the value of a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub offset: u32,
    /// In bytes: 1, 2 or 4.
    pub width: u8,
    /// An address counts as its distance from the field.
    pub is_relative: bool,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// An index into the unit's hunks.
    Hunk(usize),
    Symbol(std::sync::Arc<str>),
}

/// Reads an object file, or several that have been joined end to end.
pub fn read(bytes: &[u8]) -> Result<Vec<Unit>, Error> {
    if !bytes.starts_with(&UNIT.to_be_bytes()) {
        return Err(Error::NotObject);
    }
    let mut reader = Reader { bytes, position: 0, part: "its list of hunks" };
    let mut units = Vec::new();
    while reader.position < bytes.len() {
        reader.long()?;
        reader.counted()?;
        units.push(reader.unit()?);
    }
    let hunks = units.iter().flat_map(|unit| &unit.hunks);
    match hunks.map(|hunk| u64::from(hunk.size)).sum() {
        total if total > MEMORY_LIMIT => Err(Error::TooLarge(total)),
        _ => Ok(units),
    }
}

fn name(padded: &[u8]) -> String {
    padded.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect()
}

impl Reader<'_> {
    /// Reads up to the next unit, or the end of the file.
    fn unit(&mut self) -> Result<Unit, Error> {
        let (mut unit, mut next_name) = (Unit::default(), String::new());
        while self.position < self.bytes.len()
            && !self.bytes[self.position..].starts_with(&UNIT.to_be_bytes())
        {
            self.part = "a hunk";
            let (offset, word) = (self.position, self.long()?);
            match (word & !(CHIP | FAST | ADVISORY), unit.hunks.last_mut()) {
                (NAME, _) => next_name = name(self.counted()?),
                (DEBUG, _) => _ = self.counted()?,
                (END, _) => {}
                (SYMBOL, _) => _ = self.symbols(0)?,
                (CODE | DATA | BSS, _) => {
                    unit.hunks.push(self.hunk(word, std::mem::take(&mut next_name))?);
                }
                (_, None) => return Err(Error::Orphan(offset)),
                (kind @ (RELOC32 | RELOC32SHORT | RELOC16 | RELOC8), Some(hunk)) => {
                    self.hunk_references(kind, hunk)?;
                }
                (EXT, Some(hunk)) => self.external_symbols(hunk)?,
                (kind, _) if DREL.contains(&kind) => return Err(Error::SmallData),
                _ => return Err(Error::UnknownBlock { kind: word, offset }),
            }
        }
        unit.check().map(|()| unit)
    }

    fn hunk(&mut self, word: u32, name: String) -> Result<Hunk, Error> {
        let length = self.long()?;
        let memory = match (word | length) & (CHIP | FAST) {
            CHIP => MemoryType::Chip,
            FAST => MemoryType::Fast,
            _ => MemoryType::Any,
        };
        let kind = match word & !(CHIP | FAST | ADVISORY) {
            CODE => SectionKind::Code,
            DATA => SectionKind::Data,
            _ => SectionKind::Bss,
        };
        let size = (length & !(CHIP | FAST)) * 4;
        let bytes = if kind == SectionKind::Bss { &[] } else { self.take(size as usize)? }.to_vec();
        Ok(Hunk { name, kind, memory, size, bytes, ..Hunk::default() })
    }

    fn hunk_references(&mut self, kind: u32, hunk: &mut Hunk) -> Result<(), Error> {
        self.part = "a relocation table";
        let number_width = if kind == RELOC32SHORT { 2 } else { 4 };
        let (width, is_relative) = match kind {
            RELOC16 => (2, true),
            RELOC8 => (1, true),
            _ => (4, false),
        };
        while let count @ 1.. = self.number(number_width)? {
            let target = Target::Hunk(self.number(number_width)? as usize);
            for _ in 0..count {
                let (offset, target) = (self.number(number_width)?, target.clone());
                hunk.references.push(Reference { offset, width, is_relative, target });
            }
        }
        self.take(self.position % 4).map(drop)
    }

    fn external_symbols(&mut self, hunk: &mut Hunk) -> Result<(), Error> {
        self.part = "a table of external symbols";
        // The top byte is the entry's kind, and the rest the length of its name in longwords.
        while let word @ 1.. = self.long()? {
            let name = name(self.take((word & 0x00FF_FFFF) as usize * 4)?);
            let (width, is_relative) = match (word >> 24) as u8 {
                kind @ (EXT_DEF | EXT_ABS) => {
                    let value = self.long()?;
                    hunk.exports.push(Export { name, value, is_address: kind == EXT_DEF });
                    continue;
                }
                EXT_REF32 => (4, false),
                EXT_ABSREF16 => (2, false),
                EXT_ABSREF8 => (1, false),
                EXT_RELREF32 => (4, true),
                EXT_REF16 => (2, true),
                EXT_REF8 => (1, true),
                kind if EXT_DEXT.contains(&kind) => return Err(Error::SmallData),
                kind => return Err(Error::UnknownSymbol(kind)),
            };
            let target = Target::Symbol(name.into());
            for _ in 0..self.long()? {
                let (offset, target) = (self.long()?, target.clone());
                hunk.references.push(Reference { offset, width, is_relative, target });
            }
        }
        Ok(())
    }
}

impl Unit {
    fn check(&self) -> Result<(), Error> {
        for (index, hunk) in self.hunks.iter().enumerate() {
            for &Reference { offset, width, ref target, .. } in &hunk.references {
                if u64::from(offset) + u64::from(width) > hunk.bytes.len() as u64 {
                    return Err(Error::RelocationOffset { hunk: index, offset });
                }
                if let &Target::Hunk(target) = target
                    && target >= self.hunks.len()
                {
                    return Err(Error::RelocationTarget { hunk: index, target });
                }
            }
        }
        Ok(())
    }
}
