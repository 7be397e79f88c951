//! The manual beside the start page or the project, and the examples that it runs.

use egui::Ui;
use trap15_asm::Dialect;
use trap15_project::Target;

use super::Ide;
use crate::ide::actions::{Action, RunAction};
use crate::ide::manual;
use crate::ide::request::Request;

impl Ide {
    pub(super) fn show_manual(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let project = self.workspace.as_ref().map(|open| open.source_info().project);
        let (target, dialect) = project
            .map_or((Target::usual_for(Dialect::default()), Dialect::default()), |it| {
                (it.target, it.dialect)
            });
        requests.extend(self.manual.show(ui, target, dialect));
    }

    pub(super) fn run_example(&mut self, file_name: &str, source: &str, start: RunAction) {
        let (files, parent) = (self.host.files(), self.host.folders().projects.join("manual"));
        match manual::write_example(&**files, &parent, file_name, source) {
            Ok(main) => {
                self.example_to_run = Some((files.real_path(&main), start));
                self.handle(Request::OpenProject(main));
            }
            Err(error) => {
                let text = format!("{}: {error}", parent.display());
                self.show_message("Cannot copy the example".into(), text);
            }
        }
    }

    /// Starts the example once its project is open. The user may first be asked about unsaved text,
    /// and may cancel.
    pub(super) fn start_example(&mut self) -> Option<Request> {
        let (main, start) = self.example_to_run.take_if(|_| self.dialog.is_none())?;
        let is_open = self.workspace.as_ref()?.model.project.main == main;
        is_open.then(|| Action::Run(start).into())
    }
}
