//! The tables that predecoded instructions use, in one block so that one register reaches all.

#![expect(unsafe_code, reason = "the block is too large to initialise or to build on the stack")]

use crate::m68000::encoding::{FORM_INDEXES, FormIndexes};
use crate::m68000::form::{Field, Form, Mode, Size, quick_data};
use crate::m68000::{ADDRESS_MASK, Cpu};

pub const MEMORY_SIZE: usize = ADDRESS_MASK as usize + 1;

/// Spare bytes after a table. They let a long word be sliced at any address without a check, and
/// keep an address's entries in different tables out of the same cache set.
const PADDING: usize = 0x540;

/// Empty slots at each end, as many as a branch can reach.
const MARGIN: usize = 0x4000 + 8;

/// Runs the instruction at an address, and those after it while the budget lasts.
pub type Handler = fn(&mut Cpu, &mut Arena, isize, i64);

#[repr(C)]
pub struct Arena {
    /// The top byte of the program counter, in place.
    pub bank: u32,
    pub departure: Departure,
    pub form_indexes: FormIndexes,
    /// Meaningless in pages that are still blank.
    pub bytes: [u8; MEMORY_SIZE + PADDING],
    /// For each address, the accesses starting there that need nothing but `bytes`.
    pub permits: [u8; MEMORY_SIZE + PADDING],
    /// One for each word, so that neither a branch nor a return has anything to look up.
    slots: [Slot; MEMORY_SIZE / 2 + 2 * MARGIN],
}

/// Where and why predecoded instructions last stopped.
#[derive(Clone, Copy)]
pub struct Departure {
    /// The next instruction.
    pub address: isize,
    pub budget: i64,
    /// Of the last instruction tried.
    pub previous: isize,
    /// That instruction met something that only the exact engine handles, and is still the next.
    pub declined: bool,
}

impl Arena {
    /// The system provides the zeros, and only for the parts that are touched.
    pub fn new() -> Box<Self> {
        // SAFETY: all-zero bytes are valid for every field: numbers, `false` and `None`.
        let mut arena = unsafe { Box::<Self>::new_zeroed().assume_init() };
        arena.form_indexes.copy_from_slice(&FORM_INDEXES[..]);
        arena
    }

    #[inline(always)]
    pub fn slot_mut(&mut self, address: usize) -> &mut Slot {
        &mut self.slots[address / 2 + MARGIN]
    }

    /// # Safety
    /// `address` is even, and in memory or within one branch of it.
    #[inline(always)]
    pub unsafe fn slot_near(&self, address: isize) -> &Slot {
        const BYTES_PER_ADDRESS: isize = size_of::<Slot>() as isize / 2;
        // SAFETY: the margins cover every such address.
        unsafe { &*self.slots.as_ptr().add(MARGIN).byte_offset(address * BYTES_PER_ADDRESS) }
    }

    #[inline(always)]
    pub fn word(&self, address: usize) -> u16 {
        u16::from_be_bytes([self.bytes[address], self.bytes[address + 1]])
    }

    /// The `COUNT` words after the one at `address`, at the top of one big-endian number.
    #[inline(always)]
    pub fn extensions<const COUNT: usize>(&self, address: usize) -> u64 {
        let words = self.bytes[address + 2..][..2 * COUNT].as_ptr().cast::<Unaligned>();
        let mut little_endian = 0;
        for number in 0..COUNT {
            // SAFETY: each read lies within that slice. Volatile keeps them a word wide, so that
            // the host can take one straight from the store that has just patched it.
            let Unaligned(word) = unsafe { words.add(number).read_volatile() };
            little_endian |= u64::from(word.to_le()) << (16 * number);
        }
        little_endian.swap_bytes()
    }
}

#[repr(C, packed)]
struct Unaligned(u16);

/// A predecoded instruction.
#[derive(Clone, Copy)]
pub struct Slot {
    pub handler: Option<Handler>,
    pub operands: Operands,
}

/// The four words after the opcode, last first, so that a long word is one load on most hosts.
/// An instruction that lacks the third has its opcode there instead, and one that lacks the fourth
/// its two register fields; the longest instructions need neither.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub struct Operands([u16; 4]);

/// How to fill the [`Operands`] of a form.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packing {
    /// The bits that extension words leave free.
    spare: u32,
    has_quick_data: bool,
}

impl Packing {
    /// That of most forms: up to two extension words, and no quick data.
    pub const USUAL: Self = Self { spare: u32::MAX, has_quick_data: false };

    pub const fn of(form: Form) -> Self {
        let spare = match form.length() {
            10 => 0,
            8 => 0xFFFF,
            _ => 0xFFFF_FFFF,
        };
        Self { spare, has_quick_data: matches!(form.source.mode, Mode::Quick) }
    }
}

impl Operands {
    #[inline(always)]
    pub fn new(packing: Packing, opcode: u16, extensions: u64) -> Self {
        let upper = if packing.has_quick_data {
            quick_data(opcode)
        } else {
            Field::Upper.of(opcode) as u32
        };
        let fields = u32::from(opcode) << 16 | upper << 8 | Field::Lower.of(opcode) as u32;
        let packed = extensions & !u64::from(packing.spare) | u64::from(fields & packing.spare);
        Self([packed as u16, (packed >> 16) as u16, (packed >> 32) as u16, (packed >> 48) as u16])
    }

    #[inline(always)]
    pub fn extension(&self, number: usize) -> u16 {
        self.0[3 - number]
    }

    #[inline(always)]
    pub fn opcode(&self) -> u16 {
        self.extension(2)
    }

    /// A register number, or the quick data in the place of one.
    #[inline(always)]
    pub fn field(&self, field: Field) -> u8 {
        let is_second = (field == Field::Upper) == cfg!(target_endian = "little");
        // SAFETY: both bytes lie in the first word. Two byte loads beat one load and two extractions.
        unsafe { *self.0.as_ptr().cast::<u8>().add(is_second.into()) }
    }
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
