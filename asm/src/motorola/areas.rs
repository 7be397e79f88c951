//! Sections and their location counters.

use super::value::{Anchor, Value};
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
    anchor: Anchor,
}

impl Counter {
    /// At the start of an area, where the one before it ends at `end`.
    fn new(area: &Area, layout: Layout, end: u32) -> Self {
        let (anchor, start) = match layout {
            Layout::Relocatable => (Anchor::Floating, 0),
            Layout::Absolute if area.follows => (Anchor::Following, end.wrapping_add(end & 1)),
            Layout::Absolute => (Anchor::Fixed, 0),
        };
        Self { start, position: start, anchor }
    }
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
        let counters = vec![Counter::new(&first, layout, 0)];
        Self { list: vec![first], counters, current: 0, layout, displacement: None, offset: None }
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
            (None, Some(displacement)) => Value::label(
                self.position().wrapping_add(displacement),
                self.current,
                Anchor::Fixed,
            ),
            (None, None) => Value::label(
                self.position(),
                self.current,
                self.counters[usize::from(self.current)].anchor,
            ),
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
        let end = self.counters.last().map_or(0, |last| last.position);
        self.counters.push(Counter::new(&area, self.layout, end));
        self.list.push(area);
        Ok(self.list.len() as u16 - 1)
    }

    pub fn redefine_first(&mut self, area: Area) {
        self.list[0] = area;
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
            (counter.position, counter.anchor) = (address, Anchor::Fixed);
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
        for (counter, area) in self.counters.iter_mut().zip(&self.list) {
            let old = std::mem::replace(counter, Counter::new(area, self.layout, end));
            let len = old.position.wrapping_sub(old.start);
            end = if old.anchor == Anchor::Fixed {
                old.position
            } else {
                counter.start.wrapping_add(len)
            };
        }
        self.switch(0);
    }
}
