//! What a program's source says about each part of its memory.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// One instruction.
    Code,
    /// Given a value by the source.
    Data,
    /// Set aside, with no value.
    Reserved,
}

/// An instruction, or a variable: the data from one label to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub addresses: Range<u32>,
    pub usage: Usage,
    /// The label at its start, for data.
    pub name: Option<Box<str>>,
}

/// A section, or a stretch of a program at fixed addresses, whose end no store should pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub addresses: Range<u32>,
    /// The bytes after it in which a store is suspect. No part lies there.
    pub margin: Range<u32>,
    /// For a sentence, such as "section `data`".
    pub title: String,
}

/// Empty for a program without source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryLayout {
    /// In order of address, without overlaps.
    parts: Vec<Part>,
    pub sections: Vec<Section>,
}

impl MemoryLayout {
    /// Where parts overlap, the one that starts higher wins.
    pub fn new(mut parts: Vec<Part>) -> Self {
        parts.sort_by_key(|part| part.addresses.start);
        let mut next_start = u32::MAX;
        for Part { addresses, .. } in parts.iter_mut().rev() {
            addresses.end = addresses.end.min(std::mem::replace(&mut next_start, addresses.start));
        }
        parts.retain(|part| !part.addresses.is_empty());
        Self { parts, sections: Vec::new() }
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn part_at(&self, address: u32) -> Option<&Part> {
        let count = self.parts.partition_point(|part| part.addresses.start <= address);
        self.parts[..count].last().filter(|part| part.addresses.contains(&address))
    }

    pub fn overlaps(&self, addresses: &Range<u32>) -> bool {
        let count = self.parts.partition_point(|part| part.addresses.start < addresses.end);
        self.parts[..count].last().is_some_and(|part| part.addresses.end > addresses.start)
    }

    pub fn usage_at(&self, address: u32) -> Option<Usage> {
        self.part_at(address).map(|part| part.usage)
    }
}
