//! An Amiga program that unpacks itself.
//!
//! The first hunk calls the last, which has the unpacker and the streams. Between them lies an
//! empty hunk for each of the program's own, in the same kind of memory. The last hunk frees itself
//! before the program starts.

use trap15_asm::format::hunk::Executable;
use trap15_asm::{Dialect, Relocation, Section, SectionKind};

use crate::{Error, assemble_stub, zx0};

/// In a list of distances, this moves on by the even number below it and relocates nothing.
const SKIP: u16 = 0xFFFF;

pub fn crunch_executable(executable: &Executable) -> Result<Vec<Section>, Error> {
    let sections = &executable.sections;
    let is_odd = |section: &Section| section.relocations.iter().any(|it| it.offset % 2 == 1);
    if executable.has_relative_relocations() || sections.iter().any(is_odd) {
        return Err(Error::UnusualRelocations);
    }
    let last = u16::try_from(sections.len() + 1).map_err(|_| Error::TooManyHunks)?;
    let source = include_str!("executable.s");
    let stub = assemble_stub(Dialect::Devpac, source, &[("HUNKS", sections.len())], &[]);
    let [mut start, mut unpacker] = [0, 1].map(|index| stub.sections()[index].clone());
    start.relocations[0].target = last;

    let mut hunks = vec![start];
    let mut streams = Vec::new();
    for (section, target) in sections.iter().zip(1..) {
        let is_empty = section.bytes.is_empty() && section.relocations.is_empty();
        let contents = if is_empty { Vec::new() } else { with_relocations(section) };
        streams.extend(zx0::pack(&contents).bytes);
        unpacker.relocations.push(Relocation { offset: unpacker.bytes.len() as u32, target });
        let entry = [0, if is_empty { 0 } else { section.size }];
        unpacker.bytes.extend(entry.into_iter().flat_map(u32::to_be_bytes));
        let (memory, size) = (section.memory, section.size.max(contents.len() as u32));
        hunks.push(Section { kind: SectionKind::Bss, memory, size, ..Section::default() });
    }
    unpacker.bytes.extend(streams);
    unpacker.size = unpacker.bytes.len() as u32;
    hunks.push(unpacker);
    Ok(hunks)
}

/// The section's bytes, followed by its relocations as `executable.s` reads them.
fn with_relocations(section: &Section) -> Vec<u8> {
    let mut relocations = section.relocations.clone();
    relocations.sort_by_key(|it| (it.target, it.offset));
    let mut words = Vec::new();
    // A place that is listed twice begins a new group, since a distance of 0 ends one.
    for group in relocations.chunk_by(|a, b| a.target == b.target && a.offset != b.offset) {
        words.push(group[0].target + 1);
        // Places count from two bytes before the hunk, for the same reason.
        let mut reached = 0;
        for place in group.iter().map(|it| it.offset + 2) {
            while place - reached >= SKIP.into() {
                words.push(SKIP);
                reached += u32::from(SKIP - 1);
            }
            words.push((place - reached) as u16);
            reached = place;
        }
        words.push(0);
    }
    words.push(0);
    let mut bytes = section.bytes.clone();
    bytes.resize(section.size as usize, 0);
    bytes.extend(words.into_iter().flat_map(u16::to_be_bytes));
    bytes
}
