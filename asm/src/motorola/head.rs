//! The start of a line: its label, operation and size.

use super::cursor::{Cursor, Word, continues_name};
use super::keywords::Keywords;
use super::symbols::State;
use super::{Assembler, Rules};
use crate::SymbolKind;
use crate::encode::m68000::{Size, mnemonics};
use crate::engine::limits::MESSAGES;
use crate::engine::{Columns, Problem, Result, excerpt};

/// Every use of a name is compared with each of them.
const MOST_LONE_LABELS: usize = 16;

#[derive(Clone, Copy)]
pub struct Head<'t> {
    pub label: Option<Word<'t>>,
    /// How many colons follow the label.
    pub colons: u8,
    /// Empty if there is none.
    pub operation: Word<'t>,
    /// What follows the operation's dot.
    pub suffix: Option<Word<'t>>,
}

impl<'t> Head<'t> {
    pub(super) fn empty(cursor: &Cursor<'t>) -> Self {
        Self { label: None, colons: 0, operation: cursor.since(cursor.at), suffix: None }
    }

    /// Leaves the cursor at the operands.
    #[inline]
    pub fn parse(cursor: &mut Cursor<'t>, rules: &Rules) -> Result<Self> {
        let mut head = Self::empty(cursor);
        head.read(cursor, rules).map(|()| head)
    }

    /// Fills in the parts as far as the line is right.
    #[inline]
    pub(super) fn read(&mut self, cursor: &mut Cursor<'t>, rules: &Rules) -> Result<()> {
        let in_first_column = !cursor.at_space();
        cursor.skip_space();
        let start = *cursor;
        self.operation = cursor.since(cursor.at);
        if cursor.at_comment_or_end() {
            return Ok(());
        }
        if rules.marked_operations && cursor.eat(b'>') {
            return self.read_operation(cursor, rules);
        }
        rules.skip_letters(cursor, |byte| {
            continues_name(byte) || byte == b'.' || (rules.at_sign_in_names && byte == b'@')
        });
        let word = cursor.since(start.at);
        let is_defined = rules.equals_sign_defines && cursor.after_space().peek() == b'=';
        if !(in_first_column || cursor.peek() == b':' || is_defined) {
            *cursor = start;
            return self.read_operation(cursor, rules);
        }
        match word.text.as_bytes() {
            [b'0'..=b'9', .., b'$'] if rules.dollar_ends_local_names => self.label = Some(word),
            [] | [b'0'..=b'9' | b'$', ..] => return Err(bad_label(start)),
            _ => self.label = Some(word),
        }
        self.colons = u8::from(cursor.eat(b':'));
        self.colons += u8::from(rules.double_colon_exports && cursor.eat(b':'));
        let is_commented = rules.comment_may_touch_label && cursor.peek() == b'*';
        if self.colons == 0 && !cursor.at_end() && !is_defined && !is_commented {
            return Err(cursor.expected("a space or a colon after the label"));
        }
        cursor.skip_space();
        self.read_operation(cursor, rules)
    }

    /// Reads an operation and its size, keeping the label.
    #[inline]
    pub fn read_operation(&mut self, cursor: &mut Cursor<'t>, rules: &Rules) -> Result<()> {
        let start = cursor.at;
        if cursor.at_comment_or_end() {
            (self.operation, self.suffix) = (cursor.since(start), None);
            return Ok(());
        }
        if !(rules.equals_sign_defines && cursor.eat(b'=')) {
            cursor.eat(b'.');
            rules.skip_letters(cursor, continues_name);
        }
        self.operation = cursor.since(start);
        if self.operation.is_empty() {
            if let Some(label) = self.misplaced_mnemonic() {
                return Err(became_label(label, Problem::error));
            }
            return Err(cursor.expected("an instruction or a directive"));
        }
        self.suffix = (self.operation.text != "=" && cursor.eat(b'.')).then(|| cursor.word());
        // What follows a mnemonic that has become a label is explained better later.
        if !rules.operands_may_touch_operation
            && !cursor.at_end()
            && self.misplaced_mnemonic().is_none()
        {
            return Err(cursor.expected("a space before the operands"));
        }
        cursor.skip_space();
        Ok(())
    }

    pub fn size(&self) -> Result<Option<Size>> {
        let Some(suffix) = self.suffix.filter(|suffix| !suffix.is_empty()) else { return Ok(None) };
        let size =
            if let [letter] = suffix.text.as_bytes() { Size::from_letter(*letter) } else { None };
        size.map(Some).ok_or_else(|| {
            let problem = Problem::error(format!("`.{}` is not a size", excerpt(suffix.text)));
            problem
                .help("the sizes are .B for a byte, .W for a word and .L for a long word")
                .at(self.columns())
        })
    }

    /// The size of a data directive.
    pub fn data_size(&self) -> Result<Size> {
        match self.size()? {
            Some(Size::Short) => Err(Problem::error("data can be .B, .W or .L").at(self.columns())),
            size => Ok(size.unwrap_or(Size::Word)),
        }
    }

    /// The label that a directive defines.
    pub fn required_label(&self) -> Result<Word<'t>> {
        self.label.ok_or_else(|| {
            let operation = self.operation.text.to_ascii_uppercase();
            let problem = Problem::error(format!("{operation} needs a name before it"));
            problem.help("the name must start in the first column").at(self.operation.columns)
        })
    }

    /// The operation with its size.
    pub fn columns(&self) -> Columns {
        Columns { end: self.suffix.unwrap_or(self.operation).columns.end, ..self.operation.columns }
    }

    /// A label without a colon that spells an instruction.
    pub fn misplaced_mnemonic(&self) -> Option<Word<'t>> {
        let label = self.label.filter(|_| self.colons == 0)?;
        let stem = label.text.split('.').next()?;
        mnemonics().any(|(name, _)| name.eq_ignore_ascii_case(stem)).then_some(label)
    }
}

/// The operation on a line that is being skipped, which may hold anything.
pub fn operation_of(line: &str) -> Word<'_> {
    let mut cursor = Cursor::new(line).after_space();
    let indented = cursor;
    if !cursor.at_comment_or_end() {
        cursor.skip_while(|byte| !matches!(byte, b' ' | b'\t' | b':' | b';'));
        if indented.at == 0 || cursor.peek() == b':' {
            cursor.skip_while(|byte| matches!(byte, b' ' | b'\t' | b':'));
        } else {
            cursor = indented;
        }
    }
    cursor.word()
}

#[cold]
fn bad_label(cursor: Cursor) -> Problem {
    let problem = cursor.expected("a label");
    if cursor.peek().is_ascii() {
        return problem
            .help("a label starts with a letter, `_` or `.`, and a comment with `*` or `;`");
    }
    problem
}

impl Assembler<'_, '_> {
    /// Notes an operation that is neither a macro nor one of the `known` ones.
    #[cold]
    pub fn unknown_operation<T: Copy>(
        &mut self,
        head: &Head,
        mut operands: Cursor,
        known: &Keywords<T>,
    ) -> Result<()> {
        let is_known =
            |word: &str| word.split('.').next().and_then(|stem| known.get(stem)).is_some();
        if let Some(label) = head.label.filter(|_| head.colons == 0)
            && (is_known(label.text) || self.symbols.find_macro(label.text).is_some())
        {
            return Err(became_label(label, Problem::error));
        }
        let name = excerpt(head.operation.text);
        let message = format!("`{name}` is not an instruction, a directive or a macro");
        let mut problem = Problem::error(message).at(head.operation.columns);
        if head.label.is_none() && is_known(operands.word().text) {
            // Its uses should not be errors too.
            let id = self.symbols.intern(name);
            let _ = self.define(id, head.operation, SymbolKind::Label, State::Failed);
            problem = problem
                .help("if it is a label, start it in the first column or put a colon after it")
                .fix(
                    "Add a colon",
                    Columns { start: head.operation.columns.end, ..head.operation.columns },
                    ":",
                );
        } else if self.may_suggest() {
            let candidates =
                known.names().map(|word| word as &str).chain(self.symbols.macro_names());
            problem = problem
                .help("a label starts in the first column, and a comment with `*` or `;`")
                .suggest(name, candidates);
        }
        self.unknown_operations.push((self.engine.at, name.into(), problem));
        if self.unknown_operations.len() > MESSAGES {
            self.report_unknown_operations();
        }
        Ok(())
    }

    /// Notes a label alone on its line that spells an operation. Unless something uses the label,
    /// the operation was surely meant.
    pub fn check_lone_label(&mut self, head: &Head, is_operation: impl Fn(&str) -> bool) {
        if let Some(label) = head.label.filter(|label| head.colons == 0 && is_operation(label.text))
            && !self.symbols.is_awaited(label.text)
            && self.lone_labels.len() < MOST_LONE_LABELS
        {
            let warning = became_label(label, Problem::warning);
            self.lone_labels.push((self.engine.at, label.text.into(), warning));
        }
    }

    pub(super) fn report_lone_labels(&mut self) {
        for (origin, _, warning) in std::mem::take(&mut self.lone_labels) {
            self.engine.report_at(origin, warning);
        }
    }

    pub(super) fn report_unknown_operations(&mut self) {
        for (origin, name, mut problem) in std::mem::take(&mut self.unknown_operations) {
            if self.symbols.find_macro(&name).is_some() {
                problem = problem.help(
                    "a macro of this name is defined further on; move it above its first use",
                );
            }
            self.engine.report_at(origin, problem);
        }
    }
}

fn became_label(label: Word, problem: fn(String) -> Problem) -> Problem {
    problem(format!("`{}` starts in the first column, so it is read as a label", label.text))
        .help("put a space or a tab before it")
        .fix("Indent it", Columns::default(), "        ")
        .at(label.columns)
}
