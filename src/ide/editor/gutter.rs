//! The margin left of the text: breakpoints, line numbers, heat and what each line assembled to.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};

use super::folds::FoldMark;
use super::marks::{BreakpointMark, RowMarks};
use crate::ide::theme::{CODE_ADVANCE, CodeFont, Palette, icon};

const MARK_WIDTH: f32 = 22.0;
/// The gutter's font over that of the text.
const FONT_SCALE: f32 = 0.85;
/// Of the column for the marks of folds, which ends the gutter.
const FOLD_WIDTH: f32 = 15.0;
const GAP: f32 = 9.0;

/// How many characters the listing gives to the bytes, and to the cycles.
pub const BYTES_LENGTH: usize = 15;
const CYCLES_LENGTH: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Gutter {
    font_size: f32,
    numbers_end: f32,
    address_start: Option<f32>,
    bytes_start: Option<f32>,
    cycles_end: Option<f32>,
    pub width: f32,
}

impl Gutter {
    /// A narrow pane keeps its room for the text: the bytes go first, then the address.
    pub fn new(
        lines: usize,
        address_digits: Option<usize>,
        pane_width: f32,
        font: CodeFont,
    ) -> Self {
        let font_size = (font.size * FONT_SCALE).round();
        let digit_width = font_size * CODE_ADVANCE;
        let numbers_end = MARK_WIDTH + digit_width * (lines.ilog10() + 1).max(3) as f32;
        let mut end = numbers_end;
        let mut column = |characters: usize, text_columns: f32| {
            let needs = end + digit_width * characters as f32 + text_columns * font.cell.x;
            (address_digits.is_some() && pane_width >= needs).then(|| {
                let start = end + GAP;
                end = start + digit_width * characters as f32;
                start
            })
        };
        let address_start = column(address_digits.unwrap_or(0), 90.0);
        let bytes_start = column(BYTES_LENGTH, 90.0);
        let cycles_end = column(CYCLES_LENGTH - 1, 40.0).map(|_| end);
        Self {
            font_size,
            numbers_end,
            address_start,
            bytes_start,
            cycles_end,
            width: (end + FOLD_WIDTH).round(),
        }
    }

    /// Whether a click this far into the gutter is meant for the breakpoint.
    pub fn is_margin(&self, x: f32) -> bool {
        x < self.numbers_end + GAP / 2.0 && !self.is_fold_column(x)
    }

    pub fn is_fold_column(&self, x: f32) -> bool {
        (self.width - FOLD_WIDTH..self.width).contains(&x)
    }

    /// `row` is the gutter's part of the line.
    pub fn paint(
        &self,
        painter: &Painter,
        palette: &Palette,
        row: Rect,
        number: (usize, Color32),
        marks: &RowMarks,
    ) {
        let write = |x: f32, align, text: &str, colour| {
            let at = pos2(row.left() + x, row.center().y);
            painter.text(at, align, text, FontId::monospace(self.font_size), colour);
        };
        if marks.heat > 0.0 {
            let bar = row.with_min_x(row.right() - 3.0 - (row.width() - MARK_WIDTH) * marks.heat);
            painter.rect_filled(bar, 0.0, palette.heat.gamma_multiply(0.18 + 0.3 * marks.heat));
        }
        write(self.numbers_end, Align2::RIGHT_CENTER, &number.0.to_string(), number.1);
        if let Some(listing) = &marks.listing {
            let columns = [
                (self.address_start, Align2::LEFT_CENTER, &listing.address, palette.faint),
                (self.bytes_start, Align2::LEFT_CENTER, &listing.bytes, palette.faint),
                (self.cycles_end, Align2::RIGHT_CENTER, &listing.cycles, cycles_colour(palette)),
            ];
            for (x, align, text, colour) in columns {
                x.inspect(|&x| write(x, align, text, colour));
            }
        }
        if let Some(mark) = marks.fold {
            let (arrow, colour) = match mark {
                FoldMark::Open => (icon::DOWN, palette.faint),
                FoldMark::Folded => (icon::RIGHT, palette.accent),
            };
            write(self.width - FOLD_WIDTH / 2.0, Align2::CENTER_CENTER, arrow, colour);
        }
        if let Some(mark) = marks.breakpoint {
            paint_breakpoint(painter, palette, mark_centre(row), mark);
        }
        if let Some(colour) = marks.arrow {
            let corners = [vec2(-3.5, -5.0), vec2(5.0, 0.0), vec2(-3.5, 5.0)];
            let points = corners.map(|corner| mark_centre(row) + corner).to_vec();
            painter.add(Shape::convex_polygon(points, colour, Stroke::new(1.0, palette.surface)));
        }
    }
}

fn cycles_colour(palette: &Palette) -> Color32 {
    palette.faint.lerp_to_gamma(palette.syntax.macro_call, 0.45)
}

pub(super) fn mark_centre(row: Rect) -> Pos2 {
    pos2(row.left() + MARK_WIDTH / 2.0, row.center().y)
}

fn paint_breakpoint(painter: &Painter, palette: &Palette, centre: Pos2, mark: BreakpointMark) {
    const RADIUS: f32 = 5.5;
    match mark {
        BreakpointMark::Plain => {
            painter.circle_filled(centre, RADIUS, palette.breakpoint);
        }
        BreakpointMark::Conditional => {
            painter.circle_filled(centre, RADIUS, palette.breakpoint);
            for y in [-1.5, 1.5] {
                let stroke = Stroke::new(1.2, palette.surface);
                painter.hline(centre.x - 3.0..=centre.x + 3.0, centre.y + y, stroke);
            }
        }
        BreakpointMark::Logging => {
            let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
            let points = corners.map(|corner| centre + corner * (RADIUS + 1.0)).to_vec();
            painter.add(Shape::convex_polygon(points, palette.breakpoint, Stroke::NONE));
        }
        BreakpointMark::Disabled => {
            painter.circle_stroke(centre, RADIUS - 0.7, Stroke::new(1.4, palette.faint));
        }
    }
}
