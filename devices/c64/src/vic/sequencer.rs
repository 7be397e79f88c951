//! Bad lines, the video counters, and the accesses that fetch text and bitmap graphics.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::registers::{BMM, CONTROL_1, DEN, Registers, SCROLL, with_ecm};
use super::view::{IDLE_ADDRESS, View};
use crate::standard::Standard;

pub const COLUMNS: usize = 40;
/// The lines that can be bad.
pub const DMA_LINES: RangeInclusive<u16> = 0x30..=0xF7;
/// The cycles of a bad line in which BA is low.
pub const BAD_CYCLES: Range<u16> = 12..55;
pub const MATRIX_CYCLES: Range<u16> = 15..55;
pub const GRAPHICS_CYCLES: Range<u16> = 16..56;
const COUNTER_LOAD_CYCLE: u16 = 14;
const ROW_END_CYCLE: u16 = 58;
/// The processor keeps the bus for this many cycles after BA falls.
const BUS_DELAY: u16 = 3;
const SPOILT_IDLE_ADDRESS: u16 = 0x38FF;
const COUNTER_MASK: u16 = 0x3FF;

/// What was fetched for each column of this line, on its way to the shifter.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cells {
    #[serde(with = "serde_bytes")]
    pub patterns: [u8; COLUMNS],
    #[serde(with = "serde_bytes")]
    pub codes: [u8; COLUMNS],
    #[serde(with = "serde_bytes")]
    pub colours: [u8; COLUMNS],
    /// A bit for each column fetched outside the upper and lower border.
    pub shown: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sequencer {
    pub vc: u16,
    pub vc_base: u16,
    pub rc: u8,
    vmli: u8,
    pub is_idle: bool,
    /// DEN was set at some time in line $30.
    pub allows_bad_lines: bool,
    /// The cycle in which BA falls, while this is a bad line.
    pub bad_since: Option<u16>,
    /// The video matrix line: a row of screen codes and their colours.
    #[serde(with = "serde_bytes")]
    codes: [u8; COLUMNS],
    #[serde(with = "serde_bytes")]
    colours: [u8; COLUMNS],
    pub cells: Cells,
}

impl Default for Sequencer {
    fn default() -> Self {
        let blank = [0; COLUMNS];
        Self {
            vc: 0,
            vc_base: 0,
            rc: 0,
            vmli: 0,
            is_idle: true,
            allows_bad_lines: false,
            bad_since: None,
            codes: blank,
            colours: blank,
            cells: Cells { patterns: blank, codes: blank, colours: blank, shown: 0 },
        }
    }
}

fn overlap(a: &Range<u16>, b: &Range<u16>) -> Range<u16> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// Whether an access in which BMM changes keeps the low address lines that were latched for the RAM
/// before it did. On the 6569 that only happens if the access ends up in the character ROM.
fn mixes_addresses(old: u16, new: u16, control: u8, standard: Standard, view: &View) -> bool {
    !view.is_font(old) && (view.is_font(new) || (standard == Standard::Ntsc && control & BMM != 0))
}

impl Sequencer {
    pub fn is_valid(&self, standard: Standard, cycle: u16) -> bool {
        let fetched =
            cycle.clamp(GRAPHICS_CYCLES.start, GRAPHICS_CYCLES.end) - GRAPHICS_CYCLES.start;
        (cycle <= COUNTER_LOAD_CYCLE || u16::from(self.vmli) <= fetched)
            && self.vc | self.vc_base <= COUNTER_MASK
            && self.rc < 8
            && self.bad_since.is_none_or(|since| since <= standard.cycles_per_line())
    }

    pub fn start_line(&mut self, line: u16, registers: &Registers) {
        self.cells.shown = 0;
        self.bad_since = None;
        if line == 0 {
            self.vc_base = 0;
        }
        // A write in the very last cycle of the first line still counts.
        self.allows_bad_lines |= line == DMA_LINES.start() + 1 && registers.has(CONTROL_1, DEN);
        self.allows_bad_lines &= DMA_LINES.contains(&line);
    }

    pub fn check_bad_line(&mut self, line: u16, cycle: u16, registers: &Registers) {
        self.allows_bad_lines |= line == *DMA_LINES.start() && registers.has(CONTROL_1, DEN);
        if self.allows_bad_lines && (line as u8 ^ registers[CONTROL_1]) & SCROLL == 0 {
            self.bad_since.get_or_insert(cycle.max(BAD_CYCLES.start));
            self.is_idle = false;
        } else {
            self.bad_since = None;
        }
    }

    /// A bad line that ends the idle state in mid-line changes the address during the access.
    pub fn spoil_idle_access(&mut self, cycle: u16, view: &View) {
        if GRAPHICS_CYCLES.contains(&cycle) {
            self.cells.patterns[usize::from(cycle - GRAPHICS_CYCLES.start)] =
                view.byte(SPOILT_IDLE_ADDRESS);
        }
    }

    /// Everything in these cycles except the graphics access of the first, which comes before a
    /// change of the bad line condition is noticed.
    #[inline]
    pub fn run(
        &mut self,
        cycles: &Range<u16>,
        standard: Standard,
        registers: &Registers,
        view: &View,
        shown: bool,
    ) {
        if cycles.contains(&COUNTER_LOAD_CYCLE) {
            self.vc = self.vc_base;
            self.vmli = 0;
            if self.bad_since.is_some() {
                self.rc = 0;
            }
        }
        if let Some(since) = self.bad_since {
            self.fetch_matrix(overlap(cycles, &MATRIX_CYCLES), since + BUS_DELAY, registers, view);
        }
        let rest = cycles.start + 1..cycles.end;
        self.fetch_graphics(&rest, standard, registers, registers[CONTROL_1], view, shown);
        if cycles.contains(&ROW_END_CYCLE) {
            if self.rc == 7 {
                self.is_idle = self.bad_since.is_none();
                self.vc_base = self.vc;
            }
            if !self.is_idle {
                self.rc = (self.rc + 1) % 8;
            }
        }
    }

    fn fetch_matrix(
        &mut self,
        cycles: Range<u16>,
        has_bus: u16,
        registers: &Registers,
        view: &View,
    ) {
        for (ahead, cycle) in (0..).zip(cycles) {
            let cell = (self.vc + ahead) & COUNTER_MASK;
            let slot = usize::from(self.vmli) + usize::from(ahead);
            (self.codes[slot], self.colours[slot]) = if cycle < has_bus {
                (0xFF, view.processor_byte & 0x0F)
            } else {
                (
                    view.byte(registers.matrix_address() | cell),
                    view.colours[usize::from(cell)] & 0x0F,
                )
            };
        }
    }

    /// `old_control` is [`CONTROL_1`] as it was a cycle ago.
    #[inline]
    pub fn fetch_graphics(
        &mut self,
        cycles: &Range<u16>,
        standard: Standard,
        registers: &Registers,
        old_control: u8,
        view: &View,
        shown: bool,
    ) {
        let cycles = overlap(cycles, &GRAPHICS_CYCLES);
        if cycles.is_empty() {
            return;
        }
        let count = cycles.len();
        let first = usize::from(cycles.start - GRAPHICS_CYCLES.start);
        let columns = first..first + count;
        let control = registers[CONTROL_1];
        if shown {
            self.cells.shown |= ((1 << count) - 1) << first;
        }
        if self.is_idle {
            self.cells.patterns[columns.clone()].fill(view.byte(with_ecm(control, IDLE_ADDRESS)));
            self.cells.codes[columns.clone()].fill(0);
            self.cells.colours[columns].fill(0);
            return;
        }
        let slots = usize::from(self.vmli)..usize::from(self.vmli) + count;
        self.cells.codes[columns.clone()].copy_from_slice(&self.codes[slots.clone()]);
        self.cells.colours[columns.clone()].copy_from_slice(&self.colours[slots.clone()]);
        let (mut vc, rc) = (self.vc, self.rc);
        for (pattern, &code) in self.cells.patterns[columns].iter_mut().zip(&self.codes[slots]) {
            let address = |control| registers.pattern_address(control, vc, code, rc);
            *pattern = view.byte(if (control ^ old_control) & BMM == 0 {
                address(control)
            } else if mixes_addresses(
                address(old_control),
                address(control),
                control,
                standard,
                view,
            ) {
                address(old_control) & 0xFF | address(control) & 0xFF00
            } else {
                address(control | BMM)
            });
            vc = (vc + 1) & COUNTER_MASK;
        }
        self.vc = vc;
        self.vmli += count as u8;
    }
}
