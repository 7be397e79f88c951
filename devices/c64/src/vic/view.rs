//! Memory as the VIC-II sees it.

pub const BANK_SIZE: u16 = 0x4000;
/// Read whenever the chip has nothing else to read.
pub const IDLE_ADDRESS: u16 = 0x3FFF;

/// Where the chip sees 4 KB of ROM: the address lines that decide, and their value.
#[derive(Clone, Copy)]
pub struct FontPlace(u16, u16);

impl FontPlace {
    /// At $1000 in banks 0 and 2.
    pub const USUAL: Self = Self(0x7000, 0x1000);
    /// At $3000 in every bank.
    pub const ULTIMAX: Self = Self(0x3000, 0x3000);
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub ram: &'a [u8; 0x10000],
    pub font: &'a [u8; 0x1000],
    pub font_place: FontPlace,
    pub colours: &'a [u8; 0x400],
    /// The first address of the 16 KB that CIA 2 selects.
    pub bank: u16,
    /// What the processor has on the data bus. The chip reads it when it starts a bad line late.
    pub processor_byte: u8,
}

impl View<'_> {
    #[inline]
    pub fn is_font(&self, address: u16) -> bool {
        (self.bank | address) & self.font_place.0 == self.font_place.1
    }

    #[inline]
    pub fn byte(&self, address: u16) -> u8 {
        if self.is_font(address) {
            self.font[usize::from(address & 0xFFF)]
        } else {
            self.ram[usize::from(self.bank | address)]
        }
    }
}
