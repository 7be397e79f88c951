//! The program's symbols, with what each variable holds.

use std::sync::{Arc, Weak};

use egui::Ui;
use serde::{Deserialize, Serialize};

use super::{DebugContext, DebugRequest, links, table};
use crate::ide::{theme, widgets};
use trap15_debugger::{DebugSymbolKind, LoadedProgram, Radix, Session};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SymbolsPane {
    by_value: bool,
    #[serde(skip)]
    filter: String,
    /// The rows, as indexes of symbols, and the program they were made for.
    #[serde(skip)]
    rows: (Vec<usize>, Weak<LoadedProgram>),
}

impl SymbolsPane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &Arc<LoadedProgram>,
    ) {
        let is_edited = ui.horizontal(|ui| {
            ui.toggle_value(&mut self.by_value, "By value").changed()
                | widgets::search_field(ui, &mut self.filter, "Filter symbols").changed()
        });
        if is_edited.inner || !self.rows.1.ptr_eq(&Arc::downgrade(program)) {
            self.rows = (self.matching(program), Arc::downgrade(program));
        }
        let (palette, radix) = (theme::palette(ui), context.state.radix);
        let name_width = (ui.available_width() / super::value::character_width(ui)) as usize;
        let headings =
            [("Name", name_width.saturating_sub(24).clamp(10, 32)), ("Value", 8), ("Holds", 0)];
        table::show(ui, &headings, self.rows.0.len(), |mut row| {
            let symbol = &program.info.symbols.all()[self.rows.0[row.index()]];
            let (address, is_label) = (symbol.value, symbol.kind == DebugSymbolKind::Label);
            let is_loaded = symbol.section.is_none();
            let item = symbol.variable.filter(|_| is_loaded).map(|variable| variable.item);
            table::cell(
                &mut row,
                &symbol.name,
                if is_label { palette.syntax.label } else { palette.text },
            );
            let value = if !is_loaded {
                "not loaded".to_owned()
            } else if is_label {
                format!("${}", program.hex(address))
            } else {
                Radix::Signed.format(address, 32)
            };
            table::cell(&mut row, value, palette.muted);
            let content = item.and_then(|item| {
                let read = move |session: &mut Session| item.read(session.machine(), address);
                Some(radix.format(*context.runner.ask((address, item), read)?, item.bits()))
            });
            table::cell(&mut row, content.unwrap_or_default(), palette.text);

            let response = row.response();
            if let Some(definition) = symbol.definition.filter(|_| response.clicked()) {
                context.requests.push(DebugRequest::GoToSource(program.location(definition)));
            }
            if is_label && is_loaded {
                response.context_menu(|ui| match item {
                    Some(item) => {
                        links::memory_menu(ui, context, program, address, item.bytes.into())
                    }
                    None => links::code_menu(ui, context, program, address),
                });
            }
        });
    }

    fn matching(&self, program: &LoadedProgram) -> Vec<usize> {
        let (symbols, filter) = (program.info.symbols.all(), self.filter.trim().to_lowercase());
        let is_shown = |&index: &usize| symbols[index].name.to_lowercase().contains(&filter);
        let mut rows: Vec<usize> = (0..symbols.len()).filter(is_shown).collect();
        match self.by_value {
            true => rows.sort_by_key(|&index| {
                (symbols[index].kind != DebugSymbolKind::Label, symbols[index].value)
            }),
            false => rows.sort_by_cached_key(|&index| symbols[index].name.to_lowercase()),
        }
        rows
    }
}
