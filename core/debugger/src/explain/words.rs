//! Numbers and sums as a person would write them.

use trap15_machine::{Machine, ManualEntry};

use crate::{Radix, sign_extend};

/// Larger numbers are more often addresses or patterns of bits, and are written in hex.
const LARGEST_DECIMAL: i64 = 999_999;

pub(super) fn mask(bits: u8) -> u32 {
    u32::MAX >> (32 - bits)
}

pub(super) fn signed(value: u32, bits: u8) -> i64 {
    sign_extend(value.into(), bits)
}

pub(super) fn unsigned(value: u32, bits: u8) -> i64 {
    (value & mask(bits)).into()
}

/// Takes so many bits as a number: [`signed`], [`unsigned`] or [`reading`].
pub(super) type Reader = fn(u32, u8) -> i64;

pub(super) fn hex(value: u32, bits: u8) -> String {
    format!("${}", Radix::Hex.format(value, bits))
}

/// The reading that is likelier to be meant: a byte of 200 is 200, but one of 255 is -1.
pub(super) fn reading(value: u32, bits: u8) -> i64 {
    let lowest = match bits {
        8 => -16,
        16 => -0x4000,
        _ => -LARGEST_DECIMAL,
    };
    match signed(value, bits) {
        negative if (lowest..0).contains(&negative) => negative,
        _ => unsigned(value, bits),
    }
}

pub(super) fn integer(value: i64) -> String {
    if value > LARGEST_DECIMAL { format!("${value:X}") } else { value.to_string() }
}

pub(super) fn number(value: u32, bits: u8) -> String {
    integer(reading(value, bits))
}

/// A number, with the character if it is a byte that prints.
pub(super) fn datum(value: u32, bits: u8, read: Reader) -> String {
    match value as u8 {
        byte @ b' '..=b'~' if bits == 8 => format!("{byte} ('{}')", char::from(byte)),
        _ => integer(read(value, bits)),
    }
}

pub(super) fn count(count: impl Into<i64>, unit: &str) -> String {
    match count.into() {
        1 => format!("1 {unit}"),
        count => format!("{count} {unit}s"),
    }
}

/// `a byte`, `a word` or `a long`.
pub(super) fn unit(bits: u8) -> &'static str {
    match bits {
        8 => "a byte",
        16 => "a word",
        _ => "a long",
    }
}

/// An addition or subtraction, with the carry or borrow that it takes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sum {
    pub left: u32,
    pub right: u32,
    pub carry: bool,
    pub is_subtraction: bool,
    pub bits: u8,
}

impl Sum {
    pub fn add(left: u32, right: u32, bits: u8) -> Self {
        Self { left, right, carry: false, is_subtraction: false, bits }
    }

    pub fn subtract(left: u32, right: u32, bits: u8) -> Self {
        Self { is_subtraction: true, ..Self::add(left, right, bits) }
    }

    /// The sum written out and its true value, with the operands as `read` takes them.
    pub fn read_as(self, read: Reader) -> (String, i64) {
        let (sign, factor) = if self.is_subtraction { ('-', -1) } else { ('+', 1) };
        let (left, right) = (read(self.left, self.bits), read(self.right, self.bits));
        let carry = if self.carry { format!(" {sign} 1") } else { String::new() };
        let exact = left + factor * (right + i64::from(self.carry));
        (format!("{} {sign} {}{carry} = {}", integer(left), integer(right), integer(exact)), exact)
    }

    pub fn result(self) -> u32 {
        self.read_as(signed).1 as u32 & mask(self.bits)
    }

    /// `9 + 4 = 13`, or `200 + 100 = 300, which wraps round to 44`.
    pub fn equation(self, read: Reader) -> String {
        let ((text, exact), result) = (self.read_as(read), self.result());
        let shown = read(result, self.bits);
        if exact == shown {
            text
        } else if exact == i64::from(result) || exact == signed(result, self.bits) {
            // It fits, but a later line would show the same bits as another number.
            format!("{text}, the same bits as {}", integer(shown))
        } else {
            format!("{text}, which wraps round to {}", integer(shown))
        }
    }
}

/// The chip register or ROM routine that has a byte at `address`.
pub(super) fn chip_register(machine: &dyn Machine, address: u32) -> Option<&'static ManualEntry> {
    machine.description().reference.chapters.iter().find_map(|chapter| {
        let find = |address| ManualEntry::find((chapter.entries)(), address);
        find(address).or_else(|| find(address & !1).filter(|entry| entry.bits == 16))
    })
}
