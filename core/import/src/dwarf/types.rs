//! The entries that describe types.

use gimli::{AttributeValue, Operation};
use rustc_hash::FxHashMap;

use super::entries::Entry;
use super::scopes::locator;
use crate::compiled::{IntegerStyle, Locator, Member, Type, TypeId, Types};

#[derive(Default)]
pub(super) struct TypeReader {
    types: Types,
    /// By their entries' keys. A type gets its id when it is first mentioned.
    ids: FxHashMap<usize, TypeId>,
    /// The structs that a unit only declares.
    incomplete: Vec<(TypeId, String)>,
    pub array_bounds: Vec<Locator>,
}

/// What the children of a type's entry say.
#[derive(Default)]
pub(super) struct TypeParts {
    members: Vec<Member>,
    /// An array's count and bound, for each of its dimensions.
    lengths: Vec<(Option<u32>, Option<usize>)>,
    enumerators: Vec<(String, i64)>,
}

impl TypeReader {
    fn id(&mut self, key: usize) -> TypeId {
        *self.ids.entry(key).or_insert_with(|| self.types.add(Type::Opaque("?".to_owned())))
    }

    pub fn type_of(&mut self, entry: &Entry) -> TypeId {
        match entry.reference(gimli::DW_AT_type) {
            Some(key) => self.id(key),
            None if entry.value(gimli::DW_AT_type).is_some() => self.id(usize::MAX),
            None => TypeId::VOID,
        }
    }

    /// Takes note of `child`, if it is a part of a type.
    pub fn add_part(&mut self, child: &Entry, parts: &mut TypeParts) {
        match child.raw.tag() {
            gimli::DW_TAG_member | gimli::DW_TAG_inheritance if !child.is_declaration() => {
                parts.members.extend(bit_offset(child).map(|bit_offset| Member {
                    name: child.name().unwrap_or_default(),
                    type_id: self.type_of(child),
                    bit_offset,
                    bits: child.number(gimli::DW_AT_bit_size),
                }));
            }
            gimli::DW_TAG_subrange_type => {
                let from_bound = || child.number(gimli::DW_AT_upper_bound)?.checked_add(1);
                let count = child.number(gimli::DW_AT_count).or_else(from_bound);
                let bound = variable_bound(child).map(|locator| {
                    self.array_bounds.push(locator);
                    self.array_bounds.len() - 1
                });
                parts.lengths.push((count, bound));
            }
            gimli::DW_TAG_enumerator => {
                parts
                    .enumerators
                    .extend(child.name().zip(child.constant(gimli::DW_AT_const_value)));
            }
            _ => {}
        }
    }

    /// Takes note of `entry`, if it is a type.
    pub fn add(&mut self, entry: &Entry, parts: TypeParts) {
        let qualified = |word, target| Type::Qualified { word, target };
        let new = match entry.raw.tag() {
            gimli::DW_TAG_base_type => base_type(entry),
            gimli::DW_TAG_pointer_type
            | gimli::DW_TAG_reference_type
            | gimli::DW_TAG_rvalue_reference_type => Type::Pointer(self.type_of(entry)),
            gimli::DW_TAG_const_type => qualified("const", self.type_of(entry)),
            gimli::DW_TAG_volatile_type => qualified("volatile", self.type_of(entry)),
            gimli::DW_TAG_restrict_type => qualified("restrict", self.type_of(entry)),
            gimli::DW_TAG_atomic_type => qualified("_Atomic", self.type_of(entry)),
            gimli::DW_TAG_subroutine_type => Type::Function { result: self.type_of(entry) },
            gimli::DW_TAG_typedef => {
                Type::Alias { name: entry.name().unwrap_or_default(), target: self.type_of(entry) }
            }
            gimli::DW_TAG_array_type => {
                let mut element = self.type_of(entry);
                for &(count, bound) in parts.lengths.iter().skip(1).rev() {
                    element = self.types.add(Type::Array { element, count, bound });
                }
                let (count, bound) = parts.lengths.first().copied().unwrap_or_default();
                Type::Array { element, count, bound }
            }
            gimli::DW_TAG_enumeration_type => Type::Integer {
                name: tagged_name("enum", entry),
                size: entry.number(gimli::DW_AT_byte_size).unwrap_or(4),
                is_signed: parts.enumerators.iter().any(|&(_, value)| value < 0),
                style: IntegerStyle::Enumeration(parts.enumerators),
            },
            gimli::DW_TAG_structure_type => self.record("struct", entry, parts.members),
            gimli::DW_TAG_union_type => self.record("union", entry, parts.members),
            gimli::DW_TAG_class_type => self.record("class", entry, parts.members),
            _ => return,
        };
        let id = self.id(entry.key());
        self.types.set(id, new);
    }

    fn record(&mut self, word: &str, entry: &Entry, members: Vec<Member>) -> Type {
        let name = tagged_name(word, entry);
        match entry.number(gimli::DW_AT_byte_size) {
            Some(size) => Type::Record { name, size, members },
            None => {
                let id = self.id(entry.key());
                self.incomplete.push((id, name.clone()));
                Type::Opaque(name)
            }
        }
    }

    /// A struct that one unit only declares takes another's definition, unless two of those differ.
    pub fn finish(mut self) -> Types {
        let mut definitions = FxHashMap::<&str, Option<(TypeId, u32, usize)>>::default();
        for (id, candidate) in self.types.all() {
            if let Type::Record { name, size, members } = candidate {
                let first = definitions.entry(name).or_insert(Some((id, *size, members.len())));
                first.take_if(|first| (first.1, first.2) != (*size, members.len()));
            }
        }
        let complete = |(id, name): (TypeId, String)| {
            let (target, ..) = (*definitions.get(&*name)?)?;
            Some((id, Type::Alias { name, target }))
        };
        let completed: Vec<_> = self.incomplete.into_iter().filter_map(complete).collect();
        completed.into_iter().for_each(|(id, alias)| self.types.set(id, alias));
        self.types
    }
}

/// It is an expression for the value itself, or a variable that the compiler made up.
fn variable_bound(subrange: &Entry) -> Option<Locator> {
    if let Some((unit, raw)) = subrange.referenced(gimli::DW_AT_upper_bound) {
        let variable = Entry { units: subrange.units, unit, raw: &raw };
        return locator(&variable, gimli::DW_AT_location).ok();
    }
    subrange.value(gimli::DW_AT_upper_bound)?.exprloc_value()?;
    let Locator::Always(mut recipe) = locator(subrange, gimli::DW_AT_upper_bound).ok()? else {
        return None;
    };
    // GCC may name a register for the whole function, though it soon puts that to other uses.
    if !recipe.reads_frame() {
        return None;
    }
    recipe.code = [&recipe.code[..], &[gimli::DW_OP_stack_value.0]].concat().into();
    Some(Locator::Always(recipe))
}

fn tagged_name(word: &str, entry: &Entry) -> String {
    format!("{word} {}", entry.name().as_deref().unwrap_or("{…}"))
}

fn base_type(entry: &Entry) -> Type {
    let name = entry.name().unwrap_or_default();
    let size = entry.number(gimli::DW_AT_byte_size).unwrap_or(0);
    let Some(AttributeValue::Encoding(encoding)) = entry.value(gimli::DW_AT_encoding) else {
        return Type::Opaque(name);
    };
    let (is_signed, style) = match encoding {
        gimli::DW_ATE_float => return Type::Float { name, size },
        gimli::DW_ATE_signed => (true, IntegerStyle::Number),
        gimli::DW_ATE_unsigned | gimli::DW_ATE_UTF => (false, IntegerStyle::Number),
        gimli::DW_ATE_signed_char => (true, IntegerStyle::Character),
        gimli::DW_ATE_unsigned_char => (false, IntegerStyle::Character),
        gimli::DW_ATE_boolean => (false, IntegerStyle::Boolean),
        _ => return Type::Opaque(name),
    };
    Type::Integer { name, size, is_signed, style }
}

/// Versions before 4 give a byte, as an expression at first, and a bit-field's place from there.
fn bit_offset(member: &Entry) -> Option<u32> {
    if let Some(bits) = member.number(gimli::DW_AT_data_bit_offset) {
        return Some(bits);
    }
    let bytes = match member.value(gimli::DW_AT_data_member_location) {
        None => 0,
        Some(AttributeValue::Exprloc(expression)) => {
            let encoding = member.units.get(member.unit).encoding();
            match expression.operations(encoding).next().ok()?? {
                Operation::PlusConstant { value } => value,
                _ => return None,
            }
        }
        Some(number) => number.udata_value()?,
    };
    let bits = member.constant(gimli::DW_AT_bit_offset).unwrap_or(0);
    u32::try_from(bytes.checked_mul(8)?.checked_add_signed(bits)?).ok()
}
