//! Opening and closing files, the File menu, and the file tree's commands.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use trap15_asm::Severity;
use trap15_debugger::Session;
use trap15_files::has_extension;
use trap15_host::encode_png;
use trap15_project::{Format, PROJECT_FILE, Project};
use trap15_teaching::HandIn;

use super::Workspace;
use super::prompts::{Prompt, Purpose};
use crate::ide::actions::FileAction;
use crate::ide::dialogs::Picker;
use crate::ide::host::FileRequest;
use crate::ide::layout::Pane;
use crate::ide::panes::search::ReplaceAll;
use crate::ide::preferences::Preferences;
use crate::ide::request::{Addition, Request};
use crate::ide::run::{AfterStart, GifRecording};
use crate::ide::{folders, widgets};

const STATE_EXTENSION: &str = "t15state";

impl Workspace {
    /// Hands the request back if the file belongs to another project.
    pub(super) fn open_file(&mut self, path: &Path) -> Option<Request> {
        // A link in the project's folder is the project's, wherever it leads.
        let files = self.host.files();
        let is_in_folder = path.starts_with(self.model.project.source_folder())
            && path.ancestors().any(|it| files.is_link(it));
        let path = &files.real_path(path);
        let is_input = self.model.checker.main().is_some_and(|checked| checked.uses(path));
        let is_own = is_input
            || is_in_folder
            || path.starts_with(self.model.project.source_folder())
            || self.model.documents.get(path).is_some();
        // A tune could be run too, but its viewer plays it without ending the project's run.
        let is_assembled =
            Format::from_extension(path).is_some() && !is_input && !folders::is_asset(path);
        if has_extension(path, &[STATE_EXTENSION]) {
            self.load_state(path.to_owned());
        } else if is_assembled && is_own {
            self.switch_main(path);
        } else if is_own
            || folders::is_asset(path)
            || folders::is_header(path)
            || has_extension(path, &["txt", "md", "rhai"])
        {
            self.open_tab(path);
        } else {
            return Some(Request::Open(path.to_owned()));
        }
        None
    }

    /// Brings a file's tab to the front, opening it if need be.
    pub(super) fn show_file(&mut self, path: &Path) -> Option<()> {
        if !folders::is_asset(path)
            && let Err(error) = self.model.documents.open_in_tab(path)
        {
            let name = folders::file_name(path);
            self.set_status(Severity::Warning, format!("Cannot show {name}: {error}"));
            return None;
        }
        let is_new = !self.tabs.dock.has(&Pane::File(path.to_owned()));
        self.tabs.dock.show(Pane::File(path.to_owned()));
        self.tabs.active = Some(path.to_owned());
        if is_new {
            self.watch();
        }
        Some(())
    }

    /// Shows a file and gives it the keyboard.
    pub fn open_tab(&mut self, path: &Path) {
        if self.show_file(path).is_some() {
            self.tabs.editor(path).focus();
        }
    }

    pub(super) fn close_file(&mut self, path: &Path) {
        if self.is_unsaved(path) {
            self.prompt = Some(Prompt::CloseUnsaved(path.to_owned()));
            return;
        }
        if let Some(document) = self.model.documents.get_mut(path) {
            document.has_tab = false;
        }
        self.assets.close(path);
        self.tabs.close(path);
    }

    pub(super) fn rename_entry(&mut self, old: &Path, name: &str) -> Result<()> {
        let is_listed = self.model.project.mains.values().any(|main| main.starts_with(old));
        let renamed = self.model.rename_entry(old, name)?;
        self.assets.follow_rename(&renamed);
        self.tabs.follow_rename(&renamed, &self.model.documents);
        if let Some(main) = renamed.follow(&self.model.project.main) {
            self.set_project(Project::open(
                self.host.files(),
                &main,
                &self.model.choices.settings,
            )?);
        }
        self.follow_disk(&[renamed.old, renamed.new].into());
        let done = format!("Renamed {} to {name}", folders::file_name(old));
        match is_listed {
            true => self
                .set_status(Severity::Warning, format!("{done}. {PROJECT_FILE} has the old name")),
            false => self.set_status(Severity::Note, done),
        }
        Ok(())
    }

    /// Once a file or folder has been deleted, its tabs close, but for those with unsaved edits.
    pub(super) fn follow_deletion(&mut self, path: &Path, report: String) {
        let inside =
            self.tabs.dock.files().filter(|it| it.starts_with(path) && !self.is_unsaved(it));
        for open in inside.map(Path::to_owned).collect::<Vec<_>>() {
            self.close_file(&open);
        }
        self.follow_disk(&[path.to_owned()].into());
        self.set_status(Severity::Note, report);
    }

    /// The files are changed in their tabs and not saved, so that it can be looked over and undone.
    pub(super) fn replace_all(&mut self, ReplaceAll { finder, replacement, files }: ReplaceAll) {
        let (mut places, mut changed) = (0, 0);
        for path in &files {
            if let Some(document) =
                self.show_file(path).and_then(|()| self.model.documents.get_mut(path))
            {
                let edits = finder.edits(&document.buffer, &replacement);
                (places, changed) = (places + edits.len(), changed + 1);
                document.buffer.edit(edits);
            }
        }
        self.panes.search.is_stale = true;
        let (places, files) = (widgets::count(places, "place"), widgets::count(changed, "file"));
        self.set_status(Severity::Note, format!("Replaced {places} in {files}, not yet saved"));
    }

    pub(super) fn pick(
        &mut self,
        request: FileRequest,
        purpose: Purpose,
        preferences: &Preferences,
    ) {
        self.prompt = Some(Prompt::Pick(
            Picker::new(&self.host, request, preferences.system_dialogs),
            purpose,
        ));
    }

    pub(super) fn pick_output(
        &mut self,
        title: &str,
        extension: &str,
        purpose: Purpose,
        preferences: &Preferences,
    ) {
        let name = format!("{}.{extension}", self.model.project.name());
        self.pick(
            FileRequest::export(title, self.model.project.source_folder(), name),
            purpose,
            preferences,
        );
    }

    pub(super) fn pick_new_name(&mut self, path: &Path, preferences: &Preferences) {
        let folder = path
            .ancestors()
            .find(|folder| self.host.files().is_folder(folder))
            .unwrap_or(self.model.project.source_folder());
        self.pick(
            FileRequest::save("Save as", folder, folders::file_name(path)),
            Purpose::SaveAs(path.to_owned()),
            preferences,
        );
    }

    pub(super) fn file_action(&mut self, action: FileAction, preferences: &Preferences) {
        let active = self.tabs.active.clone().unwrap_or_default();
        let folder = self.model.project.source_folder().to_owned();
        match action {
            FileAction::New => self.offer_addition(Addition::NewFile, folder, preferences),
            FileAction::NewPicture => {
                self.offer_addition(Addition::NewPicture, folder, preferences)
            }
            FileAction::NewFolder => self.offer_addition(Addition::NewFolder, folder, preferences),
            FileAction::AddFile => self.offer_addition(Addition::ExistingFile, folder, preferences),
            FileAction::OpenData => {
                let request = FileRequest::open("Open data in S-records", &folder);
                self.pick(request, Purpose::OpenData, preferences);
            }
            FileAction::Save => drop(self.save(&active, None)),
            FileAction::SaveAll => drop(self.save_all()),
            FileAction::SaveAs => self.pick_new_name(&active, preferences),
            FileAction::Close => self.close_file(&active),
            FileAction::MakeMain => self.switch_main(&active),
            FileAction::Export => self.prompt = Some(Prompt::Export { crunch: false }),
            FileAction::HandIn => {
                let project = &self.model.project;
                let request =
                    FileRequest::export("Hand in", &project.root, HandIn::file_name(project));
                self.pick(request, Purpose::HandIn, preferences);
            }
            FileAction::ChangeDisk => self.prompt = Some(Prompt::ChangeDisk),
            FileAction::SaveScreenshot => {
                let picture = |session: &mut Session| Ok(encode_png(session.machine().picture())?);
                let purpose = Purpose::FromSession(Arc::new(picture));
                self.pick_output("Save the picture", "png", purpose, preferences)
            }
            FileAction::RecordGif => match self.run.gif.take() {
                Some(recording) => {
                    let purpose = Purpose::Gif(Cell::new(Some(recording.finish())));
                    self.pick_output("Save the GIF", "gif", purpose, preferences)
                }
                None => {
                    let started = GifRecording::start(&*self.host, &self.run.view);
                    let started = started.map(|recording| self.run.gif = Some(recording));
                    self.report_failure("Cannot record".into(), started);
                }
            },
            FileAction::SaveState => {
                let state = |session: &mut Session| session.save_state().to_bytes();
                let purpose = Purpose::FromSession(Arc::new(state));
                self.pick_output("Save the state", STATE_EXTENSION, purpose, preferences)
            }
            FileAction::LoadState => {
                let request = FileRequest::open("Load a state", self.model.project.source_folder())
                    .only(STATE_EXTENSION);
                self.pick(request, Purpose::LoadState, preferences);
            }
        }
    }

    pub(super) fn load_state(&mut self, path: PathBuf) {
        if self.run.view.program.is_none() {
            self.start(AfterStart::Pause);
        }
        // The outcome comes back as a message.
        self.run.runner.load_state(self.host.files().clone(), path);
    }
}
