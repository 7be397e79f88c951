//! Saving documents, and what is asked when that cannot simply be done.

use std::path::{Path, PathBuf};
use std::task::Poll;

use anyhow::Result;
use egui::Context;
use encoding_rs::{Encoding, UTF_8};
use trap15_asm::Severity;
use trap15_project::{ConversionEffect, LegacyEncoding, PROJECT_FILE, TextError};

use super::Workspace;
use super::prompts::Prompt;
use crate::ide::dialogs::{self, on};
use crate::ide::documents::SaveError;
use crate::ide::folders;
use crate::ide::preferences::Preferences;
use crate::ide::task::Task;

/// Why a file has not been saved yet.
pub(super) enum SaveObstacle {
    /// The file has changed on disk.
    Conflict,
    /// The text has a character that the file's encoding cannot hold.
    Unencodable(String),
    /// The user chose UTF-8, and it is being found out what that does to the program.
    TryingConversion(Task<ConversionEffect>),
    RiskyConversion(ConversionEffect),
    WriteFailed(String),
}

impl Workspace {
    /// Returns whether it was saved. If not, the user is being told why.
    pub(super) fn save(&mut self, path: &Path, convert_to: Option<&'static Encoding>) -> bool {
        let files = &**self.host.files();
        let outcome = match self.model.documents.get_mut(path) {
            Some(document) => document.save(files, convert_to),
            None if self.assets.is_unsaved(path) => self.assets.save(path),
            None => return true,
        };
        let obstacle = match outcome {
            Ok(()) => {
                self.run.file_saved(path);
                self.building.want();
                self.set_status(Severity::Note, format!("Saved {}", folders::file_name(path)));
                return true;
            }
            Err(SaveError::Conflict) => SaveObstacle::Conflict,
            Err(SaveError::Text(error @ TextError::Unencodable { .. })) => {
                SaveObstacle::Unencodable(error.to_string())
            }
            Err(_) if path.parent().is_some_and(|folder| !files.is_folder(folder)) => {
                SaveObstacle::WriteFailed("its folder is gone".to_owned())
            }
            Err(error) => SaveObstacle::WriteFailed(error.to_string()),
        };
        self.prompt = Some(Prompt::NotSaved(path.to_owned(), obstacle));
        self.show_file(path);
        false
    }

    /// Returns whether everything was saved.
    pub fn save_all(&mut self) -> bool {
        self.unsaved_files().iter().all(|path| self.save(path, None))
    }

    pub fn discard_all(&mut self) {
        self.unsaved_files().iter().for_each(|path| self.discard(path));
        self.end_frame();
    }

    pub(super) fn discard(&mut self, path: &Path) {
        self.model.documents.discard(path);
        self.assets.close(path);
    }

    pub fn unsaved_files(&self) -> Vec<PathBuf> {
        let texts = self.model.documents.unsaved().map(|document| &document.path);
        texts.chain(self.assets.unsaved()).cloned().collect()
    }

    pub(super) fn save_as(&mut self, old: &Path, new: &Path) -> Result<()> {
        if new == old {
            self.save(old, None);
            return Ok(());
        }
        match self.assets.drawing(old) {
            Some(_) => self.assets.save_copy(old, new)?,
            None => self.model.save_copy(old, new)?,
        }
        self.run.file_saved(new);
        self.discard(old);
        self.tabs.dock.replace_file(new, None);
        self.tabs.dock.replace_file(old, Some(new.to_owned()));
        self.open_tab(new);
        if old == self.model.project.main {
            self.switch_main(new);
        }
        self.set_status(Severity::Note, format!("Saved {}", new.display()));
        Ok(())
    }

    /// Reads the files that are not Unicode in another encoding. Their bytes stay as they are.
    pub(super) fn set_encoding(&mut self, encoding: LegacyEncoding) {
        let name = encoding.name();
        let reopened = self.model.choose_encoding(encoding).and_then(|()| self.model.reread());
        let reopened = reopened.map(|project| {
            self.set_project(project);
            self.set_status(
                Severity::Note,
                format!("Reopened as {name}, which {PROJECT_FILE} remembers"),
            );
        });
        self.report_failure(format!("Cannot reopen as {name}"), reopened);
    }

    pub(super) fn ask_about_save(
        &mut self,
        context: &Context,
        path: &Path,
        obstacle: &SaveObstacle,
        preferences: &Preferences,
    ) -> Poll<()> {
        let name = folders::file_name(path);
        let cannot_save = format!("Cannot save {name}");
        let next = |obstacle| Some(Prompt::NotSaved(path.to_owned(), obstacle));
        match obstacle {
            SaveObstacle::Conflict => {
                let title = format!("There are two versions of {name}");
                let text = "Something else changed it on disk while you were editing it.";
                let choices = [("Save mine as…", false), ("Overwrite it", true)];
                on(dialogs::ask(context, &title, text, &choices), |overwrites| {
                    if !overwrites {
                        return self.pick_new_name(path, preferences);
                    }
                    match self.model.documents.get_mut(path) {
                        Some(document) => document.keep_own_version(),
                        None => self.assets.keep_own_version(path),
                    }
                    self.save(path, None);
                })
            }
            SaveObstacle::Unencodable(problem) => {
                let text = format!(
                    "Nothing was written, because {problem}. Remove it, or change the file to UTF-8."
                );
                on(dialogs::ask(context, &cannot_save, &text, &[("Save as UTF-8", ())]), |()| {
                    self.prompt =
                        next(SaveObstacle::TryingConversion(self.model.try_conversion(path)));
                })
            }
            SaveObstacle::TryingConversion(task) => {
                let Poll::Ready(effect) = task.poll() else {
                    let text = "Checking that the program stays the same…";
                    return dialogs::ask::<()>(context, &cannot_save, text, &[]).map(drop);
                };
                match effect.unwrap_or(ConversionEffect::Unknown) {
                    ConversionEffect::SameProgram => drop(self.save(path, Some(UTF_8))),
                    effect => self.prompt = next(SaveObstacle::RiskyConversion(effect)),
                }
                Poll::Ready(())
            }
            SaveObstacle::RiskyConversion(effect) => {
                let (title, text) = match effect {
                    ConversionEffect::OtherBytes => (
                        "UTF-8 would change the program",
                        format!("The strings of {name} would assemble to other bytes."),
                    ),
                    _ => (
                        "UTF-8 may change the program",
                        format!(
                            "In UTF-8, each accented letter or symbol of {name} is stored as other \
                             bytes. What that does cannot be checked, because the program has \
                             errors or does not assemble this file."
                        ),
                    ),
                };
                let answer =
                    dialogs::confirm(context, title, &text, "Don't convert", "Convert anyway");
                on(answer, |()| _ = self.save(path, Some(UTF_8)))
            }
            SaveObstacle::WriteFailed(problem) => {
                let text = format!(
                    "{}: {problem}.\nNothing on disk was changed, and your edits are still here.",
                    path.display()
                );
                let answer = dialogs::ask(context, &cannot_save, &text, &[("Save elsewhere…", ())]);
                on(answer, |()| self.pick_new_name(path, preferences))
            }
        }
    }
}
