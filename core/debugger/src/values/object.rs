//! Something that has one of C's types, and its bytes. The 68000 is the only processor with these.

use std::borrow::Cow;

use trap15_import::compiled::{Member, Type, TypeId, Types};
use trap15_machine::Machine;

use super::Storage;
use crate::frames::FrameContext;
use crate::{read_bytes, sign_extend};

/// The widest number: a `long double`.
const WIDEST_SCALAR: u32 = 12;

/// A type of the program, or a pointer to one, which `&` and casts make where the program has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ObjectType {
    pub id: TypeId,
    pub pointers: u8,
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub object_type: ObjectType,
    pub content: Content,
    /// A bit-field's first bit within its first byte, and its width.
    pub field: Option<(u32, u32)>,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Memory(u32),
    /// It has no address, though it may be kept in a register. Some bytes may be unknown.
    Bytes(Vec<Option<u8>>, Option<Storage>),
    /// With the reason.
    Absent(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    /// An unsigned one of 64 bits may look negative.
    Integer(i64),
    Float(f64),
}

impl From<TypeId> for ObjectType {
    fn from(id: TypeId) -> Self {
        Self { id, pointers: 0 }
    }
}

impl ObjectType {
    pub fn pointer(self) -> Self {
        Self { pointers: self.pointers.saturating_add(1), ..self }
    }

    /// For what kind of type it is. Use [`Self::target`] for what a pointer points to.
    pub fn underlying(self, types: &Types) -> Cow<'_, Type> {
        match self.pointers {
            0 => Cow::Borrowed(types.underlying(self.id)),
            _ => Cow::Owned(Type::Pointer(self.id)),
        }
    }

    /// What it points to, if it is a pointer.
    pub fn target(self, types: &Types) -> Option<Self> {
        match (self.pointers.checked_sub(1), types.underlying(self.id)) {
            (Some(pointers), _) => Some(Self { pointers, ..self }),
            (None, &Type::Pointer(target)) => Some(target.into()),
            _ => None,
        }
    }

    pub fn size(self, types: &Types) -> Option<u32> {
        types.size(if self.pointers > 0 { TypeId::UNSIGNED } else { self.id })
    }

    pub fn name(self, types: &Types) -> String {
        types.name(self.id, self.pointers.into())
    }
}

impl Object {
    pub fn new(object_type: impl Into<ObjectType>, content: Content) -> Self {
        Self { object_type: object_type.into(), content, field: None }
    }

    /// A computed number, cut to the size of its type.
    pub fn computed(object_type: ObjectType, scalar: Scalar, types: &Types) -> Self {
        let content = match encode(scalar, object_type.size(types).unwrap_or(0)) {
            Some(bytes) => Content::Bytes(bytes.into_iter().map(Some).collect(), None),
            None => Content::Absent("too wide to work out"),
        };
        Self::new(object_type, content)
    }

    /// Its part that begins `offset` bytes in.
    pub fn part(&self, offset: u32, part_type: TypeId, types: &Types) -> Self {
        let content = match &self.content {
            Content::Memory(address) => Content::Memory(address.wrapping_add(offset)),
            Content::Bytes(bytes, _) => {
                let size = types.size(part_type).unwrap_or(0) as usize;
                let own = bytes.iter().skip(offset as usize).take(size + 1);
                Content::Bytes(own.copied().collect(), None)
            }
            Content::Absent(why) => Content::Absent(why),
        };
        Self::new(part_type, content)
    }

    pub fn member(&self, member: &Member, types: &Types) -> Self {
        let field = member.bits.map(|bits| (member.bit_offset % 8, bits));
        Self { field, ..self.part(member.bit_offset / 8, member.type_id, types) }
    }

    /// How many bytes it touches.
    pub fn length(&self, types: &Types) -> Option<u32> {
        match self.field {
            Some((first, bits)) => Some(first.checked_add(bits)?.div_ceil(8)),
            None => self.object_type.size(types),
        }
    }

    pub fn storage(&self, types: &Types) -> Option<Storage> {
        match self.content {
            Content::Memory(address) => {
                Some(Storage::Memory { address, length: self.length(types)? })
            }
            Content::Bytes(_, home) => home,
            Content::Absent(_) => None,
        }
    }

    pub fn bytes(&self, length: u32, machine: &mut dyn Machine) -> Result<Vec<u8>, &'static str> {
        match &self.content {
            Content::Memory(address) => Ok(read_bytes(machine, *address, length as usize)),
            Content::Bytes(bytes, _) => (bytes.get(..length as usize))
                .and_then(|bytes| bytes.iter().copied().collect())
                .ok_or(FrameContext::OPTIMISED_OUT),
            Content::Absent(why) => Err(why),
        }
    }

    /// `Ok(None)` if it is not a number or a pointer.
    pub fn scalar(
        &self,
        types: &Types,
        machine: &mut dyn Machine,
    ) -> Result<Option<Scalar>, &'static str> {
        let kind = self.object_type.underlying(types);
        let length = match (&*kind, self.length(types)) {
            (Type::Integer { .. } | Type::Pointer(_) | Type::Float { .. }, Some(length))
                if (1..=WIDEST_SCALAR).contains(&length) =>
            {
                length
            }
            _ => return Ok(None),
        };
        let raw = big_endian(&self.bytes(length, machine)?);
        if let Type::Float { .. } = *kind {
            return Ok(float(raw, length).map(Scalar::Float));
        }
        let (first, bits) = self.field.unwrap_or((0, length * 8));
        if !(1..=64).contains(&bits) {
            return Ok(None);
        }
        let value = (raw >> (length * 8 - first - bits) & ((1 << bits) - 1)) as i64;
        let is_signed = matches!(*kind, Type::Integer { is_signed: true, .. });
        Ok(Some(Scalar::Integer(if is_signed { sign_extend(value, bits as u8) } else { value })))
    }

    /// The same object, once `bytes` have been stored in it.
    pub fn after_storing(&self, bytes: Vec<u8>) -> Self {
        let mut object = self.clone();
        if let Content::Bytes(own, _) = &mut object.content {
            *own = bytes.into_iter().map(Some).collect();
        }
        object
    }
}

pub(super) fn big_endian(bytes: &[u8]) -> u128 {
    bytes.iter().fold(0, |value, &byte| value << 8 | u128::from(byte))
}

pub(super) fn encode(scalar: Scalar, size: u32) -> Option<Vec<u8>> {
    match (scalar, size) {
        (Scalar::Integer(value), 1..=8) => Some(value.to_be_bytes()[8 - size as usize..].to_vec()),
        (Scalar::Float(value), 4) => Some((value as f32).to_be_bytes().to_vec()),
        (Scalar::Float(value), 8) => Some(value.to_be_bytes().to_vec()),
        _ => None,
    }
}

fn float(raw: u128, size: u32) -> Option<f64> {
    const EXTENDED_BIAS: i32 = 16383;
    match size {
        4 => Some(f32::from_bits(raw as u32).into()),
        8 => Some(f64::from_bits(raw as u64)),
        // The 68881's format: a sign and an exponent, an unused word, and 64 bits of mantissa.
        12 => {
            let exponent = (raw >> 80 & 0x7FFF) as i32 - EXTENDED_BIAS;
            let size = (raw as u64) as f64 * 2f64.powi(-63) * 2f64.powi(exponent);
            Some(if raw >> 95 == 1 { -size } else { size })
        }
        _ => None,
    }
}
