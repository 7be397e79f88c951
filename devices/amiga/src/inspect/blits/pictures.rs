//! The words that passed through each channel of a blit, laid out as they lie in their bitmaps.

use std::collections::BTreeMap;

use trap15_machine::{Area, Image, Link, Region};

use crate::agnus::blitter::{C, CHANNELS, D, DESCENDING, LINE};
use crate::board::Board;
use crate::denise::palette::Palette;
use crate::inspect::black_or_white;
use crate::inspect::planes::{displayed_lines, typical_colouring};
use crate::trace::{BLIT_FRAMES, Blit, Trace, frames_ago};

/// A bitmap that has been on show is taken to hold a blit up to this many rows of a plane below it.
const TALLEST_BITMAP: u32 = 6 * 320;
/// In words. A line seems wider only if its registers were changed while it was drawn.
const WIDEST_LINE: usize = 65;

/// Rows of words, each with its address. There are none where the blit has not been.
struct Words {
    across: u32,
    words: Vec<Option<(u32, u16)>>,
}

/// `planes` is how many the blit's rows take turns between, if the user has said.
pub fn of(board: &Board, trace: &Trace, blit: &Blit, planes: Option<u32>) -> Vec<Image> {
    let blitter = &blit.blitter;
    if blitter.control1 & LINE != 0 {
        return line_pictures(blit);
    }
    let (across, rows) = (u32::from(blitter.width), u32::from(blitter.rows_left));
    let row_bytes = (2 * across).wrapping_add_signed(blitter.modulos[D].into());
    let planes: Vec<u8> = match planes {
        Some(count) => (0..count as u8).collect(),
        None => interleaved_planes(board, row_bytes),
    };
    let inks = inks(board, if rows.is_multiple_of(planes.len() as u32) { &planes } else { &[0] });

    let used = CHANNELS.into_iter().filter(|(.., enable)| blitter.control0 & enable != 0);
    let picture = |(channel, name, _): (usize, char, u16)| {
        let mut words: Vec<_> = blit.words[channel].iter().copied().map(Some).collect();
        words.resize((across * rows) as usize, None);
        if blitter.control1 & DESCENDING != 0 {
            words.reverse();
        }
        let address = board.memory.dma_place(blitter.pointers[channel]);
        Words { across, words }.into_image(&inks).titled(format!("{name}, ${address:06X}"))
    };
    let mut images: Vec<_> = used.map(picture).collect();
    images.extend(in_place(board, trace, blit, row_bytes, &inks));
    images
}

/// The planes on show whose rows follow one another, if those are `row_bytes` apart.
fn interleaved_planes(board: &Board, row_bytes: u32) -> Vec<u8> {
    let lines = displayed_lines(board);
    let Some(&line) = lines.get(lines.len() / 2) else { return vec![0] };
    let line = board.sources.line(line);
    let plane_at = |address: u32| line.planes().iter().position(|&start| start == address);
    let run_from = |&start: &u32| {
        let starts = (0..6).map(|index| start.wrapping_add(row_bytes.wrapping_mul(index)));
        starts.map_while(plane_at).map(|plane| plane as u8).collect::<Vec<_>>()
    };
    let longest = line.planes().iter().map(run_from).max_by_key(Vec::len);
    longest.filter(|_| row_bytes != 0).unwrap_or(vec![0])
}

/// The colour for each combination of the bits of these planes.
fn inks(board: &Board, planes: &[u8]) -> Vec<u32> {
    if planes.len() == 1 {
        return [false, true].map(black_or_white).into();
    }
    let colouring = typical_colouring(board);
    let palette = Palette::new(&colouring.colours);
    let ink = |bits: u8| {
        let spread = planes.iter().enumerate().map(|(bit, plane)| (bits >> bit & 1) << plane);
        palette.pair(colouring.playfields.colour(spread.sum()))[0]
    };
    (0..1 << planes.len()).map(ink).collect()
}

/// The whole width of the rows that the blit drew in, with its own part marked.
fn in_place(
    board: &Board,
    trace: &Trace,
    blit: &Blit,
    row_bytes: u32,
    inks: &[u32],
) -> Option<Image> {
    let (start, around) = blit.surroundings.as_ref()?;
    let (width, rows) = (u32::from(blit.blitter.width), u32::from(blit.blitter.rows_left));
    let (first, across) = (start.wrapping_add(row_bytes), row_bytes / 2);
    let since = frames_ago(&board.chips, BLIT_FRAMES);
    let bitmaps = trace.bitmaps.iter().filter(|(clock, _)| *clock >= since);
    let offset = bitmaps.filter_map(|(_, bitmap)| first.checked_sub(*bitmap)).min();
    // In a bitmap that was never on show, nothing says where a row begins.
    let left = (offset.filter(|offset| offset / row_bytes < TALLEST_BITMAP))
        .map_or((across - width) / 2, |offset| (offset % row_bytes / 2).min(across - width));
    let word = |index: u32| Some((start.wrapping_add(2 * index), around[index as usize]));
    let words = (across - left..).take((across * rows) as usize).map(word).collect();
    let mut image = Words { across, words }.into_image(inks).titled("D in its bitmap");
    image.chosen = Some(Area::new(16 * left, 0, 16 * width, image.height));
    Some(image)
}

/// The words along a line, before and after it was drawn.
fn line_pictures(blit: &Blit) -> Vec<Image> {
    let row_bytes = i32::from(blit.blitter.modulos[C]);
    let (mut column, mut row, mut previous) = (0, 0, None);
    let mut path = BTreeMap::new();
    for (&before, &after) in blit.words[C].iter().zip(&blit.words[D]) {
        // Each step is at most a row and a word.
        let step =
            before.0.cast_signed() - previous.replace(before.0).unwrap_or(before.0).cast_signed();
        let rows = if step.abs() > 2 { step.signum() * row_bytes.signum() } else { 0 };
        (column, row) = (column + (step - rows * row_bytes).signum(), row + rows);
        path.entry((row, column)).or_insert([before; 2])[1] = after;
    }
    let span =
        |of: fn(&(i32, i32)) -> i32| Some(path.keys().map(of).min()?..=path.keys().map(of).max()?);
    let extent = span(|place| place.0).zip(span(|place| place.1));
    let Some((rows, columns)) =
        extent.filter(|(_, columns)| columns.clone().count() <= WIDEST_LINE)
    else {
        return Vec::new();
    };
    let picture = |(index, title): (usize, &str)| {
        let places = rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)));
        let words = places.map(|place| path.get(&place).map(|words| words[index])).collect();
        let across = columns.clone().count() as u32;
        Words { across, words }.into_image(&[false, true].map(black_or_white)).titled(title)
    };
    ["C, before the line", "D, with the line"].into_iter().enumerate().map(picture).collect()
}

impl Words {
    /// There are two `inks` for one plane, four for two whose rows take turns, and so on.
    fn into_image(self, inks: &[u32]) -> Image {
        let Self { across, words } = self;
        let planes = inks.len().ilog2();
        let index =
            move |x: u32, y: u32, plane: u32| ((y * planes + plane) * across + x / 16) as usize;
        let pixel = |x: u32, y: u32| {
            let bit =
                |plane| words[index(x, y, plane)].map(|it| (it.1 >> (15 - x % 16) & 1) << plane);
            (0..planes).map(bit).sum::<Option<u16>>().map_or(0, |bits| inks[usize::from(bits)])
        };
        let image = Image::from_fn(16 * across, words.len() as u32 / across / planes, pixel);
        image.with_regions(move |x, y| {
            let own: Vec<_> = (0..planes).filter_map(|plane| words[index(x, y, plane)]).collect();
            let link = Link::Memory(own.first()?.0);
            let mut help = format!("Row {y}, word {}", x / 16);
            help.extend(
                own.iter().map(|(address, word)| format!("\n${word:04X} at ${address:06X}")),
            );
            Some(Region::new(Area::new(x / 16 * 16, y, 16, 1), help, [link]))
        })
    }
}
