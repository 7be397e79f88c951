//! The guest's character set.

use std::borrow::Cow;

use encoding_rs::WINDOWS_1252;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    WINDOWS_1252.decode_without_bom_handling(bytes).0
}

/// The character's code, or that of `?` if it has none.
pub fn encode(character: char) -> u8 {
    match *WINDOWS_1252.encode(character.encode_utf8(&mut [0; 4])).0 {
        [code] => code,
        _ => b'?',
    }
}
