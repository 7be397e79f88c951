//! The steps of an instruction as bus cycles.

use super::{Engine, Fault, Raised};
use crate::m68000::ADDRESS_MASK;
use crate::m68000::Direction;
use crate::m68000::bus::Space;
use crate::m68000::context::{Abort, Access, BUS_CYCLE, Context, Step, Supervisor};
use crate::m68000::exception::{FailedAccess, Vector};
use crate::m68000::flags::Flags;
use crate::m68000::form::{Field, Size, quick_data};
use crate::m68000::state::{Activity, InstructionSet};

impl Engine<'_> {
    #[inline(always)]
    fn fetch(&mut self) {
        self.pins.space = Space::Program;
        self.irc = self.bus.fetch(&mut self.pins, self.irc_address & ADDRESS_MASK);
        self.idle(BUS_CYCLE);
    }

    /// Samples the interrupt lines half way through the bus cycle, which is before any wait states.
    #[inline(always)]
    fn sample_in_next_cycle(&mut self) {
        self.pins.interrupt.sampled_at = self.pins.cycles.wrapping_add(2);
    }

    /// Checks the alignment of the bus cycle at `address` that is part of an access.
    #[inline(always)]
    fn begin_cycle(&mut self, access: Access, address: u32, direction: Direction) -> Step {
        if access.samples_interrupts {
            self.sample_in_next_cycle();
        }
        self.pins.space = if access.in_program { Space::Program } else { Space::Data };
        if access.size != Size::Byte && address & 1 != 0 {
            self.idle(BUS_CYCLE);
            return Err(self.fail(
                Vector::ADDRESS_ERROR,
                access.size,
                access.pc_skew,
                address,
                direction,
            ));
        }
        Ok(())
    }

    #[inline(always)]
    fn end_cycle(&mut self, access: Access, address: u32, direction: Direction) -> Step {
        self.idle(BUS_CYCLE);
        if self.pins.bus_error {
            return Err(self.fail(
                Vector::BUS_ERROR,
                access.size,
                access.pc_skew,
                address,
                direction,
            ));
        }
        Ok(())
    }

    #[inline(always)]
    fn read_cycle(&mut self, access: Access, address: u32) -> Step<u32> {
        self.begin_cycle(access, address, Direction::Read)?;
        let value = if access.size == Size::Byte {
            self.bus.read_byte(&mut self.pins, address & ADDRESS_MASK).into()
        } else {
            self.bus.read_word(&mut self.pins, address & ADDRESS_MASK).into()
        };
        self.end_cycle(access, address, Direction::Read)?;
        Ok(value)
    }

    #[inline(always)]
    fn write_cycle(&mut self, access: Access, address: u32, value: u32) -> Step {
        self.begin_cycle(access, address, Direction::Write)?;
        if access.size == Size::Byte {
            self.bus.write_byte(&mut self.pins, address & ADDRESS_MASK, value as u8);
        } else {
            self.bus.write_word(&mut self.pins, address & ADDRESS_MASK, value as u16);
        }
        self.end_cycle(access, address, Direction::Write)
    }

    #[inline(never)]
    fn read_long(&mut self, access: Access) -> Step<u32> {
        let access = Access { size: Size::Long, ..access };
        let (high, low) = (access.address, access.address.wrapping_add(2));
        if access.low_word_first {
            let low_word = self.read_cycle(access.sampling_if(false), low)?;
            return Ok(self.read_cycle(access, high)? << 16 | low_word);
        }
        let high_word = self.read_cycle(access.sampling_if(false), high)?;
        Ok(high_word << 16 | self.read_cycle(access, low)?)
    }

    #[inline(never)]
    fn write_long(&mut self, access: Access, value: u32) -> Step {
        let access = Access { size: Size::Long, ..access };
        let (high, low) = (access.address, access.address.wrapping_add(2));
        if access.low_word_first {
            self.write_cycle(access.sampling_if(false), low, value)?;
            self.write_cycle(access, high, value >> 16)
        } else {
            self.write_cycle(access.sampling_if(false), high, value >> 16)?;
            self.write_cycle(access, low, value)
        }
    }

    #[cold]
    #[inline(never)]
    fn fail(
        &mut self,
        vector: Vector,
        size: Size,
        pc_skew: i32,
        address: u32,
        direction: Direction,
    ) -> Abort {
        self.pins.bus_error = false;
        self.raised = Raised::Fault(Fault {
            vector,
            access: FailedAccess { address, direction, is_fetch: false },
            function_code: self.pins.function_code() as u16,
            // An instruction's last bus cycle overlaps the decoding of the next.
            opcode: if size == Size::Long { self.opcode() } else { self.ir },
            stacked_pc: self.irc_address.wrapping_add_signed(pc_skew),
        });
        Abort
    }

    #[cold]
    #[inline(never)]
    pub(super) fn fail_fetch(&mut self, vector: Vector, address: u32, stacked_pc: u32) -> Abort {
        self.pins.space = Space::Program;
        self.idle(BUS_CYCLE);
        self.raised = Raised::Fault(Fault {
            vector,
            access: FailedAccess { address, direction: Direction::Read, is_fetch: true },
            function_code: self.pins.function_code() as u16,
            opcode: self.opcode(),
            stacked_pc,
        });
        Abort
    }
}

impl Context for Engine<'_> {
    #[inline(always)]
    fn opcode(&self) -> u16 {
        self.cpu.queue[0]
    }

    #[inline(always)]
    fn field(&self, field: Field) -> usize {
        field.of(self.opcode())
    }

    #[inline(always)]
    fn quick(&self) -> u32 {
        quick_data(self.opcode())
    }

    #[inline(always)]
    fn register(&self, index: usize) -> u32 {
        self.cpu.registers[index]
    }

    #[inline(always)]
    fn set_register(&mut self, index: usize, value: u32) {
        self.cpu.registers[index] = value;
    }

    #[inline(always)]
    fn step_register(&mut self, index: usize, value: u32) {
        self.undo.registers[self.undo.register_count & 1] = (index, self.register(index));
        self.undo.register_count += 1;
        self.set_register(index, value);
    }

    #[inline(always)]
    fn flags(&self) -> Flags {
        self.cpu.flags
    }

    #[inline(always)]
    fn set_result(&mut self, result: i64) {
        self.cpu.flags.result = result;
    }

    #[inline(always)]
    fn set_overflow_carry(&mut self, overflow: bool, carry: bool) {
        self.cpu.flags.overflow = overflow;
        self.cpu.flags.carry = carry;
    }

    #[inline(always)]
    fn set_extend(&mut self, extend: bool) {
        self.cpu.flags.extend = extend;
    }

    #[inline(always)]
    fn sr(&self) -> u16 {
        self.cpu.sr()
    }

    #[inline(always)]
    fn pc(&self) -> u32 {
        self.irc_address
    }

    #[inline(always)]
    fn extension(&self) -> u16 {
        self.irc
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.irc_address = self.irc_address.wrapping_add(2);
        self.fetch();
    }

    #[inline(always)]
    fn refetch(&mut self) {
        self.fetch();
    }

    #[inline(always)]
    fn prefetch(&mut self) {
        self.sample_in_next_cycle();
        self.prefetch_after_sample();
    }

    #[inline(always)]
    fn prefetch_after_sample(&mut self) {
        self.ir = self.irc;
        self.advance();
    }

    #[inline(always)]
    fn sample_interrupts(&mut self) {
        self.pins.interrupt.sampled_at = self.pins.cycles;
    }

    #[inline(always)]
    fn jump(&mut self, target: u32, stacked_pc: u32) -> Step {
        if target & 1 != 0 {
            return Err(self.fail_fetch(Vector::ADDRESS_ERROR, target, stacked_pc));
        }
        self.irc_address = target;
        self.fetch();
        Ok(())
    }

    #[inline(always)]
    fn branch(&mut self, displacement: i32, stacked_pc: u32) -> Step {
        self.jump(self.cpu.pc.wrapping_add_signed(2 + displacement), stacked_pc)
    }

    #[inline(always)]
    fn idle(&mut self, cycles: u32) {
        self.pins.cycles = self.pins.cycles.wrapping_add(cycles.into());
    }

    #[inline(always)]
    fn read(&mut self, access: Access) -> Step<u32> {
        match access.size {
            Size::Long => self.read_long(access),
            _ => self.read_cycle(access, access.address),
        }
    }

    #[inline(always)]
    fn read_unused(&mut self, access: Access) -> Step {
        self.pins.is_unused = true;
        let result = self.read(access);
        self.pins.is_unused = false;
        result.map(drop)
    }

    #[inline(always)]
    fn write(&mut self, access: Access, value: u32) -> Step {
        self.pins.is_push = access.is_push;
        match access.size {
            Size::Long => self.write_long(access, value),
            _ => self.write_cycle(access, access.address, value),
        }
    }

    fn write_tested_byte(&mut self, address: u32, value: u32) -> Step {
        self.pins.is_push = false;
        self.bus.write_tested_byte(&mut self.pins, address & ADDRESS_MASK, value as u8);
        self.end_cycle(Access::new(Size::Byte, address), address, Direction::Write)
    }

    #[inline(always)]
    fn raise(&mut self, vector: Vector) -> Abort {
        self.raised = Raised::Instruction(vector);
        Abort
    }

    #[inline(always)]
    fn privileged(&mut self) -> Step<&mut impl Supervisor> {
        if self.cpu.is_supervisor() {
            Ok(self)
        } else {
            Err(self.raise(Vector::PRIVILEGE_VIOLATION))
        }
    }

    #[inline(always)]
    fn has_bit_fields(&self) -> bool {
        self.cpu.instruction_set == InstructionSet::WithBitFields
    }
}

impl Supervisor for Engine<'_> {
    fn set_sr(&mut self, sr: u16) {
        self.change_sr(sr);
    }

    fn usp(&mut self) -> &mut u32 {
        &mut self.cpu.other_sp
    }

    fn stop(&mut self) {
        self.cpu.activity = Activity::Stopped;
        self.irc_address = self.irc_address.wrapping_add(4);
        self.pins.interrupt.sampled_at = self.pins.cycles;
        // Chips that run only when accessed need the chance to go ahead.
        self.pins.end_run();
    }

    fn reset_devices(&mut self) {
        self.bus.reset_devices(&mut self.pins);
    }
}
