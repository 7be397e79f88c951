//! From the addresses that a program was linked for to its hunks, and back.

use trap15_asm::Address;

/// It has no sections for a program that runs where it was linked.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// In the order of their addresses.
    sections: Vec<LinkedSection>,
}

#[derive(Clone, Copy, Debug)]
pub struct LinkedSection {
    pub address: u32,
    pub size: u32,
    pub hunk: u16,
}

impl Layout {
    pub fn new(mut sections: Vec<LinkedSection>) -> Self {
        sections.sort_by_key(|section| section.address);
        Self { sections }
    }

    /// An address just past a section belongs to it. Any other outside them, such as a chip's, stays.
    pub fn place(&self, linked: u32) -> Address {
        let count = self.sections.partition_point(|section| section.address <= linked);
        match self.sections[..count].last().filter(|it| linked - it.address <= it.size) {
            Some(it) => Address { section: Some(it.hunk), offset: linked - it.address },
            None => Address::absolute(linked),
        }
    }

    /// The linked address of what lies at `loaded`, given the address of each hunk.
    pub fn linked(&self, loaded: u32, hunks: &[u32]) -> Option<u32> {
        if self.sections.is_empty() {
            return Some(loaded);
        }
        self.sections.iter().find_map(|section| {
            let offset = loaded.wrapping_sub(*hunks.get(usize::from(section.hunk))?);
            (offset < section.size).then(|| section.address.wrapping_add(offset))
        })
    }
}
