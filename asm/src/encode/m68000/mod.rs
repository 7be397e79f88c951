//! The 68000's instructions, for both of its dialects.

mod modes;

pub use modes::{Mode, Modes, Size};

/// One legal shape of an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    /// Empty if it takes no size.
    pub sizes: Vec<Size>,
    /// The modes allowed for each operand.
    pub operands: Vec<Modes>,
}

/// The shapes that a mnemonic (without a size, in any case) can take; none if it is unknown.
pub fn forms(_mnemonic: &str) -> Vec<Form> {
    Vec::new()
}
