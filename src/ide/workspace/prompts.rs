//! The questions that a project puts to the user, and what follows from each answer.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::task::Poll;

use anyhow::Context as _;
use egui::Context;

use super::Workspace;
use super::disks::DiskChange;
use super::export::Export;
use super::rename::Rename;
use crate::ide::debug::Content;
use crate::ide::dialogs::{self, Field, Pick, Picker, on};
use crate::ide::folders;
use crate::ide::preferences::Preferences;
use crate::native::disk;
use trap15_debugger::Goal;

pub(super) enum Prompt {
    Message { title: String, text: String },
    CloseUnsaved(PathBuf),
    Overwrite(PathBuf),
    Unencodable { path: PathBuf, problem: String },
    NotSaved { path: PathBuf, problem: String },
    WhichProgram { path: PathBuf, goal: Option<Goal> },
    NewFile(Field),
    RenameEntry(PathBuf, Field),
    DeleteEntry(PathBuf),
    Rename(Rename),
    Export,
    ChangeDisk,
    Pick(Picker, Purpose),
}

/// What a file is being picked for.
pub(super) enum Purpose {
    SaveAs(PathBuf),
    Export(Export),
    LoadState,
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
        } else if matches!(prompt, Prompt::Pick(_, Purpose::Guest(_) | Purpose::Disk(_))) {
            self.panes.screen.focus();
        } else if self.prompt.is_none() && !matches!(prompt, Prompt::WhichProgram { .. }) {
            self.focus_editor();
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
                    (titled("Save", path) + "?", "It has text that is not on disk.");
                on(
                    dialogs::ask(context, &title, text, &[("Save", true), ("Don't save", false)]),
                    |saves| {
                        if !saves {
                            self.discard(path);
                        }
                        if !saves || self.save(path) {
                            self.close_file(path);
                        }
                    },
                )
            }
            Prompt::Overwrite(path) => {
                let text = "Something else changed it on disk while you were editing it.";
                let choices = [("Save mine as…", false), ("Overwrite it", true)];
                on(
                    dialogs::ask(
                        context,
                        &titled("There are two versions of", path),
                        text,
                        &choices,
                    ),
                    |overwrites| match self.documents.get_mut(path).filter(|_| overwrites) {
                        Some(document) => {
                            document.keep_own_version();
                            self.save(path);
                        }
                        None => self.pick_new_name(path, preferences),
                    },
                )
            }
            Prompt::Unencodable { path, problem } => {
                let text = format!(
                    "Nothing was written, because {problem}. Remove it, or change the file to UTF-8."
                );
                on(
                    dialogs::ask(
                        context,
                        &titled("Cannot save", path),
                        &text,
                        &[("Save as UTF-8", ())],
                    ),
                    |()| {
                        if let Some(document) = self.documents.get_mut(path) {
                            document.format.encoding = encoding_rs::UTF_8;
                        }
                        self.save(path);
                    },
                )
            }
            Prompt::NotSaved { path, problem } => {
                let text = format!(
                    "{}: {problem}.\nNothing on disk was changed, and your text is still here.",
                    path.display()
                );
                let answer = dialogs::ask(
                    context,
                    &titled("Cannot save", path),
                    &text,
                    &[("Save elsewhere…", ())],
                );
                on(answer, |()| self.pick_new_name(path, preferences))
            }
            Prompt::WhichProgram { path, goal } => {
                let (this, main) = (titled("Run", path), titled("Run", &self.project.main));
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
                        self.start(goal.take());
                    },
                )
            }
            Prompt::NewFile(field) => {
                let place = format!("In {}", self.project.folder().display());
                on(ask_name(context, "New file", &place, field, "Create"), |name| {
                    let created = self.create_file(&name);
                    self.complain_of(format!("Cannot create {name}"), created);
                })
            }
            Prompt::RenameEntry(path, field) => {
                let text = "Sources that name it are not changed.";
                on(ask_name(context, &titled("Rename", path), text, field, "Rename"), |name| {
                    let renamed = self.rename_entry(path, &name);
                    self.complain_of(titled("Cannot rename", path), renamed);
                })
            }
            Prompt::DeleteEntry(path) => {
                let what = if path.is_dir() { "The folder and all that is in it" } else { "It" };
                let answer =
                    dialogs::modal(context, &(titled("Delete", path) + "?"), 460.0, |ui| {
                        ui.label(format!(
                            "{what} will be gone for good, and not in the recycle bin."
                        ));
                        dialogs::buttons(ui, &[("Keep it", false), ("Delete it", true)], None)
                    });
                on(answer, |deletes| {
                    let deleted = if deletes { self.delete_entry(path) } else { Ok(()) };
                    self.complain_of(titled("Cannot delete", path), deleted);
                })
            }
            Prompt::Rename(rename) => self.rename(context, rename),
            Prompt::Export => on(self.choose_export(context), |export| {
                self.pick_output(
                    "Export",
                    export.extension(),
                    Purpose::Export(export),
                    preferences,
                );
            }),
            Prompt::ChangeDisk => on(self.choose_disk_change(context), |change| match change {
                DiskChange::Eject(drive) => self.change_disk(drive, None),
                DiskChange::Insert(drive) => {
                    let pick = Pick::open("Insert a disk", self.project.folder()).only("adf");
                    self.pick(pick, Purpose::Disk(drive), preferences);
                }
            }),
            Prompt::Pick(picker, purpose) => {
                on(picker.show(context), |path| self.use_picked(purpose, disk().real_path(&path)))
            }
        }
    }

    fn use_picked(&mut self, purpose: &Purpose, path: PathBuf) {
        match purpose {
            Purpose::SaveAs(old) => {
                let saved = self.save_as(old, &path);
                self.complain_of(format!("Cannot save {}", folders::file_name(&path)), saved);
            }
            Purpose::Export(export) => self.export(*export, path),
            Purpose::FromSession(content) => {
                let content = content.clone();
                self.run.runner.perform(move |session| {
                    let saved = disk().save(&path, &content(session)?);
                    saved.with_context(|| format!("Cannot save {}", path.display()))?;
                    Ok(format!("Saved {}", path.display()))
                });
            }
            Purpose::LoadState => self.load_state(path),
            Purpose::Disk(drive) => self.change_disk(*drive, Some(path)),
            Purpose::Guest(reply) => drop(reply.send(Some(path))),
        }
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
