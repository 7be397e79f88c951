//! The MOS 6510: an NMOS 6502 with an I/O port.

mod opcode;

pub use opcode::{Mnemonic, Mode, OPCODES, Opcode, encode};
