//! What the chips did in the latest frames, for the debugger's panels. It is not state.

use std::collections::VecDeque;

use trap15_machine::{Access, BeamPosition, MemoryAccess, Oscilloscope, Ticks};

use crate::agnus::Clock;
use crate::agnus::beam::{Beam, SHORT_LINE};
use crate::agnus::blitter::Blitter;
use crate::board::Chips;
use crate::custom::{BPLCON0, BPLCON2, COLOR00, DisplayMode};
use crate::denise::playfields::Playfields;
use crate::hooks::Writer;
use crate::memory::ADDRESS_MASK;

/// The frames for which blits are kept: enough for an effect that draws only now and then.
pub const BLIT_FRAMES: u32 = 8;
pub const BLITS_KEPT: usize = 2000;

/// What a slot of the chip bus was used for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transfer {
    #[default]
    Nothing,
    Refresh,
    Disk {
        address: u32,
        access: Access,
    },
    Audio {
        voice: u8,
        address: u32,
    },
    Sprite {
        sprite: u8,
        address: u32,
    },
    /// Planes are counted from 0.
    Plane {
        plane: u8,
        address: u32,
    },
    Copper {
        instruction: u32,
    },
    /// Without a channel and its address, it only held the bus.
    Blitter {
        channel: Option<(u8, u32)>,
        starter: u32,
    },
    /// Without an access, it fetched code.
    Processor {
        pc: u32,
        address: u32,
        access: Option<Access>,
    },
}

#[derive(Clone, Copy, Default)]
pub struct TracedSlot {
    pub clock: Clock,
    pub transfer: Transfer,
}

/// How Denise turns the planes into colours.
#[derive(Clone, Copy)]
pub struct Colouring {
    pub colours: [u16; 32],
    pub playfields: Playfields,
}

impl Colouring {
    pub fn of(chips: &Chips) -> Self {
        let written = |offset: u16| chips.written[usize::from(offset / 2)];
        Self {
            colours: std::array::from_fn(|number| written(COLOR00 + 2 * number as u16) & 0xFFF),
            playfields: Playfields {
                mode: DisplayMode(written(BPLCON0)),
                priorities: written(BPLCON2),
                collision_control: 0,
            },
        }
    }
}

/// A line as the beam last passed it.
#[derive(Clone)]
pub struct TracedLine {
    pub slots: [TracedSlot; SHORT_LINE as usize],
    /// In the middle of the line.
    pub colouring: Option<Colouring>,
}

#[derive(Clone, Copy)]
pub struct RegisterWrite {
    pub clock: Clock,
    pub position: BeamPosition,
    pub offset: u16,
    pub value: u16,
    pub writer: Writer,
}

pub struct Blit {
    /// As it started.
    pub blitter: Blitter,
    /// The write to BLTSIZE.
    pub start: RegisterWrite,
    pub frame: u64,
    /// The slot after its last, unless it is still running or was cut short.
    pub end: Option<Clock>,
    /// For each channel, the addresses and the words that passed through it, in order.
    pub words: [Vec<(u32, u16)>; 4],
    /// The address and the words of the rows that it drew in, as it left them.
    pub surroundings: Option<(u32, Vec<u16>)>,
}

pub struct Trace {
    pub lines: Vec<TracedLine>,
    /// The latest first.
    pub blits: VecDeque<Blit>,
    /// The oldest first.
    pub writes: VecDeque<RegisterWrite>,
    pub scopes: [Oscilloscope; 4],
    /// The first address of each plane on show in the latest frames, with the slot it was seen in.
    pub bitmaps: VecDeque<(Clock, u32)>,
    /// Where the blitter and each voice stood after the slot before.
    pub blitter_next: Option<(usize, u32)>,
    pub voices_next: [u32; 4],
    /// The cycle at which the machine's clock was 0.
    origin: Ticks,
    accesses: Option<Vec<MemoryAccess>>,
    /// The access for which the processor is waiting.
    awaited: Option<MemoryAccess>,
}

/// The first slot of the last so many frames' time.
pub fn frames_ago(chips: &Chips, frames: u32) -> Clock {
    let frame = Clock::from(chips.beam.lines()) * Clock::from(SHORT_LINE);
    chips.now.saturating_sub(Clock::from(frames) * frame)
}

impl Trace {
    pub fn new(lines: u16, origin: Ticks, logs_accesses: bool) -> Self {
        let line = TracedLine { slots: [TracedSlot::default(); _], colouring: None };
        Self {
            lines: vec![line; lines.into()],
            blits: VecDeque::new(),
            writes: VecDeque::new(),
            scopes: Default::default(),
            bitmaps: VecDeque::new(),
            blitter_next: None,
            voices_next: [0; 4],
            origin,
            accesses: logs_accesses.then(Vec::new),
            awaited: None,
        }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.lines.len() as u16, self.origin, self.accesses.is_some());
    }

    /// Turns a slot into the machine's clock.
    pub fn clock_to_ticks(&self) -> impl Fn(Clock) -> Ticks + use<> {
        let origin = self.origin;
        move |slot| (2 * slot).saturating_sub(origin)
    }

    /// Those of the last frame's time, the oldest first.
    pub fn writes(&self, chips: &Chips) -> impl DoubleEndedIterator<Item = &RegisterWrite> {
        let since = frames_ago(chips, 1);
        self.writes.range(self.writes.partition_point(|write| write.clock < since)..)
    }

    pub fn set_slot(&mut self, beam: &Beam, clock: Clock, transfer: Transfer) {
        let line = self.lines.get_mut(usize::from(beam.line));
        if let Some(slot) = line.and_then(|it| it.slots.get_mut(usize::from(beam.column(clock)))) {
            *slot = TracedSlot { clock, transfer };
        }
    }

    pub fn log(&mut self, access: MemoryAccess) {
        self.accesses.iter_mut().for_each(|log| log.push(access));
    }

    pub fn take_accesses(&mut self) -> Vec<MemoryAccess> {
        self.accesses.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The processor begins an access to data.
    #[inline(never)]
    pub fn processor_access(&mut self, access: MemoryAccess) {
        self.awaited = Some(access);
        self.log(access);
    }

    /// The instruction at `pc` has been given a slot.
    #[inline(never)]
    pub fn processor_slot(&mut self, beam: &Beam, slot: Clock, pc: u32, address: u32) {
        // An access that needed no slot leaves one for another address behind.
        let data = self.awaited.take().filter(|awaited| awaited.address >> 1 == address >> 1);
        let transfer = Transfer::Processor {
            pc: pc & ADDRESS_MASK,
            address: data.map_or(address, |data| data.address) & ADDRESS_MASK,
            access: data.map(|data| data.access),
        };
        self.set_slot(beam, slot, transfer);
    }
}
