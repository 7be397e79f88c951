//! The symbols that one file defines, in their order.

use std::path::Path;

use trap15_asm::{FileId, Line, Span, Symbol, SymbolKind};

use super::Analysis;

#[derive(Clone, Debug)]
pub struct OutlineItem<'a> {
    pub symbol: &'a Symbol,
    /// The name at its definition.
    pub span: Span,
    /// A label or a macro reaches to the line before the next global name.
    pub last_line: u32,
    /// The local symbols on those lines. Those of an inner scope are children of its name.
    pub children: Vec<OutlineItem<'a>>,
}

/// A row of the outline as a list.
#[derive(Clone, Copy, Debug)]
pub struct OutlineRow<'a> {
    pub depth: usize,
    pub line: Line,
    pub subject: OutlineSubject<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum OutlineSubject<'a> {
    Symbol(&'a Symbol),
    /// A source that the line includes.
    Part(FileId),
}

impl OutlineItem<'_> {
    /// Whether it is a part of the program: a label, a macro, or a scope with names in it.
    pub fn is_place(&self) -> bool {
        matches!(self.symbol.kind, SymbolKind::Label | SymbolKind::Macro)
            || !self.children.is_empty()
    }

    /// Whether `other` is in the scope that this names, directly or not.
    fn encloses(&self, other: &Self) -> bool {
        let scope = &other.symbol.name[..other.symbol.scope_len];
        scope.strip_prefix(&self.symbol.name).is_some_and(|inner| inner.starts_with('.'))
    }

    fn adopt(&mut self, item: Self) {
        self.last_line = item.last_line;
        match self.children.last_mut().filter(|last| last.encloses(&item)) {
            Some(scope) => scope.adopt(item),
            None => self.children.push(item),
        }
    }
}

impl<'a> Analysis<'a> {
    /// The outline as a list, with the sources that the file includes in their places.
    pub fn outline_rows(&self, path: &Path) -> Vec<OutlineRow<'a>> {
        let Some(file) = self.assembly.file_id(path) else { return Vec::new() };
        let mut rows = self.rows_of_names(path);
        let part = |(number, part)| {
            // A part is in the scope of the name that follows it.
            let next = rows.get(rows.partition_point(|row| row.line.number <= number));
            let depth = next.map_or(0, |row| row.depth);
            OutlineRow { depth, line: Line { file, number }, subject: OutlineSubject::Part(part) }
        };
        let parts: Vec<_> = self.parts_of(file).into_iter().map(part).collect();
        rows.extend(parts);
        rows.sort_by_key(|row| row.line);
        rows
    }

    /// Names that are marked as local, such as `.loop`, would crowd out the routines, and so would
    /// constants: those are listed only in a file that has nothing else.
    fn rows_of_names(&self, path: &Path) -> Vec<OutlineRow<'a>> {
        let (outline, names) = (self.outline(path), &self.description().names);
        let has_places = outline.iter().any(OutlineItem::is_place);
        let mut waiting: Vec<_> = outline.iter().rev().map(|item| (0, item)).collect();
        let mut rows = Vec::new();
        while let Some((depth, item)) = waiting.pop() {
            let name = item.symbol.written_name();
            let is_marked =
                name.starts_with(names.local_prefixes) || name.ends_with(names.local_suffixes);
            if (item.is_place() || !has_places) && (depth == 0 || !is_marked) {
                let subject = OutlineSubject::Symbol(item.symbol);
                rows.push(OutlineRow { depth, line: item.span.line, subject });
                waiting.extend(item.children.iter().rev().map(|child| (depth + 1, child)));
            }
        }
        rows
    }

    pub fn outline(&self, path: &Path) -> Vec<OutlineItem<'a>> {
        let Some(file) = self.assembly.file_id(path) else { return Vec::new() };
        let item = |symbol: &'a Symbol| {
            let span = symbol.definition.filter(|span| span.line.file == file)?;
            Some(OutlineItem { symbol, span, last_line: span.line.number, children: Vec::new() })
        };
        let mut flat: Vec<_> = self.assembly.symbols.iter().filter_map(item).collect();
        flat.sort_by_key(|item| item.span);
        // Each call of a macro may define a label of its own at the same place.
        flat.dedup_by_key(|item| item.span);

        let mut items: Vec<OutlineItem> = Vec::new();
        let is_open = |item: &&mut OutlineItem| !item.symbol.is_local() && item.is_place();
        for item in flat {
            match items.last_mut().filter(|last| is_open(last) || last.encloses(&item)) {
                Some(parent) if item.symbol.is_local() => {
                    parent.adopt(item);
                }
                previous => {
                    if let Some(previous) = previous {
                        previous.last_line = previous.last_line.max(item.last_line - 1);
                    }
                    items.push(item);
                }
            }
        }
        if let Some(last) = items.last_mut().filter(is_open) {
            last.last_line =
                last.last_line.max(self.assembly.file(file).text.lines().count() as u32);
        }
        items
    }
}
