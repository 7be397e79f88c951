//! Integer and decimal arithmetic, and logic.

use super::alu::{self, count_ones, set_logic_flags};
use super::operand::{self, OldValue, Update, register_index, stride};
use crate::m68000::Direction;
use crate::m68000::context::{Access, Context, Step};
use crate::m68000::exception::Vector;
use crate::m68000::flags::Flags;
use crate::m68000::form::{
    Binary, Extended, Form, Mode, Operand, Operation, Signedness, Size, Unary,
};

#[inline(always)]
pub fn binary(c: &mut impl Context, form: Form) -> Step {
    let Form { operation: Operation::Binary(operation), size, source, destination } = form else {
        unreachable!()
    };
    let value = operand::read(c, source, size)?;
    let long_cycles = if size == Size::Long && source.mode.is_memory() { 2 } else { 4 };
    if destination.mode == Mode::AddressRegister {
        let index = register_index(c, destination);
        let (address, value) = (c.register(index), size.sign_extend(value) as u32);
        match operation {
            Binary::Add => c.set_register(index, address.wrapping_add(value)),
            Binary::Subtract => c.set_register(index, address.wrapping_sub(value)),
            _ => _ = alu::binary(c, operation, Size::Long, address, value),
        }
        c.prefetch();
        c.idle(if operation == Binary::Compare { 2 } else { long_cycles });
        return Ok(());
    }
    let update = Update::begin(c, destination, size, OldValue::Used)?;
    let result = alu::binary(c, operation, size, update.value, value);
    if operation != Binary::Compare {
        let is_arithmetic = matches!(operation, Binary::Add | Binary::Subtract);
        let update = update.sampling_in_write_if(is_arithmetic && source.mode == Mode::Immediate);
        return update.finish(c, result, if size == Size::Long { long_cycles } else { 0 });
    }
    if size == Size::Long && !destination.mode.is_memory() {
        c.idle(2);
    }
    Ok(())
}

#[inline(always)]
pub fn compare_memory(c: &mut impl Context, form: Form) -> Step {
    let size = form.size;
    let (from, to) = (register_index(c, form.source), register_index(c, form.destination));
    let address = c.register(from);
    // The source moves a word at a time, starting before its read.
    c.step_register(from, address.wrapping_add(stride(from, size).min(2)));
    let source = c.read(Access::new(size, address).pc_skew(2))?;
    let end_of_source = address.wrapping_add(stride(from, size));
    if size == Size::Long {
        c.step_register(from, end_of_source);
    }
    let address = c.register(to);
    c.sample_interrupts();
    let destination = c.read(Access::new(size, address).pc_skew(2))?;
    c.set_register(to, address.wrapping_add(stride(to, size)));
    alu::binary(c, Binary::Compare, size, destination, source);
    c.prefetch_after_sample();
    Ok(())
}

#[inline(always)]
pub fn extended(c: &mut impl Context, form: Form) -> Step {
    let Form { operation: Operation::Extended(operation), size, source, destination } = form else {
        unreachable!()
    };
    if source.mode == Mode::DataRegister {
        let value = c.register(register_index(c, source));
        let update = Update::begin(c, destination, size, OldValue::Used)?;
        let result = alu::extended(c, operation, size, update.value, value);
        let cycles = match operation {
            Extended::AddDecimal | Extended::SubtractDecimal => 2,
            _ if size == Size::Long => 4,
            _ => 0,
        };
        return update.finish(c, result, cycles);
    }
    c.idle(2);
    let (_, value) = read_downwards(c, source, size)?;
    c.sample_interrupts();
    let (address, old) = read_downwards(c, destination, size)?;
    let result = alu::extended(c, operation, size, old, value);
    if size != Size::Long {
        c.prefetch_after_sample();
        return c.write(Access::new(size, address), result);
    }
    c.reserve(size, address, 1, Direction::Write)?;
    c.write(Access::new(Size::Word, address.wrapping_add(2)).sampling(), result)?;
    c.prefetch_after_sample();
    c.write(Access::new(Size::Word, address), result >> 16)
}

/// The `-(An)` of extended arithmetic: address and value.
#[inline(always)]
fn read_downwards(c: &mut impl Context, operand: Operand, size: Size) -> Step<(u32, u32)> {
    let index = register_index(c, operand);
    let address = c.register(index).wrapping_sub(stride(index, size));
    if size != Size::Long {
        c.step_register(index, address);
    }
    let value = c.read(Access::new(size, address).low_word_first().pc_skew(2))?;
    if size == Size::Long {
        c.step_register(index, address);
    }
    Ok((address, value))
}

#[inline(always)]
pub fn unary(c: &mut impl Context, form: Form) -> Step {
    let Form { operation: Operation::Unary(operation), size, destination, .. } = form else {
        unreachable!()
    };
    let old_value = if operation == Unary::Clear { OldValue::Unused } else { OldValue::Used };
    let update = Update::begin(c, destination, size, old_value)?;
    let result = match operation {
        Unary::Clear => alu::binary(c, Binary::And, size, update.value, 0),
        Unary::Not => alu::binary(c, Binary::ExclusiveOr, size, update.value, u32::MAX),
        Unary::Negate => alu::binary(c, Binary::Subtract, size, 0, update.value),
        Unary::NegateExtended => alu::extended(c, Extended::Subtract, size, 0, update.value),
        Unary::NegateDecimal => alu::extended(c, Extended::SubtractDecimal, size, 0, update.value),
    };
    let is_slow = size == Size::Long || operation == Unary::NegateDecimal;
    update.finish(c, result, if is_slow { 2 } else { 0 })
}

#[inline(always)]
pub fn test(c: &mut impl Context, form: Form) -> Step {
    let value = operand::read(c, form.source, form.size)?;
    set_logic_flags(c, form.size, value);
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn multiply(c: &mut impl Context, form: Form) -> Step {
    let factor = operand::read(c, form.source, Size::Word)? as u16;
    let index = register_index(c, form.destination);
    let other = c.register(index) as u16;
    // The chip adds once for each 1 of an unsigned factor, or each change of bit in a signed one.
    let (product, additions) = if form.operation == Operation::Multiply(Signedness::Signed) {
        ((i32::from(factor as i16) * i32::from(other as i16)) as u32, factor ^ factor << 1)
    } else {
        (u32::from(factor) * u32::from(other), factor)
    };
    c.set_register(index, product);
    set_logic_flags(c, Size::Long, product);
    c.prefetch();
    c.idle(34 + 2 * count_ones(additions));
    Ok(())
}

#[inline(always)]
pub fn divide(c: &mut impl Context, form: Form) -> Step {
    let is_signed = form.operation == Operation::Divide(Signedness::Signed);
    let divisor = operand::read(c, form.source, Size::Word)? as u16;
    let index = register_index(c, form.destination);
    let dividend = c.register(index);
    if divisor == 0 {
        set_logic_flags(c, Size::Word, if is_signed { 0 } else { dividend >> 16 });
        c.idle(4);
        return Err(c.raise(Vector::DIVIDE_BY_ZERO));
    }
    let (result, cycles) = if is_signed {
        divide_signed(dividend as i32, divisor as i16)
    } else {
        divide_unsigned(dividend, divisor.into())
    };
    if let Some(result) = result {
        c.set_register(index, result);
        set_logic_flags(c, Size::Word, result);
    } else {
        c.set_result(Flags::result_for(true, false));
        c.set_overflow_carry(true, false);
    }
    c.idle(cycles);
    c.prefetch();
    Ok(())
}

/// Remainder and quotient unless they overflow, and the idle cycles.
#[inline(always)]
fn divide_unsigned(dividend: u32, divisor: u32) -> (Option<u32>, u32) {
    if dividend >> 16 >= divisor {
        return (None, 6);
    }
    let quotient = dividend / divisor;
    // Each of the first 15 steps is quicker if it subtracts, and quicker again if the partial
    // remainder carried out, which takes a large divisor.
    let mut savings = count_ones(quotient as u16 >> 1);
    if divisor > 0x8000 {
        for shift in 2..=16 {
            savings += ((dividend >> shift) - (quotient >> shift) * divisor) >> 15;
        }
    }
    (Some((dividend % divisor) << 16 | quotient), 132 - 2 * savings)
}

#[inline(always)]
fn divide_signed(dividend: i32, divisor: i16) -> (Option<u32>, u32) {
    let (left, right) = (dividend.unsigned_abs(), u32::from(divisor.unsigned_abs()));
    let negation = if dividend < 0 { 2 } else { 0 };
    if left >> 16 >= right {
        return (None, 12 + negation);
    }
    let sign_cycles = match (dividend < 0, divisor < 0) {
        (_, true) => 2,
        (true, false) => 4,
        (false, false) => 0,
    };
    let cycles = 146 + negation + sign_cycles - 2 * count_ones((left / right) as u16 >> 1);
    let (quotient, remainder) = ((left / right) as i32, (left % right) as i32);
    let quotient = if (dividend < 0) == (divisor < 0) { quotient } else { -quotient };
    let remainder = if dividend < 0 { -remainder } else { remainder };
    let result = (remainder as u32) << 16 | quotient as u32 & 0xFFFF;
    (i16::try_from(quotient).is_ok().then_some(result), cycles)
}
