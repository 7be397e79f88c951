//! What the operators do with each kind of value.

use std::rc::Rc;

use super::super::tree::{Binary, Unary};
use super::super::value::{Unknown, Value};
use super::{Object, Runtime, geometry};
use crate::engine::Result;

impl Unary {
    pub fn apply(self, value: &Value) -> Result<Value> {
        Ok(match self {
            _ if value.is_unknown() => derived_from(value),
            Self::Not => Value::Boolean(!value.boolean()?),
            Self::Negate => Value::Number(-value.number()?),
            Self::Invert => Value::Number(!value.integer()? as f64),
            Self::LowByte => Value::Number((value.integer()? & 0xFF) as f64),
            Self::HighByte => Value::Number((value.integer()? >> 8 & 0xFF) as f64),
        })
    }
}

impl Binary {
    /// `None` for `&&` and `||`.
    #[inline]
    fn on_numbers(self, left: f64, right: f64) -> Option<Value> {
        let bits = |operation: fn(i64, i64) -> i64| operation(left as i64, right as i64) as f64;
        Some(match self {
            Self::Add => Value::Number(left + right),
            Self::Subtract => Value::Number(left - right),
            Self::Multiply => Value::Number(left * right),
            Self::Divide => Value::Number(left / right),
            Self::ShiftLeft => Value::Number(bits(|a, b| a.wrapping_shl(b as u32))),
            Self::ShiftRight => Value::Number(bits(|a, b| a.wrapping_shr(b as u32))),
            Self::BitAnd => Value::Number(bits(|a, b| a & b)),
            Self::BitOr => Value::Number(bits(|a, b| a | b)),
            Self::BitXor => Value::Number(bits(|a, b| a ^ b)),
            Self::Less => Value::Boolean(left < right),
            Self::LessOrEqual => Value::Boolean(left <= right),
            Self::Greater => Value::Boolean(left > right),
            Self::GreaterOrEqual => Value::Boolean(left >= right),
            Self::Equal => Value::Boolean(left == right),
            Self::NotEqual => Value::Boolean(left != right),
            Self::And | Self::Or => return None,
        })
    }
}

/// The result of an operator with an unknown operand. Only its first operand can mark it as being
/// in the zero page.
fn derived_from(first: &Value) -> Value {
    let is_zero_page = matches!(first, Value::Unknown(Unknown { is_zero_page: true, .. }));
    Value::Unknown(Unknown { is_zero_page, label: None })
}

impl Runtime<'_, '_> {
    #[inline]
    pub fn operate(&mut self, operator: Binary, left: &Value, right: &Value) -> Result<Value> {
        let numbers = left.as_number().zip(right.as_number());
        match numbers.and_then(|(left, right)| operator.on_numbers(left, right)) {
            Some(result) => Ok(result),
            None => self.operate_on_others(operator, left, right),
        }
    }

    fn operate_on_others(
        &mut self,
        operator: Binary,
        left: &Value,
        right: &Value,
    ) -> Result<Value> {
        use Value::{Text, Vector};
        Ok(match (operator, left, right) {
            (Binary::Equal | Binary::NotEqual, ..) => match self.are_equal(left, right)? {
                Some(are_equal) => Value::Boolean(are_equal == (operator == Binary::Equal)),
                None => Value::UNKNOWN,
            },
            _ if self.is_unknown(left) || self.is_unknown(right) => derived_from(left),
            (Binary::And | Binary::Or, ..) => Value::Boolean(left.boolean().and(right.boolean())?),
            (Binary::Add, Text(start), _) => match self.display(right)? {
                Some(end) => {
                    self.engine.budget.spend(4 * (start.len() + end.len()))?;
                    Text(start.iter().copied().chain(end.chars()).collect())
                }
                None => Value::UNKNOWN,
            },
            (Binary::Add, Vector(a), Vector(b)) => vector(|axis| a[axis] + b[axis]),
            (Binary::Subtract, Vector(a), Vector(b)) => vector(|axis| a[axis] - b[axis]),
            (Binary::Multiply, Vector(a), Vector(b)) => Value::Number(geometry::dot(&**a, &**b)),
            (Binary::Multiply, Vector(a), _) => right.number().map(|by| vector(|i| a[i] * by))?,
            (Binary::Divide, Vector(a), _) => right.number().map(|by| vector(|i| a[i] / by))?,
            (Binary::Multiply, ..) if let Some(Object::Matrix(matrix)) = self.object(left) => {
                match (right, self.object(right)) {
                    (Vector(point), _) => Vector(Rc::new(geometry::transform(matrix, point))),
                    (_, Some(Object::Matrix(other))) => {
                        let product = geometry::product(matrix, other);
                        self.allocate(Object::Matrix(product.into()))?
                    }
                    _ => return Err(right.mismatch("a vector or a matrix")),
                }
            }
            _ if left.as_number().is_none() => return Err(left.mismatch("a number")),
            (Binary::Add, _, Text(_)) => {
                return Err(right.mismatch("a number").help(r#"to join them, begin with `"" +`"#));
            }
            _ => return Err(right.mismatch("a number")),
        })
    }

    /// `None` if that is not known yet. A string equals whatever prints as it does.
    pub fn are_equal(&mut self, left: &Value, right: &Value) -> Result<Option<bool>> {
        Ok(Some(match (left, right) {
            (Value::Null, Value::Null) => true,
            (Value::Null, _) | (_, Value::Null) => false,
            _ if self.is_unknown(left) || self.is_unknown(right) => return Ok(None),
            _ if let Some((a, b)) = left.as_number().zip(right.as_number()) => a == b,
            (Value::Boolean(a), _) => matches!(right, Value::Boolean(b) if a == b),
            (Value::Text(_), _) | (_, Value::Text(_)) => {
                let texts = self.display(left)?.zip(self.display(right)?);
                return Ok(texts.map(|(left, right)| left == right));
            }
            (Value::Vector(a), Value::Vector(b)) => a == b,
            (Value::Object(a), Value::Object(b)) => match (self.object(left), self.object(right)) {
                (Some(Object::Matrix(a)), Some(Object::Matrix(b))) => a == b,
                _ => a == b,
            },
            _ => false,
        }))
    }
}

fn vector(coordinate: impl Fn(usize) -> f64) -> Value {
    Value::Vector(Rc::new(std::array::from_fn(coordinate)))
}
