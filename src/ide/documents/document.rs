//! An open text file, and how it stands with the disk.

use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use crate::ide::store::fingerprint;
use crate::ide::text::{Buffer, TabStops};
use trap15_files::FileSystem;
use trap15_project::{LegacyEncoding, TextError, TextFile, TextFormat};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiskState {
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
    /// Something has replaced the file, and the user cannot be shown what a save would destroy.
    #[error("the file there has changed, and can no longer be read")]
    Unreadable,
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("{0:#}")]
    Picture(anyhow::Error),
}

pub struct Document {
    pub path: PathBuf,
    pub buffer: Buffer,
    pub format: TextFormat,
    pub disk: DiskState,
    /// Whether the user has it open. Only then is its text missed when the file goes.
    pub has_tab: bool,
    /// The fingerprint of the text on disk that the edits began from.
    pub(super) base: String,
    /// How the file is read if it is not Unicode.
    pub(super) legacy_encoding: LegacyEncoding,
}

impl Document {
    pub fn open(files: &dyn FileSystem, path: &Path, encoding: LegacyEncoding) -> io::Result<Self> {
        let file = TextFile::read(files, path, encoding)?;
        if file.text.contains('\0') {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "it is not a text file"));
        }
        Ok(Self::new(path, file, DiskState::Unchanged, encoding))
    }

    pub fn new(
        path: &Path,
        file: TextFile,
        disk: DiskState,
        legacy_encoding: LegacyEncoding,
    ) -> Self {
        let mut buffer = Buffer::new(&file.text, TabStops::of_file(path, &file.format));
        buffer.read_only = disk == DiskState::Unrelated;
        Self {
            path: path.to_owned(),
            buffer,
            base: fingerprint(file.text.as_bytes()),
            format: file.format,
            disk,
            has_tab: false,
            legacy_encoding,
        }
    }

    /// Whether closing it would lose text.
    pub fn is_unsaved(&self) -> bool {
        self.buffer.is_modified() || (self.has_tab && matches!(self.disk, DiskState::Gone(_)))
    }

    /// Whether the file is not Unicode, so that the project's `encoding` decides how it reads.
    pub fn has_legacy_encoding(&self) -> bool {
        self.format.encoding.output_encoding() != UTF_8
    }

    /// Looks at the file again. A change there is taken over unless that would lose edits.
    pub fn compare_with_disk(&mut self, files: &dyn FileSystem) {
        if self.disk == DiskState::Unrelated {
            return;
        }
        match TextFile::read(files, &self.path, self.legacy_encoding) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.disk = DiskState::Gone("It was deleted, moved or renamed.".to_owned());
            }
            Err(error) => self.disk = DiskState::Gone(format!("It cannot be read: {error}.")),
            Ok(file) if fingerprint(file.text.as_bytes()) == self.base => {
                self.follow_format(file);
                self.disk = DiskState::Unchanged;
            }
            Ok(file) if self.buffer.is_modified() && *self.buffer.text() != file.text => {
                self.disk = DiskState::Changed(file);
            }
            Ok(file) => self.adopt(file),
        }
    }

    /// Takes over the format of a file whose text has not changed, as far as its bytes show one.
    fn follow_format(&mut self, TextFile { text, mut format }: TextFile) {
        if text.is_ascii()
            && format.trailer.is_ascii()
            && !format.byte_order_mark
            && self.has_legacy_encoding()
        {
            format.encoding = self.format.encoding;
        }
        if !text.contains('\n') && format.trailer.is_empty() {
            format.line_end = self.format.line_end;
        }
        self.format = format;
    }

    fn adopt(&mut self, file: TextFile) {
        self.buffer.set_text(&file.text);
        self.format = file.format;
        self.match_disk(&file.text);
    }

    fn match_disk(&mut self, text: &str) {
        self.buffer.set_saved(true);
        self.base = fingerprint(text.as_bytes());
        self.disk = DiskState::Unchanged;
    }

    /// Settles a conflict for the file on disk. Undo brings the edits back.
    pub fn take_disk_version(&mut self) {
        if let DiskState::Changed(file) = self.disk.clone() {
            self.adopt(file);
        }
    }

    /// Settles a conflict for the edits, so that the next save overwrites the file.
    pub fn keep_own_version(&mut self) {
        if let DiskState::Changed(file) = &self.disk {
            self.base = fingerprint(file.text.as_bytes());
            self.disk = DiskState::Unchanged;
            self.buffer.set_saved(false);
        }
    }

    /// Without `convert_to`, the file keeps its encoding.
    pub fn save(
        &mut self,
        files: &dyn FileSystem,
        convert_to: Option<&'static Encoding>,
    ) -> Result<(), SaveError> {
        // The watcher can be late, and on a network drive silent.
        self.compare_with_disk(files);
        match self.disk {
            DiskState::Changed(_) => Err(SaveError::Conflict),
            DiskState::Gone(_) if files.exists(&self.path) => Err(SaveError::Unreadable),
            DiskState::Unchanged | DiskState::Unrelated if !self.buffer.is_modified() => Ok(()),
            _ => {
                let text = self.buffer.text().to_string();
                let encoding = convert_to.unwrap_or(self.format.encoding);
                let format = TextFormat { encoding, ..self.format.clone() };
                let bytes = format.encode(&text)?;
                files.save(&self.path, &bytes).map_err(TextError::Io)?;
                self.format = format;
                match TextFile::decode(&bytes, self.legacy_encoding) {
                    Ok(written) => self.show_as_written(written),
                    Err(_) => self.match_disk(&text),
                }
                Ok(())
            }
        }
    }

    /// A saved file can read differently from the text that was saved: a line end is added before
    /// the trailer, and a pasted trailer is set aside. Builds read the file, so the editor must too.
    fn show_as_written(&mut self, written: TextFile) {
        if *self.buffer.text() != written.text {
            let selection = self.buffer.selection();
            self.buffer.set_text(&written.text);
            self.buffer.select(selection);
        }
        self.match_disk(&written.text);
        self.follow_format(written);
    }
}
