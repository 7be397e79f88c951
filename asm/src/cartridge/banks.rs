//! From where statements and labels are stored to the banks in which they lie.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::LaidOut;
use crate::format::crt::WINDOW;
use crate::{Address, Line, MapEntry, MapKind, Segment, SourceMap, Symbol, bank};

#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// In the program's image.
    pub stored_at: u32,
    /// The address for which it is assembled.
    pub runs_at: u32,
}

/// What a dialect tells of its statements and labels beyond the source map.
#[derive(Default)]
pub(crate) struct Storage {
    /// The map's entries for one statement, and a place that has its bytes. One that several banks
    /// hold comes once for each. One with no place only repeats other statements.
    pub statements: Vec<(Range<usize>, Option<Place>)>,
    /// Whether the other entries are in the image at their own addresses, or not in it at all.
    pub stores_the_rest: bool,
    pub labels: Vec<(Line, Place)>,
}

/// A cartridge's bytes, lines and labels at the addresses of [`crate::bank`]. Code that the program
/// copies to RAM keeps the plain address at which it runs.
#[derive(Clone, Debug, Default)]
pub struct Banked {
    pub segments: Vec<Segment>,
    pub map: SourceMap,
    /// By the line and the value of each label.
    labels: FxHashMap<(Line, u32), u32>,
}

impl Banked {
    pub(crate) fn new(laid_out: &LaidOut, storage: Storage, map: &SourceMap) -> Self {
        let entries = map.entries();
        let (mut statements, mut is_told) = (storage.statements, vec![false; entries.len()]);
        statements.iter().for_each(|(range, _)| is_told[range.clone()].fill(true));
        let mut banked = Vec::new();
        for (index, entry) in entries.iter().enumerate().filter(|&(index, _)| !is_told[index]) {
            let place = Place { stored_at: entry.address.offset, runs_at: entry.address.offset };
            match storage.stores_the_rest {
                true => statements.push((index..index + 1, Some(place))),
                false => banked.push(*entry),
            }
        }
        // Of a statement's entries, the last has its own kind.
        let statements = statements.into_iter();
        let statements: Vec<_> = statements
            .filter_map(|(range, place)| Some((entries[range].last()?, place?)))
            .collect();

        let mut windows = laid_out.cartridge.usual_windows();
        for (offset, address) in statements.iter().filter_map(|it| laid_out.in_place(it.1)) {
            windows[offset / WINDOW] = address - address % WINDOW as u32;
        }
        for (entry, place) in statements {
            let at = |address, len, kind| MapEntry {
                address: Address::absolute(address),
                len,
                kind,
                ..*entry
            };
            let in_place = laid_out.in_place(place).map(|(_, address)| address);
            if entry.kind == MapKind::Code {
                banked.push(at(in_place.unwrap_or(place.runs_at), entry.len, MapKind::Code));
            }
            if entry.kind != MapKind::Code || in_place.is_none() {
                for part in laid_out.rom_parts(place.stored_at, entry.len) {
                    let address = windows[part.start / WINDOW] + (part.start % WINDOW) as u32;
                    banked.push(at(address, part.len() as u32, MapKind::Data));
                }
            }
        }

        let mut labels = FxHashMap::default();
        for (line, place) in storage.labels {
            if let Some((_, address)) = laid_out.in_place(place) {
                labels.entry((line, place.runs_at)).or_insert(address);
            }
        }
        let segments = laid_out.cartridge.segments_at(&windows);
        Self { segments, map: map.with_entries(banked), labels }
    }

    /// The banked address of a label that lies in the cartridge's ROM.
    pub fn address_of(&self, label: &Symbol) -> Option<u32> {
        self.labels.get(&(label.definition?.line, label.value)).copied()
    }
}

impl LaidOut {
    /// The parts of the ROM that hold these bytes of the image, none longer than its window.
    fn rom_parts(&self, stored_at: u32, length: u32) -> impl Iterator<Item = Range<usize>> {
        let (start, end) = (stored_at as usize, stored_at as usize + length as usize);
        let first = self.stretches.partition_point(|stretch| stretch.source.end <= start);
        let overlapping =
            self.stretches[first..].iter().take_while(move |it| it.source.start < end);
        overlapping.flat_map(move |stretch| {
            let in_rom = |at: usize| {
                let at = at.clamp(stretch.source.start, stretch.source.end);
                stretch.rom_offset + at - stretch.source.start
            };
            let (from, to) = (in_rom(start), in_rom(end));
            (from / WINDOW..to.div_ceil(WINDOW))
                .map(move |window| from.max(window * WINDOW)..to.min((window + 1) * WINDOW))
        })
    }

    /// If the cartridge shows the place's bytes where they are meant to run, their offset in its
    /// ROM and their banked address.
    fn in_place(&self, Place { stored_at, runs_at }: Place) -> Option<(usize, u32)> {
        let (offset, hardware) =
            (self.rom_parts(stored_at, 1).next()?.start, self.cartridge.hardware);
        let (bank, address) = ((offset / hardware.bank_size()) as u8, u16::try_from(runs_at).ok()?);
        (hardware.rom_offset(bank, address)? == offset)
            .then(|| (offset, bank::banked(bank, address)))
    }
}
