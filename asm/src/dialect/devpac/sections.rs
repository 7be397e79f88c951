//! Sections, origins and alignment.

use rustc_hash::FxHashMap;

use super::Devpac;
use super::words::Placing;
use crate::encode::m68000::Size;
use crate::engine::{Origin, Problem, Result, excerpt};
use crate::motorola::{Alignment, Area, Binary, Cursor, Expr, Flow, Head};
use crate::{FileId, MapKind, MemoryType, SectionKind};

const NOP: u16 = 0x4E71;

#[derive(Default)]
pub struct Sections {
    /// Whether the source has named a section yet.
    any_named: bool,
    /// The program is linked, so it starts with its code whatever section comes first in the source.
    code_first: bool,
    /// The first area is empty, and is being kept for the first code section.
    first_is_free: bool,
    /// Where a relocatable program begins.
    pub entry: Option<Expr>,
    /// An `ORG` after code, with no label from which the program could copy what follows.
    pub uncopied_origin: Option<Origin>,
    pushed: Vec<u16>,
    /// For each area, the module that last entered it and where that module's part begins.
    starts: FxHashMap<u16, (FileId, Expr)>,
    module: FileId,
    /// Where the last `OFFSET` block ended.
    last_offset: u32,
}

impl Sections {
    pub fn new(code_first: bool) -> Self {
        Self { code_first, ..Self::default() }
    }
}

/// Where code goes until the source names a section.
pub fn default_area() -> Area {
    Area { name: "CODE".into(), follows: true, ..Area::default() }
}

impl Devpac<'_, '_> {
    pub(super) fn enter_module(&mut self, file: FileId) -> Result<()> {
        self.sections.module = file;
        let area = self.asm.areas.find_or_add(default_area())?;
        self.enter(area)
    }

    pub(super) fn placing(
        &mut self,
        placing: Placing,
        head: &Head,
        cursor: &mut Cursor,
    ) -> Result<()> {
        if !matches!(placing, Placing::Even | Placing::Odd | Placing::Cnop | Placing::Align) {
            self.label(head)?;
        }
        match placing {
            Placing::Section => {
                let area = section(cursor)?;
                self.enter_named(area)
            }
            Placing::Named(name, kind, memory) => {
                self.enter_named(Area { name: name.into(), kind, memory, follows: true })
            }
            Placing::Push => {
                self.sections.pushed.push(self.asm.areas.current());
                Ok(())
            }
            Placing::Pop => {
                let area = self
                    .sections
                    .pushed
                    .pop()
                    .ok_or_else(|| Problem::error("there is no PUSHSECTION for this"))?;
                self.enter(area)
            }
            Placing::Org => self.origin(cursor),
            Placing::Rorg => {
                let (offset, here) = (self.asm.expression(cursor)?, self.asm.here()?);
                let start = self
                    .sections
                    .starts
                    .get(&self.asm.areas.current())
                    .map_or(here, |&(_, start)| start);
                let used = self.asm.combine(here, Binary::Subtract, start)?;
                let count = self.asm.combine(offset, Binary::Subtract, used)?;
                self.block(count, Size::Byte, cursor, MapKind::Reserved)
            }
            Placing::Offset => {
                let resumed = self.asm.areas.offset.unwrap_or(self.sections.last_offset);
                self.asm.areas.offset = Some(if cursor.at_end() {
                    resumed
                } else {
                    self.asm.last_number(cursor)? as u32
                });
                Ok(())
            }
            Placing::Even => self.align(head, 2, 0, 0),
            Placing::Odd => self.align(head, 2, 1, 0),
            Placing::Cnop | Placing::Align => self.alignment(placing, head, cursor),
        }
    }

    pub(super) fn enter_named(&mut self, area: Area) -> Result<()> {
        let is_first = !std::mem::replace(&mut self.sections.any_named, true);
        // A label above the first SECTION line belongs to that section. An empty one before it
        // would leave the program with nothing to start at.
        self.sections.first_is_free |=
            is_first && self.sections.module == FileId::MAIN && self.asm.is_empty();
        if self.sections.first_is_free
            && (area.kind == SectionKind::Code || !self.sections.code_first)
        {
            self.asm.areas.redefine_first(area);
            return self.enter(0);
        }
        self.asm.engine.budget.spend(self.sections.starts.len())?;
        let area = self.asm.areas.find_or_add(area)?;
        self.enter(area)
    }

    fn enter(&mut self, area: u16) -> Result<()> {
        self.end_loaded_part()?;
        self.sections.first_is_free &= area != 0;
        self.sections.last_offset = self.asm.areas.offset.unwrap_or(self.sections.last_offset);
        self.asm.switch_area(area)?;
        let module = self.sections.module;
        if self.sections.starts.get(&area).is_none_or(|&(owner, _)| owner != module) {
            // As a linker would, start each module's part on a long word.
            if self.sections.starts.contains_key(&area) {
                self.asm.align(Alignment { boundary: 4, offset: 0, fill: Some(0) })?;
            }
            let start = self.asm.here()?;
            self.sections.starts.insert(area, (module, start));
            self.sections.entry.get_or_insert(start);
        }
        Ok(())
    }

    /// Before any code it makes the whole program absolute. Later in a relocatable program it
    /// marks code that is copied to that address.
    fn origin(&mut self, cursor: &mut Cursor) -> Result<()> {
        self.asm.areas.offset = None;
        let address = self.asm.last_expression(cursor)?;
        if self.asm.areas.is_relocatable() && self.asm.is_empty() {
            self.asm.flow = Flow::RestartAbsolute;
            return Ok(());
        }
        self.end_loaded_part()?;
        self.report_uncopied_origin();
        if self.asm.areas.pc().is_floating() && !self.asm.is_labelled() {
            self.sections.uncopied_origin = Some(self.asm.engine.at);
        }
        self.asm.set_origin(address)
    }

    pub(super) fn report_uncopied_origin(&mut self) {
        if let Some(origin) = self.sections.uncopied_origin.take() {
            let problem = Problem::warning(
                "this ORG comes after code, so nothing puts what follows it at that address",
            );
            let help = "add LOAD with the same address, or a label before ORG to copy it from";
            self.asm.engine.report_at(origin, problem.help(help));
        }
    }

    /// `CNOP offset,boundary`, `ALIGN bits`, or AsmOne's `ALIGN offset,boundary`.
    fn alignment(&mut self, placing: Placing, head: &Head, cursor: &mut Cursor) -> Result<()> {
        let first = self.asm.number(cursor)?;
        let (offset, boundary, fill) = if cursor.spaced_comma() {
            let is_code = self.asm.areas.area().kind == SectionKind::Code;
            (first, self.asm.last_number(cursor)?, if is_code { NOP } else { 0 })
        } else if placing == Placing::Align {
            (0, if (0..31).contains(&first) { 1 << first } else { -1 }, 0)
        } else {
            return Err(cursor.expected("a comma and the boundary"));
        };
        let (Ok(offset), Ok(boundary)) = (u32::try_from(offset), u32::try_from(boundary)) else {
            return Err(Problem::error("this alignment is out of range"));
        };
        self.align(head, boundary.max(1), offset, fill)
    }

    /// As in vasm, a label on the line gets the aligned address, with zeros before it.
    fn align(&mut self, head: &Head, boundary: u32, offset: u32, fill: u16) -> Result<()> {
        let before = if head.label.is_some() { 0 } else { fill };
        self.asm.align(Alignment { boundary, offset: 0, fill: Some(before) })?;
        self.label(head)?;
        if offset == 0 {
            Ok(())
        } else {
            self.asm.align(Alignment { boundary: 1, offset, fill: Some(fill) })
        }
    }
}

/// `name[,kind[_memory]][,memory]`.
fn section(cursor: &mut Cursor) -> Result<Area> {
    let name = excerpt(cursor.text()?.text);
    let mut area = Area { name: name.into(), follows: true, ..Area::default() };
    while cursor.spaced_comma() {
        let start = *cursor;
        let word = cursor.text()?.text.to_ascii_lowercase();
        for part in word.split('_') {
            match part {
                "code" | "text" => area.kind = SectionKind::Code,
                "data" => area.kind = SectionKind::Data,
                "bss" => area.kind = SectionKind::Bss,
                "c" | "chip" => area.memory = MemoryType::Chip,
                "f" | "fast" => area.memory = MemoryType::Fast,
                "p" | "public" => area.memory = MemoryType::Any,
                _ => {
                    return Err(start
                        .expected("CODE, DATA or BSS")
                        .help("add _C for chip memory or _F for fast memory"));
                }
            }
        }
    }
    Ok(area)
}
