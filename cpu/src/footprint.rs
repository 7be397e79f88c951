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

/// Gathers a [`Footprint`] in an address space of 24 bits, for a machine that sees every access.
#[derive(Default)]
pub struct FootprintTracker {
    pub written: AddressBits,
    pub reached: AddressBits,
}

impl FootprintTracker {
    /// Gives what has been gathered, and begins again.
    pub fn take(&mut self) -> Footprint {
        Footprint { written: self.written.take(), reached: self.reached.take() }
    }
}

const PAGES: usize = 1 << 12;
const WORDS_PER_PAGE: usize = 1 << 6;

/// A bit for each address.
pub struct AddressBits {
    words: Box<[u64; PAGES * WORDS_PER_PAGE]>,
    is_page_used: [bool; PAGES],
}

impl Default for AddressBits {
    fn default() -> Self {
        let words = vec![0; PAGES * WORDS_PER_PAGE].try_into().expect("it has that length");
        Self { words, is_page_used: [false; PAGES] }
    }
}

impl AddressBits {
    /// Adds a byte, or the two of a word at an even address.
    #[inline]
    pub fn insert(&mut self, address: u32, size: u32) {
        let word = (address / u64::BITS) as usize % self.words.len();
        self.words[word] |= ((1 << size) - 1) << (address % u64::BITS);
        self.is_page_used[word / WORDS_PER_PAGE] = true;
    }

    fn take(&mut self) -> Addresses {
        let mut ranges = Vec::new();
        for page in (0..PAGES).filter(|&page| std::mem::take(&mut self.is_page_used[page])) {
            for index in page * WORDS_PER_PAGE..(page + 1) * WORDS_PER_PAGE {
                let (mut bits, base) =
                    (std::mem::take(&mut self.words[index]), index as u32 * u64::BITS);
                while bits != 0 {
                    let start = bits.trailing_zeros();
                    let end = start + (bits >> start).trailing_ones();
                    ranges.push(base + start..base + end);
                    bits &= u64::MAX.unbounded_shl(end);
                }
            }
        }
        ranges.into_iter().collect()
    }
}
