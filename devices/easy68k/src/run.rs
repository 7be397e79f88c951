//! Drives the processor and the clock.
//!
//! Every step costs at least one tick, even one that only begins to wait, so that an event's time
//! says whether it came before the step or after it.

use trap15_cpu::m68000::{Exception, Exit, Limit, Vector};
use trap15_machine::{Activity, ActivityKind, Progress, Stop, Ticks, Until};

use crate::exceptions::stopped_cycles;
use crate::state::{Easy68k, RunState, Wait};
use crate::time::{self, FRAME};

/// Instructions between two samples of what the program is doing.
const SAMPLE_PERIOD: u64 = 16_384;

impl Easy68k {
    pub(crate) fn totals(&self) -> Progress {
        let (clock, cpu) = (self.state.clock, &self.state.cpu);
        Progress {
            clock,
            instructions: cpu.instructions,
            cycles: cpu.cycles,
            frames: clock / FRAME,
        }
    }

    pub(crate) fn run_until(&mut self, until: Until) -> Stop {
        let deadline = until.clock.min(until.frames.saturating_mul(FRAME)).min(time::END);
        let limit = Limit { instructions: until.instructions, cycles: until.cycles };
        loop {
            let cpu = &self.state.cpu;
            let is_reached = self.state.clock >= deadline
                || cpu.instructions >= limit.instructions
                || cpu.cycles >= limit.cycles;
            let stop = match &self.state.activity {
                RunState::Halted => return Stop::Halted,
                RunState::Faulted(fault) => return Stop::Fault(fault.clone()),
                RunState::InTask(Wait::Host) if self.reply.is_none() => self.retry_task(),
                _ if is_reached => return Stop::Reached,
                RunState::Running => self.execute(deadline, limit),
                &RunState::Resting { until } => self.skip_time(until, deadline),
                RunState::Stopped => self.wait_in_stop(deadline, limit),
                &RunState::InTask(wait) => self.continue_task(wait, deadline),
                &RunState::Ending { until } => {
                    if self.pass_time(until, deadline) {
                        self.state.activity = RunState::Halted;
                    }
                    None
                }
            };
            self.run_due_work();
            self.review_findings();
            let hint = self.hints.take_stop();
            let stop =
                if matches!(stop, None | Some(Stop::Breakpoint)) { hint.or(stop) } else { stop };
            match stop {
                Some(_)
                    if matches!(self.state.activity, RunState::Halted | RunState::Faulted(_)) => {}
                Some(stop) => return stop,
                None => {}
            }
        }
    }

    /// Fires timers and samples the program. This follows every step, so that the state at a tick
    /// is the same whether or not a run ended there.
    fn run_due_work(&mut self) {
        self.state.interrupts.fire_timers(self.state.clock);
        self.update_interrupt_lines();
        if self.state.cpu.instructions >= self.state.next_review {
            self.state.next_review = self.state.cpu.instructions + SAMPLE_PERIOD;
            self.sample();
        }
    }

    /// Runs instructions, and the tasks that draw pixels and shapes, until something else needs attention.
    fn execute(&mut self, deadline: Ticks, limit: Limit) -> Option<Stop> {
        let deadline = deadline.min(self.state.interrupts.next_timer().unwrap_or(deadline));
        let last = limit.instructions.min(self.state.next_review);
        loop {
            let state = &mut self.state;
            let before = state.cpu.instructions;
            let allowed = state.pacing.instructions_in(deadline.saturating_sub(state.clock));
            let limit = Limit { instructions: last.min(before + allowed), ..limit };
            if before >= limit.instructions || state.cpu.cycles >= limit.cycles {
                return None;
            }
            let exit = self.flat.run(&mut state.cpu, limit);
            state.clock += state.pacing.ticks_for(state.cpu.instructions - before);
            if state.cpu.instructions > before
                && let Some(fault) = self.stray_jump()
            {
                return self.fail(fault);
            }
            let state = &self.state;
            match exit {
                // An exception just past the limit is left for the next run, which raises it again.
                Exit::Exception(_)
                    if state.cpu.instructions >= limit.instructions
                        || state.cpu.cycles >= limit.cycles =>
                {
                    return None;
                }
                Exit::Exception(Exception { vector: Vector::TRAP_15, .. })
                    if self.serve_pixel_task() =>
                {
                    if let Some(stop) = self.complete_task() {
                        return Some(stop);
                    }
                }
                Exit::Exception(Exception { vector: Vector::TRAP_15, .. })
                    if self.asks_for_shape() =>
                {
                    let stop = self.handle_exit(exit);
                    if stop.is_some() || self.hints.wants_stop() {
                        return stop;
                    }
                }
                exit => return self.handle_exit(exit),
            }
        }
    }

    pub(crate) fn breakpoint(&self) -> Option<Stop> {
        self.flat.is_breakpoint(self.instruction_address()).then_some(Stop::Breakpoint)
    }

    /// Waits for the user. A run with no deadline would never return, so it ends after a frame.
    pub(crate) fn await_event(&mut self, deadline: Ticks) -> Option<Stop> {
        let end = if deadline == time::END { self.state.clock + FRAME } else { deadline };
        self.pass_time(end, deadline);
        Some(Stop::Reached)
    }

    /// Moves the clock towards `end`, and returns whether it got there.
    pub(crate) fn pass_time(&mut self, end: Ticks, deadline: Ticks) -> bool {
        let elapsed = end.min(deadline).saturating_sub(self.state.clock);
        let ticks = self.state.clock..self.state.clock + elapsed;
        // Only a stopped processor counts the cycles that it waits.
        let is_stopped = self.state.activity == RunState::Stopped;
        let cycles = if is_stopped { stopped_cycles(&ticks) } else { 0 };
        let source = Some(self.instruction_address());
        self.waits.add(Activity { kind: ActivityKind::Waiting, ticks, cycles, source });
        self.state.clock += elapsed;
        self.state.pacing.on_idle_time(elapsed);
        self.state.clock >= end
    }

    fn skip_time(&mut self, until: Ticks, deadline: Ticks) -> Option<Stop> {
        let until = until.min(self.state.interrupts.next_timer().unwrap_or(until));
        if self.is_interrupt_due() || self.pass_time(until, deadline) {
            self.state.activity = RunState::Running;
        }
        None
    }
}
