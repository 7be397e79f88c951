//! When the chip next needs attention. Every answer holds until a register is written, and may be
//! early but never late.

use trap15_machine::BeamPosition;

use super::Vic;
use super::registers::*;
use super::sequencer::{BAD_CYCLES, DMA_LINES};
use super::sprite_dma::{each, start_cycle, stolen_cycles};

const BAD_LINE_CYCLES: u128 = (1 << BAD_CYCLES.end) - (1 << BAD_CYCLES.start);

/// Whether a write to this register can bring anything forward, or move the graphics in memory.
pub fn affects_forecasts(register: u8) -> bool {
    register <= INTERRUPT_MASK && register != CONTROL_2
}

impl Vic {
    pub(super) fn has_sprites(&self) -> bool {
        self.registers[SPRITE_ENABLE] | self.dma.fetching | self.sprites.busy(&self.dma) != 0
    }

    /// Whether a collision would interrupt the processor.
    pub(super) fn awaits_collision(&self) -> bool {
        let awaits = |flag, register| {
            self.registers.has(INTERRUPT_MASK, flag) && self.registers[register] == 0
        };
        awaits(SPRITE_INTERRUPT, SPRITE_COLLISIONS) || awaits(DATA_INTERRUPT, DATA_COLLISIONS)
    }

    fn time_of(&self, line: u16, column: u16) -> u64 {
        self.clock + self.standard.cycles_between(self.position(), BeamPosition { line, column })
    }

    /// A bit for each cycle of the line last run in which BA is low, as things stand.
    fn busy_cycles(&self) -> u128 {
        let bad = if self.is_bad_line() { BAD_LINE_CYCLES } else { 0 };
        bad | stolen_cycles(self.standard, self.dma.fetching)
    }

    /// For how many cycles at least BA is low, starting with the one that has just been run.
    pub fn stall(&self) -> u64 {
        let cycle = self.last_cycle();
        // Sprite 0's cycles follow a bad line's at once, but its DMA may end before they come.
        let is_in_bad_line = self.is_bad_line() && BAD_CYCLES.contains(&cycle);
        let busy = if is_in_bad_line { BAD_LINE_CYCLES } else { self.busy_cycles() };
        (busy >> cycle).trailing_ones().into()
    }

    /// The next cycle in which BA may be low.
    pub fn next_stall(&self) -> u64 {
        if self.disturbance.is_some() {
            return self.clock;
        }
        let is_new_line = self.cycle == 1;
        let known = if is_new_line {
            stolen_cycles(self.standard, self.dma.fetching)
        } else {
            self.busy_cycles()
        };
        let mut next = match known >> self.cycle {
            0 if self.dma.fetching != 0 => {
                self.clock + u64::from(self.standard.cycles_per_line() + 1 - self.cycle)
            }
            0 => u64::MAX,
            ahead => self.clock + u64::from(ahead.trailing_zeros()),
        };
        let from = (self.line + u16::from(!is_new_line)).max(*DMA_LINES.start());
        let scroll = self.registers[CONTROL_1];
        let line = from + u16::from(scroll.wrapping_sub(from as u8) & SCROLL);
        let bad_line = if line <= *DMA_LINES.end() { line } else { *DMA_LINES.start() };
        next = next.min(self.time_of(bad_line, BAD_CYCLES.start));

        // A sprite can end early in a line and start again late in it.
        let start = start_cycle(self.standard);
        let from = self.line + u16::from(self.cycle > start + 1);
        let distances = each(self.registers[SPRITE_ENABLE])
            .map(|sprite| self.registers.sprite_y(sprite).wrapping_sub(from as u8));
        match distances.min().map(|distance| from + u16::from(distance)) {
            None => next,
            Some(line) if line == self.line => next.min(self.time_of(line, start.max(self.cycle))),
            Some(line) => {
                next.min(self.time_of(if line < self.standard.lines() { line } else { 0 }, start))
            }
        }
    }

    /// The first cycle after `clock` in which the raster counter may read differently.
    pub fn next_raster_change(&self, clock: u64) -> u64 {
        match self.standard.position_at(clock) {
            BeamPosition { line: 0, column: 1 } => clock + 1,
            position => clock + u64::from(self.standard.cycles_per_line() + 1 - position.column),
        }
    }

    /// The next cycle in which the interrupt pin may become active.
    pub fn next_interrupt(&self) -> u64 {
        if self.disturbance.is_some() {
            return self.clock;
        }
        let enabled = |flag| self.registers.has(INTERRUPT_MASK, flag);
        let line = self.registers.raster_compare();
        let mut next = u64::MAX;
        if enabled(RASTER_INTERRUPT) && line < self.standard.lines() {
            next = self.time_of(line, if line == 0 { 2 } else { 1 });
        }
        if enabled(PEN_INTERRUPT) && self.pen_is_low {
            next = next.min(self.time_of(0, 2));
        }
        if self.awaits_collision() && self.has_sprites() {
            let cycle = self.sprites.next_drawing(self.cycle, self.standard, &self.shown);
            next = next.min(self.time_of(self.line, cycle));
        }
        next
    }
}
