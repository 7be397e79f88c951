//! C64 tunes in the PSID and RSID formats.

use encoding_rs::WINDOWS_1252;
use thiserror::Error;

/// Later versions add six bytes.
const FIRST_HEADER_SIZE: usize = 0x76;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tune {
    /// An RSID tune, which sets up its own interrupts.
    pub needs_real_machine: bool,
    pub version: u16,
    pub load_address: u16,
    pub init: u16,
    /// 0 if `init` installs an interrupt handler.
    pub play: u16,
    pub songs: u16,
    /// Counted from 1.
    pub start_song: u16,
    /// A bit for each song, set if a timer paces it and clear if the frame does.
    pub speed: u32,
    pub name: String,
    pub author: String,
    pub released: String,
    pub flags: u16,
    /// The largest stretch of memory that the tune leaves alone.
    pub free_page: u8,
    pub free_pages: u8,
    /// Without a load address.
    pub data: Vec<u8>,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it does not begin with PSID or RSID")]
    NoTune,
    #[error("its end is missing")]
    Truncated,
}

impl Tune {
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if !bytes.starts_with(b"PSID") && !bytes.starts_with(b"RSID") {
            return Err(Error::NoTune);
        }
        let fixed = bytes.get(..FIRST_HEADER_SIZE).ok_or(Error::Truncated)?;
        let word = |at: usize| u16::from_be_bytes([fixed[at], fixed[at + 1]]);
        let text = |at: usize| {
            let used = fixed[at..][..32].split(|&byte| byte == 0).next().unwrap_or_default();
            WINDOWS_1252.decode_without_bom_handling(used).0.into_owned()
        };
        let (header, body) = bytes.split_at_checked(word(6).into()).ok_or(Error::Truncated)?;
        let added = |at: usize| header.get(at).copied().unwrap_or(0);
        let (load_address, data) = match (word(8), body) {
            (0, [low, high, data @ ..]) => (u16::from_le_bytes([*low, *high]), data),
            (0, _) => return Err(Error::Truncated),
            given => given,
        };
        Ok(Self {
            needs_real_machine: bytes[0] == b'R',
            version: word(4),
            load_address,
            init: word(0x0A),
            play: word(0x0C),
            songs: word(0x0E),
            start_song: word(0x10),
            speed: u32::from(word(0x12)) << 16 | u32::from(word(0x14)),
            name: text(0x16),
            author: text(0x36),
            released: text(0x56),
            flags: u16::from_be_bytes([added(0x76), added(0x77)]),
            free_page: added(0x78),
            free_pages: added(0x79),
            data: data.to_vec(),
        })
    }
}
