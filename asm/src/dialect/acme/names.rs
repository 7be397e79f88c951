//! The names in all files, numbered so that a pass compares no text.

use std::num::NonZeroU32;

use crate::engine;

/// Where a name can be seen, which its first character decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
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
    /// The low bits hold the name's reach, which keeps the tree small.
    const REACH_BITS: u32 = 3;

    pub fn index(self) -> usize {
        (self.0.get() >> Self::REACH_BITS) as usize
    }

    pub fn reach(self) -> Reach {
        match self.0.get() & ((1 << Self::REACH_BITS) - 1) {
            1 => Reach::Global,
            2 => Reach::Zone,
            3 => Reach::Cheap,
            4 => Reach::Backward,
            _ => Reach::Forward,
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
        let reach = match text.as_bytes().first() {
            Some(b'.') => Reach::Zone,
            Some(b'@') => Reach::Cheap,
            Some(b'-') => Reach::Backward,
            Some(b'+') => Reach::Forward,
            _ => Reach::Global,
        };
        let bits = self.0.intern(0, text) << NameId::REACH_BITS | reach as u32;
        NameId(NonZeroU32::new(bits).expect("no reach is 0"))
    }

    pub fn text(&self, id: NameId) -> &str {
        self.0.text(self.0.first_spelling(id.index() as u32))
    }
}
