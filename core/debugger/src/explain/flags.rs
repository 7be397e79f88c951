//! Why each flag is set or cleared. The reasons are worked out from the operands, not from the
//! flags, so a test can hold one against the other.

use trap15_machine::{Processor, RegisterRole};

use super::context::Context;
use super::words::{self, Reader, Sum, mask, signed, unsigned};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlagEffect {
    pub name: &'static str,
    pub is_set: bool,
    pub is_change: bool,
    /// A clause, such as `the result is 0`.
    pub why: String,
}

/// Two values whose difference the flags describe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Comparison {
    /// What `left` was read from.
    pub name: String,
    pub left: u32,
    pub right: u32,
    pub bits: u8,
    /// `left` and `right` as the instruction's own line showed them.
    pub shown: [i64; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equality,
    Signed,
    Unsigned,
}

impl Comparison {
    /// `D2.W was 3, less than 4 (signed)`.
    pub fn describe(&self, relation: Relation) -> String {
        let both = |read: Reader| [self.left, self.right].map(|it| read(it, self.bits));
        let ([left, right], reading) = match relation {
            Relation::Equality => (self.shown, ""),
            Relation::Signed => (both(signed), " (signed)"),
            Relation::Unsigned => (both(unsigned), " (unsigned)"),
        };
        let name = &self.name;
        let verb = match left.cmp(&right) {
            std::cmp::Ordering::Equal => "equal to",
            _ if relation == Relation::Equality => "not",
            std::cmp::Ordering::Less => "less than",
            std::cmp::Ordering::Greater => "more than",
        };
        format!("{name} was {}, {verb} {}{reading}", words::integer(left), words::integer(right))
    }
}

/// Its index, and its flags with their bits.
pub(super) fn status_register(processor: Processor) -> (usize, &'static [(&'static str, u8)]) {
    let mut registers = processor.registers().iter().enumerate();
    let found = registers.find_map(|(index, register)| match register.role {
        RegisterRole::Status(flags) => Some((index, flags)),
        _ => None,
    });
    found.expect("each processor has a status register")
}

/// Joins the flags that have one reason: `X and C set: …`.
pub(super) fn describe<'a>(flags: impl Iterator<Item = &'a FlagEffect>) -> Vec<String> {
    let mut groups: Vec<(Vec<&str>, &FlagEffect)> = Vec::new();
    for flag in flags {
        match groups.iter_mut().find(|(_, it)| (it.is_set, &it.why) == (flag.is_set, &flag.why)) {
            Some((names, _)) => names.push(flag.name),
            None => groups.push((vec![flag.name], flag)),
        }
    }
    let sentence = |(names, flag): (Vec<&str>, &FlagEffect)| {
        format!(
            "{} {}: {}",
            names.join(", "),
            if flag.is_set { "set" } else { "cleared" },
            flag.why
        )
    };
    groups.into_iter().map(sentence).collect()
}

impl Context<'_> {
    fn flag_in(&self, registers: &[u32], name: &str) -> bool {
        let (index, flags) = status_register(self.program.processor());
        flags.iter().any(|&(own, bit)| own == name && registers[index] >> bit & 1 != 0)
    }

    /// Before the instruction.
    pub fn is_set(&self, name: &str) -> bool {
        self.flag_in(&self.before, name)
    }

    /// `Z is set and N is clear`.
    pub fn flag_states(&self, names: &[&str]) -> String {
        let state =
            |name: &&str| format!("{name} is {}", if self.is_set(name) { "set" } else { "clear" });
        names.iter().map(state).collect::<Vec<_>>().join(", ")
    }

    /// Replaces any reason given for these flags so far.
    pub fn set_flags(&mut self, names: &[&'static str], is_set: bool, why: &str) {
        for &name in names {
            let is_change = is_set != self.is_set(name);
            self.explanation.flags.retain(|flag| flag.name != name);
            self.explanation.flags.push(FlagEffect { name, is_set, is_change, why: why.into() });
        }
    }

    /// For flags whose values only the processor knows.
    pub fn take_flags(&mut self, names: &[&'static str], why: &str) {
        for &name in names {
            self.set_flags(&[name], self.flag_in(&self.after, name), why);
        }
    }

    /// N and Z. `what` names the value: `the result`.
    pub fn test_flags(&mut self, what: &str, value: u32, bits: u8) {
        let (is_negative, is_zero) = (signed(value, bits) < 0, value & mask(bits) == 0);
        let top = format!(
            "the top bit of {what}, {}, is {}",
            words::hex(value, bits),
            u8::from(is_negative)
        );
        self.set_flags(&["N"], is_negative, &top);
        self.set_flags(
            &["Z"],
            is_zero,
            &format!("{what} is {}0", if is_zero { "" } else { "not " }),
        );
    }

    pub fn overflow_flag(&mut self, sum: Sum) {
        let (equation, exact) = sum.read_as(signed);
        let overflows = exact != signed(sum.result(), sum.bits);
        let fits = if overflows { "does not fit" } else { "fits" };
        self.set_flags(
            &["V"],
            overflows,
            &format!("signed, {equation} {fits} in {}", words::unit(sum.bits)),
        );
    }

    /// The 6510's carry is set where a subtraction does not borrow.
    pub fn carry_flags(&mut self, names: &[&'static str], sum: Sum) {
        let (equation, exact) = sum.read_as(unsigned);
        let carries = exact != i64::from(sum.result());
        let outcome = match (sum.is_subtraction, carries) {
            (true, true) => "needs a borrow".into(),
            (true, false) => "needs no borrow".into(),
            (false, true) => format!("does not fit in {}", words::unit(sum.bits)),
            (false, false) => format!("fits in {}", words::unit(sum.bits)),
        };
        let is_inverted = sum.is_subtraction && self.program.processor() == Processor::Mos6510;
        self.set_flags(names, carries != is_inverted, &format!("unsigned, {equation} {outcome}"));
    }

    /// Notes what the flags will stand for, for a branch that follows.
    pub fn note_comparison(&mut self, name: &str, left: u32, right: u32, bits: u8) {
        let shown = [left, right].map(|it| self.reader(bits)(it, bits));
        self.explanation.comparison =
            Some(Comparison { name: name.into(), left, right, bits, shown });
    }

    /// `Branches to loop: D2.W was 3, less than 4 (signed), so …`.
    pub fn branch(&mut self, is_taken: bool, target: u32, why: &str) -> String {
        self.explanation.is_taken = Some(is_taken);
        let verb = if is_taken { "Branches" } else { "Does not branch" };
        format!("{verb} to {}: {why}", self.target(target))
    }

    /// Why a condition holds or fails: by the values just compared, or else by the flags.
    pub fn condition_reason(&mut self, relation: Option<Relation>, flags: &[&str]) -> String {
        let states = self.flag_states(flags);
        match self.comparison.as_ref().zip(relation) {
            Some((comparison, relation)) => {
                format!("{}, so {states}", comparison.describe(relation))
            }
            None => states,
        }
    }
}
