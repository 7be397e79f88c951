//! Hints about the program's use of memory and the stack.
//!
//! Addresses that the checker wants to see carry a mark, which sends their accesses the slow way.

use std::ops::Range;

use trap15_cpu::memory_checker::{Finding, FindingKind};
use trap15_cpu::mos6510::{Mnemonic, OPCODES, STACK_PAGE};
use trap15_machine::{Access, HintContext, HintKind, Probes, Processor, Stop};

use crate::C64;
use crate::board::{Board, marks};
use crate::firmware::{self, BuiltIn};

const STACK: Range<u32> = STACK_PAGE as u32..STACK_PAGE as u32 + 0x100;

/// The zero page that programs take for their own. The rest has values from the system.
const FREE_ZERO_PAGE: [Range<u32>; 4] = [0x02..0x2B, 0x39..0x7A, 0x7C..0x8B, 0xFB..0x100];
/// BASIC's routines CHRGET and CHRGOT, in the zero page.
const TEXT_READERS: [u32; 2] = [0x73, 0x79];

/// Whether the built-in ROMs hold something other than Commodore's at this address.
fn is_our_own(address: u16) -> bool {
    (firmware::BASIC.contains(&address) || firmware::KERNAL.contains(&address))
        && !BuiltIn::is_like_the_original(address)
}

impl Board {
    /// Shows the checker an access to a marked address.
    #[cold]
    pub(crate) fn checker_access(&mut self, address: u16, access: Access) {
        if self.is_cartridge(address) {
            return;
        }
        let (pc, bytes) = (u32::from(self.instruction), u32::from(address)..u32::from(address) + 1);
        let mnemonic = OPCODES[usize::from(self.memory(self.instruction))].mnemonic;
        let is_push = STACK.contains(&bytes.start)
            && matches!(mnemonic, Mnemonic::Jsr | Mnemonic::Pha | Mnemonic::Php);
        let Some(checker) = &mut self.checker else { return };
        let cleared = match access {
            // Many a counter is never set, because only its changes matter.
            Access::Read if matches!(mnemonic, Mnemonic::Inc | Mnemonic::Dec) => None,
            Access::Read => checker.read(pc, bytes),
            Access::Write if is_push => checker.push(pc, bytes),
            Access::Write => checker.write(pc, bytes),
        };
        let is_stack_full = || checker.cleared(STACK.start + 0x10).push;
        if is_push && address == STACK_PAGE && is_stack_full() {
            self.hints.raise(HintKind::StackOverflow, pc, || {
                "The stack is full, and will wrap round over its oldest bytes. Something is pushed \
                 and never pulled, or a subroutine calls itself without end."
                    .into()
            });
        }
        if checker.has_findings() || self.hints.wants_stop() {
            self.deadline = 0;
        }
        self.mark_checked(cleared.unwrap_or_default());
    }

    fn mark_checked(&mut self, addresses: Range<u32>) {
        let Some(checker) = &self.checker else { return };
        for address in addresses {
            let cleared = checker.cleared(address);
            let is_write_cleared =
                if STACK.contains(&address) { cleared.push } else { cleared.write };
            let wanted = if cleared.read { 0 } else { marks::CHECK_READ }
                | if is_write_cleared { 0 } else { marks::CHECK_WRITE };
            let address = address as u16;
            self.marks.clear(address..=address, marks::CHECK_READ | marks::CHECK_WRITE);
            self.marks.set(address..=address, wanted);
        }
    }
}

impl C64 {
    pub(crate) fn set_hint_probes(&mut self, probes: &Probes) {
        let board = &mut self.board;
        board.hints.set_probes(probes);
        if !board.hints.needs_new_checker(board.checker.as_ref()) {
            return;
        }
        let has_run = self.state.instructions > 0;
        let mut checker = board.hints.checker(board.checker.take(), Processor::Mos6510, has_run);
        // A forgotten # always leads to the zero page. Elsewhere, loaders and ROMs abound.
        for address in 0..=u16::MAX {
            let is_free = FREE_ZERO_PAGE.iter().any(|free| free.contains(&address.into()));
            // A read of our own ROMs is worth a look too.
            let is_checked = is_free || (board.firmware.is_built_in && is_our_own(address));
            if !is_checked {
                checker.mark_written(address.into()..u32::from(address) + 1);
            }
            if checker.is_code(address.into()) {
                board.marks.clear(address..=address, marks::NOT_CODE);
            } else {
                board.marks.set(address..=address, marks::NOT_CODE);
            }
        }
        board.checker = Some(checker);
        board.mark_checked(0..0x1_0000);
    }

    /// Looks at the instruction just run, and at where it has led.
    #[inline]
    pub(crate) fn review_findings(&mut self) {
        let Self { board, state, .. } = self;
        let Some(checker) = &mut board.checker else { return };
        let pc = state.cpu.pc;
        checker.arrive(board.instruction.into(), pc.into());
        board.marks.clear(pc..=pc, marks::NOT_CODE);
        for finding in checker.take_findings() {
            self.review(finding);
        }
        let board = &mut self.board;
        let mut stop = board.hints.take_stop();
        if board.chips.cartridge.is_some() {
            // The hints know no banks, and by the time they are taken another may be selected.
            let (banks, first) = (board.banks(), board.output.notes.len());
            board.hints.take_notes(&mut board.output);
            let places = board.output.notes[first..].iter_mut().filter_map(|it| it.pc.as_mut());
            places.for_each(|pc| *pc = banks.resolve(*pc));
            if let Some(Stop::Hint { pc, .. }) = &mut stop {
                *pc = banks.resolve(*pc);
            }
        }
        board.observer.hit = board.observer.hit.take().or(stop);
    }

    #[cold]
    fn review(&mut self, finding: Finding) {
        let mut hints = std::mem::take(&mut self.board.hints);
        let (board, cpu) = (&self.board, &self.state.cpu);
        // A store under a chip's register does not reach the code there.
        let is_hidden = finding.kind == FindingKind::StoreIntoCode
            && marks::CHIP_ADDRESSES.contains(&(finding.address as u16));
        if let Some(checker) = board.checker.as_ref().filter(|_| !is_hidden) {
            let context = HintContext {
                processor: Processor::Mos6510,
                checker,
                pc: cpu.pc.into(),
                stack: u32::from(STACK_PAGE | u16::from(cpu.sp)) + 1,
                peek: &|address| board.memory(address as u16),
                is_provided: &|address| {
                    let is_call = finding.kind == FindingKind::LeftCode;
                    board.is_rom(address as u16)
                        || board.is_cartridge(address as u16)
                        || (is_call && TEXT_READERS.contains(&address))
                },
                patches_operands: true,
            };
            let address = finding.address as u16;
            if finding.kind != FindingKind::UnwrittenRead || !is_our_own(address) {
                hints.review(finding, &context);
            } else if board.is_rom(address) && context.is_absolute(finding) {
                hints.raise(HintKind::FirmwareAddress, finding.pc, || {
                    format!(
                        "This reads ${address:04X} in the built-in firmware, where a real C64's ROM has \
                         another value. To read the RAM there, switch the ROM out through $01."
                    )
                });
            }
        }
        self.board.hints = hints;
    }
}
