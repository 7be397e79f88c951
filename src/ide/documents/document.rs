//! An open text file, and how it stands with the disk.

use std::io;
use std::path::{Path, PathBuf};

use crate::ide::store::fingerprint;
use crate::ide::text::{Buffer, TabStops};
use crate::native::disk;
use trap15_files::has_extension;
use trap15_project::{TextError, TextFile, TextFormat};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Disk {
    /// The file is as it was when it was opened or saved.
    Unchanged,
    /// Something else changed the file while there were unsaved edits. The user has to choose.
    Changed(TextFile),
    /// The file cannot be read any more, for this reason.
    Gone(String),
    /// The text is not a file of the user's, such as a built-in include, and cannot be changed.
    Unrelated,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("it has changed on disk since it was opened")]
    Conflict,
    #[error(transparent)]
    Text(#[from] TextError),
}

pub struct Document {
    pub path: PathBuf,
    pub buffer: Buffer,
    pub format: TextFormat,
    pub disk: Disk,
    /// Whether the user has it open. Only then is its text missed when the file goes.
    pub has_tab: bool,
    /// The fingerprint of the text on disk that the edits began from.
    pub(super) base: String,
}

impl Document {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = TextFile::read(&*disk(), path, Default::default())?;
        if file.text.contains('\0') {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "it is not a text file"));
        }
        Ok(Self::new(path, file, Disk::Unchanged))
    }

    pub fn new(path: &Path, file: TextFile, disk: Disk) -> Self {
        let mut buffer = Buffer::new(&file.text, tab_stops(path, &file.format));
        buffer.read_only = disk == Disk::Unrelated;
        Self {
            path: path.to_owned(),
            buffer,
            base: fingerprint(file.text.as_bytes()),
            format: file.format,
            disk,
            has_tab: false,
        }
    }

    /// Whether closing it would lose text.
    pub fn is_unsaved(&self) -> bool {
        self.buffer.is_modified() || (self.has_tab && matches!(self.disk, Disk::Gone(_)))
    }

    /// Looks at the file again. A change there is taken over unless that would lose edits.
    pub fn compare_with_disk(&mut self) {
        if self.disk == Disk::Unrelated {
            return;
        }
        match TextFile::read(&*disk(), &self.path, Default::default()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.disk = Disk::Gone("It was deleted, moved or renamed.".to_owned());
            }
            Err(error) => self.disk = Disk::Gone(format!("It cannot be read: {error}.")),
            Ok(file) if fingerprint(file.text.as_bytes()) == self.base => {
                self.disk = Disk::Unchanged;
            }
            Ok(file) if self.buffer.is_modified() && *self.buffer.text() != file.text => {
                self.disk = Disk::Changed(file);
            }
            Ok(file) => self.adopt(file),
        }
    }

    fn adopt(&mut self, file: TextFile) {
        self.buffer.set_text(&file.text);
        self.format = file.format;
        self.match_disk(&file.text);
    }

    fn match_disk(&mut self, text: &str) {
        self.buffer.set_saved(true);
        self.base = fingerprint(text.as_bytes());
        self.disk = Disk::Unchanged;
    }

    /// Settles a conflict for the file on disk. Undo brings the edits back.
    pub fn take_disk_version(&mut self) {
        if let Disk::Changed(file) = self.disk.clone() {
            self.adopt(file);
        }
    }

    /// Settles a conflict for the edits, so that the next save overwrites the file.
    pub fn keep_own_version(&mut self) {
        if let Disk::Changed(file) = &self.disk {
            self.base = fingerprint(file.text.as_bytes());
            self.disk = Disk::Unchanged;
            self.buffer.set_saved(false);
        }
    }

    pub fn save(&mut self) -> Result<(), SaveError> {
        // The watcher can be late, and on a network drive silent.
        self.compare_with_disk();
        match self.disk {
            Disk::Changed(_) => Err(SaveError::Conflict),
            Disk::Unchanged | Disk::Unrelated if !self.buffer.is_modified() => Ok(()),
            _ => {
                let text = self.buffer.text().to_string();
                self.format.write(&*disk(), &self.path, &text)?;
                // A line end may have been added before the trailer.
                let written = TextFile::read(&*disk(), &self.path, Default::default())
                    .map_or(text, |file| file.text);
                self.match_disk(&written);
                Ok(())
            }
        }
    }
}

fn tab_stops(path: &Path, format: &TextFormat) -> TabStops {
    let usual = if has_extension(path, &["x68", "l68"]) { 4 } else { 8 };
    let size = format.trailer_setting("Tab size").and_then(|size| size.parse().ok());
    match format.trailer_setting("Tab type") {
        Some("0") => TabStops::Fields,
        _ => TabStops::Every(size.unwrap_or(usual)),
    }
}
