//! The two processors, in terms that serve for both: registers, byte order, code and calls.

use trap15_asm::bank;
use trap15_cpu::disassembly::{Disassembly, Flow, SymbolLookup};
use trap15_cpu::{m68000, mos6510};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Processor {
    M68000,
    Mos6510,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    /// In lower case, as in reports and scripts.
    pub name: &'static str,
    pub bits: u8,
    pub role: RegisterRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterRole {
    Data,
    Address,
    /// The stack pointer in use.
    StackPointer,
    ProgramCounter,
    /// Flags, each with its name and bit number.
    Status(&'static [(&'static str, u8)]),
}

const fn register(name: &'static str, bits: u8, role: RegisterRole) -> Register {
    Register { name, bits, role }
}

const M68000_FLAGS: &[(&str, u8)] =
    &[("T", 15), ("S", 13), ("X", 4), ("N", 3), ("Z", 2), ("V", 1), ("C", 0)];

const M68000_REGISTERS: &[Register] = &[
    register("d0", 32, RegisterRole::Data),
    register("d1", 32, RegisterRole::Data),
    register("d2", 32, RegisterRole::Data),
    register("d3", 32, RegisterRole::Data),
    register("d4", 32, RegisterRole::Data),
    register("d5", 32, RegisterRole::Data),
    register("d6", 32, RegisterRole::Data),
    register("d7", 32, RegisterRole::Data),
    register("a0", 32, RegisterRole::Address),
    register("a1", 32, RegisterRole::Address),
    register("a2", 32, RegisterRole::Address),
    register("a3", 32, RegisterRole::Address),
    register("a4", 32, RegisterRole::Address),
    register("a5", 32, RegisterRole::Address),
    register("a6", 32, RegisterRole::Address),
    register("a7", 32, RegisterRole::StackPointer),
    register("pc", 32, RegisterRole::ProgramCounter),
    register("sr", 16, RegisterRole::Status(M68000_FLAGS)),
    register("usp", 32, RegisterRole::Address),
    register("ssp", 32, RegisterRole::Address),
];

const MOS6510_FLAGS: &[(&str, u8)] = &[("N", 7), ("V", 6), ("D", 3), ("I", 2), ("Z", 1), ("C", 0)];

const MOS6510_REGISTERS: &[Register] = &[
    register("a", 8, RegisterRole::Data),
    register("x", 8, RegisterRole::Data),
    register("y", 8, RegisterRole::Data),
    register("sp", 8, RegisterRole::StackPointer),
    register("pc", 16, RegisterRole::ProgramCounter),
    register("p", 8, RegisterRole::Status(MOS6510_FLAGS)),
];

impl Processor {
    pub fn registers(self) -> &'static [Register] {
        match self {
            Self::M68000 => M68000_REGISTERS,
            Self::Mos6510 => MOS6510_REGISTERS,
        }
    }

    /// The index of the register with this name in any letter case; `sp` is the stack pointer.
    pub fn register_index(self, name: &str) -> Option<usize> {
        self.registers().iter().position(|register| {
            register.name.eq_ignore_ascii_case(name)
                || (register.role == RegisterRole::StackPointer && name.eq_ignore_ascii_case("sp"))
        })
    }

    /// The highest address, which is also the mask of the address bus.
    pub fn last_address(self) -> u32 {
        match self {
            Self::M68000 => 0xFF_FFFF,
            Self::Mos6510 => 0xFFFF,
        }
    }

    /// The bank, if it is a [banked](bank) address.
    pub fn bank_of(self, address: u32) -> Option<u8> {
        bank::bank_of(address).filter(|_| self == Self::Mos6510)
    }

    /// The address as the bus sees it, but with its bank if it has one.
    pub fn wrap(self, address: u32) -> u32 {
        if self.bank_of(address).is_some() { address } else { address & self.last_address() }
    }

    /// The first address of the address space or the bank that holds this one.
    pub fn base_of(self, address: u32) -> u32 {
        self.wrap(address) & !self.last_address()
    }

    /// Whether the processor at `pc` has come to `wanted`, which without a bank stands for any.
    pub fn is_at(self, pc: u32, wanted: u32) -> bool {
        pc == wanted || pc & self.last_address() == wanted
    }

    /// How many hexadecimal digits an address has.
    pub fn address_digits(self) -> usize {
        self.last_address().count_ones() as usize / 4
    }

    /// Instructions start at multiples of this many bytes, and are shown in groups of that size.
    pub fn word_size(self) -> usize {
        match self {
            Self::M68000 => 2,
            Self::Mos6510 => 1,
        }
    }

    /// The most bytes that one instruction can have.
    pub fn longest_instruction(self) -> usize {
        match self {
            Self::M68000 => 10,
            Self::Mos6510 => 3,
        }
    }

    /// The directive for bytes of data, in the notation of [`Self::disassemble`].
    pub fn byte_directive(self) -> &'static str {
        match self {
            Self::M68000 => "dc.b",
            Self::Mos6510 => "!byte",
        }
    }

    /// The characters that so many bytes take in hexadecimal, with a space between words.
    pub fn hex_width(self, bytes: usize) -> usize {
        bytes * 2 + bytes.div_ceil(self.word_size()) - 1
    }

    /// Decodes the instruction that starts `bytes`, which lie at `address`.
    pub fn disassemble(self, address: u32, bytes: &[u8], symbols: SymbolLookup) -> Disassembly {
        match self {
            Self::M68000 => {
                m68000::disassemble(address, bytes, m68000::InstructionSet::WithBitFields, symbols)
            }
            Self::Mos6510 => match self.base_of(address) {
                0 => mos6510::disassemble(bytes, address, symbols),
                // Code in a cartridge sees the labels of its own bank.
                base => mos6510::disassemble(bytes, address, &|target| {
                    symbols(base | target).or_else(|| symbols(target))
                }),
            },
        }
    }

    /// The bytes that a call pushes.
    pub fn return_address_size(self) -> u32 {
        match self {
            Self::M68000 => 4,
            Self::Mos6510 => 2,
        }
    }

    /// How far past the pushed address a return goes. The 6510 pushes that of the call's last byte.
    pub fn return_offset(self) -> u32 {
        match self {
            Self::M68000 => 0,
            Self::Mos6510 => 1,
        }
    }

    /// The address of a call that would return to `address`. `decode` gives the instruction at an
    /// address, unless it is known that none starts there.
    pub fn call_before(
        self,
        address: u32,
        mut decode: impl FnMut(u32) -> Option<Disassembly>,
    ) -> Option<u32> {
        let lengths: &[u32] = match self {
            Self::M68000 if address % 2 == 1 => &[],
            Self::M68000 => &[2, 4, 6],
            Self::Mos6510 => &[3],
        };
        lengths.iter().filter_map(|&length| address.checked_sub(length)).find(|&start| {
            decode(start).is_some_and(|found| {
                matches!(found.flow, Flow::Call { .. }) && start + found.length == address
            })
        })
    }

    /// The number that up to four bytes of memory hold, in this processor's byte order.
    pub fn value_of(self, bytes: &[u8]) -> u32 {
        let push = |value: u32, byte: &u8| value << 8 | u32::from(*byte);
        match self {
            Self::M68000 => bytes.iter().fold(0, push),
            Self::Mos6510 => bytes.iter().rev().fold(0, push),
        }
    }

    /// The `size` bytes, at most four, that hold `value` in memory.
    pub fn bytes_of(self, value: u32, size: usize) -> Vec<u8> {
        match self {
            Self::M68000 => value.to_be_bytes()[4 - size..].to_vec(),
            Self::Mos6510 => value.to_le_bytes()[..size].to_vec(),
        }
    }
}
