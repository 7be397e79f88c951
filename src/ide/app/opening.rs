//! Opening a project, from its main file or from a source that it includes.

use std::path::PathBuf;
use std::task::Poll;

use trap15_project::Settings;
use trap15_teaching::Exercise;

use super::Ide;
use super::questions::Leaving;
use crate::ide::folders;
use crate::ide::layout::Layout;
use crate::ide::project::find_main_file;
use crate::ide::task::Task;
use crate::ide::workspace::Workspace;

#[derive(Clone)]
pub(super) struct Opening {
    pub main: PathBuf,
    /// The included source that the user asked for, if it was not the main file.
    pub in_front: Option<PathBuf>,
    pub settings: Settings,
}

/// A source that waits to be opened until its main file is known.
pub(super) struct MainFileSearch {
    source: PathBuf,
    settings: Settings,
    task: Task<PathBuf>,
    allows_build: bool,
}

impl Ide {
    /// Opens the project that `path` is part of.
    pub fn open_file(&mut self, path: PathBuf, settings: Settings) {
        match find_main_file(&*self.host, &self.store, &path) {
            Some(task) => {
                let source = self.host.files().real_path(&path);
                self.main_file_search =
                    Some(MainFileSearch { source, settings, task, allows_build: false });
            }
            None => self.ask_to_open(Opening { main: path, in_front: None, settings }),
        }
    }

    /// Says yes to the build command of the project that the window was started with.
    pub fn allow_build_command(&mut self) {
        self.main_file_search.iter_mut().for_each(|search| search.allows_build = true);
        self.workspace.iter_mut().for_each(Workspace::allow_build_command);
    }

    pub(super) fn start_exercise(&mut self, exercise: Exercise) {
        let projects = &self.host.folders().projects;
        match exercise.install(&**self.host.files(), projects) {
            Ok(main) => {
                self.ask_to_open(Opening { main, in_front: None, settings: Settings::default() })
            }
            Err(error) => {
                let text = format!("{}: {error}", projects.display());
                self.show_message("Cannot copy the exercise".into(), text);
            }
        }
    }

    pub(super) fn finish_main_file_search(&mut self) {
        let Some(search) = self.main_file_search.take() else { return };
        let Poll::Ready(found) = search.task.poll() else {
            return self.main_file_search = Some(search);
        };
        let main = found.unwrap_or_else(|_| search.source.clone());
        let in_front = Some(search.source).filter(|source| *source != main);
        self.ask_to_open(Opening { main, in_front, settings: search.settings });
        if search.allows_build {
            self.allow_build_command();
        }
    }

    pub(super) fn ask_to_open(&mut self, opening: Opening) {
        self.main_file_search = None;
        let main = self.host.files().real_path(&opening.main);
        match self.workspace.as_mut().filter(|open| open.model.project.main == main) {
            Some(workspace) => {
                opening.in_front.inspect(|path| workspace.open_tab(path));
                self.gallery = None;
            }
            None => self.ask_to_leave(Leaving::Open(Box::new(opening))),
        }
    }

    pub(super) fn open_project(&mut self, Opening { main, in_front, settings }: &Opening) {
        self.store_changes();
        // Or the next project could load what this one has since replaced or discarded.
        self.store.flush();
        let (host, store) = (self.host.clone(), self.store.clone());
        match Workspace::open(&self.context, host, store, main, settings) {
            Ok(mut workspace) => {
                if self.is_embedded {
                    workspace.tabs.dock.rearrange(Layout::embedded());
                }
                in_front.iter().for_each(|path| workspace.open_tab(path));
                (self.workspace, self.gallery) = (Some(workspace), None);
                self.changed_at = Some(self.context.input(|input| input.time));
            }
            Err(error) => {
                let title = format!("Cannot open {}", folders::file_name(main));
                self.show_message(title, format!("{error:#}"));
            }
        }
    }
}
