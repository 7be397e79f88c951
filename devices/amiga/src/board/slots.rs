//! The passing of time: who gets each slot of the chip bus.

use trap15_machine::{Access, ActivityKind};

use super::Board;
use crate::agnus::blitter::SlotWork;
use crate::agnus::copper::{self, Action, Step};
use crate::agnus::plan::Slot;
use crate::agnus::{Clock, NEVER, sprites};
use crate::custom::{self, dma, interrupt};
use crate::denise::ROW_START_SLOT;
use crate::hooks::{Owner, Writer};
use crate::paula::audio;
use crate::paula::disk;

/// The columns that belong to the disk, the voices and the sprites.
pub(super) const WANTABLE: u64 = 0x000A_AAAA_AAAA_AA80;

/// The blitter lets a processor that has waited this many slots have one, unless it has priority.
const PROCESSOR_PATIENCE: u32 = 3;

impl Board {
    /// Runs every slot before `end`.
    #[inline]
    pub fn run_to(&mut self, end: Clock) {
        while self.chips.now < end {
            if self.chips.now >= self.next_event {
                self.run_eventful_slot(false);
            } else if self.is_blitting {
                self.blit_to(end.min(self.next_event));
            } else {
                self.chips.now = end.min(self.next_event);
            }
        }
    }

    /// Runs until the processor's interrupt lines change, a probe is hit or `limit` comes, and gives
    /// that moment. The board may stop a little short of it.
    pub fn idle_to(&mut self, limit: Clock) -> Clock {
        loop {
            let end = limit.min(self.chips.interrupts.next_arrival());
            if self.chips.now >= end {
                return end;
            }
            self.run_to(end.min(self.earliest_interruption().max(self.chips.now) + 1));
            if self.hooks.hit.is_some() {
                return self.chips.now;
            }
        }
    }

    /// No slot before this one raises an interrupt or hits a probe.
    pub fn earliest_interruption(&self) -> Clock {
        match self.is_blitting {
            true if self.hooks.is_watching() => self.chips.now,
            true => self.next_event.min(self.chips.now + self.chips.blitter.least_slots_left()),
            false => self.next_event,
        }
    }

    /// Gives the processor the first slot from `wanted` on that it can have.
    #[inline]
    pub(super) fn contend(&mut self, wanted: Clock) -> Clock {
        self.run_to(wanted);
        let mut waited = 0;
        loop {
            let slot = self.chips.now;
            if self.is_blitting
                && self.chips.dma_control & dma::BLITTER_PRIORITY != 0
                && slot < self.next_event
                && self.chips.blitter.uses_every_slot()
            {
                self.blit_to(self.next_event);
                waited += (self.chips.now - slot) as u32;
                continue;
            }
            let insists =
                waited >= PROCESSOR_PATIENCE && self.chips.dma_control & dma::BLITTER_PRIORITY == 0;
            let is_taken = if slot >= self.next_event {
                self.run_eventful_slot(insists)
            } else {
                self.chips.now += 1;
                let is_free = self.plans.current.is_free(self.chips.beam.column(slot));
                self.is_blitting && self.run_blitter(is_free, insists) || !is_free
            };
            if !is_taken {
                return slot;
            }
            waited += 1;
        }
    }

    /// Runs the blitter through some or all of the uneventful slots before `end`.
    #[inline]
    fn blit_to(&mut self, end: Clock) {
        let beam = &self.chips.beam;
        let (line_start, column, end) =
            (beam.line_start, beam.column(self.chips.now), beam.column(end));
        if !self.chips.blitter.is_in_body() {
            self.chips.now += 1;
            self.run_blitter(self.plans.current.is_free(column), false);
            return;
        }
        let mut rank = self.plans.current.free_before(column);
        let end_rank = self.plans.current.free_before(end);
        while rank < end_rank {
            if self.hooks.trace.is_none() {
                rank += self.chips.blitter.run_words(
                    end_rank - rank,
                    &mut self.memory,
                    [self.fetch_range, self.hooks.watched_writes],
                    |place| self.hooks.note_written(place as u32, 2),
                );
                if rank == end_rank {
                    break;
                }
            }
            self.chips.now = line_start + Clock::from(self.plans.current.free_column(rank)) + 1;
            let activity = self.chips.blitter.run_cycle(&self.memory);
            self.serve_blitter(activity);
            if !self.chips.blitter.is_in_body() {
                return;
            }
            rank += 1;
        }
        self.chips.now = line_start + Clock::from(end);
    }

    /// Gives the blitter the slot that has just begun, and says whether it took the bus. A
    /// processor that `insists` keeps the blitter from a free slot, but not a copper that it wakes.
    #[inline(always)]
    fn run_blitter(&mut self, is_free: bool, insists: bool) -> bool {
        let activity = self.chips.blitter.step(is_free && !insists, &self.memory);
        self.serve_blitter(activity);
        if activity.interrupts || !self.chips.blitter.is_running() {
            self.end_blit(activity.interrupts, is_free);
        }
        activity.took_bus
    }

    #[inline]
    fn serve_blitter(&mut self, activity: SlotWork) {
        if let Some(address) = activity.read
            && self.hooks.is_watching()
        {
            let place = self.memory.dma_place(address) as u32;
            self.hooks.access(self.chips.blit_starter, place, 2, Access::Read);
        }
        if let Some((address, word)) = activity.write {
            self.dma_write(address, word, self.chips.blit_starter);
        }
    }

    #[cold]
    fn end_blit(&mut self, interrupts: bool, is_free: bool) {
        self.hooks.loops.disturb();
        if interrupts {
            self.request_interrupt(interrupt::BLIT, 0);
        }
        if !self.chips.blitter.is_running() && self.chips.copper.step == Step::AwaitBlitter {
            // The comparison needs no bus, so it can share the blitter's last slot.
            let slot = self.chips.now - 1;
            self.chips.copper.step = Step::Compare;
            self.schedule_copper(if is_free { slot } else { slot + 1 });
            if self.chips.copper.due == slot {
                self.run_copper(self.chips.beam.column(slot), true);
            } else if self.chips.copper.due == slot + 1
                && copper::slips(self.chips.beam.column(slot + 1), &self.chips.beam)
            {
                // It wakes too late to hold the slot that its step slips from.
                self.chips.copper.due += 1;
            }
        }
        self.reschedule();
    }

    #[inline]
    pub(super) fn dma_write(&mut self, address: u32, word: u16, starter: u32) {
        let place = self.memory.dma_place(address);
        self.before_chip_write(place);
        self.hooks.note_written(place as u32, 2);
        self.hooks.loops.disturb();
        if self.hooks.is_watching() {
            let (address, flipped) = (place as u32, self.memory.word_at(place) ^ word);
            self.hooks.access(starter, address, 2, Access::Write);
            self.hooks.word_written(Writer::Processor(starter), address, flipped, self.chips.now);
        }
        self.memory.set_word_at(place, word);
    }

    /// Runs one slot in full, and says whether a chip took it. The blitter stands back if the
    /// processor `insists`.
    fn run_eventful_slot(&mut self, insists: bool) -> bool {
        let slot = self.chips.now;
        if slot >= self.next_timer {
            self.run_timers();
        }
        self.chips.now += 1;
        let column = self.chips.beam.column(slot);
        let mut owner = match self.plans.current.slot(column) {
            Slot::Refresh => Owner::Refresh,
            Slot::Bitplane => Owner::Bitplanes,
            Slot::Free | Slot::BetweenFetches => Owner::Nobody,
        };
        if self.chips.wanted_slots.trailing_zeros() == column.into() && column < 64 {
            self.chips.wanted_slots &= self.chips.wanted_slots - 1;
            if owner == Owner::Nobody {
                owner = self.run_wanted_slot(column);
            }
        }
        // A blit that the copper starts in this slot begins in the next.
        let was_blitting = self.is_blitting;
        if slot >= self.chips.copper.due && self.run_copper(column, owner == Owner::Nobody) {
            owner = Owner::Copper;
        }
        if was_blitting && self.run_blitter(owner == Owner::Nobody, insists) {
            owner = Owner::Blitter;
        }
        if self.hooks.logs_chips {
            self.log_slot(slot, owner, was_blitting);
        }
        if self.hooks.is_active {
            self.hooks.pass(&self.chips.beam, slot);
            self.trace_slot(owner);
            self.fetch_planes();
        }
        self.find_next_event();
        owner != Owner::Nobody
    }

    #[inline(never)]
    fn log_slot(&mut self, slot: Clock, owner: Owner, is_blitting: bool) {
        let mut log =
            |kind, source| self.hooks.activity.add_cycles(kind, 2 * slot..2 * slot + 2, source);
        if is_blitting {
            log(ActivityKind::Blitter, Some(self.chips.blit_starter));
        }
        match owner {
            Owner::Copper => log(ActivityKind::Copper, Some(self.chips.copper.address)),
            Owner::Disk => log(ActivityKind::Disk, Some(self.chips.disk_starter)),
            Owner::Bitplanes => log(ActivityKind::Bitplanes, None),
            Owner::Sprites => log(ActivityKind::Sprites, None),
            Owner::Audio => log(ActivityKind::Audio, None),
            Owner::Nobody | Owner::Refresh | Owner::Blitter => {}
        }
    }

    fn run_copper(&mut self, column: u8, is_free: bool) -> bool {
        let slot = self.chips.now - 1;
        let blitter_busy = self.chips.blitter.is_running();
        let (copper, beam) = (&mut self.chips.copper, &self.chips.beam);
        copper.notice(blitter_busy);
        if copper::slips(column, beam) {
            copper.due = slot + 1;
            return is_free && copper.wants_bus();
        }
        let action = if is_free {
            copper.run(beam.line, column, blitter_busy, &self.memory)
        } else {
            Action::Nothing
        };
        if self.hooks.is_active && !matches!(action, Action::Nothing | Action::HeldBus) {
            self.hooks.copper_fetched(copper, self.memory.dma_place(copper.address) as u32);
        }
        if action == Action::Fetched && copper.step == Step::Stopped {
            self.check_stopped_copper();
        }
        if let Action::Write { offset, value } = action {
            self.write_register(offset, value, Writer::Copper(self.chips.copper.address));
        }
        self.schedule_copper(slot + 1);
        action != Action::Nothing
    }

    /// Finds the copper's next step at or after `from`.
    #[inline]
    pub(super) fn schedule_copper(&mut self, from: Clock) {
        let enabled = self.chips.dma_enabled(dma::COPPER) && !self.chips.beam.is_held();
        self.chips.copper.schedule(self.chips.beam.column(from), &self.chips.beam, enabled);
    }

    fn run_wanted_slot(&mut self, column: u8) -> Owner {
        match column {
            sprites::FIRST_SLOT.. => self.run_sprite_slot(column),
            audio::FIRST_SLOT.. => {
                self.run_audio_slot(usize::from(column - audio::FIRST_SLOT) / 2);
                Owner::Audio
            }
            _ => self.run_disk_slot(),
        }
    }

    fn run_sprite_slot(&mut self, column: u8) -> Owner {
        if self.chips.dma_enabled(dma::SPRITES)
            && self.plans.current.slot(column + 1) == Slot::Free
            && let Some((address, offset)) = self.chips.sprites.take_slot(column, &self.chips.beam)
        {
            let word = self.memory.dma_read(address);
            self.sources.note_sprite(self.chips.beam.line, offset, address);
            self.chips.sprites.write_position(offset, word, &self.chips.beam);
            self.write_denise(offset, word);
            return Owner::Sprites;
        }
        Owner::Nobody
    }

    /// Does what is due just before the slot `now`.
    fn run_timers(&mut self) {
        let now = self.chips.now;
        if now >= self.chips.beam.line_end() {
            self.start_line();
        }
        if now >= self.row_end() {
            self.start_row();
        }
        if now > self.chips.audio.next_interrupt() {
            self.run_audio();
        }
        self.run_peripherals();
        while self.chips.delayed_writes.first().is_some_and(|write| write.due <= now) {
            let write = self.chips.delayed_writes.remove(0);
            self.commit_write(write.offset, write.value);
        }
        self.reschedule();
    }

    fn row_end(&self) -> Clock {
        self.chips.row_start + self.chips.denise.row_slots() + Clock::from(ROW_START_SLOT)
    }

    fn start_line(&mut self) {
        self.fetch_planes();
        self.run_audio();
        let mode = self.chips.bitplanes.mode;
        if mode.awaits_external_sync() {
            return self.hold_line();
        }
        self.chips.beam.next_line(mode.is_interlaced());
        let now = self.chips.now;
        if self.chips.beam.line == 0 {
            self.chips.copper.jump(false, Step::Restart);
            self.request_interrupt(interrupt::VERTB, 0);
            self.chips.ports.start_frame();
        }
        self.send_sync_pulses();
        self.plan_line();
        let chips = &mut self.chips;
        chips.sprites.start_line(&chips.beam);
        chips.wanted_slots = chips.audio.take_wanted_slots();
        if chips.disk.wants_slot() {
            chips.wanted_slots |= disk::SLOTS;
        }
        self.want_sprite_slots(now);
        self.schedule_copper(now);
        self.hooks.look_ahead(&self.chips.beam, now);
    }

    /// Passes a line's time in which the beam waits for a genlock's sync, and there is no DMA.
    #[cold]
    fn hold_line(&mut self) {
        self.chips.beam.hold();
        self.chips.wanted_slots = 0;
        self.check_held_beam();
        self.plan_line();
        self.schedule_copper(self.chips.now);
        self.hooks.look_ahead(&self.chips.beam, self.chips.now);
    }

    /// Books the slots from `from` on in which sprites would fetch.
    pub(super) fn want_sprite_slots(&mut self, from: Clock) {
        if self.chips.dma_enabled(dma::SPRITES) && !self.chips.beam.is_held() {
            let column = self.chips.beam.column(from);
            let to_come = u64::MAX.checked_shl(column.into()).unwrap_or(0);
            self.chips.wanted_slots |= self.chips.sprites.wanted_slots(&self.chips.beam) & to_come;
        }
    }

    /// Sets bits of INTREQ after `delay` slots.
    pub(super) fn request_interrupt(&mut self, bits: u16, delay: Clock) {
        if bits != 0 {
            self.delay_write(self.chips.now + delay, custom::INTREQ, custom::SET | bits);
        }
    }

    /// Call after anything that may have changed what is due when.
    pub fn reschedule(&mut self) {
        let chips = &self.chips;
        let timers = [
            chips.beam.line_end(),
            self.row_end(),
            chips.delayed_writes.first().map_or(NEVER, |write| write.due),
            chips.audio.next_interrupt().saturating_add(1),
            chips.cia_due[0].min(chips.cia_due[1]),
            chips.drive_due,
            chips.serial.due(),
            chips.keyboard.due(),
        ];
        self.next_timer = timers.into_iter().min().unwrap_or(NEVER);
        self.is_blitting = chips.blitter.is_running() && chips.dma_enabled(dma::BLITTER);
        self.find_next_event();
    }

    #[inline]
    pub(super) fn find_next_event(&mut self) {
        let chips = &self.chips;
        let wanted = match chips.wanted_slots {
            0 => NEVER,
            slots => chips.beam.line_start + Clock::from(slots.trailing_zeros()),
        };
        self.next_event = self.next_timer.min(wanted).min(chips.copper.due).min(self.hooks.due);
        self.horizon = self.next_event.min(chips.interrupts.next_arrival());
        if self.is_blitting || self.hooks.hit.is_some() {
            self.horizon = 0;
        }
        self.quiet_until = self.horizon;
    }
}
