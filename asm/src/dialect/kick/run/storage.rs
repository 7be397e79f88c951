//! Follows `.segmentout` to where each statement ends up in the program, which in a cartridge
//! decides its bank.

use rustc_hash::FxHashMap;

use super::link::{Linked, MemoryBlock};
use crate::cartridge::{Place, Storage};
use crate::engine::Result;
use crate::engine::limits::Budget;

/// For each block, where the source map's entries for each of its pieces start.
#[derive(Default)]
pub struct EntryStarts(FxHashMap<*const MemoryBlock, Vec<usize>>);

impl EntryStarts {
    pub fn of(&mut self, block: &MemoryBlock) -> &mut Vec<usize> {
        self.0.entry(block).or_default()
    }
}

pub fn storage(
    program: &Linked,
    linked: &[Linked],
    starts: &EntryStarts,
    budget: &mut Budget,
) -> Result<Storage> {
    let mut storage = Storage::default();
    // Each block with the address at which the program has it.
    let mut waiting: Vec<_> = program.stored().map(|it| (it, it.addresses().start)).collect();
    let mut next = 0;
    while let Some(&(block, base)) = waiting.get(next) {
        next += 1;
        budget.spend(64 + 16 * (block.pieces.len() + block.labels.len()))?;
        storage.labels.extend(block.labels.iter().map(|&(line, offset, runs_at)| {
            (line, Place { stored_at: base.saturating_add(offset), runs_at })
        }));
        let starts = starts.0.get(&std::ptr::from_ref(block)).map_or(&[][..], Vec::as_slice);
        let mut offset = 0;
        for (piece, entries) in block.pieces.iter().zip(starts.windows(2)) {
            let runs_at = piece.runs_at.unwrap_or(block.addresses().start.saturating_add(offset));
            let place = Place { stored_at: base.saturating_add(offset), runs_at };
            let copied = piece.copy_of.and_then(|segment| linked.get(segment as usize));
            if let Some(copied) = copied {
                let first = copied.stored().map(|it| it.addresses().start).min().unwrap_or(0);
                let moved =
                    |it: &MemoryBlock| place.stored_at.saturating_add(it.addresses().start - first);
                waiting.extend(copied.stored().map(|it| (it, moved(it))));
            }
            storage.statements.push((entries[0]..entries[1], copied.is_none().then_some(place)));
            offset += piece.length;
        }
    }
    Ok(storage)
}
