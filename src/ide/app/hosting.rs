//! What a host that draws controls of its own around the IDE may ask of it.

use std::path::Path;

use trap15_project::{Overlays, Project, Settings};

use super::Ide;

/// The open project, as it is on screen.
pub struct ProjectOnShow {
    pub project: Project,
    /// What the user chose, without what comes from `trap15.toml`.
    pub chosen: Settings,
    pub unsaved: Overlays,
}

impl Ide {
    /// Has projects open with no menus and few panes, for a frame in a course page.
    #[must_use]
    pub fn embedded(mut self) -> Self {
        self.is_embedded = true;
        self.preferences.listing = false;
        self
    }

    pub fn project(&self) -> Option<ProjectOnShow> {
        let model = &self.workspace.as_ref()?.model;
        Some(ProjectOnShow {
            project: model.project.clone(),
            chosen: model.choices.settings.clone(),
            unsaved: model.documents.drafts().into_overlays(),
        })
    }

    pub fn project_folder(&self) -> Option<&Path> {
        Some(self.workspace.as_ref()?.model.project.folder())
    }

    /// Whether a file waits to be opened until its main file is known.
    pub fn is_opening(&self) -> bool {
        self.main_file_search.is_some()
    }

    pub fn shows_project(&self) -> bool {
        self.workspace.is_some() && self.gallery.is_none()
    }

    /// Whether the program's screen fills the window.
    pub fn is_full_screen(&self) -> bool {
        self.workspace.as_ref().is_some_and(|workspace| workspace.is_full_screen())
    }

    /// Writes the settings and the copies of unsaved text at once, for a window that may be closed
    /// without another frame.
    pub fn store_now(&mut self) {
        self.store_changes();
        self.store.flush();
    }
}
