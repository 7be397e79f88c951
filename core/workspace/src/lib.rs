//! The project model that the IDE and the language server share: the texts that are open, the main
//! file that each belongs to, and the builds of those main files.

mod command;
mod main_file;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use command::{CommandOutcome, CommandRunner, CommandSources};
use main_file::MainFileSearch;
use trap15_asm::Text;
use trap15_files::{SharedFiles, has_extension, is_main_source, is_project_file, is_source};
use trap15_project::{Build, BuildOptions, Input, Overlays, Project, Settings, product_of};

/// A build, which may have errors, or the reason why the project could not be built at all.
pub type Built = Result<Arc<Build>, String>;

/// A file that a failed build has not seen may be the module that it lacks.
fn may_be_mended_by(build: &Build, path: &Path) -> bool {
    (is_main_source(path) || has_extension(path, &["o"]))
        && path.starts_with(&build.project.root)
        && build.has_errors()
        && build.inputs.iter().all(|input| input.path != path)
}

struct CachedBuild {
    built: Built,
    is_stale: bool,
}

/// Builds on demand, in the caller's time, and again only when an input has changed.
pub struct ProjectModel {
    files: SharedFiles,
    /// For the projects that the model opens by itself.
    settings: Settings,
    texts: Overlays,
    search: MainFileSearch,
    /// The main file of each source, once it has been looked for.
    mains: BTreeMap<PathBuf, PathBuf>,
    /// By main file.
    builds: BTreeMap<PathBuf, CachedBuild>,
    cancel: Arc<AtomicBool>,
}

impl ProjectModel {
    pub fn new(files: SharedFiles, settings: Settings) -> Self {
        Self {
            search: MainFileSearch::new(files.clone()),
            files,
            settings,
            texts: Overlays::new(),
            mains: BTreeMap::new(),
            builds: BTreeMap::new(),
            cancel: Arc::default(),
        }
    }

    /// The folders that are open in the editor. Inside them, main files are sought further afield.
    pub fn set_search_roots(&mut self, roots: Vec<PathBuf>) {
        self.search.roots = roots;
    }

    /// Main files to try first, wherever they lie.
    pub fn set_known_mains(&mut self, mains: Vec<PathBuf>) {
        self.search.known = mains;
    }

    /// While the flag is set, builds end early, and nothing that follows from them is kept.
    pub fn set_cancel_flag(&mut self, cancel: Arc<AtomicBool>) {
        self.cancel = cancel;
    }

    /// From now on, builds read `text` in place of the file.
    pub fn set_text(&mut self, path: &Path, text: Text) {
        let is_same = |old: &Text| old.text == text.text && old.encoding == text.encoding;
        if !self.texts.get(path).is_some_and(is_same) {
            self.texts.insert(path.to_owned(), text);
            self.outdate_builds_of(path);
        }
    }

    pub fn remove_text(&mut self, path: &Path) {
        if self.texts.remove(path).is_some() {
            self.outdate_builds_of(path);
        }
    }

    /// Replaces all the open texts.
    pub fn set_texts(&mut self, texts: Overlays) {
        let closed = self.texts.keys().filter(|path| !texts.contains_key(*path));
        closed.cloned().collect::<Vec<_>>().iter().for_each(|path| self.remove_text(path));
        texts.into_iter().for_each(|(path, text)| self.set_text(&path, text));
    }

    fn outdate_builds_of(&mut self, path: &Path) {
        for (main, cached) in &mut self.builds {
            let looked_for = |build: &Arc<Build>| build.inputs.iter().any(|it| it.path == path);
            let depends = |build: &Arc<Build>| looked_for(build) || may_be_mended_by(build, path);
            cached.is_stale |= main == path || cached.built.as_ref().is_ok_and(depends);
        }
    }

    /// These files may have changed on disk. A folder stands for all that is in it.
    pub fn files_changed(&mut self, touched: &BTreeSet<PathBuf>) {
        if touched.is_empty() {
            return;
        }
        let may_change_settings =
            |path: &PathBuf| is_project_file(path) || self.files.is_folder(path);
        let changes_all = touched.iter().any(may_change_settings);
        for cached in self.builds.values_mut().filter(|cached| !cached.is_stale) {
            let is_current = |build: &Arc<Build>| {
                !build.inputs.iter().any(|input| input.has_changed(&*self.files, touched))
                    && !touched.iter().any(|path| may_be_mended_by(build, path))
            };
            cached.is_stale = changes_all || !cached.built.as_ref().is_ok_and(is_current);
        }
        self.forget_mains();
    }

    /// Looks for changes, which nobody has reported, to the files that the builds read from disk.
    /// Returns whether there are any.
    pub fn check_inputs(&mut self) -> bool {
        let builds = self.builds.values().filter(|cached| !cached.is_stale);
        let inputs = builds.filter_map(|it| it.built.as_ref().ok()).flat_map(|build| &build.inputs);
        let has_changed = |input: &&Input| {
            !self.texts.contains_key(&input.path)
                && input.has_changed(&*self.files, &BTreeSet::from([input.path.clone()]))
        };
        let changed: BTreeSet<_> = inputs.filter(has_changed).map(|it| it.path.clone()).collect();
        self.files_changed(&changed);
        !changed.is_empty()
    }

    /// For an editor that cannot say which files have changed.
    pub fn all_files_changed(&mut self) {
        self.builds.clear();
        self.forget_mains();
    }

    fn forget_mains(&mut self) {
        self.search.forget_listings();
        self.mains.clear();
    }

    /// The main file through which `path` is assembled. That is `path` itself if nothing includes or
    /// links it.
    pub fn main_of(&mut self, path: &Path) -> PathBuf {
        if let Some(main) = self.mains.get(path).cloned()
            && (main == path || self.includes(&main, path))
        {
            return main;
        }
        let main = self.find_includer(path).unwrap_or_else(|| path.to_owned());
        if !self.is_cancelled() {
            self.mains.insert(path.to_owned(), main.clone());
        }
        main
    }

    /// What is run for a source: its main file, or else what the project's own command makes.
    pub fn program_of(&mut self, path: &Path) -> PathBuf {
        let main = if is_source(path) { self.main_of(path) } else { path.to_owned() };
        product_of(&self.files, &main, self.settings.target).unwrap_or(main)
    }

    fn find_includer(&mut self, path: &Path) -> Option<PathBuf> {
        let named = self.search.named_mains(path);
        if named.iter().any(|main| main == path) {
            return None;
        }
        named.into_iter().find(|main| self.includes(main, path)).or_else(|| {
            let mut likely = self.search.likely_includers(path);
            likely.extend(self.search.likely_linkers(path));
            likely.into_iter().find(|main| self.includes(main, path))
        })
    }

    fn includes(&mut self, main: &Path, path: &Path) -> bool {
        self.build_main(main).is_ok_and(|build| build.assembly.file_id(path).is_some())
    }

    /// The build that a source is part of, as of the present texts.
    pub fn build_of(&mut self, path: &Path) -> Built {
        let main = self.main_of(path);
        self.build_main(&main)
    }

    /// As [`Self::build_of`], but possibly a few keystrokes old.
    pub fn recent_build_of(&mut self, path: &Path) -> Built {
        match self.mains.get(path).and_then(|main| self.builds.get(main)) {
            Some(cached) => cached.built.clone(),
            None => self.build_of(path),
        }
    }

    /// The builds that these sources are part of, each with its main file. All others are dropped.
    pub fn builds_of<'a>(
        &mut self,
        paths: impl IntoIterator<Item = &'a Path>,
    ) -> Vec<(PathBuf, Built)> {
        let mains: BTreeSet<_> = paths.into_iter().map(|path| self.main_of(path)).collect();
        self.retain_builds(|main| mains.contains(main));
        mains.into_iter().map(|main| (main.clone(), self.build_main(&main))).collect()
    }

    /// Frees the builds of the main files that are no longer wanted.
    pub fn retain_builds(&mut self, is_wanted: impl Fn(&Path) -> bool) {
        self.builds.retain(|main, _| is_wanted(main));
    }

    /// The build of a project that the user has opened, with its own settings.
    pub fn build_project(&mut self, project: &Project) -> Built {
        match self.current_build(&project.main) {
            Some(Ok(build)) if build.project == *project => Ok(build),
            _ => self.build_and_cache(&project.main, Ok(project.clone())),
        }
    }

    fn build_main(&mut self, main: &Path) -> Built {
        self.current_build(main).unwrap_or_else(|| {
            let project = Project::open_for(&self.files, main, &self.settings, &self.options());
            self.build_and_cache(main, project.map_err(|error| format!("{error:#}")))
        })
    }

    fn current_build(&self, main: &Path) -> Option<Built> {
        self.builds.get(main).filter(|cached| !cached.is_stale).map(|cached| cached.built.clone())
    }

    fn build_and_cache(&mut self, main: &Path, project: Result<Project, String>) -> Built {
        let options = self.options();
        let build = |project: Project| project.build(&options).map_err(|why| format!("{why:#}"));
        let built = project.and_then(build).map(Arc::new);
        let cached = CachedBuild { built: built.clone(), is_stale: self.is_cancelled() };
        self.builds.insert(main.to_owned(), cached);
        built
    }

    fn options(&self) -> BuildOptions {
        BuildOptions {
            overlays: self.texts.clone(),
            cross_references: true,
            cancel: Some(self.cancel.clone()),
            ..BuildOptions::default()
        }
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}
