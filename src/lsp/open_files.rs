//! The documents that the editor has open, joined to the project model.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use lsp_types::TextDocumentContentChangeEvent;
use trap15_files::SharedFiles;
use trap15_project::{Project, Settings, TextFile, product_of};
use trap15_workspace::{Built, ProjectModel};
use url::Url;

use super::document::TextDocument;

/// How closely a build must match the present state of things.
#[derive(Clone, Copy)]
pub enum Freshness {
    /// It may be a few keystrokes old.
    Recent,
    /// It has the present text of the open documents, and of the files that they include.
    Current,
    /// It is made afresh, whatever the editor has or has not reported.
    Rebuilt,
}

pub struct OpenFiles {
    files: SharedFiles,
    settings: Settings,
    model: ProjectModel,
    /// Where a document that has no file yet is taken to be.
    untitled_folder: PathBuf,
    pub documents: BTreeMap<PathBuf, TextDocument>,
    /// The documents whose latest text the model has not been given yet.
    edited: BTreeSet<PathBuf>,
    /// Whether anything has happened since [`Self::all_builds`].
    pub has_changed: bool,
}

impl OpenFiles {
    pub fn new(files: SharedFiles, settings: Settings) -> Self {
        Self {
            model: ProjectModel::new(files.clone(), settings.clone()),
            untitled_folder: files.real_path(Path::new(".")),
            files,
            settings,
            documents: BTreeMap::new(),
            edited: BTreeSet::new(),
            has_changed: false,
        }
    }

    pub fn set_roots<'a>(&mut self, uris: impl Iterator<Item = &'a str>) {
        let roots: Vec<_> = uris.filter_map(|uri| self.path(uri)).collect();
        if let Some(first) = roots.first() {
            self.untitled_folder.clone_from(first);
        }
        self.model.set_search_roots(roots);
    }

    /// The path by which builds know a document: its real path, with links followed.
    pub fn path(&self, uri: &str) -> Option<PathBuf> {
        // The file may have been created, moved or deleted since it was opened.
        if let Some((path, _)) = self.documents.iter().find(|(_, document)| document.uri == uri) {
            return Some(path.clone());
        }
        let url = Url::parse(uri).ok()?;
        match url.scheme() {
            "file" => Some(self.files.real_path(&url.to_file_path().ok()?)),
            "untitled" => Some(self.untitled_folder.join(Path::new(url.path()).file_name()?)),
            _ => None,
        }
    }

    pub fn open(&mut self, uri: String, text: String) {
        let Some(path) = self.path(&uri) else { return };
        let encoding = self.encoding_on_disk(&path);
        self.documents.insert(path.clone(), TextDocument { uri, text, encoding });
        self.mark_edited(path);
    }

    fn encoding_on_disk(&self, path: &Path) -> &'static Encoding {
        let project = Project::open(&self.files, path, &self.settings);
        let legacy = project.map(|project| project.encoding()).unwrap_or_default();
        TextFile::read(&*self.files, path, legacy).map_or(UTF_8, |file| file.format.encoding)
    }

    pub fn change(&mut self, uri: &str, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(path) = self.path(uri) else { return };
        let Some(document) = self.documents.get_mut(&path) else { return };
        changes.into_iter().for_each(|change| document.apply(change));
        self.mark_edited(path);
    }

    pub fn close(&mut self, uri: &str) {
        let Some(path) = self.path(uri) else { return };
        self.documents.remove(&path);
        self.mark_edited(path);
    }

    /// An editor that does not watch files reports nothing but saves, so any file may have changed.
    pub fn saved(&mut self, uri: &str) {
        self.model.all_files_changed();
        self.has_changed = true;
        let Some(path) = self.path(uri) else { return };
        let encoding = self.encoding_on_disk(&path);
        if let Some(document) = self.documents.get_mut(&path) {
            document.encoding = encoding;
            self.mark_edited(path);
        }
    }

    pub fn files_changed<'a>(&mut self, uris: impl Iterator<Item = &'a str>) {
        let touched = uris.filter_map(|uri| self.path(uri)).collect();
        self.model.files_changed(&touched);
        self.has_changed = true;
    }

    fn mark_edited(&mut self, path: PathBuf) {
        self.edited.insert(path);
        self.has_changed = true;
    }

    /// Copying a long text at each keystroke would be wasted, so that waits for the next build.
    fn pass_on_edits(&mut self) {
        for path in std::mem::take(&mut self.edited) {
            match self.documents.get(&path) {
                Some(document) => self.model.set_text(&path, document.source()),
                None => self.model.remove_text(&path),
            }
        }
    }

    /// The build that a document is part of.
    pub fn build_of(&mut self, path: &Path, freshness: Freshness) -> Built {
        self.pass_on_edits();
        match freshness {
            Freshness::Recent => return self.model.recent_build_of(path),
            Freshness::Current => self.has_changed |= self.model.check_inputs(),
            Freshness::Rebuilt => {
                self.model.all_files_changed();
                self.has_changed = true;
            }
        }
        self.model.build_of(path)
    }

    /// The build of each open document's project, under its main file, if ours is its assembler.
    pub fn all_builds(&mut self) -> Vec<(PathBuf, Built)> {
        self.pass_on_edits();
        self.has_changed = false;
        let mut builds = self.model.builds_of(self.documents.keys().map(PathBuf::as_path));
        // A project's own toolchain is the judge of its sources.
        builds.retain(|(main, _)| product_of(&self.files, main, None).is_none());
        builds
    }
}
