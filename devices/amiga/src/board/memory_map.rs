//! What lies where, for the debugger's map of memory.

use std::iter::successors;
use std::ops::Range;

use trap15_machine::{AreaKind, MemoryArea};

use super::Board;
use crate::memory::{ADDRESS_MASK, CUSTOM_START, ROM_START};

const EXEC_BASE_POINTER: u32 = 4;
/// The offset of `MemList` in `ExecBase`, and of `mh_First` in a `MemHeader`.
const MEMORY_LIST: u32 = 322;
const FIRST_CHUNK: u32 = 16;
/// A program that has taken the machine over may have left anything in those lists.
const MOST_HEADERS: usize = 8;
const MOST_CHUNKS: usize = 512;

impl Board {
    /// The memory that the system has not given out, in order.
    pub fn free_memory(&self) -> Vec<Range<u32>> {
        let mut free = match &self.firmware {
            Some(firmware) => firmware.free_memory(),
            None => self.free_chunks_of_exec(),
        };
        free.sort_by_key(|block| block.start);
        free
    }

    fn free_chunks_of_exec(&self) -> Vec<Range<u32>> {
        let memory = &self.memory;
        let next = |node: &u32| Some(memory.long(*node)).filter(|&next| next != 0);
        let chain = |head: u32| successors(next(&head), next);
        let list = memory.long(EXEC_BASE_POINTER).wrapping_add(MEMORY_LIST);
        // The last node of an Exec list is the list's own tail.
        let headers = chain(list).take(MOST_HEADERS).filter(|header| next(header).is_some());
        let chunks = headers.flat_map(|it| chain(it.wrapping_add(FIRST_CHUNK)).take(MOST_CHUNKS));
        chunks
            .map(|chunk| chunk..chunk.saturating_add(memory.long(chunk.wrapping_add(4))))
            .collect()
    }

    pub fn memory_areas(&self) -> Vec<MemoryArea> {
        let banks = [
            ("Chip RAM", self.memory.chip_addresses()),
            ("Fast RAM", self.memory.fast_addresses()),
            ("Slow RAM", self.memory.slow_addresses()),
        ];
        let (mut areas, free) = (Vec::new(), self.free_memory());
        for (name, bank) in banks {
            areas.push(MemoryArea::new(name, AreaKind::Bank, bank.clone()));
            let mut from = bank.start;
            let inside = free.iter().filter(|block| bank.contains(&block.start)).cloned();
            for block in inside.chain(Some(bank.end..bank.end)) {
                areas.push(MemoryArea::new("Allocated", AreaKind::System, from..block.start));
                from = from.max(block.end);
            }
        }
        areas.extend([
            MemoryArea::new("Vectors", AreaKind::System, 0..0x400),
            MemoryArea::new("CIAs", AreaKind::Chips, 0xBF_D000..0xBF_F000),
            MemoryArea::new("Custom chips", AreaKind::Chips, CUSTOM_START..CUSTOM_START + 0x200),
            MemoryArea::new("ROM", AreaKind::Rom, ROM_START..ADDRESS_MASK + 1),
        ]);
        areas.retain(|area| !area.addresses.is_empty());
        areas
    }
}
