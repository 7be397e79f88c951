//! The project that was started, and the files whose change means a reload.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use crate::Recording;
use trap15_files::Watcher;
use trap15_project::{Build, BuildOptions, Input, Overlays, Project};

pub(super) struct Sources {
    project: Project,
    overlays: Overlays,
    inputs: Vec<Input>,
    /// What the guest read at run time, by the name it used; `None` if that was ambiguous.
    assets: BTreeMap<String, Option<Input>>,
    /// Stays set until a new run has read them, since a reload can fail or be cancelled.
    assets_changed: bool,
    watcher: Option<Box<dyn Watcher>>,
    /// What the watcher has reported since this was last looked at.
    touched: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Sources {
    pub fn new(project: Project, overlays: Overlays) -> Self {
        Self {
            project,
            overlays,
            inputs: Vec::new(),
            assets: BTreeMap::new(),
            assets_changed: false,
            watcher: None,
            touched: Arc::default(),
        }
    }

    /// `wake` is called, from another thread, when it is worth asking [`Self::have_changed`].
    pub fn start_watching(&mut self, wake: impl Fn() + Send + 'static) -> std::io::Result<()> {
        let touched = self.touched.clone();
        self.watcher = Some(self.project.files.watch(Box::new(move |paths| {
            touched.lock().unwrap_or_else(PoisonError::into_inner).extend(paths);
            wake();
        }))?);
        Ok(())
    }

    pub fn build(&mut self, cancel: Arc<AtomicBool>) -> Result<Arc<Build>> {
        let (overlays, cancel) = (self.overlays.clone(), Some(cancel));
        let build =
            self.project.build(&BuildOptions { overlays, cancel, ..BuildOptions::default() })?;
        self.inputs = build.inputs.clone();
        self.watch();
        Ok(Arc::new(build))
    }

    /// Takes note of the files that the guest has read so far, each as it was when first read.
    pub fn follow_assets(&mut self, recording: &Recording) {
        if recording.assets().eq(self.assets.keys()) {
            return;
        }
        let mut known = std::mem::take(&mut self.assets);
        for name in recording.assets() {
            let files = &*self.project.files;
            let read =
                || Some(Input::read(files, files.resolve(self.project.folder(), name).ok()?));
            self.assets.insert(name.clone(), known.remove(name).unwrap_or_else(read));
        }
        self.watch();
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

    /// From here on, builds take this file from the disk.
    pub fn forget_draft(&mut self, path: &Path) {
        self.overlays.remove(path);
    }

    /// Whether the program would be different for what was touched since this was last asked.
    pub fn have_changed(&mut self) -> bool {
        let touched =
            &std::mem::take(&mut *self.touched.lock().unwrap_or_else(PoisonError::into_inner));
        if touched.is_empty() {
            return false;
        }
        // What is on disk is now newer than the editor's text that was built.
        let drafts = self.overlays.len();
        self.overlays.retain(|path, _| !touched.contains(path));
        let assets = self
            .assets
            .values()
            .flatten()
            .any(|asset| asset.has_changed(&*self.project.files, touched));
        self.assets_changed |= assets;
        let changed = assets
            || self.overlays.len() < drafts
            || self.inputs.iter().any(|input| input.has_changed(&*self.project.files, touched));
        if !changed {
            // A folder that was missing may be there now, and its files about to follow.
            self.watch();
        }
        changed
    }

    fn watch(&mut self) {
        let inputs = self.inputs.iter().chain(self.assets.values().flatten());
        if let Some(watcher) = &mut self.watcher {
            watcher.watch_files(&inputs.map(|input| input.path.as_path()).collect::<Vec<_>>());
        }
    }
}
