//! Expressions that the user keeps an eye on.

use egui::Ui;
use serde::{Deserialize, Serialize};

use super::value::{self, Previous, code};
use super::{DebugContext, links, table};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::{Radix, Reading, Session};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WatchesPane {
    #[serde(skip)]
    typed: String,
    #[serde(skip)]
    previous: Previous<Vec<Option<u32>>>,
}

fn read(session: &mut Session, text: &str) -> Result<Reading, String> {
    session.read(text).map_err(|error| error.to_string())
}

impl WatchesPane {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        let width = ui.available_width();
        let field =
            widgets::text_field(ui, &mut self.typed, "Add a watch: score.w, d0.b, (a0).l", width);
        if widgets::submitted(&field) && !self.typed.trim().is_empty() {
            let text = std::mem::take(&mut self.typed).trim().to_owned();
            let program = context.view.program.as_ref();
            context.add_watch(program.map(|it| it.watch_expression(&text)).unwrap_or(text));
            field.request_focus();
        }

        let watches = context.state.watches.clone();
        let readings: Vec<_> = (watches.iter().cloned())
            .map(|text| context.runner.ask(text.clone(), move |session| read(session, &text)))
            .collect();
        let values = readings
            .iter()
            .map(|reading| Some(reading.as_ref()?.as_ref().as_ref().ok()?.value))
            .collect();
        let before = self.previous.update(context.view.progress.clock, &values);
        let (palette, radix, program) =
            (theme::palette(ui), context.state.radix, context.view.program.clone());
        let other = if radix == Radix::Hex { Radix::Signed } else { Radix::Hex };
        let longest = watches.iter().map(String::len).max().unwrap_or(0).clamp(8, 24);
        let headings = [("", 3), ("Watch", longest), ("Value", 0)];
        table::show(ui, &headings, watches.len(), |mut row| {
            let (index, text) = (row.index(), &watches[row.index()]);
            row.col(|ui| {
                ui.spacing_mut().button_padding = egui::vec2(2.0, 0.0);
                if widgets::icon_button(ui, icon::CLOSE, "Remove this watch").clicked() {
                    context.state.watches.retain(|watch| watch != text);
                }
            });
            table::cell(&mut row, text, palette.syntax.label);
            row.col(|ui| match readings[index].as_deref() {
                None => {}
                Some(Err(problem)) => {
                    drop(ui.colored_label(palette.error, problem).on_hover_text(problem))
                }
                Some(&Ok(Reading { value, bits, address })) => {
                    let is_changed =
                        before.get(index).is_some_and(|before| before.is_some_and(|b| b != value));
                    let shown = code(
                        radix.format(value, bits),
                        if is_changed { palette.changed } else { palette.text },
                    );
                    let (response, typed) = value::editable(ui, text, shown);
                    if let Some(typed) = typed {
                        context.assign(text.clone(), typed, radix);
                    }
                    if let Some((program, address)) = program.as_deref().zip(address) {
                        response.context_menu(|ui| {
                            links::memory_menu(ui, context, program, address, (bits / 8).into())
                        });
                    }
                    response.on_hover_ui(|ui| value::explain(ui, value, bits, program.as_deref()));
                    ui.label(code(other.format(value, bits), palette.muted));
                }
            });
        });
    }
}
