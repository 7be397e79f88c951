//! Sizes, addressing modes and sets of them.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte,
    Word,
    Long,
    /// An 8-bit branch.
    Short,
}

impl Size {
    pub const ALL: [Self; 4] = [Self::Byte, Self::Word, Self::Long, Self::Short];

    /// The letter of the suffix, in upper case.
    pub fn letter(self) -> char {
        b"BWLS"[self as usize].into()
    }

    pub fn from_letter(letter: u8) -> Option<Self> {
        match letter | 0x20 {
            b'b' => Some(Self::Byte),
            b'w' => Some(Self::Word),
            b'l' => Some(Self::Long),
            b's' => Some(Self::Short),
            _ => None,
        }
    }

    pub fn bytes(self) -> u32 {
        [1, 2, 4, 1][self as usize]
    }
}

/// The first twelve are in the order of their encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    DataRegister,
    AddressRegister,
    Indirect,
    PostIncrement,
    PreDecrement,
    Displacement,
    Indexed,
    AbsoluteWord,
    AbsoluteLong,
    PcDisplacement,
    PcIndexed,
    Immediate,
    Sr,
    Ccr,
    Usp,
    RegisterList,
}

impl Mode {
    pub const ALL: [Self; 16] = [
        Self::DataRegister,
        Self::AddressRegister,
        Self::Indirect,
        Self::PostIncrement,
        Self::PreDecrement,
        Self::Displacement,
        Self::Indexed,
        Self::AbsoluteWord,
        Self::AbsoluteLong,
        Self::PcDisplacement,
        Self::PcIndexed,
        Self::Immediate,
        Self::Sr,
        Self::Ccr,
        Self::Usp,
        Self::RegisterList,
    ];

    /// How the mode is written: `d(An)`.
    pub fn pattern(self) -> &'static str {
        match self {
            Self::DataRegister => "Dn",
            Self::AddressRegister => "An",
            Self::Indirect => "(An)",
            Self::PostIncrement => "(An)+",
            Self::PreDecrement => "-(An)",
            Self::Displacement => "d(An)",
            Self::Indexed => "d(An,Xn)",
            Self::AbsoluteWord | Self::AbsoluteLong => "address",
            Self::PcDisplacement => "label(PC)",
            Self::PcIndexed => "label(PC,Xn)",
            Self::Immediate => "#value",
            Self::Sr => "SR",
            Self::Ccr => "CCR",
            Self::Usp => "USP",
            Self::RegisterList => "register list",
        }
    }

    /// The mode in a sentence: "a data register".
    pub fn description(self) -> &'static str {
        match self {
            Self::DataRegister => "a data register",
            Self::AddressRegister => "an address register",
            Self::AbsoluteWord | Self::AbsoluteLong => "a memory address",
            Self::Immediate => "an immediate value",
            Self::RegisterList => "a register list",
            _ => self.pattern(),
        }
    }
}

/// A set of modes. It displays as their patterns, with commas between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes(u16);

impl Modes {
    pub const fn of(modes: &[Mode]) -> Self {
        match modes {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn contains(self, mode: Mode) -> bool {
        self.0 >> mode as u16 & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Mode> {
        Mode::ALL.into_iter().filter(move |&mode| self.contains(mode))
    }
}

impl fmt::Display for Modes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut patterns: Vec<_> = self.iter().map(Mode::pattern).collect();
        patterns.dedup();
        out.write_str(&patterns.join(", "))
    }
}
