//! What the docking library's tab bars lack: a button to maximise, a list of the tabs that do not
//! fit, and an active tab that is always in view.

use std::collections::BTreeMap;

use egui::{Align, Layout, Popup, Rangef, Rect, Ui, UiBuilder, vec2};
use egui_dock::DockState;

use super::{Pane, Tab};
use crate::ide::actions::{Action, GoAction};
use crate::ide::request::Request;
use crate::ide::theme::icon;
use crate::ide::widgets;

pub(super) const HEIGHT: f32 = 27.0;
/// Kept clear of tabs, at the right of each bar.
pub(super) const BUTTONS_WIDTH: i8 = 48;

#[derive(Default)]
pub struct TabBars {
    /// Where each tab was drawn in this frame, by its number.
    drawn: BTreeMap<u64, Rangef>,
    /// All the tabs of each bar that cannot show them all, by the number of its active one.
    crowded: BTreeMap<u64, Vec<(u64, String)>>,
}

impl TabBars {
    pub fn note_tab(&mut self, tab: &Tab, place: Rect) {
        self.drawn.insert(tab.number, place.x_range());
    }

    /// Call with the `ui` of an active tab's pane, before anything is drawn in it.
    pub fn show_buttons(&self, ui: &mut Ui, tab: &Tab, is_maximised: bool) -> Option<Request> {
        let corner = ui.clip_rect().right_top();
        let place = Rect::from_min_max(corner - vec2(BUTTONS_WIDTH.into(), HEIGHT), corner);
        let layout = Layout::right_to_left(Align::Center);
        let ui =
            &mut ui.new_child(UiBuilder::new().id_salt("tab bar").max_rect(place).layout(layout));
        ui.set_clip_rect(place);
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding = vec2(4.0, 2.0);
        ui.visuals_mut().widgets.inactive.fg_stroke.color = ui.visuals().weak_text_color();

        let key = Action::Go(GoAction::Maximise).key_name(ui.ctx());
        let (symbol, name) = match &tab.pane {
            _ if is_maximised => (icon::RESTORE, format!("Restore the panes ({key})")),
            Pane::File(_) => (icon::MAXIMISE, format!("Maximise the editor ({key})")),
            pane => (icon::MAXIMISE, format!("Maximise {} ({key})", pane.title())),
        };
        let toggles = widgets::icon_button(ui, symbol, &name).clicked();
        let mut request = toggles.then_some(Request::Maximise(tab.number));
        if let Some(tabs) = self.crowded.get(&tab.number) {
            Popup::menu(&widgets::icon_button(ui, icon::DOWN, "All tabs")).show(|ui| {
                for (number, title) in tabs {
                    if ui.selectable_label(*number == tab.number, title).clicked() {
                        request = Some(Request::ShowTab(*number));
                    }
                }
            });
        }
        request
    }

    /// Call once the dock has been drawn.
    pub fn end_frame(&mut self, ui: &Ui, dock: &mut DockState<Tab>) {
        let drawn = std::mem::take(&mut self.drawn);
        let was_crowded = std::mem::take(&mut self.crowded);
        let pointer = ui.input(|input| input.pointer.clone());
        // A group that has just been made has no place yet.
        for (_, leaf) in dock.iter_leaves_mut().filter(|(_, leaf)| leaf.rect.is_finite()) {
            let place = |tab: &Tab| drawn.get(&tab.number).copied();
            let Some(active) = leaf.tabs.get(leaf.active.0) else { continue };
            let room = Rangef::new(leaf.rect.left(), leaf.rect.right() - f32::from(BUTTONS_WIDTH));
            if leaf.tabs.iter().filter_map(place).map(Rangef::span).sum::<f32>() <= room.span() {
                continue;
            }
            let titles = leaf.tabs.iter().map(|tab| (tab.number, tab.pane.title()));
            self.crowded.insert(active.number, titles.collect());

            // With the pointer on the bar, the user may be scrolling it or dragging a tab.
            let bar = leaf.rect.with_max_y(leaf.rect.top() + HEIGHT);
            let is_in_use = pointer.hover_pos().is_some_and(|at| bar.contains(at))
                && was_crowded.contains_key(&active.number);
            let Some(tab) = place(active).filter(|_| !is_in_use && !pointer.any_down()) else {
                continue;
            };
            let shift = (room.max - tab.max).min(0.0).max(room.min - tab.min);
            if shift.abs() > 1.0 {
                leaf.scroll += shift;
                ui.ctx().request_repaint();
            }
        }
        if !self.crowded.keys().eq(was_crowded.keys()) {
            ui.ctx().request_repaint();
        }
    }
}
