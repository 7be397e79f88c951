//! Creating, copying and renaming what is in the project's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_project::TextFile;

use super::OpenProject;
use crate::ide::documents::{DiskState, Document};
use crate::ide::folders;

/// A file or folder that has been given another name.
pub struct Renamed {
    pub old: PathBuf,
    pub new: PathBuf,
}

impl Renamed {
    /// Where `path` is now, if it has moved.
    pub fn follow(&self, path: &Path) -> Option<PathBuf> {
        Some(self.new.iter().chain(path.strip_prefix(&self.old).ok()?).collect())
    }
}

impl OpenProject {
    /// Makes an empty file, which will be saved in the format of the main one.
    pub fn create_file(&mut self, folder: &Path, name: &str) -> Result<PathBuf> {
        let files = self.host.files();
        let path = files.resolve(folder, name)?;
        files.create_folder(path.parent().unwrap_or(&path))?;
        files.create_new(&path)?;
        let path = files.real_path(&path);
        let main = self.documents.get(&self.project.main);
        let format = main.map(|main| main.format.clone()).unwrap_or_default();
        if self.documents.get(&path).is_none() && !folders::is_asset(&path) {
            self.documents.add(
                &path,
                TextFile { text: String::new(), format },
                DiskState::Unchanged,
            );
        }
        Ok(path)
    }

    pub fn create_folder(&self, parent: &Path, name: &str) -> Result<PathBuf> {
        let path = self.unused_path(parent, name)?;
        self.host.files().create_folder(&path)?;
        Ok(path)
    }

    /// Copies a file from anywhere into one of the project's folders, where it replaces nothing.
    pub fn copy_into(&self, folder: &Path, original: &Path) -> Result<PathBuf> {
        let (files, copy) =
            (self.host.files(), self.unused_path(folder, &folders::file_name(original))?);
        files.write_if_missing(&copy, &files.read_limited(original)?)?;
        Ok(copy)
    }

    /// Names that differ only in letter case are one name here too.
    fn unused_path(&self, folder: &Path, name: &str) -> Result<PathBuf> {
        let files = self.host.files();
        let path = files.resolve(folder, name)?;
        ensure!(!files.exists(&path), "{} is already there", folders::file_name(&path));
        Ok(path)
    }

    /// Writes a document's text to another file, which gets its selection and its breakpoints.
    pub fn save_copy(&mut self, old: &Path, new: &Path) -> Result<()> {
        let files = &**self.host.files();
        let document = self.documents.get(old).context("the file is no longer open")?;
        ensure!(
            !self.documents.get(new).is_some_and(Document::is_unsaved),
            "it has unsaved edits in another tab"
        );
        let (text, selection) = (document.buffer.text().to_string(), document.buffer.selection());
        document.format.write(files, new, &text)?;
        let copy = self.documents.open(new)?;
        copy.compare_with_disk(files);
        copy.buffer.select(selection);
        self.breakpoints.move_file(old, copy);
        Ok(())
    }

    /// Unsaved text and breakpoints go with it.
    pub fn rename_entry(&mut self, old: &Path, name: &str) -> Result<Renamed> {
        ensure!(
            Path::new(name).file_name() == Some(name.as_ref()) && !name.contains('\\'),
            "it needs a name, without slashes"
        );
        let (files, new) = (self.host.files(), old.with_file_name(name));
        // Names that differ only in letter case are one name to the assembler, and to many systems.
        let is_namesake = |path: &Path| {
            path != old && folders::file_name(path).to_lowercase() == name.to_lowercase()
        };
        let neighbours = files.list(old.parent().unwrap_or(old))?;
        ensure!(!neighbours.iter().any(|it| is_namesake(&it.path)), "{name} is already there");
        ensure!(
            !self.documents.unsaved().any(|document| new != old && document.path.starts_with(&new)),
            "{name} has unsaved text in another tab"
        );
        files.rename(old, &new)?;

        let renamed = Renamed { old: old.to_owned(), new };
        let moved = |it: &Document| Some((it.path.clone(), renamed.follow(&it.path)?));
        for (from, to) in self.documents.iter().filter_map(moved).collect::<Vec<_>>() {
            if let Some(document) = self.documents.rename(&from, &to) {
                self.breakpoints.move_file(&from, document);
            }
        }
        Ok(renamed)
    }
}
