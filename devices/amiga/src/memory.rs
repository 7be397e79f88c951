//! RAM and ROM, and what answers at each address.

use std::ops::Range;

use crate::config::Config;

pub const FAST_START: u32 = 0x20_0000;
pub const SLOW_START: u32 = 0xC0_0000;
pub const EXTENDED_ROM_START: u32 = 0xE0_0000;
pub const ROM_START: u32 = 0xF8_0000;
pub const CUSTOM_START: u32 = 0xDF_F000;
pub const ADDRESS_MASK: u32 = 0xFF_FFFF;

const BANK_SIZE: usize = 0x1_0000;

/// What answers in a 64 KB bank of the address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// Chip or slow RAM, which the processor shares with DMA.
    SharedRam,
    FastRam,
    Rom,
    Custom,
    Cia,
    Expansion,
    Nothing,
}

#[derive(Clone, Copy)]
struct Bank {
    device: Device,
    /// Where the bank starts in [`AmigaMemory::bytes`].
    offset: u32,
}

pub struct AmigaMemory {
    /// Chip, slow and fast RAM, then the ROM and the extended ROM.
    bytes: Vec<u8>,
    banks: [Bank; 256],
    chip: Range<usize>,
    slow: Range<usize>,
    fast: Range<usize>,
    rom: Range<usize>,
    extended_rom: Range<usize>,
    /// The address lines that Agnus drives.
    dma_mask: usize,
}

impl AmigaMemory {
    /// Each ROM is padded to a power of two, and repeats through its 512 KB.
    pub fn new(config: &Config, rom: &[u8], extended_rom: &[u8]) -> Self {
        let mut bytes = Vec::new();
        let mut append = |content: &[u8], size: usize| {
            let start = bytes.len();
            bytes.extend_from_slice(content);
            bytes.resize(start + size, 0);
            start..start + size
        };
        let [chip, slow, fast] = [config.chip_kb, config.slow_kb, config.fast_kb]
            .map(|kb| append(&[], kb as usize * 1024));
        let [rom, extended_rom] = [rom, extended_rom].map(|image| {
            let banks = image.len().div_ceil(BANK_SIZE);
            append(image, if banks == 0 { 0 } else { banks.next_power_of_two() * BANK_SIZE })
        });
        let banks = [Bank { device: Device::Nothing, offset: 0 }; 256];
        let dma_mask = chip.len() - 2;
        let mut memory = Self { bytes, banks, chip, slow, fast, rom, extended_rom, dma_mask };
        memory.map_all();
        memory
    }

    fn map_all(&mut self) {
        self.map(0..FAST_START, Device::SharedRam, self.chip.clone());
        let fast_end = FAST_START + self.fast.len() as u32;
        self.map(FAST_START..fast_end, Device::FastRam, self.fast.clone());
        self.map(0xA0_0000..0xC0_0000, Device::Cia, 0..BANK_SIZE);
        // Kickstart sizes slow RAM by looking for where the custom registers show through.
        self.map(SLOW_START..0xDC_0000, Device::Custom, 0..BANK_SIZE);
        let slow_end = SLOW_START + self.slow.len() as u32;
        self.map(SLOW_START..slow_end, Device::SharedRam, self.slow.clone());
        self.map(0xDE_0000..0xE0_0000, Device::Custom, 0..BANK_SIZE);
        let extended = if self.extended_rom.is_empty() { &self.rom } else { &self.extended_rom };
        self.map(EXTENDED_ROM_START..0xE8_0000, Device::Rom, extended.clone());
        self.map(0xE8_0000..0xE9_0000, Device::Expansion, 0..BANK_SIZE);
        self.map(ROM_START..ADDRESS_MASK + 1, Device::Rom, self.rom.clone());
    }

    /// Fills `addresses` with repeats of `content`.
    fn map(&mut self, addresses: Range<u32>, device: Device, content: Range<usize>) {
        let banks = addresses.start as usize / BANK_SIZE..addresses.end as usize / BANK_SIZE;
        for (bank, offset) in self.banks[banks].iter_mut().zip(content.step_by(BANK_SIZE).cycle()) {
            *bank = Bank { device, offset: offset as u32 };
        }
    }

    /// Puts the ROM at address 0, where the processor finds its reset vectors, or takes it away.
    pub(crate) fn set_overlay(&mut self, overlay: bool) {
        let (device, content) =
            if overlay { (Device::Rom, &self.rom) } else { (Device::SharedRam, &self.chip) };
        self.map(0..0x8_0000, device, content.clone());
    }

    /// The device at `address`, and for RAM and ROM the address's place in [`Self::bytes`].
    #[inline]
    pub(crate) fn locate(&self, address: u32) -> (Device, usize) {
        let bank = self.banks[usize::from((address >> 16) as u8)];
        (bank.device, bank.offset as usize + usize::from(address as u16))
    }

    #[inline]
    pub(crate) fn word_at(&self, place: usize) -> u16 {
        u16::from_be_bytes(self.bytes[place..place + 2].try_into().expect("two bytes"))
    }

    #[inline]
    pub(crate) fn set_word_at(&mut self, place: usize, value: u16) {
        self.bytes[place..place + 2].copy_from_slice(&value.to_be_bytes());
    }

    /// The place in chip RAM that a DMA pointer names.
    #[inline]
    pub(crate) fn dma_place(&self, pointer: u32) -> usize {
        pointer as usize & self.dma_mask
    }

    #[inline]
    pub(crate) fn dma_read(&self, pointer: u32) -> u16 {
        self.word_at(self.dma_place(pointer))
    }

    /// All RAM, for a snapshot.
    pub(crate) fn ram(&self) -> &[u8] {
        &self.bytes[..self.fast.end]
    }

    pub(crate) fn ram_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.fast.end]
    }

    /// Takes as much of `image` as the present ROM has room for.
    pub(crate) fn replace_rom(&mut self, image: &[u8]) {
        self.bytes[self.rom.clone()].iter_mut().zip(image).for_each(|(old, new)| *old = *new);
    }

    pub fn chip_addresses(&self) -> Range<u32> {
        0..self.chip.len() as u32
    }

    pub fn slow_addresses(&self) -> Range<u32> {
        SLOW_START..SLOW_START + self.slow.len() as u32
    }

    pub fn fast_addresses(&self) -> Range<u32> {
        FAST_START..FAST_START + self.fast.len() as u32
    }

    /// Reads RAM or ROM outside of time. Anything else reads as 0.
    pub fn byte(&self, address: u32) -> u8 {
        match self.locate(address) {
            (Device::SharedRam | Device::FastRam | Device::Rom, place) => self.bytes[place],
            _ => 0,
        }
    }

    pub fn word(&self, address: u32) -> u16 {
        u16::from_be_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }

    pub fn long(&self, address: u32) -> u32 {
        u32::from(self.word(address)) << 16 | u32::from(self.word(address.wrapping_add(2)))
    }

    /// Writes RAM outside of time. Bytes that fall on anything else are dropped.
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        for (offset, &byte) in (0..).zip(bytes) {
            if let (Device::SharedRam | Device::FastRam, place) =
                self.locate(address.wrapping_add(offset))
            {
                self.bytes[place] = byte;
            }
        }
    }
}
