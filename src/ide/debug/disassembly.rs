//! Memory as instructions: the view of code that has no source, and of what a compiler made of a line.

use egui::Ui;
use serde::{Deserialize, Serialize};
use trap15_asm::Line;
use trap15_cpu::disassembly::{Cycles, Disassembly};

use super::{DebugContext, bank_picker, links, table};
use crate::ide::{theme, widgets};
use trap15_debugger::LoadedProgram;

/// Enough for the longest instruction of either processor.
const BYTES_PER_ROW: usize = 12;
const ROWS_ABOVE_THE_PC: usize = 3;
/// Few instructions are longer, so the column of bytes has room for no more.
const BYTES_IN_VIEW: usize = 6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DisassemblyPane {
    #[serde(skip)]
    typed: String,
    #[serde(skip)]
    is_looking_up: bool,
    #[serde(skip)]
    top: u32,
    /// The program counter that was last brought into view.
    #[serde(skip)]
    followed: Option<u32>,
}

/// With its address and bytes.
type Instruction = (u32, Vec<u8>, Disassembly);

#[derive(Clone, Copy)]
enum Row<'a> {
    Instruction(&'a Instruction),
    /// The compiled line that the instructions below came from.
    Source(Line),
}

fn with_source_lines<'a>(instructions: &'a [Instruction], program: &LoadedProgram) -> Vec<Row<'a>> {
    let (mut rows, mut above) = (Vec::new(), None);
    for instruction in instructions {
        let line = program.line_of(instruction.0);
        let line = line.filter(|line| program.info.statements.is_compiled(line.file));
        rows.extend(line.filter(|_| line != above).map(Row::Source));
        rows.push(Row::Instruction(instruction));
        above = line;
    }
    rows
}

fn previous(context: &mut DebugContext, program: &LoadedProgram, address: u32) -> Option<u32> {
    program.instruction_before(address, |from, length| Some(context.peek(from, length)?.to_vec()))
}

fn decode(
    context: &mut DebugContext,
    program: &LoadedProgram,
    top: u32,
    rows: usize,
) -> Vec<Instruction> {
    let Some(bytes) = context.peek(top, rows * BYTES_PER_ROW) else { return Vec::new() };
    let (mut offset, banks) = (0, context.view.banks);
    let next = || {
        let address = banks.resolve(program.processor().wrap(top.wrapping_add(offset as u32)));
        let decoded =
            program.processor().disassemble(address, &bytes[offset..], &|at| program.label_at(at));
        let own = bytes[offset..][..decoded.length as usize].to_vec();
        offset += own.len();
        (address, own, decoded)
    };
    std::iter::repeat_with(next).take(rows).collect()
}

impl DisassemblyPane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
    ) {
        ui.horizontal(|ui| self.toolbar(ui, context));
        let processor = program.processor();
        let (pc, count) = (
            processor.wrap(context.view.pc),
            (ui.available_height() / table::ROW_HEIGHT) as usize + 1,
        );
        if let Some(address) = context.state.code_jump.take() {
            (self.top, self.followed) = (address, Some(pc));
        }
        self.top = processor.wrap(self.top);
        let wheel = table::wheel_rows(ui);
        for _ in wheel..0 {
            self.top = previous(context, program, self.top).unwrap_or(self.top);
        }
        if let Some((address, ..)) =
            decode(context, program, self.top, wheel.max(0) as usize + 1).last()
        {
            self.top = processor.base_of(self.top) | address & processor.last_address();
        }
        let mut rows = decode(context, program, self.top, count);
        if self.followed != Some(pc) {
            let is_pc = |row: &Row| matches!(row, Row::Instruction((at, ..)) if *at == pc);
            let is_in_view =
                with_source_lines(&rows, program).iter().take(count.saturating_sub(2)).any(is_pc);
            let above = (0..ROWS_ABOVE_THE_PC.min(count / 3)).try_fold(pc, |at, _| {
                if at == 0 { Some(0) } else { previous(context, program, at) }
            });
            if let Some(above) = above {
                self.followed = Some(pc);
                if !is_in_view {
                    self.top = above;
                    rows = decode(context, program, above, count);
                }
            }
        }

        let palette = theme::palette(ui);
        let is_wide = ui.available_width() > 480.0;
        let bytes_width =
            processor.hex_width(processor.longest_instruction().min(BYTES_IN_VIEW)) - 1;
        let headings = [
            ("", 2),
            ("", if context.view.banks.count == 0 { 6 } else { 7 }),
            ("", if is_wide { bytes_width } else { 1 }),
            ("", if is_wide { 16 } else { 1 }),
            ("", 0),
            ("", 6),
        ];
        let (shown, right) = (with_source_lines(&rows, program), ui.max_rect().right());
        table::builder(ui, &headings).vscroll(false).body(|body| {
            body.rows(table::ROW_HEIGHT, shown.len(), |mut row| {
                let (address, bytes, decoded) = match shown[row.index()] {
                    Row::Instruction(instruction) => instruction,
                    Row::Source(line) => {
                        let place = program.location(line);
                        row.col(|ui| {
                            let text = format!("{place}  {}", program.line_summary(line));
                            table::paint_across(ui, right, text, palette.syntax.comment);
                        });
                        return;
                    }
                };
                let place = links::code_place(program, *address);
                row.set_selected(*address == pc);
                row.col(|ui| {
                    if table::breakpoint_dot(ui, context.has_breakpoint(&place)) {
                        context.toggle_breakpoint(place);
                    }
                });
                table::cell(
                    &mut row,
                    program.hex(*address),
                    if *address == pc { palette.current } else { palette.muted },
                );
                let wide_only = |text: String| if is_wide { text } else { String::new() };
                table::cell(
                    &mut row,
                    wide_only(bytes.iter().map(|byte| format!("{byte:02X}")).collect()),
                    palette.faint,
                );
                table::cell(
                    &mut row,
                    wide_only(program.label_at(*address).unwrap_or_default()),
                    palette.syntax.label,
                );
                table::cell(&mut row, &decoded.text, palette.text);
                let cycles = decoded.cycles.map(|Cycles { least, most }| {
                    if least == most { least.to_string() } else { format!("{least}-{most}") }
                });
                table::number_cell(&mut row, cycles.unwrap_or_default(), palette.faint);
                let response = row.response();
                if response.double_clicked() {
                    context.show_code(program, *address);
                }
                response.context_menu(|ui| links::code_menu(ui, context, program, *address));
            });
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        self.is_looking_up |= widgets::submitted(&widgets::text_field(
            ui,
            &mut self.typed,
            "Address or label",
            150.0,
        ));
        if ui.button("PC").on_hover_text("Go to the next instruction").clicked() {
            (self.followed, self.is_looking_up) = (None, false);
        }
        self.top = bank_picker::show(ui, context.view.banks, self.top).unwrap_or(self.top);
        match self.is_looking_up.then(|| context.address_of(&self.typed)).flatten() {
            Some(Ok(address)) => (self.top, self.is_looking_up) = (address, false),
            Some(Err(problem)) => drop(ui.colored_label(theme::palette(ui).error, problem)),
            None => {}
        }
    }
}
