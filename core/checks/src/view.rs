//! The files that exist, as far as one submission can tell: its own, and those that the teacher
//! gives to all.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_files::{Entry, EntryKind, SCRIPT_EXTENSION, SharedFiles, has_extension};

use crate::{Options, Script, Submission};

const MAX_SIZE: u64 = 256 << 20;
const MAX_ENTRIES: usize = 20_000;

#[derive(Debug)]
pub struct SubmissionView {
    files: SharedFiles,
    folder: PathBuf,
    class: PathBuf,
    /// The submission's files, without links, hidden files and scripts.
    own_files: Vec<PathBuf>,
    /// Those, their folders, what the teacher gives, and every folder above any of them.
    known: BTreeMap<PathBuf, EntryKind>,
    /// The files and folders that the teacher's options name.
    given: Vec<PathBuf>,
    script: PathBuf,
    /// In lower case.
    script_text: String,
}

impl SubmissionView {
    pub fn new(
        files: &SharedFiles,
        submission: &Submission,
        script: &Script,
        options: &Options,
    ) -> Result<Self> {
        let path = &submission.path;
        ensure!(!files.is_link(path), "it is a symbolic link, and links are not followed");
        let kind = files.metadata(path).context("cannot read the submission")?.kind;
        let class = path.parent().unwrap_or(path).to_owned();
        let folder = if kind == EntryKind::Folder { path.clone() } else { class.clone() };
        let own = entries_from(files, Entry { path: path.clone(), kind })?;
        let own_files = own.iter().filter(|entry| entry.kind == EntryKind::File);
        let mut own_files: Vec<_> = own_files.map(|entry| entry.path.clone()).collect();
        own_files.sort();

        let named = options.settings.named_paths();
        let given: Vec<_> = named.iter().filter_map(|path| files.canonical(path).ok()).collect();
        let above = given.iter().chain([path]).flat_map(|path| path.ancestors().skip(1));
        let mut known: BTreeMap<_, _> =
            above.map(|it| (it.to_owned(), EntryKind::Folder)).collect();
        for path in &given {
            known.insert(path.clone(), files.metadata(path)?.kind);
        }
        known.extend(own.into_iter().map(|entry| (entry.path, entry.kind)));
        let (script_text, script) = (script.text.to_lowercase(), script.path.clone());
        let files = files.clone();
        Ok(Self { files, folder, class, own_files, known, given, script, script_text })
    }

    /// The submission's folder. That of a single file is the class's, with nothing else in it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder that holds all the submissions.
    pub fn class(&self) -> &Path {
        &self.class
    }

    pub fn own_files(&self) -> &[PathBuf] {
        &self.own_files
    }

    /// Where `path` really leads, if the submission can see that.
    pub fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        if self.known.contains_key(path) {
            return Ok(path.to_owned());
        }
        let real = self.files.canonical(path).ok();
        let real = real.filter(|real| self.known.contains_key(real) || self.is_given(real));
        real.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    /// What can be seen of a folder that [`Self::locate`] gave.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let below = self.known.range(folder.to_owned()..).take_while(|it| it.0.starts_with(folder));
        let children = below.filter(|(path, _)| path.parent() == Some(folder));
        let mut entries: Vec<_> =
            children.map(|(path, &kind)| Entry { path: path.clone(), kind }).collect();
        if self.is_given(folder) {
            let others = self.files.list(folder)?.into_iter();
            entries.extend(others.filter(|entry| {
                !self.known.contains_key(&entry.path) && self.is_given(&entry.path)
            }));
        }
        Ok(entries)
    }

    /// An include folder may be as wide as `.`, but that must not lay open the answers.
    fn is_given(&self, real: &Path) -> bool {
        let gives = |given: &PathBuf| {
            let is_inside_class = given.starts_with(&self.class) && *given != self.class;
            real.starts_with(given) && (is_inside_class || !real.starts_with(&self.class))
        };
        self.given.iter().any(gives) && !self.is_secret(real)
    }

    /// Scripts, the source that is named like this one, and the files that it names in quotes.
    fn is_secret(&self, real: &Path) -> bool {
        let name = real.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_quoted = ['"', '`'].into_iter().any(|quote| {
            let is_after = |before| self.script_text.contains(&format!("{before}{name}{quote}"));
            [quote, '/', '\\'].into_iter().any(is_after)
        });
        let is_namesake = real.with_extension(SCRIPT_EXTENSION) == self.script;
        let is_beside_script = self.script.parent().is_some_and(|folder| real.starts_with(folder));
        has_extension(real, &[SCRIPT_EXTENSION])
            || (is_beside_script && (is_quoted || is_namesake) && self.files.is_file(real))
    }
}

/// `top` and all under it. Links are left out, since one could lead to another submission.
fn entries_from(files: &SharedFiles, top: Entry) -> Result<Vec<Entry>> {
    let (mut waiting, mut entries, mut size) = (vec![top], Vec::new(), 0);
    while let Some(entry) = waiting.pop() {
        let cannot_read = || format!("cannot read {}", entry.path.display());
        match entry.kind {
            EntryKind::Folder => {
                waiting.extend(files.visible_entries(&entry.path).with_context(cannot_read)?);
            }
            EntryKind::File if !has_extension(&entry.path, &[SCRIPT_EXTENSION]) => {
                size += files.metadata(&entry.path).with_context(cannot_read)?.len;
            }
            _ => continue,
        }
        entries.push(entry);
        ensure!(size <= MAX_SIZE, "it is over the limit of {} MB", MAX_SIZE >> 20);
        ensure!(entries.len() <= MAX_ENTRIES, "it has over the limit of {MAX_ENTRIES} files");
    }
    Ok(entries)
}
