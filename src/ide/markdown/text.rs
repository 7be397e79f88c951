//! Lays out a block's text, and draws it with its links.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::{
    Align, CursorIcon, FontId, Galley, Label, Rect, Role, Sense, Stroke, TextFormat, Ui, WidgetInfo,
};
use trap15_analysis::{Language, ScanState};

use super::document::Span;
use crate::ide::text::TabStops;
use crate::ide::theme;

pub const BODY_SIZE: f32 = 13.0;

#[derive(Clone, Copy)]
pub struct Lettering {
    pub size: f32,
    pub is_bold: bool,
}

impl Lettering {
    pub const BODY: Self = Self { size: BODY_SIZE, is_bold: false };

    pub fn lay_out(self, ui: &Ui, text: &[Span], width: f32) -> Arc<Galley> {
        let palette = theme::palette(ui);
        let mut job = LayoutJob::default();
        job.wrap.max_width = width;
        for span in text {
            let font = match () {
                () if span.is_code => FontId::monospace(self.size - 1.0),
                () if span.is_bold || self.is_bold => theme::bold_font(self.size),
                () => FontId::proportional(self.size),
            };
            let colour = match () {
                () if span.link.is_some() => palette.accent,
                () if span.is_code => palette.syntax.macro_call,
                () => palette.text,
            };
            let format = TextFormat {
                line_height: Some((self.size * 1.45).round()),
                italics: span.is_italic,
                strikethrough: Stroke::new(f32::from(u8::from(span.is_struck)), colour),
                valign: Align::Min,
                ..TextFormat::simple(font, colour)
            };
            job.append(&span.text, 0.0, format);
        }
        ui.painter().layout_job(job)
    }
}

/// Draws `galley`, which was laid out from `text`. Returns the link that was clicked.
pub fn show(ui: &mut Ui, text: &[Span], galley: Arc<Galley>) -> Option<String> {
    let label = ui.add(Label::new(galley.clone()).selectable(true));
    let (mut start, mut clicked) = (0, None);
    for run in text.chunk_by(|one, next| one.link == next.link) {
        let words = super::document::plain(run);
        let characters = start..start + words.chars().count();
        start = characters.end;
        let Some(target) = &run[0].link else { continue };
        for (part, rect) in rects_of(&galley, characters).into_iter().enumerate() {
            let rect = rect.translate(label.rect.min.to_vec2());
            let link = ui.interact(rect, label.id.with((start, part)), Sense::click());
            link.widget_info(|| WidgetInfo::labeled(Role::Link, true, &words));
            if link.hovered() || link.has_focus() {
                let underline = Stroke::new(1.0, theme::palette(ui).accent);
                ui.painter().hline(rect.x_range(), rect.bottom() - 3.0, underline);
            }
            // The words of a link need not say where on the web it leads.
            let link = if is_on_web(target) { link.on_hover_text(target) } else { link };
            if link.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                clicked = Some(target.clone());
            }
        }
    }
    clicked
}

pub fn is_on_web(target: &str) -> bool {
    ["https://", "http://"].iter().any(|scheme| target.starts_with(scheme))
}

/// The place of some characters, in each row that has any of them.
fn rects_of(galley: &Galley, characters: Range<usize>) -> Vec<Rect> {
    let place = |index, prefer_next_row| {
        galley.pos_from_cursor(CCursor { prefer_next_row, ..CCursor::new(index) })
    };
    let (first, last) = (place(characters.start, true), place(characters.end, false));
    let rows = galley.rows.iter().map(|row| row.rect());
    let rows = rows.filter(|row| (first.top()..last.bottom()).contains(&row.center().y));
    let trim = |row: Rect| {
        let has = |edge: Rect| row.y_range().contains(edge.center().y);
        row.with_min_x(if has(first) { first.left() } else { row.left() })
            .with_max_x(if has(last) { last.left() } else { row.right() })
    };
    rows.map(trim).collect()
}

/// Code in the editor's colours.
pub fn lay_out_code(ui: &Ui, code: &str, language: Option<Language>) -> Arc<Galley> {
    let palette = theme::palette(ui);
    let (mut job, mut state) = (LayoutJob::default(), ScanState::default());
    let mut append = |text: &str, colour| {
        let format = TextFormat::simple(FontId::monospace(BODY_SIZE - 1.0), colour);
        job.append(text, 0.0, TextFormat { line_height: Some(17.0), ..format });
    };
    for (index, line) in code.lines().enumerate() {
        append(if index == 0 { "" } else { "\n" }, palette.text);
        let (line, mut end) = (TabStops::Every(8).expand(line), 0);
        for token in language.map(|it| it.scan_line(&line, &mut state)).unwrap_or_default() {
            append(&line[end..token.bytes.start], palette.text);
            append(token.text(&line), palette.colour_of(token.kind));
            end = token.bytes.end;
        }
        append(&line[end..], palette.text);
    }
    ui.painter().layout_job(job)
}
