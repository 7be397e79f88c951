//! What every reader fills in.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use trap15_asm::{
    Address, Expansion, FileId, ItemFormat, Line, MapEntry, MapKind, SourceBreakpoint,
};

use crate::compiled::Compiled;

#[derive(Clone, Debug)]
pub struct Imported {
    /// Indexed by [`FileId`]. The first stands for the program's own file, and has no lines.
    pub files: Vec<RecordedFile>,
    pub rows: Vec<MapEntry>,
    pub expansions: Vec<Expansion>,
    /// Of the lines that a compiler translated. An assembler's lines have none.
    pub statements: Vec<Statement>,
    pub symbols: Vec<Symbol>,
    /// Empty for a program at fixed addresses.
    pub section_sizes: Vec<u32>,
    pub breakpoints: Vec<SourceBreakpoint>,
    pub compiled: Option<Arc<Compiled>>,
    /// Why a part of the information could not be read.
    pub damage: Option<String>,
    file_ids: FxHashMap<String, FileId>,
}

/// A source, as the tool named it on the computer where it ran.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordedFile {
    /// With `/` between its parts, and no needless `.` or `..`.
    pub path: String,
    /// In bytes, if the tool says.
    pub size: Option<u64>,
    /// It came with the tool, so a namesake in the project is probably another file.
    pub is_library: bool,
}

/// A place where a step by line may end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    pub address: Address,
    pub line: Line,
    /// Whether the line begins here. Its code may be in several pieces, as a `for` loop's is.
    pub takes_breakpoint: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// A local name follows that of its scope: `draw.loop`.
    pub name: String,
    pub is_local: bool,
    /// Otherwise it is a constant, whose value is the address's offset.
    pub is_label: bool,
    pub address: Address,
    pub definition: Option<Line>,
    pub data: Option<Data>,
}

/// What a label is known to hold: one number, or an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Data {
    pub size: u32,
    pub item: ItemFormat,
}

/// The information describes another program than the one that it lies beside.
#[derive(Debug)]
pub struct OtherBuild;

impl std::fmt::Display for OtherBuild {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("it is from another build")
    }
}

impl std::error::Error for OtherBuild {}

impl Symbol {
    pub(crate) fn label(name: String, address: Address) -> Self {
        Self { name, is_local: false, is_label: true, address, definition: None, data: None }
    }
}

impl Default for Imported {
    fn default() -> Self {
        Self {
            files: vec![RecordedFile::default()],
            rows: Vec::new(),
            expansions: Vec::new(),
            statements: Vec::new(),
            symbols: Vec::new(),
            section_sizes: Vec::new(),
            breakpoints: Vec::new(),
            compiled: None,
            damage: None,
            file_ids: FxHashMap::default(),
        }
    }
}

impl Imported {
    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty() && self.rows.is_empty()
    }

    /// The same id for every spelling of one path.
    pub(crate) fn file_id(&mut self, written: &str) -> FileId {
        let path = normalised(written);
        *self.file_ids.entry(path.clone()).or_insert_with(|| {
            self.files.push(RecordedFile { path, ..RecordedFile::default() });
            FileId(self.files.len() as u32 - 1)
        })
    }

    /// Adds a row that no macro made, unless it is empty.
    pub(crate) fn add_row(&mut self, address: Address, len: u32, kind: MapKind, line: Line) {
        if len > 0 && line.number > 0 {
            let item = ItemFormat::BYTES;
            self.rows.push(MapEntry {
                address,
                len,
                kind,
                item,
                line,
                site: line,
                expansion: None,
            });
        }
    }

    /// For a tool that gives only lines: each row of a compiled file is a statement, and the first
    /// row of a line takes its breakpoint.
    pub(crate) fn add_statements_of(&mut self, is_compiled: impl Fn(FileId) -> bool) {
        let mut rows: Vec<_> = self.rows.iter().filter(|row| is_compiled(row.line.file)).collect();
        rows.sort_by_key(|row| row.address);
        let mut seen = FxHashSet::default();
        self.statements.extend(rows.into_iter().map(|&MapEntry { address, line, .. }| Statement {
            address,
            line,
            takes_breakpoint: seen.insert((address.section, line)),
        }));
    }

    /// The highest line number that each file has code or data on; 0 for a file with none.
    pub fn last_lines(&self) -> Vec<u32> {
        let mut last = vec![0; self.files.len()];
        let lines = self.rows.iter().flat_map(|row| [row.line, row.site]);
        for line in lines.chain(self.statements.iter().map(|statement| statement.line)) {
            last[line.file.index()] = line.number.max(last[line.file.index()]);
        }
        last
    }

    /// Moves each file's lines to the file that `to` gives, or forgets them. A row from a forgotten
    /// macro goes to the line that called it.
    pub fn move_lines(&mut self, to: impl Fn(FileId) -> Option<FileId>) {
        let moved = |line: Line| Some(Line { file: to(line.file)?, ..line });
        self.rows.retain_mut(|row| {
            let Some(site) = moved(row.site) else { return false };
            (row.line, row.site) = (moved(row.line).unwrap_or(site), site);
            true
        });
        self.statements.retain_mut(|it| moved(it.line).map(|line| it.line = line).is_some());
        for expansion in &mut self.expansions {
            expansion.line = moved(expansion.line).unwrap_or_default();
        }
        for symbol in &mut self.symbols {
            symbol.definition = symbol.definition.and_then(moved);
        }
    }
}

fn normalised(written: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for (index, part) in written.trim().split(['/', '\\']).enumerate() {
        match part {
            "." => {}
            "" if index > 0 => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, "" | "..")) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
