//! Parses addressing modes and register lists.

use super::Assembler;
use super::cursor::{Cursor, QUOTES, continues_name};
use super::formulas::Expr;
use super::symbols::State;
use super::value::Binary;
use crate::encode::m68000::{Mode, Operand, Size};
use crate::engine::{Columns, Problem, Result};

const A0: u8 = 8;

/// An operand as the source gives it. An absolute address is long until a size is chosen.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    pub operand: Operand,
    pub expr: Expr,
    /// A size after the value, as in `4.w`.
    pub forced: Option<Size>,
    pub columns: Columns,
}

impl Written {
    pub fn new(mode: Mode, expr: Expr) -> Self {
        Self {
            operand: Operand::register(mode, 0),
            expr,
            forced: None,
            columns: Columns::default(),
        }
    }

    fn register(mode: Mode, register: u8) -> Self {
        Self { operand: Operand::register(mode, register & 7), ..Self::new(mode, Expr::number(0)) }
    }

    fn direct(register: u8) -> Self {
        Self::register(
            if register < A0 { Mode::DataRegister } else { Mode::AddressRegister },
            register,
        )
    }

    pub fn mode(&self) -> Mode {
        self.operand.mode
    }
}

/// 0 to 7 for D0 to D7, 8 to 15 for A0 to A7.
pub fn register_named(name: &str) -> Option<u8> {
    let [first, second] = name.as_bytes() else { return None };
    register_spelled(*first, *second)
}

fn register_spelled(first: u8, second: u8) -> Option<u8> {
    match (first | 0x20, second) {
        (b'd', b'0'..=b'7') => Some(second - b'0'),
        (b'a', b'0'..=b'7') => Some(second - b'0' + A0),
        (b's', b'p' | b'P') => Some(A0 + 7),
        _ => None,
    }
}

impl Assembler<'_, '_> {
    pub fn operand(&mut self, cursor: &mut Cursor) -> Result<Written> {
        let start = cursor.at;
        let written = match cursor.peek() {
            b'#' => {
                cursor.at += 1;
                let expr = self.expression(cursor)?;
                Written { forced: suffix(cursor), ..Written::new(Mode::Immediate, expr) }
            }
            b'(' => self.bracketed(cursor)?,
            b'-' if cursor.ahead(1) == b'(' => match self.predecrement(cursor) {
                Some(written) => written,
                None => self.addressed(cursor)?,
            },
            _ => match self.registers_operand(cursor) {
                Some(written) => written,
                None => self.addressed(cursor)?,
            },
        };
        Ok(Written { columns: Columns::new(start, cursor.at), ..written })
    }

    /// A data or address register, by its own name or one given to it.
    #[inline]
    pub fn register(&mut self, cursor: &mut Cursor) -> Option<u8> {
        match register_spelled(cursor.peek(), cursor.ahead(1)) {
            Some(register) if !continues_name(cursor.ahead(2)) => {
                cursor.at += 2;
                Some(register)
            }
            _ => match self.register_symbol(cursor, false)? {
                State::Register(register) => Some(register),
                _ => None,
            },
        }
    }

    /// Takes a name if it stands for a register or, when `lists` is set, for several.
    fn register_symbol(&mut self, cursor: &mut Cursor, lists: bool) -> Option<State> {
        if !self.symbols.has_register_names {
            return None;
        }
        let mut after = *cursor;
        let name = self.name(&mut after)?;
        let id = self.symbols.find(name.text)?;
        let state = self.symbols[id].state;
        (matches!(state, State::Register(_)) || (lists && matches!(state, State::Registers(_))))
            .then(|| {
                self.note_use(id, name);
                *cursor = after;
                state
            })
    }

    /// The mask for a list such as `D0-D3/A1`.
    pub fn register_list(&mut self, cursor: &mut Cursor) -> Option<u16> {
        let mut mask = 0;
        loop {
            if let Some(first) = self.register(cursor) {
                let mut last = first;
                if cursor.eat(b'-') {
                    last = self.register(cursor).or_else(|| self.range_end_digit(cursor, first))?;
                }
                mask |= (first.min(last)..=first.max(last))
                    .fold(0, |mask, register| mask | 1 << register);
            } else if let State::Registers(more) = self.register_symbol(cursor, true)? {
                mask |= more;
            }
            if !cursor.eat(b'/') {
                return Some(mask);
            }
        }
    }

    /// The `3` of `d0-3`.
    fn range_end_digit(&self, cursor: &mut Cursor, first: u8) -> Option<u8> {
        let digit = cursor.peek();
        (self.rules.short_register_ranges && matches!(digit, b'0'..=b'7')).then(|| {
            cursor.at += 1;
            first & A0 | (digit - b'0')
        })
    }

    /// An operand made of registers alone. Anything after them makes it an expression.
    #[inline]
    fn registers_operand(&mut self, cursor: &mut Cursor) -> Option<Written> {
        let ends =
            |after: &Cursor| after.at_operand_end() || matches!(after.peek(), b'{' | b'<' | b'=');
        let mut after = *cursor;
        let written = match self.register(&mut after) {
            Some(register) if ends(&after) => Written::direct(register),
            _ => {
                after = *cursor;
                if let Some(mask) = self.register_list(&mut after) {
                    Written::new(Mode::RegisterList, Expr::number(mask.into()))
                } else {
                    after = *cursor;
                    Written::register(special_register(&mut after)?, 0)
                }
            }
        };
        ends(&after).then(|| {
            *cursor = after;
            written
        })
    }

    fn predecrement(&mut self, cursor: &mut Cursor) -> Option<Written> {
        let mut after = Cursor { at: cursor.at + 2, ..*cursor }.after_space();
        let register = self.register(&mut after).filter(|&register| register >= A0)?;
        after.skip_space();
        after.eat(b')').then(|| {
            *cursor = after;
            Written::register(Mode::PreDecrement, register)
        })
    }

    /// An operand that starts with a bracket.
    fn bracketed(&mut self, cursor: &mut Cursor) -> Result<Written> {
        let mut inside = Cursor { at: cursor.at + 1, ..*cursor }.after_space();
        let mut probe = inside;
        let is_base = (self.register(&mut probe).is_some() || program_counter(&mut probe))
            && matches!(probe.after_space().peek(), b')' | b',' | b'.');
        if is_base {
            *cursor = inside;
            return self.based(cursor, None);
        }
        if !holds_more_than_expression(inside) {
            return self.addressed(cursor);
        }
        let expr = self.bracketed_expression(&mut inside)?;
        *cursor = inside;
        let forced = suffix(cursor);
        if cursor.spaced_comma() {
            return self.based(cursor, Some((expr, forced)));
        }
        cursor.expect(b')')?;
        Ok(Written { forced, ..Written::new(Mode::AbsoluteLong, expr) })
    }

    /// An address, or a displacement before brackets.
    fn addressed(&mut self, cursor: &mut Cursor) -> Result<Written> {
        let expr = self.expression(cursor)?;
        let forced = suffix(cursor);
        if cursor.eat(b'(') {
            cursor.skip_space();
            return self.based(cursor, Some((expr, forced)));
        }
        Ok(Written { forced, ..Written::new(Mode::AbsoluteLong, expr) })
    }

    /// From the base register to the closing bracket.
    fn based(
        &mut self,
        cursor: &mut Cursor,
        displacement: Option<(Expr, Option<Size>)>,
    ) -> Result<Written> {
        let start = *cursor;
        let base = if program_counter(cursor) {
            None
        } else {
            let register = self.register(cursor).filter(|&register| register >= A0);
            let help =
                "only an address register can point to memory, perhaps with an index: (A0,D0)";
            Some(
                register.ok_or_else(|| start.expected("an address register or PC").help(help))? & 7,
            )
        };
        let index = if cursor.spaced_comma() { Some(self.index(cursor)?) } else { None };
        cursor.skip_space();
        cursor.expect(b')')?;
        let mode = match (base, index, displacement) {
            (Some(_), None, None) if cursor.eat(b'+') => Mode::PostIncrement,
            (Some(_), None, None) => Mode::Indirect,
            (Some(_), None, Some(_)) => Mode::Displacement,
            (Some(_), Some(_), _) => Mode::Indexed,
            (None, None, _) => Mode::PcDisplacement,
            (None, Some(_), _) => Mode::PcIndexed,
        };
        let expr = match (displacement, base) {
            (Some((expr, _)), Some(base)) => match self.bases[usize::from(base)] {
                Some(origin) => self.combine(expr, Binary::Rebase, origin)?,
                None => expr,
            },
            (Some((expr, _)), None) => expr,
            (None, None) if !self.rules.optional_pc_displacement => {
                return Err(Problem::error("PC needs the address to reach, as in TABLE(PC)")
                    .at(cursor.since(start.at).columns));
            }
            (None, _) => Expr::number(0),
        };
        let operand =
            Operand { index: index.unwrap_or(0), ..Operand::register(mode, base.unwrap_or(0)) };
        Ok(Written {
            operand,
            forced: displacement.and_then(|(_, forced)| forced),
            ..Written::new(mode, expr)
        })
    }

    /// An index register, as the high byte of its extension word.
    fn index(&mut self, cursor: &mut Cursor) -> Result<u8> {
        let start = cursor.at;
        let register = self.register(cursor).ok_or_else(|| cursor.expected("an index register"))?;
        let size = suffix(cursor);
        if size == Some(Size::Byte) {
            return Err(
                Problem::error("an index register can be .W or .L").at(cursor.since(start).columns)
            );
        }
        if cursor.eat(b'*') && self.number(cursor)? != 1 {
            return Err(Problem::error("the 68000 cannot scale an index")
                .help("shift the register first")
                .at(cursor.since(start).columns));
        }
        Ok(register << 4 | u8::from(size == Some(Size::Long)) << 3)
    }
}

fn program_counter(cursor: &mut Cursor) -> bool {
    let found = [cursor.peek() | 0x20, cursor.ahead(1) | 0x20] == *b"pc"
        && !continues_name(cursor.ahead(2));
    cursor.at += 2 * usize::from(found);
    found
}

fn special_register(cursor: &mut Cursor) -> Option<Mode> {
    let (mode, len) = match [0, 1, 2].map(|distance| cursor.ahead(distance) | 0x20) {
        [b's', b'r', _] => (Mode::Sr, 2),
        [b'c', b'c', b'r'] => (Mode::Ccr, 3),
        [b'u', b's', b'p'] => (Mode::Usp, 3),
        _ => return None,
    };
    cursor.at += len;
    Some(mode)
}

/// `.B`, `.W` or `.L`.
fn suffix(cursor: &mut Cursor) -> Option<Size> {
    if cursor.peek() != b'.' || continues_name(cursor.ahead(2)) {
        return None;
    }
    let size = Size::from_letter(cursor.ahead(1)).filter(|&size| size != Size::Short)?;
    cursor.at += 2;
    Some(size)
}

/// Whether the brackets that the cursor is in hold a comma or end with a size.
fn holds_more_than_expression(mut cursor: Cursor) -> bool {
    let mut depth = 0u32;
    loop {
        cursor.skip_while(|byte| {
            !matches!(byte, b'(' | b')' | b',' | b'.') && !QUOTES.contains(&byte)
        });
        match cursor.peek() {
            quote if QUOTES.contains(&quote) && cursor.quoted().is_ok() => continue,
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b',' => return true,
            b'.' if depth == 0
                && suffix(&mut cursor.clone()).is_some()
                && cursor.ahead(2) == b')' =>
            {
                return cursor.line.as_bytes()[..cursor.at]
                    .last()
                    .is_some_and(|&byte| continues_name(byte) || byte == b')');
            }
            b'.' => {}
            _ => return false,
        }
        cursor.at += 1;
    }
}
