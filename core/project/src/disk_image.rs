//! A disk that holds a program and the files that go with it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use trap15_asm::format::{adf, d64};
use trap15_files::has_extension;

use crate::assets::{Asset, Assets, slashed, without_1541_extension};
use crate::{Build, Export, Format};

const LONGEST_1541_NAME: usize = 16;

impl Build {
    pub(crate) fn amiga_disk(&self, requested: &[PathBuf]) -> Result<Export> {
        let assets = Assets::gather(self, requested)?;
        if trap15_amiga::is_boot_block(&self.assembly.program) {
            let refuse = |_: &Path, _: &Asset| bail!("a boot block's disk has no file system");
            let export = fill(vec!["the boot block".into()], assets, refuse)?;
            return Ok(Export { bytes: adf::from_boot_block(&self.raw_image(None)?)?, ..export });
        }
        let executable = self.export(Format::Executable)?;
        let (mut disk, name) = adf::Builder::for_program(&self.project.name(), &executable)?;
        let export = fill(vec![adf::STARTUP_SEQUENCE.into(), name], assets, |name, asset| {
            // A file that fails half way must leave no trace.
            let (mut changed, name) = (disk.clone(), slashed(name));
            changed.add_file(&name, &asset.bytes)?;
            disk = changed;
            Ok(name)
        })?;
        Ok(Export { bytes: disk.finish(), ..export })
    }

    pub(crate) fn c64_disk(&self, requested: &[PathBuf]) -> Result<Export> {
        if let Some(image) = &self.assembly.program.disk {
            ensure!(requested.is_empty(), "the source makes this disk; name further files there");
            let entries = d64::Disk::open(image.clone())?.entries()?;
            let contents = entries.iter().map(|it| it.name.escape_ascii().to_string()).collect();
            return Ok(Export { bytes: image.clone(), contents, left_out: Vec::new() });
        }
        let mut disk = d64::Disk::with_program(&self.project.name(), &self.export(Format::Prg)?)?;
        let program = String::from_utf8_lossy(disk.name()).into_owned();
        let export = fill(vec![program], Assets::gather(self, requested)?, |path, asset| {
            // The drive compares bytes, so the program's own spelling is the one that works.
            let name = asset.spelling.clone().unwrap_or_else(|| {
                let short = without_1541_extension(path);
                slashed(short.as_deref().unwrap_or(path)).to_ascii_uppercase().into_bytes()
            });
            ensure!(
                name.len() <= LONGEST_1541_NAME,
                "a 1541's names have at most {LONGEST_1541_NAME} characters"
            );
            let is_sequential = has_extension(path, &["seq"]);
            let kind =
                if is_sequential { d64::FileKind::Sequential } else { d64::FileKind::Program };
            disk.add(&name, kind, &asset.bytes)?;
            Ok(format!("{} ({})", name.escape_ascii(), slashed(path)))
        })?;
        Ok(Export { bytes: disk.image().to_vec(), ..export })
    }
}

/// Puts each asset on a disk with `add`, which gives its name there. One that the user asked for
/// goes first and must fit; any other is left out if it does not.
fn fill(
    mut contents: Vec<String>,
    Assets { files, mut left_out }: Assets,
    mut add: impl FnMut(&Path, &Asset) -> Result<String>,
) -> Result<Export> {
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_by_key(|(_, asset)| !asset.is_requested);
    for (path, asset) in files {
        match add(&path, &asset) {
            Ok(name) => contents.push(name),
            Err(why) if asset.is_requested => bail!("{} cannot be added: {why}", path.display()),
            Err(why) => left_out.push(format!("{} was left out: {why}", path.display())),
        }
    }
    Ok(Export { bytes: Vec::new(), contents, left_out })
}
