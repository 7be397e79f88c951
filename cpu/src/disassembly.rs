//! A decoded instruction, in the same terms for both processors.

/// Names an address, if the program has a symbol for it.
pub type SymbolLookup<'a> = &'a dyn Fn(u32) -> Option<String>;

/// The [`SymbolLookup`] of a program without symbols.
pub const NO_SYMBOLS: SymbolLookup<'static> = &|_| None;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembly {
    /// The mnemonic, a space and the operands, in a form that assembles to the same bytes.
    /// Bytes that are no instruction appear as a data directive.
    pub text: String,
    /// In bytes; never 0.
    pub length: u32,
    pub flow: Flow,
    /// With no wait states. `None` for bytes that are no instruction.
    pub cycles: Option<Cycles>,
}

/// Where control goes after an instruction. A target of `None` is computed at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    /// A subroutine call or a trap, which comes back to the next instruction.
    Call {
        target: Option<u32>,
    },
    /// From a subroutine or an exception.
    Return,
    Jump {
        target: Option<u32>,
    },
    /// To the target or to the next instruction.
    Branch {
        target: u32,
    },
}

/// The clock periods that an instruction can take, depending on its operands and the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycles {
    pub least: u32,
    pub most: u32,
}
