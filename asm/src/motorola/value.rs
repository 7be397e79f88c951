//! The values of expressions: 32-bit numbers that remember whether they are addresses.

use crate::Address;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub number: i32,
    area: u16,
    /// How many times the area's address is part of the number: 1 for a label, 0 for a
    /// difference of labels.
    weight: i8,
    anchor: Anchor,
}

/// What decides an area's address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Anchor {
    /// The source. Plain numbers count as fixed too.
    #[default]
    Fixed,
    /// The end of the area before it.
    Following,
    /// The loader, so that a value is only an offset.
    Floating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRightLogical,
    ShiftRightArithmetic,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    BothTrue,
    EitherTrue,
    /// Subtracts the right side only if the left is an address.
    Rebase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    DivisionByZero,
    /// Arithmetic that a loader cannot redo.
    NotRelocatable,
}

impl Value {
    pub const fn plain(number: i32) -> Self {
        Self { number, area: 0, weight: 0, anchor: Anchor::Fixed }
    }

    pub(super) fn label(position: u32, area: u16, anchor: Anchor) -> Self {
        Self { number: position as i32, area, weight: 1, anchor }
    }

    pub fn is_address(self) -> bool {
        self.weight != 0
    }

    pub fn is_floating(self) -> bool {
        self.anchor == Anchor::Floating
    }

    /// Whether it is an address in a section that no `ORG` has placed.
    pub fn is_in_section(self) -> bool {
        self.anchor != Anchor::Fixed
    }

    /// Whether both are addresses a fixed distance apart.
    pub fn is_beside(self, other: Self) -> bool {
        self.weight == 1
            && (self.weight, self.area, self.anchor) == (other.weight, other.area, other.anchor)
    }

    pub(super) fn area(self) -> u16 {
        self.area
    }

    /// Its section is the number of the area.
    pub fn address(self) -> Address {
        Address { section: self.is_floating().then_some(self.area), offset: self.number as u32 }
    }

    /// Checks that it can be stored, with at most one relocation.
    pub(super) fn storable(self) -> Result<Self, Invalid> {
        if self.is_floating() && self.weight != 1 { Err(Invalid::NotRelocatable) } else { Ok(self) }
    }

    pub(super) fn unary(self, operator: Unary) -> Result<Self, Invalid> {
        match operator {
            Unary::Negate => Self::plain(0).binary(Binary::Subtract, self),
            _ if self.is_floating() => Err(Invalid::NotRelocatable),
            Unary::Complement => Ok(Self::plain(!self.number)),
            Unary::Not => Ok(Self::plain(-i32::from(self.number == 0))),
        }
    }

    pub(super) fn binary(self, operator: Binary, other: Self) -> Result<Self, Invalid> {
        let (left, right) = (self.number, other.number);
        let truth = |holds: bool| -i32::from(holds);
        let number = match operator {
            Binary::Add => return self.sum(other.number, other.weight, other),
            Binary::Rebase if !self.is_address() => return Ok(self),
            Binary::Subtract | Binary::Rebase => {
                return self.sum(right.wrapping_neg(), other.weight.wrapping_neg(), other);
            }
            Binary::Equal => truth(left == right),
            Binary::NotEqual => truth(left != right),
            Binary::Less => truth(left < right),
            Binary::LessOrEqual => truth(left <= right),
            Binary::Greater => truth(left > right),
            Binary::GreaterOrEqual => truth(left >= right),
            Binary::BothTrue => truth(left != 0 && right != 0),
            Binary::EitherTrue => truth(left != 0 || right != 0),
            _ if self.is_floating() || other.is_floating() => return Err(Invalid::NotRelocatable),
            Binary::Divide | Binary::Remainder if right == 0 => {
                return Err(Invalid::DivisionByZero);
            }
            Binary::Multiply => left.wrapping_mul(right),
            Binary::Divide => left.wrapping_div(right),
            Binary::Remainder => left.wrapping_rem(right),
            Binary::And => left & right,
            Binary::Or => left | right,
            Binary::Xor => left ^ right,
            Binary::ShiftLeft => left.wrapping_shl(right as u32),
            Binary::ShiftRightLogical => (left as u32).wrapping_shr(right as u32) as i32,
            Binary::ShiftRightArithmetic => left.wrapping_shr(right as u32),
        };
        Ok(Self::plain(number))
    }

    /// Adds `number`, which holds the address of the area of `other` `weight` times.
    fn sum(self, number: i32, weight: i8, other: Self) -> Result<Self, Invalid> {
        let number = self.number.wrapping_add(number);
        let same_area = (self.area, self.anchor) == (other.area, other.anchor);
        Ok(match self.weight.wrapping_add(weight) {
            _ if weight == 0 => Self { number, ..self },
            _ if self.weight == 0 => Self { number, weight, ..other },
            0 if same_area => Self::plain(number),
            weight if same_area => Self { number, weight, ..self },
            _ if self.is_floating() && other.is_floating() => return Err(Invalid::NotRelocatable),
            _ if self.is_floating() => Self { number, ..self },
            _ if other.is_floating() => Self { number, weight, ..other },
            _ => Self::plain(number),
        })
    }
}
