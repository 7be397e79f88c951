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
    host: u16,
}

impl Counter {
    /// At the start of an area, where the one before it ends at `end`.
    fn new(area: &Area, host: u16, layout: Layout, end: u32) -> Self {
        let (anchor, start) = match layout {
            Layout::Relocatable => (Anchor::Floating, end.wrapping_add(3) & !3),
            Layout::Absolute if area.follows => (Anchor::Following, end.wrapping_add(end & 1)),
            Layout::Absolute => (Anchor::Fixed, 0),
        };
        Self { start, position: start, anchor, host }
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
        let counters = vec![Counter::new(&first, 0, layout, 0)];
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
        let Counter { position, anchor, host, .. } = self.counters[usize::from(self.current)];
        match (self.offset, self.displacement) {
            (Some(offset), _) => Value::plain(offset as i32),
            (None, Some(displacement)) => {
                Value::label(position.wrapping_add(displacement), host, Anchor::Fixed)
            }
            (None, None) => Value::label(position, host, anchor),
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
        let before = self.counters.last().filter(|_| !self.is_relocatable());
        let end = before.map_or(0, |last| last.position);
        self.counters.push(Counter::new(&area, self.list.len() as u16, self.layout, end));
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
            self.displacement = None;
        }
    }

    /// `LOAD`, in an absolute program. Without an `ORG` before it, it means nothing.
    pub(super) fn set_load_address(&mut self, address: u32) {
        let pc = self.pc();
        let counter = &mut self.counters[usize::from(self.current)];
        if counter.anchor == Anchor::Fixed && self.offset.is_none() {
            counter.position = address;
            self.displacement = Some((pc.number as u32).wrapping_sub(address));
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

    /// The area whose section this one is part of: usually itself.
    pub(super) fn host(&self, area: u16) -> u16 {
        self.counters[usize::from(area)].host
    }

    /// Makes one section of two areas, and of all that are joined to either.
    pub(super) fn join(&mut self, one: u16, other: u16) {
        let (one, other) = (self.host(one), self.host(other));
        let (host, guest) = (one.min(other), one.max(other));
        if host == guest {
            return;
        }
        for counter in self.counters.iter_mut().filter(|counter| counter.host == guest) {
            counter.host = host;
        }
        let Area { kind, memory, .. } = self.list[usize::from(guest)];
        let host = &mut self.list[usize::from(host)];
        if host.kind == SectionKind::Bss || kind == SectionKind::Code {
            host.kind = kind;
        }
        if memory == MemoryType::Chip {
            host.memory = memory;
        }
    }

    /// Goes back to the start for another layout, in which each area follows the latest end of
    /// the one before it.
    pub(super) fn rewind(&mut self) {
        let mut end_of_last = 0;
        let mut end_of_section = vec![0; self.list.len()];
        for (counter, area) in self.counters.iter_mut().zip(&self.list) {
            let end = if self.layout == Layout::Absolute {
                &mut end_of_last
            } else {
                &mut end_of_section[usize::from(counter.host)]
            };
            let old =
                std::mem::replace(counter, Counter::new(area, counter.host, self.layout, *end));
            let len = old.position.wrapping_sub(old.start);
            *end = if old.anchor == Anchor::Fixed {
                old.position
            } else {
                counter.start.wrapping_add(len)
            };
        }
        self.switch(0);
    }
}
