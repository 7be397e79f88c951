//! The open text files.

mod backup;
mod document;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

pub use backup::orphans;
pub use document::{Disk, Document, SaveError};
use encoding_rs::Encoding;
use ropey::Rope;
use trap15_asm::Text;

use super::store::Store;
use super::text::Revision;
use trap15_project::Overlays;

/// The revision of each document at some moment, such as the start of a build.
pub type Revisions = BTreeMap<PathBuf, Revision>;

/// The text of some documents at one moment. It is cheap to take, for another thread to use.
#[derive(Clone)]
pub struct Drafts(Vec<(PathBuf, Rope, &'static Encoding)>);

impl Drafts {
    pub fn of<'a>(documents: impl Iterator<Item = &'a Document>) -> Self {
        let draft = |d: &Document| (d.path.clone(), d.buffer.text().clone(), d.format.encoding);
        Self(documents.map(draft).collect())
    }

    pub fn into_overlays(self) -> Overlays {
        let overlay = |(path, text, encoding): (PathBuf, Rope, _)| {
            (path, Text { text: String::from(text).into(), encoding })
        };
        self.0.into_iter().map(overlay).collect()
    }
}

/// A document stays here after its tab is closed, so that its lines can still be followed.
#[derive(Default)]
pub struct Documents {
    open: BTreeMap<PathBuf, Document>,
    backed_up: Revisions,
}

impl Documents {
    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.open.get(path)
    }

    pub fn get_mut(&mut self, path: &Path) -> Option<&mut Document> {
        self.open.get_mut(path)
    }

    pub fn open(&mut self, path: &Path) -> io::Result<&mut Document> {
        if !self.open.contains_key(path) {
            self.insert(Document::open(path)?);
        }
        Ok(self.open.get_mut(path).expect("it was just inserted"))
    }

    pub fn insert(&mut self, document: Document) {
        self.open.insert(document.path.clone(), document);
    }

    /// Follows a file that has been given another path.
    pub fn rename(&mut self, old: &Path, new: &Path) -> Option<&Document> {
        let document = self.open.remove(old)?;
        self.insert(Document { path: new.to_owned(), ..document });
        self.get(new)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Document> {
        self.open.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        self.open.values_mut()
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Document> {
        self.iter().filter(|document| document.is_unsaved())
    }

    /// The text that differs from the disk.
    pub fn drafts(&self) -> Drafts {
        Drafts::of(self.unsaved())
    }

    pub fn revisions(&self) -> Revisions {
        self.iter().map(|document| (document.path.clone(), document.buffer.revision())).collect()
    }

    /// Gives up a document's edits.
    pub fn discard(&mut self, path: &Path) {
        if let Some(document) = self.open.get_mut(path) {
            document.keep_own_version();
            document.base.clear();
            document.buffer.set_saved(true);
            document.compare_with_disk();
            document.has_tab = false;
        }
    }

    /// Brings the copies of unsaved text up to date.
    pub fn back_up(&mut self, store: &Store, project: &Path) {
        self.backed_up.retain(|path, _| {
            let is_needed = self.open.get(path).is_some_and(Document::is_unsaved);
            if !is_needed {
                backup::remove(store, path);
            }
            is_needed
        });
        for document in self.open.values().filter(|document| document.is_unsaved()) {
            let revision = document.buffer.revision();
            if self.backed_up.insert(document.path.clone(), revision) != Some(revision) {
                backup::save(store, project, document);
            }
        }
    }

    /// Opens the text that an earlier run left unsaved. Returns the files.
    pub fn recover(&mut self, store: &Store, project: &Path) -> Vec<PathBuf> {
        let adopt = |document: Document| {
            let path = document.path.clone();
            self.backed_up.insert(path.clone(), document.buffer.revision());
            self.insert(document);
            path
        };
        backup::restore(store, project).map(adopt).collect()
    }
}
