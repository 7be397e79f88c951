//! The instructions that ran last, with what each changed. Loops are folded.

use std::collections::BTreeSet;

use egui::Ui;
use egui_extras::TableRow;

use super::value::grouped;
use super::{DebugContext, links, table};
use crate::ide::theme::{self, Palette, icon};
use crate::ide::widgets;
use trap15_debugger::{
    LoadedProgram, Loop, Radix, Session, TracePart, TraceRow, Travel, fold_loops,
};

/// About a frame of an Amiga.
const ROWS: u64 = 10_000;
const SAVED_ROWS: u64 = 100_000;

/// The loops that the user has opened, each by its depth and the count of instructions at its end.
type Unfolded = BTreeSet<(usize, u64)>;

fn changes(program: &LoadedProgram, row: &TraceRow) -> String {
    let change = |&(index, value): &(usize, u32)| {
        let register = program.processor().registers()[index];
        format!("{}={}", register.name.to_uppercase(), Radix::Hex.format(value, register.bits))
    };
    row.changes.iter().map(change).collect::<Vec<_>>().join(" ")
}

fn beam(row: &TraceRow) -> String {
    row.beam.map(|beam| format!("{:3}:{:<3}", beam.line, beam.column)).unwrap_or_default()
}

fn as_text(session: &mut Session, count: u64) -> String {
    let program = session.program().clone();
    let line = |row: &TraceRow| {
        let (address, changes) = (program.hex(row.pc), changes(&program, row));
        let line =
            format!("{address}  {:32} {:4}  {changes:32} {}", row.text, row.cycles, beam(row));
        format!("{}\n", line.trim_end())
    };
    session.trace(count).iter().map(line).collect()
}

fn key_of(folded: &Loop, depth: usize, rows: &[TraceRow]) -> (usize, u64) {
    (depth, rows[folded.rows.end - 1].progress.instructions)
}

/// Adds the parts that show to `lines`, each with the number of open loops around it.
fn list<'a>(
    parts: &'a [TracePart],
    depth: usize,
    is_open: &dyn Fn(&Loop, usize) -> bool,
    lines: &mut Vec<(&'a TracePart, usize)>,
) {
    for part in parts {
        lines.push((part, depth));
        if let TracePart::Loop(folded) = part
            && is_open(folded, depth)
        {
            list(&folded.parts, depth + 1, is_open, lines);
        }
    }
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
    let Some(log) = context.runner.ask((), |session: &mut Session| {
        let rows = session.trace(ROWS);
        (fold_loops(&rows), rows)
    }) else {
        return;
    };
    let ((parts, rows), id) = (&*log, ui.scope_id().with("unfolded"));
    let mut unfolded: Unfolded = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let mut lines = Vec::new();
    list(parts, 0, &|folded, depth| unfolded.contains(&key_of(folded, depth, rows)), &mut lines);

    let (palette, has_beam) = (theme::palette(ui), context.view.beam.is_some());
    let mut headings =
        vec![("Address", 6), ("Label", 16), ("Instruction", 30), ("Cycles", 6), ("Changed", 0)];
    headings.splice(..0, has_beam.then_some(("Beam", 7)));
    let builder = table::builder(ui, &headings).stick_to_bottom(true).animate_scrolling(false);
    table::with_header(builder, &headings).body(|body| {
        body.rows(table::ROW_HEIGHT, lines.len(), |mut row| {
            let (part, depth) = lines[row.index()];
            let (first, indent) = (&rows[part.rows().start], "  ".repeat(depth));
            if has_beam {
                table::cell(&mut row, beam(first), palette.muted);
            }
            table::cell(&mut row, program.hex(first.pc), palette.muted);
            table::cell(
                &mut row,
                program.name_of(first.pc).unwrap_or_default(),
                palette.syntax.label,
            );
            if let TracePart::Loop(folded) = part {
                let key = key_of(folded, depth, rows);
                let arrow = if unfolded.contains(&key) { icon::DOWN } else { icon::RIGHT };
                show_loop(&mut row, folded, rows, &format!("{indent}{arrow}"), palette);
                if row.response().clicked() && !unfolded.remove(&key) {
                    unfolded.insert(key);
                }
                return;
            }
            table::cell(&mut row, format!("{indent}{}", first.text), palette.text);
            table::number_cell(&mut row, first.cycles.to_string(), palette.faint);
            table::cell(&mut row, changes(program, first), palette.changed);
            let response = row.response();
            if response.double_clicked() {
                context.travel(Travel::ToInstruction(first.progress.instructions));
            }
            links::code_row(&response, context, program, first.pc);
        });
    });
    ui.data_mut(|data| data.insert_temp(id, unfolded));
}

fn show_loop(row: &mut TableRow, folded: &Loop, rows: &[TraceRow], arrow: &str, palette: &Palette) {
    let cycles = rows[folded.rows.clone()].iter().map(|row| row.cycles).sum();
    let passes = format!("{arrow} {} passes of the loop", grouped(folded.passes as u64));
    table::cell(row, passes, palette.accent);
    table::number_cell(row, grouped(cycles), palette.muted);
    table::cell(row, format!("{} instructions", grouped(folded.rows.len() as u64)), palette.muted);
}
