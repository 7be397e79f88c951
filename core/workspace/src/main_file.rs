//! Finds the candidates for the main file of a source. Only building one can tell for sure.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use trap15_analysis::included_names;
use trap15_asm::exports_names;
use trap15_files::{Metadata, PROJECT_FILE, SharedFiles, is_main_source, is_source};
use trap15_project::{LegacyEncoding, Project, Settings, TextFile};

/// How far above a file its main file is looked for, and how far below that.
const LEVELS: usize = 3;
const MOST_FILES_READ: usize = 2000;
const MOST_CANDIDATES: usize = 12;

pub(super) struct MainFileSearch {
    files: SharedFiles,
    /// The folders that are open in the editor.
    pub roots: Vec<PathBuf>,
    /// Main files that the editor knows of.
    pub known: Vec<PathBuf>,
    /// The sources in a folder and so many levels below it, until the disk changes.
    listings: HashMap<(PathBuf, u32), Vec<PathBuf>>,
    includes: HashMap<PathBuf, Includes>,
}

struct Includes {
    /// The file names that a source includes, in lower case.
    names: Vec<String>,
    exports_names: bool,
    /// The source's metadata when it was read.
    metadata: Option<Metadata>,
}

impl MainFileSearch {
    pub fn new(files: SharedFiles) -> Self {
        let (roots, known, listings, includes) = Default::default();
        Self { files, roots, known, listings, includes }
    }

    pub fn forget_listings(&mut self) {
        self.listings.clear();
    }

    /// The known main files, and those that the project files around `path` name.
    pub fn named_mains(&self, path: &Path) -> Vec<PathBuf> {
        let open = |folder: &Path| {
            Project::open(&self.files, &folder.join(PROJECT_FILE), &Settings::default()).ok()
        };
        let projects = self.folders_around(path).into_iter().filter_map(open);
        let listed = projects.flat_map(|project| project.mains.into_values());
        self.known.iter().cloned().chain(listed).collect()
    }

    /// The sources that seem to include `path`, directly or not, the outermost first.
    pub fn likely_includers(&mut self, path: &Path) -> Vec<PathBuf> {
        let sources = self.sources_around(path);
        let includers = |file: &Path| {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let includes = &self.includes;
            sources.iter().filter(move |source| includes[*source].names.contains(&name))
        };
        let (mut chain, mut next) = (vec![path.to_owned()], 0);
        while let Some(included) = chain.get(next).cloned() {
            for file in includers(&included) {
                if chain.len() <= MOST_CANDIDATES && !chain.contains(file) {
                    chain.push(file.clone());
                }
            }
            next += 1;
        }
        chain.remove(0);
        chain.sort_by_cached_key(|file| includers(file).next().is_some());
        chain
    }

    /// If `path` offers names to other modules, the sources in its folder or above that may be main
    /// files: one that is called so, and those that offer none.
    pub fn likely_linkers(&mut self, path: &Path) -> Vec<PathBuf> {
        let mut sources = self.sources_around(path);
        let is_called_main =
            |file: &Path| file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
        let exports = |file: &Path| self.includes.get(file).is_some_and(|it| it.exports_names);
        if is_called_main(path) || !exports(path) {
            return Vec::new();
        }
        sources.retain(|file| {
            is_main_source(file)
                && file.parent().is_some_and(|folder| path.starts_with(folder))
                && (is_called_main(file) || !exports(file))
        });
        sources.sort_by_key(|file| !is_called_main(file));
        sources.truncate(MOST_CANDIDATES);
        sources
    }

    fn root_of(&self, path: &Path) -> Option<&PathBuf> {
        self.roots.iter().find(|root| path.starts_with(root))
    }

    /// With no root to stay in, only the file's folder and the one above are searched.
    fn folders_around<'a>(&self, path: &'a Path) -> Vec<&'a Path> {
        let above = path.ancestors().skip(1);
        match self.root_of(path) {
            Some(root) => above.take(LEVELS + 1).filter(|it| it.starts_with(root)).collect(),
            None => above.take(2).collect(),
        }
    }

    /// The nearest first. Each has an up-to-date entry in `includes`.
    fn sources_around(&mut self, path: &Path) -> Vec<PathBuf> {
        let depth = if self.root_of(path).is_some() { LEVELS as u32 } else { 0 };
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for folder in self.folders_around(path) {
            let mut is_new = false;
            let sources = self.listings.entry((folder.to_owned(), depth)).or_insert_with(|| {
                is_new = true;
                let listed = self.files.files_under(folder, depth).unwrap_or_default();
                listed.into_iter().filter(|file| is_source(file)).collect()
            });
            let unseen = sources.iter().filter(|&file| seen.insert(file.clone()));
            for file in unseen.take(MOST_FILES_READ - found.len()) {
                if is_new || !self.includes.contains_key(file) {
                    read_includes(&self.files, &mut self.includes, file);
                }
                found.push(file.clone());
            }
        }
        found
    }
}

/// Reads what a file includes, unless it is as it was when that was last done.
fn read_includes(files: &SharedFiles, known: &mut HashMap<PathBuf, Includes>, file: &Path) {
    let metadata = files.metadata(file).ok();
    if known.get(file).is_none_or(|includes| includes.metadata != metadata) {
        let source = TextFile::read(&**files, file, LegacyEncoding::default());
        let text = source.map(|source| source.text).unwrap_or_default();
        let (names, exports_names) = (included_names(&text), exports_names(&text));
        known.insert(file.to_owned(), Includes { names, exports_names, metadata });
    }
}
