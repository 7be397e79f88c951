//! An open project: its documents, its builds, its run and its panes.

mod disks;
mod entries;
mod export;
mod files;
mod memory;
mod navigation;
mod notices;
mod prompts;
mod rename;
mod run;
mod tabs;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Result;
use egui::Context;
pub use memory::Choices;
use memory::Memory;
use prompts::Prompt;
pub use run::{Run, SPEEDS};
use tabs::Panes;
use trap15_asm::{FileKind, Severity};

use super::actions::{Action, FileAction, GoAction, RunAction};
use super::breakpoints::Breakpoints;
use super::debug::DebugState;
use super::dialogs::Field;
use super::documents::{Document, Documents};
use super::editor::{Editor, Knowledge};
use super::folders;
use super::layout::{Dock, Layout, Pane};
use super::native::waker;
use super::preferences::Preferences;
use super::request::{Jump, Request};
use super::source::Checker;
use super::store::Store;
use crate::native::disk;
use trap15_debugger::{Command, Setting};
use trap15_files::Watcher;
use trap15_project::{PROJECT_FILE, Project, Settings, Target};

/// The latest thing that the status bar has to tell.
#[derive(Clone, Debug)]
pub struct Remark {
    pub severity: Severity,
    pub text: String,
}

pub struct Workspace {
    pub project: Project,
    pub choices: Choices,
    pub documents: Documents,
    pub checker: Checker,
    pub run: Run,
    pub dock: Dock,
    pub remark: Option<Remark>,
    context: Context,
    store: Rc<Store>,
    breakpoints: Breakpoints,
    debug: DebugState,
    /// Those of the targets that are not in use.
    layouts: BTreeMap<Target, Layout>,
    editors: BTreeMap<PathBuf, Editor>,
    /// The file that commands apply to.
    active: Option<PathBuf>,
    /// Where the caret was before each jump.
    trail: Vec<Jump>,
    panes: Panes,
    prompt: Option<Prompt>,
    watcher: Option<Box<dyn Watcher>>,
    touched: Receiver<BTreeSet<PathBuf>>,
    /// From work on other threads.
    reports: (Sender<Remark>, Receiver<Remark>),
    /// The memory as it was last stored.
    stored: String,
}

impl Workspace {
    /// Opens the project that `path` is the main file of, or is known to be included by.
    pub fn open(
        context: &Context,
        store: Rc<Store>,
        path: &Path,
        given: &Settings,
    ) -> Result<Self> {
        let includer = memory::including(&store, path);
        let (project, mut memory) =
            memory::recall(&store, includer.as_deref().unwrap_or(path), given)?;
        crate::native::remove_leftovers(project.folder());
        let (sender, touched) = mpsc::channel();
        let wake = waker(context);
        let watcher =
            disk().watch(Box::new(move |paths| drop(sender.send(paths).map(|()| wake()))));
        let layout = memory.layouts.remove(&project.target);
        let mut workspace = Self {
            choices: memory.choices,
            documents: Documents::default(),
            checker: Checker::new(waker(context)),
            run: Run::new(context),
            dock: Dock::new(layout.unwrap_or_else(|| Layout::usual(project.target))),
            remark: None,
            context: context.clone(),
            store,
            breakpoints: Breakpoints::new(memory.breakpoints),
            debug: memory.debug,
            layouts: memory.layouts,
            editors: BTreeMap::new(),
            active: None,
            trail: Vec::new(),
            panes: Panes::new(context),
            prompt: None,
            watcher: watcher.ok(),
            touched,
            reports: mpsc::channel(),
            stored: String::new(),
            project,
        };
        let left_in_front = memory.active.filter(|_| memory.main == workspace.project.main);
        let in_front = includer.map(|_| disk().real_path(path)).or(left_in_front);
        workspace.reopen_files(in_front, &memory.carets);
        workspace.take_up_project();
        Ok(workspace)
    }

    fn reopen_files(&mut self, in_front: Option<PathBuf>, carets: &BTreeMap<PathBuf, usize>) {
        let recovered = self.documents.recover(&self.store, &self.project.main);
        for path in self.breakpoints.files() {
            // Open, its breakpoints follow changes on disk. Missing, they wait for it.
            let _ = self.documents.open(path);
        }
        // The stored lines count in the text as it was last seen, saved or not.
        self.breakpoints.take_as_current(&self.documents);
        for path in self.dock.files().map(Path::to_owned).collect::<Vec<_>>() {
            match self.documents.open(&path) {
                Ok(document) => document.has_tab = true,
                Err(_) if folders::is_picture(&path) => {}
                Err(_) => self.dock.replace_file(&path, None),
            }
        }
        for (path, &caret) in carets {
            if let Some(document) = self.documents.get_mut(path) {
                document.buffer.select(caret..caret);
                let line = document.buffer.caret_line();
                self.editor(path).reveal_line(line);
            }
        }
        let in_front = in_front.filter(|path| path.exists());
        let main = self.project.format.is_none().then(|| self.project.main.clone());
        for path in in_front.or(main).iter().chain(&recovered) {
            self.open_tab(path);
        }
        if let Some(path) = recovered.last() {
            let name = folders::file_name(path);
            self.say(Severity::Warning, format!("Brought back the unsaved text of {name}"));
        }
    }

    /// Starts on what follows from the project, now that it is new or has changed.
    fn take_up_project(&mut self) {
        self.run.runner.send(Command::Stop);
        self.run.runner.set(Setting::Speed(self.choices.speed));
        self.panes.files.refresh(self.project.folder());
        self.checker.check(&self.project, &self.documents);
        self.watch();
    }

    /// Makes `main` the main file. Tabs and breakpoints stay; what was allowed and chosen for the
    /// old project does not pass to another.
    fn switch_main(&mut self, main: &Path) {
        self.remember();
        let open = |(project, memory): (Project, Memory)| {
            if memory::name_of(&project) == memory::name_of(&self.project) {
                return Project::open(&disk(), main, &self.choices.settings);
            }
            self.choices = memory.choices;
            Ok(project)
        };
        let opened = memory::recall(&self.store, main, &Settings::default()).and_then(open);
        let adopted = opened.map(|project| self.adopt(project));
        self.complain_of("Cannot change the main file".into(), adopted);
    }

    /// Reads the project again, with the settings as they are chosen now.
    pub fn apply_settings(&mut self) {
        match Project::open(&disk(), &self.project.main, &self.choices.settings) {
            Ok(project) if project == self.project => {}
            Ok(project) => self.adopt(project),
            Err(error) => self.say(Severity::Error, format!("{error:#}")),
        }
    }

    fn adopt(&mut self, project: Project) {
        if project.target != self.project.target {
            self.layouts.insert(self.project.target, self.dock.layout());
            let layout = self.layouts.remove(&project.target);
            self.dock.rearrange(layout.unwrap_or_else(|| Layout::usual(project.target)));
        }
        let is_new_source = project.main != self.project.main && project.format.is_none();
        (self.project, self.checker.latest) = (project, None);
        if let Some(path) = is_new_source.then(|| self.project.main.clone()).or(self.active.clone())
        {
            self.open_tab(&path);
        }
        let (name, machine) = (folders::file_name(&self.project.main), self.project.target.title());
        self.say(Severity::Note, format!("F9 now runs {name} ({machine})"));
        self.take_up_project();
    }

    pub fn can_run_on(&self, target: Target) -> bool {
        self.project.mains.contains_key(&target)
            || match self.project.format {
                None => target.accepts(self.project.dialect),
                Some(format) => target.formats().contains(&format),
            }
    }

    fn set_target(&mut self, target: Target) {
        let is_listed = self.project.mains.values().any(|main| *main == self.project.main);
        match self.project.mains.get(&target).filter(|_| is_listed).cloned() {
            Some(main) => {
                self.choices.settings.target = None;
                self.switch_main(&main);
            }
            None => {
                self.choices.settings.target = Some(target);
                self.apply_settings();
            }
        }
    }

    /// Takes in what other threads have done. Call it before anything is drawn.
    pub fn begin_frame(&mut self, preferences: &Preferences) {
        let regains_focus =
            self.context.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        let mut touched: BTreeSet<PathBuf> = self.touched.try_iter().flatten().collect();
        // The watcher is silent on some network drives.
        touched.extend(regains_focus.then(|| self.project.folder().to_owned()));
        if !touched.is_empty() {
            self.follow_disk(&touched);
        }
        if self.checker.poll() {
            self.watch();
        }
        self.follow_run(preferences);
        self.remark = self.reports.1.try_iter().last().or(self.remark.take());
    }

    /// Passes on what the user has changed. Call it once this frame's requests are done.
    pub fn end_frame(&mut self) {
        self.breakpoints.send_if_changed(&self.documents, &self.run.runner);
        self.checker.check_if_edited(&self.project, &self.documents);
        self.documents.back_up(&self.store, &self.project.main);
        self.debug.end_frame(&self.run.runner);
        self.run.end_frame();
    }

    fn follow_disk(&mut self, touched: &BTreeSet<PathBuf>) {
        let is_touched = |path: &Path| touched.iter().any(|place| path.starts_with(place));
        for document in self.documents.iter_mut().filter(|document| is_touched(&document.path)) {
            document.compare_with_disk();
        }
        self.panes.pictures.retain(|path, _| !is_touched(path));
        self.panes.files.refresh(self.project.folder());
        let has_changed = |checked: &super::source::Checked| {
            checked
                .tracked
                .program
                .build
                .inputs
                .iter()
                .any(|input| input.has_changed(&*self.project.files, touched))
        };
        if self.checker.latest.as_ref().is_none_or(has_changed) {
            self.checker.check(&self.project, &self.documents);
        }
        if !self.project.folder().is_dir() {
            let folder = self.project.folder().display();
            self.say(Severity::Error, format!("The project's folder, {folder}, is gone"));
        } else if touched.contains(&self.project.folder().join(PROJECT_FILE)) {
            self.apply_settings();
        }
        self.watch();
    }

    fn watch(&mut self) {
        let Some(watcher) = &mut self.watcher else { return };
        let listed: Vec<_> =
            self.panes.files.open_folders().map(|folder| folder.join("*")).collect();
        let inputs = self.checker.latest.iter().flat_map(|checked| checked.inputs());
        let open = self.documents.iter().map(|document| &document.path);
        let files =
            open.chain(inputs).chain(&listed).chain([&self.project.main]).map(PathBuf::as_path);
        watcher.watch_files(&files.chain(self.dock.files()).collect::<Vec<_>>());
    }

    /// Stores the project's memory, if it has changed.
    pub fn remember(&mut self) {
        let mut layouts = self.layouts.clone();
        layouts.insert(self.project.target, self.dock.layout());
        let built =
            self.checker.latest.iter().flat_map(|checked| &checked.tracked.program.assembly.files);
        let includes =
            built.filter(|file| file.kind == FileKind::Source && file.path != self.project.main);
        let open = self.dock.files().filter_map(|path| self.documents.get(path));
        let memory = Memory {
            main: self.project.main.clone(),
            includes: includes.map(|file| file.path.clone()).collect(),
            choices: self.choices.clone(),
            layouts,
            active: self.active.clone(),
            carets: open.map(|open| (open.path.clone(), open.buffer.selection().caret)).collect(),
            breakpoints: self.breakpoints.list.clone(),
            debug: self.debug.clone(),
        };
        let text = serde_json::to_string(&memory).unwrap_or_default();
        if text != self.stored {
            self.stored = text;
            self.store.save(&memory::name_of(&self.project), memory);
        }
    }

    pub fn say(&mut self, severity: Severity, text: impl Into<String>) {
        self.remark = Some(Remark { severity, text: text.into() });
    }

    /// A way for another thread to [`Self::say`] something.
    fn reporter(&self) -> impl Fn(Severity, String) + Send + use<> {
        let (sender, wake) = (self.reports.0.clone(), waker(&self.context));
        move |severity, text| drop(sender.send(Remark { severity, text }).map(|()| wake()))
    }

    fn complain_of(&mut self, title: String, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.prompt = Some(Prompt::Message { title, text: format!("{error:#}") });
        }
    }

    pub fn active_document(&self) -> Option<&Document> {
        self.documents.get(self.active.as_ref()?)
    }

    fn editor(&mut self, path: &Path) -> &mut Editor {
        self.editors.entry(path.to_owned()).or_insert_with(|| Editor::new(path))
    }

    pub fn editor_has_focus(&self) -> bool {
        self.editors.values().any(|editor| editor.has_focus(&self.context))
    }

    pub fn knowledge(&self) -> Knowledge<'_> {
        self.run.knowledge(&self.project, &self.checker)
    }

    pub fn can(&self, action: Action) -> bool {
        let (view, has_document) = (&self.run.view, self.active_document().is_some());
        let has_past = view.progress.clock > view.start.clock;
        match action {
            Action::App(_) => true,
            Action::Edit(_)
            | Action::File(FileAction::Save | FileAction::SaveAs | FileAction::MakeMain)
            | Action::Go(GoAction::Definition | GoAction::Uses | GoAction::Rename)
            | Action::Run(
                RunAction::ToCursor
                | RunAction::ToggleBreakpoint
                | RunAction::EditBreakpoint
                | RunAction::Watch,
            ) => has_document,
            Action::File(FileAction::ChangeDisk) => !view.drives.is_empty(),
            Action::File(FileAction::Close) => self.active.is_some(),
            Action::File(FileAction::SaveScreenshot | FileAction::SaveState)
            | Action::Go(GoAction::NextInstruction)
            | Action::Run(RunAction::Stop | RunAction::StepOut | RunAction::JumpToCursor) => {
                view.program.is_some()
            }
            Action::Run(RunAction::Pause) => view.is_running() || view.activity.is_some(),
            Action::Run(
                RunAction::BackInto
                | RunAction::BackOver
                | RunAction::BackFrame
                | RunAction::Backwards,
            ) => has_past,
            Action::File(_) | Action::Go(_) | Action::Run(_) => true,
        }
    }

    /// Returns a request that is for the application rather than this project.
    pub fn handle(&mut self, request: Request, preferences: &Preferences) -> Option<Request> {
        match request {
            Request::Action(Action::App(_)) | Request::OpenProject(_) => return Some(request),
            Request::Action(action) if !self.can(action) => {}
            Request::Action(Action::File(action)) => self.file_action(action, preferences),
            Request::Action(Action::Go(action)) => self.go_action(action),
            Request::Action(Action::Run(action)) => self.run_action(action, preferences),
            Request::Action(Action::Edit(action)) => {
                let document = self.documents.get_mut(self.active.as_ref()?)?;
                let knowledge = self.run.knowledge(&self.project, &self.checker);
                self.editors.get_mut(&document.path)?.perform(
                    &self.context,
                    action,
                    document,
                    knowledge,
                );
            }
            Request::Open(path) => return self.open_file(&path),
            Request::CloseFile(path) => self.close_file(&path),
            Request::CloseTab(number) => self.dock.close(number),
            Request::MakeMain(path) => self.switch_main(&path),
            Request::RenameEntry(path) => {
                let field = Field::new(folders::file_name(&path));
                self.prompt = Some(Prompt::RenameEntry(path, field));
            }
            Request::DeleteEntry(path) => self.prompt = Some(Prompt::DeleteEntry(path)),
            Request::Jump(jump) => self.jump(&jump),
            Request::Show(pane) => self.dock.show(pane),
            Request::SetTarget(target) => self.set_target(target),
            Request::SetSpeed(speed) => {
                self.choices.speed = speed;
                self.run.runner.set(Setting::Speed(speed));
            }
        }
        None
    }

    /// The panes that can be opened.
    pub fn available_panes(&self) -> (Vec<Pane>, Vec<Pane>) {
        let panel = |panel: &trap15_machine::Panel| {
            Pane::Debug(super::debug::DebugPane::panel(panel.id, panel.title))
        };
        (Pane::all(self.project.target), self.run.view.panels.iter().map(panel).collect())
    }
}
