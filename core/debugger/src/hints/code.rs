//! A program's instructions, loops and variables, in the form in which suspects are sought.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use trap15_asm::MapKind;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_cpu::m68000::LONGEST_INSTRUCTION;
use trap15_machine::{Machine, Tasks};

use super::instruction::{Instruction, Touch};
use crate::LoadedProgram;

/// Of a longer program only this many are read, so that it starts without delay.
const MOST_INSTRUCTIONS: usize = 50_000;
/// In instructions. A jump back over more is hardly a counted loop.
const LONGEST_LOOP: usize = 100;
/// How far to look back for the instruction that set a register.
const LOOK_BACK: usize = 12;

/// The data from one label to the next.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: String,
    pub addresses: Range<u32>,
    /// The bytes in each item of its first line.
    pub item: u32,
    pub is_reserved: bool,
}

impl Variable {
    pub fn size(&self) -> u32 {
        self.addresses.end - self.addresses.start
    }
}

/// In order of address.
#[derive(Clone)]
pub(super) struct Variables(Arc<[Variable]>);

impl Variables {
    pub fn at(&self, address: u32) -> Option<&Variable> {
        let count = self.0.partition_point(|variable| variable.addresses.start <= address);
        self.0[..count].last().filter(|variable| variable.addresses.contains(&address))
    }
}

pub(super) struct Code {
    /// In order of address.
    pub instructions: Vec<Instruction>,
    /// Indexes of instructions, from a branch's target to the last branch back to it.
    pub loops: Vec<RangeInclusive<usize>>,
    pub variables: Variables,
    pub tasks: Option<Tasks>,
}

impl Code {
    pub fn read(machine: &mut dyn Machine, program: &LoadedProgram) -> Self {
        let (processor, mut instructions) = (machine.processor(), Vec::new());
        let mut variables: Vec<Variable> = Vec::new();
        for entry in program.info.lines.entries().iter().filter(|it| it.address.section.is_none()) {
            let addresses = entry.address.offset..entry.address.offset.saturating_add(entry.len);
            let address = addresses.start;
            if entry.kind != MapKind::Code {
                let previous = variables.last_mut().filter(|it| it.addresses.end == address);
                match (program.label_at(address), previous) {
                    (Some(name), _) => {
                        let is_reserved = entry.kind == MapKind::Reserved;
                        let item = entry.item.width.into();
                        variables.push(Variable { name, addresses, item, is_reserved });
                    }
                    (None, Some(previous)) => previous.addresses.end = addresses.end,
                    (None, None) => {}
                }
            } else if instructions.len() < MOST_INSTRUCTIONS {
                let mut bytes = [0; LONGEST_INSTRUCTION];
                machine.peek(address, &mut bytes);
                let read = processor.disassemble(address, &bytes, NO_SYMBOLS);
                // A compiler's row holds many instructions, and none of them is a slip of the hand.
                if read.length == entry.len {
                    let (next, flow) = (addresses.end, read.flow);
                    instructions.push(Instruction { processor, address, next, flow, bytes });
                }
            }
        }
        instructions.sort_by_key(|instruction| instruction.address);
        variables.sort_by_key(|variable| variable.addresses.start);
        let (variables, tasks) =
            (Variables(variables.into()), machine.description().reference.tasks);
        let mut code = Self { instructions, loops: Vec::new(), variables, tasks };
        code.loops = code.find_loops();
        code
    }

    fn find_loops(&self) -> Vec<RangeInclusive<usize>> {
        let mut ends = BTreeMap::new();
        for (end, instruction) in self.instructions.iter().enumerate() {
            let head = instruction.jump_target().and_then(|target| self.index_of(target));
            if let Some(head) = head.filter(|&head| head <= end && end - head < LONGEST_LOOP) {
                ends.insert(head, end);
            }
        }
        let is_unbroken = |body: &RangeInclusive<usize>| {
            self.instructions[body.clone()].windows(2).all(|pair| pair[0].next == pair[1].address)
        };
        ends.into_iter().map(|(head, end)| head..=end).filter(is_unbroken).collect()
    }

    pub fn index_of(&self, address: u32) -> Option<usize> {
        self.instructions.binary_search_by_key(&address, |instruction| instruction.address).ok()
    }

    pub fn at(&self, address: u32) -> Option<&Instruction> {
        self.index_of(address).map(|index| &self.instructions[index])
    }

    pub fn variable_at(&self, address: u32) -> Option<&Variable> {
        self.variables.at(address)
    }

    /// The few instructions that run on into the one at `index`, nearest first. They go back no
    /// further than a call, which may set any register.
    pub fn before(&self, index: usize) -> impl Iterator<Item = &Instruction> {
        let pairs = self.instructions[..=index].windows(2).rev().take(LOOK_BACK);
        pairs.map_while(|pair| {
            let runs_on =
                matches!(pair[0].flow, Flow::Next | Flow::Branch { .. }) || self.is_task(&pair[0]);
            (runs_on && pair[0].next == pair[1].address).then_some(&pair[0])
        })
    }

    /// The instructions from `address` on, up to one that does not come back.
    pub fn onward(&self, address: u32) -> impl Iterator<Item = &Instruction> {
        std::iter::successors(self.at(address), |instruction| {
            let ends = matches!(instruction.flow, Flow::Return | Flow::Jump { .. });
            self.at(instruction.next).filter(|_| !ends)
        })
    }

    /// The nearest instruction before the one at `index` that changes a register.
    pub fn last_writer(&self, index: usize, register: usize) -> Option<&Instruction> {
        self.before(index).find(|instruction| instruction.touch(register) != Touch::None)
    }

    pub fn is_task(&self, instruction: &Instruction) -> bool {
        self.tasks.is_some_and(|tasks| instruction.bytes.starts_with(tasks.code))
    }

    /// The task that the instruction at `index` calls, if the code before it gives that as a number.
    pub fn task_at(&self, index: usize) -> Option<u8> {
        let instruction = &self.instructions[index];
        let tasks = self.tasks.filter(|_| self.is_task(instruction))?;
        let register = instruction.processor.register_index(tasks.register)?;
        (tasks.number_loaded_by)(&self.last_writer(index, register)?.bytes)
    }
}
