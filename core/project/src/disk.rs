//! Disk images for a machine that is already running.

use std::path::Path;

use anyhow::{Context, Result};
use trap15_asm::format::adf;
use trap15_files::FileSystem;
use trap15_machine::DiskFile;

/// Reads an ADF image for an [`trap15_machine::Event::Disk`].
pub fn read_disk(files: &dyn FileSystem, path: &Path) -> Result<Box<DiskFile>> {
    let read = || {
        let image = files.read_limited(path)?;
        adf::check_size(&image)?;
        anyhow::Ok(Box::new(DiskFile { path: files.real_path(path).display().to_string(), image }))
    };
    read().with_context(|| format!("cannot use {} as a disk", path.display()))
}
