//! A bundle as a ZIP.

use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::Bundle;
use crate::bundle::check_limits;

impl Bundle {
    /// The files are in a folder of the bundle's name.
    pub fn to_zip(&self) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        for (path, bytes) in self.files() {
            zip.start_file(format!("{}/{path}", self.name()), options)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// `name` is for a ZIP whose files are not all in one folder.
    pub fn from_zip(name: &str, bytes: &[u8]) -> Result<Self> {
        let mut zip =
            ZipArchive::new(Cursor::new(bytes)).context("it is not a ZIP, or was cut short")?;
        check_limits(zip.len(), 0)?;
        let (mut files, mut size) = (Vec::new(), 0_u64);
        for index in 0..zip.len() {
            let entry = zip.by_index(index)?;
            let (path, length) = (entry.name().to_owned(), entry.size());
            if entry.is_dir() || entry.is_symlink() {
                continue;
            }
            size = size.saturating_add(length);
            check_limits(files.len(), size)?;
            // The length is only what the entry claims. One byte more shows a false claim, and
            // reaches the checksum of a true one.
            let mut bytes = Vec::new();
            let read = entry.take(length + 1).read_to_end(&mut bytes).ok();
            read.filter(|&read| read as u64 == length)
                .with_context(|| format!("{path} is damaged"))?;
            files.push((path, bytes));
        }
        Ok(Self::new(name, files)?.without_top_folder())
    }
}
