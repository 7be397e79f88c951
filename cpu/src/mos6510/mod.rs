//! The processor core of the MOS 6510, an NMOS 6502, as described in "64doc" by John West and
//! Marko Mäkelä and "No More Secrets" by groepaz.
//!
//! Every cycle of a 6502 is a bus access, so an instruction is written as its accesses and time is
//! whatever the [`Bus`] makes of them. The I/O port at addresses 0 and 1 belongs to the bus.

mod alu;
mod disassemble;
mod execute;
mod opcode;

use serde::{Deserialize, Serialize};

pub use disassemble::{cycles, disassemble};
pub use opcode::{Mnemonic, Mode, OPCODES, Opcode, encode};

pub const STACK_PAGE: u16 = 0x0100;
pub const NMI_VECTOR: u16 = 0xFFFA;
pub const RESET_VECTOR: u16 = 0xFFFC;
pub const IRQ_VECTOR: u16 = 0xFFFE;

/// Why the processor reads. The chips cannot tell, but a debugger wants to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    Opcode,
    Operand,
    Data,
    /// The value is thrown away.
    Dummy,
}

/// What the processor is wired to. Each read or write is one cycle, unless RDY stretches a read.
pub trait Bus {
    fn read(&mut self, address: u16, purpose: Read) -> u8;

    fn write(&mut self, address: u16, value: u8);

    /// Whether RDY held up the read that has just finished.
    fn was_held(&self) -> bool {
        false
    }

    /// Whether IRQ was active `cycles_ago`, where 1 is the cycle that has just finished.
    fn irq(&mut self, _cycles_ago: u64) -> bool {
        false
    }

    /// Whether NMI had become active by the cycle before the one that has just finished, and has
    /// not been served since.
    fn nmi(&mut self) -> bool {
        false
    }

    /// The processor takes the NMI vector.
    fn serve_nmi(&mut self) {}
}

/// How a [`Cpu::step`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Done,
    /// The instruction is done, and an interrupt has been entered after it.
    Interrupted,
    /// The opcode at the program counter, which has not moved, locks the processor up.
    Jammed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub sp: u8,
    pub pc: u16,
    pub carry: bool,
    pub zero: bool,
    pub interrupts_masked: bool,
    pub decimal: bool,
    pub overflow: bool,
    pub negative: bool,
}

impl Cpu {
    /// The status register, with its unused bit 5 set and the break bit clear.
    pub fn status(&self) -> u8 {
        u8::from(self.carry)
            | u8::from(self.zero) << 1
            | u8::from(self.interrupts_masked) << 2
            | u8::from(self.decimal) << 3
            | 1 << 5
            | u8::from(self.overflow) << 6
            | u8::from(self.negative) << 7
    }

    pub fn set_status(&mut self, status: u8) {
        self.carry = status & 0x01 != 0;
        self.zero = status & 0x02 != 0;
        self.interrupts_masked = status & 0x04 != 0;
        self.decimal = status & 0x08 != 0;
        self.overflow = status & 0x40 != 0;
        self.negative = status & 0x80 != 0;
    }
}
