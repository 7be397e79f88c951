//! The little language of conditions, watches and typed addresses: `d0.w == 5 && [score].w > 9`.

mod operand;

use trap15_asm::bank;
use trap15_machine::{Machine, Processor, RegisterRole};

use self::operand::{MemoryOperand, OperandReader};
use super::{NumberType, sign_extend};

/// More terms than anyone types, and few enough that parsing cannot overflow the stack.
const MAX_NODES: usize = 200;

/// Operators from the loosest to the tightest. Within a level, longer spellings come first.
const LEVELS: &[&[(&str, Operator)]] = &[
    &[("||", |a, b| Some(i64::from(a != 0 || b != 0)))],
    &[("&&", |a, b| Some(i64::from(a != 0 && b != 0)))],
    &[
        ("==", |a, b| Some(i64::from(a == b))),
        ("!=", |a, b| Some(i64::from(a != b))),
        ("<>", |a, b| Some(i64::from(a != b))),
        ("<=", |a, b| Some(i64::from(a <= b))),
        (">=", |a, b| Some(i64::from(a >= b))),
        ("<", |a, b| Some(i64::from(a < b))),
        (">", |a, b| Some(i64::from(a > b))),
        ("=", |a, b| Some(i64::from(a == b))),
    ],
    &[("|", |a, b| Some(a | b)), ("^", |a, b| Some(a ^ b))],
    &[("&", |a, b| Some(a & b))],
    &[("<<", |a, b| Some(a.wrapping_shl(b as u32))), (">>", |a, b| Some(a.wrapping_shr(b as u32)))],
    &[("+", |a, b| Some(a.wrapping_add(b))), ("-", |a, b| Some(a.wrapping_sub(b)))],
    &[("*", |a, b| Some(a.wrapping_mul(b))), ("/", i64::checked_div), ("%", i64::checked_rem)],
];
const COMPARISON_LEVEL: usize = 2;

type Operator = fn(i64, i64) -> Option<i64>;

/// The symbols that an expression may use.
pub trait Names {
    fn value(&self, name: &str) -> Option<i64>;

    /// How the items are stored that the name points to, or is the offset of.
    fn item(&self, _name: &str) -> Option<NumberType> {
        None
    }
}

impl<F: Fn(&str) -> Option<i64>> Names for F {
    fn value(&self, name: &str) -> Option<i64> {
        self(name)
    }
}

#[derive(Clone, Debug)]
pub enum Expression {
    Number(i64),
    /// A [banked](trap15_asm::bank) address. Its bank counts only where it is used as an address.
    Banked(u32),
    Register {
        index: usize,
        bits: u8,
    },
    Flag {
        index: usize,
        bit: u8,
    },
    Memory {
        address: Box<Self>,
        number: NumberType,
    },
    /// The operand, read as two's complement at its own size.
    Signed(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ExpressionError(String);

impl Expression {
    pub fn parse(
        text: &str,
        processor: Processor,
        names: &dyn Names,
    ) -> Result<Self, ExpressionError> {
        let mut parser = Parser { rest: text, processor, names, nodes: 0 };
        let expression = parser.binary(0)?;
        match parser.rest.trim() {
            "" => Ok(expression),
            rest => Err(ExpressionError(format!("did not expect `{rest}`"))),
        }
    }

    /// `(a0)`, `(a0)+` or `-(a0)`, with or without a size, as the memory that an instruction would
    /// use. Within a longer expression these are arithmetic.
    pub(super) fn indirect(text: &str, processor: Processor, names: &dyn Names) -> Option<Self> {
        let (register, is_decrement, rest) = OperandReader { processor, names }.indirect(text)?;
        let number = match leading_suffix(rest, processor) {
            Some((number, "")) => number,
            _ => rest.is_empty().then(|| NumberType::word(processor))?,
        };
        let step = if is_decrement { -i64::from(number.bytes) } else { 0 };
        Some(Self::Memory { address: Box::new(register.sum(Self::Number(step))), number })
    }

    /// The address of an operand in memory that has no size, such as `16(a6)`.
    pub(super) fn operand_address(
        text: &str,
        processor: Processor,
        names: &dyn Names,
    ) -> Option<Self> {
        let reader = OperandReader { processor, names };
        let indirect = || reader.indirect(text).filter(|&(_, is_decrement, _)| !is_decrement);
        let based = reader.leading(text).map(|operand| (operand.address, operand.rest));
        let (address, rest) = based.or_else(|| indirect().map(|(base, _, rest)| (base, rest)))?;
        rest.is_empty().then_some(address)
    }

    /// The processor's flag of this name, in any letter case.
    pub fn flag(name: &str, processor: Processor) -> Option<Self> {
        processor.registers().iter().enumerate().find_map(|(index, register)| {
            let RegisterRole::Status(flags) = register.role else { return None };
            let &(_, bit) = flags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
            Some(Self::Flag { index, bit })
        })
    }

    /// The value now, or nothing after a division by zero.
    pub fn evaluate(&self, machine: &mut dyn Machine) -> Option<i64> {
        Some(match self {
            Self::Number(value) => *value,
            Self::Banked(address) => (*address as u16).into(),
            Self::Register { index, bits } => {
                i64::from(machine.register(*index)) & ((1 << bits) - 1)
            }
            Self::Flag { index, bit } => i64::from(machine.register(*index) >> bit & 1),
            Self::Memory { address, number } => {
                let address = address.address(machine)?;
                i64::from(number.read(machine, address))
            }
            Self::Signed(operand) => sign_extend(operand.evaluate(machine)?, operand.bits()),
            Self::Binary(operator, operands) => {
                operator(operands[0].evaluate(machine)?, operands[1].evaluate(machine)?)?
            }
        })
    }

    /// The value as an address, in the bank of the first label or address that has one.
    pub fn address(&self, machine: &mut dyn Machine) -> Option<u32> {
        let value = self.evaluate(machine)?;
        Some(self.bank().map_or(value as u32, |bank| bank::banked(bank, value as u16)))
    }

    fn bank(&self) -> Option<u8> {
        match self {
            Self::Banked(address) => bank::bank_of(*address),
            Self::Binary(_, operands) => operands.iter().find_map(Self::bank),
            _ => None,
        }
    }

    /// Whether it reads nothing of the machine.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Number(_) | Self::Banked(_) => true,
            Self::Register { .. } | Self::Flag { .. } | Self::Memory { .. } => false,
            Self::Signed(operand) => operand.is_constant(),
            Self::Binary(_, operands) => operands.iter().all(Self::is_constant),
        }
    }

    /// Its value, if it reads nothing of the machine and does not divide by zero.
    pub(super) fn constant(&self) -> Option<i64> {
        match self {
            Self::Number(value) => Some(*value),
            Self::Banked(address) => Some((*address as u16).into()),
            Self::Register { .. } | Self::Flag { .. } | Self::Memory { .. } => None,
            Self::Signed(operand) => Some(sign_extend(operand.constant()?, operand.bits())),
            Self::Binary(operator, operands) => {
                operator(operands[0].constant()?, operands[1].constant()?)
            }
        }
    }

    /// The size of the register or memory that it reads; 32 for anything computed.
    pub fn bits(&self) -> u8 {
        match self {
            Self::Register { bits, .. } => *bits,
            Self::Memory { number, .. } => number.bits(),
            Self::Signed(operand) => operand.bits(),
            _ => 32,
        }
    }

    fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    fn sum(self, other: Self) -> Self {
        Self::binary(|a, b| Some(a.wrapping_add(b)), self, other)
    }

    /// In a comparison with a negative number, the other side is read as signed.
    fn compared_with(self, other: &Self) -> Self {
        match other {
            Self::Number(..0) => Self::Signed(Box::new(self)),
            _ => self,
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    processor: Processor,
    names: &'a dyn Names,
    nodes: usize,
}

type Parsed = Result<Expression, ExpressionError>;

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn operator(&mut self, level: usize) -> Option<Operator> {
        let rest = self.rest.trim_start();
        // `|` must not take the start of `||`, nor `<` that of `<<`.
        let spellings = LEVELS.iter().flat_map(|level| level.iter().map(|(spelling, _)| *spelling));
        let longest = spellings.filter(|s| rest.starts_with(s)).max_by_key(|s| s.len())?;
        let (_, operator) = LEVELS[level].iter().find(|(spelling, _)| *spelling == longest)?;
        self.eat(longest).then_some(*operator)
    }

    fn binary(&mut self, level: usize) -> Parsed {
        if level == LEVELS.len() {
            return self.operand();
        }
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.operator(level) {
            let mut right = self.binary(level + 1)?;
            if level == COMPARISON_LEVEL {
                left = left.compared_with(&right);
                right = right.compared_with(&left);
            }
            left = Expression::binary(operator, left, right);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return Err(ExpressionError(format!("longer than the limit of {MAX_NODES} terms")));
        }
        let zero = Expression::Number(0);
        let reader = OperandReader { processor: self.processor, names: self.names };
        if let Some(MemoryOperand { address, item, rest }) = reader.leading(self.rest) {
            self.rest = rest;
            let number = self.suffix().or(item).unwrap_or(NumberType::word(self.processor));
            Ok(Expression::Memory { address: Box::new(address), number })
        } else if self.eat("-") {
            Ok(match self.operand()? {
                Expression::Number(value) => Expression::Number(value.wrapping_neg()),
                other => Expression::binary(|_, b| Some(b.wrapping_neg()), zero, other),
            })
        } else if self.eat("!") {
            Ok(Expression::binary(|_, b| Some(i64::from(b == 0)), zero, self.operand()?))
        } else if self.eat("~") {
            Ok(Expression::binary(|_, b| Some(b ^ 0xFFFF_FFFF), zero, self.operand()?))
        } else if self.eat("#") {
            self.operand()
        } else if self.eat("signed(") {
            Ok(Expression::Signed(Box::new(self.bracketed(")")?)))
        } else if self.eat("(") {
            let inner = self.bracketed(")")?;
            Ok(self.memory_if_sized(inner))
        } else if self.eat("[") {
            let address = Box::new(self.bracketed("]")?);
            let word = NumberType::word(self.processor);
            Ok(Expression::Memory { address, number: self.suffix().unwrap_or(word) })
        } else if self.eat("'") {
            let (text, rest) = self.rest.split_once('\'').ok_or_else(|| missing("'"))?;
            self.rest = rest;
            Ok(Expression::Number(text.chars().fold(0, |value, c| value << 8 | c as i64)))
        } else {
            self.word()
        }
    }

    fn bracketed(&mut self, close: &str) -> Parsed {
        let inner = self.binary(0)?;
        if self.eat(close) { Ok(inner) } else { Err(missing(close)) }
    }

    fn suffix(&mut self) -> Option<NumberType> {
        let (number, rest) = leading_suffix(self.rest, self.processor)?;
        self.rest = rest;
        Some(number)
    }

    /// A size after an address reads the memory there: `score.w`, `$1000.b`, `(a0).l`.
    fn memory_if_sized(&mut self, address: Expression) -> Expression {
        match self.suffix() {
            Some(number) => Expression::Memory { address: Box::new(address), number },
            None => address,
        }
    }

    /// `table[3]`, where `start` is the table's address.
    fn item(&mut self, name: &str, start: Expression) -> Parsed {
        self.eat("[");
        let (index, known) = (self.bracketed("]")?, self.names.item(name));
        let number = self.suffix().or(known).unwrap_or(NumberType::word(self.processor));
        let width = Expression::Number(number.bytes.into());
        let offset = Expression::binary(|a, b| Some(a.wrapping_mul(b)), index, width);
        Ok(Expression::Memory { address: Box::new(start.sum(offset)), number })
    }

    fn take_word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let ends_here = |&(at, character): &(usize, char)| match at {
            0 => !is_name_character(character) && character != '%',
            _ => {
                !is_name_character(character)
                    || leading_suffix(&text[at..], self.processor).is_some()
            }
        };
        let end = text.char_indices().find(ends_here).map_or(text.len(), |(at, _)| at);
        self.rest = &text[end..];
        &text[..end]
    }

    fn word(&mut self) -> Parsed {
        let word = self.take_word();
        if word.is_empty() {
            return Err(ExpressionError("expected a number, register or symbol".to_owned()));
        }
        let symbol = self.names.value(word);
        // The 6510's registers have names that programs use too, and there the program's name wins.
        if (symbol.is_none() || self.processor == Processor::M68000)
            && let Some(index) = self.processor.register_index(word)
        {
            let bits =
                self.suffix().map_or(self.processor.registers()[index].bits, NumberType::bits);
            return Ok(Expression::Register { index, bits });
        }
        let banked = || bank::parse(word).filter(|_| self.processor == Processor::Mos6510);
        let value = trap15_asm::parse_number(word).or(symbol).or_else(|| banked().map(i64::from));
        let constant = |value: i64| match u32::try_from(value) {
            Ok(address) if self.processor.bank_of(address).is_some() => Expression::Banked(address),
            _ => Expression::Number(value),
        };
        match value.map(constant) {
            Some(start) if self.rest.starts_with('[') => self.item(word, start),
            Some(value) => Ok(self.memory_if_sized(value)),
            None => Expression::flag(word, self.processor).ok_or_else(|| {
                ExpressionError(format!("`{word}` is not a number, register, flag or symbol"))
            }),
        }
    }
}

fn missing(token: &str) -> ExpressionError {
    ExpressionError(format!("a closing `{token}` is missing"))
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "_.$:@".contains(character)
}

/// The suffix that `text` starts with, and the text after it.
fn leading_suffix(text: &str, processor: Processor) -> Option<(NumberType, &str)> {
    NumberType::suffixes(processor).find_map(|(suffix, number)| {
        let (start, rest) = text.split_at_checked(suffix.len())?;
        let is_whole = !rest.starts_with(is_name_character);
        (start.eq_ignore_ascii_case(suffix) && is_whole).then_some((number, rest))
    })
}
