//! Looking at a machine's memory and registers.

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
