//! Instructions, and calls of macros and pseudo-commands.

use super::super::lexer::Sign;
use super::super::mnemonics::{Mode, Operation};
use super::super::preprocessor::{Kind, Token};
use super::super::resolve::Wanted;
use super::super::tree::{Assembly, Instruction, Operand, RoutineKind};
use super::{Parsed, Parser, fail};
use crate::encode::mos6510::Form;
use crate::engine::Problem;

impl Parser<'_> {
    pub(super) fn command(&mut self) -> Parsed<Assembly> {
        if let Some(operation) = self.operation() {
            return self.instruction(operation).map(Assembly::Instruction);
        }
        if !self.is_at_call() {
            return self.expected("an instruction, a directive or a label");
        }
        self.eat(":");
        let is_macro = self.is_joined(1 + usize::from(self.ahead(0).kind == AT_SIGN), "(");
        let name = self.scoped_name()?;
        if is_macro {
            let arguments = self.arguments()?;
            let wanted = Wanted::Routine { kind: RoutineKind::Macro, arguments: arguments.len() };
            return Ok(Assembly::MacroCall { callee: self.refer(name, wanted), arguments });
        }
        let mut operands = Vec::new();
        while !self.is_at_statement_end() {
            operands.push(self.operand()?);
            if !self.eat(":") {
                break;
            }
        }
        let wanted =
            Wanted::Routine { kind: RoutineKind::PseudoCommand, arguments: operands.len() };
        Ok(Assembly::CommandCall { callee: self.refer(name, wanted), operands })
    }

    pub(super) fn is_at_call(&mut self) -> bool {
        let is_name = matches!(self.peek().kind, Kind::Name(_)) && self.operation().is_none();
        (is_name || self.sees(":") || self.sees("@")) && !self.is_at_label()
    }

    fn operation(&mut self) -> Option<Operation> {
        let Kind::Name(name) = self.peek().kind else { return None };
        Operation::named(self.tree.text(name), self.processor)
    }

    fn instruction(&mut self, operation: Operation) -> Parsed<Instruction> {
        let has_suffix = self.is_joined(1, ".");
        self.next();
        let mut forced = None;
        if has_suffix {
            self.next();
            let (suffix, span) = self.name()?;
            forced = Mode::from_suffix(self.tree.text(suffix));
            if forced.is_none() {
                return fail(span, Problem::error("the suffix should be `.zp` or `.abs`"));
            }
        }
        let label = if self.is_at_label() { Some(self.address_label()?) } else { None };
        let operand = self.operand()?;
        let target = if self.eat(",") { Some(self.expression()?) } else { None };
        Ok(Instruction { operation, forced, label, operand, target })
    }

    fn operand(&mut self) -> Parsed<Operand> {
        if self.is_at_statement_end() || self.sees(":") {
            return Ok(Operand { mode: Mode::NONE, value: None });
        }
        let (form, value) = if self.eat("#") {
            (Form::Immediate, self.expression()?)
        } else if self.is_at_indirect() {
            let (value, index) = self.bracketed(["(", ")"], |parser| {
                Ok((parser.expression()?, parser.eat_index("x")))
            })?;
            match index {
                true => (Form::IndirectX, value),
                false if self.eat_index("y") => (Form::IndirectY, value),
                false if self.eat_index("x") => (Form::X, value),
                false => (Form::Indirect, value),
            }
        } else {
            let value = self.expression()?;
            let indexes = [("x", Form::X), ("y", Form::Y)];
            let index = indexes.into_iter().find(|(register, _)| self.eat_index(register));
            (index.map_or(Form::Direct, |(_, form)| form), value)
        };
        Ok(Operand { mode: Mode::any(form), value: Some(value) })
    }

    /// Whether round brackets hold the whole of the operand, and do not merely begin it.
    fn is_at_indirect(&mut self) -> bool {
        let sign = |token: &Token| match token.kind {
            Kind::Sign(sign) => sign.bytes().first().copied(),
            _ => None,
        };
        if !self.sees("(") {
            return false;
        }
        let mut rest = self.tokens[self.at..].iter().take_while(|it| it.kind != Kind::LineEnd);
        let mut depth = 0;
        let is_closed = rest.any(|token| {
            depth += i32::from(sign(token) == Some(b'(')) - i32::from(sign(token) == Some(b')'));
            depth == 0
        });
        is_closed && rest.next().and_then(sign).is_none_or(|next| b",:;}".contains(&next))
    }

    fn eat_index(&mut self, register: &str) -> bool {
        let is_there = self.sees(",")
            && matches!(self.ahead(1).kind,
                Kind::Name(name) if self.tree.text(name).eq_ignore_ascii_case(register));
        self.at += 2 * usize::from(is_there);
        is_there
    }
}

const AT_SIGN: Kind = Kind::Sign(Sign::of("@"));
