//! The symbols that one file defines, in their order.

use std::path::Path;

use trap15_asm::{Span, Symbol, SymbolKind};

use super::Analysis;

#[derive(Clone, Debug)]
pub struct OutlineItem<'a> {
    pub symbol: &'a Symbol,
    /// The name at its definition.
    pub span: Span,
    /// A label or a macro reaches to the line before the next global name.
    pub last_line: u32,
    /// The local symbols on those lines.
    pub children: Vec<OutlineItem<'a>>,
}

impl<'a> Analysis<'a> {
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
        let is_open = |item: &&mut OutlineItem| {
            !item.symbol.is_local()
                && matches!(item.symbol.kind, SymbolKind::Label | SymbolKind::Macro)
        };
        for item in flat {
            match items.last_mut().filter(is_open) {
                Some(parent) if item.symbol.is_local() => {
                    parent.last_line = item.last_line;
                    parent.children.push(item);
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
