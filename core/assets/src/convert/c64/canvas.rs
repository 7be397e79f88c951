//! Fits a picture to a [`Scheme`]: exactly, or as nearly as it can be.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::super::Result;
use super::colours::{self, CLEAR};
use super::scheme::{
    ALL, CHARACTER, Cell, ColourSet, Fitted, Scheme, Source, assign, cell_areas, members, set_of,
    shared_set, subsets,
};
use crate::colour::{self, C64_NAMES, c64_palette, distance, is_clear, nearest};
use crate::sheet::{Sheet, average};
use crate::{Failure, Mark, Options, Pixels, Rect, Rgba, Size, dither};

/// A sheet in the pixels of the screen.
pub struct Canvas<'a> {
    sheet: &'a Sheet,
    options: &'a Options,
    /// How many of the screen's pixels each of the sheet's covers.
    stretch: usize,
    frame: Size,
    colours: Vec<Rgba>,
    numbers: Vec<u8>,
    /// The picture has colours that the C64 lacks, of which `numbers` are only the nearest.
    is_foreign: bool,
}

impl<'a> Canvas<'a> {
    pub fn new(sheet: &'a Sheet, options: &'a Options, is_wide: bool) -> Result<Self> {
        let (stretch, palette) = (1 + usize::from(is_wide), c64_palette());
        let exact = colours::numbers(sheet, options)?;
        let is_foreign = exact.is_none();
        let mut colours = sheet.picture.colours().into_owned();
        let numbers = exact.unwrap_or_else(|| {
            let number = |_, colour| match is_clear(colour) {
                true => (CLEAR, colour),
                false => (nearest(&palette, colour) as u8, palette[nearest(&palette, colour)]),
            };
            // With dithering, a cell is offered the colours that its mixtures are made of.
            dither::map(&colours, sheet.frame.width, options.dither, number)
        });
        if !is_foreign {
            let shown = |&number: &u8| *palette.get(usize::from(number)).unwrap_or(&colour::CLEAR);
            colours = numbers.iter().map(shown).collect();
        }
        fn stretched<T: Copy>(pixels: &[T], stretch: usize) -> Vec<T> {
            pixels.iter().flat_map(|&pixel| std::iter::repeat_n(pixel, stretch)).collect()
        }
        let frame = Size { width: sheet.frame.width * stretch, ..sheet.frame };
        let (colours, numbers) = (stretched(&colours, stretch), stretched(&numbers, stretch));
        Ok(Self { sheet, options, stretch, frame, colours, numbers, is_foreign })
    }

    /// For sprites whose picture does not say what is clear: the `background`, or else index 0, or
    /// else the commonest colour of the frames' corners.
    pub fn clear_background(&mut self) {
        let (width, stretch) = (self.frame.width, self.stretch);
        let is_background: Vec<_> = match (self.options.background, &self.sheet.picture.pixels) {
            _ if self.numbers.contains(&CLEAR) => return,
            (Some(background), _) => self.numbers.iter().map(|&it| it == background).collect(),
            (None, Pixels::Indexed { palette, .. }) if palette.iter().any(|&it| is_clear(it)) => {
                return;
            }
            (None, Pixels::Indexed { indices, .. }) => {
                (0..self.numbers.len()).map(|at| indices[at / stretch] == 0).collect()
            }
            (None, Pixels::Direct(_)) => {
                let frames = self.numbers.chunks(width * self.frame.height);
                let corners = frames
                    .flat_map(|it| [0, width - 1, it.len() - width, it.len() - 1].map(|at| it[at]));
                let background = by_use(corners)[0];
                self.numbers.iter().map(|&it| it == background).collect()
            }
        };
        for (at, _) in is_background.iter().enumerate().filter(|(_, is)| **is) {
            (self.numbers[at], self.colours[at]) = (CLEAR, colour::CLEAR);
        }
    }

    /// For a hires bitmap, which has no shared background to show where the picture is clear.
    pub fn fill_clear(&mut self) {
        let background = self.options.background.unwrap_or(0);
        for (number, colour) in self.numbers.iter_mut().zip(&mut self.colours) {
            if *number == CLEAR {
                (*number, *colour) = (background, colour::c64(background));
            }
        }
    }

    /// In whichever mode is asked for, or else in hires if that can show it.
    pub fn fit_either(&self, hires: &Scheme, multicolour: &Scheme) -> Result<Fitted> {
        match self.options.multicolour {
            Some(false) => self.fit(hires),
            _ if self.stretch == 2 => self.fit(multicolour),
            Some(true) => self.fit(multicolour),
            None => self.fit_exactly(hires).or_else(|first| match self.fit(multicolour) {
                Err(second) if first.marks.len() <= second.marks.len() => Err(first),
                second => second,
            }),
        }
    }

    pub fn fit(&self, scheme: &Scheme) -> Result<Fitted> {
        match self.fit_exactly(scheme) {
            Err(_) if self.options.may_reduce() => Ok(self.fit_nearly(scheme)),
            outcome => outcome,
        }
    }

    fn areas(&self, scheme: &Scheme) -> impl Iterator<Item = Rect> + use<> {
        cell_areas(self.frame, self.sheet.count(), scheme.cell)
    }

    fn numbers_in(&self, area: Rect) -> impl Iterator<Item = u8> + Clone {
        area.offsets(self.frame.width).map(|at| self.numbers[at])
    }

    fn has_wide_pixels(&self, area: Rect) -> bool {
        let is_pair = |row: &[u8]| row.chunks(2).all(|pair| pair[0] == pair[pair.len() - 1]);
        self.numbers_in(area).collect::<Vec<_>>().chunks(area.width).all(is_pair)
    }

    pub fn mark(&self, area: Rect, why: String) -> Mark {
        let (x, width) = (area.x / self.stretch, area.width.div_ceil(self.stretch));
        self.sheet.mark(Rect { x, width, ..area }, why)
    }

    pub fn cell_areas(&self) -> impl Iterator<Item = Rect> + use<> {
        cell_areas(self.frame, self.sheet.count(), CHARACTER)
    }

    /// The colours that the options give to the shared patterns.
    fn chosen_shared(&self) -> [Option<u8>; 3] {
        let pair = self.options.shared.map(|shared| shared.0);
        [self.options.background, pair.map(|it| it[0]), pair.map(|it| it[1])]
    }

    /// The colour of each index, in a picture that has no more indices than there are patterns. Such
    /// a picture keeps its indices as its bits.
    fn colours_by_index(&self, scheme: &Scheme) -> Option<Vec<Option<u8>>> {
        let Pixels::Indexed { indices, palette } = &self.sheet.picture.pixels else { return None };
        let mut numbers = vec![None; scheme.sources.len()];
        for (at, &index) in indices.iter().enumerate() {
            *numbers.get_mut(usize::from(index))? = Some(self.numbers[at * self.stretch]);
        }
        (palette.len() <= 16 || palette.iter().skip(16).all(|&it| !is_clear(it))).then_some(numbers)
    }

    /// Every way to give the shared patterns their colours, the likeliest first.
    fn shared_candidates(&self, scheme: &Scheme, by_index: Option<&[Option<u8>]>) -> Vec<[u8; 3]> {
        let mut ranked = by_use(self.numbers.iter().copied().filter(|&it| it != CLEAR));
        ranked.extend((0..16).filter(|it| !ranked.contains(it)).take(3).collect::<Vec<_>>());
        let mut candidates = vec![[None; 3]];
        for (pattern, source) in scheme.sources.iter().enumerate() {
            let &Source::Shared(slot) = source else { continue };
            let preferred = by_index.and_then(|colours| colours[pattern]).filter(|&it| it != CLEAR);
            // A pattern that an indexed picture leaves unused must not take another's colour.
            let is_spare = |it: &u8| by_index.is_some_and(|colours| !colours.contains(&Some(*it)));
            let spare = ranked.iter().copied().find(is_spare);
            let choices: Vec<_> = match self.chosen_shared()[slot] {
                Some(chosen) => vec![chosen],
                // What is clear shows the background, which is then black.
                None if slot == 0 && self.numbers.contains(&CLEAR) => vec![0],
                None => preferred.or(spare).into_iter().chain(ranked.iter().copied()).collect(),
            };
            let extend = |mut so_far: [Option<u8>; 3], choice| {
                let is_new = choices.len() == 1 || !so_far.contains(&Some(choice));
                so_far[slot] = Some(choice);
                is_new.then_some(so_far)
            };
            candidates = candidates
                .iter()
                .flat_map(|&it| choices.iter().filter_map(move |&choice| extend(it, choice)))
                .collect();
        }
        candidates.into_iter().map(|shared| shared.map(|it| it.unwrap_or(0))).collect()
    }

    fn fit_exactly(&self, scheme: &Scheme) -> Result<Fitted> {
        let describe = |area| {
            (
                set_of(self.numbers_in(area)) & ALL,
                !scheme.is_multicolour() || self.has_wide_pixels(area),
            )
        };
        let cells: Vec<_> = self.areas(scheme).map(|area| (area, describe(area))).collect();
        let mut kinds = FxHashMap::<_, usize>::default();
        cells.iter().for_each(|&(_, kind)| *kinds.entry(kind).or_default() += 1);
        let fits = |(used, is_wide): (ColourSet, bool), shared: [u8; 3]| {
            let (own, room) = match is_wide {
                true => (used & !shared_set(scheme, shared), scheme.own_count()),
                false if scheme.allows_hires_cells => (used & !(1 << shared[0]), 1),
                false => return false,
            };
            own.count_ones() <= room && own & !scheme.own_choices == 0
        };
        let by_index = self.colours_by_index(scheme);
        let mut best = (usize::MAX, [0; 3]);
        for shared in self.shared_candidates(scheme, by_index.as_deref()) {
            let broken = kinds
                .iter()
                .filter(|(kind, _)| !fits(**kind, shared))
                .map(|(_, count)| count)
                .sum();
            best = if broken < best.0 { (broken, shared) } else { best };
            if broken == 0 {
                break;
            }
        }
        let shared = best.1;
        if best.0 > 0 || self.is_foreign && self.options.dither.is_some() {
            let broken = cells.iter().filter(|(_, kind)| !fits(*kind, shared));
            let marks = broken.map(|&(area, (used, is_wide))| match is_wide {
                true => self.mark(area, format!("has {}", names(members(used)))),
                false => self.mark(area, format!("has narrow pixels of {}", names(members(used)))),
            });
            let rule = match names(members(shared_set(scheme, shared))) {
                shared if shared.is_empty() => scheme.rule.into(),
                shared => format!("{} (the picture shares {shared})", scheme.rule),
            };
            return Err(Failure::marked(rule, marks.collect()).or_reduce());
        }
        let fill = |&(area, (used, is_wide)): &(Rect, (ColourSet, bool))| {
            let sources = if is_wide { scheme.sources } else { Scheme::HIRES_CHARACTERS.sources };
            let colours = assign(sources, shared, used, by_index.as_deref().filter(|_| is_wide));
            let pattern = |number| colours.iter().position(|&it| it == number).unwrap_or(0) as u8;
            Cell {
                bytes: self.pack(scheme, area, colours.len(), |at| pattern(self.numbers[at])),
                colours,
            }
        };
        Ok(self.fitted(scheme, cells.iter().map(fill).collect(), shared))
    }

    /// Shares the commonest colours, gives each cell the best of its own, and maps each pixel
    /// to what its cell has.
    fn fit_nearly(&self, scheme: &Scheme) -> Fitted {
        let (shared, palette) = (self.shared_candidates(scheme, None)[0], c64_palette());
        let gaps: Vec<Vec<_>> = palette
            .iter()
            .map(|&a| palette.iter().map(|&b| u64::from(distance(a, b))).collect())
            .collect();
        let choose = |area: Rect| {
            let mut counts = [0; 17];
            self.numbers_in(area).for_each(|number| counts[usize::from(number)] += 1);
            let present: Vec<_> = (0..16).filter(|&it| counts[it] > 0).collect();
            let nearest_in = |set, number: usize| {
                members(set).min_by_key(|&member| gaps[number][usize::from(member)])
            };
            let error = |set: &ColourSet| -> u64 {
                let gap = |it: usize| nearest_in(*set, it).map(|near| gaps[it][usize::from(near)]);
                present.iter().map(|&it| counts[it] * gap(it).unwrap_or(1 << 24)).sum()
            };
            let given = shared_set(scheme, shared);
            let wanted =
                set_of(present.iter().filter_map(|&it| nearest_in(scheme.own_choices, it)));
            let sets = subsets(wanted & !given, scheme.own_count()).into_iter();
            let set = sets.map(|own| given | own).min_by_key(error).unwrap_or(given);
            assign(scheme.sources, shared, set, None)
        };
        let areas: Vec<_> = self.areas(scheme).collect();
        let choices: Vec<_> = areas.iter().map(|&area| choose(area)).collect();

        let step = 1 + usize::from(scheme.is_multicolour());
        let (width, columns) =
            (self.frame.width.div_ceil(step), self.frame.width.div_ceil(scheme.cell.width));
        let rows = self.colours.chunks(self.frame.width);
        let pixels: Vec<_> = rows
            .flat_map(|row| row.chunks(step).map(|pair| average(pair.iter().copied())))
            .collect();
        let frames = pixels
            .chunks(width * self.frame.height)
            .zip(choices.chunks(choices.len() / self.sheet.count()));
        let map_frame = |(pixels, choices): (&[Rgba], &[Vec<u8>])| {
            dither::map(pixels, width, self.options.dither, |at, colour| {
                let choice = &choices[at / width / scheme.cell.height * columns
                    + at % width * step / scheme.cell.width];
                let opaque =
                    (0..).zip(choice).filter(|(_, number)| **number < CLEAR && !is_clear(colour));
                let shown =
                    opaque.map(|(pattern, &number)| (pattern, palette[usize::from(number)]));
                shown.min_by_key(|&(_, shown)| distance(shown, colour)).unwrap_or((0, colour))
            })
        };
        let patterns: Vec<_> = frames.flat_map(map_frame).collect();
        let pattern =
            |at: usize| patterns[at / self.frame.width * width + at % self.frame.width / step];
        let fill = |(area, colours): (Rect, Vec<u8>)| Cell {
            bytes: self.pack(scheme, area, colours.len(), pattern),
            colours,
        };
        self.fitted(scheme, areas.into_iter().zip(choices).map(fill).collect(), shared)
    }

    /// The bytes of a cell. What lies beyond the frame's edge gets pattern 0.
    fn pack(
        &self,
        scheme: &Scheme,
        area: Rect,
        patterns: usize,
        pattern: impl Fn(usize) -> u8,
    ) -> Vec<u8> {
        let (bits, mut bytes) = (patterns / 2, vec![0; scheme.cell.width / 8 * scheme.cell.height]);
        for y in 0..area.height {
            for x in (0..area.width).step_by(bits) {
                let at = (area.y + y) * self.frame.width + area.x + x;
                bytes[(y * scheme.cell.width + x) / 8] |= pattern(at) << (8 - bits - x % 8);
            }
        }
        bytes
    }

    fn fitted(&self, scheme: &Scheme, cells: Vec<Cell>, shared: [u8; 3]) -> Fitted {
        let is_multicolour = scheme.is_multicolour();
        Fitted { cells, shared, is_multicolour, frame: self.frame, cell: scheme.cell }
    }
}

/// The colours that occur, the commonest first.
fn by_use(numbers: impl Iterator<Item = u8>) -> Vec<u8> {
    let mut counts = [0_usize; 17];
    numbers.for_each(|number| counts[usize::from(number)] += 1);
    let mut used: Vec<_> = (0..=CLEAR).filter(|&number| counts[usize::from(number)] > 0).collect();
    used.sort_by_key(|&number| Reverse(counts[usize::from(number)]));
    used
}

fn names(numbers: impl Iterator<Item = u8>) -> String {
    numbers.map(|number| C64_NAMES[usize::from(number)]).collect::<Vec<_>>().join(", ")
}
