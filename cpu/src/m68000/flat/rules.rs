//! The memory map and the watches.

use std::ops::{Range, RangeInclusive};

use crate::m68000::Direction;

/// What the program may do with a range of addresses. Of two that overlap, the later variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Anything: this lifts the rules listed before it.
    Ram,
    /// Writes are ignored.
    Rom,
    /// A write is a bus error.
    ReadOnly,
    /// Any access in user mode is a bus error.
    Protected,
    /// Any access is a bus error.
    Invalid,
}

/// What becomes of an access, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AccessOutcome {
    Allowed,
    Ignored,
    BusError,
}

#[derive(Default)]
pub struct Rules {
    pub regions: Vec<(RangeInclusive<u32>, Region)>,
    pub watches: Vec<(RangeInclusive<u32>, Direction)>,
}

impl Rules {
    #[inline]
    pub fn outcome(
        &self,
        address: u32,
        direction: Direction,
        is_supervisor: bool,
    ) -> AccessOutcome {
        let regions = self.regions.iter().filter(|(range, _)| range.contains(&address));
        regions.fold(AccessOutcome::Allowed, |outcome, (_, region)| match (region, direction) {
            (Region::Ram, _) => AccessOutcome::Allowed,
            (Region::Rom, Direction::Write) => outcome.max(AccessOutcome::Ignored),
            (Region::ReadOnly, Direction::Write) | (Region::Invalid, _) => AccessOutcome::BusError,
            (Region::Protected, _) if !is_supervisor => AccessOutcome::BusError,
            _ => outcome,
        })
    }

    #[inline]
    pub fn is_watched(&self, address: u32, direction: Direction) -> bool {
        self.watches
            .iter()
            .any(|(range, watched)| *watched == direction && range.contains(&address))
    }

    /// Whether an access needs no attention, in either mode.
    pub fn is_plain(&self, address: u32, direction: Direction) -> bool {
        self.outcome(address, direction, false) == AccessOutcome::Allowed
            && !self.is_watched(address, direction)
    }

    pub fn concern(&self, addresses: &Range<usize>) -> bool {
        let regions = self.regions.iter().map(|(range, _)| range);
        regions.chain(self.watches.iter().map(|(range, _)| range)).any(|range| {
            (*range.start() as usize) < addresses.end && *range.end() as usize >= addresses.start
        })
    }
}
