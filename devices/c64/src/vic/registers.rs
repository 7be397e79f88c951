//! The VIC-II's registers, by their offset from $D000, and what their bits select.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

pub const SPRITE_X_HIGH: u8 = 0x10;
pub const CONTROL_1: u8 = 0x11;
pub const RASTER: u8 = 0x12;
pub const PEN_X: u8 = 0x13;
pub const PEN_Y: u8 = 0x14;
pub const SPRITE_ENABLE: u8 = 0x15;
pub const CONTROL_2: u8 = 0x16;
pub const SPRITE_TALL: u8 = 0x17;
pub const MEMORY: u8 = 0x18;
pub const INTERRUPT_FLAGS: u8 = 0x19;
pub const INTERRUPT_MASK: u8 = 0x1A;
pub const SPRITE_BEHIND: u8 = 0x1B;
pub const SPRITE_MULTICOLOUR: u8 = 0x1C;
pub const SPRITE_WIDE: u8 = 0x1D;
pub const SPRITE_COLLISIONS: u8 = 0x1E;
pub const DATA_COLLISIONS: u8 = 0x1F;
pub const BORDER: u8 = 0x20;
pub const BACKGROUND: u8 = 0x21;
pub const SPRITE_SHARED_0: u8 = 0x25;
pub const SPRITE_SHARED_1: u8 = 0x26;
pub const SPRITE_COLOUR: u8 = 0x27;
pub const LAST: u8 = 0x2E;

// Bits of CONTROL_1.
pub const ECM: u8 = 0x40;
pub const BMM: u8 = 0x20;
pub const DEN: u8 = 0x10;
pub const RSEL: u8 = 0x08;
// Bits of CONTROL_2.
pub const MCM: u8 = 0x10;
pub const CSEL: u8 = 0x08;
/// In both control registers.
pub const SCROLL: u8 = 0x07;

// Bits of the two interrupt registers.
pub const RASTER_INTERRUPT: u8 = 0x01;
pub const DATA_INTERRUPT: u8 = 0x02;
pub const SPRITE_INTERRUPT: u8 = 0x04;
pub const PEN_INTERRUPT: u8 = 0x08;

/// The registers repeat after this many addresses.
pub const COUNT: u8 = 0x40;

#[derive(Clone, Serialize, Deserialize)]
pub struct Registers(#[serde(with = "serde_bytes")] [u8; COUNT as usize]);

impl Default for Registers {
    fn default() -> Self {
        Self([0; COUNT as usize])
    }
}

impl Index<u8> for Registers {
    type Output = u8;

    fn index(&self, register: u8) -> &u8 {
        &self.0[usize::from(register % COUNT)]
    }
}

impl IndexMut<u8> for Registers {
    fn index_mut(&mut self, register: u8) -> &mut u8 {
        &mut self.0[usize::from(register % COUNT)]
    }
}

impl Registers {
    pub fn has(&self, register: u8, bits: u8) -> bool {
        self[register] & bits != 0
    }

    pub fn raster_compare(&self) -> u16 {
        u16::from(self[CONTROL_1] & 0x80) << 1 | u16::from(self[RASTER])
    }

    pub fn sprite_x(&self, sprite: u8) -> u16 {
        u16::from(self[SPRITE_X_HIGH] >> sprite & 1) << 8 | u16::from(self[2 * sprite])
    }

    pub fn sprite_y(&self, sprite: u8) -> u8 {
        self[2 * sprite + 1]
    }

    /// Like the other addresses here, within the chip's 16 KB bank.
    pub fn matrix_address(&self) -> u16 {
        u16::from(self[MEMORY] & 0xF0) << 6
    }

    pub fn characters_address(&self) -> u16 {
        u16::from(self[MEMORY] & 0x0E) << 10
    }

    pub fn bitmap_address(&self) -> u16 {
        u16::from(self[MEMORY] & 0x08) << 10
    }

    /// The addresses within the bank that graphics accesses can reach, as a base and a size.
    pub fn pattern_area(&self) -> (u16, u16) {
        if self.has(CONTROL_1, BMM) {
            (self.bitmap_address(), 0x2000)
        } else {
            (self.characters_address(), 0x800)
        }
    }

    pub fn sprite_pointer_address(&self, sprite: u8) -> u16 {
        self.matrix_address() | 0x3F8 | u16::from(sprite)
    }

    /// The byte that holds one row of a cell, with `control` in place of [`CONTROL_1`].
    #[inline]
    pub fn pattern_address(&self, control: u8, cell: u16, code: u8, row: u8) -> u16 {
        let address = if control & BMM != 0 {
            self.bitmap_address() | cell << 3
        } else {
            self.characters_address() | u16::from(code) << 3
        };
        with_ecm(control, address | u16::from(row))
    }
}

/// Extended colour mode holds two address lines low in every graphics access.
pub fn with_ecm(control: u8, address: u16) -> u16 {
    if control & ECM != 0 { address & 0x39FF } else { address }
}

/// The bits of a register that are not connected, and read as 1.
pub fn unused_bits(register: u8) -> u8 {
    match register {
        CONTROL_2 => 0xC0,
        MEMORY => 0x01,
        INTERRUPT_FLAGS => 0x70,
        INTERRUPT_MASK | BORDER..=LAST => 0xF0,
        _ if register > LAST => 0xFF,
        _ => 0,
    }
}
