//! Graphics. Coordinates are signed words.

use super::arguments::{Pause, TaskResult};
use super::console::REPAINT_MICROSECONDS;
use crate::screen::canvas::{Area, BLACK, Ink};
use crate::screen::shapes::{self, Point};
use crate::state::Easy68k;

const SHAPE_MICROSECONDS: u64 = 10;
/// Far more than any window shows.
const LONGEST_TEXT: usize = 4096;

pub(super) enum Figure {
    Rectangle,
    Ellipse,
}

impl Easy68k {
    /// The point in this data register and the next.
    #[inline]
    pub(super) fn point(&self, number: usize) -> Point {
        ((self.d(number) as i16).into(), (self.d(number + 1) as i16).into())
    }

    pub(super) fn pen_position(&self) -> Point {
        let (x, y) = self.screen.settings.pen_position;
        (x.into(), y.into())
    }

    #[inline]
    pub(super) fn plot(&mut self) {
        let (x, y) = self.point(1);
        self.screen.canvas.plot(x, y, Ink::plain(self.screen.settings.pen_colour));
        self.charge_for_pixel();
    }

    pub(super) fn read_pixel(&mut self) {
        let (x, y) = self.point(1);
        self.set_long(0, self.screen.canvas.get(x, y).map_or(u32::MAX, |pixel| pixel & !BLACK));
        self.charge_for_pixel();
    }

    #[inline]
    fn charge_for_pixel(&mut self) {
        self.state.has_run_task = true;
        if self.screen.settings.is_double_buffered {
            self.state.pacing.on_buffered_pixel(self.state.clock);
            self.charge_microseconds(1);
        } else {
            self.state.pacing.on_pixel();
            self.charge_microseconds(5);
        }
    }

    pub(super) fn draw_line(&mut self, from: Point, to: Point) {
        self.screen.line(from, to);
        let length = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1));
        self.state.clock += u64::from(length / 4) + u64::from(self.screen.settings.pen_width);
        self.charge_microseconds(SHAPE_MICROSECONDS);
    }

    pub(super) fn draw_figure(&mut self, figure: Figure, fill: Option<Ink>) {
        let (area, stroke) = (Area::between(self.point(1), self.point(3)), self.screen.stroke());
        let canvas = &mut self.screen.canvas;
        match figure {
            Figure::Rectangle => shapes::rectangle(canvas, area, stroke, fill),
            Figure::Ellipse => shapes::ellipse(canvas, area, stroke, fill),
        }
        self.state.clock += canvas.visible_rows(area.top..area.bottom).len() as u64;
        self.charge_microseconds(SHAPE_MICROSECONDS);
    }

    pub(super) fn flood(&mut self) {
        self.screen.flood(self.point(1));
        self.charge_microseconds(SHAPE_MICROSECONDS);
    }

    pub(super) fn set_drawing_mode(&mut self) {
        match self.d(1) as u8 {
            mode @ 0..16 => self.screen.settings.mode = mode,
            16 => self.screen.set_double_buffered(false, self.state.clock),
            17 => self.screen.set_double_buffered(true, self.state.clock),
            _ => {}
        }
    }

    pub(super) fn flip(&mut self) -> TaskResult {
        self.screen.flip(self.state.clock);
        self.charge_microseconds(REPAINT_MICROSECONDS);
        self.end_frame()
    }

    pub(super) fn end_frame(&mut self) -> TaskResult {
        self.charge_for_painting();
        let now = self.moment();
        self.state.pacing.on_display_change(now);
        self.state.pacing.end_frame(now).map_or(Ok(()), |until| Err(Pause::Until(until)))
    }

    pub(super) fn draw_text(&mut self) -> TaskResult {
        let text = self.read_text(self.a(1), LONGEST_TEXT)?;
        self.screen.draw_text(self.point(1), &text);
        self.charge_for_text(text.len());
        Ok(())
    }

    pub(super) fn read_pen_position(&mut self) {
        let (x, y) = self.screen.settings.pen_position;
        self.set_word(1, x as u16);
        self.set_word(2, y as u16);
    }
}
