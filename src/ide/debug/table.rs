//! The look that the panes' tables share.

use egui::{Align, Color32, Label, Layout, Response, RichText, Sense, Ui};
use egui_extras::{Column, Table, TableBuilder, TableRow};

use super::value::{character_width, code};
use crate::ide::theme;

pub(super) const ROW_HEIGHT: f32 = 17.0;

/// A column so many characters wide, or with 0 the rest of the width.
pub(super) type Heading<'a> = (&'a str, usize);

pub(super) fn builder<'a>(ui: &'a mut Ui, headings: &[Heading]) -> TableBuilder<'a> {
    ui.spacing_mut().item_spacing = egui::vec2(10.0, 0.0);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    let unit = character_width(ui);
    let table = TableBuilder::new(ui)
        .cell_layout(Layout::left_to_right(Align::Center))
        .sense(Sense::click())
        .auto_shrink(false)
        .min_scrolled_height(0.0);
    headings.iter().fold(table, |table, &(_, characters)| {
        table.column(match characters {
            0 => Column::remainder().clip(true),
            _ => Column::exact(unit * characters as f32 + 1.0).clip(true),
        })
    })
}

pub(super) fn with_header<'a>(table: TableBuilder<'a>, headings: &[Heading]) -> Table<'a> {
    table.header(ROW_HEIGHT, |mut row| {
        for (title, _) in headings {
            row.col(|ui| drop(ui.label(RichText::new(*title).small().weak())));
        }
    })
}

/// A table with a header, which draws only the rows that show.
pub(super) fn show(
    ui: &mut Ui,
    headings: &[Heading],
    rows: usize,
    row: impl FnMut(TableRow<'_, '_>),
) {
    with_header(builder(ui, headings), headings).body(|body| body.rows(ROW_HEIGHT, rows, row));
}

pub(super) fn cell(row: &mut TableRow, text: impl Into<String>, colour: Color32) -> Response {
    row.col(|ui| drop(ui.add(Label::new(code(text, colour)).extend()))).1
}

/// Text that begins in this cell and runs on through its row, as far as `right`.
pub(super) fn paint_across(ui: &Ui, right: f32, text: String, colour: Color32) {
    let mut painter = ui.painter().clone();
    let row = ui.clip_rect().with_max_x(right);
    painter.set_clip_rect(row);
    let font = egui::TextStyle::Monospace.resolve(ui.style());
    painter.text(ui.max_rect().left_center(), egui::Align2::LEFT_CENTER, text, font, colour);
}

pub(super) fn number_cell(row: &mut TableRow, text: String, colour: Color32) {
    row.col(|ui| {
        drop(
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(code(text, colour))),
        )
    });
}

/// The dot at the start of a row that can have a breakpoint. Says whether it was clicked.
pub(super) fn breakpoint_dot(ui: &mut Ui, is_set: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(12.0, ROW_HEIGHT), Sense::click());
    let colour = theme::palette(ui).breakpoint;
    if is_set || response.hovered() {
        ui.painter().circle_filled(
            rect.center(),
            4.5,
            if is_set { colour } else { colour.gamma_multiply(0.4) },
        );
    }
    response.clicked()
}

/// How many whole rows the mouse wheel has moved the content of `ui`, downwards.
pub(super) fn wheel_rows(ui: &Ui) -> i64 {
    if !ui.rect_contains_pointer(ui.available_rect_before_wrap()) {
        return 0;
    }
    let id = ui.make_persistent_id("wheel");
    let moved = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y));
    let rows = ui.data(|data| data.get_temp::<f32>(id)).unwrap_or(0.0) - moved / ROW_HEIGHT;
    ui.data_mut(|data| data.insert_temp(id, rows.fract()));
    rows as i64
}
