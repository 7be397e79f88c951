//! Files as artists save them. PNG, BMP, ILBM and PSID are read by `trap15_asm::format`, where the
//! assemblers' own directives find them too, and WAV by the machine that plays it.

pub mod aseprite;
mod bytes;
pub mod charpad;
mod element;
pub mod koala;
mod sound;
pub mod spritepad;
pub mod tiled;

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use trap15_asm::format::iff;
use trap15_asm::format::sid::Tune;

use crate::{Picture, Reader, Size};
pub use sound::{Samples, is_cut_short};

pub enum Asset {
    Art(Box<Art>),
    Sound(Samples),
    Tune(Box<Tune>),
}

/// Anything that can be seen.
#[derive(Clone)]
pub struct Art {
    /// An animation's frames lie each under the one before.
    pub picture: Picture,
    /// Set if the file itself has frames.
    pub frame: Option<Size>,
    pub tags: Vec<Tag>,
    /// How long each frame is shown, if the file says.
    pub milliseconds: Vec<u16>,
    pub(crate) native: Option<Native>,
}

/// A named stretch of an animation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    /// Never empty, and all are there.
    pub frames: Range<usize>,
}

/// What a file holds that is already in a machine's terms, and that pixels would lose.
#[derive(Clone)]
pub(crate) enum Native {
    Koala(koala::Koala),
    SpritePad(spritepad::SpritePad),
    CharPad(charpad::CharPad),
    /// The size of a tile.
    Tiled(Size),
}

impl From<Picture> for Art {
    fn from(picture: Picture) -> Self {
        Self { picture, frame: None, tags: Vec::new(), milliseconds: Vec::new(), native: None }
    }
}

/// Told by a file's content where that has a signature, and otherwise by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Picture,
    Aseprite,
    Tiled,
    Koala,
    SpritePad,
    CharPad,
    Wav,
    Svx,
    Sid,
}

const EXTENSIONS: &[(Format, &[&str])] = &[
    (Format::Picture, &["png", "bmp", "iff", "ilbm", "lbm", "gif", "jpg", "jpeg"]),
    (Format::Aseprite, &["ase", "aseprite"]),
    (Format::Tiled, &["tmx", "tmj"]),
    (Format::Koala, &["kla", "koa"]),
    (Format::SpritePad, &["spd"]),
    (Format::CharPad, &["ctm"]),
    (Format::Wav, &["wav"]),
    (Format::Svx, &["8svx", "svx"]),
    (Format::Sid, &["sid", "psid"]),
];

impl Format {
    fn by_name(name: &str) -> Option<Self> {
        let extension = name.rsplit_once('.')?.1.to_ascii_lowercase();
        EXTENSIONS.iter().find(|(_, known)| known.contains(&&*extension)).map(|(format, _)| *format)
    }

    pub fn of(name: &str, bytes: &[u8]) -> Self {
        let by_name = Self::by_name(name);
        match bytes {
            _ if by_name == Some(Self::Koala) && koala::fits(bytes) => Self::Koala,
            [b'R', b'I', b'F', b'F', ..] => Self::Wav,
            [b'P' | b'R', b'S', b'I', b'D', ..] => Self::Sid,
            [b'S', b'P', b'D', ..] => Self::SpritePad,
            [b'C', b'T', b'M', ..] => Self::CharPad,
            _ if iff::is_form(bytes, b"8SVX") => Self::Svx,
            _ if bytes.starts_with(b"FORM") || image::guess_format(bytes).is_ok() => Self::Picture,
            [_, _, _, _, 0xE0, 0xA5, ..] if by_name != Some(Self::SpritePad) => Self::Aseprite,
            _ if by_name.is_none() && koala::fits(bytes) => Self::Koala,
            [b'<' | b'{', ..] if by_name.is_none() => Self::Tiled,
            _ => by_name.unwrap_or(Self::Picture),
        }
    }
}

impl Asset {
    /// Whether a file of this name is one that can be read.
    pub fn is_named(name: &str) -> bool {
        Format::by_name(name).is_some()
    }

    /// Reads `name`, and any files that it names in turn. `layer` chooses one layer to show.
    pub fn read(name: &str, layer: Option<&str>, read: Reader) -> Result<Self> {
        let bytes = read_file(name, read)?;
        let format = Format::of(name, &bytes);
        let has_layers = matches!(format, Format::Aseprite | Format::Tiled);
        ensure!(has_layers || layer.is_none(), "only Aseprite and Tiled files have layers");
        let art = match format {
            Format::Wav => return Ok(Self::Sound(Samples::from_wav(bytes)?)),
            Format::Svx => return Ok(Self::Sound(Samples::from_8svx(&bytes)?)),
            Format::Sid => return Ok(Self::Tune(Box::new(Tune::read(&bytes)?))),
            Format::Picture => Picture::read(&bytes)?.into(),
            Format::Aseprite => aseprite::Aseprite::read(&bytes)?.art(layer)?,
            Format::Tiled => tiled::Map::read(name, read)?.art(layer, read)?,
            Format::Koala => koala::Koala::read(&bytes)?.art(),
            Format::SpritePad => spritepad::SpritePad::read(&bytes)?.art()?,
            Format::CharPad => charpad::CharPad::read(&bytes)?.art()?,
        };
        Ok(Self::Art(Box::new(art)))
    }

    pub fn into_art(self) -> Result<Art> {
        match self {
            Self::Art(art) => Ok(*art),
            Self::Sound(_) | Self::Tune(_) => Err(anyhow!("it is a sound, not a picture")),
        }
    }
}

fn read_file(name: &str, read: Reader) -> Result<Arc<[u8]>> {
    let bytes = read(name).map_err(anyhow::Error::msg)?;
    ensure!(!bytes.is_empty(), "it is empty");
    Ok(bytes)
}
