//! A disk that holds a program and the files that go with it.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use trap15_asm::format::{adf, d64};
use trap15_files::{has_extension, slashed};

use crate::shipped::{ShippedFile, ShippedFiles, without_1541_extension};
use crate::{Build, Export, ExportOptions, Format};

const LONGEST_1541_NAME: usize = 16;

impl Build {
    pub(crate) fn amiga_disk(&self, options: &ExportOptions) -> Result<Export> {
        if trap15_amiga::is_boot_block(&self.assembly.program) {
            return self.track_disk(options);
        }
        let executable = self.program_for_disk(Format::Executable, options)?;
        let (mut disk, name) =
            adf::Builder::for_program(&self.project.name(), self.disk_name(options), &executable)?;
        let assets = self.files_for_disk(options)?;
        let export = fill(vec![adf::STARTUP_SEQUENCE.into(), name], assets, |name, asset| {
            // A file that fails half way must leave no trace.
            let (mut changed, name) = (disk.clone(), slashed(name));
            changed.add_file(&name, &asset.bytes)?;
            disk = changed;
            Ok(name)
        })?;
        Ok(Export { bytes: disk.finish(), ..export })
    }

    pub(crate) fn c64_disk(&self, options: &ExportOptions) -> Result<Export> {
        if let Some(image) = &self.assembly.program.disk {
            ensure!(
                options.with.is_empty() && options.disk_name.is_none() && !options.crunch,
                "the source makes this disk, so its name and its files are chosen there"
            );
            let entries = d64::Disk::open(image.clone())?.entries()?;
            let contents = entries.iter().map(|it| it.name.escape_ascii().to_string()).collect();
            return Ok(Export { bytes: image.clone(), contents, left_out: Vec::new() });
        }
        let (program, name) = (d64::petscii_name(&self.project.name()), self.disk_name(options));
        ensure!(
            name.is_none_or(|name| name.chars().count() <= LONGEST_1541_NAME),
            "a 1541 disk's name has at most {LONGEST_1541_NAME} characters"
        );
        let mut disk = d64::Disk::blank(&name.map_or(program.clone(), d64::petscii_name));
        disk.add(&program, d64::FileKind::Program, &self.program_for_disk(Format::Prg, options)?)?;
        let program = String::from_utf8_lossy(&program).into_owned();
        let export = fill(vec![program], self.files_for_disk(options)?, |path, asset| {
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

    fn disk_name<'a>(&'a self, options: &'a ExportOptions) -> Option<&'a str> {
        options.disk_name.as_deref().or(self.project.settings.disk.name.as_deref())
    }

    fn program_for_disk(&self, format: Format, options: &ExportOptions) -> Result<Vec<u8>> {
        let options = ExportOptions { crunch: options.crunch, ..ExportOptions::default() };
        Ok(self.export_with(format, &options)?.bytes)
    }

    fn files_for_disk(&self, options: &ExportOptions) -> Result<ShippedFiles> {
        let disk = &self.project.settings.disk;
        ensure!(disk.tracks.is_empty(), "raw tracks can only follow an Amiga's boot block");
        ShippedFiles::gather(self, &[&disk.with[..], &options.with].concat())
    }
}

/// Puts each asset on a disk with `add`, which gives its name there. One that the user asked for
/// goes first and must fit; any other is left out if it does not.
fn fill(
    mut contents: Vec<String>,
    ShippedFiles { files, mut left_out }: ShippedFiles,
    mut add: impl FnMut(&Path, &ShippedFile) -> Result<String>,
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
