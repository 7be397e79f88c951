//! The open text files.

mod backup;
mod document;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

pub use backup::{Backups, Recovered};
pub use document::{DiskState, Document, SaveError};
use encoding_rs::Encoding;
use ropey::Rope;
use trap15_asm::Text;

use super::text::Revision;
use trap15_files::SharedFiles;
use trap15_project::{LegacyEncoding, Overlays, TextFile};

/// The revision of each document at some moment, such as the start of a build.
pub type Revisions = BTreeMap<PathBuf, Revision>;

/// The text of some documents at one moment. It is cheap to take, for a task to use.
#[derive(Clone)]
pub struct Drafts(Vec<(PathBuf, Rope, &'static Encoding)>);

impl Drafts {
    pub fn of<'a>(documents: impl Iterator<Item = &'a Document>) -> Self {
        let draft = |d: &Document| (d.path.clone(), d.buffer.text().clone(), d.format.encoding);
        Self(documents.map(draft).collect())
    }

    pub fn text_of(&self, path: &Path) -> Option<String> {
        self.0.iter().find(|(own, ..)| own == path).map(|(_, text, _)| text.to_string())
    }

    pub fn into_overlays(self) -> Overlays {
        let overlay = |(path, text, encoding): (PathBuf, Rope, _)| {
            (path, Text { text: String::from(text).into(), encoding })
        };
        self.0.into_iter().map(overlay).collect()
    }
}

/// A document stays here after its tab is closed, so that its lines can still be followed.
pub struct Documents {
    files: SharedFiles,
    /// The project's, for the files that are not Unicode.
    encoding: LegacyEncoding,
    open: BTreeMap<PathBuf, Document>,
}

impl Documents {
    pub fn new(files: SharedFiles, encoding: LegacyEncoding) -> Self {
        Self { files, encoding, open: BTreeMap::new() }
    }

    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.open.get(path)
    }

    pub fn get_mut(&mut self, path: &Path) -> Option<&mut Document> {
        self.open.get_mut(path)
    }

    pub fn open(&mut self, path: &Path) -> io::Result<&mut Document> {
        if !self.open.contains_key(path) {
            self.insert(Document::open(&*self.files, path, self.encoding)?);
        }
        Ok(self.open.get_mut(path).expect("it was just inserted"))
    }

    /// Opens a file for a tab, with the text that is on disk now unless it has been edited.
    pub fn open_in_tab(&mut self, path: &Path) -> io::Result<()> {
        let files = self.files.clone();
        let document = self.open(path)?;
        if !std::mem::replace(&mut document.has_tab, true) {
            document.compare_with_disk(&*files);
        }
        Ok(())
    }

    /// Adds a text that was not read from its file.
    pub fn add(&mut self, path: &Path, text: TextFile, disk: DiskState) {
        self.insert(Document::new(path, text, disk, self.encoding));
    }

    fn insert(&mut self, document: Document) {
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
            document.compare_with_disk(&*self.files);
            document.has_tab = false;
        }
    }

    /// Looks again at the files that are, or are in, one of the `touched` paths.
    pub fn compare_with_disk(&mut self, touched: &BTreeSet<PathBuf>) {
        for (path, document) in &mut self.open {
            if touched.iter().any(|place| path.starts_with(place)) {
                document.compare_with_disk(&*self.files);
            }
        }
    }

    /// Reads the files that are not Unicode in the project's encoding. One with unsaved edits
    /// keeps the encoding that they were made in, until it is saved.
    pub fn follow_encoding(&mut self, encoding: LegacyEncoding) {
        self.encoding = encoding;
        for document in self.open.values_mut() {
            if document.legacy_encoding != encoding && !document.buffer.is_modified() {
                document.legacy_encoding = encoding;
                // Text that reads the same in both is taken from the disk too, for its format.
                document.base.clear();
                document.compare_with_disk(&*self.files);
            }
        }
    }
}
