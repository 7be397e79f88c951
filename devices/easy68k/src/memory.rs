//! The memory map and the exception vectors that a program has set.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use trap15_asm::{MapKind, MemoryKind, Program, SourceMap};
use trap15_cpu::m68000::{Direction, Flat, Region, Vector, VectorSet};
use trap15_machine::{AreaKind, MemoryArea};

use crate::hardware::Addresses;

/// At most one range of each [`MemoryKind`], indexed by it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryMap([Option<RangeInclusive<u32>>; 4]);

impl MemoryMap {
    pub fn of(program: &Program) -> Self {
        let mut map = Self::default();
        for range in &program.memory_map {
            map.0[range.kind as usize] = Some(range.first..=range.last);
        }
        map
    }

    pub fn ranges(&self) -> impl DoubleEndedIterator<Item = (MemoryKind, &RangeInclusive<u32>)> {
        let kinds = MemoryKind::ALL.into_iter().zip(&self.0);
        kinds.filter_map(|(kind, range)| Some((kind, range.as_ref()?)))
    }

    /// See [`trap15_machine::Machine::memory_areas`].
    pub fn areas(&self, hardware: &Addresses) -> Vec<MemoryArea> {
        let area = |name, kind, range: &RangeInclusive<u32>| {
            MemoryArea::new(name, kind, *range.start()..range.end().saturating_add(1))
        };
        let mapped = self.ranges().map(|(kind, range)| match kind {
            MemoryKind::Rom | MemoryKind::Read => area(kind.name(), AreaKind::Rom, range),
            MemoryKind::Protected | MemoryKind::Invalid => {
                area(kind.name(), AreaKind::System, range)
            }
        });
        let devices = ["Digits", "LEDs", "Switches", "Buttons"].into_iter().zip(hardware.ranges());
        let devices = devices.map(|(name, range)| area(name, AreaKind::Chips, &range));
        let vectors = MemoryArea::new("Vectors", AreaKind::System, 0..0x400);
        [vectors].into_iter().chain(mapped).chain(devices).collect()
    }

    pub fn install(&self, flat: &mut Flat, hardware: &Addresses) {
        let region = |kind| match kind {
            MemoryKind::Rom => Region::Rom,
            MemoryKind::Read => Region::ReadOnly,
            MemoryKind::Protected => Region::Protected,
            MemoryKind::Invalid => Region::Invalid,
        };
        let mut regions: Vec<_> =
            self.ranges().map(|(kind, range)| (range.clone(), region(kind))).collect();
        if !regions.is_empty() {
            regions.extend(hardware.ranges().map(|range| (range, Region::Ram)));
        }
        flat.set_regions(&regions);
    }

    /// The strictest rule that an access to these addresses runs into, and the first address to
    /// which it applies.
    pub fn violation(
        &self,
        addresses: &RangeInclusive<u32>,
        direction: Direction,
        is_supervisor: bool,
        hardware: &Addresses,
    ) -> Option<(MemoryKind, u32)> {
        let applies = |kind| match kind {
            MemoryKind::Invalid => true,
            MemoryKind::Protected => !is_supervisor,
            MemoryKind::Read | MemoryKind::Rom => direction == Direction::Write,
        };
        let is_device = |address| hardware.ranges().iter().any(|range| range.contains(&address));
        let mut rules = self.ranges().rev().filter(|(kind, _)| applies(*kind));
        let violation =
            rules.find_map(|(kind, range)| Some((kind, first_shared(range, addresses)?)));
        violation.filter(|_| !addresses.clone().all(is_device))
    }
}

/// The lowest address that is in both ranges.
pub fn first_shared(a: &RangeInclusive<u32>, b: &RangeInclusive<u32>) -> Option<u32> {
    let first = *a.start().max(b.start());
    (first <= *a.end().min(b.end())).then_some(first)
}

/// The vectors that were assembled as the address of code. A program at `ORG 0` that merely covers
/// the table has set none.
pub fn assembled_vectors(program: &Program, map: Option<&SourceMap>, flat: &Flat) -> VectorSet {
    let segment_at = |address: u32| {
        let mut segments = program.segments().iter();
        segments.find(|segment| segment.address <= address && u64::from(address) < segment.end())
    };
    let start = program.start.map_or(0, |start| start.offset);
    let is_set = |place: u32, handler: u32| match map {
        Some(map) => {
            let is_data = map.at(place).is_some_and(|entry| entry.kind == MapKind::Data);
            let entry = map.at(handler).filter(|entry| entry.address.offset == handler);
            is_data && entry.is_some_and(|entry| entry.kind == MapKind::Code)
        }
        // With no source to go by, whatever follows the start in its own segment is taken for code.
        None => {
            let is_table =
                segment_at(place).is_some_and(|it| !(it.address..=place).contains(&start));
            is_table && segment_at(handler).is_some()
        }
    };
    let mut vectors = VectorSet::default();
    for vector in (2..64).map(Vector) {
        if is_set(vector.address(), flat.long(vector.address())) {
            vectors.insert(vector);
        }
    }
    vectors
}
