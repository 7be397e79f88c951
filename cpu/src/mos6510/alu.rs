//! Arithmetic and its flags, including what the NMOS chip makes of decimal mode.

use super::{Cpu, Mnemonic};

impl Cpu {
    /// Sets N and Z from `value`, and passes it on.
    #[inline(always)]
    pub(super) fn tested(&mut self, value: u8) -> u8 {
        self.zero = value == 0;
        self.negative = value & 0x80 != 0;
        value
    }

    #[inline(always)]
    pub(super) fn compare(&mut self, register: u8, value: u8) -> u8 {
        self.carry = register >= value;
        self.tested(register.wrapping_sub(value))
    }

    /// The shift, rotation or count that `operation` stands for.
    #[inline(always)]
    pub(super) fn modified(&mut self, operation: Mnemonic, value: u8) -> u8 {
        let carry = u8::from(self.carry);
        let result;
        (result, self.carry) = match operation {
            Mnemonic::Asl => (value << 1, value & 0x80 != 0),
            Mnemonic::Rol => (value << 1 | carry, value & 0x80 != 0),
            Mnemonic::Lsr => (value >> 1, value & 1 != 0),
            Mnemonic::Ror => (value >> 1 | carry << 7, value & 1 != 0),
            Mnemonic::Inc => (value.wrapping_add(1), self.carry),
            _ => (value.wrapping_sub(1), self.carry),
        };
        self.tested(result)
    }

    #[inline(always)]
    fn binary_sum(&mut self, value: u8) -> u8 {
        let sum = u16::from(self.a) + u16::from(value) + u16::from(self.carry);
        self.carry = sum > 0xFF;
        self.overflow = !(self.a ^ value) & (self.a ^ sum as u8) & 0x80 != 0;
        self.tested(sum as u8)
    }

    /// In decimal mode Z comes from the binary sum, and N and V from the half-corrected one.
    #[inline(always)]
    pub(super) fn add(&mut self, value: u8) {
        let carry = u8::from(self.carry);
        let binary = self.binary_sum(value);
        if !self.decimal {
            self.a = binary;
            return;
        }
        let low = (self.a & 0x0F) + (value & 0x0F) + carry;
        let low = if low > 9 { ((low + 6) & 0x0F) + 0x10 } else { low };
        let sum = u16::from(self.a & 0xF0) + u16::from(value & 0xF0) + u16::from(low);
        self.negative = sum & 0x80 != 0;
        self.overflow = !(self.a ^ value) & (self.a ^ sum as u8) & 0x80 != 0;
        self.carry = sum >= 0xA0;
        self.a = (if self.carry { sum + 0x60 } else { sum }) as u8;
    }

    /// In decimal mode every flag comes from the binary difference.
    #[inline(always)]
    pub(super) fn subtract(&mut self, value: u8) {
        let borrow = i16::from(!self.carry);
        let binary = self.binary_sum(!value);
        if !self.decimal {
            self.a = binary;
            return;
        }
        let low = i16::from(self.a & 0x0F) - i16::from(value & 0x0F) - borrow;
        let low = if low < 0 { ((low - 6) & 0x0F) - 0x10 } else { low };
        let difference = i16::from(self.a & 0xF0) - i16::from(value & 0xF0) + low;
        self.a = (if difference < 0 { difference - 0x60 } else { difference }) as u8;
    }

    /// ARR, whose result passes through the adder and so through its decimal correction.
    #[inline]
    pub(super) fn and_rotate(&mut self, value: u8) {
        let masked = self.a & value;
        self.a = self.modified(Mnemonic::Ror, masked);
        self.overflow = (masked ^ self.a) & 0x40 != 0;
        self.carry = masked & 0x80 != 0;
        if self.decimal {
            let needs_correction = |digit: u8| digit + (digit & 1) > 5;
            if needs_correction(masked & 0x0F) {
                self.a = self.a & 0xF0 | self.a.wrapping_add(6) & 0x0F;
            }
            self.carry = needs_correction(masked >> 4);
            if self.carry {
                self.a = self.a.wrapping_add(0x60);
            }
        }
    }
}
