//! Shifts and rotations.

use super::alu::set_result;
use super::operand::{self, OldValue, Update};
use crate::m68000::context::{Context, Step};
use crate::m68000::form::{Form, Mode, Operation, Shift, Size};

#[inline(always)]
pub fn shift(c: &mut impl Context, form: Form) -> Step {
    let Form { operation: Operation::Shift(kind), size, source, destination } = form else {
        unreachable!()
    };
    let count = if source.mode == Mode::Absent { 1 } else { operand::read(c, source, size)? % 64 };
    let update = Update::begin(c, destination, size, OldValue::Used)?;
    let result = shifted(c, kind, size, update.value & size.mask(), count);
    update.finish(c, result, 2 * count + if size == Size::Long { 4 } else { 2 })
}

/// Shifts by up to 63 places and sets the flags.
#[inline(always)]
fn shifted(c: &mut impl Context, kind: Shift, size: Size, value: u32, count: u32) -> u32 {
    let bits = size.bits();
    let (unsigned, signed) = (u64::from(value), i64::from(size.sign_extend(value)));
    let mut overflow = false;
    let (result, carry) = match kind {
        Shift::LogicalLeft | Shift::ArithmeticLeft => {
            let wide = unsigned << count;
            // V tells whether the sign ever changed, which is whether shifting back loses anything.
            overflow = kind == Shift::ArithmeticLeft
                && i64::from(size.sign_extend(wide as u32)) >> count != signed;
            (wide as u32, wide >> bits & 1 != 0)
        }
        Shift::LogicalRight => ((unsigned >> count) as u32, unsigned << 1 >> count & 1 != 0),
        Shift::ArithmeticRight => ((signed >> count) as u32, signed << 1 >> count & 1 != 0),
        Shift::RotateLeft => {
            let result = rotate_left(size, value, count);
            (result, count != 0 && result & 1 != 0)
        }
        Shift::RotateRight => {
            let result = rotate_left(size, value, count.wrapping_neg());
            (result, count != 0 && size.is_negative(result))
        }
        Shift::RotateExtendedLeft | Shift::RotateExtendedRight => {
            let ring = u64::from(c.flags().extend) << bits | unsigned;
            let places = count % (bits + 1);
            let left = if kind == Shift::RotateExtendedLeft { places } else { bits + 1 - places };
            let ring = ring << left | ring >> (bits + 1 - left);
            (ring as u32, ring >> bits & 1 != 0)
        }
    };
    if !matches!(kind, Shift::RotateLeft | Shift::RotateRight) {
        c.set_extend(if count == 0 { c.flags().extend } else { carry });
    }
    set_result(c, size, result);
    c.set_overflow_carry(overflow, carry);
    result
}

#[inline(always)]
fn rotate_left(size: Size, value: u32, count: u32) -> u32 {
    match size {
        Size::Byte => (value as u8).rotate_left(count).into(),
        Size::Word => (value as u16).rotate_left(count).into(),
        Size::Long => value.rotate_left(count),
    }
}
