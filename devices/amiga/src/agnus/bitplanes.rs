//! Bitplane DMA: its registers, the vertical display window, and the fetches themselves.
//!
//! Fetches are made late, usually a line's worth at once. That gives the same words as long as
//! they are brought up to date before a write to their registers or to the [`ChipRange`].

use serde::{Deserialize, Serialize};

use super::beam::Beam;
use super::chip_range::ChipRange;
use super::plan::{Basis, Fetch, Inputs, Plan};
use crate::custom::{self, DisplayMode};
use crate::memory::AmigaMemory;

/// Stands for the wire from DMACON as if it were a register: 1 for on.
pub const ENABLE: u16 = 0x200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bitplanes {
    pub pointers: [u32; 6],
    /// For the odd and the even planes.
    pub modulos: [i16; 2],
    pub mode: DisplayMode,
    pub fetch_start: u8,
    pub fetch_stop: u8,
    pub first_line: u16,
    pub stop_line: u16,
    inside_window: bool,
    dma_enabled: bool,
    /// Of the plan in force.
    pub basis: Basis,
    /// How many of the plan's fetches have been made.
    pub fetched: usize,
}

impl Bitplanes {
    pub fn write(&mut self, offset: u16, value: u16) {
        match offset {
            ENABLE => self.dma_enabled = value != 0,
            custom::DIWSTRT => self.first_line = value >> 8,
            custom::DIWSTOP => self.stop_line = value >> 8 | !value >> 7 & 0x100,
            custom::DDFSTRT => self.fetch_start = value as u8 & 0xFC,
            custom::DDFSTOP => self.fetch_stop = value as u8 & 0xFC,
            custom::BPLCON0 => self.mode = DisplayMode(value),
            custom::BPL1MOD => self.modulos[0] = value as i16 & !1,
            custom::BPL2MOD => self.modulos[1] = value as i16 & !1,
            custom::BPL1PTH..=custom::BPL6PTL => {
                let plane = usize::from(offset - custom::BPL1PTH) / 4;
                custom::write_pointer(&mut self.pointers[plane], offset, value);
            }
            _ => {}
        }
    }

    /// Runs the comparators of the vertical window.
    pub fn compare_line(&mut self, line: u16, is_last_line: bool) {
        self.inside_window |= line == self.first_line;
        self.inside_window &= line != self.stop_line && !is_last_line;
    }

    pub fn inputs(&self, beam: &Beam) -> Inputs {
        Inputs {
            start: self.fetch_start,
            stop: self.fetch_stop,
            mode: DisplayMode(self.mode.0 & 0xF000),
            enabled: self.dma_enabled && self.inside_window && !beam.is_held(),
        }
    }

    /// Whether a state from a file has made just the fetches before `column`.
    pub fn is_at(&self, column: u8) -> bool {
        let plan = Plan::new(self.basis);
        self.basis.from <= column
            && self.fetched == plan.fetches.partition_point(|fetch| fetch.column < column)
    }

    /// Makes the planned fetches before `column`, and hands each word to `deliver`.
    #[inline]
    pub fn fetch_before(
        &mut self,
        column: u8,
        plan: &Plan,
        memory: &AmigaMemory,
        mut deliver: impl FnMut(Fetch, u16),
    ) {
        let mut fetched = self.fetched;
        while let Some(&fetch) = plan.fetches.get(fetched).filter(|fetch| fetch.column < column) {
            let pointer = &mut self.pointers[usize::from(fetch.plane)];
            deliver(fetch, memory.dma_read(*pointer));
            *pointer = pointer.wrapping_add(2);
            if fetch.adds_modulo {
                let modulo = self.modulos[usize::from(fetch.plane & 1)];
                *pointer = pointer.wrapping_add_signed(modulo.into());
            }
            fetched += 1;
        }
        self.fetched = fetched;
    }

    /// If all of the plan's fetches are owed by `column`, moves the pointers past those of
    /// [`Plan::head`] without making them.
    #[inline]
    pub fn skip_head(&mut self, column: u8, plan: &Plan) {
        if plan.fetches.last().is_some_and(|last| last.column < column) {
            for (pointer, words) in self.pointers.iter_mut().zip(plan.head) {
                *pointer = pointer.wrapping_add(2 * u32::from(words));
                self.fetched += usize::from(words);
            }
        }
    }

    /// Holds every word that the rest of the line will fetch.
    pub fn fetch_range(&self, plan: &Plan, memory: &AmigaMemory) -> ChipRange {
        /// No plane is fetched more often than in every fourth slot.
        const MOST_BYTES: usize = 2 * 57;
        if self.fetched >= plan.fetches.len() {
            return ChipRange::default();
        }
        let planes = &self.pointers[..plan.basis.inputs.mode.planes_fetched()];
        let places = planes.iter().map(|&pointer| memory.dma_place(pointer));
        let start = places.clone().min().unwrap_or(0);
        let end = places.max().unwrap_or(0) + MOST_BYTES;
        if plan.is_contiguous && end <= memory.chip_addresses().len() {
            ChipRange::new(start..end)
        } else {
            ChipRange::EVERYTHING
        }
    }
}
