//! Conversion of the characters in strings to the C64's codes.

use std::sync::LazyLock;

/// The byte that each character of the source stands for.
pub type Table = [u8; 256];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    Raw,
    Petscii,
    Screen,
}

impl Conversion {
    fn convert(self, byte: u8) -> u8 {
        match (self, byte) {
            (Self::Petscii, b'a'..=b'z') => byte - 0x20,
            (Self::Petscii, b'A'..=b'Z') => byte + 0x80,
            (Self::Screen, b'a'..=b'z') => byte - 0x60,
            (Self::Screen, b'@' | b'['..=b'_') => byte - 0x40,
            (Self::Screen, b'`') => 0x40,
            _ => byte,
        }
    }

    pub fn table(self) -> &'static Table {
        static TABLES: LazyLock<[Table; 3]> = LazyLock::new(|| {
            [Conversion::Raw, Conversion::Petscii, Conversion::Screen]
                .map(|conversion| std::array::from_fn(|byte| conversion.convert(byte as u8)))
        });
        &TABLES[self as usize]
    }
}
