//! The debugger's panels, as data.

mod canvas;
mod cartridge;
mod cia;
mod cycles;
mod raster;
mod sid;
mod sources;
mod vic;
mod viewers;

use trap15_machine::{Block, Cell, Control, ControlKind, Link, Oscilloscope, Panel, Row};

pub use sources::{coordinates, pixel_cycle, pixel_sources};

use crate::vic::screen;
use crate::{C64, manual};
use canvas::Canvas;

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

fn table() -> [(Panel, Inspector); 9] {
    let panel = |id, title, controls: &[Control]| Panel {
        id,
        title,
        controls: controls.to_vec(),
        frames_back: 0,
    };
    let traced = |frames_back, panel| Panel { frames_back, ..panel };

    let address = Control::new("Address", ControlKind::Address, viewers::IN_USE);
    let multicolour = Control::new("Multicolour", ControlKind::Toggle, 0);
    let ahead = Control::new("Cycles ahead", ControlKind::Number(0..=cycles::FURTHEST), 0);
    let mode = Control::new("Mode", ControlKind::Choice(viewers::MODES), 0);
    let patterns = Control::new("Characters or bitmap", ControlKind::Address, viewers::IN_USE);
    [
        (traced(1, panel("c64-vic", "VIC-II", &vic::controls())), vic::inspect),
        (traced(1, panel("c64-raster", "Raster", &[])), raster::inspect),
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
        (traced(Oscilloscope::FRAMES, panel("c64-sid", "SID", &[])), sid::inspect),
        (panel("c64-cartridge", "Cartridge", &[]), cartridge::inspect),
    ]
}

pub fn all() -> Vec<Panel> {
    table().into_iter().map(|(panel, _)| panel).collect()
}

pub fn inspect(machine: &mut C64, id: &str, controls: &[u32]) -> Vec<Block> {
    let Some((panel, inspector)) = table().into_iter().find(|(panel, _)| panel.id == id) else {
        return Vec::new();
    };
    machine.board.catch_up();
    inspector(machine, &panel.values(controls))
}

fn memory_cell(address: u16) -> Cell {
    Cell::linked(format!("${address:04X}"), Link::Memory(address.into()))
}

fn code_cell(address: u16) -> Cell {
    Cell::linked(format!("${address:04X}"), Link::Code(address.into()))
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
        Some(register) if register.fields.len() > 1 => register.decode(value.into()).into(),
        _ => value.to_string().into(),
    }
}

fn register_table(values: impl IntoIterator<Item = (u16, u8)>) -> Block {
    let rows = values.into_iter().map(|(address, value)| Row {
        help: manual::register_at(address).map_or("", |register| register.help).into(),
        ..Row::new([
            memory_cell(address),
            register_name(address).into(),
            format!("${value:02X}").into(),
            meaning(address, value),
        ])
    });
    Block::Table { columns: &["Address", "Name", "Value", "Meaning"], rows: rows.collect() }
}
