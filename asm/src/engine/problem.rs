//! A diagnostic before it has a place.

use crate::Severity;

pub type Result<T> = std::result::Result<T, Problem>;

/// Byte offsets into the line being assembled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    pub start: u32,
    pub end: u32,
}

impl Columns {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }
}

/// Boxed, so that results stay small on the path where nothing is wrong.
#[derive(Clone, Debug)]
pub struct Problem(pub(super) Box<Details>);

#[derive(Clone, Debug)]
pub(super) struct Details {
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    /// The whole statement if absent.
    pub columns: Option<Columns>,
    /// A limit was passed, so nothing more is assembled.
    pub fatal: bool,
    /// It follows from another error, and is shown only if that one is not.
    pub secondary: bool,
    /// Other errors are likely to follow from it, even on earlier lines.
    pub root_cause: bool,
    pub repair: Option<Repair>,
}

/// A [`crate::Fix`] before it has a place.
#[derive(Clone, Debug)]
pub(super) enum Repair {
    Replace {
        title: &'static str,
        columns: Columns,
        text: String,
    },
    /// The word is sought in the text that the problem points at.
    Respell {
        word: String,
        text: String,
    },
}

impl Problem {
    #[cold]
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            severity,
            message,
            help: None,
            columns: None,
            fatal: false,
            secondary: false,
            root_cause: false,
            repair: None,
        }))
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// An error that ends the assembly when it is reported.
    pub fn fatal(message: impl Into<String>) -> Self {
        Self::error(message).made_fatal()
    }

    pub fn made_fatal(mut self) -> Self {
        self.0.fatal = true;
        self
    }

    /// An error that only repeats one reported elsewhere.
    pub fn consequence(message: impl Into<String>) -> Self {
        let mut problem = Self::error(message);
        problem.0.secondary = true;
        problem
    }

    /// An error that is listed before all others, since they are likely to follow from it.
    pub fn root_cause(message: impl Into<String>) -> Self {
        let mut problem = Self::error(message);
        problem.0.root_cause = true;
        problem
    }

    pub fn is_fatal(&self) -> bool {
        self.0.fatal
    }

    /// Replaces any earlier help, and the fix that went with it.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        (self.0.help, self.0.repair) = (Some(help.into()), None);
        self
    }

    /// Offers to put `text` in the place of these columns.
    #[must_use]
    pub fn fix(mut self, title: &'static str, columns: Columns, text: impl Into<String>) -> Self {
        self.0.repair = Some(Repair::Replace { title, columns, text: text.into() });
        self
    }

    /// Offers to put `text` in the place of a word that the problem points at.
    #[must_use]
    pub fn respell(mut self, word: &str, text: impl Into<String>) -> Self {
        self.0.repair = Some(Repair::Respell { word: word.into(), text: text.into() });
        self
    }

    /// Points at part of the line, unless the problem already does.
    #[must_use]
    pub fn at(mut self, columns: Columns) -> Self {
        self.0.columns.get_or_insert(columns);
        self
    }

    /// Names the candidates that `word` is most likely a misspelling of, if any is close. It becomes
    /// a fix only if there is just one, and `word` is not simply the next of a numbered series.
    #[must_use]
    pub fn suggest<'a>(self, word: &str, candidates: impl Iterator<Item = &'a str>) -> Self {
        const LONGEST: usize = 64;
        let word = word.to_ascii_lowercase();
        let tolerance = (word.len() / 3).clamp(1, 3);
        const MOST_NAMED: usize = 3;
        let mut close: Vec<_> = candidates
            .filter(|other| other.len().abs_diff(word.len()) <= tolerance && other.len() <= LONGEST)
            .map(|other| (strsim::osa_distance(&word, &other.to_ascii_lowercase()), other))
            .filter(|&(distance, _)| distance <= tolerance && distance < word.len())
            .map(|(distance, other)| ((distance, !is_reordering(&word, other)), other))
            .collect();
        let Some(&(least, _)) = close.iter().min() else { return self };
        close.retain(|&(rank, _)| rank == least);
        close.sort_by_key(|&(_, other)| (other.len().abs_diff(word.len()), other));
        close.dedup();
        let names: Vec<_> =
            close.iter().take(MOST_NAMED).map(|(_, it)| format!("`{it}`")).collect();
        let problem = self.help(format!("did you mean {}?", names.join(" or ")));
        match close[..] {
            [(_, only)] if !is_renumbering(&word, only) => problem.respell(&word, only),
            _ => problem,
        }
    }
}

/// Whether two names have the same letters, as after two keys are hit in the wrong order.
fn is_reordering(word: &str, other: &str) -> bool {
    let [word, other] = [word, other].map(|name| {
        let mut letters = name.to_ascii_lowercase().into_bytes();
        letters.sort_unstable();
        letters
    });
    word == other
}

/// `text3` and `text2`.
fn is_renumbering(word: &str, other: &str) -> bool {
    let stem = |name: &str| name.trim_end_matches(|it: char| it.is_ascii_digit()).to_lowercase();
    stem(word) == stem(other) && !word.eq_ignore_ascii_case(other)
}

/// The start of a user's text, short enough for a message.
pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}

/// What to say of a character that a web page or a word processor puts in the place of a plain one.
pub fn pasted_text_help(character: char) -> Option<&'static str> {
    match character {
        '\u{A0}' => Some("text pasted from a web page has no-break spaces; type an ordinary one"),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => {
            Some("an invisible character was pasted in here; type this part again")
        }
        _ if character.is_whitespace() && !character.is_ascii() => {
            Some("pasted text can have special spaces; type an ordinary one")
        }
        '´' | '‘' | '’' | '“' | '”' => {
            Some("a word processor has curled this quote; type a plain one")
        }
        _ => None,
    }
}
