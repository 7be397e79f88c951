//! Loops in which the processor only waits. Their passes are timed against the chips' use of the
//! bus, but not run.

use trap15_cpu::m68000::{Cpu, Exception, Pins};
use trap15_machine::{ActivityKind, LoopTop, RepeatingPass, Ticks};

use super::Board;
use crate::agnus::Clock;
use crate::agnus::beam::{POSITION_LEAD, SHORT_LINE};
use crate::custom;
use crate::memory::Device;

/// With room for fewer repeats than this, rehearsing a pass would cost more than running them.
const FEWEST_REPEATS: u64 = 3;

/// When one pass of a loop wants the chip bus.
pub struct Rhythm {
    /// The slots from the start of the pass, or the slot that it last got, to the next it wants.
    gaps: Vec<Clock>,
    /// The same, to the end of the pass.
    rest: Clock,
    /// After this the loop may read other values, and take another path.
    steady_until: Ticks,
}

impl Board {
    /// See [`trap15_cpu::m68000::Bus::closes_loop`].
    #[inline]
    pub(super) fn close_loop(&mut self, pins: &mut Pins, cpu: &Cpu) -> u64 {
        let top = LoopTop {
            pc: cpu.pc() & crate::memory::ADDRESS_MASK,
            registers: (cpu.registers, cpu.sr()),
            clock: pins.cycles,
            instructions: cpu.instructions,
            depth: cpu.interrupt_mask(),
        };
        match self.hooks.loops.arrive(top, &mut self.hooks.activity) {
            Some(pass) => self.pass_over_repeats(pass, pins, cpu),
            None => {
                self.rhythm = None;
                0
            }
        }
    }

    /// Goes as far as the chips are quiet. The run is left at least one instruction, which samples
    /// the interrupt lines as the last one passed over would have.
    #[inline(never)]
    fn pass_over_repeats(&mut self, pass: RepeatingPass, pins: &mut Pins, cpu: &Cpu) -> u64 {
        let end = self.quiet_until.min(pass.steady_until.min(pins.deadline) / 2);
        let mut now = pins.cycles / 2;
        self.rhythm.take_if(|rhythm| rhythm.steady_until != pass.steady_until);
        if self.rhythm.is_none() && now + FEWEST_REPEATS * (now - pass.began / 2) < end {
            self.rhythm = self.rehearse(cpu, pass);
        }
        let Some(rhythm) = &self.rhythm else { return 0 };
        let mut instructions = 0;
        while let Some(next) = self.end_of_pass(rhythm, now, end) {
            (now, instructions) = (next, instructions + pass.instructions);
        }
        pins.cycles = 2 * now;
        self.hooks.loops.pass_over(pins.cycles, instructions, &mut self.hooks.activity);
        instructions
    }

    /// When a pass that begins at `start` ends, if that is before `limit`.
    #[inline]
    fn end_of_pass(&self, rhythm: &Rhythm, start: Clock, limit: Clock) -> Option<Clock> {
        let (beam, plan) = (&self.chips.beam, &self.plans.current);
        let last_slot = rhythm.gaps.iter().try_fold(start, |slot, gap| {
            let wanted = Some(slot + gap).filter(|&wanted| wanted < limit)?;
            Some(beam.line_start + Clock::from(plan.next_free(beam.column(wanted))))
        })?;
        Some(last_slot + rhythm.rest).filter(|&end| end < limit)
    }

    fn rehearse(&self, cpu: &Cpu, pass: RepeatingPass) -> Option<Rhythm> {
        let rehearsal = cpu.rehearse_loop(pass.instructions, &|address| self.peek_word(address))?;
        let on_chip_bus = |&&(_, address): &&(u64, u32)| {
            matches!(self.memory.locate(address).0, Device::SharedRam | Device::Custom)
        };
        let mut last = 0;
        let slots = rehearsal.reads.iter().filter(on_chip_bus).map(|(cycles, _)| cycles / 2 + 1);
        let gaps = slots.map(|slot| slot - std::mem::replace(&mut last, slot)).collect();
        Some(Rhythm { gaps, rest: rehearsal.cycles / 2 - last, steady_until: pass.steady_until })
    }

    pub(super) fn note_exception(&mut self, exception: &Exception) {
        self.hooks.note_reached(exception.pc);
        self.hooks.loops.disturb();
        if let Some(level) = exception.vector.interrupt_level() {
            let frame = 2 * Clock::from(SHORT_LINE) * Clock::from(self.chips.beam.lines());
            self.hooks.loops.note_interrupt(level - 1, 2 * self.chips.now, frame);
        }
    }

    /// The processor reads this custom register, or with `is_high_byte` only that much of it.
    #[inline]
    pub(super) fn note_register_read(&mut self, offset: u16, is_high_byte: bool) {
        let loops = &mut self.hooks.loops;
        match offset {
            custom::DMACONR => loops.note_poll(ActivityKind::AwaitingBlitter),
            custom::VPOSR
            | custom::VHPOSR
            | custom::INTREQR
            | custom::DSKBYTR
            | custom::SERDATR => loops.note_poll(ActivityKind::Waiting),
            _ => {}
        }
        let line_changes = self.chips.beam.line_end() - Clock::from(POSITION_LEAD);
        loops.steady_until(
            2 * match offset {
                custom::VPOSR => line_changes.min(self.quiet_until),
                custom::VHPOSR if is_high_byte => line_changes.min(self.quiet_until),
                custom::INTREQR | custom::JOY0DAT | custom::JOY1DAT | custom::POTGOR => {
                    self.quiet_until
                }
                _ => 0,
            },
        );
    }
}
