//! The copies of unsaved painting that outlive a crash. They are named as those of text are, and
//! one comes back when its picture is next shown.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize, Serializer};
use trap15_assets::{Art, Drawing, Picture, encode_png};

use crate::ide::folders;
use crate::ide::store::{self, Store};

const UNSAVED: &str = "unsaved-pictures";

#[derive(Serialize, Deserialize)]
struct Backup<T> {
    /// The fingerprint of the file as it was last read or saved.
    on_disk: String,
    /// The file that the painting began from, in Base64.
    original: T,
    /// A PNG in Base64, since the file's own format may not hold the picture yet.
    picture: T,
}

/// Leaves the encoding to the background.
enum Encoded {
    File(Arc<[u8]>),
    Png(Arc<Art>),
}

impl Serialize for Encoded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&match self {
            Self::File(bytes) => BASE64_STANDARD.encode(bytes),
            Self::Png(art) => {
                // In another mode, it would lose its indices.
                let plain = Picture { mode: Default::default(), ..art.picture.clone() };
                BASE64_STANDARD.encode(encode_png(&plain).map_err(serde::ser::Error::custom)?)
            }
        })
    }
}

pub struct Recovered {
    pub drawing: Drawing,
    pub on_disk: String,
}

pub struct Backups {
    store: Rc<Store>,
    /// What this window has a copy of.
    saved: BTreeMap<PathBuf, Arc<Art>>,
}

impl Backups {
    pub fn new(store: Rc<Store>) -> Self {
        Self { store, saved: BTreeMap::new() }
    }

    /// Each unsaved drawing comes with its path and the fingerprint of its file.
    pub fn update<'a>(&mut self, unsaved: impl Iterator<Item = (&'a Path, &'a Drawing, &'a str)>) {
        let mut before = std::mem::take(&mut self.saved);
        for (path, drawing, on_disk) in unsaved {
            if !before.remove(path).is_some_and(|art| Arc::ptr_eq(&art, drawing.art())) {
                let backup = Backup {
                    on_disk: on_disk.into(),
                    original: Encoded::File(drawing.original_file().clone()),
                    picture: Encoded::Png(drawing.art().clone()),
                };
                self.store.save(&self.store.own_name(UNSAVED, path), backup);
            }
            self.saved.insert(path.to_owned(), drawing.art().clone());
        }
        before.keys().for_each(|path| self.store.remove(&self.store.own_name(UNSAVED, path)));
    }

    /// Takes over a copy of this picture whose window has gone.
    pub fn recover(&mut self, path: &Path) -> Option<Recovered> {
        let wanted = store::name_for(UNSAVED, path);
        let is_of_path = |name: &PathBuf| name.file_prefix() == wanted.file_prefix();
        let name = self.store.abandoned(UNSAVED).into_iter().find(is_of_path)?;
        let backup: Backup<String> = self.store.load(&name)?;
        let drawing = restore(&folders::file_name(path), &backup).ok()?;
        self.store.rename(&name, &self.store.own_name(UNSAVED, path)).ok()?;
        self.saved.insert(path.to_owned(), drawing.art().clone());
        Some(Recovered { drawing, on_disk: backup.on_disk })
    }
}

fn restore(name: &str, backup: &Backup<String>) -> Result<Drawing> {
    let picture = Picture::read(&BASE64_STANDARD.decode(&backup.picture)?)?;
    Drawing::resume(name, BASE64_STANDARD.decode(&backup.original)?.into(), picture)
}
