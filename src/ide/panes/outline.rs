//! The labels and macros of the file in front.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use egui::Ui;
use trap15_asm::{Span, SymbolKind};

use crate::ide::documents::Document;
use crate::ide::editor::symbol_badge;
use crate::ide::request::{Jump, Request, TextVersion};
use crate::ide::source::TrackedProgram;
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};
use trap15_debugger::LoadedProgram;

#[derive(Default)]
pub struct Outline {
    made_from: (Weak<LoadedProgram>, PathBuf),
    items: Vec<(usize, String, SymbolKind, Span)>,
}

impl Outline {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        source: Option<(&TrackedProgram, &Document)>,
        requests: &mut Vec<Request>,
    ) {
        let empty = |ui: &mut Ui| widgets::placeholder(ui, icon::OUTLINE, "No labels here.");
        let Some((tracked, document)) = source else { return empty(ui) };
        let program = Arc::downgrade(&tracked.program);
        if !self.made_from.0.ptr_eq(&program) || self.made_from.1 != document.path {
            self.made_from = (program, document.path.clone());
            let items = tracked.analysis().landmarks(&document.path).into_iter();
            self.items = items
                .map(|(depth, symbol, span)| {
                    (depth, symbol.written_name().into(), symbol.kind, span)
                })
                .collect();
        }
        if self.items.is_empty() {
            return empty(ui);
        }
        let caret =
            tracked.line_near(document, document.buffer.caret_line()).map_or(0, |line| line.number);
        let passed = self.items.partition_point(|(.., span)| span.line.number <= caret);
        widgets::list(ui, self.items.len(), |ui, index| {
            let (depth, name, kind, span) = &self.items[index];
            let (symbol, colour) = symbol_badge(*kind, &theme::palette(ui).syntax);
            if ListRow::new(name)
                .icon(symbol, colour)
                .depth(*depth)
                .selected(index + 1 == passed)
                .show(ui)
                .clicked()
            {
                let jump = Jump::new(TextVersion::Checked, tracked.program.location(span.line));
                requests.push(Request::Jump(jump));
            }
        });
    }
}
