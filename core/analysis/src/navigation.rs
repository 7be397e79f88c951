//! From a name to its symbol, its definition and its uses.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use trap15_asm::{
    FileId, FileKind, Line, LineState, LocalScope, Span, Symbol, SymbolKind, TokenKind,
};

use super::{Analysis, Cursor};

fn spans_of(symbol: &Symbol) -> impl Iterator<Item = &Span> {
    symbol.definition.iter().chain(&symbol.uses)
}

impl<'a> Analysis<'a> {
    /// Whether two spellings can be the same name.
    pub(super) fn same_name(&self, one: &str, other: &str) -> bool {
        if self.description().names.case_sensitive {
            one == other
        } else {
            one.eq_ignore_ascii_case(other)
        }
    }

    /// The symbol under the cursor, and where its name lies in the line.
    pub fn symbol_at(&self, cursor: &Cursor) -> Option<(&'a Symbol, Range<usize>)> {
        let token = self.token_at(cursor).filter(|token| token.kind.is_name())?;
        let bytes = token.bytes;
        let (name, line) = (&cursor.text[bytes.clone()], self.line_of(cursor));
        let wants_macro = token.kind == TokenKind::MacroCall;
        let scope = line.and_then(|line| self.scope_at(line));
        // The smallest wins: known to be on this line, then of the right sort, then nearest.
        let distance = |symbol: &&Symbol| {
            let definition = symbol.definition.map(|span| span.line);
            let near = definition.zip(line).filter(|(one, other)| one.file == other.file);
            (
                !spans_of(symbol).any(|span| Some(span.line) == line),
                (symbol.kind == SymbolKind::Macro) != wants_macro,
                symbol.written_name() != name,
                symbol.is_local() && Some(&symbol.name[..symbol.scope_len]) != scope,
                near.map_or(u32::MAX, |(one, other)| one.number.abs_diff(other.number)),
            )
        };
        let symbols = self.assembly.symbols.iter();
        let namesakes = symbols.filter(|symbol| self.same_name(symbol.written_name(), name));
        Some((namesakes.min_by_key(distance)?, bytes))
    }

    /// The name of the scope whose local labels `line` most likely sees.
    pub(super) fn scope_at(&self, line: Line) -> Option<&'a str> {
        // A block outlasts global labels, so only its own labels tell where it is.
        let has_blocks = self.description().names.local_scope == LocalScope::Block;
        let above = self.assembly.symbols.iter().filter_map(|symbol| {
            let at = symbol.definition?.line;
            let counts = symbol.is_local() || !has_blocks && symbol.kind == SymbolKind::Label;
            (counts && at.file == line.file && at.number <= line.number).then_some((at, symbol))
        });
        let (_, last) = above.max_by_key(|&(at, _)| at)?;
        Some(if last.is_local() { &last.name[..last.scope_len] } else { &last.name })
    }

    /// Where the name under the cursor is defined; on an include, the start of that file.
    pub fn definition(&self, cursor: &Cursor) -> Option<Span> {
        self.included_file(cursor).or_else(|| self.symbol_at(cursor)?.0.definition)
    }

    /// Every place where the symbol's name is written, its definition included, in order. For a
    /// global name that takes in code that this build skipped.
    pub fn occurrences(&self, symbol: &Symbol) -> Vec<Span> {
        let mut spans: BTreeSet<Span> = spans_of(symbol).copied().collect();
        if !symbol.is_local() && !self.description().names.uses_include_skipped_code {
            let namesakes = self.assembly.symbols.iter().filter(|other| {
                !std::ptr::eq(*other, symbol) && self.same_name(&other.name, &symbol.name)
            });
            let taken: HashSet<_> = namesakes.flat_map(spans_of).collect();
            spans.extend(self.spellings(&symbol.name).into_iter().filter(|it| !taken.contains(it)));
        }
        spans.into_iter().collect()
    }

    /// Every token in the sources that spells this name.
    fn spellings(&self, name: &str) -> Vec<Span> {
        let dialect = self.assembly.dialect;
        let finder = memchr::memmem::Finder::new(&name.to_ascii_lowercase()).into_owned();
        let mut spans = Vec::new();
        let files = self.assembly.files.iter().zip(0..);
        for (file, id) in files.filter(|(file, _)| file.kind == FileKind::Source) {
            let (folded, mut state) = (file.text.to_ascii_lowercase(), LineState::default());
            for ((text, folded), number) in file.text.lines().zip(folded.lines()).zip(1..) {
                if finder.find(folded.as_bytes()).is_none() {
                    state = dialect.state_after(state, [text]);
                    continue;
                }
                let names = dialect
                    .scan_line(text, &mut state)
                    .into_iter()
                    .filter(|token| token.kind.is_name() && self.same_name(token.text(text), name));
                for bytes in names.map(|token| token.bytes) {
                    let line = Line { file: FileId(id), number };
                    spans.push(Span { line, start: bytes.start as u32, end: bytes.end as u32 });
                }
            }
        }
        spans
    }
}
