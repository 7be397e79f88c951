//! Catching up: cutting time into spans, and taking the units through each.

use std::ops::Range;

use super::border::LAST_LEFT_CYCLE;
use super::registers::*;
use super::screen::{Layers, Screen, VISIBLE};
use super::sequencer::GRAPHICS_CYCLES;
use super::sprite_dma::EXPANSION_CYCLE;
use super::{Disturbance, Vic, View};

/// A collision register stays clear until this pixel of the second cycle after it was read.
const CLEARING_PIXEL: usize = 4;

impl Vic {
    /// Runs every cycle before `clock`.
    pub fn run_until(&mut self, clock: u64, view: &View, screen: &mut Screen) {
        while self.clock < clock {
            if self.cycle == 1 {
                self.sequencer.start_line(self.line, &self.registers);
                self.border.start_line(self.line, &self.registers);
                self.compare_line();
            } else if (self.line, self.cycle) == (0, 2) {
                self.start_frame();
            }
            let length = u64::from(self.span_end() - self.cycle).min(clock - self.clock);
            self.run_span(self.cycle..self.cycle + length as u16, view, screen);
            self.clock += length;
            self.cycle += length as u16;
            if self.cycle > self.standard.cycles_per_line() {
                self.end_line();
            }
        }
    }

    fn start_frame(&mut self) {
        self.compare_line();
        self.pen_is_latched = false;
        if self.pen_is_low {
            self.latch_pen(self.standard.choose(0xD1, 0xD5));
        }
    }

    fn end_line(&mut self) {
        self.cycle = 1;
        self.line = if self.line + 1 == self.standard.lines() { 0 } else { self.line + 1 };
    }

    /// The comparisons with the line number, which can only change with it or with a register.
    fn compare_line(&mut self) {
        let matches = self.raster_at(self.position()) == self.registers.raster_compare();
        if matches && !self.raster_matches {
            self.raise(RASTER_INTERRUPT, self.clock);
        }
        self.raster_matches = matches;
        self.sequencer.check_bad_line(self.line, self.cycle, &self.registers);
    }

    fn latch_pen(&mut self, x: u8) {
        let raster = self.raster_at(self.position());
        let is_too_late = raster == self.standard.lines() - 1 && self.cycle > 1;
        if !std::mem::replace(&mut self.pen_is_latched, true) && !is_too_late {
            self.registers[PEN_X] = x;
            self.registers[PEN_Y] = raster as u8;
            self.raise(PEN_INTERRUPT, self.clock);
        }
    }

    /// Half the X coordinate at the start of this cycle.
    fn pen_x(&self) -> u8 {
        let x = match self.cycle {
            ..14 => self.standard.choose(0x18C, 0x194) + 8 * self.cycle,
            63.. => self.standard.choose(4, 0) + 8 * self.cycle - self.standard.choose(112, 116),
            _ => 8 * self.cycle - 108,
        };
        (x / 2) as u8
    }

    /// The cycle before which the units can be run one after the other.
    #[inline]
    fn span_end(&self) -> u16 {
        if self.disturbance.is_some()
            || (self.line, self.cycle) == (0, 1)
            || (self.border.is_about_to_change() && self.cycle <= LAST_LEFT_CYCLE)
        {
            return self.cycle + 1;
        }
        let mut end = self.standard.cycles_per_line() + 1;
        if self.scroll_is_due() {
            end = self.cycle.max(GRAPHICS_CYCLES.start) + 1;
        }
        if self.has_sprites() {
            // The fetches at the end of a line must not overtake the drawing at its start.
            if self.cycle < EXPANSION_CYCLE - 1 {
                end = end.min(EXPANSION_CYCLE);
            }
            if self.awaits_collision() {
                end =
                    end.min(self.sprites.next_drawing(self.cycle, self.standard, &self.shown) + 1);
            }
        }
        end
    }

    /// Whether a new horizontal scroll value is taken over in what is left of this line.
    fn scroll_is_due(&self) -> bool {
        (self.registers[CONTROL_2] ^ self.shown[CONTROL_2]) & SCROLL != 0
            && !self.border.vertical
            && self.cycle < GRAPHICS_CYCLES.end
    }

    #[inline]
    fn run_span(&mut self, cycles: Range<u16>, view: &View, screen: &mut Screen) {
        let disturbance = self.disturbance.take();
        self.border.check_sides(&cycles, self.line, &self.registers);
        let is_shown = !self.border.vertical;
        let takes_scroll = self.scroll_is_due() && cycles.end > GRAPHICS_CYCLES.start;
        let first = cycles.start..cycles.start + 1;
        self.sequencer.fetch_graphics(
            &first,
            self.standard,
            &self.registers,
            self.shown[CONTROL_1],
            view,
            is_shown,
        );
        match disturbance {
            Some(Disturbance::Written(CONTROL_1 | RASTER)) => {
                let was_idle = self.sequencer.is_idle;
                self.border.check_line(self.line, &self.registers);
                self.compare_line();
                if was_idle && !self.sequencer.is_idle {
                    self.sequencer.spoil_idle_access(self.cycle, view);
                }
            }
            Some(Disturbance::Pen) => self.latch_pen(self.pen_x()),
            _ => {}
        }
        self.sequencer.run(&cycles, self.standard, &self.registers, view, is_shown);
        self.dma.run(&cycles, self.line, self.standard, &self.registers, view);

        let (mut from, end) = (8 * usize::from(cycles.start), 8 * usize::from(cycles.end));
        let start = from;
        match disturbance {
            Some(Disturbance::Written(register)) => {
                for &pixel in Self::pixels_showing(register) {
                    self.draw(from..start + pixel, screen);
                    self.show_write(register, pixel);
                    from = start + pixel;
                }
            }
            Some(Disturbance::Cleared(register)) => {
                self.draw(start..end, screen);
                self.registers[register] = 0;
                self.disturbance = Some(Disturbance::StillCleared(register));
            }
            Some(Disturbance::StillCleared(register)) => {
                self.draw(start..start + CLEARING_PIXEL, screen);
                self.registers[register] = 0;
                self.draw(start + CLEARING_PIXEL..end, screen);
            }
            _ => self.draw(start..end, screen),
        }
        if takes_scroll {
            self.shown[CONTROL_2] = self.registers[CONTROL_2];
        }
    }

    /// Only the first collision since the register was read interrupts.
    fn collide(&mut self, register: u8, flag: u8, sprites: u8, clock: u64) {
        if sprites != 0 && self.registers[register] == 0 {
            self.raise(flag, clock);
        }
        self.registers[register] |= sprites;
    }

    fn draw(&mut self, pixels: Range<usize>, screen: &mut Screen) {
        // Graphics matter to the guest only where a sprite can collide with them.
        if screen.is_unseen && self.sprites.busy(&self.dma) == 0 {
            return;
        }
        let shows_all = screen.hidden == Layers::default();
        if !shows_all {
            self.draw_hiding(pixels.clone(), screen);
        }
        self.shifter.draw(pixels.clone(), &self.sequencer.cells, &self.shown, &mut screen.line);
        if self.sprites.busy(&self.dma) != 0 {
            let (dma, line, cover) = (&mut self.dma, &mut screen.line, &mut screen.cover);
            let collisions =
                self.sprites.draw(pixels.clone(), dma, self.standard, &self.shown, line, cover);
            // A collision that can interrupt always falls in the last cycle of its span.
            let clock = self.clock + ((pixels.end - 1) / 8) as u64 - u64::from(self.cycle);
            self.collide(SPRITE_COLLISIONS, SPRITE_INTERRUPT, collisions.sprites, clock);
            self.collide(DATA_COLLISIONS, DATA_INTERRUPT, collisions.data, clock);
        }
        if shows_all {
            self.show(pixels, screen);
        }
    }

    /// Makes the picture without the hidden layers. They still collide, so this draws with copies.
    #[cold]
    fn draw_hiding(&self, pixels: Range<usize>, screen: &mut Screen) {
        let Screen { hidden, line, cover, .. } = screen;
        if hidden.graphics {
            line[pixels.clone()].fill(self.shown[BACKGROUND]);
        } else {
            self.shifter.clone().draw(pixels.clone(), &self.sequencer.cells, &self.shown, line);
        }
        let (mut sprites, mut dma) = (self.sprites.clone(), self.dma.clone());
        sprites.remove(hidden.sprites, &mut dma);
        sprites.draw(pixels.clone(), &mut dma, self.standard, &self.shown, line, cover);
        self.show(pixels, screen);
    }

    #[inline]
    fn show(&self, pixels: Range<usize>, screen: &mut Screen) {
        let visible = pixels.start.max(VISIBLE.start)..pixels.end.min(VISIBLE.end);
        let row = self.standard.row_of(self.line) as usize;
        if row < self.standard.picture_height() && !visible.is_empty() {
            let window =
                if screen.hidden.border { visible.clone() } else { self.border.window(&visible) };
            screen.show(row, visible, window, self.shown[BORDER]);
        }
    }
}
