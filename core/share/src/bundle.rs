//! A project's files, apart from any file system.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_files::{FileSystem, PROJECT_FILE, is_main_source, slashed};
use trap15_project::{Format, Overlays};

/// Of all the files together, unpacked.
pub const MAX_BUNDLE_SIZE: u64 = 64 << 20;
pub const MAX_BUNDLE_FILES: usize = 5000;
/// In parts, such as the two of `art/ball.png`.
const MAX_DEPTH: usize = 32;
/// What version control and desktops leave in a folder.
const CLUTTER: [&str; 4] = [".git", "__MACOSX", ".DS_Store", "Thumbs.db"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    /// For the folder that it is unpacked into.
    name: String,
    /// By their paths from that folder, with `/` between the parts.
    files: BTreeMap<String, Vec<u8>>,
}

impl Bundle {
    /// Takes files by the names that they arrive with. Either slash separates.
    pub fn new(name: &str, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Self> {
        let name = name.replace(['/', '\\'], "-").trim_matches(['.', ' ']).to_owned();
        let name = if name.is_empty() { "project".to_owned() } else { name };
        let mut bundle = Self { name, files: BTreeMap::new() };
        let mut size = 0;
        for (path, bytes) in files {
            let parts: Vec<_> = parts(&path).collect();
            let leads_out = |part: &&str| *part == ".." || part.contains(':');
            ensure!(!parts.iter().any(leads_out), "`{path}` leads out of the project");
            ensure!((1..=MAX_DEPTH).contains(&parts.len()), "`{path}` cannot be a file's name");
            if !parts.iter().any(|part| CLUTTER.contains(part)) {
                size += bytes.len() as u64;
                let earlier = bundle.files.insert(parts.join("/"), bytes);
                ensure!(earlier.is_none(), "it has two files named `{path}`");
                check_limits(bundle.files.len(), size)?;
            }
        }
        ensure!(!bundle.files.is_empty(), "it holds no files");
        Ok(bundle)
    }

    /// All that is in `folder`, with the text of `overlays` in place of what is stored.
    pub fn of_folder(files: &dyn FileSystem, folder: &Path, overlays: &Overlays) -> Result<Self> {
        let mut paths = files.files_under(folder, MAX_DEPTH as u32)?;
        let unsaved = overlays.keys().filter(|path| path.starts_with(folder));
        paths.extend(unsaved.filter(|path| !files.exists(path)).cloned());
        Self::of_files(files, folder, paths, overlays)
    }

    /// Each of `paths` lies under `folder`.
    pub fn of_files(
        files: &dyn FileSystem,
        folder: &Path,
        paths: impl IntoIterator<Item = PathBuf>,
        overlays: &Overlays,
    ) -> Result<Self> {
        let (mut contents, mut size) = (Vec::new(), 0);
        for path in paths {
            let bytes = match overlays.get(&path) {
                Some(unsaved) => {
                    let (bytes, _, is_lossy) = unsaved.encoding.encode(&unsaved.text);
                    if is_lossy { unsaved.text.as_bytes().to_vec() } else { bytes.into_owned() }
                }
                None => files
                    .read_limited(&path)
                    .with_context(|| format!("cannot read {}", path.display()))?,
            };
            size += bytes.len() as u64;
            contents.push((slashed(path.strip_prefix(folder)?), bytes));
            check_limits(contents.len(), size)?;
        }
        Self::new(&folder.file_name().unwrap_or_default().to_string_lossy(), contents)
    }

    /// If all the files are in one folder, that becomes the project's own.
    #[must_use]
    pub fn without_top_folder(self) -> Self {
        let top = self.files.keys().next().and_then(|first| first.split_once('/'));
        let Some(name) = top.map(|(top, _)| top.to_owned()) else { return self };
        let prefix = format!("{name}/");
        if name.starts_with('.') || !self.files.keys().all(|path| path.starts_with(&prefix)) {
            return self;
        }
        let files = self.files.into_iter();
        Self {
            name,
            files: files.map(|(path, it)| (path[prefix.len()..].to_owned(), it)).collect(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn files(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.files
    }

    /// The file that `name` stands for, which may begin with the project's own folder.
    pub fn find(&self, name: &str) -> Option<&str> {
        let name = parts(name).collect::<Vec<_>>().join("/");
        let inside = name.strip_prefix(&format!("{}/", self.name)).unwrap_or(&name);
        let alike = || self.files.keys().find(|path| path.eq_ignore_ascii_case(inside));
        let exact = self.files.get_key_value(&name).map(|(path, _)| path);
        exact.or_else(alike).map(String::as_str)
    }

    /// The files that could be opened as the program, the likeliest first.
    pub fn likely_mains(&self) -> Vec<&str> {
        let rank = |path: &&str| {
            let path = Path::new(path);
            let is_named =
                |name: &str| path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(name));
            let kind = match () {
                () if path.file_name() == Some(OsStr::new(PROJECT_FILE)) => 0,
                () if is_main_source(path) => 1,
                () => Format::from_extension(path).map(|_| 2)?,
            };
            Some((kind, path.components().count(), !is_named(&self.name), !is_named("main")))
        };
        let mut paths: Vec<_> = self.files.keys().map(String::as_str).collect();
        paths.retain(|path| rank(path).is_some());
        paths.sort_by_cached_key(rank);
        paths
    }

    /// Unpacks into a folder under `parent`, and returns that folder. It is a new one, unless an
    /// earlier copy is still exactly as it came.
    pub fn install(&self, files: &dyn FileSystem, parent: &Path) -> Result<PathBuf> {
        let is_usable = |folder: &PathBuf| {
            let is_there = |(path, bytes): (&String, &Vec<u8>)| {
                files.read(&folder.join(path)).is_ok_and(|found| found == *bytes)
            };
            !files.exists(folder) || self.files.iter().all(is_there)
        };
        let name = |number| format!("{}{}", self.name, suffix(number));
        let mut folders = (1..).map(|number| parent.join(name(number)));
        let folder = folders.find(is_usable).expect("there is no end of names");
        for (path, bytes) in &self.files {
            let written = files.write_if_missing(&folder.join(path), bytes);
            written.with_context(|| format!("cannot unpack {path}"))?;
        }
        Ok(folder)
    }
}

/// `path`, or if that is taken, one like it with a number before its extension.
pub fn unused_name(files: &dyn FileSystem, path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().display();
    let extension = path.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
    let mut paths = (1..).map(|it| path.with_file_name(format!("{stem}{}{extension}", suffix(it))));
    paths.find(|path| !files.exists(path)).expect("there is no end of names")
}

fn suffix(number: usize) -> String {
    if number == 1 { String::new() } else { format!("-{number}") }
}

pub(crate) fn check_limits(files: usize, size: u64) -> Result<()> {
    ensure!(files <= MAX_BUNDLE_FILES, "it has over the limit of {MAX_BUNDLE_FILES} files");
    ensure!(
        size <= MAX_BUNDLE_SIZE,
        "its files are over the limit of {} MB",
        MAX_BUNDLE_SIZE >> 20
    );
    Ok(())
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}
