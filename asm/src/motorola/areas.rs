//! Sections and their location counters.

use super::value::Value;
use crate::engine::{Problem, Result};
use crate::{Layout, MemoryType, SectionKind};

const AREAS: usize = 4096;

/// A section while it is being assembled.
#[derive(Clone, Debug, Default)]
pub struct Area {
    pub name: String,
    pub kind: SectionKind,
    pub memory: MemoryType,
    /// In an absolute program it comes after the area before it, and not at address 0.
    pub follows: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Counter {
    start: u32,
    position: u32,
    /// Set by `ORG`, so the position does not depend on the start.
    pinned: bool,
}

pub struct Areas {
    pub(super) list: Vec<Area>,
    counters: Vec<Counter>,
    current: u16,
    layout: Layout,
    /// What to add to the position for code that is copied elsewhere before it runs.
    displacement: Option<u32>,
    /// Under `OFFSET`, the counter. Nothing is output.
    pub offset: Option<u32>,
}

impl Areas {
    pub(super) fn new(layout: Layout, first: Area) -> Self {
        Self {
            list: vec![first],
            counters: vec![Counter::default()],
            current: 0,
            layout,
            displacement: None,
            offset: None,
        }
    }

    pub fn is_relocatable(&self) -> bool {
        self.layout == Layout::Relocatable
    }

    pub fn current(&self) -> u16 {
        self.current
    }

    pub fn area(&self) -> &Area {
        &self.list[usize::from(self.current)]
    }

    /// Where the next byte is stored: an address, or an offset into the section.
    pub fn position(&self) -> u32 {
        self.counters[usize::from(self.current)].position
    }

    /// The value of `*`.
    pub fn pc(&self) -> Value {
        match (self.offset, self.displacement) {
            (Some(offset), _) => Value::plain(offset as i32),
            (None, Some(displacement)) => {
                Value::label(self.position().wrapping_add(displacement), self.current, false)
            }
            (None, None) => Value::label(self.position(), self.current, self.is_relocatable()),
        }
    }

    /// The area with this name and kind, which is added if it is new.
    pub fn find_or_add(&mut self, area: Area) -> Result<u16> {
        if let Some(index) =
            self.list.iter().position(|known| known.kind == area.kind && known.name == area.name)
        {
            if area.memory != MemoryType::Any {
                self.list[index].memory = area.memory;
            }
            return Ok(index as u16);
        }
        if self.list.len() == AREAS {
            return Err(Problem::fatal(format!(
                "there are more sections than the limit of {AREAS}"
            )));
        }
        let start = self.start_after(self.counters.last().map_or(0, |last| last.position), &area);
        self.list.push(area);
        self.counters.push(Counter { start, position: start, pinned: false });
        Ok(self.list.len() as u16 - 1)
    }

    pub(super) fn switch(&mut self, area: u16) {
        (self.current, self.displacement, self.offset) = (area, None, None);
    }

    /// `ORG`. Inside a relocatable section it changes only where the code expects to run.
    pub(super) fn set_origin(&mut self, address: u32) {
        self.offset = None;
        if self.is_relocatable() {
            self.displacement = Some(address.wrapping_sub(self.position()));
        } else {
            let counter = &mut self.counters[usize::from(self.current)];
            (counter.position, counter.pinned) = (address, true);
        }
    }

    pub(super) fn advance(&mut self, len: u32) {
        let position =
            self.offset.as_mut().unwrap_or(&mut self.counters[usize::from(self.current)].position);
        *position = position.wrapping_add(len);
    }

    /// Where each area ends.
    pub(super) fn ends(&self) -> Vec<u32> {
        self.counters.iter().map(|counter| counter.position).collect()
    }

    /// Goes back to the start for another layout, in which each area follows the latest end of
    /// the one before.
    pub(super) fn rewind(&mut self) {
        let mut end = 0;
        for index in 0..self.list.len() {
            let start = self.start_after(end, &self.list[index]);
            let old = std::mem::replace(
                &mut self.counters[index],
                Counter { start, position: start, pinned: false },
            );
            end = if old.pinned {
                old.position
            } else {
                start.wrapping_add(old.position.wrapping_sub(old.start))
            };
        }
        self.switch(0);
    }

    fn start_after(&self, end: u32, area: &Area) -> u32 {
        if area.follows && !self.is_relocatable() { end.wrapping_add(end & 1) } else { 0 }
    }
}
