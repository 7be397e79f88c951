//! The dialogs that belong to no one project, and what follows from each answer.

use std::path::Path;
use std::task::Poll;

use egui::ViewportCommand;

use super::Ide;
use super::opening::Opening;
use crate::ide::actions::AppAction;
use crate::ide::dialogs::{
    self, Choice, CommandPalette, Field, KeysDialog, Picker, ProjectSettings, SettingsRequest,
};
use crate::ide::gallery::Template;
use crate::ide::host::FileRequest;
use crate::ide::project::{Choices, OpenProject};
use crate::ide::request::Request;
use crate::ide::{folders, theme, widgets};

pub(super) enum Dialog {
    Message {
        title: String,
        text: String,
    },
    Palette(CommandPalette<Request>),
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
    Unsaved(Leaving),
    Keys(KeysDialog),
    About,
}

/// A way of leaving the open project.
#[derive(Clone)]
pub(super) enum Leaving {
    Quit,
    Open(Box<Opening>),
}

impl Ide {
    pub(super) fn ask_to_leave(&mut self, leaving: Leaving) {
        match &self.workspace {
            Some(workspace) if !workspace.unsaved_files().is_empty() => {
                self.dialog = Some(Dialog::Unsaved(leaving))
            }
            _ => self.leave(leaving),
        }
    }

    fn leave(&mut self, leaving: Leaving) {
        if let Some(workspace) = &mut self.workspace {
            workspace.end_frame();
        }
        match leaving {
            Leaving::Open(opening) => self.open_project(&opening),
            Leaving::Quit => {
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
                .for_each(|workspace| workspace.tabs.focus_editor());
        }
    }

    fn ask(&mut self, dialog: &mut Dialog, requests: &mut Vec<Request>) -> Poll<()> {
        let context = &self.context.clone();
        match dialog {
            Dialog::Message { title, text } => dialogs::tell(context, title, text).map(drop),
            Dialog::Keys(keys) => keys.show(context, &mut self.preferences.keys).map(drop),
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
                match template.create(
                    &**self.host.files(),
                    Path::new(folder.trim()),
                    name.text.trim(),
                ) {
                    Ok(main) => requests.push(Request::OpenProject(main)),
                    Err(error) => *problem = Some(format!("Cannot create it: {error}.")),
                }
                if requests.is_empty() { Poll::Pending } else { Poll::Ready(()) }
            }
            Dialog::Settings(before) => self.ask_settings(before.as_deref()),
            Dialog::AddFile(picker, purpose) => picker.show(context).map(|path| {
                self.perform(AppAction::Settings);
                if let Some((workspace, path)) = self.workspace.as_mut().zip(path) {
                    purpose.fulfil(&mut workspace.model.choices.settings, path);
                }
            }),
            Dialog::Unsaved(leaving) => self.ask_to_save(leaving),
        }
    }

    fn ask_settings(&mut self, before: Option<&Choices>) -> Poll<()> {
        let project = self.workspace.as_mut().map(|open| &mut open.model).map(
            |OpenProject { project, choices, .. }| ProjectSettings {
                project,
                chosen: &mut choices.settings,
                permissions: &mut choices.permissions,
                allowed_command: &mut choices.allowed_command,
            },
        );
        dialogs::settings(&self.context, &mut self.preferences, project).map(|wanted| {
            let Some(workspace) = &mut self.workspace else { return };
            workspace.apply_settings();
            if before
                .is_some_and(|before| before.permissions != workspace.model.choices.permissions)
            {
                // The program may be using a permission that has been taken back.
                workspace.run.stop();
            }
            let request = FileRequest::open("Add a file", workspace.model.project.source_folder());
            self.dialog = wanted.map(|purpose| {
                Dialog::AddFile(
                    Picker::new(&self.host, request, self.preferences.system_dialogs),
                    purpose,
                )
            });
        })
    }

    fn ask_to_save(&mut self, leaving: &Leaving) -> Poll<()> {
        let Some(workspace) = &mut self.workspace else { return Poll::Ready(()) };
        let names: Vec<_> =
            workspace.unsaved_files().iter().map(|path| folders::file_name(path)).collect();
        let text = format!("There is unsaved work in {}.", names.join(", "));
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
            self.leave(leaving.clone());
        } else {
            self.gallery = None;
        }
        Poll::Ready(())
    }
}
