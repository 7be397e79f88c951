//! Memory, and which accesses predecoded instructions may make without further checks.
//!
//! Each address has a *permit*: a bit for each kind of access that may start there on the fast path.
//! [`Arena::permits`] is a cache. It starts empty, is filled a line at a time when the exact engine
//! makes an access, and is emptied wherever the facts behind it change.

use std::ops::Range;

use super::arena::{Arena, MEMORY_SIZE, permit};
use super::rules::Rules;
use super::slots::CodeAddress;
use super::{chain, dispatch};
use crate::footprint::Footprint;
use crate::m68000::form::Size;
use crate::m68000::{Direction, LONGEST_INSTRUCTION, Vector, VectorSet, encoding};
use crate::memory_checker::MemoryChecker;

/// The unit in which changes to memory are noticed.
pub const PAGE_SIZE: usize = 16 * 1024;
pub const PAGE_COUNT: usize = MEMORY_SIZE / PAGE_SIZE;

/// The value of memory that was never written.
pub const BLANK: u8 = 0xFF;

const LINE_SIZE: usize = PAGE_SIZE / 64;
const VECTOR_TABLE_SIZE: usize = 0x400;
const QUEUE_SIZE: usize = 4;

/// The bytes of a long word after its first.
const OVERHANG: usize = 3;

/// After this many first writes in one footprint, the program is working through large buffers, and
/// each further one stands for its whole line. That bounds the cost.
const EXACT_FIRST_WRITES: usize = 8192;

/// The bits of [`Arena::marks`].
mod mark {
    /// A slot holds a copy of this byte.
    pub const CODE: u8 = 1;
    /// This byte is in the prefetch queue while some predecoded instruction runs.
    pub const QUEUED: u8 = 2;
    /// The program has stored to this byte of code, and will probably do so again.
    pub const PATCHED: u8 = 4;
    /// The footprint being collected already holds a write to this byte. Until it does, the byte has
    /// no write permit, so that the exact engine makes the first write and records it.
    pub const WRITTEN: u8 = 8;
    /// The footprint being collected already holds this instruction. Until it does, its slot is
    /// empty, so that the outer loop sees the first visit and records it.
    pub const REACHED: u8 = 16;
}

/// A [`Footprint`] in the making.
#[derive(Default)]
struct FootprintLog {
    written: Vec<Range<usize>>,
    reached: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Page {
    /// Otherwise it is blank, and its part of [`Arena::bytes`] is not in use.
    is_filled: bool,
    is_dirty: bool,
    has_code: bool,
    /// A bit for each line whose permits have been worked out.
    known_lines: u64,
}

pub struct FlatMemory {
    pub arena: Box<Arena>,
    pages: Box<[Page; PAGE_COUNT]>,
    rules: Rules,
    stored_vectors: VectorSet,
    /// An access that it must see has no permit. It only ever loses interest in an address, so
    /// permits once given stay right.
    pub checker: Option<MemoryChecker>,
    footprint_log: Option<FootprintLog>,
    /// While there is one, the exact engine runs every instruction.
    pub access_log: Option<Vec<(Range<u32>, Direction)>>,
}

fn page_range(index: usize) -> Range<usize> {
    index * PAGE_SIZE..(index + 1) * PAGE_SIZE
}

impl FlatMemory {
    pub fn new() -> Self {
        Self {
            arena: Arena::new(),
            pages: Box::new([Page::default(); PAGE_COUNT]),
            rules: Rules::default(),
            stored_vectors: VectorSet::default(),
            checker: None,
            footprint_log: None,
            access_log: None,
        }
    }

    #[inline]
    pub fn page(&self, index: usize) -> Option<&[u8]> {
        self.pages[index].is_filled.then(|| &self.arena.bytes[page_range(index)])
    }

    #[inline]
    pub fn byte(&self, address: usize) -> u8 {
        if self.pages[address / PAGE_SIZE].is_filled { self.arena.bytes[address] } else { BLANK }
    }

    /// `address` is even.
    #[inline]
    pub fn word(&self, address: usize) -> u16 {
        let is_filled = self.pages[address / PAGE_SIZE].is_filled;
        if is_filled { self.arena.word(address) } else { u16::from_be_bytes([BLANK; 2]) }
    }

    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn change_rules(&mut self, change: impl FnOnce(&mut Rules)) {
        change(&mut self.rules);
        self.forget_all_permits();
    }

    #[inline]
    pub fn stored_vectors(&self) -> VectorSet {
        self.stored_vectors
    }

    pub fn set_stored_vectors(&mut self, vectors: VectorSet) {
        self.stored_vectors = vectors;
        self.forget_permits(0);
    }

    pub fn take_dirty_pages(&mut self) -> Vec<usize> {
        let dirty: Vec<_> = (0..PAGE_COUNT).filter(|&index| self.pages[index].is_dirty).collect();
        for &index in &dirty {
            self.pages[index].is_dirty = false;
            self.forget_permits(index);
        }
        dirty
    }

    /// The first call gives nothing, and starts the tracking.
    pub fn take_footprint(&mut self) -> Option<Footprint> {
        self.forget_all_permits();
        self.forget_all_instructions();
        let FootprintLog { written, reached } =
            self.footprint_log.replace(FootprintLog::default())?;
        let mut unmark = |range: Range<usize>, mark: u8| {
            self.arena.marks[range.clone()].iter_mut().for_each(|marks| *marks &= !mark);
            range.start as u32..range.end as u32
        };
        Some(Footprint {
            written: written.into_iter().map(|range| unmark(range, mark::WRITTEN)).collect(),
            reached: reached.into_iter().map(|at| unmark(at..at + 1, mark::REACHED)).collect(),
        })
    }

    #[inline]
    pub fn track_arrival(&mut self, address: usize) {
        if let Some(footprint_log) = &mut self.footprint_log
            && self.arena.marks[address] & mark::REACHED == 0
        {
            self.arena.marks[address] |= mark::REACHED;
            footprint_log.reached.push(address);
        }
    }

    #[inline]
    pub fn track_write(&mut self, mut range: Range<usize>) {
        if let Some(footprint_log) = &mut self.footprint_log
            && self.arena.marks[range.clone()].iter().any(|marks| marks & mark::WRITTEN == 0)
        {
            if footprint_log.written.len() >= EXACT_FIRST_WRITES {
                range = range.start / LINE_SIZE * LINE_SIZE..range.end.next_multiple_of(LINE_SIZE);
            }
            footprint_log.written.push(range.clone());
            self.arena.marks[range.clone()].iter_mut().for_each(|marks| *marks |= mark::WRITTEN);
            self.review_permits(range.start as u32..range.end as u32);
        }
    }

    /// Prepares for more reads like one that the exact engine is making.
    #[inline]
    pub fn note_read(&mut self, address: usize) {
        self.fill(address / PAGE_SIZE);
        self.learn_line(address);
    }

    /// A store by the program, of a byte or an aligned word.
    #[inline]
    pub fn store(&mut self, address: usize, bytes: &[u8]) {
        let range = address..address + bytes.len();
        self.make_dirty(address / PAGE_SIZE);
        self.arena.bytes[range.clone()].copy_from_slice(bytes);
        if self.arena.marks[address] & mark::CODE != 0 {
            self.forget_code(address, mark::PATCHED);
        }
        let vector = Vector((address / 4) as u8);
        if address < VECTOR_TABLE_SIZE && !self.stored_vectors.contains(vector) {
            self.stored_vectors.insert(vector);
            self.update_permits(address & !3..(address & !3) + 4);
        }
        self.learn_line(address);
    }

    /// A write by the host, within one page.
    pub fn write(&mut self, address: usize, bytes: &[u8]) {
        let index = address / PAGE_SIZE;
        self.make_dirty(index);
        if self.pages[index].has_code {
            for (address, &byte) in (address..).zip(bytes) {
                if self.arena.marks[address] & mark::CODE != 0 && self.arena.bytes[address] != byte
                {
                    self.forget_code(address, 0);
                }
            }
        }
        self.arena.bytes[address..address + bytes.len()].copy_from_slice(bytes);
    }

    #[inline]
    fn fill(&mut self, index: usize) {
        if !self.pages[index].is_filled {
            self.pages[index].is_filled = true;
            self.arena.bytes[page_range(index)].fill(BLANK);
        }
    }

    #[inline]
    fn make_dirty(&mut self, index: usize) {
        self.fill(index);
        let page = &mut self.pages[index];
        if !page.is_dirty {
            (page.is_dirty, page.known_lines) = (true, 0);
        }
    }

    /// Fills the slot of the instruction at an even address, unless it is too near the end of memory.
    pub fn predecode(&mut self, address: usize) -> bool {
        let furthest = address + LONGEST_INSTRUCTION + QUEUE_SIZE;
        // Blank memory gets no slot, so that a chain which reaches it reports where it came from.
        if furthest > MEMORY_SIZE || self.word(address) == u16::from_be_bytes([BLANK; 2]) {
            return false;
        }
        for index in [address / PAGE_SIZE, (furthest - 1) / PAGE_SIZE] {
            self.fill(index);
            self.pages[index].has_code = true;
        }
        let end = address + encoding::decode(self.arena.word(address)).form.length() as usize;
        let is_patched =
            self.arena.marks[address..end].iter().any(|marks| marks & mark::PATCHED != 0);
        let slot = CodeAddress::containing(address);
        let (handler, code_end, queue_end) = if is_patched {
            (dispatch::DECODE_EACH_TIME, address, furthest)
        } else {
            (chain::decode(&mut self.arena, slot), end, end + QUEUE_SIZE)
        };
        self.arena.slots.get_mut(slot).handler = Some(handler);
        for byte in address..queue_end {
            self.arena.marks[byte] |= if byte < code_end { mark::CODE } else { mark::QUEUED };
        }
        self.update_permits(address..queue_end);
        true
    }

    /// Empties the slot at an address, so that the next visit asks the engine's outer loop.
    pub fn forget_instruction(&mut self, address: usize) {
        if self.pages[address / PAGE_SIZE].has_code {
            self.arena.slots.get_mut(CodeAddress::containing(address)).handler = None;
        }
    }

    pub fn forget_all_instructions(&mut self) {
        for index in 0..PAGE_COUNT {
            if self.pages[index].has_code {
                page_range(index).step_by(2).for_each(|address| self.forget_instruction(address));
            }
        }
    }

    /// Forgets every instruction that the word at this address can be part of.
    #[cold]
    fn forget_code(&mut self, address: usize, new_marks: u8) {
        let word = address & !1;
        for start in (word.saturating_sub(LONGEST_INSTRUCTION - 2)..=word).step_by(2) {
            self.forget_instruction(start);
        }
        for marks in &mut self.arena.marks[word..word + 2] {
            *marks = *marks & !mark::CODE | new_marks;
        }
        self.update_permits(word..word + 2);
    }

    pub fn forget_all_permits(&mut self) {
        (0..PAGE_COUNT).for_each(|index| self.forget_permits(index));
    }

    /// Catches up with a change in what the checker wants to see.
    pub fn review_permits(&mut self, addresses: Range<u32>) {
        let Range { start, end } = addresses.start as usize..addresses.end as usize;
        for line in (start..end).step_by(LINE_SIZE) {
            self.update_permits(line..end.min(line + LINE_SIZE));
        }
    }

    fn forget_permits(&mut self, index: usize) {
        if self.pages[index].is_filled {
            self.pages[index].known_lines = 0;
            let Range { start, end } = page_range(index);
            self.arena.permits[start.saturating_sub(OVERHANG)..end].fill(0);
        }
    }

    #[inline]
    fn learn_line(&mut self, address: usize) {
        let (page, line) = (&mut self.pages[address / PAGE_SIZE], address % PAGE_SIZE / LINE_SIZE);
        if page.known_lines >> line & 1 == 0 {
            page.known_lines |= 1 << line;
            let start = address - address % LINE_SIZE;
            self.update_permits(start..start + LINE_SIZE);
        }
    }

    /// Works out the permit of every access that touches these bytes, at most a line of them.
    fn update_permits(&mut self, changed: Range<usize>) {
        const READ: u8 = permit::read(Size::Byte);
        const WRITE: u8 = permit::write(Size::Byte);
        const ANY_WRITE: u8 = WRITE | permit::WRITE_UNLESS_QUEUED;

        // What each byte allows by itself; nothing past the end of memory.
        let start = changed.start.saturating_sub(OVERHANG);
        let involved = start..MEMORY_SIZE.min(changed.end + OVERHANG);
        let mut buffer = [0; LINE_SIZE + 2 * OVERHANG];
        let required = if self.footprint_log.is_some() { mark::WRITTEN } else { 0 };
        for index in start / PAGE_SIZE..=(involved.end - 1) / PAGE_SIZE {
            let Page { is_filled, is_dirty, .. } = self.pages[index];
            let of_page = if is_filled { READ } else { 0 }
                | if is_dirty { ANY_WRITE | permit::PUSH } else { 0 };
            let part = start.max(index * PAGE_SIZE)..involved.end.min((index + 1) * PAGE_SIZE);
            for (byte, marks) in
                buffer[part.start - start..].iter_mut().zip(&self.arena.marks[part])
            {
                let is_guarded = marks & (mark::CODE | required) != required;
                let guarded = if is_guarded { ANY_WRITE } else { 0 };
                let queued = if marks & mark::QUEUED != 0 { WRITE } else { 0 };
                *byte = of_page & !(guarded | queued);
            }
        }
        for (byte, address) in buffer.iter_mut().zip(start..involved.end.min(VECTOR_TABLE_SIZE)) {
            if !self.stored_vectors.contains(Vector((address / 4) as u8)) {
                *byte &= !ANY_WRITE;
            }
        }
        if let Some(checker) = &self.checker {
            for (byte, cleared) in buffer.iter_mut().zip(checker.cleared_in(involved.clone())) {
                *byte &= if cleared.read { READ } else { 0 }
                    | if cleared.write { ANY_WRITE } else { 0 }
                    | if cleared.push { permit::PUSH } else { 0 };
            }
        }
        if self.rules.concern(&involved) {
            for (byte, address) in buffer.iter_mut().zip(involved) {
                if !self.rules.is_plain(address as u32, Direction::Read) {
                    *byte &= !READ;
                }
                if !self.rules.is_plain(address as u32, Direction::Write) {
                    *byte &= !ANY_WRITE;
                }
            }
        }

        // The bits for words and long words are the next two above those for bytes.
        let permits = &mut self.arena.permits[start..changed.end];
        for (offset, (permit, bytes)) in permits.iter_mut().zip(buffer.windows(4)).enumerate() {
            let aligned = if (start + offset).is_multiple_of(2) { READ | WRITE } else { 0 };
            let word = bytes[0] & bytes[1] & aligned;
            *permit = bytes[0] | word << 1 | (word & bytes[2] & bytes[3]) << 2;
        }
    }
}
