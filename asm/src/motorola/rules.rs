//! The ways in which the 68000 dialects differ.

use encoding_rs::Encoding;

use super::cursor::{Cursor, Word, continues_name};
use super::statement::Draft;
use super::value::Binary;
use crate::encode::m68000::Strictness;

/// An operator as written: what it does, its length and how tightly it binds.
pub type Operator = (Binary, usize, u8);

pub struct Rules {
    // Instructions.
    pub strictness: Strictness,
    /// Whether sizes may depend on later lines, so that labels move until the layout settles.
    pub relaxes: bool,
    /// Chooses among an instruction's encodings.
    pub select: fn(&mut Draft),
    /// `d0-3` stands for `d0-d3`.
    pub short_register_ranges: bool,
    /// `(pc)` stands for `0(pc)`.
    pub optional_pc_displacement: bool,

    // The layout of a line.
    /// `name = value` defines a constant, wherever the name starts.
    pub equals_sign_defines: bool,
    /// `name::` exports the label.
    pub double_colon_exports: bool,
    /// A comment, and not only a space, may follow directly on a label.
    pub comment_may_touch_label: bool,
    /// `move#1,d0` needs no space.
    pub operands_may_touch_operation: bool,
    /// `ENDM` and its like may stand alone in the first column.
    pub unindented_block_ends: bool,
    /// `>` may stand before an operation, even in the first column, as in `>EXTERN`.
    pub marked_operations: bool,

    // Names.
    pub at_sign_in_names: bool,
    pub dots_in_names: bool,
    /// Letters beyond ASCII count as letters.
    pub accents_in_names: bool,
    /// `name$` and `12$` are local labels.
    pub dollar_ends_local_names: bool,
    /// `global\.local` or `global|.local` reaches a local label from outside its scope.
    pub qualified_local_names: bool,
    /// Between brackets, spaces are dropped even from the middle of a name.
    pub spaces_in_bracketed_names: bool,
    /// How many characters of a name count, if not all.
    pub significant_length: Option<usize>,
    /// Whether spellings that differ in letter case can be different symbols.
    pub case_sensitive: bool,
    /// Local labels start afresh at any global definition, and not only at a label.
    pub any_definition_ends_local_scope: bool,
    /// A local label may be used across a global one that a macro puts together.
    pub macro_labels_keep_local_scope: bool,
    pub set_may_redefine_constants: bool,
    /// The latest definition of a macro holds.
    pub macros_may_be_redefined: bool,
    /// Whether a constant that cannot be worked out is an error even if nothing uses it.
    pub checks_unused_constants: bool,

    // Expressions.
    /// The binary operator that starts with these two characters.
    pub operator: fn(u8, u8) -> Option<Operator>,
    /// The opening brackets and unary operators.
    pub prefixes: &'static [u8],

    // Strings and data.
    /// The characters that can enclose a string.
    pub quotes: &'static [u8],
    /// What strings are stored as if the source file is Unicode.
    pub unicode_strings: &'static Encoding,
    /// In a word or long word of data, a string that fits is a number, and not padded text.
    pub short_strings_are_numbers: bool,
    /// `'abc'` as a number has a zero byte after it, and not before it.
    pub pads_three_characters: bool,
    /// `''` is the number 0, and not an error.
    pub empty_character_constants: bool,
    /// A list of data may have a space before a comma, but may not end with one.
    pub spaced_data_lists: bool,
}

impl Rules {
    pub fn is_quote(&self, byte: u8) -> bool {
        self.quotes.contains(&byte)
    }

    fn starts_with_accent(&self, text: &str) -> bool {
        self.accents_in_names && text.starts_with(|it: char| !it.is_ascii() && it.is_alphabetic())
    }

    /// Skips the bytes that are `wanted`, and any letters beyond ASCII that the dialect allows.
    #[inline]
    pub fn skip_letters(&self, cursor: &mut Cursor, wanted: impl Fn(u8) -> bool) {
        cursor.skip_while(&wanted);
        while !cursor.peek().is_ascii() && self.starts_with_accent(cursor.rest()) {
            cursor.at = cursor.line.ceil_char_boundary(cursor.at + 1);
            cursor.skip_while(&wanted);
        }
    }

    /// The base of the number that starts here, if one does.
    #[inline]
    pub fn radix_at(&self, cursor: Cursor) -> Option<u32> {
        match cursor.peek() {
            b'0'..=b'9' if !self.is_numeric_label(cursor) => Some(10),
            b'$' => Some(16),
            b'%' => Some(2),
            b'@' if !self.at_sign_in_names || cursor.ahead(1).is_ascii_digit() => Some(8),
            _ => None,
        }
    }

    /// Takes a symbol's name, without a size that follows it.
    pub fn name<'t>(&self, cursor: &mut Cursor<'t>) -> Option<Word<'t>> {
        let start = cursor.at;
        match cursor.peek() {
            b'A'..=b'Z' | b'a'..=b'z' | b'_' => {}
            b'.' if continues_name(cursor.ahead(1)) => {}
            b'.' if self.starts_with_accent(&cursor.rest()[1..]) => {}
            0x80.. if self.starts_with_accent(cursor.rest()) => {}
            b'@' if self.at_sign_in_names => {}
            b'0'..=b'9' if self.is_numeric_label(*cursor) => {}
            _ => return None,
        }
        loop {
            cursor.at += usize::from(cursor.peek().is_ascii());
            self.skip_letters(cursor, continues_name);
            let is_size = matches!(cursor.ahead(1) | 0x20, b'b' | b'w' | b'l')
                && !continues_name(cursor.ahead(2));
            let has_dot = cursor.peek() == b'.' && continues_name(cursor.ahead(1)) && !is_size;
            if !(has_dot && self.dots_in_names) {
                return Some(cursor.since(start));
            }
        }
    }

    /// Whether a label such as `12$` starts here.
    fn is_numeric_label(&self, mut cursor: Cursor) -> bool {
        self.dollar_ends_local_names && cursor.word().text.ends_with('$')
    }
}
