//! Memory as rows of numbers, text and labels, which can be selected and typed over.
//!
//! It scrolls by whole rows that it counts itself: a scroll area's `f32` offset cannot tell apart
//! the million rows of a 68000's memory.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Rect, Response, Sense, Stroke, Ui, vec2};

use super::cells::CellFormat;
use super::typing::Typing;
use super::{ByteSelection, MemoryPane};
use crate::ide::debug::table::{self, ROW_HEIGHT};
use crate::ide::debug::value;
use crate::ide::debug::{DebugContext, links};
use crate::ide::theme::{self, icon};
use trap15_debugger::{LoadedProgram, printable};

const SCROLL_BAR_WIDTH: f32 = 10.0;
/// In characters: the least room that the labels of a row are given.
const LABELS_WIDTH: u32 = 14;
const MAX_COPIED_BYTES: u32 = 64 << 10;

/// Where the rows are on the screen, and what they hold.
pub(super) struct Page {
    top: u32,
    pub per_row: u32,
    pub rows: u32,
    /// The ends of memory, or of the bank on show.
    first: u32,
    last: u32,
    cells: CellFormat,
    numbers: Rect,
    text: Rect,
    character: f32,
}

impl Page {
    /// The address of the cell or character at a point, and whether the point is in the text.
    fn byte_at(&self, point: egui::Pos2) -> (u32, bool) {
        let in_text = point.x >= self.text.left() - self.character;
        let (left, width, size) = if in_text {
            (self.text.left(), 1, 1)
        } else {
            (self.numbers.left() - self.character / 2.0, self.cells.width() + 1, self.cells.bytes())
        };
        let cell = ((point.x - left) / (self.character * width as f32)) as u32;
        let column = cell.min(self.per_row / size - 1) * size;
        let row = ((point.y - self.numbers.top()) / ROW_HEIGHT).floor() as i64;
        (self.moved(self.top + column, row * i64::from(self.per_row)), in_text)
    }

    /// From one cell of `size` bytes to another, both whole.
    pub fn span(&self, anchor: u32, cursor: u32, size: u32) -> ByteSelection {
        let end = |address| self.moved(address, i64::from(size) - 1);
        match anchor <= cursor {
            true => ByteSelection { anchor, cursor: end(cursor) },
            false => ByteSelection { anchor: end(anchor), cursor },
        }
    }

    /// The first address of the cell of `size` bytes that holds `address`.
    pub fn cell_of(&self, address: u32, size: u32) -> u32 {
        address.saturating_sub(address.wrapping_sub(self.top) % size)
    }

    pub fn moved(&self, address: u32, by: i64) -> u32 {
        (i64::from(address) + by).clamp(self.first.into(), self.last.into()) as u32
    }
}

impl MemoryPane {
    pub(super) fn show_grid(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
    ) {
        let (area, character) = (ui.available_rect_before_wrap(), value::character_width(ui));
        let cells = self.cells;
        let first = program.processor().base_of(self.reveal.or(self.top).unwrap_or(0));
        let fixed =
            program.hex(first).len() as u32 + if cells.hides_labels { 0 } else { LABELS_WIDTH };
        let fits = |bytes: &u32| {
            let characters = fixed + bytes / cells.bytes() * (cells.width() as u32 + 1) + bytes;
            characters as f32 * character + 20.0 + SCROLL_BAR_WIDTH <= area.width()
        };
        let per_row = [32, 16, 8].into_iter().find(fits).unwrap_or(4);
        let (rows, last) = (
            ((area.height() / ROW_HEIGHT) as u32).max(1),
            first | program.processor().last_address(),
        );
        let mut page = Page {
            top: 0,
            per_row,
            rows,
            first,
            last,
            cells,
            numbers: area,
            text: area,
            character,
        };
        self.scroll(ui, area, &mut page);

        let bytes = context.peek(page.top, (rows * per_row) as usize).unwrap_or_default();
        if !bytes.is_empty() {
            self.draw(ui, context, program, &mut page, &bytes);
        }
        let response = ui.interact(
            area.with_max_x(area.right() - SCROLL_BAR_WIDTH),
            ui.make_persistent_id("bytes"),
            Sense::click_and_drag(),
        );
        self.point(ui, &response, &page);
        if response.has_focus() {
            self.type_keys(ui, context, &response, &page);
        }
        let (first, length) = (self.selection.first(), self.selection.length());
        let wants_copy =
            response.has_focus() && ui.input(|input| input.events.contains(&egui::Event::Copy));
        // Asked for all along, so that the bytes are there when the user copies them.
        let selected =
            context.peek(first, length.min(MAX_COPIED_BYTES) as usize).unwrap_or_default();
        let as_hex =
            || selected.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ");
        if wants_copy {
            ui.copy_text(as_hex());
        }
        response.context_menu(|ui| {
            links::memory_menu(ui, context, program, first, length);
            if length <= MAX_COPIED_BYTES && links::item(ui, icon::COPY, "Copy as hex") {
                ui.copy_text(as_hex());
            }
        });
        if let Some((address, in_text)) = response.hover_pos().map(|pointer| page.byte_at(pointer))
        {
            let is_number = self.selection.contains(address) && matches!(selected.len(), 2 | 4);
            let size = if in_text { 1 } else { cells.bytes() as usize };
            let own = bytes.get(address.wrapping_sub(page.top) as usize..);
            let own = own.and_then(|rest| rest.get(..size));
            if let Some(bytes) = if is_number { Some(&selected[..]) } else { own } {
                response.on_hover_ui_at_pointer(|ui| {
                    ui.label(theme::bold(program.describe(if is_number {
                        first
                    } else {
                        address
                    })));
                    value::explain(
                        ui,
                        program.processor().value_of(bytes),
                        bytes.len() as u8 * 8,
                        None,
                    );
                });
            }
        }
    }

    fn scroll(&mut self, ui: &mut Ui, area: Rect, page: &mut Page) {
        let size = page.rows * page.per_row;
        let lowest = (page.last + 1).saturating_sub(size).max(page.first);
        let (per_row, phase) = (page.per_row, self.cell_start % page.cells.bytes());
        let first = page.first;
        let row_of =
            |address: u32| address.saturating_sub(phase).max(first) / per_row * per_row + phase;
        let mut top =
            page.moved(self.top.unwrap_or(0), table::wheel_rows(ui) * i64::from(page.per_row));
        if let Some(address) = self.reveal.take() {
            let from_top = i64::from(address) - i64::from(row_of(top));
            // One row past the bottom scrolls by a row; anything else comes to the top.
            match from_top - i64::from(size) {
                _ if (0..size.into()).contains(&from_top) && self.top.is_some() => {}
                beyond if (0..page.per_row.into()).contains(&beyond) => top += page.per_row,
                _ => top = address,
            }
        }
        let bar = area.with_min_x(area.right() - SCROLL_BAR_WIDTH);
        let response = ui.interact(bar, ui.make_persistent_id("scroll bar"), Sense::drag());
        let track = bar.shrink2(vec2(3.0, 12.0));
        if let Some(pointer) = response.interact_pointer_pos() {
            top = page.first
                + (f64::from((pointer.y - track.top()) / track.height()).clamp(0.0, 1.0)
                    * f64::from(lowest - page.first)) as u32;
        }
        page.top = row_of(top.min(lowest + phase));
        self.top = Some(page.top);
        let centre = track.center_top()
            + vec2(
                0.0,
                track.height() * (page.top - first) as f32 / (lowest - first).max(1) as f32,
            );
        let palette = theme::palette(ui);
        let colour =
            if response.hovered() || response.dragged() { palette.muted } else { palette.control };
        ui.painter().rect_filled(
            Rect::from_center_size(centre, vec2(track.width(), 24.0)),
            2,
            colour,
        );
    }

    fn draw(
        &mut self,
        ui: &mut Ui,
        context: &DebugContext,
        program: &LoadedProgram,
        page: &mut Page,
        bytes: &[u8],
    ) {
        let (palette, font) = (theme::palette(ui), egui::TextStyle::Monospace.resolve(ui.style()));
        let (top, per_row, cells) = (page.top, page.per_row as usize, self.cells);
        let (size, selection, typing) = (cells.bytes() as usize, self.selection, &self.typing);
        let (old_top, old) =
            self.previous.update(context.view.progress.clock, &(top, bytes.to_vec()));
        let label_at = |address| {
            program.label_at(context.view.banks.resolve(address)).filter(|_| !cells.hides_labels)
        };
        let format = |address: u32, own: &[u8], is_faint: bool| {
            let mut addresses = address..address + own.len() as u32;
            let old = old.get(address.wrapping_sub(*old_top) as usize..);
            let color = match old.and_then(|old| old.get(..own.len())) {
                Some(old) if old != own => palette.changed,
                _ if is_faint => palette.faint,
                _ => palette.text,
            };
            let is_selected = addresses.any(|address| selection.contains(address));
            let background = if is_selected { palette.selection } else { Color32::TRANSPARENT };
            TextFormat { font_id: font.clone(), color, background, ..TextFormat::default() }
        };
        let numbers_width = per_row / size * (cells.width() + 1) - 1;
        let headings = [("", program.hex(top).len()), ("", numbers_width), ("", per_row), ("", 0)];
        table::builder(ui, &headings).sense(Sense::hover()).vscroll(false).body(|body| {
            body.rows(ROW_HEIGHT, page.rows as usize, |mut row| {
                let start = row.index() * per_row;
                let (first, own) = (top + start as u32, &bytes[start..][..per_row]);
                let (mut numbers, mut text) = (LayoutJob::default(), LayoutJob::default());
                for (address, cell) in (first..).step_by(size).zip(own.chunks(size)) {
                    let typed = typing.unfinished(cells).filter(|_| address == selection.first());
                    let digits =
                        typed.unwrap_or_else(|| cells.write(program.processor().value_of(cell)));
                    let is_blank = [0, 0xFF].iter().any(|blank| cell.iter().all(|it| it == blank));
                    let mut format = format(address, cell, is_blank);
                    if (address..).take(size).any(|address| label_at(address).is_some()) {
                        format.underline = Stroke::new(1.0, palette.syntax.label);
                    }
                    numbers.append(&digits, 0.0, format);
                    numbers.append(" ", 0.0, TextFormat::simple(font.clone(), palette.text));
                }
                for (address, &byte) in (first..).zip(own) {
                    let format = format(address, &[byte], !matches!(byte, b' '..=b'~'));
                    text.append(&printable(byte).to_string(), 0.0, format);
                }
                table::cell(&mut row, program.hex(first), palette.muted);
                let [numbers, text] = [numbers, text]
                    .map(|job| row.col(|ui| drop(ui.add(egui::Label::new(job).extend()))).0);
                let labels: Vec<_> = (first..).take(per_row).filter_map(label_at).collect();
                table::cell(&mut row, labels.join(" "), palette.syntax.label);
                if start == 0 {
                    (page.numbers, page.text) = (numbers, text);
                }
            });
        });
    }

    fn point(&mut self, ui: &Ui, response: &Response, page: &Page) {
        let Some((address, in_text)) =
            response.interact_pointer_pos().map(|pointer| page.byte_at(pointer))
        else {
            return;
        };
        let (pressed, dragging, secondary, shift) = ui.input(|input| {
            let pointer = &input.pointer;
            (
                pointer.any_pressed(),
                pointer.primary_down(),
                pointer.secondary_pressed(),
                input.modifiers.shift,
            )
        });
        let size = if in_text { 1 } else { page.cells.bytes() };
        if pressed && !shift && !(secondary && self.selection.contains(address)) {
            self.selection = page.span(address, address, size);
            self.typing = if in_text { Typing::Text } else { Typing::default() };
            response.request_focus();
        } else if dragging {
            let anchor = page.cell_of(self.selection.anchor, size);
            (self.selection, self.reveal) = (page.span(anchor, address, size), Some(address));
        }
    }
}
