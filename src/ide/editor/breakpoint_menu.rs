//! Sets a line's breakpoint, with its condition, hit count and log message.

use std::path::Path;

use egui::{Id, Key, Popup, PopupCloseBehavior, Pos2, Ui};

use crate::ide::breakpoints::Breakpoints;
use crate::ide::theme::{self, icon};
use crate::ide::{debug, widgets};
use trap15_debugger::{Breakpoint, View};

pub(super) struct BreakpointMenu {
    line: usize,
    corner: Pos2,
    /// What is shown while the line has no breakpoint. Changing it sets it.
    draft: Breakpoint,
}

impl BreakpointMenu {
    pub fn new(path: &Path, line: usize, corner: Pos2) -> Self {
        Self { line, corner, draft: Breakpoints::on_line(path, line) }
    }

    /// Returns whether it stays open.
    pub fn show(
        &mut self,
        ui: &Ui,
        path: &Path,
        breakpoints: &mut Breakpoints,
        view: &View,
    ) -> bool {
        let mut is_open = true;
        let popup =
            Popup::new(Id::unique("breakpoint menu"), ui.ctx().clone(), self.corner, ui.layer_id());
        let popup =
            popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).open_bool(&mut is_open);
        let frame = egui::Frame::popup(ui.style()).inner_margin(12);
        popup.frame(frame).show(|ui| {
            ui.set_width(340.0);
            ui.label(theme::bold(format!("Breakpoint at line {}", self.line + 1)));
            ui.add_space(2.0);
            match breakpoints.index_at(path, self.line) {
                Some(index) => existing(ui, breakpoints, index, view),
                None => {
                    let before = self.draft.clone();
                    debug::breakpoint_settings(ui, &mut self.draft);
                    let is_set = widgets::primary_button(ui, "Set breakpoint").clicked();
                    if is_set || self.draft != before {
                        breakpoints.list.push(self.draft.clone());
                    }
                    if is_set {
                        ui.close();
                    }
                }
            }
            if ui.input(|input| input.key_pressed(Key::Enter)) {
                ui.close();
            }
        });
        is_open
    }
}

fn existing(ui: &mut Ui, breakpoints: &mut Breakpoints, index: usize, view: &View) {
    debug::breakpoint_settings(ui, &mut breakpoints.list[index]);
    let status = view.breakpoints.get(index);
    ui.horizontal(|ui| {
        if widgets::primary_button(ui, "Done").clicked() {
            ui.close();
        }
        ui.checkbox(&mut breakpoints.list[index].enabled, "Enabled");
        if ui.button(format!("{}  Remove", icon::REMOVE)).clicked() {
            breakpoints.list.remove(index);
            ui.close();
        }
        status.inspect(|status| drop(ui.weak(widgets::count(status.hits as usize, "hit"))));
    });
    if let Some(problem) = status.and_then(|status| status.problem.as_ref()) {
        ui.colored_label(theme::palette(ui).warning, problem);
    }
}
