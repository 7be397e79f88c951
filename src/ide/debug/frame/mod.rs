//! One frame along the beam: which routines ran when, and what the chips did meanwhile.

mod axis;
mod flame;
mod rows;

use std::sync::Arc;

use egui::{Color32, Layout, RichText, Ui, vec2};
use serde::{Deserialize, Serialize};
use trap15_debugger::{FrameChart, LoadedProgram, Session, Travel};

use super::value::{code, grouped};
use super::{DebugContext, links, profiler, table};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use axis::Zoom;

/// A narrower pane shows either the chart or the routines.
const WIDTH_FOR_BOTH: f32 = 640.0;
const ROUTINES_WIDTH: f32 = 270.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FramePane {
    shows_routines: bool,
    #[serde(skip)]
    zoom: Zoom,
    /// It stays on show until the next has come.
    #[serde(skip)]
    chart: Option<Arc<FrameChart>>,
}

/// The frame of the present moment. At the end of the history, it is the one before if this one is
/// still running or has hardly begun.
fn chart_on_show(session: &mut Session, is_running: bool) -> Option<Arc<FrameChart>> {
    let (loads, frame) = (session.recording.frame_loads(), session.progress().frames);
    let ticks = loads.get(frame)?.ticks;
    let is_unfinished = is_running || ticks.end - ticks.start < loads.ticks_per_frame() / 100;
    let goes_back = frame == loads.complete().end && !loads.complete().is_empty() && is_unfinished;
    session.frame_chart(frame - u64::from(goes_back))
}

impl FramePane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
    ) {
        let is_running = context.view.is_running();
        if let Some(answer) =
            context.runner.ask(is_running, move |it| chart_on_show(it, is_running))
        {
            self.chart.clone_from(&answer);
        }
        let Some(chart) = self.chart.clone() else {
            return widgets::placeholder(ui, icon::PROFILER, "Run the program to see its frames");
        };
        let shows_both = ui.available_width() >= WIDTH_FOR_BOTH;
        ui.horizontal_wrapped(|ui| {
            // Each figure moves to the next line whole.
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            navigation(ui, context, &chart);
            if !shows_both {
                ui.toggle_value(&mut self.shows_routines, "Routines");
            }
            summary(ui, &chart);
            if self.zoom != Zoom::default() && ui.button("Whole frame").clicked() {
                self.zoom = Zoom::default();
            }
        });
        let size = ui.available_size();
        let routines_width = match (shows_both, self.shows_routines) {
            (true, _) => ROUTINES_WIDTH,
            (false, true) => size.x,
            (false, false) => 0.0,
        };
        let column = Layout::top_down(egui::Align::Min);
        ui.horizontal_top(|ui| {
            if routines_width < size.x {
                let gap = if shows_both { ui.spacing().item_spacing.x } else { 0.0 };
                ui.allocate_ui_with_layout(size - vec2(routines_width + gap, 0.0), column, |ui| {
                    flame::show(ui, context, program, &chart, &mut self.zoom)
                });
            }
            if routines_width > 0.0 {
                ui.allocate_ui_with_layout(vec2(routines_width, size.y), column, |ui| {
                    routines(ui, context, program, &chart)
                });
            }
        });
    }
}

fn navigation(ui: &mut Ui, context: &DebugContext, chart: &FrameChart) {
    let (view, ticks) = (context.view, &chart.ticks);
    let step = |ui: &mut Ui, icon: &str, name: &str, is_possible: bool, clock| {
        let button =
            ui.add_enabled(is_possible, egui::Button::new(icon).frame_when_inactive(false));
        if button.accessible_name(name).on_hover_text(name).clicked() {
            context.travel(Travel::To(clock));
        }
    };
    let half = chart.ticks_per_frame / 2;
    step(
        ui,
        icon::FRAME_BACK,
        "Previous frame",
        ticks.start > view.start.clock,
        ticks.start.saturating_sub(half),
    );
    ui.label(theme::bold(format!("Frame {}", grouped(chart.frame))));
    step(ui, icon::FRAME_FORWARD, "Next frame", ticks.end < view.head.clock, ticks.end + half);
    let help = "The longest overrun, or else the frame with the most work";
    if ui.button("Worst").on_hover_text(help).clicked() {
        context.travel(Travel::WorstFrame);
    }
}

fn summary(ui: &mut Ui, chart: &FrameChart) {
    let (palette, cost) = (theme::palette(ui), chart.cost);
    let part = |ui: &mut Ui, colour: Color32, cycles: u64, name: &str, help: &str| {
        let (swatch, _) = ui.allocate_exact_size(vec2(8.0, 8.0), egui::Sense::hover());
        ui.painter().rect_filled(swatch, 2, colour);
        ui.label(format!("{} {name}", grouped(cycles))).on_hover_text(help);
    };
    ui.weak(format!("{} cycles:", grouped(cost.total())));
    part(ui, rows::own_colour(palette), cost.own, "own", "Spent on instructions");
    if chart.raster.is_some() {
        let help = "Lost to the chips: held off the bus, or waiting for the blitter";
        part(ui, rows::lost_colour(palette), cost.lost, "lost", help);
    }
    if cost.waiting > 0 {
        part(
            ui,
            rows::waiting_colour(palette),
            cost.waiting,
            "waiting",
            "Not part of the frame's work",
        );
    }
    if let Some(length) = chart.overrun {
        let frames = length as f64 / chart.ticks_per_frame as f64;
        let text = format!("{} Overran: {frames:.2}×", icon::WARNING);
        ui.label(RichText::new(text).color(palette.error))
            .on_hover_text("The program worked for this many frames from one wait to the next");
    }
}

fn routines(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram, chart: &FrameChart) {
    let palette = theme::palette(ui);
    let headings = [("Work", 6), ("Routine", 0), ("Cycles", 9), ("", 1)];
    table::show(ui, &headings, chart.routines.len(), |mut row| {
        let routine = chart.routines[row.index()];
        profiler::share_cell(&mut row, routine.cost.work(), chart.cost.work().max(1));
        table::cell(&mut row, program.describe(routine.routine), palette.syntax.label);
        table::number_cell(&mut row, grouped(routine.cost.work()), palette.text);
        // The scroll bar lies over the last column.
        row.col(|_| ());
        let response = row.response().on_hover_ui(|ui| {
            ui.label(code(program.describe(routine.routine), palette.syntax.label));
            ui.label(format!("{}, without what it called", rows::describe_cost(routine.cost)));
            if routine.calls > 0 {
                ui.label(widgets::count(routine.calls as usize, "call"));
            }
            ui.weak("Click to go to its costliest run");
        });
        if response.clicked() {
            context.travel(Travel::To(routine.costliest_at));
        }
        response.context_menu(|ui| links::code_menu(ui, context, program, routine.routine));
    });
}
