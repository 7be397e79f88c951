//! Turns the laid-out items into the program.

use super::data::block_len;
use super::formulas::{Expr, Formula};
use super::items::{Block, Check, Content, Fixup, Item, Items};
use super::value::Value;
use super::{Area, Assembler};
use crate::encode::m68000::{Fault, Size};
use crate::engine::limits::check_output_size;
use crate::engine::{Problem, Result, Shown};
use crate::{
    Address, ItemFormat, MapKind, Relocation, Section, SectionKind, Severity, SourceBreakpoint,
};

const JMP_LONG: [u8; 2] = [0x4E, 0xF9];

struct Emitter<'s, 'e, 'a> {
    asm: &'s mut Assembler<'e, 'a>,
    /// The section that each area becomes.
    sections: Vec<Option<u16>>,
    breakpoint_pending: bool,
    scratch: Vec<u8>,
}

impl Assembler<'_, '_> {
    /// Gives the section that each area became.
    pub(super) fn emit(&mut self) -> Vec<Option<u16>> {
        if self.engine.stopped() {
            return vec![None; self.areas.list.len()];
        }
        self.formulas.refresh(&self.symbols);
        self.check_formulas();
        let items = std::mem::take(&mut self.items);
        let sections = self.create_sections(&items);
        let mut emitter =
            Emitter { asm: self, sections, breakpoint_pending: false, scratch: Vec::new() };
        let mut fixups = items.fixups.as_slice();
        for item in &items.list {
            emitter.asm.engine.at = item.origin;
            let emitted = emitter.item(item, &items, &mut fixups);
            emitter.asm.engine.check(emitted);
            if emitter.asm.engine.stopped() {
                break;
            }
        }
        emitter.sections
    }

    fn check_formulas(&mut self) {
        for index in 0..self.formulas.definitions.len() {
            let Formula { expr, origin, .. } = self.formulas.definitions[index];
            self.engine.at = origin;
            match self.formulas.evaluate(expr, &self.symbols) {
                Ok(value) if self.engine.row().is_some_and(|row| row.shown == Shown::Bytes) => {
                    self.engine.show(Shown::Value(value.number as u32));
                }
                Err(_) if self.rules.checks_unused_constants => self.report_formula(index),
                _ => {}
            }
        }
    }

    /// Makes a section of each area that holds something.
    fn create_sections(&mut self, items: &Items) -> Vec<Option<u16>> {
        let mut used = vec![false; self.areas.list.len()];
        if self.areas.is_relocatable() {
            let is_named = |item: &Item| match item.content {
                Content::Label(id) => !self.symbols.name(id).is_empty(),
                _ => false,
            };
            for item in items.list.iter().filter(|item| item.size > 0 || is_named(item)) {
                used[usize::from(item.pc.area())] = true;
            }
            used[0] |= !used.contains(&true);
        }
        self.add_entry_jump(items, &used);
        let mut sizes = self.areas.ends();
        for area in 0..sizes.len() {
            sizes[usize::from(self.areas.host(area as u16))] = sizes[area];
        }
        let sections = &mut self.engine.output.sections;
        let areas = self.areas.list.iter().zip(sizes).zip(used);
        let create = |((area, size), used): ((&Area, u32), bool)| {
            used.then(|| {
                sections.push(Section {
                    name: area.name.clone(),
                    kind: area.kind,
                    memory: area.memory,
                    size,
                    ..Section::default()
                });
                sections.len() as u16 - 1
            })
        };
        areas.map(create).collect()
    }

    /// An executable starts at its first byte. If the source names another place, a first section
    /// of one instruction jumps there.
    fn add_entry_jump(&mut self, items: &Items, used: &[bool]) {
        let start = items.list.iter().rev().find_map(|item| match item.content {
            Content::Start(address) => Some(address),
            _ => None,
        });
        let start = start.and_then(|address| self.estimate(address)).map(Value::address);
        let Some(Address { section: Some(area), offset }) = start else { return };
        let sections_before = used[..usize::from(area)].iter().filter(|&&used| used).count();
        if used[usize::from(area)] && (sections_before, offset) != (0, 0) {
            let bytes = [&JMP_LONG[..], &offset.to_be_bytes()].concat();
            let relocations = vec![Relocation { offset: 2, target: sections_before as u16 + 1 }];
            let jump =
                Section { name: "entry".into(), size: 6, bytes, relocations, ..Section::default() };
            self.engine.output.sections.push(jump);
        }
    }
}

impl Emitter<'_, '_, '_> {
    fn item(&mut self, item: &Item, items: &Items, fixups: &mut &[Fixup]) -> Result<()> {
        let at =
            Address { section: self.sections[usize::from(item.pc.area())], offset: item.position };
        if at.section.is_some() {
            check_output_size(u64::from(item.position) + u64::from(item.size))?;
        }
        match item.content {
            Content::Bytes { start, fixups: count, kind, format } => {
                let bytes = &items.pool[start as usize..][..item.size as usize];
                let own = fixups.split_off(..count as usize).unwrap_or_default();
                if own.is_empty() {
                    self.bytes(at, bytes, kind, format)
                } else {
                    self.fixed_up(at, bytes, kind, format, own)
                }
            }
            Content::Instruction(index) => {
                let code =
                    self.asm.resolved_code(&items.statements[index as usize], item.pc, item.size);
                let code = code.inspect_err(|_| {
                    self.asm.engine.map(at, item.size, MapKind::Code, ItemFormat::BYTES)
                })?;
                debug_assert_eq!(code.bytes().len(), item.size as usize);
                // The destination's comes first, as in vasm's executables.
                for (offset, area) in code.relocations.into_iter().flatten().rev() {
                    self.relocation(at, offset.into(), Some(area))?;
                }
                self.bytes(at, code.bytes(), MapKind::Code, ItemFormat::BYTES)
            }
            Content::Block(index) => self.block(at, item.size, items.blocks[index as usize]),
            Content::Binary(index) => {
                let (bytes, range) = &items.binaries[index as usize];
                self.bytes(at, &bytes[range.clone()], MapKind::Data, ItemFormat::BYTES)
            }
            Content::Align(alignment) => self.padding(at, item.size, alignment.fill),
            Content::Label(_) | Content::Origin(_) | Content::Load(_) | Content::Area(_) => {
                if let Some(row) = self.asm.engine.row() {
                    row.address = Some(item.position);
                }
                Ok(())
            }
            Content::Check(index) => self.check(&items.checks[index as usize]),
            Content::Start(address) => self.start(address),
            Content::Breakpoint => {
                self.breakpoint_pending = true;
                Ok(())
            }
        }
    }

    fn padding(&mut self, at: Address, len: u32, fill: Option<u16>) -> Result<()> {
        if let Some(row) = self.asm.engine.row() {
            row.address = Some(at.offset.wrapping_add(len));
        }
        let Some(word) = fill.filter(|_| len > 0 && !self.is_bss(at)) else { return Ok(()) };
        check_output_size(len.into())?;
        let (odd_byte, words) =
            (&[0][..len as usize % 2], word.to_be_bytes().repeat(len as usize / 2));
        self.asm.engine.pad(at, &[odd_byte, &words].concat())
    }

    fn is_bss(&self, at: Address) -> bool {
        at.section.is_some_and(|section| {
            self.asm.engine.output.sections[usize::from(section)].kind == SectionKind::Bss
        })
    }

    fn make_room_for_contents(&mut self, at: Address) {
        if let Some(section) = at.section.filter(|_| self.is_bss(at)) {
            self.asm.engine.output.sections[usize::from(section)].kind = SectionKind::Data;
            let problem = Problem::warning(
                "a BSS section holds only zeros, so this one becomes a data section",
            );
            self.asm.engine.report(problem.help("use DS here, or declare the section as DATA"));
        }
    }

    #[inline]
    fn bytes(
        &mut self,
        at: Address,
        bytes: &[u8],
        kind: MapKind,
        format: ItemFormat,
    ) -> Result<()> {
        if self.is_bss(at) {
            if bytes.iter().all(|&byte| byte == 0) {
                self.asm.engine.map(at, bytes.len() as u32, MapKind::Reserved, format);
                return Ok(());
            }
            self.make_room_for_contents(at);
        }
        if kind == MapKind::Code
            && !bytes.is_empty()
            && std::mem::take(&mut self.breakpoint_pending)
        {
            self.asm.engine.output.program.breakpoints.push(SourceBreakpoint::before(at));
        }
        self.asm.engine.emit(at, bytes, kind, format)
    }

    fn fixed_up(
        &mut self,
        at: Address,
        bytes: &[u8],
        kind: MapKind,
        format: ItemFormat,
        fixups: &[Fixup],
    ) -> Result<()> {
        let mut data = std::mem::take(&mut self.scratch);
        data.clear();
        data.extend_from_slice(bytes);
        for fixup in fixups {
            let stored = self.asm.resolve(fixup.expr).and_then(|value| {
                let field = &mut data[fixup.offset as usize..][..fixup.size.bytes() as usize];
                field.copy_from_slice(&value.number.to_be_bytes()[4 - field.len()..]);
                Fault::of_data(value.address(), fixup.size).map_or(Ok(()), Err)?;
                self.relocation(at, fixup.offset, value.address().section)
            });
            self.asm.engine.check(stored.map_err(|problem| problem.at(fixup.columns)));
        }
        let emitted = self.bytes(at, &data, kind, format);
        self.scratch = data;
        emitted
    }

    fn block(&mut self, at: Address, len: u32, block: Block) -> Result<()> {
        let format = ItemFormat::m68000(block.size);
        let count = self.asm.resolve(block.count)?;
        block_len(self.asm.number_now(Expr::Known(count))?, block.size)?;
        let fill = block.fill.map(|fill| self.asm.resolve(fill)).transpose()?;
        let Some(fill) = fill.filter(|&fill| !self.is_bss(at) || fill != Value::plain(0)) else {
            self.asm.engine.map(at, len, MapKind::Reserved, format);
            return Ok(());
        };
        check_output_size(len.into())?;
        match Fault::of_data(fill.address(), block.size) {
            Some(Fault::Range { .. }) => {
                let unit = if block.size == Size::Byte { "byte" } else { "word" };
                self.asm.engine.report(Problem::warning(format!(
                    "only the low {unit} of ${:X} is stored",
                    fill.number
                )));
            }
            Some(fault) => return Err(fault.into()),
            None if fill.is_floating() => {
                for offset in (0..len).step_by(4) {
                    self.relocation(at, offset, fill.address().section)?;
                }
            }
            None => {}
        }
        let unit = &fill.number.to_be_bytes()[4 - block.size.bytes() as usize..];
        self.bytes(at, &unit.repeat(len as usize / unit.len()), block.kind, format)
    }

    /// Records that the long word `offset` bytes after `at` is an address in `area`.
    fn relocation(&mut self, at: Address, offset: u32, area: Option<u16>) -> Result<()> {
        let (Some(section), Some(area)) = (at.section, area) else { return Ok(()) };
        let target = self.sections[usize::from(area)]
            .ok_or_else(|| Problem::error("this refers to a section with nothing in it"))?;
        self.make_room_for_contents(at);
        let offset = at.offset + offset;
        self.asm.engine.output.sections[usize::from(section)]
            .relocations
            .push(Relocation { offset, target });
        Ok(())
    }

    fn check(&mut self, (expr, check): &(Expr, Check)) -> Result<()> {
        let number = self.asm.resolve(*expr)?.number;
        match check {
            Check::Assert(message) if number == 0 => Err(Problem::error(message)),
            Check::Assert(_) => Ok(()),
            Check::Print => Err(Problem::new(Severity::Note, format!("${number:08X} {number}"))),
        }
    }

    fn start(&mut self, address: Expr) -> Result<()> {
        let Address { section: area, mut offset } = self.asm.resolve(address)?.address();
        if offset & 1 == 1 {
            offset = offset.wrapping_add(1);
            self.asm.engine.report(Problem::warning(format!(
                "the start address is odd, so ${offset:X} is used"
            )));
        }
        let section = area.and_then(|area| self.sections[usize::from(area)]);
        self.asm.engine.output.program.start = Some(Address { section, offset });
        Ok(())
    }
}
