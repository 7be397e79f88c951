//! Creating, renaming and deleting what is in the project's folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use trap15_asm::Severity;

use super::Workspace;
use crate::ide::documents::{Disk, Document};
use crate::ide::folders;
use crate::native::disk;
use trap15_project::{PROJECT_FILE, Project, TextFile};

impl Workspace {
    pub(super) fn create_file(&mut self, name: &str) -> Result<()> {
        let path = disk().resolve(self.project.folder(), name)?;
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::File::create_new(&path)?;
        let path = disk().real_path(&path);
        // It is written as the project's other files are.
        let format = self
            .documents
            .get(&self.project.main)
            .map(|main| main.format.clone())
            .unwrap_or_default();
        if self.documents.get(&path).is_none() {
            self.documents.insert(Document::new(
                &path,
                TextFile { text: String::new(), format },
                Disk::Unchanged,
            ));
        }
        self.open_tab(&path);
        Ok(())
    }

    /// Tabs, unsaved text and breakpoints go with it.
    pub(super) fn rename_entry(&mut self, old: &Path, name: &str) -> Result<()> {
        ensure!(
            Path::new(name).file_name() == Some(name.as_ref()) && !name.contains('\\'),
            "it needs a name, without slashes"
        );
        let new = old.with_file_name(name);
        // Names that differ only in letter case are one name to the assembler, and to many systems.
        let is_namesake = |entry: &fs::DirEntry| {
            entry.path() != old
                && entry.file_name().display().to_string().to_lowercase() == name.to_lowercase()
        };
        let mut neighbours = fs::read_dir(old.parent().unwrap_or(old))?.flatten();
        ensure!(!neighbours.any(|entry| is_namesake(&entry)), "{name} is already there");
        ensure!(
            !self.documents.unsaved().any(|document| new != old && document.path.starts_with(&new)),
            "{name} has unsaved text in another tab"
        );
        fs::rename(old, &new)?;

        let moved = |path: &Path| {
            let rest = path.strip_prefix(old).ok()?;
            Some(new.iter().chain(rest).collect::<PathBuf>())
        };
        let open = self.documents.iter().map(|document| &*document.path).chain(self.dock.files());
        let moves: BTreeMap<_, _> =
            open.filter_map(|path| Some((path.to_owned(), moved(path)?))).collect();
        for (from, to) in moves {
            if let Some(document) = self.documents.rename(&from, &to) {
                self.breakpoints.move_file(&from, document);
                let line = document.buffer.caret_line();
                self.editor(&to).reveal_line(line);
            }
            self.editors.remove(&from);
            self.dock.replace_file(&from, Some(to));
        }
        self.active = self.active.take().map(|active| moved(&active).unwrap_or(active));

        let is_listed = self.project.mains.values().any(|main| main.starts_with(old));
        if let Some(main) = moved(&self.project.main) {
            self.adopt(Project::open(&disk(), &main, &self.choices.settings)?);
        } else {
            self.checker.check(&self.project, &self.documents);
        }
        self.follow_disk(&[old.to_owned(), new].into());
        let done = format!("Renamed {} to {name}", folders::file_name(old));
        match is_listed {
            true => self.say(Severity::Warning, format!("{done}. {PROJECT_FILE} has the old name")),
            false => self.say(Severity::Note, done),
        }
        Ok(())
    }

    /// Its tabs close, but for those with unsaved edits.
    pub(super) fn delete_entry(&mut self, path: &Path) -> Result<()> {
        let is_saved = |open: &Path| !self.documents.get(open).is_some_and(Document::is_unsaved);
        let inside = self.dock.files().filter(|open| open.starts_with(path) && is_saved(open));
        let closing: Vec<_> = inside.map(Path::to_owned).collect();
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
        closing.iter().for_each(|open| self.close_file(open));
        self.follow_disk(&[path.to_owned()].into());
        self.say(Severity::Note, format!("Deleted {}", folders::file_name(path)));
        Ok(())
    }
}
