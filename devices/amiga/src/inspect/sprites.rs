//! The sprites of the last frame.

use trap15_machine::{Block, Link, Region, Row};

use super::{bit, pointer};
use crate::board::Board;
use crate::denise::palette::pixel_of;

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

pub fn content(board: &Board, _: &[u32]) -> Vec<Block> {
    const PITCH: u32 = 20;
    const ACROSS: usize = 16;
    let appearances = appearances(board);
    if appearances.is_empty() {
        return vec![Block::Text("No sprite data was fetched in the last frame.".into())];
    }
    let mut blocks = Vec::new();
    for group in appearances.chunks(ACROSS) {
        let width = PITCH * group.len() as u32;
        let height = group.iter().map(|each| each.height).max().unwrap_or(0);
        let pixel = |index: u32| {
            let (each, x, y) =
                (&group[(index % width / PITCH) as usize], index % PITCH, index / width);
            let is_set = |word: u32| bit(board, each.address.wrapping_add(4 * y + 2 * word), x);
            match usize::from(is_set(0)) | usize::from(is_set(1)) << 1 {
                colour @ 1.. if x < 16 && y < each.height => {
                    pixel_of(board.chips.denise.colours[16 + each.sprite / 2 * 4 + colour])
                }
                _ => 0,
            }
        };
        let regions = (0..).zip(group).map(|(index, each)| Region {
            x: index * PITCH,
            y: 0,
            width: 16,
            height: each.height,
            help: format!("Sprite {} at line {}", each.sprite, each.line),
            link: Some(Link::Memory(board.memory.dma_place(each.address) as u32)),
        });
        let pixels = (0..width * height).map(pixel).collect();
        blocks.push(Block::Image { width, height, pixels, regions: regions.collect() });
    }
    let rows = appearances.iter().map(|each| {
        let numbers = [each.sprite as u32, each.x, each.line.into(), each.height];
        Row::new(
            numbers
                .map(|number| number.to_string().into())
                .into_iter()
                .chain([pointer(board, each.address)]),
        )
    });
    blocks.push(Block::Table {
        columns: &["Sprite", "HSTART", "VSTART", "Lines", "Data"],
        rows: rows.collect(),
    });
    blocks
}
