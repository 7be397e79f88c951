//! How the assembler reaches files.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

/// A decoded source file.
#[derive(Clone, Debug)]
pub struct Text {
    /// The text without a byte-order mark. Line ends are left as they were.
    pub text: Arc<str>,
    /// What the file was decoded from, so that strings can assemble to the file's own bytes.
    pub encoding: &'static Encoding,
}

impl Text {
    pub fn utf8(text: impl Into<Arc<str>>) -> Self {
        Self { text: text.into(), encoding: UTF_8 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// The assembler goes on to the next folder.
    #[error("there is no such file")]
    NotFound,
    /// The file is made from another, and that failed. The message says all.
    #[error("{message}")]
    NotMade { message: String, help: Option<String> },
    /// Anything else, in words for the user.
    #[error("{0}")]
    Other(String),
}

/// The assembler's only way to files.
pub trait Files {
    /// Finds the file that `name` means when seen from `folder`, as Windows would: in any letter
    /// case, with `\` or `/` as the separator. The same file must always give the same path.
    fn locate(&self, folder: &Path, name: &str) -> Result<PathBuf, FileError>;

    /// Reads the main file, a further module or a located file as source text.
    fn text(&self, path: &Path) -> Result<Text, FileError>;

    /// Reads a located file as it is.
    fn bytes(&self, path: &Path) -> Result<Arc<[u8]>, FileError>;

    /// The names and values that a located file stands for, if it is not text but is to be written
    /// in the dialect of whoever includes it.
    fn constants(&self, _path: &Path) -> Option<Result<Vec<(String, i64)>, FileError>> {
        None
    }

    /// The files in `folder` and up to `depth` folders below it, the shallowest first, by the paths
    /// that [`Self::locate`] gives. Without this, only files that are named can be found.
    fn files_under(&self, _folder: &Path, _depth: usize) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Called about once a millisecond. A host with one thread may do other work before it returns.
    fn pause(&self) {}
}

/// Files held in memory, for tests and built-in firmware. Sources are UTF-8.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    by_folded_path: BTreeMap<String, (PathBuf, Arc<[u8]>)>,
}

impl MemoryFiles {
    pub fn new() -> Self {
        Self::default()
    }

    #[must_use]
    pub fn with(mut self, path: impl Into<PathBuf>, contents: impl AsRef<[u8]>) -> Self {
        self.insert(path, contents);
        self
    }

    pub fn insert(&mut self, path: impl Into<PathBuf>, contents: impl AsRef<[u8]>) {
        let path = path.into();
        self.by_folded_path.insert(fold(&path), (path, contents.as_ref().into()));
    }

    fn get(&self, path: &Path) -> Result<&(PathBuf, Arc<[u8]>), FileError> {
        self.by_folded_path.get(&fold(path)).ok_or(FileError::NotFound)
    }
}

/// The path in lower case, without `.` and `..`.
fn fold(path: &Path) -> String {
    let mut parts = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(part) => parts.push(part.to_string_lossy().to_lowercase()),
            Component::ParentDir if parts.last().is_some_and(|part| part != "..") => {
                parts.pop();
            }
            Component::ParentDir => parts.push("..".into()),
            _ => {}
        }
    }
    parts.join("/")
}

impl Files for MemoryFiles {
    fn locate(&self, folder: &Path, name: &str) -> Result<PathBuf, FileError> {
        Ok(self.get(&folder.join(name.replace('\\', "/")))?.0.clone())
    }

    fn text(&self, path: &Path) -> Result<Text, FileError> {
        let (text, encoding, _) = UTF_8.decode(&self.get(path)?.1);
        Ok(Text { text: text.into(), encoding })
    }

    fn bytes(&self, path: &Path) -> Result<Arc<[u8]>, FileError> {
        Ok(self.get(path)?.1.clone())
    }

    fn files_under(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let levels = |path: &Path| Some(path.strip_prefix(folder).ok()?.iter().count());
        let mut paths: Vec<_> =
            self.by_folded_path.values().map(|(path, _)| path.clone()).collect();
        paths.retain(|path| levels(path).is_some_and(|levels| levels <= depth + 1));
        paths.sort_by_key(|path| levels(path));
        paths
    }
}

/// Whether the file's extension is one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
