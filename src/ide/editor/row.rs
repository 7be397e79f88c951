//! One line of text, highlighted and laid out.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::{Color32, Galley, Ui};
use trap15_analysis::Language;
use trap15_asm::Token;

use crate::ide::text::{Buffer, TabStops};
use crate::ide::theme::{self, CodeFont};

/// Beyond this many characters a line is neither highlighted nor searched as it is drawn.
const INSPECTED_LENGTH: usize = 2000;

/// How strongly the text after the end of a source is drawn.
const UNREAD_STRENGTH: f32 = 0.42;

pub(super) struct Row {
    pub line: usize,
    /// The start of the line.
    pub text: String,
    pub tokens: Vec<Token>,
    pub galley: Arc<Galley>,
    /// The width of the whole line, in columns.
    pub columns: usize,
    /// Whether it lies after the end of the source.
    pub is_unread: bool,
    /// The columns that the galley holds.
    shown: Range<usize>,
    tab_stops: TabStops,
    character_width: f32,
}

impl Row {
    /// Lays out only `columns` of the line, so that a very long one costs little.
    pub fn new(
        ui: &Ui,
        buffer: &Buffer,
        language: Option<Language>,
        line: usize,
        columns: Range<usize>,
        font: CodeFont,
    ) -> Self {
        let whole = buffer.line(line);
        let text = whole.slice(..whole.len_chars().min(INSPECTED_LENGTH)).to_string();
        let mut state = language.map(|it| buffer.state_before(line, it)).unwrap_or_default();
        let strength = if state.has_ended() { UNREAD_STRENGTH } else { 1.0 };
        let tokens = language.map(|it| it.scan_line(&text, &mut state)).unwrap_or_default();
        let palette = theme::palette(ui);

        let mut job = LayoutJob::default();
        let mut run = (String::new(), palette.text);
        let mut flush = |(text, colour): &mut (String, Color32)| {
            job.append(text, 0.0, font.format(colour.gamma_multiply(strength)));
            text.clear();
        };
        let (mut column, mut byte, mut upcoming) = (0, 0, tokens.iter().peekable());
        for character in whole.chars() {
            let next_column = buffer.tab_stops.advance(column, character);
            if next_column > columns.start && column < columns.end {
                while upcoming.next_if(|token| token.bytes.end <= byte).is_some() {}
                let token = upcoming.peek().filter(|token| token.bytes.start <= byte);
                let colour = token.map_or(run.1, |token| palette.colour_of(token.kind));
                let colour =
                    if token.is_none() && character != ' ' { palette.text } else { colour };
                if colour != run.1 && !run.0.is_empty() {
                    flush(&mut run);
                }
                run.1 = colour;
                let count = next_column - column.max(columns.start);
                run.0.extend(std::iter::repeat_n(visible(character), count));
            }
            (column, byte) = (next_column, byte + character.len_utf8());
        }
        flush(&mut run);

        Self {
            line,
            text,
            tokens,
            galley: ui.fonts_mut(|fonts| fonts.layout_job(job)),
            columns: column,
            shown: columns.start..columns.end.min(column).max(columns.start),
            tab_stops: buffer.tab_stops,
            character_width: font.cell.x,
            is_unread: strength < 1.0,
        }
    }

    /// The distance of a column from the start of the line. Characters that the code font lacks
    /// have widths of their own, so the galley is asked.
    pub fn x_of(&self, column: usize) -> f32 {
        let inside = column.clamp(self.shown.start, self.shown.end);
        let within = self.galley.pos_from_cursor(CCursor::new(inside - self.shown.start)).left();
        self.galley_x() + within + (column as f32 - inside as f32) * self.character_width
    }

    pub fn x_of_byte(&self, byte: usize) -> f32 {
        let before = &self.text[..self.text.floor_char_boundary(byte)];
        self.x_of(self.tab_stops.width(before.chars()))
    }

    pub fn galley_x(&self) -> f32 {
        self.shown.start as f32 * self.character_width
    }

    /// The column boundary nearest to a distance from the start of the line.
    pub fn column_at(&self, x: f32) -> f32 {
        let within = x - self.galley_x();
        if (0.0..self.galley.size().x).contains(&within) {
            let index = self.galley.cursor_from_pos(egui::vec2(within, 1.0)).index;
            (self.shown.start + usize::from(index)) as f32
        } else if within < 0.0 {
            x / self.character_width
        } else {
            self.shown.end as f32 + (within - self.galley.size().x) / self.character_width
        }
    }
}

fn visible(character: char) -> char {
    match character {
        '\t' => ' ',
        _ if character.is_control() => '·',
        _ => character,
    }
}
