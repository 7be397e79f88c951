//! The names in all files, numbered so that a pass compares no text.

use std::num::NonZeroU32;

use crate::engine;

/// Where a name can be seen, which its first character decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Global = 1,
    /// `.name`: one zone or macro call.
    Zone,
    /// `@name`: from one global label to the next.
    Cheap,
    /// `-`, `--`: the latest definition in the zone.
    Backward,
    /// `+`, `++`: the next definition in the zone.
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameId(NonZeroU32);

impl NameId {
    /// The low bits hold the name's visibility, which keeps the tree small.
    const VISIBILITY_BITS: u32 = 3;

    pub fn index(self) -> usize {
        (self.0.get() >> Self::VISIBILITY_BITS) as usize
    }

    pub fn visibility(self) -> Visibility {
        match self.0.get() & ((1 << Self::VISIBILITY_BITS) - 1) {
            1 => Visibility::Global,
            2 => Visibility::Zone,
            3 => Visibility::Cheap,
            4 => Visibility::Backward,
            _ => Visibility::Forward,
        }
    }
}

#[derive(Default)]
pub struct Names(engine::Names<false>);

impl Names {
    pub fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    pub fn intern(&mut self, text: &str) -> NameId {
        let visibility = match text.as_bytes().first() {
            Some(b'.') => Visibility::Zone,
            Some(b'@') => Visibility::Cheap,
            Some(b'-') => Visibility::Backward,
            Some(b'+') => Visibility::Forward,
            _ => Visibility::Global,
        };
        let bits = self.0.intern(0, text) << NameId::VISIBILITY_BITS | visibility as u32;
        NameId(NonZeroU32::new(bits).expect("no visibility is 0"))
    }

    pub fn text(&self, id: NameId) -> &str {
        self.0.text(self.0.first_spelling(id.index() as u32))
    }
}
