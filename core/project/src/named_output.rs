//! The outputs that a source names for itself, as with `!to` and `!symbollist`.
//!
//! A source may come from anyone, so it replaces only what an earlier build could have made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_asm::format::d64;
use trap15_files::{FolderAccess, case_folded, has_extension};

use crate::Build;

/// All of a 6502's memory, and a header.
const LARGEST_NAMED_PROGRAM: usize = 0x1_0000 + 4;
const BUILD_EXTENSIONS: &[&str] =
    &["prg", "bin", "crt", "o", "obj", "rom", "sym", "vs", "lbl", "labels"];
const DOCUMENT_EXTENSIONS: &[&str] = &[
    "7z", "bmp", "csv", "db", "doc", "docx", "gif", "gz", "iff", "jpeg", "jpg", "mod", "mp3",
    "ods", "odt", "ogg", "pdf", "png", "ppt", "pptx", "psd", "rar", "rtf", "tar", "wav", "xls",
    "xlsx", "zip",
];
/// How documents, pictures, sounds, archives and this computer's programs begin.
const DOCUMENT_SIGNATURES: &[&[u8]] = &[
    b"PK\x03\x04",
    b"%PDF",
    b"\xD0\xCF\x11\xE0",
    b"\x89PNG",
    b"\xFF\xD8\xFF",
    b"GIF8",
    b"RIFF",
    b"FORM",
    b"OggS",
    b"ID3",
    b"\x1F\x8B\x08",
    b"7z\xBC\xAF",
    b"Rar!",
    b"SQLite",
    b"\x7FELF",
];

impl Build {
    /// The further files of code or data that the source makes in the main file's folder, by their
    /// real paths. What lies there now is at best from an earlier build.
    pub fn program_parts(&self) -> BTreeMap<PathBuf, &[u8]> {
        let access = FolderAccess::new(self.project.files.clone(), self.project.folder());
        let parts = self.assembly.extra_files.iter().filter(|file| file.is_program_part);
        parts
            .filter_map(|file| Some((access.writable(&file.name).ok()?, &file.bytes[..])))
            .collect()
    }

    /// All that the program can load as it runs, and that the build holds in place of the folder.
    pub fn served_files(&self) -> BTreeMap<PathBuf, &[u8]> {
        let converted = self.converted.iter().map(|(path, bytes)| (path.clone(), &bytes[..]));
        converted.chain(self.program_parts()).collect()
    }

    /// Whether an asset that a guest read by this name is different in `newer`.
    pub fn asset_differs(&self, newer: &Self, name: &str) -> bool {
        let Ok(path) = self.project.files.resolve(self.project.folder(), name) else {
            return false;
        };
        let [old, new] = [self, newer].map(|build| {
            build
                .converted
                .iter()
                .find(|(own, _)| case_folded(own) == case_folded(&path))
                .map(|(_, it)| it)
        });
        old != new
    }

    /// Where `bytes` may be written under a name that the source gave: in the main file's folder,
    /// or from the project's root if only that has the name's folder. `is_generated` tells the files
    /// that are known to come from a build.
    pub fn named_output(
        &self,
        name: &str,
        bytes: &[u8],
        is_generated: impl Fn(&Path) -> bool,
    ) -> Result<PathBuf> {
        let files = &self.project.files;
        let locate = |folder| FolderAccess::new(files.clone(), folder).writable(name);
        let has_folder = |path: &PathBuf| path.parent().is_some_and(|it| files.is_folder(it));
        let check = || {
            let mut path = locate(self.project.folder())?;
            if !has_folder(&path) {
                path = locate(&self.project.root).ok().filter(has_folder).unwrap_or(path);
            }
            if files.exists(&path) && !is_generated(&path) {
                ensure!(
                    could_be_earlier_build(&path, &files.read_limited(&path)?, bytes),
                    "the file that is there was not made by a build, or has been edited; move it away first"
                );
            }
            anyhow::Ok(path)
        };
        check().with_context(|| format!("the source may not write {name}"))
    }
}

fn could_be_earlier_build(path: &Path, old: &[u8], new: &[u8]) -> bool {
    if old.is_empty() || old == new || has_extension(path, BUILD_EXTENSIONS) {
        true
    } else if let Some(old_name) = disk_name(old) {
        disk_name(new) == Some(old_name)
    } else if is_text(old) {
        is_symbol_list(old) && is_symbol_list(new)
    } else {
        // One build and the next seldom differ both in length and in their first two bytes, which
        // in a program file are its load address.
        (old.len() == new.len() || old.get(..2) == new.get(..2))
            && old.len() <= LARGEST_NAMED_PROGRAM
            && !has_extension(path, DOCUMENT_EXTENSIONS)
            && !DOCUMENT_SIGNATURES.iter().any(|signature| old.starts_with(signature))
    }
}

fn disk_name(image: &[u8]) -> Option<Vec<u8>> {
    d64::Disk::open(image.to_vec()).ok().map(|disk| disk.name().to_vec())
}

/// Machine code of more than a few bytes has control codes, or many bytes above ASCII.
fn is_text(bytes: &[u8]) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let is_mostly_ascii = bytes.iter().filter(|byte| !byte.is_ascii()).count() * 5 < bytes.len();
    let is_utf_16 = bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF");
    let is_readable = is_mostly_ascii || str::from_utf8(bytes).is_ok();
    bytes.len() > 3 && (is_utf_16 || is_readable && !bytes.iter().any(is_control))
}

/// Whether each line gives a name a number, as in `start = $801`, or is one of the commands with
/// which VICE's monitor is given labels and breakpoints.
fn is_symbol_list(bytes: &[u8]) -> bool {
    let is_number = |value: &str| {
        value.trim_start().starts_with(|c: char| "$-".contains(c) || c.is_ascii_digit())
    };
    String::from_utf8_lossy(bytes).lines().filter(|line| !line.trim().is_empty()).all(|line| {
        ["al ", "break ", "watch "].iter().any(|command| line.starts_with(command))
            || line.split_once('=').is_some_and(|(_, value)| is_number(value))
    })
}
