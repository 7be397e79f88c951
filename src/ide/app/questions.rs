//! The dialogs that belong to no one project, and what follows from each answer.

use std::path::{Path, PathBuf};
use std::task::Poll;

use egui::ViewportCommand;

use super::Ide;
use crate::ide::actions::AppAction;
use crate::ide::dialogs::{
    self, Choice, Field, Palette, Pick, Picker, ProjectSettings, SettingsRequest,
};
use crate::ide::gallery::Template;
use crate::ide::request::Request;
use crate::ide::workspace::{Choices, Workspace};
use crate::ide::{folders, theme, widgets};
use trap15_project::Settings;

pub(super) enum Dialog {
    Message {
        title: String,
        text: String,
    },
    Palette(Palette<Request>),
    Open(Picker),
    NewProject {
        template: Template,
        name: Field,
        folder: String,
        problem: Option<String>,
    },
    /// With the project's choices as they were when it opened.
    Settings(Option<Box<Choices>>),
    AddFile(Picker, SettingsRequest),
    Unsaved(Departure),
    Shortcuts,
    About,
}

/// A way of leaving the open project.
#[derive(Clone)]
pub(super) enum Departure {
    Quit,
    Open(PathBuf),
}

impl Ide {
    pub(super) fn ask_to_leave(&mut self, departure: Departure) {
        match &self.workspace {
            Some(workspace) if !workspace.unsaved_files().is_empty() => {
                self.dialog = Some(Dialog::Unsaved(departure))
            }
            _ => self.leave(departure),
        }
    }

    fn leave(&mut self, departure: Departure) {
        if let Some(workspace) = &mut self.workspace {
            workspace.end_frame();
        }
        match departure {
            Departure::Open(path) => self.open_project(&path, &Settings::default()),
            Departure::Quit => {
                self.is_quitting = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn show_dialog(&mut self, requests: &mut Vec<Request>) {
        let Some(mut dialog) = self.dialog.take() else {
            if let Some(workspace) = &mut self.workspace {
                workspace.show_prompt(&self.context, &self.preferences);
            }
            return;
        };
        if self.ask(&mut dialog, requests).is_pending() {
            self.dialog.get_or_insert(dialog);
        } else {
            self.context.request_repaint();
            self.workspace
                .iter_mut()
                .filter(|_| self.dialog.is_none() && requests.is_empty())
                .for_each(Workspace::focus_editor);
        }
    }

    fn ask(&mut self, dialog: &mut Dialog, requests: &mut Vec<Request>) -> Poll<()> {
        let context = &self.context.clone();
        match dialog {
            Dialog::Message { title, text } => dialogs::tell(context, title, text).map(drop),
            Dialog::Shortcuts => dialogs::shortcuts(context).map(drop),
            Dialog::About => dialogs::about(context).map(drop),
            Dialog::Open(picker) => {
                picker.show(context).map(|path| requests.extend(path.map(Request::Open)))
            }
            Dialog::Palette(palette) => {
                let answer = palette.show(context, |scope| self.palette_items(scope));
                dialogs::on(answer, |choice| match (choice, &mut self.workspace) {
                    (Choice::Item(request), _) => requests.push(request),
                    (Choice::Line(line), Some(workspace)) => workspace.go_to_line(line),
                    (Choice::Line(_), None) => {}
                })
            }
            Dialog::NewProject { template, name, folder, problem } => {
                let answer = dialogs::modal(context, "New project", 460.0, |ui| {
                    ui.weak("Name");
                    name.show(ui, "Project name");
                    ui.weak("Its folder goes in");
                    widgets::text_field(ui, folder, "Parent folder", f32::INFINITY);
                    problem.as_ref().inspect(|problem| {
                        drop(ui.colored_label(theme::palette(ui).error, *problem))
                    });
                    dialogs::buttons(ui, &[("Create", ())], Some("Cancel"))
                });
                let Poll::Ready(Some(())) = answer else { return answer.map(drop) };
                match template.create(Path::new(folder.trim()), name.text.trim()) {
                    Ok(main) => requests.push(Request::OpenProject(main)),
                    Err(error) => *problem = Some(format!("Cannot create it: {error}.")),
                }
                if requests.is_empty() { Poll::Pending } else { Poll::Ready(()) }
            }
            Dialog::Settings(before) => self.ask_settings(before.as_deref()),
            Dialog::AddFile(picker, purpose) => picker.show(context).map(|path| {
                self.perform(AppAction::Settings);
                if let Some((workspace, path)) = self.workspace.as_mut().zip(path) {
                    purpose.fulfil(&mut workspace.choices.settings, path);
                }
            }),
            Dialog::Unsaved(departure) => self.ask_to_save(departure),
        }
    }

    fn ask_settings(&mut self, before: Option<&Choices>) -> Poll<()> {
        let project =
            self.workspace.as_mut().map(|Workspace { project, choices, .. }| ProjectSettings {
                project,
                chosen: &mut choices.settings,
                permissions: &mut choices.permissions,
            });
        dialogs::settings(&self.context, &mut self.preferences, project).map(|request| {
            let Some(workspace) = &mut self.workspace else { return };
            workspace.apply_settings();
            if before.is_some_and(|before| before.permissions != workspace.choices.permissions) {
                workspace.withdraw_permissions();
            }
            let pick = Pick::open("Add a file", workspace.project.folder());
            self.dialog = request.map(|purpose| {
                Dialog::AddFile(Picker::new(pick, self.preferences.system_dialogs), purpose)
            });
        })
    }

    fn ask_to_save(&mut self, departure: &Departure) -> Poll<()> {
        let Some(workspace) = &mut self.workspace else { return Poll::Ready(()) };
        let names: Vec<_> =
            workspace.unsaved_files().iter().map(|path| folders::file_name(path)).collect();
        let text = format!("There is unsaved text in {}.", names.join(", "));
        let answer = dialogs::ask(
            &self.context,
            "Save your changes?",
            &text,
            &[("Save", true), ("Don't save", false)],
        );
        let Poll::Ready(Some(saves)) = answer else { return answer.map(drop) };
        if !saves {
            workspace.discard_all();
        }
        if workspace.save_all() {
            self.leave(departure.clone());
        } else {
            self.gallery = None;
        }
        Poll::Ready(())
    }
}
