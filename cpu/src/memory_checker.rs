//! Notices what a program does to memory that its source gives no reason to expect.
//!
//! A [`MemoryChecker`] keeps a few marks for each byte, so that nearly every access is cleared by one
//! test. A finding is not yet a mistake: the machine looks at the instruction and decides.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::layout::{MemoryLayout, Usage};

/// Part of an instruction of the source.
const CODE: u8 = 1;
/// Code, or the margin of a section, that the program has not yet stored to.
const GUARDED: u8 = 2;
const WRITTEN: u8 = 4;
/// A stack has been here.
const PUSHED: u8 = 8;
/// Control has come here before, though it is not code.
const VISITED: u8 = 16;
/// The instruction here has already been suspected of an unwritten read.
const SUSPECTED: u8 = 32;

/// After this many first accesses to a byte, the program is working through large buffers, and
/// each further one stands for a whole block. That bounds the cost, and can only hide a mistake.
const EXACT_FIRST_ACCESSES: u32 = 32 * 1024;
const BLOCK_SIZE: u32 = 4096;

/// How many bytes a stack may skip and still be seen to grow across a boundary.
const STACK_REACH: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FindingKind,
    /// An instruction of the source.
    pub pc: u32,
    pub address: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    UnwrittenRead,
    StoreIntoCode,
    /// A store into the margin of a section.
    StorePastSection,
    StackOverflow,
    /// Control went to an address that is not code, for the first time.
    LeftCode,
}

/// The accesses to a byte that are *cleared*: they need no more checking, so they may take a fast path.
#[derive(Clone, Copy, Debug)]
pub struct Cleared {
    pub read: bool,
    pub write: bool,
    pub push: bool,
}

/// Every address given to it must lie within the size that it was made with.
#[derive(Clone, Debug)]
pub struct MemoryChecker {
    layout: Arc<MemoryLayout>,
    marks: Vec<u8>,
    /// Marks that count as set on every byte: [`WRITTEN`] once stores may have been missed.
    assumed: u8,
    first_accesses: u32,
    /// The starts of the variables that serve as stacks, or have been run over by one.
    stacks: BTreeSet<u32>,
    findings: Vec<Finding>,
}

impl MemoryChecker {
    /// For a program that has not yet run, in a memory of `size` bytes.
    pub fn new(layout: Arc<MemoryLayout>, size: usize) -> Self {
        let mut checker = Self {
            layout: Arc::default(),
            marks: vec![0; size],
            assumed: 0,
            first_accesses: 0,
            stacks: BTreeSet::new(),
            findings: Vec::new(),
        };
        checker.set_layout(layout);
        checker
    }

    pub fn layout(&self) -> &Arc<MemoryLayout> {
        &self.layout
    }

    /// Keeps what is known of stores.
    pub fn set_layout(&mut self, layout: Arc<MemoryLayout>) {
        let old = std::mem::replace(&mut self.layout, layout.clone());
        for part in old.parts().iter().filter(|part| part.usage == Usage::Code) {
            self.marks_in(part.addresses.clone()).for_each(|marks| *marks &= !(CODE | GUARDED));
        }
        for section in &old.sections {
            self.marks_in(section.margin.clone()).for_each(|marks| *marks &= !GUARDED);
        }
        layout.sections.iter().for_each(|section| self.mark(section.margin.clone(), GUARDED));
        for part in layout.parts() {
            match part.usage {
                Usage::Code => self.mark(part.addresses.clone(), CODE | GUARDED | WRITTEN),
                Usage::Data => self.mark(part.addresses.clone(), WRITTEN),
                Usage::Reserved => {}
            }
        }
    }

    /// Tells of memory that something other than the processor has given a value.
    pub fn mark_written(&mut self, addresses: Range<u32>) {
        self.mark(addresses, WRITTEN);
    }

    /// Stores were made that it has not seen, so from now on no read is suspect.
    pub fn forget_stores(&mut self) {
        self.assumed = WRITTEN;
    }

    #[inline]
    pub fn has_findings(&self) -> bool {
        !self.findings.is_empty()
    }

    pub fn take_findings(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.findings)
    }

    #[inline]
    pub fn is_code(&self, address: u32) -> bool {
        self.marks[address as usize] & CODE != 0
    }

    #[inline]
    pub fn cleared(&self, address: u32) -> Cleared {
        self.cleared_by(self.marks[address as usize])
    }

    #[inline]
    pub fn cleared_in(&self, addresses: Range<usize>) -> impl Iterator<Item = Cleared> {
        self.marks[addresses].iter().map(|&marks| self.cleared_by(marks))
    }

    #[inline(always)]
    fn cleared_by(&self, marks: u8) -> Cleared {
        let marks = marks | self.assumed;
        let write = marks & (WRITTEN | GUARDED) == WRITTEN;
        Cleared { read: marks & WRITTEN != 0, write, push: write && marks & PUSHED != 0 }
    }

    /// The instruction at `pc` reads a byte or an aligned word. Like [`Self::write`] and
    /// [`Self::push`], this gives the addresses that have become cleared.
    #[inline]
    pub fn read(&mut self, pc: u32, bytes: Range<u32>) -> Option<Range<u32>> {
        let is_cleared = [bytes.start, bytes.end - 1].map(|address| self.cleared(address).read);
        if is_cleared == [false; 2] {
            self.suspect_read(pc, bytes.start);
        }
        (is_cleared != [true; 2]).then(|| self.first_access(bytes, WRITTEN))
    }

    #[inline]
    pub fn write(&mut self, pc: u32, bytes: Range<u32>) -> Option<Range<u32>> {
        let is_cleared = self.cleared(bytes.start).write && self.cleared(bytes.end - 1).write;
        (!is_cleared).then(|| self.first_write(pc, bytes))
    }

    /// A write to the stack.
    #[inline]
    pub fn push(&mut self, pc: u32, bytes: Range<u32>) -> Option<Range<u32>> {
        let is_cleared = self.cleared(bytes.start).push && self.cleared(bytes.end - 1).push;
        (!is_cleared).then(|| self.first_push(pc, bytes))
    }

    /// Control passes from the instruction at `pc` to `address`.
    #[inline]
    pub fn arrive(&mut self, pc: u32, address: u32) {
        if self.marks[address as usize] & (CODE | VISITED) == 0 {
            self.marks[address as usize] |= VISITED;
            self.suspect(FindingKind::LeftCode, pc, address);
        }
    }

    #[cold]
    fn suspect(&mut self, kind: FindingKind, pc: u32, address: u32) {
        if self.is_code(pc) {
            self.findings.push(Finding { kind, pc, address });
        }
    }

    #[cold]
    fn suspect_read(&mut self, pc: u32, address: u32) {
        if self.marks[pc as usize] & SUSPECTED == 0 {
            self.marks[pc as usize] |= SUSPECTED;
            self.suspect(FindingKind::UnwrittenRead, pc, address);
        }
    }

    #[cold]
    fn first_write(&mut self, pc: u32, bytes: Range<u32>) -> Range<u32> {
        if let Some(address) = self.unguard(bytes.clone()) {
            let kind = match self.is_code(address) {
                true => FindingKind::StoreIntoCode,
                false => FindingKind::StorePastSection,
            };
            self.suspect(kind, pc, address);
        }
        self.first_access(bytes, WRITTEN)
    }

    /// A stack may be placed in any variable. It has overflowed if it enters one from above.
    #[cold]
    fn first_push(&mut self, pc: u32, bytes: Range<u32>) -> Range<u32> {
        let hits_code = self.unguard(bytes.clone()).is_some();
        let Some(part) = self.layout.part_at(bytes.start) else {
            let marked = self.first_access(bytes.clone(), WRITTEN);
            let is_free = !self.layout.overlaps(&marked);
            self.mark(if is_free { marked.clone() } else { bytes }, PUSHED);
            return marked;
        };
        let Range { start, end } = part.addresses;
        let came_from_above =
            self.marks_in(end..end.saturating_add(STACK_REACH)).any(|marks| *marks & PUSHED != 0);
        if self.stacks.insert(start) && (hits_code || came_from_above) {
            self.suspect(FindingKind::StackOverflow, pc, bytes.start);
        }
        self.mark(bytes.clone(), WRITTEN | PUSHED);
        bytes
    }

    /// Gives the first of the bytes that was guarded.
    fn unguard(&mut self, mut bytes: Range<u32>) -> Option<u32> {
        let all = bytes.clone();
        let first = bytes.find(|&address| self.marks[address as usize] & GUARDED != 0);
        self.marks_in(all).for_each(|marks| *marks &= !GUARDED);
        first
    }

    #[cold]
    fn first_access(&mut self, mut bytes: Range<u32>, marks: u8) -> Range<u32> {
        if self.first_accesses < EXACT_FIRST_ACCESSES {
            self.first_accesses += 1;
        } else {
            let start = bytes.start - bytes.start % BLOCK_SIZE;
            bytes = start..start + BLOCK_SIZE;
        }
        self.mark(bytes.clone(), marks);
        bytes
    }

    fn mark(&mut self, addresses: Range<u32>, added: u8) {
        self.marks_in(addresses).for_each(|marks| *marks |= added);
    }

    /// Leaves out what lies past the end of memory.
    fn marks_in(&mut self, addresses: Range<u32>) -> impl Iterator<Item = &mut u8> {
        let end = self.marks.len().min(addresses.end as usize);
        self.marks[end.min(addresses.start as usize)..end].iter_mut()
    }
}
