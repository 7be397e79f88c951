//! Find and replace, in one file or many.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use super::{Buffer, Edit, is_word_character};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub text: String,
    pub match_case: bool,
    pub whole_word: bool,
    /// The text is a regular expression, and `$1` in a replacement is its first group.
    pub regex: bool,
}

/// A [`Query`] ready to run. A match never spans lines.
#[derive(Clone, Debug)]
pub struct Finder {
    pattern: Regex,
    query: Query,
}

impl Finder {
    pub fn new(query: &Query) -> Result<Self, regex::Error> {
        let source = if query.regex { query.text.clone() } else { regex::escape(&query.text) };
        let pattern = RegexBuilder::new(&source).case_insensitive(!query.match_case).build()?;
        Ok(Self { pattern, query: query.clone() })
    }

    /// The bytes of each match in one line.
    pub fn in_line<'a>(&'a self, line: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.pattern.find_iter(line).map(|found| found.range()).filter(move |range| {
            let joins_word = line[..range.start].ends_with(is_word_character)
                || line[range.end..].starts_with(is_word_character);
            !(range.is_empty() || self.query.whole_word && joins_word)
        })
    }

    /// Each match in `text` as its line's number, that line, and the bytes within it.
    pub fn in_text<'a>(
        &'a self,
        text: &'a str,
    ) -> impl Iterator<Item = (usize, &'a str, Range<usize>)> + 'a {
        let lines = text.split('\n').enumerate();
        lines.flat_map(|(number, line)| self.in_line(line).map(move |bytes| (number, line, bytes)))
    }

    /// An edit for each match, in order, that would put `replacement` in its place.
    pub fn edits(&self, buffer: &Buffer, replacement: &str) -> Vec<Edit> {
        let (mut edits, mut line_start) = (Vec::new(), 0);
        for line in String::from(buffer.text()).split('\n') {
            let (mut byte, mut position) = (0, line_start);
            let mut advance_to = |next: usize| {
                position += line[std::mem::replace(&mut byte, next)..next].chars().count();
                position
            };
            for bytes in self.in_line(line) {
                let mut new = String::new();
                match self
                    .query
                    .regex
                    .then(|| self.pattern.captures_at(line, bytes.start))
                    .flatten()
                {
                    Some(groups) => groups.expand(replacement, &mut new),
                    None => new.push_str(replacement),
                }
                edits.push(Edit::new(advance_to(bytes.start)..advance_to(bytes.end), new));
            }
            line_start = advance_to(line.len()) + 1;
        }
        edits
    }
}
