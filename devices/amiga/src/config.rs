//! The model of Amiga to build.

use serde::{Deserialize, Serialize};
use trap15_asm::format::adf;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Video {
    #[default]
    Pal,
    Ntsc,
}

impl Video {
    /// The bus runs on the colour clock, and the processor at twice its rate.
    pub const fn colour_clocks_per_second(self) -> u32 {
        match self {
            Self::Pal => 3_546_895,
            Self::Ntsc => 3_579_545,
        }
    }

    /// Lines in a long frame, which is every frame of a display that is not interlaced.
    pub const fn lines(self) -> u16 {
        match self {
            Self::Pal => 313,
            Self::Ntsc => 263,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub video: Video,
    /// At address 0; the only memory that the custom chips reach.
    pub chip_kb: u32,
    /// At $C00000; waits for the chip bus as chip RAM does.
    pub slow_kb: u32,
    /// At $200000; never waits.
    pub fast_kb: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Config {
    pub const USUAL: Self = Self { video: Video::Pal, chip_kb: 512, slow_kb: 512, fast_kb: 0 };
    pub const CHIP_SIZES: &[u32] = &[512, 1024, 2048];
    pub const SLOW_SIZES: &[u32] = &[0, 512, 1024, 1536];
    pub const FAST_SIZES: &[u32] = &[0, 512, 1024, 2048, 4096, 8192];

    pub(crate) fn check(&self) -> Result<(), BootError> {
        [
            ("chip", self.chip_kb, Self::CHIP_SIZES),
            ("slow", self.slow_kb, Self::SLOW_SIZES),
            ("fast", self.fast_kb, Self::FAST_SIZES),
        ]
        .into_iter()
        .find(|(_, size, sizes)| !sizes.contains(size))
        .map_or(Ok(()), |(kind, size, sizes)| Err(BootError::MemorySize { kind, size, sizes }))
    }
}

/// Why a machine could not be started. Each reads as the rest of a sentence that names the file.
#[derive(Debug, thiserror::Error)]
pub enum BootError {
    #[error("an Amiga 500 cannot have {size} KB of {kind} RAM; the sizes in KB are {sizes:?}")]
    MemorySize { kind: &'static str, size: u32, sizes: &'static [u32] },
    #[error(transparent)]
    Disk(#[from] adf::Error),
    /// The built-in firmware cannot load the program, for the reason given.
    #[error("{0}")]
    Program(String),
}
