//! The result of assembling.

use std::path::Path;

use crate::cartridge::Banked;
use crate::{Diagnostic, Dialect, FileId, Line, Program, Severity, SourceFile, SourceMap, Symbol};

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub dialect: Dialect,
    /// Every file that was read. The first is the main file, even if it could not be read.
    pub files: Vec<SourceFile>,
    /// In the order of assembly, except that files which could not be read come first.
    pub diagnostics: Vec<Diagnostic>,
    /// Incomplete if there are errors.
    pub program: Program,
    /// In the order of first mention.
    pub symbols: Vec<Symbol>,
    pub map: SourceMap,
    /// For a cartridge, the map and the labels with their banks.
    pub banked: Option<Banked>,
    /// For [`format::listing::write`](crate::format::listing::write), if it was asked for.
    pub listing: Option<Listing>,
    /// What the source asks to have written beside the program.
    pub extra_files: Vec<ExtraFile>,
}

/// A further output of a build, such as a list of symbols.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtraFile {
    /// As the source writes it. The caller must keep it inside the project.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Whether it holds code or data, as against a list for the programmer or another tool.
    pub is_program_part: bool,
}

/// The body of a listing.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub(crate) body: String,
}

impl Assembly {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.index()]
    }

    pub fn file_id(&self, path: &Path) -> Option<FileId> {
        self.files.iter().zip(0..).find(|(file, _)| file.path == path).map(|(_, id)| FileId(id))
    }

    pub fn line_text(&self, line: Line) -> Option<&str> {
        self.files.get(line.file.index())?.line(line.number)
    }

    /// The symbol with a value that has this name, in this letter case if there is one.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        let values = || self.symbols.iter().filter(|symbol| symbol.kind.has_value());
        values()
            .find(|symbol| symbol.name == name)
            .or_else(|| values().find(|symbol| symbol.name.eq_ignore_ascii_case(name)))
    }

    /// Moves the bytes, symbols and map of a relocatable program to the addresses that a loader
    /// chose for its sections. An absolute program is left alone.
    pub fn relocate(&mut self, bases: &[u32]) {
        self.program.relocate(bases);
        self.map.relocate(bases);
        for symbol in &mut self.symbols {
            symbol.value = symbol.address().relocated(bases).offset;
            symbol.section = None;
        }
    }

    /// Each diagnostic on a line of its own, as `file:line:column: error: message`.
    pub fn report(&self) -> String {
        let describe = |diagnostic: &Diagnostic| {
            let Diagnostic { severity, span, message, .. } = diagnostic;
            let path = self.file(span.line.file).path.display();
            let severity = format!("{severity:?}").to_lowercase();
            format!("{path}:{}:{}: {severity}: {message}\n", span.line.number, span.start + 1)
        };
        self.diagnostics.iter().map(describe).collect()
    }
}
