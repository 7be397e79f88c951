//! What a linker needs of the assembler: exported and missing names, and ready-made code.

use super::Assembler;
use super::formulas::Expr;
use super::items::{Content, Fixup};
use super::symbols::SymbolId;
use crate::encode::m68000::Size;
use crate::engine::{Columns, Problem, Result, Shown, excerpt};
use crate::{FileId, ItemFormat, MapKind};

/// A global name whose value the program needs, and that none of its modules gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MissingName {
    pub name: String,
    /// An `XREF` says that another module has it, so it is no slip of the keyboard.
    pub is_declared: bool,
}

/// A value to be stored in ready-made bytes.
pub struct Patch {
    pub offset: u32,
    pub size: Size,
    pub value: Expr,
}

impl Assembler<'_, '_> {
    /// Each with the file that defines it, if a line does.
    pub fn exported_names(&self) -> impl Iterator<Item = (&str, Option<FileId>)> {
        let file = |id: SymbolId| self.symbols[id].definition.map(|span| span.line.file);
        self.symbols.defined_exports().map(move |id| (self.symbols.name(id), file(id)))
    }

    /// Known once the assembly is finished. They are in order, and each name comes once.
    pub fn missing_names(&self) -> Vec<MissingName> {
        let declared = self.symbols.declared();
        let globals = self.missing.iter().filter(|&&id| self.symbols[id].owner.is_none());
        let describe = |id: &SymbolId| MissingName {
            name: self.symbols.name(*id).to_owned(),
            is_declared: declared.contains(id),
        };
        let mut names: Vec<_> = globals.map(describe).collect();
        names.sort_by(|a, b| a.name.cmp(&b.name).then(b.is_declared.cmp(&a.is_declared)));
        names.dedup_by(|a, b| a.name == b.name);
        names
    }

    /// The error for a name that several files export, none of which is part of the program.
    pub(super) fn ambiguous_export(&self, id: SymbolId) -> Option<Problem> {
        let name = self.symbols.name(id);
        let files = self.rival_exporters.get(name)?;
        let message = format!("`{}` is exported by more than one file: {files}", excerpt(name));
        Some(Problem::error(message).help("choose one with --module, or `modules` in trap15.toml"))
    }

    pub fn patched_bytes(
        &mut self,
        bytes: &[u8],
        kind: MapKind,
        patches: Vec<Patch>,
    ) -> Result<()> {
        let (start, fixups) = (self.items.pool.len() as u32, patches.len() as u32);
        self.count_output(bytes.len() as u64)?;
        self.items.pool.extend_from_slice(bytes);
        self.items.fixups.extend(patches.into_iter().map(|Patch { offset, size, value }| Fixup {
            offset,
            size,
            expr: value,
            columns: Columns::default(),
        }));
        self.engine.show(Shown::Nothing);
        let content = Content::Bytes { start, fixups, kind, format: ItemFormat::BYTES };
        self.push(content, bytes.len() as u32)?;
        self.engine.budget.spend(bytes.len() + fixups as usize * size_of::<Fixup>())
    }

    /// Keeps the present section a fixed distance from `target`.
    pub fn keep_beside(&mut self, target: Expr) {
        self.items.relative_targets.push((self.areas.pc(), target));
    }
}
