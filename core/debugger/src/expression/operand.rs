//! Operands in memory as an instruction writes them: `16(a6)`, `table(pc,d0.w)`, `(pointer),y`.

use trap15_machine::Processor;

use super::{Expression, Names, is_name_character};
use crate::NumberType;

/// No operand is longer, and the limit keeps the cost of trying one at each term low.
const LONGEST_OPERAND: usize = 200;
const MOST_BRACKETS: usize = 3;
const ADDRESS_REGISTERS: std::ops::Range<usize> = 8..16;

/// An operand without its size.
pub(super) struct MemoryOperand<'a> {
    pub address: Expression,
    /// What its displacement is known to point to.
    pub item: Option<NumberType>,
    /// The text after it.
    pub rest: &'a str,
}

pub(super) struct OperandReader<'a> {
    pub processor: Processor,
    pub names: &'a dyn Names,
}

impl OperandReader<'_> {
    /// The operand that starts `text`, if it cannot be taken for arithmetic as `(a0)` can.
    pub fn leading<'t>(&self, text: &'t str) -> Option<MemoryOperand<'t>> {
        let text = text.trim_start();
        let start = &text[..text.floor_char_boundary(LONGEST_OPERAND)];
        let ends_operand = |it: char| it.is_whitespace() || "=<>&|![]'".contains(it);
        let reach = &start[..start.find(ends_operand).unwrap_or(start.len())];
        match self.processor {
            Processor::M68000 => {
                reach.match_indices('(').find_map(|(open, _)| self.based(text, open))
            }
            Processor::Mos6510 => self.indexed(text, reach.find(',')?),
        }
    }

    /// `(a0)`, `(a0)+` or `-(a0)`: the register, whether it goes down first, and the text after it.
    pub fn indirect<'t>(&self, text: &'t str) -> Option<(Expression, bool, &'t str)> {
        let (is_decrement, text) = text.strip_prefix('-').map_or((false, text), |it| (true, it));
        let (name, rest) = text.strip_prefix('(')?.split_once(')')?;
        let rest = rest.strip_prefix('+').filter(|_| !is_decrement).unwrap_or(rest);
        Some((self.address_register(name)?, is_decrement, rest))
    }

    fn address_register(&self, name: &str) -> Option<Expression> {
        let index = self.processor.register_index(name.trim())?;
        ADDRESS_REGISTERS.contains(&index).then_some(Expression::Register { index, bits: 32 })
    }

    /// A displacement's value, and the items of the first name in it.
    fn displacement(&self, text: &str) -> Option<(i64, Option<NumberType>)> {
        // An operand within it would make each attempt at one begin further attempts.
        if text.contains(',') || text.match_indices('(').count() > MOST_BRACKETS {
            return None;
        }
        let value = Expression::parse(text, self.processor, self.names).ok()?.constant()?;
        let mut names = text.split(|it| !is_name_character(it));
        Some((value, names.find_map(|name| self.names.item(name))))
    }

    /// The 68000's `d(An,Xn)` or `(d,An,Xn)`, whose bracket is at `open`.
    fn based<'t>(&self, text: &'t str, open: usize) -> Option<MemoryOperand<'t>> {
        let (inside, rest) = text[open + 1..].split_once(')')?;
        let is_pc = |name: &str| name.trim().eq_ignore_ascii_case("pc");
        let is_base = |name: &str| is_pc(name) || self.address_register(name).is_some();
        let parts: Vec<_> = inside.split(',').collect();
        let (displacement, base, index) = match (&text[..open], &parts[..]) {
            ("", &[base, index]) if is_base(base) => ("0", base, Some(index)),
            ("", &[displacement, base]) | (displacement, &[base]) => (displacement, base, None),
            ("", &[displacement, base, index]) | (displacement, &[base, index]) => {
                (displacement, base, Some(index))
            }
            _ => return None,
        };
        if !is_base(base) {
            return None;
        }
        // Before `(pc)` the source writes the address itself, not a distance.
        let (displacement, item) = self.displacement(displacement)?;
        let mut terms = Vec::from_iter(self.address_register(base));
        if let Some(index) = index {
            terms.push(self.index_register(index.trim())?);
        }
        let address = terms.into_iter().fold(Expression::Number(displacement), Expression::sum);
        Some(MemoryOperand { address, item, rest })
    }

    fn index_register(&self, text: &str) -> Option<Expression> {
        let (name, bits) = match text.split_once('.') {
            None => (text, 16),
            Some((name, "w" | "W")) => (name, 16),
            Some((name, "l" | "L")) => (name, 32),
            Some(_) => return None,
        };
        let index = self.processor.register_index(name).filter(|&it| it < ADDRESS_REGISTERS.end)?;
        Some(Expression::Signed(Box::new(Expression::Register { index, bits })))
    }

    /// The 6502's `base,x`, `base,y`, `(base,x)` or `(base),y`, whose comma is at `comma`.
    fn indexed<'t>(&self, text: &'t str, comma: usize) -> Option<MemoryOperand<'t>> {
        let (base, (name, rest)) = (&text[..comma], text[comma + 1..].trim().split_at_checked(1)?);
        let is_x = name.eq_ignore_ascii_case("x");
        if !is_x && !name.eq_ignore_ascii_case("y") {
            return None;
        }
        let index = Expression::Register { index: self.processor.register_index(name)?, bits: 8 };
        let in_zero_page = |address| {
            Expression::binary(|it, mask| Some(it & mask), address, Expression::Number(0xFF))
        };
        let pointer = |address| Expression::Memory {
            address: Box::new(address),
            number: NumberType::native(2, self.processor),
        };
        let value = |text| self.displacement(text).map(|(value, _)| Expression::Number(value));
        let inside = base.strip_prefix('(');
        let (address, rest) = match (inside, rest.strip_prefix(')')) {
            (Some(inside), Some(rest)) if is_x => {
                (pointer(in_zero_page(value(inside)?.sum(index))), rest)
            }
            (Some(inside), _) if !is_x && inside.ends_with(')') => {
                (pointer(value(base)?).sum(index), rest)
            }
            _ => match value(base)? {
                base @ Expression::Number(0..0x100) if is_x => {
                    (in_zero_page(base.sum(index)), rest)
                }
                base => (base.sum(index), rest),
            },
        };
        Some(MemoryOperand { address, item: None, rest })
    }
}
