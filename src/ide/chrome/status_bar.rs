//! What the program is doing, the latest message, and where the caret is.

use egui::{Align, Color32, Label, Layout, Popup, ProgressBar, RichText, ScrollArea, Sense, Ui};
use trap15_asm::Severity;
use trap15_machine::Pace;

use crate::ide::actions::{Action, AppAction, FileAction, RunAction, Scope};
use crate::ide::documents::Document;
use crate::ide::layout::Pane;
use crate::ide::request::Request;
use crate::ide::source::{CheckStatus, Problem, TotalCost};
use crate::ide::theme::{self, Palette, icon};
use crate::ide::widgets;
use crate::ide::workspace::Workspace;
use trap15_debugger::{Reason, Status, View};
use trap15_project::LegacyEncoding;

/// The cycles of a longer selection mean little, and summing them would be felt.
const MOST_LINES_SUMMED: usize = 2000;

pub fn show(ui: &mut Ui, workspace: &Workspace, requests: &mut Vec<Request>) {
    let (palette, view) = (theme::palette(ui), &workspace.run.view);
    ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
    ui.spacing_mut().item_spacing.x = 14.0;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if let Some(document) = workspace.active_document() {
            document_facts(ui, document, workspace, requests);
        }
        if let Some(gif) = &workspace.run.gif {
            let text = format!("{} End the GIF ({:.0} s)", icon::RECORD, gif.seconds);
            let end = Request::Action(Action::File(FileAction::RecordGif));
            requests.extend(link(ui, text, palette.error).then_some(end));
        }
        if let Some((text, colour)) = build_summary(workspace, palette) {
            requests.extend(link(ui, text, colour).then_some(Request::Show(Pane::Problems)));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            let (state, colour) = state(view, palette);
            widgets::badge(ui, &state, colour);
            if let Some((text, colour)) = overruns(view, palette) {
                requests.extend(
                    link(ui, text, colour).then(|| Action::Run(RunAction::WorstFrame).into()),
                );
            }
            activity_or_message(ui, workspace, requests);
        });
    });
}

fn overruns(view: &View, palette: &Palette) -> Option<(String, Color32)> {
    match view.overruns {
        0 => None,
        _ if view.is_dropping_frames && view.is_running() => {
            Some((format!("{} Dropping frames", icon::WARNING), palette.error))
        }
        count => Some((
            format!("{} {} overran", icon::WARNING, widgets::count(count, "frame")),
            palette.warning,
        )),
    }
}

/// How the program of the file in front assembled.
fn build_summary(workspace: &Workspace, palette: &Palette) -> Option<(String, Color32)> {
    let checked = match workspace.check_status() {
        CheckStatus::Pending => return None,
        CheckStatus::Failed(_) => {
            return Some((format!("{} Cannot be built", icon::ERROR), palette.error));
        }
        CheckStatus::NotIncluded => return Some(("Not in any program".into(), palette.muted)),
        CheckStatus::NotMade => return Some(("Not built".into(), palette.muted)),
        CheckStatus::Built(checked) => checked,
    };
    let (symbol, text, colour) =
        match (checked.count(Severity::Error), checked.count(Severity::Warning)) {
            (0, 0) if checked.build().project.command.is_some() => {
                (icon::SUCCESS, "Built".into(), palette.muted)
            }
            (0, 0) => (icon::SUCCESS, "Assembles".into(), palette.muted),
            (0, warnings) => (icon::WARNING, widgets::count(warnings, "warning"), palette.warning),
            (errors, _) => (icon::ERROR, widgets::count(errors, "error"), palette.error),
        };
    let is_main = checked.build().project.main == workspace.model.project.main;
    let aside = if is_main { "" } else { ", outside the main program" };
    Some((format!("{symbol} {text}{aside}"), colour))
}

/// The file's encoding and line ends. A file that is not Unicode can be reopened in another encoding.
fn text_format(ui: &mut Ui, document: &Document, requests: &mut Vec<Request>) {
    let line_end = match document.format.line_end {
        "\r\n" => "CR LF",
        "\r" => "CR",
        _ => "LF",
    };
    let name = document.format.encoding.name();
    let text = format!("{name}, {line_end}");
    if !document.has_legacy_encoding() {
        ui.weak(text);
        return;
    }
    let label =
        Label::new(RichText::new(text).color(theme::palette(ui).muted)).sense(Sense::click());
    let label = ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand);
    Popup::menu(&label.on_hover_text("Reopen in another encoding")).show(|ui| {
        // The scroll bar lies over the rows.
        ui.set_min_width(130.0);
        ui.weak("Reopen as");
        ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for encoding in LegacyEncoding::all() {
                if ui.selectable_label(encoding.name() == name, encoding.name()).clicked() {
                    requests.push(Request::SetEncoding(encoding));
                }
            }
        });
    });
}

fn link(ui: &mut Ui, text: String, colour: Color32) -> bool {
    let label = Label::new(RichText::new(text).color(colour)).sense(Sense::click());
    ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

fn state(view: &View, palette: &Palette) -> (String, Color32) {
    let place = match (&view.location, &view.program) {
        (Some(location), _) => location.to_string(),
        (None, Some(program)) => program.describe(view.pc),
        (None, None) => String::new(),
    };
    match &view.status {
        Status::Idle => ("Not running".into(), palette.muted),
        Status::Running(_) if view.is_in_the_past() => ("Replaying".into(), palette.changed),
        Status::Running(Pace::AwaitingInput) => ("Waiting for input".into(), palette.success),
        Status::Running(_) => ("Running".into(), palette.success),
        Status::Paused(Reason::Halted) => {
            (format!("Finished in {} cycles", view.progress.cycles), palette.accent)
        }
        Status::Paused(Reason::Fault(_)) => (format!("Fault at {place}"), palette.error),
        Status::Paused(_) if view.is_in_the_past() => {
            (format!("In the past, at {place}"), palette.changed)
        }
        Status::Paused(Reason::Breakpoint) => (format!("Breakpoint at {place}"), palette.warning),
        Status::Paused(_) => (format!("Paused at {place}"), palette.warning),
    }
}

fn activity_or_message(ui: &mut Ui, workspace: &Workspace, requests: &mut Vec<Request>) {
    let palette = theme::palette(ui);
    let is_error = workspace.status.as_ref().is_some_and(|it| it.severity == Severity::Error);
    if let Some(job) = workspace.run.view.job {
        ui.label(job.title);
        ui.add(
            ProgressBar::new(job.fraction)
                .desired_width(160.0)
                .desired_height(6.0)
                .fill(palette.accent),
        );
        if link(ui, "Cancel".into(), palette.accent) {
            workspace.run.runner.cancel();
        }
    } else if workspace.building.is_busy() {
        ui.label("Building…");
        let cancels = link(ui, "Cancel".into(), palette.accent);
        requests.extend(cancels.then(|| Action::Run(RunAction::Stop).into()));
    } else if !is_error && workspace.run.would_reload(&workspace.model.documents) {
        ui.weak("Edited. Save to bring the change into the running program.");
    } else if let Some(message) = &workspace.status {
        let colour = if message.severity == Severity::Note {
            palette.text
        } else {
            Problem::badge(message.severity, palette).1
        };
        ui.add(Label::new(RichText::new(message.text.replace('\n', " ")).color(colour)).truncate());
    }
}

fn document_facts(
    ui: &mut Ui,
    document: &Document,
    workspace: &Workspace,
    requests: &mut Vec<Request>,
) {
    let (palette, buffer) = (theme::palette(ui), &document.buffer);
    text_format(ui, document, requests);
    if buffer.overtype {
        ui.colored_label(palette.changed, "Overtype");
    }
    let place = format!(
        "Line {}, column {}",
        buffer.caret_line() + 1,
        buffer.column_of(buffer.selection().caret) + 1
    );
    requests.extend(
        link(ui, place, palette.muted)
            .then_some(Action::App(AppAction::Palette(Scope::Line)).into()),
    );

    let (lines, source_info) = (buffer.selected_lines(), workspace.source_info());
    if !buffer.selection().is_empty() && lines.len() <= MOST_LINES_SUMMED {
        let count = widgets::count(lines.len(), "line");
        let costs = lines.filter_map(|line| source_info.cost(document, line));
        if let Some(total) = costs.map(|cost| TotalCost::from(&cost)).reduce(TotalCost::plus) {
            ui.colored_label(palette.syntax.macro_call, format!("{count}: {total}"));
        }
    }
}
