//! Disk images for a machine that is already running.

use std::path::Path;

use anyhow::{Context, Result, bail};
use trap15_asm::format::{adf, d64};
use trap15_files::FileSystem;
use trap15_machine::{Description, DiskFile, Format};

/// Reads an image in the machine's disk format, for an [`trap15_machine::Event::Disk`].
pub fn read_disk(
    files: &dyn FileSystem,
    machine: &Description,
    path: &Path,
) -> Result<Box<DiskFile>> {
    let read = || {
        let image = files.read_limited(path)?;
        check_image(machine, &image)?;
        anyhow::Ok(Box::new(DiskFile { path: files.real_path(path).display().to_string(), image }))
    };
    read().with_context(|| format!("cannot use {} as a disk", path.display()))
}

fn check_image(machine: &Description, image: &[u8]) -> Result<()> {
    for format in machine.formats {
        match format {
            Format::Adf => return Ok(adf::check_size(image)?),
            Format::D64 => return Ok(d64::Disk::open(image.to_vec()).map(drop)?),
            Format::SRecords
            | Format::Binary
            | Format::Executable
            | Format::Prg
            | Format::Crt
            | Format::Sid
            | Format::Elf => {}
        }
    }
    bail!("the {} has no disks", machine.title)
}
