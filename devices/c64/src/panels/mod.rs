//! The debugger's panels, as data.

mod cia;
mod cycles;
mod raster;
mod sid;
mod sources;
mod vic;
mod viewers;

use trap15_machine::{
    Block, Cell, Control, ControlKind, Link, Panel, Region, Row, describe_fields,
};

use crate::vic::screen;
use crate::{C64, manual};

const COLOUR_NAMES: [&str; 16] = [
    "black",
    "white",
    "red",
    "cyan",
    "purple",
    "green",
    "blue",
    "yellow",
    "orange",
    "brown",
    "light red",
    "dark grey",
    "grey",
    "light green",
    "light blue",
    "light grey",
];

/// Makes a panel's content from the values of its controls.
type Inspector = fn(&mut C64, &[u32]) -> Vec<Block>;

fn table() -> [(Panel, Inspector); 8] {
    let panel = |id, title, controls: &[Control]| Panel { id, title, controls: controls.to_vec() };
    let control = |label, kind, initial| Control { label, kind, initial };
    let address = control("Address", ControlKind::Address, viewers::IN_USE);
    let multicolour = control("Multicolour", ControlKind::Toggle, 0);
    let ahead = control("Cycles ahead", ControlKind::Number(0..=cycles::FURTHEST), 0);
    let mode = control("Mode", ControlKind::Choice(viewers::MODES), 0);
    let patterns = control("Characters or bitmap", ControlKind::Address, viewers::IN_USE);
    [
        (panel("c64-vic", "VIC-II", &[]), vic::inspect),
        (panel("c64-raster", "Raster", &[]), raster::inspect),
        (panel("c64-cycles", "Cycles", &[ahead]), cycles::inspect),
        (
            panel("c64-sprites", "Sprites", &[address.clone(), multicolour.clone()]),
            viewers::sprites,
        ),
        (
            panel("c64-characters", "Characters", &[address.clone(), multicolour]),
            viewers::characters,
        ),
        (panel("c64-screen", "Screen memory", &[address, patterns, mode]), viewers::screen),
        (panel("c64-cia", "CIAs", &[]), cia::inspect),
        (panel("c64-sid", "SID", &[]), sid::inspect),
    ]
}

pub fn all() -> Vec<Panel> {
    table().into_iter().map(|(panel, _)| panel).collect()
}

pub fn inspect(machine: &mut C64, id: &str, controls: &[u32]) -> Vec<Block> {
    let Some((panel, inspector)) = table().into_iter().find(|(panel, _)| panel.id == id) else {
        return Vec::new();
    };
    let initial = panel.controls.iter().skip(controls.len()).map(|control| control.initial);
    let values: Vec<u32> = controls.iter().copied().chain(initial).collect();
    machine.board.catch_up();
    inspector(machine, &values)
}

pub use sources::pixel_sources;

fn row<const N: usize>(cells: [Cell; N]) -> Row {
    Row { cells: cells.into(), ..Row::default() }
}

fn linked(text: impl Into<String>, link: Link) -> Cell {
    Cell { link: Some(link), ..text.into().into() }
}

fn memory_cell(address: u16) -> Cell {
    linked(format!("${address:04X}"), Link::Memory(address.into()))
}

fn code_cell(address: u16) -> Cell {
    linked(format!("${address:04X}"), Link::Code(address.into()))
}

fn colour_cell(number: u8) -> Cell {
    Cell { swatch: Some(screen::colour(number)), ..COLOUR_NAMES[usize::from(number & 0x0F)].into() }
}

/// The words whose conditions hold, as a list.
fn words(all: &[(bool, &str)]) -> String {
    all.iter().filter(|word| word.0).map(|word| word.1).collect::<Vec<_>>().join(", ")
}

fn register_name(address: u16) -> &'static str {
    manual::register_at(address).map_or("", |register| &register.name)
}

/// What a value means in the register at `address`.
fn meaning(address: u16, value: u8) -> Cell {
    match manual::register_at(address) {
        Some(_) if (0xD020..=0xD02E).contains(&address) => colour_cell(value),
        Some(register) if !register.fields.is_empty() => {
            describe_fields(register.fields, 8, value.into()).into()
        }
        _ => value.to_string().into(),
    }
}

fn register_table(values: impl IntoIterator<Item = (u16, u8)>) -> Block {
    let rows = values.into_iter().map(|(address, value)| Row {
        help: manual::register_at(address).map_or("", |register| register.help).into(),
        ..row([
            memory_cell(address),
            register_name(address).into(),
            format!("${value:02X}").into(),
            meaning(address, value),
        ])
    });
    Block::Table { columns: &["Address", "Name", "Value", "Meaning"], rows: rows.collect() }
}

/// A picture being put together for a [`Block::Image`].
struct Canvas {
    width: usize,
    pixels: Vec<u32>,
    regions: Vec<Region>,
}

/// Left, top, width and height.
type Area = (usize, usize, usize, usize);

impl Canvas {
    fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![0; width * height], regions: Vec::new() }
    }

    /// Gives each pixel of `area` the colour for its place within the area.
    fn paint(&mut self, (left, top, width, height): Area, colour: impl Fn(usize, usize) -> u32) {
        for (y, line) in self.pixels.chunks_mut(self.width).skip(top).take(height).enumerate() {
            line.iter_mut()
                .skip(left)
                .take(width)
                .enumerate()
                .for_each(|(x, pixel)| *pixel = colour(x, y));
        }
    }

    fn describe(&mut self, (x, y, width, height): Area, help: String, link: Link) {
        let [x, y, width, height] = [x, y, width, height].map(|value| value as u32);
        self.regions.push(Region { x, y, width, height, help, link: Some(link) });
    }

    fn into_block(self) -> Block {
        let (width, height) = (self.width as u32, (self.pixels.len() / self.width) as u32);
        Block::Image { width, height, pixels: self.pixels, regions: self.regions }
    }
}
