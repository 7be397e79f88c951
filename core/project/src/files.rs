//! The assembler's way to the disk, which remembers all that a build depends on.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trap15_asm::{FileError, Files, Text};

use super::text::{self, TextFile};

/// The largest file that is read: several times the S-records of a full 16 MB.
pub const MAX_FILE_SIZE: u64 = 128 << 20;
/// All that one build may read. It keeps every byte, to know when a file has changed.
const MAX_BUILD_SIZE: u64 = 256 << 20;

/// Text that stands in for what is on disk, such as an editor's unsaved changes.
pub type Overlays = BTreeMap<PathBuf, Text>;

/// Reads a file of at most [`MAX_FILE_SIZE`]. A device or a pipe, which might never end, is refused.
pub fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        Err(io::Error::other("it is not an ordinary file"))
    } else if metadata.len() > MAX_FILE_SIZE {
        Err(io::Error::other(format!("it is larger than the limit of {} MB", MAX_FILE_SIZE >> 20)))
    } else {
        fs::read(path)
    }
}

impl TextFile {
    pub fn read(path: &Path) -> io::Result<Self> {
        Self::decode(&read_limited(path)?)
    }
}

/// A file that was read or looked for, as it was on disk then.
#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// `None` if it could not be read.
    pub bytes: Option<Arc<[u8]>>,
}

impl Input {
    pub fn read(path: PathBuf) -> Self {
        Self { bytes: read_limited(&path).ok().map(Arc::from), path }
    }

    /// Whether one of the `touched` paths leads to this file, and its content is different now.
    pub fn has_changed(&self, touched: &BTreeSet<PathBuf>) -> bool {
        let folded = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let own = folded(&self.path);
        touched.iter().any(|path| own.starts_with(folded(path))) && {
            // A file that was missing may have arrived in another letter case.
            let path = trap15_files::resolve(Path::new(""), &self.path.to_string_lossy());
            let now = read_limited(path.as_ref().unwrap_or(&self.path)).ok();
            now.as_deref() != self.bytes.as_deref()
        }
    }
}

pub(super) struct DiskFiles<'a> {
    overlays: &'a Overlays,
    confined_to: Option<&'a Path>,
    inputs: RefCell<BTreeMap<PathBuf, Option<Arc<[u8]>>>>,
    bytes_read: Cell<u64>,
}

impl<'a> DiskFiles<'a> {
    pub fn new(overlays: &'a Overlays, confined_to: Option<&'a Path>) -> Self {
        Self { overlays, confined_to, inputs: RefCell::default(), bytes_read: Cell::new(0) }
    }

    pub fn into_inputs(self) -> Vec<Input> {
        self.inputs.into_inner().into_iter().map(|(path, bytes)| Input { path, bytes }).collect()
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.check_allowed(path)?;
        self.inputs.borrow_mut().insert(path.to_owned(), None);
        let too_much = || {
            let limit = MAX_BUILD_SIZE >> 20;
            FileError::Other(format!("with it, the build's files are over the limit of {limit} MB"))
        };
        // Once past the limit nothing more is read, however often a source asks.
        if self.bytes_read.get() > MAX_BUILD_SIZE {
            return Err(too_much());
        }
        let bytes = read_limited(path).map_err(file_error)?;
        self.bytes_read.update(|read| read + bytes.len() as u64);
        if self.bytes_read.get() > MAX_BUILD_SIZE { Err(too_much()) } else { Ok(bytes) }
    }

    fn record(&self, path: &Path, bytes: Arc<[u8]>) {
        self.inputs.borrow_mut().insert(path.to_owned(), Some(bytes));
    }

    fn check_allowed(&self, path: &Path) -> Result<(), FileError> {
        match self.confined_to {
            Some(root) if trap15_files::confine(root, path).is_none() => {
                Err(FileError::Other("it is outside the project's folder".to_owned()))
            }
            _ => Ok(()),
        }
    }
}

impl Files for DiskFiles<'_> {
    fn locate(&self, folder: &Path, name: &str) -> Result<PathBuf, FileError> {
        let path =
            trap15_files::resolve(folder, name).map_err(|e| FileError::Other(e.to_string()))?;
        self.check_allowed(&path)?;
        match trap15_files::canonical(&path) {
            Ok(real) if !real.is_dir() => Ok(real),
            _ if self.overlays.contains_key(&path) => Ok(path),
            _ => {
                self.inputs.borrow_mut().insert(path, None);
                Err(FileError::NotFound)
            }
        }
    }

    fn text(&self, path: &Path) -> Result<Text, FileError> {
        if let Some(text) = self.overlays.get(path) {
            // The file on disk is still watched.
            let _ = self.bytes(path);
            return Ok(text.clone());
        }
        let bytes = self.read(path)?;
        let decoded = text::decode(&bytes)
            .map(|(text, format)| Text { text: text.into(), encoding: format.encoding });
        // Most files are their own text, and one copy serves as both.
        let own_text = decoded.as_ref().ok().filter(|decoded| decoded.text.as_bytes() == bytes);
        self.record(path, own_text.map_or_else(|| bytes.into(), |own| own.text.clone().into()));
        decoded.map_err(file_error)
    }

    fn bytes(&self, path: &Path) -> Result<Arc<[u8]>, FileError> {
        let bytes = Arc::<[u8]>::from(self.read(path)?);
        self.record(path, bytes.clone());
        Ok(bytes)
    }
}

fn file_error(error: io::Error) -> FileError {
    match error.kind() {
        io::ErrorKind::NotFound => FileError::NotFound,
        _ => FileError::Other(error.to_string()),
    }
}
