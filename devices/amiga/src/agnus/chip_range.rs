//! What a chip that is run late may touch.

use std::ops::Range;

/// A stretch of places in chip RAM. The default is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChipRange {
    start: usize,
    length: usize,
}

impl ChipRange {
    pub const EVERYTHING: Self = Self { start: 0, length: usize::MAX };

    pub fn new(places: Range<usize>) -> Self {
        Self { start: places.start, length: places.len() }
    }

    #[inline]
    pub fn contains(self, place: usize) -> bool {
        place.wrapping_sub(self.start) < self.length
    }
}
