//! The questions that a project puts to the user, and what follows from each answer.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::task::Poll;

use anyhow::Result;
use egui::Context;
use trap15_machine::Event;
use trap15_project::read_disk;

use super::Workspace;
use super::choosers::{DiskChange, choose_disk_change, choose_export};
use super::rename::Rename;
use super::saving::SaveObstacle;
use crate::ide::debug::Content;
use crate::ide::dialogs::{self, Field, Picker, on};
use crate::ide::folders;
use crate::ide::host::FileRequest;
use crate::ide::preferences::Preferences;
use crate::ide::project::ExportKind;
use crate::ide::run::AfterStart;
use crate::ide::task::Task;

pub(super) enum Prompt {
    Message {
        title: String,
        text: String,
    },
    CloseUnsaved(PathBuf),
    NotSaved(PathBuf, SaveObstacle),
    WhichProgram {
        path: PathBuf,
        then: AfterStart,
    },
    /// Each with the folder that it goes in.
    NewFile(PathBuf, Field),
    NewFolder(PathBuf, Field),
    RenameEntry(PathBuf, Field),
    DeleteEntry(PathBuf),
    /// With the reason why it could not be moved there.
    NoTrash(PathBuf, String),
    Rename(Rename),
    Export {
        crunch: bool,
    },
    ChangeDisk,
    Pick(Picker, Purpose),
}

/// What a file is being picked for.
pub(super) enum Purpose {
    SaveAs(PathBuf),
    Export(ExportKind),
    HandIn,
    /// The file, which may still be in the making.
    Gif(Cell<Option<Task<Result<Vec<u8>>>>>),
    LoadState,
    OpenData,
    CopyInto(PathBuf),
    /// For the drive with this index.
    Disk(u8),
    FromSession(Content),
    /// The program asked. Dropping the sender tells it that the user cancelled.
    Guest(Sender<Option<PathBuf>>),
}

impl Workspace {
    pub fn is_asking(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn show_prompt(&mut self, context: &Context, preferences: &Preferences) {
        let Some(mut prompt) = self.prompt.take() else { return };
        if self.ask(context, &mut prompt, preferences).is_pending() {
            self.prompt.get_or_insert(prompt);
            return;
        }
        // What follows from the answer is drawn in the next frame.
        context.request_repaint();
        if matches!(prompt, Prompt::Pick(_, Purpose::Guest(_) | Purpose::Disk(_))) {
            self.panes.screen.focus();
        } else if self.prompt.is_none() && !matches!(prompt, Prompt::WhichProgram { .. }) {
            self.tabs.focus_editor();
        }
    }

    fn ask(
        &mut self,
        context: &Context,
        prompt: &mut Prompt,
        preferences: &Preferences,
    ) -> Poll<()> {
        let titled = |verb: &str, path: &Path| format!("{verb} {}", folders::file_name(path));
        match prompt {
            Prompt::Message { title, text } => on(dialogs::tell(context, title, text), |()| ()),
            Prompt::CloseUnsaved(path) => {
                let (title, text) =
                    (titled("Save", path) + "?", "It has edits that are not on disk.");
                on(
                    dialogs::ask(context, &title, text, &[("Save", true), ("Don't save", false)]),
                    |saves| {
                        if !saves {
                            self.discard(path);
                        }
                        if !saves || self.save(path, None) {
                            self.close_file(path);
                        }
                    },
                )
            }
            Prompt::NotSaved(path, obstacle) => {
                self.ask_about_save(context, path, obstacle, preferences)
            }
            Prompt::WhichProgram { path, then } => {
                let (this, main) = (titled("Run", path), titled("Run", &self.model.project.main));
                let text = format!("{} is not part of the main program.", folders::file_name(path));
                on(
                    dialogs::ask(
                        context,
                        "Which program?",
                        &text,
                        &[(&this, true), (&main, false)],
                    ),
                    |switches| {
                        if switches {
                            self.switch_main(path);
                        }
                        self.start(then.clone());
                    },
                )
            }
            Prompt::NewFile(folder, field) => {
                let place = format!("In {}", folder.display());
                on(ask_name(context, "New file", &place, field, "Create"), |name| {
                    let created = self.model.create_file(folder, &name);
                    created.iter().for_each(|path| self.open_tab(path));
                    self.follow_addition(&name, created);
                })
            }
            Prompt::NewFolder(folder, field) => {
                let place = format!("In {}", folder.display());
                on(ask_name(context, "New folder", &place, field, "Create"), |name| {
                    let created = self.model.create_folder(folder, &name);
                    self.follow_addition(&name, created);
                })
            }
            Prompt::RenameEntry(path, field) => {
                let text = "Sources that name it are not changed.";
                on(ask_name(context, &titled("Rename", path), text, field, "Rename"), |name| {
                    let renamed = self.rename_entry(path, &name);
                    self.report_failure(titled("Cannot rename", path), renamed);
                })
            }
            Prompt::DeleteEntry(path) => {
                let (files, name) = (self.host.files().clone(), folders::file_name(path));
                let text = match files.is_folder(path) {
                    true => "The folder and all that is in it go to the trash.",
                    false => "It goes to the trash.",
                };
                let title = format!("Delete {name}?");
                on(
                    dialogs::confirm(context, &title, text, "Keep it", "Delete it"),
                    |()| match files.trash(path) {
                        Ok(()) => self.follow_deletion(path, format!("Moved {name} to the trash")),
                        Err(why) => {
                            self.prompt = Some(Prompt::NoTrash(path.clone(), why.to_string()))
                        }
                    },
                )
            }
            Prompt::NoTrash(path, why) => {
                let title = titled("The trash does not take", path);
                let text =
                    format!("{why}\nIt can only be deleted for good, which cannot be undone.");
                on(
                    dialogs::confirm(context, &title, &text, "Keep it", "Delete it for good"),
                    |()| {
                        let deleted = self.host.files().remove(path);
                        let deleted =
                            deleted.map(|()| self.follow_deletion(path, titled("Deleted", path)));
                        self.report_failure(
                            titled("Cannot delete", path),
                            deleted.map_err(Into::into),
                        );
                    },
                )
            }
            Prompt::Rename(rename) => self.rename(context, rename),
            Prompt::Export { crunch } => {
                on(choose_export(context, &self.model.project, crunch), |export| {
                    self.pick_output(
                        "Export",
                        export.extension(),
                        Purpose::Export(export),
                        preferences,
                    );
                })
            }
            Prompt::ChangeDisk => {
                on(choose_disk_change(context, &self.run.view.drives), |change| match change {
                    DiskChange::Eject(drive) => self.change_disk(drive, None),
                    DiskChange::Insert(drive) => {
                        let project = &self.model.project;
                        let disks = project.target.formats().iter().filter(|it| it.is_disk());
                        let request = FileRequest {
                            extensions: disks.map(|it| it.extension().into()).collect(),
                            ..FileRequest::open("Insert a disk", project.folder())
                        };
                        self.pick(request, Purpose::Disk(drive), preferences);
                    }
                })
            }
            Prompt::Pick(picker, purpose) => {
                on(picker.show(context), |path| self.use_picked(purpose, path))
            }
        }
    }

    fn use_picked(&mut self, purpose: &Purpose, path: PathBuf) {
        // An output keeps the name that was given, so that the writer sees any link in it.
        let real = self.host.files().real_path(&path);
        match purpose {
            Purpose::SaveAs(old) => {
                let saved = self.save_as(old, &real);
                self.report_failure(format!("Cannot save {}", folders::file_name(&path)), saved);
            }
            Purpose::Export(export) => self.exports.push_back(self.model.export(*export, path)),
            Purpose::HandIn => self.exports.push_back(self.model.hand_in(path)),
            Purpose::Gif(file) => {
                self.exports.extend(file.take().map(|file| self.model.save_when_made(file, path)));
            }
            Purpose::FromSession(content) => {
                let content = content.clone();
                self.run.runner.perform(move |session| {
                    let bytes = content(session)?;
                    session.program().build.outputs().write(&path, &bytes)?;
                    Ok(format!("Saved {}", path.display()))
                });
            }
            Purpose::OpenData => {
                let opened = self.open_data(real);
                self.report_failure(format!("Cannot load {}", folders::file_name(&path)), opened);
            }
            Purpose::CopyInto(folder) => {
                let copied = self.model.copy_into(folder, &path);
                self.follow_addition(&folders::file_name(&path), copied);
            }
            Purpose::LoadState => self.load_state(real),
            Purpose::Disk(drive) => self.change_disk(*drive, Some(real)),
            Purpose::Guest(answer) => drop(answer.send(Some(real))),
        }
    }

    /// Without an image, the drive is emptied.
    fn change_disk(&self, drive: u8, image: Option<PathBuf>) {
        let files = self.host.files().clone();
        self.run.runner.perform(move |session| {
            let read = |path| read_disk(&*files, session.machine().description(), path);
            let disk = image.as_deref().map(read).transpose()?;
            session.apply(Event::Disk { drive, disk });
            let inserted = |path: PathBuf| format!("Inserted {}", folders::file_name(&path));
            Ok(image.map_or("Ejected the disk".into(), inserted))
        });
    }
}

fn ask_name(
    context: &Context,
    title: &str,
    text: &str,
    field: &mut Field,
    verb: &str,
) -> dialogs::Answer<String> {
    let answer = dialogs::modal(context, title, 420.0, |ui| {
        ui.weak(text);
        field.show(ui, "File name");
        dialogs::buttons(ui, &[(verb, ())], Some("Cancel"))
    });
    answer.map(|chosen| chosen.map(|()| field.text.trim().to_owned()))
}
