//! Where a program's bytes go, and how much memory it leaves.

use std::fmt;

use trap15_asm::{
    Address, Assembly, MapEntry, MapKind, MemoryType, Section, SectionKind, Span, Symbol,
    SymbolKind,
};
use trap15_machine::{MemoryPool, Processor};
use trap15_project::Build;

#[derive(Clone, Debug)]
pub struct SizeMap {
    pub areas: Vec<MapArea>,
    /// What the machine's loader has left once the program is in, or why it cannot be loaded.
    pub pools: Result<Vec<MemoryPool>, String>,
    processor: Processor,
}

/// A section, or bytes that follow one another at fixed addresses.
#[derive(Clone, Debug)]
pub struct MapArea {
    pub title: String,
    pub size: u32,
    /// The unused bytes between the area before and this one.
    pub gap: u32,
    pub items: Vec<MapItem>,
}

/// The bytes from one global label to the next.
#[derive(Clone, Debug)]
pub struct MapItem {
    pub name: String,
    /// Within a section, the offset into it.
    pub address: u32,
    pub size: u32,
    /// That of its first statement.
    pub kind: MapKind,
    pub definition: Option<Span>,
}

impl MapItem {
    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            MapKind::Code => "code",
            MapKind::Data => "data",
            MapKind::Reserved => "space",
        }
    }
}

impl SizeMap {
    /// The build must have its symbols and source map.
    pub fn of(build: &Build) -> Self {
        let (assembly, processor) = (&*build.assembly, build.project.target.processor());
        let is_global = |it: &&Symbol| it.kind == SymbolKind::Label && !it.is_local();
        let mut labels: Vec<_> = assembly.symbols.iter().filter(is_global).collect();
        labels.sort_by_key(|label| (label.address(), label.definition.map(|span| span.line)));
        let area = |title, start, size, gap| MapArea {
            title,
            size,
            gap,
            items: items(assembly, &labels, start, size),
        };
        let sections = assembly.program.sections().iter().zip(0..).map(|(section, index)| {
            area(
                section_title(section),
                Address { section: Some(index), offset: 0 },
                section.size,
                0,
            )
        });
        let mut areas: Vec<_> = sections.collect();
        let (digits, mut previous_end) = (processor.address_digits(), None);
        for (start, end) in fixed_ranges(assembly) {
            let title = format!("${start:0digits$X}-${:0digits$X}", end - 1);
            let gap = start - previous_end.replace(end).unwrap_or(start);
            let address = Address::absolute(start as u32);
            areas.push(area(title, address, (end - start) as u32, gap as u32));
        }
        let pools = build.boot().map(|machine| machine.memory_pools());
        Self { areas, pools: pools.map_err(|error| format!("{error:#}")), processor }
    }

    pub fn total(&self) -> u64 {
        self.areas.iter().map(|area| u64::from(area.size)).sum()
    }

    pub fn hex(&self, item: &MapItem) -> String {
        format!("${:01$X}", item.address, self.processor.address_digits())
    }
}

fn section_title(Section { name, kind, memory, .. }: &Section) -> String {
    let kind = match kind {
        SectionKind::Code => "code",
        SectionKind::Data => "data",
        SectionKind::Bss => "BSS",
    };
    let memory = match memory {
        MemoryType::Any => "any memory",
        MemoryType::Chip => "chip RAM",
        MemoryType::Fast => "fast RAM",
    };
    format!("{name} ({kind} in {memory})").trim_start().to_owned()
}

/// The stretches of memory that are filled or reserved, in order, joined where they touch.
fn fixed_ranges(assembly: &Assembly) -> Vec<(u64, u64)> {
    let is_reserved = |it: &&MapEntry| it.kind == MapKind::Reserved && it.address.section.is_none();
    let reserved = assembly.map.entries().iter().filter(is_reserved);
    let filled = assembly.program.segments().iter().filter(|segment| !segment.bytes.is_empty());
    let mut ranges: Vec<_> = reserved
        .map(|it| (it.address.offset.into(), u64::from(it.address.offset) + u64::from(it.len)))
        .chain(filled.map(|segment| (segment.address.into(), segment.end())))
        .collect();
    ranges.sort_unstable();
    ranges.dedup_by(|next: &mut (u64, u64), joined| {
        // One byte between two statements is their alignment.
        let touches = next.0 <= joined.1 + 1;
        joined.1 = if touches { joined.1.max(next.1) } else { joined.1 };
        touches
    });
    ranges
}

/// Divides `size` bytes at `start` among the sorted `labels`. Of several at one place, the last counts.
fn items(assembly: &Assembly, labels: &[&Symbol], start: Address, size: u32) -> Vec<MapItem> {
    let end = Address { offset: start.offset.saturating_add(size), ..start };
    let first = labels.partition_point(|label| label.address() < start);
    let inside = labels[first..].iter().take_while(|label| label.address() < end);
    let mut marks = vec![(start.offset, None)];
    marks.extend(inside.map(|label| (label.value, Some(*label))));
    marks.push((end.offset, None));
    let item = |(&(address, label), &(next, _)): (&(u32, Option<&Symbol>), &(u32, _))| {
        let statement = assembly.map.find(Address { offset: address, ..start });
        MapItem {
            name: label.map_or("(no label)", |label| &label.name).to_owned(),
            address,
            size: next - address,
            kind: statement.map_or(MapKind::Data, |entry| entry.kind),
            definition: label.and_then(|label| label.definition),
        }
    };
    marks.iter().zip(&marks[1..]).map(item).filter(|item| item.size > 0).collect()
}

impl fmt::Display for SizeMap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for area in &self.areas {
            if area.gap > 0 {
                writeln!(out, "{} bytes unused\n", area.gap)?;
            }
            writeln!(out, "{}: {} bytes", area.title, area.size)?;
            for item in &area.items {
                let MapItem { size, name, .. } = item;
                writeln!(out, "  {} {size:8}  {:5}  {name}", self.hex(item), item.kind_name())?;
            }
            writeln!(out)?;
        }
        writeln!(out, "{} bytes in all", self.total())?;
        match &self.pools {
            Ok(pools) => pools.iter().try_for_each(|MemoryPool { name, size, free }| {
                writeln!(out, "{name}: {free} of {size} bytes left")
            }),
            Err(why) => writeln!(out, "It does not load: {why}"),
        }
    }
}
