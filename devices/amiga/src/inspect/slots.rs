//! The map of who used each slot of the chip bus.

use trap15_machine::{BeamPosition, Block, Cell, Link, Region, Row, rgb};

use crate::agnus::beam::SHORT_LINE;
use crate::board::Board;
use crate::hooks::Owner;

/// In the order of [`Owner`].
const LEGEND: [(u32, &str); 9] = [
    (rgb(0x18, 0x1A, 0x20), "Free"),
    (rgb(0x60, 0x60, 0x68), "Refresh"),
    (rgb(0xF0, 0xF0, 0xF0), "Disk"),
    (rgb(0xF0, 0x50, 0x50), "Audio"),
    (rgb(0xE0, 0x70, 0xE0), "Sprites"),
    (rgb(0x40, 0x70, 0xE8), "Bitplanes"),
    (rgb(0xF0, 0xD0, 0x30), "Copper"),
    (rgb(0x30, 0xC8, 0x90), "Blitter"),
    (rgb(0xA8, 0x68, 0x38), "Processor"),
];

/// A slot is two low-resolution pixels wide, so the map has the picture's shape.
const SLOT_WIDTH: u32 = 2;

fn counts<'a>(owners: impl IntoIterator<Item = &'a Owner>) -> [usize; LEGEND.len()] {
    let mut counts = [0; LEGEND.len()];
    owners.into_iter().for_each(|&owner| counts[owner as usize] += 1);
    counts
}

pub fn content(board: &Board, _: &[u32]) -> Vec<Block> {
    let lines = board.hooks.slot_map.iter().flatten().map(|line| &line[..SHORT_LINE.into()]);
    let totals = counts(lines.clone().flatten());
    if totals[Owner::Refresh as usize] == 0 {
        return vec![Block::Text("Run or step a frame with this panel open to fill it.".into())];
    }
    let width = u32::from(SHORT_LINE) * SLOT_WIDTH;
    let pixels =
        lines.clone().flatten().flat_map(|&owner| [LEGEND[owner as usize].0; SLOT_WIDTH as usize]);
    let region = |(line, owners): (u16, &[Owner])| {
        let used = LEGEND.iter().zip(counts(owners)).filter(|&(_, count)| count > 0);
        let used: Vec<_> = used.map(|((_, name), count)| format!("{name} {count}")).collect();
        Region {
            x: 0,
            y: line.into(),
            width,
            height: 1,
            help: format!("Line {line}: {}", used.join(", ")),
            link: Some(Link::Beam(BeamPosition { line, column: 0 })),
        }
    };
    let all = totals.iter().sum::<usize>() as f64;
    let rows = LEGEND.into_iter().zip(totals).map(|((colour, name), count)| {
        let share = format!("{:.1}%", 100.0 * count as f64 / all);
        Row::new([
            Cell { swatch: Some(colour), ..name.into() },
            count.to_string().into(),
            share.into(),
        ])
    });
    vec![
        Block::Image {
            width,
            height: lines.clone().count() as u32,
            pixels: pixels.collect(),
            regions: (0..).zip(lines).map(region).collect(),
        },
        Block::Table { columns: &["Owner", "Slots in the frame", "Share"], rows: rows.collect() },
    ]
}
