//! Writes a changed picture back into the file that it came from. Each format's module replaces the
//! pixels and colours that differ, and copies everything else.

mod aseprite;
mod bmp;
mod c64;
mod ilbm;
mod png;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use trap15_asm::format::ilbm::Mode;

use crate::colour::is_clear;
use crate::read::{Format, Native};
use crate::{Art, Asset, Picture, Pixels};
pub use bmp::encode_bmp;
pub use png::encode_png;

/// The formats that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Writer {
    Png,
    Bmp,
    Ilbm,
    Aseprite,
    Koala,
    SpritePad,
}

impl Writer {
    /// The error says why this file cannot be painted on.
    pub fn of(name: &str, file: &[u8], art: &Art) -> Result<Self> {
        ensure!(
            !matches!(art.picture.mode, Mode::Ham { .. }),
            "each pixel of a HAM picture depends on those to its left"
        );
        Ok(match (Format::of(name, file), file) {
            (Format::Picture, [0x89, b'P', ..]) => png::check(file).map(|()| Self::Png)?,
            (Format::Picture, [b'B', b'M', ..]) => Self::Bmp,
            (Format::Picture, [b'F', b'O', ..]) => Self::Ilbm,
            (Format::Aseprite, _) => aseprite::check(file).map(|()| Self::Aseprite)?,
            (Format::Koala, _) => Self::Koala,
            (Format::SpritePad, _) => Self::SpritePad,
            _ => bail!("only PNG, BMP, ILBM, Aseprite, Koala and SpritePad files are written"),
        })
    }

    /// The C64's own formats have no palette, and no room for more frames.
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Koala | Self::SpritePad)
    }

    /// `file`, which holds `old`, changed to hold `new`.
    pub fn write(self, name: &str, file: &[u8], old: &Art, new: &Picture) -> Result<Vec<u8>> {
        let written = match (self, &old.native) {
            _ if old.picture == *new => return Ok(file.to_vec()),
            (Self::Png, _) => png::write(file, &old.picture, new)?,
            (Self::Bmp, _) => bmp::write(file, &old.picture, new)?,
            (Self::Ilbm, _) => ilbm::write(file, &old.picture, new)?,
            (Self::Aseprite, _) => aseprite::write(file, new)?,
            (_, Some(Native::Koala(koala))) => c64::koala(file, koala, new)?,
            (_, Some(Native::SpritePad(project))) => c64::sprites(file, project, new)?,
            _ => bail!("its format is not the one that was read"),
        };
        // The file is someone's work, so it is replaced only by one that shows what they see.
        let copy = Arc::<[u8]>::from(&written[..]);
        let read_back = Asset::read(name, None, &|_| Ok(copy.clone()))?.into_art()?.picture;
        ensure!(looks_the_same(&read_back, new), "its format cannot hold these colours");
        Ok(written)
    }
}

fn looks_the_same(one: &Picture, other: &Picture) -> bool {
    let is_same = |(&a, &b)| a == b || is_clear(a) && is_clear(b);
    (one.width, one.height) == (other.width, other.height)
        && one.colours().iter().zip(other.colours().iter()).all(is_same)
}

/// Where two pictures of one size differ.
fn changed_pixels<'a>(old: &'a Picture, new: &'a Picture) -> impl Iterator<Item = usize> + 'a {
    (0..new.width * new.height).filter(move |&at| match (&old.pixels, &new.pixels) {
        (Pixels::Indexed { indices: old, .. }, Pixels::Indexed { indices: new, .. }) => {
            old[at] != new[at]
        }
        (Pixels::Direct(old), Pixels::Direct(new)) => old[at] != new[at],
        _ => true,
    })
}

/// Sets the `x`th item of `bits` bits in a row, whose first lies in the high bits of its byte.
fn set_bits(row: &mut [u8], x: usize, bits: usize, value: u8) {
    let (shift, mask) = (8 - bits - x * bits % 8, u8::MAX >> (8 - bits));
    let byte = &mut row[x * bits / 8];
    *byte = *byte & !(mask << shift) | (value & mask) << shift;
}
