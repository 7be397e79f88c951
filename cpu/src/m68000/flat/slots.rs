//! The table of predecoded instructions, with a slot for every word of memory.
//!
//! The address types carry the proof that a slot exists, so looking one up needs no check. Their
//! fields are private to this module, and every way of making one keeps its stated range.

use super::arena::MEMORY_SIZE;
use super::dispatch::Handler;
use super::operands::Operands;
use crate::m68000::ADDRESS_MASK;

#[derive(Clone, Copy)]
pub struct Slot {
    pub handler: Option<Handler>,
    pub operands: Operands,
}

/// An even address within memory.
#[derive(Clone, Copy)]
pub struct CodeAddress(isize);

/// An even address at most 32 KB from a [`CodeAddress`].
#[derive(Clone, Copy)]
pub struct BranchTarget(isize);

/// An even address at most 255 words after a [`BranchTarget`]. It may lie outside memory.
#[derive(Clone, Copy)]
pub struct NextAddress(isize);

impl CodeAddress {
    /// `None` if the address is odd or outside memory.
    #[inline(always)]
    pub fn new(address: u32) -> Option<Self> {
        (address & (!ADDRESS_MASK | 1) == 0).then_some(Self(address as isize))
    }

    /// The word that holds this byte, ignoring the address's top eight bits.
    #[inline(always)]
    pub fn containing(address: usize) -> Self {
        Self((address & (MEMORY_SIZE - 2)) as isize)
    }

    #[inline(always)]
    pub fn get(self) -> usize {
        // The mask changes nothing, but spares the caller a bounds check.
        self.0 as usize & (MEMORY_SIZE - 2)
    }

    /// `None` if the displacement is odd.
    #[inline(always)]
    pub fn displaced(self, displacement: i16) -> Option<BranchTarget> {
        (displacement & 1 == 0).then_some(BranchTarget(self.0 + isize::from(displacement)))
    }
}

impl From<CodeAddress> for BranchTarget {
    #[inline(always)]
    fn from(address: CodeAddress) -> Self {
        Self(address.0)
    }
}

impl BranchTarget {
    #[inline(always)]
    pub fn plus_words(self, words: u8) -> NextAddress {
        NextAddress(self.0 + 2 * isize::from(words))
    }
}

impl NextAddress {
    /// Wraps if the address is below 0.
    #[inline(always)]
    pub fn get(self) -> u32 {
        self.0 as u32
    }
}

impl From<CodeAddress> for NextAddress {
    #[inline(always)]
    fn from(address: CodeAddress) -> Self {
        Self(address.0)
    }
}

#[cfg(threaded_by_jumps)]
pub use direct::Slots;
#[cfg(not(threaded_by_jumps))]
pub use paged::Slots;

/// One array of 128 MB, of which the operating system backs only the parts that are touched.
/// With the paged table in its place, the benchmarks take 80% longer.
#[cfg(threaded_by_jumps)]
#[expect(unsafe_code, reason = "saves a bounds check in every instruction")]
mod direct {
    use super::{CodeAddress, Handler, MEMORY_SIZE, NextAddress, Slot};

    /// Slots that stay empty at each end, as many as a [`NextAddress`] can lie outside memory.
    const MARGIN: usize = 0x4000 + 256;

    /// All-zero bytes are a valid, empty table.
    pub struct Slots([Slot; MEMORY_SIZE / 2 + 2 * MARGIN]);

    impl Slots {
        #[inline(always)]
        fn near(&self, address: NextAddress) -> &Slot {
            const BYTES_PER_ADDRESS: isize = size_of::<Slot>() as isize / 2;
            debug_assert!(address.0 % 2 == 0);
            debug_assert!(((address.0 / 2 + MARGIN as isize) as usize) < self.0.len());
            // SAFETY: a `NextAddress` is even, and within the margins.
            unsafe { &*self.0.as_ptr().add(MARGIN).byte_offset(address.0 * BYTES_PER_ADDRESS) }
        }

        #[inline(always)]
        pub fn get(&self, address: CodeAddress) -> &Slot {
            self.near(address.into())
        }

        #[inline(always)]
        pub fn get_mut(&mut self, address: CodeAddress) -> &mut Slot {
            &mut self.0[address.get() / 2 + MARGIN]
        }

        #[inline(always)]
        pub fn handler(&self, address: NextAddress) -> Option<(Handler, CodeAddress)> {
            // Only `get_mut` fills slots, so one that has a handler is not in a margin.
            Some((self.near(address).handler?, CodeAddress(address.0)))
        }
    }
}

/// Pages that are allocated when code is first found in them. In a browser, all memory that is
/// allocated is real, whether or not it is touched.
#[cfg(not(threaded_by_jumps))]
mod paged {
    use super::{CodeAddress, MEMORY_SIZE, NextAddress, Operands, Slot};

    const PAGE_SIZE: usize = 0x4000;

    type Page = [Slot; PAGE_SIZE / 2];

    /// All-zero bytes are a valid, empty table.
    pub struct Slots([Option<Box<Page>>; MEMORY_SIZE / PAGE_SIZE]);

    impl Slots {
        /// The page that holds `address`, with its first address.
        #[inline(always)]
        pub fn page(&self, address: NextAddress) -> Option<(&Page, CodeAddress)> {
            let index = address.0 as usize / PAGE_SIZE;
            Some((self.0.get(index)?.as_ref()?, CodeAddress((index * PAGE_SIZE) as isize)))
        }

        #[inline(always)]
        pub fn get(&self, address: CodeAddress) -> &Slot {
            let page = self.page(address.into());
            page.map_or(&Slot::EMPTY, |(page, _)| &page[address.get() % PAGE_SIZE / 2])
        }

        pub fn get_mut(&mut self, address: CodeAddress) -> &mut Slot {
            let empty = || vec![Slot::EMPTY; PAGE_SIZE / 2].try_into().ok().expect("a whole page");
            &mut self.0[address.get() / PAGE_SIZE].get_or_insert_with(empty)
                [address.get() % PAGE_SIZE / 2]
        }
    }

    impl NextAddress {
        /// With its offset, if it lies in the page that begins at `start`.
        #[inline(always)]
        pub fn within_page(self, start: CodeAddress) -> Option<(CodeAddress, usize)> {
            let offset = (self.0 - start.0) as usize;
            (offset < PAGE_SIZE).then_some((CodeAddress(self.0), offset))
        }
    }

    impl Slot {
        const EMPTY: Self = Self { handler: None, operands: Operands::ZERO };
    }
}
