//! Links the hunks of an object file, as if a source had given their bytes and names.

use std::path::Path;

use super::{Devpac, Module};
use crate::encode::m68000::Size;
use crate::engine::{Problem, Result};
use crate::format::hunk::object::{self, Hunk, Reference, Target, Unit};
use crate::motorola::{Area, Binary, Check, Expr, Patch, SymbolId};
use crate::{Line, MapKind, SectionKind, SymbolKind};

impl Devpac<'_, '_> {
    pub(super) fn link_object(&mut self, path: &Path) -> Result<()> {
        let bytes = self.asm.engine.sources.open_binary(path)?;
        let units = object::read(&bytes)
            .map_err(|why| Problem::error(format!("cannot link `{}`: {why}", path.display())))?;
        let file = self.asm.engine.sources.id_of(path).unwrap_or_default();
        for unit in &units {
            self.asm.engine.begin(Line { file, number: 1 }, "")?;
            self.module = Module::begin(&mut self.asm);
            self.enter_module(file)?;
            self.link_unit(unit)?;
        }
        Ok(())
    }

    fn link_unit(&mut self, unit: &Unit) -> Result<()> {
        let starts: Vec<_> = unit.hunks.iter().map(|_| self.asm.symbols.unnamed()).collect();
        for (hunk, &start) in unit.hunks.iter().zip(&starts) {
            let Hunk { name, kind, memory, .. } = hunk;
            let name = if name.is_empty() { "CODE" } else { name };
            self.enter_named(Area {
                name: name.into(),
                kind: *kind,
                memory: *memory,
                follows: true,
            })?;
            self.asm.place(start)?;
            let start = self.asm.reference(start);
            self.define_exports(hunk, start)?;
            if hunk.kind == SectionKind::Bss {
                let (count, zero) = (Expr::number(hunk.size as i32), Expr::number(0));
                self.asm.block(count, Size::Byte, Some(zero), MapKind::Reserved)?;
            } else {
                let patch = |reference| self.patch(reference, hunk, start, &starts);
                let patches = hunk.references.iter().map(patch).collect::<Result<_>>()?;
                // Like an included binary, a hunk may mix code and variables.
                self.asm.patched_bytes(&hunk.bytes, MapKind::Data, patches)?;
            }
        }
        Ok(())
    }

    fn define_exports(&mut self, hunk: &Hunk, start: Expr) -> Result<()> {
        for export in &hunk.exports {
            let number = Expr::number(export.value as i32);
            let (kind, value) = if export.is_address {
                (SymbolKind::Label, self.asm.combine(start, Binary::Add, number)?)
            } else {
                (SymbolKind::Constant, number)
            };
            let id = self.asm.symbols.intern(&export.name);
            self.asm.set(id, kind, value);
            self.asm.symbols.export(id);
        }
        Ok(())
    }

    fn patch(
        &mut self,
        reference: &Reference,
        hunk: &Hunk,
        start: Expr,
        starts: &[SymbolId],
    ) -> Result<Patch> {
        let (asm, offset) = (&mut self.asm, reference.offset);
        let target = match &reference.target {
            Target::Hunk(index) => starts[*index],
            Target::Symbol(name) => {
                asm.engine.budget.spend(name.len())?;
                let id = asm.symbols.intern(name);
                asm.symbols.export(id);
                id
            }
        };
        let field = &hunk.bytes[offset as usize..][..reference.width.into()];
        let sign = i32::from(field[0] as i8 >> 7);
        let addend = field.iter().fold(sign, |number, &byte| number << 8 | i32::from(byte));
        let target = asm.reference(target);
        let target = asm.combine(target, Binary::Add, Expr::number(addend))?;
        let size = match reference.width {
            1 => Size::Byte,
            2 => Size::Word,
            _ => Size::Long,
        };
        if !reference.is_relative {
            return Ok(Patch { offset, size, value: target });
        }
        asm.keep_beside(target);
        let place = asm.combine(start, Binary::Add, Expr::number(offset as i32))?;
        let value = asm.combine(target, Binary::Rebase, place)?;
        // A plain number may fill the field, but a distance has a sign.
        let farthest = Expr::number(i32::MAX >> (32 - 8 * reference.width));
        let is_number = asm.combine(value, Binary::Equal, target)?;
        let is_near = asm.combine(value, Binary::LessOrEqual, farthest)?;
        let fits = asm.combine(is_number, Binary::EitherTrue, is_near)?;
        let message = format!("the reference at offset ${offset:X} cannot reach its target");
        asm.check_later(fits, Check::Assert(message))?;
        Ok(Patch { offset, size, value })
    }
}
