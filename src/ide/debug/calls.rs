//! The calls and interrupts that led to the present instruction.

use egui::Ui;

use super::{DebugContext, DebugRequest, links, table};
use crate::ide::theme;
use trap15_debugger::{LoadedProgram, Session, StackFrame};

pub(super) fn show(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram) {
    let Some(frames) = context.runner.ask((), Session::frames) else { return };
    let palette = theme::palette(ui);
    let width = (ui.available_width() / super::value::character_width(ui)) as usize / 2;
    table::show(ui, &[("Routine", width.clamp(10, 30)), ("At", 0)], frames.len(), |mut row| {
        let (index, frame) = (row.index(), &frames[row.index()]);
        row.set_selected(program.has_typed_variables() && index == context.frame());
        let colour = if index == 0 { palette.current } else { palette.syntax.label };
        table::cell(&mut row, frame.title(), colour);
        table::cell(&mut row, place(frame, program), palette.muted);
        let response = row.response();
        if response.clicked() {
            go_to(context, index, frame);
        }
        response.context_menu(|ui| links::code_menu(ui, context, program, frame.pc));
    });
}

pub(super) fn place(frame: &StackFrame, program: &LoadedProgram) -> String {
    let line = frame.location.as_ref().map(ToString::to_string);
    line.unwrap_or_else(|| format!("${}", program.hex(frame.pc)))
}

/// Shows where a frame stands, and its variables.
pub(super) fn go_to(context: &mut DebugContext, index: usize, frame: &StackFrame) {
    context.choose_frame(index);
    match frame.location.clone() {
        Some(location) => context.requests.push(DebugRequest::GoToSource(location)),
        None => context.show_disassembly(frame.pc),
    }
}
