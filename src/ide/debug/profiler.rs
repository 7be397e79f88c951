//! Where the cycles go, by routine and by line.

use egui::Ui;
use egui_extras::TableRow;
use serde::{Deserialize, Serialize};

use super::value::{code, grouped};
use super::{DebugContext, DebugRequest, links, table};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::{LoadedProgram, ProfileReport, Session, Setting};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProfilerPane {
    by_line: bool,
}

impl ProfilerPane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
    ) {
        let report = context.runner.ask((), |session: &mut Session| session.profile());
        let report = report.as_deref().and_then(Option::as_ref);
        ui.horizontal_wrapped(|ui| {
            let is_on = context.view.is_profiling;
            let text = if is_on {
                format!("{} Stop profiling", icon::STOP)
            } else {
                format!("{} Start profiling", icon::RECORD)
            };
            if ui
                .button(text)
                .on_hover_text("Counts every instruction, so the program may run slower")
                .clicked()
            {
                context.runner.set(Setting::Profiling(!is_on));
            }
            ui.selectable_value(&mut self.by_line, false, "Routines");
            ui.selectable_value(&mut self.by_line, true, "Lines");
            if let Some(report) = report {
                ui.weak(format!("{} cycles", grouped(report.cycles)));
            }
        });
        match report.filter(|report| report.cycles > 0) {
            None => widgets::placeholder(ui, icon::PROFILER, "Start profiling and run the program"),
            Some(report) if self.by_line => lines(ui, context, program, report),
            Some(report) => routines(ui, context, program, report),
        }
    }
}

pub(super) fn share_cell(row: &mut TableRow, cycles: u64, total: u64) {
    row.col(|ui| {
        let (palette, share, mut bar) =
            (theme::palette(ui), cycles as f32 / total as f32, ui.max_rect());
        bar.set_width(bar.width() * share);
        ui.painter().rect_filled(
            bar.shrink2(egui::vec2(0.0, 1.5)),
            2,
            palette.heat.gamma_multiply(0.4),
        );
        ui.label(code(format!("{:5.1}%", share * 100.0), palette.text));
    });
}

fn routines(
    ui: &mut Ui,
    context: &mut DebugContext,
    program: &LoadedProgram,
    report: &ProfileReport,
) {
    let palette = theme::palette(ui);
    let headings =
        [("Own", 7), ("With calls", 8), ("Routine", 0), ("Calls", 9), ("Cycles a call", 11)];
    table::show(ui, &headings, report.routines.len(), |mut row| {
        let routine = report.routines[row.index()];
        share_cell(&mut row, routine.own_cycles, report.cycles);
        share_cell(&mut row, routine.total_cycles, report.cycles);
        table::cell(&mut row, program.describe(routine.address), palette.syntax.label);
        table::number_cell(&mut row, grouped(routine.calls), palette.muted);
        table::number_cell(
            &mut row,
            grouped(routine.total_cycles / routine.calls.max(1)),
            palette.text,
        );
        links::code_row(&row.response(), context, program, routine.address);
    });
}

fn lines(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram, report: &ProfileReport) {
    let palette = theme::palette(ui);
    let mut lines: Vec<_> = report.lines.iter().collect();
    lines.sort_by_key(|(line, cost)| (std::cmp::Reverse(cost.cycles), **line));
    let headings = [("Share", 7), ("Times run", 11), ("Line", 18), ("", 0)];
    table::show(ui, &headings, lines.len(), |mut row| {
        let (&line, cost) = lines[row.index()];
        share_cell(&mut row, cost.cycles, report.cycles);
        table::number_cell(&mut row, grouped(cost.count), palette.muted);
        table::cell(&mut row, program.location(line).to_string(), palette.muted);
        table::cell(&mut row, program.line_summary(line), palette.text);
        if row.response().clicked() {
            context.requests.push(DebugRequest::GoToSource(program.location(line)));
        }
    });
}
