//! What a routine has on the stack at each of its instructions, found by following its branches.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_cpu::m68000::LONGEST_INSTRUCTION;
use trap15_machine::Machine;

use super::effect::{Pointers, Pushed, Use};
use crate::code::may_start_instruction;
use crate::{LoadedProgram, read_bytes};

/// The most instructions of one routine that are followed.
const LARGEST_ROUTINE: usize = 2000;

pub(super) struct Push {
    /// From the stack pointer at the routine's start.
    pub offset: i32,
    pub bytes: u32,
    pub what: Pushed,
    pub instruction: u32,
    /// Whether nothing but pushes comes before it in the routine.
    pub is_in_prologue: bool,
    /// The index of the push that lies above it.
    above: Option<usize>,
}

/// The stack before an instruction.
#[derive(Clone, Copy)]
struct State {
    pointers: Pointers,
    /// The index of the latest push that has not been popped.
    latest: Option<usize>,
    is_in_prologue: bool,
}

pub(super) struct Routine {
    states: FxHashMap<u32, State>,
    pushes: Vec<Push>,
    /// Each with the address of its instruction.
    pub uses: Vec<(u32, Use)>,
}

impl Routine {
    /// Each instruction gets the stack of the shortest path to it.
    pub fn follow(machine: &mut dyn Machine, program: &LoadedProgram, entry: u32) -> Self {
        let start = State { pointers: Pointers::default(), latest: None, is_in_prologue: true };
        let states = FxHashMap::from_iter([(entry, start)]);
        let mut routine = Self { states, pushes: Vec::new(), uses: Vec::new() };
        let (processor, mut waiting) = (machine.processor(), VecDeque::from([entry]));
        while let Some(pc) = waiting.pop_front().filter(|_| routine.states.len() < LARGEST_ROUTINE)
        {
            let bytes = read_bytes(machine, pc, LONGEST_INSTRUCTION);
            let instruction = processor.disassemble(pc, &bytes, NO_SYMBOLS);
            if instruction.cycles.is_none() || !may_start_instruction(machine, program, pc) {
                continue;
            }
            let mut state = routine.states[&pc];
            let effect = state.pointers.step(processor, &bytes);
            state.is_in_prologue &= !effect.pushes.is_empty();
            state.latest = state.latest.filter(|_| !effect.is_new_stack);
            routine.uses.extend(effect.uses.into_iter().map(|it| (pc, it)));
            routine.push(&mut state, pc, effect.pushes);
            let next = pc.wrapping_add(instruction.length);
            let onward = match instruction.flow {
                Flow::Return => [None; 2],
                Flow::Jump { target } => [target, None],
                Flow::Branch { target } => [Some(next), Some(target)],
                Flow::Next | Flow::Call { .. } => [Some(next), None],
            };
            for next in onward.into_iter().flatten() {
                if let Entry::Vacant(place) = routine.states.entry(next) {
                    place.insert(state);
                    waiting.push_back(next);
                }
            }
        }
        routine
    }

    /// Drops what the instruction has popped, and adds what it has pushed.
    fn push(&mut self, state: &mut State, instruction: u32, pushes: Vec<(Pushed, u32)>) {
        let pushed: u32 = pushes.iter().map(|(_, bytes)| bytes).sum();
        let mut offset = state.pointers.top + pushed.cast_signed();
        while let Some(popped) =
            state.latest.map(|it| &self.pushes[it]).filter(|it| it.offset < offset)
        {
            state.latest = popped.above;
        }
        for (what, bytes) in pushes {
            offset -= bytes.cast_signed();
            let (above, is_in_prologue) =
                (state.latest.replace(self.pushes.len()), state.is_in_prologue);
            self.pushes.push(Push { offset, bytes, what, instruction, is_in_prologue, above });
        }
    }

    /// The stack pointer before the instruction at `pc`, from where it was at the start.
    pub fn top_at(&self, pc: u32) -> Option<i32> {
        self.states.get(&pc).map(|state| state.pointers.top)
    }

    /// What is on the stack before the instruction at `pc`, from the top.
    pub fn pushes_at(&self, pc: u32) -> impl Iterator<Item = &Push> {
        let get = |index: Option<usize>| Some(&self.pushes[index?]);
        let latest = self.states.get(&pc).and_then(|state| state.latest);
        std::iter::successors(get(latest), move |push| get(push.above))
    }
}
