//! The Autoconfig record at $E80000, through which a ROM finds the fast RAM.
//!
//! The RAM is always at $200000, which is where every ROM puts the first memory board.

const MEMORY_BOARD_FOR_THE_FREE_LIST: u8 = 0xE0;
const WANTS_THE_8_MB_SPACE: u8 = 0x80;
/// The number set aside for prototypes.
const MANUFACTURER: u16 = 2011;

const BASE_ADDRESS: u32 = 0x48;
const SHUT_UP: u32 = 0x4C;

/// Each byte of the record is read as two nibbles, and all but the first are inverted.
pub fn read(fast_kb: u32, address: u32) -> u16 {
    let size = (fast_kb / 32).trailing_zeros() as u8 % 8;
    let [maker_high, maker_low] = MANUFACTURER.to_be_bytes();
    let record = [1, WANTS_THE_8_MB_SPACE, 0, maker_high, maker_low];
    let byte = match (address & 0xFF) as usize / 4 {
        0 => MEMORY_BOARD_FOR_THE_FREE_LIST | size,
        0x10 => 0,
        index => !record.get(index - 1).unwrap_or(&0),
    };
    u16::from(if address & 2 == 0 { byte & 0xF0 } else { byte << 4 }) << 8
}

/// Whether a write here makes the board stop answering at $E80000.
pub fn ends_configuration(address: u32) -> bool {
    matches!(address & 0xFE, BASE_ADDRESS | SHUT_UP)
}
