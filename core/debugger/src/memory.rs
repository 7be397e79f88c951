//! Looking at a machine's memory and registers.

use std::ops::Range;

use trap15_machine::Machine;

use super::NumberType;

pub fn read_bytes(machine: &mut dyn Machine, address: u32, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    machine.peek(address, &mut bytes);
    bytes
}

/// The number in `size` bytes of memory, at most four, in the processor's byte order.
pub fn read_value(machine: &mut dyn Machine, address: u32, size: usize) -> u32 {
    NumberType::native(size as u8, machine.processor()).read(machine, address)
}

/// In the order of [`trap15_machine::Processor::registers`].
pub(super) fn read_registers(machine: &dyn Machine) -> Vec<u32> {
    (0..machine.processor().registers().len()).map(|index| machine.register(index)).collect()
}

/// The ranges in order, with those made one that are no more than `gap` apart.
pub(super) fn joined(mut ranges: Vec<Range<u32>>, gap: u32) -> Vec<Range<u32>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let is_near = next.start <= kept.end.saturating_add(gap);
        kept.end = if is_near { kept.end.max(next.end) } else { kept.end };
        is_near
    });
    ranges
}
