//! Expressions. Precedence is C's.

use super::super::preprocessor::Kind;
use super::super::resolve::{Reference, Wanted};
use super::super::scopes::Declared;
use super::super::tree::{Binary, Expression, ExpressionId, RoutineKind, Unary};
use super::super::value::Value;
use super::{Parsed, Parser};
use crate::Span;

/// The precedence of `|`. Prefix `<` and `>` take everything that binds at least as tightly.
const BIT_OR: u8 = 3;

fn binary(sign: &[u8]) -> Option<(Binary, u8)> {
    Some(match sign {
        b"||" => (Binary::Or, 1),
        b"&&" => (Binary::And, 2),
        b"|" => (Binary::BitOr, BIT_OR),
        b"^" => (Binary::BitXor, 4),
        b"&" => (Binary::BitAnd, 5),
        b"==" => (Binary::Equal, 6),
        b"!=" => (Binary::NotEqual, 6),
        b"<" => (Binary::Less, 7),
        b"<=" => (Binary::LessOrEqual, 7),
        b">" => (Binary::Greater, 7),
        b">=" => (Binary::GreaterOrEqual, 7),
        b"<<" => (Binary::ShiftLeft, 8),
        b">>" => (Binary::ShiftRight, 8),
        b"+" => (Binary::Add, 9),
        b"-" => (Binary::Subtract, 9),
        b"*" => (Binary::Multiply, 10),
        b"/" => (Binary::Divide, 10),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<ExpressionId> {
        let (first, second) = (self.peek(), self.ahead(1));
        if matches!(second.kind, Kind::Name(_)) {
            for (word, kind) in [("var", Declared::Variable), ("const", Declared::Constant)] {
                if self.is_word(first, word) {
                    self.next();
                    return self.declaration(kind);
                }
            }
        }
        let left = self.operations(0)?;
        let token = self.peek();
        let Kind::Sign(sign) = token.kind else { return Ok(left) };
        let expression = match sign.bytes() {
            b"?" => {
                let yes = self.following()?;
                self.expect(":")?;
                Expression::Choice { condition: left, yes, no: self.inner()? }
            }
            sign @ (b"=" | b"+=" | b"-=" | b"*=" | b"/=") => {
                let operator = binary(&sign[..sign.len() - 1]).map(|(operator, _)| operator);
                Expression::Assign { target: left, operator, value: self.following()? }
            }
            _ => return Ok(left),
        };
        Ok(self.tree.add(expression, token.span))
    }

    /// `name`, or `name = value`, after `var` or `const`.
    pub(super) fn declaration(&mut self, kind: Declared) -> Parsed<ExpressionId> {
        let name = self.scoped_name()?;
        let declaration = self.declare(name, kind);
        let value = match kind {
            Declared::Variable if !self.sees("=") => None,
            _ => Some(self.expect("=").and_then(|()| self.inner())?),
        };
        Ok(self.tree.add(Expression::Declare(declaration, value), name.1))
    }

    /// Expressions between commas, without brackets.
    pub(super) fn expressions(&mut self) -> Parsed<Vec<ExpressionId>> {
        let mut expressions = vec![self.expression()?];
        while self.eat(",") {
            expressions.push(self.expression()?);
        }
        Ok(expressions)
    }

    pub(super) fn arguments(&mut self) -> Parsed<Box<[ExpressionId]>> {
        Ok(self.list(["(", ")"], Self::expression)?.into())
    }

    fn inner(&mut self) -> Parsed<ExpressionId> {
        self.within(|_| (), Self::expression)
    }

    /// The expression after the current token.
    fn following(&mut self) -> Parsed<ExpressionId> {
        self.next();
        self.inner()
    }

    fn operations(&mut self, lowest: u8) -> Parsed<ExpressionId> {
        let mut left = self.unary()?;
        while let Kind::Sign(sign) = self.peek().kind
            && let Some((operator, precedence)) = binary(sign.bytes())
            && precedence >= lowest
        {
            let span = self.next().span;
            let right = self.within(|_| (), |parser| parser.operations(precedence + 1))?;
            left = self.tree.add(Expression::Binary(operator, left, right), span);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<ExpressionId> {
        let Kind::Sign(sign) = self.peek().kind else { return self.postfix() };
        let operator = match sign.bytes() {
            b"-" => Unary::Negate,
            b"~" => Unary::Invert,
            b"!" => Unary::Not,
            b"<" => Unary::LowByte,
            b">" => Unary::HighByte,
            _ => return self.postfix(),
        };
        let span = self.next().span;
        let operand = self.within(
            |_| (),
            |parser| match operator {
                Unary::LowByte | Unary::HighByte => parser.operations(BIT_OR),
                _ => parser.unary(),
            },
        )?;
        Ok(self.tree.add(Expression::Unary(operator, operand), span))
    }

    fn postfix(&mut self) -> Parsed<ExpressionId> {
        let mut left = self.primary()?;
        loop {
            let token = self.peek();
            let Kind::Sign(sign) = token.kind else { return Ok(left) };
            left = match sign.bytes() {
                b"." => self.member(left)?,
                b"[" if matches!(
                    self.tree[left],
                    Expression::Unresolved | Expression::Member(..)
                ) =>
                {
                    let index = self.bracketed(["[", "]"], Self::expression)?;
                    self.tree.add(Expression::Element(left, index), token.span)
                }
                step @ (b"++" | b"--") => {
                    let by = if step == b"++" { 1.0 } else { -1.0 };
                    self.next();
                    self.tree.add(Expression::Step { target: left, by }, token.span)
                }
                _ => return Ok(left),
            };
        }
    }

    fn member(&mut self, owner: ExpressionId) -> Parsed<ExpressionId> {
        self.next();
        let (name, span) = self.name()?;
        if self.sees("(") {
            let method = Expression::Method(owner, name, self.arguments()?);
            return Ok(self.tree.add(method, span));
        }
        let (expression, scope) =
            (self.tree.add(Expression::Member(owner, name), span), self.context.scope);
        self.references.push(Reference { expression, scope, name, wanted: Wanted::Member });
        Ok(expression)
    }

    fn primary(&mut self) -> Parsed<ExpressionId> {
        let token = self.peek();
        let expression = match token.kind {
            Kind::Number(number) => Expression::Literal(Value::Number(number)),
            Kind::String(text) => Expression::Literal(Value::text(self.tree.text(text))),
            Kind::Character(character) => Expression::Character(character),
            Kind::MultiLabel(name, distance) => {
                self.next();
                let place = self.tree.scopes.next_declaration();
                let name = (name, token.span, self.context.scope);
                return Ok(self.refer(name, Wanted::MultiLabel { place, distance }));
            }
            Kind::Name(_) => return self.named(),
            _ if self.sees("@") => return self.named(),
            _ if self.sees("(") => return self.bracketed(["(", ")"], Self::expression),
            _ if self.sees("[") => return self.bracketed(["[", "]"], Self::expression),
            _ if self.sees("*") => Expression::Counter,
            _ => return self.expected("a value"),
        };
        self.next();
        Ok(self.tree.add(expression, token.span))
    }

    fn named(&mut self) -> Parsed<ExpressionId> {
        let name = self.scoped_name()?;
        if !self.sees("(") {
            return Ok(self.refer(name, Wanted::Symbol));
        }
        let arguments = self.arguments()?;
        let wanted = Wanted::Routine { kind: RoutineKind::Function, arguments: arguments.len() };
        let callee = self.refer(name, wanted);
        Ok(self.tree.add(Expression::Call(callee, arguments), name.1))
    }

    pub(super) fn literal(&mut self, value: Value, span: Span) -> ExpressionId {
        self.tree.add(Expression::Literal(value), span)
    }
}
