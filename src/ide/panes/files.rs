//! The project's folder as a tree.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{RichText, Ui};

use crate::ide::documents::{Document, Documents};
use crate::ide::folders::{self, FolderEntry};
use crate::ide::request::{Addition, Request};
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};
use trap15_files::FileSystem;
use trap15_project::{Project, is_source};

#[derive(Default)]
pub struct FileTree {
    expanded: BTreeSet<PathBuf>,
    /// Each with its depth.
    rows: Vec<(usize, FolderEntry)>,
}

impl FileTree {
    pub fn refresh(&mut self, project: &Project) {
        self.rows.clear();
        self.add_rows(&*project.files, project.source_folder(), 0);
    }

    fn add_rows(&mut self, files: &dyn FileSystem, folder: &Path, depth: usize) {
        for entry in folders::list(files, folder) {
            let inner = self.expanded.contains(&entry.path).then(|| entry.path.clone());
            self.rows.push((depth, entry));
            inner.inspect(|inner| self.add_rows(files, inner, depth + 1));
        }
    }

    /// Opens the folders that `path` is in.
    pub fn reveal(&mut self, path: &Path, project: &Project) {
        let around = path.ancestors().skip(1).filter(|it| it.starts_with(project.source_folder()));
        self.expanded
            .extend(around.filter(|it| *it != project.source_folder()).map(Path::to_owned));
    }

    /// The folders whose entries are listed, apart from the root.
    pub fn open_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.expanded.iter()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        documents: &Documents,
        active: Option<&Path>,
        requests: &mut Vec<Request>,
    ) {
        if self.rows.is_empty() {
            return widgets::placeholder(
                ui,
                icon::FOLDER,
                "The project's folder is empty or gone.",
            );
        }
        let (palette, mut toggled) = (theme::palette(ui), None);
        // The room under the last row stands for the project's own folder.
        let below = ui
            .max_rect()
            .with_min_y(ui.cursor().top() + self.rows.len() as f32 * widgets::ROW_HEIGHT);
        ui.interact(below, ui.scope_id().with("below"), egui::Sense::CLICK)
            .context_menu(|ui| additions(ui, project.source_folder(), requests));
        widgets::list(ui, self.rows.len(), |ui, index| {
            let (depth, entry) = &self.rows[index];
            let is_main = entry.path == project.main;
            let (symbol, colour) = match entry.is_folder {
                true if self.expanded.contains(&entry.path) => (icon::FOLDER_OPEN, palette.muted),
                false if is_main => (icon::MAIN_FILE, palette.warning),
                false if is_source(&entry.path) => (entry.icon(), palette.accent),
                _ => (entry.icon(), palette.muted),
            };
            let is_unsaved = documents.get(&entry.path).is_some_and(Document::is_unsaved);
            let name = if is_main { theme::bold(&entry.name) } else { RichText::new(&entry.name) };
            let row = ListRow::new(name).icon(symbol, colour).depth(*depth);
            let row =
                row.detail(if is_unsaved { "•" } else { "" }).selected(active == Some(&entry.path));
            let response = row.show(ui);
            let response = if is_main {
                response.on_hover_text("The main file, which is the one that runs")
            } else {
                response
            };
            if response.clicked() && entry.is_folder {
                toggled = Some(entry.path.clone());
            } else if response.clicked() {
                requests.push(Request::Open(entry.path.clone()));
            }
            response.context_menu(|ui| menu(ui, entry, &project.main, requests));
        });
        if let Some(folder) = toggled {
            if !self.expanded.remove(&folder) {
                self.expanded.insert(folder);
            }
            self.refresh(project);
        }
    }
}

fn additions(ui: &mut Ui, folder: &Path, requests: &mut Vec<Request>) {
    for (title, addition) in [
        ("New file…", Addition::NewFile),
        ("New picture…", Addition::NewPicture),
        ("New folder…", Addition::NewFolder),
        ("Add a file…", Addition::ExistingFile),
    ] {
        if ui.button(title).clicked() {
            requests.push(Request::Add(addition, folder.to_owned()));
        }
    }
}

fn menu(ui: &mut Ui, entry: &FolderEntry, main: &Path, requests: &mut Vec<Request>) {
    if !entry.is_folder && entry.path != main && ui.button("Make this the main file").clicked() {
        requests.push(Request::MakeMain(entry.path.clone()));
    }
    let folder = entry.path.parent().filter(|_| !entry.is_folder).unwrap_or(&entry.path);
    additions(ui, folder, requests);
    if ui.button("Rename…").clicked() {
        requests.push(Request::RenameEntry(entry.path.clone()));
    }
    let delete = ui.add_enabled(!main.starts_with(&entry.path), egui::Button::new("Delete…"));
    if delete.on_disabled_hover_text("Choose another main file first").clicked() {
        requests.push(Request::DeleteEntry(entry.path.clone()));
    }
    if ui.button("Copy the path").clicked() {
        ui.ctx().copy_text(entry.path.display().to_string());
    }
    if ui.button("Show the folder").clicked() {
        requests.push(Request::OpenExternally(folder.to_owned()));
    }
}
