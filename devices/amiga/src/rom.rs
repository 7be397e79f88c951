//! Kickstart and AROS ROM images, as users have them.

use std::sync::Arc;

use crate::memory::ROM_START;

const KB: usize = 1024;
/// Every ROM opens with a size word and then this instruction, `JMP` to its start-up code.
const JUMP: [u8; 2] = [0x4E, 0xF9];

#[derive(Clone, Debug)]
pub struct Rom(Arc<[u8]>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RomError {
    #[error("it has {0} bytes, but an Amiga 500 ROM has 256 KB or 512 KB")]
    Size(usize),
    #[error("it is encrypted for Amiga Forever; use a plain ROM image")]
    Encrypted,
    #[error("it does not begin as an Amiga ROM does")]
    NotRom,
    #[error("its checksum is wrong, so it is damaged")]
    Checksum,
    #[error("it is an extended ROM, for address $E00000; it needs a main ROM beside it")]
    Extended,
}

impl Rom {
    /// The ROM that the machine starts from.
    pub fn main(bytes: Vec<u8>) -> Result<Self, RomError> {
        let rom = Self::extended(bytes)?;
        // An extended ROM only passes control to the jump at the start of the main one.
        if rom.0[4..8] == (ROM_START + 2).to_be_bytes() {
            return Err(RomError::Extended);
        }
        if checksum(&rom.0) != u32::MAX {
            return Err(RomError::Checksum);
        }
        Ok(rom)
    }

    /// The second ROM, at $E00000. Nothing requires one to have a checksum.
    pub fn extended(mut bytes: Vec<u8>) -> Result<Self, RomError> {
        if bytes.starts_with(b"AMIROMTYPE1") {
            return Err(RomError::Encrypted);
        }
        if ![256 * KB, 512 * KB].contains(&bytes.len()) {
            return Err(RomError::Size(bytes.len()));
        }
        // Images made for an EPROM programmer have the bytes of each word exchanged.
        if [bytes[3], bytes[2]] == JUMP {
            bytes.as_chunks_mut().0.iter_mut().for_each(|word: &mut [u8; 2]| word.reverse());
        }
        if bytes[0] != 0x11 || bytes[2..4] != JUMP {
            return Err(RomError::NotRom);
        }
        Ok(Self(bytes.into()))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// The sum of all long words, with each carry added back in.
fn checksum(bytes: &[u8]) -> u32 {
    bytes.as_chunks().0.iter().fold(0, |sum: u32, &long| {
        let (sum, carry) = sum.overflowing_add(u32::from_be_bytes(long));
        sum + u32::from(carry)
    })
}
