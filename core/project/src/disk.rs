//! Disk images for a machine that is already running.

use std::path::Path;

use anyhow::{Context, Result};
use trap15_asm::format::adf;
use trap15_files::FileSystem;
use trap15_machine::DiskFile;

/// Reads an ADF image for an [`trap15_machine::Event::Disk`].
pub fn read_disk(files: &dyn FileSystem, path: &Path) -> Result<Box<DiskFile>> {
    disk_file(files, path, files.read_limited(path).map_err(Into::into))
}

pub(super) fn disk_file(
    files: &dyn FileSystem,
    path: &Path,
    image: Result<Vec<u8>>,
) -> Result<Box<DiskFile>> {
    let check = |image: Vec<u8>| {
        adf::check_size(&image)?;
        Ok(Box::new(DiskFile { path: files.real_path(path).display().to_string(), image }))
    };
    image.and_then(check).with_context(|| format!("cannot use {} as a disk", path.display()))
}
