//! The list of breakpoints and watchpoints.

use egui::{ScrollArea, Ui};
use serde::{Deserialize, Serialize};
use trap15_machine::BeamPosition;

use super::value::code;
use super::{DebugContext, DebugRequest};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::{Breakpoint, LoadedProgram, Location, Place};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Write,
    Read,
    Execute,
    RasterLine,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BreakpointsPane {
    #[serde(skip)]
    kind: Kind,
    #[serde(skip)]
    typed: String,
    /// The breakpoint whose settings are unfolded.
    #[serde(skip)]
    unfolded: Option<Place>,
}

impl BreakpointsPane {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        ui.horizontal_wrapped(|ui| self.adder(ui, context));
        if context.breakpoints.is_empty() {
            return widgets::placeholder(ui, icon::BREAKPOINT, "Click beside a line to stop there");
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, breakpoint) in context.breakpoints.iter().enumerate() {
                ui.push_id(index, |ui| self.row(ui, context, index, breakpoint));
            }
        });
    }

    fn adder(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        ui.weak("Break on");
        ui.spacing_mut().item_spacing.x = 2.0;
        let raster = context.view.beam.map(|_| (Kind::RasterLine, "raster line"));
        for (kind, name) in [(Kind::Write, "write"), (Kind::Read, "read"), (Kind::Execute, "code")]
            .into_iter()
            .chain(raster)
        {
            ui.selectable_value(&mut self.kind, kind, name);
        }
        let hint = if self.kind == Kind::RasterLine { "Line number" } else { "Symbol or $address" };
        if !widgets::submitted(&widgets::text_field(ui, &mut self.typed, hint, 140.0)) {
            return;
        }
        let address = self.typed.trim().to_owned();
        let size =
            context.view.program.as_ref().and_then(|program| program.variable_size(&address));
        let place = match self.kind {
            _ if address.is_empty() => None,
            Kind::Execute => Some(Place::Address { address }),
            Kind::RasterLine => trap15_asm::parse_number(&address).and_then(|line| {
                Some(Place::Beam(BeamPosition { line: line.try_into().ok()?, column: 0 }))
            }),
            kind => Some(Place::Memory {
                address,
                length: size.unwrap_or(1),
                read: kind == Kind::Read,
                write: kind == Kind::Write,
            }),
        };
        if let Some(place) = place {
            context.requests.push(DebugRequest::AddBreakpoint(Breakpoint::at(place)));
            self.typed.clear();
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        index: usize,
        breakpoint: &Breakpoint,
    ) {
        let palette = theme::palette(ui);
        let status = context.view.breakpoints.get(index).cloned().unwrap_or_default();
        let mut edited = breakpoint.clone();
        let is_unfolded = self.unfolded.as_ref() == Some(&breakpoint.place);
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut edited.enabled, "").accessible_name("Enabled");
            let title = code(
                describe(&breakpoint.place, context.view.program.as_deref()),
                if breakpoint.enabled { palette.text } else { palette.faint },
            );
            if ui.add(egui::Label::new(title).sense(egui::Sense::click())).clicked()
                && let Place::Line { path, line } = breakpoint.place.clone()
            {
                context.requests.push(DebugRequest::GoToSource(Location { path, line }));
            }
            for (text, word) in [(&breakpoint.condition, "if"), (&breakpoint.log, "log")] {
                if !text.is_empty() {
                    ui.label(code(format!("{word} {text}"), palette.muted));
                }
            }
            if status.hits > 0 {
                widgets::badge(ui, &format!("{}×", status.hits), palette.accent);
            }
            if widgets::icon_button(ui, icon::EDIT, "Condition, hit count and log message")
                .clicked()
            {
                self.unfolded = (!is_unfolded).then(|| breakpoint.place.clone());
            }
            if widgets::icon_button(ui, icon::CLOSE, "Remove this breakpoint").clicked() {
                context.requests.push(DebugRequest::RemoveBreakpoint(index));
            }
        });
        if let Some(problem) = &status.problem {
            ui.colored_label(palette.warning, format!("{} {problem}", icon::WARNING));
        }
        if is_unfolded {
            ui.indent("settings", |ui| breakpoint_settings(ui, &mut edited));
            self.unfolded = Some(edited.place.clone());
        }
        if edited != *breakpoint {
            context.requests.push(DebugRequest::ChangeBreakpoint(index, edited));
        }
    }
}

/// The fields for a breakpoint's condition, hit count and log message.
pub fn breakpoint_settings(ui: &mut Ui, breakpoint: &mut Breakpoint) {
    egui::Grid::new("breakpoint settings").num_columns(2).show(ui, |ui| {
        if let Place::Memory { length, read, write, .. } = &mut breakpoint.place {
            ui.weak("Bytes");
            ui.horizontal(|ui| {
                ui.add(egui::DragValue::new(length).range(1..=1 << 24))
                    .accessible_name("Bytes watched");
                ui.checkbox(read, "Read");
                ui.checkbox(write, "Write");
            });
            ui.end_row();
        }
        ui.weak("Only if");
        widgets::text_field(ui, &mut breakpoint.condition, "d0.w == 5 && score.w > 9", 220.0);
        ui.end_row();
        ui.weak("From hit");
        ui.add(egui::DragValue::new(&mut breakpoint.from_hit)).accessible_name("From hit");
        ui.end_row();
        ui.weak("Log and go on");
        widgets::text_field(ui, &mut breakpoint.log, "x is {d0.w}", 220.0);
        ui.end_row();
    });
}

fn describe(place: &Place, program: Option<&LoadedProgram>) -> String {
    match place {
        Place::Line { path, line } => Location { path: path.clone(), line: *line }.to_string(),
        Place::Address { address } => format!("code at {address}"),
        Place::Memory { address, length, read, write } => {
            let access = match (read, write) {
                (true, true) => "read or write",
                (true, false) => "read",
                (false, _) => "write",
            };
            format!(
                "{access} of {address}{}",
                if *length > 1 { format!(", {length} bytes") } else { String::new() }
            )
        }
        Place::Beam(BeamPosition { line, column }) => {
            format!("beam at line {line}, column {column}")
        }
        Place::Coprocessor { address } => {
            let name = program.and_then(|program| program.name_of(*address));
            format!("copper at {}", name.unwrap_or_else(|| format!("${address:06X}")))
        }
    }
}
