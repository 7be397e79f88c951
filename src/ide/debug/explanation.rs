//! The next instruction in words, its machine code in fields, and why the flags are as they are.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, FontId, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use trap15_debugger::{CodeField, Explanation, LoadedProgram, Runner, Session, View};

use super::DebugContext;
use super::value::code;
use crate::ide::theme::{self, icon};
use crate::ide::widgets;

/// From this width on, the flags stand beside the other sentences.
const TWO_COLUMNS: f32 = 560.0;
const FIELD_PADDING: egui::Vec2 = vec2(5.0, 2.0);

/// `None` unless the program stands before an instruction that it can go on with.
pub fn next_instruction(runner: &mut Runner, view: &View) -> Option<Arc<Explanation>> {
    if view.is_running() || view.has_ended() {
        return None;
    }
    runner.ask((), Session::explain)
}

pub(super) fn show(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram) {
    let Some(told) = next_instruction(context.runner, context.view) else {
        return widgets::placeholder(ui, icon::INFO, "Step to have each instruction explained");
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal_wrapped(|ui| {
            ui.label(code(&told.instruction, theme::palette(ui).current));
            ui.label(theme::bold(&told.summary));
        });
        show_code_fields(ui, &told.code, program.processor().word_size());
        let details = |ui: &mut Ui| {
            told.details.iter().for_each(|sentence| drop(ui.label(sentence)));
            sentences(ui, "Afterwards", &told.flag_reasons());
        };
        let present_flags = |ui: &mut Ui| {
            if let Some(earlier) = &told.flags_set_by {
                let title = format!("The flags now, from {}", earlier.instruction);
                sentences(ui, &title, &earlier.flag_reasons());
            }
        };
        if ui.available_width() < TWO_COLUMNS || told.flags_set_by.is_none() {
            details(ui);
            return present_flags(ui);
        }
        ui.columns(2, |columns| {
            columns[0].vertical(details);
            columns[1].vertical(present_flags);
        });
    });
}

fn sentences(ui: &mut Ui, title: &str, sentences: &[String]) {
    if !sentences.is_empty() {
        ui.label(RichText::new(title).small().weak());
        sentences.iter().for_each(|sentence| drop(ui.label(sentence)));
    }
}

/// Each field as a box with its name, its bits and their meaning. A gap follows each word.
pub fn show_code_fields(ui: &mut Ui, fields: &[CodeField], word_size: usize) {
    let palette = theme::palette(ui);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 3.0);
        let mut bits = 0;
        for field in fields {
            let colour = if field.name == "operation" {
                palette.syntax.instruction
            } else {
                palette.syntax.register
            };
            let mut job = LayoutJob { halign: Align::Center, ..LayoutJob::default() };
            for (text, font, colour) in [
                (format!("{}\n", field.name), FontId::proportional(10.5), palette.muted),
                (format!("{}\n", field.binary()), FontId::monospace(12.5), colour),
                (field.meaning.clone(), FontId::proportional(11.5), palette.text),
            ] {
                job.append(&text, 0.0, TextFormat::simple(font, colour));
            }
            let galley = ui.painter().layout_job(job);
            let (rect, response) =
                ui.allocate_exact_size(galley.size() + 2.0 * FIELD_PADDING, Sense::hover());
            ui.painter().rect_filled(rect, 3.0, palette.sunken);
            let top = pos2(rect.center().x, rect.top() + FIELD_PADDING.y);
            ui.painter().galley(top, galley, palette.text);
            response.widget_info(|| {
                let text = format!("{} {}: {}", field.name, field.binary(), field.meaning);
                WidgetInfo::labeled(Role::Label, true, text)
            });
            bits += usize::from(field.width);
            if bits % (8 * word_size) == 0 {
                ui.add_space(8.0);
            }
        }
    });
}
