//! Conditional assembly.

use super::Devpac;
use super::words::{Directive, Test, directive};
use crate::engine::Result;
use crate::motorola::{Assembler, Bracket, Cursor};

pub fn role(word: &str) -> Option<Bracket> {
    match directive(word)? {
        Directive::If(_) => Some(Bracket::Open),
        Directive::Else | Directive::Elif => Some(Bracket::Middle),
        Directive::Endc => Some(Bracket::Close),
        _ => None,
    }
}

/// An expression that decides a condition. Unlike a count, it may be an address.
pub fn condition_value(asm: &mut Assembler, cursor: &mut Cursor) -> Result<i32> {
    let expr = asm.last_expression(cursor)?;
    Ok(asm.value_now(expr)?.number)
}

impl Devpac<'_, '_> {
    pub(super) fn test(&mut self, test: Test, cursor: &mut Cursor) -> Result<bool> {
        Ok(match test {
            Test::Is(ordering) => condition_value(&mut self.asm, cursor)?.cmp(&0) == ordering,
            Test::IsNot(ordering) => condition_value(&mut self.asm, cursor)?.cmp(&0) != ordering,
            Test::SameText(wanted) => {
                let first = cursor.text()?;
                let second = if cursor.spaced_comma() { cursor.text()?.text } else { "" };
                (first.text == second) == wanted
            }
            Test::Blank(wanted) => cursor.at_end() == wanted,
            Test::Defined(wanted) => {
                let name = self.asm.expect_name(cursor)?;
                let found =
                    self.asm.symbols.find(name.text).inspect(|&id| self.asm.note_use(id, name));
                found.is_some() == wanted
            }
            Test::MacroDefined(wanted) => {
                let name = self.asm.expect_name(cursor)?;
                self.asm.symbols.find_macro(name.text).is_some() == wanted
            }
            Test::Always(holds) => holds,
        })
    }
}
