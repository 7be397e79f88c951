//! The bitplanes, each alone and all together in colour.

use std::sync::Arc;

use trap15_machine::{Area, Block, Control, ControlKind, Image, Link, Region};

use super::palette::colouring_of;
use super::{LINE_AXIS, bit, black_or_white, sample_at};
use crate::board::Board;
use crate::denise::palette::Palette;
use crate::trace::Colouring;

pub fn controls() -> Vec<Control> {
    let of_memory = [
        Control::new("Address", ControlKind::Address, 0),
        Control::new("Words", ControlKind::Number(1..=128), 20),
        Control::new("Rows", ControlKind::Number(1..=1024), 256),
        Control::new("Planes", ControlKind::Number(1..=6), 1),
        Control::new("Interleaved", ControlKind::Toggle, 0),
    ];
    let show = Control::new("Show", ControlKind::Choice(&["Displayed planes", "Memory"]), 0);
    [show].into_iter().chain(of_memory.map(|control| control.shown_if(0, 1))).collect()
}

/// One row of all the planes.
struct PlaneRow {
    /// Where it was on show, if it was.
    line: Option<u16>,
    addresses: Vec<u32>,
    words: u32,
    is_hires: bool,
    colouring: Colouring,
}

/// The lines that fetched planes when the beam last passed them.
pub fn displayed_lines(board: &Board) -> Vec<u16> {
    let lines = 0..board.chips.beam.lines();
    lines.filter(|&line| !board.sources.line(line).planes().is_empty()).collect()
}

/// That of the line in the middle of the display, which is the likeliest to suit its contents.
pub fn typical_colouring(board: &Board) -> Colouring {
    let lines = displayed_lines(board);
    colouring_of(board, lines.get(lines.len() / 2).copied().unwrap_or(board.chips.beam.line))
}

pub fn content(board: &Board, controls: &[u32]) -> Vec<Block> {
    let place = |pointer: u32| board.memory.dma_place(pointer) as u32;
    let &[1, address, words, rows, planes, interleaved] = controls else {
        let row = |number: u16| {
            let line = board.sources.line(number);
            PlaneRow {
                line: Some(number),
                addresses: line.planes().iter().copied().map(place).collect(),
                words: line.words(),
                is_hires: line.mode().is_hires(),
                colouring: colouring_of(board, number),
            }
        };
        return images(board, displayed_lines(board).into_iter().map(row).collect());
    };
    let (row_step, plane_step) = if interleaved != 0 {
        (2 * words * planes, 2 * words)
    } else {
        (2 * words, 2 * words * rows)
    };
    let colouring = typical_colouring(board);
    let row = |y: u32| {
        let start = |plane: u32| place(address.wrapping_add(y * row_step + plane * plane_step));
        let addresses = (0..planes).map(start).collect();
        PlaneRow { line: None, addresses, words, is_hires: false, colouring }
    };
    images(board, (0..rows).map(row).collect())
}

fn images(board: &Board, rows: Arc<[PlaneRow]>) -> Vec<Block> {
    // Beside rows in high resolution, the pixels of the others are twice as wide.
    let has_hires = rows.iter().any(|row| row.is_hires);
    let scale = move |row: &PlaneRow| 1 + u32::from(has_hires && !row.is_hires);
    let Some(width) = rows.iter().map(|row| 16 * row.words * scale(row)).max() else {
        return vec![Block::Text("No bitplanes were fetched in the last frame.".into())];
    };
    let image = |title: String, plane: Option<usize>, pixels_of: &dyn Fn(&PlaneRow) -> Vec<u32>| {
        let pixels = rows.iter().flat_map(|row| {
            let (own, scale) = (pixels_of(row), scale(row));
            (0..width).map(move |x| own.get((x / scale) as usize).copied().unwrap_or(0))
        });
        let mut image = Image::new(width, rows.len() as u32, pixels.collect()).titled(title);
        image.pixel_aspect = Some(if has_hires { 0.5 } else { 1.0 });
        let rows = rows.clone();
        Block::Image(image.with_regions(move |x, y| {
            let row = &rows[y as usize];
            let scale = scale(row);
            let area = Area::new(x / scale / 16 * 16 * scale, y, 16 * scale, 1);
            Some(Region { area, ..describe(row, plane, x / scale, y)? })
        }))
    };
    let mut blocks = vec![image("In colour".into(), None, &|row| coloured(board, row))];
    for plane in 0..6 {
        let Some(first) = rows.iter().find_map(|row| row.addresses.get(plane)) else { break };
        let bits = |row: &PlaneRow| {
            let Some(&address) = row.addresses.get(plane) else { return Vec::new() };
            (0..16 * row.words).map(|x| black_or_white(bit(board, address, x))).collect()
        };
        blocks.push(image(format!("Plane {}, ${first:06X}", plane + 1), Some(plane), &bits));
    }
    blocks
}

/// As Denise would show it, but for scrolling, the window and the sprites.
fn coloured(board: &Board, row: &PlaneRow) -> Vec<u32> {
    let Colouring { colours, playfields } = row.colouring;
    let palette = Palette::new(&colours);
    let samples = (0..16 * row.words).map(|x| sample_at(board, row.addresses.iter().copied(), x));
    let pixels = samples.scan(palette.pair(0)[0], |held, sample| {
        *held = match playfields.mode.is_hold_and_modify() {
            true => palette.modify(*held, sample),
            false => palette.pair(playfields.colour(sample))[0],
        };
        Some(*held)
    });
    pixels.collect()
}

/// The word that holds a pixel, in one plane or in all.
fn describe(row: &PlaneRow, plane: Option<usize>, x: u32, y: u32) -> Option<Region> {
    let planes =
        row.addresses.iter().enumerate().filter(|it| plane.is_none_or(|only| only == it.0));
    let words: Vec<_> = planes.map(|(plane, start)| (plane + 1, start + x / 16 * 2)).collect();
    let &(_, first) = words.first().filter(|_| x < 16 * row.words)?;
    let line = row.line.map(|line| format!(", line {}", LINE_AXIS.notation.format(line.into())));
    let mut help = format!("x {x}, y {y}{}: bit {}", line.unwrap_or_default(), 15 - x % 16);
    help.extend(words.iter().map(|(plane, word)| format!("\nof ${word:06X} in plane {plane}")));
    Some(Region::new(Area::default(), help, [Link::Memory(first)]))
}
