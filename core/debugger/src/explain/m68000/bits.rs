//! Shifts, single bits and bit fields.

use trap15_cpu::m68000::form::{Bit, BitField, Shift};

use super::Instruction;
use super::operands::register_name;
use crate::Radix;
use crate::explain::words::{self, count, hex, number, signed};

impl Instruction<'_, '_> {
    pub(super) fn shift(&mut self, shift: Shift) -> String {
        use Shift::*;
        let (places, bits) = (self.read_source() % 64, self.bits);
        let (old, new) = (self.read_destination(), self.result());
        let is_left =
            matches!(shift, ArithmeticLeft | LogicalLeft | RotateExtendedLeft | RotateLeft);
        let (verb, entering) = match shift {
            ArithmeticRight => ("Shifts", "Copies of the sign bit come in"),
            ArithmeticLeft | LogicalLeft | LogicalRight => ("Shifts", "Zeros come in"),
            RotateLeft | RotateRight => ("Rotates", "What leaves one end comes in at the other"),
            RotateExtendedLeft | RotateExtendedRight => {
                ("Rotates", "The bits go round through the X flag")
            }
        };
        let [before, after] = [old, new].map(|it| Radix::Binary.format(it, bits));
        self.context.detail(format!("{entering}: %{before} becomes %{after}."));
        self.logic_flags("the result", new, bits);
        self.shift_flags(shift, old, places);
        let [old, new] = [old, new].map(|it| match shift {
            ArithmeticLeft | ArithmeticRight => signed(it, bits).to_string(),
            LogicalLeft | LogicalRight => words::integer(it.into()),
            _ => hex(it, bits),
        });
        let (name, direction) = (&self.destination.name, if is_left { "left" } else { "right" });
        format!("{verb} {name} {direction} by {}: {old} becomes {new}", count(places, "bit"))
    }

    fn shift_flags(&mut self, shift: Shift, old: u32, places: u32) {
        let carries: &[_] = if matches!(shift, Shift::RotateLeft | Shift::RotateRight) {
            &["C"]
        } else {
            &["X", "C"]
        };
        let is_through_extend =
            matches!(shift, Shift::RotateExtendedLeft | Shift::RotateExtendedRight);
        match places {
            0 if is_through_extend => {
                self.context.take_flags(&["C"], "with a count of 0, it is a copy of X")
            }
            0 => self.context.set_flags(&["C"], false, "the count is 0"),
            _ => {
                let last = self.context.after[crate::code::M68000_SR] & 1;
                self.context.take_flags(carries, &format!("the last bit to leave is {last}"));
            }
        }
        if shift == Shift::ArithmeticLeft {
            let exact = i128::from(signed(old, self.bits)) << places;
            let overflows = exact != i128::from(signed(exact as u32, self.bits));
            let why =
                if overflows { "the sign changes on the way" } else { "the sign never changes" };
            self.context.set_flags(&["V"], overflows, why);
        }
    }

    pub(super) fn bit(&mut self, operation: Bit) -> String {
        let (asked, bits) = (self.read_source(), self.destination.bits);
        let (bit, old) = (asked % u32::from(bits), self.read_destination());
        if bit != asked {
            self.context.detail(format!("It has {bits} bits, so bit {asked} means bit {bit}."));
        }
        let state = old >> bit & 1;
        self.context.set_flags(&["Z"], state == 0, &format!("bit {bit} was {state}"));
        let name = self.destination.name.clone();
        let verb = match operation {
            Bit::Test => {
                return format!(
                    "Tests bit {bit} of {name}, which is {}: the bit is {state}",
                    hex(old, bits)
                );
            }
            Bit::Change => "Inverts",
            Bit::Clear => "Clears",
            Bit::Set => "Sets",
        };
        format!(
            "{verb} bit {bit} of {name}: {} becomes {}",
            hex(old, bits),
            hex(self.result(), bits)
        )
    }

    pub(super) fn test_and_set(&mut self) -> String {
        let old = self.read_destination();
        self.logic_flags("the old byte", old, 8);
        let name = &self.destination.name;
        format!("Tests {name} and sets its top bit: {} becomes {}", hex(old, 8), hex(old | 0x80, 8))
    }

    pub(super) fn bit_field(&mut self, operation: BitField) -> String {
        let (word, before) = (u32::from(self.words[1]), &self.context.before);
        let part = |part: u32| if part & 0x20 == 0 { part & 31 } else { before[part as usize & 7] };
        let (offset, width) = (part(word >> 6).cast_signed(), part(word).wrapping_sub(1) % 32 + 1);
        let field =
            format!("the {} at offset {offset} of {}", count(width, "bit"), self.destination.name);
        let register = word as usize >> 12 & 7;
        let (name, value) = (register_name(register), number(self.context.after[register], 32));
        self.context.take_flags(&["N"], "it is the top bit of the field");
        self.context.take_flags(&["Z"], "it tells whether the field is 0");
        self.context.set_flags(&["V", "C"], false, super::ALWAYS);
        match operation {
            BitField::Test => format!("Tests {field}"),
            BitField::Change => format!("Inverts {field}"),
            BitField::Clear => format!("Clears {field}"),
            BitField::Set => format!("Sets {field}"),
            BitField::Insert => format!("Copies the low bits of {name} to {field}"),
            BitField::ExtractUnsigned | BitField::ExtractSigned => {
                format!("Copies {field} to {name}, which becomes {value}")
            }
            BitField::FindFirstOne => {
                format!("Looks for the first 1 in {field}: {name} becomes {value}")
            }
        }
    }
}
