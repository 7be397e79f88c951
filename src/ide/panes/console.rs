//! All that the program has printed, including what has scrolled off its screen.

use std::ops::Range;
use std::sync::Arc;

use egui::{Align2, Context, Id, Label, RichText, ScrollArea, TextStyle, Ui, UiBuilder, vec2};

use super::guest_keys::{GuestKeys, KeyJoystick};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::{Command, Runner, View};

/// A program that never ends a line is shown in rows of this many bytes.
const LONGEST_ROW: usize = 400;

#[derive(Default)]
pub struct Console {
    text: Arc<str>,
    rows: Vec<Range<usize>>,
}

fn id() -> Id {
    Id::unique("console")
}

impl Console {
    pub fn has_focus(context: &Context) -> bool {
        context.memory(|memory| memory.has_focus(id()))
    }

    fn split_rows(&mut self) {
        self.rows.clear();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', self.text.as_bytes()).chain([self.text.len()]) {
            while end - start > LONGEST_ROW {
                let cut = self.text.floor_char_boundary(start + LONGEST_ROW);
                self.rows.push(std::mem::replace(&mut start, cut)..cut);
            }
            self.rows.push(std::mem::replace(&mut start, end + 1)..end);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View, runner: &Runner, keys: &mut GuestKeys) {
        if !Arc::ptr_eq(&self.text, &view.console) {
            self.text = view.console.clone();
            self.split_rows();
        }
        let rect = ui.available_rect_before_wrap();
        let pane = ui.interact(rect, id(), egui::Sense::focusable_noninteractive());
        pane.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Terminal, true, "Console output")
        });
        if view.is_running() && pane.contains_pointer() && ui.input(|i| i.pointer.primary_clicked())
        {
            pane.request_focus();
        }
        if pane.has_focus() {
            widgets::keep_focus(ui.ctx(), id());
        }
        let is_live = view.is_running() && pane.has_focus();
        if is_live {
            for event in keys.take(ui.ctx(), KeyJoystick::Off) {
                runner.send(Command::Input(event));
            }
        }
        if self.text.is_empty() && !is_live {
            return widgets::placeholder(
                ui,
                icon::CONSOLE,
                "What the program prints appears here.",
            );
        }

        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.text_style_height(&TextStyle::Monospace);
        let scroll = ScrollArea::both().auto_shrink(false).stick_to_bottom(true);
        scroll.show_rows(ui, height, self.rows.len(), |ui, rows| {
            for index in rows {
                let text = self.text[self.rows[index].clone()].replace('\t', "     ");
                let text = RichText::new(text.replace(char::is_control, "")).monospace();
                let row = ui.add(Label::new(text).extend().selectable(true)).rect;
                if is_live && index + 1 == self.rows.len() {
                    let caret = egui::Rect::from_min_size(row.right_top(), vec2(7.0, height));
                    ui.painter().rect_filled(caret, 0.0, theme::palette(ui).accent);
                }
            }
        });
        let corner = Align2::RIGHT_TOP.align_size_within_rect(vec2(36.0, 24.0), rect);
        let mut corner = ui.new_child(UiBuilder::new().max_rect(corner));
        if widgets::icon_button(&mut corner, icon::COPY, "Copy all").clicked() {
            ui.ctx().copy_text(self.text.to_string());
        }
    }
}
