//! Branches, calls and returns, and changes to the status register.

use trap15_cpu::m68000::form::{Binary, Mode, Operation};

use super::{Instruction, PC, SP};
use crate::code::M68000_SR;
use crate::explain::flags::Relation::{self, Equality, Signed, Unsigned};
use crate::explain::words::{self, hex};

pub(in crate::explain) struct Condition {
    pub meaning: &'static str,
    /// When it holds.
    rule: &'static str,
    flags: &'static [&'static str],
    /// What it asks about two values that were compared.
    relation: Option<Relation>,
}

const fn condition(
    meaning: &'static str,
    rule: &'static str,
    flags: &'static [&'static str],
    relation: Option<Relation>,
) -> Condition {
    Condition { meaning, rule, flags, relation }
}

/// In the order of their numbers. Each odd one is the opposite of the one before.
pub(in crate::explain) const CONDITIONS: [Condition; 16] = [
    condition("always", "always", &[], None),
    condition("never", "never", &[], None),
    condition("higher", "if C and Z are both clear", &["C", "Z"], Some(Unsigned)),
    condition("lower or the same", "if C or Z is set", &["C", "Z"], Some(Unsigned)),
    condition("carry clear", "if C is clear", &["C"], Some(Unsigned)),
    condition("carry set", "if C is set", &["C"], Some(Unsigned)),
    condition("not equal", "if Z is clear", &["Z"], Some(Equality)),
    condition("equal", "if Z is set", &["Z"], Some(Equality)),
    condition("no overflow", "if V is clear", &["V"], None),
    condition("overflow", "if V is set", &["V"], None),
    condition("plus", "if N is clear", &["N"], None),
    condition("minus", "if N is set", &["N"], None),
    condition("greater or equal", "if N equals V", &["N", "V"], Some(Signed)),
    condition("less", "if N differs from V", &["N", "V"], Some(Signed)),
    condition("greater", "if Z is clear and N equals V", &["Z", "N", "V"], Some(Signed)),
    condition("less or equal", "if Z is set or N differs from V", &["Z", "N", "V"], Some(Signed)),
];

const CONDITION_CODES: [&str; 5] = ["X", "N", "Z", "V", "C"];

impl Instruction<'_, '_> {
    /// Whether the condition holds, and why.
    fn holds(&mut self, number: u8) -> (bool, String) {
        let [n, z, v, c] = ["N", "Z", "V", "C"].map(|name| self.context.is_set(name));
        let even = [true, !c && !z, !c, !z, !v, !n, n == v, !z && n == v][usize::from(number / 2)];
        let Condition { meaning, rule, flags, relation } = CONDITIONS[usize::from(number)];
        if flags.is_empty() {
            return (number == 0, format!("the condition {meaning} holds"));
        }
        let name = trap15_cpu::m68000::CONDITIONS[usize::from(number)].to_uppercase();
        let states = self.context.flag_states(flags);
        self.context.detail(format!("{name} means {meaning}, and holds {rule}. Now {states}."));
        (even == (number.is_multiple_of(2)), self.context.condition_reason(relation, flags))
    }

    pub(super) fn branch(&mut self, condition: u8) -> String {
        let target = self.destination.address();
        if condition == 0 {
            return format!("Goes to {}", self.context.target(target));
        }
        let (holds, why) = self.holds(condition);
        self.context.branch(holds, target, &why)
    }

    pub(super) fn count_and_branch(&mut self, condition: u8) -> String {
        let (holds, why) = self.holds(condition);
        let (name, count) = (self.source.name.clone(), self.read_source());
        let why = match count {
            _ if holds => format!("{why}, which ends the loop"),
            0 => format!("{name} goes from 0 to -1, which ends the loop"),
            _ => format!("{name} goes from {count} to {}, which is not yet -1", count - 1),
        };
        self.context.branch(!holds && count != 0, self.destination.address(), &why)
    }

    pub(super) fn set_by_condition(&mut self) -> String {
        let (holds, why) = self.holds((self.words[0] >> 8 & 15) as u8);
        format!("Puts {} in {}: {why}", if holds { "$FF" } else { "0" }, self.destination.name)
    }

    pub(super) fn call(&mut self) -> String {
        let top = self.context.after[SP];
        let back = self.context.stored(top, 32);
        self.context.detail(format!(
            "SP goes down by 4, to ${top:X}. RTS pops that address and goes there."
        ));
        let routine = self.context.target(self.destination.address());
        format!("Calls {routine}, and pushes the return address {}", self.context.pointer(back))
    }

    pub(super) fn go_back(&mut self) -> String {
        let (top, target) = (self.context.before[SP], self.context.target(self.context.after[PC]));
        if self.form.operation == Operation::Return {
            let address = self.context.read(top, 32);
            return format!("Returns to {target}: pops the address ${address:X} off the stack");
        }
        let status = hex(self.context.read(top, 16), 16);
        self.context.read(top.wrapping_add(2), 32);
        let is_whole = self.form.operation == Operation::ReturnFromException;
        self.status_flags(is_whole, "it is popped off the stack");
        format!(
            "Pops {status} into {}, then returns to {target}",
            if is_whole { "SR" } else { "CCR" }
        )
    }

    fn status_flags(&mut self, is_whole: bool, why: &str) {
        self.context.take_flags(&CONDITION_CODES, why);
        if is_whole {
            self.context.take_flags(&["T", "S"], why);
            let mask = self.context.after[M68000_SR] >> 8 & 7;
            self.context.detail(format!("The interrupt mask becomes {mask}."));
        }
    }

    pub(super) fn change_status(&mut self) -> String {
        let (name, bits) = if self.destination.mode == Mode::Ccr { ("CCR", 8) } else { ("SR", 16) };
        let value = hex(self.read_source(), self.bits);
        let [old, new] = [&self.context.before, &self.context.after]
            .map(|all| hex(all[M68000_SR] & words::mask(bits), bits));
        self.status_flags(bits == 16, &format!("{name} becomes {new}"));
        let action = match self.form.operation {
            Operation::Stop => return format!("Puts {new} in SR, and waits for an interrupt"),
            Operation::LogicToStatus(Binary::And) => {
                format!("Keeps the bits of {name} that are set in {value}")
            }
            Operation::LogicToStatus(Binary::Or) => {
                format!("Sets the bits of {name} that are set in {value}")
            }
            Operation::LogicToStatus(_) => {
                format!("Inverts the bits of {name} that are set in {value}")
            }
            _ => format!("Copies {} to {name}", self.source.name),
        };
        format!("{action}: {old} becomes {new}")
    }
}
