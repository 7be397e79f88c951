//! The open documents, and the builds of the projects that they belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{TextDocumentContentChangeEvent, Uri};
use trap15_asm::Text;

use super::document::Document;
use super::main_file::MainFiles;
use crate::native::disk;
use trap15_project::{Build, BuildOptions, Overlays, Project, Settings, TextFile};

/// Why a project could not be opened, if it could not.
pub type Built = Result<Arc<Build>, String>;

struct Cached {
    built: Built,
    is_stale: bool,
}

pub struct Workspace {
    settings: Settings,
    pub main_files: MainFiles,
    pub documents: BTreeMap<PathBuf, Document>,
    /// By main file.
    builds: BTreeMap<PathBuf, Cached>,
}

fn reads(built: &Built, path: &Path) -> bool {
    built.as_ref().is_ok_and(|build| build.assembly.file_id(path).is_some())
}

impl Workspace {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            main_files: MainFiles::default(),
            documents: BTreeMap::new(),
            builds: BTreeMap::new(),
        }
    }

    pub fn open(&mut self, path: PathBuf, uri: Uri, text: String) {
        let encoding = TextFile::read(&*disk(), &path, Default::default())
            .map_or(encoding_rs::UTF_8, |file| file.format.encoding);
        self.touch(&path);
        self.documents.insert(path, Document { uri, text, encoding, main: None });
    }

    pub fn change(&mut self, path: &Path, changes: Vec<TextDocumentContentChangeEvent>) {
        if let Some(document) = self.documents.get_mut(path) {
            changes.into_iter().for_each(|change| document.apply(change));
            self.touch(path);
        }
    }

    pub fn close(&mut self, path: &Path) {
        self.documents.remove(path);
        self.touch(path);
    }

    /// Any file may have changed, and with it which file includes which.
    pub fn disk_changed(&mut self) {
        self.builds.clear();
        self.main_files.disk_changed();
        self.documents.values_mut().for_each(|document| document.main = None);
    }

    fn touch(&mut self, path: &Path) {
        for (main, cached) in &mut self.builds {
            cached.is_stale |= main == path || reads(&cached.built, path);
        }
    }

    /// The build that a document is part of, as of the present text.
    pub fn build_of(&mut self, path: &Path) -> Built {
        if let Some(main) = self.documents.get(path).and_then(|document| document.main.clone()) {
            let built = self.build(&main);
            if main == path || reads(&built, path) {
                return built;
            }
        }
        let main = self.find_main(path).unwrap_or(path.into());
        let built = self.build(&main);
        if let Some(document) = self.documents.get_mut(path) {
            document.main = Some(main);
        }
        built
    }

    /// `None` if the file is a program of its own.
    fn find_main(&mut self, path: &Path) -> Option<PathBuf> {
        let named = self.main_files.named(path);
        if named.iter().any(|main| main == path) {
            return None;
        }
        let main = named.into_iter().find(|main| reads(&self.build(main), path));
        main.or_else(|| {
            self.main_files.including(path).into_iter().find(|main| reads(&self.build(main), path))
        })
    }

    /// As [`Self::build_of`], but possibly a few keystrokes old.
    pub fn recent_build_of(&mut self, path: &Path) -> Built {
        let main = self.documents.get(path).and_then(|document| document.main.as_ref());
        match main.and_then(|main| self.builds.get(main)) {
            Some(cached) => cached.built.clone(),
            None => self.build_of(path),
        }
    }

    /// The build of each open document's project, under its main file. Others are forgotten.
    pub fn all_builds(&mut self) -> Vec<(PathBuf, Built)> {
        for path in self.documents.keys().cloned().collect::<Vec<_>>() {
            _ = self.build_of(&path);
        }
        let documents = &self.documents;
        self.builds.retain(|main, _| documents.values().any(|it| it.main.as_ref() == Some(main)));
        self.builds.iter().map(|(main, cached)| (main.clone(), cached.built.clone())).collect()
    }

    fn build(&mut self, main: &Path) -> Built {
        if let Some(cached) = self.builds.get(main).filter(|cached| !cached.is_stale) {
            return cached.built.clone();
        }
        let overlay = |(path, document): (&PathBuf, &Document)| {
            (
                path.clone(),
                Text { text: document.text.as_str().into(), encoding: document.encoding },
            )
        };
        let overlays: Overlays = self.documents.iter().map(overlay).collect();
        let options = BuildOptions { overlays, cross_references: true, ..BuildOptions::default() };
        let built = match main.exists() {
            true => Project::open(&disk(), main, &self.settings)
                .and_then(|project| project.build(&options)),
            false => Err(anyhow::anyhow!("save this file to have it checked")),
        };
        let built = built.map(Arc::new).map_err(|error| format!("{error:#}"));
        self.builds.insert(main.into(), Cached { built: built.clone(), is_stale: false });
        built
    }
}
