//! Macro arguments: how a call writes them and how a body uses them.

use super::Easy68k;
use crate::encode::m68000::Size;
use crate::engine::{Problem, Result};
use crate::motorola::{Call, Cursor, Frame, Head, Language, Rewriter, continues_name, is_space};

impl Easy68k<'_, '_> {
    pub(super) fn call(
        &mut self,
        mut call: Call,
        head: &Head,
        cursor: Cursor,
        frame: &mut Frame,
    ) -> Result<()> {
        head.size()?;
        let caller = self.asm.engine.at;
        let mut continues = !cursor.at_end() && self.arguments(&mut call, cursor)?;
        while continues && frame.next_starts_with('&') {
            let mut rewriter = self.asm.rewriter();
            let Some(line) = self.next_line(frame, &mut rewriter).transpose()? else { break };
            continues = self.arguments(&mut call, Cursor { line, at: 1 }.after_space())?;
        }
        if continues {
            call.end_argument()?;
        }
        self.asm.engine.at = caller;
        self.expand(&call)
    }

    /// Reads the arguments on one line. Returns whether it ends with a comma.
    fn arguments(&mut self, call: &mut Call, mut cursor: Cursor) -> Result<bool> {
        loop {
            let start = cursor;
            if cursor.rest().starts_with("''")
                && (Cursor { at: cursor.at + 2, ..cursor }).at_operand_end()
            {
                cursor.at += 2;
            }
            let mut quoted = false;
            loop {
                let part = cursor.take_while(|byte| {
                    !matches!(byte, b',' | b'<' | b';' | b'\'') && !is_space(byte)
                });
                self.asm.add_to_argument(call, part);
                let at = cursor.at;
                if cursor.eat(b'<') {
                    self.asm.add_to_argument(call, cursor.take_while(|byte| byte != b'>'));
                    if !cursor.eat(b'>') {
                        return Err(Problem::error("this argument has a `<` with no `>`")
                            .at(cursor.since(start.at).columns));
                    }
                } else if cursor.peek() == b'\'' || (quoted && cursor.peek() == b';') {
                    quoted ^= cursor.peek() == b'\'';
                    cursor.at += 1;
                    self.asm.add_to_argument(call, cursor.since(at));
                } else {
                    break;
                }
            }
            if quoted && cursor.at_space() {
                let problem =
                    Problem::warning("a space ends a macro's arguments, even between quotes");
                self.asm.engine.report(
                    problem
                        .help("put the argument in angle brackets: <'two words'>")
                        .at(cursor.since(start.at).columns),
                );
            }
            call.end_argument()?;
            if !cursor.comma() {
                return Ok(false);
            }
            if cursor.at_end() {
                return Ok(true);
            }
        }
    }
}

pub fn substitute(line: &str, call: &Call, out: &mut Rewriter) -> Result<bool> {
    let mut cursor = Cursor::new(line);
    if cursor.after_space().at_comment_or_end() {
        return Ok(false);
    }
    let (mut kept, mut quoted) = (0, false);
    loop {
        cursor.skip_while(|byte| !matches!(byte, b'\\' | b'\'' | b'N' | b'n'));
        let before = cursor.since(kept);
        match (cursor.peek(), cursor.ahead(1)) {
            (0, _) => break,
            (b'\\', code)
                if code.is_ascii_digit()
                    || code.is_ascii_uppercase()
                    || code == b'@'
                    || (code.is_ascii_lowercase() && !quoted) =>
            {
                out.keep(before);
                parameter(code, quoted, call, out)?;
                cursor.at += 2;
            }
            (b'N' | b'n', b'A' | b'a') if !quoted && is_narg(cursor) => {
                out.keep(before);
                out.insert(&call.count().to_string())?;
                cursor.at += "NARG".len();
            }
            (other, _) => {
                quoted ^= other == b'\'';
                cursor.at += 1;
                continue;
            }
        }
        kept = cursor.at;
    }
    if kept > 0 {
        out.keep(cursor.since(kept));
    }
    Ok(kept > 0)
}

fn is_narg(mut cursor: Cursor) -> bool {
    let follows_name =
        cursor.line.as_bytes()[..cursor.at].last().is_some_and(|&byte| continues_name(byte));
    !follows_name && cursor.word().is("narg")
}

fn parameter(code: u8, quoted: bool, call: &Call, out: &mut Rewriter) -> Result<()> {
    match char::from(code).to_digit(36) {
        None => out.insert_call_number(call.number, 1),
        Some(0) => out.insert(
            match call.suffix.and_then(|suffix| Size::from_letter(suffix.bytes().next()?)) {
                Some(Size::Byte) => "B",
                Some(Size::Long) => "L",
                _ => "W",
            },
        ),
        Some(number) if quoted => {
            out.insert(&upper_case_outside_quotes(call.argument(number as usize)))
        }
        Some(number) => out.insert_argument(call, number as usize),
    }
}

/// EASy68K upper-cases each line as it reads it, which shows when an argument lands in a string.
fn upper_case_outside_quotes(text: &str) -> String {
    let parts = text.split_inclusive('\'').enumerate();
    parts
        .map(|(index, part)| if index % 2 == 0 { part.to_ascii_uppercase() } else { part.into() })
        .collect()
}
