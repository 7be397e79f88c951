//! What an expression gives: a number, a string or a list.

use std::fmt;
use std::rc::Rc;

use crate::encode::mos6510::Operand;

/// The most characters and items in one value, those of inner lists included.
pub const MAX_SIZE: usize = 1 << 20;
pub const MAX_LIST_DEPTH: u32 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Amount {
    /// It depends on a symbol that has no value yet.
    #[default]
    Unknown,
    Integer(i64),
    Float(f64),
}

/// A number, with the history that decides how wide an operand it makes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number {
    pub amount: Amount,
    /// The bytes that leading zeros or a postfix ask for.
    pub width: Option<u8>,
    /// It depends on a symbol that was once read before it had a value.
    pub late: bool,
    /// It comes straight from `<`, `>`, `^` or a comparison, so it is a byte even while unknown.
    pub is_byte: bool,
}

impl Number {
    pub fn new(amount: Amount) -> Self {
        Self { amount, ..Self::default() }
    }

    pub fn integer(value: i64) -> Self {
        Self::new(Amount::Integer(value))
    }

    /// Floats are cut towards zero.
    pub fn to_integer(self) -> Option<i64> {
        match self.amount {
            Amount::Unknown => None,
            Amount::Integer(value) => Some(value),
            Amount::Float(value) => Some(truncate(value)),
        }
    }

    pub fn to_float(self) -> Option<f64> {
        match self.amount {
            Amount::Unknown => None,
            Amount::Integer(value) => Some(value as f64),
            Amount::Float(value) => Some(value),
        }
    }

    pub fn operand(self) -> Operand {
        Operand { value: self.to_integer(), width: self.width, late: self.late && !self.is_byte }
    }
}

/// A float beyond the integers becomes the lowest integer, as it does in ACME on x86-64.
pub fn truncate(value: f64) -> i64 {
    if value.abs() < i64::MAX as f64 { value as i64 } else { i64::MIN }
}

#[derive(Debug)]
pub struct List {
    pub items: Vec<Value>,
    size: usize,
    depth: u32,
    known: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    Number(Number),
    /// The source's own bytes. They are converted when they are used.
    Text(Rc<Vec<u8>>),
    List(Rc<List>),
}

impl Default for Value {
    fn default() -> Self {
        Self::Number(Number::default())
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("division by zero")]
    DivisionByZero,
    #[error("an integer cannot be raised to a negative power")]
    NegativeExponent,
    #[error("arcsin and arccos take values from -1 to 1")]
    Domain,
    #[error("this operator cannot be applied to a {0}")]
    Operand(&'static str),
    #[error("this operator cannot be applied to a {0} and a {1}")]
    Operands(&'static str, &'static str),
    #[error("an index must be known when it is first reached")]
    UnknownIndex,
    #[error("index {index} is out of range for a length of {length}")]
    Index { index: i64, length: usize },
    #[error("this value is over the limit of {MAX_SIZE} items or {MAX_LIST_DEPTH} nested lists")]
    TooLarge,
}

impl Value {
    pub fn integer(value: i64) -> Self {
        Self::Number(Number::integer(value))
    }

    pub fn list(items: Vec<Self>) -> Result<Self, Error> {
        let depth = |item: &Self| if let Self::List(list) = item { list.depth } else { 0 };
        let list = List {
            size: items.iter().map(|item| 1 + item.size()).sum(),
            depth: 1 + items.iter().map(depth).max().unwrap_or(0),
            known: items.iter().all(Self::is_known),
            items,
        };
        if list.size > MAX_SIZE || list.depth > MAX_LIST_DEPTH {
            return Err(Error::TooLarge);
        }
        Ok(Self::List(list.into()))
    }

    /// How many characters and items it holds at all depths.
    pub fn size(&self) -> usize {
        match self {
            Self::Number(_) => 0,
            Self::Text(text) => text.len(),
            Self::List(list) => list.size,
        }
    }

    pub fn to_number(&self) -> Option<Number> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn is_known(&self) -> bool {
        match self {
            Self::Number(number) => number.amount != Amount::Unknown,
            Self::Text(_) => true,
            Self::List(list) => list.known,
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Number(_) => "number",
            Self::Text(_) => "string",
            Self::List(_) => "list",
        }
    }

    /// Whether the two are certainly not equal. An unknown number may still turn out to be anything.
    pub fn differs(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => match (a.amount, b.amount) {
                (Amount::Unknown, _) | (_, Amount::Unknown) => false,
                (Amount::Integer(a), Amount::Integer(b)) => a != b,
                _ => a.to_float() != b.to_float(),
            },
            (Self::Text(a), Self::Text(b)) => a != b,
            (Self::List(a), Self::List(b)) => {
                a.items.len() != b.items.len()
                    || a.items.iter().zip(&b.items).any(|(a, b)| a.differs(b))
            }
            _ => true,
        }
    }
}

/// As `!warn` and `!error` print it.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => match number.amount {
                Amount::Unknown => out.write_str("(not known yet)"),
                Amount::Integer(value) => write!(out, "{value} (${:x})", value as u32),
                Amount::Float(value) => write!(out, "{value}"),
            },
            Self::Text(text) => out.write_str(&String::from_utf8_lossy(text)),
            Self::List(list) => {
                let items: Vec<_> = list.items.iter().map(Self::to_string).collect();
                write!(out, "[{}]", items.join(", "))
            }
        }
    }
}
