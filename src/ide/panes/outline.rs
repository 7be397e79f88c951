//! The labels, macros and included sources of the file in front.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use egui::Ui;
use trap15_analysis::{OutlineRow, OutlineSubject};
use trap15_asm::{Line, SymbolKind};

use crate::ide::documents::Document;
use crate::ide::editor::symbol_badge;
use crate::ide::folders;
use crate::ide::request::{Jump, Request, TextVersion};
use crate::ide::source::TrackedProgram;
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};
use trap15_debugger::LoadedProgram;

#[derive(Default)]
pub struct Outline {
    made_from: (Weak<LoadedProgram>, PathBuf),
    items: Vec<Item>,
}

struct Item {
    depth: usize,
    name: String,
    /// `None` for an included source.
    kind: Option<SymbolKind>,
    line: u32,
    leads_to: Line,
}

impl Item {
    fn new(OutlineRow { depth, line, subject }: OutlineRow, program: &LoadedProgram) -> Self {
        let (name, kind, leads_to) = match subject {
            OutlineSubject::Symbol(it) => (it.written_name().into(), Some(it.kind), line),
            OutlineSubject::Part(file) => {
                let start = Line { file, number: 1 };
                (folders::file_name(&program.location(start).path), None, start)
            }
        };
        Self { depth, name, kind, line: line.number, leads_to }
    }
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
            let items = tracked.analysis().outline_rows(&document.path).into_iter();
            self.items = items.map(|it| Item::new(it, &tracked.program)).collect();
        }
        if self.items.is_empty() {
            return empty(ui);
        }
        let caret =
            tracked.line_near(document, document.buffer.caret_line()).map_or(0, |line| line.number);
        let passed = self.items.partition_point(|item| item.line <= caret);
        widgets::list(ui, self.items.len(), |ui, index| {
            let (Item { depth, name, kind, leads_to, .. }, palette) =
                (&self.items[index], theme::palette(ui));
            let (symbol, colour) = kind.map_or((icon::FILE_CODE, palette.muted), |kind| {
                symbol_badge(kind, &palette.syntax)
            });
            if ListRow::new(name)
                .icon(symbol, colour)
                .depth(*depth)
                .selected(index + 1 == passed)
                .show(ui)
                .clicked()
            {
                let jump = Jump::new(TextVersion::Checked, tracked.program.location(*leads_to));
                requests.push(Request::Jump(jump));
            }
        });
    }
}
