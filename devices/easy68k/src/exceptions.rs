//! What the machine does when the processor stops executing instructions: exceptions, interrupts, STOP and halting.

use trap15_cpu::m68000::{self, ADDRESS_MASK, Exception, Exit, Limit, StackedPc, Vector};
use trap15_machine::{Fault, NoteKind, Stop, Ticks};

use crate::fault;
use crate::state::{Easy68k, RunState};
use crate::time::{self, SECOND};

pub const SIMHALT: u32 = 0xFFFF_FFFF;
const STOP_CYCLES: u64 = 4;
/// While it is stopped, the processor counts cycles at 8 MHz.
const STOPPED_CYCLE: Ticks = SECOND / 8_000_000;
/// A sound that ends this soon after the program does is played out. Music is cut off.
const LONGEST_ENDING: Ticks = 5 * SECOND;

pub(crate) fn stopped_cycles(ticks: &std::ops::Range<Ticks>) -> u64 {
    ticks.end / STOPPED_CYCLE - ticks.start / STOPPED_CYCLE
}

impl Easy68k {
    pub(crate) fn handle_exit(&mut self, exit: Exit) -> Option<Stop> {
        if self.state.cpu.activity == m68000::Activity::Stopped
            && !matches!(exit, Exit::Exception(_))
        {
            self.stop();
        }
        match exit {
            Exit::Yield | Exit::Stopped => None,
            Exit::Breakpoint => Some(Stop::Breakpoint),
            Exit::Watch { pc, address, direction } => {
                Some(Stop::Watch { pc: pc & ADDRESS_MASK, address, access: direction.into() })
            }
            Exit::Exception(exception) => self.raise(exception),
            Exit::Halted => {
                self.fail(fault::double_fault(self.instruction_address(), self.state.cpu.ssp()))
            }
        }
    }

    fn raise(&mut self, exception: Exception) -> Option<Stop> {
        let vector = exception.vector;
        if vector == Vector::TRAP_15 {
            self.check_arguments(self.state.cpu.d(0) as u8);
            self.check_pointer(self.state.cpu.d(0) as u8);
        }
        if vector == Vector::TRAP_15
            && let Some(outcome) = self.serve_task()
        {
            return self.handle_task_result(outcome);
        }
        if vector == Vector::LINE_F
            && !self.state.simhalt_off
            && self.flat.long(exception.pc) == SIMHALT
        {
            return self.halt(4);
        }
        if let Some(level) = vector.interrupt_level() {
            return self.interrupt(level);
        }
        if !self.has_handler(vector) {
            self.state.cpu.dismiss_trace();
            return self.fail(self.explain(&exception));
        }
        self.enter_handler()
    }

    fn interrupt(&mut self, level: u8) -> Option<Stop> {
        let vector = Vector::autovector(level);
        let stop = if self.has_handler(vector) {
            if self.state.interrupts.timer_interval(level).is_some() {
                let now = self.moment();
                self.state.pacing.on_timed_wait(now);
            }
            self.state.activity = RunState::Running;
            self.enter_handler()
        } else {
            // A program may start its timer a moment before it sets the vector.
            let text = format!(
                "A level {level} interrupt was ignored, because the program has not stored a \
                 handler's address at ${:02X}.",
                vector.address()
            );
            self.note(NoteKind::Warning, text);
            self.state.clock += 1;
            None
        };
        self.state.interrupts.acknowledge(level);
        stop
    }

    fn enter_handler(&mut self) -> Option<Stop> {
        self.state.clock += self.state.pacing.ticks_for(1);
        let exit = self.flat.take_exception(&mut self.state.cpu, StackedPc::PastOpcode);
        self.handle_exit(exit).or_else(|| self.breakpoint())
    }

    pub(crate) fn fail(&mut self, fault: Fault) -> Option<Stop> {
        self.state.clock += 1;
        self.state.activity = RunState::Faulted(fault);
        None
    }

    /// Ends the program just past an instruction of this length, which is not counted.
    pub(crate) fn halt(&mut self, length: u32) -> Option<Stop> {
        let state = &mut self.state;
        let next = state.cpu.pc().wrapping_add(length);
        self.flat.jump(&mut state.cpu, next);
        state.clock += 1;
        let soon = state.clock + 1..state.clock + LONGEST_ENDING;
        let last_sound = self.mixer.endings().filter(|end| soon.contains(end)).max();
        state.activity = last_sound.map_or(RunState::Halted, |until| RunState::Ending { until });
        self.sample_hardware();
        None
    }

    /// STOP waits if an interrupt with a handler can arrive. Otherwise it is the program's end.
    fn stop(&mut self) {
        if self.handled_levels().next().is_some() {
            self.state.activity = RunState::Stopped;
        } else {
            let cpu = &mut self.state.cpu;
            cpu.activity = m68000::Activity::Running;
            cpu.instructions = cpu.instructions.saturating_sub(1);
            cpu.cycles = cpu.cycles.saturating_sub(STOP_CYCLES);
            self.halt(0);
        }
    }

    pub(crate) fn wait_in_stop(&mut self, deadline: Ticks, limit: Limit) -> Option<Stop> {
        if self.is_interrupt_due() {
            let limit = Limit { instructions: self.state.cpu.instructions + 1, cycles: u64::MAX };
            if let Exit::Exception(exception) = self.flat.run(&mut self.state.cpu, limit) {
                return self.raise(exception);
            }
        }
        let began = self.state.clock;
        let last_cycle =
            (began / STOPPED_CYCLE).saturating_add(limit.cycles - self.state.cpu.cycles);
        let deadline = deadline.min(last_cycle.saturating_mul(STOPPED_CYCLE));
        let stop = match self.state.interrupts.next_timer() {
            Some(due) if self.can_wake() || deadline < time::END => {
                self.pass_time(due, deadline);
                None
            }
            _ => self.await_event(deadline),
        };
        self.state.cpu.cycles += stopped_cycles(&(began..self.state.clock));
        stop
    }

    pub(crate) fn is_interrupt_due(&self) -> bool {
        self.state.interrupt_level > self.state.cpu.interrupt_mask().min(6)
    }

    /// Whether an interrupt will be taken with no help from the user.
    pub(crate) fn can_wake(&self) -> bool {
        let interrupts = &self.state.interrupts;
        self.handled_levels()
            .any(|level| interrupts.is_pending(level) || interrupts.timer_interval(level).is_some())
    }

    /// The levels that have a handler and are not masked.
    fn handled_levels(&self) -> impl Iterator<Item = u8> {
        let lowest = (self.state.cpu.interrupt_mask() + 1).min(7);
        (lowest..=7).filter(|&level| self.has_handler(Vector::autovector(level)))
    }
}
