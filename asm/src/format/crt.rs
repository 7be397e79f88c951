//! C64 cartridges in the CRT format: a header, and a packet for each ROM chip or bank.

use std::ops::Range;

use encoding_rs::WINDOWS_1252;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{Segment, bank};

pub const SIGNATURE: &[u8; 16] = b"C64 CARTRIDGE   ";
pub const HEADER_SIZE: usize = 0x40;
const NAME: Range<usize> = 0x20..HEADER_SIZE;
const PACKET_SIGNATURE: &[u8; 4] = b"CHIP";
const PACKET_HEADER_SIZE: usize = 0x10;

/// The size of each of the places where a cartridge can show its ROM.
pub const WINDOW: usize = 0x2000;
pub const ROML: u16 = 0x8000;
pub const ROMH: u16 = 0xA000;
pub const ULTIMAX_ROMH: u16 = 0xE000;
/// What a ROM holds where nothing has been written.
pub const ERASED: u8 = 0xFF;
/// "CBM80" at `$8004` makes the KERNAL start a cartridge.
const AUTOSTART: &[u8] = b"\xC3\xC2\xCD80";
const AUTOSTART_OFFSET: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hardware {
    /// One bank, and no registers.
    Plain,
    Ocean,
    MagicDesk,
    EasyFlash,
}

/// The memory map that a cartridge asks for with its lines EXROM and GAME.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    Off,
    Rom8K,
    Rom16K,
    Ultimax,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartridge {
    pub hardware: Hardware,
    /// After a reset.
    pub mode: Mode,
    pub name: String,
    /// Whole banks in order, and in each ROML before ROMH.
    pub rom: Vec<u8>,
}

/// Bytes of a file or an image that go into a cartridge's ROM.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    pub source: Range<usize>,
    pub rom_offset: usize,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it does not begin with \"C64 CARTRIDGE\"")]
    NoCartridge,
    #[error("it is cut short")]
    Truncated,
    #[error("it has no CHIP packet at offset ${0:X}, where one should begin")]
    NoPacket(usize),
    #[error(
        "it is a cartridge of hardware type {0}; Trap15 has the plain ones (0), Ocean (5), \
         Magic Desk (19) and EasyFlash (32)"
    )]
    UnknownHardware(u16),
    #[error("its header leaves both EXROM and GAME inactive, so the C64 would never see it")]
    SwitchedOff,
    #[error("it has a bank {bank}, but the last of this type of cartridge is {last}")]
    NoSuchBank { bank: usize, last: usize },
    #[error("{size} bytes at ${address:04X} do not fit in a bank of this type of cartridge")]
    Misplaced { address: u16, size: usize },
}

impl Hardware {
    const ALL: [Self; 4] = [Self::Plain, Self::Ocean, Self::MagicDesk, Self::EasyFlash];

    fn number(self) -> u16 {
        [0, 5, 19, 32][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Plain", "Ocean", "Magic Desk", "EasyFlash"][self as usize]
    }

    pub fn most_banks(self) -> usize {
        [1, 64, 128, 64][self as usize]
    }

    pub fn bank_size(self) -> usize {
        match self {
            Self::Ocean | Self::MagicDesk => WINDOW,
            Self::Plain | Self::EasyFlash => 2 * WINDOW,
        }
    }

    /// Where in the ROM the byte lies that a bank has at an address, if it can show one there.
    /// An Ocean cartridge shows the same 8 KB as ROML and as ROMH.
    pub fn rom_offset(self, bank: u8, address: u16) -> Option<usize> {
        let can_show = match window_of(address) {
            ROML => true,
            ROMH => self != Self::MagicDesk,
            ULTIMAX_ROMH => self.bank_size() > WINDOW,
            _ => false,
        };
        can_show
            .then(|| usize::from(bank) * self.bank_size() + usize::from(address) % self.bank_size())
    }

    /// The mode after a reset, where the hardware leaves no choice.
    fn fixed_mode(self, banks: usize) -> Option<Mode> {
        match self {
            // Only the boards of 512 KB leave BASIC in place.
            Self::Ocean if banks > 32 => Some(Mode::Rom8K),
            Self::Plain | Self::Ocean => None,
            Self::MagicDesk => Some(Mode::Rom8K),
            Self::EasyFlash => Some(Mode::Ultimax),
        }
    }
}

/// The first address of the 8 KB that hold this one.
pub fn window_of(address: u16) -> u16 {
    address & !(WINDOW as u16 - 1)
}

impl Mode {
    /// Each argument says whether that line is active, which is low.
    pub fn of_lines(exrom: bool, game: bool) -> Self {
        match (exrom, game) {
            (false, false) => Self::Off,
            (true, false) => Self::Rom8K,
            (true, true) => Self::Rom16K,
            (false, true) => Self::Ultimax,
        }
    }

    pub fn title(self) -> &'static str {
        ["off", "8 KB", "16 KB", "Ultimax"][self as usize]
    }
}

impl Cartridge {
    /// Pads `rom` to whole banks. The hardware may overrule `mode`.
    pub fn new(hardware: Hardware, mode: Mode, mut rom: Vec<u8>) -> Result<Self, Error> {
        let banks = rom.len().div_ceil(hardware.bank_size()).max(1);
        check_bank(hardware, banks - 1)?;
        rom.resize(banks * hardware.bank_size(), ERASED);
        match hardware.fixed_mode(banks).unwrap_or(mode) {
            Mode::Off => Err(Error::SwitchedOff),
            mode => Ok(Self { hardware, mode, name: String::new(), rom }),
        }
    }

    pub fn read(file: &[u8]) -> Result<Self, Error> {
        Ok(Self::read_with_stretches(file)?.0)
    }

    pub(crate) fn read_with_stretches(file: &[u8]) -> Result<(Self, Vec<Stretch>), Error> {
        if !file.starts_with(SIGNATURE) {
            return Err(Error::NoCartridge);
        }
        let header = file.get(..HEADER_SIZE).ok_or(Error::Truncated)?;
        let number = big_endian(&header[0x16..0x18]) as u16;
        let hardware = Hardware::ALL.into_iter().find(|known| known.number() == number);
        let hardware = hardware.ok_or(Error::UnknownHardware(number))?;

        let (mut rom, mut stretches) = (Vec::new(), Vec::new());
        // Some old tools wrote $20 for the header's length.
        let mut position = big_endian(&header[0x10..0x14]).max(HEADER_SIZE);
        while stretches.is_empty() || !is_padding(file.get(position..).unwrap_or_default()) {
            let (stretch, length) = read_packet(file, position, hardware)?;
            let (data, start) = (&file[stretch.source.clone()], stretch.rom_offset);
            rom.resize(rom.len().max((start + data.len()).next_multiple_of(WINDOW)), ERASED);
            // A chip of 2 or 4 KB ignores the upper address lines, and so repeats.
            let repeats = hardware == Hardware::Plain && [0x800, 0x1000].contains(&data.len());
            if repeats && rom[start / WINDOW * WINDOW..][..WINDOW].iter().all(|&it| it == ERASED) {
                let window = rom[start / WINDOW * WINDOW..][..WINDOW].chunks_mut(data.len());
                window.for_each(|copy| copy.copy_from_slice(data));
            }
            rom[start..][..data.len()].copy_from_slice(data);
            stretches.push(stretch);
            position = position.saturating_add(length);
        }
        let mode = match (hardware, Mode::of_lines(header[0x18] == 0, header[0x19] == 0)) {
            (Hardware::Ocean, Mode::Off | Mode::Ultimax) => Mode::Rom16K,
            (_, mode) => mode,
        };
        let name = header[NAME].split(|&byte| byte == 0).next().unwrap_or_default();
        let name = WINDOWS_1252.decode_without_bom_handling(name).0.into_owned();
        Ok((Self { name, ..Self::new(hardware, mode, rom)? }, stretches))
    }

    pub fn write(&self) -> Vec<u8> {
        let lines = match self.mode {
            Mode::Off => [1, 1],
            Mode::Rom8K => [0, 1],
            Mode::Rom16K => [0, 0],
            Mode::Ultimax => [1, 0],
        };
        let (length, version) = ((HEADER_SIZE as u32).to_be_bytes(), [1, 0]);
        let number = self.hardware.number().to_be_bytes();
        let mut file = [&SIGNATURE[..], &length, &version, &number, &lines].concat();
        file.resize(NAME.start, 0);
        file.extend(WINDOWS_1252.encode(&self.name).0.iter().take(NAME.len()));
        file.resize(HEADER_SIZE, 0);

        let chip_type: u16 = if self.hardware == Hardware::EasyFlash { 2 } else { 0 };
        for (bank, address, data) in self.packets() {
            file.extend(PACKET_SIGNATURE);
            file.extend(((PACKET_HEADER_SIZE + data.len()) as u32).to_be_bytes());
            for word in [chip_type, bank, address, data.len() as u16] {
                file.extend(word.to_be_bytes());
            }
            file.extend(data);
        }
        file
    }

    /// The bank, address and bytes of each, as other emulators and flash tools expect them.
    fn packets(&self) -> Vec<(u16, u16, &[u8])> {
        let windows = (0..).zip(self.rom.chunks(WINDOW));
        match (self.hardware, self.mode) {
            (Hardware::Plain, Mode::Rom8K) => vec![(0, ROML, &self.rom[..WINDOW])],
            (Hardware::Plain, Mode::Ultimax) => windows
                .filter(|(index, data)| *index == 1 || !is_erased(data))
                .map(|(index, data)| (0, if index == 0 { ROML } else { ULTIMAX_ROMH }, data))
                .collect(),
            (Hardware::Plain, _) => vec![(0, ROML, &self.rom)],
            (Hardware::EasyFlash, _) => windows
                .map(|(index, data)| (index / 2, if index % 2 == 0 { ROML } else { ROMH }, data))
                .collect(),
            // The second 128 KB of an Ocean board of 256 KB are a chip of their own.
            (Hardware::Ocean, Mode::Rom16K) => windows
                .map(|(bank, data)| (bank, if bank < 16 { ROML } else { ROMH }, data))
                .collect(),
            _ => windows.map(|(bank, data)| (bank, ROML, data)).collect(),
        }
    }

    pub fn banks(&self) -> usize {
        self.rom.len() / self.hardware.bank_size()
    }

    /// Whether a reset leads into it: by its own vector, by "CBM80", or by taking BASIC's place.
    pub fn starts_itself(&self) -> bool {
        let has_vector = |address| {
            let offset = self.hardware.rom_offset(0, address);
            offset.is_some_and(|offset| !is_erased(&self.rom[offset..][..2]))
        };
        match self.mode {
            Mode::Ultimax => has_vector(0xFFFC),
            Mode::Rom16K if self.hardware == Hardware::Plain && has_vector(ROMH) => true,
            _ => has_autostart(&self.rom),
        }
    }

    /// The banked address at which each 8 KB of the ROM is usually seen.
    pub(crate) fn usual_windows(&self) -> Vec<u32> {
        let address = |offset: usize| {
            let bank = (offset / self.hardware.bank_size()) as u8;
            let address = match offset % self.hardware.bank_size() {
                0 => ROML,
                _ if bank == 0 && self.mode == Mode::Ultimax => ULTIMAX_ROMH,
                _ => ROMH,
            };
            bank::banked(bank, address)
        };
        (0..self.rom.len()).step_by(WINDOW).map(address).collect()
    }

    /// The parts of the ROM that hold anything, at banked addresses.
    pub fn segments(&self) -> Vec<Segment> {
        self.segments_at(&self.usual_windows())
    }

    pub(crate) fn segments_at(&self, windows: &[u32]) -> Vec<Segment> {
        let filled = windows.iter().zip(self.rom.chunks(WINDOW)).filter(|it| !is_erased(it.1));
        filled.map(|(&address, bytes)| Segment { address, bytes: bytes.to_vec() }).collect()
    }
}

pub(crate) fn has_autostart(rom: &[u8]) -> bool {
    rom.get(AUTOSTART_OFFSET..).is_some_and(|rest| rest.starts_with(AUTOSTART))
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn is_erased(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == ERASED)
}

/// Sources that write their own packets often leave something after the last.
fn is_padding(rest: &[u8]) -> bool {
    !rest.starts_with(PACKET_SIGNATURE)
        && (rest.len() < PACKET_HEADER_SIZE || rest.iter().all(|&byte| byte == rest[0]))
}

fn check_bank(hardware: Hardware, bank: usize) -> Result<(), Error> {
    let last = hardware.most_banks() - 1;
    if bank <= last { Ok(()) } else { Err(Error::NoSuchBank { bank, last }) }
}

/// Also gives the packet's length.
fn read_packet(
    file: &[u8],
    position: usize,
    hardware: Hardware,
) -> Result<(Stretch, usize), Error> {
    let header = file.get(position..).and_then(|rest| rest.get(..PACKET_HEADER_SIZE));
    let header = header.ok_or(Error::Truncated)?;
    if !header.starts_with(PACKET_SIGNATURE) {
        return Err(Error::NoPacket(position));
    }
    let [bank, address, size] = [0x0A, 0x0C, 0x0E].map(|at| big_endian(&header[at..at + 2]));
    check_bank(hardware, bank)?;
    let (address, bank_size) = (address as u16, hardware.bank_size());
    let rom_offset = hardware.rom_offset(bank as u8, address);
    let rom_offset = rom_offset.filter(|offset| size > 0 && offset % bank_size + size <= bank_size);
    let rom_offset = rom_offset.ok_or(Error::Misplaced { address, size })?;
    let start = position + PACKET_HEADER_SIZE;
    if file.len() < start + size {
        return Err(Error::Truncated);
    }
    let length = big_endian(&header[4..8]).max(PACKET_HEADER_SIZE + size);
    Ok((Stretch { source: start..start + size, rom_offset }, length))
}
