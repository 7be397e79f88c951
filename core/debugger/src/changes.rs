//! How two builds of a program differ, where one can be patched into the other.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use trap15_asm::format::crt::{Cartridge, Hardware, Mode};
use trap15_asm::format::d64;
use trap15_asm::{Address, MapEntry, MapKind, Segment};
use trap15_machine::{Machine, Stop};
use trap15_project::Format;

use super::memory::read_bytes;
use super::{DebugInfo, DebugSymbolKind, LoadedProgram};

/// A statement's changes are watched as about this many ranges at most.
const MAX_WATCHED_RANGES: usize = 256;
/// Data of this size, such as a background, is judged in [`PIECES`]. A game may copy all of it at
/// start-up and then read only what lies under its bobs, so that a patch would hardly show.
const LARGE_DATA: u32 = 16 << 10;
const PIECES: u32 = 32;

/// The bytes that differ within one statement, or within one piece of a large one.
pub(super) struct Change {
    most_ranges: usize,
    /// The address of an instruction; `None` for data.
    pub instruction: Option<u32>,
    pub runs: Vec<Segment>,
    /// The old build's bytes around each run, wide enough to hold any number that it is part of.
    surroundings: Vec<Segment>,
}

impl Change {
    pub fn watched_ranges(&self) -> impl Iterator<Item = RangeInclusive<u32>> {
        let together = self.runs.len().div_ceil(self.most_ranges).max(1);
        self.runs
            .chunks(together)
            .map(|runs| runs[0].address..=(runs[runs.len() - 1].end() - 1) as u32)
    }

    /// Whether the program has stored something else there, as in a variable.
    pub fn is_overwritten(&self, machine: &mut dyn Machine) -> bool {
        self.surroundings
            .iter()
            .any(|old| read_bytes(machine, old.address, old.bytes.len()) != old.bytes)
    }

    pub fn is_used_by(&self, stop: &Stop, pc: u32) -> bool {
        self.instruction == Some(pc)
            || matches!(stop, Stop::Watch { address, .. }
                if self.watched_ranges().any(|range| range.contains(address)))
    }
}

/// What the program may load of the files that its source makes: the further files on its disk, and
/// those beside it. Copies of the program itself are left out, since a patch covers those bytes.
fn loaded_parts(program: &LoadedProgram) -> Vec<Vec<u8>> {
    let build = &program.build;
    let mut parts: Vec<_> = match &build.program().disk {
        Some(image) => files_on(image).unwrap_or_default(),
        None => build.program_parts().into_values().map(<[u8]>::to_vec).collect(),
    };
    if !parts.is_empty() {
        let own = build.export(Format::Prg).ok();
        parts.retain(|part| Some(part) != own.as_ref());
    }
    parts
}

fn cartridge_kind(program: &LoadedProgram) -> Option<(Hardware, Mode, usize)> {
    let cartridge = Cartridge::read(program.build.program().cartridge.as_ref()?).ok()?;
    Some((cartridge.hardware, cartridge.mode, cartridge.banks()))
}

fn files_on(image: &[u8]) -> Option<Vec<Vec<u8>>> {
    let disk = d64::Disk::open(image.to_vec()).ok()?;
    Some(disk.entries().ok()?.iter().filter_map(|entry| disk.read(entry).ok()).collect())
}

/// How the bytes differ, if labels, statement boundaries and all else are the same.
pub(super) fn changes(old: &LoadedProgram, new: &LoadedProgram) -> Option<Vec<Change>> {
    let (before, after) = (old.image(), new.image());
    let extents =
        |segments: &[Segment]| segments.iter().map(|s| (s.address, s.end())).collect::<Vec<_>>();
    let is_comparable = old.build.file == new.build.file
        && old.build.data == new.build.data
        && old.build.media == new.build.media
        && loaded_parts(old) == loaded_parts(new)
        && cartridge_kind(old) == cartridge_kind(new)
        && before.sections() == after.sections()
        && (before.start, &before.memory_map) == (after.start, &after.memory_map)
        && before.simulator == after.simulator
        && extents(before.segments()) == extents(after.segments())
        && boundaries(&old.info).eq(boundaries(&new.info))
        && labels(&old.info).eq(labels(&new.info));
    if !is_comparable {
        return None;
    }
    let mut changes: Vec<Change> = Vec::new();
    let (mut statement, mut piece): (Option<&MapEntry>, _) = (None, 0..0);
    for (old_segment, segment) in before.segments().iter().zip(after.segments()) {
        let bytes = (segment.address..).zip(old_segment.bytes.iter().zip(&segment.bytes));
        for (address, (_, &byte)) in bytes.filter(|(_, (old, new))| old != new) {
            if statement
                .is_none_or(|entry| !piece.contains(&address.wrapping_sub(entry.address.offset)))
            {
                // Bytes that run elsewhere than they load have no statement here, and no patch
                // would reach their copy.
                let entry = statement.insert(new.entry_at(address)?);
                let instruction = (entry.kind == MapKind::Code).then_some(entry.address.offset);
                let pieces = if entry.len >= LARGE_DATA { PIECES } else { 1 };
                let length = entry.len.div_ceil(pieces);
                let start = address.wrapping_sub(entry.address.offset) / length * length;
                piece = start..entry.len.min(start + length);
                let most_ranges = MAX_WATCHED_RANGES / pieces as usize;
                changes.push(Change {
                    most_ranges,
                    instruction,
                    runs: Vec::new(),
                    surroundings: Vec::new(),
                });
            }
            let Change { runs, surroundings, .. } = changes.last_mut()?;
            if surroundings.last().is_none_or(|last| last.end() <= u64::from(address)) {
                let entry = statement?;
                let start = address - address.wrapping_sub(entry.address.offset) % 4;
                let length = entry.len.wrapping_sub(start.wrapping_sub(entry.address.offset)).min(4)
                    as usize;
                let old = old_segment.bytes.get(start.checked_sub(segment.address)? as usize..)?;
                surroundings.push(Segment { address: start, bytes: old.get(..length)?.to_vec() });
            }
            match runs.last_mut() {
                Some(run) if run.end() == u64::from(address) => run.bytes.push(byte),
                _ => runs.push(Segment { address, bytes: vec![byte] }),
            }
        }
    }
    Some(changes)
}

fn boundaries(info: &DebugInfo) -> impl Iterator<Item = (Address, u32, MapKind)> {
    info.lines.entries().iter().map(|entry| (entry.address, entry.len, entry.kind))
}

fn labels(info: &DebugInfo) -> impl Iterator<Item = Address> {
    let labels = info.symbols.all().iter().filter(|symbol| symbol.kind == DebugSymbolKind::Label);
    labels
        .map(|label| Address { section: label.section, offset: label.value })
        .collect::<BTreeSet<_>>()
        .into_iter()
}
