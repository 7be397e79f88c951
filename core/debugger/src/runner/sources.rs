//! Builds the project that was started, and knows which changes on disk would change the program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use trap15_project::{Build, BuildOptions, Input, Overlays, Project};

use super::watch::FileWatch;
use crate::{Job, Recording};

pub(super) struct WatchedSources {
    project: Project,
    /// The editor's unsaved text that the program was started with.
    drafts: Overlays,
    /// What was on disk under each draft then. A draft lasts until that changes.
    under_drafts: Vec<Input>,
    inputs: Vec<Input>,
    /// What the guest read at run time, by the name it used; `None` if that was ambiguous.
    assets: BTreeMap<String, Option<Input>>,
    /// Stays set until a new run has read them, since a reload can fail or be cancelled.
    assets_changed: bool,
    /// Whether the latest build is known to be out of date.
    is_stale: bool,
    watch: Option<FileWatch>,
}

impl WatchedSources {
    pub fn new(project: Project, drafts: Overlays, watch: Option<FileWatch>) -> Self {
        let read = |path: &PathBuf| Input::read(&*project.files, path.clone());
        Self {
            under_drafts: drafts.keys().map(read).collect(),
            project,
            drafts,
            inputs: Vec::new(),
            assets: BTreeMap::new(),
            assets_changed: false,
            is_stale: false,
            watch,
        }
    }

    pub fn build(&mut self, job: &Job) -> Result<Arc<Build>> {
        self.is_stale = false;
        let (overlays, cancel) = (self.drafts.clone(), Some(job.cancel_flag().clone()));
        let build =
            self.project.build(&BuildOptions { overlays, cancel, ..BuildOptions::default() })?;
        self.inputs = build.inputs.clone();
        self.update_watch();
        Ok(Arc::new(build))
    }

    /// Takes note of the files that the guest has read so far, each as it was when first read.
    pub fn follow_assets(&mut self, recording: &Recording) {
        if recording.assets().eq(self.assets.keys()) {
            return;
        }
        let (files, mut known) = (&*self.project.files, std::mem::take(&mut self.assets));
        for name in recording.assets() {
            let path = || files.resolve(self.project.folder(), name).ok();
            let read = || Some(Input::read(files, path()?));
            self.assets.insert(name.clone(), known.remove(name).unwrap_or_else(read));
        }
        self.update_watch();
    }

    /// For a new run, which reads its files afresh.
    pub fn forget_assets(&mut self) {
        self.assets.clear();
        self.assets_changed = false;
    }

    /// Whether a file that the guest read at run time is different now.
    pub fn assets_changed(&self) -> bool {
        self.assets_changed
    }

    /// From here on, builds take this file from the disk. Says whether the program was built from
    /// a draft of it.
    pub fn forget_draft(&mut self, path: &Path) -> bool {
        self.drafts.remove(path).is_some() && self.inputs.iter().any(|input| input.path == path)
    }

    /// The file on disk is now newer than any draft of it.
    pub fn note_saved(&mut self, path: &Path) {
        self.is_stale |= self.forget_draft(path);
    }

    /// Whether a build now would give another program than the latest did.
    pub fn have_changed(&mut self) -> bool {
        let touched = self.watch.as_ref().map(FileWatch::take_touched).unwrap_or_default();
        if touched.is_empty() {
            return self.is_stale;
        }
        let files = self.project.files.clone();
        let has_changed = |input: &Input| input.has_changed(&*files, &touched);
        let saved: Vec<_> = self.under_drafts.extract_if(.., |file| has_changed(file)).collect();
        saved.iter().for_each(|file| self.note_saved(&file.path));
        let assets = self.assets.values().flatten().any(has_changed);
        self.assets_changed |= assets;
        self.is_stale |= assets || self.inputs.iter().any(has_changed);
        if !self.is_stale {
            // A folder that was missing may be there now, and its files about to follow.
            self.update_watch();
        }
        self.is_stale
    }

    fn update_watch(&mut self) {
        let inputs = self.inputs.iter().chain(self.assets.values().flatten());
        if let Some(watch) = &mut self.watch {
            watch.set_files(&inputs.map(|input| input.path.as_path()).collect::<Vec<_>>());
        }
    }
}
