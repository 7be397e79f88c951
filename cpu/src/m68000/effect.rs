//! What an instruction does to a data register, told from its encoding.

use super::encoding::decode;
use super::form::{Binary, Bit, Form, Mode, Operand, Operation, Size};

/// Each size is in bytes, from the register's low end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Untouched,
    /// Given a value that does not depend on the old one.
    Loaded {
        size: u32,
    },
    Changed {
        size: u32,
    },
}

/// The effect on data register `number` of the instruction that begins with these two words.
pub fn effect_on(number: usize, [opcode, extension]: [u16; 2]) -> Effect {
    let Form { operation, size, source, destination } = decode(opcode).form;
    let names =
        |operand: Operand| operand.mode == Mode::DataRegister && operand.field.of(opcode) == number;
    let whole = Effect::Changed { size: Size::Long.bytes() };
    match operation {
        Operation::MoveMultiple if destination.mode == Mode::RegisterList => {
            if extension >> number & 1 != 0 { whole } else { Effect::Untouched }
        }
        Operation::BitField(_) => whole,
        Operation::Exchange if names(source) => whole,
        Operation::DecrementAndBranch(_) if names(source) => Effect::Changed { size: size.bytes() },
        Operation::Binary(Binary::Compare) | Operation::Bit(Bit::Test) | Operation::Check => {
            Effect::Untouched
        }
        _ if !names(destination) => Effect::Untouched,
        Operation::Move => Effect::Loaded { size: size.bytes() },
        Operation::Multiply(_) | Operation::Divide(_) | Operation::Bit(_) => whole,
        _ => Effect::Changed { size: size.bytes() },
    }
}
