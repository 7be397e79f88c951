//! The bitplane sequencer, and the plan of a line's slots that follows from it.
//!
//! DDFSTRT and DDFSTOP are not a range but two comparators that set flip-flops, so a missed stop
//! runs on to the hard-wired one, and a late start runs into the next line. The sequencer is walked
//! once to plan a line, and again only when one of its inputs changes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::custom::DisplayMode;

const EARLIEST_START: u8 = 0x18;
const LATEST_STOP: u8 = 0xD8;

/// The plane, counted from 0, that each slot of a fetch unit serves.
const LORES_UNIT: [u8; 8] = [u8::MAX, 3, 5, 1, u8::MAX, 2, 4, 0];
const HIRES_UNIT: [u8; 8] = [3, 1, 2, 0, 3, 1, 2, 0];

/// Everything that the sequencer looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    pub start: u8,
    pub stop: u8,
    pub mode: DisplayMode,
    /// Bitplane DMA is on, and the line is inside the display window.
    pub enabled: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sequencer {
    may_start: bool,
    running: bool,
    stopping: bool,
    last_unit: bool,
    slot_in_unit: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fetch {
    pub column: u8,
    pub plane: u8,
    pub adds_modulo: bool,
}

impl Sequencer {
    /// Passes one slot, and says what it fetches.
    #[inline]
    fn step(&mut self, column: u8, inputs: Inputs) -> Option<Fetch> {
        self.may_start |= column == EARLIEST_START;
        if self.running {
            self.stopping |= column == inputs.stop || column == LATEST_STOP;
            if !inputs.enabled {
                *self = Self { may_start: self.may_start, ..Self::default() };
            }
        } else {
            self.running = column == inputs.start && self.may_start && inputs.enabled;
        }
        if !self.running {
            return None;
        }
        let slot = self.slot_in_unit % 8;
        self.last_unit |= slot == 0 && self.stopping;
        let hires = inputs.mode.is_hires();
        let plane = if hires { HIRES_UNIT } else { LORES_UNIT }[usize::from(slot)];
        let adds_modulo = self.last_unit && (!hires || slot >= 4);
        self.slot_in_unit = (slot + 1) % 8;
        if slot == 7 && self.last_unit {
            *self = Self::default();
        }
        let is_used = usize::from(plane) < inputs.mode.planes_fetched();
        // The line is one slot too short for the unit, which loses its fetch there.
        (is_used && column != 0).then_some(Fetch { column, plane, adds_modulo })
    }

    /// Passes the slots in `columns`.
    pub fn skip(&mut self, columns: std::ops::Range<u8>, inputs: Inputs) {
        for column in columns {
            self.step(column, inputs);
        }
    }
}

/// What a plan is made from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    /// The sequencer before the slot `from`.
    pub sequencer: Sequencer,
    pub inputs: Inputs,
    pub from: u8,
    pub line_length: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Free,
    /// Free, but inside a fetch unit, where sprites get no DMA. Nor do they in the slot before.
    BetweenFetches,
    Refresh,
    Bitplane,
}

/// Denise holds two words of each plane. With six planes, these fetches bring three.
const LASTING_FETCHES: usize = 18;

/// The slots from [`Basis::from`] to the end of the line.
#[derive(Clone)]
pub struct Plan {
    pub basis: Basis,
    /// The sequencer after the line.
    pub sequencer_at_end: Sequencer,
    pub fetches: Vec<Fetch>,
    /// The fetches are one whole run: each plane's words follow one another in memory.
    pub is_contiguous: bool,
    /// The column of the first fetch for plane 1, and how many there are.
    pub first_load: u8,
    pub loads: u8,
    /// How many words each plane fetches so early that they leave no trace in Denise but pixels.
    pub head: [u8; 6],
    slots: [Slot; 256],
    /// For each column, the number of free slots before it.
    free_before: [u8; 256],
    /// The columns of the free slots in order, and after them the length of the line.
    free_columns: [u8; 256],
}

impl Plan {
    pub fn new(basis: Basis) -> Self {
        let Basis { mut sequencer, inputs, from, line_length } = basis;
        let mut slots = [Slot::Free; 256];
        let mut fetches = Vec::with_capacity(200);
        let mut finished_planes = 0u8;
        let mut is_contiguous = true;
        for column in from..line_length {
            if let Some(fetch) = sequencer.step(column, inputs) {
                slots[usize::from(column)] = Slot::Bitplane;
                is_contiguous &= finished_planes >> fetch.plane & 1 == 0;
                finished_planes |= u8::from(fetch.adds_modulo) << fetch.plane;
                fetches.push(fetch);
            } else if sequencer.running {
                slots[usize::from(column)] = Slot::BetweenFetches;
            }
        }
        for column in [1, 3, 5, line_length.wrapping_sub(1)] {
            slots[usize::from(column)] = Slot::Refresh;
        }
        let mut free_before = [0; 256];
        let mut free_columns = [line_length; 256];
        let mut free = 0;
        for column in 0..=u8::MAX {
            free_before[usize::from(column)] = free;
            let is_free = matches!(slots[usize::from(column)], Slot::Free | Slot::BetweenFetches);
            if is_free && column < line_length {
                free_columns[usize::from(free)] = column;
                free += 1;
            }
        }
        let loads = fetches.iter().filter(|fetch| fetch.plane == 0);
        let mut head = [0; 6];
        let early = &fetches[..fetches.len().saturating_sub(LASTING_FETCHES)];
        for fetch in early.iter().take_while(|fetch| is_contiguous && !fetch.adds_modulo) {
            head[usize::from(fetch.plane)] += 1;
        }
        Self {
            basis,
            head,
            sequencer_at_end: sequencer,
            first_load: loads.clone().next().map_or(0, |fetch| fetch.column),
            loads: loads.count() as u8,
            fetches,
            is_contiguous,
            slots,
            free_before,
            free_columns,
        }
    }

    #[inline]
    pub fn slot(&self, column: u8) -> Slot {
        self.slots[usize::from(column)]
    }

    #[inline]
    pub fn is_free(&self, column: u8) -> bool {
        matches!(self.slot(column), Slot::Free | Slot::BetweenFetches)
    }

    #[inline]
    pub fn free_before(&self, column: u8) -> u8 {
        self.free_before[usize::from(column)]
    }

    /// The column of the free slot that has `rank` free slots before it, or the end of the line.
    #[inline]
    pub fn free_column(&self, rank: u8) -> u8 {
        self.free_columns[usize::from(rank)]
    }

    /// The first free slot at or after `column`, or the end of the line.
    #[inline]
    pub fn next_free(&self, column: u8) -> u8 {
        self.free_column(self.free_before(column))
    }
}

/// The plan in force and the last few before it, since most displays use the same ones on
/// every line.
pub struct Plans {
    pub current: Arc<Plan>,
    recent: Vec<Arc<Plan>>,
}

impl Plans {
    const KEPT: usize = 15;

    pub fn new(basis: Basis) -> Self {
        Self { current: Arc::new(Plan::new(basis)), recent: Vec::new() }
    }

    #[inline]
    pub fn select(&mut self, basis: Basis) {
        if self.current.basis != basis {
            self.switch_to(basis);
        }
    }

    fn switch_to(&mut self, basis: Basis) {
        let plan = match self.recent.iter().position(|plan| plan.basis == basis) {
            Some(index) => self.recent.remove(index),
            None => Arc::new(Plan::new(basis)),
        };
        self.recent.truncate(Self::KEPT - 1);
        self.recent.insert(0, std::mem::replace(&mut self.current, plan));
    }
}
