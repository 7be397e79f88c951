//! Addressing modes and the stack.

use crate::m68000::context::{A0, Access, Context, Step};
use crate::m68000::form::{Mode, Operand, Size};
use crate::m68000::state::SP;

/// The index of the register that an operand names or is based on.
#[inline(always)]
pub fn register_index(c: &impl Context, operand: Operand) -> usize {
    c.field(operand.field) + if operand.mode == Mode::DataRegister { 0 } else { A0 }
}

/// Replaces the low `size` of a register.
#[inline(always)]
pub fn set_low(c: &mut impl Context, index: usize, size: Size, value: u32) {
    // Storing all 32 bits spares the host a stall when the whole register is next read.
    c.set_register(index, c.register(index) & !size.mask() | value & size.mask());
}

#[inline(always)]
pub fn take_word(c: &mut impl Context) -> u32 {
    let word = c.extension();
    c.advance();
    word.into()
}

/// How far `(An)+` and `-(An)` move a register. The stack pointer stays even.
#[inline(always)]
pub fn stride(index: usize, size: Size) -> u32 {
    size.bytes() + u32::from(size == Size::Byte && index == SP)
}

/// The address of a memory operand, with its last extension word, if any, still to be passed.
/// `(An)+` and `-(An)` give the register as it is.
#[inline(always)]
pub fn address_before_advance(c: &mut impl Context, operand: Operand) -> u32 {
    let base = match operand.mode {
        Mode::AbsoluteShort => 0,
        Mode::AbsoluteLong => return take_word(c) << 16 | u32::from(c.extension()),
        Mode::PcDisplacement | Mode::PcIndexed => c.pc(),
        _ => c.register(register_index(c, operand)),
    };
    match operand.mode {
        Mode::Displacement | Mode::PcDisplacement | Mode::AbsoluteShort => {
            base.wrapping_add(c.extension() as i16 as u32)
        }
        Mode::Indexed | Mode::PcIndexed => {
            let word = c.extension();
            let index = c.register(usize::from(word >> 12));
            let index = if word & 0x800 == 0 { index as i16 as u32 } else { index };
            base.wrapping_add(index).wrapping_add(word as i8 as u32)
        }
        _ => base,
    }
}

#[inline(always)]
pub fn is_indexed(mode: Mode) -> bool {
    matches!(mode, Mode::Indexed | Mode::PcIndexed)
}

#[inline(always)]
pub fn has_extension(mode: Mode) -> bool {
    !matches!(mode, Mode::Indirect | Mode::PostIncrement | Mode::PreDecrement)
}

/// Works out where a memory operand is. `(An)+` and `-(An)` give the register as it is.
#[inline(always)]
pub fn locate(c: &mut impl Context, operand: Operand, size: Size) -> Access {
    if is_indexed(operand.mode) {
        c.idle(2);
    }
    let address = address_before_advance(c, operand);
    if has_extension(operand.mode) {
        c.advance();
    }
    let in_program = matches!(operand.mode, Mode::PcDisplacement | Mode::PcIndexed);
    Access { in_program, ..Access::new(size, address) }
}

/// Whether an instruction looks at the old value of its operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OldValue {
    Used,
    /// The chip reads it all the same.
    Unused,
}

/// Reads a memory operand, and gives the access for writing it back too.
#[inline(always)]
pub fn read_memory(
    c: &mut impl Context,
    operand: Operand,
    size: Size,
    old_value: OldValue,
) -> Step<(Access, u32)> {
    let mut access = locate(c, operand, size);
    match operand.mode {
        Mode::PostIncrement if size != Size::Long => increment(c, operand, access),
        Mode::PreDecrement => {
            c.idle(2);
            let index = register_index(c, operand);
            access.address = access.address.wrapping_sub(stride(index, size));
            access.pc_skew = if size == Size::Long { 0 } else { 2 };
            access = access.downwards_from(index);
            c.step_register(index, access.address);
        }
        Mode::Displacement | Mode::Indexed | Mode::PcDisplacement | Mode::PcIndexed => {
            access.pc_skew = -2;
        }
        _ => {}
    }
    let value = match old_value {
        OldValue::Used => c.read(access)?,
        OldValue::Unused => {
            c.read_unused(access)?;
            0
        }
    };
    if operand.mode == Mode::PostIncrement && size == Size::Long {
        increment(c, operand, access);
    }
    Ok((access, value))
}

/// Moves the register of `(An)+` past an access.
#[inline(always)]
pub fn increment(c: &mut impl Context, operand: Operand, access: Access) {
    let index = register_index(c, operand);
    c.step_register(index, access.address.wrapping_add(stride(index, access.size)));
}

/// The value of any operand that has one. Only its low `size` is meaningful.
#[inline(always)]
pub fn read(c: &mut impl Context, operand: Operand, size: Size) -> Step<u32> {
    Ok(match operand.mode {
        Mode::DataRegister | Mode::AddressRegister => c.register(register_index(c, operand)),
        Mode::Immediate if size == Size::Long => take_word(c) << 16 | take_word(c),
        Mode::Immediate => take_word(c),
        Mode::Quick => c.quick(),
        Mode::QuickByte => c.opcode() as i8 as u32,
        _ => read_memory(c, operand, size, OldValue::Used)?.1,
    })
}

/// An operand that has been read and will be written.
#[derive(Clone, Copy)]
pub struct Update {
    operand: Operand,
    access: Access,
    pub value: u32,
}

impl Update {
    /// Reads a data register or memory, and prefetches.
    #[inline(always)]
    pub fn begin(
        c: &mut impl Context,
        operand: Operand,
        size: Size,
        old_value: OldValue,
    ) -> Step<Self> {
        let (access, value) = if operand.mode.is_memory() {
            read_memory(c, operand, size, old_value)?
        } else {
            (Access::new(size, 0), c.register(register_index(c, operand)))
        };
        c.prefetch();
        Ok(Self { operand, access, value })
    }

    /// For the few instructions that sample the interrupt lines as they write to memory.
    #[inline(always)]
    pub fn sampling_in_write_if(self, condition: bool) -> Self {
        Self { access: self.access.sampling_if(condition), ..self }
    }

    /// Writes the new value. A register takes `register_cycles` over it.
    #[inline(always)]
    pub fn finish(self, c: &mut impl Context, value: u32, register_cycles: u32) -> Step {
        if self.operand.mode.is_memory() {
            return c.write(self.access.low_word_first().pc_skew(0), value);
        }
        c.idle(register_cycles);
        set_low(c, register_index(c, self.operand), self.access.size, value);
        Ok(())
    }
}

#[inline(always)]
pub fn push(c: &mut impl Context, value: u32) -> Step {
    let sp = c.register(SP).wrapping_sub(4);
    c.step_register(SP, sp);
    c.write(Access::new(Size::Long, sp).downwards_from(SP), value)
}
