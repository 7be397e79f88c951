//! Every instruction, as the steps that the chip's microcode takes.
//!
//! The engines inline these definitions into a handler for each [`Form`], where all choices by
//! size and mode fold away. That is why everything here is `#[inline(always)]`.

mod alu;
mod arithmetic;
mod bits;
mod control;
mod moves;
mod operand;
mod shift;
mod system;

use super::context::{Context, Step};
use super::form::{Form, Operation};

pub(super) type Definition<C> = fn(&mut C, Form) -> Step;

/// A handler looks this up at compile time, so that the compiler never has to consider the others.
pub(super) const fn definition<C: Context>(operation: Operation) -> Definition<C> {
    match operation {
        Operation::Move => moves::move_data,
        Operation::MoveMultiple => moves::move_multiple,
        Operation::MovePeripheral => moves::move_peripheral,
        Operation::LoadAddress => moves::load_address,
        Operation::PushAddress => moves::push_address,
        Operation::Exchange => moves::exchange,
        Operation::Swap => moves::swap,
        Operation::SignExtend => moves::sign_extend,
        Operation::Link => moves::link,
        Operation::Unlink => moves::unlink,
        Operation::Binary(_) => arithmetic::binary,
        Operation::CompareMemory => arithmetic::compare_memory,
        Operation::Extended(_) => arithmetic::extended,
        Operation::Unary(_) => arithmetic::unary,
        Operation::Test => arithmetic::test,
        Operation::Multiply(_) => arithmetic::multiply,
        Operation::Divide(_) => arithmetic::divide,
        Operation::Shift(_) => shift::shift,
        Operation::TestAndSet => bits::test_and_set,
        Operation::Bit(_) => bits::bit,
        Operation::BitField(_) => bits::bit_field,
        Operation::SetByCondition => control::set_by_condition,
        Operation::Branch(_) => control::branch,
        Operation::DecrementAndBranch(_) => control::decrement_and_branch,
        Operation::BranchToSubroutine => control::branch_to_subroutine,
        Operation::Jump => control::jump,
        Operation::JumpToSubroutine => control::jump_to_subroutine,
        Operation::Return => control::return_from_subroutine,
        Operation::ReturnAndRestore | Operation::ReturnFromException => system::return_with_status,
        Operation::MoveFromStatus => system::move_from_status,
        Operation::MoveToStatus | Operation::LogicToStatus(_) => system::change_status,
        Operation::MoveUserStack => system::move_user_stack,
        Operation::Check => system::check,
        Operation::Trap => system::trap,
        Operation::TrapOnOverflow => system::trap_on_overflow,
        Operation::Stop => system::stop,
        Operation::Reset => system::reset,
        Operation::Nop => system::nop,
        Operation::Illegal => system::illegal,
    }
}
