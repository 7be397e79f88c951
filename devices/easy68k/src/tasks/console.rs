//! Text output.

use trap15_machine::HostRequest;

use super::arguments::TaskResult;
use crate::screen::canvas::Area;
use crate::screen::font::Font;
use crate::screen::{self, MOST_COLUMNS, MOST_ROWS};
use crate::state::Easy68k;
use crate::text;

pub(super) const BACKSPACE: u8 = 0x08;
const BELL: u8 = 0x07;
const VERTICAL_TAB: u8 = 0x0B;
const FORM_FEED: u8 = 0x0C;

const TAB_COLUMNS: usize = 5;
const VERTICAL_TAB_ROWS: u16 = 4;
const LONGEST_COUNTED_STRING: usize = 255;

const CHARACTER_MICROSECONDS: u64 = 10;
/// For anything that makes EASy68K repaint its window.
pub(super) const REPAINT_MICROSECONDS: u64 = 1000;

impl Easy68k {
    pub(super) fn print(&mut self, codes: &[u8]) {
        for part in codes.split_inclusive(|code| *code < b' ') {
            let (control, mut visible) = match part.split_last() {
                Some((&last, visible)) if last < b' ' => (Some(last), visible),
                _ => (None, part),
            };
            self.output.console.push_str(&text::decode(visible));
            while !visible.is_empty() {
                let (fitting, rest) = visible.split_at(self.screen.room().min(visible.len()));
                self.screen.print(fitting);
                self.wrap_at_edge();
                visible = rest;
            }
            if let Some(control) = control {
                self.apply_control_code(control);
            }
        }
        self.charge_for_text(codes.len());
    }

    /// Returns whether the cursor went on to the next row. The transcript is not wrapped.
    pub(super) fn wrap_at_edge(&mut self) -> bool {
        let wraps = self.screen.room() == 0;
        if wraps {
            self.screen.settings.column = 0;
            self.move_to_row(self.screen.settings.row.saturating_add(1));
        }
        wraps
    }

    pub(super) fn charge_for_text(&mut self, length: usize) {
        self.state.clock += length as u64;
        self.charge_microseconds(CHARACTER_MICROSECONDS * length as u64);
        if length > 1 && !self.screen.settings.is_double_buffered {
            self.charge_microseconds(REPAINT_MICROSECONDS);
        }
    }

    fn apply_control_code(&mut self, control: u8) {
        let settings = &mut self.screen.settings;
        let row = settings.row;
        match control {
            BELL => self.mixer.ring_bell(self.state.clock),
            BACKSPACE => settings.column = settings.column.saturating_sub(1),
            b'\t' => {
                self.screen.move_right(TAB_COLUMNS);
                self.wrap_at_edge();
                self.output.console.push('\t');
            }
            b'\n' => {
                self.move_to_row(row.saturating_add(1));
                self.output.console.push('\n');
            }
            VERTICAL_TAB => self.move_to_row(row.saturating_add(VERTICAL_TAB_ROWS)),
            FORM_FEED => self.clear_screen(),
            b'\r' => settings.column = 0,
            _ => {}
        }
    }

    pub(super) fn new_line(&mut self) {
        self.apply_control_code(b'\r');
        self.apply_control_code(b'\n');
    }

    /// When text wraps, a column past the edge leads to the next row, whichever row was asked for.
    fn move_cursor(&mut self, column: u16, row: u16) {
        self.screen.settings.column = column;
        if !self.wrap_at_edge() {
            self.move_to_row(row);
        }
    }

    fn move_to_row(&mut self, row: u16) {
        if self.screen.move_to_row(row) {
            self.charge_microseconds(REPAINT_MICROSECONDS);
        }
    }

    fn clear_screen(&mut self) {
        self.screen.clear();
        self.charge_microseconds(REPAINT_MICROSECONDS);
    }

    pub(super) fn print_counted(&mut self) -> TaskResult {
        let count = usize::from(self.d(1) as u16).min(LONGEST_COUNTED_STRING);
        self.read_text(self.a(1), count).map(|text| self.print(&text))
    }

    pub(super) fn print_string(&mut self) -> TaskResult {
        self.read_whole_text(self.a(1)).map(|text| self.print(&text))
    }

    pub(super) fn print_in_base(&mut self) {
        let base = u32::from(self.d(2) as u8);
        if (2..=36).contains(&base) {
            let rests =
                std::iter::successors(Some(self.d(1)), |rest| (*rest >= base).then(|| rest / base));
            let digit = |rest: u32| b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[(rest % base) as usize];
            let mut digits: Vec<_> = rests.map(digit).collect();
            digits.reverse();
            self.print(&digits);
        }
    }

    pub(super) fn print_in_field(&mut self) {
        let (number, field) = (self.d(1) as i32, self.d(2) as i8);
        let width = usize::from(field.unsigned_abs());
        let text =
            if field < 0 { format!("{number:<width$}") } else { format!("{number:>width$}") };
        self.print(text.as_bytes());
    }

    pub(super) fn use_cursor(&mut self) -> TaskResult {
        let settings = &self.screen.settings;
        match (self.state.cpu.d(1) as u16).to_be_bytes() {
            [0xFF, 0x00] => {
                self.clear_screen();
                // With one buffer, this is where an animation's frames begin.
                if !self.screen.settings.is_double_buffered {
                    return self.end_frame();
                }
            }
            [0x00, 0xFF] => {
                let position = [settings.column, settings.row].map(|it| it.min(255) as u8);
                self.set_word(1, u16::from_be_bytes(position));
            }
            position => {
                let [column, row] = position.map(|byte| (byte as i8).max(0) as u16);
                self.move_cursor(column, row);
            }
        }
        Ok(())
    }

    pub(super) fn set_font(&mut self) {
        self.screen.settings.text_colour = screen::colour(self.d(1));
        self.screen.settings.font = Font::from_code(self.d(2));
        // In larger cells, the cursor's place may be outside the window.
        self.move_cursor(self.screen.settings.column, self.screen.settings.row);
    }

    pub(super) fn read_cell(&mut self) {
        let (row, column) = self.halves(1);
        let code = self.screen.character_at(row, column);
        self.set_byte(1, code);
    }

    pub(super) fn scroll_block(&mut self) {
        let ((row, column), (height, width)) = (self.halves(1), self.halves(2));
        let block = Area::new(column.into(), row.into(), width.into(), height.into());
        let step = [(0, -1), (0, 1), (-1, 0), (1, 0)].get(usize::from(self.d(3) as u16)).copied();
        let fits = block.bottom < MOST_ROWS as i32 && block.right < MOST_COLUMNS as i32;
        if let Some((right, down)) = step.filter(|_| fits && width > 0 && height > 0) {
            self.screen.scroll_block(block, right, down);
            self.charge_microseconds(REPAINT_MICROSECONDS);
        }
    }

    pub(super) fn print_on_paper(&mut self) -> TaskResult {
        let codes = self.read_whole_text(self.a(1))?;
        let mut text = text::decode(&codes).replace(char::from(VERTICAL_TAB), "\n\n\n\n");
        text.retain(|character| character >= ' ' || "\t\n\x0C".contains(character));
        self.ask_host(HostRequest::Print { text }).map(drop)
    }
}
