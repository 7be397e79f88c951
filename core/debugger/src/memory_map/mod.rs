//! A panel for every machine: what lies where in memory, what is free, and what is being used.

mod chart;
mod heat;

use std::ops::Range;

use trap15_machine::{
    AreaKind, Block, Cell, Control, ControlKind, Link, Machine, MemoryArea, Panel, Row,
};

use super::memory::joined;
use super::{LoadedProgram, Session, stack_top};
use heat::Heat;

pub(super) const ID: &str = "memory-map";

/// The indexes of the controls. The second holds the [`Place::key`] of an area to show alone.
const FRAMES: usize = 0;
const CHOSEN: usize = 1;

/// Where a machine has no banks, the parts in use are shown in whole pages, and those that are
/// near one another together.
const PAGE: u32 = 0x400;
const WIDEST_GAP: u32 = 0x4000;
const MOST_PARTS: usize = 6;

pub(super) fn panel() -> Panel {
    let controls = vec![
        Control::new("Frames of heat", ControlKind::Number(1..=10), 2),
        Control::new("Area", ControlKind::Selection, 0),
    ];
    Panel { id: ID, title: "Memory map", controls, frames_back: 0 }
}

/// A row of the map.
#[derive(Clone)]
struct Place {
    name: String,
    addresses: Range<u32>,
    /// `None` for a section of the program.
    kind: Option<AreaKind>,
}

impl Place {
    fn is_bank(&self) -> bool {
        self.kind == Some(AreaKind::Bank)
    }

    fn takes_memory(&self) -> bool {
        !matches!(self.kind, Some(AreaKind::Bank | AreaKind::Window))
    }

    /// Tells it from the others, even as those come and go. It is never 0.
    fn key(&self) -> u32 {
        self.addresses.start << 8 | self.kind.map_or(1, |kind| 2 + kind as u32)
    }
}

impl Session {
    pub(super) fn memory_map(&mut self, controls: &[u32]) -> Vec<Block> {
        let heat = self.heat(controls[FRAMES]);
        let places = places(self.recording.machine(), &self.program, &heat);
        let chosen = places.iter().find(|place| place.key() == controls[CHOSEN]);

        let mut listed: Vec<_> = places.iter().collect();
        listed.sort_by_key(|it| (it.addresses.start, !it.is_bank(), !it.addresses.end));
        let rows = listed.into_iter().map(|place| {
            let current = chosen.is_some_and(|chosen| chosen.key() == place.key());
            let value = if current { 0 } else { place.key() };
            let link = Some(Link::Set { control: CHOSEN, value });
            Row { current, link, ..row(place, &places, &heat, &self.program) }
        });
        let columns = &["Area", "Start", "Bytes", "Free", "Reads", "Writes", "Run"];
        let mut blocks = vec![
            Block::Legend(chart::LEGEND.into()),
            Block::Table { columns, rows: rows.collect() },
        ];
        let shown =
            places.iter().filter(|it| chosen.map_or(it.is_bank(), |one| std::ptr::eq(one, *it)));
        blocks.extend(shown.map(|it| Block::Image(chart::of(it, &places, &heat, &self.program))));
        blocks
    }
}

/// Of two that overlap, the later is in front.
fn places(machine: &dyn Machine, program: &LoadedProgram, heat: &Heat) -> Vec<Place> {
    let of_machine = |MemoryArea { name, kind, addresses }| Place {
        name: name.into(),
        addresses,
        kind: Some(kind),
    };
    let mut places: Vec<_> = machine.memory_areas().into_iter().map(of_machine).collect();
    let sections = program.info.loaded_sections();
    let last = program.processor().last_address();
    if !places.iter().any(Place::is_bank) {
        let top = stack_top(machine).wrapping_sub(1) & last;
        let own = sections.iter().map(|(_, addresses)| addresses.clone());
        let used = heat.all().iter().map(|(bytes, _)| bytes.clone());
        places.splice(..0, parts_in_use(own.chain(used).chain(Some(top..top + 1)), last));
    }
    for (number, (name, addresses)) in sections.into_iter().enumerate() {
        let name = match name {
            "" if program.info.sections.is_empty() => "Program".into(),
            "" => format!("Section {number}"),
            name => format!("Section {name}"),
        };
        places.push(Place { name, addresses, kind: None });
    }
    places.iter_mut().for_each(|place| place.addresses.end = place.addresses.end.min(last + 1));
    places.retain(|place| !place.addresses.is_empty());
    places
}

fn parts_in_use(used: impl Iterator<Item = Range<u32>>, last: u32) -> Vec<Place> {
    let pages = |it: Range<u32>| it.start / PAGE * PAGE..it.end.min(last).next_multiple_of(PAGE);
    let pages: Vec<_> = used.map(pages).collect();
    let mut gaps = std::iter::successors(Some(WIDEST_GAP), |gap| gap.checked_mul(2));
    let parts =
        gaps.find_map(|gap| Some(joined(pages.clone(), gap)).filter(|it| it.len() <= MOST_PARTS));
    let bank = |addresses| Place { name: "RAM".into(), addresses, kind: Some(AreaKind::Bank) };
    parts.into_iter().flatten().map(bank).collect()
}

fn row(place: &Place, all: &[Place], heat: &Heat, program: &LoadedProgram) -> Row {
    let Place { name, addresses, .. } = place;
    let Range { start, end } = *addresses;
    let inside = |other: &Place| other.addresses.start.max(start)..other.addresses.end.min(end);
    let taken = all.iter().filter(|it| it.takes_memory()).map(inside).filter(|it| !it.is_empty());
    let taken: usize = joined(taken.collect(), 0).iter().map(Range::len).sum();
    let count =
        |count: usize| Cell::from(if count == 0 { String::new() } else { format!("{count:6}") });
    let name = Cell { swatch: Some(chart::colour_of(place.kind)), ..name.as_str().into() };
    let cells = [
        name,
        Cell::linked(format!("${}", program.hex(start)), Link::Memory(start)),
        count(addresses.len()),
        count(addresses.len() - taken),
    ];
    Row {
        help: format!(
            "Up to ${}. Click to show it alone, and again for all.",
            program.hex(end - 1)
        ),
        ..Row::new(cells.into_iter().chain(heat.total(addresses).map(|it| count(it as usize))))
    }
}
