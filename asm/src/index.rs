//! A place in a list, kept so that an `Option` of it is no larger than it is.

use std::num::NonZeroU32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index(NonZeroU32);

impl Index {
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn get(self) -> usize {
        self.0.get() as usize - 1
    }
}
