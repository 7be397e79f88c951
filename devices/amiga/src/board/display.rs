//! The way from chip RAM to the screen: bitplane fetches, Denise and her rows.

use super::Board;
use crate::agnus::Clock;
use crate::agnus::plan::Basis;

impl Board {
    /// Denise's position for a slot of the row she is drawing.
    #[inline]
    fn pixel_of(&self, slot: Clock) -> u16 {
        2 * (slot - self.chips.row_start) as u16
    }

    /// Passes a write in the slot that has just begun to Denise.
    #[inline]
    pub(super) fn write_denise(&mut self, offset: u16, value: u16) {
        let x = self.pixel_of(self.chips.now - 1);
        self.chips.denise.write(x, offset, value);
    }

    /// Call before changing a word of chip RAM, in case a fetch that is owed would have read it.
    #[inline]
    pub(super) fn before_chip_write(&mut self, place: usize) {
        if self.fetch_range.contains(place) {
            self.fetch_planes();
        }
    }

    /// Makes the bitplane fetches that are owed.
    #[inline(never)]
    pub(super) fn fetch_planes(&mut self) {
        let line_x = self.pixel_of(self.chips.beam.line_start);
        let chips = &mut self.chips;
        let column = chips.beam.column(chips.now);
        if self.screen.is_unseen && chips.bitplanes.fetched == 0 && !chips.denise.may_collide() {
            chips.bitplanes.skip_head(column, &self.plans.current);
        }
        chips.bitplanes.fetch_before(column, &self.plans.current, &self.memory, |fetch, word| {
            chips.denise.write_plane(
                line_x + 2 * u16::from(fetch.column),
                fetch.plane.into(),
                word,
            );
        });
    }

    pub(super) fn plan_line(&mut self) {
        let chips = &mut self.chips;
        chips.bitplanes.compare_line(chips.beam.line, chips.beam.is_last_line());
        self.adopt_plan(Basis {
            sequencer: self.plans.current.sequencer_at_end,
            inputs: self.chips.bitplanes.inputs(&self.chips.beam),
            from: 0,
            line_length: self.chips.beam.line_length(),
        });
    }

    /// Plans the rest of the line again after a write to a register of bitplane DMA. The fetches
    /// must have been brought up to date before the write.
    pub(super) fn replan(&mut self) {
        let mut basis = self.chips.bitplanes.basis;
        let inputs = self.chips.bitplanes.inputs(&self.chips.beam);
        if inputs == basis.inputs {
            return self.find_fetch_range();
        }
        let from = self.chips.beam.column(self.chips.now);
        basis.sequencer.skip(basis.from..from, basis.inputs);
        self.adopt_plan(Basis { inputs, from, ..basis });
    }

    fn adopt_plan(&mut self, basis: Basis) {
        self.plans.select(basis);
        self.chips.bitplanes.basis = basis;
        self.chips.bitplanes.fetched = 0;
        self.find_fetch_range();
    }

    fn find_fetch_range(&mut self) {
        let (chips, plan) = (&self.chips, &self.plans.current);
        self.fetch_range = chips.bitplanes.fetch_range(plan, &self.memory);
        if chips.bitplanes.fetched == 0 {
            self.sources.note_planes(chips.beam.line, &chips.bitplanes.pointers, plan);
        }
    }

    /// Draws the pixels that the beam has passed.
    pub(super) fn draw(&mut self) {
        self.fetch_planes();
        let x = self.pixel_of(self.chips.now);
        let row = self.screen.row(self.chips.row_line, self.chips.row_is_in_second_field);
        self.chips.denise.draw_to(x, &mut self.denise_tools, row);
    }

    pub(super) fn start_row(&mut self) {
        self.fetch_planes();
        let row = self.screen.row(self.chips.row_line, self.chips.row_is_in_second_field);
        let chips = &mut self.chips;
        let length = 2 * u16::from(chips.beam.line_length());
        chips.denise.finish_row(length, &mut self.denise_tools, row);
        self.sources.note_row(chips.row_line, &chips.denise);
        (chips.row_line, chips.row_start) = (chips.beam.line, chips.beam.line_start);
        if chips.row_line == 0 {
            let interlaced = chips.bitplanes.mode.is_interlaced();
            if !std::mem::replace(&mut chips.is_interlaced, interlaced) && interlaced {
                self.screen.begin_interlace();
            }
        }
        chips.row_is_in_second_field = chips.is_interlaced && !chips.beam.is_long_frame;
    }
}
