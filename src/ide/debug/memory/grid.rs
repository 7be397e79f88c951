//! Memory as rows of hex and text, which can be selected and typed over.
//!
//! It scrolls by whole rows that it counts itself: a scroll area's `f32` offset cannot tell apart
//! the million rows of a 68000's memory.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, EventFilter, Key, Rect, Response, Sense, Ui, vec2};
use trap15_machine::Event;

use super::{ByteSelection, MemoryPane};
use crate::ide::debug::table::{self, ROW_HEIGHT};
use crate::ide::debug::value;
use crate::ide::debug::{DebugContext, links};
use crate::ide::theme::{self, icon};
use trap15_debugger::{Command, LoadedProgram, printable};

const SCROLL_BAR_WIDTH: f32 = 10.0;
const MAX_COPIED_BYTES: u32 = 64 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Typing {
    #[default]
    HighDigit,
    LowDigit(u8),
    Text,
}

/// Where the rows are on the screen, and what they hold.
struct Page {
    top: u32,
    per_row: u32,
    rows: u32,
    last: u32,
    hex: Rect,
    text: Rect,
    character: f32,
}

impl Page {
    /// The byte at a point, and whether the point is in the text.
    fn byte_at(&self, point: egui::Pos2) -> (u32, bool) {
        let in_text = point.x >= self.text.left() - self.character;
        let (left, width) = if in_text {
            (self.text.left(), 1.0)
        } else {
            (self.hex.left() - self.character / 2.0, 3.0)
        };
        let column = (((point.x - left) / (self.character * width)) as u32).min(self.per_row - 1);
        let row = ((point.y - self.hex.top()) / ROW_HEIGHT).floor() as i64;
        (self.moved(self.top + column, row * i64::from(self.per_row)), in_text)
    }

    fn moved(&self, address: u32, by: i64) -> u32 {
        (i64::from(address) + by).clamp(0, self.last.into()) as u32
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
        let digits = program.hex(0).len();
        let fits = |bytes: &u32| {
            (digits as u32 + bytes * 4) as f32 * character + 20.0 + SCROLL_BAR_WIDTH <= area.width()
        };
        let per_row = [32, 16, 8].into_iter().find(fits).unwrap_or(4);
        let (rows, last) =
            (((area.height() / ROW_HEIGHT) as u32).max(1), program.processor().last_address());
        let mut page = Page { top: 0, per_row, rows, last, hex: area, text: area, character };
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
        if let Some((address, _)) = response.hover_pos().map(|pointer| page.byte_at(pointer)) {
            let is_number = self.selection.contains(address) && matches!(selected.len(), 2 | 4);
            let own =
                bytes.get(address.wrapping_sub(page.top) as usize..).and_then(|rest| rest.get(..1));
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
        let lowest = (page.last + 1).saturating_sub(size);
        let mut top =
            page.moved(self.top.unwrap_or(0), table::wheel_rows(ui) * i64::from(page.per_row));
        if let Some(address) = self.reveal.take() {
            let from_top = i64::from(address) - i64::from(top - top % page.per_row);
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
            top = (f64::from((pointer.y - track.top()) / track.height()).clamp(0.0, 1.0)
                * f64::from(lowest)) as u32;
        }
        page.top = top.min(lowest) / page.per_row * page.per_row;
        self.top = Some(page.top);
        let centre =
            track.center_top() + vec2(0.0, track.height() * page.top as f32 / lowest.max(1) as f32);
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
        let (top, per_row, selection, typing) =
            (page.top, page.per_row as usize, self.selection, self.typing);
        let (old_top, old) =
            self.previous.update(context.view.progress.clock, &(top, bytes.to_vec()));
        let format = |address: u32, byte: u8, is_text: bool| {
            let color = match byte {
                _ if old
                    .get(address.wrapping_sub(*old_top) as usize)
                    .is_some_and(|&old| old != byte) =>
                {
                    palette.changed
                }
                b' '..=b'~' if is_text => palette.text,
                _ if is_text => palette.faint,
                0 | 0xFF => palette.faint,
                _ => palette.text,
            };
            let background =
                if selection.contains(address) { palette.selection } else { Color32::TRANSPARENT };
            TextFormat { font_id: font.clone(), color, background, ..TextFormat::default() }
        };
        let headings = [("", program.hex(0).len()), ("", per_row * 3 - 1), ("", per_row)];
        table::builder(ui, &headings).sense(Sense::hover()).vscroll(false).body(|body| {
            body.rows(ROW_HEIGHT, page.rows as usize, |mut row| {
                let start = row.index() * per_row;
                let cells =
                    || (top + start as u32..).zip(bytes[start..][..per_row].iter().copied());
                let (mut hex, mut text) = (LayoutJob::default(), LayoutJob::default());
                for (address, byte) in cells() {
                    let digits = match typing {
                        Typing::LowDigit(high) if address == selection.cursor => {
                            format!("{high:X}_")
                        }
                        _ => format!("{byte:02X}"),
                    };
                    hex.append(&digits, 0.0, format(address, byte, false));
                    hex.append(" ", 0.0, TextFormat::simple(font.clone(), palette.text));
                    text.append(&printable(byte).to_string(), 0.0, format(address, byte, true));
                }
                table::cell(&mut row, program.hex(top + start as u32), palette.muted);
                let [hex, text] = [hex, text]
                    .map(|job| row.col(|ui| drop(ui.add(egui::Label::new(job).extend()))).0);
                if start == 0 {
                    (page.hex, page.text) = (hex, text);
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
        if pressed && !shift && !(secondary && self.selection.contains(address)) {
            self.selection = ByteSelection::at(address);
            self.typing = if in_text { Typing::Text } else { Typing::HighDigit };
            response.request_focus();
        } else if dragging {
            (self.selection.cursor, self.reveal) = (address, Some(address));
        }
    }

    fn type_keys(&mut self, ui: &Ui, context: &DebugContext, response: &Response, page: &Page) {
        let filter = EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            ..EventFilter::default()
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        let (row, screen) = (i64::from(page.per_row), i64::from(page.per_row * page.rows));
        for event in ui.input(|input| input.events.clone()) {
            match event {
                egui::Event::Text(text) | egui::Event::Paste(text) => {
                    self.type_text(context, page, &text)
                }
                egui::Event::Key { key, pressed: true, modifiers, .. } => {
                    let by = match key {
                        Key::ArrowLeft => -1,
                        Key::ArrowRight => 1,
                        Key::ArrowUp => -row,
                        Key::ArrowDown => row,
                        Key::PageUp => -screen,
                        Key::PageDown => screen,
                        _ => continue,
                    };
                    let cursor = page.moved(self.selection.cursor, by);
                    let anchor = if modifiers.shift { self.selection.anchor } else { cursor };
                    (self.selection, self.reveal) =
                        (ByteSelection { anchor, cursor }, Some(cursor));
                    if let Typing::LowDigit(_) = self.typing {
                        self.typing = Typing::HighDigit;
                    }
                }
                _ => {}
            }
        }
    }

    fn type_text(&mut self, context: &DebugContext, page: &Page, text: &str) {
        let mut bytes = Vec::new();
        for character in text.chars() {
            match (self.typing, character.to_digit(16).map(|digit| digit as u8)) {
                (Typing::Text, _) => bytes.extend(u8::try_from(character)),
                (Typing::HighDigit, Some(digit)) => self.typing = Typing::LowDigit(digit),
                (Typing::LowDigit(high), Some(digit)) => {
                    bytes.push(high << 4 | digit);
                    self.typing = Typing::HighDigit;
                }
                (_, None) => {}
            }
        }
        let address = self.selection.first();
        self.go_to(page.moved(address, bytes.len() as i64));
        if !bytes.is_empty() {
            context.runner.send(Command::Edit(Event::Poke { address, bytes }));
        }
    }
}
