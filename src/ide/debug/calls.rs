//! The calls and interrupts that led to the present instruction.

use egui::Ui;

use super::{DebugContext, links, table};
use crate::ide::theme;
use trap15_debugger::{CallFrame, LoadedProgram, Session};

pub(super) fn show(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram) {
    let Some(frames) = context.runner.ask((), Session::call_stack) else { return };
    let palette = theme::palette(ui);
    let width = (ui.available_width() / super::value::character_width(ui)) as usize / 2;
    table::show(ui, &[("Routine", width.clamp(10, 30)), ("At", 0)], frames.len() + 1, |mut row| {
        let index = row.index();
        let at = index.checked_sub(1).map_or(context.view.pc, |inner| frames[inner].call);
        let routine = match frames.get(index) {
            Some(CallFrame { routine: Some(entry), .. }) => program.describe(*entry),
            Some(CallFrame { is_interrupt: true, .. }) => {
                format!("{} (interrupt)", program.describe(at))
            }
            _ => program.describe(at),
        };
        table::cell(
            &mut row,
            routine,
            if index == 0 { palette.current } else { palette.syntax.label },
        );
        let place = program
            .locate(at)
            .map_or_else(|| format!("${}", program.hex(at)), |line| line.to_string());
        table::cell(&mut row, place, palette.muted);
        links::code_row(&row.response(), context, program, at);
    });
}
