//! Our own KERNAL, assembled from `firmware/` at first use.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use trap15_asm::{Dialect, MemoryFiles, Options};

use super::{Code, KERNAL, ROM_SIZE};

macro_rules! sources {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../firmware/", $name)))),*] };
}

/// What programs may read, since Commodore's ROMs have the same there: BASIC's start addresses, the
/// colour codes, the keys, the rows' offsets, the default vectors and the jump table.
const TABLES: [RangeInclusive<u16>; 6] = [
    0xA000..=0xA003,
    0xE8DA..=0xE8E9,
    0xEB81..=0xEC43,
    0xECF0..=0xED08,
    0xFD30..=0xFD4F,
    0xFFFA..=0xFFFF,
];

pub static BUILT_IN: LazyLock<Arc<BuiltIn>> = LazyLock::new(|| Arc::new(BuiltIn::assemble()));

/// A saved state carries its own, because it may stand inside a routine, and those move from one
/// release to the next.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct BuiltIn {
    /// Each with its address.
    segments: Vec<(u16, ByteBuf)>,
    /// In order.
    entries: Vec<u16>,
    /// Labels inside the ROM at which the emulator steps in.
    pub await_key: u16,
    pub key_loop: u16,
    pub finish: u16,
}

impl BuiltIn {
    fn assemble() -> Self {
        let mut files = MemoryFiles::new();
        for (name, text) in sources!(
            "kernal.a" "variables.a" "entries.a" "keys.a" "system.a" "keyboard.a" "screen.a"
            "lines.a" "input.a" "basic.a"
        ) {
            files.insert(name, text);
        }
        let assembly =
            trap15_asm::assemble(Path::new("kernal.a"), &Options::new(Dialect::Acme), &files);
        assert!(assembly.diagnostics.is_empty(), "{}", assembly.report());

        let segments = (assembly.program.segments().iter())
            .map(|segment| (segment.address as u16, segment.bytes.clone().into()))
            .collect();
        let is_entry = |name: &str| name.starts_with(|first: char| first.is_ascii_uppercase());
        let mut entries: Vec<u16> = (assembly.symbols.iter())
            .filter(|symbol| symbol.kind.has_value() && is_entry(&symbol.name))
            .map(|symbol| symbol.value as u16)
            .collect();
        entries.sort_unstable();
        let [await_key, key_loop, finish] = ["await_key", "key_loop", "finish"]
            .map(|name| assembly.symbol(name).expect("a label of the firmware").value as u16);
        Self { segments, entries, await_key, key_loop, finish }
    }

    pub(super) fn code(&self) -> Code {
        // Programs read the ROMs for random numbers, so the unused parts hold noise.
        let mut noise = 1_u32;
        let mut code = [[0; ROM_SIZE]; 2];
        code.as_flattened_mut().fill_with(|| {
            noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (noise >> 24) as u8
        });
        for (address, byte) in self.bytes() {
            code[usize::from(KERNAL.contains(&address))][usize::from(address) % ROM_SIZE] = byte;
        }
        code
    }

    /// Every byte that is not noise, with its address.
    pub fn bytes(&self) -> impl Iterator<Item = (u16, u8)> {
        self.segments
            .iter()
            .flat_map(|(start, bytes)| (*start..=u16::MAX).zip(bytes.iter().copied()))
    }

    /// Whether programs may jump to this address.
    pub fn is_entry(&self, address: u16) -> bool {
        self.entries.binary_search(&address).is_ok()
    }

    /// Whether the byte at this address is the one that a real C64 has.
    pub fn is_like_the_original(address: u16) -> bool {
        TABLES.iter().any(|table| table.contains(&address))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::firmware::names::MISSING_ROUTINES;

    #[test]
    fn routines_named_as_missing_are_no_entries() {
        assert!(MISSING_ROUTINES.iter().all(|routine| !BUILT_IN.is_entry(routine.0)));
    }

    #[test]
    fn entries_that_follow_other_code_are_where_programs_expect_them() {
        for address in [
            0xA644, 0xA65E, 0xA660, 0xAB42, 0xAB45, 0xAB47, 0xE112, 0xE118, 0xE11E, 0xE124, 0xE38B,
            0xE50C, 0xE56C, 0xE8EA, 0xEA34, 0xEA7E, 0xEA81, 0xEA87, 0xFD50, 0xFE47, 0xFF5B, 0xFFF3,
        ] {
            assert!(BUILT_IN.is_entry(address), "{address:04X}");
        }
    }
}
