//! The blitter's share of the bus.
//!
//! In the body of a blit, which slots it takes follows from its cycle alone, not from the data. So
//! while the processor runs beside it, its cycles are only counted, and are carried out later as
//! whole words: at the next event, or when the processor touches memory within its reach.

use trap15_machine::Access;

use super::Board;
use crate::agnus::Clock;
use crate::agnus::blitter::{Activity, Outlook};
use crate::agnus::copper::Step;
use crate::agnus::footprint::Footprint;
use crate::custom::{dma, interrupt};

/// The blitter lets a processor that has waited this many slots have one, unless it has priority.
const PROCESSOR_PATIENCE: Clock = 3;

/// Fewer slots than this are quicker to run than to defer.
const WORTH_DEFERRING: Clock = 16;

/// A stretch of uneventful slots in which the blitter's cycles are only counted.
#[derive(Default)]
pub(super) struct Deferral {
    pub until: Clock,
    /// When it is next worth trying to begin one.
    retry_at: Clock,
    outlook: Outlook,
    /// Cycles since it began, and those of them not yet carried out.
    counted: u8,
    owed: u8,
}

impl Board {
    /// The first slot that a processor waiting since `wanted` takes from the blitter.
    #[inline]
    pub(super) fn end_of_patience(&self, wanted: Clock) -> Clock {
        let has_priority = self.chips.dma_control & dma::BLITTER_PRIORITY != 0;
        wanted.saturating_add(if has_priority { Clock::MAX } else { PROCESSOR_PATIENCE })
    }

    /// Begins a deferral at the present slot, if that is safe and worth while.
    #[inline]
    pub(super) fn defer_blitter(&mut self) -> bool {
        self.is_blitting && self.chips.now >= self.deferral.retry_at && self.try_to_defer()
    }

    fn try_to_defer(&mut self) -> bool {
        let now = self.chips.now;
        let until = self.earliest_surprise().min(self.chips.interrupts.next_arrival());
        if until < now + WORTH_DEFERRING || self.tap.is_watching() {
            self.deferral.retry_at = until;
            return false;
        }
        let Some(outlook) = self.chips.blitter.outlook((until - now) as u8, &self.memory) else {
            return false;
        };
        self.deferral.retry_at = until;
        if outlook.writes.overlaps(self.footprint) {
            return false;
        }
        self.deferral = Deferral { until, retry_at: 0, outlook, counted: 0, owed: 0 };
        true
    }

    /// The first slot from `from` to the end of the deferral that the processor gets, if any.
    #[inline]
    pub(super) fn claim_deferred(&mut self, wanted: Clock, from: Clock) -> Option<Clock> {
        let (beam, plan, until) = (&self.chips.beam, &self.plans.current, self.deferral.until);
        let rank_of = |slot: Clock| plan.free_before(beam.column(slot));
        let (first, earliest) = (rank_of(self.chips.now), rank_of(from));
        let stolen = rank_of(self.end_of_patience(wanted).clamp(from, until));
        let deferral = &mut self.deferral;
        let idle = deferral.outlook.cycles_to_idle(deferral.counted + (earliest - first));
        let rank = earliest.saturating_add(idle).min(stolen);
        let slot = beam.line_start + Clock::from(plan.free_column(rank));
        if slot >= until {
            return None;
        }
        let cycles = rank - first + u8::from(rank < stolen);
        deferral.counted += cycles;
        deferral.owed += cycles;
        self.chips.now = slot + 1;
        Some(slot)
    }

    /// Call before the processor reads or writes a place in shared RAM, or else a register. All
    /// that can be read of a running blit is its zero flag, and that can only go out.
    #[inline]
    pub(super) fn before_sharing(&mut self, place: Option<usize>, access: Access) {
        let Outlook { reads, writes, .. } = &self.deferral.outlook;
        let meets_blitter = match (place, access) {
            _ if self.deferral.owed == 0 => false,
            (Some(place), Access::Read) => writes.contains(place),
            (Some(place), Access::Write) => {
                reads.iter().chain([writes]).any(|reach| reach.contains(place))
            }
            (None, Access::Read) => self.chips.blitter.is_zero,
            (None, Access::Write) => true,
        };
        if meets_blitter {
            self.pay_blitter();
        }
    }

    /// Carries out the cycles that have only been counted.
    #[inline]
    pub(super) fn pay_blitter(&mut self) {
        if self.deferral.owed > 0 {
            self.run_owed_cycles();
        }
    }

    fn run_owed_cycles(&mut self) {
        let mut owed = std::mem::take(&mut self.deferral.owed);
        loop {
            owed -= self.chips.blitter.run_words(owed, &mut self.memory, Footprint::default());
            let Some(left) = owed.checked_sub(1) else { return };
            owed = left;
            if let Some((address, word)) = self.chips.blitter.run_cycle(&self.memory).write {
                self.memory.set_word_at(self.memory.dma_place(address), word);
            }
        }
    }

    /// Runs the blitter through some or all of the uneventful slots before `end`.
    #[inline]
    pub(super) fn blit_to(&mut self, end: Clock) {
        let beam = &self.chips.beam;
        let (line_start, column, end) =
            (beam.line_start, beam.column(self.chips.now), beam.column(end));
        if !self.chips.blitter.is_in_body() {
            self.chips.now += 1;
            self.run_blitter(self.plans.current.is_free(column));
            return;
        }
        let mut rank = self.plans.current.free_before(column);
        let end_rank = self.plans.current.free_before(end);
        while rank < end_rank {
            if !self.tap.is_watching() {
                rank +=
                    self.chips.blitter.run_words(end_rank - rank, &mut self.memory, self.footprint);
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

    /// Gives the blitter the slot that has just begun, and says whether it took the bus.
    #[inline]
    pub(super) fn run_blitter(&mut self, is_free: bool) -> bool {
        let activity = self.chips.blitter.step(is_free, &self.memory);
        self.serve_blitter(activity);
        if activity.interrupts || !self.chips.blitter.is_running() {
            self.end_blit(activity.interrupts);
        }
        activity.took_bus
    }

    #[inline]
    fn serve_blitter(&mut self, activity: Activity) {
        if let Some((address, word)) = activity.write {
            self.dma_write(address, word, self.chips.blit_starter);
        }
    }

    #[cold]
    fn end_blit(&mut self, interrupts: bool) {
        if interrupts {
            self.request_interrupt(interrupt::BLIT, 0);
        }
        if !self.chips.blitter.is_running() && self.chips.copper.step == Step::AwaitBlitter {
            self.chips.copper.step = Step::Compare;
            self.schedule_copper(self.chips.now);
        }
        self.reschedule();
    }
}
