//! A map of the last frame's time: who had the bus, and where each write to the VIC-II landed.

use trap15_machine::{BeamPosition, Block, Cell, Link, Row, rgb};

use super::{Canvas, code_cell, meaning, register_name, words};
use crate::C64;
use crate::board::BusCycle;
use crate::vic::screen::{self, VISIBLE, WIDTH};
use crate::vic::{BAD_CYCLES, stolen_cycles};

const BLANK: u32 = rgb(0x18, 0x18, 0x1C);
const BAD_LINE: u32 = rgb(0xC8, 0x46, 0x46);
const SPRITE_FETCH: u32 = rgb(0x3C, 0x96, 0xE6);
const WRITE: u32 = rgb(0xFF, 0xDC, 0x3C);
const BEAM: u32 = rgb(0xFF, 0xFF, 0xFF);
const CYCLE_WIDTH: usize = 8;

fn dimmed(colour: u32) -> u32 {
    colour >> 1 & 0x007F_7F7F | rgb(0, 0, 0)
}

pub fn inspect(machine: &mut C64, _controls: &[u32]) -> Vec<Block> {
    let board = &machine.board;
    let (standard, now) = (board.standard, board.chips.clock);
    let width = CYCLE_WIDTH * usize::from(standard.cycles_per_line());
    let area = |place: BeamPosition| {
        (CYCLE_WIDTH * usize::from(place.column - 1), usize::from(place.line), CYCLE_WIDTH, 1)
    };
    let mut canvas = Canvas::new(width, standard.lines().into());
    let mut taken = 0;
    for line in 0..standard.lines() {
        let (is_bad, late_sprites) = board.chips.vic.history(line);
        let (_, early_sprites) =
            board.chips.vic.history(line.checked_sub(1).unwrap_or(standard.lines() - 1));
        // The slots at the start of a line belong to the sprites of the line before.
        let early = (1 << BAD_CYCLES.start) - 1;
        let sprites = stolen_cycles(standard, early_sprites) & early
            | stolen_cycles(standard, late_sprites) & !early;
        let stolen = sprites.count_ones() as usize + if is_bad { BAD_CYCLES.len() } else { 0 };
        let picture = board.screen.pixels.chunks(WIDTH).nth(standard.row_of(line) as usize);
        let strip = (0, line.into(), width, 1);
        canvas.paint(strip, |x, _| {
            let (cycle, pixel) = (x / CYCLE_WIDTH + 1, x + CYCLE_WIDTH);
            match picture {
                _ if sprites >> cycle & 1 != 0 => SPRITE_FETCH,
                _ if is_bad && BAD_CYCLES.contains(&(cycle as u16)) => BAD_LINE,
                Some(picture) if VISIBLE.contains(&pixel) => {
                    dimmed(screen::colour(picture[pixel - VISIBLE.start]))
                }
                _ => BLANK,
            }
        });
        let free = format!(
            "{} cycles for the processor",
            usize::from(standard.cycles_per_line()) - stolen
        );
        let help = format!(
            "Line {line}: {}",
            words(&[(is_bad, "bad line"), (sprites != 0, "sprites"), (true, &free)])
        );
        canvas.describe(strip, help, Link::Beam(BeamPosition { line, column: 1 }));
        taken += stolen;
    }

    let is_recent = |write: &&BusCycle| write.clock + standard.cycles_per_frame() >= now;
    let mut rows = Vec::new();
    for write in board.observer.vic_writes.iter().filter(is_recent) {
        let BusCycle { address, value, instruction, .. } = *write;
        let (place, name) = (standard.position_at(write.clock), register_name(address));
        let (x, y, ..) = area(place);
        canvas.paint(area(place), |_, _| WRITE);
        let help = format!(
            "Line {}, cycle {}: ${value:02X} to ${address:04X} {name}",
            place.line, place.column
        );
        canvas.describe(
            (x, y.saturating_sub(1), CYCLE_WIDTH, 3),
            help,
            Link::Code(instruction.into()),
        );
        rows.push(Row::new([
            Cell::linked(place.line.to_string(), Link::Beam(place)),
            place.column.to_string().into(),
            Cell::linked(format!("${address:04X} {name}"), Link::Memory(address.into())),
            format!("${value:02X}").into(),
            code_cell(instruction),
            meaning(address, value),
        ]));
    }
    if let Some(Row { current, .. }) = rows.last_mut() {
        *current = true;
    }
    let (x, y, ..) = area(standard.position_at(now));
    canvas.paint((x, y.saturating_sub(2), 2, 5), |_, _| BEAM);
    canvas.paint((x.saturating_sub(4), y, 10, 1), |_, _| BEAM);
    vec![
        canvas.into_block(),
        Block::Legend(vec![
            (BAD_LINE, "Bad line"),
            (SPRITE_FETCH, "Sprite fetch"),
            (WRITE, "Register write"),
            (BEAM, "Beam"),
        ]),
        Block::Text(format!(
            "The VIC-II holds the processor for up to {taken} of the frame's {} cycles.",
            standard.cycles_per_frame()
        )),
        Block::Heading("Writes in the last frame".into()),
        Block::Table { columns: &["Line", "Cycle", "Register", "Value", "By", "Meaning"], rows },
    ]
}
