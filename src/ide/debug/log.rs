//! The instructions that ran last, with what each changed.

use egui::Ui;

use super::value::grouped;
use super::{DebugContext, links, table};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::{LoadedProgram, Radix, Session, TraceRow, Travel};

const ROWS: u64 = 500;
const SAVED_ROWS: u64 = 100_000;

fn changes(program: &LoadedProgram, row: &TraceRow) -> String {
    let change = |&(index, value): &(usize, u32)| {
        let register = program.processor().registers()[index];
        format!("{}={}", register.name.to_uppercase(), Radix::Hex.format(value, register.bits))
    };
    row.changes.iter().map(change).collect::<Vec<_>>().join(" ")
}

fn as_text(session: &mut Session, count: u64) -> String {
    let program = session.program().clone();
    let line = |row: &TraceRow| {
        format!(
            "{}  {:32} {:4}  {}\n",
            program.hex(row.pc),
            row.text,
            row.cycles,
            changes(&program, row)
        )
    };
    session.trace(count).iter().map(line).collect()
}

pub(super) fn show(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram) {
    ui.horizontal(|ui| {
        let name = format!("Save the last {} instructions as text", grouped(SAVED_ROWS));
        if widgets::icon_button(ui, icon::SAVE, &name).clicked() {
            context.save_as("execution-log.txt", |session| {
                Ok(as_text(session, SAVED_ROWS).into_bytes())
            });
        }
        ui.weak("Double-click an instruction to go back to it");
    });
    let Some(rows) = context.runner.ask((), |session: &mut Session| session.trace(ROWS)) else {
        return;
    };
    let palette = theme::palette(ui);
    let headings = [("Address", 7), ("Instruction", 26), ("Cycles", 5), ("Changed", 0)];
    let builder = table::builder(ui, &headings).stick_to_bottom(true).animate_scrolling(false);
    table::with_header(builder, &headings).body(|body| {
        body.rows(table::ROW_HEIGHT, rows.len(), |mut row| {
            let entry = &rows[row.index()];
            table::cell(&mut row, program.hex(entry.pc), palette.muted);
            table::cell(&mut row, &entry.text, palette.text);
            table::number_cell(&mut row, entry.cycles.to_string(), palette.faint);
            table::cell(&mut row, changes(program, entry), palette.changed);
            let response = row.response();
            if response.double_clicked() {
                context.travel(Travel::ToInstruction(entry.progress.instructions));
            }
            links::code_row(&response, context, program, entry.pc);
        });
    });
}
