//! The languages that editors colour: the assemblers' dialects, and those of a project's other files.

mod ca65;
mod scanner;
mod tables;

use std::path::Path;

use scanner::Grammar;
use trap15_asm::{Dialect, LineState, ProcessorFamily, Structure, Token, has_extension, is_among};

use crate::blocks::{self, BlockEdge};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Assembly(Dialect),
    C,
    Ca65,
    Rhai,
    Toml,
}

/// What the lines above leave open at the start of a line. The default is that of a first line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScanState {
    assembly: LineState,
    /// The index in its grammar of a comment or string that has not been closed.
    open: Option<u8>,
    /// How many blocks of assembly source are open. An `END` inside one may never be reached.
    depth: u16,
    has_ended: bool,
}

impl ScanState {
    /// Whether the line lies past the end of the source, where the assembler reads nothing.
    pub fn has_ended(self) -> bool {
        self.has_ended
    }

    /// Whether the line begins inside a comment or a string.
    pub fn is_in_comment(self) -> bool {
        self.assembly.in_block_comment || self.open.is_some()
    }

    fn follow_blocks(&mut self, structure: &Structure, line: &str, tokens: &[Token]) {
        self.has_ended |=
            self.depth == 0 && is_among(blocks::operation(line, tokens), structure.end_words);
        for edge in blocks::edges(structure, line, tokens) {
            let is_open = matches!(edge, BlockEdge::Open(_));
            self.depth = self.depth.saturating_add_signed(if is_open { 1 } else { -1 });
        }
    }
}

/// Where a language's tokens come from.
enum Rules {
    Dialect(Dialect),
    Table(&'static Grammar),
    Ca65,
}

impl Language {
    /// The language other than assembly that has this name or file extension.
    pub fn named(name: &str) -> Option<Self> {
        Some(match &*name.to_ascii_lowercase() {
            "c" | "h" | "cc" | "cpp" | "hpp" => Self::C,
            "ca65" => Self::Ca65,
            "rhai" => Self::Rhai,
            "toml" => Self::Toml,
            _ => return None,
        })
    }

    /// The language other than assembly that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }

    /// As [`Self::of_file`], in a program that another toolchain has built for `processor`.
    pub fn of_foreign_file(path: &Path, processor: ProcessorFamily) -> Option<Self> {
        let is_ca65 =
            processor == ProcessorFamily::Mos6502 && has_extension(path, &["s", "inc", "mac"]);
        Self::of_file(path).or(is_ca65.then_some(Self::Ca65))
    }

    pub fn dialect(self) -> Option<Dialect> {
        if let Self::Assembly(dialect) = self { Some(dialect) } else { None }
    }

    fn rules(self) -> Rules {
        match self {
            Self::Assembly(dialect) => Rules::Dialect(dialect),
            Self::C => Rules::Table(&tables::C),
            Self::Ca65 => Rules::Ca65,
            Self::Rhai => Rules::Table(&tables::RHAI),
            Self::Toml => Rules::Table(&tables::TOML),
        }
    }

    /// What can make a whole line a comment. Editors insert the first.
    pub fn comment_marks(self) -> &'static [&'static str] {
        match self.rules() {
            Rules::Table(grammar) => grammar.comment_marks,
            Rules::Ca65 => ca65::GRAMMAR.comment_marks,
            Rules::Dialect(dialect) => dialect.description().comment_marks,
        }
    }

    pub(crate) fn structure(self) -> &'static Structure {
        match self.rules() {
            Rules::Table(_) => &Structure { blocks: &[], has_braces: true, end_words: "" },
            Rules::Ca65 => &ca65::STRUCTURE,
            Rules::Dialect(dialect) => &dialect.description().structure,
        }
    }

    /// The tokens of a line, in order. Any text gives an answer. `state` is updated for the next.
    pub fn scan_line(self, line: &str, state: &mut ScanState) -> Vec<Token> {
        let tokens = match self.rules() {
            Rules::Table(grammar) => return grammar.scan_line(line, &mut state.open),
            Rules::Ca65 => ca65::scan_line(line),
            Rules::Dialect(dialect) => dialect.scan_line(line, &mut state.assembly),
        };
        state.follow_blocks(self.structure(), line, &tokens);
        tokens
    }
}
