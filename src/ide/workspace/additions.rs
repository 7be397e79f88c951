//! Bringing things into the project: new files and folders, copies of files, and EASy68K's data.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use trap15_asm::Severity;
use trap15_asm::format::srecord;
use trap15_machine::Event;

use super::Workspace;
use super::prompts::{Prompt, Purpose};
use crate::ide::dialogs::Field;
use crate::ide::host::FileRequest;
use crate::ide::preferences::Preferences;
use crate::ide::request::Addition;
use crate::ide::{folders, widgets};

impl Workspace {
    /// Asks what to put in `folder`.
    pub(super) fn offer_addition(
        &mut self,
        addition: Addition,
        folder: PathBuf,
        preferences: &Preferences,
    ) {
        let project = &self.model.project;
        match addition {
            Addition::NewFile => {
                let own = project.main.extension().filter(|_| project.format.is_none());
                let usual = *project.dialect.description().extensions.first().unwrap_or(&"asm");
                let extension = own.map_or(usual.into(), |found| found.to_string_lossy());
                self.prompt = Some(Prompt::NewFile(folder, Field::new(format!("new.{extension}"))));
            }
            Addition::NewPicture => {
                self.prompt = Some(Prompt::NewFile(folder, Field::new("new.png")))
            }
            Addition::NewFolder => self.prompt = Some(Prompt::NewFolder(folder, Field::new("new"))),
            Addition::ExistingFile if self.host.import_files(&folder) => {}
            Addition::ExistingFile => {
                let request = FileRequest::open("Add a copy of a file", project.source_folder());
                self.pick(request, Purpose::CopyInto(folder), preferences);
            }
        }
    }

    /// Shows in the tree what has just been made, or says why it was not.
    pub(super) fn follow_addition(&mut self, name: &str, made: Result<PathBuf>) {
        let shown = made.map(|path| {
            self.panes.files.reveal(&path, &self.model.project);
            let added = folders::relative(&path, self.model.project.source_folder());
            self.follow_disk(&[path].into());
            self.set_status(Severity::Note, format!("Added {added}"));
        });
        self.report_failure(format!("Cannot create {name}"), shown);
    }

    /// Puts S-records in the memory of the program that is loaded, with no reset, and has later runs
    /// begin with them.
    pub(super) fn open_data(&mut self, path: PathBuf) -> Result<()> {
        let segments = srecord::read(&self.host.files().read_limited(&path)?)?.segments().to_vec();
        let first = segments.iter().map(|it| it.address).min().context("it holds no data")?;
        let size = widgets::count(segments.iter().map(|it| it.bytes.len()).sum(), "byte");
        let report = format!(
            "Loaded {size} of {} from ${first:X}. Each run gets it too, until you remove it in Settings",
            folders::file_name(&path)
        );
        self.remember_data(&path)?;
        if self.run.view.program.is_none() {
            self.set_status(Severity::Note, report);
            return Ok(());
        }
        self.run.runner.perform(move |session| {
            for segment in segments {
                session.apply(Event::Poke { address: segment.address, bytes: segment.bytes });
            }
            Ok(report)
        });
        Ok(())
    }

    /// Unlike other settings, this one leaves the run alone.
    fn remember_data(&mut self, path: &Path) -> Result<()> {
        let data = &mut self.model.choices.settings.data;
        data.retain(|own| own != path);
        data.push(path.to_owned());
        let project = self.model.reread()?;
        self.model.set_project(project);
        Ok(())
    }
}
