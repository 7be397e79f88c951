//! What a host that draws controls of its own around the IDE may ask of it.

use std::path::Path;

use trap15_project::{Overlays, Project, Settings};

use super::Ide;
use crate::ide::actions::AppAction;
use crate::ide::dialogs::Item;
use crate::ide::request::Request;

/// The open project, as it is on screen.
pub struct ProjectOnShow {
    pub project: Project,
    /// What the user chose, without what comes from `trap15.toml`.
    pub chosen: Settings,
    pub unsaved: Overlays,
}

/// A command of the host's own, which the palette offers with the IDE's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostCommand {
    pub icon: &'static str,
    pub title: &'static str,
}

#[derive(Default)]
pub(super) struct HostCommands {
    offered: Vec<HostCommand>,
    pub chosen: Option<HostCommand>,
}

impl HostCommands {
    pub fn items(&self) -> impl Iterator<Item = Item<Request>> {
        self.offered.iter().map(|&command| Item {
            icon: command.icon,
            title: command.title.to_owned(),
            detail: String::new(),
            value: Request::Host(command),
        })
    }
}

impl Ide {
    /// Replaces those offered before, and gives any that the user has chosen since.
    pub fn offer_commands(&mut self, commands: Vec<HostCommand>) -> Option<HostCommand> {
        self.host_commands.offered = commands;
        self.host_commands.chosen.take()
    }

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
        Some(self.workspace.as_ref()?.model.project.source_folder())
    }

    /// Whether a file waits to be opened until its main file is known.
    pub fn is_opening(&self) -> bool {
        self.main_file_search.is_some()
    }

    /// Any open project stays open behind it.
    pub fn show_start_page(&mut self) {
        self.perform(AppAction::Gallery);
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
