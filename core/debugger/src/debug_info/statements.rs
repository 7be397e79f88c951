//! The places in compiled code where a step by line ends, and where a line's breakpoint goes.

use std::collections::BTreeSet;

use trap15_asm::{Address, FileId, Line};
use trap15_import::Statement;

/// Empty for a program that was only assembled.
#[derive(Clone, Debug, Default)]
pub struct Statements {
    /// Optimised code may have several at one address.
    by_address: Vec<Statement>,
    files: BTreeSet<FileId>,
}

impl Statements {
    pub(super) fn new(mut statements: Vec<Statement>) -> Self {
        statements.sort_by_key(|statement| statement.address);
        let mut files: Vec<_> = statements.iter().map(|statement| statement.line.file).collect();
        files.dedup();
        Self { by_address: statements, files: files.into_iter().collect() }
    }

    pub fn is_compiled(&self, file: FileId) -> bool {
        self.files.contains(&file)
    }

    /// Those that have been loaded, in order.
    pub fn addresses(&self) -> impl Iterator<Item = u32> {
        let loaded = self.by_address.iter().take_while(|it| it.address.section.is_none());
        loaded.map(|statement| statement.address.offset)
    }

    pub fn starts_at(&self, address: u32) -> bool {
        self.by_address.binary_search_by_key(&Address::absolute(address), |it| it.address).is_ok()
    }

    /// The first line from `wanted` on that has code, and where a breakpoint on it belongs.
    pub fn breakpoints_from(&self, wanted: Line) -> Option<(Line, Vec<Address>)> {
        let starts = || self.by_address.iter().filter(|statement| statement.takes_breakpoint);
        let lines = starts().map(|statement| statement.line);
        let line = lines.filter(|line| line.file == wanted.file && *line >= wanted).min()?;
        Some((line, starts().filter(|it| it.line == line).map(|it| it.address).collect()))
    }

    pub(super) fn relocate(&mut self, section_addresses: &[u32]) {
        for statement in &mut self.by_address {
            statement.address = statement.address.relocated(section_addresses);
        }
        self.by_address.sort_by_key(|statement| statement.address);
    }
}
