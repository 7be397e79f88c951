//! The parts of a line, as editors colour them.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name being defined.
    Label,
    /// A mnemonic, with its size if it has one.
    Instruction,
    /// A directive, or a word of structured control.
    Directive,
    /// An operation that is not built in.
    MacroCall,
    Register,
    /// A name being used.
    Symbol,
    Number,
    /// Text in quotes, or the name of a file.
    String,
    Comment,
}

impl TokenKind {
    /// Whether such a token is exactly a symbol's name.
    pub fn is_name(self) -> bool {
        matches!(self, Self::Label | Self::Symbol | Self::MacroCall)
    }

    pub fn is_built_in_operation(self) -> bool {
        matches!(self, Self::Instruction | Self::Directive)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub bytes: Range<usize>,
    pub kind: TokenKind,
}

impl Token {
    pub fn text<'t>(&self, line: &'t str) -> &'t str {
        &line[self.bytes.clone()]
    }
}

/// What the lines above leave open at the start of a line. The default is that of a first line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineState {
    pub in_block_comment: bool,
}
