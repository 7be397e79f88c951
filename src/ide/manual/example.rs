//! Makes a project of a program that the manual shows.

use std::io;
use std::path::{Path, PathBuf};

use trap15_files::FileSystem;

/// Writes `source` to a folder of its own under `parent`, and returns the file. A copy that the
/// user has changed is left alone, and another is made beside it.
pub fn write_example(
    files: &dyn FileSystem,
    parent: &Path,
    file_name: &str,
    source: &str,
) -> io::Result<PathBuf> {
    let name = Path::new(Path::new(file_name).file_name().unwrap_or_default());
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let is_usable = |path: &PathBuf| {
        !files.exists(path) || files.read(path).is_ok_and(|held| *held == *source.as_bytes())
    };
    let folders = std::iter::once(stem.to_string()).chain((2..).map(|it| format!("{stem}-{it}")));
    let path = folders.map(|folder| parent.join(folder).join(name)).find(is_usable);
    let path = path.unwrap_or_default();
    files.write_if_missing(&path, source.as_bytes())?;
    Ok(path)
}
