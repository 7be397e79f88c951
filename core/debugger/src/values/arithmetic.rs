//! C's arithmetic, with an `int` of 32 bits.

use anyhow::{Context, Result, bail};
use trap15_import::compiled::{Type, TypeId, Types};

use super::object::{ObjectType, Scalar};

/// The type that a number has in arithmetic. `bits` is the width of a bit-field.
pub(super) fn promoted(number: ObjectType, bits: Option<u32>, types: &Types) -> TypeId {
    match *number.underlying(types) {
        Type::Float { size: 4, .. } => TypeId::FLOAT,
        Type::Float { .. } => TypeId::DOUBLE,
        Type::Integer { size, is_signed, .. } => {
            match (bits.unwrap_or(size.saturating_mul(8)), is_signed) {
                (..32, _) | (32, true) => TypeId::INT,
                (32, false) => TypeId::UNSIGNED,
                (_, true) => TypeId::LONG_LONG,
                (_, false) => TypeId::UNSIGNED_LONG_LONG,
            }
        }
        _ => TypeId::UNSIGNED,
    }
}

/// A promoted number.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub type_id: TypeId,
    pub scalar: Scalar,
}

impl Number {
    pub fn int(value: impl Into<i64>) -> Self {
        Self { type_id: TypeId::INT, scalar: Scalar::Integer(value.into()) }
    }

    pub fn is_true(self) -> bool {
        self.float() != 0.0
    }

    pub fn float(self) -> f64 {
        match self.scalar {
            Scalar::Float(value) => value,
            Scalar::Integer(_) => self.integer_as(self.type_id) as f64,
        }
    }

    pub fn integer_as(self, type_id: TypeId) -> i128 {
        let value = match self.scalar {
            Scalar::Integer(value) => value,
            Scalar::Float(value) => value as i64,
        };
        match type_id {
            TypeId::INT => (value as i32).into(),
            TypeId::UNSIGNED => (value as u32).into(),
            TypeId::UNSIGNED_LONG_LONG => value.cast_unsigned().into(),
            _ => value.into(),
        }
    }
}

pub(super) fn binary(operator: &str, left: Number, right: Number) -> Result<Number> {
    let widest_first = [
        TypeId::DOUBLE,
        TypeId::FLOAT,
        TypeId::UNSIGNED_LONG_LONG,
        TypeId::LONG_LONG,
        TypeId::UNSIGNED,
    ];
    let common = widest_first.into_iter().find(|&it| it == left.type_id || it == right.type_id);
    let is_shift = matches!(operator, "<<" | ">>");
    let type_id = if is_shift { left.type_id } else { common.unwrap_or(TypeId::INT) };
    if let Some(TypeId::DOUBLE | TypeId::FLOAT) = common {
        let rounded = |it: f64| if type_id == TypeId::FLOAT { (it as f32).into() } else { it };
        let (a, b) = (rounded(left.float()), rounded(right.float()));
        let value = match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            _ => return compare(operator, a, b),
        };
        return Ok(Number { type_id, scalar: Scalar::Float(rounded(value)) });
    }
    let (a, b) = (left.integer_as(type_id), right.integer_as(type_id));
    let value = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b).context("it divides by zero")?,
        "%" => a.checked_rem(b).context("it divides by zero")?,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<<" => a << (b & 63),
        ">>" => a >> (b & 63),
        _ => return compare(operator, a, b),
    };
    Ok(Number { type_id, scalar: Scalar::Integer(value as i64) })
}

fn compare<T: PartialOrd>(operator: &str, a: T, b: T) -> Result<Number> {
    Ok(Number::int(match operator {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        ">=" => a >= b,
        _ => bail!("`{operator}` needs whole numbers"),
    }))
}
