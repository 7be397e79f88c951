//! The ROMs: our own, assembled from `firmware/` at first use, or the user's.

pub mod font;
pub mod names;
pub mod petscii;
pub mod service;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use trap15_asm::{Assembly, Dialect, MemoryFiles, Options};

pub const BASIC: RangeInclusive<u16> = 0xA000..=0xBFFF;
pub const KERNAL: RangeInclusive<u16> = 0xE000..=0xFFFF;
const ROM_SIZE: usize = 0x2000;
const FONT_SIZE: usize = 0x1000;

macro_rules! sources {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../firmware/", $name)))),*] };
}

pub static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(BuiltIn::assemble);

pub struct BuiltIn {
    assembly: Assembly,
    code: Arc<Code>,
    /// In order.
    entries: Vec<u16>,
    /// Labels inside the ROM at which the emulator steps in.
    pub await_key: u16,
    pub key_loop: u16,
    pub finish: u16,
}

/// The BASIC ROM and the KERNAL ROM.
type Code = [[u8; ROM_SIZE]; 2];

impl BuiltIn {
    fn assemble() -> Self {
        let mut files = MemoryFiles::new();
        for (name, text) in sources!("kernal.a" "variables.a" "entries.a" "keys.a" "system.a" "keyboard.a" "screen.a" "input.a")
        {
            files.insert(name, text);
        }
        let assembly =
            trap15_asm::assemble(Path::new("kernal.a"), &Options::new(Dialect::Acme), &files);
        assert!(assembly.diagnostics.is_empty(), "{}", assembly.report());

        // Programs read the ROMs for random numbers, so the unused parts hold noise.
        let mut noise = 1_u32;
        let mut code = [[0; ROM_SIZE]; 2];
        code.as_flattened_mut().fill_with(|| {
            noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (noise >> 24) as u8
        });
        for segment in assembly.program.segments() {
            let rom = &mut code[usize::from(segment.address >= u32::from(*KERNAL.start()))];
            rom[segment.address as usize % ROM_SIZE..][..segment.bytes.len()]
                .copy_from_slice(&segment.bytes);
        }
        let labels = || assembly.symbols.iter().filter(|symbol| symbol.kind.has_value());
        let is_entry = |name: &str| name.starts_with(|first: char| first.is_ascii_uppercase());
        let mut entries: Vec<u16> = labels()
            .filter(|symbol| is_entry(&symbol.name))
            .map(|symbol| symbol.value as u16)
            .collect();
        entries.sort_unstable();
        let [await_key, key_loop, finish] = ["await_key", "key_loop", "finish"]
            .map(|name| assembly.symbol(name).expect("a label of the firmware").value as u16);
        Self { assembly, code: Arc::new(code), entries, await_key, key_loop, finish }
    }

    /// Whether programs may jump to this address.
    pub fn is_entry(&self, address: u16) -> bool {
        self.entries.binary_search(&address).is_ok()
    }

    /// The parts of the ROMs that hold anything.
    pub fn used(&self) -> impl Iterator<Item = RangeInclusive<u16>> {
        let segments = self.assembly.program.segments().iter();
        segments.map(|segment| segment.address as u16..=(segment.end() - 1) as u16)
    }
}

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
        match self.basic.zip(self.kernal) {
            Some((basic, kernal)) => {
                Firmware { code: Arc::new([*basic, *kernal]), font, is_built_in: false }
            }
            None => Firmware { code: BUILT_IN.code.clone(), font, is_built_in: true },
        }
    }
}

/// The ROMs in a machine.
#[derive(Clone)]
pub struct Firmware {
    code: Arc<Code>,
    pub font: Arc<[u8; FONT_SIZE]>,
    pub is_built_in: bool,
}

impl Firmware {
    /// The byte at an address in [`BASIC`] or [`KERNAL`].
    #[inline]
    pub fn byte(&self, address: u16) -> u8 {
        self.code[usize::from(KERNAL.contains(&address))][usize::from(address) % ROM_SIZE]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routines_named_as_missing_are_no_entries() {
        assert!(names::MISSING_ROUTINES.iter().all(|routine| !BUILT_IN.is_entry(routine.0)));
    }

    #[test]
    fn entries_that_follow_other_code_are_where_programs_expect_them() {
        for address in
            [0xE50C, 0xE56C, 0xE8EA, 0xEA34, 0xEA7E, 0xEA81, 0xEA87, 0xFD50, 0xFE47, 0xFF5B, 0xFFF3]
        {
            assert!(BUILT_IN.is_entry(address), "{address:04X}");
        }
    }
}
