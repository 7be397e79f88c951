//! Tells what happened in one single step of a machine: which instruction ran, and whether an
//! interrupt was taken beside it.
//!
//! A 68000 takes an interrupt before an instruction, so that the one that runs is the handler's
//! first. A 6510 takes it after. Either is recognised by the frame that it leaves on the stack.

use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::{Machine, Processor, Progress};

use super::code::{M68000_SR, M68000_SSP, MOS6510_STATUS, StackLevel};
use super::{instruction_at, read_value};

/// The status and the return address.
const M68000_FRAME: u32 = 6;
const MOS6510_FRAME: u32 = 3;
/// The vector of interrupt level 0, if there were one.
const AUTOVECTORS: u32 = 0x60;
const MOS6510_VECTORS: [u32; 2] = [0xFFFA, 0xFFFE];
const MOS6510_INTERRUPT_DISABLE: u32 = 1 << 2;
const MOS6510_INTERRUPT_CYCLES: u64 = 7;
const MOS6510_X: usize = 1;

/// Where a processor stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CpuPosition {
    pub pc: u32,
    pub level: StackLevel,
}

impl CpuPosition {
    pub fn of(machine: &dyn Machine) -> Self {
        Self { pc: machine.pc(), level: StackLevel::of(machine) }
    }
}

/// The processor before a step.
#[derive(Clone, Copy)]
pub(super) struct CpuState {
    pub position: CpuPosition,
    pub progress: Progress,
    /// The 68000's status register and supervisor stack pointer.
    status: u32,
    supervisor_top: u32,
}

impl CpuState {
    pub fn of(machine: &dyn Machine) -> Self {
        let [status, supervisor_top] = match machine.processor() {
            Processor::M68000 => [M68000_SR, M68000_SSP].map(|index| machine.register(index)),
            Processor::Mos6510 => [0; 2],
        };
        Self {
            position: CpuPosition::of(machine),
            progress: machine.progress(),
            status,
            supervisor_top,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum StepAction {
    Instruction {
        from: CpuPosition,
        to: CpuPosition,
        cycles: u64,
    },
    /// `cycles` are those of the entry, where they can be told from the instruction's.
    Interrupt {
        handler: CpuPosition,
        cycles: u64,
    },
}

/// Whether an instruction with this flow, which ends at `next`, has entered a routine. Besides a
/// call, one that raises an exception pushes and goes elsewhere.
pub(super) fn enters_routine(flow: Flow, next: u32, from: CpuPosition, to: CpuPosition) -> bool {
    (matches!(flow, Flow::Call { .. }) || to.pc != next) && to.level.is_deeper_than(from.level)
}

/// Whether the routines whose return addresses are gone after such an instruction have been left.
pub(super) fn may_leave_routine(flow: Flow) -> bool {
    matches!(flow, Flow::Return | Flow::Jump { .. })
}

/// What the machine has done in the single step since `before`, in order.
pub(super) fn actions(machine: &mut dyn Machine, before: CpuState) -> [Option<StepAction>; 2] {
    let (now, progress) = (CpuPosition::of(machine), machine.progress());
    let has_run = progress.instructions > before.progress.instructions;
    let cycles = progress.cycles.saturating_sub(before.progress.cycles);
    let instruction =
        |from, to, cycles| has_run.then_some(StepAction::Instruction { from, to, cycles });
    let interrupted = match machine.processor() {
        Processor::M68000 => m68000_handler(machine, before, has_run).map(|handler| {
            [Some(StepAction::Interrupt { handler, cycles: 0 }), instruction(handler, now, cycles)]
        }),
        Processor::Mos6510 if has_run => mos6510_interrupted(machine, before.position).map(|to| {
            let entry = MOS6510_INTERRUPT_CYCLES.min(cycles);
            let interrupt = StepAction::Interrupt { handler: now, cycles: entry };
            [instruction(before.position, to, cycles - entry), Some(interrupt)]
        }),
        Processor::Mos6510 => None,
    };
    interrupted.unwrap_or([instruction(before.position, now, cycles), None])
}

/// The start of the handler, if the step began by taking an interrupt.
fn m68000_handler(
    machine: &mut dyn Machine,
    before: CpuState,
    has_run: bool,
) -> Option<CpuPosition> {
    let mask = |status: u32| status >> 8 & 7;
    let (pc, top) = (machine.pc(), before.supervisor_top.wrapping_sub(M68000_FRAME));
    let last_address = Processor::M68000.last_address();
    let has_frame = machine.register(M68000_SSP) <= top
        && read_value(machine, top, 2) == before.status
        && read_value(machine, top.wrapping_add(2), 4) & last_address == before.position.pc;
    if !has_frame {
        return None;
    }
    let level = StackLevel { top, supervisor: true };
    if !has_run {
        return Some(CpuPosition { pc, level });
    }
    // The mask gives the level, unless the handler's first instruction has changed it.
    let levels = (mask(before.status) + 1).min(7)..=7;
    let mut levels = [mask(machine.register(M68000_SR))]
        .into_iter()
        .filter(|it| levels.contains(it))
        .chain(levels.clone());
    levels.find_map(|interrupt| {
        let handler = read_value(machine, AUTOVECTORS + 4 * interrupt, 4) & last_address;
        let first = instruction_at(machine, handler, NO_SYMBOLS);
        let leads_here = match first.flow {
            Flow::Jump { target } | Flow::Call { target } => target.is_none_or(|it| it == pc),
            Flow::Branch { target } => target == pc,
            Flow::Next | Flow::Return => false,
        };
        (leads_here || handler + first.length == pc).then_some(CpuPosition { pc: handler, level })
    })
}

/// Where the instruction at `from` led, if an interrupt was taken after it.
fn mos6510_interrupted(machine: &mut dyn Machine, from: CpuPosition) -> Option<CpuPosition> {
    const TXS: u32 = 0x9A;
    if machine.register(MOS6510_STATUS) & MOS6510_INTERRUPT_DISABLE == 0 {
        return None;
    }
    let popped = match read_value(machine, from.pc, 1) {
        // BRK, JSR, the pushes, the pulls, RTS and RTI.
        0x00 => -3,
        0x20 => -2,
        0x08 | 0x48 => -1,
        0x28 | 0x68 => 1,
        0x60 => 2,
        0x40 => 3,
        TXS => (machine.register(MOS6510_X) + 1).wrapping_sub(from.level.top).cast_signed(),
        _ => 0,
    };
    let (pc, now) = (machine.pc(), StackLevel::of(machine));
    let top = now.top + MOS6510_FRAME;
    let has_frame = top as u8 == from.level.top.wrapping_add_signed(popped) as u8;
    (has_frame
        && MOS6510_VECTORS.iter().any(|&vector| read_value(machine, vector, 2) == pc & 0xFFFF))
    .then(|| CpuPosition {
        pc: machine.banks().resolve(read_value(machine, now.top + 1, 2)),
        level: StackLevel { top, ..now },
    })
}
