//! The latest blits, and the memory that each channel of one covers.

use trap15_machine::{Block, Control, ControlKind, Link, Row};

use super::{beam_cell, bit, black_or_white, image, linked, pointer};
use crate::agnus::blitter::{Blitter, CHANNELS, D, DESCENDING, FILL, LINE};
use crate::board::Board;
use crate::hooks::{BLITS_KEPT, Blit, Writer};

pub fn controls() -> Vec<Control> {
    vec![Control::new("Blits ago", ControlKind::Number(0..=BLITS_KEPT as u32 - 1), 0)]
}

pub fn content(board: &Board, controls: &[u32]) -> Vec<Block> {
    let blitter = &board.chips.blitter;
    let mut blocks = vec![Block::Text(match blitter.is_busy() {
        true => format!("The blitter is busy, with {} rows to go.", blitter.rows_left),
        false => "The blitter is idle.".into(),
    })];
    let blits = board.hooks.blits.iter().flatten();
    let Some(chosen) = blits.clone().nth(controls[0] as usize).or(blits.clone().next_back()) else {
        blocks
            .push(Block::Text("Blits that start while this panel is open are listed here.".into()));
        return blocks;
    };
    let blitter = &chosen.blitter;
    let drawn = CHANNELS
        .iter()
        .filter(|(.., enable)| blitter.control0 & enable != 0 && blitter.control1 & LINE == 0);
    for &(channel, name, _) in drawn {
        let (address, modulo) =
            (board.memory.dma_place(blitter.pointers[channel]), blitter.modulos[channel]);
        blocks.push(Block::Heading(format!("{name} at ${address:06X}, modulo {modulo}")));
        blocks.push(channel_image(board, blitter, channel));
    }
    let rows = blits.enumerate().map(|(ago, blit)| Row {
        current: std::ptr::eq(blit, chosen),
        ..blit_row(board, ago, blit)
    });
    let columns =
        &["Ago", "Started by", "Line, clock", "Size", "Channels", "Result", "Destination"];
    blocks.push(Block::Table { columns, rows: rows.collect() });
    blocks
}

/// As memory is now, so a source that the blit wrote over shows the result.
fn channel_image(board: &Board, blitter: &Blitter, channel: usize) -> Block {
    let (words, rows) = (i32::from(blitter.width), i32::from(blitter.rows_left));
    let step = 2 * words + i32::from(blitter.modulos[channel]);
    let back =
        if blitter.control1 & DESCENDING != 0 { (rows - 1) * step + 2 * words - 2 } else { 0 };
    image(16 * words as u32, rows as u32, |x, y| {
        black_or_white(bit(
            board,
            blitter.pointers[channel].wrapping_add_signed(y as i32 * step - back),
            x,
        ))
    })
}

fn blit_row(board: &Board, ago: usize, blit: &Blit) -> Row {
    let blitter = &blit.blitter;
    let starter = match blit.starter {
        Writer::Processor(pc) => linked(pc, Link::Code),
        Writer::Copper(address) => linked(address, Link::Coprocessor),
    };
    let size = match blitter.control1 {
        mode if mode & LINE != 0 => format!("line of {}", blitter.rows_left),
        mode if mode & FILL != 0 => {
            format!("{} x {}, filled", 16 * blitter.width, blitter.rows_left)
        }
        _ => format!("{} x {}", 16 * blitter.width, blitter.rows_left),
    };
    let used = CHANNELS.iter().filter(|(.., enable)| blitter.control0 & enable != 0);
    Row::new([
        ago.to_string().into(),
        starter,
        beam_cell(blit.position),
        size.into(),
        used.map(|&(_, name, _)| name).collect::<String>().into(),
        formula(blitter.control0 as u8).into(),
        pointer(board, blitter.pointers[D]),
    ])
}

/// The minterms as a short sum of products, in which a small letter is the inverted source.
fn formula(minterms: u8) -> String {
    const SOURCES: [(char, u8); 3] = [('A', 0xF0), ('B', 0xCC), ('C', 0xAA)];
    let mut products = vec![(String::new(), u8::MAX)];
    for (letter, table) in SOURCES {
        let extended = products.iter().flat_map(|(name, covered)| {
            let with = |letter: char, table: u8| (format!("{name}{letter}"), covered & table);
            [with(letter, table), with(letter.to_ascii_lowercase(), !table)]
        });
        products.extend(extended.collect::<Vec<_>>());
    }
    products.retain(|(_, covered)| covered & !minterms == 0);
    let mut terms = Vec::new();
    let mut left = minterms;
    while let Some((name, covered)) = products
        .iter()
        .filter(|(_, covered)| covered & left != 0)
        .max_by_key(|(_, covered)| ((covered & left).count_ones(), covered.count_ones(), *covered))
    {
        terms.push(if name.is_empty() { "1" } else { name });
        left &= !covered;
    }
    format!("${minterms:02X} = {}", if terms.is_empty() { "0".into() } else { terms.join(" + ") })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_usual_minterms_read_as_programmers_write_them() {
        let formulas = [0x00, 0xFF, 0xF0, 0xCA, 0x3C].map(super::formula);
        assert_eq!(formulas, ["$00 = 0", "$FF = 1", "$F0 = A", "$CA = AB + aC", "$3C = Ab + aB"]);
    }
}
