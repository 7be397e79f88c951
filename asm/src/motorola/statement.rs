//! An instruction between its text and its code.

use super::formulas::Expr;
use super::value::Value;
use crate::encode::m68000::{Instruction, Mode, Op, Size};
use crate::engine::Columns;

/// A checked instruction.
#[derive(Clone, Copy)]
pub(super) struct Statement {
    pub instruction: Instruction,
    pub exprs: [Expr; 2],
    pub forced: [Option<Size>; 2],
    pub columns: [Columns; 2],
    pub optimisations: u16,
    /// How often the layout has made it longer.
    pub growths: u8,
}

impl Statement {
    /// What it branches to or addresses relative to the PC.
    pub fn pc_relative_target(&self) -> Option<Expr> {
        let index = match self.instruction.mnemonic.op {
            Op::Bcc => 0,
            Op::Dbcc => 1,
            _ => self.instruction.operands.iter().position(|operand| {
                matches!(operand.mode, Mode::PcDisplacement | Mode::PcIndexed)
            })?,
        };
        Some(self.exprs[index])
    }
}

/// An instruction whose encoding is being chosen. The dialect rewrites it in place.
pub struct Draft {
    pub instruction: Instruction,
    /// `None` where the value is not available yet.
    pub values: [Option<Value>; 2],
    /// Whether each value depended only on earlier lines.
    pub known: [bool; 2],
    pub forced: [Option<Size>; 2],
    pub pc: Value,
    /// The size it has in the layout that gave these values, if it has been laid out.
    pub size: Option<u32>,
    pub optimisations: u16,
    pub removed: bool,
    /// An instruction to go after it.
    pub second: Option<Instruction>,
    pub warning: Option<Warning>,
}

/// The operand to warn of, the message and the help.
pub(super) type Warning = (usize, &'static str, &'static str);

impl Draft {
    pub const MOVEQ_WARNING: Warning =
        (0, "MOVEQ loads a negative number for values from 128 to 255", "use MOVE.L");

    pub fn short_address_warning(operand: usize) -> Warning {
        let help = "a short address reaches only the first and last 32 KB of memory";
        (operand, "this address does not fit .W, so another one is used", help)
    }
}
