//! Hints about the program's use of memory and the stack.
//!
//! Addresses that the monitor wants to see carry a mark, which sends their accesses the slow way.

use std::ops::Range;

use trap15_cpu::monitor::{Suspicion, SuspicionKind};
use trap15_cpu::mos6510::{Mnemonic, OPCODES, STACK_PAGE};
use trap15_machine::{Access, HintKind, Probes, Processor, Scene};

use crate::C64;
use crate::board::{Board, marks};

const STACK: Range<u32> = STACK_PAGE as u32..STACK_PAGE as u32 + 0x100;

/// The zero page that programs take for their own. The rest has values from the system.
const FREE_ZERO_PAGE: [Range<u32>; 3] = [0x02..0x2B, 0x39..0x8B, 0xFB..0x100];

impl Board {
    /// Shows the monitor an access to a marked address.
    #[cold]
    pub(crate) fn monitor_access(&mut self, address: u16, access: Access) {
        let (pc, bytes) = (u32::from(self.instruction), u32::from(address)..u32::from(address) + 1);
        let mnemonic = OPCODES[usize::from(self.memory(self.instruction))].mnemonic;
        let is_push = STACK.contains(&bytes.start)
            && matches!(mnemonic, Mnemonic::Jsr | Mnemonic::Pha | Mnemonic::Php);
        let Some(monitor) = &mut self.monitor else { return };
        let quietened = match access {
            // Many a counter is never set, because only its changes matter.
            Access::Read if matches!(mnemonic, Mnemonic::Inc | Mnemonic::Dec) => None,
            Access::Read => monitor.read(pc, bytes),
            Access::Write if is_push => monitor.push(pc, bytes),
            Access::Write => monitor.write(pc, bytes),
        };
        let is_stack_full = || monitor.quiet(STACK.start + 0x10).push;
        if is_push && address == STACK_PAGE && is_stack_full() {
            self.hints.raise(HintKind::StackOverflow, pc, || {
                "The stack is full, and will wrap round over its oldest bytes. Something is pushed \
                 and never pulled, or a subroutine calls itself without end."
                    .into()
            });
        }
        if monitor.has_suspicions() || self.hints.wants_stop() {
            self.deadline = 0;
        }
        self.mark_monitored(quietened.unwrap_or_default());
    }

    fn mark_monitored(&mut self, addresses: Range<u32>) {
        let Some(monitor) = &self.monitor else { return };
        for address in addresses {
            let quiet = monitor.quiet(address);
            let is_write_quiet = if STACK.contains(&address) { quiet.push } else { quiet.write };
            let wanted = if quiet.read { 0 } else { marks::MONITOR_READ }
                | if is_write_quiet { 0 } else { marks::MONITOR_WRITE };
            let address = address as u16;
            self.marks.clear(address..=address, marks::MONITOR_READ | marks::MONITOR_WRITE);
            self.marks.set(address..=address, wanted);
        }
    }
}

impl C64 {
    pub(crate) fn set_hint_probes(&mut self, probes: &Probes) {
        let board = &mut self.board;
        board.hints.set_probes(probes);
        if !board.hints.needs_new_monitor(board.monitor.as_ref()) {
            return;
        }
        let has_run = self.state.instructions > 0;
        let mut monitor = board.hints.monitor(board.monitor.take(), Processor::Mos6510, has_run);
        // A forgotten # always leads to the zero page. Elsewhere, loaders and ROMs abound.
        for address in 0..=u16::MAX {
            if !FREE_ZERO_PAGE.iter().any(|free| free.contains(&address.into())) {
                monitor.mark_written(address.into()..u32::from(address) + 1);
            }
            if monitor.is_code(address.into()) {
                board.marks.clear(address..=address, marks::NOT_CODE);
            } else {
                board.marks.set(address..=address, marks::NOT_CODE);
            }
        }
        board.monitor = Some(monitor);
        board.mark_monitored(0..0x1_0000);
    }

    /// Looks at the instruction just run, and at where it has led.
    #[inline]
    pub(crate) fn review_suspicions(&mut self) {
        let Self { board, state, .. } = self;
        let Some(monitor) = &mut board.monitor else { return };
        let pc = state.cpu.pc;
        monitor.arrive(board.instruction.into(), pc.into());
        board.marks.clear(pc..=pc, marks::NOT_CODE);
        for suspicion in monitor.take_suspicions() {
            self.review(suspicion);
        }
        let board = &mut self.board;
        board.observer.hit = board.observer.hit.take().or(board.hints.take_stop());
    }

    #[cold]
    fn review(&mut self, suspicion: Suspicion) {
        let mut hints = std::mem::take(&mut self.board.hints);
        let (board, cpu) = (&self.board, &self.state.cpu);
        // A store under a chip's register does not reach the code there.
        let is_hidden = suspicion.kind == SuspicionKind::StoreIntoCode
            && marks::CHIP_ADDRESSES.contains(&(suspicion.address as u16));
        if let Some(monitor) = board.monitor.as_ref().filter(|_| !is_hidden) {
            let scene = Scene {
                processor: Processor::Mos6510,
                monitor,
                pc: cpu.pc.into(),
                stack: u32::from(STACK_PAGE | u16::from(cpu.sp)) + 1,
                peek: &|address| board.memory(address as u16),
                is_provided: &|address| board.is_rom(address as u16),
            };
            hints.review(suspicion, &scene);
        }
        self.board.hints = hints;
    }
}
