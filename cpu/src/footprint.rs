//! The addresses that a stretch of a run used, so that a search of the past can leave it out.

use std::ops::{Range, RangeInclusive};

/// It may name addresses that were not used, but misses none that were.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// The bytes that the program wrote, or tried to.
    pub written: Addresses,
    /// Where the program counter stood.
    pub reached: Addresses,
}

impl Footprint {
    pub fn union(&self, other: &Self) -> Self {
        let both = |a: &Addresses, b: &Addresses| a.0.iter().chain(&b.0).cloned().collect();
        Self {
            written: both(&self.written, &other.written),
            reached: both(&self.reached, &other.reached),
        }
    }

    /// The memory that it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.written.0) + size_of_val(&*self.reached.0)
    }
}

/// Ranges that are in order and apart.
#[derive(Clone, Debug, Default)]
pub struct Addresses(Box<[Range<u32>]>);

impl Addresses {
    pub fn overlaps(&self, addresses: &RangeInclusive<u32>) -> bool {
        let next = self.0.partition_point(|range| range.end <= *addresses.start());
        self.0.get(next).is_some_and(|range| range.start <= *addresses.end())
    }
}

impl FromIterator<Range<u32>> for Addresses {
    fn from_iter<T: IntoIterator<Item = Range<u32>>>(ranges: T) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(ranges.into())
    }
}
