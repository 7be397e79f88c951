//! The 68000's instructions, for both of its dialects. The 68020's bit-field instructions are
//! here too, because EASy68K has them.

mod check;
mod encoder;
mod instruction;
mod modes;
mod shapes;

pub(crate) use check::check;
pub(crate) use encoder::{Code, Fault};
pub(crate) use instruction::{Condition, Instruction, Mnemonic, Op, Operand, mnemonics};
pub use modes::{Mode, Modes, Size};
pub(crate) use shapes::{Strictness, operand_counts};

/// One legal shape of an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    /// Empty if it takes no size.
    pub sizes: Vec<Size>,
    /// The modes allowed for each operand.
    pub operands: Vec<Modes>,
}

/// The shapes that a mnemonic (without a size, in any case) can take; none if it is unknown.
pub fn forms(mnemonic: &str) -> Vec<Form> {
    let found = mnemonics().find(|(name, _)| name.eq_ignore_ascii_case(mnemonic));
    let form = |shape: &shapes::Shape| Form {
        sizes: shape.sizes.to_vec(),
        operands: shape.operands.iter().map(|&(modes, _)| modes).collect(),
    };
    found.iter().flat_map(|(_, found)| shapes::of(found.op, Strictness::Strict)).map(form).collect()
}
