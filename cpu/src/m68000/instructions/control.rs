//! Branches, jumps and subroutines.

use super::alu::holds;
use super::operand::{
    OldValue, Update, address_before_advance, has_extension, push, register_index, set_low,
};
use crate::m68000::context::{Access, Context, Step};
use crate::m68000::form::{Form, Mode, Operand, Operation, Size};
use crate::m68000::state::SP;

#[inline(always)]
pub fn set_by_condition(c: &mut impl Context, form: Form) -> Step {
    let is_true = holds(c.flags(), (c.opcode() >> 8) as u8);
    let update = Update::begin(c, form.destination, Size::Byte, OldValue::Unused)?;
    update.finish(c, if is_true { 0xFF } else { 0 }, if is_true { 2 } else { 0 })
}

#[inline(always)]
fn displacement(c: &impl Context, target: Operand) -> i32 {
    match target.mode {
        Mode::ShortTarget => (c.opcode() as i8).into(),
        _ => (c.extension() as i16).into(),
    }
}

#[inline(always)]
pub fn branch(c: &mut impl Context, form: Form) -> Step {
    let Operation::Branch(condition) = form.operation else { unreachable!() };
    if holds(c.flags(), condition) {
        c.idle(2);
        c.branch(displacement(c, form.destination), c.pc())?;
    } else {
        c.idle(4);
        if form.destination.mode == Mode::WordTarget {
            c.advance();
        }
    }
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn decrement_and_branch(c: &mut impl Context, form: Form) -> Step {
    let Operation::DecrementAndBranch(condition) = form.operation else { unreachable!() };
    if holds(c.flags(), condition) {
        c.idle(4);
        c.advance();
    } else {
        // The target is fetched before the chip knows whether the count has run out.
        let next = c.pc().wrapping_add(2);
        c.idle(2);
        c.branch(displacement(c, form.destination), next)?;
        let index = register_index(c, form.source);
        let counter = c.register(index);
        if counter as u16 == 0 {
            std::hint::cold_path();
            c.branch(2, next)?;
            set_low(c, index, Size::Word, 0xFFFF);
        } else {
            c.set_register(index, counter - 1);
        }
    }
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn branch_to_subroutine(c: &mut impl Context, form: Form) -> Step {
    let (base, displacement) = (c.pc(), displacement(c, form.destination));
    c.idle(2);
    push(c, base.wrapping_add(if form.destination.mode == Mode::WordTarget { 2 } else { 0 }))?;
    c.branch(displacement, base.wrapping_add_signed(displacement))?;
    c.prefetch();
    Ok(())
}

/// A jump has no use for the words after it, so it idles where other instructions fetch.
#[inline(always)]
fn jump_target(c: &mut impl Context, operand: Operand) -> u32 {
    c.idle(match operand.mode {
        Mode::Indirect | Mode::AbsoluteLong => 0,
        Mode::Indexed | Mode::PcIndexed => 6,
        _ => 2,
    });
    address_before_advance(c, operand)
}

#[inline(always)]
pub fn jump(c: &mut impl Context, form: Form) -> Step {
    let after_opcode = c.pc();
    let target = jump_target(c, form.destination);
    c.jump(target, after_opcode)?;
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn jump_to_subroutine(c: &mut impl Context, form: Form) -> Step {
    let target = jump_target(c, form.destination);
    let next = c.pc().wrapping_add(if has_extension(form.destination.mode) { 2 } else { 0 });
    c.jump(target, next)?;
    push(c, next)?;
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn return_from_subroutine(c: &mut impl Context, _: Form) -> Step {
    let sp = c.register(SP);
    let target = c.read(Access::new(Size::Long, sp))?;
    c.step_register(SP, sp.wrapping_add(4));
    c.jump(target, c.pc())?;
    c.prefetch();
    Ok(())
}
