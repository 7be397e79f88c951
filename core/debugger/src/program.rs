//! The running program's source and symbols, at the addresses where it was loaded.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use trap15_asm::{Assembly, Line, MapEntry, MapKind, Symbol, SymbolKind};
use trap15_machine::Processor;

use super::{Expression, ExpressionError, size_suffix};
use trap15_project::Build;

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: PathBuf,
    /// Counted from 1.
    pub line: u32,
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.path.file_name().unwrap_or_default().display(), self.line)
    }
}

#[derive(Debug)]
pub struct Program {
    pub build: Arc<Build>,
    /// The build's assembly, with every address absolute once the loader has placed it.
    pub assembly: Arc<Assembly>,
    pub(super) section_addresses: Option<Vec<u32>>,
    /// Indexes of the labels, by address.
    labels: OnceLock<Vec<usize>>,
    /// Indexes of the symbols that have values, by their names in lower case.
    names: OnceLock<FxHashMap<String, Vec<usize>>>,
    /// Where each line of each file starts.
    line_starts: Vec<OnceLock<Vec<usize>>>,
}

impl Program {
    pub fn new(build: Arc<Build>, section_addresses: Option<Vec<u32>>) -> Self {
        let mut assembly = build.assembly.clone();
        if let Some(addresses) = &section_addresses
            && !assembly.program.sections().is_empty()
        {
            Arc::make_mut(&mut assembly).relocate(addresses);
        }
        let line_starts = vec![OnceLock::new(); assembly.files.len()];
        Self {
            build,
            assembly,
            section_addresses,
            labels: OnceLock::new(),
            names: OnceLock::new(),
            line_starts,
        }
    }

    pub fn processor(&self) -> Processor {
        self.build.project.target.processor()
    }

    /// The SHA-256 of the program's bytes and their addresses.
    pub(super) fn fingerprint(&self) -> [u8; 32] {
        let mut hash = Sha256::new_with_prefix(self.build.file.as_deref().unwrap_or_default());
        for segment in self.assembly.program.segments() {
            hash.update(segment.address.to_be_bytes());
            hash.update(&segment.bytes);
        }
        hash.finalize().into()
    }

    /// Hex with as many digits as this processor's addresses have.
    pub fn hex(&self, address: u32) -> String {
        let processor = self.processor();
        format!("{:01$X}", address & processor.last_address(), processor.address_digits())
    }

    /// The statement that made the byte at `address`.
    pub fn entry_at(&self, address: u32) -> Option<&MapEntry> {
        self.assembly.map.at(address & self.processor().last_address())
    }

    pub fn location(&self, line: Line) -> Location {
        Location { path: self.assembly.file(line.file).path.clone(), line: line.number }
    }

    /// The line to show for an address: inside a macro, its body; at a macro's start, its call.
    pub fn line_of(&self, address: u32) -> Option<Line> {
        let entry = self.entry_at(address)?;
        Some(if self.starts_macro(entry) { entry.site } else { entry.line })
    }

    pub fn locate(&self, address: u32) -> Option<Location> {
        self.line_of(address).map(|line| self.location(line))
    }

    /// Whether `entry` is the first thing that a macro call made.
    pub(super) fn starts_macro(&self, entry: &MapEntry) -> bool {
        entry.site != entry.line && self.assembly.map.on_line(entry.site).next() == Some(entry)
    }

    pub(super) fn text_of(&self, path: &Path) -> Option<&str> {
        Some(&self.assembly.file(self.assembly.file_id(path)?).text)
    }

    pub fn line_text(&self, line: Line) -> &str {
        let text = &self.assembly.file(line.file).text;
        let starts = self.line_starts[line.file.index()].get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        let start = starts.get((line.number as usize).wrapping_sub(1));
        start.and_then(|&start| text[start..].lines().next()).unwrap_or_default()
    }

    /// Where a breakpoint on this line belongs: the first line from there on that has code, and
    /// that line's first instruction each time it was assembled.
    pub fn code_from(&self, path: &Path, line: u32) -> Option<(u32, Vec<u32>)> {
        let map = &self.assembly.map;
        let line = map.next_code_line(Line { file: self.assembly.file_id(path)?, number: line })?;
        let starts = map.statement_starts(line).into_iter().filter(|start| start.section.is_none());
        Some((line.number, starts.map(|start| start.offset).collect()))
    }

    /// Whether the source says that an instruction begins at `address`; `None` outside the source.
    pub fn is_instruction(&self, address: u32) -> Option<bool> {
        let entry = self.entry_at(address)?;
        Some(entry.kind == MapKind::Code && entry.address.offset == address)
    }

    /// As [`Assembly::symbol`], but with an index, since a script may ask millions of times.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        let symbols = &self.assembly.symbols;
        let names = self.names.get_or_init(|| {
            let mut names = FxHashMap::<_, Vec<_>>::default();
            for (index, symbol) in
                symbols.iter().enumerate().filter(|(_, it)| it.kind != SymbolKind::Macro)
            {
                names.entry(symbol.name.to_ascii_lowercase()).or_default().push(index);
            }
            names
        });
        let namesakes = names.get(&name.to_ascii_lowercase())?.iter().map(|&index| &symbols[index]);
        namesakes.min_by_key(|symbol| symbol.name != name)
    }

    /// If `name` labels data, the size of one item of it: 1, 2 or 4 bytes.
    pub fn variable_size(&self, name: &str) -> Option<u32> {
        let label = self.symbol(name).filter(|symbol| symbol.kind == SymbolKind::Label)?;
        let entry = self.entry_at(label.value).filter(|entry| entry.kind != MapKind::Code)?;
        let directive_size = |word: &str| match word.to_lowercase().as_str() {
            "dc.l" | "ds.l" | "dcb.l" | "!32" => Some(4),
            "dc" | "ds" | "dc.w" | "ds.w" | "dcb.w" | "!word" | "!wo" | "!16" => Some(2),
            "dc.b" | "ds.b" | "dcb.b" => Some(1),
            _ => None,
        };
        Some(
            self.line_text(entry.line)
                .split([' ', '\t', ':'])
                .find_map(directive_size)
                .unwrap_or(1),
        )
    }

    /// The expression that watches `name`. For a variable that is its content, not its address.
    pub fn watch_expression(&self, name: &str) -> String {
        format!("{name}{}", self.variable_size(name).map_or("", size_suffix))
    }

    /// A line's text without its indentation, for a narrow column.
    pub fn line_summary(&self, line: Line) -> String {
        self.line_text(line).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Where the program's data begins.
    pub fn first_variable(&self) -> Option<u32> {
        let is_data =
            |entry: &&MapEntry| entry.kind != MapKind::Code && entry.address.section.is_none();
        self.assembly.map.entries().iter().find(is_data).map(|entry| entry.address.offset)
    }

    /// The nearest label at or before `address`; of several in one place, a global one.
    pub fn label_before(&self, address: u32) -> Option<&Symbol> {
        let symbols = &self.assembly.symbols;
        let labels = self.labels.get_or_init(|| {
            let is_placed = |s: &Symbol| s.kind == SymbolKind::Label && s.section.is_none();
            let mut labels: Vec<_> =
                (0..symbols.len()).filter(|&i| is_placed(&symbols[i])).collect();
            labels.sort_by_key(|&index| (symbols[index].value, !symbols[index].is_local()));
            labels
        });
        let count = labels.partition_point(|&index| symbols[index].value <= address);
        Some(&symbols[labels[count.checked_sub(1)?]])
    }

    pub fn label_at(&self, address: u32) -> Option<String> {
        let label = self.label_before(address).filter(|label| label.value == address);
        label.map(|label| label.name.clone())
    }

    /// An address as `label`, `label+4` or, outside the program, in hex.
    pub fn describe(&self, address: u32) -> String {
        match self.label_before(address) {
            Some(label) if label.value == address => label.name.clone(),
            Some(label) if self.entry_at(address).is_some() => {
                format!("{}+{}", label.name, address - label.value)
            }
            _ => format!("${}", self.hex(address)),
        }
    }

    /// Reads an expression over this program's registers and symbols.
    pub fn parse(&self, text: &str) -> Result<Expression, ExpressionError> {
        let symbol = |name: &str| {
            let symbol = self.symbol(name).filter(|symbol| symbol.section.is_none())?;
            Some(match symbol.kind {
                SymbolKind::Label => i64::from(symbol.value),
                _ => i64::from(symbol.value.cast_signed()),
            })
        };
        Expression::parse(text, self.processor(), &symbol)
    }
}
