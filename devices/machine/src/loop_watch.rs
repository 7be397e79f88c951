//! Recognises the passes through a loop in which a processor only waits.
//!
//! A pass runs from one short jump backwards to the next. It only waits if it leaves the registers
//! and memory as it found them, or if it polls a chip and writes nothing. Such passes are left out
//! of a frame's work. One that also read nothing which has since changed would only be repeated,
//! so a machine can pass over its repeats. None of this is state.

use crate::{ActivityKind, ActivityLog, Ticks};

/// An interrupt that comes this soon after a waiting pass has interrupted the wait.
const LONGEST_PASS: Ticks = 256;

/// A waiting pass that would be repeated exactly, as long as nothing interrupts or holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RepeatingPass {
    pub began: Ticks,
    pub instructions: u64,
    /// What it read stays as it is before this moment.
    pub steady_until: Ticks,
}

/// The processor at the top of a loop.
#[derive(Clone, Debug)]
pub struct LoopTop<Registers> {
    pub pc: u32,
    pub registers: Registers,
    pub clock: Ticks,
    pub instructions: u64,
    /// A number that is greater in an interrupt's handler than in the code that it interrupted.
    pub depth: u8,
}

/// What the pass in progress has done.
#[derive(Clone, Debug, Default)]
struct Pass {
    /// A weighted sum of the changes to memory, which is 0 again once they are undone.
    changes: u64,
    has_written: bool,
    /// It has done something that cannot be undone.
    has_acted: bool,
    polls: Option<ActivityKind>,
    steady_until: Ticks,
}

#[derive(Clone, Debug)]
pub struct LoopWatch<Registers> {
    top: Option<LoopTop<Registers>>,
    pass: Pass,
    /// The end of the latest wait, and its kind.
    waited: (Ticks, ActivityKind),
    /// The depth of work that an interrupt has put aside, and until when that is believed: its
    /// handler may never return.
    interrupted_work: Option<(u8, Ticks)>,
}

impl<Registers> Default for LoopWatch<Registers> {
    fn default() -> Self {
        let waited = (0, ActivityKind::Waiting);
        Self { top: None, pass: Pass::default(), waited, interrupted_work: None }
    }
}

impl<Registers: PartialEq> LoopWatch<Registers> {
    #[inline(always)]
    pub fn note_write(&mut self, address: u32, old: u16, new: u16) {
        let (change, weight) =
            (u64::from(new).wrapping_sub(old.into()), u64::from(address) | 1 << 32);
        self.pass.changes = self.pass.changes.wrapping_add(change.wrapping_mul(weight));
        self.pass.has_written = true;
    }

    /// The processor has told a chip or the firmware to do something.
    #[inline]
    pub fn note_action(&mut self) {
        self.pass.has_acted = true;
    }

    /// The processor has read a register that programs watch in order to wait.
    #[inline]
    pub fn note_poll(&mut self, kind: ActivityKind) {
        self.pass.polls = Some(kind);
    }

    /// Something that this pass has read may change at `clock`.
    #[inline]
    pub fn steady_until(&mut self, clock: Ticks) {
        self.pass.steady_until = self.pass.steady_until.min(clock);
    }

    /// The next pass may not go as this one does.
    #[inline]
    pub fn disturb(&mut self) {
        self.pass.steady_until = 0;
    }

    /// An interrupt is taken from code at this [`LoopTop::depth`].
    pub fn note_interrupt(&mut self, depth: u8, clock: Ticks, ticks_per_frame: Ticks) {
        self.note_action();
        let (waited_until, kind) = self.waited;
        let was_waiting = kind == ActivityKind::Waiting && clock <= waited_until + LONGEST_PASS;
        self.interrupted_work.take_if(|&mut (outer, until)| depth <= outer || clock > until);
        if !was_waiting {
            self.interrupted_work.get_or_insert((depth, clock + ticks_per_frame));
        }
    }

    /// The processor has been stopped, waiting for an interrupt.
    pub fn note_sleep(&mut self, ticks: std::ops::Range<Ticks>, pc: u32, log: &mut ActivityLog) {
        self.waited = (ticks.end, ActivityKind::Waiting);
        log.add_cycles(ActivityKind::Waiting, ticks, Some(pc));
    }

    /// Ends one pass and begins the next.
    #[inline]
    pub fn arrive(
        &mut self,
        top: LoopTop<Registers>,
        log: &mut ActivityLog,
    ) -> Option<RepeatingPass> {
        let pass =
            std::mem::replace(&mut self.pass, Pass { steady_until: Ticks::MAX, ..Pass::default() });
        self.interrupted_work
            .take_if(|&mut (outer, until)| top.depth <= outer || top.clock > until);
        let is_harmless = pass.changes == 0 && !pass.has_acted;
        let last = self.top.as_ref().filter(|last| is_harmless && last.pc == top.pc);
        let last =
            last.map(|last| (last.clock, last.instructions, last.registers == top.registers));
        let top = self.top.insert(top);
        let (began, instructions, is_unchanged) = last?;
        let only_polls = pass.polls.is_some() && !pass.has_written;
        if !is_unchanged && !only_polls {
            return None;
        }
        let kind = match pass.polls.unwrap_or(ActivityKind::Waiting) {
            ActivityKind::Waiting if self.interrupted_work.is_some() => {
                ActivityKind::WaitingInInterrupt
            }
            kind => kind,
        };
        log.add_cycles(kind, began.max(self.waited.0)..top.clock, Some(top.pc));
        self.waited = (top.clock, kind);
        (is_unchanged && !pass.has_written && pass.steady_until > top.clock).then(|| {
            RepeatingPass {
                began,
                instructions: top.instructions - instructions,
                steady_until: pass.steady_until,
            }
        })
    }

    /// The machine has passed over the repeats of the latest pass, up to `clock`.
    #[inline]
    pub fn pass_over(&mut self, clock: Ticks, instructions: u64, log: &mut ActivityLog) {
        if let Some(top) = &mut self.top {
            log.add_cycles(self.waited.1, top.clock..clock, Some(top.pc));
            (top.clock, self.waited.0) = (clock, clock);
            top.instructions += instructions;
        }
    }
}
