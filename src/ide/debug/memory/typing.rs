//! The memory pane's keys: moving the selection, and typing over numbers and text.

use egui::{EventFilter, Key, Response, Ui};
use trap15_debugger::{Command, size_suffix};
use trap15_machine::Event;

use super::MemoryPane;
use super::cells::CellFormat;
use super::grid::Page;
use crate::ide::debug::DebugContext;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Typing {
    /// With the digits that have not been stored yet.
    Number(String),
    Text,
}

impl Default for Typing {
    fn default() -> Self {
        Self::Number(String::new())
    }
}

impl Typing {
    /// What the cell shows in place of its value.
    pub fn unfinished(&self, cells: CellFormat) -> Option<String> {
        match self {
            Self::Number(digits) if !digits.is_empty() => {
                Some(format!("{digits:_<0$}", cells.width()))
            }
            _ => None,
        }
    }

    fn take_digits(&mut self) -> String {
        if let Self::Number(digits) = self { std::mem::take(digits) } else { String::new() }
    }
}

impl MemoryPane {
    pub(super) fn type_keys(
        &mut self,
        ui: &Ui,
        context: &DebugContext,
        response: &Response,
        page: &Page,
    ) {
        let filter = EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            ..EventFilter::default()
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        let size = if self.typing == Typing::Text { 1 } else { self.cells.bytes() };
        let (row, screen) = (i64::from(page.per_row), i64::from(page.per_row * page.rows));
        for event in ui.input(|input| input.events.clone()) {
            match event {
                egui::Event::Text(text) | egui::Event::Paste(text) => {
                    self.type_text(context, page, &text)
                }
                egui::Event::Key { key: Key::Enter, pressed: true, .. } => {
                    self.enter_number(context, page)
                }
                egui::Event::Key { key: Key::Backspace, pressed: true, .. } => {
                    if let Typing::Number(digits) = &mut self.typing {
                        digits.pop();
                    }
                }
                egui::Event::Key { key, pressed: true, modifiers, .. } => {
                    let by = match key {
                        Key::ArrowLeft => -i64::from(size),
                        Key::ArrowRight => size.into(),
                        Key::ArrowUp => -row,
                        Key::ArrowDown => row,
                        Key::PageUp => -screen,
                        Key::PageDown => screen,
                        _ => continue,
                    };
                    let cursor = page.moved(page.cell_of(self.selection.cursor, size), by);
                    let anchor = if modifiers.shift { self.selection.anchor } else { cursor };
                    self.selection = page.span(page.cell_of(anchor, size), cursor, size);
                    self.reveal = Some(cursor);
                    self.typing.take_digits();
                }
                _ => {}
            }
        }
    }

    fn type_text(&mut self, context: &DebugContext, page: &Page, text: &str) {
        let mut bytes = Vec::new();
        for character in text.chars() {
            match &mut self.typing {
                Typing::Text => bytes.extend(u8::try_from(character)),
                Typing::Number(digits) if self.cells.is_hex_bytes() => {
                    digits.extend(character.is_ascii_hexdigit().then_some(character));
                    if digits.len() >= 2 {
                        bytes.extend(u8::from_str_radix(&std::mem::take(digits), 16));
                    }
                }
                Typing::Number(_) if character.is_whitespace() => self.enter_number(context, page),
                Typing::Number(digits) if character.is_ascii_hexdigit() || character == '-' => {
                    digits.extend((digits.len() < self.cells.width()).then_some(character));
                }
                Typing::Number(_) => {}
            }
        }
        if !bytes.is_empty() {
            let address = self.selection.first();
            self.go_to(page.moved(address, bytes.len() as i64));
            context.runner.send(Command::Edit(Event::Poke { address, bytes }));
        }
    }

    /// Stores the number that has been typed in the first selected cell, and goes to the next.
    fn enter_number(&mut self, context: &DebugContext, page: &Page) {
        let (digits, size) = (self.typing.take_digits(), self.cells.bytes());
        if digits.is_empty() {
            return;
        }
        let address = page.cell_of(self.selection.first(), size);
        // With a leading 0, hex such as `d0` is not taken for a register.
        let number = if digits.starts_with('-') { digits } else { format!("0{digits}") };
        context.assign(format!("${address:X}{}", size_suffix(size)), number, self.cells.radix);
        let next = page.moved(address, size.into());
        (self.selection, self.reveal) = (page.span(next, next, size), Some(next));
    }
}
