//! Guesses which main file a source belongs to. Only building it can tell for sure.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::native::disk;
use trap15_analysis::included_names;
use trap15_project::{PROJECT_FILE, Project, Settings, is_source};

/// How far above a file its main file is looked for, and how far below that.
const LEVELS: usize = 3;
const MOST_FILES_READ: usize = 2000;
const MOST_CANDIDATES: usize = 12;

#[derive(Default)]
pub struct MainFiles {
    /// The folders of the editor's workspace.
    pub roots: Vec<PathBuf>,
    /// The sources in a folder and so many levels below it, until the disk changes.
    sources: HashMap<(PathBuf, u32), Vec<PathBuf>>,
    includes: HashMap<PathBuf, Includes>,
}

/// The file names that a source includes, in lower case.
struct Includes {
    names: Vec<String>,
    modified: Option<SystemTime>,
}

impl MainFiles {
    pub fn disk_changed(&mut self) {
        self.sources.clear();
    }

    /// The main files of the project files around `path`.
    pub fn named(&self, path: &Path) -> Vec<PathBuf> {
        let files = self.folders_around(path).into_iter().map(|folder| folder.join(PROJECT_FILE));
        let projects =
            files.filter_map(|file| Project::open(&disk(), &file, &Settings::default()).ok());
        projects.flat_map(|project| project.mains.into_values()).collect()
    }

    /// The sources that seem to include `path`, directly or not, the outermost first.
    pub fn including(&mut self, path: &Path) -> Vec<PathBuf> {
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

    fn root_of(&self, path: &Path) -> Option<&PathBuf> {
        self.roots.iter().find(|root| path.starts_with(root))
    }

    /// With no workspace to stay in, only the file's folder and the one above are searched.
    fn folders_around<'a>(&self, path: &'a Path) -> Vec<&'a Path> {
        let above = path.ancestors().skip(1);
        match self.root_of(path) {
            Some(root) => above.take(LEVELS + 1).filter(|it| it.starts_with(root)).collect(),
            None => above.take(2).collect(),
        }
    }

    /// The nearest first. What they include has been read.
    fn sources_around(&mut self, path: &Path) -> Vec<PathBuf> {
        let depth = if self.root_of(path).is_some() { LEVELS as u32 } else { 0 };
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for folder in self.folders_around(path) {
            let mut is_new = false;
            let sources = self.sources.entry((folder.to_owned(), depth)).or_insert_with(|| {
                is_new = true;
                let files = disk().files_under(folder, depth).unwrap_or_default();
                files.into_iter().filter(|file| is_source(file)).collect()
            });
            let unseen = sources.iter().filter(|&file| seen.insert(file.clone()));
            for file in unseen.take(MOST_FILES_READ - found.len()) {
                if is_new || !self.includes.contains_key(file) {
                    refresh(&mut self.includes, file);
                }
                found.push(file.clone());
            }
        }
        found
    }
}

/// Reads what a file includes, unless it is as it was when that was last done.
fn refresh(known: &mut HashMap<PathBuf, Includes>, file: &Path) {
    let modified = file.metadata().and_then(|metadata| metadata.modified()).ok();
    if known.get(file).is_none_or(|includes| includes.modified != modified) {
        let bytes = disk().read_limited(file).unwrap_or_default();
        let names = included_names(&encoding_rs::UTF_8.decode(&bytes).0);
        known.insert(file.to_owned(), Includes { names, modified });
    }
}
