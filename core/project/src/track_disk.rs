//! An Amiga disk with no file system: a boot block, and files at the starts of tracks.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use trap15_asm::format::adf;

use crate::build::cannot_read;
use crate::shipped::ShippedFiles;
use crate::{Build, Export, ExportOptions};

/// Both sides of 80 cylinders, numbered as they lie in the image.
const TRACKS: usize = 160;
const TRACK_SIZE: usize = adf::IMAGE_SIZE / TRACKS;

impl Build {
    /// The project file's tracks come at their places, and each further file on the next free track.
    pub(crate) fn track_disk(&self, options: &ExportOptions) -> Result<Export> {
        let (files, disk) = (&self.project.files, &self.project.settings.disk);
        ensure!(!options.crunch, "a boot block cannot be crunched");
        ensure!(options.disk_name.is_none(), "a boot block's disk has no file system, and no name");
        let mut image = self.raw_image(None)?;
        let mut contents = vec!["the boot block".to_owned()];
        let mut add = |track: Option<usize>, path: &Path, bytes: &[u8]| {
            let name = path.file_name().unwrap_or_default().display();
            let free = image.len().div_ceil(TRACK_SIZE);
            let track = track.unwrap_or(free);
            ensure!(
                track >= free,
                "{name} cannot begin on track {track}: the first free one is {free}"
            );
            ensure!(
                track.saturating_add(bytes.len().div_ceil(TRACK_SIZE).max(1)) <= TRACKS,
                "{name} does not fit between track {track} and the end of the disk"
            );
            image.resize(track * TRACK_SIZE, 0);
            contents.push(format!("{name} (track {track}, offset {})", image.len()));
            image.extend(bytes);
            Ok(())
        };
        for (&track, path) in &disk.tracks {
            add(Some(track as usize), path, &self.media[&files.real_path(path)])?;
        }
        for path in disk.with.iter().chain(&options.with) {
            ensure!(!files.is_folder(path), "a boot block's disk has no place for a folder");
            add(None, path, &files.read_limited(path).with_context(|| cannot_read(path))?)?;
        }
        let given = |name: &Path| {
            let mut all = disk.tracks.values().chain(&disk.with).chain(&options.with);
            all.any(|path| path.ends_with(name))
        };
        let ShippedFiles { files: named, mut left_out } = ShippedFiles::gather(self, &[])?;
        left_out.extend(named.keys().filter(|name| !given(name)).map(|name| {
            format!("{} was left out: a boot block's disk has no file system", name.display())
        }));
        Ok(Export { bytes: adf::from_boot_block(&image)?, contents, left_out })
    }
}
