//! Aseprite's and LibreSprite's files: layers, frames, tags and tile maps.
//!
//! The chunks are kept as they are, so that the pixel editor can write back all that it leaves alone.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::ZlibDecoder;
use trap15_asm::format::picture::{BLACK, MOST_PIXELS, area};

use super::bytes::{Bytes, unpack};
use super::{Art, Tag};
use crate::colour::blend;
use crate::{Picture, Rgba, Size};

pub const HEADER_SIZE: usize = 128;
const FRAME_HEADER_SIZE: usize = 16;
const OLD_PALETTE: u16 = 0x0004;
const OLD_SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
pub const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
pub const PALETTE: u16 = 0x2019;
pub const PALETTES: [u16; 3] = [PALETTE, OLD_PALETTE, OLD_SIX_BIT_PALETTE];
const TILESET: u16 = 0x2023;
const RAW_CEL: usize = 0;
const LINKED_CEL: usize = 1;
pub const PACKED_CEL: usize = 2;
const TILE_CEL: usize = 3;
/// Of all cels together.
const MOST_DRAWN: usize = 4 * MOST_PIXELS;

pub struct Aseprite<'a> {
    pub size: Size,
    /// 1 for indices, 2 for grey and opacity, 4 for colours.
    pub pixel_size: usize,
    pub clear_index: u8,
    pub palette: Vec<Rgba>,
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    tags: Vec<Tag>,
    /// By their numbers: the size of a tile, and the pixels of all.
    tilesets: BTreeMap<usize, (Size, Vec<u8>)>,
}

pub struct Frame<'a> {
    pub header: &'a [u8],
    /// Each one's type and content.
    pub chunks: Vec<(u16, &'a [u8])>,
    /// By layer.
    pub cels: BTreeMap<usize, Cel<'a>>,
}

pub struct Layer {
    name: String,
    /// With every group that it is in.
    pub is_visible: bool,
    pub is_background: bool,
    /// It is neither a group nor made of tiles.
    pub is_image: bool,
    parent: Option<usize>,
    blend_mode: usize,
    pub opacity: u8,
    tileset: usize,
}

#[derive(Clone, Copy)]
pub struct Cel<'a> {
    /// Which of its frame's chunks it is.
    pub chunk: usize,
    pub x: isize,
    pub y: isize,
    pub opacity: u8,
    pub kind: usize,
    pub z_index: isize,
    content: &'a [u8],
}

impl Cel<'_> {
    /// The frame whose cel this one repeats.
    pub fn link(&self) -> Option<usize> {
        Bytes(self.content).word().ok().filter(|_| self.kind == LINKED_CEL)
    }
}

impl<'a> Aseprite<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let mut bytes = Bytes(file);
        let mut header = Bytes(bytes.take(HEADER_SIZE)?);
        ensure!(header.take(6)?[4..] == [0xE0, 0xA5], "it is not an Aseprite file");
        let count = header.word()?;
        let size = Size { width: header.word()?, height: header.word()? };
        area(size.width, size.height * count)?;
        let (depth, has_opacities) = (header.word()?, header.long()? & 1 != 0);
        ensure!(matches!(depth, 8 | 16 | 32), "its pixels have {depth} bits");
        let (pixel_size, clear_index) = (depth / 8, header.take(11)?[10]);
        let (palette, layers, frames, tags, tilesets) = Default::default();
        let mut sprite =
            Self { size, pixel_size, clear_index, palette, layers, frames, tags, tilesets };
        let (mut groups, mut has_new_palette) = (Vec::new(), false);
        for number in 0..count {
            let mut frame = Frame::read(&mut bytes)?;
            for (index, &(kind, content)) in frame.chunks.iter().enumerate() {
                let mut content = Bytes(content);
                match kind {
                    LAYER => sprite.read_layer(content, &mut groups, has_opacities)?,
                    CEL => _ = frame.cels.insert(content.word()?, read_cel(content, index)?),
                    TAGS => sprite.read_tags(content, count)?,
                    TILESET => sprite.read_tileset(content)?,
                    // Later frames may change the palette, which a conversion has only one of.
                    _ if number > 0 => {}
                    PALETTE => {
                        sprite.read_palette(content)?;
                        has_new_palette = true;
                    }
                    OLD_PALETTE | OLD_SIX_BIT_PALETTE if !has_new_palette => {
                        sprite.read_old_palette(content, kind == OLD_SIX_BIT_PALETTE)?;
                    }
                    _ => {}
                }
            }
            ensure!(frame.cels.keys().all(|&it| it < sprite.layers.len()), "a cel has no layer");
            sprite.frames.push(frame);
        }
        Ok(sprite)
    }

    /// `groups` has the latest layer of each level.
    fn read_layer(
        &mut self,
        mut bytes: Bytes,
        groups: &mut Vec<usize>,
        has_opacity: bool,
    ) -> Result<()> {
        const VISIBLE: usize = 1;
        const BACKGROUND: usize = 8;
        const REFERENCE: usize = 64;
        let (flags, kind, level, _size) =
            (bytes.word()?, bytes.word()?, bytes.word()?, bytes.long()?);
        let (blend_mode, opacity, name) = (bytes.word()?, bytes.take(4)?[0], bytes.text()?);
        groups.truncate(level);
        let parent = groups.last().copied();
        groups.push(self.layers.len());
        self.layers.push(Layer {
            name,
            is_visible: flags & (VISIBLE | REFERENCE) == VISIBLE
                && parent.is_none_or(|parent| self.layers[parent].is_visible),
            is_background: flags & BACKGROUND != 0,
            is_image: kind == 0,
            parent,
            blend_mode,
            opacity: if has_opacity { opacity } else { 255 },
            tileset: if kind == 2 { bytes.long()? } else { 0 },
        });
        Ok(())
    }

    fn read_tags(&mut self, mut bytes: Bytes, frames: usize) -> Result<()> {
        let (count, _) = (bytes.word()?, bytes.take(8)?);
        for _ in 0..count {
            let (first, last, _, name) =
                (bytes.word()?, bytes.word()?, bytes.take(13)?, bytes.text()?);
            let frames = first..frames.min(last + 1);
            self.tags.extend((!frames.is_empty()).then_some(Tag { name, frames }));
        }
        Ok(())
    }

    fn read_tileset(&mut self, mut bytes: Bytes) -> Result<()> {
        let (number, flags, count) = (bytes.long()?, bytes.long()?, bytes.long()?);
        let tile = Size { width: bytes.word()?, height: bytes.word()? };
        let (_, _name, _link) = (bytes.take(16)?, bytes.text()?, bytes.take(8 * (flags & 1))?);
        ensure!(flags & 2 != 0, "its tiles are in another file");
        ensure!(!self.tilesets.contains_key(&number), "two of its tile sets have one number");
        let pixels = area(tile.width, tile.height.saturating_mul(count))?;
        area(1, pixels + self.tilesets.values().map(|(_, it)| it.len()).sum::<usize>())?;
        let _packed_size = bytes.long()?;
        let pixels = unpack(ZlibDecoder::new(bytes.0), pixels * self.pixel_size)?;
        self.tilesets.insert(number, (tile, pixels));
        Ok(())
    }

    fn read_palette(&mut self, mut bytes: Bytes) -> Result<()> {
        let (size, first, last, _) = (bytes.long()?, bytes.long()?, bytes.long()?, bytes.take(8)?);
        self.palette.resize(size.min(256), BLACK);
        for entry in self.palette.iter_mut().take(last.saturating_add(1)).skip(first) {
            let has_name = bytes.word()? & 1 != 0;
            *entry = bytes.array()?;
            if has_name {
                bytes.text()?;
            }
        }
        Ok(())
    }

    fn read_old_palette(&mut self, mut bytes: Bytes, has_six_bits: bool) -> Result<()> {
        let level = |level: u8| if has_six_bits { level << 2 | level >> 4 } else { level };
        let mut index = 0;
        for _ in 0..bytes.word()? {
            index += usize::from(bytes.byte()?);
            for _ in 0..=bytes.byte()?.wrapping_sub(1) {
                let [red, green, blue] = bytes.array()?.map(level);
                ensure!(index < 256, "its palette is damaged");
                self.palette.resize(self.palette.len().max(index + 1), BLACK);
                self.palette[index] = [red, green, blue, 255];
                index += 1;
            }
        }
        Ok(())
    }

    /// The size and pixels of a cel of this layer.
    pub fn pixels(&self, layer: usize, cel: &Cel<'a>) -> Result<(Size, Cow<'a, [u8]>)> {
        let linked = |frame: usize| self.frames.get(frame)?.cels.get(&layer);
        let cel = cel.link().map_or(Some(cel), linked).context("a cel is linked to nothing")?;
        let mut bytes = Bytes(cel.content);
        let size = Size { width: bytes.word()?, height: bytes.word()? };
        let length = area(size.width, size.height)? * self.pixel_size;
        Ok(match cel.kind {
            RAW_CEL => (size, bytes.take(length)?.into()),
            PACKED_CEL => (size, unpack(ZlibDecoder::new(bytes.0), length)?.into()),
            TILE_CEL => self.tile_pixels(self.layers[layer].tileset, size, bytes)?,
            _ => bail!("one of its cels is damaged"),
        })
    }

    fn tile_pixels(
        &self,
        tileset: usize,
        map: Size,
        mut bytes: Bytes,
    ) -> Result<(Size, Cow<'a, [u8]>)> {
        let (tile, tiles) = self.tilesets.get(&tileset).context("a layer has no tile set")?;
        ensure!(bytes.word()? == 32, "one of its tile maps is damaged");
        let [number_bits, across, down, diagonal] =
            [bytes.long()?, bytes.long()?, bytes.long()?, bytes.long()?];
        bytes.take(10)?;
        let size = Size { width: map.width * tile.width, height: map.height * tile.height };
        let count = area(size.width, size.height)?;
        let entries = unpack(ZlibDecoder::new(bytes.0), 4 * map.width * map.height)?;
        let mut pixels = Vec::new();
        for (x, y) in (0..count).map(|at| (at % size.width, at / size.width)) {
            let entry = entries.as_chunks().0[y / tile.height * map.width + x / tile.width];
            let entry = u32::from_le_bytes(entry) as usize;
            let flips = [across, down, diagonal].map(|bit| entry & bit != 0);
            let (x, y) = super::tiled::unflipped(x % tile.width, y % tile.height, *tile, flips);
            let shape =
                tiles.chunks(tile.width * tile.height * self.pixel_size).nth(entry & number_bits);
            let shape = shape.context("a layer names a tile that it lacks")?;
            pixels.extend_from_slice(
                &shape[(y * tile.width + x) * self.pixel_size..][..self.pixel_size],
            );
        }
        Ok((size, pixels.into()))
    }

    /// For each layer, whether it is shown: if it is visible, or else is or lies in the chosen one.
    fn shown_layers(&self, chosen: Option<&str>) -> Result<Vec<bool>> {
        let mut shown: Vec<bool> = Vec::new();
        for layer in &self.layers {
            let is_in_chosen = layer.parent.is_some_and(|parent| {
                shown[parent] && (layer.is_visible || !self.layers[parent].is_visible)
            });
            let is_chosen = |name: &str| layer.name.eq_ignore_ascii_case(name) || is_in_chosen;
            shown.push(chosen.map_or(layer.is_visible, is_chosen));
        }
        if let Some(name) = chosen.filter(|_| !shown.contains(&true)) {
            let names: Vec<_> = self.layers.iter().map(|layer| &*layer.name).collect();
            bail!("it has no layer `{name}`; its layers are [{}]", names.join(", "));
        }
        Ok(shown)
    }

    pub fn art(&self, layer: Option<&str>) -> Result<Art> {
        let (shown, Size { width, height }) = (self.shown_layers(layer)?, self.size);
        let (is_indexed, total) = (self.pixel_size == 1, width * height * self.frames.len());
        let mut indices = vec![self.clear_index; if is_indexed { total } else { 0 }];
        let mut colours = vec![[0; 4]; if is_indexed { 0 } else { total }];
        let (mut drawn, mut has_background) = (0, false);
        for (number, frame) in self.frames.iter().enumerate() {
            let mut cels: Vec<_> = frame.cels.iter().filter(|(layer, _)| shown[**layer]).collect();
            cels.sort_by_key(|(layer, cel)| (**layer as isize + cel.z_index, cel.z_index));
            for (&index, cel) in cels {
                let (layer, (size, pixels)) = (&self.layers[index], self.pixels(index, cel)?);
                ensure!(
                    is_indexed || layer.blend_mode == 0,
                    "its layer `{}` has a blend mode; merge it down or hide it",
                    layer.name
                );
                drawn += size.width * size.height;
                ensure!(drawn <= MOST_DRAWN, "its cels have over the limit of {MOST_DRAWN} pixels");
                has_background |= layer.is_background;
                let opacity = (u16::from(layer.opacity) * u16::from(cel.opacity) / 255) as u8;
                for (at, pixel) in pixels.chunks(self.pixel_size).enumerate() {
                    let x = (at % size.width).wrapping_add_signed(cel.x);
                    let y = (at / size.width).wrapping_add_signed(cel.y);
                    if x >= width || y >= height {
                        continue;
                    }
                    let to = (number * height + y) * width + x;
                    match *pixel {
                        [index] if index == self.clear_index && !layer.is_background => {}
                        [index] => indices[to] = index,
                        [grey, a] => {
                            colours[to] = blend(colours[to], [grey, grey, grey, a], opacity)
                        }
                        _ => colours[to] = blend(colours[to], pixel.try_into()?, opacity),
                    }
                }
            }
        }
        let all_height = height * self.frames.len();
        let picture = if is_indexed {
            let (mut palette, clear) = (self.palette.clone(), usize::from(self.clear_index));
            if !has_background {
                palette.resize(palette.len().max(clear + 1), BLACK);
                palette[clear][3] = 0;
            }
            Picture::indexed(width, all_height, indices, palette)
        } else {
            Picture::direct(width, all_height, colours)
        };
        let duration = |frame: &Frame| u16::from_le_bytes([frame.header[8], frame.header[9]]);
        Ok(Art {
            frame: Some(self.size).filter(|_| self.frames.len() > 1),
            tags: self.tags.clone(),
            milliseconds: self.frames.iter().map(duration).collect(),
            ..picture.into()
        })
    }
}

impl<'a> Frame<'a> {
    fn read(file: &mut Bytes<'a>) -> Result<Self> {
        let length = { *file }.long()?;
        let mut bytes = Bytes(file.take(length)?);
        let header = bytes.take(FRAME_HEADER_SIZE)?;
        ensure!(header[4..6] == [0xFA, 0xF1], "one of its frames is damaged");
        let mut chunks = Vec::new();
        while !bytes.0.is_empty() {
            let length = bytes.long()?.checked_sub(6).context("one of its chunks is damaged")?;
            chunks.push((bytes.word()? as u16, bytes.take(length)?));
        }
        Ok(Self { header, chunks, cels: BTreeMap::new() })
    }
}

fn read_cel(mut bytes: Bytes<'_>, chunk: usize) -> Result<Cel<'_>> {
    let (x, y, opacity) = (bytes.short()?, bytes.short()?, bytes.byte()?);
    let (kind, z_index, _) = (bytes.word()?, bytes.short()?, bytes.take(5)?);
    Ok(Cel { chunk, x, y, opacity, kind, z_index, content: bytes.0 })
}
