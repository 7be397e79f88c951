//! C64 tunes in the PSID and RSID formats.

use std::ops::Range;

use encoding_rs::WINDOWS_1252;
use thiserror::Error;

/// Later versions add six bytes.
const FIRST_HEADER_SIZE: usize = 0x76;
const MOST_SONGS: u16 = 256;

// Bits of the flags.
const SIDPLAYER_DATA: u16 = 0x01;
/// In an RSID tune, BASIC. In a PSID tune, the habits of the Amiga's PlaySID.
const BASIC_OR_PLAYSID: u16 = 0x02;
const FOR_PAL: u16 = 0x04;
const FOR_NTSC: u16 = 0x08;
const FOR_6581: u16 = 0x10;
const FOR_8580: u16 = 0x20;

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
    /// How many SID chips it plays on.
    pub sids: u8,
    /// Without a load address.
    pub data: Vec<u8>,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it does not begin with PSID or RSID")]
    NoTune,
    #[error("its end is missing")]
    Truncated,
    #[error("its data would begin inside its header")]
    DataInHeader,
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
        if header.len() < FIRST_HEADER_SIZE {
            return Err(Error::DataInHeader);
        }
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
            // Versions 3 and 4 each add the address of one more.
            sids: 1
                + u8::from(word(4) >= 3 && added(0x7A) != 0)
                + u8::from(word(4) >= 4 && added(0x7B) != 0),
            data: data.to_vec(),
        })
    }

    /// Where its data goes. In a damaged file, that may be past the end of memory.
    pub fn addresses(&self) -> Range<usize> {
        self.load_address.into()..usize::from(self.load_address) + self.data.len()
    }

    pub fn init_address(&self) -> u16 {
        if self.init == 0 { self.load_address } else { self.init }
    }

    pub fn song_count(&self) -> u16 {
        self.songs.clamp(1, MOST_SONGS)
    }

    /// Counted from 1.
    pub fn first_song(&self) -> u16 {
        Some(self.start_song).filter(|song| (1..=self.song_count()).contains(song)).unwrap_or(1)
    }

    /// For a song counted from 0. Past the 32nd, PlaySID starts the bits again, and other players
    /// keep the last.
    pub fn is_paced_by_timer(&self, song: u8) -> bool {
        let repeats = self.version < 2 || self.flags & BASIC_OR_PLAYSID != 0;
        self.speed >> if repeats { song % 32 } else { song.min(31) } & 1 != 0
    }

    pub fn is_sidplayer_data(&self) -> bool {
        self.flags & SIDPLAYER_DATA != 0
    }

    pub fn is_basic(&self) -> bool {
        self.needs_real_machine && self.flags & BASIC_OR_PLAYSID != 0
    }

    /// Whether it names NTSC alone.
    pub fn is_for_ntsc(&self) -> bool {
        self.flags & (FOR_PAL | FOR_NTSC) == FOR_NTSC
    }

    /// Whether it names the 8580 alone.
    pub fn is_for_8580(&self) -> bool {
        self.flags & (FOR_6581 | FOR_8580) == FOR_8580
    }
}
