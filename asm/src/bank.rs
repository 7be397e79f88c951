//! Addresses in a cartridge, where the 6510's 16 bits do not say which byte is meant.
//!
//! A *banked* address has the bank in bits 16 to 23, and bit 24 set. It travels as a `u32` like any
//! other, so lines, labels and breakpoints need no second kind. A plain address means whatever the
//! processor sees there.

const BANKED: u32 = 1 << 24;

pub fn banked(bank: u8, address: u16) -> u32 {
    BANKED | u32::from(bank) << 16 | u32::from(address)
}

pub fn bank_of(address: u32) -> Option<u8> {
    (address >> 24 == BANKED >> 24).then_some((address >> 16) as u8)
}

/// Reads a banked address as it is shown, such as `03:8000`, with or without a `$` before each part.
pub fn parse(text: &str) -> Option<u32> {
    fn digits(part: &str) -> &str {
        part.strip_prefix('$').unwrap_or(part)
    }
    let (bank, address) = text.split_once(':')?;
    let bank = u8::from_str_radix(digits(bank), 16).ok()?;
    Some(banked(bank, u16::from_str_radix(digits(address), 16).ok()?))
}
