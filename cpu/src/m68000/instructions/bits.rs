//! Single bits, TAS, and the bit fields of the 68020.

use super::alu::set_logic_flags;
use super::operand::{
    self, OldValue, Update, locate, read_memory, register_index, set_low, take_word,
};
use crate::m68000::context::{Access, Context, Step};
use crate::m68000::exception::Vector;
use crate::m68000::flags::Flags;
use crate::m68000::form::{Bit, BitField, Form, Mode, Operation, Size};

#[inline(always)]
pub fn bit(c: &mut impl Context, form: Form) -> Step {
    let Form { operation: Operation::Bit(operation), source, destination, .. } = form else {
        unreachable!()
    };
    let size = if destination.mode == Mode::DataRegister { Size::Long } else { Size::Byte };
    let number = operand::read(c, source, Size::Byte)? % size.bits();
    let mask = 1 << number;
    let negative = c.flags().negative();
    if operation == Bit::Test {
        let value = operand::read(c, destination, size)?;
        c.set_result(Flags::result_for(negative, value & mask == 0));
        c.prefetch();
        c.idle(if destination.mode.is_memory() { 0 } else { 2 });
        return Ok(());
    }
    let update = Update::begin(c, destination, size, OldValue::Used)?;
    c.set_result(Flags::result_for(negative, update.value & mask == 0));
    let (result, cycles) = match operation {
        Bit::Clear => (update.value & !mask, 4),
        Bit::Set => (update.value | mask, 2),
        _ => (update.value ^ mask, 2),
    };
    update.finish(c, result, cycles + if number >= 16 { 2 } else { 0 })
}

#[inline(always)]
pub fn test_and_set(c: &mut impl Context, form: Form) -> Step {
    if form.destination.mode.is_memory() {
        let (access, value) = read_memory(c, form.destination, Size::Byte, OldValue::Used)?;
        set_logic_flags(c, Size::Byte, value);
        c.idle(2);
        c.write_tested_byte(access.address, value | 0x80)?;
    } else {
        let index = register_index(c, form.destination);
        let value = c.register(index);
        set_logic_flags(c, Size::Byte, value);
        set_low(c, index, Size::Byte, value | 0x80);
    }
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn bit_field(c: &mut impl Context, form: Form) -> Step {
    if c.has_bit_fields() {
        enabled_bit_field(c, form)
    } else {
        Err(c.raise(Vector::ILLEGAL_INSTRUCTION))
    }
}

/// No 68000 has these, so their time is just that of their bus cycles. One copy serves all forms.
#[inline(never)]
fn enabled_bit_field(c: &mut impl Context, form: Form) -> Step {
    let Operation::BitField(operation) = form.operation else { unreachable!() };
    let word = take_word(c);
    let number_or_register = |part: u32| {
        if part & 0x20 == 0 { part & 31 } else { c.register(part as usize & 7) }
    };
    let offset = number_or_register(word >> 6);
    let width = number_or_register(word).wrapping_sub(1) % 32 + 1;
    let field =
        Field { offset, mask: u32::MAX << (32 - width), data_register: word as usize >> 12 & 7 };

    if form.destination.mode == Mode::DataRegister {
        let index = register_index(c, form.destination);
        let field = Field { offset: offset % 32, ..field };
        if let Some(bits) = field.operate(c, operation, c.register(index).rotate_left(offset)) {
            c.set_register(index, bits.rotate_right(offset));
        }
    } else {
        let base = locate(c, form.destination, Size::Byte);
        let first = base.address.wrapping_add_signed(offset as i32 >> 3);
        let byte = |number: u32| Access { address: first.wrapping_add(number), ..base };
        let (skipped, count) = (offset % 8, (offset % 8 + width).div_ceil(8));
        let mut window = 0;
        for number in 0..count {
            window |= u64::from(c.read(byte(number))?) << (56 - 8 * number);
        }
        let window = window.rotate_left(skipped);
        if let Some(bits) = field.operate(c, operation, (window >> 32) as u32) {
            let window = (u64::from(bits) << 32 | window & 0xFFFF_FFFF).rotate_right(skipped);
            for number in 0..count {
                c.write(byte(number), (window >> (56 - 8 * number)) as u32)?;
            }
        }
    }
    c.prefetch();
    Ok(())
}

struct Field {
    offset: u32,
    /// The field's bits, moved to the top.
    mask: u32,
    data_register: usize,
}

impl Field {
    /// Works on 32 bits that begin with the field, and gives them back if they have changed.
    fn operate(&self, c: &mut impl Context, operation: BitField, bits: u32) -> Option<u32> {
        let spare = self.mask.trailing_zeros();
        let old = bits & self.mask;
        let inserted = c.register(self.data_register) << spare;
        set_logic_flags(c, Size::Long, if operation == BitField::Insert { inserted } else { old });
        let extracted = match operation {
            BitField::Test => return None,
            BitField::Change => return Some(bits ^ self.mask),
            BitField::Clear => return Some(bits & !self.mask),
            BitField::Set => return Some(bits | self.mask),
            BitField::Insert => return Some(bits & !self.mask | inserted),
            BitField::ExtractUnsigned => old >> spare,
            BitField::ExtractSigned => (old as i32 >> spare) as u32,
            BitField::FindFirstOne => self.offset.wrapping_add(old.leading_zeros().min(32 - spare)),
        };
        c.set_register(self.data_register, extracted);
        None
    }
}
