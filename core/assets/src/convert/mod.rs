//! From an asset to a machine's bytes.

mod amiga;
mod c64;
mod easy68k;
mod expression;
mod numbers;

use std::sync::Arc;

use anyhow::{Context, anyhow};

use crate::read::is_cut_short;
use crate::read::tiled::Map;
use crate::sheet::{Sheet, recolour};
use crate::{Art, Asset, Failure, Kind, Picture, Reader, Recipe, Samples, Size};

type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone, Debug, Default)]
pub struct Converted {
    pub bytes: Arc<[u8]>,
    /// What goes with the bytes, such as their `palette`.
    pub parts: Vec<(&'static str, Arc<[u8]>)>,
    /// Sizes, addresses and colours, named in capitals.
    pub constants: Vec<(String, i64)>,
    pub warnings: Vec<String>,
    pub preview: Preview,
}

/// The result as the machine will show or play it.
#[derive(Clone, Debug, Default)]
pub enum Preview {
    #[default]
    None,
    /// Frames of this size, each under the one before.
    Frames(Picture, Size),
    Sound(Samples),
}

impl Recipe {
    /// Converts the file that is named `from`. A table has none, and ignores the name.
    pub fn convert(&self, from: &str, read: Reader) -> Result<Converted> {
        let file = if self.kind.needs_file() { from } else { "" };
        let named = |failure| Failure { file: file.into(), ..failure };
        let mut converted = self.convert_unnamed(from, read).map_err(named)?;
        if let Some(address) = self.options.address {
            converted.bytes = [&address.to_le_bytes(), &*converted.bytes].concat().into();
            converted.constants.retain(|(name, _)| name != "ADDRESS");
            converted = converted.constant("ADDRESS", address);
        }
        let sizes = converted.parts.iter().map(|(part, bytes)| (format!("{part}_SIZE"), bytes));
        let sizes = [("SIZE".to_owned(), &converted.bytes)].into_iter().chain(sizes);
        let sizes: Vec<_> =
            sizes.map(|(name, it)| (name.to_uppercase(), it.len() as i64)).collect();
        let checksum = ("CHECKSUM".to_owned(), converted.checksum().into());
        converted.constants.splice(..0, sizes.into_iter().chain([checksum]));
        Ok(converted)
    }

    fn convert_unnamed(&self, from: &str, read: Reader) -> Result<Converted> {
        let options = &self.options;
        let asset = || Asset::read(from, options.layer.as_deref(), read);
        match self.kind {
            Kind::Table => Ok(numbers::table(options)?),
            Kind::Map => numbers::map(&Map::read(from, read)?, options),
            Kind::AmigaSample => match asset()? {
                Asset::Sound(samples) => {
                    let mut converted = amiga::sample(samples, options)?;
                    if read(from).is_ok_and(|file| is_cut_short(&file)) {
                        converted.warnings.push("it is cut short, so its end is missing".into());
                    }
                    Ok(converted)
                }
                _ => Err(anyhow!("it is not a WAV or 8SVX sound").into()),
            },
            Kind::C64Tune => match asset()? {
                Asset::Tune(tune) => Ok(c64::tune(&tune)?),
                _ => Err(anyhow!("it is not a PSID tune").into()),
            },
            _ => self.convert_art(&asset()?.into_art()?, read),
        }
    }

    /// For a kind that [`Kind::is_from_picture`]. `read` is asked only for the pictures that
    /// options name.
    pub fn convert_art(&self, art: &Art, read: Reader) -> Result<Converted> {
        let options = &self.options;
        let named = |name: &str| anyhow::Ok(Asset::read(name, None, read)?.into_art()?.picture);
        let shared = (options.palette.as_deref())
            .map(|name| named(name).with_context(|| format!("its palette {name}")))
            .transpose()?;
        let recoloured = options.recolour.as_deref().map(|name| {
            let recoloured = named(name).and_then(|swatches| recolour(art, &swatches));
            recoloured.with_context(|| format!("its swatches {name}"))
        });
        let recoloured = recoloured.transpose()?;
        let art = recoloured.as_ref().unwrap_or(art);
        let sheet = || Sheet::new(art, options, None);
        match self.kind {
            Kind::AmigaPlanes | Kind::AmigaMask | Kind::AmigaPalette | Kind::AmigaCopper => {
                amiga::planes(self, &sheet()?, shared.as_ref())
            }
            Kind::AmigaGradient => Ok(amiga::gradient(&sheet()?, options)?),
            Kind::AmigaSprite => amiga::sprites(sheet()?, options, shared.as_ref()),
            Kind::AmigaTiles => amiga::tiles(art, options, shared.as_ref()),
            Kind::C64Koala => c64::koala(art, options),
            Kind::C64Hires => c64::hires(&sheet()?, options),
            Kind::C64Bitmap => c64::bitmap(&sheet()?, options),
            Kind::C64Sprites => c64::sprites(art, options),
            Kind::C64Charset => c64::charset(art, options),
            Kind::Easy68kBmp => easy68k::bmp(&sheet()?, options),
            Kind::Easy68kPixels => Ok(easy68k::pixels(&sheet()?)),
            Kind::AmigaSample | Kind::C64Tune | Kind::Map | Kind::Table => {
                Err(anyhow!("{} is not made from a picture", self.kind.name()).into())
            }
        }
    }
}

impl Converted {
    fn new(bytes: Vec<u8>) -> Self {
        Self { bytes: bytes.into(), ..Self::default() }
    }

    /// With the constants of the sheet's frames, which `shown` has as the machine shows them.
    fn of_frames(bytes: Vec<u8>, sheet: &Sheet, shown: Picture) -> Self {
        let (count, size) = (sheet.count(), bytes.len());
        let frame = Size { width: shown.width, height: shown.height / count };
        let mut converted = Self { preview: Preview::Frames(shown, frame), ..Self::new(bytes) }
            .constant("WIDTH", frame.width)
            .constant("HEIGHT", frame.height)
            .constant("FRAMES", count)
            .constant("FRAME_SIZE", size / count);
        for tag in &sheet.tags {
            let name = symbol(&tag.name);
            converted = converted
                .constant(&format!("{name}_FIRST"), tag.frames.start)
                .constant(&format!("{name}_FRAMES"), tag.frames.len());
        }
        converted
    }

    fn with_part(mut self, name: &'static str, bytes: Vec<u8>) -> Self {
        self.parts.push((name, bytes.into()));
        self
    }

    /// A name keeps its first value.
    fn constant(mut self, name: &str, value: impl TryInto<i64>) -> Self {
        const MOST: usize = 1024;
        if self.constants.len() < MOST && self.value(name).is_none() {
            self.constants.push((name.into(), value.try_into().unwrap_or(i64::MAX)));
        }
        self
    }

    /// Lets a running program notice that live reload has changed what it once copied.
    fn checksum(&self) -> u16 {
        let mut crc = flate2::Crc::new();
        crc.update(&self.bytes);
        self.parts.iter().for_each(|(_, bytes)| crc.update(bytes));
        crc.sum() as u16
    }

    pub fn value(&self, constant: &str) -> Option<i64> {
        self.constants.iter().find(|(name, _)| name == constant).map(|&(_, value)| value)
    }

    pub fn part(&self, name: &str) -> anyhow::Result<&Arc<[u8]>> {
        let wanted = name.to_lowercase().replace("color", "colour");
        let part = self.parts.iter().find(|(own, _)| *own == wanted);
        part.map(|(_, bytes)| bytes).with_context(|| {
            let names: Vec<_> = self.parts.iter().map(|(name, _)| *name).collect();
            format!("the asset has no part `{name}`; its parts are [{}]", names.join(", "))
        })
    }

    /// The constants as a source knows them: those of `ball.raw` begin with `BALL_RAW_`.
    pub fn constants_for(&self, file: &str) -> impl Iterator<Item = (String, i64)> {
        let prefix = symbol(file);
        let start =
            if prefix.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "ASSET_" };
        self.constants.iter().map(move |(name, value)| (format!("{start}{prefix}_{name}"), *value))
    }

    /// About how much memory it takes.
    pub fn size(&self) -> usize {
        let preview = match &self.preview {
            Preview::None => 0,
            Preview::Frames(picture, _) => 4 * picture.width * picture.height,
            Preview::Sound(samples) => 2 * samples.levels.len(),
        };
        preview + self.bytes.len() + self.parts.iter().map(|(_, bytes)| bytes.len()).sum::<usize>()
    }
}

fn symbol(name: &str) -> String {
    name.chars()
        .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' })
        .collect()
}
