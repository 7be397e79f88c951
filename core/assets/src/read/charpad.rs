//! CharPad's files, versions 4 to 9: characters, tiles made of them, and a map made of tiles.

use anyhow::{Result, bail, ensure};
use trap15_asm::format::picture::area;

use super::bytes::Bytes;
use super::{Art, Native};
use crate::colour::c64_palette;
use crate::{Picture, Size};

const PER_TILE: u8 = 1;
const PER_CHARACTER: u8 = 2;
/// Each block of the later versions begins with this, and a byte that counts them.
const BLOCK_MARK: u8 = 0xDA;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Hires,
    Multicolour,
    ExtendedBackground,
    HiresBitmap,
    MulticolourBitmap,
}

/// Colour RAM, then the low and the high half of a bitmap's screen byte.
type CellColours = [u8; 3];

#[derive(Clone, Default)]
pub struct CharPad {
    pub mode: Mode,
    /// `$D021` to `$D024`.
    pub backgrounds: [u8; 4],
    pub characters: Vec<[u8; 8]>,
    /// A number for each character, which games use for what is solid or deadly.
    pub materials: Vec<u8>,
    /// In characters, if the map is made of tiles.
    pub tile: Option<Size>,
    pub tiles: Vec<u16>,
    pub map_width: usize,
    pub map: Vec<u16>,
    colouring: u8,
    /// One for the project, or for each tile, or for each character.
    pub colours: Vec<CellColours>,
}

impl CharPad {
    pub fn read(file: &[u8]) -> Result<Self> {
        let mut bytes = Bytes(file);
        let project = match bytes.array()? {
            [b'C', b'T', b'M', version @ (4 | 5)] => Self::read_plain(bytes, version)?,
            [b'C', b'T', b'M', version @ 6..=9] => Self::read_blocks(bytes, version)?,
            // 8.2
            [b'C', b'T', b'M', 82] => Self::read_blocks(bytes, 8)?,
            [b'C', b'T', b'M', version] => {
                bail!("it is of version {version}, and CharPad's 4 to 9 are known")
            }
            _ => bail!("it is not a CharPad file"),
        };
        let Size { width, height } = project.size();
        area(8 * width, 8 * height)?;
        let is_there = |code: &u16| usize::from(*code) < project.characters.len();
        let is_whole = match project.tile {
            None => project.map.iter().all(is_there),
            Some(tile) => {
                let count = project.tiles.len() / (tile.width * tile.height);
                project.tiles.iter().all(is_there)
                    && project.map.iter().all(|&it| usize::from(it) < count)
            }
        };
        ensure!(is_whole, "its map names a tile or character that it lacks");
        Ok(project)
    }

    fn read_plain(mut bytes: Bytes, version: u8) -> Result<Self> {
        let [background, first, second, colour, colouring, flags] = bytes.array()?;
        let characters = bytes.word()? + 1;
        let tiles = 1 + if version == 4 { bytes.byte()?.into() } else { bytes.word()? };
        let [width, height] = bytes.array()?.map(usize::from);
        let (map_width, map_height) = (bytes.word()?, bytes.word()?);
        let (has_tiles, is_expanded, is_multicolour) = match version {
            4 => (true, bytes.array::<5>()?[0] != 0, flags != 0),
            _ => (flags & 1 != 0, flags & 2 != 0, flags & 4 != 0),
        };
        let mut project = Self {
            mode: if is_multicolour { Mode::Multicolour } else { Mode::Hires },
            backgrounds: [background, first, second, 0],
            characters: bytes.take(8 * characters)?.as_chunks().0.to_vec(),
            tile: has_tiles.then_some(Size { width, height }),
            map_width,
            colouring,
            colours: vec![[colour, 0, 0]],
            ..Self::default()
        };
        project.set_attributes(bytes.take(characters)?);
        if has_tiles {
            let cells = tiles * width * height;
            project.tiles = match is_expanded {
                true => (0..cells.min(characters)).map(|code| code as u16).collect(),
                false => bytes.words(cells)?,
            };
            if version == 4 {
                let _attributes_of_cells = bytes.take(cells)?;
            }
            if colouring == PER_TILE {
                project.colours = project.read_colours(&mut bytes, tiles)?;
            }
        }
        project.map = match version {
            4 => bytes.take(map_width * map_height)?.iter().map(|&it| it.into()).collect(),
            _ => bytes.words(map_width * map_height)?,
        };
        Ok(project)
    }

    fn read_blocks(mut bytes: Bytes, version: u8) -> Result<Self> {
        let (mode, colouring, has_tiles, backgrounds, colours) = match version {
            6 => {
                let [a, b, c, colour, colouring, flags] = bytes.array()?;
                (flags & 1, colouring, flags & 2, [a, b, c, 0], [colour, 0, 0])
            }
            7 => {
                let [a, b, c, d, colour, colouring, mode, flags] = bytes.array()?;
                (mode, colouring, flags & 1, [a, b, c, d], [colour, 0, 0])
            }
            _ => {
                let [mode, colouring, flags] = bytes.array()?;
                let _editor_grid = bytes.take(if version == 9 { 5 } else { 0 })?;
                (mode, colouring, flags & 1, bytes.array()?, bytes.array()?)
            }
        };
        use Mode::*;
        let modes = [Hires, Multicolour, ExtendedBackground, HiresBitmap, MulticolourBitmap];
        let Some(&mode) = modes.get(usize::from(mode)) else { bail!("its screen mode is unknown") };
        ensure!(
            version != 8 || bytes.0.first() == Some(&BLOCK_MARK),
            "it is from a preview of CharPad 2.8; save it again with a later one"
        );
        let mut project =
            Self { mode, backgrounds, colouring, colours: vec![colours], ..Self::default() };
        let count = block(&mut bytes)?.word()? + 1;
        project.characters = bytes.take(8 * count)?.as_chunks().0.to_vec();
        if version < 8 {
            project.set_attributes(block(&mut bytes)?.take(count)?);
        } else {
            project.materials = block(&mut bytes)?.take(count)?.to_vec();
            if colouring == PER_CHARACTER {
                project.colours = project.read_colours(block(&mut bytes)?, count)?;
            }
        }
        if has_tiles != 0 {
            let count = block(&mut bytes)?.word()? + 1;
            let [width, height] = bytes.array()?.map(usize::from);
            project.tile = Some(Size { width, height });
            project.tiles = bytes.words(count * width * height)?;
            if colouring == PER_TILE {
                project.colours = project.read_colours(block(&mut bytes)?, count)?;
            }
            let _tags = block(&mut bytes)?.take(count)?;
            block(&mut bytes)?;
            for _name in 0..count {
                while bytes.byte()? != 0 {}
            }
        }
        project.map_width = block(&mut bytes)?.word()?;
        let height = bytes.word()?;
        project.map = bytes.words(project.map_width * height)?;
        Ok(project)
    }

    /// The earlier versions have a character's material and colour in one byte.
    fn set_attributes(&mut self, attributes: &[u8]) {
        self.materials = attributes.iter().map(|byte| byte >> 4).collect();
        if self.colouring == PER_CHARACTER {
            self.colours = attributes.iter().map(|byte| [byte & 15, 0, 0]).collect();
        }
    }

    fn read_colours(&self, bytes: &mut Bytes, count: usize) -> Result<Vec<CellColours>> {
        let read = |_| match self.mode {
            Mode::MulticolourBitmap => bytes.array(),
            Mode::HiresBitmap => Ok([0, bytes.byte()?, bytes.byte()?]),
            _ => Ok([bytes.byte()?, 0, 0]),
        };
        (0..count).map(read).collect()
    }

    /// Of the map, in characters.
    pub fn size(&self) -> Size {
        let Size { width, height } = self.tile.unwrap_or(Size { width: 1, height: 1 });
        let rows = self.map.len().checked_div(self.map_width).unwrap_or(0);
        Size { width: self.map_width * width, height: rows * height }
    }

    /// The character at a place of the map, and its colours.
    pub fn cell(&self, x: usize, y: usize) -> (usize, CellColours) {
        let Size { width, height } = self.tile.unwrap_or(Size { width: 1, height: 1 });
        let entry = usize::from(self.map[y / height * self.map_width + x / width]);
        let code = match self.tile {
            Some(_) => self.tiles[(entry * height + y % height) * width + x % width].into(),
            None => entry,
        };
        let owner = if self.colouring == PER_CHARACTER { code } else { entry };
        (code, self.colours.get(owner).unwrap_or(&self.colours[0]).map(|number| number & 15))
    }

    fn pixel(&self, x: usize, y: usize) -> u8 {
        let (code, [colour, low, high]) = self.cell(x / 8, y / 8);
        let shape = if self.mode == Mode::ExtendedBackground { code % 64 } else { code };
        let row = self.characters[shape][y % 8];
        let (bit, pair) =
            (usize::from(row >> (7 - x % 8) & 1), usize::from(row >> (6 - (x & 6)) & 3));
        let [background, first, second, _] = self.backgrounds;
        let number = match self.mode {
            Mode::Multicolour if colour >= 8 => [background, first, second, colour & 7][pair],
            Mode::Hires | Mode::Multicolour => [background, colour][bit],
            Mode::ExtendedBackground => [self.backgrounds[code / 64 % 4], colour][bit],
            Mode::HiresBitmap => [low, high][bit],
            Mode::MulticolourBitmap => [background, high, low, colour][pair],
        };
        number & 15
    }

    pub fn art(self) -> Result<Art> {
        let (width, height) = (8 * self.size().width, 8 * self.size().height);
        let pixels = (0..area(width, height)?).map(|at| self.pixel(at % width, at / width));
        let picture = Picture::indexed(width, height, pixels.collect(), c64_palette());
        Ok(Art { native: Some(Native::CharPad(self)), ..picture.into() })
    }
}

fn block<'b, 'a>(bytes: &'b mut Bytes<'a>) -> Result<&'b mut Bytes<'a>> {
    ensure!(bytes.array::<2>()?[0] == BLOCK_MARK, "one of its blocks is damaged");
    Ok(bytes)
}
