//! A cartridge in the expansion port: its registers, which choose a bank and a memory map.
//!
//! EasyFlash follows Thomas Giesel's Programmer's Guide, with its boot switch on.

mod flash;

use serde::{Deserialize, Serialize};
use trap15_asm::format::crt::{self, ERASED, Hardware, Mode, WINDOW};

use flash::{Effect, Flash};

/// The first page of the expansion port's addresses has the registers, and the second the RAM.
const RAM_PAGE: u16 = 0xDF00;
/// In Magic Desk's register.
const SWITCHES_OFF: u8 = 0x80;
/// The address line that tells EasyFlash's control register from its bank register.
const CONTROL: u16 = 0x02;
// Bits of the control register.
const GAME: u8 = 0x01;
const EXROM: u8 = 0x02;
const OVERRIDES_BOOT_SWITCH: u8 = 0x04;
const LED: u8 = 0x80;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cartridge {
    pub hardware: Hardware,
    pub name: String,
    pub mode: Mode,
    pub bank: u8,
    pub is_led_on: bool,
    /// Only EasyFlash has these.
    #[serde(with = "serde_bytes")]
    ram: [u8; 0x100],
    flash: [Flash; 2],
    /// Laid out as in [`crt::Cartridge`]. A snapshot keeps it as a region.
    #[serde(skip)]
    pub rom: Vec<u8>,
}

/// 0 for EasyFlash's ROML chip, and 1 for its ROMH chip.
fn chip_at(address: u16) -> usize {
    usize::from(address) / WINDOW % 2
}

impl Cartridge {
    pub fn new(crt::Cartridge { hardware, mode, name, mut rom }: crt::Cartridge) -> Self {
        // A smaller board leaves the register's upper bits unconnected.
        let size = match hardware {
            Hardware::EasyFlash => hardware.most_banks() * hardware.bank_size(),
            _ => rom.len().next_power_of_two(),
        };
        rom.resize(size, ERASED);
        let (ram, flash) = ([ERASED; 0x100], Default::default());
        Self { hardware, name, mode, bank: 0, is_led_on: false, ram, flash, rom }
    }

    /// Whether a state from a file is one that a cartridge can be in.
    pub fn is_valid(&self) -> bool {
        self.rom.len().is_power_of_two()
            && (1..=self.hardware.most_banks()).contains(&self.banks())
            && usize::from(self.bank) < self.banks()
            && match self.hardware {
                Hardware::Plain => true,
                Hardware::Ocean => matches!(self.mode, Mode::Rom8K | Mode::Rom16K),
                Hardware::MagicDesk => matches!(self.mode, Mode::Rom8K | Mode::Off),
                Hardware::EasyFlash => self.banks() == self.hardware.most_banks(),
            }
    }

    pub fn banks(&self) -> usize {
        self.rom.len() / self.hardware.bank_size()
    }

    /// The CRT file, with what has been written to the flash.
    pub fn file(&self) -> Vec<u8> {
        let Self { hardware, mode, .. } = *self;
        let cartridge = crt::Cartridge::new(hardware, mode, self.rom.clone());
        cartridge
            .map(|it| crt::Cartridge { name: self.name.clone(), ..it }.write())
            .unwrap_or_default()
    }

    /// The offset in [`Self::rom`] of what a bank has at an address, if it has anything there.
    pub fn rom_offset(&self, bank: u8, address: u16) -> Option<usize> {
        self.hardware.rom_offset(bank, address).filter(|&offset| offset < self.rom.len())
    }

    /// What a read in `cycle` gives, at an address where the ROM is switched in.
    #[inline]
    pub fn peek_rom(&self, address: u16, cycle: u64) -> u8 {
        let stored = || self.rom_offset(self.bank, address).map_or(ERASED, |at| self.rom[at]);
        self.flash[chip_at(address)].answer(address, cycle).unwrap_or_else(stored)
    }

    /// What a read does besides giving a value.
    #[inline]
    pub fn touch_rom(&mut self, address: u16) {
        self.flash[chip_at(address)].touch();
    }

    /// The last 4 KB of ROMH, which the VIC-II sees in Ultimax mode.
    pub fn patterns(&self) -> Option<&[u8; 0x1000]> {
        let offset = self.rom_offset(self.bank, 0xF000).filter(|_| self.mode == Mode::Ultimax)?;
        self.rom[offset..].first_chunk()
    }

    /// A write that reaches the ROM's chips, as it does only in Ultimax mode.
    pub fn write_rom(&mut self, address: u16, value: u8, cycle: u64) {
        let offset = self.rom_offset(self.bank, address);
        let Some(offset) = offset.filter(|_| self.hardware == Hardware::EasyFlash) else { return };
        let chip = chip_at(address);
        let banks = match self.flash[chip].write(address, value, self.rom[offset], cycle) {
            None => return,
            Some(Effect::Program) => return self.rom[offset] &= value,
            Some(Effect::EraseChip) => 0..self.banks(),
            Some(Effect::EraseSector) => {
                let per_sector = flash::SECTOR_SIZE / WINDOW;
                let first = usize::from(self.bank) / per_sector * per_sector;
                first..first + per_sector
            }
        };
        for bank in banks {
            self.rom[(2 * bank + chip) * WINDOW..][..WINDOW].fill(ERASED);
        }
    }

    /// The registers cannot be read, so only the RAM answers.
    pub fn peek_io(&self, address: u16) -> Option<u8> {
        (self.hardware == Hardware::EasyFlash && address >= RAM_PAGE)
            .then(|| self.ram[usize::from(address - RAM_PAGE)])
    }

    pub fn write_io(&mut self, address: u16, value: u8) {
        match self.hardware {
            Hardware::EasyFlash if address >= RAM_PAGE => {
                self.ram[usize::from(address - RAM_PAGE)] = value;
            }
            _ if address >= RAM_PAGE => {}
            Hardware::EasyFlash if address & CONTROL != 0 => {
                let game = value & GAME != 0 || value & OVERRIDES_BOOT_SWITCH == 0;
                self.mode = Mode::of_lines(value & EXROM != 0, game);
                self.is_led_on = value & LED != 0;
            }
            hardware => {
                self.bank = value & (self.banks() - 1) as u8;
                if hardware == Hardware::MagicDesk {
                    self.mode = if value & SWITCHES_OFF != 0 { Mode::Off } else { Mode::Rom8K };
                }
            }
        }
    }

    /// What each of EasyFlash's chips is doing.
    pub fn flash_activity(&self, cycle: u64) -> Option<[&'static str; 2]> {
        (self.hardware == Hardware::EasyFlash)
            .then(|| self.flash.each_ref().map(|chip| chip.activity(cycle)))
    }
}
