//! The files that a build command is taken to read, and whether they have changed.
//!
//! Outputs are left out, so that neither a build nor the user's own `make` sets off another.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use trap15_files::{Metadata, has_extension, is_c_source, is_makefile, is_source};
use trap15_project::Project;

/// Of linker scripts and parts of makefiles.
const RECIPE_EXTENSIONS: [&str; 5] = ["cfg", "ld", "lds", "mk", "cmake"];

pub struct CommandSources {
    project: Project,
    /// With the hash of each one's content.
    known: BTreeMap<PathBuf, (Metadata, u64)>,
}

/// How the sources differ from the last look at them.
#[derive(Default)]
pub struct SourceChanges {
    pub edited: Vec<PathBuf>,
    pub has_others: bool,
}

impl CommandSources {
    pub fn new(project: Project) -> Self {
        let mut sources = Self { project, known: BTreeMap::new() };
        sources.look_again();
        sources
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let named = self.project.command.iter().flat_map(|command| &command.watched);
        self.known.keys().chain(named).map(PathBuf::as_path)
    }

    /// Whether a change to this file would count.
    pub fn may_include(&self, path: &Path) -> bool {
        let mut named = self.project.command.iter().flat_map(|command| &command.watched);
        let is_wanted = is_source(path)
            || is_c_source(path)
            || is_makefile(path)
            || has_extension(path, &RECIPE_EXTENSIONS)
            || named.any(|named| path.starts_with(named));
        is_wanted && self.project.mains.values().all(|main| main != path || is_source(main))
    }

    pub fn look_again(&mut self) -> SourceChanges {
        let (files, mut before) = (&*self.project.files, std::mem::take(&mut self.known));
        let mut changes = SourceChanges::default();
        for path in files.nearest_files(&self.project.root) {
            let Some(metadata) =
                self.may_include(&path).then(|| files.metadata(&path).ok()).flatten()
            else {
                continue;
            };
            let old = before.remove(&path);
            let hash = old.filter(|old| old.0 == metadata).map(|old| old.1).unwrap_or_else(|| {
                let mut hasher = DefaultHasher::new();
                files.read_limited(&path).ok().hash(&mut hasher);
                hasher.finish()
            });
            match old {
                None => changes.has_others = true,
                Some((_, old)) if old != hash => changes.edited.push(path.clone()),
                Some(_) => {}
            }
            self.known.insert(path, (metadata, hash));
        }
        changes.has_others |= !before.is_empty();
        changes
    }
}
