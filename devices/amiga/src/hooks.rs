//! The debugger's watches, breakpoints and traces on the board. They are not state, and they do not
//! change a run.

use std::collections::{BTreeSet, VecDeque};
use std::ops::RangeInclusive;

use trap15_cpu::footprint::FootprintTracker;
use trap15_machine::{
    Access, ActivityLog, BeamPosition, DisplayWrite, Hints, LoopWatch, Probes, Stop, Ticks, Watch,
};

use crate::agnus::beam::Beam;
use crate::agnus::blitter::Blitter;
use crate::agnus::copper::{Copper, Step};
use crate::agnus::{Clock, NEVER};

/// The id of the panel that needs a [`SlotMap`].
pub const SLOT_MAP_PANEL: &str = "amiga-dma";
/// The id of the panel that needs the latest [`Blit`]s.
pub const BLITS_PANEL: &str = "amiga-blits";
pub const BLITS_KEPT: usize = 200;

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

/// Who used a slot of the chip bus.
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
    Processor,
}

/// For each line, the owner of each slot when the beam last passed it.
pub type SlotMap = Vec<[Owner; 228]>;

pub struct Blit {
    /// As it started.
    pub blitter: Blitter,
    pub starter: Writer,
    pub position: BeamPosition,
}

pub struct DebugHooks {
    /// Whether there is anything to look out for.
    pub is_active: bool,
    /// The next slot that must be run in full, so that [`Self::pass`] sees it.
    pub due: Clock,
    /// The first thing caught since this was last taken.
    pub hit: Option<Stop>,
    /// While there is one, every slot is run in full and nothing is left for later.
    pub slot_map: Option<SlotMap>,
    /// The latest first.
    pub blits: Option<VecDeque<Blit>>,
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
    watches: Vec<(RangeInclusive<u32>, Access)>,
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
            slot_map: None,
            blits: None,
            copper_stop: None,
            hints: Hints::default(),
            loops: LoopWatch::default(),
            activity: ActivityLog::default(),
            logs_chips: false,
            footprint: None,
            copper_gap: (0, 0),
            watches: Vec::new(),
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
        let empty_map = || vec![[Owner::Nobody; 228]; lines.into()];
        let is_mapping = probes.panels.contains(SLOT_MAP_PANEL);
        self.slot_map = is_mapping.then(|| self.slot_map.take().unwrap_or_else(empty_map));
        self.blits =
            probes.panels.contains(BLITS_PANEL).then(|| self.blits.take().unwrap_or_default());
        self.hints.set_probes(probes);
        self.logs_chips = probes.chip_activity;
        self.is_active = is_mapping || self.can_stop();
    }

    pub fn can_stop(&self) -> bool {
        self.is_watching() || !self.beam.is_empty() || !self.copper.is_empty()
    }

    #[inline]
    pub fn is_watching(&self) -> bool {
        !self.watches.is_empty() || !self.display_writes.is_empty()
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

    pub fn blit_started(&mut self, blitter: &Blitter, starter: Writer, position: BeamPosition) {
        if let Some(blits) = &mut self.blits {
            blits.truncate(BLITS_KEPT - 1);
            blits.push_front(Blit { blitter: blitter.clone(), starter, position });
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
        self.due = if self.slot_map.is_some() || self.logs_chips { 0 } else { next };
    }

    /// Notes a slot that was run in full.
    pub fn pass(&mut self, beam: &Beam, slot: Clock, owner: Owner) {
        self.record(beam, slot, owner);
        if slot >= self.due {
            let is_here = |position: &&BeamPosition| Self::slot_of(**position, beam) == Some(slot);
            if let Some(&position) = self.beam.iter().find(is_here) {
                self.hit.get_or_insert(Stop::Beam(position));
            }
            self.look_ahead(beam, slot + 1);
        }
    }

    #[inline]
    pub fn record(&mut self, beam: &Beam, slot: Clock, owner: Owner) {
        if let Some(line) =
            self.slot_map.as_mut().and_then(|map| map.get_mut(usize::from(beam.line)))
        {
            line[usize::from(beam.column(slot))] = owner;
        }
    }
}
