//! What the debugger knows of a program's source, whichever tool built the program.
//!
//! Every part may be empty: a label file gives only symbols, and a bare executable nothing at all.
//! A producer fills in a [`DebugInfo`], as `assembled.rs` does for our own assembler and
//! `imported.rs` for other tools, and nothing else in the debugger asks where it came from.

mod assembled;
mod imported;
mod source_file;
mod statements;
mod symbols;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use trap15_asm::{FileId, SourceBreakpoint, SourceMap};
use trap15_import::compiled::Compiled;

use super::memory::joined;
pub use source_file::DebugFile;
pub use statements::Statements;
pub use symbols::{DebugSymbol, DebugSymbolKind, SymbolTable, Variable};

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// Indexed by [`FileId`].
    pub files: Vec<DebugFile>,
    /// The line table, with the macro calls that led to each row. A row of code is one instruction
    /// in an assembler's table, and any number of them in a compiler's.
    pub lines: SourceMap,
    pub symbols: SymbolTable,
    /// Empty for a program at fixed addresses.
    pub sections: Vec<DebugSection>,
    /// The stops that the source itself asks for.
    pub breakpoints: Vec<SourceBreakpoint>,
    pub statements: Statements,
    /// A compiler's functions, variables and types.
    pub compiled: Option<Arc<Compiled>>,
    /// The line table may leave out code and data, or take one for the other.
    pub is_partial: bool,
}

/// A part of a relocatable program, such as an Amiga hunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugSection {
    /// Empty if it has none.
    pub name: String,
    /// In bytes.
    pub size: u32,
    /// `None` until it has been loaded.
    pub address: Option<u32>,
}

impl DebugSection {
    pub fn contains(&self, address: u32) -> bool {
        self.address.is_some_and(|start| address.wrapping_sub(start) < self.size)
    }
}

impl DebugInfo {
    /// Makes every address absolute, given where a loader has put each section.
    pub fn relocate(&mut self, section_addresses: &[u32]) {
        self.lines.relocate(section_addresses);
        self.statements.relocate(section_addresses);
        self.symbols.relocate(section_addresses);
        for (section, &address) in self.sections.iter_mut().zip(section_addresses) {
            section.address = Some(address);
        }
        for breakpoint in &mut self.breakpoints {
            breakpoint.address = breakpoint.address.relocated(section_addresses);
        }
    }

    /// The names and addresses of the sections that are loaded. Of a program at fixed addresses,
    /// each unbroken stretch counts as one, with no name.
    pub fn loaded_sections(&self) -> Vec<(&str, Range<u32>)> {
        let loaded = self.sections.iter().filter_map(|DebugSection { name, size, address }| {
            address.map(|start| (name.as_str(), start..start.saturating_add(*size)))
        });
        if !self.sections.is_empty() {
            return loaded.collect();
        }
        let rows = self.lines.entries().iter().filter(|row| row.len > 0);
        let rows = rows.map(|row| row.address.offset..row.address.offset.saturating_add(row.len));
        // One byte between two statements is their alignment.
        joined(rows.collect(), 1).into_iter().map(|addresses| ("", addresses)).collect()
    }

    /// Whether some of its addresses are still offsets into sections.
    pub fn awaits_loader(&self) -> bool {
        self.sections.iter().any(|section| section.address.is_none())
    }

    pub fn file(&self, id: FileId) -> &DebugFile {
        &self.files[id.index()]
    }

    pub fn file_id(&self, path: &Path) -> Option<FileId> {
        self.files.iter().position(|file| file.path == path).map(|index| FileId(index as u32))
    }
}
