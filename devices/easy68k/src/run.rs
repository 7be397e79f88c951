//! Drives the processor and the clock.
//!
//! Every step costs at least one tick, even one that only begins to wait, so that an event's time
//! says whether it came before the step or after it.

use trap15_cpu::m68000::{self, ADDRESS_MASK, Exception, Exit, Limit, StackedPc, Vector};
use trap15_machine::{Access, Fault, NoteKind, Progress, Stop, Ticks, Until};

use crate::loops::{self, Loop};
use crate::state::{Activity, Easy68k, Wait};
use crate::tasks::{Outcome, Pause};
use crate::time::{self, FRAME, SECOND};
use crate::{fault, hardware, pane};

const SIMHALT: u32 = 0xFFFF_FFFF;
const STOP_CYCLES: u64 = 4;
/// While it is stopped, the processor counts cycles at 8 MHz.
const STOPPED_CYCLE: Ticks = SECOND / 8_000_000;

/// Instructions between two looks at what kind of loop the program is in.
const REVIEW_PERIOD: u64 = 16_384;

/// A sound that ends this soon after the program does is played out. Music is cut off.
const LONGEST_ENDING: Ticks = 5 * SECOND;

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
                Activity::Halted => return Stop::Halted,
                Activity::Faulted(fault) => return Stop::Fault(fault.clone()),
                Activity::InTask(Wait::Host) if self.reply.is_none() => self.retry_task(),
                _ if is_reached => return Stop::Reached,
                Activity::Running => self.execute(deadline, limit),
                &Activity::Resting { until } => self.rest(until, deadline),
                Activity::Stopped => self.stay_stopped(deadline, limit),
                &Activity::InTask(wait) => self.continue_task(wait, deadline),
                &Activity::Ending { until } => {
                    if self.pass_time(until, deadline) {
                        self.state.activity = Activity::Halted;
                    }
                    None
                }
            };
            self.catch_up();
            self.review_suspicions();
            let hint = self.hints.take_stop();
            let stop =
                if matches!(stop, None | Some(Stop::Breakpoint)) { hint.or(stop) } else { stop };
            match stop {
                Some(_)
                    if matches!(self.state.activity, Activity::Halted | Activity::Faulted(_)) => {}
                Some(stop) => return stop,
                None => {}
            }
        }
    }

    /// Does what has fallen due, so that the state at a tick is the same whether or not a run
    /// ended there.
    fn catch_up(&mut self) {
        self.state.interrupts.fire_timers(self.state.clock);
        self.update_interrupt_lines();
        if self.state.cpu.instructions >= self.state.next_review {
            self.state.next_review = self.state.cpu.instructions + REVIEW_PERIOD;
            self.review();
        }
    }

    /// Runs instructions and quick tasks until something else needs attention.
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
            match exit {
                // What comes after the limit is left for the next run, which raises it again.
                Exit::Exception(_)
                    if state.cpu.instructions >= limit.instructions
                        || state.cpu.cycles >= limit.cycles =>
                {
                    return None;
                }
                Exit::Exception(Exception { vector: Vector::TRAP_15, .. })
                    if self.serve_quick_task() =>
                {
                    if let Some(stop) = self.complete_task() {
                        return Some(stop);
                    }
                }
                exit => return self.after(exit),
            }
        }
    }

    fn after(&mut self, exit: Exit) -> Option<Stop> {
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
            self.review_arguments(self.state.cpu.d(0) as u8);
        }
        if vector == Vector::TRAP_15
            && let Some(outcome) = self.serve_task()
        {
            return self.conclude_task(outcome);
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
                self.state.pacing.waited(now);
            }
            self.state.activity = Activity::Running;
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
        self.after(exit).or_else(|| self.breakpoint())
    }

    fn breakpoint(&self) -> Option<Stop> {
        self.flat.is_breakpoint(self.instruction_address()).then_some(Stop::Breakpoint)
    }

    fn fail(&mut self, fault: Fault) -> Option<Stop> {
        self.state.clock += 1;
        self.state.activity = Activity::Faulted(fault);
        None
    }

    /// Ends the program just past an instruction of this length, which is not counted.
    fn halt(&mut self, length: u32) -> Option<Stop> {
        let state = &mut self.state;
        let next = state.cpu.pc().wrapping_add(length);
        self.flat.jump(&mut state.cpu, next);
        state.clock += 1;
        let soon = state.clock + 1..state.clock + LONGEST_ENDING;
        let last_sound = self.mixer.endings().filter(|end| soon.contains(end)).max();
        state.activity = last_sound.map_or(Activity::Halted, |until| Activity::Ending { until });
        self.review_hardware();
        None
    }

    /// STOP waits if an interrupt with a handler can arrive. Otherwise it is the program's end.
    fn stop(&mut self) {
        if self.handled_levels().next().is_some() {
            self.state.activity = Activity::Stopped;
        } else {
            let cpu = &mut self.state.cpu;
            cpu.activity = m68000::Activity::Running;
            cpu.instructions = cpu.instructions.saturating_sub(1);
            cpu.cycles = cpu.cycles.saturating_sub(STOP_CYCLES);
            self.halt(0);
        }
    }

    fn stay_stopped(&mut self, deadline: Ticks, limit: Limit) -> Option<Stop> {
        if self.is_interrupt_due() {
            let limit = Limit { instructions: self.state.cpu.instructions + 1, cycles: u64::MAX };
            if let Exit::Exception(exception) = self.flat.run(&mut self.state.cpu, limit) {
                return self.raise(exception);
            }
        }
        let before = self.state.clock / STOPPED_CYCLE;
        let last_cycle = before.saturating_add(limit.cycles - self.state.cpu.cycles);
        let deadline = deadline.min(last_cycle.saturating_mul(STOPPED_CYCLE));
        let stop = match self.state.interrupts.next_timer() {
            Some(due) if self.can_wake() || deadline < time::END => {
                self.pass_time(due, deadline);
                None
            }
            _ => self.await_event(deadline),
        };
        self.state.cpu.cycles += self.state.clock / STOPPED_CYCLE - before;
        stop
    }

    fn is_interrupt_due(&self) -> bool {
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

    /// Only an event can end this wait, so a run with no deadline ends after a frame of it.
    fn await_event(&mut self, deadline: Ticks) -> Option<Stop> {
        let end = if deadline == time::END { self.state.clock + FRAME } else { deadline };
        self.pass_time(end, deadline);
        Some(Stop::Reached)
    }

    /// Moves the clock towards `end`, and returns whether it got there.
    fn pass_time(&mut self, end: Ticks, deadline: Ticks) -> bool {
        self.state.clock = self.state.clock.max(end.min(deadline));
        self.state.clock >= end
    }

    fn rest(&mut self, until: Ticks, deadline: Ticks) -> Option<Stop> {
        let until = until.min(self.state.interrupts.next_timer().unwrap_or(until));
        if self.is_interrupt_due() || self.pass_time(until, deadline) {
            self.state.activity = Activity::Running;
        }
        None
    }

    fn continue_task(&mut self, wait: Wait, deadline: Ticks) -> Option<Stop> {
        match wait {
            Wait::Until(end) if self.state.clock >= end => {
                self.state.activity = Activity::Running;
                self.complete_task()
            }
            Wait::Until(end) => {
                self.pass_time(end, deadline);
                None
            }
            Wait::Character if !self.state.keyboard.has_character() => self.await_event(deadline),
            Wait::Character | Wait::CharacterIfAny | Wait::Host => self.retry_task(),
        }
    }

    fn retry_task(&mut self) -> Option<Stop> {
        let is_unanswered =
            self.state.activity == Activity::InTask(Wait::Host) && self.reply.is_none();
        match self.serve_task().unwrap_or(Ok(())) {
            // A task does nothing before it asks, so asking again takes no time.
            Err(Pause::Host(request)) if is_unanswered => Some(Stop::Host(*request)),
            outcome => self.conclude_task(outcome),
        }
    }

    fn conclude_task(&mut self, outcome: Outcome) -> Option<Stop> {
        let wants =
            |blocking| self.probes.character_requests.then_some(Stop::WantsCharacter { blocking });
        let (wait, stop) = match outcome {
            Ok(()) => {
                if let Activity::InTask(_) = self.state.activity {
                    self.state.activity = Activity::Running;
                }
                return self.complete_task();
            }
            Err(Pause::Halt) => return self.halt(2),
            Err(Pause::Fault(fault)) => return self.fail(*fault),
            Err(Pause::Until(end)) => (Wait::Until(end), None),
            Err(Pause::Character) => (Wait::Character, wants(true)),
            Err(Pause::CharacterIfAny) => (Wait::CharacterIfAny, wants(false)),
            Err(Pause::Host(request)) => (Wait::Host, Some(Stop::Host(*request))),
        };
        self.state.clock += 1;
        self.state.activity = Activity::InTask(wait);
        stop
    }

    #[inline]
    fn complete_task(&mut self) -> Option<Stop> {
        let pc = self.instruction_address();
        self.flat.skip(&mut self.state.cpu, 2);
        self.state.clock += self.state.pacing.ticks_for(1);
        if self.probes.watches.is_empty() {
            return self.breakpoint();
        }
        let drew = std::mem::take(&mut self.screen.canvas.touched_watched);
        let pixel = drew.then_some(Stop::Watch { pc, address: 0, access: Access::Write });
        self.watch_hit.take().or(pixel).or_else(|| self.breakpoint())
    }

    /// Tells the pacing what the program is doing between its tasks.
    fn review(&mut self) {
        let now = self.moment();
        self.state.pacing.review(now.instructions);
        self.review_hardware();
        if self.state.activity != Activity::Running {
            return;
        }
        match loops::recognise(&self.state.cpu, &self.flat) {
            Some(Loop::Idle) => {
                self.state.pacing.idled(now);
                // The loop still runs now and then, so that breakpoints and limits are met.
                self.state.activity = Activity::Resting { until: now.clock + FRAME };
            }
            Some(Loop::Delay) if self.state.has_run_task || self.state.hardware_shown.is_some() => {
                self.state.pacing.relied_on_speed(now);
            }
            Some(Loop::Delay) | None => {}
        }
    }

    fn review_hardware(&mut self) {
        let mut shown = [0; 17];
        self.flat.read(hardware::DIGITS, &mut shown);
        if shown == self.state.hardware_shown.unwrap_or([0xFF; 17]) {
            return;
        }
        // A large array may run across these addresses without meaning them.
        let beside = [hardware::DIGITS - 4, hardware::BUTTONS + 4];
        if beside.iter().all(|address| self.flat.long(*address) == u32::MAX) {
            if self.state.hardware_shown.replace(shown).is_none() {
                self.show_pane(pane::HARDWARE);
            }
            let now = self.moment();
            self.state.pacing.showed_frame(now);
        }
    }
}
