//! What the blitter will do in its next slots, without doing it.

use super::{A, B, Blitter, C, Cycle, D, USE_D};
use crate::agnus::footprint::Footprint;
use crate::memory::Memory;

/// A word has two, three or four cycles, so their pattern repeats after this many.
const PERIOD: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Outlook {
    pub reads: [Footprint; 3],
    pub writes: Footprint,
    to_idle: [u8; PERIOD],
}

impl Outlook {
    /// From `cycles` ahead, the cycles before one that leaves the bus free; `u8::MAX` if none does.
    #[inline]
    pub fn cycles_to_idle(&self, cycles: u8) -> u8 {
        self.to_idle[usize::from(cycles) % PERIOD]
    }
}

impl Blitter {
    /// For the next `slots`, in which the blit must not end. `None` unless it is copying steadily.
    pub fn outlook(&self, slots: u8, memory: &Memory) -> Option<Outlook> {
        if !self.is_in_body() || self.is_line {
            return None;
        }
        let cycles = &self.cycles[..self.cycle_count.into()];
        let is_primed = self.pending_write.is_some() && self.control0 & USE_D != 0;
        if cycles.contains(&Cycle::WriteD) && !is_primed {
            return None;
        }

        let words = usize::from(slots / 2) + 2;
        let rows = words / usize::from(self.width) + 1;
        let reach = |channel: usize, cycle| {
            let bytes = 2 * words + rows * usize::from(self.modulos[channel].unsigned_abs());
            let place = memory.dma_place(self.pointers[channel]);
            let pending = self.pending_write.filter(|_| channel == D);
            match place.checked_sub(bytes).map(|start| start..place + bytes) {
                _ if !cycles.contains(&cycle) => Footprint::default(),
                Some(places)
                    if places.end <= memory.chip_addresses().len()
                        && pending.is_none_or(|(address, _)| {
                            places.contains(&memory.dma_place(address))
                        }) =>
                {
                    Footprint::new(places)
                }
                _ => Footprint::EVERYTHING,
            }
        };

        let mut to_idle = [u8::MAX; PERIOD];
        let mut coming = [Cycle::Idle; PERIOD + 4];
        let pattern = cycles.iter().cycle().skip(self.cycle.into());
        coming.iter_mut().zip(pattern).for_each(|(coming, &cycle)| *coming = cycle);
        for (distance, window) in to_idle.iter_mut().zip(coming.windows(4)) {
            *distance = window
                .iter()
                .position(|&cycle| cycle == Cycle::Idle)
                .map_or(u8::MAX, |at| at as u8);
        }
        Some(Outlook {
            reads: [reach(A, Cycle::ReadA), reach(B, Cycle::ReadB), reach(C, Cycle::ReadC)],
            writes: reach(D, Cycle::WriteD),
            to_idle,
        })
    }
}
