//! The compilation units, and the attributes of their entries.

use std::ops::Range;

use anyhow::Result;
use gimli::{AttributeValue, DebuggingInformationEntry, DwAt, Dwarf, UnitOffset, UnitRef};
use trap15_asm::{FileId, Line};

use super::Slice;
use crate::Imported;

/// An entry may complete another, which may complete a third.
const MOST_ORIGINS: usize = 4;

pub(super) type RawEntry<'a> = DebuggingInformationEntry<Slice<'a>>;

pub(super) struct Units<'a> {
    dwarf: &'a Dwarf<Slice<'a>>,
    pub list: Vec<Unit<'a>>,
}

pub(super) struct Unit<'a> {
    pub unit: gimli::Unit<Slice<'a>>,
    /// Where it begins in `.debug_info`.
    start: usize,
    /// By the numbers that the unit uses.
    files: Vec<Option<FileId>>,
    pub is_assembler: bool,
    pub is_from_gcc: bool,
    /// Whether it was compiled with `-Og`, which leaves loops as they were written.
    pub keeps_loops: bool,
}

impl<'a> Units<'a> {
    /// Also adds the files that they name to `imported`.
    pub fn read(dwarf: &'a Dwarf<Slice<'a>>, imported: &mut Imported) -> Result<Self> {
        let (mut headers, mut list, mut start) = (dwarf.units(), Vec::new(), 0);
        while let Some(header) = headers.next()? {
            let unit = dwarf.unit(header)?;
            let root = unit.entry(header.root_offset())?;
            let language = root.attr_value(gimli::DW_AT_language);
            let producer = root.attr_value(gimli::DW_AT_producer);
            let producer = producer.and_then(|value| dwarf.attr_string(&unit, value).ok());
            let is_from_gcc = producer.is_some_and(|name| name.starts_with(b"GNU "));
            let mut options = producer.iter().flat_map(|it| it.slice().split(|&byte| byte == b' '));
            let keeps_loops = options.rfind(|it| it.starts_with(b"-O")) == Some(b"-Og");
            let is_assembler =
                language == Some(AttributeValue::Language(gimli::DW_LANG_Mips_Assembler));
            let files = file_paths(unit.unit_ref(dwarf))?;
            let files = files.iter().map(|path| Some(imported.file_id(path.as_ref()?))).collect();
            list.push(Unit { unit, start, files, is_assembler, is_from_gcc, keeps_loops });
            start += header.length_including_self();
        }
        Ok(Self { dwarf, list })
    }

    pub fn get(&self, unit: usize) -> UnitRef<'_, Slice<'a>> {
        self.list[unit].unit.unit_ref(self.dwarf)
    }

    /// The unit and the entry that an attribute of `unit` refers to.
    fn target(&self, unit: usize, value: AttributeValue<Slice>) -> Option<(usize, UnitOffset)> {
        match value {
            AttributeValue::UnitRef(offset) => Some((unit, offset)),
            AttributeValue::DebugInfoRef(offset) => {
                let unit = self.list.partition_point(|it| it.start <= offset.0).checked_sub(1)?;
                Some((unit, UnitOffset(offset.0 - self.list[unit].start)))
            }
            _ => None,
        }
    }
}

impl Unit<'_> {
    pub fn line(&self, file: u64, number: u64) -> Option<Line> {
        let file = (*self.files.get(usize::try_from(file).ok()?)?)?;
        Some(Line { file, number: u32::try_from(number).ok().filter(|&number| number > 0)? })
    }
}

fn file_paths(unit: UnitRef<Slice>) -> Result<Vec<Option<String>>> {
    let Some(header) = unit.line_program.as_ref().map(|program| program.header()) else {
        return Ok(Vec::new());
    };
    let text = |value| anyhow::Ok(unit.attr_string(value)?.to_string_lossy().into_owned());
    let join = |folder: String, name: String| {
        let is_absolute = name.starts_with(['/', '\\']) || name.contains(':');
        if is_absolute || folder.is_empty() { name } else { format!("{folder}/{name}") }
    };
    let working_folder = unit.comp_dir.map(|it| it.to_string_lossy().into_owned());
    // Before version 5 the files are counted from 1.
    let path = |index| {
        let Some(file) = header.file(index) else { return Ok(None) };
        let folder = file.directory(header).filter(|_| file.directory_index() > 0);
        let name = join(folder.map(text).transpose()?.unwrap_or_default(), text(file.path_name())?);
        Ok(Some(join(working_folder.clone().unwrap_or_default(), name)))
    };
    (0..=header.file_names().len() as u64).map(path).collect()
}

/// An entry, with the attributes that it takes over from the declaration or the abstract function
/// that it completes.
pub(super) struct Entry<'a, 'b> {
    pub units: &'b Units<'a>,
    pub unit: usize,
    pub raw: &'b RawEntry<'a>,
}

impl<'a> Entry<'a, '_> {
    /// Unique in the file.
    pub fn key(&self) -> usize {
        self.units.list[self.unit].start + self.raw.offset().0
    }

    /// With the unit in which it was found.
    fn inherited(&self, name: DwAt) -> Option<(usize, AttributeValue<Slice<'a>>)> {
        let (mut unit, mut origin) = (self.unit, None::<RawEntry>);
        for _ in 0..MOST_ORIGINS {
            let entry = origin.as_ref().unwrap_or(self.raw);
            if let Some(value) = entry.attr_value(name) {
                return Some((unit, value));
            }
            let link = entry.attr_value(gimli::DW_AT_abstract_origin);
            let link = link.or_else(|| entry.attr_value(gimli::DW_AT_specification))?;
            let offset;
            (unit, offset) = self.units.target(unit, link)?;
            origin = Some(self.units.list[unit].unit.entry(offset).ok()?);
        }
        None
    }

    pub fn value(&self, name: DwAt) -> Option<AttributeValue<Slice<'a>>> {
        self.inherited(name).map(|(_, value)| value)
    }

    pub fn text(&self, name: DwAt) -> Option<String> {
        let (unit, value) = self.inherited(name)?;
        Some(self.units.get(unit).attr_string(value).ok()?.to_string_lossy().into_owned())
    }

    pub fn name(&self) -> Option<String> {
        self.text(gimli::DW_AT_name)
    }

    pub fn number(&self, name: DwAt) -> Option<u32> {
        u32::try_from(self.value(name)?.udata_value()?).ok()
    }

    pub fn address(&self, name: DwAt) -> Option<u32> {
        let address = self.units.get(self.unit).attr_address(self.raw.attr_value(name)?);
        u32::try_from(address.ok()??).ok()
    }

    /// A negative constant has a form of its own, so any other is taken without a sign.
    pub fn constant(&self, name: DwAt) -> Option<i64> {
        match self.value(name)? {
            AttributeValue::Sdata(value) => Some(value),
            other => other.udata_value().map(u64::cast_signed),
        }
    }

    pub fn is_declaration(&self) -> bool {
        self.raw.has_attr(gimli::DW_AT_declaration)
    }

    /// The [`Self::key`] of the entry that an attribute refers to.
    pub fn reference(&self, name: DwAt) -> Option<usize> {
        let (unit, value) = self.inherited(name)?;
        let (unit, offset) = self.units.target(unit, value)?;
        self.units.list[unit].start.checked_add(offset.0)
    }

    /// The entry that an attribute refers to, with its unit.
    pub fn referenced(&self, name: DwAt) -> Option<(usize, RawEntry<'a>)> {
        let (unit, value) = self.inherited(name)?;
        let (unit, offset) = self.units.target(unit, value)?;
        Some((unit, self.units.list[unit].unit.entry(offset).ok()?))
    }

    pub fn line(&self, file: DwAt, number: DwAt) -> Option<Line> {
        let (unit, AttributeValue::FileIndex(file)) = self.inherited(file)? else { return None };
        self.units.list[unit].line(file, self.number(number)?.into())
    }

    pub fn ranges(&self) -> Result<Vec<Range<u32>>> {
        let (mut list, mut ranges) = (self.units.get(self.unit).die_ranges(self.raw)?, Vec::new());
        while let Some(range) = list.next()? {
            ranges.push(range.begin as u32..range.end as u32);
        }
        ranges.retain(|range| !range.is_empty());
        Ok(ranges)
    }
}
