//! SpritePad's files, from the headerless ones of 1.8 to version 5.

use anyhow::{Result, bail, ensure};
use trap15_asm::format::picture::area;

use super::bytes::Bytes;
use super::{Art, Native, Tag};
use crate::colour::{self, c64_palette};
use crate::{Picture, Size};

pub const SPRITE: Size = Size { width: 24, height: 21 };
/// In a sprite's last byte, whose low four bits are its colour.
pub const MULTICOLOUR: u8 = 0x80;
/// The index of the pixels that a sprite leaves clear. The C64's colours come before it.
pub const CLEAR_INDEX: u8 = 16;

#[derive(Clone)]
pub struct SpritePad {
    pub background: u8,
    pub shared: [u8; 2],
    pub sprites: Vec<[u8; 64]>,
    /// Where in the file they begin.
    pub start: usize,
    animations: Vec<Tag>,
}

impl SpritePad {
    pub fn read(file: &[u8]) -> Result<Self> {
        let mut bytes = Bytes(file);
        let version = if file.starts_with(b"SPD") { bytes.take(4)?[3] } else { 0 };
        let (count, animations) = match version {
            0 => {
                ensure!(file.len() % 64 == 3, "it is not a SpritePad file");
                (file.len() / 64, 0)
            }
            1 => (usize::from(bytes.byte()?) + 1, usize::from(bytes.byte()?) + 1),
            2..=5 => {
                let (_flags, count, _tiles_and_animations) =
                    (bytes.byte()?, bytes.word()?, bytes.take(6)?);
                (count, 0)
            }
            _ => bail!("it is of version {version}, and SpritePad's up to 5 are known"),
        };
        let [background, first, second] = bytes.array()?.map(|number: u8| number & 15);
        if version >= 4 {
            let _overlay_distances = bytes.take(4)?;
        }
        let start = file.len() - bytes.0.len();
        let sprites = bytes.take(64 * count)?.as_chunks().0.to_vec();
        // A list of first frames, then one of last frames.
        let (firsts, lasts) = bytes
            .take(2 * animations)
            .unwrap_or_default()
            .split_at_checked(animations)
            .unwrap_or_default();
        let animations = firsts.iter().zip(lasts).enumerate().map(|(index, (&first, &last))| Tag {
            name: format!("animation {index}"),
            frames: first.into()..usize::from(last) + 1,
        });
        let animations = animations.filter(|tag| tag.frames.len() > 1 && tag.frames.end <= count);
        Ok(Self {
            background,
            shared: [first, second],
            sprites,
            start,
            animations: animations.collect(),
        })
    }

    /// What each pair of bits shows in a multicolour sprite.
    pub fn colours(&self, sprite: &[u8; 64]) -> [u8; 4] {
        [CLEAR_INDEX, self.shared[0], sprite[63] & 15, self.shared[1]]
    }

    pub fn art(self) -> Result<Art> {
        let height = SPRITE.height * self.sprites.len();
        area(SPRITE.width, height)?;
        let pixels = self.sprites.iter().flat_map(|sprite| {
            let colours = self.colours(sprite);
            (0..63 * 8).map(move |bit| match sprite[63] & MULTICOLOUR {
                0 => colours[usize::from(sprite[bit / 8] >> (7 - bit % 8) & 1) * 2],
                _ => colours[usize::from(sprite[bit / 8] >> (6 - (bit & 6)) & 3)],
            })
        });
        let [red, green, blue, _] = colour::c64(self.background);
        let palette = [c64_palette(), vec![[red, green, blue, 0]]].concat();
        let picture = Picture::indexed(SPRITE.width, height, pixels.collect(), palette);
        let tags = self.animations.clone();
        Ok(Art {
            frame: Some(SPRITE),
            tags,
            native: Some(Native::SpritePad(self)),
            ..picture.into()
        })
    }
}
