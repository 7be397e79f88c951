//! Which of a project's files go with its game.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_bytes::ByteBuf;

use crate::Build;
use crate::build::cannot_read;

/// The files that the program mentions by name, and those in or under `also`, by their paths from
/// the project's folder.
pub fn gather(build: &Build, also: &[PathBuf]) -> Result<BTreeMap<PathBuf, ByteBuf>> {
    let folder = build.project.folder();
    let candidates = build.project.files.nearest_files(folder);
    let image = build.raw_image(None).unwrap_or_default().to_ascii_lowercase();
    let is_named = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        !build.inputs.iter().any(|input| input.path == **path)
            && is_mentioned(&image, &encoding_rs::WINDOWS_1252.encode(&name).0)
    };
    let mut chosen: Vec<_> = candidates.iter().filter(is_named).collect();
    for wanted in also {
        chosen.extend(under(build, wanted, &candidates)?);
    }
    let read = |path: &PathBuf| {
        let bytes = build.project.files.read_limited(path).with_context(|| cannot_read(path))?;
        Ok((path.strip_prefix(folder)?.to_owned(), bytes.into()))
    };
    chosen.into_iter().map(read).collect()
}

fn under<'a>(build: &Build, wanted: &Path, candidates: &'a [PathBuf]) -> Result<Vec<&'a PathBuf>> {
    let real = build.project.files.canonical(wanted).with_context(|| cannot_read(wanted))?;
    let found: Vec<_> = candidates.iter().filter(|path| path.starts_with(&real)).collect();
    ensure!(
        !found.is_empty(),
        "nothing of {} can be packed: it is empty, hidden, or outside the project's folder",
        wanted.display()
    );
    Ok(found)
}

/// Whether the name stands in the bytes as a whole name, and not as part of a longer one.
fn is_mentioned(image: &[u8], name: &[u8]) -> bool {
    let is_part =
        |byte: Option<&u8>| byte.is_some_and(|&b| b.is_ascii_alphanumeric() || b"._-".contains(&b));
    // What comes before a string is often the end of an instruction, so only a short name is doubted.
    memchr::memmem::find_iter(image, name).any(|at| {
        !is_part(image.get(at + name.len()))
            && (name.contains(&b'.') || !is_part(image[..at].last()))
    })
}
