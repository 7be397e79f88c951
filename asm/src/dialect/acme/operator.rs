//! The operators and functions of expressions. Integers have 64 bits and wrap.

use std::cmp::Ordering;

use super::value::{Amount, Error, MAX_SIZE, Number, Value, truncate};
use crate::mos::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    LowByte,
    HighByte,
    BankByte,
    Address,
    Int,
    Float,
    Sin,
    Cos,
    Tan,
    Arcsin,
    Arccos,
    Arctan,
    Length,
    IsNumber,
    IsList,
    IsString,
}

impl Unary {
    pub const FUNCTIONS: [(&'static str, Self); 14] = [
        ("addr", Self::Address),
        ("address", Self::Address),
        ("int", Self::Int),
        ("float", Self::Float),
        ("sin", Self::Sin),
        ("cos", Self::Cos),
        ("tan", Self::Tan),
        ("arcsin", Self::Arcsin),
        ("arccos", Self::Arccos),
        ("arctan", Self::Arctan),
        ("len", Self::Length),
        ("is_number", Self::IsNumber),
        ("is_list", Self::IsList),
        ("is_string", Self::IsString),
    ];

    /// How tightly a prefix operator binds, on the scale of [`Binary::priority`].
    pub fn priority(self) -> u8 {
        match self {
            Self::LowByte | Self::HighByte | Self::BankByte => 7,
            Self::Negate => 11,
            _ => 13,
        }
    }

    pub fn apply(self, value: &Value) -> Result<Value, Error> {
        let truth = |holds: bool| Ok(Value::integer(holds.into()));
        match (self, value) {
            (Self::IsNumber, _) => truth(matches!(value, Value::Number(_))),
            (Self::IsList, _) => truth(matches!(value, Value::List(_))),
            (Self::IsString, _) => truth(matches!(value, Value::Text(_))),
            (Self::Length, Value::Text(text)) => Ok(Value::integer(text.len() as i64)),
            (Self::Length, Value::List(list)) => Ok(Value::integer(list.items.len() as i64)),
            (_, &Value::Number(number)) if self != Self::Length => {
                self.on_number(number).map(Value::Number)
            }
            _ => Err(Error::Operand(value.type_name())),
        }
    }

    fn on_number(self, number: Number) -> Result<Number, Error> {
        let integer = |function: fn(i64) -> i64| {
            number.to_integer().map_or(Amount::Unknown, |value| Amount::Integer(function(value)))
        };
        let float = |function: fn(f64) -> f64| {
            number.to_float().map_or(Amount::Unknown, |value| Amount::Float(function(value)))
        };
        let byte = |amount| Number { amount, width: None, is_byte: true, ..number };
        let amount = match self {
            Self::LowByte => return Ok(byte(integer(|value| value & 0xFF))),
            Self::HighByte => return Ok(byte(integer(|value| value >> 8 & 0xFF))),
            Self::BankByte => return Ok(byte(integer(|value| value >> 16 & 0xFF))),
            Self::Int => return Ok(Number { amount: integer(|value| value), ..number }),
            Self::Float => return Ok(Number { amount: float(|value| value), ..number }),
            Self::Not => integer(|value| !value),
            Self::Negate if matches!(number.amount, Amount::Float(_)) => float(|value| -value),
            Self::Negate => integer(i64::wrapping_neg),
            Self::Arcsin | Self::Arccos if number.to_float().is_some_and(|it| it.abs() > 1.0) => {
                return Err(Error::Domain);
            }
            Self::Sin => float(f64::sin),
            Self::Cos => float(f64::cos),
            Self::Tan => float(f64::tan),
            Self::Arcsin => float(f64::asin),
            Self::Arccos => float(f64::acos),
            Self::Arctan => float(f64::atan),
            Self::Address | Self::Length | Self::IsNumber | Self::IsList | Self::IsString => {
                return Ok(number);
            }
        };
        Ok(Number { amount, is_byte: false, ..number })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Index,
    Power,
    Multiply,
    Divide,
    IntegerDivide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    LogicalShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    NotEqual,
    Equal,
    And,
    Xor,
    Or,
}

impl Binary {
    pub const WORDS: [(&'static str, Self); 10] = [
        ("div", Self::IntegerDivide),
        ("mod", Self::Remainder),
        ("asl", Self::ShiftLeft),
        ("lsl", Self::ShiftLeft),
        ("asr", Self::ShiftRight),
        ("lsr", Self::LogicalShiftRight),
        ("and", Self::And),
        ("xor", Self::Xor),
        ("eor", Self::Xor),
        ("or", Self::Or),
    ];

    pub fn priority(self) -> u8 {
        match self {
            Self::Index => 14,
            Self::Power => 12,
            Self::Multiply | Self::Divide | Self::IntegerDivide | Self::Remainder => 10,
            Self::Add | Self::Subtract => 9,
            Self::ShiftLeft | Self::ShiftRight | Self::LogicalShiftRight => 8,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 6,
            Self::NotEqual => 5,
            Self::Equal => 4,
            Self::And => 3,
            Self::Xor => 2,
            Self::Or => 1,
        }
    }

    fn is_comparison(self) -> bool {
        (4..=6).contains(&self.priority())
    }

    /// The memory and time that [`Self::on_objects`] takes.
    pub fn cost(self, left: &Value, right: &Value) -> usize {
        let bytes = |value: &Value| match value {
            Value::List(list) if self == Self::Add => size_of_val(&list.items[..]),
            _ => value.size(),
        };
        if self == Self::Index { 0 } else { bytes(left) + bytes(right) }
    }

    /// For a string or a list on either side. `table` converts a character picked out of a string.
    pub fn on_objects(self, left: &Value, right: &Value, table: &Table) -> Result<Value, Error> {
        match (self, left, right) {
            (Self::Index, Value::Text(text), &Value::Number(index)) => {
                Ok(Value::integer(table[usize::from(*pick(text, index)?)].into()))
            }
            (Self::Index, Value::List(list), &Value::Number(index)) => {
                pick(&list.items, index).cloned()
            }
            (Self::Add, ..) if left.size() + right.size() > MAX_SIZE => Err(Error::TooLarge),
            (Self::Add, Value::Text(left), Value::Text(right)) => {
                Ok(Value::Text([&left[..], right].concat().into()))
            }
            (Self::Add, Value::List(left), Value::List(right)) => {
                Value::list([&left.items[..], &right.items].concat())
            }
            (Self::Equal | Self::NotEqual, ..) if left.type_name() == right.type_name() => {
                let holds = left.differs(right) == (self == Self::NotEqual);
                let known = left.is_known() && right.is_known();
                let amount = if known { Amount::Integer(holds.into()) } else { Amount::Unknown };
                Ok(Value::Number(Number { is_byte: true, ..Number::new(amount) }))
            }
            _ => Err(Error::Operands(left.type_name(), right.type_name())),
        }
    }

    #[inline]
    pub fn on_numbers(self, left: Number, right: Number) -> Result<Number, Error> {
        let amount = match (left.amount, right.amount) {
            _ if self == Self::Index => return Err(Error::Operand("number")),
            (Amount::Integer(left), Amount::Integer(right)) => {
                Amount::Integer(self.on_integers(left, right)?)
            }
            _ => match left.to_float().zip(right.to_float()) {
                Some((left, right)) => self.on_floats(left, right)?,
                None => Amount::Unknown,
            },
        };
        let is_byte = self.is_comparison();
        let width = if is_byte { None } else { left.width.max(right.width) };
        Ok(Number { amount, width, late: left.late || right.late, is_byte })
    }

    #[inline]
    fn on_integers(self, left: i64, right: i64) -> Result<i64, Error> {
        Ok(match self {
            Self::Divide | Self::IntegerDivide | Self::Remainder if right == 0 => {
                return Err(Error::DivisionByZero);
            }
            Self::Power if right < 0 => return Err(Error::NegativeExponent),
            Self::Power => left.wrapping_pow(right.try_into().unwrap_or(u32::MAX)),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide | Self::IntegerDivide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => left.wrapping_shr(right as u32),
            Self::LogicalShiftRight => (left as u64).wrapping_shr(right as u32) as i64,
            Self::And => left & right,
            Self::Xor => left ^ right,
            Self::Or => left | right,
            _ => self.compare(Some(left.cmp(&right))),
        })
    }

    fn on_floats(self, left: f64, right: f64) -> Result<Amount, Error> {
        Ok(match self {
            Self::Divide | Self::IntegerDivide if right == 0.0 => {
                return Err(Error::DivisionByZero);
            }
            Self::Power => Amount::Float(left.powf(right)),
            Self::Multiply => Amount::Float(left * right),
            Self::Divide => Amount::Float(left / right),
            Self::IntegerDivide => Amount::Integer(truncate(left / right)),
            Self::Add => Amount::Float(left + right),
            Self::Subtract => Amount::Float(left - right),
            Self::ShiftLeft => Amount::Float(left * right.trunc().exp2()),
            Self::ShiftRight => {
                Amount::Float(left / 1_i64.wrapping_shl(truncate(right) as u32) as f64)
            }
            _ if self.is_comparison() => Amount::Integer(self.compare(left.partial_cmp(&right))),
            _ => Amount::Integer(self.on_integers(truncate(left), truncate(right))?),
        })
    }

    fn compare(self, order: Option<Ordering>) -> i64 {
        let test = match self {
            Self::Less => Ordering::is_lt,
            Self::LessOrEqual => Ordering::is_le,
            Self::Greater => Ordering::is_gt,
            Self::GreaterOrEqual => Ordering::is_ge,
            Self::NotEqual => Ordering::is_ne,
            _ => Ordering::is_eq,
        };
        order.map_or(self == Self::NotEqual, test).into()
    }
}

/// A negative index counts from the end.
fn pick<T>(items: &[T], index: Number) -> Result<&T, Error> {
    let index = index.to_integer().ok_or(Error::UnknownIndex)?;
    let position = if index < 0 { index + items.len() as i64 } else { index };
    let item = usize::try_from(position).ok().and_then(|position| items.get(position));
    item.ok_or(Error::Index { index, length: items.len() })
}
