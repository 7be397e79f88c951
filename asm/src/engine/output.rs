//! Gathers the bytes of a program and where each came from.

use std::collections::BTreeMap;

use super::limits::check_output_size;
use super::problem::Result;
use crate::cartridge::{Storage, is_crt_file};
use crate::{Address, Contents, MapEntry, Program, Section, Segment};

#[derive(Default)]
pub struct Output {
    /// Everything but the contents, for the dialect to fill in.
    pub program: Program,
    /// If there are any, the program is relocatable.
    pub sections: Vec<Section>,
    /// The source has said that it means to overwrite earlier bytes.
    pub overlap_intended: bool,
    pub first_instruction: Option<Address>,
    /// Set by a dialect whose programs can be cartridges.
    pub storage: Option<Storage>,
    segments: Vec<Segment>,
    /// The start and end of the memory that all but the last segment cover, merged.
    covered: BTreeMap<u64, u64>,
    /// The lowest covered address at or after the end of the last segment.
    next_covered: u64,
    entries: Vec<MapEntry>,
    size: u64,
}

impl Output {
    /// Keeps the map's memory, which is dearer to get afresh than to fill.
    pub(super) fn restart(&mut self) {
        self.entries.clear();
        *self = Self { entries: std::mem::take(&mut self.entries), ..Self::default() };
    }

    /// Stores bytes. If they are the first of their segment to land on earlier ones, gives the
    /// address at which that happens.
    #[inline]
    pub(super) fn store(&mut self, address: Address, bytes: &[u8]) -> Result<Option<u32>> {
        self.size += bytes.len() as u64;
        check_output_size(self.size)?;
        if let Some(section) = address.section {
            let stored = &mut self.sections[usize::from(section)].bytes;
            let offset = address.offset as usize;
            if offset != stored.len() {
                self.size += offset.saturating_sub(stored.len()) as u64;
                check_output_size(self.size)?;
                stored.resize(stored.len().max(offset + bytes.len()), 0);
                stored[offset..][..bytes.len()].copy_from_slice(bytes);
            } else {
                stored.extend_from_slice(bytes);
            }
            return Ok(None);
        }
        let start = u64::from(address.offset);
        match self.segments.last_mut() {
            Some(last) if last.end() == start => last.bytes.extend_from_slice(bytes),
            _ => self.begin_segment(address.offset, bytes),
        }
        let overlaps = start + bytes.len() as u64 > self.next_covered && !self.overlap_intended;
        Ok(overlaps.then(|| std::mem::replace(&mut self.next_covered, u64::MAX) as u32))
    }

    #[cold]
    fn begin_segment(&mut self, address: u32, bytes: &[u8]) {
        if let Some(last) = self.segments.last() {
            let (mut start, mut end) = (u64::from(last.address), last.end());
            while let Some((&other_start, &other_end)) =
                self.covered.range(..=end).next_back().filter(|&(_, &other_end)| other_end >= start)
            {
                self.covered.remove(&other_start);
                (start, end) = (start.min(other_start), end.max(other_end));
            }
            self.covered.insert(start, end);
        }
        let start = u64::from(address);
        self.next_covered = match self.covered.range(..=start).next_back() {
            Some((_, &end)) if end > start => start,
            _ => self.covered.range(start..).next().map_or(u64::MAX, |(&next, _)| next),
        };
        self.segments.push(Segment { address, bytes: bytes.to_vec() });
    }

    /// Whether the bytes so far begin as a CRT file does.
    pub fn is_crt_file(&self) -> bool {
        is_crt_file(&self.segments[..self.segments.len().min(1)])
    }

    /// How many entries the source map has so far.
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn map(&mut self, entry: MapEntry) {
        self.entries.push(entry);
    }

    pub(super) fn finish(self) -> (Program, Vec<MapEntry>) {
        let contents = if self.sections.is_empty() {
            Contents::Absolute(self.segments)
        } else {
            Contents::Relocatable(self.sections)
        };
        (Program { contents, ..self.program }, self.entries)
    }
}
