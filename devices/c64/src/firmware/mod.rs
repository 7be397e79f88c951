//! The ROMs: our own, or the user's.

mod built_in;
pub mod font;
pub mod names;
pub mod petscii;
pub mod service;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use built_in::{BUILT_IN, BuiltIn};

pub const BASIC: RangeInclusive<u16> = 0xA000..=0xBFFF;
pub const KERNAL: RangeInclusive<u16> = 0xE000..=0xFFFF;
const ROM_SIZE: usize = 0x2000;
const FONT_SIZE: usize = 0x1000;

/// The BASIC ROM and the KERNAL ROM.
type Code = [[u8; ROM_SIZE]; 2];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RomError {
    #[error(
        "it has {0} bytes, but a C64 ROM has 4096 (characters), 8192 (BASIC or KERNAL) or 16384 (both)"
    )]
    Size(usize),
    #[error("it is neither BASIC nor a KERNAL: its start addresses do not lead into the ROMs")]
    Unrecognised,
    #[error("a {0} ROM has been given already")]
    Twice(&'static str),
}

/// The user's ROMs. What is missing is built in, but BASIC and the KERNAL only work as a pair.
#[derive(Clone, Default)]
pub struct Roms {
    pub(crate) basic: Option<Box<[u8; ROM_SIZE]>>,
    pub(crate) kernal: Option<Box<[u8; ROM_SIZE]>>,
    font: Option<Box<[u8; FONT_SIZE]>>,
}

impl Roms {
    /// Takes a ROM image, and tells from its size and content which it is.
    pub fn add(&mut self, image: &[u8]) -> Result<(), RomError> {
        fn put<const N: usize>(
            slot: &mut Option<Box<[u8; N]>>,
            image: &[u8],
            name: &'static str,
        ) -> Result<(), RomError> {
            let image = image.try_into().map_err(|_| RomError::Size(image.len()))?;
            slot.replace(Box::new(image)).map_or(Ok(()), |_| Err(RomError::Twice(name)))
        }
        let word = |offset: usize| u16::from_le_bytes([image[offset], image[offset + 1]]);
        let in_rom = |address: u16| {
            address != 0xFFFF && (BASIC.contains(&address) || KERNAL.contains(&address))
        };
        match image.len() {
            FONT_SIZE => put(&mut self.font, image, "character"),
            ROM_SIZE
                if [6, 4, 2]
                    .map(|back| word(ROM_SIZE - back))
                    .iter()
                    .all(|&to| in_rom(to) && KERNAL.contains(&to)) =>
            {
                put(&mut self.kernal, image, "KERNAL")
            }
            ROM_SIZE if in_rom(word(0)) && in_rom(word(2)) => put(&mut self.basic, image, "BASIC"),
            ROM_SIZE => Err(RomError::Unrecognised),
            size if size == 2 * ROM_SIZE => {
                image.chunks(ROM_SIZE).try_for_each(|half| self.add(half))
            }
            size => Err(RomError::Size(size)),
        }
    }

    /// The built-in ROMs that stand in for those that are missing: the code, then the font.
    pub fn built_in_parts(&self) -> Vec<u8> {
        let firmware = self.clone().into_firmware();
        let code = if firmware.is_built_in { firmware.code.as_flattened() } else { &[] };
        let font = if self.font.is_none() { &firmware.font[..] } else { &[] };
        [code, font].concat()
    }

    pub(crate) fn into_firmware(self) -> Firmware {
        let font = Arc::from(self.font.unwrap_or_else(|| Box::new(font::FONT.rom())));
        let own = self.basic.zip(self.kernal).map(|(basic, kernal)| [*basic, *kernal]);
        let code = Arc::new(own.unwrap_or_else(|| BUILT_IN.code()));
        Firmware { code, font, is_built_in: own.is_none(), built_in: BUILT_IN.clone() }
    }
}

/// The ROMs in a machine.
#[derive(Clone)]
pub struct Firmware {
    code: Arc<Code>,
    pub font: Arc<[u8; FONT_SIZE]>,
    pub is_built_in: bool,
    /// What the code is made from, if it is built in.
    pub built_in: Arc<BuiltIn>,
}

impl Firmware {
    pub fn replace_built_in(&mut self, built_in: Arc<BuiltIn>) {
        (self.code, self.built_in) = (Arc::new(built_in.code()), built_in);
    }

    /// The byte at an address in [`BASIC`] or [`KERNAL`].
    #[inline]
    pub fn byte(&self, address: u16) -> u8 {
        self.code[usize::from(KERNAL.contains(&address))][usize::from(address) % ROM_SIZE]
    }
}
