//! Which commands can be used now, and who carries out each request.

use trap15_debugger::Setting;
use trap15_project::Project;

use super::prompts::Prompt;
use super::{Workspace, source_info_of};
use crate::ide::actions::{Action, AppAction, EditAction, FileAction, GoAction, RunAction};
use crate::ide::debug::DebugPane;
use crate::ide::dialogs::Field;
use crate::ide::editor::Formatting;
use crate::ide::folders;
use crate::ide::layout::Pane;
use crate::ide::preferences::Preferences;
use crate::ide::request::Request;

impl Workspace {
    pub fn can(&self, action: Action) -> bool {
        let (view, has_document) = (&self.run.view, self.active_document().is_some());
        let has_past = view.progress.clock > view.start.clock;
        match action {
            Action::App(AppAction::Quit) => cfg!(not(target_family = "wasm")),
            Action::App(_) => true,
            Action::Edit(EditAction::Format) => self.project_to_format().is_some(),
            Action::File(FileAction::OpenData) => {
                self.model.project.target.description().loads_data_files
            }
            Action::Edit(EditAction::Undo | EditAction::Redo)
            | Action::File(FileAction::Save | FileAction::SaveAs)
                if self.active_drawing().is_some() =>
            {
                true
            }
            Action::Edit(_)
            | Action::File(FileAction::Save | FileAction::SaveAs | FileAction::MakeMain)
            | Action::Go(
                GoAction::Definition | GoAction::Uses | GoAction::Rename | GoAction::Repair,
            )
            | Action::Run(
                RunAction::ToCursor
                | RunAction::ToggleBreakpoint
                | RunAction::EditBreakpoint
                | RunAction::Watch,
            ) => has_document,
            Action::Run(RunAction::Stop) if self.building.is_busy() => true,
            Action::File(FileAction::ChangeDisk) => !view.drives.is_empty(),
            Action::File(FileAction::RecordGif) => view.program.is_some() || self.run.gif.is_some(),
            Action::File(FileAction::Close) => self.tabs.active.is_some(),
            Action::File(FileAction::SaveScreenshot | FileAction::SaveState)
            | Action::Go(GoAction::NextInstruction)
            | Action::Run(
                RunAction::Stop
                | RunAction::StepOut
                | RunAction::JumpToCursor
                | RunAction::ShowInstructions,
            ) => view.program.is_some(),
            Action::Run(RunAction::StepRasterLine) => view.beam.is_some(),
            Action::Run(RunAction::Pause) => view.is_running() || view.job.is_some(),
            Action::Run(
                RunAction::BackInto
                | RunAction::BackOver
                | RunAction::BackFrame
                | RunAction::BackInstruction
                | RunAction::Backwards
                | RunAction::WorstFrame,
            ) => has_past,
            Action::File(_) | Action::Go(_) | Action::Run(_) => true,
        }
    }

    /// Returns a request that is for the application rather than this project.
    pub fn handle(&mut self, request: Request, preferences: &Preferences) -> Option<Request> {
        match request {
            Request::Action(Action::App(_))
            | Request::Host(_)
            | Request::OpenProject(_)
            | Request::LookUp(_)
            | Request::RunExample { .. }
            | Request::StartExercise(_)
            | Request::OpenExternally(_) => return Some(request),
            Request::Action(Action::Go(GoAction::Help)) => {
                return Some(Request::LookUp(self.subject_at_caret()));
            }
            Request::Action(action) if !self.can(action) => {}
            Request::Action(Action::File(action)) => self.file_action(action, preferences),
            Request::Action(Action::Go(action)) => self.go_action(action),
            Request::Action(Action::Run(action)) => self.run_action(action, preferences),
            Request::Action(Action::Edit(EditAction::Format)) => {
                let (project, document) = self.project_to_format().zip(self.active_document())?;
                let (path, drafts) =
                    (document.path.clone(), self.model.documents.drafts().into_overlays());
                let formatting = Formatting::start(&*self.host, project, drafts, document);
                self.tabs.editor(&path).formatting = Some(formatting);
                self.tabs.focus_editor();
            }
            Request::Action(Action::Edit(action)) if self.active_drawing().is_some() => {
                let drawing = self.assets.drawing_mut(self.tabs.active.as_ref()?)?;
                if action == EditAction::Undo { drawing.undo() } else { drawing.redo() }
            }
            Request::Action(Action::Edit(action)) => {
                let (path, model) = (self.tabs.active.clone()?, &mut self.model);
                let checked = model.checker.status_of(Some(&path)).built();
                let source_info = source_info_of(
                    &model.project,
                    checked,
                    self.run.tracked.as_ref(),
                    &self.run.view,
                );
                let document = model.documents.get_mut(&path)?;
                self.tabs.editor(&path).perform(&self.context, action, document, source_info);
            }
            Request::Open(path) => return self.open_file(&path),
            Request::CloseFile(path) => self.close_file(&path),
            Request::CloseTab(number) => self.tabs.dock.close(number),
            Request::ShowTab(number) => {
                let path = self.tabs.dock.show_tab(number)?.file()?.to_owned();
                return self.open_file(&path);
            }
            Request::Maximise(number) => self.tabs.dock.toggle_maximised(number),
            Request::MakeMain(path) => self.switch_main(&path),
            Request::SetStatus(message) => self.status = Some(message),
            Request::Add(addition, folder) => self.offer_addition(addition, folder, preferences),
            Request::RenameEntry(path) => {
                let field = Field::new(folders::file_name(&path));
                self.prompt = Some(Prompt::RenameEntry(path, field));
            }
            Request::DeleteEntry(path) => self.prompt = Some(Prompt::DeleteEntry(path)),
            Request::Jump(jump) => self.jump(&jump),
            Request::Repair(repair) => self.repair(&repair),
            Request::Show(pane) => self.tabs.dock.show(pane),
            Request::SetTarget(target) => match self.model.choose_target(target) {
                Some(main) => self.switch_main(&main),
                None => self.apply_settings(),
            },
            Request::SetEncoding(encoding) => self.set_encoding(encoding),
            Request::SetSpeed(speed) => {
                self.model.choices.speed = speed;
                self.run.runner.set(Setting::Speed(speed));
            }
        }
        None
    }

    /// The program that the file in front is a source of. A source of none stands for itself.
    fn project_to_format(&self) -> Option<Project> {
        let (document, info) = (self.active_document()?, self.source_info());
        let dialect =
            info.language_of(document)?.dialect().filter(|_| !document.buffer.read_only)?;
        let mut project = info.project.clone();
        if project.format.is_some() || !info.checked.is_some_and(|it| it.uses(&document.path)) {
            (project.main, project.format, project.dialect) =
                (document.path.clone(), None, dialect);
        }
        Some(project)
    }

    /// The panes that can be opened.
    pub fn available_panes(&self) -> (Vec<Pane>, Vec<Pane>) {
        let panel =
            |panel: &trap15_machine::Panel| Pane::Debug(DebugPane::panel(panel.id, panel.title));
        (Pane::all(self.model.project.target), self.run.view.panels.iter().map(panel).collect())
    }
}
