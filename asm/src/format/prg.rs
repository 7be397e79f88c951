//! Commodore program files: a load address, low byte first, and then the bytes.

use thiserror::Error;

use super::basic;

pub use basic::{BASIC_START, sys_line};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prg {
    pub load_address: u16,
    pub data: Vec<u8>,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it is cut short: a program needs a load address and at least one byte")]
    Truncated,
    #[error("its {length} bytes loaded at ${load_address:04X} would run past the end of memory")]
    TooLong { load_address: u16, length: usize },
}

impl Prg {
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let Some((&address, data @ [_, ..])) = bytes.split_first_chunk() else {
            return Err(Error::Truncated);
        };
        let load_address = u16::from_le_bytes(address);
        if usize::from(load_address) + data.len() > 0x1_0000 {
            return Err(Error::TooLong { load_address, length: data.len() });
        }
        Ok(Self { load_address, data: data.to_vec() })
    }

    pub fn write(&self) -> Vec<u8> {
        [&self.load_address.to_le_bytes(), &self.data[..]].concat()
    }

    /// Whether the file is nothing but lines of BASIC at $0801. LOAD rebuilds the links between
    /// them, so those may be stale.
    pub fn is_all_basic(&self) -> bool {
        const LAST_LINE_NUMBER: u16 = 63_999;
        let Some(start) = BASIC_START.checked_sub(self.load_address) else { return false };
        let mut rest = self.data.get(usize::from(start)..).unwrap_or_default();
        let mut previous = None;
        while let [_, 1..=255, low, high, text @ ..] = rest {
            let number = u16::from_le_bytes([*low, *high]);
            let Some(length @ 1..=255) = memchr::memchr(0, text) else { return false };
            let has_keyword = text[..length].iter().any(|byte| !byte.is_ascii() || *byte == b':');
            if !has_keyword || number > LAST_LINE_NUMBER || previous >= Some(number) {
                return false;
            }
            (previous, rest) = (Some(number), &text[length + 1..]);
        }
        previous.is_some() && matches!(rest, [0, 0] | [0, 0, _])
    }

    pub fn contains(&self, address: u16) -> bool {
        usize::from(address.wrapping_sub(self.load_address)) < self.data.len()
    }

    /// The address after the first `SYS` of the BASIC program that this file puts at $0801.
    pub fn sys_address(&self) -> Option<u16> {
        self.basic_lines().find_map(|line| basic::sys_address(line.text))
    }

    /// The number of the first line with a statement that does anything, other than the first `SYS`.
    pub fn line_with_more_than_sys(&self) -> Option<u16> {
        let mut has_passed_sys = false;
        for line in self.basic_lines() {
            // Code often follows the SYS with no proper end to the BASIC.
            if has_passed_sys && !line.is_linked {
                break;
            }
            for keyword in basic::keywords(line.text) {
                match keyword {
                    basic::SYS if !has_passed_sys => has_passed_sys = true,
                    _ if has_passed_sys && (!line.is_linked || basic::ends_program(keyword)) => {
                        return None;
                    }
                    _ => return Some(line.number),
                }
            }
        }
        None
    }

    fn basic_lines(&self) -> impl Iterator<Item = BasicLine<'_>> {
        let start = BASIC_START.checked_sub(self.load_address).map(usize::from);
        let mut rest = start.and_then(|start| self.data.get(start..)).unwrap_or_default();
        std::iter::from_fn(move || {
            // LOAD rebuilds the links between lines, so only a link's high byte matters: 0 ends the program.
            let &[link_low, link_high @ 1..=255, low, high, ref text @ ..] = rest else {
                return None;
            };
            let length = memchr::memchr(0, text)?;
            rest = &text[length + 1..];
            let next = usize::from(self.load_address) + self.data.len() - rest.len();
            Some(BasicLine {
                number: u16::from_le_bytes([low, high]),
                text: &text[..length],
                is_linked: usize::from(u16::from_le_bytes([link_low, link_high])) == next,
            })
        })
    }
}

struct BasicLine<'a> {
    number: u16,
    text: &'a [u8],
    /// Whether its link leads to the byte after it.
    is_linked: bool,
}
