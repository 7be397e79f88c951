//! How a dialect's lines nest and are laid out, for folding and formatting. Lists of words are in
//! lower case and without a size, with spaces between.

pub struct Structure {
    pub blocks: &'static [BlockWords],
    /// Whether `{` and `}` enclose blocks too.
    pub has_braces: bool,
    /// The directives after which the rest of a file is not read.
    pub end_words: &'static str,
}

/// The operations that begin, divide and end one kind of block.
pub struct BlockWords {
    pub open: &'static str,
    pub middle: &'static str,
    pub close: &'static str,
    /// Whether the dialect's users indent what is inside.
    pub is_indented: bool,
}

impl BlockWords {
    pub(super) const fn flat(
        open: &'static str,
        middle: &'static str,
        close: &'static str,
    ) -> Self {
        Self { open, middle, close, is_indented: false }
    }

    pub(super) const fn indented(
        open: &'static str,
        middle: &'static str,
        close: &'static str,
    ) -> Self {
        Self { open, middle, close, is_indented: true }
    }
}

/// Where the parts of a line usually go. The *margin* is where labels begin.
pub struct LineStyle {
    /// The least distance from the margin to an instruction.
    pub instruction_offset: usize,
    /// From an instruction to its operands. With `None` they are one space apart.
    pub operand_offset: Option<usize>,
    /// From an instruction to the comment after it.
    pub comment_offset: usize,
    /// Whether the margin moves in with each block. Otherwise labels stay in the first column.
    pub indents_labels: bool,
    /// The directives that begin at the margin.
    pub margin_words: &'static str,
    /// The directives that stand with the instructions when they follow one or a label, and
    /// otherwise at the margin.
    pub script_words: &'static str,
    /// The directives that lay down data, whose lines go on a table that a label began.
    pub data_words: &'static str,
    /// The directives whose operand is free text, with no comment after it.
    pub text_words: &'static str,
}

/// Whether `word`, in any letter case, is in one of this module's lists.
pub fn is_among(word: &str, list: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}
