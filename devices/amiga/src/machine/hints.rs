//! Hints about the program's use of memory and the stack. Those about the chips are the board's.

use std::ops::Range;

use trap15_cpu::layout::Section;
use trap15_cpu::m68000::{CheckedBus, Exit};
use trap15_cpu::memory_checker::{Finding, FindingKind, MemoryChecker};
use trap15_machine::{HintContext, HintKind, Processor};

use super::Amiga;
use crate::board::Board;
use crate::firmware::Firmware;
use crate::memory::{ADDRESS_MASK, AmigaMemory, ROM_START};

pub(super) const VECTORS_END: u32 = 0x400;

/// The processor reads these between any two instructions, from the start.
const SYSTEM_INTERRUPT_VECTORS: Range<u32> = 0x68..0x70;

impl Amiga {
    pub(super) fn renew_checker(&mut self, has_run: bool) {
        let hints = &self.board.hooks.hints;
        if hints.needs_new_checker(self.checker.as_ref()) {
            let mut checker = hints.checker(self.checker.take(), Processor::M68000, has_run);
            checker.mark_written(SYSTEM_INTERRUPT_VECTORS);
            self.checker = Some(checker);
            self.last_fetched = self.cpu.pc() & ADDRESS_MASK;
        }
    }

    /// Runs the processor, under the checker if there is one.
    pub(super) fn run_monitored(&mut self, deadline: u64) -> Exit {
        let Self { cpu, board, breakpoints, .. } = self;
        let Some(checker) = &mut self.checker else {
            return cpu.run(&mut **board, deadline, breakpoints);
        };
        let mut bus = CheckedBus { bus: &mut **board, checker, previous: &mut self.last_fetched };
        let exit = cpu.run(&mut bus, deadline, breakpoints);
        for finding in checker.take_findings() {
            let memory = &board.memory;
            let context = HintContext {
                processor: Processor::M68000,
                checker,
                pc: cpu.pc() & ADDRESS_MASK,
                stack: cpu.a(7),
                peek: &|address| memory.byte(address),
                is_provided: &|address| address >= ROM_START,
                patches_operands: true,
            };
            let is_suspect = match finding.kind {
                FindingKind::UnwrittenRead => {
                    context.is_absolute(finding) && holds_nothing(finding, checker, memory)
                }
                FindingKind::StorePastSection => !is_allocated(finding.address, checker, board),
                _ => true,
            };
            let is_use = matches!(finding.kind, FindingKind::UnwrittenRead | FindingKind::LeftCode);
            let is_peculiar = |firmware: &Firmware| firmware.is_peculiar(finding.address);
            if is_use
                && board.firmware.as_ref().is_some_and(is_peculiar)
                && context.is_absolute(finding)
            {
                board.hooks.hints.raise(HintKind::FirmwareAddress, finding.pc, || {
                    format!(
                        "${:X} belongs to the built-in firmware, and a real Amiga has something else \
                         there. Reach the system through ExecBase, at address 4.",
                        finding.address
                    )
                });
            } else if is_suspect {
                board.hooks.hints.review(finding, &context);
            }
        }
        board.hooks.hit = board.hooks.hit.take().or(board.hooks.hints.take_stop());
        exit
    }
}

/// The loader, the system and DMA all store unseen, so only a place that none of them has a use
/// for counts as never written.
fn holds_nothing(
    Finding { pc, address, .. }: Finding,
    checker: &MemoryChecker,
    memory: &AmigaMemory,
) -> bool {
    if address < VECTORS_END {
        const MOVE_LONG: u16 = 2;
        let takes_vector =
            address.is_multiple_of(4) && (memory.word(pc) >> 12 == MOVE_LONG || address == 4);
        return !takes_vector;
    }
    memory.chip_addresses().contains(&address)
        && checker.layout().part_at(address).is_none()
        && memory.long(address & !1) == 0
}

/// Whether the program may have got this memory from the system, and so be free to write there.
fn is_allocated(address: u32, checker: &MemoryChecker, board: &Board) -> bool {
    /// The size of a hunk's header, and of the blocks in which memory is given out.
    const BLOCK: u32 = 8;
    let is_in_hunk = |section: &Section| {
        let Range { start, end } = section.addresses;
        (start.saturating_sub(BLOCK)..end.next_multiple_of(BLOCK)).contains(&address)
    };
    let is_loaders = checker.layout().sections.iter().any(is_in_hunk)
        || board.firmware.as_ref().is_some_and(|firmware| firmware.was_loaded_into(address));
    !is_loaders && !board.free_memory().iter().any(|free| free.contains(&address))
}
