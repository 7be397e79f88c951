//! Turns keyboard, clipboard and input-method events into edits.

use egui::os::OperatingSystem;
use egui::{Context, Event, ImeEvent, Key, Modifiers};

use super::folds::HiddenLines;
use crate::ide::text::{Buffer, Indent, Motion, Selection};

/// Applies `event`, and returns whether it was one for the text. `composition` is the text that
/// an input method is still putting together; `page` is the number of rows in view.
pub(super) fn apply(
    context: &Context,
    event: &Event,
    buffer: &mut Buffer,
    composition: &mut String,
    page: isize,
    hidden: &HiddenLines,
) -> bool {
    match event {
        Event::Text(text) => buffer.type_text(text),
        Event::Paste(text) => buffer.paste(text),
        Event::Copy => copy(context, buffer),
        Event::Cut => cut(context, buffer),
        Event::Ime(ImeEvent::Preedit { text, .. }) if text != composition => {
            text.clone_into(composition);
        }
        Event::Ime(ImeEvent::Commit(text)) => {
            composition.clear();
            if !matches!(text.as_str(), "" | "\n" | "\r") {
                buffer.type_text(text);
            }
        }
        Event::Ime(ImeEvent::DeleteSurrounding { before_chars, after_chars }) => {
            let caret = buffer.selection().caret;
            buffer.select(caret.saturating_sub(*before_chars)..caret + after_chars);
            buffer.paste("");
        }
        Event::Key { key, pressed: true, modifiers, .. } if composition.is_empty() => {
            let is_mac = context.os() == OperatingSystem::Mac;
            return press(buffer, *key, *modifiers, is_mac, page, hidden);
        }
        _ => return false,
    }
    true
}

pub fn copy(context: &Context, buffer: &Buffer) {
    context.copy_text(buffer.text().slice(buffer.clipboard_range()).to_string());
}

pub fn cut(context: &Context, buffer: &mut Buffer) {
    copy(context, buffer);
    buffer.replace(buffer.clipboard_range(), "");
}

fn press(
    buffer: &mut Buffer,
    key: Key,
    modifiers: Modifiers,
    is_mac: bool,
    page: isize,
    hidden: &HiddenLines,
) -> bool {
    let by_word = if is_mac { modifiers.alt } else { modifiers.ctrl };
    if let Some(motion) = motion(key, modifiers, by_word, page) {
        let motion = past_folds(motion, buffer, hidden);
        if modifiers.shift {
            buffer.extend_selection(motion);
        } else {
            buffer.move_caret(motion);
        }
        return true;
    }
    match key {
        Key::Backspace if by_word => buffer.delete(Motion::WordLeft),
        Key::Backspace => buffer.backspace(),
        Key::Delete => buffer.delete(if by_word { Motion::WordRight } else { Motion::Right }),
        Key::Enter => buffer.new_line(),
        Key::Tab if modifiers.shift => buffer.outdent(Indent::TabStop),
        Key::Tab => buffer.tab(),
        Key::Insert if modifiers.is_none() => buffer.overtype ^= true,
        Key::Escape => buffer.select(Selection::at(buffer.selection().caret)),
        _ => return false,
    }
    true
}

/// Has a move up or down count the rows that are shown.
fn past_folds(motion: Motion, buffer: &Buffer, hidden: &HiddenLines) -> Motion {
    let Motion::Lines(rows) = motion else { return motion };
    let (line, last_row) = (buffer.caret_line(), hidden.row_of(buffer.line_count() - 1));
    let row = hidden.row_of(line).saturating_add_signed(rows).min(last_row);
    Motion::Lines(hidden.line_in(row) as isize - line as isize)
}

fn motion(key: Key, modifiers: Modifiers, by_word: bool, page: isize) -> Option<Motion> {
    Some(match key {
        Key::ArrowLeft if modifiers.mac_cmd => Motion::LineStart,
        Key::ArrowRight if modifiers.mac_cmd => Motion::LineEnd,
        Key::ArrowUp if modifiers.mac_cmd => Motion::Start,
        Key::ArrowDown if modifiers.mac_cmd => Motion::End,
        Key::ArrowLeft if by_word => Motion::WordLeft,
        Key::ArrowRight if by_word => Motion::WordRight,
        Key::ArrowLeft => Motion::Left,
        Key::ArrowRight => Motion::Right,
        Key::ArrowUp => Motion::Lines(-1),
        Key::ArrowDown => Motion::Lines(1),
        Key::PageUp => Motion::Lines(-page),
        Key::PageDown => Motion::Lines(page),
        Key::Home if modifiers.command => Motion::Start,
        Key::End if modifiers.command => Motion::End,
        Key::Home => Motion::LineStart,
        Key::End => Motion::LineEnd,
        _ => return None,
    })
}
