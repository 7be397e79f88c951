//! An area of memory as rows of cells, coloured by what lies there and by what is being done to it.

use std::ops::Range;
use std::sync::Arc;

use trap15_asm::MapKind;
use trap15_machine::{Area, AreaKind, Axis, CHART_BACKGROUND, Image, Link, Notation, Region, rgb};

use super::Place;
use super::heat::{Counts, Heat};
use crate::{DebugSymbolKind, LoadedProgram};

/// A larger area has several bytes in each cell.
const MOST_CELLS: u32 = 1 << 16;
const MOST_LABELS: usize = 300;

const CODE: u32 = rgb(0x40, 0x4A, 0x70);
const DATA: u32 = rgb(0x66, 0x5C, 0x46);
const SPACE: u32 = rgb(0x48, 0x44, 0x3C);
/// In the order of [`Counts`].
const HEAT: [u32; 3] = [rgb(0x30, 0xE0, 0x70), rgb(0xFF, 0x48, 0x38), rgb(0x50, 0xB0, 0xFF)];

pub const LEGEND: [(u32, &str); 6] = [
    (HEAT[0], "Read"),
    (HEAT[1], "Written"),
    (HEAT[2], "Run"),
    (CODE, "Code"),
    (DATA, "Data"),
    (SPACE, "Space"),
];

pub fn colour_of(kind: Option<AreaKind>) -> u32 {
    match kind {
        None => DATA,
        Some(AreaKind::Bank | AreaKind::Window) => CHART_BACKGROUND,
        Some(AreaKind::System) => rgb(0x30, 0x33, 0x3C),
        Some(AreaKind::Video) => rgb(0x2A, 0x4C, 0x54),
        Some(AreaKind::Rom) => rgb(0x40, 0x32, 0x4C),
        Some(AreaKind::Chips) => rgb(0x50, 0x34, 0x38),
    }
}

/// How addresses are laid out.
#[derive(Clone)]
struct Grid {
    /// From the start of the first row to the end of the area.
    addresses: Range<u32>,
    bytes_per_cell: u32,
    width: u32,
}

impl Grid {
    fn new(Range { start, end }: Range<u32>) -> Self {
        let bytes_per_cell = (end - start).div_ceil(MOST_CELLS).next_power_of_two();
        let width = ((end - start) / bytes_per_cell).isqrt().next_power_of_two().max(16);
        Self { addresses: start - start % (width * bytes_per_cell)..end, bytes_per_cell, width }
    }

    fn height(&self) -> u32 {
        (self.addresses.len() as u32).div_ceil(self.width * self.bytes_per_cell)
    }

    /// The indexes of the cells that hold any of these bytes.
    fn cells(&self, bytes: &Range<u32>) -> Range<usize> {
        let Range { start, end } = self.addresses;
        let [first, last] = [bytes.start, bytes.end].map(|at| at.clamp(start, end) - start);
        if first >= last {
            return 0..0;
        }
        (first / self.bytes_per_cell) as usize..last.div_ceil(self.bytes_per_cell) as usize
    }

    fn pixel_of(&self, address: u32) -> Option<[u32; 2]> {
        let cell = self.cells(&(address..address.saturating_add(1))).next()? as u32;
        Some([cell % self.width, cell / self.width])
    }
}

pub fn of(shown: &Place, all: &[Place], heat: &Heat, program: &Arc<LoadedProgram>) -> Image {
    let grid = Grid::new(shown.addresses.clone());
    let mut pixels = vec![0; (grid.width * grid.height()) as usize];
    pixels[grid.cells(&grid.addresses)].fill(CHART_BACKGROUND);
    let taken: Vec<_> = all.iter().filter(|place| place.takes_memory()).cloned().collect();
    for place in &taken {
        pixels[grid.cells(&place.addresses)].fill(colour_of(place.kind));
    }
    for row in program.info.lines.entries().iter().filter(|row| row.address.section.is_none()) {
        let bytes = row.address.offset..row.address.offset.saturating_add(row.len);
        pixels[grid.cells(&bytes)].fill(match row.kind {
            MapKind::Code => CODE,
            MapKind::Data => DATA,
            MapKind::Reserved => SPACE,
        });
    }
    let mut counts = vec![Counts::default(); pixels.len()];
    for (bytes, used) in heat.within(&grid.addresses) {
        for cell in &mut counts[grid.cells(bytes)] {
            *cell = std::array::from_fn(|kind| cell[kind] + used[kind]);
        }
    }
    for (pixel, &counts) in pixels.iter_mut().zip(&counts).filter(|it| *it.1 != [0; 3]) {
        *pixel = glow(counts);
    }

    let Grid { bytes_per_cell, width, .. } = grid;
    let (start, digits) = (grid.addresses.start, program.processor().address_digits());
    let across = Axis { step: bytes_per_cell as i32, ..Axis::new("", Notation::Hex(2)) };
    let step = (width * bytes_per_cell) as i32;
    let down = Axis { first: start as i32, step, ..Axis::new("", Notation::Hex(digits)) };
    let mut chart =
        Image::new(width, grid.height(), pixels).titled(&shown.name).into_chart(across, down);
    chart.landmarks = landmarks(&grid, &taken, program);
    let program = program.clone();
    chart.with_regions(move |x, y| {
        let cell = y * width + x;
        let address =
            Some(start + cell * bytes_per_cell).filter(|it| grid.addresses.contains(it))?;
        let place = taken.iter().rfind(|place| place.addresses.contains(&address));
        let [reads, writes, runs] = counts[cell as usize];
        let bytes =
            if bytes_per_cell == 1 { String::new() } else { format!("{bytes_per_cell} bytes at ") };
        let help = format!(
            "{bytes}${}\n{}\nRead {reads}, written {writes}, run {runs}",
            program.hex(address),
            place.map_or("Free", |place| &place.name),
        );
        let is_code =
            runs > 0 || program.entry_at(address).is_some_and(|it| it.kind == MapKind::Code);
        let link = if is_code { Link::Code(address) } else { Link::Memory(address) };
        Some(Region::new(Area::new(x, y, 1, 1), help, [link]))
    })
}

/// The names of the areas, then the global labels that have the most bytes to themselves.
fn landmarks(grid: &Grid, places: &[Place], program: &LoadedProgram) -> Vec<([u32; 2], String)> {
    let symbols = program.info.symbols.all().iter();
    let mut labels: Vec<_> = symbols
        .filter(|it| it.kind == DebugSymbolKind::Label && !it.is_local && it.section.is_none())
        .filter(|it| grid.addresses.contains(&it.value))
        .collect();
    labels.sort_by_key(|label| std::cmp::Reverse(label.variable.map(|variable| variable.size)));
    let areas = places.iter().rev().map(|place| (place.addresses.start, &place.name));
    let labels = labels.into_iter().take(MOST_LABELS).map(|label| (label.value, &label.name));
    areas.chain(labels).filter_map(|(at, name)| Some((grid.pixel_of(at)?, name.clone()))).collect()
}

/// One use shows plainly, and each tenfold more a little brighter.
fn glow(counts: Counts) -> u32 {
    let lit = |(colour, count): (u32, u32), part: usize| {
        let tenths = count.checked_ilog10().map_or(0, |digits| 10.min(7 + digits));
        (u32::from(colour.to_le_bytes()[part]) * tenths / 10) as u8
    };
    let [red, green, blue] =
        [0, 1, 2].map(|part| HEAT.into_iter().zip(counts).map(|it| lit(it, part)).fold(0, u8::max));
    rgb(red, green, blue)
}
