//! The 68000 on 16 MB of plain memory with no wait states.
//!
//! Most instructions run predecoded (`chain`). The rest go to the exact engine, one at a time,
//! with memory as its bus (`slow_path`). Both give the same state and cycles.

mod arena;
mod attempt;
mod chain;
mod memory;
mod operands;
mod rules;
mod slots;
mod slow_path;
#[cfg(not(threaded_by_jumps))]
mod switched;
#[cfg(threaded_by_jumps)]
mod threaded;

use std::ops::{Range, RangeInclusive};

use memory::{BLANK, FlatMemory};
pub use memory::{PAGE_COUNT, PAGE_SIZE};
use rules::AccessOutcome;
pub use rules::Region;
use slots::CodeAddress;
use slow_path::SlowPathBus;
#[cfg(not(threaded_by_jumps))]
use switched as dispatch;
#[cfg(threaded_by_jumps)]
use threaded as dispatch;

use super::exact::Engine;
use super::state::TRACE;
use super::{
    ADDRESS_MASK, Activity, Breakpoints, Cpu, Direction, Exception, Exit, StackedPc, Vector,
    VectorSet, checked_bus,
};
use crate::footprint::Footprint;
use crate::memory_checker::{Finding, MemoryChecker};

/// A run ends at the first instruction boundary at which either total of the [`Cpu`] is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub instructions: u64,
    pub cycles: u64,
}

impl Limit {
    /// How many instructions can run with no risk of passing the end.
    #[inline]
    fn safe_instructions(self, cpu: &Cpu) -> u64 {
        let by_cycles = self.cycles.saturating_sub(cpu.cycles).div_ceil(chain::SLOWEST_INSTRUCTION);
        self.instructions.saturating_sub(cpu.instructions).min(by_cycles)
    }
}

/// Memory, and the engine that runs a [`Cpu`] on it. Addresses wrap at 24 bits.
///
/// Its state is the bytes and [`Self::stored_vectors`]; all else is a setting or a cache.
pub struct Flat {
    memory: FlatMemory,
    breakpoints: Breakpoints,
    previous_pc: Option<u32>,
}

impl Default for Flat {
    /// Every byte is `$FF`. Pages cost time and memory only once they are touched.
    fn default() -> Self {
        Self { memory: FlatMemory::new(), breakpoints: Breakpoints::default(), previous_pc: None }
    }
}

#[inline]
fn wrap(address: u32) -> usize {
    (address & ADDRESS_MASK) as usize
}

/// Cuts `length` bytes at `address` into the parts within one page: address, and place in the bytes.
#[inline]
fn page_parts(address: u32, length: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = wrap(address.wrapping_add(done as u32));
        let part = done..length.min(done + PAGE_SIZE - start % PAGE_SIZE);
        done = part.end;
        (!part.is_empty()).then_some((start, part))
    })
}

impl Flat {
    /// Runs until the limit or another [`Exit`]. Every exception, interrupts included, ends the
    /// run before it is taken, having cost no cycles. A stopped processor returns at once.
    pub fn run(&mut self, cpu: &mut Cpu, limit: Limit) -> Exit {
        loop {
            self.memory.track_arrival(wrap(cpu.pc));
            let instructions = limit.safe_instructions(cpu);
            if instructions == 0 || self.checker().is_some_and(MemoryChecker::has_findings) {
                return Exit::Yield;
            }
            if cpu.is_idle(&cpu.interrupt) {
                return if cpu.activity == Activity::Halted { Exit::Halted } else { Exit::Stopped };
            }
            let mut last = None;
            if self.can_run_predecoded(cpu) {
                last = chain::run(cpu, &mut self.memory.arena, instructions);
                self.previous_pc = None;
                self.jump(cpu, cpu.pc);
                if last.is_none() && cpu.queue[0] & 0xFFF0 == 0x4E40 {
                    // A game makes millions of traps a second, and they have nothing to undo.
                    let (pc, opcode) = (cpu.pc, cpu.queue[0]);
                    let vector = Vector::trap(opcode as u8);
                    return Exit::Exception(Exception { vector, pc, opcode, access: None });
                }
            }
            if let Some(last) = last {
                self.arrive(last, cpu);
            } else if let Some(exit) = self.step(cpu, None) {
                return exit;
            }
            if self.is_at_breakpoint(cpu) {
                return Exit::Breakpoint;
            }
        }
    }

    /// Takes the exception that [`Self::run`] has just returned, and ends before the handler's
    /// first instruction. Interrupts are autovectored. A bus or address error on the way is
    /// taken too, and a second one gives [`Exit::Halted`].
    pub fn take_exception(&mut self, cpu: &mut Cpu, stacked_pc: StackedPc) -> Exit {
        self.step(cpu, Some(stacked_pc)).unwrap_or_else(|| self.yield_or_break(cpu))
    }

    /// Where the last instruction to run lies. It is known when a run has ended at a limit or on
    /// reaching blank memory, but not after most other exceptions.
    #[inline]
    pub fn previous_pc(&self) -> Option<u32> {
        self.previous_pc
    }

    #[inline]
    fn arrive(&mut self, from: u32, cpu: &Cpu) {
        self.previous_pc = Some(from & ADDRESS_MASK);
        if let Some(checker) = &mut self.memory.checker {
            checker.arrive(from & ADDRESS_MASK, cpu.pc & ADDRESS_MASK);
        }
    }

    #[inline]
    fn is_at_breakpoint(&self, cpu: &Cpu) -> bool {
        self.breakpoints.contains(cpu.pc) && cpu.activity == Activity::Running
    }

    fn yield_or_break(&self, cpu: &Cpu) -> Exit {
        if self.is_at_breakpoint(cpu) { Exit::Breakpoint } else { Exit::Yield }
    }

    /// Predecodes the next instruction if need be.
    #[inline]
    fn can_run_predecoded(&mut self, cpu: &Cpu) -> bool {
        let address = wrap(cpu.pc);
        !cpu.is_diverted(&cpu.interrupt)
            && cpu.system & TRACE == 0
            && self.memory.access_log.is_none()
            && cpu.queue == [0, 2].map(|offset| self.memory.word(wrap(cpu.pc.wrapping_add(offset))))
            && (self.memory.arena.slots.get(CodeAddress::containing(address)).handler.is_some()
                || (!self.breakpoints.contains(cpu.pc)
                    && self.may_execute(cpu.pc, false)
                    && self.memory.predecode(address)))
    }

    /// Only an opcode's address counts, so that code can end where an invalid range begins.
    fn may_execute(&self, pc: u32, is_supervisor: bool) -> bool {
        let rules = self.memory.rules();
        rules.outcome(pc & ADDRESS_MASK, Direction::Read, is_supervisor) == AccessOutcome::Allowed
    }

    /// One step of the exact engine, which takes exceptions only if told how.
    #[inline(never)]
    fn step(&mut self, cpu: &mut Cpu, taking: Option<StackedPc>) -> Option<Exit> {
        let (before, vectors) = (cpu.clone(), self.memory.stored_vectors());
        let can_fetch =
            cpu.is_diverted(&cpu.interrupt) || self.may_execute(cpu.pc, cpu.is_supervisor());
        let mut bus =
            SlowPathBus { memory: &mut self.memory, intercepts: taking.is_none(), watch: None };
        let mut engine = Engine::new(cpu, &mut bus, 0);
        engine.stacked_pc = taking.unwrap_or(StackedPc::Exact);
        let result = if can_fetch { engine.step() } else { engine.refuse_fetch(Vector::BUS_ERROR) };
        engine.finish();
        let watch = bus.watch;
        // Predecoded instructions do not note when they sample the interrupt lines.
        cpu.interrupt.sampled_at = before.interrupt.sampled_at;
        if let Err(exception) = result {
            *cpu = before;
            if let Some(checker) = &mut self.memory.checker {
                checked_bus::report_exception(checker, &exception);
            }
            return Some(Exit::Exception(exception));
        }
        if attempt::ignores_next_word(cpu.queue[0]) {
            cpu.queue[1] = self.memory.word(wrap(cpu.pc.wrapping_add(2) & !1));
        }
        match cpu.activity {
            Activity::Halted => return Some(Exit::Halted),
            Activity::Stopped => self.jump(cpu, cpu.pc),
            Activity::Running => self.arrive(before.pc, cpu),
        }
        watch
            .or_else(|| (self.memory.stored_vectors() != vectors).then(|| self.yield_or_break(cpu)))
    }

    /// As [`Cpu::complete_instruction`], for an instruction `length` bytes long.
    #[inline]
    pub fn skip(&mut self, cpu: &mut Cpu, length: u32) {
        let pc = cpu.pc;
        cpu.complete_instruction(pc.wrapping_add(length), |at| self.memory.word(wrap(at)));
        self.arrive(pc, cpu);
    }

    /// As [`Cpu::set_pc`].
    #[inline]
    pub fn jump(&self, cpu: &mut Cpu, pc: u32) {
        cpu.set_pc(pc, |address| self.memory.word(wrap(address)));
    }

    /// As [`Cpu::reset`].
    pub fn reset(&mut self, cpu: &mut Cpu) {
        cpu.reset(&mut SlowPathBus { memory: &mut self.memory, intercepts: false, watch: None });
    }

    /// Reads for the host: regions and watches do not apply.
    pub fn read(&self, address: u32, bytes: &mut [u8]) {
        for (address, part) in page_parts(address, bytes.len()) {
            let part = &mut bytes[part];
            match self.page(address / PAGE_SIZE) {
                Some(page) => part.copy_from_slice(&page[address % PAGE_SIZE..][..part.len()]),
                None => part.fill(BLANK),
            }
        }
    }

    #[inline]
    pub fn byte(&self, address: u32) -> u8 {
        self.memory.byte(wrap(address))
    }

    #[inline]
    pub fn word(&self, address: u32) -> u16 {
        u16::from_be_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }

    #[inline]
    pub fn long(&self, address: u32) -> u32 {
        u32::from(self.word(address)) << 16 | u32::from(self.word(address.wrapping_add(2)))
    }

    /// Writes for the host: regions and watches do not apply, and no vector counts as stored.
    /// The processor's prefetch queue is left alone; [`Self::jump`] refills it.
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        for (address, part) in page_parts(address, bytes.len()) {
            if let Some(checker) = &mut self.memory.checker {
                let written = address as u32..(address + part.len()) as u32;
                if checker.cleared_in(address..address + part.len()).any(|cleared| !cleared.read) {
                    checker.mark_written(written.clone());
                    self.memory.review_permits(written);
                }
            }
            self.memory.write(address, &bytes[part]);
        }
    }

    /// The page at `index`, or `None` if it is untouched and so all `$FF`.
    #[inline]
    pub fn page(&self, index: usize) -> Option<&[u8]> {
        self.memory.page(index)
    }

    /// Replaces the page at `index` with [`PAGE_SIZE`] bytes of a snapshot. Cheap if they are equal.
    pub fn restore_page(&mut self, index: usize, bytes: &[u8]) {
        static BLANK_PAGE: [u8; PAGE_SIZE] = [BLANK; PAGE_SIZE];
        if self.page(index).unwrap_or(&BLANK_PAGE) != bytes {
            self.memory.write(index * PAGE_SIZE, &bytes[..PAGE_SIZE]);
        }
    }

    /// The indexes of the pages that may have changed since the last call, by any means.
    pub fn take_dirty_pages(&mut self) -> Vec<usize> {
        self.memory.take_dirty_pages()
    }

    /// What has been written and reached since the last call. The first gives nothing, and until
    /// then nothing is tracked.
    pub fn take_footprint(&mut self, cpu: &Cpu) -> Option<Footprint> {
        self.memory.track_arrival(wrap(cpu.pc));
        let footprint = self.memory.take_footprint();
        self.memory.track_arrival(wrap(cpu.pc));
        footprint
    }

    /// Adds to the footprint the bytes that the host is about to write for the program.
    pub fn track_write(&mut self, address: u32, length: usize) {
        for (address, part) in page_parts(address, length) {
            self.memory.track_write(address..address + part.len());
        }
    }

    /// Starts or ends a log of the program's accesses to data. A run is slow while there is one.
    pub fn log_accesses(&mut self, is_on: bool) {
        self.memory.access_log = is_on.then(Vec::new);
    }

    pub fn take_accesses(&mut self) -> Vec<(Range<u32>, Direction)> {
        self.memory.access_log.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The vectors to which the program has stored. A run yields after each that is new.
    #[inline]
    pub fn stored_vectors(&self) -> VectorSet {
        self.memory.stored_vectors()
    }

    pub fn set_stored_vectors(&mut self, vectors: VectorSet) {
        if vectors != self.stored_vectors() {
            self.memory.set_stored_vectors(vectors);
        }
    }

    /// Replaces the memory map. The rules of overlapping ranges add up.
    pub fn set_regions(&mut self, regions: &[(RangeInclusive<u32>, Region)]) {
        if regions != self.memory.rules().regions {
            self.memory.change_rules(|rules| rules.regions = regions.to_vec());
            self.memory.forget_all_instructions();
        }
    }

    /// Replaces the ranges in which a data access ends the run with [`Exit::Watch`].
    pub fn set_watches(&mut self, watches: &[(RangeInclusive<u32>, Direction)]) {
        if watches != self.memory.rules().watches {
            self.memory.change_rules(|rules| rules.watches = watches.to_vec());
        }
    }

    /// From now on a run yields as long as the checker has findings. Host writes count as stores.
    pub fn set_checker(&mut self, checker: MemoryChecker) {
        self.memory.checker = Some(checker);
        self.memory.forget_all_permits();
        self.memory.forget_all_instructions();
    }

    /// Takes the checker out, to change it.
    pub fn take_checker(&mut self) -> Option<MemoryChecker> {
        self.memory.forget_all_permits();
        self.memory.checker.take()
    }

    #[inline]
    pub fn checker(&self) -> Option<&MemoryChecker> {
        self.memory.checker.as_ref()
    }

    pub fn take_findings(&mut self) -> Vec<Finding> {
        self.memory.checker.as_mut().map(MemoryChecker::take_findings).unwrap_or_default()
    }

    pub fn set_breakpoints(&mut self, breakpoints: Breakpoints) {
        for address in breakpoints.addresses() {
            self.memory.forget_instruction(wrap(address));
        }
        self.breakpoints = breakpoints;
    }

    #[inline]
    pub fn is_breakpoint(&self, address: u32) -> bool {
        self.breakpoints.contains(address)
    }
}
