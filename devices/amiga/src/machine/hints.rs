//! Hints about the program's use of memory and the stack. Those about the chips are the board's.

use std::ops::Range;

use trap15_cpu::m68000::{Exit, Monitored};
use trap15_cpu::monitor::{Monitor, Suspicion, SuspicionKind};
use trap15_machine::{Processor, Scene};

use super::Amiga;
use crate::memory::{ADDRESS_MASK, Memory, ROM_START};

const VECTORS_END: u32 = 0x400;

/// The processor reads these between any two instructions, from the start.
const SYSTEM_INTERRUPT_VECTORS: Range<u32> = 0x68..0x70;

impl Amiga {
    pub(super) fn renew_monitor(&mut self, has_run: bool) {
        let hints = &self.board.hooks.hints;
        if hints.needs_new_monitor(self.monitor.as_ref()) {
            let mut monitor = hints.monitor(self.monitor.take(), Processor::M68000, has_run);
            monitor.mark_written(SYSTEM_INTERRUPT_VECTORS);
            self.monitor = Some(monitor);
            self.last_fetched = self.cpu.pc() & ADDRESS_MASK;
        }
    }

    /// Runs the processor, under the monitor if there is one.
    pub(super) fn run_monitored(&mut self, deadline: u64) -> Exit {
        let Self { cpu, board, breakpoints, .. } = self;
        let Some(monitor) = &mut self.monitor else {
            return cpu.run(&mut **board, deadline, breakpoints);
        };
        let mut bus = Monitored { bus: &mut **board, monitor, previous: &mut self.last_fetched };
        let exit = cpu.run(&mut bus, deadline, breakpoints);
        for suspicion in monitor.take_suspicions() {
            let memory = &board.memory;
            let scene = Scene {
                processor: Processor::M68000,
                monitor,
                pc: cpu.pc() & ADDRESS_MASK,
                stack: cpu.a(7),
                peek: &|address| memory.byte(address),
                is_provided: &|address| address >= ROM_START,
            };
            if suspicion.kind != SuspicionKind::UnwrittenRead
                || (scene.is_absolute(suspicion) && holds_nothing(suspicion, monitor, memory))
            {
                board.hooks.hints.review(suspicion, &scene);
            }
        }
        board.hooks.hit = board.hooks.hit.take().or(board.hooks.hints.take_stop());
        exit
    }
}

/// The loader, the system and DMA all store unseen, so only a place that none of them has a use
/// for counts as never written.
fn holds_nothing(
    Suspicion { pc, address, .. }: Suspicion,
    monitor: &Monitor,
    memory: &Memory,
) -> bool {
    if address < VECTORS_END {
        const MOVE_LONG: u16 = 2;
        let takes_vector =
            address.is_multiple_of(4) && (memory.word(pc) >> 12 == MOVE_LONG || address == 4);
        return !takes_vector;
    }
    memory.chip_addresses().contains(&address)
        && monitor.layout().part_at(address).is_none()
        && memory.long(address & !1) == 0
}
