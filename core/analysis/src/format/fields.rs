//! Splits a line into the fields between which the formatter may change the space.

use trap15_asm::{Dialect, LabelPosition, Token, TokenKind, WordKind, is_among, without_size};

pub const SPACES: [char; 2] = [' ', '\t'];

/// Any of the parts may be empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fields<'a> {
    pub indentation: &'a str,
    /// With its colons.
    pub label: &'a str,
    /// All of the statement, where no space sets its first word apart.
    pub operation: &'a str,
    /// `None` if the statement begins with punctuation.
    pub kind: Option<TokenKind>,
    pub operands: &'a str,
    pub comment: &'a str,
    /// What the line has before its comment.
    pub before_comment: &'a str,
}

impl<'a> Fields<'a> {
    /// `None` for a line that is not understood well enough to be moved.
    pub fn split(dialect: Dialect, line: &'a str, tokens: &[Token]) -> Option<Self> {
        let description = dialect.description();
        let skip_spaces = |at: usize| line.len() - line[at..].trim_start_matches(SPACES).len();
        let start = skip_spaces(0);
        let (code, comment) = match tokens.split_last() {
            Some((last, code)) if last.kind == TokenKind::Comment => (code, Some(last)),
            _ => (tokens, None),
        };
        let has_columns = description.label_position == LabelPosition::FirstColumn;
        let begins_well = match tokens.first() {
            Some(first) if first.kind == TokenKind::Comment => {
                let is_marked = |mark: &&str| line[start..].starts_with(mark);
                code.is_empty() && description.comment_marks.iter().any(is_marked)
            }
            Some(first) => first.bytes.start == start || !has_columns,
            None => start == line.len() || !has_columns,
        };
        if !begins_well || line.contains(|it: char| it.is_control() && it != '\t') {
            return None;
        }

        let mut fields = Self { indentation: &line[..start], ..Self::default() };
        let mut rest = code;
        if let [label, after @ ..] = code
            && label.kind == TokenKind::Label
            && matches!(&line[start..label.bytes.start], "" | "@")
        {
            let end = line.len() - line[label.bytes.end..].trim_start_matches(':').len();
            (fields.label, rest) = (&line[start..end], after);
        }
        let label_end = start + fields.label.len();
        let statement_start = skip_spaces(label_end);
        let mut comment_start = comment.map_or(line.len(), |token| token.bytes.start);
        let first = rest.first().filter(|token| token.bytes.start == statement_start);
        fields.kind = first.map(|token| token.kind);
        let word_end = first.map_or(statement_start, |first| {
            let touching = |end, token: &Token| {
                if token.bytes.start == end && token.kind == first.kind {
                    token.bytes.end
                } else {
                    end
                }
            };
            rest.iter().take(2).fold(statement_start, touching)
        });
        let word = &line[statement_start..word_end];
        let is_call = fields.kind == Some(TokenKind::MacroCall);
        if has_columns && is_call && line[skip_spaces(word_end)..].starts_with("* ") {
            comment_start = skip_spaces(word_end);
        } else if is_among(without_size(word), description.style.text_words)
            || has_columns
                && !is_surely_comment(line, word_end.min(comment_start), comment_start, is_call)
        {
            comment_start = line.len();
        }
        let statement = line.get(statement_start..comment_start)?.trim_end_matches(SPACES);
        (fields.before_comment, fields.comment) = line.split_at(comment_start);
        fields.comment = fields.comment.trim_end_matches(SPACES);

        let operands = statement.get(word.len()..)?;
        let is_assignment = word == "=" && !operands.starts_with('=');
        (fields.operation, fields.operands) = match first {
            Some(_) if operands.starts_with(SPACES) || is_assignment => {
                (word, operands.trim_start_matches(SPACES))
            }
            _ => (statement, ""),
        };
        let touches_label = statement_start == label_end && !is_assignment;
        fields.has_clear_label(dialect, touches_label).then_some(fields)
    }

    /// A word without a colon may be a misplaced or misspelt instruction, and the assembler can
    /// only say so while it stays where it is.
    fn has_clear_label(&self, dialect: Dialect, touches_label: bool) -> bool {
        if self.label.is_empty() || self.label.ends_with(':') {
            return true;
        }
        if dialect.classify(self.label) == Some(WordKind::Mnemonic) {
            return false;
        }
        match self.kind {
            _ if self.operation.is_empty() => {
                self.indentation.is_empty() || !self.label.starts_with(char::is_alphabetic)
            }
            Some(TokenKind::Instruction | TokenKind::Directive | TokenKind::MacroCall) => {
                !touches_label
            }
            _ => false,
        }
    }
}

/// Where a space ends the operands, what follows may still be meant as part of them: the rest of an
/// expression, of an argument in angle brackets, or a remark on a macro that takes no arguments.
fn is_surely_comment(
    line: &str,
    operands_start: usize,
    comment_start: usize,
    is_call: bool,
) -> bool {
    let (operands, comment) = (&line[operands_start..comment_start], &line[comment_start..]);
    let is_bracket_open = operands.rfind('<') > operands.rfind('>') && comment.contains('>');
    let is_apart = operands.is_empty() || operands.ends_with(SPACES);
    match comment.chars().next() {
        _ if is_call && is_bracket_open => false,
        Some(';') => true,
        Some('*') => is_apart,
        first => is_apart && !is_call && first.is_some_and(char::is_alphabetic),
    }
}
