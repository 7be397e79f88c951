//! The program counter, and the 64 KB that it moves through. A cartridge's image may go on past them.

use std::ops::Range;

use crate::cartridge::{LARGEST_IMAGE, Place, Storage};
use crate::engine::{Engine, Problem, Result};
use crate::index::Index;
use crate::{Address, ItemFormat, MapKind};

const SIZE: usize = 0x1_0000;

/// A pseudo-PC block: code that is stored at one address and assembled to run at another.
#[derive(Clone, Copy, Debug)]
struct Relocation {
    /// What it adds to the counter of the block around it.
    shift: u16,
    outer: Option<Index>,
}

pub struct AddressSpace {
    /// What this and earlier passes have assembled.
    image: Vec<u8>,
    fill: u8,
    /// Where the next byte goes.
    position: Option<usize>,
    /// The program counter less the position.
    shift: u16,
    /// The blocks of all passes, since labels refer to them.
    relocations: Vec<Relocation>,
    /// The innermost block that is open.
    pub relocation: Option<Index>,
}

impl Default for AddressSpace {
    fn default() -> Self {
        Self {
            image: vec![0; SIZE],
            fill: 0,
            position: None,
            shift: 0,
            relocations: Vec::new(),
            relocation: None,
        }
    }
}

impl AddressSpace {
    pub fn restart(&mut self, engine: &mut Engine) {
        self.position = None;
        engine.output.storage = Some(Storage { stores_the_rest: true, ..Storage::default() });
    }

    pub fn fill(&mut self, byte: u8) {
        self.fill = byte;
        self.image.fill(byte);
    }

    /// It is 0 until it has been set.
    pub fn counter(&self) -> u16 {
        (self.position.unwrap_or(0) as u16).wrapping_add(self.shift)
    }

    pub fn is_counter_set(&self) -> bool {
        self.position.is_some() || self.relocation.is_some()
    }

    pub fn set_counter(&mut self, engine: &Engine, address: i64) {
        let wrapped = (address as u16).wrapping_sub(self.shift).into();
        let unwrapped = match (self.relocation, self.position) {
            (Some(_), Some(position)) => {
                position as i64 + i64::from(address as u16) - i64::from(self.counter())
            }
            _ => address,
        };
        let is_beyond = (SIZE as i64..LARGEST_IMAGE as i64).contains(&unwrapped);
        self.position =
            Some(if is_beyond && self.extend(engine) { unwrapped as usize } else { wrapped });
    }

    /// Makes room for a cartridge's image, and says whether this is one.
    #[cold]
    fn extend(&mut self, engine: &Engine) -> bool {
        let is_cartridge = engine.options.cartridge.is_chosen() || engine.output.is_crt_file();
        if is_cartridge {
            self.image.resize(LARGEST_IMAGE, self.fill);
        }
        is_cartridge
    }

    /// Notes where a label that is defined here is stored.
    #[inline]
    pub fn note_label(&self, engine: &mut Engine) {
        if let Some(storage) = engine.output.storage.as_mut().filter(|_| !engine.options.bytes_only)
        {
            let stored_at = self.position.unwrap_or(0) as u32;
            let place = Place { stored_at, runs_at: self.counter().into() };
            storage.labels.push((engine.at.line, place));
        }
    }

    /// The image from where the next byte goes.
    pub fn ahead(&self) -> &[u8] {
        &self.image[self.position.unwrap_or(0)..]
    }

    /// Outputs bytes of the current statement at the program counter, and moves that on.
    #[inline(always)]
    pub fn emit(
        &mut self,
        engine: &mut Engine,
        bytes: &[u8],
        kind: MapKind,
        item: ItemFormat,
    ) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let counter = self.counter();
        let range = self.claim(engine, bytes.len())?;
        // The source map keeps an entry for each statement.
        engine.budget.spend(48 + bytes.len())?;
        let stored = Address::absolute(range.start as u32);
        self.image[range].copy_from_slice(bytes);
        if stored.offset == u32::from(counter) {
            return engine.emit(stored, bytes, kind, item);
        }
        // In a pseudo-PC block, code is data until the program has copied it to where it runs.
        let (first, is_code) = (engine.output.entry_count(), kind == MapKind::Code);
        engine.emit(stored, bytes, if is_code { MapKind::Data } else { kind }, item)?;
        if is_code {
            engine.map(Address::absolute(counter.into()), bytes.len() as u32, kind, item);
        }
        let entries = first..engine.output.entry_count();
        if let Some(storage) = engine.output.storage.as_mut().filter(|_| !entries.is_empty()) {
            let place = Place { stored_at: stored.offset, runs_at: counter.into() };
            storage.statements.push((entries, Some(place)));
        }
        Ok(())
    }

    /// Moves on by `length` bytes, and gives their place in the image.
    #[inline]
    fn claim(&mut self, engine: &Engine, length: usize) -> Result<Range<usize>> {
        let Some(start) = self.position.filter(|start| {
            length <= self.image.len() - start
                || (self.extend(engine) && length <= LARGEST_IMAGE - start)
        }) else {
            return Err(self.no_room());
        };
        self.position = Some(start + length);
        Ok(start..start + length)
    }

    #[cold]
    fn no_room(&mut self) -> Problem {
        if self.position.is_some() && self.image.len() > SIZE {
            return Problem::fatal("the cartridge is larger than the limit of 1 MB");
        } else if self.position.is_some() {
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
