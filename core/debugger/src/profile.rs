//! An exact profile: it sees every instruction, so a profiled run is a slower one.

use rustc_hash::FxHashMap;
use trap15_asm::Line;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::Machine;

use super::code::StackLevel;
use super::step::{CpuPosition, StepAction, enters_routine, may_leave_routine};
use super::{LoadedProgram, instruction_at};

/// Deeper recursion is charged to the routine at this depth.
const MAX_DEPTH: usize = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProfileCost {
    /// How many times it ran.
    pub count: u64,
    pub cycles: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Routine {
    pub address: u32,
    pub calls: u64,
    pub own_cycles: u64,
    /// With those of the routines it called.
    pub total_cycles: u64,
}

#[derive(Clone, Debug, Default)]
pub struct ProfileReport {
    pub cycles: u64,
    /// A macro's instructions count both at their own lines and at the call.
    pub lines: FxHashMap<Line, ProfileCost>,
    /// The cycles of the costliest line.
    pub hottest: u64,
    /// The costliest first.
    pub routines: Vec<Routine>,
}

#[derive(Clone)]
struct Instruction {
    cost: ProfileCost,
    flow: Flow,
    next: u32,
}

#[derive(Clone)]
struct OpenCall {
    routine: usize,
    level: StackLevel,
    /// The profile's total on entry; `None` for a recursive call, which the outer one covers.
    entered: Option<u64>,
}

#[derive(Clone)]
pub(super) struct Profile {
    cycles: u64,
    instructions: FxHashMap<u32, Instruction>,
    /// The first is the code that was running when profiling began.
    routines: Vec<Routine>,
    routine_indexes: FxHashMap<u32, usize>,
    open: Vec<OpenCall>,
}

impl Profile {
    pub fn new(outermost: u32) -> Self {
        Self {
            cycles: 0,
            instructions: FxHashMap::default(),
            routines: vec![Routine { address: outermost, ..Routine::default() }],
            routine_indexes: FxHashMap::default(),
            open: Vec::new(),
        }
    }

    pub fn record(&mut self, machine: &mut dyn Machine, action: StepAction) {
        match action {
            StepAction::Instruction { from, to, cycles } => {
                self.record_instruction(machine, from, to, cycles)
            }
            StepAction::Interrupt { handler, cycles } => {
                self.enter(handler.pc, handler.level);
                self.charge(cycles);
            }
        }
    }

    fn charge(&mut self, cycles: u64) {
        self.cycles += cycles;
        self.routines[self.open.last().map_or(0, |call| call.routine)].own_cycles += cycles;
    }

    fn record_instruction(
        &mut self,
        machine: &mut dyn Machine,
        from: CpuPosition,
        to: CpuPosition,
        cycles: u64,
    ) {
        let pc = from.pc;
        let instruction = self.instructions.entry(pc).or_insert_with(|| {
            let decoded = instruction_at(machine, pc, NO_SYMBOLS);
            Instruction {
                cost: ProfileCost::default(),
                flow: decoded.flow,
                next: pc.wrapping_add(decoded.length),
            }
        });
        instruction.cost.count += 1;
        instruction.cost.cycles += cycles;
        let (flow, next) = (instruction.flow, instruction.next);
        self.charge(cycles);

        if enters_routine(flow, next, from, to) {
            self.enter(to.pc, to.level);
        } else if may_leave_routine(flow) {
            while let Some(call) = self.open.pop_if(|call| call.level.is_deeper_than(to.level)) {
                self.routines[call.routine].total_cycles +=
                    call.entered.map_or(0, |at| self.cycles - at);
            }
        }
    }

    fn enter(&mut self, address: u32, level: StackLevel) {
        let routine = *self.routine_indexes.entry(address).or_insert_with(|| {
            self.routines.push(Routine { address, ..Routine::default() });
            self.routines.len() - 1
        });
        self.routines[routine].calls += 1;
        if self.open.len() < MAX_DEPTH {
            let is_recursive = self.open.iter().rev().any(|call| call.routine == routine);
            self.open.push(OpenCall {
                routine,
                level,
                entered: (!is_recursive).then_some(self.cycles),
            });
        }
    }

    pub fn report(&self, program: &LoadedProgram) -> ProfileReport {
        let mut lines = FxHashMap::<Line, ProfileCost>::default();
        for (&address, instruction) in &self.instructions {
            let Some(entry) = program.entry_at(address) else { continue };
            for line in
                std::iter::once(entry.line).chain(Some(entry.site).filter(|&s| s != entry.line))
            {
                let cost = lines.entry(line).or_default();
                cost.count = cost.count.max(instruction.cost.count);
                cost.cycles += instruction.cost.cycles;
            }
        }
        let mut routines = self.routines.clone();
        routines[0].total_cycles = self.cycles;
        for call in &self.open {
            routines[call.routine].total_cycles += call.entered.map_or(0, |at| self.cycles - at);
        }
        routines.sort_by_key(|routine| std::cmp::Reverse(routine.own_cycles));
        let hottest = lines.values().map(|cost| cost.cycles).max().unwrap_or(0);
        ProfileReport { cycles: self.cycles, lines, hottest, routines }
    }
}
