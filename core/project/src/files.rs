//! The assembler's way to a project's files, which remembers all that a build depends on.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trap15_asm::{FileError, Files, Text};
use trap15_files::{FileSystem, FolderAccess, case_folded};

use crate::{BuildOptions, LegacyEncoding, Project, text};

/// All that one build may read. It keeps every byte, to know when a file has changed.
const MAX_BUILD_SIZE: u64 = 256 << 20;

/// Text that stands in for what is on disk, such as an editor's unsaved changes.
pub type Overlays = BTreeMap<PathBuf, Text>;

/// A file that was read or looked for, as it was on disk then.
#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// `None` if it could not be read.
    pub bytes: Option<Arc<[u8]>>,
}

impl Input {
    pub fn read(files: &dyn FileSystem, path: PathBuf) -> Self {
        Self { bytes: files.read_limited(&path).ok().map(Arc::from), path }
    }

    /// Whether one of the `touched` paths leads to this file, and its content is different now.
    pub fn has_changed(&self, files: &dyn FileSystem, touched: &BTreeSet<PathBuf>) -> bool {
        let folded = |path: &Path| PathBuf::from(case_folded(path));
        let own = folded(&self.path);
        touched.iter().any(|path| own.starts_with(folded(path))) && {
            // A file that was missing may have arrived in another letter case.
            let path = files.resolve(Path::new(""), &self.path.to_string_lossy());
            let now = files.read_limited(path.as_ref().unwrap_or(&self.path)).ok();
            now.as_deref() != self.bytes.as_deref()
        }
    }
}

pub(super) struct BuildFiles<'a> {
    files: &'a dyn FileSystem,
    overlays: &'a Overlays,
    encoding: LegacyEncoding,
    /// What a binary include must be within.
    binaries: FolderAccess,
    inputs: RefCell<BTreeMap<PathBuf, Option<Arc<[u8]>>>>,
    refused_includes: RefCell<BTreeSet<PathBuf>>,
    bytes_read: Cell<u64>,
}

impl<'a> BuildFiles<'a> {
    pub fn new(project: &'a Project, options: &'a BuildOptions) -> Self {
        let root = FolderAccess::new(project.files.clone(), &project.root);
        Self {
            files: &*project.files,
            overlays: &options.overlays,
            encoding: project.encoding(),
            binaries: root.allowing(&project.allowed_folders),
            inputs: RefCell::default(),
            refused_includes: RefCell::default(),
            bytes_read: Cell::new(0),
        }
    }

    /// The files that were read or looked for, and the binary includes that were refused.
    pub fn finish(self) -> (Vec<Input>, Vec<PathBuf>) {
        let inputs = self.inputs.into_inner().into_iter();
        let inputs = inputs.map(|(path, bytes)| Input { path, bytes }).collect();
        (inputs, self.refused_includes.into_inner().into_iter().collect())
    }

    /// Reads a file that the user or the project's settings name, as against one that a source does.
    pub fn input(&self, path: &Path) -> Result<Arc<[u8]>, FileError> {
        let bytes = Arc::<[u8]>::from(self.read(path)?);
        self.record(path, bytes.clone());
        Ok(bytes)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.inputs.borrow_mut().insert(path.to_owned(), None);
        let too_much = || {
            let limit = MAX_BUILD_SIZE >> 20;
            FileError::Other(format!("with it, the build's files are over the limit of {limit} MB"))
        };
        // Once past the limit nothing more is read, however often a source asks.
        if self.bytes_read.get() > MAX_BUILD_SIZE {
            return Err(too_much());
        }
        let bytes = self.files.read_limited(path).map_err(file_error)?;
        self.bytes_read.update(|read| read + bytes.len() as u64);
        if self.bytes_read.get() > MAX_BUILD_SIZE { Err(too_much()) } else { Ok(bytes) }
    }

    fn record(&self, path: &Path, bytes: Arc<[u8]>) {
        self.inputs.borrow_mut().insert(path.to_owned(), Some(bytes));
    }
}

impl Files for BuildFiles<'_> {
    fn pause(&self) {
        self.files.pause();
    }

    fn locate(&self, folder: &Path, name: &str) -> Result<PathBuf, FileError> {
        let path = self.files.resolve(folder, name).map_err(|e| FileError::Other(e.to_string()))?;
        match self.files.canonical(&path) {
            Ok(real) if !self.files.is_folder(&real) => Ok(real),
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
            let _ = self.input(path);
            return Ok(text.clone());
        }
        let bytes = self.read(path)?;
        if text::is_binary(&bytes) {
            self.record(path, bytes.into());
            return Err(FileError::Other(
                "it is not text, nor a kind of program or disk that Trap15 knows".into(),
            ));
        }
        let decoded = text::decode(&bytes, self.encoding)
            .map(|(text, format)| Text { text: text.into(), encoding: format.encoding });
        // Most files are their own text, and one copy serves as both.
        let own_text = decoded.as_ref().ok().filter(|decoded| decoded.text.as_bytes() == bytes);
        self.record(path, own_text.map_or_else(|| bytes.into(), |own| own.text.clone().into()));
        decoded.map_err(file_error)
    }

    /// Any file can be a binary include, and the program could then show it or carry it away.
    fn bytes(&self, path: &Path) -> Result<Arc<[u8]>, FileError> {
        if let Err(refusal) = self.binaries.reach(path)
            && self.files.is_file(path)
        {
            self.refused_includes.borrow_mut().insert(path.to_owned());
            let folder = path.parent().unwrap_or(path);
            let how = format!("to allow it, say yes in the IDE or give -I {folder:?}");
            return Err(FileError::Other(format!("{refusal}; {how}")));
        }
        self.input(path)
    }

    /// Links are left out, so nothing outside the folder is found.
    fn files_under(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let listed = self.files.files_under(folder, depth as u32);
        let mut paths = listed.unwrap_or_else(|_| self.files.nearest_files(folder));
        paths.extend(self.overlays.keys().filter(|path| !self.files.exists(path)).cloned());
        let levels = |path: &Path| Some(path.strip_prefix(folder).ok()?.iter().count());
        paths.retain(|path| levels(path).is_some_and(|levels| levels <= depth + 1));
        paths.sort_by_key(|path| levels(path));
        paths
    }
}

pub(crate) fn file_error(error: io::Error) -> FileError {
    match error.kind() {
        io::ErrorKind::NotFound => FileError::NotFound,
        _ => FileError::Other(error.to_string()),
    }
}
