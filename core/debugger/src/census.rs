//! How a stretch of a run did its work: which instructions and tasks, and how deep its calls and
//! its stack went.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use trap15_asm::without_size;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::Machine;

use super::code::StackLevel;
use super::step::{CpuPosition, CpuState, StepAction, actions, may_leave_routine};
use super::{LoadedProgram, instruction_at};

/// No instruction pushes more than this, so a greater move sets up another stack.
const LARGEST_FRAME: u32 = 0x8004;
/// Calls that never return are counted past this depth, but not remembered.
const MOST_OPEN_CALLS: usize = 1 << 20;

#[derive(Default)]
pub struct Census {
    /// The numbers of the simulator's tasks that were asked for.
    pub tasks: BTreeSet<u8>,
    /// How often each address was called.
    pub calls: BTreeMap<u32, u64>,
    /// The most calls that were open at once.
    pub call_depth: usize,
    /// The most bytes that the stack has grown by.
    pub stack: u32,
    /// By address and first word, since a program can change its own code.
    instructions: FxHashMap<(u32, [u8; 2]), Instruction>,
    open_calls: Vec<StackLevel>,
    /// Where the stack's growth counts from, and its level after the latest instruction.
    levels: Option<(StackLevel, StackLevel)>,
}

struct Instruction {
    mnemonic: String,
    flow: Flow,
    next: u32,
    is_firmware: bool,
    count: u64,
}

impl Census {
    /// How often each mnemonic ran, in upper case and without its size. Firmware does not count.
    pub fn instructions(&self) -> BTreeMap<&str, u64> {
        let mut counts = BTreeMap::new();
        for instruction in self.instructions.values().filter(|it| it.count > 0) {
            *counts.entry(&*instruction.mnemonic).or_default() += instruction.count;
        }
        counts
    }

    /// The name by which [`Self::instructions`] knows the text of a disassembly.
    pub fn mnemonic_of(text: &str) -> String {
        without_size(text.split(' ').next().unwrap_or_default()).to_uppercase()
    }

    /// A task is noted beforehand, since it may change its own number or never complete.
    pub(super) fn before_step(&mut self, machine: &mut dyn Machine, program: &LoadedProgram) {
        let Some(tasks) = &machine.description().reference.tasks else { return };
        let pc = machine.pc();
        if first_word(machine, pc) == tasks.code
            && let Some(register) = program.processor().register_index(tasks.register)
        {
            self.tasks.insert(machine.register(register) as u8);
        }
    }

    pub(super) fn after_step(
        &mut self,
        machine: &mut dyn Machine,
        before: CpuState,
        program: &LoadedProgram,
    ) {
        // Whoever moved the stack between two steps, it was not the program.
        if self.levels.is_none_or(|(_, latest)| latest != before.position.level) {
            self.levels = Some((before.position.level, before.position.level));
            self.open_calls.clear();
        }
        for action in actions(machine, before).into_iter().flatten() {
            if let StepAction::Instruction { from, to, .. } = action {
                self.count(machine, from, to, program);
            }
        }
        self.levels.iter_mut().for_each(|(_, latest)| *latest = StackLevel::of(machine));
    }

    fn count(
        &mut self,
        machine: &mut dyn Machine,
        from: CpuPosition,
        to: CpuPosition,
        program: &LoadedProgram,
    ) {
        let key = (from.pc, first_word(machine, from.pc));
        let instruction = self.instructions.entry(key).or_insert_with(|| {
            let decoded = instruction_at(machine, from.pc, NO_SYMBOLS);
            let has_firmware = machine.description().options.iter().any(|option| option.is_rom());
            Instruction {
                mnemonic: Self::mnemonic_of(&decoded.text),
                flow: decoded.flow,
                next: from.pc.wrapping_add(decoded.length),
                is_firmware: has_firmware && !program.contains(from.pc),
                count: 0,
            }
        });
        if may_leave_routine(instruction.flow) {
            while self.open_calls.pop_if(|call| call.is_deeper_than(to.level)).is_some() {}
        }
        if instruction.is_firmware {
            return;
        }
        instruction.count += 1;
        // A call of the very next instruction is a way to read the program counter.
        let is_call = matches!(instruction.flow, Flow::Call { .. }) && to.pc != instruction.next;
        if is_call && to.level.is_deeper_than(from.level) {
            *self.calls.entry(to.pc).or_default() += 1;
            self.call_depth = self.call_depth.max(self.open_calls.len() + 1);
            if self.open_calls.len() < MOST_OPEN_CALLS {
                self.open_calls.push(to.level);
            }
        }
        let Some((base, _)) = &mut self.levels else { return };
        let is_same_mode = to.level.supervisor == base.supervisor;
        let is_new_stack = to.level.supervisor == from.level.supervisor
            && from.level.top.abs_diff(to.level.top) > LARGEST_FRAME;
        if is_new_stack || is_same_mode && to.level.top > base.top {
            *base = to.level;
        } else if is_same_mode {
            self.stack = self.stack.max(base.top - to.level.top);
        }
    }
}

pub(super) fn first_word(machine: &mut dyn Machine, address: u32) -> [u8; 2] {
    let mut bytes = [0; 2];
    machine.peek(address, &mut bytes);
    bytes
}
