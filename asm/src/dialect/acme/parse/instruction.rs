//! An instruction's operand and the form it is written in.

use super::super::tree::{Items, Op};
use super::{Parsed, Parser, scan};
use crate::encode::mos6510::{Form, Mnemonic};

impl Parser<'_> {
    /// Parses what follows the mnemonic, which began at `start`.
    pub(super) fn instruction(&mut self, mnemonic: Mnemonic, start: usize) -> Parsed<()> {
        // After a branch, a plus sign is an anonymous label.
        let has_postfix = self.peek_at(1).is_ascii_digit();
        let postfix = if has_postfix { self.postfix()? } else { None };
        let first = self.tree.expressions.len() as u32;
        self.skip_blanks();
        let form = match self.peek() {
            _ if self.at_statement_end() => Form::Implied,
            b'#' => self.immediate()?,
            b'(' => self.parenthesised()?,
            b'[' => self.far()?,
            _ => self.expression().and_then(|_| self.indexed())?,
        };
        let operands = Items { start: first, end: self.tree.expressions.len() as u32 };
        self.push(Op::Instruction { mnemonic, form, postfix, operands }, start);
        Ok(())
    }

    fn immediate(&mut self) -> Parsed<Form> {
        self.advance(1);
        self.expression()?;
        if !self.accept(b',') {
            return Ok(Form::Immediate);
        }
        self.expect(b'#')?;
        self.expression().map(|_| Form::Pair)
    }

    /// What may follow a plain address.
    fn indexed(&mut self) -> Parsed<Form> {
        if !self.accept(b',') {
            return Ok(Form::Direct);
        }
        match self.register(b"xys") {
            Some(b'x') => Ok(Form::X),
            Some(b'y') => Ok(Form::Y),
            Some(_) => Ok(Form::Stack),
            None => self.expression().map(|_| Form::Pair),
        }
    }

    /// Parentheses mean indirection only if they enclose the whole address.
    fn parenthesised(&mut self) -> Parsed<Form> {
        let (start, first_node) = (self.position, self.tree.nodes.len());
        self.advance(1);
        self.operation(0)?;
        if self.accept(b',') {
            self.finish_expression(start, first_node);
            let register = self.expect_register(b"xs")?;
            self.expect(b')')?;
            if register == b'x' {
                return Ok(Form::IndirectX);
            }
            self.expect(b',')?;
            return self.expect_register(b"y").map(|_| Form::StackIndirectY);
        }
        self.expect(b')')?;
        let enclosed = self.tree.nodes.len();
        self.operators(0)?;
        self.finish_expression(start, first_node);
        if self.tree.nodes.len() > enclosed {
            return self.indexed();
        }
        self.pointer_index([Form::Indirect, Form::IndirectY, Form::IndirectZ])
    }

    fn far(&mut self) -> Parsed<Form> {
        self.advance(1);
        self.expression()?;
        self.expect(b']')?;
        self.pointer_index([Form::Far, Form::FarY, Form::FarZ])
    }

    fn pointer_index(&mut self, [plain, with_y, with_z]: [Form; 3]) -> Parsed<Form> {
        if !self.accept(b',') {
            return Ok(plain);
        }
        Ok(if self.expect_register(b"yz")? == b'y' { with_y } else { with_z })
    }

    fn register(&mut self, allowed: &[u8]) -> Option<u8> {
        self.skip_blanks();
        let letter = self.peek().to_ascii_lowercase();
        let found = allowed.contains(&letter) && !scan::in_word(self.peek_at(1));
        found.then(|| self.advance(1)).map(|()| letter)
    }

    fn expect_register(&mut self, allowed: &[u8]) -> Parsed<u8> {
        self.register(allowed).ok_or_else(|| {
            self.unexpected(&format!("only `{}` can index here", char::from(allowed[0])))
        })
    }
}
