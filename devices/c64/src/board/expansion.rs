//! The expansion port: where a cartridge shows its ROM, and what it hides.

use std::ops::RangeInclusive;

use trap15_asm::bank;
use trap15_asm::format::crt::{Mode, WINDOW};
use trap15_machine::{Access, Banks, Watch};

use super::{Board, marks};

/// In Ultimax mode only the first 4 KB of the RAM and the chips are left.
const HIDDEN_BY_ULTIMAX: &[RangeInclusive<u16>] = &[0x1000..=0xCFFF, 0xE000..=0xFFFF];

/// Where a cartridge in this mode may answer in place of the C64's own memory.
fn overlaid(mode: Mode) -> &'static [RangeInclusive<u16>] {
    match mode {
        Mode::Off => &[],
        Mode::Rom8K => &[0x8000..=0x9FFF],
        Mode::Rom16K => &[0x8000..=0xBFFF],
        Mode::Ultimax => HIDDEN_BY_ULTIMAX,
    }
}

impl Board {
    pub fn cartridge_mode(&self) -> Mode {
        self.chips.cartridge.as_ref().map_or(Mode::Off, |cartridge| cartridge.mode)
    }

    /// Brings the marks into line with the cartridge's mode.
    pub(super) fn mark_cartridge(&mut self) {
        let (old, new) = (self.marked_mode, self.cartridge_mode());
        if old != new {
            overlaid(old).iter().for_each(|it| self.marks.clear(it.clone(), marks::OVERLAID));
            overlaid(new).iter().for_each(|it| self.marks.set(it.clone(), marks::OVERLAID));
            self.marked_mode = new;
        }
    }

    #[inline]
    pub fn banks(&self) -> Banks {
        self.chips.cartridge.as_ref().map_or_else(Banks::default, |cartridge| Banks {
            count: cartridge.banks() as u16,
            selected: cartridge.bank,
            windows: self.cartridge_windows,
        })
    }

    /// The address with its bank, if the processor sees the cartridge's ROM there.
    #[inline]
    pub fn banked(&self, address: u16) -> u32 {
        self.banks().resolve(address.into())
    }

    #[inline]
    pub fn is_cartridge(&self, address: u16) -> bool {
        self.cartridge_windows >> (usize::from(address) / WINDOW) & 1 != 0
    }

    /// Whether nothing at all answers at an address with the mark `OVERLAID`.
    #[inline]
    pub(super) fn is_open(&self, address: u16) -> bool {
        self.marked_mode == Mode::Ultimax && address > 1 && !self.is_cartridge(address)
    }

    pub(super) fn write_cartridge_io(&mut self, address: u16, value: u8, cycle: u64) {
        if self.chips.cartridge.is_none() {
            return;
        }
        // In Ultimax mode the VIC-II sees the bank too.
        self.run_vic(cycle + 1, value);
        self.chips.cartridge.iter_mut().for_each(|it| it.write_io(address, value));
        if self.cartridge_mode() != self.marked_mode {
            self.map_memory();
            self.deadline = 0;
        }
    }

    /// A write in Ultimax mode to where the RAM is hidden.
    pub(super) fn write_hidden(&mut self, address: u16, value: u8, cycle: u64) {
        if self.is_cartridge(address) {
            self.run_vic(cycle + 1, value);
            self.chips.cartridge.iter_mut().for_each(|it| it.write_rom(address, value, cycle));
        }
    }

    /// The byte of the cartridge's ROM at a banked address, whatever is switched in.
    pub fn rom_byte(&mut self, address: u32) -> Option<&mut u8> {
        let cartridge = self.chips.cartridge.as_mut()?;
        let offset = cartridge.rom_offset(bank::bank_of(address)?, address as u16)?;
        Some(&mut cartridge.rom[offset])
    }

    /// The marks of watches know no banks. This gives the address under which an access to a marked
    /// place is watched, if it is.
    pub(super) fn watched_as(&self, address: u16, access: Access) -> Option<u32> {
        let covers = |address: &u32| {
            self.observer.watches.iter().any(|watch| match watch {
                Watch::Memory { addresses, access: watched } => {
                    *watched == access && addresses.contains(address)
                }
                Watch::DisplayWrite(write) => write.address == *address,
                Watch::Pixel { .. } => false,
            })
        };
        match self.chips.cartridge {
            None => Some(address.into()),
            Some(_) => [address.into(), self.banked(address)].into_iter().find(covers),
        }
    }
}
