//! The map of who used each slot of the chip bus, and for what.

use trap15_machine::{
    Access, Area, Axis, BeamPosition, Block, CHART_BACKGROUND, Cell, Image, Link, Notation, Region,
    Row, rgb,
};

use super::LINE_AXIS;
use crate::agnus::beam::SHORT_LINE;
use crate::agnus::blitter::{CHANNELS, D};
use crate::board::Board;
use crate::custom::OFFSET_MASK;
use crate::manual;
use crate::memory::CUSTOM_START;
use crate::trace::{RegisterWrite, TracedLine, TracedSlot, Transfer};

/// In the order of [`owner_of`].
const OWNERS: [(u32, &str); 9] = [
    (CHART_BACKGROUND, "Free"),
    (rgb(0x58, 0x5A, 0x64), "Refresh"),
    (rgb(0xF0, 0xF0, 0xF0), "Disk"),
    (rgb(0xF0, 0x50, 0x50), "Audio"),
    (rgb(0xE0, 0x70, 0xE0), "Sprites"),
    (rgb(0x40, 0x70, 0xE8), "Bitplanes"),
    (rgb(0xF0, 0xD0, 0x30), "Copper"),
    (rgb(0x30, 0xC8, 0x90), "Blitter"),
    (rgb(0xA8, 0x68, 0x38), "Processor"),
];

fn owner_of(slot: &TracedSlot) -> usize {
    match slot.transfer {
        Transfer::Nothing => 0,
        Transfer::Refresh => 1,
        Transfer::Disk { .. } => 2,
        Transfer::Audio { .. } => 3,
        Transfer::Sprite { .. } => 4,
        Transfer::Plane { .. } => 5,
        Transfer::Copper { .. } => 6,
        Transfer::Blitter { .. } => 7,
        Transfer::Processor { .. } => 8,
    }
}

fn counts(lines: &[TracedLine]) -> [usize; OWNERS.len()] {
    let mut counts = [0; OWNERS.len()];
    lines.iter().flat_map(|line| &line.slots).for_each(|slot| counts[owner_of(slot)] += 1);
    counts
}

pub fn content(board: &Board, _: &[u32]) -> Vec<Block> {
    let (Some(trace), chips) = (&board.hooks.trace, &board.chips) else { return Vec::new() };
    let lines = trace.lines.clone();
    let totals = counts(&lines);
    let all = totals.iter().sum::<usize>() as f64;
    let rows = OWNERS.into_iter().zip(totals).map(|((colour, name), count)| {
        let owner = Cell { swatch: Some(colour), ..name.into() };
        let share = format!("{:4.1}%", 100.0 * count as f64 / all);
        Row::new([owner, format!("{count:5}").into(), share.into()])
    });

    let colour = |x: u32, y: u32| OWNERS[owner_of(&lines[y as usize].slots[x as usize])].0;
    let mut map = Image::from_fn(SHORT_LINE.into(), lines.len() as u32, colour)
        .into_chart(Axis::new("clock", Notation::Hex(2)), LINE_AXIS);
    map.beam = Some([chips.beam.column(chips.now).into(), chips.beam.line.into()]);
    let writes: Vec<RegisterWrite> = trace.writes(chips).copied().collect();
    let to_ticks = trace.clock_to_ticks();
    let map = map.with_regions(move |x, y| {
        let slot = lines[y as usize].slots[x as usize];
        let write = writes.binary_search_by_key(&slot.clock, |write| write.clock).ok();
        let mut region = describe(slot.transfer, write.map(|index| &writes[index]));
        let used = OWNERS.iter().zip(counts(&lines[y as usize..][..1])).filter(|it| it.1 > 0);
        let used: Vec<_> = used.map(|((_, name), count)| format!("{name} {count}")).collect();
        let (line, used) = (LINE_AXIS.notation.format(y as i32), used.join(", "));
        region.help = format!("Line {line}, clock ${x:02X}\n{}\nIn this line: {used}", region.help);
        region.links.push(Link::Beam(BeamPosition { line: y as u16, column: x as u16 }));
        region.links.extend((slot.clock != 0).then(|| Link::Moment(to_ticks(slot.clock))));
        Some(Region { area: Area::new(x, y, 1, 1), ..region })
    });
    vec![
        Block::Image(map),
        Block::Table { columns: &["Owner", "Slots", "Share"], rows: rows.collect() },
    ]
}

fn describe(transfer: Transfer, write: Option<&RegisterWrite>) -> Region {
    let region = |caption: &str, help: String, links: &[Link]| Region {
        caption: caption.into(),
        ..Region::new(Area::default(), help, links.to_vec())
    };
    let fetch = |caption: String, chip: String, address: u32| {
        region(&caption, format!("{chip} reads ${address:06X}"), &[Link::Memory(address)])
    };
    let verb = |access| if access == Access::Read { "reads" } else { "writes" };
    let written =
        write.map(|it| format!("writes ${:04X} to {}", it.value, manual::name_of(it.offset)));
    match transfer {
        Transfer::Nothing => region("", "Free".into(), &[]),
        Transfer::Refresh => region("REF", "Memory refresh".into(), &[]),
        Transfer::Disk { address, access } => {
            let help = format!("The disk {} ${address:06X}", verb(access));
            region("DSK", help, &[Link::Memory(address)])
        }
        Transfer::Audio { voice, address } => {
            fetch(format!("AU{voice}"), format!("Voice {voice}"), address)
        }
        Transfer::Sprite { sprite, address } => {
            fetch(format!("SP{sprite}"), format!("Sprite {sprite}"), address)
        }
        Transfer::Plane { plane, address } => {
            fetch(format!("BP{}", plane + 1), format!("Plane {}", plane + 1), address)
        }
        Transfer::Copper { instruction } => {
            let caption = write.map_or("COP".into(), |write| format!("{:03X}", write.offset));
            let deed = written.unwrap_or_else(|| "fetches".into());
            let help = format!("The copper, at ${instruction:06X}, {deed}");
            region(&caption, help, &[Link::Coprocessor(instruction)])
        }
        Transfer::Blitter { channel: None, starter } => {
            let help = format!("The blit started at ${starter:06X} holds the bus");
            region("BLT", help, &[Link::Code(starter)])
        }
        Transfer::Blitter { channel: Some((channel, address)), starter } => {
            let channel = usize::from(channel);
            let name = CHANNELS.iter().find(|it| it.0 == channel).map_or(' ', |it| it.1);
            let verb = verb(if channel == D { Access::Write } else { Access::Read });
            let help = format!(
                "Channel {name} of the blit started at ${starter:06X} {verb} ${address:06X}"
            );
            region(&name.to_string(), help, &[Link::Code(starter), Link::Memory(address)])
        }
        Transfer::Processor { pc, address, access: None } => {
            let help = format!("The processor, at ${pc:06X}, fetches code from ${address:06X}");
            region("op", help, &[Link::Code(pc)])
        }
        Transfer::Processor { pc, address, access: Some(access) } => {
            let place = match address & !u32::from(OFFSET_MASK | 1) {
                CUSTOM_START => manual::name_of(address as u16 & OFFSET_MASK),
                _ => format!("${address:06X}"),
            };
            let deed = written.unwrap_or_else(|| format!("{} {place}", verb(access)));
            let caption = if access == Access::Read { "rd" } else { "wr" };
            let help = format!("The processor, at ${pc:06X}, {deed}");
            region(caption, help, &[Link::Code(pc), Link::Memory(address)])
        }
    }
}
