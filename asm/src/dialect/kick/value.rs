//! The values of the script language.

use std::rc::Rc;

use super::mnemonics::Mode;
use super::scopes::{DeclarationId, ScopeId};
use crate::engine::{Problem, Result};
use crate::index::Index;

#[derive(Clone)]
pub enum Value {
    /// What a variable holds until its declaration has run.
    Unset,
    /// It depends on a label that has no address yet.
    Unknown(Unknown),
    Null,
    Boolean(bool),
    Number(f64),
    /// With the code that it had where it was evaluated, which counts as a signed byte.
    Character(char, u8),
    /// A number that may also have members.
    Label(f64, LabelId),
    Text(Rc<[char]>),
    Vector(Rc<[f64; 3]>),
    /// An operand of a pseudo-command.
    Operand(Rc<(Mode, Value)>),
    /// A namespace, or one round of a loop.
    Scope(Instance),
    /// An index into the heap.
    Object(usize),
}

#[derive(Clone, Copy, Default)]
pub struct Unknown {
    /// It was computed from a label of a `.zp` block, so an instruction may take it for one byte.
    pub is_zero_page: bool,
    /// The label that it is, if it is one.
    pub label: Option<LabelId>,
}

#[derive(Clone, Copy)]
pub struct LabelId {
    pub declaration: DeclarationId,
    /// Where its value is kept. `None` until its scope has been entered.
    pub slot: Option<Index>,
}

/// One entry into a scope. Its labels have consecutive slots.
#[derive(Clone, Copy)]
pub struct Instance {
    pub scope: ScopeId,
    pub first_slot: u32,
}

impl Value {
    pub const UNKNOWN: Self = Self::Unknown(Unknown { is_zero_page: false, label: None });

    pub fn text(text: &str) -> Self {
        Self::Text(text.chars().collect())
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(_))
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) | Self::Label(number, _) => Some(number),
            Self::Character(_, code) => Some(code.cast_signed().into()),
            _ => None,
        }
    }

    #[inline]
    pub fn number(&self) -> Result<f64> {
        self.as_number().ok_or_else(|| self.mismatch("a number"))
    }

    /// The number, cut towards zero.
    #[inline]
    pub fn integer(&self) -> Result<i64> {
        self.number().map(|number| number as i64)
    }

    /// A place in a sequence of `length` items.
    pub fn index(&self, length: usize) -> Result<usize> {
        let index = self.integer()?;
        usize::try_from(index).ok().filter(|&index| index < length).ok_or_else(|| {
            Problem::error(match length.checked_sub(1) {
                Some(last) => format!("the index {index} is outside the range 0 to {last}"),
                None => format!("there is no item {index}, since there are none at all"),
            })
        })
    }

    pub fn boolean(&self) -> Result<bool> {
        match self {
            Self::Boolean(boolean) => Ok(*boolean),
            Self::Unknown(_) => Err(self.mismatch("a condition")),
            _ => Err(self.mismatch("`true` or `false`")),
        }
    }

    pub fn string(&self) -> Result<String> {
        match self {
            Self::Text(text) => Ok(text.iter().collect()),
            _ => Err(self.mismatch("a string")),
        }
    }

    #[cold]
    pub fn mismatch(&self, wanted: &str) -> Problem {
        let kind = match self {
            Self::Unknown(_) => {
                return Problem::consequence(format!("{wanted} must be known in the first pass"))
                    .help("it depends on a label further on; define that label earlier");
            }
            Self::Unset | Self::Null => "null",
            Self::Boolean(_) => "a boolean",
            Self::Number(_) | Self::Character(..) | Self::Label(..) => "a number",
            Self::Text(_) => "a string",
            Self::Vector(_) => "a vector",
            Self::Operand(_) => "an operand",
            Self::Scope(_) => "a scope",
            Self::Object(_) => "a collection or a file",
        };
        let problem = Problem::error(format!("{wanted} is needed here, but this is {kind}"));
        match self {
            Self::Operand(_) => problem.help("`getValue()` gives an operand's number"),
            _ => problem,
        }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

/// A number as a script prints it.
pub fn number_text(number: f64) -> String {
    let whole = number as i32;
    if f64::from(whole) == number { whole.to_string() } else { fraction_text(number) }
}

/// A number as Java prints a `double`.
pub fn fraction_text(number: f64) -> String {
    if number.is_infinite() {
        return if number > 0.0 { "Infinity" } else { "-Infinity" }.to_owned();
    }
    if number == 0.0 || number.is_nan() || (1e-3..1e7).contains(&number.abs()) {
        return format!("{number:?}");
    }
    let text = format!("{number:E}");
    if text.contains('.') { text } else { text.replace('E', ".0E") }
}
