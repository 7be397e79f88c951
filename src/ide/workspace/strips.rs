//! The questions above the panes. They are strips rather than dialogs, so that a key meant for a
//! game or the editor cannot answer one.

use egui::Ui;
use trap15_debugger::Goal;

use super::Workspace;
use crate::ide::run::AfterStart;
use crate::ide::theme::{self, icon};
use crate::ide::widgets;

impl Workspace {
    /// About something that the running program was refused.
    pub(super) fn ask_permission(&mut self, ui: &mut Ui) {
        let Some(permission) = self.run.refusals.first().cloned() else { return };
        let text = format!(
            "{}  The program was refused something. {}",
            icon::PERMISSION,
            permission.question()
        );
        let (refuses, allows) = widgets::banner(ui, theme::palette(ui).warning, &text, |ui| {
            (ui.button("Don't allow").clicked(), ui.button("Allow and restart").clicked())
        });
        if allows || refuses {
            self.run.refusals.retain(|other| *other != permission);
        }
        if allows {
            self.model.choices.permissions.grant(permission);
            self.start(AfterStart::Go(Goal::Run));
        }
    }

    /// About a binary include from outside the project, whose bytes would leave with the program.
    pub(super) fn ask_about_include(&mut self, ui: &mut Ui) {
        let refused =
            self.model.checker.main().into_iter().flat_map(|it| &it.build().refused_includes);
        let mut unanswered = refused.filter(|path| !self.panes.declined_includes.contains(*path));
        let Some(path) = unanswered.next().cloned() else { return };
        let text = format!(
            "{}  The source asks for the bytes of {}, which is outside the project. They would be \
             in all that you export.",
            icon::PERMISSION,
            path.display()
        );
        let (refuses, allows) = widgets::banner(ui, theme::palette(ui).warning, &text, |ui| {
            (ui.button("Don't allow").clicked(), ui.button("Allow its folder").clicked())
        });
        if allows {
            self.model.choices.settings.include_folders.extend(path.parent().map(Into::into));
            self.apply_settings();
        } else if refuses {
            self.panes.declined_includes.insert(path);
        }
    }
}
