//! Exception processing: the way into a handler.

use super::{Engine, Fault, Raised};
use crate::m68000::Direction;
use crate::m68000::bus::Space;
use crate::m68000::context::{Abort, Access, BUS_CYCLE, Context, Step};
use crate::m68000::exception::{Exception, StackedPc, Vector};
use crate::m68000::form::Size;
use crate::m68000::state::{Activity, INTERRUPT_MASK, SP, SUPERVISOR, TRACE};

const STOP_OPCODE: u16 = 0x4E72;

impl Engine<'_> {
    /// Does what must come before the next instruction: a trace, an interrupt, or the address
    /// error of an odd program counter that was set from outside.
    #[cold]
    pub(super) fn divert(&mut self) -> Result<(), Exception> {
        let pc = self.cpu.pc;
        let entered = if let Some(traced) = self.cpu.traced {
            self.offer(Exception { pc: traced, ..self.describe(Vector::TRACE) })?;
            self.cpu.traced = None;
            self.idle(4);
            let sr = self.enter_supervisor();
            self.enter(Vector::TRACE, sr, pc)
        } else if let Some(level) = self.pins.interrupt.request(self.cpu.interrupt_mask()) {
            self.offer(self.describe(Vector::autovector(level)))?;
            self.enter_interrupt(level)
        } else {
            return self.refuse_fetch(Vector::ADDRESS_ERROR);
        };
        self.conclude(entered);
        Ok(())
    }

    /// A step in which the instruction cannot be fetched.
    pub fn refuse_fetch(&mut self, vector: Vector) -> Result<(), Exception> {
        self.begin();
        self.fail_fetch(vector, self.cpu.pc, self.cpu.pc);
        self.abort()
    }

    /// Offers the exception that an instruction has raised to the bus, and otherwise takes it.
    #[cold]
    pub(super) fn abort(&mut self) -> Result<(), Exception> {
        self.offer(self.describe_raised())?;
        let entered = match self.raised {
            Raised::Fault(_) => {
                self.count_instruction(false);
                Err(Abort)
            }
            Raised::Instruction(vector) => self.enter_from_instruction(vector),
        };
        self.conclude(entered);
        Ok(())
    }

    fn describe(&self, vector: Vector) -> Exception {
        Exception { vector, pc: self.cpu.pc, opcode: self.opcode(), access: None }
    }

    fn describe_raised(&self) -> Exception {
        match self.raised {
            Raised::Instruction(vector) => self.describe(vector),
            Raised::Fault(fault) => {
                Exception { access: Some(fault.access), ..self.describe(fault.vector) }
            }
        }
    }

    fn offer(&mut self, exception: Exception) -> Result<(), Exception> {
        if self.bus.intercepts(&exception) {
            self.roll_back();
            return Err(exception);
        }
        Ok(())
    }

    /// Ends a step whose last part may have met a bus or address error. One more on the way to
    /// that error's handler is a double fault.
    fn conclude(&mut self, entered: Step) {
        if let (Err(_), Raised::Fault(fault)) = (entered, self.raised) {
            self.cpu.traced = None;
            if self.enter_from_fault(fault).is_err() {
                self.cpu.activity = Activity::Halted;
                self.pins.end_run();
                return;
            }
        }
        self.end();
    }

    fn enter_from_instruction(&mut self, vector: Vector) -> Step {
        let was_refused = matches!(
            vector,
            Vector::ILLEGAL_INSTRUCTION
                | Vector::PRIVILEGE_VIOLATION
                | Vector::LINE_A
                | Vector::LINE_F
        );
        let return_address = match self.stacked_pc {
            _ if !was_refused => self.irc_address,
            StackedPc::PastOpcode if vector != Vector::ILLEGAL_INSTRUCTION => {
                self.cpu.pc.wrapping_add(if self.opcode() == STOP_OPCODE { 4 } else { 2 })
            }
            _ => self.cpu.pc,
        };
        self.count_instruction(!was_refused);
        let sr = self.enter_supervisor();
        if vector == Vector::TRAPV {
            self.advance();
        } else {
            self.idle(4);
        }
        self.enter(vector, sr, return_address)
    }

    /// Gives the status register as it was.
    fn enter_supervisor(&mut self) -> u16 {
        let sr = self.cpu.sr();
        self.change_sr(sr & !TRACE | SUPERVISOR);
        self.cpu.activity = Activity::Running;
        sr
    }

    /// Writes the low word of `value` this far below the stack pointer.
    fn stack(&mut self, depth: u32, value: u32) -> Step {
        let address = self.register(SP).wrapping_sub(depth);
        self.write(Access::new(Size::Word, address).downwards_from(SP), value)
    }

    fn enter(&mut self, vector: Vector, sr: u16, return_address: u32) -> Step {
        self.stack(2, return_address)?;
        self.stack(6, sr.into())?;
        self.stack(4, return_address >> 16)?;
        self.go_through(vector, 6)
    }

    fn enter_interrupt(&mut self, level: u8) -> Step {
        let sr = self.enter_supervisor();
        self.cpu.system = self.cpu.system & !INTERRUPT_MASK | u16::from(level) << 8;
        self.pins.interrupt.accept(level);
        self.idle(6);
        self.stack(2, self.cpu.pc)?;
        self.pins.space = Space::InterruptAcknowledge;
        let answer = self.bus.acknowledge(&mut self.pins, level);
        let vector = if std::mem::take(&mut self.pins.bus_error) {
            Vector::SPURIOUS_INTERRUPT
        } else {
            answer.map_or(Vector::autovector(level), Vector)
        };
        self.idle(BUS_CYCLE + 4);
        self.stack(6, sr.into())?;
        self.stack(4, self.cpu.pc >> 16)?;
        self.go_through(vector, 6)
    }

    fn enter_from_fault(&mut self, fault: Fault) -> Step {
        let sr = self.enter_supervisor();
        let is_read = fault.access.direction == Direction::Read;
        // The unused bits of the status word are whatever the opcode left there.
        let status = fault.opcode & !0x1F | u16::from(is_read) << 4 | fault.function_code;
        self.idle(8);
        self.stack(2, fault.stacked_pc)?;
        self.stack(6, sr.into())?;
        self.stack(4, fault.stacked_pc >> 16)?;
        self.stack(8, fault.opcode.into())?;
        self.stack(10, fault.access.address)?;
        self.stack(14, status.into())?;
        self.stack(12, fault.access.address >> 16)?;
        self.go_through(fault.vector, 14)
    }

    /// Claims the frame that has been written, and fills the queue from the handler.
    fn go_through(&mut self, vector: Vector, frame_size: u32) -> Step {
        self.set_register(SP, self.register(SP).wrapping_sub(frame_size));
        let handler = self.read(Access::new(Size::Long, vector.address()))?;
        self.start_at(handler, vector.address())
    }

    fn start_at(&mut self, address: u32, stacked_pc: u32) -> Step {
        self.jump(address, stacked_pc)?;
        self.idle(2);
        self.prefetch();
        Ok(())
    }

    pub(super) fn reset(&mut self) {
        self.enter_supervisor();
        self.cpu.system |= INTERRUPT_MASK;
        self.cpu.traced = None;
        self.idle(14);
        match self.load_reset_vectors() {
            Ok(()) => self.end(),
            Err(_) => self.cpu.activity = Activity::Halted,
        }
    }

    fn load_reset_vectors(&mut self) -> Step {
        let vector = |address| Access { in_program: true, ..Access::new(Size::Long, address) };
        let sp = self.read(vector(0))?;
        self.set_register(SP, sp);
        let pc = self.read(vector(4))?;
        self.start_at(pc, pc)
    }
}
