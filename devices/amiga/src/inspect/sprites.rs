//! The sprites of the last frame.

use trap15_machine::{Area, Block, Image, Link, Region, Row};

use super::palette::colouring_of;
use super::{pointer, sample_at};
use crate::board::Board;
use crate::denise::palette::pixel_of;
use crate::denise::sprites::ATTACHED;

/// The pixels between two sprites on the sheet.
const GAP: u32 = 4;

/// One use of a sprite channel: lines running on from one another in the frame and in memory.
struct Appearance {
    sprite: usize,
    x: u32,
    line: u16,
    height: u32,
    address: u32,
}

fn appearances(board: &Board) -> Vec<Appearance> {
    let mut found: Vec<Appearance> = Vec::new();
    for (sprite, line) in
        (0..8).flat_map(|sprite| (0..board.chips.beam.lines()).map(move |line| (sprite, line)))
    {
        let Some((address, x)) = board.sources.line(line).sprite(sprite) else { continue };
        match found.last_mut() {
            Some(last)
                if last.sprite == sprite
                    && last.address.wrapping_add(4 * last.height) == address =>
            {
                last.height += 1;
            }
            _ => found.push(Appearance { sprite, x, line, height: 1, address }),
        }
    }
    found
}

impl Appearance {
    fn sample(&self, board: &Board, x: u32, y: u32) -> usize {
        let row = self.address.wrapping_add(4 * y);
        sample_at(board, [row, row.wrapping_add(2)].into_iter(), x).into()
    }

    /// The even and the odd sprite, if this is one of an attached pair.
    fn pair<'a>(&self, board: &Board, all: &'a [Self]) -> Option<[&'a Self; 2]> {
        let find = |sprite| all.iter().find(|it| (it.sprite, it.line) == (sprite, self.line));
        let (even, odd) = (find(self.sprite & !1)?, find(self.sprite | 1)?);
        let control = board.memory.dma_read(odd.address.wrapping_sub(2));
        (control & ATTACHED != 0).then_some([even, odd])
    }
}

pub fn content(board: &Board, _: &[u32]) -> Vec<Block> {
    let appearances = appearances(board);
    if appearances.is_empty() {
        return vec![Block::Text("No sprite data was fetched in the last frame.".into())];
    }
    let rows = appearances.iter().map(|each| {
        let numbers = [each.sprite as u32, each.x, each.line.into(), each.height];
        let numbers = numbers.map(|number| number.to_string().into());
        Row::new(numbers.into_iter().chain([pointer(board, each.address)]))
    });
    let columns = &["Sprite", "HSTART", "VSTART", "Lines", "Data"];
    vec![Block::Table { columns, rows: rows.collect() }, Block::Image(sheet(board, &appearances))]
}

/// A column for each channel, with its uses under one another in the colours that they had.
fn sheet(board: &Board, appearances: &[Appearance]) -> Image {
    let mut bottoms = [0; 8];
    let area = |each: &Appearance| {
        let top = bottoms[each.sprite];
        bottoms[each.sprite] += each.height + GAP;
        Area::new(each.sprite as u32 * (16 + GAP), top, 16, each.height)
    };
    let areas: Vec<_> = appearances.iter().map(area).collect();
    let width = areas.iter().map(|area| area.x + area.width).max().unwrap_or(0);
    let height = areas.iter().map(|area| area.y + area.height).max().unwrap_or(0);
    let mut sheet = Image::from_fn(width, height, |_, _| 0);
    let mut regions = Vec::new();
    for (each, area) in appearances.iter().zip(areas) {
        let pair = each.pair(board, appearances);
        for y in 0..each.height {
            let colours = colouring_of(board, each.line + y as u16).colours;
            let colour = |x: u32| match (pair, each.sample(board, x, y)) {
                (Some([even, odd]), _) => even.sample(board, x, y) | odd.sample(board, x, y) << 2,
                (None, 0) => 0,
                (None, sample) => each.sprite / 2 * 4 + sample,
            };
            let row = &mut sheet.pixels[((area.y + y) * width + area.x) as usize..][..16];
            for (pixel, colour) in row.iter_mut().zip((0..).map(colour)) {
                *pixel = pixel_of(colours[if colour == 0 { 0 } else { 16 + colour }]);
            }
        }
        let address = board.memory.dma_place(each.address) as u32;
        let kind = if pair.is_some() { "Attached sprite" } else { "Sprite" };
        let help = format!("{kind} {} in line {}, from ${address:06X}", each.sprite, each.line);
        regions.push(Region::new(area, help, [Link::Memory(address)]));
    }
    sheet.with_listed_regions(regions)
}
