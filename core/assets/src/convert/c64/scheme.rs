//! The VIC-II shows a few shared colours everywhere, and a few of its own in each cell. Bitmaps,
//! characters and sprites differ only in a [`Scheme`].

use super::colours::CLEAR;
use crate::colour::{self, c64_palette};
use crate::{Picture, Rect, Size};

/// A bit for each colour.
pub type ColourSet = u32;
pub const ALL: ColourSet = 0xFFFF;
pub const FIRST_EIGHT: ColourSet = 0x00FF;
/// The colour of a pattern that a cell does not use. Its low four bits are black.
pub const UNUSED: u8 = 32;

pub fn members(set: ColourSet) -> impl Iterator<Item = u8> + Clone {
    (0..=CLEAR).filter(move |number| set >> number & 1 != 0)
}

pub fn set_of(numbers: impl IntoIterator<Item = u8>) -> ColourSet {
    numbers.into_iter().fold(0, |set, number| set | 1 << number)
}

/// Every way to choose `count` of the set's members, or else all of them.
pub fn subsets(set: ColourSet, count: u32) -> Vec<ColourSet> {
    if count == 0 {
        return vec![0];
    } else if set.count_ones() <= count {
        return vec![set];
    }
    let first = 1 << set.trailing_zeros();
    let with_first = subsets(set ^ first, count - 1).into_iter().map(|rest| rest | first);
    with_first.chain(subsets(set ^ first, count)).collect()
}

/// Where the colour of one pattern of bits comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Clear,
    /// The background, or the first or second multicolour.
    Shared(usize),
    Own,
}

pub struct Scheme {
    /// In the pixels of the screen, of which a multicolour pixel covers two.
    pub cell: Size,
    /// For each pattern of one bit, or of two.
    pub sources: &'static [Source],
    /// What a cell's own colours can be.
    pub own_choices: ColourSet,
    /// Whether a cell may have one bit for each pixel instead.
    pub allows_hires_cells: bool,
    pub rule: &'static str,
}

pub const CHARACTER: Size = Size { width: 8, height: 8 };

impl Scheme {
    const fn new(cell: Size, sources: &'static [Source], rule: &'static str) -> Self {
        Self { cell, sources, own_choices: ALL, allows_hires_cells: false, rule }
    }

    pub const HIRES_BITMAP: Self =
        Self::new(CHARACTER, &[Source::Own, Source::Own], "a hires cell has 2 colours");
    pub const MULTICOLOUR_BITMAP: Self = Self::new(
        CHARACTER,
        &[Source::Shared(0), Source::Own, Source::Own, Source::Own],
        "a multicolour cell has wide pixels, in the background and 3 colours of its own",
    );
    pub const HIRES_CHARACTERS: Self = Self::new(
        CHARACTER,
        &[Source::Shared(0), Source::Own],
        "a hires character has the background and 1 colour of its own",
    );
    pub const MULTICOLOUR_CHARACTERS: Self = Self {
        own_choices: FIRST_EIGHT,
        allows_hires_cells: true,
        ..Self::new(
            CHARACTER,
            &[Source::Shared(0), Source::Shared(1), Source::Shared(2), Source::Own],
            "a multicolour character has wide pixels, in 3 shared colours and 1 of the first 8",
        )
    };
    pub const HIRES_SPRITES: Self = Self::new(
        crate::read::spritepad::SPRITE,
        &[Source::Clear, Source::Own],
        "a hires sprite has 1 colour",
    );
    pub const MULTICOLOUR_SPRITES: Self = Self::new(
        crate::read::spritepad::SPRITE,
        &[Source::Clear, Source::Shared(1), Source::Own, Source::Shared(2)],
        "a multicolour sprite has wide pixels, in 2 shared colours and 1 of its own",
    );

    pub fn is_multicolour(&self) -> bool {
        self.sources.len() == 4
    }

    pub fn own_count(&self) -> u32 {
        self.sources.iter().filter(|&&source| source == Source::Own).count() as u32
    }
}

#[derive(Clone)]
pub struct Cell {
    /// Row by row.
    pub bytes: Vec<u8>,
    /// What each pattern of bits shows. A hires cell has two.
    pub colours: Vec<u8>,
}

pub struct Fitted {
    /// Row by row within each frame.
    pub cells: Vec<Cell>,
    pub shared: [u8; 3],
    pub is_multicolour: bool,
    /// Of a frame, in the pixels of the screen.
    pub frame: Size,
    pub cell: Size,
}

impl Fitted {
    pub fn shown(&self, frames: usize) -> Picture {
        let (width, height) = (self.frame.width, self.frame.height * frames);
        let mut indices = vec![CLEAR; width * height];
        for (area, cell) in cell_areas(self.frame, frames, self.cell).zip(&self.cells) {
            for at in area.offsets(width) {
                let (x, y) = (at % width - area.x, at / width - area.y);
                let byte = cell.bytes[(y * self.cell.width + x) / 8];
                let pattern = if cell.colours.len() == 4 {
                    byte >> (6 - (x & 6)) & 3
                } else {
                    byte >> (7 - x % 8) & 1
                };
                indices[at] = cell.colours[usize::from(pattern)] % UNUSED;
            }
        }
        Picture::indexed(width, height, indices, [c64_palette(), vec![colour::CLEAR]].concat())
    }
}

pub fn cell_areas(frame: Size, frames: usize, cell: Size) -> impl Iterator<Item = Rect> {
    let whole = Rect { x: 0, y: 0, width: frame.width, height: frame.height * frames };
    whole.cut(frame).flat_map(move |frame| frame.cut(cell))
}

pub fn shared_set(scheme: &Scheme, shared: [u8; 3]) -> ColourSet {
    set_of(scheme.sources.iter().filter_map(|source| match source {
        Source::Shared(slot) => Some(shared[*slot]),
        Source::Clear | Source::Own => None,
    }))
}

/// The colour of each pattern in a cell that uses these colours. Its own go in the order of their
/// indices if the picture keeps those, and else of their numbers.
pub fn assign(
    sources: &[Source],
    shared: [u8; 3],
    used: ColourSet,
    by_index: Option<&[Option<u8>]>,
) -> Vec<u8> {
    let given = |source: &Source| match source {
        Source::Clear => Some(CLEAR),
        Source::Shared(slot) => Some(shared[*slot]),
        Source::Own => None,
    };
    let mut colours: Vec<_> = sources.iter().map(given).collect();
    let mut own = used & ALL & !set_of(colours.iter().flatten().copied());
    for (colour, wanted) in colours.iter_mut().zip(by_index.unwrap_or_default()) {
        if let Some(wanted) = wanted.filter(|wanted| colour.is_none() && own >> wanted & 1 != 0) {
            (*colour, own) = (Some(wanted), own & !(1 << wanted));
        }
    }
    let mut rest = members(own);
    colours.into_iter().map(|colour| colour.or_else(|| rest.next()).unwrap_or(UNUSED)).collect()
}
