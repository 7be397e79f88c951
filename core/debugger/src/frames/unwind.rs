//! Finds each caller's registers from a compiler's unwind tables.
//!
//! GCC's tables for the 68000 say nothing of the instructions that take a frame down, so those are
//! tried out on a [`ShadowCpu`]. Code that has no table, such as a system call or a routine in
//! assembler, is left as the rest of the debugger leaves it.

use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_import::compiled::{REGISTERS, STACK_POINTER, UnwindRow};
use trap15_machine::Machine;

use super::LoadedCode;
use crate::call_stack::{Exit, Unwinder, drop_loader_frames};
use crate::code::{call_before, returns_from_interrupt};
use crate::shadow_cpu::ShadowCpu;
use crate::{CallFrame, LoadedProgram, Storage, instruction_at, read_value};

/// D0, D1, A0 and A1, which a function may change without saving them.
const SCRATCH: [usize; 4] = [0, 1, 8, 9];
const RETURN_ADDRESS_SIZE: u32 = 4;
/// The most instructions between the first that takes a frame down and the return.
const LONGEST_EPILOGUE: usize = 24;
const MOST_FRAMES: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RegisterValue {
    pub value: u32,
    /// Where it is kept now, if that is known.
    pub home: Option<Storage>,
}

/// One routine that has not returned.
#[derive(Clone, Debug)]
pub(crate) struct Activation {
    /// Its next instruction, or the call that it is waiting in.
    pub pc: u32,
    /// Where it goes on, if it is waiting in a call.
    resumes_at: Option<u32>,
    registers: [Option<RegisterValue>; REGISTERS],
    /// The stack pointer once it has returned, by which its variables are found.
    pub callers_stack: Option<u32>,
    /// It has begun to take its frame down, so its table no longer holds.
    pub is_leaving: bool,
}

/// The innermost first, with the call that led into each but the outermost.
pub(crate) fn unwind(
    machine: &mut dyn Machine,
    program: &LoadedProgram,
    code: &LoadedCode,
) -> (Vec<Activation>, Vec<CallFrame>) {
    let (mut activations, mut calls) = (Vec::new(), Vec::new());
    let (mut next, mut cpu) = (Some(Activation::innermost(machine, code)), ShadowCpu::of(machine));
    let mut unwinder = Unwinder::new(machine, program);
    while let Some(activation) = next.take() {
        let by_table = activation.leave_by_table(unwinder.machine, program, code);
        let left = by_table.or_else(|| activation.leave_by_running(&mut unwinder, &mut cpu));
        if let Some((call, mut caller)) = left.filter(|_| calls.len() < MOST_FRAMES) {
            caller.find_callers_stack(unwinder.machine, code);
            calls.push(call);
            next = Some(caller);
        }
        activations.push(activation);
    }
    drop_loader_frames(&mut calls, activations[0].pc, program);
    activations.truncate(calls.len() + 1);
    (activations, calls)
}

impl Activation {
    /// One of which nothing more is known.
    pub fn at(pc: u32) -> Self {
        let registers = [None; REGISTERS];
        Self { pc, resumes_at: None, registers, callers_stack: None, is_leaving: false }
    }

    pub fn innermost(machine: &mut dyn Machine, code: &LoadedCode) -> Self {
        let registers = std::array::from_fn(|index| {
            let home = Some(Storage::Register(index));
            Some(RegisterValue { value: machine.register(index), home })
        });
        let pc = machine.processor().wrap(machine.pc());
        let mut activation = Self { registers, ..Self::at(pc) };
        activation.find_callers_stack(machine, code);
        activation
    }

    pub fn register(&self, index: usize) -> Option<RegisterValue> {
        *self.registers.get(index)?
    }

    /// Within a call, a compiler's tables are read at its last byte, where they allow for the
    /// registers that the call destroys.
    pub fn lookup_address(&self) -> u32 {
        self.resumes_at.map_or(self.pc, |next| next.wrapping_sub(1))
    }

    fn row<'a>(&self, code: &'a LoadedCode) -> Option<&'a UnwindRow> {
        code.compiled.unwind_row(code.linked(self.lookup_address())?)
    }

    fn find_callers_stack(&mut self, machine: &mut dyn Machine, code: &LoadedCode) {
        let Some(row) = self.row(code) else { return };
        let base = self.register(row.register);
        self.callers_stack = base.map(|base| base.value.wrapping_add_signed(row.offset));
        if self.resumes_at.is_none()
            && let Some(cpu) = self.run_epilogue(machine, code)
        {
            let real = Some(cpu.stack_top().wrapping_add(RETURN_ADDRESS_SIZE));
            self.is_leaving = real != self.callers_stack;
            self.callers_stack = real;
        }
    }

    /// The processor at the function's return, or at its jump to another function, if nothing but
    /// plain instructions come before that.
    fn run_epilogue(&self, machine: &mut dyn Machine, code: &LoadedCode) -> Option<ShadowCpu> {
        let (mut cpu, mut pc) = (ShadowCpu::of(machine), self.pc);
        self.load_into(&mut cpu);
        let (function, _) = code.function_at(pc)?;
        for _ in 0..LONGEST_EPILOGUE {
            let flow = instruction_at(machine, pc, NO_SYMBOLS).flow;
            match flow {
                Flow::Return => return (!returns_from_interrupt(machine, pc)).then_some(cpu),
                Flow::Call { .. } | Flow::Branch { .. } => break,
                Flow::Next | Flow::Jump { .. } => pc = cpu.step(machine, pc)?,
            }
            let linked = code.linked(pc);
            if linked.is_none_or(|it| it == function.entry || !function.scope.contains(it)) {
                return (flow != Flow::Next).then_some(cpu);
            }
        }
        None
    }

    fn load_into(&self, cpu: &mut ShadowCpu) {
        for (index, register) in self.registers.iter().enumerate() {
            cpu.set_register(index, register.map_or(0, |register| register.value));
        }
    }

    fn leave_by_table(
        &self,
        machine: &mut dyn Machine,
        program: &LoadedProgram,
        code: &LoadedCode,
    ) -> Option<(CallFrame, Self)> {
        let (row, stack) = (self.row(code)?, self.callers_stack?);
        let slot = stack.wrapping_sub(RETURN_ADDRESS_SIZE);
        let back = read_value(machine, slot, 4);
        // An interrupt handler's frame is not as its table says, and the first function has no caller.
        let is_outward = self.register(STACK_POINTER)?.value <= slot;
        let call = call_before(machine, program, back).filter(|_| is_outward)?;
        let mut registers = self.registers;
        for (register, saved) in registers.iter_mut().zip(row.saved) {
            if let Some(address) = saved.map(|offset| stack.wrapping_add_signed(offset)) {
                let home = Some(Storage::Memory { address, length: 4 });
                *register = Some(RegisterValue { value: read_value(machine, address, 4), home });
            }
        }
        // An interrupt may since have written over the registers that were popped.
        if let Some(cpu) = self.is_leaving.then(|| self.run_epilogue(machine, code)).flatten() {
            registers = self.registers_after(&cpu);
        }
        registers[STACK_POINTER] = Some(RegisterValue { value: stack, home: None });
        let routine = code.function_at(self.pc).and_then(|(it, _)| code.loaded(it.entry));
        let frame = CallFrame { call, routine, slot, is_interrupt: false };
        Some((frame, Self::caller(&frame, back, registers)))
    }

    fn leave_by_running(
        &self,
        unwinder: &mut Unwinder,
        cpu: &mut ShadowCpu,
    ) -> Option<(CallFrame, Self)> {
        self.register(STACK_POINTER)?;
        self.load_into(cpu);
        let Exit { frame, back, has_registers } =
            unwinder.leave_routine(cpu, self.resumes_at.unwrap_or(self.pc))?;
        let mut registers =
            if has_registers { self.registers_after(cpu) } else { [None; REGISTERS] };
        registers[STACK_POINTER] = Some(RegisterValue { value: cpu.stack_top(), home: None });
        Some((frame, Self::caller(&frame, back, registers)))
    }

    /// A register that was unknown went into the trial as zero, and may have come out so.
    fn registers_after(&self, cpu: &ShadowCpu) -> [Option<RegisterValue>; REGISTERS] {
        std::array::from_fn(|index| {
            let value = cpu.register(index);
            (self.registers[index].is_some() || value != 0)
                .then_some(RegisterValue { value, home: None })
        })
    }

    /// Scratch registers are lost in a call. An interrupt keeps them, but perhaps by way of system
    /// code that cannot be followed.
    fn caller(
        frame: &CallFrame,
        back: u32,
        mut registers: [Option<RegisterValue>; REGISTERS],
    ) -> Self {
        SCRATCH.iter().for_each(|&index| registers[index] = None);
        Self {
            resumes_at: (!frame.is_interrupt).then_some(back),
            registers,
            ..Self::at(frame.call)
        }
    }
}
