//! Macro definitions, their arguments, and lines with the arguments put in.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Assembler;
use super::cursor::Word;
use super::symbols::State;
use crate::engine::limits::LINE_LENGTH;
use crate::engine::{Problem, Result};
use crate::{Line, SymbolKind};

/// `\1` to `\9` and `\A` to `\Z`.
const ARGUMENTS: usize = 35;

/// The line and column at which a byte was written; `None` if the assembler made it up.
pub(super) type Position = Option<(Line, u32)>;

#[derive(Clone)]
pub(super) struct Macro {
    pub name: Arc<str>,
    /// Its place in its file.
    pub body: Range<usize>,
    pub first_line: Line,
}

/// Text that remembers where each of its bytes was written, if cross-references are wanted.
#[derive(Default)]
struct Traced {
    text: String,
    positions: Option<Vec<Position>>,
}

impl Traced {
    fn new(traced: bool) -> Self {
        Self { text: String::with_capacity(96), positions: traced.then(Vec::new) }
    }

    fn push(&mut self, text: &str, positions: impl Iterator<Item = Position>) {
        self.text.push_str(text);
        if let Some(known) = &mut self.positions {
            known.extend(positions.chain(std::iter::repeat(None)).take(text.len()));
        }
    }
}

/// One call of a macro.
pub struct Call<'t> {
    pub(super) definition: u32,
    /// Counts all calls, from 1.
    pub number: u32,
    /// What follows the dot after the macro's name.
    pub suffix: Option<&'t str>,
    arguments: Traced,
    /// Where each argument ends.
    ends: SmallVec<[u32; 10]>,
}

impl Call<'_> {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Counted from 1; empty if there is no such argument.
    pub fn argument(&self, number: usize) -> &str {
        &self.arguments.text[self.range(number)]
    }

    fn range(&self, number: usize) -> Range<usize> {
        let end = |number: usize| self.ends.get(number.checked_sub(1)?).map(|&end| end as usize);
        end(number).map_or(0..0, |own| end(number - 1).unwrap_or(0)..own)
    }

    /// Ends the argument that [`Assembler::add_to_argument`] has built.
    pub fn end_argument(&mut self) -> Result<()> {
        if self.count() == ARGUMENTS {
            return Err(Problem::error(format!("a macro can have at most {ARGUMENTS} arguments")));
        }
        self.ends.push(self.arguments.text.len() as u32);
        Ok(())
    }
}

/// Builds a line from a line of a macro's body.
pub struct Rewriter {
    line: Line,
    out: Traced,
}

impl Rewriter {
    pub(super) fn begin(&mut self, line: Line) {
        self.line = line;
        self.out.text.clear();
    }

    pub(super) fn text(&self) -> &str {
        &self.out.text
    }

    pub(super) fn take_positions(&mut self) -> Vec<Position> {
        self.out.positions.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Adds part of the body's line.
    pub fn keep(&mut self, part: Word) {
        let line = self.line;
        self.out.push(part.text, (part.columns.start..).map(|column| Some((line, column))));
    }

    pub fn insert(&mut self, text: &str) -> Result<()> {
        self.out.push(text, std::iter::empty());
        self.check_length()
    }

    /// `_` and the number, with at least this many digits.
    pub fn insert_call_number(&mut self, number: u32, digits: usize) -> Result<()> {
        let mut text = [b'_'; 11];
        let len = digits.max(number.max(1).ilog10() as usize + 1);
        for (digit, place) in text[1..=len].iter_mut().rev().zip(0..) {
            *digit = b'0' + (number / 10u32.pow(place) % 10) as u8;
        }
        self.insert(str::from_utf8(&text[..=len]).unwrap_or_default())
    }

    pub fn insert_argument(&mut self, call: &Call, number: usize) -> Result<()> {
        let range = call.range(number);
        let positions = call.arguments.positions.iter().flat_map(|all| &all[range.clone()]);
        self.out.push(&call.arguments.text[range.clone()], positions.copied());
        self.check_length()
    }

    fn check_length(&self) -> Result<()> {
        if self.out.text.len() > LINE_LENGTH {
            let megabytes = LINE_LENGTH >> 20;
            return Err(Problem::fatal(format!(
                "with its arguments, this line is longer than the limit of {megabytes} MB"
            )));
        }
        Ok(())
    }
}

impl Assembler<'_, '_> {
    pub fn rewriter(&self) -> Rewriter {
        Rewriter { line: Line::default(), out: Traced::new(self.engine.options.cross_references) }
    }

    pub(super) fn define_macro(
        &mut self,
        name: Word,
        body: Range<usize>,
        first_line: Line,
    ) -> Result<()> {
        let id = self.symbols.intern_macro(name.text);
        let state = State::Macro(self.macros.len() as u32);
        self.macros.push(Macro { name: name.text.into(), body, first_line });
        if let (State::Macro(_), true) =
            (self.symbols[id].state, self.rules.macros_may_be_redefined)
        {
            self.symbols[id].state = state;
        }
        self.define(id, name, SymbolKind::Macro, state)
    }

    /// Starts a call, with no arguments yet, if `name` is a macro.
    pub fn begin_call<'t>(&mut self, name: Word, suffix: Option<Word<'t>>) -> Option<Call<'t>> {
        let id = self.symbols.find_macro(name.text)?;
        let State::Macro(definition) = self.symbols[id].state else { return None };
        self.note_use(id, name);
        self.calls += 1;
        let arguments = Traced::new(self.engine.options.cross_references);
        Some(Call {
            definition,
            number: self.calls,
            suffix: suffix.map(|suffix| suffix.text),
            arguments,
            ends: SmallVec::new(),
        })
    }

    /// Adds part of the current line to the call's next argument.
    pub fn add_to_argument(&self, call: &mut Call, part: Word) {
        let at = self.engine.at;
        let position = |column: u32| {
            if at.rewritten {
                self.positions.get(column as usize).copied().flatten()
            } else {
                Some((at.line, column))
            }
        };
        call.arguments.push(part.text, (part.columns.start..).map(position));
    }
}
