//! Numbers as they lie in memory, and as they are shown.

use serde::{Deserialize, Serialize};
use trap15_machine::{Machine, Processor};

/// The suffixes of an expression that read memory in the processor's byte order.
const SIZE_SUFFIXES: [(&str, u8); 3] = [(".b", 1), (".w", 2), (".l", 4)];
/// Those that name a width in bits and a byte order themselves.
const ORDER_SUFFIXES: [(&str, NumberType); 6] = [
    (".le16", NumberType { bytes: 2, is_big_endian: false }),
    (".le24", NumberType { bytes: 3, is_big_endian: false }),
    (".le32", NumberType { bytes: 4, is_big_endian: false }),
    (".be16", NumberType { bytes: 2, is_big_endian: true }),
    (".be24", NumberType { bytes: 3, is_big_endian: true }),
    (".be32", NumberType { bytes: 4, is_big_endian: true }),
];

/// How a number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NumberType {
    /// From 1 to 4.
    pub bytes: u8,
    pub is_big_endian: bool,
}

impl NumberType {
    /// In the processor's own byte order.
    pub fn native(bytes: u8, processor: Processor) -> Self {
        Self { bytes, is_big_endian: processor == Processor::M68000 }
    }

    /// What is read where nothing gives a size: a word on the 68000, a byte on the 6502.
    pub fn word(processor: Processor) -> Self {
        Self::native(processor.word_size() as u8, processor)
    }

    pub fn bits(self) -> u8 {
        self.bytes * 8
    }

    pub fn read(self, machine: &mut dyn Machine, address: u32) -> u32 {
        let mut word = [0; 4];
        let bytes = &mut word[..self.bytes.into()];
        machine.peek(address, bytes);
        if self.is_big_endian {
            bytes.reverse();
        }
        u32::from_le_bytes(word)
    }

    /// The bytes that hold `value` in memory.
    pub fn encode(self, value: u32) -> Vec<u8> {
        let mut bytes = value.to_le_bytes()[..self.bytes.into()].to_vec();
        if self.is_big_endian {
            bytes.reverse();
        }
        bytes
    }

    /// Every suffix that reads memory in an expression, with what it reads.
    pub(super) fn suffixes(processor: Processor) -> impl Iterator<Item = (&'static str, Self)> {
        let sizes = SIZE_SUFFIXES.map(|(suffix, bytes)| (suffix, Self::native(bytes, processor)));
        sizes.into_iter().chain(ORDER_SUFFIXES)
    }

    /// The shortest suffix that reads such a number in an expression.
    pub fn suffix(self, processor: Processor) -> &'static str {
        let exact = Self::suffixes(processor).find(|&(_, number)| number == self);
        exact.map_or(size_suffix(self.bytes.into()), |(suffix, _)| suffix)
    }
}

/// The suffix that reads `length` bytes in an expression, or as many of them as can be.
pub fn size_suffix(length: u32) -> &'static str {
    match length {
        ..=1 => ".b",
        2 | 3 => ".w",
        4.. => ".l",
    }
}

pub fn sign_extend(value: i64, bits: u8) -> i64 {
    value << (64 - bits) >> (64 - bits)
}

/// A byte as the character it would print, or a dot.
pub fn printable(byte: u8) -> char {
    if matches!(byte, b' '..=b'~') { byte.into() } else { '·' }
}

/// The bytes of a value that has this many bits, the most significant first.
pub(super) fn significant_bytes(value: u32, bits: u8) -> impl Iterator<Item = u8> {
    value.to_be_bytes().into_iter().skip(usize::from(4 - bits / 8))
}

/// The IDE stores the user's choice, so keep the names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Radix {
    #[default]
    Hex,
    Signed,
    Unsigned,
    Binary,
}

impl Radix {
    pub const ALL: [Self; 4] = [Self::Hex, Self::Signed, Self::Unsigned, Self::Binary];

    pub fn title(self) -> &'static str {
        match self {
            Self::Hex => "Hex",
            Self::Signed => "Signed",
            Self::Unsigned => "Unsigned",
            Self::Binary => "Binary",
        }
    }

    pub(super) fn base(self) -> u32 {
        match self {
            Self::Hex => 16,
            Self::Signed | Self::Unsigned => 10,
            Self::Binary => 2,
        }
    }

    /// The low `bits` of `value`.
    pub fn format(self, value: u32, bits: u8) -> String {
        let value = value & (u32::MAX >> (32 - bits));
        match self {
            Self::Hex => format!("{value:0digits$X}", digits = usize::from(bits / 4)),
            Self::Signed => sign_extend(value.into(), bits).to_string(),
            Self::Unsigned => value.to_string(),
            Self::Binary => {
                let bytes = significant_bytes(value, bits).map(|byte| format!("{byte:08b}"));
                bytes.collect::<Vec<_>>().join(" ")
            }
        }
    }

    /// The most characters that a value of this size takes.
    pub fn width(self, bits: u8) -> usize {
        self.format(1 << (bits - 1), bits).len()
    }
}

/// The string that starts `bytes` and ends at a zero, in quotes, with at most `most` characters.
pub fn quoted(bytes: &[u8], most: usize) -> String {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    let shown = text[..text.len().min(most)].escape_ascii().to_string().replace("\\'", "'");
    format!("\"{shown}{}\"", if text.len() > most { "…" } else { "" })
}
