//! The seven faces of task 21. Each has the cell size that it has on Windows at 96 dpi, since
//! programs lay out their screens by it, but is drawn with a bundled font.

use ab_glyph::{Font as _, FontRef, PxScale, ScaleFont, point};
use serde::{Deserialize, Serialize};

use crate::text;

/// A line for each code from `$20`: the code, a colon, and a byte for each row, in hex.
const BITMAP_FONT: &str = include_str!("../../fonts/console-8x15.hex");
const BITMAP_CELL: (usize, usize) = (8, 15);
const REGULAR: &[u8] = include_bytes!("../../fonts/LiberationMono-Regular.ttf");
const BOLD: &[u8] = include_bytes!("../../fonts/LiberationMono-Bold.ttf");

/// What the Terminal face shows for codes from `$80`.
const DOS_CHARACTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■ ";

/// The coverage of a pixel that is all glyph.
const SOLID: u8 = 15;
const MOST_CACHED_FONTS: usize = 16;
/// The pixels in a cell of each cached font, in all. With every glyph used, they take 130 MB.
const MOST_CACHED_PIXELS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Face {
    Fixedsys,
    Courier,
    CourierNew,
    LucidaConsole,
    LucidaSansTypewriter,
    Consolas,
    Terminal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    Plain,
    Bold,
    Italic,
    Underline,
    StrikeOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Font {
    pub face: Face,
    pub points: u8,
    pub style: Style,
}

impl Default for Font {
    fn default() -> Self {
        Self { face: Face::Fixedsys, points: 9, style: Style::Plain }
    }
}

/// Points, and the width and height of the cell.
type Size = (u8, usize, usize);

impl Font {
    /// From D2.L of task 21. Only the highest style bit counts.
    pub fn from_code(code: u32) -> Self {
        use Face::*;
        let [face, points, _, style] = code.to_be_bytes();
        let faces = [Courier, CourierNew, LucidaConsole, LucidaSansTypewriter, Consolas, Terminal];
        let face = faces.get(usize::from(face.wrapping_sub(2))).copied().unwrap_or(Fixedsys);
        let style = match style & 15 {
            0 => Style::Plain,
            1 => Style::Bold,
            2..4 => Style::Italic,
            4..8 => Style::Underline,
            _ => Style::StrikeOut,
        };
        Self { face, points: if points == 0 { Self::default().points } else { points }, style }
    }

    /// The width and height of a character.
    pub fn cell(self) -> (usize, usize) {
        #[rustfmt::skip]
        let (listed, width, height): (&[Size], f32, f32) = match self.face {
            Face::Fixedsys => return self.bitmap_cell(&[(9, BITMAP_CELL.0, BITMAP_CELL.1)]),
            Face::Courier => return self.bitmap_cell(&[(10, 8, 13), (12, 9, 16), (15, 12, 20)]),
            Face::Terminal => return self.bitmap_cell(&[(9, 8, 12), (12, 12, 16), (14, 10, 18)]),
            Face::CourierNew => (&[
                (8, 7, 14), (9, 7, 15), (10, 8, 16), (11, 9, 17),
                (12, 10, 18), (14, 11, 21), (16, 13, 23), (18, 14, 27),
            ], 0.6, 1.133),
            Face::LucidaConsole => (&[], 0.602, 1.0),
            Face::LucidaSansTypewriter => (&[], 0.602, 1.175),
            Face::Consolas => (&[(10, 7, 15), (16, 12, 25)], 0.55, 1.171),
        };
        let em = (f32::from(self.points) * 96.0 / 72.0).round();
        let scaled = |ratio: f32| ((em * ratio).round() as usize).max(1);
        let exact = listed.iter().find(|size| size.0 == self.points);
        exact.map_or((scaled(width), scaled(height)), |size| (size.1, size.2))
    }

    /// A bitmap face has only whole multiples of its sizes, and Windows leans to the smaller.
    fn bitmap_cell(self, sizes: &[Size]) -> (usize, usize) {
        let wanted = usize::from(self.points);
        let multiples = (1..=8).flat_map(|times| {
            sizes.iter().map(move |&(points, width, height)| {
                (usize::from(points) * times, width * times, height * times)
            })
        });
        let distance =
            |points: usize| points.abs_diff(wanted) * if points > wanted { 3 } else { 1 };
        let nearest = multiples.min_by_key(|size| distance(size.0));
        nearest.map_or(BITMAP_CELL, |size| (size.1, size.2))
    }
}

/// One font's glyphs, each drawn when it is first wanted.
pub struct Glyphs {
    font: Font,
    pub width: usize,
    pub height: usize,
    glyphs: Vec<Option<Glyph>>,
}

#[derive(Clone)]
struct Glyph {
    /// A level from 0 to 15 for each pixel of the cell.
    coverage: Vec<u8>,
    /// The cell in the colours that it was last wanted in.
    pixels: Vec<u32>,
    colours: Option<[u32; 2]>,
}

impl Glyphs {
    fn new(font: Font) -> Self {
        let (width, height) = font.cell();
        Self { font, width, height, glyphs: vec![None; 256] }
    }

    /// A character's cell, with the glyph in the first colour on a background of the second.
    pub fn pixels(&mut self, code: u8, colours: [u32; 2]) -> &[u32] {
        let (font, cell) = (self.font, (self.width, self.height));
        let glyph = self.glyphs[usize::from(code)].get_or_insert_with(|| Glyph {
            coverage: draw(font, cell, code),
            pixels: Vec::new(),
            colours: None,
        });
        if glyph.colours.replace(colours) != Some(colours) {
            let shades = shades(colours[0], colours[1]);
            glyph.pixels.clear();
            glyph
                .pixels
                .extend(glyph.coverage.iter().map(|level| shades[usize::from(level & SOLID)]));
        }
        &glyph.pixels
    }
}

/// The fonts used lately, the latest first.
#[derive(Default)]
pub struct FontCache(Vec<Glyphs>);

impl FontCache {
    pub fn glyphs(&mut self, font: Font) -> &mut Glyphs {
        match self.0.iter().position(|glyphs| glyphs.font == font) {
            Some(0) => {}
            Some(index) => self.0[..=index].rotate_right(1),
            None => {
                self.0.insert(0, Glyphs::new(font));
                let totals = self.0.iter().scan(0, |total, glyphs| {
                    *total += glyphs.width * glyphs.height;
                    Some(*total)
                });
                let fitting = totals.take_while(|&total| total <= MOST_CACHED_PIXELS).count();
                self.0.truncate(fitting.clamp(1, MOST_CACHED_FONTS));
            }
        }
        &mut self.0[0]
    }
}

fn draw(font: Font, (width, height): (usize, usize), code: u8) -> Vec<u8> {
    let mut coverage = vec![0; width * height];
    if code > b' ' && font.face == Face::Fixedsys {
        draw_bitmap(&mut coverage, width, code, font.style == Style::Bold);
    } else if code > b' ' {
        draw_outline(&mut coverage, (width, height), code, font);
    }
    let thickness = (height / 15).max(1);
    let mut rule = |row: usize| coverage[row * width..][..thickness * width].fill(SOLID);
    match font.style {
        Style::Underline => rule(height * 13 / 15),
        Style::StrikeOut => rule(height / 2),
        Style::Italic => slant(&mut coverage, width, height),
        Style::Plain | Style::Bold => {}
    }
    coverage
}

fn draw_bitmap(coverage: &mut [u8], width: usize, code: u8, is_bold: bool) {
    let rows = BITMAP_FONT.lines().nth(usize::from(code - b' ')).and_then(|line| line.get(3..));
    let rows = rows.and_then(|hex| u128::from_str_radix(hex, 16).ok()).unwrap_or(0).to_be_bytes();
    let scale = width / BITMAP_CELL.0;
    for (index, level) in coverage.iter_mut().enumerate() {
        let (x, row) = (index % width, rows[1 + index / width / scale]);
        let is_set = |x: usize| row << (x / scale) & 0x80 != 0;
        *level = SOLID * u8::from(is_set(x) || is_bold && is_set(x.saturating_sub(1)));
    }
}

fn draw_outline(coverage: &mut [u8], (width, height): (usize, usize), code: u8, font: Font) {
    let character = match code {
        0x80.. if font.face == Face::Terminal => {
            DOS_CHARACTERS.chars().nth(usize::from(code - 0x80))
        }
        _ => text::decode(&[code]).chars().next().filter(|character| !character.is_control()),
    };
    let file = if font.style == Style::Bold { BOLD } else { REGULAR };
    let (Some(character), Ok(face)) = (character, FontRef::try_from_slice(file)) else { return };
    let id = face.glyph_id(character);
    // The glyph is stretched to the cell, so that box-drawing characters join.
    let stretch = face.height_unscaled() / face.h_advance_unscaled(face.glyph_id('W'));
    let scale = PxScale { x: width as f32 * stretch, y: height as f32 };
    let baseline = point(0.0, face.as_scaled(scale).ascent().round());
    let Some(outline) = face.outline_glyph(id.with_scale_and_position(scale, baseline)) else {
        return;
    };
    let corner = outline.px_bounds().min;
    outline.draw(|x, y, covered| {
        let (x, y) = (corner.x as isize + x as isize, corner.y as isize + y as isize);
        if (x as usize) < width && (y as usize) < height {
            // Unhinted stems fall across two pixels, and would look faint without this lift.
            let lifted = (covered * 1.3).min(1.0);
            coverage[y as usize * width + x as usize] = (lifted * f32::from(SOLID)).round() as u8;
        }
    });
}

fn slant(coverage: &mut [u8], width: usize, height: usize) {
    for (y, row) in coverage.chunks_mut(width).enumerate() {
        let lean = (height as isize * 5 / 8 - y as isize) / 5;
        let upright = row.to_vec();
        for (x, level) in row.iter_mut().enumerate() {
            let from = x.checked_add_signed(-lean).and_then(|from| upright.get(from));
            *level = from.copied().unwrap_or(0);
        }
    }
}

/// The colour for each level of coverage.
fn shades(glyph: u32, background: u32) -> [u32; 16] {
    let (glyph, background) = (glyph.to_le_bytes(), background.to_le_bytes());
    std::array::from_fn(|level| {
        let mix = |part: usize| {
            let (glyph, background) = (usize::from(glyph[part]), usize::from(background[part]));
            ((glyph * level + background * (15 - level)) / 15) as u8
        };
        u32::from_le_bytes(std::array::from_fn(mix))
    })
}
