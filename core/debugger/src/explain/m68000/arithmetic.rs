//! Sums, comparisons and logic.

use trap15_cpu::m68000::form::{Binary, Extended, Signedness, Unary};

use super::operands::register_name;
use super::{Instruction, SP};
use crate::explain::words::{self, Sum, hex, integer, number, signed};

const UNDEFINED: &str = "this instruction leaves it with no meaning";

impl Instruction<'_, '_> {
    /// The destination and the source. A word is widened to meet an address register.
    fn both(&mut self) -> (u32, u32, u8) {
        let (source, bits) = (self.read_source(), self.destination.bits);
        (self.read_destination(), signed(source, self.source.bits) as u32 & words::mask(bits), bits)
    }

    fn sum_flags(&mut self, sum: Sum, what: &str, carries: &[&'static str]) {
        self.context.test_flags(what, sum.result(), sum.bits);
        self.context.overflow_flag(sum);
        self.context.carry_flags(carries, sum);
    }

    pub(super) fn binary(&mut self, operation: Binary) -> String {
        let (name, purpose) = match operation {
            Binary::Compare => return self.compare(),
            Binary::Add | Binary::Subtract => {
                return self.add_or_subtract(operation == Binary::Subtract);
            }
            Binary::And => ("AND", "Keeps the bits of {to} that are set in {from}"),
            Binary::Or => ("OR", "Sets the bits of {to} that are set in {from}"),
            Binary::ExclusiveOr => ("EOR", "Inverts the bits of {to} that are set in {from}"),
        };
        let ((left, right, bits), result) = (self.both(), self.result());
        self.logic_flags("the result", result, bits);
        self.context.note_comparison(&self.destination.name, result, 0, bits);
        let purpose =
            purpose.replace("{to}", &self.destination.name).replace("{from}", &self.source.name);
        format!(
            "{purpose}: {} {name} {} = {}",
            hex(left, bits),
            hex(right, bits),
            hex(result, bits)
        )
    }

    fn phrase(&self, is_subtraction: bool, extra: &str) -> String {
        let (verb, preposition) =
            if is_subtraction { ("Subtracts", "from") } else { ("Adds", "to") };
        format!("{verb} {}{extra} {preposition} {}", self.source.name, self.destination.name)
    }

    fn add_or_subtract(&mut self, is_subtraction: bool) -> String {
        let ((left, right, bits), result) = (self.both(), self.result());
        let (sum, phrase) = (
            Sum { is_subtraction, ..Sum::add(left, right, bits) },
            self.phrase(is_subtraction, ""),
        );
        if !self.destination.is_address_register() {
            self.sum_flags(sum, "the result", &["X", "C"]);
            return format!("{phrase}: {}", self.context.equation(sum));
        }
        self.context.detail("An address register changes as a whole, and no flag changes.".into());
        let (risen, result) =
            (result.wrapping_sub(left).cast_signed(), self.context.pointer(result));
        match (self.destination.register, count_of_bytes(risen)) {
            (SP, bytes) if risen > 0 => {
                format!("Drops {bytes} from the stack: SP becomes {result}")
            }
            (SP, bytes) if risen < 0 => {
                format!("Makes room for {bytes} on the stack: SP becomes {result}")
            }
            _ => format!("{phrase}, which goes from {} to {result}", self.context.pointer(left)),
        }
    }

    pub(super) fn compare(&mut self) -> String {
        let (left, right, bits) = self.both();
        let sum = Sum::subtract(left, right, bits);
        self.sum_flags(sum, "the difference", &["C"]);
        self.context.note_comparison(self.destination.short_name(), left, right, bits);
        self.context
            .detail(format!("Only the flags change, as for {}.", self.context.equation(sum)));
        let (to, from) = (&self.destination.name, &self.source.name);
        let (left, right) = (self.context.value(left, bits), self.context.value(right, bits));
        let right = if right.split(' ').next() == Some(from) {
            right
        } else {
            format!("{from}, which is {right}")
        };
        format!("Compares {to}, which is {left}, with {right}")
    }

    /// In a chain of such instructions, Z ends up set only if every part is 0.
    fn keep_zero_flag(&mut self, result: u32) {
        match result {
            0 => self.context.set_flags(
                &["Z"],
                self.context.is_set("Z"),
                "a result of 0 leaves it as it was",
            ),
            _ => self.context.set_flags(&["Z"], false, "the result is not 0"),
        }
    }

    fn with_extend(&mut self, sum: Sum) -> String {
        let sum = Sum { carry: self.context.is_set("X"), ..sum };
        self.sum_flags(sum, "the result", &["X", "C"]);
        self.keep_zero_flag(sum.result());
        self.context.equation(sum)
    }

    fn decimal(&mut self, left: u32, sign: &str, right: u32) -> String {
        let (result, extend) = (self.result(), u8::from(self.context.is_set("X")));
        self.context.take_flags(&["X", "C"], "it is the decimal carry or borrow");
        self.context.take_flags(&["N", "V"], UNDEFINED);
        self.keep_zero_flag(result);
        format!(
            "in decimal digits: {} {sign} {} {sign} {extend} gives {}",
            hex(left, 8),
            hex(right, 8),
            hex(result, 8)
        )
    }

    pub(super) fn extended(&mut self, operation: Extended) -> String {
        let (left, right, bits) = self.both();
        let is_subtraction = matches!(operation, Extended::Subtract | Extended::SubtractDecimal);
        let phrase = self.phrase(is_subtraction, " and the X flag");
        match operation {
            Extended::AddDecimal => format!("{phrase}, {}", self.decimal(left, "plus", right)),
            Extended::SubtractDecimal => {
                format!("{phrase}, {}", self.decimal(left, "minus", right))
            }
            _ => format!(
                "{phrase}: {}",
                self.with_extend(Sum { is_subtraction, ..Sum::add(left, right, bits) })
            ),
        }
    }

    pub(super) fn unary(&mut self, operation: Unary) -> String {
        let (name, bits, result) = (self.destination.name.clone(), self.bits, self.result());
        let old = if operation == Unary::Clear { 0 } else { self.read_destination() };
        let negation = Sum::subtract(0, old, bits);
        match operation {
            Unary::Clear => {
                self.logic_flags("the result", 0, bits);
                format!("Puts 0 in {name}")
            }
            Unary::Not => {
                self.logic_flags("the result", result, bits);
                format!(
                    "Inverts every bit of {name}: {} becomes {}",
                    hex(old, bits),
                    hex(result, bits)
                )
            }
            Unary::Negate => {
                self.sum_flags(negation, "the result", &["X", "C"]);
                format!("Negates {name}: {}", self.context.equation(negation))
            }
            Unary::NegateExtended => {
                format!("Subtracts {name} and the X flag from 0: {}", self.with_extend(negation))
            }
            Unary::NegateDecimal => {
                format!("Subtracts {name} and the X flag from 0, {}", self.decimal(0, "minus", old))
            }
        }
    }

    pub(super) fn test(&mut self) -> String {
        let (value, bits) = (self.read_source(), self.bits);
        self.logic_flags("the value", value, bits);
        self.context.note_comparison(self.source.short_name(), value, 0, bits);
        format!(
            "Compares {}, which is {}, with 0",
            self.source.name,
            self.context.value(value, bits)
        )
    }

    pub(super) fn multiply(&mut self, signedness: Signedness) -> String {
        let (left, right, _) = self.both();
        let [left, right] = [left, right].map(|it| read_as(signedness, it, 16));
        self.logic_flags("the product", (left * right) as u32, 32);
        let name = register_name(self.destination.register);
        self.context.detail(format!(
            "It multiplies two {} words, and fills all of {name}.",
            adjective(signedness)
        ));
        format!("Multiplies {name}.W by {}: {left} × {right} = {}", self.source.name, left * right)
    }

    pub(super) fn divide(&mut self, signedness: Signedness) -> String {
        let divisor = read_as(signedness, self.read_source(), 16);
        let dividend = read_as(signedness, self.read_destination(), 32);
        let (Some(quotient), Some(remainder)) =
            (dividend.checked_div(divisor), dividend.checked_rem(divisor))
        else {
            return super::takes_exception(trap15_cpu::m68000::Vector::DIVIDE_BY_ZERO.0);
        };
        let name = self.destination.name.clone();
        let phrase =
            format!("Divides {name} by {}: {dividend} ÷ {divisor} = {quotient}", self.source.name);
        self.logic_flags("the quotient", quotient as u32, 16);
        self.context.detail(format!(
            "It divides all 32 bits of {name} by a word, both {}.",
            adjective(signedness)
        ));
        if read_as(signedness, quotient as u32, 16) != quotient {
            self.context.take_flags(&["N", "Z"], UNDEFINED);
            self.context.set_flags(&["V"], true, "the quotient does not fit in a word");
            return format!("{phrase}, which does not fit in a word, so {name} stays as it is");
        }
        self.context.set_flags(&["V"], false, "the quotient fits in a word");
        let whole = hex(self.result(), 32);
        self.context.detail(format!(
            "{name} becomes {whole}: the remainder in the high word, the quotient in the low."
        ));
        format!("{phrase}, remainder {remainder}")
    }

    pub(super) fn check(&mut self) -> String {
        let (value, bound, _) = self.both();
        self.context.take_flags(&["N", "Z", "V", "C"], UNDEFINED);
        let (name, bound) = (&self.destination.name, integer(signed(bound, 16)));
        format!("Goes on: {name} is {}, which lies between 0 and {bound}", number(value, 16))
    }
}

fn count_of_bytes(distance: i32) -> String {
    words::count(distance.unsigned_abs(), "byte")
}

fn read_as(signedness: Signedness, value: u32, bits: u8) -> i64 {
    match signedness {
        Signedness::Signed => signed(value, bits),
        Signedness::Unsigned => words::unsigned(value, bits),
    }
}

fn adjective(signedness: Signedness) -> &'static str {
    if signedness == Signedness::Signed { "signed" } else { "unsigned" }
}
