//! Expressions, arrays, strings and structures that the user keeps an eye on.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Label, Sense, Ui};
use serde::{Deserialize, Serialize};

use super::value::{self, Previous, code};
use super::{DebugContext, links, table};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::{Radix, Reading, Session, WatchContent, WatchRow};

const HINT: &str = "Add a watch: score, d0.b, 16(a6).w, a0 as string";
/// In characters: that of each level, and the room for the arrow that opens a row.
const INDENT: usize = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WatchesPane {
    #[serde(skip)]
    typed: String,
    /// The paths of the rows whose parts show.
    #[serde(skip)]
    open: BTreeSet<String>,
    /// By the rows' paths.
    #[serde(skip)]
    previous: Previous<BTreeMap<String, WatchContent>>,
}

impl WatchesPane {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        let width = ui.available_width();
        let field = widgets::text_field(ui, &mut self.typed, HINT, width);
        if widgets::submitted(&field) && !self.typed.trim().is_empty() {
            let text = std::mem::take(&mut self.typed).trim().to_owned();
            let program = context.view.program.as_ref();
            context.add_watch(program.map(|it| it.watch_expression(&text)).unwrap_or(text));
            field.request_focus();
        }

        let rows = self.rows(context);
        let contents = rows.iter().map(|row| (row.path.clone(), row.content.clone())).collect();
        let before = self.previous.update(context.view.progress.clock, &contents);
        let longest = rows.iter().map(|row| row.name.len() + INDENT * (row.depth + 1)).max();
        let headings = [("", 3), ("Watch", longest.unwrap_or(0).clamp(8, 26)), ("Value", 0)];
        table::show(ui, &headings, rows.len(), |mut cells| {
            let row = &rows[cells.index()];
            cells.col(|ui| {
                ui.spacing_mut().button_padding = egui::vec2(2.0, 0.0);
                if row.depth == 0
                    && widgets::icon_button(ui, icon::CLOSE, "Remove this watch").clicked()
                {
                    context.state.watches.retain(|watch| watch.trim() != row.path);
                }
            });
            cells.col(|ui| show_name(ui, row, &mut self.open));
            let is_changed = before.get(&row.path).is_some_and(|old| row.content.differs_from(old));
            cells.col(|ui| show_content(ui, context, row, is_changed));
        });
    }

    fn rows(&self, context: &mut DebugContext) -> Vec<WatchRow> {
        let (radix, mut rows) = (context.state.radix, Vec::new());
        for text in context.state.watches.clone() {
            let is_own = |path: &&String| path.starts_with(text.trim());
            let open: BTreeSet<_> = self.open.iter().filter(is_own).cloned().collect();
            let unanswered = WatchRow::whole(&text, WatchContent::Nothing);
            let key = (text.clone(), open.clone(), radix);
            let read = move |session: &mut Session| session.watch(&text, &open, radix);
            rows.extend(context.runner.ask(key, read).map_or(vec![unanswered], |it| it.to_vec()));
        }
        rows
    }
}

fn show_name(ui: &mut Ui, row: &WatchRow, open: &mut BTreeSet<String>) {
    let (palette, step) = (theme::palette(ui), value::character_width(ui) * INDENT as f32);
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.add_space(step * row.depth as f32);
    let (rect, arrow) = ui.allocate_exact_size(egui::vec2(step, table::ROW_HEIGHT), Sense::click());
    let colour = if row.depth == 0 { palette.syntax.label } else { palette.muted };
    let name = ui.add(Label::new(code(&row.name, colour)).sense(Sense::click()).truncate());
    if !row.content.has_parts() {
        return;
    }
    let is_open = open.contains(&row.path);
    let (symbol, verb) = if is_open { (icon::DOWN, "Close") } else { (icon::RIGHT, "Open") };
    let font = egui::FontId::proportional(11.0);
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, symbol, font, palette.muted);
    arrow.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{verb} {}", row.path))
    });
    if (arrow.clicked() || name.clicked()) && !open.remove(&row.path) {
        open.insert(row.path.clone());
    }
}

fn show_content(ui: &mut Ui, context: &mut DebugContext, row: &WatchRow, is_changed: bool) {
    let (palette, radix) = (theme::palette(ui), context.state.radix);
    let colour = if is_changed { palette.changed } else { palette.text };
    let program = context.view.program.clone();
    let (response, place) = match &row.content {
        WatchContent::Nothing => return,
        WatchContent::Problem(problem) => {
            return drop(ui.colored_label(palette.error, problem).on_hover_text(problem));
        }
        WatchContent::Group { address, length, preview } => {
            let label = Label::new(code(preview, colour)).sense(Sense::click()).truncate();
            (ui.add(label), Some((*address, *length)))
        }
        WatchContent::Number { reading: Reading { value, bits, address }, target } => {
            let shown = code(radix.format(*value, *bits), colour);
            let (response, typed) = value::editable(ui, &row.path, shown);
            if let Some(typed) = typed {
                context.assign(target.clone(), typed, radix);
            }
            let other = if radix == Radix::Hex { Radix::Signed } else { Radix::Hex };
            ui.label(code(other.format(*value, *bits), palette.muted));
            let response =
                response.on_hover_ui(|ui| value::explain(ui, *value, *bits, program.as_deref()));
            (response, address.map(|address| (address, (bits / 8).into())))
        }
    };
    if let Some((program, (address, length))) = program.as_deref().zip(place) {
        response.context_menu(|ui| links::memory_menu(ui, context, program, address, length));
    }
}
