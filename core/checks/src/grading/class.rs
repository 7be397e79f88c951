//! Which entries of a class's folder or ZIP are whose submissions.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_files::{EntryKind, SCRIPT_EXTENSION, SharedFiles, has_extension, is_main_source};
use trap15_project::Format;
use trap15_share::Archive;

use super::downloads::{Platform, Upload, without_repeat_mark};
use super::submission::{Origin, Part, Submission, is_clutter, safe_path};
use crate::Script;

/// The extensions of what `trap15 test` writes.
const RESULTS: [&str; 4] = ["csv", "xml", "json", "html"];
const LISTINGS: [&str; 2] = ["l68", "lst"];
const MAX_ARCHIVE_SIZE: u64 = 2 << 30;

/// An entry that is not graded.
#[derive(Clone, Debug)]
pub struct PassedOver {
    pub name: String,
    pub reason: &'static str,
}

/// Every entry of a folder or ZIP of submissions, in the order of their names.
#[derive(Clone, Debug, Default)]
pub struct Class {
    pub submissions: Vec<Submission>,
    pub passed_over: Vec<PassedOver>,
}

/// A file or folder at the top of the class.
struct TopEntry {
    name: String,
    is_folder: bool,
    /// By their paths from the entry, which are empty for the entry itself.
    parts: Vec<Part>,
}

impl Class {
    pub fn read(files: &SharedFiles, path: &Path, script: &Script) -> Result<Self> {
        let mut class = Self::default();
        let mut read = || {
            let path = files.canonical(path)?;
            let entries = match files.is_folder(&path) {
                true => class.entries_of_folder(files, &path)?,
                false => class.entries_of_zip(files, &path)?,
            };
            class.share_out(entries, &path, script);
            anyhow::Ok(())
        };
        read().with_context(|| format!("cannot read {}", path.display()))?;
        class.submissions.sort_by(|a, b| a.name.cmp(&b.name));
        class.passed_over.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(class)
    }

    fn entries_of_folder(&mut self, files: &SharedFiles, folder: &Path) -> Result<Vec<TopEntry>> {
        let (visible, mut entries) = (files.visible_entries(folder)?, Vec::new());
        for entry in files.list(folder)? {
            let name = entry.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if visible.binary_search_by(|it| it.path.cmp(&entry.path)).is_err() {
                let reason = "it is hidden, or is not an ordinary file or folder";
                self.passed_over.push(PassedOver { name, reason });
            } else {
                let parts = vec![Part { path: PathBuf::new(), origin: Origin::Disk(entry.path) }];
                entries.push(TopEntry { name, is_folder: entry.kind == EntryKind::Folder, parts });
            }
        }
        Ok(entries)
    }

    fn entries_of_zip(&mut self, files: &SharedFiles, path: &Path) -> Result<Vec<TopEntry>> {
        ensure!(files.is_file(path), "it is neither a folder nor a ZIP");
        let limit = MAX_ARCHIVE_SIZE >> 30;
        ensure!(
            files.metadata(path)?.len <= MAX_ARCHIVE_SIZE,
            "it is over the limit of {limit} GB"
        );
        let (archive, stored) = Archive::open(files.read(path)?.into())?;
        let mut members = Vec::new();
        for entry in stored {
            match safe_path(&entry.name) {
                Some(path) if is_clutter(&path) => {}
                Some(path) => members.push((path, entry)),
                None => self.passed_over.push(PassedOver {
                    name: entry.name,
                    reason: "its name leads out of the archive",
                }),
            }
        }
        // Zipping the class's folder puts that folder at the top.
        let top = members.first().and_then(|(path, _)| path.iter().next()).map(PathBuf::from);
        let wrapper = top.filter(|top| {
            let is_inside = |path: &PathBuf| path.starts_with(top) && path != top;
            members.iter().all(|(path, _)| is_inside(path))
                && Upload::parse(&top.to_string_lossy()).is_none()
        });
        let mut entries = BTreeMap::new();
        for (path, entry) in members {
            let mut names = path.iter().skip(wrapper.is_some().into());
            let name = names.next().unwrap_or_default().to_string_lossy().into_owned();
            let path: PathBuf = names.collect();
            let is_folder = path != Path::new("");
            let new = || TopEntry { name: name.clone(), is_folder, parts: Vec::new() };
            let top = entries.entry((name.clone(), is_folder)).or_insert_with(new);
            top.parts.push(Part { path, origin: Origin::Packed(archive.clone(), entry) });
        }
        Ok(entries.into_values().collect())
    }

    fn share_out(&mut self, entries: Vec<TopEntry>, class: &Path, script: &Script) {
        let mut uploads: Vec<_> = entries.iter().map(|it| Upload::parse(&it.name)).collect();
        // Files such as `hw_2026_11_ada.X68` and `hw_2026_11_bob.X68` only look like Canvas's.
        let numbers: Vec<_> =
            uploads.iter().flatten().map(|it| (&it.student, &it.number)).collect();
        if numbers.len() > 1 && numbers.iter().all(|it| *it == numbers[0] && it.1.is_some()) {
            uploads.fill_with(|| None);
        }
        let stem =
            |name: &str| Path::new(name).file_stem().unwrap_or_default().to_ascii_lowercase();
        let sources = entries.iter().filter(|it| !it.is_folder && is_main_source(it.name.as_ref()));
        let sources: HashSet<_> = sources.map(|source| stem(&source.name)).collect();

        let mut by_student = BTreeMap::<String, Vec<(Upload, TopEntry)>>::new();
        for (entry, upload) in entries.into_iter().zip(uploads) {
            if let Some(upload) = upload {
                by_student.entry(upload.student.clone()).or_default().push((upload, entry));
                continue;
            }
            let path = class.join(&entry.name);
            let is_built =
                Format::from_extension(&path).is_some() || has_extension(&path, &LISTINGS);
            let reason = if entry.is_folder {
                script.path.starts_with(&path).then_some("it holds the script")
            } else if has_extension(&path, &[SCRIPT_EXTENSION]) {
                Some("it is a script")
            } else if has_extension(&path, &RESULTS) {
                Some("it is taken for results")
            } else if has_extension(&path, &["png"]) && script.folder() == class {
                Some("it is taken for one of the script's pictures")
            } else {
                (is_built && sources.contains(&stem(&entry.name)))
                    .then_some("it is taken to be built from the source beside it")
            };
            match reason {
                Some(reason) => self.passed_over.push(PassedOver { name: entry.name, reason }),
                None => self.submissions.push(Submission::of_entry(
                    entry.name,
                    entry.is_folder,
                    entry.parts,
                    class,
                )),
            }
        }
        let submissions = by_student.into_iter().map(|(name, own)| of_uploads(name, own, class));
        self.submissions.extend(submissions);
    }
}

/// One student's part of a download, with the files named as the student had them.
fn of_uploads(student: String, uploads: Vec<(Upload, TopEntry)>, class: &Path) -> Submission {
    let mut submission = Submission::of_entry(student, true, Vec::new(), class);
    let original = |upload: &Upload| {
        without_repeat_mark(&upload.name).filter(|_| upload.platform == Platform::Canvas)
    };
    let mut claims = BTreeMap::<String, usize>::new();
    for (upload, _) in &uploads {
        let name = original(upload).unwrap_or_else(|| upload.name.clone());
        *claims.entry(name.to_lowercase()).or_default() += 1;
    }
    submission.is_late = uploads.iter().any(|(upload, _)| upload.is_late);
    submission.is_from_moodle = uploads.iter().any(|(it, _)| it.platform == Platform::Moodle);
    for (upload, entry) in uploads {
        // `part-1.X68` and `part-2.X68` are the student's own names, and a lone `level-1.bmp` may be.
        let original = original(&upload).filter(|name| claims[&name.to_lowercase()] == 1);
        let name = original.as_ref().unwrap_or(&upload.name);
        let fallback = || if entry.is_folder { PathBuf::new() } else { entry.name.clone().into() };
        let path = safe_path(name).unwrap_or_else(fallback);
        if let Some(alias) = original.and(safe_path(&upload.name)) {
            submission.aliases.push((alias, path.clone()));
        }
        submission.parts.extend(entry.parts.into_iter().map(|part| part.under(&path)));
    }
    submission
}
