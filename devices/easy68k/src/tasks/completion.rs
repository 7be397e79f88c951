//! Takes a task from its first try to its end, through whatever it has to wait for.

use trap15_machine::{Access, Stop, Ticks};

use super::arguments::{Pause, TaskResult};
use crate::state::{Easy68k, RunState, Wait};

impl Easy68k {
    pub(crate) fn continue_task(&mut self, wait: Wait, deadline: Ticks) -> Option<Stop> {
        match wait {
            Wait::Until(end) if self.state.clock >= end => {
                self.state.activity = RunState::Running;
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

    pub(crate) fn retry_task(&mut self) -> Option<Stop> {
        let is_unanswered =
            self.state.activity == RunState::InTask(Wait::Host) && self.reply.is_none();
        match self.serve_task().unwrap_or(Ok(())) {
            // The host has not answered yet. Repeating the request must not advance the clock.
            Err(Pause::Host(request)) if is_unanswered => Some(Stop::Host(*request)),
            outcome => self.handle_task_result(outcome),
        }
    }

    pub(crate) fn handle_task_result(&mut self, outcome: TaskResult) -> Option<Stop> {
        let wants =
            |blocking| self.probes.character_requests.then_some(Stop::WantsCharacter { blocking });
        let (wait, stop) = match outcome {
            Ok(()) => {
                if let RunState::InTask(_) = self.state.activity {
                    self.state.activity = RunState::Running;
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
        self.state.activity = RunState::InTask(wait);
        stop
    }

    #[inline]
    pub(crate) fn complete_task(&mut self) -> Option<Stop> {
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
}
