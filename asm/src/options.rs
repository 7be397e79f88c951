//! What a caller can ask of the assembler.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::Dialect;
use crate::cartridge::CartridgeType;

/// Whether the program is built for fixed addresses or for a loader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// Segments at the addresses that the source gives. Named sections follow one another.
    #[default]
    Absolute,
    /// Sections with relocations, for the Amiga. A source that places its code with `ORG` still
    /// comes out absolute.
    Relocatable,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub dialect: Dialect,
    pub layout: Layout,
    /// For the 6502 dialects.
    pub cartridge: CartridgeType,
    /// Constants defined before the first line.
    pub defines: Vec<(String, i64)>,
    /// Values that replace those the source gives to its constants. A name that the source does
    /// not define as a constant is an error.
    pub overrides: Vec<(String, i64)>,
    /// Searched after the folders that the dialect tries by itself.
    pub include_folders: Vec<PathBuf>,
    /// The folder that all of the project lies under, if that is not the main file's. Modules, and
    /// files that have moved, are sought there.
    pub root: Option<PathBuf>,
    /// Further source files, each with its own symbols, joined by `XDEF` and `XREF`; and object
    /// files. Others that the program needs are found without being named.
    pub modules: Vec<PathBuf>,
    /// Fills [`Assembly::listing`](crate::Assembly::listing).
    pub listing: bool,
    /// Leaves out the symbols and the source map, which take longer to make than the bytes. A
    /// listing needs them.
    pub bytes_only: bool,
    /// Fills [`Symbol::uses`](crate::Symbol::uses).
    pub cross_references: bool,
    /// Setting the flag ends the assembly promptly, with an error.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Options {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, ..Self::default() }
    }
}

/// Reads the value of a definition given outside a source: `12`, `-3`, `$FF`, `0xFF` or `%101`.
pub fn parse_number(text: &str) -> Option<i64> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (radix, digits) = [("$", 16), ("0x", 16), ("%", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((radix, text.strip_prefix(prefix)?)))
        .unwrap_or((10, text));
    u32::from_str_radix(digits, radix).ok().map(|value| sign * i64::from(value))
}
