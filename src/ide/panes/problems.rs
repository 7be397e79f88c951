//! The errors and warnings of the text as it is now.

use egui::text::LayoutJob;
use egui::{Align, FontId, Layout, TextFormat, Ui, vec2};

use crate::ide::actions::{Action, RunAction};
use crate::ide::request::{Jump, Request, TextVersion};
use crate::ide::source::{CheckStatus, Problem};
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};

pub fn jump_to(problem: &Problem) -> Jump {
    Jump::new(TextVersion::Checked, problem.location.clone()).selecting(problem.bytes.clone())
}

pub fn show(ui: &mut Ui, status: &CheckStatus, requests: &mut Vec<Request>) {
    let problems = match status {
        CheckStatus::Failed(failure) => return widgets::placeholder(ui, icon::ERROR, failure),
        CheckStatus::Pending => return widgets::placeholder(ui, icon::BUILD, "Assembling…"),
        CheckStatus::NotIncluded => {
            let text = "No program includes this file, so it is not assembled.";
            return widgets::placeholder(ui, icon::INFO, text);
        }
        CheckStatus::NotMade => {
            let text = "The project's build command has not made the program yet.";
            return widgets::placeholder(ui, icon::BUILD, text);
        }
        CheckStatus::Built(checked) if checked.problems.is_empty() => {
            let key = Action::Run(RunAction::Run).key_name(ui.ctx());
            let by_command =
                format!("No problems. The project's build command runs on {key} and on save.");
            let text = match checked.build().project.command {
                Some(_) => by_command.as_str(),
                None => "No problems. The source is assembled as you type.",
            };
            return widgets::placeholder(ui, icon::SUCCESS, text);
        }
        CheckStatus::Built(checked) => &checked.problems,
    };
    let palette = theme::palette(ui);
    widgets::wrapping_list(ui, egui::ScrollArea::vertical(), problems.len(), |ui, index| {
        let problem = &problems[index];
        let format = |colour| TextFormat::simple(FontId::proportional(13.0), colour);
        let mut text = LayoutJob::single_section(problem.message.clone(), format(palette.text));
        if let Some(help) = &problem.help {
            text.append(&format!("  {}", help.replace('\n', " ")), 0.0, format(palette.muted));
        }
        let ((symbol, colour), place) =
            (Problem::badge(problem.severity, palette), problem.location.to_string());
        let size = vec2(ui.available_width(), widgets::ROW_HEIGHT);
        let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Min), |ui| {
            problem.repair.iter().for_each(|repair| repair.button(ui, requests));
            ListRow::new(text).icon(symbol, colour).detail(&place).wrapped().show(ui)
        });
        if row.inner.on_hover_ui(|ui| problem.show(ui)).clicked() {
            requests.push(Request::Jump(jump_to(problem)));
        }
    });
}
