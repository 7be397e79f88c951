//! What the rest of Trap15 needs to know about a dialect. Editors, the command line and projects
//! read this, and never ask which dialect they have.

use super::{LineState, LineStyle, Structure, Token};
use crate::Symbol;
use crate::engine::Engine;

pub struct Description {
    /// On the command line and in project files.
    pub name: &'static str,
    /// In menus and messages.
    pub title: &'static str,
    pub processor: ProcessorFamily,
    /// The name of the machine that its sources are for, unless the project says otherwise.
    pub usual_target: &'static str,
    /// The extensions that only this dialect uses, in lower case.
    pub extensions: &'static [&'static str],

    /// What can make a whole line a comment. Editors insert the first.
    pub comment_marks: &'static [&'static str],
    /// A line that contains none of these, in any letter case, cannot open or close a comment of
    /// several lines.
    pub block_comment_marks: &'static [&'static str],
    /// The directives that include another source, in lower case.
    pub include_words: &'static [&'static str],
    /// A line that gives a name a value.
    pub(crate) constant: fn(&str, i64) -> String,
    pub label_position: LabelPosition,
    /// The case in which the dialect's users usually write its words.
    pub usual_case: LetterCase,
    pub names: NameRules,
    /// What may stand for 0 and 1 in a binary number, besides the digits.
    pub binary_signs: Option<[char; 2]>,
    pub structure: Structure,
    pub style: LineStyle,

    /// Help on the directives, a line for each: `names | summary | form | text`. Lines that begin
    /// with `# ` are remarks.
    pub reference: &'static [&'static str],
    /// What a source must do before it can use the processor's undocumented instructions.
    pub undocumented_instructions_note: Option<&'static str>,

    pub(crate) assemble: fn(&mut Engine) -> Vec<Symbol>,
    /// Every built-in word, in lower case.
    pub(crate) words: fn() -> Vec<(&'static str, WordKind)>,
    /// What a word without a size suffix means, in any letter case.
    pub(crate) classify: fn(&str) -> Option<WordKind>,
    /// The tokens of a line. It updates the state for the next line.
    pub(crate) scan_line: fn(&str, &mut LineState) -> Vec<Token>,
    /// How strongly a line with these tokens points to this dialect, apart from having one of its
    /// operations. See `guess`.
    pub(crate) evidence: fn(&str, &[Token]) -> u32,
}

impl Description {
    /// The value of a [`TokenKind::Number`](super::TokenKind::Number), if it is a whole one.
    pub fn number(&self, text: &str) -> Option<i64> {
        match self.binary_signs.filter(|_| text.starts_with('%')) {
            Some([zero, one]) => crate::parse_number(&text.replace(zero, "0").replace(one, "1")),
            None => crate::parse_number(text),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcessorFamily {
    M68000,
    /// The 6502 and its relatives, such as the C64's 6510.
    Mos6502,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelPosition {
    /// An indented word is an operation, unless a colon follows it.
    FirstColumn,
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LetterCase {
    Upper,
    Lower,
}

/// How symbols are spelled and found.
pub struct NameRules {
    /// Whether two spellings that differ in letter case are always two symbols.
    pub case_sensitive: bool,
    /// A name that begins with one of these is local.
    pub local_prefixes: &'static [char],
    /// So is one that ends with one of these.
    pub local_suffixes: &'static [char],
    pub local_scope: LocalScope,
    /// Whether a macro may have the same name as another symbol.
    pub separate_macro_names: bool,
    /// What must be written before a macro's name to call it.
    pub macro_call_prefix: Option<char>,
    /// Whether [`Symbol::uses`] covers code that a condition skips.
    pub uses_include_skipped_code: bool,
}

/// Where a local name can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalScope {
    /// From one global label to the next.
    BetweenLabels,
    /// In a zone or a pair of braces, which may hold global labels too.
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    Mnemonic,
    Directive,
    Register,
    /// A word of structured control.
    Keyword,
}
