//! Between the C64's character codes and the host's. What a letter's code means depends on which
//! character set is on the screen.

use super::font::FONT;

pub const RETURN: u8 = 13;

/// What printing `code` adds to the console transcript.
pub fn to_character(code: u8, lower_case: bool) -> Option<char> {
    let screen_code = match code {
        RETURN | 0x8D => return Some('\n'),
        0x00..0x20 | 0x80..0xA0 => return None,
        0xA0 | 0xE0 => b' ',
        0x20..0x40 => code,
        0x40..0x60 | 0xA1..0xC0 => code - 0x40,
        0x60..0x80 => code - 0x20,
        0xFF => 0x5E,
        0xC0.. => code - 0x80,
    };
    Some(FONT.character(screen_code, lower_case))
}

/// The code that typing `character` gives.
pub fn from_character(character: char, lower_case: bool) -> Option<u8> {
    Some(match character {
        '\r' | '\n' => RETURN,
        '\x08' | '\x7F' => 0x14,
        '\x1B' => 0x03,
        'A'..='Z' if lower_case => character as u8 + 0x80,
        ' '..='_' | 'a'..='z' => character.to_ascii_uppercase() as u8,
        _ => {
            return (0x5C..0x60)
                .chain(0xA1..0xE0)
                .find(|&code| to_character(code, lower_case) == Some(character));
        }
    })
}
