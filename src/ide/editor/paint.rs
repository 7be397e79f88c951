//! Draws the rows that are in view.

use std::ops::Range;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Shape, Stroke, StrokeKind, Ui, Vec2,
    pos2, vec2,
};

use super::folds::FoldMark;
use super::grid::{Part, Pointed, TextGrid};
use super::gutter::{self, Gutter};
use super::marks::RowMarks;
use super::row::Row;
use crate::ide::colour_picker;
use crate::ide::text::{Buffer, Finder};
use crate::ide::theme::{self, CodeFont};
use trap15_analysis::Swatch;
use trap15_asm::TokenKind;

/// Columns between the end of a line and its note.
pub(super) const NOTE_GAP: usize = 3;
pub(super) const NOTE_FONT: FontId = FontId::proportional(12.0);
pub(super) const NOTE_PADDING: Vec2 = vec2(6.0, 1.0);

/// Where the text area's parts are on the screen this frame.
pub(super) struct Canvas {
    pub font: CodeFont,
    pub grid: TextGrid,
    pub gutter: Gutter,
    pub gutter_rect: Rect,
    pub text_rect: Rect,
    /// Where the top left of the whole text would be.
    pub origin: Pos2,
}

impl Canvas {
    pub fn y_range(&self, line: usize) -> Rangef {
        let top = self.origin.y + self.grid.top_of(line);
        Rangef::new(top, top + self.grid.cell.y)
    }

    /// The part of a row between two distances from the start of its line.
    fn span(&self, row: &Row, start: f32, end: f32) -> Rect {
        Rect::from_x_y_ranges(self.origin.x + start..=self.origin.x + end, self.y_range(row.line))
    }

    fn byte_span(&self, row: &Row, bytes: &Range<usize>) -> Rect {
        self.span(row, row.x_of_byte(bytes.start), row.x_of_byte(bytes.end))
    }

    pub fn paint_rows(
        &self,
        ui: &Ui,
        buffer: &Buffer,
        rows: &[(Row, RowMarks)],
        highlight: Option<&Finder>,
        margin_line: Option<usize>,
    ) {
        let palette = theme::palette(ui);
        let (painter, margin) = (ui.painter_at(self.text_rect), ui.painter_at(self.gutter_rect));
        let whole = self.gutter_rect.union(self.text_rect);
        let caret_line = buffer.caret_line();
        let name = name_at_caret(buffer, rows);
        for (row, marks) in rows {
            let is_caret_line = row.line == caret_line;
            let caret_wash = (is_caret_line && buffer.selection().is_empty())
                .then(|| palette.text.gamma_multiply(0.045));
            if let Some(wash) = marks.arrow.map(theme::tint).or(caret_wash) {
                let band = Rect::from_x_y_ranges(whole.x_range(), self.y_range(row.line));
                ui.painter_at(whole).rect_filled(band, 0.0, wash);
            }
            for bytes in names(row).filter(|bytes| {
                name.is_some_and(|name| row.text[bytes.clone()].eq_ignore_ascii_case(name))
            }) {
                painter.rect_filled(
                    self.byte_span(row, &bytes),
                    3.0,
                    palette.text.gamma_multiply(0.1),
                );
            }
            if let Some(selected) = self.selection_rect(buffer, row) {
                painter.rect_filled(selected, 2.0, palette.selection);
            }
            for bytes in highlight.iter().flat_map(|finder| finder.in_line(&row.text)) {
                let (rect, edge) = (self.byte_span(row, &bytes), Stroke::new(1.0, palette.warning));
                painter.rect(rect, 2.0, theme::tint(palette.warning), edge, StrokeKind::Inside);
            }
            self.paint_text(&painter, row, marks);
            for (swatch, colour) in &marks.swatches {
                self.paint_swatch(&painter, row, swatch, *colour, palette.faint);
            }
            if marks.fold == Some(FoldMark::Folded) {
                let pill = self.fold_pill(row);
                painter.rect_filled(pill.shrink2(vec2(0.0, 3.0)), 4.0, palette.control);
                painter.text(
                    pill.center(),
                    Align2::CENTER_CENTER,
                    "···",
                    FontId::proportional(self.font.size),
                    palette.muted,
                );
            }

            let cell = Rect::from_x_y_ranges(self.gutter_rect.x_range(), self.y_range(row.line));
            if margin_line == Some(row.line) && marks.breakpoint.is_none() {
                let ghost = palette.breakpoint.gamma_multiply(0.4);
                margin.circle_filled(gutter::mark_centre(cell), 5.5, ghost);
            }
            let plain = if is_caret_line { palette.text } else { palette.faint };
            let colour = marks.squiggles.first().map_or(plain, |(_, colour)| *colour);
            self.gutter.paint(&margin, palette, cell, (row.line + 1, colour), marks);
        }
        let edge = Stroke::new(1.0, palette.border.gamma_multiply(0.6));
        margin.vline(self.gutter_rect.right() - 0.5, whole.y_range(), edge);
    }

    /// Where the sign is that lines are folded under a row.
    pub fn fold_pill(&self, row: &Row) -> Rect {
        let start = row.x_of(row.columns) + self.grid.cell.x * 0.3;
        self.span(row, start, start + self.grid.cell.x * 1.9)
    }

    /// A swatch lies behind the first character of its colour, so that it moves no text.
    fn swatch_rect(&self, row: &Row, swatch: &Swatch) -> Rect {
        let word = self.byte_span(row, &swatch.bytes);
        word.with_max_x(word.left() + self.grid.cell.x).expand2(vec2(1.0, -1.5))
    }

    pub fn literal_swatch_at(
        &self,
        pointer: Pos2,
        rows: &[(Row, RowMarks)],
    ) -> Option<(usize, Swatch, Rect)> {
        let all = rows
            .iter()
            .flat_map(|(row, marks)| marks.swatches.iter().map(move |(it, _)| (row, it)));
        let mut placed =
            all.map(|(row, swatch)| (row.line, swatch.clone(), self.swatch_rect(row, swatch)));
        placed.find(|(_, swatch, rect)| swatch.is_literal && rect.contains(pointer))
    }

    fn paint_swatch(
        &self,
        painter: &Painter,
        row: &Row,
        swatch: &Swatch,
        colour: Color32,
        edge: Color32,
    ) {
        let (chip, word) = (self.swatch_rect(row, swatch), self.byte_span(row, &swatch.bytes));
        let underline = Rect::from_min_max(
            chip.left_bottom() - vec2(0.0, 2.0),
            pos2(word.right(), chip.bottom()),
        );
        for (shade, growth) in [(edge, 0.5), (colour, 0.0)] {
            for rect in [chip, underline] {
                painter.rect_filled(rect.expand(growth), 1.0, shade);
            }
        }
        let first = row.text.get(swatch.bytes.start..).and_then(|rest| rest.chars().next());
        let (font, ink) = (FontId::monospace(self.font.size), colour_picker::ink_on(colour));
        painter.text(chip.center(), Align2::CENTER_CENTER, first.unwrap_or(' '), font, ink);
    }

    fn paint_text(&self, painter: &Painter, row: &Row, marks: &RowMarks) {
        let middle = self.y_range(row.line).center();
        let corner = pos2(self.origin.x + row.galley_x(), middle - row.galley.size().y / 2.0);
        painter.galley(corner, row.galley.clone(), Color32::PLACEHOLDER);
        for (bytes, colour) in &marks.squiggles {
            let rect = self.byte_span(row, bytes);
            let steps = (rect.width().max(self.grid.cell.x) / 2.5) as usize;
            let point = |step: usize| {
                pos2(rect.left() + step as f32 * 2.5, rect.bottom() - 1.0 - (step % 2 * 2) as f32)
            };
            painter.add(Shape::line((0..=steps).map(point).collect(), Stroke::new(1.0, *colour)));
        }
        if let Some((note, colour)) = &marks.note {
            let start = pos2(self.origin.x + row.x_of(row.columns + NOTE_GAP), middle);
            let mut job = LayoutJob::simple_singleline(note.clone(), NOTE_FONT, *colour);
            job.wrap = TextWrapping::truncate_at_width(
                self.text_rect.right() - start.x - 2.0 * NOTE_PADDING.x,
            );
            let galley = painter.layout_job(job);
            let rect = Align2::LEFT_CENTER.anchor_size(start, galley.size());
            painter.rect_filled(rect.expand2(NOTE_PADDING), 4.0, colour.gamma_multiply(0.12));
            painter.galley(rect.min, galley, *colour);
        }
    }

    fn selection_rect(&self, buffer: &Buffer, row: &Row) -> Option<Rect> {
        let (selected, line) = (buffer.selection().range(), buffer.line_range(row.line));
        if selected.is_empty() || selected.start > line.end || selected.end <= line.start {
            return None;
        }
        let start = buffer.column_of(selected.start.max(line.start));
        let end =
            if selected.end > line.end { row.columns + 1 } else { buffer.column_of(selected.end) };
        Some(self.span(row, row.x_of(start), row.x_of(end)))
    }

    pub fn caret_rect(&self, buffer: &Buffer, rows: &[(Row, RowMarks)]) -> Option<Rect> {
        let line = buffer.caret_line();
        let (row, _) = rows.iter().find(|(row, _)| row.line == line)?;
        let x = row.x_of(buffer.column_of(buffer.selection().caret));
        Some(self.span(row, x, x))
    }

    pub fn paint_caret(&self, ui: &Ui, caret: Rect, overtype: bool, composition: &str) {
        let (palette, painter) = (theme::palette(ui), ui.painter_at(self.text_rect));
        if !composition.is_empty() {
            let galley = painter.layout_no_wrap(
                composition.into(),
                FontId::monospace(self.font.size),
                palette.text,
            );
            let rect = Align2::LEFT_CENTER.anchor_size(caret.center(), galley.size());
            painter.rect_filled(rect, 0.0, palette.raised);
            painter.hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, palette.accent));
            painter.galley(rect.min, galley, palette.text);
        } else if overtype {
            let block = caret.with_max_x(caret.left() + self.grid.cell.x);
            painter.rect_filled(block, 1.0, palette.accent.gamma_multiply(0.45));
        } else {
            painter.rect_filled(caret.expand2(vec2(1.0, -1.0)), 1.0, palette.accent);
        }
    }

    pub fn pointed(&self, pointer: Pos2, line: usize, rows: &[(Row, RowMarks)]) -> Option<Pointed> {
        let (row, marks) = rows.iter().find(|(row, _)| row.line == line)?;
        let listing = Rect::from_x_y_ranges(self.gutter_rect.x_range(), self.y_range(line));
        let note = self.span(row, row.x_of(row.columns + NOTE_GAP), f32::from(u16::MAX));
        let underlined = marks.squiggles.iter().map(|(bytes, _)| bytes);
        let words = row.tokens.iter().map(|token| &token.bytes).chain(underlined);
        let listing = marks.listing.iter().map(|_| (Part::Listing, listing));
        let note = marks.note.iter().map(|_| (Part::Note, note.intersect(self.text_rect)));
        let words = words.map(|bytes| (Part::Token(bytes.clone()), self.byte_span(row, bytes)));
        let (part, rect) = listing.chain(note).chain(words).find(|(_, r)| r.contains(pointer))?;
        Some(Pointed { line, part, rect })
    }
}

/// Where a row has registers and symbols.
fn names(row: &Row) -> impl Iterator<Item = Range<usize>> {
    let is_name = |kind| matches!(kind, TokenKind::Label | TokenKind::Symbol | TokenKind::Register);
    row.tokens.iter().filter(move |token| is_name(token.kind)).map(|token| token.bytes.clone())
}

/// The register or symbol that the caret is in, whose other places in view are marked.
fn name_at_caret<'a>(buffer: &Buffer, rows: &'a [(Row, RowMarks)]) -> Option<&'a str> {
    let (line, byte) = buffer.line_and_byte(buffer.selection().caret);
    let (row, _) = rows.iter().find(|(row, _)| row.line == line)?;
    Some(&row.text[names(row).find(|bytes| bytes.contains(&byte))?])
}
