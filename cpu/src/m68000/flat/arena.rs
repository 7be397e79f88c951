//! The tables that predecoded instructions use, in one block so that one register reaches all.

#![expect(unsafe_code, reason = "the block is too large to initialise or to build on the stack")]

use super::slots::{CodeAddress, Slots};
use crate::m68000::ADDRESS_MASK;
use crate::m68000::encoding::{FORM_INDEXES, FormIndexes};
use crate::m68000::form::Size;

pub const MEMORY_SIZE: usize = ADDRESS_MASK as usize + 1;

/// Spare bytes after a table. They let a long word be sliced at any address without a check, and
/// keep an address's entries in different tables out of the same cache set.
const PADDING: usize = 0x540;

#[repr(C)]
pub struct Arena {
    /// The top byte of the program counter, in place.
    pub bank: u32,
    #[cfg(threaded_by_jumps)]
    pub exit: ChainExit,
    pub form_indexes: FormIndexes,
    /// Meaningless in pages that are still blank.
    pub bytes: Table,
    /// For each address, the accesses starting there that need nothing but `bytes`.
    pub permits: Table,
    pub slots: Slots,
    /// What [`super::memory`] notes about each byte. Instructions do not use it, but an allocator
    /// would clear a block of this size by itself, which takes longer than a short run.
    pub marks: Table,
}

/// A byte for each address.
pub type Table = [u8; MEMORY_SIZE + PADDING];

/// The fields of an [`Arena`] that an instruction uses.
pub struct MemoryView<'a> {
    pub bank: &'a u32,
    pub bytes: &'a mut Table,
    pub permits: &'a Table,
}

/// Where and why predecoded instructions last stopped.
#[derive(Clone, Copy)]
pub struct ChainExit {
    /// The next instruction.
    pub address: u32,
    pub budget: i64,
    /// Of the last instruction tried.
    pub previous: u32,
    /// That instruction met something that only the exact engine handles, and is still the next.
    pub declined: bool,
}

impl Arena {
    /// The system provides the zeros, and only for the parts that are touched.
    pub fn new() -> Box<Self> {
        // SAFETY: all-zero bytes are valid for every field: numbers, `false`, and empty slots.
        let mut arena = unsafe { Box::<Self>::new_zeroed().assume_init() };
        arena.form_indexes.copy_from_slice(&FORM_INDEXES[..]);
        arena
    }

    #[inline(always)]
    pub fn word(&self, address: usize) -> u16 {
        word(&self.bytes, address)
    }
}

#[inline(always)]
pub fn word(bytes: &Table, address: usize) -> u16 {
    u16::from_be_bytes([bytes[address], bytes[address + 1]])
}

/// One of the words after the opcode at `address`, counted from 0.
#[inline(always)]
pub fn extension(bytes: &Table, address: CodeAddress, number: usize) -> u16 {
    word(bytes, address.get() + 2 + 2 * number)
}

/// The bits of [`Arena::permits`]. Alignment and the end of memory are already accounted for.
pub mod permit {
    use super::Size;

    #[inline(always)]
    pub const fn read(size: Size) -> u8 {
        1 << size as u8
    }

    #[inline(always)]
    pub const fn write(size: Size) -> u8 {
        8 << size as u8
    }

    /// This one byte may be written, unless it is in the prefetch queue.
    pub const WRITE_UNLESS_QUEUED: u8 = 0x40;

    /// A permitted write that starts here may also be a push.
    pub const PUSH: u8 = 0x80;
}
