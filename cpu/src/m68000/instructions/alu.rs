//! Results and condition codes. Operands may carry anything above their size, and so may results.

use crate::m68000::context::Context;
use crate::m68000::flags::Flags;
use crate::m68000::form::{Binary, Extended, Size};

#[inline(always)]
pub fn set_result(c: &mut impl Context, size: Size, result: u32) {
    c.set_result(size.sign_extend(result).into());
}

/// N and Z from the result; V and C clear.
#[inline(always)]
pub fn set_logic_flags(c: &mut impl Context, size: Size, result: u32) {
    set_result(c, size, result);
    c.set_overflow_carry(false, false);
}

#[inline(always)]
pub fn set_ccr(c: &mut impl Context, ccr: u8) {
    let flags = Flags::from(ccr);
    c.set_result(flags.result);
    c.set_overflow_carry(flags.overflow, flags.carry);
    c.set_extend(flags.extend);
}

/// Applies one of the host's overflowing operations at a size: result, overflow and carry.
macro_rules! at_size {
    ($size:expr, $left:ident . $method:ident ($right:ident)) => {
        match $size {
            Size::Byte => at_size!(u8, i8, $left.$method($right)),
            Size::Word => at_size!(u16, i16, $left.$method($right)),
            Size::Long => at_size!(u32, i32, $left.$method($right)),
        }
    };
    ($unsigned:ty, $signed:ty, $left:ident . $method:ident ($right:ident)) => {{
        let (result, overflow) = ($left as $signed).$method($right as $signed);
        (result as u32, overflow, ($left as $unsigned).$method($right as $unsigned).1)
    }};
}

#[inline(always)]
pub fn logic(operation: Binary, destination: u32, source: u32) -> u32 {
    match operation {
        Binary::And => destination & source,
        Binary::Or => destination | source,
        _ => destination ^ source,
    }
}

#[inline(always)]
pub fn binary(
    c: &mut impl Context,
    operation: Binary,
    size: Size,
    destination: u32,
    source: u32,
) -> u32 {
    let (result, overflow, carry) = match operation {
        Binary::Add => at_size!(size, destination.overflowing_add(source)),
        Binary::Subtract | Binary::Compare => at_size!(size, destination.overflowing_sub(source)),
        _ => (logic(operation, destination, source), false, false),
    };
    set_result(c, size, result);
    c.set_overflow_carry(overflow, carry);
    if matches!(operation, Binary::Add | Binary::Subtract) {
        c.set_extend(carry);
    }
    result
}

/// Z can only be cleared, so that it covers a whole number of many parts. For decimal arithmetic
/// the manual leaves N and V undefined; the chip takes them from the final correction.
#[inline(always)]
pub fn extended(
    c: &mut impl Context,
    operation: Extended,
    size: Size,
    destination: u32,
    source: u32,
) -> u32 {
    let flags = c.flags();
    let extend = i64::from(flags.extend);
    let (left, right) = (i64::from(destination & size.mask()), i64::from(source & size.mask()));
    let (result, overflow, carry) = match operation {
        Extended::Add => {
            let sum = left + right + extend;
            (sum, (left ^ sum) & (right ^ sum), sum > size.mask().into())
        }
        Extended::Subtract => {
            let difference = left - right - extend;
            (difference, (left ^ right) & (left ^ difference), difference < 0)
        }
        Extended::AddDecimal => {
            let sum = left + right + extend;
            let (half_carry, carry) = ((left & 15) + (right & 15) + extend > 9, sum > 0x99);
            let corrected = sum + 6 * i64::from(half_carry) + 0x60 * i64::from(carry);
            (corrected, !sum & corrected, carry)
        }
        Extended::SubtractDecimal => {
            let difference = left - right - extend;
            let low_corrected = difference - 6 * i64::from((left & 15) < (right & 15) + extend);
            let corrected = low_corrected - 0x60 * i64::from(difference < 0);
            (corrected, difference & !corrected, low_corrected < 0)
        }
    };
    let result = result as u32 & size.mask();
    c.set_result(Flags::result_for(size.is_negative(result), flags.zero() && result == 0));
    c.set_overflow_carry(size.is_negative(overflow as u32), carry);
    c.set_extend(carry);
    result
}

/// Baseline x86-64 has no instruction for this, and two look-ups beat the arithmetic.
#[inline(always)]
pub fn count_ones(word: u16) -> u32 {
    static IN_BYTE: [u8; 256] = {
        let mut counts = [0; 256];
        let mut byte = 0;
        while byte < counts.len() {
            counts[byte] = byte.count_ones() as u8;
            byte += 1;
        }
        counts
    };
    u32::from(IN_BYTE[usize::from(word >> 8)]) + u32::from(IN_BYTE[usize::from(word & 0xFF)])
}

/// Tests the condition with this number in the manual's table.
#[inline(always)]
pub fn holds(flags: Flags, condition: u8) -> bool {
    let is_less = flags.negative() != flags.overflow;
    let odd_one_holds = match condition >> 1 & 7 {
        0 => false,
        1 => flags.carry | flags.zero(),
        2 => flags.carry,
        3 => flags.zero(),
        4 => flags.overflow,
        5 => flags.negative(),
        6 => is_less,
        _ => is_less | flags.zero(),
    };
    odd_one_holds == (condition & 1 != 0)
}
