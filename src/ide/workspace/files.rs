//! Opening, saving and closing files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use trap15_asm::Severity;

use super::Workspace;
use super::prompts::{Prompt, Purpose};
use crate::ide::actions::FileAction;
use crate::ide::dialogs::{Field, Pick, Picker};
use crate::ide::documents::{Document, SaveError};
use crate::ide::layout::Pane;
use crate::ide::panes::search::ReplaceAll;
use crate::ide::preferences::Preferences;
use crate::ide::request::Request;
use crate::ide::{folders, widgets};
use crate::native::disk;
use trap15_debugger::{Command, Session};
use trap15_files::has_extension;
use trap15_host::encode_png;
use trap15_project::{Format, TextError};

const STATE_EXTENSION: &str = "t15state";

impl Workspace {
    /// Returns a request to open the file as a project, if it is not of this one.
    pub(super) fn open_file(&mut self, path: &Path) -> Option<Request> {
        // A link in the project's folder is the project's, wherever it leads.
        let is_in_folder =
            path.starts_with(self.project.folder()) && path.ancestors().any(Path::is_symlink);
        let path = &disk().real_path(path);
        let is_built_in = self.checker.latest.as_ref().is_some_and(|checked| checked.uses(path));
        let is_own = is_built_in
            || is_in_folder
            || path.starts_with(self.project.folder())
            || self.documents.get(path).is_some();
        let is_assembled = Format::from_extension(path).is_some() && !is_built_in;
        if has_extension(path, &[STATE_EXTENSION]) {
            self.load_state(path.to_owned());
        } else if is_assembled && is_own {
            self.switch_main(path);
        } else if is_own
            || folders::is_picture(path)
            || folders::is_header(path)
            || has_extension(path, &["txt", "md", "rhai"])
        {
            self.open_tab(path);
        } else {
            return Some(Request::OpenProject(path.to_owned()));
        }
        None
    }

    /// Brings a file's tab to the front, opening it if need be.
    pub(super) fn show_file(&mut self, path: &Path) -> Option<()> {
        let is_new = !self.dock.has(&Pane::File(path.to_owned()));
        if !folders::is_picture(path) {
            match self.documents.open(path) {
                Ok(document) if !document.has_tab => {
                    document.has_tab = true;
                    document.compare_with_disk();
                }
                Ok(_) => {}
                Err(error) => {
                    self.say(
                        Severity::Warning,
                        format!("Cannot show {}: {error}", folders::file_name(path)),
                    );
                    return None;
                }
            }
        }
        self.dock.show(Pane::File(path.to_owned()));
        self.active = Some(path.to_owned());
        if is_new {
            self.watch();
        }
        Some(())
    }

    /// Shows a file and gives it the keyboard.
    pub(super) fn open_tab(&mut self, path: &Path) {
        if self.show_file(path).is_some() {
            self.editor(path).focus();
        }
    }

    pub(super) fn close_file(&mut self, path: &Path) {
        if self.documents.get(path).is_some_and(Document::is_unsaved) {
            self.prompt = Some(Prompt::CloseUnsaved(path.to_owned()));
            return;
        }
        self.dock.replace_file(path, None);
        self.documents.get_mut(path).into_iter().for_each(|document| document.has_tab = false);
        self.panes.pictures.remove(path);
        if self.active.as_deref() == Some(path) {
            self.active = self.dock.visible().find_map(Pane::file).map(Path::to_owned);
            self.focus_editor();
        }
    }

    /// Returns whether it was saved. If not, the user is being told why.
    pub(super) fn save(&mut self, path: &Path) -> bool {
        let Some(document) = self.documents.get_mut(path) else { return true };
        let name = folders::file_name(path);
        let saved = document.save();
        if saved.is_ok() {
            self.run.runner.send(Command::Saved(path.to_owned()));
        }
        match saved {
            Ok(()) => {
                self.say(Severity::Note, format!("Saved {name}"));
                return true;
            }
            Err(SaveError::Conflict) => self.prompt = Some(Prompt::Overwrite(path.to_owned())),
            Err(SaveError::Text(error @ TextError::Unencodable { .. })) => {
                self.prompt =
                    Some(Prompt::Unencodable { path: path.to_owned(), problem: error.to_string() });
            }
            Err(error) => {
                let is_homeless = path.parent().is_some_and(|folder| !folder.is_dir());
                let problem =
                    if is_homeless { "its folder is gone".to_owned() } else { error.to_string() };
                self.prompt = Some(Prompt::NotSaved { path: path.to_owned(), problem });
            }
        }
        self.show_file(path);
        false
    }

    /// Returns whether everything was saved.
    pub fn save_all(&mut self) -> bool {
        self.unsaved_files().iter().all(|path| self.save(path))
    }

    pub fn discard_all(&mut self) {
        self.unsaved_files().iter().for_each(|path| self.discard(path));
        self.end_frame();
    }

    /// Gives up a file's edits, also for the program that was built from them.
    pub(super) fn discard(&mut self, path: &Path) {
        self.documents.discard(path);
        self.run.runner.send(Command::ForgetDraft(path.to_owned()));
    }

    pub fn unsaved_files(&self) -> Vec<PathBuf> {
        self.documents.unsaved().map(|document| document.path.clone()).collect()
    }

    pub(super) fn save_as(&mut self, old: &Path, new: &Path) -> Result<()> {
        let document = self.documents.get(old).context("the file is no longer open")?;
        if new == old {
            self.save(old);
            return Ok(());
        }
        ensure!(
            !self.documents.get(new).is_some_and(Document::is_unsaved),
            "it has unsaved edits in another tab"
        );
        let (text, selection) = (document.buffer.text().to_string(), document.buffer.selection());
        document.format.write(&*disk(), new, &text)?;
        let copy = self.documents.open(new)?;
        copy.compare_with_disk();
        copy.buffer.select(selection);
        self.breakpoints.move_file(old, copy);
        self.discard(old);
        self.dock.replace_file(new, None);
        self.dock.replace_file(old, Some(new.to_owned()));
        self.open_tab(new);
        if old == self.project.main {
            self.switch_main(new);
        }
        self.say(Severity::Note, format!("Saved {}", new.display()));
        Ok(())
    }

    /// The files are changed in their tabs and not saved, so that it can be looked over and undone.
    pub(super) fn replace_all(&mut self, ReplaceAll { finder, replacement, files }: ReplaceAll) {
        let (mut places, mut changed) = (0, 0);
        for path in &files {
            if let Some(document) = self.show_file(path).and_then(|()| self.documents.get_mut(path))
            {
                let edits = finder.edits(&document.buffer, &replacement);
                (places, changed) = (places + edits.len(), changed + 1);
                document.buffer.edit(edits);
            }
        }
        self.panes.search.is_stale = true;
        let (places, files) = (widgets::count(places, "place"), widgets::count(changed, "file"));
        self.say(Severity::Note, format!("Replaced {places} in {files}, not yet saved"));
    }

    pub(super) fn pick(&mut self, pick: Pick, purpose: Purpose, preferences: &Preferences) {
        self.prompt = Some(Prompt::Pick(Picker::new(pick, preferences.system_dialogs), purpose));
    }

    pub(super) fn pick_output(
        &mut self,
        title: &str,
        extension: &str,
        purpose: Purpose,
        preferences: &Preferences,
    ) {
        let name = format!("{}.{extension}", self.project.name());
        self.pick(Pick::save(title, self.project.folder(), name), purpose, preferences);
    }

    pub(super) fn pick_new_name(&mut self, path: &Path, preferences: &Preferences) {
        let folder =
            path.ancestors().find(|folder| folder.is_dir()).unwrap_or(self.project.folder());
        self.pick(
            Pick::save("Save as", folder, folders::file_name(path)),
            Purpose::SaveAs(path.to_owned()),
            preferences,
        );
    }

    pub(super) fn file_action(&mut self, action: FileAction, preferences: &Preferences) {
        let active = self.active.clone().unwrap_or_default();
        match action {
            FileAction::New => {
                let extension =
                    self.project.main.extension().filter(|_| self.project.format.is_none());
                let name = format!(
                    "new.{}",
                    extension.map_or("X68".into(), |found| found.to_string_lossy())
                );
                self.prompt = Some(Prompt::NewFile(Field::new(name)));
            }
            FileAction::Save => drop(self.save(&active)),
            FileAction::SaveAll => drop(self.save_all()),
            FileAction::SaveAs => self.pick_new_name(&active, preferences),
            FileAction::Close => self.close_file(&active),
            FileAction::MakeMain => self.switch_main(&active),
            FileAction::Export => self.prompt = Some(Prompt::Export),
            FileAction::ChangeDisk => self.prompt = Some(Prompt::ChangeDisk),
            FileAction::SaveScreenshot => {
                let picture = |session: &mut Session| Ok(encode_png(session.machine().picture())?);
                let purpose = Purpose::FromSession(Arc::new(picture));
                self.pick_output("Save the picture", "png", purpose, preferences)
            }
            FileAction::SaveState => {
                let state = |session: &mut Session| session.save_state().to_bytes();
                let purpose = Purpose::FromSession(Arc::new(state));
                self.pick_output("Save the state", STATE_EXTENSION, purpose, preferences)
            }
            FileAction::LoadState => {
                let pick = Pick::open("Load a state", self.project.folder()).only(STATE_EXTENSION);
                self.pick(pick, Purpose::LoadState, preferences);
            }
        }
    }

    pub(super) fn load_state(&mut self, path: PathBuf) {
        if self.run.view.program.is_none() {
            self.start(None);
        }
        self.run.runner.load_state(self.project.files.clone(), path);
    }
}
