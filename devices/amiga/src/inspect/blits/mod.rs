//! The latest blits: a list, and pictures of the one that is chosen.

mod pictures;

use trap15_machine::{Block, Control, ControlKind, Link, Row};

use super::{beam_cell, pointer, writer_cell};
use crate::agnus::beam::SHORT_LINE;
use crate::agnus::blitter::{Blitter, CHANNELS, D, DESCENDING, FILL, LINE};
use crate::board::Board;
use crate::trace::{BLIT_FRAMES, BLITS_KEPT, Blit, frames_ago};

pub fn controls() -> Vec<Control> {
    let planes = &["As displayed", "1", "2", "3", "4", "5", "6"];
    vec![
        Control::new("Blits ago", ControlKind::Number(0..=BLITS_KEPT as u32 - 1), 0),
        Control::new("Interleaved planes", ControlKind::Choice(planes), 0),
    ]
}

pub fn content(board: &Board, controls: &[u32]) -> Vec<Block> {
    let (Some(trace), chips) = (&board.hooks.trace, &board.chips) else { return Vec::new() };
    let since = frames_ago(chips, BLIT_FRAMES);
    let blits: Vec<_> = trace.blits.iter().take_while(|blit| blit.start.clock >= since).collect();
    let Some(last) = blits.len().checked_sub(1) else {
        return vec![Block::Text(format!("No blit began in the last {BLIT_FRAMES} frames."))];
    };
    let chosen = last.min(controls[0] as usize);
    let rows = blits.iter().enumerate().map(|(ago, blit)| Row {
        current: ago == chosen,
        link: Some(Link::Set { control: 0, value: ago as u32 }),
        ..blit_row(board, blit, ago == 0)
    });
    let columns = &[
        "Frame",
        "Began",
        "Cycles",
        "Lines",
        "Size",
        "Uses",
        "Result",
        "Destination",
        "Started by",
    ];
    let mut blocks =
        vec![Block::Text(summary(board, &blits)), Block::Table { columns, rows: rows.collect() }];
    let planes = Some(controls[1]).filter(|&planes| planes != 0);
    blocks.extend(pictures::of(board, trace, blits[chosen], planes).into_iter().map(Block::Image));
    blocks
}

fn summary(board: &Board, blits: &[&Blit]) -> String {
    let chips = &board.chips;
    let since = frames_ago(chips, 1);
    let ended = blits.iter().filter_map(|blit| Some(blit.start.clock..blit.end?));
    let running = chips.blitter.is_running().then(|| blits[0].start.clock..chips.now);
    let busy: u64 = ended.chain(running).map(|it| it.end.saturating_sub(it.start.max(since))).sum();
    let count = blits.iter().filter(|blit| blit.start.clock >= since).count();
    let share = 100 * busy / (chips.now - since).max(1);
    format!("In the last frame, {count} began, and the blitter was busy for {share}% of the time.")
}

fn blit_row(board: &Board, blit: &Blit, is_latest: bool) -> Row {
    let blitter = &blit.blitter;
    let (cycles, lines) = match blit.end.map(|end| end - blit.start.clock) {
        Some(slots) => {
            (format!("{:6}", 2 * slots), format!("{:5.1}", slots as f64 / f64::from(SHORT_LINE)))
        }
        None => (if is_latest { "busy" } else { "cut off" }.into(), String::new()),
    };
    let size = match blitter.control1 {
        mode if mode & LINE != 0 => format!("line {}", blitter.rows_left),
        mode if mode & FILL != 0 => format!("{}×{} fill", 16 * blitter.width, blitter.rows_left),
        _ => format!("{}×{}", 16 * blitter.width, blitter.rows_left),
    };
    let used = CHANNELS.iter().filter(|(.., enable)| blitter.control0 & enable != 0);
    let frame = blit.frame.cast_signed() - board.chips.beam.frames.cast_signed();
    Row {
        help: settings(blitter),
        ..Row::new([
            frame.to_string().into(),
            beam_cell(blit.start.position).text.into(),
            cycles.into(),
            lines.into(),
            size.into(),
            used.map(|&(_, name, _)| name).collect::<String>().into(),
            formula(blitter.control0 as u8).into(),
            pointer(board, blitter.pointers[D]),
            writer_cell(blit.start.writer),
        ])
    }
}

fn settings(blitter: &Blitter) -> String {
    let Blitter { control0, control1, first_word_mask, last_word_mask, .. } = blitter;
    let is_descending = control1 & (LINE | DESCENDING) == DESCENDING;
    let mut text = format!(
        "BLTCON0 ${control0:04X}, BLTCON1 ${control1:04X}{}\n\
         Masks ${first_word_mask:04X} and ${last_word_mask:04X}, A shifted by {}, B by {}",
        if is_descending { ", descending" } else { "" },
        control0 >> 12,
        control1 >> 12,
    );
    for (channel, name, enable) in CHANNELS {
        if control0 & enable != 0 {
            let (address, modulo) = (blitter.pointers[channel], blitter.modulos[channel]);
            text += &format!("\n{name} at ${address:06X}, modulo {modulo}");
        } else if let Some(word) = blitter.data.get(channel) {
            text += &format!("\n{name} is ${word:04X}");
        }
    }
    text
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
