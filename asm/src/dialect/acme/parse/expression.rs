//! Expressions, by precedence climbing.

use super::super::operator::{Binary, Unary};
use super::super::tree::{Expression, ExpressionId, Items, Node, ParseProblem, Term};
use super::scan;
use super::{Parsed, Parser};
use crate::engine::excerpt;

impl Parser<'_> {
    #[inline]
    pub(super) fn expression(&mut self) -> Parsed<ExpressionId> {
        self.skip_blanks();
        let (start, first_node) = (self.position, self.tree.nodes.len());
        self.operation(0)?;
        Ok(self.finish_expression(start, first_node))
    }

    #[inline]
    pub(super) fn finish_expression(&mut self, start: usize, first_node: usize) -> ExpressionId {
        let (place, tree) = (self.place_from(start), &mut self.tree);
        let simple = match tree.nodes[first_node..] {
            [Node::Integer(value, width)] => {
                value.try_into().ok().map(|value| Term::Integer(value, width))
            }
            [Node::Symbol(name, 0)] if name.place == place => Some(Term::Symbol(name.id)),
            _ => None,
        };
        let term = simple.inspect(|_| tree.nodes.truncate(first_node)).unwrap_or_else(|| {
            tree.formulas.push(Items { start: first_node as u32, end: tree.nodes.len() as u32 });
            Term::Formula(tree.formulas.len() as u32 - 1)
        });
        tree.expressions.push(Expression { term, place });
        ExpressionId(tree.expressions.len() as u32 - 1)
    }

    /// One or more, with commas between.
    pub(super) fn expressions(&mut self) -> Parsed<Items> {
        let start = self.expression()?.0;
        while self.accept(b',') {
            self.expression()?;
        }
        Ok(Items { start, end: self.tree.expressions.len() as u32 })
    }

    /// An operand with all the operators after it that bind more tightly than `floor`.
    pub(super) fn operation(&mut self, floor: u8) -> Parsed<()> {
        self.deeper()?;
        self.operand()?;
        // Most operands stand alone.
        if !matches!(self.peek(), b'\n' | b',' | b')') {
            self.operators(floor)?;
        }
        self.nesting -= 1;
        Ok(())
    }

    pub(super) fn operators(&mut self, floor: u8) -> Parsed<()> {
        while let Some((operator, length)) = self.next_operator()? {
            if operator.priority() <= floor {
                break;
            }
            self.advance(length);
            match operator {
                Binary::Index => self.operation(0).and_then(|()| self.expect(b']'))?,
                Binary::Power => self.operation(operator.priority() - 1)?,
                _ => self.operation(operator.priority())?,
            }
            self.tree.nodes.push(Node::Binary(operator));
        }
        Ok(())
    }

    /// The operator that comes next and its length, without stepping over it.
    fn next_operator(&mut self) -> Parsed<Option<(Binary, usize)>> {
        self.skip_blanks();
        Ok(Some(match &self.text.as_bytes()[self.position..] {
            [b'+', ..] => (Binary::Add, 1),
            [b'-', ..] => (Binary::Subtract, 1),
            [b'*', ..] => (Binary::Multiply, 1),
            [b'/', b'/', ..] => return Ok(None),
            [b'/', ..] => (Binary::Divide, 1),
            [b'%', ..] => (Binary::Remainder, 1),
            [b'^', ..] => (Binary::Power, 1),
            [b'&', ..] => (Binary::And, 1),
            [b'|', ..] => (Binary::Or, 1),
            [b'[', ..] => (Binary::Index, 1),
            [b'=', b'=', ..] => (Binary::Equal, 2),
            [b'=', ..] => (Binary::Equal, 1),
            [b'!', b'=', ..] | [b'<', b'>', ..] | [b'>', b'<', ..] => (Binary::NotEqual, 2),
            [b'<', b'<', ..] => (Binary::ShiftLeft, 2),
            [b'<', b'=', ..] => (Binary::LessOrEqual, 2),
            [b'<', ..] => (Binary::Less, 1),
            [b'>', b'>', b'>', ..] => (Binary::LogicalShiftRight, 3),
            [b'>', b'>', ..] => (Binary::ShiftRight, 2),
            [b'>', b'=', ..] => (Binary::GreaterOrEqual, 2),
            [b'>', ..] => (Binary::Greater, 1),
            rest @ [first, ..] if scan::starts_word(*first) => {
                let length = rest.iter().take_while(|&&byte| scan::in_word(byte)).count();
                let operator = scan::look_up(&Binary::WORDS, &rest[..length]);
                (operator.ok_or_else(|| self.unexpected("expected an operator"))?, length)
            }
            _ => return Ok(None),
        }))
    }

    fn operand(&mut self) -> Parsed<()> {
        self.skip_blanks();
        match (self.peek(), self.peek_at(1)) {
            (b'$', _) => self.literal(1, 16),
            (b'0', b'x') => self.literal(2, 16),
            (b'%', _) => self.literal(1, 2),
            (b'0', b'b') => self.literal(2, 2),
            (b'&', b'0'..=b'7') => self.literal(1, 8),
            (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => self.decimal(),
            (b'&' | b'*' | b'.' | b'@', _) => self.address(),
            (b'+', _) => self.anonymous(),
            (b'-', _) => self.negation_or_label(),
            (b'!', _) => self.prefixed(Unary::Not),
            (b'<', _) => self.prefixed(Unary::LowByte),
            (b'>', _) => self.prefixed(Unary::HighByte),
            (b'^', _) => self.prefixed(Unary::BankByte),
            (b'(', _) => self.bracketed(),
            (b'[', _) => self.list(),
            (b'"', _) => self.string(b'"').and_then(|text| self.add(Node::Text(text.into()))),
            (b'\'', _) => self.character(),
            (byte, _) if scan::starts_word(byte) => self.named(),
            _ => Err(self.unexpected("expected a value")),
        }
    }

    /// Each kind of operand adds its own node: passing one back would copy it through memory.
    #[inline(always)]
    fn add(&mut self, node: Node) -> Parsed<()> {
        self.tree.nodes.push(node);
        Ok(())
    }

    fn anonymous(&mut self) -> Parsed<()> {
        let name = self.anonymous_name();
        self.add(Node::Symbol(name, 0))
    }

    fn prefixed(&mut self, operator: Unary) -> Parsed<()> {
        self.advance(1);
        self.operation(operator.priority())?;
        self.add(Node::Unary(operator))
    }

    fn bracketed(&mut self) -> Parsed<()> {
        self.advance(1);
        self.operation(0)?;
        self.expect(b')')
    }

    /// Minus signs are an anonymous label only if nothing follows that they could negate.
    fn negation_or_label(&mut self) -> Parsed<()> {
        let start = self.position;
        self.take_while(|byte| byte == b'-');
        self.skip_blanks();
        let is_label = self.at_statement_end() || matches!(self.peek(), b',' | b')' | b']');
        self.position = start;
        if is_label { self.anonymous() } else { self.prefixed(Unary::Negate) }
    }

    /// `*` or a symbol, after any number of `&`.
    fn address(&mut self) -> Parsed<()> {
        let outwards = self.take_while(|byte| byte == b'&').len().try_into().unwrap_or(u8::MAX);
        match self.peek() {
            b'*' => {
                self.advance(1);
                self.add(Node::Counter(outwards))
            }
            b' ' | b'\t' | b'8' | b'9' => Err(self.unexpected("expected a label or octal digits")),
            _ => self.symbol_name().and_then(|name| self.add(Node::Symbol(name, outwards))),
        }
    }

    /// A global symbol, a function call or `NOT`.
    fn named(&mut self) -> Parsed<()> {
        let start = self.position;
        let word = self.word();
        if word.eq_ignore_ascii_case(b"not") {
            self.operation(Unary::Not.priority())?;
            return self.add(Node::Unary(Unary::Not));
        }
        if self.peek() == b'(' {
            let unknown = || {
                ParseProblem::error(
                    self.place_from(start),
                    format!("`{}` is not a function", excerpt(self.slice(self.place_from(start)))),
                )
            };
            let function = scan::look_up(&Unary::FUNCTIONS, word).ok_or_else(unknown)?;
            self.bracketed()?;
            return self.add(Node::Unary(function));
        }
        let name = self.name_from(start);
        self.mention(name, false);
        self.add(Node::Symbol(name, 0))
    }

    fn list(&mut self) -> Parsed<()> {
        self.advance(1);
        if self.accept(b']') {
            return self.add(Node::List(0));
        }
        let mut count = 0;
        while count == 0 || self.accept(b',') {
            self.operation(0)?;
            count += 1;
        }
        self.expect(b']').and_then(|()| self.add(Node::List(count)))
    }

    #[inline]
    fn literal(&mut self, prefix: usize, radix: u32) -> Parsed<()> {
        let start = self.position;
        self.advance(prefix);
        let (mut value, mut digits) = (0_i64, 0);
        for &byte in &self.text.as_bytes()[self.position..] {
            let digit = match (u32::from(crate::digits::value(byte)), byte) {
                (digit, _) if digit < radix => digit,
                (_, b'.' | b'#') if radix == 2 => u32::from(byte == b'#'),
                _ => break,
            };
            value = value.wrapping_mul(radix.into()).wrapping_add(digit.into());
            digits += 1;
        }
        self.advance(digits as usize);
        if digits == 0 {
            self.word();
            return Err(ParseProblem::error(self.place_from(start), "this is not a valid number"));
        }
        if radix == 2 && digits % 4 != 0 && digits > 4 {
            let message = format!("this binary number has {digits} digits");
            self.warnings.push(ParseProblem::warning(self.place_from(start), message));
        }
        // Leading zeros ask for the width that other digits would have needed.
        let digits_in_byte = 8_u32.div_ceil(radix.ilog2());
        let width = match digits {
            _ if digits > 2 * digits_in_byte => (value < 0x1_0000).then_some(3),
            _ if digits > digits_in_byte => (value < 0x100).then_some(2),
            _ => None,
        };
        self.add(Node::Integer(value, width))
    }

    fn decimal(&mut self) -> Parsed<()> {
        let push =
            |value: i64, digit: u8| value.wrapping_mul(10).wrapping_add((digit - b'0').into());
        let whole = self.take_while(|byte| byte.is_ascii_digit()).iter().copied().fold(0, push);
        if self.peek() != b'.' {
            return self.add(Node::Integer(whole, None));
        }
        self.advance(1);
        // Dividing at the end rounds as ACME does, which a correctly rounded parse would not.
        let (mut scaled, mut scale) = (whole as f64, 1.0);
        for digit in self.take_while(|byte| byte.is_ascii_digit()) {
            scaled = scaled * 10.0 + f64::from(digit - b'0');
            scale *= 10.0;
        }
        self.add(Node::Float(scaled / scale))
    }

    fn character(&mut self) -> Parsed<()> {
        let start = self.position;
        match self.string(b'\'')?[..] {
            [byte] => self.add(Node::Character(byte)),
            _ => Err(ParseProblem::error(
                self.place_from(start),
                "single quotes hold exactly one 8-bit character",
            )),
        }
    }

    /// The bytes that the file has between the quotes, with escapes replaced.
    fn string(&mut self, quote: u8) -> Parsed<Vec<u8>> {
        let start = self.position;
        let mut rest = self.quoted(quote)?;
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some((plain, escaped)) = rest.split_once('\\') {
            bytes.extend_from_slice(&self.engine.sources.file_bytes(self.tree.file, plain));
            bytes.push(match escaped.as_bytes().first() {
                Some(b'0') => 0,
                Some(b't') => b'\t',
                Some(b'n') => b'\n',
                Some(b'r') => b'\r',
                Some(&byte @ (b'\\' | b'"' | b'\'')) => byte,
                _ => {
                    let error =
                        ParseProblem::error(self.place_from(start), "this has an unknown escape");
                    return Err(error.help("write `\\\\` for a backslash"));
                }
            });
            rest = &escaped[1..];
        }
        bytes.extend_from_slice(&self.engine.sources.file_bytes(self.tree.file, rest));
        Ok(bytes)
    }
}
