//! How an object is shown: its text on one line, and its children.

use std::fmt::Write;

use trap15_import::compiled::{IntegerStyle, Type};

use super::evaluate::Evaluator;
use super::object::{Content, Object, ObjectType, Scalar};
use super::{Shape, Value};

/// Once the text of an array or a struct is this long, the rest is left out.
const PREVIEW_LENGTH: usize = 60;
const LONGEST_STRING: u32 = 80;

impl Evaluator<'_> {
    pub fn value(&mut self, name: String, expression: String, object: Object) -> Value {
        let types = self.types();
        let scalar = object.scalar(types, self.machine);
        let is_available = scalar.is_ok() && !matches!(object.content, Content::Absent(_));
        let kind = object.object_type.underlying(types);
        let number = match scalar {
            Ok(Some(Scalar::Integer(number))) => Some(match *kind {
                Type::Integer { is_signed: true, .. } => number.into(),
                _ => number.cast_unsigned().into(),
            }),
            _ => None,
        };
        let shape = match *kind {
            Type::Integer { .. } | Type::Float { .. } => Shape::Number,
            Type::Pointer(_) => Shape::Pointer,
            Type::Array { .. } => Shape::Array,
            Type::Record { .. } => Shape::Record,
            _ => Shape::Other,
        };
        let children = match object.object_type.target(types) {
            _ if !is_available => 0,
            None => self.part_count(object.object_type),
            Some(_) if number == Some(0) => 0,
            Some(target) if self.is_record(target) => self.part_count(target),
            Some(target) => self.size(target).is_some().into(),
        };
        Value {
            name,
            expression,
            type_name: object.object_type.name(types),
            text: self.text(&object),
            is_available,
            number,
            children,
            shape,
            storage: object.storage(types),
            context: self.context.clone(),
            object,
        }
    }

    fn is_record(&self, candidate: ObjectType) -> bool {
        matches!(*candidate.underlying(self.types()), Type::Record { .. })
    }

    fn part_count(&mut self, whole: ObjectType) -> u32 {
        match &*whole.underlying(self.types()) {
            Type::Array { .. } => self.count(whole).unwrap_or(0),
            Type::Record { members, .. } => members.len() as u32,
            _ => 0,
        }
    }

    /// An item, or a member with its name.
    fn part(&mut self, whole: &Object, index: u32) -> Option<(Option<String>, Object)> {
        let types = self.types();
        match &*whole.object_type.underlying(types) {
            &Type::Array { element, .. } => {
                let offset = index.checked_mul(self.size(element.into())?)?;
                Some((None, whole.part(offset, element, types)))
            }
            Type::Record { members, .. } => {
                let member = members.get(index as usize)?;
                Some((Some(member.name.clone()), whole.member(member, types)))
            }
            _ => None,
        }
    }

    /// A pointer to a struct has that struct's members. Any other has what it points to.
    pub fn child(&mut self, parent: &Value, index: u32) -> Option<Value> {
        let object = &parent.object;
        let is_plain = |c: char| c.is_alphanumeric() || "_.[]".contains(c);
        let path = match parent.expression.replace("->", ".").chars().all(is_plain) {
            true => parent.expression.clone(),
            false => format!("({})", parent.expression),
        };
        let (whole, joint) = match object.object_type.target(self.types()) {
            None => (object.clone(), "."),
            Some(target) if self.is_record(target) => (self.pointed_to(object).ok()?, "->"),
            Some(_) => {
                let target = self.pointed_to(object).ok()?;
                return Some(self.value(format!("*{}", parent.name), format!("*{path}"), target));
            }
        };
        let (member, part) = self.part(&whole, index)?;
        let (name, expression) = match member {
            None => (format!("[{index}]"), format!("{path}[{index}]")),
            Some(name) if name.is_empty() => ("(unnamed)".to_owned(), parent.expression.clone()),
            Some(name) => (name.clone(), format!("{path}{joint}{name}")),
        };
        Some(self.value(name, expression, part))
    }

    pub fn text(&mut self, object: &Object) -> String {
        let mut text = String::new();
        self.write(object, &mut text);
        text
    }

    /// Every level adds to the text, so its length also limits the depth.
    fn write(&mut self, object: &Object, text: &mut String) {
        let kind = object.object_type.underlying(self.types());
        let scalar = match object.content {
            Content::Absent(why) => Err(why),
            _ => object.scalar(self.types(), self.machine),
        };
        _ = match (scalar, &*kind) {
            (Err(why), _) => write!(text, "<not available: {why}>"),
            (Ok(Some(Scalar::Float(value))), Type::Float { size: 4, .. }) => {
                write!(text, "{:?}", value as f32)
            }
            (Ok(Some(Scalar::Float(value))), _) => write!(text, "{value:?}"),
            (Ok(Some(Scalar::Integer(value))), Type::Integer { is_signed, style, .. }) => {
                text.write_str(&integer_text(value, *is_signed, style))
            }
            (Ok(Some(Scalar::Integer(address))), _) => {
                text.write_str(&self.pointer_text(object, address as u32))
            }
            (_, &Type::Array { element, .. }) => {
                let count = self.count(object.object_type);
                match self.string(object, element.into(), count) {
                    Some(string) => text.write_str(&string),
                    None if count.is_none() => text.write_str("<of unknown length>"),
                    None => return self.write_parts(object, text),
                }
            }
            (_, Type::Record { .. }) => return self.write_parts(object, text),
            _ => write!(text, "<{} cannot be shown>", object.object_type.name(self.types())),
        };
    }

    fn write_parts(&mut self, whole: &Object, text: &mut String) {
        text.push('{');
        for index in 0..self.part_count(whole.object_type) {
            text.push_str(if index > 0 { ", " } else { "" });
            let Some((name, part)) =
                self.part(whole, index).filter(|_| text.len() < PREVIEW_LENGTH)
            else {
                text.push('…');
                break;
            };
            if let Some(name) = name.filter(|name| !name.is_empty()) {
                _ = write!(text, "{name} = ");
            }
            self.write(&part, text);
        }
        text.push('}');
    }

    fn pointer_text(&mut self, pointer: &Object, address: u32) -> String {
        let Some(target) = self.pointed_to(pointer).ok().filter(|_| address != 0) else {
            return "NULL".to_owned();
        };
        let code = &self.context.code;
        let function = code.function_at(address).filter(|(it, linked)| it.entry == *linked);
        let name = function.map(|(function, _)| format!("<{}>", function.name));
        match name.or_else(|| self.string(&target, target.object_type, None)) {
            Some(detail) => format!("0x{address:06X} {detail}"),
            None => format!("0x{address:06X}"),
        }
    }

    /// The characters from `start` in quotes, if they are text. Bytes are often just small numbers.
    fn string(&mut self, start: &Object, item: ObjectType, count: Option<u32>) -> Option<String> {
        let Type::Integer { style: IntegerStyle::Character, size: 1, name, .. } =
            &*item.underlying(self.types())
        else {
            return None;
        };
        let length = count.unwrap_or(u32::MAX).min(LONGEST_STRING);
        let bytes = start.bytes(length, self.machine).ok()?;
        let end = bytes.iter().position(|&byte| byte == 0);
        let characters = &bytes[..end.unwrap_or(bytes.len())];
        let is_readable = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let is_text =
            characters.iter().all(is_readable) && (name == "char" || characters.len() > 2);
        let more = if end.is_none() && count != Some(length) { "…" } else { "" };
        is_text.then(|| format!("\"{}\"{more}", characters.escape_ascii()).replace("\\'", "'"))
    }
}

fn integer_text(value: i64, is_signed: bool, style: &IntegerStyle) -> String {
    match (style, value) {
        (IntegerStyle::Boolean, 0 | 1) => (value == 1).to_string(),
        (IntegerStyle::Character, 32..=126) => format!("{value} '{}'", value as u8 as char),
        (IntegerStyle::Enumeration(list), _)
            if let Some((name, _)) = list.iter().find(|it| it.1 == value) =>
        {
            name.clone()
        }
        _ if is_signed => value.to_string(),
        _ => value.cast_unsigned().to_string(),
    }
}
