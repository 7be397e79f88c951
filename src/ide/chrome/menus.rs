//! The menu bar.

use egui::{MenuBar, Ui};

use crate::ide::actions::{self, Action, MENUS};
use crate::ide::layout::Pane;
use crate::ide::request::Request;
use crate::ide::theme::icon;
use crate::ide::widgets;
use crate::ide::workspace::Workspace;

pub fn show(ui: &mut Ui, workspace: &Workspace, requests: &mut Vec<Request>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        for menu in MENUS {
            ui.menu_button(menu.title, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                let groups = menu
                    .groups
                    .iter()
                    .map(|group| group.iter().map(|entry| entry.action).collect());
                let groups: Vec<Vec<Action>> = groups.collect();
                requests.extend(
                    actions::menu_items(ui, &groups, |action| workspace.can(action))
                        .map(Request::from),
                );
            });
            if menu.title == "View" {
                ui.menu_button("Panes", |ui| panes(ui, workspace, requests));
            }
        }
    });
}

fn panes(ui: &mut Ui, workspace: &Workspace, requests: &mut Vec<Request>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut items = |ui: &mut Ui, panes: Vec<Pane>| {
        for pane in panes {
            let tick = if workspace.tabs.dock.has(&pane) { icon::TICK } else { "" };
            let item = widgets::menu_item(pane.icon(), &pane.title()).shortcut_text(tick);
            if ui.add(item).accessible_name(format!("Show {}", pane.title())).clicked() {
                requests.push(Request::Show(pane));
            }
        }
    };
    let (common, panels) = workspace.available_panes();
    items(ui, common);
    ui.separator();
    ui.menu_button(format!("{} chips and viewers", workspace.model.project.target.title()), |ui| {
        if panels.is_empty() {
            ui.weak("Run or step to see these.");
        }
        items(ui, panels);
    });
}
