//! Works out C's expressions in one frame. What depends on an absent value is absent too.

use anyhow::{Context, Result, bail, ensure};
use trap15_import::compiled::{IntegerStyle, Place, Type, TypeId, Types, Variable};
use trap15_machine::Machine;

use super::Storage;
use super::arithmetic::{self, Number};
use super::object::{Content, Object, ObjectType, Scalar, big_endian, encode};
use super::syntax::{self, Node};
use crate::frames::FrameContext;

/// How deep a member is looked for within anonymous ones.
const DEEPEST_ANONYMOUS: usize = 4;
const MOST_DIMENSIONS: usize = 8;

pub(super) struct Evaluator<'a> {
    pub context: &'a FrameContext,
    pub machine: &'a mut dyn Machine,
}

/// An operand has no value, for this reason.
#[derive(Debug, thiserror::Error)]
#[error("the value is {0}")]
struct Absent(&'static str);

impl<'a> Evaluator<'a> {
    pub fn types(&self) -> &'a Types {
        &self.context.code.compiled.types
    }

    pub fn variable(&mut self, variable: &Variable) -> Object {
        let size = self.types().size(variable.type_id).unwrap_or(0);
        let content = match self.context.place(variable, self.machine) {
            Ok(Place::Memory(address)) => Content::Memory(address),
            Ok(Place::Register(index)) => self.register(index, size),
            Ok(Place::Bytes(bytes)) => Content::Bytes(bytes, None),
            Err(why) => Content::Absent(why),
        };
        Object::new(variable.type_id, content)
    }

    /// How many items it has, if it is an array whose length is known in this frame.
    pub fn count(&mut self, array: ObjectType) -> Option<u32> {
        let Type::Array { count, bound, .. } = *array.underlying(self.types()) else { return None };
        count.or_else(|| self.context.array_length(bound?, self.machine))
    }

    /// As [`ObjectType::size`], but also for an array of variable length.
    pub fn size(&mut self, mut of: ObjectType) -> Option<u32> {
        let mut items: u32 = 1;
        for _ in 0..MOST_DIMENSIONS {
            let Type::Array { element, .. } = *of.underlying(self.types()) else { break };
            (items, of) = (items.checked_mul(self.count(of)?)?, element.into());
        }
        items.checked_mul(of.size(self.types())?)
    }

    /// How far a pointer to it moves with each item.
    fn stride(&mut self, target: ObjectType) -> Result<Number> {
        let size = match *target.underlying(self.types()) {
            Type::Void | Type::Function { .. } => Some(1),
            _ => self.size(target),
        };
        Ok(Number::int(size.context("the size of its items is not known")?.max(1)))
    }

    /// Its low `size` bytes.
    fn register(&self, index: usize, size: u32) -> Content {
        let Some(register) = self.context.activation.register(index) else {
            return Content::Absent("lost in a call");
        };
        let home = register.home.map(|home| match home {
            Storage::Memory { address, .. } => {
                Storage::Memory { address: address.wrapping_add(4 - size), length: size }
            }
            Storage::Register(_) => home,
        });
        let bytes = &register.value.to_be_bytes()[4 - size as usize..];
        Content::Bytes(bytes.iter().copied().map(Some).collect(), home)
    }

    pub fn evaluate_text(&mut self, text: &str) -> Result<Object> {
        self.evaluate(&syntax::parse(text, self.types())?)
    }

    pub fn evaluate(&mut self, node: &Node) -> Result<Object> {
        self.object(node).or_else(|error| {
            let Absent(why) = error.downcast()?;
            Ok(Object::new(TypeId::VOID, Content::Absent(why)))
        })
    }

    fn object(&mut self, node: &Node) -> Result<Object> {
        let types = self.types();
        Ok(match node {
            &Node::Literal(id, scalar) => Object::computed(id.into(), scalar, types),
            Node::Name(name) => {
                self.named(name).with_context(|| format!("there is no `{name}` here"))?
            }
            Node::Unary(operator, operand) => {
                let operand = self.object(operand)?;
                self.unary(*operator, operand)?
            }
            Node::Binary(operator @ ("&&" | "||"), operands) => {
                let first = self.truth(&operands[0])?;
                let is_settled = first == (*operator == "||");
                let value = if is_settled { first } else { self.truth(&operands[1])? };
                self.result(Number::int(value))
            }
            Node::Binary(operator, operands) => {
                let (left, right) = (self.object(&operands[0])?, self.object(&operands[1])?);
                self.binary(operator, &left, &right)?
            }
            Node::Conditional(parts) => {
                let is_first = self.truth(&parts[0])?;
                self.object(&parts[if is_first { 1 } else { 2 }])?
            }
            Node::Index(operands) => {
                let (array, index) = (self.object(&operands[0])?, self.object(&operands[1])?);
                self.item(&array, &index)?
            }
            Node::Member(record, name) => {
                let mut record = self.object(record)?;
                if record.object_type.target(types).is_some() {
                    record = self.pointed_to(&record)?;
                }
                let missing = || format!("{} has no `{name}`", record.object_type.name(types));
                self.member(&record, name, 0).with_context(missing)?
            }
            Node::Cast(target, operand) => {
                let operand = self.object(operand)?;
                Object::computed(*target, self.converted(&operand, *target)?, types)
            }
            Node::SizeOf(operand) => {
                let operand = self.object(operand)?;
                let size = self.size(operand.object_type);
                let size = Scalar::Integer(size.context("its size is not known")?.into());
                Object::computed(TypeId::UNSIGNED.into(), size, types)
            }
        })
    }

    /// A variable, an enumeration's constant, a function or a register, in that order.
    fn named(&mut self, name: &str) -> Option<Object> {
        let (context, types) = (self.context, self.types());
        if let Some(variable) = context.variable(name) {
            return Some(self.variable(variable));
        }
        let constant = types.all().find_map(|(id, candidate)| {
            let Type::Integer { style: IntegerStyle::Enumeration(list), .. } = candidate else {
                return None;
            };
            let &(_, value) = list.iter().find(|(own, _)| own == name)?;
            Some(Object::computed(id.into(), Scalar::Integer(value), types))
        });
        let function = || {
            let found = context.code.compiled.functions.iter().find(|it| it.name == name)?;
            let address = Scalar::Integer(context.code.loaded(found.entry)?.into());
            Some(Object::computed(ObjectType::from(TypeId::VOID).pointer(), address, types))
        };
        let register = || {
            let index = self.machine.processor().register_index(name);
            let index = index.filter(|&index| index < trap15_import::compiled::REGISTERS)?;
            Some(Object::new(TypeId::UNSIGNED, self.register(index, 4)))
        };
        let word = || match name {
            "NULL" | "false" => Some(self.result(Number::int(0))),
            "true" => Some(self.result(Number::int(1))),
            _ => None,
        };
        constant.or_else(function).or_else(register).or_else(word)
    }

    fn member(&self, record: &Object, name: &str, depth: usize) -> Option<Object> {
        let Type::Record { members, .. } = &*record.object_type.underlying(self.types()) else {
            return None;
        };
        members.iter().find_map(|member| match &*member.name {
            "" if depth < DEEPEST_ANONYMOUS => {
                self.member(&record.member(member, self.types()), name, depth + 1)
            }
            own => (own == name).then(|| record.member(member, self.types())),
        })
    }

    fn item(&mut self, array: &Object, index: &Object) -> Result<Object> {
        let types = self.types();
        if let (Content::Bytes(..), &Type::Array { element, .. }) =
            (&array.content, &*array.object_type.underlying(types))
        {
            let index = self.number(index)?.integer_as(TypeId::UNSIGNED) as u32;
            return Ok(array.part(
                index.saturating_mul(types.size(element).unwrap_or(0)),
                element,
                types,
            ));
        }
        let pointer = self.binary("+", array, index)?;
        self.pointed_to(&pointer)
    }

    /// What it points to. An array counts as a pointer to its first item.
    fn target_type(&self, object: &Object) -> Option<ObjectType> {
        match *object.object_type.underlying(self.types()) {
            Type::Array { element, .. } => Some(element.into()),
            _ => object.object_type.target(self.types()),
        }
    }

    pub fn pointed_to(&mut self, pointer: &Object) -> Result<Object> {
        let name = || pointer.object_type.name(self.types());
        let target =
            self.target_type(pointer).with_context(|| format!("{} is not a pointer", name()))?;
        Ok(Object::new(
            target,
            Content::Memory(self.number(pointer)?.integer_as(TypeId::UNSIGNED) as u32),
        ))
    }

    fn address(object: &Object) -> Result<Scalar> {
        match object.content {
            Content::Memory(address) if object.field.is_none() => {
                Ok(Scalar::Integer(address.into()))
            }
            Content::Absent(why) => Err(Absent(why).into()),
            _ => bail!("it has no address"),
        }
    }

    pub fn number(&mut self, object: &Object) -> Result<Number> {
        let (types, own) = (self.types(), object.object_type);
        let scalar = match *own.underlying(types) {
            Type::Array { .. } | Type::Function { .. } => Some(Self::address(object)?),
            _ if let Content::Absent(why) = object.content => return Err(Absent(why).into()),
            _ => object.scalar(types, self.machine).map_err(Absent)?,
        };
        let scalar = scalar.with_context(|| format!("{} is not a number", own.name(types)))?;
        Ok(Number {
            type_id: arithmetic::promoted(own, object.field.map(|it| it.1), types),
            scalar,
        })
    }

    fn truth(&mut self, node: &Node) -> Result<bool> {
        let object = self.object(node)?;
        Ok(self.number(&object)?.is_true())
    }

    fn result(&self, Number { type_id, scalar }: Number) -> Object {
        Object::computed(type_id.into(), scalar, self.types())
    }

    fn unary(&mut self, operator: char, operand: Object) -> Result<Object> {
        let (equivalent, with) = match operator {
            '*' => return self.pointed_to(&operand),
            '&' => {
                let pointer = operand.object_type.pointer();
                return Ok(Object::computed(pointer, Self::address(&operand)?, self.types()));
            }
            '!' => ("==", 0),
            '~' => ("^", -1),
            '-' => ("*", -1),
            _ => ("*", 1),
        };
        let number = arithmetic::binary(equivalent, self.number(&operand)?, Number::int(with))?;
        Ok(self.result(number))
    }

    fn binary(&mut self, operator: &str, left: &Object, right: &Object) -> Result<Object> {
        let (a, b, types) = (self.number(left)?, self.number(right)?, self.types());
        let (target, base, count) =
            match (operator, self.target_type(left), self.target_type(right)) {
                ("-", Some(target), Some(_)) => {
                    let distance =
                        Number { type_id: TypeId::INT, ..arithmetic::binary("-", a, b)? };
                    let items = arithmetic::binary("/", distance, self.stride(target)?)?;
                    return Ok(self.result(items));
                }
                ("+" | "-", Some(target), None) => (target, a, b),
                ("+", None, Some(target)) => (target, b, a),
                _ => return Ok(self.result(arithmetic::binary(operator, a, b)?)),
            };
        ensure!(matches!(count.scalar, Scalar::Integer(_)), "an index must be a whole number");
        let offset = arithmetic::binary("*", count, self.stride(target)?)?;
        Ok(Object::computed(
            target.pointer(),
            arithmetic::binary(operator, base, offset)?.scalar,
            types,
        ))
    }

    fn converted(&mut self, object: &Object, target: ObjectType) -> Result<Scalar> {
        let number = self.number(object)?;
        Ok(match *target.underlying(self.types()) {
            Type::Float { .. } => Scalar::Float(number.float()),
            Type::Integer { style: IntegerStyle::Boolean, .. } => {
                Scalar::Integer(number.is_true().into())
            }
            Type::Integer { .. } | Type::Pointer(_) => {
                Scalar::Integer(number.integer_as(number.type_id) as i64)
            }
            _ => bail!("{} is not a number", target.name(self.types())),
        })
    }

    /// The bytes of `target` once it holds `new`. A number that does not fit is refused.
    pub fn bytes_to_store(
        &mut self,
        target: &Object,
        new: &Object,
        typed: &str,
    ) -> Result<Vec<u8>> {
        let scalar = self.converted(new, target.object_type)?;
        let length = target.length(self.types()).unwrap_or(0);
        let unfit = || format!("{typed} does not fit in {}", target.object_type.name(self.types()));
        let Scalar::Integer(value) = scalar else {
            return encode(scalar, length).with_context(unfit);
        };
        let (first, bits) = target.field.unwrap_or((0, length.saturating_mul(8)));
        let fits = (1..=64).contains(&bits)
            && (-(1 << (bits - 1))..1 << bits).contains(&i128::from(value));
        ensure!(fits, unfit());
        let (shift, mask) = (length * 8 - first - bits, (1u128 << bits) - 1);
        let old = big_endian(&target.bytes(length, self.machine).map_err(Absent)?);
        let merged = old & !(mask << shift) | (value as u128 & mask) << shift;
        Ok(merged.to_be_bytes()[16 - length as usize..].to_vec())
    }
}
