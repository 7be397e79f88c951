//! The tabs that are open, the editor of each file, and which of them is in front.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use egui::Context;
use trap15_project::Target;

use crate::ide::documents::{Document, Documents};
use crate::ide::editor::Editor;
use crate::ide::folders;
use crate::ide::layout::{Dock, Layout, Pane};
use crate::ide::project::{OpenProject, Renamed, StoredProject};
use crate::ide::request::Jump;

/// How many jumps Go back can undo.
const MOST_JUMPS: usize = 100;

pub struct Tabs {
    pub dock: Dock,
    /// The file that commands apply to.
    pub active: Option<PathBuf>,
    /// Those of the targets that are not in use.
    layouts: BTreeMap<Target, Layout>,
    editors: BTreeMap<PathBuf, Editor>,
    /// Where the caret was before each jump.
    jump_origins: Vec<Jump>,
}

impl Tabs {
    /// Opens the files of the stored layout, with their carets where they were.
    pub fn restore(stored: &StoredProject, model: &mut OpenProject) -> Self {
        let mut layouts = stored.layouts.clone();
        let dock =
            Dock::new(layouts.remove(&model.project.target).unwrap_or_else(|| usual_layout(model)));
        let documents = &mut model.documents;
        let (active, editors, jump_origins) = Default::default();
        let mut tabs = Self { dock, active, layouts, editors, jump_origins };
        for path in tabs.dock.files().map(Path::to_owned).collect::<Vec<_>>() {
            match documents.open(&path) {
                Ok(document) => document.has_tab = true,
                Err(_) if folders::is_asset(&path) => {}
                Err(_) => tabs.dock.replace_file(&path, None),
            }
        }
        for (path, &caret) in &stored.carets {
            if let Some(document) = documents.get_mut(path) {
                document.buffer.select(caret..caret);
                tabs.editor(path).reveal_line(document.buffer.caret_line());
            }
        }
        tabs
    }

    /// What [`Self::restore`] needs.
    pub fn to_stored(&self, target: Target, documents: &Documents) -> StoredProject {
        let mut layouts = self.layouts.clone();
        layouts.insert(target, self.dock.layout());
        let open = self.dock.files().filter_map(|path| documents.get(path));
        let carets = open.map(|it| (it.path.clone(), it.buffer.selection().caret)).collect();
        StoredProject { layouts, active: self.active.clone(), carets, ..StoredProject::default() }
    }

    /// Each target has a layout of its own.
    pub fn switch_target(&mut self, old: Target, new: Target) {
        if old != new {
            self.layouts.insert(old, self.dock.layout());
            self.dock.rearrange(self.layouts.remove(&new).unwrap_or_else(|| Layout::usual(new)));
        }
    }

    pub fn editor(&mut self, path: &Path) -> &mut Editor {
        self.editors.entry(path.to_owned()).or_insert_with(|| Editor::new(path))
    }

    pub fn editor_has_focus(&self, context: &Context) -> bool {
        self.editors.values().any(|editor| editor.has_focus(context))
    }

    pub fn focus_editor(&mut self) {
        if let Some(path) = self.active.clone() {
            self.editor(&path).focus();
        }
    }

    /// The files whose tabs are in front.
    pub fn visible_files(&self) -> impl Iterator<Item = &Path> {
        self.dock.visible().filter_map(Pane::file)
    }

    /// The file of the tab after the active one, or before it.
    pub fn next_file(&self, is_backwards: bool) -> Option<PathBuf> {
        let mut files: Vec<_> = self.dock.files().collect();
        if is_backwards {
            files.reverse();
        }
        let mut later = files.iter().skip_while(|path| Some(**path) != self.active.as_deref());
        later.nth(1).or(files.first()).map(|path| path.to_path_buf())
    }

    pub fn close(&mut self, path: &Path) {
        self.dock.replace_file(path, None);
        if self.active.as_deref() == Some(path) {
            let next = self.visible_files().next().map(Path::to_owned);
            self.active = next;
            self.focus_editor();
        }
    }

    pub fn follow_rename(&mut self, renamed: &Renamed, documents: &Documents) {
        let moved = |path: &Path| Some((path.to_owned(), renamed.follow(path)?));
        for (from, to) in self.dock.files().filter_map(moved).collect::<Vec<_>>() {
            self.editors.remove(&from);
            if let Some(Document { buffer, .. }) = documents.get(&to) {
                self.editor(&to).reveal_line(buffer.caret_line());
            }
            self.dock.replace_file(&from, Some(to));
        }
        self.active = self.active.take().map(|active| renamed.follow(&active).unwrap_or(active));
    }

    pub fn push_jump_origin(&mut self, origin: Jump) {
        self.jump_origins.push(origin);
        self.jump_origins.drain(..self.jump_origins.len().saturating_sub(MOST_JUMPS));
    }

    pub fn pop_jump_origin(&mut self) -> Option<Jump> {
        self.jump_origins.pop()
    }
}

/// The layout that a project has at first.
pub fn usual_layout(model: &OpenProject) -> Layout {
    match model.assignment {
        Some(_) => Layout::for_assignment(),
        None => Layout::usual(model.project.target),
    }
}
