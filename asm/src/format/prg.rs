//! Commodore program files: a load address, low byte first, and then the bytes.

use thiserror::Error;

/// Where BASIC keeps its program.
pub const BASIC_START: u16 = 0x0801;

const TOKEN_REM: u8 = 0x8F;
const TOKEN_SYS: u8 = 0x9E;
const TOKEN_PLUS: u8 = 0xAA;
const TOKEN_TIMES: u8 = 0xAC;
const TOKEN_PEEK: u8 = 0xC2;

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

    /// The address after the first `SYS` of the BASIC program that this file puts at $0801.
    pub fn sys_address(&self) -> Option<u16> {
        let mut rest = self.data.get(usize::from(BASIC_START.checked_sub(self.load_address)?)..)?;
        // LOAD rebuilds the links between lines, so only a link's high byte matters: 0 ends the program.
        while let [_, 1..=255, _, _, text @ ..] = rest {
            let length = memchr::memchr(0, text)?;
            if let Some(address) = sys_in_line(&text[..length]) {
                return Some(address);
            }
            rest = &text[length + 1..];
        }
        None
    }
}

fn sys_in_line(line: &[u8]) -> Option<u16> {
    let mut quoted = false;
    let position = line.iter().position(|&byte| {
        quoted ^= byte == b'"';
        !quoted && matches!(byte, TOKEN_SYS | TOKEN_REM)
    })?;
    if line[position] == TOKEN_REM {
        return None;
    }
    // BASIC ignores spaces, even between digits.
    let argument = line[position + 1..].iter().filter(|byte| !b" ()".contains(byte));
    let is_understood =
        |byte: &u8| byte.is_ascii_digit() || [TOKEN_PLUS, TOKEN_TIMES, TOKEN_PEEK].contains(byte);
    let sum: Vec<u8> = argument.copied().take_while(is_understood).collect();
    sum.split(|&byte| byte == TOKEN_PLUS).try_fold(0_u16, |total, term| {
        let mut factors = term.split(|&byte| byte == TOKEN_TIMES);
        total.checked_add(
            factors.try_fold(1_u16, |product, text| product.checked_mul(factor(text)?))?,
        )
    })
}

/// A number, or a byte of BASIC's pointer to its program, as in `SYS PEEK(43)+256*PEEK(44)+26`.
fn factor(text: &[u8]) -> Option<u16> {
    match text {
        [TOKEN_PEEK, b'4', b'3'] => Some(BASIC_START & 0xFF),
        [TOKEN_PEEK, b'4', b'4'] => Some(BASIC_START >> 8),
        _ => str::from_utf8(text).ok()?.parse().ok(),
    }
}
