//! The copies of unsaved text that outlive a crash.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use ropey::Rope;
use serde::{Deserialize, Serialize, Serializer};

use super::document::{Disk, Document};
use crate::ide::store::{self, Store};
use trap15_project::{TextFile, TextFormat};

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

/// Lets the writer's thread do the copying.
struct RopeText(Rope);

impl Serialize for RopeText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from(&self.0))
    }
}

pub(super) fn save(store: &Store, project: &Path, document: &Document) {
    let backup = Backup {
        path: document.path.clone(),
        project: project.to_owned(),
        base: document.base.clone(),
        text: RopeText(document.buffer.text().clone()),
        format: (&document.format).into(),
    };
    store.save(&store::name_for(UNSAVED, &document.path), backup);
}

pub(super) fn remove(store: &Store, path: &Path) {
    store.remove(&store::name_for(UNSAVED, path));
}

/// The files with unsaved text whose project is no longer there to ask for it.
pub fn orphans(store: &Store) -> impl Iterator<Item = PathBuf> + use<> {
    let backups = store.load_all::<Backup<String>>(UNSAVED).into_iter();
    backups.filter(|backup| !backup.project.exists()).map(|backup| backup.path)
}

/// The text that was left unsaved in the project's folder or while working on it, and the orphans.
pub(super) fn restore(store: &Store, project: &Path) -> impl Iterator<Item = Document> + use<> {
    let mut backups = store.load_all::<Backup<String>>(UNSAVED);
    backups.retain(|backup| {
        backup.project.parent() == project.parent()
            || project.parent().is_some_and(|folder| backup.path.starts_with(folder))
            || !backup.project.exists()
    });
    backups.into_iter().map(|Backup { path, base, text, format, .. }| {
        let mut document = Document::open(&path).unwrap_or_else(|_| {
            let empty = TextFile { text: String::new(), format: format.into() };
            Document::new(&path, empty, Disk::Unchanged)
        });
        document.buffer.set_text(&text);
        document.base = base;
        document.compare_with_disk();
        document
    })
}
