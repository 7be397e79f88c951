//! Hints about the program's use of memory, the stack and the tasks.

use std::ops::Range;

use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_cpu::layout::{MemoryLayout, Usage};
use trap15_cpu::m68000::form::{Binary, Form, Mode, Operation, quick_data};
use trap15_cpu::m68000::{self, ADDRESS_MASK, Effect, LONGEST_INSTRUCTION};
use trap15_cpu::memory_checker::{Finding, FindingKind};
use trap15_machine::{HintContext, HintKind, LongArgument, Probes, Processor};

use crate::reference::TRAP_15;
use crate::state::Easy68k;

/// How many instructions before a task to look through for the one that loaded its argument.
const SET_UP_LENGTH: usize = 12;

/// The data registers that a task takes as numbers wider than a byte, and their size in bytes.
/// The tasks that programs call for each pixel are left out.
fn numeric_arguments(task: u8) -> (Range<usize>, u32) {
    match task {
        0 | 1 => (1..2, 2),
        85 | 86 | 89 | 95 => (1..3, 2),
        84 | 87 | 88 | 90 | 91 => (1..5, 2),
        _ => long_argument(task).map_or((0..0, 0), |it| (it.register..it.register + 1, 4)),
    }
}

pub(crate) fn long_argument(task: u8) -> Option<LongArgument> {
    match task {
        3 | 17 | 20 => Some(LongArgument { register: 1, is_signed: true }),
        15 | 23 => Some(LongArgument { register: 1, is_signed: false }),
        53..=55 => Some(LongArgument { register: 2, is_signed: false }),
        _ => None,
    }
}

/// Whether a task comes back with this data register as it was.
pub(crate) fn preserves(task: u8, number: usize) -> bool {
    match task {
        9 => false,
        40..=43 | 50..=59 | 61 | 70..=77 | 83 | 100..=107 if number == 0 => false,
        2 | 4 | 5 | 7 | 8 | 11 | 18 | 19 | 22 | 31..=33 | 42 | 43 => number != 1,
        51 | 52 | 58 | 61 | 102 | 103 | 106 | 107 => number != 1,
        53 => number != 2,
        96 => !matches!(number, 1 | 2),
        _ => true,
    }
}

/// The addresses of the instructions that lie just before `pc`, nearest first.
fn instructions_before(layout: &MemoryLayout, pc: u32) -> impl Iterator<Item = u32> {
    let previous = |pc: &u32| {
        let part = layout.part_at(pc.wrapping_sub(1)).filter(|part| part.usage == Usage::Code)?;
        Some(part.addresses.start)
    };
    std::iter::successors(Some(pc), previous).skip(1).take(SET_UP_LENGTH)
}

fn suffix(size: u32) -> char {
    match size {
        1 => 'B',
        2 => 'W',
        _ => 'L',
    }
}

impl Easy68k {
    pub(crate) fn set_hint_probes(&mut self, probes: &Probes) {
        self.hints.set_probes(probes);
        if self.hints.needs_new_checker(self.flat.checker()) {
            self.partial_loads.clear();
            let has_run = self.state.cpu.instructions > 0;
            let mut checker =
                self.hints.checker(self.flat.take_checker(), Processor::M68000, has_run);
            self.loaded.drain(..).for_each(|addresses| checker.mark_written(addresses));
            for bytes in self.hardware.ranges() {
                checker.mark_written(*bytes.start()..*bytes.end() + 1);
            }
            self.flat.set_checker(checker);
        }
    }

    /// The state has come from a run whose stores the checker has not seen.
    pub(crate) fn forget_stores(&mut self) {
        if let Some(mut checker) = self.flat.take_checker() {
            checker.forget_stores();
            self.flat.set_checker(checker);
        }
    }

    #[inline]
    pub(crate) fn review_findings(&mut self) {
        for finding in self.flat.take_findings() {
            let Some(checker) = self.flat.checker() else { return };
            if self.is_timekeeping(checker.layout(), finding) {
                continue;
            }
            let context = HintContext {
                processor: Processor::M68000,
                checker,
                pc: self.state.cpu.pc() & ADDRESS_MASK,
                stack: self.state.cpu.a(7),
                peek: &|address| self.flat.byte(address),
                is_provided: &|_| false,
                patches_operands: false,
            };
            self.hints.review(finding, &context);
        }
    }

    /// Whether a variable that was never set only counts frames, or holds the time of the last
    /// one. Its first value is then soon forgotten.
    fn is_timekeeping(&self, layout: &MemoryLayout, finding: Finding) -> bool {
        const READ_CLOCK: u8 = 8;
        let Finding { kind, pc, address } = finding;
        let is_variable = layout.part_at(address).is_some_and(|part| part.addresses.len() <= 8);
        if kind != FindingKind::UnwrittenRead || !is_variable {
            return false;
        }
        let form_at = |pc| m68000::decode(self.flat.word(pc)).form;
        let adds_one = |pc| {
            let Form { operation, source, .. } = form_at(pc);
            operation == Operation::Binary(Binary::Add)
                && source.mode == Mode::Quick
                && quick_data(self.flat.word(pc)) == 1
        };
        let form = form_at(pc);
        let counts =
            adds_one(pc) || (form.operation == Operation::Move && adds_one(pc + form.length()));
        let mut tasks = instructions_before(layout, pc).filter_map(|pc| self.task_at(layout, pc));
        let is_animation = self.screen.settings.is_double_buffered
            || (1..=7).any(|level| self.state.interrupts.timer_interval(level).is_some());
        (counts && is_animation) || (form.size.bytes() == 4 && tasks.next() == Some(READ_CLOCK))
    }

    /// Looks for an argument of which the program has set only the low part.
    pub(crate) fn check_arguments(&mut self, task: u8) {
        let Some(checker) = self.flat.checker() else { return };
        let (registers, size) = numeric_arguments(task);
        let pc = self.instruction_address();
        if registers.is_empty() {
            return;
        }
        let loads = match self.partial_loads.get(&(pc, task)) {
            Some(&known) => known,
            None => {
                let partial_load = |number| self.partial_load(checker.layout(), pc, number, size);
                let loads = std::array::from_fn(|number| {
                    registers.contains(&number).then(|| partial_load(number))?
                });
                self.partial_loads.insert((pc, task), loads);
                loads
            }
        };
        for number in registers {
            let extended =
                |value: u32, size: u32| (value << (32 - 8 * size)) as i32 >> (32 - 8 * size);
            let low = |value: u32, size: u32| value & u32::MAX >> (32 - 8 * size);
            let value = self.state.cpu.d(number);
            // An upper part that only extends the low part changes nothing.
            let fits = |loaded| {
                low(value, size) == low(value, loaded)
                    || extended(value, size) == extended(value, loaded)
            };
            if let Some(loaded) = loads[number]
                && !fits(1)
                && !fits(loaded)
            {
                self.hints.raise(HintKind::LeftoverUpperPart, pc, || {
                    format!(
                        "Task {task} uses D{number}.{}, which is ${:03$X}, but only D{number}.{} was \
                         loaded; the rest is left over. Clear the register first, or use EXT.",
                        suffix(size),
                        low(value, size),
                        suffix(loaded),
                        2 * size as usize,
                    )
                });
            }
        }
    }

    /// The most bytes of a register that the code leading up to `pc` sets, if it loads some and
    /// sets fewer than `size`.
    fn partial_load(
        &self,
        layout: &MemoryLayout,
        pc: u32,
        number: usize,
        size: u32,
    ) -> Option<u32> {
        let (mut widest, mut is_loaded) = (0, false);
        let passes = |pc| self.task_at(layout, pc).is_some_and(|task| preserves(task, number));
        for pc in instructions_before(layout, pc) {
            match self.effect_at(pc, number) {
                Effect::Loaded { size } => (widest, is_loaded) = (widest.max(size), true),
                Effect::Changed { size } => widest = widest.max(size),
                // Once the load is found, what an earlier task was given is the part left over.
                Effect::Untouched if !is_loaded && passes(pc) => {}
                Effect::Untouched if self.ends_basic_block(pc) => break,
                Effect::Untouched => {}
            }
            if widest >= size {
                return None;
            }
        }
        is_loaded.then_some(widest)
    }

    /// The task that the instruction at `pc` calls, if the code before it gives that as a number.
    fn task_at(&self, layout: &MemoryLayout, pc: u32) -> Option<u8> {
        if self.flat.word(pc).to_be_bytes() != TRAP_15.code {
            return None;
        }
        let load = instructions_before(layout, pc)
            .find(|&pc| self.effect_at(pc, 0) != Effect::Untouched || self.ends_basic_block(pc))?;
        (TRAP_15.number_loaded_by)(&self.code_at(load))
    }

    fn effect_at(&self, pc: u32, number: usize) -> Effect {
        m68000::effect_on(number, [self.flat.word(pc), self.flat.word(pc + 2)])
    }

    pub(crate) fn code_at(&self, pc: u32) -> [u8; LONGEST_INSTRUCTION] {
        let mut bytes = [0; LONGEST_INSTRUCTION];
        self.flat.read(pc, &mut bytes);
        bytes
    }

    fn ends_basic_block(&self, pc: u32) -> bool {
        let flow =
            m68000::disassemble(pc, &self.code_at(pc), self.state.cpu.instruction_set, NO_SYMBOLS)
                .flow;
        !matches!(flow, Flow::Next | Flow::Branch { .. })
    }
}
