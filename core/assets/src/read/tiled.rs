//! Tiled's orthogonal maps, as XML or JSON, with their tile sets inside or beside them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use trap15_asm::format::picture::{MOST_PIXELS, area};

use super::bytes::unpack;
use super::element::Element;
use super::{Art, Native, read_file};
use crate::colour::{CLEAR, from_hex, is_clear};
use crate::{Asset, Picture, Pixels, Reader, Rect, Size};

/// The top bits of a cell say that its tile is flipped across, down or along the diagonal.
const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];
const NUMBER: u32 = 0x0FFF_FFFF;

pub struct Map {
    name: String,
    /// In tiles.
    pub size: Size,
    pub tile: Size,
    /// From the bottom up.
    pub layers: Vec<Layer>,
    tilesets: Vec<Element>,
}

pub struct Layer {
    pub name: String,
    is_visible: bool,
    pub content: Content,
}

pub enum Content {
    Tiles(Vec<Cell>),
    /// The left and top of each, its width and height, and its tile's number or 0.
    Objects(Vec<[i64; 5]>),
}

#[derive(Clone, Copy, Default)]
pub struct Cell(u32);

impl Cell {
    /// Counted from 0 through all of the map's tile sets.
    pub fn tile(self) -> Option<u32> {
        (self.0 & NUMBER).checked_sub(1)
    }

    pub fn flips(self) -> [bool; 3] {
        FLIPS.map(|bit| self.0 & bit != 0)
    }
}

/// Where in a tile the pixel comes from that shows at this place after the flips.
pub fn unflipped(
    x: usize,
    y: usize,
    tile: Size,
    [across, down, diagonal]: [bool; 3],
) -> (usize, usize) {
    let x = if across { tile.width - 1 - x } else { x };
    let y = if down { tile.height - 1 - y } else { y };
    if diagonal { (y % tile.width, x % tile.height) } else { (x, y) }
}

fn size_of(element: &Element, width: &str, height: &str) -> Result<Size> {
    let (width, height): (u16, u16) = (element.number(width)?, element.number(height)?);
    ensure!(width > 0 && height > 0, "it or its tiles have no size");
    Ok(Size { width: width.into(), height: height.into() })
}

/// The name of a file that `owner` names.
fn beside(owner: &str, name: &str) -> String {
    let is_absolute = name.starts_with('/') || name.get(1..2) == Some(":");
    let folder = owner.rfind(['/', '\\']).filter(|_| !is_absolute).map_or("", |at| &owner[..=at]);
    format!("{folder}{name}")
}

impl Map {
    pub fn read(name: &str, read: Reader) -> Result<Self> {
        let root = Element::read(&read_file(name, read)?)?;
        ensure!(root.name == "map", "it is not a Tiled map");
        ensure!(
            root.get("orientation").is_none_or(|it| it == "orthogonal"),
            "only orthogonal maps can be converted"
        );
        ensure!(
            root.get("infinite") != Some("1"),
            "it is infinite; turn that off in Tiled's Map Properties"
        );
        let mut map = Self {
            name: name.into(),
            size: size_of(&root, "width", "height")?,
            tile: size_of(&root, "tilewidth", "tileheight")?,
            layers: Vec::new(),
            tilesets: root.named("tileset").cloned().collect(),
        };
        map.add_layers(&root, true)?;
        Ok(map)
    }

    fn add_layers(&mut self, group: &Element, is_visible: bool) -> Result<()> {
        for element in &group.children {
            let is_visible = is_visible && element.get("visible") != Some("0");
            let content = match &*element.name {
                "group" => {
                    self.add_layers(element, is_visible)?;
                    continue;
                }
                "layer" => {
                    let cells = self.size.width * self.size.height;
                    let all = cells.saturating_mul(self.layers.len() + 1);
                    ensure!(
                        all <= MOST_PIXELS,
                        "its layers have over the limit of {MOST_PIXELS} cells"
                    );
                    Content::Tiles(read_cells(
                        element.named("data").next().unwrap_or(element),
                        cells,
                    )?)
                }
                "objectgroup" => Content::Objects(
                    element.named("object").map(read_object).collect::<Result<_>>()?,
                ),
                _ => continue,
            };
            let name = element.get("name").unwrap_or_default().into();
            self.layers.push(Layer { name, is_visible, content });
        }
        Ok(())
    }

    pub fn layer(&self, name: &str) -> Result<&Layer> {
        self.layers.iter().find(|layer| layer.name.eq_ignore_ascii_case(name)).with_context(|| {
            let names: Vec<_> = self.layers.iter().map(|layer| &*layer.name).collect();
            format!("it has no layer `{name}`; its layers are [{}]", names.join(", "))
        })
    }

    /// The visible layers of tiles, or the chosen one. It has a palette if all its tiles share one.
    pub fn art(&self, layer: Option<&str>, read: Reader) -> Result<Art> {
        let layers = match layer {
            Some(name) => vec![self.layer(name)?],
            None => self.layers.iter().filter(|layer| layer.is_visible).collect(),
        };
        let (width, height) =
            (self.size.width * self.tile.width, self.size.height * self.tile.height);
        let total = area(width, height)?;
        let mut tiles = Tiles::read(self, read)?;
        let (mut colours, mut indices, mut drawn) = (vec![CLEAR; total], vec![None; total], 0);
        for layer in layers {
            let Content::Tiles(cells) = &layer.content else { continue };
            for (cell, place) in cells.iter().zip(Rect { x: 0, y: 0, width, height }.cut(self.tile))
            {
                let Some(number) = cell.tile() else { continue };
                let (image, from) = tiles.find(number + 1)?;
                drawn += from.width * from.height;
                ensure!(drawn <= 4 * MOST_PIXELS, "its layers have too many pixels together");
                for (x, y) in (0..from.height).flat_map(|y| (0..from.width).map(move |x| (x, y))) {
                    // A tile that is larger than the grid grows upwards and to the right.
                    let row = (place.y + place.height + y).checked_sub(from.height);
                    let Some(row) = row.filter(|_| place.x + x < width) else { continue };
                    let to = row * width + place.x + x;
                    let (x, y) = unflipped(x, y, from.size(), cell.flips());
                    let at = (from.y + y) * image.width + from.x + x;
                    let (colour, index) = match &image.pixels {
                        Pixels::Direct(colours) => (colours[at], 0),
                        Pixels::Indexed { indices, palette } => {
                            (*palette.get(usize::from(indices[at])).unwrap_or(&CLEAR), indices[at])
                        }
                    };
                    if !is_clear(colour) {
                        (colours[to], indices[to]) = (colour, Some(index));
                    }
                }
            }
        }
        let mut palettes = tiles.images.values().map(|image| match &image.pixels {
            Pixels::Indexed { palette, .. } => Some(palette),
            Pixels::Direct(_) => None,
        });
        let shared = palettes.next().flatten().filter(|first| palettes.all(|it| it == Some(first)));
        let picture = match shared {
            Some(palette) => {
                let clear = palette.iter().position(|&it| is_clear(it)).unwrap_or(0) as u8;
                let indices = indices.into_iter().map(|index| index.unwrap_or(clear));
                Picture::indexed(width, height, indices.collect(), palette.clone())
            }
            None => Picture::direct(width, height, colours),
        };
        Ok(Art { native: Some(Native::Tiled(self.tile)), ..picture.into() })
    }
}

fn read_cells(data: &Element, count: usize) -> Result<Vec<Cell>> {
    let numbers: Result<Vec<u32>> = if data.get("encoding") == Some("base64") {
        let packed = BASE64_STANDARD.decode(data.text.split_whitespace().collect::<String>())?;
        let bytes = match data.get("compression").unwrap_or_default() {
            "" => packed,
            "zlib" => unpack(ZlibDecoder::new(&*packed), 4 * count)?,
            "gzip" => unpack(GzDecoder::new(&*packed), 4 * count)?,
            other => {
                bail!("its layers are packed with {other}; choose CSV or zlib in Map Properties")
            }
        };
        Ok(bytes.as_chunks().0.iter().map(|&long| u32::from_le_bytes(long)).collect())
    } else if data.text.trim().is_empty() {
        data.named("tile").map(|tile| tile.number("gid")).collect()
    } else {
        let items = data.text.split(',').map(str::trim).filter(|item| !item.is_empty());
        items.map(|item| item.parse().context("one of its layers is damaged")).collect()
    };
    let cells: Vec<_> = numbers?.into_iter().map(Cell).collect();
    ensure!(cells.len() == count, "a layer has {} cells, and the map {count}", cells.len());
    Ok(cells)
}

fn read_object(object: &Element) -> Result<[i64; 5]> {
    let pixels = |key| anyhow::Ok(i64::from(object.number::<f64>(key)?.round() as i32));
    let (tile, height) = (Cell(object.number("gid")?).tile(), pixels("height")?);
    // An object that shows a tile is placed by its bottom.
    let top = pixels("y")? - if tile.is_some() { height } else { 0 };
    Ok([pixels("x")?, top, pixels("width")?, height, tile.unwrap_or(0).into()])
}

/// The tile sets, and those of their pictures that have been needed.
struct Tiles<'a> {
    /// By their first numbers, each with the name of the file that it is in.
    sets: BTreeMap<u32, (String, Element)>,
    images: BTreeMap<String, Picture>,
    found: BTreeMap<u32, (String, Rect)>,
    pixels_read: usize,
    read: Reader<'a>,
}

impl<'a> Tiles<'a> {
    fn read(map: &Map, read: Reader<'a>) -> Result<Self> {
        const MOST_SETS: usize = 256;
        ensure!(map.tilesets.len() <= MOST_SETS, "it has over the limit of {MOST_SETS} tile sets");
        let mut sets = BTreeMap::new();
        for reference in &map.tilesets {
            let set = match reference.get("source").map(|source| beside(&map.name, source)) {
                None => (map.name.clone(), reference.clone()),
                Some(name) => {
                    let set = read_file(&name, read).and_then(|file| Element::read(&file));
                    (name.clone(), set.with_context(|| format!("its tile set {name}"))?)
                }
            };
            sets.insert(reference.number("firstgid")?, set);
        }
        Ok(Self { sets, images: BTreeMap::new(), found: BTreeMap::new(), pixels_read: 0, read })
    }

    fn find(&mut self, number: u32) -> Result<(&Picture, Rect)> {
        if !self.found.contains_key(&number) {
            let place = self.locate(number)?;
            self.found.insert(number, place);
        }
        let (name, area) = &self.found[&number];
        Ok((&self.images[name], *area))
    }

    fn locate(&mut self, number: u32) -> Result<(String, Rect)> {
        let lacking = || format!("it uses tile {number}, which its tile sets lack");
        let (first, (owner, set)) = self.sets.range(..=number).next_back().with_context(lacking)?;
        let index = (number - first) as usize;
        let sheet = image_of(set);
        let own =
            || image_of(set.named("tile").find(|tile| tile.number("id").ok() == Some(index))?);
        let (source, key) = sheet.or_else(own).with_context(lacking)?;
        let name = beside(owner, source);
        let image = match self.images.entry(name.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let image = read_image(&name, key, self.read);
                let image = image.with_context(|| format!("its picture {name}"))?;
                self.pixels_read = area(1, self.pixels_read + image.width * image.height)?;
                new.insert(image)
            }
        };
        if sheet.is_none() {
            return Ok((name, Rect { x: 0, y: 0, width: image.width, height: image.height }));
        }
        let Size { width, height } = size_of(set, "tilewidth", "tileheight")?;
        let (margin, gap) =
            (usize::from(set.number::<u16>("margin")?), usize::from(set.number::<u16>("spacing")?));
        let fitting =
            |length: usize, tile: usize| (length + gap).saturating_sub(margin) / (tile + gap);
        let (columns, rows) = (fitting(image.width, width), fitting(image.height, height));
        ensure!(index < columns * rows, lacking());
        let (x, y) =
            (margin + index % columns * (width + gap), margin + index / columns * (height + gap));
        Ok((name, Rect { x, y, width, height }))
    }
}

/// The name of a tile's or a set's picture, and its transparent colour.
fn image_of(owner: &Element) -> Option<(&str, Option<&str>)> {
    match owner.named("image").next() {
        Some(image) => Some((image.get("source")?, image.get("trans"))),
        None => Some((owner.get("image")?, owner.get("transparentcolor"))),
    }
}

fn read_image(name: &str, key: Option<&str>, read: Reader) -> Result<Picture> {
    let file = read_file(name, read)?;
    ensure!(super::Format::of(name, &file) != super::Format::Tiled, "it is a map");
    let mut picture = Asset::read(name, None, &|_| Ok(file.clone()))?.into_art()?.picture;
    let key = key.and_then(|digits| from_hex(digits.trim_start_matches('#')));
    let (Pixels::Direct(colours) | Pixels::Indexed { palette: colours, .. }) = &mut picture.pixels;
    colours.iter_mut().filter(|colour| Some(**colour) == key).for_each(|colour| colour[3] = 0);
    Ok(picture)
}
