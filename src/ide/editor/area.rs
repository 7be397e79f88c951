//! The text area. It lays out only the rows in view, so its cost does not grow with the file.

use std::ops::Range;

use egui::{
    Context, CursorIcon, Event, Id, Pos2, Rect, Response, Role, ScrollArea, Sense, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};
use trap15_analysis::{Language, Swatch};

use super::folds::{FoldMark, Folds};
use super::grid::{PADDING, Pointed, TextGrid};
use super::gutter::Gutter;
use super::inset::InsetBox;
use super::keys;
use super::marks::{HintPlace, Inset, RowMarks};
use super::paint::Canvas;
use super::row::Row;
use crate::ide::documents::Document;
use crate::ide::text::{Buffer, Finder, Selection};
use crate::ide::theme::CodeFont;
use crate::ide::{folders, widgets};

/// Rows are laid out in blocks of this many columns, so that scrolling finds them in the cache.
const COLUMN_BLOCK: usize = 256;
/// A press this soon after another in the same place selects a word, and then a line.
const MULTI_CLICK_SECONDS: f64 = 0.4;

/// How the text is shown this frame.
pub struct Presentation<'a> {
    pub language: Option<Language>,
    pub font: CodeFont,
    /// The length of an address, if the gutter shows what lines assembled to.
    pub address_digits: Option<usize>,
    pub marks: &'a dyn Fn(&Document, usize, HintPlace) -> RowMarks,
    /// In the order of their lines.
    pub insets: Vec<Inset>,
    pub highlight: Option<&'a Finder>,
}

pub struct AreaOutput {
    pub text: Response,
    pub gutter: Response,
    /// The line whose breakpoint margin is under the pointer.
    pub margin_line: Option<usize>,
    pub pointed: Option<Pointed>,
    /// The swatch under the pointer, if its colour can be picked, with its line and its place.
    pub swatch: Option<(usize, Swatch, Rect)>,
    /// Where the caret is, if it is in view.
    pub caret: Option<Rect>,
}

#[derive(Clone, Copy, Debug)]
enum Reveal {
    /// By scrolling as little as possible.
    Caret,
    /// With lines around it; if that takes scrolling, near the middle.
    Line(usize),
}

/// The latest press of the mouse button, which a drag extends.
#[derive(Clone, Debug)]
struct Press {
    time: f64,
    place: Pos2,
    /// 1 selects characters, 2 words and 3 lines.
    count: u8,
    origin: Range<usize>,
}

pub struct TextArea {
    id: Id,
    offset: Vec2,
    /// The size of the part in view, without the gutter.
    view: Vec2,
    /// The widest line seen, in columns.
    widest: usize,
    reveal: Option<Reveal>,
    press: Option<Press>,
    composition: String,
    wants_focus: bool,
    row_height: f32,
    pub(super) folds: Folds,
}

impl TextArea {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            offset: Vec2::ZERO,
            view: Vec2::ZERO,
            widest: 0,
            reveal: None,
            press: None,
            composition: String::new(),
            wants_focus: false,
            row_height: 1.0,
            folds: Folds::default(),
        }
    }

    pub fn has_focus(&self, context: &Context) -> bool {
        context.memory(|memory| memory.has_focus(self.id))
    }

    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn reveal_caret(&mut self) {
        self.reveal = Some(Reveal::Caret);
    }

    pub fn reveal_line(&mut self, line: usize) {
        self.reveal = Some(Reveal::Line(line));
    }

    /// Takes the keyboard if that was asked for, and returns this frame's events if it has it.
    pub fn events(&mut self, ui: &Ui) -> Vec<Event> {
        widgets::take_focus(ui, self.id, &mut self.wants_focus);
        if !widgets::is_reachable(ui) || !self.has_focus(ui.ctx()) {
            self.composition.clear();
            return Vec::new();
        }
        widgets::keep_focus(ui.ctx(), self.id);
        ui.input(|input| input.events.clone())
    }

    /// Returns whether the event was one for the text.
    pub fn handle(&mut self, context: &Context, event: &Event, buffer: &mut Buffer) -> bool {
        let page = ((self.view.y / self.row_height) as isize - 1).max(1);
        self.folds.follow(buffer);
        let hidden = self.folds.hidden();
        let row = |buffer: &Buffer| hidden.row_of(buffer.caret_line()) as f32;
        let row_before = row(buffer);
        let handled = keys::apply(context, event, buffer, &mut self.composition, page, &hidden);
        if handled && *event != Event::Copy {
            self.reveal_caret();
            if let Event::Key { key: egui::Key::PageUp | egui::Key::PageDown, .. } = event {
                self.offset.y += (row(buffer) - row_before) * self.row_height;
            }
        }
        handled
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        shown: &Presentation,
    ) -> AreaOutput {
        let buffer = &document.buffer;
        let rect = ui.available_rect_before_wrap();
        let gutter =
            Gutter::new(buffer.line_count(), shown.address_digits, rect.width(), shown.font);
        let (gutter_rect, text_rect) = rect.split_left_right_at_x(rect.left() + gutter.width);
        self.view = text_rect.size();
        self.row_height = shown.font.cell.y;
        self.folds.follow(buffer);
        self.folds.reveal(buffer.caret_line());
        if let Some(Reveal::Line(line)) = self.reveal {
            self.folds.reveal(line);
        }
        let hidden = self.folds.hidden();
        let insets = shown.insets.iter().filter(|inset| !hidden.contains(inset.line));
        let insets: Vec<_> = insets
            .filter_map(|it| InsetBox::new(ui, it, buffer, shown.font, self.view.x))
            .collect();
        let gaps = insets.iter().map(|inset| (inset.line, inset.height())).collect();
        let grid = TextGrid { cell: shown.font.cell, hidden, insets: gaps };
        self.scroll_to_revealed(buffer, &grid);

        let content = vec2(
            (self.widest + 4) as f32 * grid.cell.x + PADDING.x,
            grid.top_of(buffer.line_count()) + self.view.y / 2.0,
        );
        self.offset = self.offset.min(content - self.view).max(Vec2::ZERO);
        let scroll = ScrollArea::both().id_salt(self.id).auto_shrink(false);
        let output = scroll.scroll_offset(self.offset).show_viewport(ui, |ui, _| {
            ui.set_min_size(content);
            let text = ui.interact(text_rect, self.id, Sense::click_and_drag());
            let gutter_response = ui.interact(gutter_rect, self.id.with("gutter"), Sense::CLICK);
            let origin = (text_rect.min - self.offset).round() + vec2(PADDING.x, 0.0);
            let canvas = Canvas {
                font: shown.font,
                grid: grid.clone(),
                gutter,
                gutter_rect,
                text_rect,
                origin,
            };
            let drag_scroll =
                self.select_with_pointer(ui, &text, &canvas, &mut document.buffer, shown);
            let buffer = &document.buffer;

            // A pointer that is only parked there must not have each keystroke read the whole text.
            let is_of_pointer = |event: &Event| {
                matches!(event, Event::PointerMoved(_) | Event::PointerButton { .. })
            };
            if gutter_response.hovered() && ui.input(|input| input.events.iter().any(is_of_pointer))
            {
                self.folds.find_offered(buffer, shown.language);
            }
            let [first, last] =
                [0.0, self.view.y].map(|y| grid.hidden.row_of(grid.line_at(self.offset.y + y)));
            let rows: Vec<_> = (first..=last)
                .map(|row| grid.hidden.line_in(row))
                .take_while(|&line| line < buffer.line_count())
                .map(|line| {
                    let fold = self
                        .folds
                        .mark(line)
                        .filter(|&it| it == FoldMark::Folded || gutter_response.hovered());
                    let is_inset = insets.iter().any(|it| it.is_hint && it.line == line);
                    let hint = if is_inset { HintPlace::Under } else { HintPlace::Beside };
                    let marks = RowMarks { fold, ..(shown.marks)(document, line, hint) };
                    (self.row(ui, buffer, shown, line), marks)
                })
                .collect();
            self.widest = rows.iter().map(|(row, _)| row.columns).fold(self.widest, usize::max);

            let has_focus = text.has_focus();
            let pointer = text.hover_pos().or(gutter_response.hover_pos());
            let margin_line = pointer
                .filter(|pointer| gutter.is_margin(pointer.x - rect.left()))
                .map(|pointer| grid.line_at(pointer.y - origin.y))
                .filter(|&line| line < buffer.line_count());
            canvas.paint_rows(ui, buffer, &rows, shown.highlight, margin_line);
            InsetBox::show_all(&insets, ui, &canvas);
            let caret = canvas.caret_rect(buffer, &rows);
            if let Some(caret) = caret.filter(|_| has_focus) {
                canvas.paint_caret(ui, caret, buffer.overtype, &self.composition);
                let ime = egui::output::IMEOutput {
                    purpose: egui::IMEPurpose::Normal,
                    rect: text_rect,
                    cursor_rect: caret,
                    should_interrupt_composition: false,
                };
                ui.output_mut(|output| output.ime = Some(ime));
            }
            text.widget_info(|| WidgetInfo {
                hint_text: rows.iter().find_map(|(row, marks)| {
                    let unread = row.is_unread.then_some("the assembler reads no further");
                    let note = marks.note.as_ref().map(|(note, _)| &**note);
                    Some(format!(
                        "Line {}: {}",
                        row.line + 1,
                        note.or(unread.filter(|_| row.line == buffer.caret_line()))?
                    ))
                }),
                current_text_value: Some(
                    buffer.line(buffer.caret_line()).chars().take(500).collect(),
                ),
                ..WidgetInfo::labeled(
                    Role::MultilineTextInput,
                    true,
                    format!("Text of {}", folders::file_name(&document.path)),
                )
            });
            gutter_response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Gutter"));
            let pointed = pointer.filter(|_| margin_line.is_none()).and_then(|pointer| {
                canvas.pointed(pointer, grid.line_at(pointer.y - origin.y), &rows)
            });
            if let Some(place) = pointer.filter(|_| text.clicked() || gutter_response.clicked()) {
                self.fold_at(place, &canvas, &rows, &mut document.buffer, shown.language);
                ui.ctx().request_repaint();
            }
            let swatch = pointer.and_then(|pointer| canvas.literal_swatch_at(pointer, &rows));
            let text = text.on_hover_cursor(if swatch.is_some() {
                CursorIcon::PointingHand
            } else {
                CursorIcon::Text
            });
            (
                AreaOutput { text, gutter: gutter_response, margin_line, pointed, swatch, caret },
                drag_scroll,
            )
        });
        let (area, drag_scroll) = output.inner;
        let offset = output.state.clamped_offset() + drag_scroll;
        if (offset - self.offset).length() > 0.5 {
            ui.ctx().request_repaint();
        }
        self.offset = offset;
        area
    }

    fn row(&self, ui: &Ui, buffer: &Buffer, shown: &Presentation, line: usize) -> Row {
        let block = |x: f32| (x / shown.font.cell.x) as usize / COLUMN_BLOCK * COLUMN_BLOCK;
        let columns = block(self.offset.x)..block(self.offset.x + self.view.x) + COLUMN_BLOCK;
        Row::new(ui, buffer, shown.language, line, columns, shown.font)
    }

    /// Answers a click on a fold's arrow, or on the sign after a folded line.
    fn fold_at(
        &mut self,
        place: Pos2,
        canvas: &Canvas,
        rows: &[(Row, RowMarks)],
        buffer: &mut Buffer,
        language: Option<Language>,
    ) {
        let line = canvas.grid.line_at(place.y - canvas.origin.y);
        let Some((row, marks)) = rows.iter().find(|(row, _)| row.line == line) else { return };
        let is_on_arrow = canvas.gutter.is_fold_column(place.x - canvas.gutter_rect.left());
        match marks.fold {
            Some(FoldMark::Open) if is_on_arrow => {
                self.folds.fold_around(line, buffer, language);
                self.leave_folds(buffer);
            }
            Some(FoldMark::Folded) if is_on_arrow || canvas.fold_pill(row).contains(place) => {
                self.folds.unfold(line..line + 1);
            }
            _ => {}
        }
    }

    /// Takes the caret out of lines that have just been folded, which it would open again.
    pub(super) fn leave_folds(&self, buffer: &mut Buffer) {
        let (hidden, line) = (self.folds.hidden(), buffer.caret_line());
        if hidden.contains(line) {
            let above = hidden.line_in(hidden.row_of(line));
            buffer.select(Selection::at(buffer.line_range(above).start));
        }
    }

    fn scroll_to_revealed(&mut self, buffer: &Buffer, grid: &TextGrid) {
        let Some(reveal) = self.reveal.take() else { return };
        let keep_in_view = |offset: f32, span: Range<f32>, view: f32| {
            offset.max(span.end - view).min(span.start).max(0.0)
        };
        let line = match reveal {
            Reveal::Caret => buffer.caret_line(),
            Reveal::Line(line) => line,
        };
        let rows = grid.top_of(line) - grid.cell.y
            ..grid.top_of(grid.hidden.line_in(grid.hidden.row_of(line) + 2));
        let nearest = keep_in_view(self.offset.y, rows, self.view.y);
        self.offset.y = match reveal {
            Reveal::Line(_) if nearest != self.offset.y => grid.top_of(line) - self.view.y * 0.35,
            _ => nearest,
        };
        let column = if line == buffer.caret_line() {
            buffer.column_of(buffer.selection().caret)
        } else {
            0
        };
        self.widest = self.widest.max(column);
        let x = |column: usize| column as f32 * grid.cell.x;
        let columns = x(column.saturating_sub(12))..x(column + 4) + PADDING.x;
        self.offset.x = keep_in_view(self.offset.x, columns, self.view.x);
    }

    /// Returns how far to scroll for a drag that has left the area.
    fn select_with_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        canvas: &Canvas,
        buffer: &mut Buffer,
        shown: &Presentation,
    ) -> Vec2 {
        let Some(place) = response.interact_pointer_pos() else { return Vec2::ZERO };
        let hidden = &canvas.grid.hidden;
        let last = hidden.line_in(hidden.row_of(buffer.line_count() - 1));
        let line = canvas.grid.line_at(place.y - canvas.origin.y).min(last);
        let row = self.row(ui, buffer, shown, line);
        let position = buffer.position_at(line, row.column_at(place.x - canvas.origin.x));
        let unit = |count: u8| match count {
            1 => position..position,
            2 => buffer.word_at(position),
            _ => buffer.whole_lines(line..line + 1),
        };
        let (time, extends, pointer) =
            ui.input(|input| (input.time, input.modifiers.shift, input.pointer.clone()));
        response.request_focus();
        if pointer.secondary_pressed() && !buffer.selection().range().contains(&position) {
            buffer.select(Selection::at(position));
            return Vec2::ZERO;
        }
        if pointer.primary_pressed() {
            let repeated = self.press.take().filter(|press| {
                time - press.time < MULTI_CLICK_SECONDS && press.place.distance(place) < 4.0
            });
            let count = repeated.map_or(1, |press| press.count % 3 + 1);
            let count = count.max(1 + u8::from(response.double_clicked()));
            let anchor = buffer.selection().anchor;
            let origin = if extends { anchor..anchor } else { unit(count) };
            self.press = Some(Press { time, place, count, origin });
        } else if !pointer.primary_down() && !pointer.primary_released() {
            return Vec2::ZERO;
        }
        if let Some(Press { count, origin, .. }) = &self.press {
            let reached = unit(*count);
            buffer.select(if reached.start < origin.start {
                Selection { anchor: origin.end, caret: reached.start }
            } else {
                Selection { anchor: origin.start, caret: reached.end.max(origin.end) }
            });
        }
        let inside = canvas.text_rect.clamp(place);
        (place - pos2(inside.x, inside.y)) * 0.3
    }
}
