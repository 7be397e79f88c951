//! Source files as text, and back to the bytes they came from.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use trap15_files::FileSystem;

use crate::LegacyEncoding;

/// The largest file that is taken for text: a million lines or so.
const MAX_TEXT_SIZE: usize = 24 << 20;

/// A source as an editor shows it: lines end in `\n`, and EASy68K's trailer is set aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextFile {
    pub text: String,
    pub format: TextFormat,
}

/// All that a save needs to write a file the way it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextFormat {
    pub encoding: &'static Encoding,
    pub byte_order_mark: bool,
    /// A file with mixed line ends is saved with the kind that its first line has.
    pub line_end: &'static str,
    /// The `*~Font name~…~` lines that EASy68K's editor appends, or nothing.
    pub trailer: String,
}

impl Default for TextFormat {
    fn default() -> Self {
        Self { encoding: UTF_8, byte_order_mark: false, line_end: "\n", trailer: String::new() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum TextError {
    #[error("line {line} has `{character}`, which the file's encoding ({encoding}) cannot hold")]
    Unencodable { character: char, line: usize, encoding: &'static str },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl TextFile {
    pub fn read(files: &dyn FileSystem, path: &Path, legacy: LegacyEncoding) -> io::Result<Self> {
        Self::decode(&files.read_limited(path)?, legacy)
    }

    /// Text is UTF-8, or UTF-16 with a byte-order mark. Any other file is in the `legacy` encoding.
    pub fn decode(bytes: &[u8], legacy: LegacyEncoding) -> io::Result<Self> {
        decode(bytes, legacy).map(|(text, format)| Self { text: text.into_owned(), format })
    }
}

/// As [`TextFile::decode`], with no copy of a file that is already as an editor shows it.
pub(super) fn decode(
    bytes: &[u8],
    legacy: LegacyEncoding,
) -> io::Result<(Cow<'_, str>, TextFormat)> {
    if bytes.len() > MAX_TEXT_SIZE {
        let message = format!("it is over the limit of {} MB for text", MAX_TEXT_SIZE >> 20);
        return Err(io::Error::other(message));
    }
    decode_any_size(bytes, legacy)
}

/// Whether a file is a picture, a tape image or the like, going by its start. Old sources have
/// stray control codes, and AsmOne's begin with a header and may end their lines with NUL.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    const SAMPLE: usize = 4096;
    const ASMONE_HEADER: usize = 44;
    let is_asmone = bytes.starts_with(b"\xF9\xFA\xF9\xFA");
    let body = bytes.get(if is_asmone { ASMONE_HEADER } else { 0 }..).unwrap_or_default();
    let sample = &body[..body.len().min(SAMPLE)];
    // Some disks and transfers pad a file to a whole block.
    let padding = sample.iter().rev().take_while(|byte| matches!(byte, 0 | 0x1A)).count();
    let content = &sample[..sample.len() - padding];
    let zeros = content.iter().filter(|&&byte| byte == 0).count();
    let controls = content.iter().filter(|byte| matches!(byte, 1..=8 | 0x0E..=0x19 | 0x1C..=0x1F));
    let is_common = |count: usize, one_in: usize| count >= 4 && count * one_in > content.len();
    // Of an oversized file, its size is the first thing to say.
    bytes.len() <= MAX_TEXT_SIZE
        && Encoding::for_bom(bytes).is_none()
        && (is_common(controls.count(), 40)
            || is_common(zeros, 3)
            || (content.is_empty() && padding >= 4))
}

/// For a listing, which is several times the size of its sources.
pub(super) fn decode_any_size(
    bytes: &[u8],
    legacy: LegacyEncoding,
) -> io::Result<(Cow<'_, str>, TextFormat)> {
    let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { legacy.encoding() };
    let (mut text, encoding, malformed) = unmarked.decode(bytes);
    if malformed {
        let message = format!("it is not valid {} text", encoding.name());
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    // Some East Asian encodings lose bytes on the way back, and a string's bytes are the program's.
    let is_multi_byte = encoding == unmarked && encoding != UTF_8 && !encoding.is_single_byte();
    if is_multi_byte && encoding.encode(&text).0 != bytes {
        let message = format!("reading it as {} would change its bytes", encoding.name());
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    let line_end = match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    };
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = with_line_feeds(&text).into();
    }
    let body = text.len() - trailer_length(&text);
    let trailer = text[body..].to_owned();
    if !trailer.is_empty() {
        text.to_mut().truncate(body);
    }
    let byte_order_mark = Encoding::for_bom(bytes).is_some();
    Ok((text, TextFormat { encoding, byte_order_mark, line_end, trailer }))
}

fn with_line_feeds(text: &str) -> String {
    let (mut fed, mut start) = (String::with_capacity(text.len()), 0);
    for end in memchr::memchr_iter(b'\r', text.as_bytes()) {
        fed.push_str(&text[start..end]);
        start = end + 1;
        if !text[start..].starts_with('\n') {
            fed.push('\n');
        }
    }
    fed + &text[start..]
}

fn trailer_length(text: &str) -> usize {
    const SETTINGS: [&str; 4] = ["*~Font name~", "*~Font size~", "*~Tab type~", "*~Tab size~"];
    let lines = text.split_inclusive('\n').rev().take(SETTINGS.len());
    lines.take_while(|line| SETTINGS.iter().any(|s| line.starts_with(s))).map(str::len).sum()
}

impl TextFormat {
    /// The value of one of the trailer's settings, such as `Tab size`.
    pub fn trailer_setting(&self, name: &str) -> Option<&str> {
        self.trailer.lines().find_map(|line| {
            line.strip_prefix("*~")?.strip_prefix(name)?.strip_prefix('~')?.strip_suffix('~')
        })
    }

    /// Saves `text` atomically. Nothing is written if a character cannot be.
    pub fn write(&self, files: &dyn FileSystem, path: &Path, text: &str) -> Result<(), TextError> {
        Ok(files.save(path, &self.encode(text)?)?)
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u8>, TextError> {
        let mark = if self.byte_order_mark { "\u{FEFF}" } else { "" };
        let needs_break = !self.trailer.is_empty() && !text.is_empty() && !text.ends_with('\n');
        let whole = [mark, text, if needs_break { "\n" } else { "" }, &self.trailer].concat();
        let whole = whole.replace('\n', self.line_end);
        // encoding_rs reads UTF-16 but does not write it.
        if self.encoding == UTF_16LE {
            return Ok(whole.encode_utf16().flat_map(u16::to_le_bytes).collect());
        } else if self.encoding == UTF_16BE {
            return Ok(whole.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, lossy) = self.encoding.encode(&whole);
        match lossy.then(|| self.first_unencodable(text)).flatten() {
            Some(error) => Err(error),
            None => Ok(bytes.into_owned()),
        }
    }

    fn first_unencodable(&self, text: &str) -> Option<TextError> {
        let is_lost = |c: char| !c.is_ascii() && self.encoding.encode(c.encode_utf8(&mut [0; 4])).2;
        let (at, character) = text.char_indices().find(|&(_, character)| is_lost(character))?;
        let line = text[..at].matches('\n').count() + 1;
        Some(TextError::Unencodable { character, line, encoding: self.encoding.name() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "* Déjà vu, à la française\n NOP\n";
    const TRAILER: &str =
        "*~Font name~Courier New~\n*~Font size~10~\n*~Tab type~1~\n*~Tab size~4~\n";

    #[test]
    fn files_show_the_same_text_and_save_to_the_same_bytes() {
        let windows = format!("{SOURCE}{TRAILER}").replace('\n', "\r\n");
        let marked = format!("\u{FEFF}{windows}");
        for bytes in [
            SOURCE.as_bytes().to_vec(),
            SOURCE.replace('\n', "\r").into_bytes(),
            encoding_rs::WINDOWS_1252.encode(&windows).0.into_owned(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.clone().into_bytes(),
        ] {
            let file = TextFile::decode(&bytes, LegacyEncoding::default()).unwrap();
            assert_eq!(file.text, SOURCE);
            assert_eq!(file.format.encode(&file.text).unwrap(), bytes);
        }
    }

    #[test]
    fn any_8_bit_file_saves_to_the_same_bytes() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..500 {
            let string = (0..random.usize(1..9)).map(|_| random.u8(0x80..)).collect::<Vec<_>>();
            let bytes = [b" dc.b '", &string[..], b"'\n"].concat();
            let file = TextFile::decode(&bytes, LegacyEncoding::default()).unwrap();
            assert_eq!(file.format.encode(&file.text).unwrap(), bytes);
        }
    }

    #[test]
    fn the_trailer_keeps_a_line_of_its_own() {
        let file =
            TextFile::decode(format!("{SOURCE}{TRAILER}").as_bytes(), LegacyEncoding::default())
                .unwrap();
        assert_eq!(file.format.trailer_setting("Tab size"), Some("4"));
        assert_eq!(file.format.encode(" RTS").unwrap(), format!(" RTS\n{TRAILER}").as_bytes());
    }

    #[test]
    fn a_character_outside_the_encoding_is_refused_with_its_line() {
        let format = TextFormat { encoding: encoding_rs::WINDOWS_1252, ..TextFormat::default() };
        let error = format.encode("é\n→").unwrap_err();
        assert!(matches!(error, TextError::Unencodable { character: '→', line: 2, .. }));
    }
}
