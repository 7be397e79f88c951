//! C's types. They refer to each other by number, so a damaged file can make a ring of them: every
//! walk through them has a limit.

const DEEPEST_TYPE: usize = 32;
const POINTER_SIZE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

/// The types that every program has, for the results of arithmetic.
impl TypeId {
    pub const VOID: Self = Self(0);
    pub const INT: Self = Self(1);
    pub const UNSIGNED: Self = Self(2);
    pub const LONG_LONG: Self = Self(3);
    pub const UNSIGNED_LONG_LONG: Self = Self(4);
    pub const DOUBLE: Self = Self(5);
    pub const FLOAT: Self = Self(6);
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// One that cannot be shown, with its name.
    Opaque(String),
    Integer {
        name: String,
        size: u32,
        is_signed: bool,
        style: IntegerStyle,
    },
    Float {
        name: String,
        size: u32,
    },
    Pointer(TypeId),
    /// The count is unknown for an array of variable or unstated length.
    Array {
        element: TypeId,
        count: Option<u32>,
        /// For a variable length, an index into [`super::Compiled::array_bounds`].
        bound: Option<usize>,
    },
    /// A struct or a union, whose name begins with that word.
    Record {
        name: String,
        size: u32,
        members: Vec<Member>,
    },
    /// A `typedef`.
    Alias {
        name: String,
        target: TypeId,
    },
    /// With `const` or `volatile`.
    Qualified {
        word: &'static str,
        target: TypeId,
    },
    Function {
        result: TypeId,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IntegerStyle {
    Number,
    Character,
    Boolean,
    Enumeration(Vec<(String, i64)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Empty for an anonymous struct or union, whose own members count as its parent's.
    pub name: String,
    pub type_id: TypeId,
    /// From the most significant bit of the record's first byte.
    pub bit_offset: u32,
    /// The width of a bit-field.
    pub bits: Option<u32>,
}

#[derive(Debug)]
pub struct Types(Vec<Type>);

impl Default for Types {
    fn default() -> Self {
        let integer = |name: &str, size, is_signed| {
            let style = if size == 1 { IntegerStyle::Character } else { IntegerStyle::Number };
            Type::Integer { name: name.to_owned(), size, is_signed, style }
        };
        Self(vec![
            Type::Void,
            integer("int", 4, true),
            integer("unsigned int", 4, false),
            integer("long long", 8, true),
            integer("unsigned long long", 8, false),
            Type::Float { name: "double".to_owned(), size: 8 },
            Type::Float { name: "float".to_owned(), size: 4 },
            integer("char", 1, true),
            integer("unsigned char", 1, false),
            integer("signed char", 1, true),
            integer("short", 2, true),
            integer("unsigned short", 2, false),
            integer("long", 4, true),
            integer("unsigned long", 4, false),
            integer("unsigned", 4, false),
        ])
    }
}

impl Types {
    pub(crate) fn add(&mut self, new: Type) -> TypeId {
        self.0.push(new);
        TypeId(self.0.len() as u32 - 1)
    }

    pub(crate) fn set(&mut self, id: TypeId, new: Type) {
        self.0[id.0 as usize] = new;
    }

    pub fn all(&self) -> impl Iterator<Item = (TypeId, &Type)> {
        (0..).map(TypeId).zip(&self.0)
    }

    /// The type that is written so, as `struct Ball`, `uint8_t` or `unsigned char`.
    pub fn named(&self, wanted: &str) -> Option<TypeId> {
        let has_name = |candidate: &Type| match candidate {
            Type::Void => wanted == "void",
            Type::Integer { name, .. }
            | Type::Float { name, .. }
            | Type::Record { name, .. }
            | Type::Alias { name, .. } => name == wanted,
            _ => false,
        };
        self.all().find(|(_, candidate)| has_name(candidate)).map(|(id, _)| id)
    }

    /// The type without its aliases and qualifiers.
    pub fn underlying(&self, mut id: TypeId) -> &Type {
        for _ in 0..DEEPEST_TYPE {
            match &self.0[id.0 as usize] {
                Type::Alias { target, .. } | Type::Qualified { target, .. } => id = *target,
                plain => return plain,
            }
        }
        &Type::Void
    }

    pub fn size(&self, mut id: TypeId) -> Option<u32> {
        let mut items: u32 = 1;
        for _ in 0..DEEPEST_TYPE {
            match self.underlying(id) {
                Type::Array { element, count, .. } => {
                    (id, items) = (*element, items.checked_mul((*count)?)?);
                }
                Type::Pointer(_) => return items.checked_mul(POINTER_SIZE),
                Type::Integer { size, .. }
                | Type::Float { size, .. }
                | Type::Record { size, .. } => {
                    return items.checked_mul(*size);
                }
                _ => break,
            }
        }
        None
    }

    /// As C writes it in a cast, with this many further `*`.
    pub fn name(&self, mut id: TypeId, pointers: usize) -> String {
        let (mut qualifiers, mut declarator) = (String::new(), "*".repeat(pointers));
        let bracketed =
            |inner: String| if inner.starts_with('*') { format!("({inner})") } else { inner };
        for _ in 0..DEEPEST_TYPE {
            let base = match &self.0[id.0 as usize] {
                Type::Qualified { word, target } => {
                    if !qualifiers.contains(word) {
                        qualifiers = format!("{qualifiers}{word} ");
                    }
                    id = *target;
                    continue;
                }
                Type::Pointer(target) => {
                    let own = std::mem::take(&mut qualifiers);
                    (id, declarator) = (*target, format!("*{own}{declarator}"));
                    continue;
                }
                Type::Array { element, count, .. } => {
                    let count = count.map(|count| count.to_string()).unwrap_or_default();
                    (id, declarator) = (*element, format!("{}[{count}]", bracketed(declarator)));
                    continue;
                }
                Type::Function { result } => {
                    (id, declarator) = (*result, format!("{}()", bracketed(declarator)));
                    continue;
                }
                Type::Void => "void",
                Type::Opaque(name)
                | Type::Integer { name, .. }
                | Type::Float { name, .. }
                | Type::Record { name, .. }
                | Type::Alias { name, .. } => name,
            };
            let gap = if declarator.starts_with('[') { "" } else { " " };
            return format!("{qualifiers}{base}{gap}{declarator}").trim_end().to_owned();
        }
        "?".to_owned()
    }
}
