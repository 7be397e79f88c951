//! The source languages. Each has a folder with its [`Description`].

mod acme;
mod description;
mod devpac;
mod easy68k;
mod foreign;
mod guess;
mod habits;
mod kick;
mod structure;
mod token;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use description::{
    Description, LabelPosition, LetterCase, LocalScope, NameRules, ProcessorFamily, WordKind,
};
pub use devpac::exports_names;
pub(crate) use foreign::explain_errors;
pub use guess::{Guess, guess_dialect};
pub(crate) use habits::explain_habits;
pub use structure::{BlockWords, LineStyle, Structure, is_among};
pub use token::{LineState, Token, TokenKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    #[default]
    Easy68k,
    /// Devpac, vasm's Motorola syntax and AsmOne.
    Devpac,
    Acme,
    /// Kick Assembler.
    Kick,
}

impl Dialect {
    /// Where several fit a source equally well, the first is taken.
    pub const ALL: [Self; 4] = [Self::Easy68k, Self::Devpac, Self::Acme, Self::Kick];

    pub fn description(self) -> &'static Description {
        match self {
            Self::Easy68k => &easy68k::DESCRIPTION,
            Self::Devpac => &devpac::DESCRIPTION,
            Self::Acme => &acme::DESCRIPTION,
            Self::Kick => &kick::DESCRIPTION,
        }
    }

    /// Source that gives each name its value.
    pub fn write_constants(self, constants: &[(String, i64)]) -> String {
        let line = self.description().constant;
        constants.iter().map(|(name, value)| line(name, *value) + "\n").collect()
    }

    /// The name on the command line and in project files.
    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// The dialect that alone uses the file's extension.
    pub fn from_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|dialect| {
            dialect.description().extensions.iter().any(|own| extension.eq_ignore_ascii_case(own))
        })
    }

    /// What a word means, in any letter case, with or without a size suffix.
    pub fn classify(self, word: &str) -> Option<WordKind> {
        (self.description().classify)(without_size(word))
    }

    /// Every built-in word, in lower case.
    pub fn words(self) -> Vec<(&'static str, WordKind)> {
        (self.description().words)()
    }

    /// The tokens of a line, in order; spaces and punctuation lie between them. Any text gives an
    /// answer. `state` is updated for the next line.
    pub fn scan_line(self, line: &str, state: &mut LineState) -> Vec<Token> {
        (self.description().scan_line)(line, state)
    }

    /// The tokens of a line that does not begin inside a comment.
    pub fn tokens(self, line: &str) -> Vec<Token> {
        self.scan_line(line, &mut LineState::default())
    }

    /// The state after these lines. This is much quicker than scanning each.
    pub fn state_after<T: AsRef<str>>(
        self,
        mut state: LineState,
        lines: impl IntoIterator<Item = T>,
    ) -> LineState {
        let marks = self.description().block_comment_marks;
        if marks.is_empty() {
            return state;
        }
        for line in lines {
            let line = line.as_ref();
            let contains = |mark: &&str| {
                let mut parts = line.as_bytes().windows(mark.len());
                parts.any(|part| part.eq_ignore_ascii_case(mark.as_bytes()))
            };
            if marks.iter().any(contains) {
                self.scan_line(line, &mut state);
            }
        }
        state
    }
}

/// `MOVE` for `MOVE.W`. A dot that begins the word is part of it.
pub fn without_size(word: &str) -> &str {
    let dot = word.bytes().skip(1).position(|byte| byte == b'.');
    dot.map_or(word, |dot| &word[..=dot])
}
