//! The bitplanes.

use trap15_machine::{Block, Control, ControlKind, Link, Region};

use super::{bit, black_or_white, image};
use crate::board::Board;
use crate::denise::palette::Palette;

pub fn controls() -> Vec<Control> {
    vec![
        Control::new("Show", ControlKind::Choice(&["Displayed planes", "Memory"]), 0),
        Control::new("Address", ControlKind::Address, 0),
        Control::new("Words", ControlKind::Number(1..=128), 20),
        Control::new("Rows", ControlKind::Number(1..=1024), 256),
        Control::new("Planes", ControlKind::Number(1..=6), 1),
        Control::new("Interleaved", ControlKind::Toggle, 0),
    ]
}

pub fn content(board: &Board, controls: &[u32]) -> Vec<Block> {
    let &[1, address, words, rows, planes, interleaved] = controls else {
        return displayed(board);
    };
    let (row_step, plane_step) = if interleaved != 0 {
        (2 * words * planes, 2 * words)
    } else {
        (2 * words, 2 * words * rows)
    };
    let palette = Palette::new(&board.chips.denise.colours);
    vec![image(16 * words, rows, |x, y| {
        let is_set = |plane| bit(board, address.wrapping_add(y * row_step + plane * plane_step), x);
        let sample = (0..planes).map(|plane| u8::from(is_set(plane)) << plane).sum();
        if planes == 1 { black_or_white(sample != 0) } else { palette.pair(sample)[0] }
    })]
}

/// Each plane as the beam last fetched it, line by line, with what memory holds now.
fn displayed(board: &Board) -> Vec<Block> {
    let mut blocks = Vec::new();
    for plane in 0..6 {
        let lines: Vec<(u16, u32, u32)> = (0..board.chips.beam.lines())
            .filter_map(|number| {
                let line = board.sources.line(number);
                Some((
                    number,
                    board.memory.dma_place(*line.planes().get(plane)?) as u32,
                    line.words(),
                ))
            })
            .collect();
        let Some(width) = lines.iter().map(|&(.., words)| 16 * words).max() else { continue };
        let pixels = lines.iter().flat_map(|&(_, address, words)| {
            (0..width).map(
                move |x| if x < 16 * words { black_or_white(bit(board, address, x)) } else { 0 },
            )
        });
        let regions = (0..).zip(&lines).map(|(y, &(line, address, _))| Region {
            x: 0,
            y,
            width,
            height: 1,
            help: format!("Line {line}, from ${address:06X}"),
            link: Some(Link::Memory(address)),
        });
        blocks.extend([
            Block::Heading(format!("Plane {} at ${:06X}", plane + 1, lines[0].1)),
            Block::Image {
                width,
                height: lines.len() as u32,
                pixels: pixels.collect(),
                regions: regions.collect(),
            },
        ]);
    }
    if blocks.is_empty() {
        blocks.push(Block::Text("No bitplanes were fetched in the last frame.".into()));
    }
    blocks
}
