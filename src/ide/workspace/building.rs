//! The project's own build command: asking for the user's yes, running it on F9 and on save, and
//! showing what came of it.

use egui::Ui;
use trap15_asm::Severity;
use trap15_workspace::{CommandOutcome, CommandRunner};

use super::Workspace;
use crate::ide::actions::{Action, RunAction};
use crate::ide::panes::messages::Message;
use crate::ide::run::AfterStart;
use crate::ide::theme::{self, icon};
use crate::ide::widgets;

#[derive(Default)]
pub struct Building {
    /// There is one only while the user's yes holds.
    runner: Option<Box<dyn CommandRunner>>,
    /// A save or F9 has called for a run, which has not been requested yet.
    is_wanted: bool,
    /// The user said no, and saves do not ask again.
    is_declined: bool,
    has_failed: bool,
    /// How to start the program once it has been built.
    then: Option<AfterStart>,
}

impl Building {
    pub fn is_busy(&self) -> bool {
        self.runner.as_ref().is_some_and(|runner| runner.is_busy())
    }

    /// Whether the program's files may be half written, or some older than others.
    pub(super) fn is_output_unsound(&self) -> bool {
        self.is_busy() || (self.has_failed && self.runner.is_some())
    }

    pub(super) fn want(&mut self) {
        self.is_wanted |= !self.is_declined || self.runner.is_some();
    }

    pub(super) fn cancel(&mut self) {
        self.then = None;
        self.runner.iter_mut().for_each(|runner| runner.cancel());
    }
}

impl Workspace {
    /// `None` if there is none, or this host cannot run it.
    fn command_line(&self) -> Option<&String> {
        let command = self.model.project.command.as_ref();
        command.filter(|_| self.host.runs_commands()).map(|command| &command.line)
    }

    /// Says yes to the command as it is written now.
    pub fn allow_build_command(&mut self) {
        self.model.choices.allowed_command = self.command_line().cloned();
    }

    fn is_command_allowed(&self) -> bool {
        self.command_line()
            .is_some_and(|it| self.model.choices.allowed_command.as_ref() == Some(it))
    }

    /// Says whether the start has to wait for the command.
    pub(super) fn build_first(&mut self, then: &AfterStart) -> bool {
        if self.command_line().is_none() {
            return false;
        }
        // The command reads the disk, and not the text on screen.
        if self.save_all() {
            // The project file may have been among the unsaved.
            self.apply_settings();
            (self.building.is_wanted, self.building.then) = (true, Some(then.clone()));
        }
        true
    }

    /// However many files were saved in this frame, the command runs once.
    pub(super) fn request_wanted_build(&mut self) {
        if self.command_line().is_none()
            && let Some(then) = std::mem::take(&mut self.building).then
        {
            self.start_built(then);
        }
        if !self.is_command_allowed() {
            self.building.runner = None;
            return;
        }
        let building = &mut self.building;
        if building.runner.is_none() {
            building.runner = self.host.command_runner(&self.model.project);
        }
        if std::mem::take(&mut building.is_wanted) {
            building.runner.iter_mut().for_each(|runner| runner.request());
        }
    }

    pub(super) fn follow_build_command(&mut self) {
        let outcome = self.building.runner.as_mut().and_then(|runner| runner.take_outcome());
        let Some(outcome) = outcome else { return };
        let (then, has_failed) = (self.building.then.take(), outcome.has_failed());
        // Only now may it be known what kind of file the program is.
        self.apply_settings();
        self.building.has_failed = has_failed;
        self.model.checker.set_command_problems(outcome.problems.clone());
        if has_failed {
            self.show_transcript(&outcome);
        }
        let errors = widgets::count(outcome.problems.errors().count(), "error");
        match (then, has_failed) {
            (Some(then), false) => self.start_built(then),
            (Some(_), true) => self.show_first_error(outcome.problems),
            (None, false) => self.set_status(Severity::Note, "Built"),
            (None, true) => self.set_status(Severity::Error, format!("Not built: {errors}")),
        }
    }

    fn show_transcript(&mut self, outcome: &CommandOutcome) {
        for line in outcome.transcript.lines().filter(|line| !line.trim().is_empty()) {
            let (severity, text) = (Severity::Note, line.to_owned());
            self.run.messages.push(Message { severity, text, subject: None });
        }
    }

    /// A strip, so that no key can answer it.
    pub(super) fn ask_about_build_command(&mut self, ui: &mut Ui) {
        let is_open = self.building.is_wanted && !self.is_command_allowed();
        let Some(line) = self.command_line().filter(|_| is_open) else { return };
        let key = Action::Run(RunAction::Run).key_name(ui.ctx());
        let text = format!(
            "{}  This project builds with a command of its own, which can do all that you can on \
             this computer. Run it on {key} and on save?\nThe command: {line}",
            icon::PERMISSION
        );
        let (refuses, allows) = widgets::banner(ui, theme::palette(ui).warning, &text, |ui| {
            (ui.button("Don't run it").clicked(), ui.button("Run the command").clicked())
        });
        if allows {
            self.allow_build_command();
        } else if refuses {
            (self.building.is_wanted, self.building.is_declined) = (false, true);
            let then = self.building.then.take();
            if let Some(then) = then.filter(|_| self.model.project.missing_product().is_none()) {
                self.start_built(then);
            }
        }
    }
}
