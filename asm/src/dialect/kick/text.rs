//! Escapes in strings, and the encodings that turn characters into bytes.

/// `\$41` stands for a byte that no encoding converts. In a string it is kept as a private-use
/// character, counted from this one.
const RAW_BYTES: u32 = 0x10_FF00;

/// The character that an escape stands for, given the text after its backslash, and what follows.
pub fn escape(text: &str) -> Option<(char, &str)> {
    let character = match text.bytes().next()? {
        b'b' => '\u{8}',
        b'f' => '\u{C}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        same @ (b'\\' | b'"' | b'\'') => same.into(),
        b'$' => {
            let byte = u8::from_str_radix(text.get(1..3)?, 16).ok()?;
            return Some((char::from_u32(RAW_BYTES + u32::from(byte))?, &text[3..]));
        }
        _ => return None,
    };
    Some((character, &text[1..]))
}

/// What a string stands for, given with its quotes. `None` if it has an unknown escape.
pub fn unquote(written: &str) -> Option<String> {
    let inside = &written[1..written.len() - 1];
    let Some(mut rest) = inside.strip_prefix('"').filter(|_| written.starts_with('@')) else {
        return Some(inside.to_owned());
    };
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        let (character, after) = escape(after)?;
        text.push_str(before);
        text.push(character);
        rest = after;
    }
    Some(text + rest)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Ascii,
    PetsciiMixed,
    PetsciiUpper,
    #[default]
    ScreenMixed,
    ScreenUpper,
}

/// Graphic characters and their PETSCII codes: in both character sets, and in one only.
const GRAPHICS: (&str, &[u8]) = (
    "│┌┐└┘├┤┬┴┼▁▂▃▄▌▍▎▏▔▕",
    b"\xDD\xF0\xEE\xED\xFD\xEB\xF3\xF2\xF1\xDB\xE4\xEF\xF9\xE2\xE1\xF5\xF4\xE5\xE3\xE7",
);
const MIXED_GRAPHICS: (&str, &[u8]) = ("━▒", b"\xC0\xFF");
const UPPER_GRAPHICS: (&str, &[u8]) = (
    "π━╭╮╯╰╱╲╳▒○●◤◥♠♣♥♦",
    b"\xFF\xC3\xD5\xC9\xCB\xCA\xCE\xCD\xD6\xE6\xD7\xD1\xE9\xDF\xC1\xD8\xD3\xDA",
);

impl Encoding {
    pub const NAMES: [(&'static str, Self); 5] = [
        ("ascii", Self::Ascii),
        ("petscii_mixed", Self::PetsciiMixed),
        ("petscii_upper", Self::PetsciiUpper),
        ("screencode_mixed", Self::ScreenMixed),
        ("screencode_upper", Self::ScreenUpper),
    ];

    /// A character that the encoding lacks gives the low byte of its code point.
    pub fn byte(self, character: char) -> u8 {
        let converted = match self {
            Self::Ascii => None,
            Self::PetsciiMixed => petscii(character, true),
            Self::PetsciiUpper => petscii(character, false),
            Self::ScreenMixed => petscii(character, true).map(screen_code),
            Self::ScreenUpper => petscii(character, false).map(screen_code),
        };
        converted.unwrap_or(character as u8)
    }
}

fn petscii(character: char, is_mixed: bool) -> Option<u8> {
    Some(match character {
        'a'..='z' if is_mixed => character as u8 - 0x20,
        'A'..='Z' if is_mixed => character as u8 + 0x80,
        ' '..='[' | ']' | '\r' | '\u{E}' => character as u8,
        '\n' => 0x8D,
        '\u{C}' => 0x93,
        '\u{F}' => 0x8E,
        '\u{7F}' => 0x14,
        '\u{A0}' => 0xE0,
        '£' => 0x5C,
        '↑' => 0x5E,
        '←' => 0x5F,
        _ => {
            let find = |(signs, codes): (&str, &[u8])| {
                Some(codes[signs.chars().position(|sign| sign == character)?])
            };
            find(GRAPHICS)
                .or_else(|| find(if is_mixed { MIXED_GRAPHICS } else { UPPER_GRAPHICS }))?
        }
    })
}

fn screen_code(petscii: u8) -> u8 {
    match petscii {
        0x00..=0x1F => petscii + 0x80,
        0x20..=0x3F => petscii,
        0x40..=0x5F | 0xA0..=0xBF => petscii - 0x40,
        0x60..=0x7F => petscii - 0x20,
        0x80..=0x9F => petscii + 0x40,
        0xC0..=0xFE => petscii - 0x80,
        0xFF => 0x5E,
    }
}
