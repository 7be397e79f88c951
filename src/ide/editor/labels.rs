//! Moves a label to the first column as it is typed, since a new line starts indented.

use egui::{Event, Key};
use trap15_analysis::{WordEnd, is_indented_label};

use super::SourceInfo;
use crate::ide::documents::Document;

/// Call this before the text takes `event`, so that a Tab reaches the stop after the moved label.
pub(super) fn outdent_before(event: &Event, document: &mut Document, source_info: SourceInfo) {
    let end = match event {
        Event::Text(text) if text == ":" => WordEnd::Colon,
        Event::Text(text) if text == " " => WordEnd::Space,
        Event::Key { key, pressed: true, modifiers, .. } if modifiers.is_none() => match key {
            Key::Tab => WordEnd::Space,
            Key::Enter => WordEnd::Enter,
            _ => return,
        },
        _ => return,
    };
    let Some(dialect) = source_info.dialect_of(document) else { return };
    let buffer = &mut document.buffer;
    let (selection, line) = (buffer.selection(), buffer.line_range(buffer.caret_line()));
    let typed = buffer.text().slice(line.start..selection.caret).to_string();
    // In the middle of a line, a space may only be splitting a word.
    let is_ended = end == WordEnd::Colon || selection.caret == line.end;
    if selection.is_empty()
        && is_ended
        && is_indented_label(dialect, &typed, end, |name| source_info.is_macro(name))
    {
        buffer.remove_indentation();
    }
}
