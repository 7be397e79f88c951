//! The debugger's watches, breakpoints and traces on the board. They are not state, and they do not
//! change a run.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use trap15_cpu::footprint::FootprintTracker;
use trap15_machine::{
    Access, ActivityLog, BeamPosition, DisplayWrite, Hidden, Hints, LoopWatch, Probes, Stop, Ticks,
    Watch,
};

use crate::agnus::beam::Beam;
use crate::agnus::chip_range::ChipRange;
use crate::agnus::copper::{Copper, Step};
use crate::agnus::{Clock, NEVER};
use crate::memory::FAST_START;
use crate::trace::Trace;

/// Who writes a register, with the address of the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    Processor(u32),
    Copper(u32),
}

impl Writer {
    pub fn address(self) -> u32 {
        let (Self::Processor(address) | Self::Copper(address)) = self;
        address
    }
}

/// The chip that used a slot of the chip bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Nobody,
    Refresh,
    Disk,
    Audio,
    Sprites,
    Bitplanes,
    Copper,
    Blitter,
}

pub struct DebugHooks {
    /// Whether there is anything to look out for.
    pub is_active: bool,
    /// The next slot that must be run in full, so that [`Self::pass`] sees it.
    pub due: Clock,
    /// The first thing caught since this was last taken.
    pub hit: Option<Stop>,
    /// While there is one, every slot is run in full and nothing is left for later.
    pub trace: Option<Box<Trace>>,
    pub hidden: Hidden,
    /// The copper instruction at which the last run stopped. The copper may be a little past it.
    pub copper_stop: Option<u32>,
    pub hints: Hints,
    /// It compares the registers and the status register.
    pub loops: LoopWatch<([u32; 16], u16)>,
    pub activity: ActivityLog,
    /// Whether `activity` also gets what the chips do, for which every slot is run in full.
    pub logs_chips: bool,
    pub footprint: Option<Box<FootprintTracker>>,
    /// The empty place that last stopped the copper, and how many times in a row it has.
    pub copper_gap: (u32, u32),
    /// Holds every word of chip RAM at which a write may be caught.
    pub watched_writes: ChipRange,
    is_watching: bool,
    watches: Vec<(RangeInclusive<u32>, Access)>,
    /// The lowest and the highest watched address. A reload watches hundreds of ranges close together.
    watch_bounds: (u32, u32),
    /// With their deadlines in cycles since power-on.
    display_writes: Vec<DisplayWrite>,
    beam: Vec<BeamPosition>,
    copper: BTreeSet<u32>,
}

impl Default for DebugHooks {
    fn default() -> Self {
        Self {
            is_active: false,
            due: NEVER,
            hit: None,
            trace: None,
            hidden: Hidden::default(),
            watched_writes: ChipRange::default(),
            is_watching: false,
            copper_stop: None,
            hints: Hints::default(),
            loops: LoopWatch::default(),
            activity: ActivityLog::default(),
            logs_chips: false,
            footprint: None,
            copper_gap: (0, 0),
            watches: Vec::new(),
            watch_bounds: (u32::MAX, 0),
            display_writes: Vec::new(),
            beam: Vec::new(),
            copper: BTreeSet::new(),
        }
    }
}

impl DebugHooks {
    /// `origin` is the cycle at which the machine's clock was 0.
    pub fn set_probes(&mut self, probes: &Probes, lines: u16, origin: Ticks) {
        (self.watches, self.display_writes) = (Vec::new(), Vec::new());
        for watch in &probes.watches {
            match watch {
                Watch::Memory { addresses, access } => {
                    self.watches.push((addresses.clone(), *access))
                }
                Watch::DisplayWrite(write) => {
                    let deadline = write.deadline.saturating_add(origin);
                    self.display_writes.push(DisplayWrite { deadline, ..*write });
                }
                Watch::Pixel { .. } => {}
            }
        }
        self.beam.clone_from(&probes.beam);
        self.copper.clone_from(&probes.coprocessor);
        let wants_trace = probes.traces_chips || probes.logs_accesses;
        self.trace = wants_trace.then(|| Box::new(Trace::new(lines, origin, probes.logs_accesses)));
        self.hidden = probes.hidden;
        self.hints.set_probes(probes);
        self.logs_chips = probes.chip_activity;
        self.watch_bounds = self.watches.iter().fold((u32::MAX, 0), |(low, high), (range, _)| {
            (low.min(*range.start()), high.max(*range.end()))
        });
        self.watched_writes = self.span_of_write_watches();
        self.is_watching = wants_trace || self.has_watches();
        self.is_active = wants_trace || self.can_stop();
    }

    fn span_of_write_watches(&self) -> ChipRange {
        let writes = self.watches.iter().filter(|(_, access)| *access == Access::Write);
        let bounds = writes.map(|(addresses, _)| (*addresses.start(), *addresses.end()));
        let bounds = bounds.chain(self.display_writes.iter().map(|it| (it.address, it.address)));
        let span = bounds
            .filter(|&(first, _)| first < FAST_START)
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        span.map_or_else(ChipRange::default, |(first, last)| {
            ChipRange::new(first as usize & !1..last.min(FAST_START) as usize + 1)
        })
    }

    fn has_watches(&self) -> bool {
        !self.watches.is_empty() || !self.display_writes.is_empty()
    }

    pub fn can_stop(&self) -> bool {
        self.has_watches() || !self.beam.is_empty() || !self.copper.is_empty()
    }

    /// Whether every access to memory must be seen.
    #[inline]
    pub fn is_watching(&self) -> bool {
        self.is_watching
    }

    #[inline(always)]
    pub fn note_written(&mut self, address: u32, size: u32) {
        if let Some(footprint) = &mut self.footprint {
            footprint.written.insert(address, size);
        }
    }

    #[inline(always)]
    pub fn note_reached(&mut self, pc: u32) {
        if let Some(footprint) = &mut self.footprint {
            footprint.reached.insert(pc & !1, 2);
        }
    }

    /// Notes an access to `size` bytes by the instruction at `pc`, or by a chip that it started.
    #[inline]
    pub fn access(&mut self, pc: u32, first: u32, size: u32, access: Access) {
        let (lowest, highest) = self.watch_bounds;
        if first > highest || first + size <= lowest {
            return;
        }
        for (watched, _) in self.watches.iter().filter(|watch| watch.1 == access) {
            let address = first.max(*watched.start());
            if address < first + size && address <= *watched.end() {
                if !matches!(self.hit, Some(Stop::Watch { .. })) {
                    self.hit = Some(Stop::Watch { pc, address, access });
                }
                return;
            }
        }
    }

    /// Notes a write, in the slot before `now`, that flipped these bits of the word at `address`.
    #[inline(never)]
    pub fn word_written(&mut self, writer: Writer, address: u32, flipped: u16, now: Clock) {
        for (address, flipped) in (address..).zip(flipped.to_be_bytes()) {
            if self.display_writes.iter().any(|watch| watch.catches(address, flipped, 2 * now)) {
                self.hit = Some(match writer {
                    Writer::Processor(pc) => Stop::Watch { pc, address, access: Access::Write },
                    Writer::Copper(address) => Stop::Coprocessor { address },
                });
            }
        }
    }

    /// Notes a fetch by the copper. The second word completes an instruction.
    pub fn copper_fetched(&mut self, copper: &Copper, place: u32) {
        if copper.step != Step::SecondWord && self.copper.contains(&place) {
            self.copper_stop.get_or_insert(place);
            self.hit.get_or_insert(Stop::Coprocessor { address: place });
        }
    }

    /// A probe past the end of its line stands for the line's last slot.
    fn slot_of(position: BeamPosition, beam: &Beam) -> Option<Clock> {
        let column = position.column.min(u16::from(beam.line_length()) - 1);
        (position.line == beam.line).then(|| beam.line_start + Clock::from(column))
    }

    /// Finds the next slot of this line, from `from` on, that must be seen.
    #[inline]
    pub fn look_ahead(&mut self, beam: &Beam, from: Clock) {
        let slots = self.beam.iter().filter_map(|&position| Self::slot_of(position, beam));
        let next = slots.filter(|&slot| slot >= from).min().unwrap_or(NEVER);
        self.due = if self.trace.is_some() || self.logs_chips { 0 } else { next };
    }

    /// Notes a slot that was run in full.
    pub fn pass(&mut self, beam: &Beam, slot: Clock) {
        if slot >= self.due {
            let is_here = |position: &&BeamPosition| Self::slot_of(**position, beam) == Some(slot);
            if let Some(&position) = self.beam.iter().find(is_here) {
                self.hit.get_or_insert(Stop::Beam(position));
            }
            self.look_ahead(beam, slot + 1);
        }
    }
}
