//! The program counter, and the 64 KB that it moves through.

use std::ops::Range;

use crate::engine::{Problem, Result};
use crate::index::Index;

const SIZE: usize = 0x1_0000;

/// One `!pseudopc` block.
#[derive(Clone, Copy, Debug)]
struct Relocation {
    /// What it adds to the counter of the block around it.
    shift: u16,
    outer: Option<Index>,
}

pub struct Memory {
    /// The byte from `!initmem`.
    pub fill: Option<u8>,
    /// Once there is one, overlaps draw no more warnings.
    pub has_invisible_segment: bool,
    /// What this and earlier passes have assembled, which `!skip` leaves as it is.
    pub image: Vec<u8>,
    /// Where the next byte goes.
    position: Option<usize>,
    /// The program counter less the position.
    shift: u16,
    /// The blocks of all passes, since labels refer to them.
    relocations: Vec<Relocation>,
    pub relocation: Option<Index>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            fill: None,
            has_invisible_segment: false,
            image: vec![0; SIZE],
            position: None,
            shift: 0,
            relocations: Vec::new(),
            relocation: None,
        }
    }
}

impl Memory {
    pub fn restart(&mut self) {
        (self.position, self.has_invisible_segment) = (None, false);
    }

    /// It is 0 before the first `* =`.
    pub fn counter(&self) -> u16 {
        (self.position.unwrap_or(0) as u16).wrapping_add(self.shift)
    }

    pub fn is_counter_set(&self) -> bool {
        self.position.is_some() || self.relocation.is_some()
    }

    pub fn set_counter(&mut self, address: i64) {
        self.position = Some((address as u16).wrapping_sub(self.shift).into());
    }

    /// The image from where the next byte goes.
    pub fn ahead(&self) -> &[u8] {
        &self.image[self.position.unwrap_or(0)..]
    }

    /// Moves on by `length` bytes, and gives their place in the image.
    #[inline]
    pub fn claim(&mut self, length: usize) -> Result<Range<usize>> {
        let Some(start) = self.position.filter(|start| length <= SIZE - start) else {
            return Err(self.no_room());
        };
        self.position = Some(start + length);
        Ok(start..start + length)
    }

    #[cold]
    fn no_room(&mut self) -> Problem {
        if self.position.is_some() {
            return Problem::fatal("the program runs past the limit of $FFFF");
        }
        // Carrying on from somewhere keeps this to one error.
        self.position = Some(0x0801);
        Problem::error("the program counter has not been set")
            .help("put a line such as `* = $0801` before the first instruction")
    }

    pub fn begin_relocation(&mut self, address: i64) {
        let shift = (address as u16).wrapping_sub(self.counter());
        self.shift = self.shift.wrapping_add(shift);
        self.relocations.push(Relocation { shift, outer: self.relocation });
        self.relocation = Some(Index::new(self.relocations.len() - 1));
    }

    pub fn end_relocation(&mut self) {
        if let Some(index) = self.relocation {
            let Relocation { shift, outer } = self.relocations[index.get()];
            (self.shift, self.relocation) = (self.shift.wrapping_sub(shift), outer);
        }
    }

    /// An address inside block `relocation` as seen from `levels` blocks further out.
    pub fn unrelocated(
        &self,
        address: i64,
        mut relocation: Option<Index>,
        levels: u8,
    ) -> Option<u16> {
        (0..levels).try_fold(address as u16, |address, _| {
            let Relocation { shift, outer } = self.relocations[relocation?.get()];
            relocation = outer;
            Some(address.wrapping_sub(shift))
        })
    }
}
