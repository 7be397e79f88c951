//! Puts programs into memory.

use serde::{Deserialize, Serialize};
use trap15_asm::MemoryType;
use trap15_asm::format::hunk::Executable;

use super::guest::to_latin1;
use super::heap::{FIRST_FREE_ADDRESS, Heap, MEMF_CHIP, MEMF_FAST};
use crate::memory::AmigaMemory;

/// Before each hunk lie its size and a BPTR to the next. Self-unpacking programs follow them.
const HUNK_HEADER: u32 = 8;

/// A program in memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Loaded {
    pub start: u32,
    /// Empty for a program at fixed addresses.
    pub sections: Vec<u32>,
    /// The BPTR of its name, which C start-up code insists on.
    pub name: u32,
    /// The address and length of the rest of its command line.
    pub arguments: (u32, u32),
    /// The address and size of all that was allocated for it.
    blocks: Vec<(u32, u32)>,
}

impl Loaded {
    pub fn executable(
        executable: &Executable,
        heap: &mut Heap,
        memory: &mut AmigaMemory,
    ) -> Result<Self, String> {
        let mut loaded = Self::default();
        for (index, section) in executable.sections.iter().enumerate() {
            let (requirements, kind) = match section.memory {
                MemoryType::Any => (0, "RAM"),
                MemoryType::Chip => (MEMF_CHIP, "chip RAM"),
                MemoryType::Fast => (MEMF_FAST, "slow or fast RAM"),
            };
            let size = section.size.saturating_add(HUNK_HEADER);
            let address = heap.allocate(size, requirements).ok_or_else(|| {
                let largest = heap.largest(requirements);
                loaded.unload(heap);
                let name = match section.name.as_str() {
                    "" => format!("hunk {index}"),
                    name => format!("section \"{name}\""),
                };
                format!(
                    "its {name} needs {} bytes of {kind}, and the largest free block has \
                     {largest}; give the machine more memory",
                    section.size
                )
            })?;
            loaded.blocks.push((address, size));
            loaded.sections.push(address + HUNK_HEADER);
        }
        for segment in executable.relocate(&loaded.sections) {
            memory.write(segment.address, &segment.bytes);
        }
        for (index, &(address, size)) in loaded.blocks.iter().enumerate() {
            memory.set_long(address, size.next_multiple_of(4));
            memory.set_long(address + 4, loaded.hunk_pointer(index + 1));
        }
        loaded.start = *loaded.sections.first().ok_or("it has no code")?;
        Ok(loaded)
    }

    pub fn absolute(
        segments: &[(u32, Vec<u8>)],
        start: u32,
        heap: &mut Heap,
        memory: &mut AmigaMemory,
    ) -> Result<Self, String> {
        let ram = [memory.chip_addresses(), memory.slow_addresses(), memory.fast_addresses()];
        for (address, bytes) in segments.iter().filter(|(_, bytes)| !bytes.is_empty()) {
            let (address, size) = (*address, bytes.len() as u32);
            let last = address.saturating_add(size - 1);
            if address < FIRST_FREE_ADDRESS {
                return Err(format!(
                    "it puts bytes at ${address:X}, among the exception vectors; \
                     on the Amiga, place it at ${FIRST_FREE_ADDRESS:X} or higher"
                ));
            }
            if !ram.iter().any(|ram| ram.contains(&address) && ram.contains(&last)) {
                return Err(format!(
                    "it puts bytes at ${address:X} to ${last:X}, and this Amiga has no RAM for \
                     all of them; chip RAM ends at ${:X}",
                    ram[0].end - 1
                ));
            }
            heap.reserve(address, size);
            memory.write(address, bytes);
        }
        Ok(Self { start, ..Self::default() })
    }

    pub fn holds(&self, address: u32) -> bool {
        self.blocks.iter().any(|&(start, size)| address.wrapping_sub(start) < size)
    }

    /// The BPTR by which AmigaDOS knows a hunk; 0 past the last.
    pub fn hunk_pointer(&self, index: usize) -> u32 {
        self.sections.get(index).map_or(0, |address| address.wrapping_sub(4) / 4)
    }

    /// Puts the name into memory after its length, and the arguments before a line feed.
    pub fn place_command(
        &mut self,
        [name, arguments]: [&str; 2],
        requirements: u32,
        heap: &mut Heap,
        memory: &mut AmigaMemory,
    ) -> Result<(), String> {
        let name: Vec<u8> = to_latin1(name).take(u8::MAX.into()).collect();
        let mut text = [&[name.len() as u8], &name[..], &[0]].concat();
        let start = text.len() as u32;
        text.extend(to_latin1(arguments).chain(*b"\n\0"));
        let size = text.len() as u32;
        let address = heap.allocate(size, requirements).ok_or("it leaves no memory free")?;
        self.blocks.push((address, size));
        memory.write(address, &text);
        self.name = address / 4;
        self.arguments = (address + start, size - start - 1);
        Ok(())
    }

    pub fn unload(&mut self, heap: &mut Heap) {
        for (address, size) in self.blocks.drain(..) {
            heap.free(address, size);
        }
    }
}

/// Frees the chain of hunks that begins at a BPTR, as the program may have rearranged it. Returns
/// false if there is none, or one of them is not allocated.
pub fn unload_hunks(mut hunk: u32, heap: &mut Heap, memory: &AmigaMemory) -> bool {
    while hunk != 0 {
        let address = hunk.wrapping_mul(4).wrapping_sub(4);
        if !heap.free(address, memory.long(address).max(HUNK_HEADER)) {
            break;
        }
        hunk = memory.long(address + 4);
        if hunk == 0 {
            return true;
        }
    }
    false
}
