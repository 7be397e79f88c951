//! Where the processor's time goes: waiting loops, which are passed over, and cycles lost to the
//! VIC-II.

use trap15_cpu::mos6510::Cpu;
use trap15_machine::cia::register::INTERRUPT_CONTROL;
use trap15_machine::{ActivityKind, LoopTop};

use super::{Board, CIA_1, EXPANSION, SID};
use crate::cia;
use crate::vic::{BAD_CYCLES, Vic, registers};

/// The bytes that an interrupt pushes.
const INTERRUPT_FRAME: u8 = 3;

impl Board {
    /// The processor has jumped a short way back, after so many `instructions`. If it only waits,
    /// this passes over the repeats that nothing can disturb, and gives their instructions.
    #[inline(never)]
    pub fn close_loop(&mut self, cpu: Cpu, instructions: u64) -> u64 {
        let (clock, observer) = (self.chips.clock, &mut self.observer);
        let top =
            LoopTop { pc: cpu.pc.into(), depth: !cpu.sp, registers: cpu, clock, instructions };
        let Some(pass) = observer.loops.arrive(top, &mut observer.activity) else { return 0 };
        // A pass that could have taken an overdue interrupt would have looked, and been disturbed.
        let irq_due = if self.irq_due < pass.began { u64::MAX } else { self.irq_due };
        let end =
            pass.steady_until.min(self.deadline).min(self.stall_due).min(irq_due).min(self.nmi_due);
        let length = clock - pass.began;
        let repeats = end.saturating_sub(clock) / length;
        self.chips.clock += repeats * length;
        let passed_over = repeats * pass.instructions;
        observer.loops.pass_over(self.chips.clock, passed_over, &mut observer.activity);
        passed_over
    }

    /// The processor has entered a handler, where it has this stack pointer.
    #[cold]
    pub fn note_interrupt(&mut self, stack: u8) {
        let (depth, frame) =
            (!stack.wrapping_add(INTERRUPT_FRAME), self.standard.cycles_per_frame());
        self.observer.loops.note_interrupt(depth, self.chips.clock, frame);
    }

    #[inline]
    pub(super) fn note_chip_read(&mut self, address: u16) {
        let (loops, clock) = (&mut self.observer.loops, self.chips.clock);
        match (address, address as u8 % registers::COUNT) {
            (..SID, registers::CONTROL_1 | registers::RASTER) => {
                loops.note_poll(ActivityKind::Waiting);
                loops.steady_until(self.chips.vic.next_raster_change(clock));
            }
            (..SID, registers::INTERRUPT_FLAGS) => {
                loops.note_poll(ActivityKind::Waiting);
                loops.disturb();
            }
            (..SID, register) if !Vic::changes_by_itself(register) => {}
            (CIA_1..EXPANSION, register) => {
                if (cia::DIRECTION_B + 1..=INTERRUPT_CONTROL)
                    .contains(&(register % cia::REGISTER_COUNT))
                {
                    loops.note_poll(ActivityKind::Waiting);
                }
                loops.disturb();
            }
            _ => loops.disturb(),
        }
    }

    pub(super) fn note_chip_write(&mut self, address: u16) {
        // A loop that waits for a key chooses the keyboard's row in each pass.
        if (CIA_1..=CIA_1 + u16::from(cia::DIRECTION_B)).contains(&address) {
            self.observer.loops.note_write(address.into(), 0, 0);
        } else {
            self.observer.loops.note_action();
        }
    }

    /// The processor is held for so many cycles from now.
    #[cold]
    pub(super) fn log_stall(&mut self, cycles: u64) {
        let (start, log) = (self.chips.clock, &mut self.observer.activity);
        log.add_cycles(ActivityKind::Held, start..start + cycles, None);
        for clock in start..start + cycles {
            let is_bad = self.chips.vic.is_bad_line()
                && BAD_CYCLES.contains(&self.standard.position_at(clock).column);
            let kind = if is_bad { ActivityKind::BadLine } else { ActivityKind::Sprites };
            log.add_cycles(kind, clock..clock + 1, None);
        }
    }
}
