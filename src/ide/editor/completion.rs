//! The list of words that could finish the one being typed.
//!
//! Tab and Enter separate fields and lines, and a whole word often begins a longer one. So a list
//! that opens by itself has nothing selected and leaves those keys alone, until the user goes into
//! it with the arrow keys.

use std::ops::Range;

use egui::{Event, Id, Key, Modifiers, Popup, Rect, RichText, Ui, vec2};
use trap15_asm::{SymbolKind, WordKind};

use super::SourceInfo;
use crate::ide::documents::Document;
use crate::ide::text::{Buffer, is_word_character};
use crate::ide::theme::{self, CodeFont, icon};
use crate::ide::widgets::ListRow;
use trap15_analysis::CompletionKind;

const VISIBLE_ROWS: usize = 8;
/// The list opens by itself once a word is this long.
const SHORTEST_WORD: usize = 2;

#[derive(Default)]
pub(super) struct CompletionList {
    /// Empty while the list is closed.
    items: Vec<trap15_analysis::Completion>,
    /// The word so far.
    typed: Range<usize>,
    /// What Tab and Enter take.
    selected: Option<usize>,
    /// The user asked for the list, so its first item stays selected as typing goes on.
    is_requested: bool,
    is_pointed_at: bool,
}

impl CompletionList {
    pub fn is_open(&self) -> bool {
        !self.items.is_empty()
    }

    pub fn close(&mut self) {
        *self = Self::default();
    }

    pub fn is_left_behind(&self, buffer: &Buffer) -> bool {
        buffer.selection().caret != self.typed.end
    }

    /// A click on the list takes the keyboard from the text, and must not close it first.
    pub fn close_unless_pointed_at(&mut self) {
        if !self.is_pointed_at {
            self.close();
        }
    }

    pub fn open_on_request(&mut self, document: &Document, source_info: SourceInfo) {
        self.open(document, source_info);
        if self.is_open() {
            (self.selected, self.is_requested) = (Some(0), true);
        }
    }

    fn open(&mut self, document: &Document, source_info: SourceInfo) {
        self.close();
        let (buffer, caret) = (&document.buffer, document.buffer.selection().caret);
        if let Some(found) =
            source_info.analyse(document, caret, |analysis, at| Some(analysis.complete(at)))
        {
            self.typed = buffer.position_in_line(buffer.caret_line(), found.replaces.start)..caret;
            self.items = found.items;
        }
    }

    /// Keeps the list in step after the text has taken `event`.
    pub fn follow(
        &mut self,
        event: &Event,
        document: &Document,
        source_info: SourceInfo,
        opens_itself: bool,
    ) {
        let was_open = self.is_open();
        let goes_on = match event {
            Event::Text(text) => {
                text.chars().all(|c| is_word_character(c) || c == '.') && (was_open || opens_itself)
            }
            Event::Key { key: Key::Backspace, .. } => was_open,
            _ => false,
        };
        if !goes_on {
            return self.close();
        }
        if self.is_requested {
            self.open_on_request(document, source_info);
        } else {
            self.open(document, source_info);
        }
        let shortest = if was_open { 1 } else { SHORTEST_WORD };
        if self.typed.len() < shortest
            || (self.items.len() == 1 && self.is_complete(&document.buffer))
        {
            self.close();
        }
    }

    fn is_complete(&self, buffer: &Buffer) -> bool {
        self.items[0]
            .text
            .eq_ignore_ascii_case(&buffer.text().slice(self.typed.clone()).to_string())
    }

    /// Returns whether the key was for the list.
    pub fn handle(&mut self, event: &Event, buffer: &mut Buffer) -> bool {
        let Event::Key { key, pressed: true, modifiers: Modifiers::NONE, .. } = *event else {
            return false;
        };
        if !self.is_open() || self.is_left_behind(buffer) {
            return false;
        }
        let count = self.items.len();
        match (key, self.selected) {
            (Key::ArrowDown, at) => self.selected = Some(at.map_or(0, |index| (index + 1) % count)),
            (Key::ArrowUp, Some(index)) => self.selected = Some((index + count - 1) % count),
            (Key::Escape, _) => self.close(),
            (Key::Tab | Key::Enter, Some(index)) => self.accept(index, buffer),
            _ => return false,
        }
        true
    }

    fn accept(&mut self, index: usize, buffer: &mut Buffer) {
        if !self.is_left_behind(buffer) {
            buffer.replace(self.typed.clone(), &self.items[index].text);
        }
        self.close();
    }

    /// Returns whether a word was clicked.
    pub fn show(&mut self, ui: &Ui, caret: Rect, font: CodeFont, buffer: &mut Buffer) -> bool {
        if !self.is_open() {
            return false;
        }
        let anchor = caret.translate(vec2(-30.0 - self.typed.len() as f32 * font.cell.x, 0.0));
        let popup = Popup::new(Id::unique("completions"), ui.ctx().clone(), anchor, ui.layer_id());
        let shown =
            popup.gap(2.0).frame(egui::Frame::popup(ui.style()).inner_margin(4)).show(|ui| {
                ui.set_width(400.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                let first = self.selected.map_or(0, |index| index + 1).saturating_sub(VISIBLE_ROWS);
                let rows = self.items.iter().enumerate().skip(first).take(VISIBLE_ROWS);
                let clicked = rows
                    .filter(|&(index, item)| row(ui, item, Some(index) == self.selected))
                    .last();
                let hint = match self.selected {
                    Some(_) => "  Tab or Enter completes",
                    None => "  Press Down to choose",
                };
                ui.label(RichText::new(hint).small().weak());
                clicked.map(|(index, _)| index)
            });
        self.is_pointed_at = shown.as_ref().is_some_and(|shown| shown.response.contains_pointer());
        let Some(clicked) = shown.and_then(|shown| shown.inner) else { return false };
        self.accept(clicked, buffer);
        true
    }
}

fn row(ui: &mut Ui, item: &trap15_analysis::Completion, is_selected: bool) -> bool {
    let syntax = &theme::palette(ui).syntax;
    let (symbol, colour) = match item.kind {
        CompletionKind::Word(WordKind::Mnemonic) => (icon::CODE, syntax.instruction),
        CompletionKind::Word(WordKind::Register) => (icon::REGISTERS, syntax.register),
        CompletionKind::Word(_) => (icon::SETTINGS, syntax.directive),
        CompletionKind::Symbol(kind) => symbol_badge(kind, syntax),
    };
    let row = ListRow::new(RichText::new(&item.text).font(theme::code_font())).icon(symbol, colour);
    row.detail(&item.detail).selected(is_selected).show(ui).clicked()
}

pub fn symbol_badge(kind: SymbolKind, syntax: &theme::Syntax) -> (&'static str, egui::Color32) {
    match kind {
        SymbolKind::Label => (icon::SYMBOL, syntax.label),
        SymbolKind::Macro => (icon::STACK, syntax.macro_call),
        SymbolKind::Registers => (icon::REGISTERS, syntax.register),
        SymbolKind::Constant | SymbolKind::Variable | SymbolKind::Valueless => {
            (icon::CONSTANT, syntax.number)
        }
    }
}
