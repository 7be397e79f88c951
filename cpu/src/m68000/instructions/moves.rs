//! Data movement.

use super::alu::{count_ones, set_logic_flags, set_result};
use super::operand::{
    self, address_before_advance, increment, is_indexed, locate, push, register_index, set_low,
    stride, take_word,
};
use crate::m68000::Direction;
use crate::m68000::context::{Access, Context, Step};
use crate::m68000::form::{Form, Mode, Operand, Size};
use crate::m68000::state::SP;

#[inline(always)]
pub fn move_data(c: &mut impl Context, form: Form) -> Step {
    let Form { size, source, destination, .. } = form;
    let value = operand::read(c, source, size)?;
    match destination.mode {
        Mode::DataRegister => {
            set_low(c, register_index(c, destination), size, value);
            set_logic_flags(c, size, value);
        }
        Mode::AddressRegister => {
            c.set_register(register_index(c, destination), size.sign_extend(value) as u32);
        }
        Mode::PreDecrement => return move_downwards(c, form, value),
        _ => return move_to_memory(c, form, value),
    }
    c.prefetch();
    Ok(())
}

#[inline(always)]
fn move_downwards(c: &mut impl Context, form: Form, value: u32) -> Step {
    let index = register_index(c, form.destination);
    let address = c.register(index).wrapping_sub(stride(index, form.size));
    set_logic_flags(c, form.size, value);
    c.prefetch();
    if form.size != Size::Long {
        c.step_register(index, address);
    }
    c.write(Access::new(form.size, address).downwards_from(index).low_word_first(), value)?;
    c.set_register(index, address);
    Ok(())
}

#[inline(always)]
fn move_to_memory(c: &mut impl Context, form: Form, value: u32) -> Step {
    let Form { size, source, destination, .. } = form;
    // A value from memory leaves no time to fetch past a long address before the write.
    let fetches_late = destination.mode == Mode::AbsoluteLong && source.mode.is_memory();
    let is_plain = matches!(destination.mode, Mode::Indirect | Mode::PostIncrement);
    let access = if fetches_late {
        Access::new(size, address_before_advance(c, destination))
    } else {
        locate(c, destination, size).pc_skew(if is_plain { 2 } else { 0 })
    };
    // A long word is tested a half at a time, and a failed write shows how far that has got.
    match destination.mode {
        _ if size != Size::Long => set_logic_flags(c, size, value),
        _ if source.mode.is_memory() && (is_plain || fetches_late) => {
            set_logic_flags(c, Size::Word, value);
        }
        _ if is_plain => {}
        Mode::Displacement | Mode::Indexed if !source.mode.is_memory() => {
            set_result(c, Size::Word, value >> 16);
        }
        _ => set_logic_flags(c, size, value),
    }
    let samples_in_write = match destination.mode {
        Mode::PostIncrement => true,
        Mode::AbsoluteShort | Mode::AbsoluteLong => false,
        _ => size == Size::Long && !source.mode.is_memory(),
    };
    c.write(access.sampling_if(samples_in_write), value)?;
    set_logic_flags(c, size, value);
    if destination.mode == Mode::PostIncrement {
        increment(c, destination, access);
    }
    if fetches_late {
        c.advance();
    }
    if samples_in_write {
        c.prefetch_after_sample();
    } else {
        c.prefetch();
    }
    Ok(())
}

#[inline(always)]
pub fn move_multiple(c: &mut impl Context, form: Form) -> Step {
    let list = take_word(c) as u16;
    match form.destination.mode {
        Mode::RegisterList => load_multiple(c, form.source, form.size, list)?,
        Mode::PreDecrement => store_multiple_downwards(c, form.destination, form.size, list)?,
        _ => store_multiple(c, form.destination, form.size, list)?,
    }
    c.prefetch();
    Ok(())
}

/// Removes the lowest set bit of a list and gives its number.
#[inline(always)]
fn take_lowest(list: &mut u16) -> Option<usize> {
    let number = std::num::NonZero::new(*list)?.trailing_zeros();
    *list &= *list - 1;
    Some(number as usize)
}

#[inline(always)]
fn load_multiple(c: &mut impl Context, source: Operand, size: Size, mut list: u16) -> Step {
    let mut access = locate(c, source, size).pc_skew(2);
    c.reserve(size, access.address, count_ones(list), Direction::Read)?;
    while let Some(index) = take_lowest(&mut list) {
        let value = c.read(access)?;
        c.set_register(index, size.sign_extend(value) as u32);
        access.address = access.address.wrapping_add(size.bytes());
    }
    c.read_unused(Access { size: Size::Word, ..access })?;
    if source.mode == Mode::PostIncrement {
        c.set_register(register_index(c, source), access.address);
    }
    Ok(())
}

#[inline(always)]
fn store_multiple(c: &mut impl Context, destination: Operand, size: Size, mut list: u16) -> Step {
    let mut access = locate(c, destination, size).pc_skew(2);
    while let Some(index) = take_lowest(&mut list) {
        c.write(access, c.register(index))?;
        access.address = access.address.wrapping_add(size.bytes());
    }
    Ok(())
}

#[inline(always)]
fn store_multiple_downwards(
    c: &mut impl Context,
    destination: Operand,
    size: Size,
    mut list: u16,
) -> Step {
    let index = register_index(c, destination);
    let mut access = locate(c, destination, size).downwards_from(index).pc_skew(2).low_word_first();
    while let Some(number) = take_lowest(&mut list) {
        access.address = access.address.wrapping_sub(size.bytes());
        c.write(access, c.register(15 - number))?;
    }
    c.set_register(index, access.address);
    Ok(())
}

#[inline(always)]
pub fn move_peripheral(c: &mut impl Context, form: Form) -> Step {
    let Form { size, source, destination, .. } = form;
    let is_load = source.mode.is_memory();
    let index = register_index(c, if is_load { destination } else { source });
    let first = locate(c, if is_load { source } else { destination }, size).address;
    let mut loaded = 0;
    for number in 0..size.bytes() {
        let access = Access::new(Size::Byte, first.wrapping_add(2 * number));
        if is_load {
            c.sample_interrupts();
            loaded = loaded << 8 | c.read(access)?;
        } else {
            c.write(access, c.register(index) >> (size.bits() - 8 - 8 * number))?;
        }
    }
    if is_load {
        set_low(c, index, size, loaded);
        c.prefetch_after_sample();
    } else {
        c.prefetch();
    }
    Ok(())
}

#[inline(always)]
fn effective_address(c: &mut impl Context, operand: Operand) -> u32 {
    let address = locate(c, operand, Size::Long).address;
    if is_indexed(operand.mode) {
        c.idle(2);
    }
    address
}

#[inline(always)]
pub fn load_address(c: &mut impl Context, form: Form) -> Step {
    let address = effective_address(c, form.source);
    c.set_register(register_index(c, form.destination), address);
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn push_address(c: &mut impl Context, form: Form) -> Step {
    let address = effective_address(c, form.source);
    match form.source.mode {
        Mode::AbsoluteShort | Mode::AbsoluteLong => {
            push(c, address)?;
            c.prefetch();
            return Ok(());
        }
        Mode::Indexed | Mode::PcIndexed => {
            c.sample_interrupts();
            c.prefetch_after_sample();
        }
        _ => c.prefetch(),
    }
    push(c, address)
}

#[inline(always)]
pub fn exchange(c: &mut impl Context, form: Form) -> Step {
    let (first, second) = (register_index(c, form.source), register_index(c, form.destination));
    let value = c.register(first);
    c.set_register(first, c.register(second));
    c.set_register(second, value);
    c.prefetch();
    c.idle(2);
    Ok(())
}

#[inline(always)]
pub fn swap(c: &mut impl Context, form: Form) -> Step {
    let index = register_index(c, form.destination);
    let value = c.register(index).rotate_left(16);
    c.set_register(index, value);
    set_logic_flags(c, Size::Long, value);
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn sign_extend(c: &mut impl Context, form: Form) -> Step {
    let index = register_index(c, form.destination);
    let half = if form.size == Size::Long { Size::Word } else { Size::Byte };
    let value = half.sign_extend(c.register(index)) as u32;
    set_low(c, index, form.size, value);
    set_logic_flags(c, form.size, value);
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn link(c: &mut impl Context, form: Form) -> Step {
    let index = register_index(c, form.source);
    let displacement = take_word(c) as i16;
    c.sample_interrupts();
    push(c, c.register(index))?;
    let frame = c.register(SP);
    c.set_register(index, frame);
    c.set_register(SP, frame.wrapping_add(displacement as u32));
    c.prefetch_after_sample();
    Ok(())
}

#[inline(always)]
pub fn unlink(c: &mut impl Context, form: Form) -> Step {
    let index = register_index(c, form.source);
    let frame = c.register(index);
    let saved = c.read(Access::new(Size::Long, frame).pc_skew(2).sampling())?;
    c.set_register(SP, frame.wrapping_add(4));
    c.set_register(index, saved);
    c.prefetch_after_sample();
    Ok(())
}
