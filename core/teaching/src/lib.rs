//! What a course needs around its checks: the students' copy of an assignment, the ZIP that they
//! hand in, the packages for grading platforms, the comparison of their work, and our own
//! exercises.

pub mod autograder;
mod course;
mod hand_in;
mod handout;
pub mod similarity;

pub use course::Exercise;
pub use hand_in::HandIn;
pub use handout::Handout;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use trap15_files::SharedFiles;

/// How far below a folder its files are looked for.
const MAX_DEPTH: u32 = 16;

/// The real path of a file, or those of the files under a folder.
fn files_at(files: &SharedFiles, path: &Path) -> Result<Vec<PathBuf>> {
    let real = files.canonical(path).with_context(|| format!("cannot find {}", path.display()))?;
    Ok(if files.is_folder(&real) { files.files_under(&real, MAX_DEPTH)? } else { vec![real] })
}
