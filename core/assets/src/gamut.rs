//! The colours that a machine can show.

use crate::Rgba;
use crate::colour::{self, c64_palette, from_amiga, nearest, to_amiga};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gamut {
    /// The C64's, by number.
    Sixteen,
    /// The Amiga's, as `$RGB`.
    TwelveBit,
    /// The simulator's, as `$BBGGRR`.
    TwentyFourBit,
}

impl Gamut {
    pub fn of_machine(name: &str) -> Self {
        match name {
            "c64" => Self::Sixteen,
            "amiga" => Self::TwelveBit,
            _ => Self::TwentyFourBit,
        }
    }

    /// The bits of a number that choose a colour.
    pub fn mask(self) -> u32 {
        match self {
            Self::Sixteen => 0xF,
            Self::TwelveBit => 0xFFF,
            Self::TwentyFourBit => 0xFF_FFFF,
        }
    }

    /// The bytes that a colour takes in memory.
    pub fn size(self) -> u32 {
        match self {
            Self::Sixteen => 1,
            Self::TwelveBit => 2,
            Self::TwentyFourBit => 4,
        }
    }

    pub fn colour(self, number: u32) -> Rgba {
        match self {
            Self::Sixteen => colour::c64(number as u8),
            Self::TwelveBit => from_amiga(number as u16),
            Self::TwentyFourBit => (number | 0xFF00_0000).to_le_bytes(),
        }
    }

    /// The number of the nearest colour.
    pub fn number(self, colour: Rgba) -> u32 {
        match self {
            Self::Sixteen => nearest(&c64_palette(), colour) as u32,
            Self::TwelveBit => to_amiga(colour).into(),
            Self::TwentyFourBit => u32::from_le_bytes(colour) & self.mask(),
        }
    }

    /// As a program for the machine would write it.
    pub fn describe(self, number: u32) -> String {
        let number = number & self.mask();
        match self {
            Self::Sixteen => format!("{number}, {}", colour::C64_NAMES[number as usize]),
            Self::TwelveBit => format!("${number:03X}"),
            Self::TwentyFourBit => format!("${number:08X}"),
        }
    }
}
