//! Macro calls, the parameters of a macro's body, and repeats.

use super::Devpac;
use super::words::{Directive, OPERATIONS};
use crate::SymbolKind;
use crate::engine::limits::check_nesting;
use crate::engine::{Problem, Result};
use crate::motorola::{
    Bracket, Call, Cursor, Expr, Flow, Frame, Language, QUOTES, Rewriter, is_space,
};

impl Devpac<'_, '_> {
    pub(super) fn call(&mut self, mut call: Call, cursor: &mut Cursor) -> Result<()> {
        while !cursor.at_end() {
            if cursor.peek() == b'<' {
                self.bracketed_argument(&mut call, cursor)?;
            }
            self.asm.add_to_argument(&mut call, plain_argument(cursor));
            call.end_argument()?;
            if !cursor.comma() {
                break;
            }
        }
        let (narg, carg) = (self.module.narg, self.module.carg);
        let outer = (
            self.replace(narg, Expr::number(call.count() as i32)),
            self.replace(carg, Expr::number(1)),
        );
        let expanded = self.expand(&call);
        self.replace(narg, outer.0);
        self.replace(carg, outer.1);
        expanded
    }

    /// `<text>`, in which `>>` stands for `>`.
    fn bracketed_argument(&mut self, call: &mut Call, cursor: &mut Cursor) -> Result<()> {
        let opening = cursor.at;
        cursor.at += 1;
        let mut start = cursor.at;
        loop {
            cursor.skip_while(|byte| byte != b'>' && !QUOTES.contains(&byte));
            match (cursor.peek(), cursor.ahead(1)) {
                (0, _) => {
                    return Err(Problem::error("this argument has a `<` with no `>`")
                        .at(cursor.since(opening).columns));
                }
                (b'>', next) => {
                    self.asm.add_to_argument(call, cursor.since(start));
                    cursor.at += 1;
                    if next != b'>' {
                        return Ok(());
                    }
                    start = cursor.at;
                    cursor.at += 1;
                }
                _ => skip_string(cursor),
            }
        }
    }

    pub(super) fn substitute_parameters(
        &mut self,
        line: &str,
        call: &Call,
        out: &mut Rewriter,
    ) -> Result<bool> {
        let mut cursor = Cursor::new(line);
        if !line.contains('\\') || cursor.after_space().at_comment_or_end() {
            return Ok(false);
        }
        loop {
            out.keep(cursor.take_while(|byte| byte != b'\\'));
            let start = cursor.at;
            if !cursor.eat(b'\\') {
                return Ok(true);
            }
            if !self.parameter(&mut cursor, call, out)? {
                cursor.at = start + 1;
                cursor.eat(b'\\');
                out.keep(cursor.since(start));
            }
        }
    }

    /// Writes what follows a backslash. Returns whether it was a parameter.
    fn parameter(&mut self, cursor: &mut Cursor, call: &Call, out: &mut Rewriter) -> Result<bool> {
        let (code, next) = (cursor.peek(), cursor.ahead(1));
        let number = |digit: u8| char::from(digit).to_digit(36).unwrap_or(0) as usize;
        cursor.at += 1;
        match code {
            b'0' => out.insert(call.suffix.unwrap_or("w"))?,
            b'1'..=b'9' => out.insert_argument(call, number(code))?,
            // vasm leaves `\n` in a string alone, and only Devpac sources pass this many.
            _ if code.is_ascii_alphabetic() && call.count() > 9 => {
                out.insert_argument(call, number(code))?
            }
            b'@' => out.insert_call_number(self.call_number(cursor, call)?, 6)?,
            b'#' => out.insert(&call.count().to_string())?,
            b'?' if next.is_ascii_alphanumeric() => {
                cursor.at += 1;
                out.insert(&call.argument(number(next)).len().to_string())?;
            }
            b'.' | b'+' | b'-' => {
                let carg = self.asm.reference(self.module.carg);
                let chosen = self.asm.number_now(carg)?;
                let step = i32::from(code == b'+') - i32::from(code == b'-');
                self.replace(self.module.carg, Expr::number(chosen.wrapping_add(step)));
                out.insert_argument(call, chosen as usize)?;
            }
            b'<' => {
                let hex = cursor.eat(b'$');
                let Some(number) = self.named_number(cursor) else { return Ok(false) };
                out.insert(&if hex { format!("{number:X}") } else { number.to_string() })?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `\@`, and its forms that save the number for a later macro.
    fn call_number(&mut self, cursor: &mut Cursor, call: &Call) -> Result<u32> {
        let saved = &mut self.module.saved_calls;
        if cursor.eat(b'@') {
            return saved
                .pop()
                .ok_or_else(|| Problem::error("no earlier macro saved a number with \\@!"));
        } else if cursor.eat(b'!') {
            saved.push(call.number);
        } else if cursor.eat(b'?') {
            saved.insert(saved.len().saturating_sub(1), call.number);
        }
        Ok(call.number)
    }

    /// The rest of `\<name>`.
    fn named_number(&mut self, cursor: &mut Cursor) -> Option<u32> {
        let name = self.asm.name(cursor).filter(|_| cursor.eat(b'>'))?;
        let id = self.asm.symbols.find(name.text)?;
        let value = self.asm.reference(id);
        Some(self.asm.estimate(value)?.number as u32)
    }

    pub(super) fn repeat(&mut self, cursor: &mut Cursor, frame: &mut Frame) -> Result<()> {
        let count = self.asm.number(cursor);
        let counter = cursor.comma().then(|| self.asm.expect_name(cursor)).transpose();
        let ended = self.asm.end_operands(cursor);
        let body = self.asm.take_block(frame, "ENDR", |word| {
            match OPERATIONS.get(word)?.directive()? {
                Directive::Rept => Some(Bracket::Open),
                Directive::Closer("REPT") => Some(Bracket::Close),
                _ => None,
            }
        })?;
        let (count, counter, ()) = (count?, counter?, ended?);
        if let Some(name) = counter {
            self.asm.define_value(name, SymbolKind::Variable, Ok(Expr::number(0)))?;
        }
        let counter = counter.map(|name| self.asm.symbols.intern(name.text));
        check_nesting(self.module.repeat_depth)?;
        self.module.repeat_depth += 1;
        let (at, outer) = (self.asm.engine.at, self.asm.reference(self.module.reptn));
        for index in 0..count {
            for variable in counter.into_iter().chain([self.module.reptn]) {
                self.replace(variable, Expr::number(index));
            }
            self.read(body.clone());
            self.asm.engine.at = at;
            let spent = self.asm.engine.budget.spend(16);
            self.asm.engine.check(spent);
            if self.asm.flow != Flow::Continue || self.asm.engine.stopped() {
                break;
            }
        }
        self.module.repeat_depth -= 1;
        self.replace(self.module.reptn, outer);
        Ok(())
    }
}

/// Up to a comma or a space that is outside quotes and brackets.
fn plain_argument<'t>(cursor: &mut Cursor<'t>) -> crate::motorola::Word<'t> {
    let (start, mut depth) = (cursor.at, 0u32);
    loop {
        cursor.skip_while(|byte| {
            !matches!(byte, b',' | b'(' | b')' | b';') && !QUOTES.contains(&byte) && !is_space(byte)
        });
        match cursor.peek() {
            quote if QUOTES.contains(&quote) => {
                skip_string(cursor);
                continue;
            }
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            0 | b';' => return cursor.since(start),
            _ if depth == 0 => return cursor.since(start),
            _ => {}
        }
        cursor.at += 1;
    }
}

/// Skips the string that starts here, or just the quote if it is never closed.
fn skip_string(cursor: &mut Cursor) {
    let quote = char::from(cursor.peek());
    cursor.at += 1;
    cursor.at += cursor.rest().find(quote).map_or(0, |len| len + 1);
}
