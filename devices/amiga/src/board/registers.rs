//! Which chip each custom register belongs to, and how long a write takes to reach it.

use trap15_machine::Access;

use super::{Board, DelayedWrite};
use crate::agnus::copper::Step;
use crate::agnus::{Clock, bitplanes};
use crate::custom::*;
use crate::hooks::Writer;
use crate::memory::CUSTOM_START;
use crate::paula::disk::WORD_SYNC;

/// Only later chips answer here. Programs tell this Denise by reading all ones.
const DENISEID: u16 = 0x07C;

/// The further slots that a change in DMACON takes to reach the bitplane sequencer.
const SEQUENCER_DELAY: Clock = 3;

/// The slots from a write to its effect, for the registers of Agnus and Paula that are not prompt.
fn delay_of(offset: u16) -> Option<Clock> {
    match offset {
        INTENA | INTREQ => Some(1),
        DMACON | BPL1PTH..=BPL6PTL | BPL1MOD | BPL2MOD | SPR0PTH..=SPR7PTL => Some(2),
        DIWSTRT | DIWSTOP | DDFSTRT | BPLCON0 => Some(4),
        DDFSTOP => Some(5),
        _ => None,
    }
}

impl Board {
    /// A register's value in the slot that has just begun. `None` if it cannot be read.
    pub fn peek_register(&self, offset: u16) -> Option<u16> {
        let chips = &self.chips;
        let position = || {
            let slot = (chips.now - 1).max(chips.beam.line_start);
            chips.beam.position_register(slot, chips.bitplanes.mode)
        };
        Some(match offset {
            DMACONR => {
                let busy = if chips.blitter.is_busy() { dma::BLITTER_BUSY } else { 0 };
                let zero = if chips.blitter.shows_zero() { dma::BLITTER_ZERO } else { 0 };
                chips.dma_control | busy | zero
            }
            VPOSR => (position() >> 16) as u16,
            VHPOSR => position() as u16,
            JOY0DAT => chips.ports.position(0),
            JOY1DAT => chips.ports.position(1),
            CLXDAT => chips.denise.collisions | 0x8000,
            ADKCONR => chips.disk_control | u16::from(chips.audio.modulation),
            POT0DAT | POT1DAT => 0,
            POTGOR => chips.ports.pot_pins(),
            SERDATR => chips.serial.status(chips.interrupts.requested & interrupt::RBF != 0),
            DSKBYTR => chips.disk.status(chips.dma_enabled(dma::DISK)),
            INTENAR => chips.interrupts.enabled,
            INTREQR => chips.interrupts.requested,
            _ => return None,
        })
    }

    #[inline]
    pub(super) fn read_register(&mut self, offset: u16, pc: u32) -> u16 {
        if offset == CLXDAT {
            self.draw();
        }
        let value = self.peek_register(offset);
        match offset {
            CLXDAT => self.chips.denise.collisions = 0,
            DSKBYTR => self.chips.disk.acknowledge_byte(),
            DENISEID => return u16::MAX,
            _ => {}
        }
        value.unwrap_or_else(|| self.read_write_only_register(offset, pc))
    }

    /// The chips see only an address, and not which way the data goes. So the register takes the
    /// word that is still on the bus, and the processor reads that too.
    #[cold]
    fn read_write_only_register(&mut self, offset: u16, pc: u32) -> u16 {
        let word = self.chips.bus_word;
        self.store_register(offset, word, Writer::Processor(pc));
        word
    }

    /// Takes a write in the slot that has just begun.
    #[inline]
    pub fn write_register(&mut self, offset: u16, value: u16, writer: Writer) {
        if !matches!(offset, COLOR00..=COLOR31) {
            if self.hooks.hints.is_on() {
                self.check_write(offset, value, writer);
            }
            self.warn_of_aga(offset, value, writer);
        }
        self.store_register(offset, value, writer);
    }

    #[inline]
    fn store_register(&mut self, offset: u16, value: u16, writer: Writer) {
        self.chips.written[usize::from(offset / 2)] = value;
        let address = CUSTOM_START + u32::from(offset);
        self.hooks.note_written(address, 2);
        if self.hooks.is_active {
            self.hooks.access(writer.address(), address, 2, Access::Write);
            self.hooks.word_written(writer, address, u16::MAX, self.chips.now);
            self.trace_write(offset, value, writer);
        }
        match offset {
            COLOR00..=COLOR31 | BPLCON1 | BPLCON2 | CLXCON => self.write_denise(offset, value),
            _ => self.write_other_register(offset, value, writer),
        }
    }

    fn write_other_register(&mut self, offset: u16, value: u16, writer: Writer) {
        let now = self.chips.now;
        if let Some(delay) = delay_of(offset) {
            let mut due = now - 1 + delay;
            // In the slot in which DDFSTRT changes, neither value starts the fetches.
            if offset == DDFSTRT && self.chips.beam.column(due) == value as u8 & 0xFC {
                self.delay_write(due, offset, u16::MAX);
                due += 1;
            }
            self.delay_write(due, offset, value);
        }
        match offset {
            DIWSTRT | DIWSTOP => self.write_denise(offset, value),
            BPLCON0 | BPL1DAT..=BPL6DAT => {
                if DisplayMode(value).awaits_external_sync() && offset == BPLCON0 {
                    self.chips.beam_stopper = self.culprit(writer);
                }
                self.fetch_planes();
                self.write_denise(offset, value);
            }
            SPR0POS..=SPR7DATB => {
                self.chips.sprites.write_position(offset, value, &self.chips.beam);
                self.want_sprite_slots(now);
                self.write_denise(offset, value);
            }
            BLTSIZE => {
                self.chips.blit_starter = writer.address();
                self.chips.blitter.write(offset, value);
                self.reschedule();
            }
            BLTCON0..=BLTADAT => self.chips.blitter.write(offset, value),
            COPCON | COP1LCH..=COP2LCL => {
                if let Writer::Processor(pc) = writer
                    && offset != COPCON
                {
                    self.chips.copper_starter = pc;
                }
                self.chips.copper.write(offset, value);
            }
            COPJMP1 | COPJMP2 => match writer {
                Writer::Copper(_) => self.jump_copper(offset, Step::BeforeJump),
                Writer::Processor(_) => self.jump_copper(offset, Step::Jump),
            },
            AUD0LCH..=AUD3DAT => {
                self.with_audio(|audio, requests| audio.write(offset, value, now, requests));
            }
            ADKCON => {
                self.run_audio();
                let chips = &mut self.chips;
                let bits =
                    set_or_clear(chips.disk_control | u16::from(chips.audio.modulation), value);
                (chips.disk_control, chips.audio.modulation) = (bits & 0xFF00, bits as u8);
            }
            DSKPTH | DSKPTL => write_pointer(&mut self.chips.disk.pointer, offset, value),
            DSKSYNC => self.chips.disk.sync = value,
            DSKLEN => {
                self.chips.disk_starter = writer.address();
                let word_sync = self.chips.disk_control & WORD_SYNC != 0;
                let interrupts = self.chips.disk.write_length(value, word_sync);
                self.request_interrupt(interrupts, 1);
                self.schedule_drives();
                self.reschedule();
            }
            SERDAT => {
                self.chips.serial.write(value, now);
                self.reschedule();
            }
            SERPER => self.chips.serial.period = value,
            POTGO => self.chips.ports.pot_control = value,
            JOYTEST => self.chips.ports.set_counters(value),
            VPOSW => self.chips.beam.write_vposw(value),
            VHPOSW => self.chips.beam.write_vhposw(value),
            _ => {}
        }
        self.find_next_event();
    }

    fn jump_copper(&mut self, strobe: u16, first_step: Step) {
        self.chips.copper.jump(strobe == COPJMP2, first_step);
        self.schedule_copper(self.chips.now);
        self.find_next_event();
    }

    pub(super) fn delay_write(&mut self, due: Clock, offset: u16, value: u16) {
        let writes = &mut self.chips.delayed_writes;
        let place = writes.iter().rposition(|write| write.due <= due).map_or(0, |last| last + 1);
        writes.insert(place, DelayedWrite { due, offset, value });
        self.next_timer = self.next_timer.min(due);
    }

    /// Makes a delayed write, just before the slot `now`.
    pub(super) fn commit_write(&mut self, offset: u16, value: u16) {
        match offset {
            INTENA => {
                let interrupts = &mut self.chips.interrupts;
                interrupts.enabled = set_or_clear(interrupts.enabled, value);
                interrupts.update(self.chips.now);
            }
            INTREQ => self.write_interrupt_requests(value),
            DMACON => self.write_dma_control(value),
            SPR0PTH..=SPR7PTL => self.chips.sprites.write_pointer(offset, value, self.chips.now),
            _ => {
                self.fetch_planes();
                if self.is_overwritten_by_fetch(offset) {
                    return;
                }
                let chips = &mut self.chips;
                chips.bitplanes.write(offset, value);
                chips.bitplanes.compare_line(chips.beam.line, chips.beam.is_last_line());
                self.replan();
            }
        }
    }

    /// A fetch in the slot after a write to its pointer puts the old value back, moved on.
    fn is_overwritten_by_fetch(&self, offset: u16) -> bool {
        let mut made = self.plans.current.fetches.iter().take(self.chips.bitplanes.fetched);
        made.next_back().is_some_and(|fetch| {
            fetch.column + 1 == self.chips.beam.column(self.chips.now)
                && BPL1PTH + 4 * u16::from(fetch.plane) == offset & !2
        })
    }

    pub fn write_interrupt_requests(&mut self, value: u16) {
        // A CIA holds its line until it is read, so its request cannot be cleared before.
        let [a, b] = self.chips.cias.each_ref().map(|cia| cia.core.is_interrupting());
        let held = (u16::from(a) * interrupt::PORTS) | (u16::from(b) * interrupt::EXTER);
        let interrupts = &mut self.chips.interrupts;
        interrupts.requested =
            set_or_clear(interrupts.requested, value) | held & interrupts.requested;
        interrupts.update(self.chips.now);
    }

    pub(super) fn write_dma_control(&mut self, value: u16) {
        let [copper_was_on, planes_were_on] =
            [dma::COPPER, dma::BITPLANES].map(|channel| self.chips.dma_enabled(channel));
        self.chips.dma_control = set_or_clear(self.chips.dma_control, value) & 0x07FF;
        let voices = if self.chips.dma_enabled(0) { self.chips.dma_control & 15 } else { 0 };
        self.with_audio(|audio, _| audio.set_dma(voices));
        if self.chips.dma_enabled(dma::BITPLANES) != planes_were_on {
            self.delay_write(
                self.chips.now + SEQUENCER_DELAY,
                bitplanes::ENABLE,
                (!planes_were_on).into(),
            );
        }
        self.want_sprite_slots(self.chips.now);
        if self.chips.dma_enabled(dma::COPPER) != copper_was_on {
            self.schedule_copper(self.chips.now);
        }
    }
}
