//! The copies of unsaved text that outlive a crash.
//!
//! A copy is named `FILE.WINDOW.json`, after the file and the window that made it. A window writes
//! and removes only its own copies, and takes over another's only once that window has gone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};
use ropey::Rope;
use serde::{Deserialize, Serialize, Serializer};
use trap15_project::{LegacyEncoding, TextFile, TextFormat};

use super::document::{DiskState, Document};
use super::{Documents, Revisions};
use crate::ide::host::SharedHost;
use crate::ide::store::Store;

const UNSAVED: &str = "unsaved";

#[derive(Serialize, Deserialize)]
struct Backup<T> {
    path: PathBuf,
    /// The main file of the project that it was open in.
    project: PathBuf,
    base: String,
    text: T,
    /// For when the file itself is gone.
    #[serde(default)]
    format: StoredFormat,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredFormat {
    encoding: String,
    byte_order_mark: bool,
    line_end: String,
    trailer: String,
}

impl From<&TextFormat> for StoredFormat {
    fn from(format: &TextFormat) -> Self {
        Self {
            encoding: format.encoding.name().to_owned(),
            byte_order_mark: format.byte_order_mark,
            line_end: format.line_end.to_owned(),
            trailer: format.trailer.clone(),
        }
    }
}

impl From<StoredFormat> for TextFormat {
    fn from(stored: StoredFormat) -> Self {
        Self {
            encoding: Encoding::for_label(stored.encoding.as_bytes()).unwrap_or(UTF_8),
            byte_order_mark: stored.byte_order_mark,
            line_end: ["\r\n", "\r"]
                .into_iter()
                .find(|&end| end == stored.line_end)
                .unwrap_or("\n"),
            trailer: stored.trailer,
        }
    }
}

/// Leaves the copying of the text to the background.
struct RopeText(Rope);

impl Serialize for RopeText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from(&self.0))
    }
}

/// What an earlier run left unsaved.
#[derive(Default)]
pub struct Recovered {
    pub files: Vec<PathBuf>,
    /// Those of them that a second window left other text for. That stays for the next opening.
    pub with_second_copy: BTreeSet<PathBuf>,
}

pub struct Backups {
    host: SharedHost,
    store: Rc<Store>,
    /// The documents that this window has a copy of.
    saved: Revisions,
}

impl Backups {
    pub fn new(host: SharedHost, store: Rc<Store>) -> Self {
        Self { host, store, saved: Revisions::new() }
    }

    fn own_name(&self, path: &Path) -> PathBuf {
        self.store.own_name(UNSAVED, path)
    }

    /// Brings the copies up to date. `main` is the main file of the open project.
    pub fn update(&mut self, documents: &Documents, main: &Path) {
        let unsaved = |document: &Document| (document.path.clone(), document.buffer.revision());
        let before = std::mem::replace(&mut self.saved, documents.unsaved().map(unsaved).collect());
        for path in before.keys().filter(|path| !self.saved.contains_key(*path)) {
            self.store.remove(&self.own_name(path));
        }
        for document in documents.unsaved() {
            if before.get(&document.path) != Some(&document.buffer.revision()) {
                let backup = Backup {
                    path: document.path.clone(),
                    project: main.to_owned(),
                    base: document.base.clone(),
                    text: RopeText(document.buffer.text().clone()),
                    format: (&document.format).into(),
                };
                self.store.save(&self.own_name(&document.path), backup);
            }
        }
    }

    /// The copies whose window has gone, each with its name.
    fn abandoned(&self) -> Vec<(PathBuf, Backup<String>)> {
        let names = self.store.abandoned(UNSAVED).into_iter();
        names.filter_map(|name| self.store.load(&name).map(|backup| (name, backup))).collect()
    }

    /// The files with unsaved text whose project is no longer there to ask for it.
    pub fn orphans(&self) -> Vec<PathBuf> {
        let backups = self.abandoned().into_iter().map(|(_, backup)| backup);
        backups.filter(|it| !self.host.files().exists(&it.project)).map(|it| it.path).collect()
    }

    /// Opens the text that was left unsaved in the folder of `main` or while working there, and
    /// that of the orphans.
    pub fn recover(&mut self, documents: &mut Documents, main: &Path) -> Recovered {
        let mut recovered = Recovered::default();
        for (name, backup) in self.abandoned() {
            let belongs_here = backup.project.parent() == main.parent()
                || main.parent().is_some_and(|folder| backup.path.starts_with(folder))
                || !self.host.files().exists(&backup.project);
            if !belongs_here {
                continue;
            }
            if recovered.files.contains(&backup.path) {
                recovered.with_second_copy.insert(backup.path);
            } else if self.take_over(&name, &backup.path) {
                let document = self.restore(backup, documents.encoding);
                self.saved.insert(document.path.clone(), document.buffer.revision());
                recovered.files.push(document.path.clone());
                documents.insert(document);
            }
        }
        recovered
    }

    /// Of two windows that open together, only one can rename a copy, and the other finds it gone.
    fn take_over(&self, name: &Path, path: &Path) -> bool {
        let renamed = self.store.rename(name, &self.own_name(path));
        !renamed.is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    }

    fn restore(&self, backup: Backup<String>, project_encoding: LegacyEncoding) -> Document {
        let (Backup { path, base, text, format, .. }, files) = (backup, &**self.host.files());
        // The text stands for the same bytes only in the encoding that it was edited in.
        let edited_in = LegacyEncoding::for_label(&format.encoding);
        let encoding = edited_in.filter(|it| it.encoding() != UTF_8).unwrap_or(project_encoding);
        let mut document = Document::open(files, &path, encoding).unwrap_or_else(|_| {
            let empty = TextFile { text: String::new(), format: format.into() };
            Document::new(&path, empty, DiskState::Unchanged, encoding)
        });
        document.buffer.set_text(&text);
        document.base = base;
        document.compare_with_disk(files);
        document
    }
}
