//! The window of an open project: its tabs, panes and prompts. It joins the project
//! ([`OpenProject`]) to the run ([`RunController`]), and carries out the user's requests on them.

mod additions;
mod building;
mod choosers;
mod files;
mod navigation;
mod palette;
mod panes;
mod prompts;
mod rename;
mod repairs;
mod requests;
mod run;
mod saving;
mod strips;
mod tabs;

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::task::Poll;

use anyhow::Result;
use building::Building;
use egui::Context;
use panes::Panes;
use prompts::Prompt;
use tabs::Tabs;
use trap15_asm::Severity;
use trap15_assets::Drawing;
use trap15_debugger::{Command, Setting, View};
use trap15_project::{Project, Settings};

use super::actions::{Action, RunAction};
use super::assets::AssetTabs;
use super::documents::{Document, Recovered};
use super::editor::SourceInfo;
use super::folders;
use super::host::SharedHost;
use super::preferences::Preferences;
use super::project::{Exported, OpenProject, StoredProject};
use super::run::RunController;
use super::source::{CheckStatus, CheckedBuild, TrackedProgram};
use super::status::StatusMessage;
use super::store::Store;
use super::task::Task;

pub struct Workspace {
    pub model: OpenProject,
    pub run: RunController,
    pub building: Building,
    pub tabs: Tabs,
    pub status: Option<StatusMessage>,
    panes: Panes,
    assets: AssetTabs,
    prompt: Option<Prompt>,
    exports: VecDeque<Task<Result<Exported>>>,
    host: SharedHost,
    context: Context,
}

impl Workspace {
    /// Opens a project as it was left, but for the settings that are `given`.
    pub fn open(
        context: &Context,
        host: SharedHost,
        store: Rc<Store>,
        path: &Path,
        given: &Settings,
    ) -> Result<Self> {
        let (project, stored) = StoredProject::open(host.files(), &store, path, given)?;
        let assets = AssetTabs::new(host.clone(), store.clone());
        let (mut model, recovered) = OpenProject::new(host.clone(), store, project, &stored);
        let left_in_front = stored.active.clone().filter(|_| stored.main == model.project.main);
        let main = model.project.format.is_none().then(|| model.project.main.clone());
        let driven = model.assignment.as_ref().filter(|it| it.is_given(&model.project.main));
        let first = driven.and_then(|it| it.answer_file(host.files())).or(main);
        let in_front = left_in_front.filter(|path| host.files().exists(path)).or(first);
        let mut workspace = Self {
            tabs: Tabs::restore(&stored, &mut model),
            model,
            run: RunController::new(&*host),
            building: Building::default(),
            status: None,
            panes: Panes::new(stored.debug),
            assets,
            prompt: None,
            exports: VecDeque::new(),
            host,
            context: context.clone(),
        };
        in_front.iter().chain(&recovered.files).for_each(|path| workspace.open_tab(path));
        workspace.status = describe_recovery(&recovered);
        workspace.follow_project();
        Ok(workspace)
    }

    /// Brings the run and the panes in line with a project that is new or has changed.
    fn follow_project(&mut self) {
        self.run.stop();
        self.assets.refresh();
        self.building = Building::default();
        self.run.runner.set(Setting::Speed(self.model.choices.speed));
        self.panes.files.refresh(&self.model.project);
        self.panes.brief.refresh();
        self.watch();
    }

    /// Makes `main` the main file. Tabs and breakpoints stay.
    fn switch_main(&mut self, main: &Path) {
        self.store();
        let switched = self.model.open_other_main(main).map(|project| self.set_project(project));
        self.report_failure("Cannot change the main file".into(), switched);
    }

    /// Reads the project again, with the settings as they are chosen now.
    pub fn apply_settings(&mut self) {
        self.take_reread(self.model.reread().map(Some));
    }

    fn take_reread(&mut self, reread: Result<Option<Project>>) {
        match reread {
            Ok(Some(project)) if project != self.model.project => self.set_project(project),
            Ok(_) => {}
            Err(error) => self.set_status(Severity::Error, format!("{error:#}")),
        }
    }

    fn set_project(&mut self, project: Project) {
        self.tabs.switch_target(self.model.project.target, project.target);
        let is_new_source = project.main != self.model.project.main && project.format.is_none();
        let in_front = is_new_source.then(|| project.main.clone()).or(self.tabs.active.clone());
        let (name, machine) = (folders::file_name(&project.main), project.target.title());
        self.model.set_project(project);
        in_front.inspect(|path| self.open_tab(path));
        let key = Action::Run(RunAction::Run).key_name(&self.context);
        self.set_status(Severity::Note, format!("{key} now runs {name} ({machine})"));
        self.follow_project();
    }

    /// Takes in what has happened in the background. Call it before anything is drawn.
    pub fn begin_frame(&mut self, preferences: &Preferences) {
        let regains_focus =
            self.context.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        let mut touched = self.model.take_touched();
        // The watcher is silent on some network drives.
        touched.extend(regains_focus.then(|| self.model.project.source_folder().to_owned()));
        if !touched.is_empty() {
            self.follow_disk(&touched);
        }
        if self.model.checker.poll() {
            self.watch();
        }
        self.follow_build_command();
        self.follow_run(preferences);
        // A disk's contents are shown in a prompt, and there is room for one at a time.
        if self.prompt.is_none()
            && let Some(Poll::Ready(outcome)) = self.exports.front().map(Task::poll)
        {
            self.exports.pop_front();
            self.report_export(outcome.unwrap_or_else(|aborted| Err(aborted.into())));
            self.context.request_repaint();
        }
    }

    fn report_export(&mut self, outcome: Result<Exported>) {
        match outcome {
            Ok(exported) => {
                self.set_status(Severity::Note, format!("Exported {}", exported.path.display()));
                let title = format!("Exported {}", folders::file_name(&exported.path));
                self.prompt = exported.description().map(|text| Prompt::Message { title, text });
            }
            Err(error) => self.set_status(Severity::Error, format!("Not exported: {error:#}")),
        }
    }

    /// Passes on what the user has changed. Call it once this frame's requests are done.
    pub fn end_frame(&mut self) {
        self.model.breakpoints.send_if_changed(&self.model.documents, &self.run.runner);
        self.request_wanted_build();
        self.run.forget_abandoned_drafts(&self.model.documents);
        self.model.follow_edits(self.tabs.visible_files());
        self.assets.end_frame();
        if let Some(release) = self.panes.keys.finish(self.run.has_keyboard()) {
            self.run.runner.send(Command::Input(release));
        }
    }

    fn follow_disk(&mut self, touched: &BTreeSet<PathBuf>) {
        self.assets.follow_disk(touched);
        self.panes.files.refresh(&self.model.project);
        self.panes.brief.refresh();
        let reread = self.model.follow_disk(touched);
        self.take_reread(reread);
        self.watch();
    }

    fn watch(&mut self) {
        // The watcher takes files, and watches the folder of each.
        let listed: Vec<_> = self.panes.files.open_folders().map(|it| it.join("*")).collect();
        self.model.watch(listed.iter().map(PathBuf::as_path).chain(self.tabs.dock.files()));
    }

    /// Stores the project's tabs, breakpoints and choices, if they have changed.
    pub fn store(&mut self) {
        let tabs = self.tabs.to_stored(self.model.project.target, &self.model.documents);
        self.model.store(StoredProject { debug: self.panes.debug.clone(), ..tabs });
    }

    fn set_status(&mut self, severity: Severity, text: impl Into<String>) {
        self.status = Some(StatusMessage::new(severity, text));
    }

    fn report_failure(&mut self, title: String, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.prompt = Some(Prompt::Message { title, text: format!("{error:#}") });
        }
    }

    pub fn active_document(&self) -> Option<&Document> {
        self.model.documents.get(self.tabs.active.as_ref()?)
    }

    pub fn active_drawing(&self) -> Option<&Drawing> {
        self.assets.drawing(self.tabs.active.as_ref()?)
    }

    /// Whether closing its tab would lose text or painting.
    fn is_unsaved(&self, path: &Path) -> bool {
        self.model.documents.get(path).is_some_and(Document::is_unsaved)
            || self.assets.is_unsaved(path)
    }

    /// How the program of the file in front assembled.
    pub fn check_status(&self) -> &CheckStatus {
        self.model.checker.status_of(self.tabs.active.as_deref())
    }

    /// What is known about the file in front.
    pub fn source_info(&self) -> SourceInfo<'_> {
        let Self { model, run, tabs, .. } = self;
        let checked = model.checker.status_of(tabs.active.as_deref()).built();
        source_info_of(&model.project, checked, run.tracked.as_ref(), &run.view)
    }
}

/// A source outside the main program is known by its own project, with its own dialect and machine.
fn source_info_of<'a>(
    main: &'a Project,
    checked: Option<&'a CheckedBuild>,
    running: Option<&'a TrackedProgram>,
    view: &'a View,
) -> SourceInfo<'a> {
    SourceInfo { project: checked.map_or(main, |it| &it.build().project), checked, running, view }
}

fn describe_recovery(recovered: &Recovered) -> Option<StatusMessage> {
    let names = |paths: &mut dyn Iterator<Item = &PathBuf>| {
        paths.map(|path| folders::file_name(path)).collect::<Vec<_>>().join(", ")
    };
    let mut text =
        format!("Brought back the unsaved text of {}", names(&mut recovered.files.iter()));
    if !recovered.with_second_copy.is_empty() {
        text += &format!(
            ". Another window's text of {} comes back when you next open the project",
            names(&mut recovered.with_second_copy.iter())
        );
    }
    (!recovered.files.is_empty()).then(|| StatusMessage::new(Severity::Warning, text))
}
