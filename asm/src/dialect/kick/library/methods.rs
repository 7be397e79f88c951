//! Finds a value's methods and fields, and holds those of the simple values.

use std::rc::Rc;

use super::super::tree::Name;
use super::super::value::Value;
use super::{Object, Runtime, geometry};
use crate::engine::{Problem, Result, excerpt};

/// `None` if the value has no method of that name for so many arguments.
pub(super) type Answer = Result<Option<Value>>;

impl Runtime<'_, '_> {
    pub fn call_method(&mut self, owner: &Value, name: &str, given: &[Value]) -> Result<Value> {
        let answer = match (owner, name, given) {
            _ if self.is_unknown(owner) => Some(Value::UNKNOWN),
            (_, "string", []) => {
                Some(self.display(owner)?.map_or(Value::UNKNOWN, |text| Value::text(&text)))
            }
            (_, "number", []) => Some(Value::Number(owner.number()?)),
            (Value::Object(_), "lock", []) => {
                self.lock(owner);
                Some(owner.clone())
            }
            (Value::Object(index), ..) => match self.heap[*index].0 {
                Object::List(_) => self.list_method(*index, name, given)?,
                Object::Table(_) => self.table_method(*index, name, given)?,
                Object::Structure(..) => self.structure_method(*index, name, given)?,
                Object::Matrix(_) => self.matrix_method(*index, name, given)?,
                _ if given.iter().any(Value::is_unknown) => Some(Value::UNKNOWN),
                _ => self.file_method(*index, name, given)?,
            },
            (Value::Operand(operand), "getType", []) => {
                Some(Value::Number(operand.0.script_type().1.into()))
            }
            (Value::Operand(operand), "getValue", []) => Some(operand.1.clone()),
            _ if given.iter().any(Value::is_unknown) => Some(Value::UNKNOWN),
            (Value::Text(text), ..) => self.text_method(text, name, given)?,
            (Value::Vector(vector), ..) => vector_method(vector, name, given)?,
            _ => None,
        };
        answer.ok_or_else(|| {
            let (name, count) = (excerpt(name), given.len());
            let plural = if count == 1 { "" } else { "s" };
            let value = if matches!(owner, Value::Null) { "null" } else { "this value" };
            Problem::error(format!("{value} has no method `{name}` with {count} argument{plural}"))
        })
    }

    /// A field of a structure or of a loaded file.
    pub fn field(&self, owner: &Value, name: Name) -> Result<Value> {
        let field = match self.object(owner) {
            Some(Object::Unknown) => Some(Value::UNKNOWN),
            Some(Object::Structure(kind, values)) => {
                self.field_index(*kind, name).map(|index| values[index].clone())
            }
            Some(file) => super::files::field(file, self.tree.text(name)),
            None => None,
        };
        field.ok_or_else(|| self.no_field(name))
    }

    pub fn set_field(&mut self, owner: &Value, name: Name, value: Value) -> Result<()> {
        let place = match (owner, self.object(owner)) {
            _ if self.is_unknown(owner) => return Ok(()),
            (Value::Object(index), Some(Object::Structure(kind, _))) => {
                Some(*index).zip(self.field_index(*kind, name))
            }
            _ => return Err(owner.mismatch("a structure")),
        };
        let (index, field) = place.ok_or_else(|| self.no_field(name))?;
        if let Object::Structure(_, values) = self.changeable(index)? {
            values[field] = value;
        }
        Ok(())
    }

    fn field_index(&self, kind: usize, name: Name) -> Option<usize> {
        self.field_names(kind).iter().position(|&field| field == name)
    }

    fn no_field(&self, name: Name) -> Problem {
        Problem::error(format!("this value has no field `{}`", excerpt(self.tree.text(name))))
    }

    fn text_method(&mut self, text: &[char], name: &str, given: &[Value]) -> Answer {
        match (name, given) {
            ("size", []) => return Ok(Some(text.len().into())),
            ("charAt", [at]) => return Ok(Some(self.character(text[at.index(text.len())?]))),
            ("substring", [start, end]) => {
                let end = end.index(text.len() + 1)?;
                let part = &text[start.index(end + 1)?..end];
                self.engine.budget.spend(4 * part.len())?;
                return Ok(Some(Value::Text(part.into())));
            }
            _ => self.engine.budget.spend(text.len())?,
        }
        let text: String = text.iter().collect();
        let no_number = || Problem::error(format!("\"{}\" is not a number", excerpt(&text)));
        Ok(Some(match (name, given) {
            ("toLowerCase", []) => self.new_text(&text.to_lowercase())?,
            ("toUpperCase", []) => self.new_text(&text.to_uppercase())?,
            ("asBoolean", []) => Value::Boolean(text.eq_ignore_ascii_case("true")),
            ("asNumber", []) => Value::Number(text.trim().parse().map_err(|_| no_number())?),
            ("asNumber", [radix]) => {
                let radix = Some(radix.index(37)? as u32).filter(|&radix| radix > 1);
                let number = radix.and_then(|radix| i64::from_str_radix(&text, radix).ok());
                Value::Number(number.ok_or_else(no_number)? as f64)
            }
            _ => return Ok(None),
        }))
    }

    fn matrix_method(&mut self, index: usize, name: &str, given: &[Value]) -> Answer {
        match (name, given, &self.heap[index].0) {
            ("get", [_, _], _) if given.iter().any(Value::is_unknown) => Ok(Some(Value::UNKNOWN)),
            ("get", [row, column], Object::Matrix(matrix)) => {
                Ok(Some(Value::Number(matrix[row.index(4)?][column.index(4)?])))
            }
            ("set", [_, _, _], _) if given.iter().any(Value::is_unknown) => self.spoil(index),
            ("set", [row, column, value], _) => {
                if let Object::Matrix(matrix) = self.changeable(index)? {
                    matrix[row.index(4)?][column.index(4)?] = value.number()?;
                }
                Ok(Some(Value::Object(index)))
            }
            _ => Ok(None),
        }
    }

    /// For a change whose effect is not known yet. Nothing can be read from the object afterwards.
    pub(super) fn spoil(&mut self, index: usize) -> Answer {
        *self.changeable(index)? = Object::Unknown;
        Ok(Some(Value::Object(index)))
    }
}

fn vector_method(vector: &geometry::Vector, name: &str, given: &[Value]) -> Answer {
    let axis = match (name, given) {
        ("get", [axis]) => axis.index(3)?,
        ("getX", []) => 0,
        ("getY", []) => 1,
        ("getZ", []) => 2,
        ("X", [Value::Vector(other)]) => {
            return Ok(Some(Value::Vector(Rc::new(geometry::cross(vector, other)))));
        }
        ("X", [other]) => return Err(other.mismatch("a vector")),
        _ => return Ok(None),
    };
    Ok(Some(Value::Number(vector[axis])))
}
