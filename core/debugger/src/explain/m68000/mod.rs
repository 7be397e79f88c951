//! The 68000's instructions in words.

mod arithmetic;
mod bits;
mod control;
mod moves;
mod operands;

use trap15_cpu::m68000::form::{Form, Operation};
use trap15_cpu::m68000::{Direction, Vector, decode};

pub(super) use control::CONDITIONS;

use self::operands::Operand;
use super::context::Context;

const SP: usize = 15;
const PC: usize = 16;
const ALWAYS: &str = "always, by this instruction";

struct Instruction<'s, 'a> {
    context: &'s mut Context<'a>,
    form: Form,
    /// The opcode and the word after it.
    words: [u16; 2],
    /// The size of the operation.
    bits: u8,
    source: Operand,
    destination: Operand,
}

pub(super) fn explain(context: &mut Context) -> String {
    let words = [0, 2].map(|at| u16::from_be_bytes([context.bytes[at], context.bytes[at + 1]]));
    let form = decode(words[0]).form;
    let [source, destination] = operands::locate(context, form, words);
    let bits = form.size.bits() as u8;
    let mut it = Instruction { context, form, words, bits, source, destination };
    if it.context.exception.is_some() {
        return it.exception();
    }
    let summary = match form.operation {
        Operation::Move => it.copy(),
        Operation::MoveMultiple => it.copy_several(),
        Operation::MovePeripheral => it.copy_alternate_bytes(),
        Operation::LoadAddress | Operation::PushAddress => it.take_address(),
        Operation::Exchange => it.exchange(),
        Operation::Swap | Operation::SignExtend => it.rearrange(),
        Operation::Link => it.link(),
        Operation::Unlink => it.unlink(),
        Operation::Binary(operation) => it.binary(operation),
        Operation::CompareMemory => it.compare(),
        Operation::Extended(operation) => it.extended(operation),
        Operation::Unary(operation) => it.unary(operation),
        Operation::Test => it.test(),
        Operation::TestAndSet => it.test_and_set(),
        Operation::Multiply(signedness) => it.multiply(signedness),
        Operation::Divide(signedness) => it.divide(signedness),
        Operation::Shift(shift) => it.shift(shift),
        Operation::Bit(operation) => it.bit(operation),
        Operation::BitField(operation) => it.bit_field(operation),
        Operation::SetByCondition => it.set_by_condition(),
        Operation::Branch(condition) => it.branch(condition),
        Operation::DecrementAndBranch(condition) => it.count_and_branch(condition),
        Operation::Jump => it.branch(0),
        Operation::BranchToSubroutine | Operation::JumpToSubroutine => it.call(),
        Operation::Return | Operation::ReturnAndRestore | Operation::ReturnFromException => {
            it.go_back()
        }
        Operation::MoveFromStatus | Operation::MoveUserStack => it.copy_special_register(),
        Operation::MoveToStatus | Operation::LogicToStatus(_) | Operation::Stop => {
            it.change_status()
        }
        Operation::Check => it.check(),
        Operation::TrapOnOverflow => "Does nothing: V is clear".into(),
        Operation::Reset => "Resets the other chips".into(),
        Operation::Nop | Operation::Trap | Operation::Illegal => "Does nothing".into(),
    };
    summary + &it.pointer_steps()
}

pub(super) fn takes_exception(vector: u8) -> String {
    let name = match Vector(vector) {
        Vector::BUS_ERROR => "bus error",
        Vector::ADDRESS_ERROR => "address error",
        Vector::DIVIDE_BY_ZERO => "divide by zero",
        Vector::CHK => "CHK",
        Vector::TRAPV => "TRAPV",
        Vector::PRIVILEGE_VIOLATION => "privilege",
        Vector::LINE_A => "line A",
        Vector::LINE_F => "line F",
        vector => match vector.trap_number() {
            Some(number) => &format!("TRAP #{number}"),
            None => "illegal instruction",
        },
    };
    format!("Takes the {name} exception")
}

impl Instruction<'_, '_> {
    fn exception(&mut self) -> String {
        let Some(exception) = self.context.exception else { return String::new() };
        let why = match (exception.vector, exception.access) {
            (_, Some(access)) => {
                let verb = match access.direction {
                    _ if access.is_fetch => "goes to",
                    Direction::Read => "reads a word or long at",
                    Direction::Write => "writes a word or long at",
                };
                format!("It {verb} the odd address {}.", self.context.hex(access.address))
            }
            (Vector::DIVIDE_BY_ZERO, _) => format!("{} is 0.", self.source.name),
            (Vector::CHK, _) => format!("{} is below 0 or above the bound.", self.destination.name),
            (Vector::TRAPV, _) => "V is set.".into(),
            (Vector::PRIVILEGE_VIOLATION, _) => "It needs supervisor mode, and S is clear.".into(),
            _ => {
                format!("The address of the handler is kept at ${:X}.", exception.vector.address())
            }
        };
        self.context.detail(why);
        self.context.explanation.vector = Some(exception.vector.0);
        takes_exception(exception.vector.0)
    }

    /// N and Z from a value, with V and C cleared.
    fn logic_flags(&mut self, what: &str, value: u32, bits: u8) {
        self.context.test_flags(what, value, bits);
        self.context.set_flags(&["V", "C"], false, ALWAYS);
    }
}
