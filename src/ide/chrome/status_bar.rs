//! What the program is doing, the latest news, and where the caret is.

use egui::{Align, Color32, Label, Layout, ProgressBar, RichText, Sense, Ui};
use trap15_asm::Severity;
use trap15_machine::Pace;

use crate::ide::actions::{Action, AppAction, Scope};
use crate::ide::documents::Document;
use crate::ide::layout::Pane;
use crate::ide::request::Request;
use crate::ide::source::{Problem, Size};
use crate::ide::theme::{self, Palette, icon};
use crate::ide::widgets;
use crate::ide::workspace::Workspace;
use trap15_debugger::{Reason, Status, View};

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
        if let Some(checked) = &workspace.checker.latest {
            let (errors, warnings) =
                (checked.count(Severity::Error), checked.count(Severity::Warning));
            let (text, colour) = match (errors, warnings) {
                (0, 0) => (format!("{} Assembles", icon::SUCCESS), palette.muted),
                (0, _) => (
                    format!("{} {}", icon::WARNING, widgets::count(warnings, "warning")),
                    palette.warning,
                ),
                _ => {
                    (format!("{} {}", icon::ERROR, widgets::count(errors, "error")), palette.error)
                }
            };
            requests.extend(link(ui, text, colour).then_some(Request::Show(Pane::Problems)));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            let (state, colour) = state(view, palette);
            widgets::badge(ui, &state, colour);
            news(ui, workspace);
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

fn news(ui: &mut Ui, workspace: &Workspace) {
    let palette = theme::palette(ui);
    let is_error = workspace.remark.as_ref().is_some_and(|it| it.severity == Severity::Error);
    if let Some(activity) = workspace.run.view.activity {
        ui.label(activity.title);
        ui.add(
            ProgressBar::new(activity.fraction)
                .desired_width(160.0)
                .desired_height(6.0)
                .fill(palette.accent),
        );
        if link(ui, "Cancel".into(), palette.accent) {
            workspace.run.runner.cancel();
        }
    } else if !is_error && !workspace.run.is_over() && workspace.has_unsaved_changes_to_run() {
        ui.weak("Edited. Save to bring the change into the running program.");
    } else if let Some(remark) = &workspace.remark {
        let colour = if remark.severity == Severity::Note {
            palette.text
        } else {
            Problem::badge(remark.severity, palette).1
        };
        ui.add(Label::new(RichText::new(remark.text.replace('\n', " ")).color(colour)).truncate());
    }
}

fn document_facts(
    ui: &mut Ui,
    document: &Document,
    workspace: &Workspace,
    requests: &mut Vec<Request>,
) {
    let (palette, buffer) = (theme::palette(ui), &document.buffer);
    let line_end = match document.format.line_end {
        "\r\n" => "CR LF",
        "\r" => "CR",
        _ => "LF",
    };
    ui.weak(format!("{}, {line_end}", document.format.encoding.name()));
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

    let (lines, knowledge) = (buffer.selected_lines(), workspace.knowledge());
    if !buffer.selection().is_empty() && lines.len() <= MOST_LINES_SUMMED {
        let count = widgets::count(lines.len(), "line");
        let costs = lines.filter_map(|line| knowledge.cost(document, line));
        if let Some(total) = costs.map(|cost| Size::from(&cost)).reduce(Size::plus) {
            ui.colored_label(palette.syntax.macro_call, format!("{count}: {total}"));
        }
    }
}
