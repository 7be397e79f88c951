//! Parses expressions.

use super::Assembler;
use super::cursor::{Cursor, Word, continues_name, is_space};
use super::formulas::{Expr, Node};
use super::symbols::{State, SymbolId};
use super::value::{Binary, Unary, Value};
use crate::engine::limits::check_nesting;
use crate::engine::{Columns, Problem, Result, excerpt};
use crate::{SymbolKind, digits, parse_number};

/// How deep the parser is.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: u32,
    /// Inside brackets, spaces do not end the operand.
    bracketed: bool,
    /// How far `*` lies beyond the start of the statement.
    here: u32,
}

impl Assembler<'_, '_> {
    pub fn expression(&mut self, cursor: &mut Cursor) -> Result<Expr> {
        self.parse(cursor, Nesting::default())
    }

    pub(super) fn bracketed_expression(&mut self, cursor: &mut Cursor) -> Result<Expr> {
        self.parse(cursor, Nesting { bracketed: true, ..Nesting::default() })
    }

    /// An item of a list that starts `here` bytes into the statement's data.
    pub(super) fn item_expression(&mut self, cursor: &mut Cursor, here: u32) -> Result<Expr> {
        self.parse(cursor, Nesting { here, ..Nesting::default() })
    }

    /// An expression that ends the operands.
    pub fn last_expression(&mut self, cursor: &mut Cursor) -> Result<Expr> {
        let expr = self.expression(cursor)?;
        self.end_operands(cursor)?;
        Ok(expr)
    }

    pub fn combine(&mut self, left: Expr, operator: Binary, right: Expr) -> Result<Expr> {
        let mark = self.formulas.mark();
        self.formulas.push_expr(left);
        self.formulas.push_expr(right);
        self.formulas.push(Node::Binary(operator))?;
        Ok(self.formulas.take(mark))
    }

    /// A symbol as an expression, as it stands at this line.
    pub fn reference(&mut self, id: SymbolId) -> Expr {
        if let State::Known(value) = self.symbols[id].state {
            return Expr::Known(value);
        }
        let mark = self.formulas.mark();
        let node = self.symbol_node(id, Columns::default());
        let _ = self.formulas.push(node);
        self.formulas.take(mark)
    }

    /// Checks that the operands end here, and warns of `1 + 2`, which is 1 and a comment.
    #[inline]
    pub fn end_operands(&mut self, cursor: &Cursor) -> Result<()> {
        cursor.expect_end()?;
        if let Some(lost) = self.lost_operation(cursor) {
            let problem =
                Problem::warning("this is read as a comment, because a space ends the operands");
            let spaced = &cursor.line[cursor.at..lost.end as usize];
            let closed_up: String = spaced.split_ascii_whitespace().collect();
            let mut problem = problem.help("take the spaces out, or start the comment with `;`");
            // Closing up only part of a calculation would silence this warning and lose the rest.
            let after = Cursor { at: lost.end as usize, ..*cursor }.after_space();
            if after.peek() == b'*' || (self.rules.operator)(after.peek(), after.ahead(1)).is_none()
            {
                let columns = Columns { start: cursor.at as u32, ..lost };
                problem = problem.fix("Take the spaces out", columns, closed_up);
            }
            self.engine.report(problem.at(lost));
        }
        Ok(())
    }

    /// An expression that ends the operands, and that goes on after a space if nothing else can
    /// be meant, as AsmOne allows.
    pub fn spaced_expression(&mut self, cursor: &mut Cursor) -> Result<Expr> {
        let mut again = *cursor;
        let expr = self.expression(cursor)?;
        let is_number = parse_number(cursor.since(again.at).text).is_some();
        // In `$45 * 69`, the star may begin a remark that gives the number another way.
        let may_be_remark = |lost: &Columns| {
            let rest = cursor.line[lost.start as usize..lost.end as usize].strip_prefix('*');
            is_number && rest.is_some_and(|rest| parse_number(rest.trim_start()).is_some())
        };
        if self.lost_operation(cursor).is_some_and(|lost| !may_be_remark(&lost))
            && let Ok(whole) = self.bracketed_expression(&mut again)
            && matches!(again.peek(), 0 | b';')
        {
            return Ok(whole);
        }
        self.end_operands(cursor).map(|()| expr)
    }

    /// The operators and values that follow after a space, unless they begin a sentence.
    #[inline]
    fn lost_operation(&mut self, cursor: &Cursor) -> Option<Columns> {
        let start = cursor.after_space();
        let (mut next, mut end) = (start, None);
        while let Some((_, len, _)) = (self.rules.operator)(next.peek(), next.ahead(1)) {
            let mut term = Cursor { at: next.at + len, ..next }.after_space();
            let word = term.word();
            if parse_number(word.text).is_none() && self.symbols.find(word.text).is_none() {
                // A `*` usually begins a comment, so it counts only in a whole calculation.
                end = end.filter(|_| start.peek() != b'*' || next.peek() == b'*');
                return end.map(|end| Columns::new(start.at, end));
            }
            next = term.after_space();
            let goes_on_as_code = matches!(next.peek(), 0 | b';')
                || (self.rules.operator)(next.peek(), next.ahead(1)).is_some();
            if !goes_on_as_code && end.is_none() {
                return None;
            }
            end = Some(term.at);
        }
        end.map(|end| Columns::new(start.at, end))
    }

    #[inline]
    fn parse(&mut self, cursor: &mut Cursor, nesting: Nesting) -> Result<Expr> {
        let (mark, start) = (self.formulas.mark(), cursor.at);
        match self.chain(cursor, 0, nesting) {
            Ok(()) => Ok(self.formulas.take(mark)),
            Err(problem) => {
                self.formulas.discard(mark);
                Err(problem.at(cursor.since(start).columns))
            }
        }
    }

    /// Terms joined by operators that bind more tightly than `binding`.
    fn chain(&mut self, cursor: &mut Cursor, binding: u8, nesting: Nesting) -> Result<()> {
        self.term(cursor, nesting)?;
        loop {
            if nesting.bracketed {
                cursor.skip_space();
            }
            match (self.rules.operator)(cursor.peek(), cursor.ahead(1)) {
                Some((operator, len, tightness)) if tightness > binding => {
                    cursor.at += len;
                    self.chain(cursor, tightness, nesting)?;
                    self.formulas.push(Node::Binary(operator))?;
                }
                _ => return Ok(()),
            }
        }
    }

    fn term(&mut self, cursor: &mut Cursor, nesting: Nesting) -> Result<()> {
        if nesting.bracketed {
            cursor.skip_space();
        }
        if let Some(radix) = self.rules.radix_at(*cursor) {
            let number = self.literal(cursor, radix)?;
            return Ok(self.formulas.push(number)?);
        }
        let node = match cursor.peek() {
            b'A'..=b'Z' | b'a'..=b'z' => self.named_term(cursor, nesting)?,
            quote if self.rules.is_quote(quote) => self.characters(cursor)?,
            b'*' => {
                cursor.at += 1;
                let here = self.here_node()?;
                self.formulas.push(here)?;
                self.formulas.push(Node::Value(Value::plain(nesting.here as i32)))?;
                Node::Binary(Binary::Add)
            }
            prefix if self.rules.prefixes.contains(&prefix) => {
                return self.nested_term(cursor, nesting);
            }
            _ => self.named_term(cursor, nesting)?,
        };
        Ok(self.formulas.push(node)?)
    }

    fn nested_term(&mut self, cursor: &mut Cursor, nesting: Nesting) -> Result<()> {
        let nesting = Nesting { depth: nesting.depth + 1, ..nesting };
        check_nesting(nesting.depth)?;
        let first = cursor.peek();
        cursor.at += 1;
        let operator = match first {
            b'(' | b'[' => {
                self.chain(cursor, 0, Nesting { bracketed: true, ..nesting })?;
                return cursor.expect(if first == b'(' { b')' } else { b']' });
            }
            b'+' => return self.term(cursor, nesting),
            b'-' => Unary::Negate,
            b'~' => Unary::Complement,
            _ => Unary::Not,
        };
        self.term(cursor, nesting)?;
        Ok(self.formulas.push(Node::Unary(operator))?)
    }

    fn named_term(&mut self, cursor: &mut Cursor, nesting: Nesting) -> Result<Node> {
        let start = cursor.at;
        let mut name = self.name(cursor).ok_or_else(|| cursor.expected("a number or a symbol"))?;
        if nesting.bracketed
            && self.rules.spaces_in_bracketed_names
            && continues_name(cursor.after_space().peek())
        {
            return Ok(self.name_with_spaces(cursor, start));
        }
        let mut id = self.symbols.intern(name.text);
        if self.rules.qualified_local_names && self.is_qualifier(id, *cursor) {
            cursor.at += 1;
            self.note_use(id, name);
            name = self.name(cursor).ok_or_else(|| cursor.expected("a local label"))?;
            id = self.symbols.intern_local(self.symbols.meaning(id), name.text);
        }
        self.note_use(id, name);
        Ok(self.symbol_node(id, cursor.since(start).columns))
    }

    /// Whether a local label of `owner` follows. AsmOne's `|` means that only between labels, since
    /// between other values it is an operator.
    fn is_qualifier(&self, owner: SymbolId, cursor: Cursor) -> bool {
        if (cursor.peek(), cursor.ahead(1)) != (b'|', b'.') {
            return cursor.peek() == b'\\';
        }
        let is_label = |id| self.symbols[self.symbols.meaning(id)].kind == SymbolKind::Label;
        let local = self.name(&mut Cursor { at: cursor.at + 1, ..cursor });
        is_label(owner) && local.and_then(|name| self.symbols.find(name.text)).is_none_or(is_label)
    }

    /// EASy68K drops the spaces between brackets, even from the middle of a name.
    #[cold]
    fn name_with_spaces(&mut self, cursor: &mut Cursor, start: usize) -> Node {
        cursor.skip_while(|byte| continues_name(byte) || is_space(byte));
        let written = cursor.since(start);
        let name: String = written.text.split_ascii_whitespace().collect();
        self.engine.report(
            Problem::warning(format!("this is read as `{}`", excerpt(&name))).at(written.columns),
        );
        let id = self.symbols.intern(&name);
        self.symbol_node(id, written.columns)
    }

    #[inline]
    fn symbol_node(&mut self, id: SymbolId, columns: Columns) -> Node {
        let meaning = self.symbols.meaning(id);
        match (self.symbols[id].state, self.symbols[meaning].state) {
            (State::Known(value), _) => Node::Value(value),
            (State::Formula(index), _) => Node::Formula(index),
            // A variable in another letter case has to be read now, before it changes.
            _ if self.symbols[meaning].kind != SymbolKind::Variable => Node::Symbol(id, columns),
            (_, State::Formula(index)) => Node::Either(id, index),
            (_, State::Known(value)) => Node::Either(
                id,
                self.formulas.define(Expr::Known(value), self.engine.at, &self.symbols),
            ),
            _ => Node::Symbol(id, columns),
        }
    }

    pub fn expect_name<'t>(&self, cursor: &mut Cursor<'t>) -> Result<Word<'t>> {
        self.name(cursor).ok_or_else(|| cursor.expected("a name"))
    }

    /// A symbol's name, without a size that follows it.
    pub fn name<'t>(&self, cursor: &mut Cursor<'t>) -> Option<Word<'t>> {
        self.rules.name(cursor)
    }

    fn literal(&mut self, cursor: &mut Cursor, radix: u32) -> Result<Node> {
        let start = cursor.at;
        cursor.at += usize::from(radix != 10);
        let first = cursor.at;
        let (mut number, mut excess) = (0u64, 0);
        for &byte in &cursor.line.as_bytes()[first..] {
            let digit = u32::from(digits::value(byte));
            if digit >= radix {
                break;
            }
            number = (number & 0xFFFF_FFFF) * u64::from(radix) + u64::from(digit);
            excess |= number >> 32;
            cursor.at += 1;
        }
        if cursor.at == first || continues_name(cursor.peek()) {
            cursor.word();
            return Err(bad_number(cursor.since(start), radix));
        }
        if excess != 0 {
            let problem =
                Problem::warning("this number has more than 32 bits; only the low ones are kept");
            self.engine.report(problem.at(cursor.since(start).columns));
        }
        Ok(Node::Value(Value::plain(number as i32)))
    }

    fn characters(&mut self, cursor: &mut Cursor) -> Result<Node> {
        let start = cursor.at;
        let bytes = self.string(cursor)?;
        let number = bytes.iter().fold(0, |number, &byte| number << 8 | i32::from(byte));
        let columns = cursor.since(start).columns;
        match bytes.len() {
            0 if !self.rules.empty_character_constants => {
                return Err(
                    Problem::error("there is no character between these quotes").at(columns)
                );
            }
            3 if self.rules.pads_three_characters => {
                return Ok(Node::Value(Value::plain(number << 8)));
            }
            0..=4 => {}
            _ => self.engine.report(
                Problem::warning("only the last four characters fit in a value").at(columns),
            ),
        }
        Ok(Node::Value(Value::plain(number)))
    }
}

#[cold]
fn bad_number(word: Word, radix: u32) -> Problem {
    let (kind, help) = match radix {
        2 => ("a binary", "after % come only 0 and 1"),
        8 => ("an octal", "after @ come only 0 to 7"),
        16 => ("a hexadecimal", "after $ come only 0 to 9 and A to F"),
        _ => {
            ("a decimal", "a hexadecimal number starts with $, as in $1F, and a name with a letter")
        }
    };
    Problem::error(format!("`{}` is not {kind} number", excerpt(word.text)))
        .help(help)
        .at(word.columns)
}
