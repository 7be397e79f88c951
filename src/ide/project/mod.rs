//! The project that is open: its settings, documents, breakpoints and background builds, kept in
//! step with the disk. Nothing here draws.

mod encoding;
mod entries;
mod export;
mod stored;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Result, ensure};
pub use entries::Renamed;
pub use export::{ExportKind, Exported};
pub use stored::{Choices, StoredProject, find_main_file};
use trap15_files::{Watcher, is_project_file};
use trap15_project::{Assignment, Project, Settings, Target, is_source};

use super::breakpoints::Breakpoints;
use super::documents::{Backups, Documents, Recovered};
use super::folders;
use super::host::SharedHost;
use super::source::{CheckedBuild, Checker};
use super::store::Store;

pub struct OpenProject {
    pub project: Project,
    /// The one that the project is, or is part of.
    pub assignment: Option<Assignment>,
    pub choices: Choices,
    pub documents: Documents,
    pub breakpoints: Breakpoints,
    pub checker: Checker,
    host: SharedHost,
    store: Rc<Store>,
    backups: Backups,
    /// `None` if the system allows no more watchers.
    watcher: Option<Box<dyn Watcher>>,
    touched: Receiver<BTreeSet<PathBuf>>,
    /// The [`StoredProject`] as it was last saved.
    stored: String,
}

impl OpenProject {
    /// Also brings back the text that an earlier run left unsaved.
    pub fn new(
        host: SharedHost,
        store: Rc<Store>,
        project: Project,
        stored: &StoredProject,
    ) -> (Self, Recovered) {
        host.remove_unfinished_saves(project.folder());
        let mut documents = Documents::new(host.files().clone(), project.encoding());
        let mut backups = Backups::new(host.clone(), store.clone());
        let recovered = backups.recover(&mut documents, &project.main);
        let mut breakpoints = Breakpoints::new(stored.breakpoints.clone());
        for path in breakpoints.files() {
            // Opening a file makes its breakpoints follow changes on disk. If it fails, they stay put.
            let _ = documents.open(path);
        }
        // The stored lines count in the text as it was last seen, saved or not.
        breakpoints.take_as_current(&documents);
        let ((sender, touched), wake) = (mpsc::channel(), host.waker());
        let on_change = move |paths| drop(sender.send(paths).map(|()| wake()));
        let open = Self {
            assignment: assignment_of(&project),
            project,
            choices: stored.choices.clone(),
            documents,
            breakpoints,
            checker: Checker::new(host.clone()),
            watcher: host.files().watch(Box::new(on_change)).ok(),
            host,
            store,
            backups,
            touched,
            stored: String::new(),
        };
        (open, recovered)
    }

    /// The project as its files and the chosen settings make it now.
    pub fn reread(&self) -> Result<Project> {
        Project::open(self.host.files(), &self.project.main, &self.choices.settings)
    }

    /// The project of another main file. What was allowed and chosen for this one does not pass
    /// to it, unless one project file names both.
    pub fn open_other_main(&mut self, main: &Path) -> Result<Project> {
        let files = self.host.files();
        let (project, other) = StoredProject::open(files, &self.store, main, &Settings::default())?;
        if stored::name_of(&project) == stored::name_of(&self.project) {
            return Project::open(files, main, &self.choices.settings);
        }
        self.choices = other.choices;
        Ok(project)
    }

    pub fn set_project(&mut self, project: Project) {
        self.assignment = assignment_of(&project);
        self.project = project;
        self.documents.follow_encoding(self.project.encoding());
        self.checker.start_afresh();
    }

    pub fn can_run_on(&self, target: Target) -> bool {
        self.project.mains.contains_key(&target)
            || match self.project.format {
                None => target.accepts(self.project.dialect),
                Some(format) => target.opens(format),
            }
    }

    /// Chooses a target. Returns the main file to switch to, if the project file names one for it.
    pub fn choose_target(&mut self, target: Target) -> Option<PathBuf> {
        let is_listed = self.project.mains.values().any(|main| *main == self.project.main);
        let main = self.project.mains.get(&target).filter(|_| is_listed).cloned();
        self.choices.settings.target = main.is_none().then_some(target);
        main
    }

    /// Whether `path` is a source that the main file does not use, and so may be a program itself.
    pub fn is_other_program(&self, path: &Path) -> bool {
        let is_current =
            |main: &&CheckedBuild| !self.documents.iter().any(|it| main.tracked.differs(it));
        self.project.format.is_none()
            && path != self.project.main
            && is_source(path)
            && !folders::is_header(path)
            && self.checker.main().filter(is_current).is_some_and(|main| !main.uses(path))
    }

    /// What the watcher has reported since this was last called.
    pub fn take_touched(&self) -> BTreeSet<PathBuf> {
        self.touched.try_iter().flatten().collect()
    }

    /// Takes in changes on disk. Returns the project as it is now, if its file may have changed.
    pub fn follow_disk(&mut self, touched: &BTreeSet<PathBuf>) -> Result<Option<Project>> {
        self.documents.compare_with_disk(touched);
        self.checker.files_changed(touched);
        let folder = self.project.source_folder();
        let is_there = self.host.files().is_folder(folder);
        ensure!(is_there, "The project's folder, {}, is gone", folder.display());
        if !touched.iter().any(|path| is_project_file(path)) {
            return Ok(None);
        }
        self.assignment = Assignment::of_file(self.host.files(), &self.project.project_file())?;
        self.reread().map(Some)
    }

    /// Watches the project's files, and `others`.
    pub fn watch<'a>(&'a mut self, others: impl Iterator<Item = &'a Path>) {
        let Some(watcher) = &mut self.watcher else { return };
        let project_file = self.project.project_file();
        let open = self.documents.iter().map(|document| &document.path);
        let own = open.chain(self.checker.inputs()).chain([&self.project.main, &project_file]);
        let mut paths: Vec<&Path> = others.collect();
        paths.extend(own.map(PathBuf::as_path));
        watcher.watch_files(&paths);
    }

    /// Builds and backs up what has been edited. `shown` are the files whose editors can be seen.
    pub fn follow_edits<'a>(&mut self, shown: impl Iterator<Item = &'a Path>) {
        self.documents.follow_encoding(self.project.encoding());
        self.checker.update(&self.project, &self.documents, shown);
        self.backups.update(&self.documents, &self.project.main);
    }

    /// Stores the project if it has changed. `window` has the window's part of what is stored.
    pub fn store(&mut self, window: StoredProject) {
        let built = self.checker.main().into_iter().flat_map(|main| main.build().sources());
        let includes = built.filter(|path| **path != self.project.main);
        let stored = StoredProject {
            main: self.project.main.clone(),
            includes: includes.cloned().collect(),
            choices: self.choices.clone(),
            breakpoints: self.breakpoints.list.clone(),
            ..window
        };
        let text = serde_json::to_string(&stored).unwrap_or_default();
        if text != self.stored {
            self.stored = text;
            self.store.save(&stored::name_of(&self.project), stored);
        }
    }
}

/// A mistake in its table is reported when the checks run.
fn assignment_of(project: &Project) -> Option<Assignment> {
    Assignment::of_file(&project.files, &project.project_file()).ok().flatten()
}
