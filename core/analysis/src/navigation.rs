//! From a name to its symbol, its definition and its uses.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use trap15_asm::{Dialect, FileId, FileKind, Line, Span, Symbol, SymbolKind};

use super::{Analysis, Cursor, Token, TokenKind, tokens};

/// The part of a token that could be a symbol's name: without a size, or the `+` of a macro call.
fn name_in(dialect: Dialect, line: &str, token: &Token) -> Option<Range<usize>> {
    if !matches!(token.kind, TokenKind::Label | TokenKind::Symbol | TokenKind::MacroCall) {
        return None;
    }
    let Range { start, end } = token.bytes;
    Some(match (dialect, &line.as_bytes()[start..end]) {
        (Dialect::Acme, [b'+', ..]) => start + 1..end,
        (Dialect::Acme, _) => start..end,
        (_, [_, .., b'.', size]) if b"bwlsBWLS".contains(size) => start..end - 2,
        _ => start..end,
    })
}

fn spans_of(symbol: &Symbol) -> impl Iterator<Item = &Span> {
    symbol.definition.iter().chain(&symbol.uses)
}

impl<'a> Analysis<'a> {
    /// Whether two spellings can be the same name. AmigaOS sources mix cases too.
    pub(super) fn same_name(&self, one: &str, other: &str) -> bool {
        if self.assembly.dialect == Dialect::Acme {
            one == other
        } else {
            one.eq_ignore_ascii_case(other)
        }
    }

    /// The symbol under the cursor, and where its name lies in the line.
    pub fn symbol_at(&self, cursor: &Cursor) -> Option<(&'a Symbol, Range<usize>)> {
        let token = self.token_at(cursor)?;
        let bytes = name_in(self.assembly.dialect, cursor.text, &token)?;
        let (name, line) = (&cursor.text[bytes.clone()], self.line_of(cursor));
        let wants_macro = token.kind == TokenKind::MacroCall;
        let scope = line.and_then(|line| self.scope_at(line));
        // The smallest wins: known to be on this line, then of the right sort, then nearest.
        let remoteness = |symbol: &&Symbol| {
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
        Some((namesakes.min_by_key(remoteness)?, bytes))
    }

    /// The name of the scope whose local labels `line` most likely sees.
    pub(super) fn scope_at(&self, line: Line) -> Option<&'a str> {
        // An ACME zone outlasts global labels, so only its own labels tell where it is.
        let zoned = self.assembly.dialect == Dialect::Acme;
        let above = self.assembly.symbols.iter().filter_map(|symbol| {
            let at = symbol.definition?.line;
            let counts = symbol.is_local() || !zoned && symbol.kind == SymbolKind::Label;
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
        // The ACME assembler reads skipped code by itself.
        if !symbol.is_local() && self.assembly.dialect != Dialect::Acme {
            let namesakes = self.assembly.symbols.iter().filter(|other| {
                !std::ptr::eq(*other, symbol) && self.same_name(&other.name, &symbol.name)
            });
            let taken: HashSet<_> = namesakes.flat_map(spans_of).collect();
            spans.extend(self.spellings(&symbol.name).into_iter().filter(|it| !taken.contains(it)));
        }
        spans.into_iter().collect()
    }

    fn spellings(&self, name: &str) -> Vec<Span> {
        let dialect = self.assembly.dialect;
        let finder = memchr::memmem::Finder::new(&name.to_ascii_lowercase()).into_owned();
        let mut spans = Vec::new();
        let files = self.assembly.files.iter().zip(0..);
        for (file, id) in files.filter(|(file, _)| file.kind == FileKind::Source) {
            let folded = file.text.to_ascii_lowercase();
            for ((text, folded), number) in file.text.lines().zip(folded.lines()).zip(1..) {
                if finder.find(folded.as_bytes()).is_none() {
                    continue;
                }
                let tokens = tokens(dialect, text);
                let is_file_name = tokens.iter().any(|token| {
                    let word = &folded[token.bytes.clone()];
                    token.kind == TokenKind::Directive && word.starts_with("inc")
                });
                let names = tokens.iter().filter_map(|token| name_in(dialect, text, token));
                for bytes in names
                    .filter(|bytes| !is_file_name && self.same_name(&text[bytes.clone()], name))
                {
                    let line = Line { file: FileId(id), number };
                    spans.push(Span { line, start: bytes.start as u32, end: bytes.end as u32 });
                }
            }
        }
        spans
    }
}
