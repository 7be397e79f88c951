//! The colour registers, line by line.

use trap15_machine::{
    Area, Axis, Block, CHART_BACKGROUND, Cell, Control, ControlKind, Image, Link, Notation, Region,
    Row,
};

use super::{LINE_AXIS, beam_cell, writer_cell, writer_link};
use crate::board::Board;
use crate::custom::{COLOR00, COLOR31};
use crate::denise::palette::pixel_of;
use crate::manual;
use crate::memory::CUSTOM_START;
use crate::trace::{Colouring, RegisterWrite};

/// The indexes of the controls.
const AT: usize = 0;
const LINE: usize = 1;

pub fn controls() -> Vec<Control> {
    vec![
        Control::new("At", ControlKind::Choice(&["The beam", "A line"]), 0),
        Control::new("Line", ControlKind::Number(0..=312), 44).shown_if(AT, 1),
    ]
}

/// What last set a colour by the end of a line. A write further down is of the frame before.
fn setter(writes: &[RegisterWrite], number: u32, line: u32) -> Link {
    let offset = COLOR00 + 2 * number as u16;
    let own = writes.iter().filter(|write| write.offset == offset);
    let last = own.max_by_key(|it| (u32::from(it.position.line) <= line, it.position.line));
    last.map_or(Link::Memory(CUSTOM_START + u32::from(offset)), |it| writer_link(it.writer))
}

pub fn content(board: &Board, controls: &[u32]) -> Vec<Block> {
    let chips = &board.chips;
    let trace = board.hooks.trace.iter();
    let lines = trace.clone().flat_map(|trace| &trace.lines);
    let lines: Vec<_> = lines.map(|line| line.colouring.map(|it| it.colours)).collect();
    let writes = trace.flat_map(|trace| trace.writes(chips)).copied();
    let writes: Vec<_> = writes.filter(|it| (COLOR00..=COLOR31).contains(&it.offset)).collect();

    let chosen =
        lines.get(controls[LINE] as usize).copied().flatten().filter(|_| controls[AT] == 1);
    let line = if chosen.is_some() { controls[LINE] } else { chips.beam.line.into() };
    let when = if chosen.is_some() { "In the middle of" } else { "Now, in" };
    let swatches =
        (0..).zip(chosen.unwrap_or(Colouring::of(chips).colours)).map(|(number, colour)| {
            let text = format!("{number:02}\n${colour:03X}");
            Cell {
                swatch: Some(pixel_of(colour)),
                ..Cell::linked(text, setter(&writes, number, line))
            }
        });
    let mut blocks = vec![
        Block::Heading(format!("{when} line {}", LINE_AXIS.notation.format(line as i32))),
        Block::Swatches(swatches.collect()),
    ];
    let in_line = writes.iter().filter(|write| u32::from(write.position.line) == line);
    let rows: Vec<_> = in_line.map(write_row).collect();
    if !rows.is_empty() {
        blocks.push(Block::Table { columns: &["Written at", "Register", "Value", "By"], rows });
    }

    let pixel = |x: u32, y: u32| lines[y as usize].map(|colours| pixel_of(colours[x as usize]));
    let mut map =
        Image::from_fn(32, lines.len() as u32, |x, y| pixel(x, y).unwrap_or(CHART_BACKGROUND))
            .into_chart(Axis::new("colour", Notation::Decimal), LINE_AXIS);
    map.chosen = Some(Area::new(0, line, 32, 1));
    blocks.push(Block::Image(map.with_regions(move |number, line| {
        let colour = lines[line as usize]?[number as usize];
        let place = LINE_AXIS.notation.format(line as i32);
        let help = format!("COLOR{number:02} is ${colour:03X} in line {place}");
        let links = [
            Link::Set { control: AT, value: 1 },
            Link::Set { control: LINE, value: line },
            setter(&writes, number, line),
        ];
        let region = Region::new(Area::new(number, line, 1, 1), help, links);
        Some(Region { caption: format!("{colour:03X}"), ..region })
    })));
    blocks
}

fn write_row(write: &RegisterWrite) -> Row {
    Row::new([
        beam_cell(write.position),
        manual::name_of(write.offset).into(),
        Cell { swatch: Some(pixel_of(write.value)), ..format!("${:03X}", write.value).into() },
        writer_cell(write.writer),
    ])
}

/// That of a line when the beam last passed it, or else the present one.
pub fn colouring_of(board: &Board, line: u16) -> Colouring {
    let traced = board.hooks.trace.as_ref().and_then(|trace| trace.lines.get(usize::from(line)));
    traced.and_then(|line| line.colouring).unwrap_or_else(|| Colouring::of(&board.chips))
}
