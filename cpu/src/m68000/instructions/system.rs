//! The status register, traps and privileged instructions.

use super::alu::{self, set_ccr, set_logic_flags};
use super::operand::{self, OldValue, Update, register_index};
use crate::m68000::context::{Access, Context, Step, Supervisor};
use crate::m68000::exception::Vector;
use crate::m68000::form::{Form, Mode, Operation, Size};
use crate::m68000::state::SP;

/// RTE and RTR.
#[inline(always)]
pub fn return_with_status(c: &mut impl Context, form: Form) -> Step {
    let is_privileged = form.operation == Operation::ReturnFromException;
    if is_privileged {
        c.privileged()?;
    }
    let sp = c.register(SP);
    let status = c.read(Access::new(Size::Word, sp))?;
    let target = c.read(Access::new(Size::Long, sp.wrapping_add(2)))?;
    c.step_register(SP, sp.wrapping_add(6));
    set_status(c, is_privileged, status)?;
    c.jump(target, c.pc())?;
    c.prefetch();
    Ok(())
}

#[inline(always)]
fn set_status(c: &mut impl Context, is_privileged: bool, value: u32) -> Step {
    if is_privileged {
        c.privileged()?.set_sr(value as u16);
    } else {
        set_ccr(c, value as u8);
    }
    Ok(())
}

#[inline(always)]
pub fn move_from_status(c: &mut impl Context, form: Form) -> Step {
    let update = Update::begin(c, form.destination, Size::Word, OldValue::Unused)?;
    update.sampling_in_write_if(true).finish(c, c.sr().into(), 2)
}

/// MOVE, ANDI, ORI and EORI to CCR or SR.
#[inline(always)]
pub fn change_status(c: &mut impl Context, form: Form) -> Step {
    let is_privileged = form.destination.mode == Mode::Sr;
    if is_privileged {
        c.privileged()?;
    }
    let mut value = operand::read(c, form.source, Size::Word)?;
    c.idle(4);
    if let Operation::LogicToStatus(operation) = form.operation {
        value = alu::logic(operation, c.sr().into(), value);
        c.idle(4);
    }
    set_status(c, is_privileged, value)?;
    // The queue may have been filled from the other mode's address space.
    c.refetch();
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn move_user_stack(c: &mut impl Context, form: Form) -> Step {
    if form.destination.mode == Mode::Usp {
        *c.privileged()?.usp() = c.register(register_index(c, form.source));
    } else {
        let usp = *c.privileged()?.usp();
        c.set_register(register_index(c, form.destination), usp);
    }
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn check(c: &mut impl Context, form: Form) -> Step {
    let bound = operand::read(c, form.source, Size::Word)? as i16;
    let value = c.register(register_index(c, form.destination)) as i16;
    set_logic_flags(c, Size::Word, value as u32);
    // The first test goes by the sign of the difference and its overflow.
    let (difference, overflow) = bound.overflowing_sub(value);
    c.idle(if difference < 0 || overflow { 4 } else { 6 });
    if value < 0 || value > bound {
        return Err(c.raise(Vector::CHK));
    }
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn trap(c: &mut impl Context, _: Form) -> Step {
    Err(c.raise(Vector::trap(c.opcode() as u8)))
}

#[inline(always)]
pub fn trap_on_overflow(c: &mut impl Context, _: Form) -> Step {
    if c.flags().overflow {
        return Err(c.raise(Vector::TRAPV));
    }
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn stop(c: &mut impl Context, _: Form) -> Step {
    c.privileged()?;
    c.idle(4);
    let sr = c.extension();
    let supervisor = c.privileged()?;
    supervisor.set_sr(sr);
    supervisor.stop();
    Ok(())
}

#[inline(always)]
pub fn reset(c: &mut impl Context, _: Form) -> Step {
    c.privileged()?;
    c.idle(4);
    c.privileged()?.reset_devices();
    c.idle(124);
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn nop(c: &mut impl Context, _: Form) -> Step {
    c.prefetch();
    Ok(())
}

#[inline(always)]
pub fn illegal(c: &mut impl Context, _: Form) -> Step {
    Err(c.raise(match c.opcode() >> 12 {
        0xA => Vector::LINE_A,
        0xF => Vector::LINE_F,
        _ => Vector::ILLEGAL_INSTRUCTION,
    }))
}
