//! Where Kick Assembler looks for a file.

use std::path::PathBuf;

use crate::FileId;
use crate::engine::{Engine, Result};

/// A name that begins with a slash is tried as a relative name first, then as an absolute one.
pub fn locate(engine: &mut Engine, name: &str, named_in: FileId) -> Result<PathBuf> {
    let sources = &mut engine.sources;
    for name in [name.trim_start_matches(['/', '\\']), name] {
        if let Some(path) = sources.locate(name, &[named_in, FileId::MAIN])? {
            return Ok(path);
        }
    }
    Err(sources.not_found(name))
}
