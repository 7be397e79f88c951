//! Which bank of a cartridge the processor sees, and where.

use trap15_asm::bank::{bank_of, banked};
use trap15_asm::format::crt::WINDOW;

/// The default is that of a machine without banks, on which every address stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Banks {
    pub count: u16,
    pub selected: u8,
    /// A bit for each 8 KB of the address space in which that bank is switched in.
    pub windows: u8,
}

impl Banks {
    /// The [banked](trap15_asm::bank) address of what the processor sees at a plain one.
    #[inline]
    pub fn resolve(self, address: u32) -> u32 {
        match u16::try_from(address) {
            Ok(plain) if self.windows >> (usize::from(plain) / WINDOW) & 1 != 0 => {
                banked(self.selected, plain)
            }
            _ => address,
        }
    }

    /// What the instruction at `from` means by the plain address `target`. Code in a bank that is
    /// switched out still means that bank.
    pub fn reached_from(self, from: u32, target: u32) -> u32 {
        let Some(bank) = bank_of(from).filter(|_| self.count > 0) else {
            return self.resolve(target);
        };
        let own_window = 1 << (usize::from(from as u16) / WINDOW);
        Self { selected: bank, windows: self.windows | own_window, ..self }.resolve(target)
    }
}
