//! Where every KERNAL keeps what the services need, and the numbers of its devices.

pub const IRQ_VECTOR: u16 = 0x0314;
pub const NMI_VECTOR: u16 = 0x0318;
/// Where SYS takes A, X and Y from.
pub const SYS_REGISTERS: [u16; 3] = [0x030C, 0x030D, 0x030E];
pub const SYS_TARGET: u16 = 0x14;
pub const BASIC_POSITION: u16 = 0x7A;
pub const INPUT_DEVICE: u16 = 0x99;
pub const OUTPUT_DEVICE: u16 = 0x9A;
pub const KEY_COUNT: u16 = 0xC6;
pub const CURSOR_OFF: u16 = 0xCC;
pub const CURSOR_LINE: u16 = 0xD1;
pub const KEY_BUFFER: u16 = 0x0277;

pub const KEYBOARD: u8 = 0;
pub const SCREEN: u8 = 3;
