//! ZIP files, and a bundle as one.

use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::Bundle;
use crate::bundle::check_limits;

/// A ZIP that may have come from anyone. Nothing is unpacked until it is asked for, and a clone
/// shares the bytes.
#[derive(Clone, Debug)]
pub struct Archive(ZipArchive<Cursor<Arc<[u8]>>>);

#[derive(Clone, Debug)]
pub struct ArchiveEntry {
    /// As it was stored, so it may lead anywhere.
    pub name: String,
    /// Reading the entry never gives more.
    pub size: u64,
    index: usize,
}

impl Archive {
    /// Also gives its files, without folders and links.
    pub fn open(bytes: Arc<[u8]>) -> Result<(Self, Vec<ArchiveEntry>)> {
        let mut room = bytes.len() as u64;
        let mut zip =
            ZipArchive::new(Cursor::new(bytes)).context("it is not a ZIP, or was cut short")?;
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            // Entries that share their bytes can unpack to any size.
            room = room.checked_sub(entry.compressed_size()).context("its files overlap")?;
            if !entry.is_dir() && !entry.is_symlink() {
                // The ZIPs of macOS have UTF-8 names, and do not say so.
                let name = str::from_utf8(entry.name_raw()).unwrap_or(entry.name()).to_owned();
                entries.push(ArchiveEntry { name, size: entry.size(), index });
            }
        }
        Ok((Self(zip), entries))
    }

    pub fn read(&self, entry: &ArchiveEntry) -> Result<Vec<u8>> {
        let (mut zip, mut bytes, name) = (self.0.clone(), Vec::new(), &entry.name);
        let file = zip.by_index(entry.index).with_context(|| format!("cannot read {name}"))?;
        // The size is only what the entry claims. One byte more shows a false claim, and reaches
        // the checksum of a true one.
        let read = file.take(entry.size.saturating_add(1)).read_to_end(&mut bytes);
        ensure!(read.is_ok_and(|read| read as u64 == entry.size), "{name} is damaged");
        Ok(bytes)
    }
}

/// A file to be put in a ZIP.
pub struct ZipFile<'a> {
    pub name: String,
    pub bytes: &'a [u8],
    pub is_executable: bool,
}

pub fn write_zip<'a>(files: impl IntoIterator<Item = ZipFile<'a>>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for ZipFile { name, bytes, is_executable } in files {
        zip.start_file(name, options.unix_permissions(if is_executable { 0o755 } else { 0o644 }))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

impl Bundle {
    /// The files are in a folder of the bundle's name.
    pub fn to_zip(&self) -> Result<Vec<u8>> {
        write_zip(self.files().iter().map(|(path, bytes)| ZipFile {
            name: format!("{}/{path}", self.name()),
            bytes,
            is_executable: false,
        }))
    }

    /// `name` is for a ZIP whose files are not all in one folder.
    pub fn from_zip(name: &str, bytes: &[u8]) -> Result<Self> {
        let (archive, entries) = Archive::open(bytes.into())?;
        let size = entries.iter().fold(0, |size: u64, entry| size.saturating_add(entry.size));
        check_limits(entries.len(), size)?;
        let read = |entry: &ArchiveEntry| Ok((entry.name.clone(), archive.read(entry)?));
        let files = entries.iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok(Self::new(name, files)?.without_top_folder())
    }
}
