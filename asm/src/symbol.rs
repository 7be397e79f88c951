//! Symbols as a finished assembly reports them.

use crate::{Address, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// An address in the program.
    Label,
    /// Defined once, by `EQU` or `=`, or an offset in a structure.
    Constant,
    /// Redefinable. It holds its last value.
    Variable,
    /// A name for a register or a list of them. Its value is the `MOVEM` mask.
    Registers,
    /// Or a function of a dialect's script language.
    Macro,
    /// It stands for no one number: a list, a namespace, a parameter, a label that is never reached.
    Valueless,
}

impl SymbolKind {
    pub fn has_value(self) -> bool {
        !matches!(self, Self::Macro | Self::Valueless)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// As spelled at its definition. A local name follows that of its scope: `draw.loop`.
    pub name: String,
    /// How many bytes at the start of `name` are the scope's; 0 for a global symbol.
    pub scope_len: usize,
    pub kind: SymbolKind,
    /// Two's complement. With a section, the offset into it.
    pub value: u32,
    pub section: Option<u16>,
    /// The name at its first definition; `None` if it came from the options or is built in.
    pub definition: Option<Span>,
    /// Every other place where the name is written, if cross-references were asked for.
    pub uses: Vec<Span>,
}

impl Symbol {
    pub fn address(&self) -> Address {
        Address { section: self.section, offset: self.value }
    }

    /// The name as the source writes it, without the scope.
    pub fn written_name(&self) -> &str {
        &self.name[self.scope_len..]
    }

    pub fn is_local(&self) -> bool {
        self.scope_len > 0
    }
}
