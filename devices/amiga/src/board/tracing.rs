//! Fills the debugger's [`Trace`], while there is one.

use trap15_machine::{Access, MemoryAccess};

use super::Board;
use crate::agnus::blitter::{D, LINE};
use crate::agnus::{Clock, sprites};
use crate::custom::BLTSIZE;
use crate::hooks::{Owner, Writer};
use crate::paula::{audio, disk};
use crate::trace::{
    BLIT_FRAMES, BLITS_KEPT, Blit, Colouring, RegisterWrite, Trace, Transfer, frames_ago,
};

/// The column at which a line's colours are noted. The copper has set them by then, and has not
/// begun on those of the next line.
const MIDDLE_OF_LINE: u8 = 0x88;
const SLOTS_PER_SCOPE_SAMPLE: Clock = 64;
const LOUDEST_LEVEL: f32 = 128.0 * 64.0;
/// In bytes. A blit whose rows lie further apart, or cover more, is shown without what is around it.
const WIDEST_BITMAP: i32 = 1024;
const LARGEST_SURROUNDINGS: i32 = 48 * 1024;

impl Board {
    /// Notes the slot that has just been run. Call it before that slot's bitplane fetch is made.
    pub(super) fn trace_slot(&mut self, owner: Owner) {
        let Some(mut trace) = self.hooks.trace.take() else { return };
        let slot = self.chips.now - 1;
        let column = self.chips.beam.column(slot);
        let transfer = self.transfer_by(owner, column, &trace);
        trace.set_slot(&self.chips.beam, slot, transfer);
        if let Some((address, access)) = dma_access(transfer) {
            trace.log(MemoryAccess { address, bytes: 2, access });
        }
        self.follow_blit(transfer, &mut trace);
        if column == MIDDLE_OF_LINE {
            self.note_display(&mut trace);
        }
        if slot.is_multiple_of(SLOTS_PER_SCOPE_SAMPLE) {
            self.run_audio();
            for (scope, voice) in trace.scopes.iter_mut().zip(&self.chips.audio.voices) {
                scope.push(f32::from(voice.level) / LOUDEST_LEVEL);
            }
        }
        trace.blitter_next = self.chips.blitter.next_transfer();
        trace.voices_next = self.chips.audio.voices.each_ref().map(|voice| voice.pointer);
        self.hooks.trace = Some(trace);
    }

    fn transfer_by(&self, owner: Owner, column: u8, trace: &Trace) -> Transfer {
        let chips = &self.chips;
        let place = |pointer: u32| self.memory.dma_place(pointer) as u32;
        match owner {
            Owner::Nobody => Transfer::Nothing,
            Owner::Refresh => Transfer::Refresh,
            Owner::Disk => Transfer::Disk {
                address: place(chips.disk.pointer.wrapping_sub(2)),
                access: match chips.disk.transfer {
                    disk::Transfer::Write => Access::Read,
                    _ => Access::Write,
                },
            },
            Owner::Audio => {
                let voice = (column - audio::FIRST_SLOT) / 2;
                Transfer::Audio { voice, address: place(trace.voices_next[usize::from(voice)]) }
            }
            Owner::Sprites => {
                let sprite = (column - sprites::FIRST_SLOT) / 4;
                let next = chips.sprites.0[usize::from(sprite)].pointer;
                Transfer::Sprite { sprite, address: place(next.wrapping_sub(2)) }
            }
            Owner::Bitplanes => {
                let fetch = self.plans.current.fetches.get(chips.bitplanes.fetched);
                let plane = fetch.map_or(0, |fetch| fetch.plane);
                Transfer::Plane {
                    plane,
                    address: place(chips.bitplanes.pointers[usize::from(plane)]),
                }
            }
            Owner::Copper => Transfer::Copper { instruction: place(chips.copper.address) },
            Owner::Blitter => Transfer::Blitter {
                channel: trace.blitter_next.map(|(channel, at)| (channel as u8, place(at))),
                starter: chips.blit_starter,
            },
        }
    }

    fn follow_blit(&self, transfer: Transfer, trace: &mut Trace) {
        let Some(blit) = trace.blits.front_mut().filter(|blit| blit.end.is_none()) else { return };
        if let Transfer::Blitter { channel: Some((channel, address)), .. } = transfer {
            let channel = usize::from(channel);
            // The last word of the blit before may still be on its way out.
            let first = self.memory.dma_place(blit.blitter.pointers[channel]) as u32;
            if address == first || !blit.words[channel].is_empty() {
                blit.words[channel].push((address, self.memory.dma_read(address)));
            }
        }
        if !self.chips.blitter.is_running() {
            blit.end = Some(self.chips.now);
            blit.surroundings = self.surroundings(blit);
        }
    }

    /// The rows that a blit has written, and one more on either side.
    fn surroundings(&self, blit: &Blit) -> Option<(u32, Vec<u16>)> {
        let blitter = &blit.blitter;
        let row = 2 * i32::from(blitter.width) + i32::from(blitter.modulos[D]);
        let size = row.checked_mul(i32::from(blitter.rows_left) + 2)?;
        let is_part_of_bitmap = blitter.control1 & LINE == 0 && blitter.modulos[D] > 0;
        if !is_part_of_bitmap || row > WIDEST_BITMAP || size > LARGEST_SURROUNDINGS {
            return None;
        }
        let lowest = blit.words[D].iter().map(|&(address, _)| address).min()?;
        let start = lowest.wrapping_sub(row as u32);
        let words =
            (0..size as u32).step_by(2).map(|at| self.memory.dma_read(start.wrapping_add(at)));
        Some((start, words.collect()))
    }

    fn note_display(&self, trace: &mut Trace) {
        let (chips, line) = (&self.chips, self.chips.beam.line);
        if let Some(traced) = trace.lines.get_mut(usize::from(line)) {
            traced.colouring = Some(Colouring::of(chips));
        }
        if self.sources.line(line.wrapping_sub(1)).planes().is_empty() {
            let oldest = frames_ago(chips, BLIT_FRAMES);
            while trace.bitmaps.pop_front_if(|(clock, _)| *clock < oldest).is_some() {}
            let place = |&pointer: &u32| (chips.now, self.memory.dma_place(pointer) as u32);
            trace.bitmaps.extend(self.sources.line(line).planes().iter().map(place));
        }
    }

    /// Notes a write to a custom register. Call it before the write takes effect.
    pub(super) fn trace_write(&mut self, offset: u16, value: u16, writer: Writer) {
        let (Some(trace), chips) = (&mut self.hooks.trace, &self.chips) else { return };
        let clock = chips.now - 1;
        let write =
            RegisterWrite { clock, position: chips.beam.position(clock), offset, value, writer };
        let oldest = frames_ago(chips, 1);
        while trace.writes.pop_front_if(|write| write.clock < oldest).is_some() {}
        trace.writes.push_back(write);
        if offset == BLTSIZE {
            let oldest = frames_ago(chips, BLIT_FRAMES);
            trace.blits.truncate(BLITS_KEPT - 1);
            while trace.blits.pop_back_if(|blit| blit.start.clock < oldest).is_some() {}
            let mut blitter = chips.blitter.clone();
            blitter.write(offset, value);
            trace.blits.push_front(Blit {
                blitter,
                start: write,
                frame: chips.beam.frames,
                end: None,
                words: Default::default(),
                surroundings: None,
            });
        }
    }
}

/// The word that a chip read or wrote. For the copper, that is the first of its instruction.
fn dma_access(transfer: Transfer) -> Option<(u32, Access)> {
    match transfer {
        Transfer::Disk { address, access } => Some((address, access)),
        Transfer::Audio { address, .. }
        | Transfer::Sprite { address, .. }
        | Transfer::Plane { address, .. }
        | Transfer::Copper { instruction: address } => Some((address, Access::Read)),
        Transfer::Blitter { channel: Some((channel, address)), .. } => {
            Some((address, if usize::from(channel) == D { Access::Write } else { Access::Read }))
        }
        _ => None,
    }
}
