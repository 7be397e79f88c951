//! A file's outline in the protocol's terms.

use lsp_types::{DocumentSymbol, Position, Range};
use trap15_asm::{Line, SymbolKind};

use super::convert::{Spans, whole};
use trap15_analysis::OutlineItem;

pub fn document_symbols(spans: &mut Spans, items: &[OutlineItem]) -> Vec<DocumentSymbol> {
    let symbol = |item: &OutlineItem| {
        let selection_range = spans.range(item.span);
        let end = spans.range(whole(Line { number: item.last_line, ..item.span.line })).end;
        #[expect(deprecated, reason = "the field must be given")]
        DocumentSymbol {
            name: item.symbol.written_name().into(),
            detail: None,
            kind: match item.symbol.kind {
                SymbolKind::Label => lsp_types::SymbolKind::FUNCTION,
                SymbolKind::Constant => lsp_types::SymbolKind::CONSTANT,
                SymbolKind::Variable | SymbolKind::Registers | SymbolKind::Valueless => {
                    lsp_types::SymbolKind::VARIABLE
                }
                SymbolKind::Macro => lsp_types::SymbolKind::METHOD,
            },
            tags: None,
            deprecated: None,
            range: Range::new(Position::new(selection_range.start.line, 0), end),
            selection_range,
            children: Some(document_symbols(spans, &item.children)).filter(|it| !it.is_empty()),
        }
    };
    items.iter().map(symbol).collect()
}
