//! Free memory. The lists are kept outside the guest, which often tramples over memory it does not own.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use trap15_machine::MemoryPool;

use crate::memory::AmigaMemory;

pub const MEMF_PUBLIC: u32 = 1;
pub const MEMF_CHIP: u32 = 1 << 1;
pub const MEMF_FAST: u32 = 1 << 2;
pub const MEMF_CLEAR: u32 = 1 << 16;
const MEMF_LARGEST: u32 = 1 << 17;
pub const MEMF_REVERSE: u32 = 1 << 18;
const MEMF_TOTAL: u32 = 1 << 19;

/// The exception vectors end here.
pub const FIRST_FREE_ADDRESS: u32 = 0x400;

const BLOCK: u32 = 8;
/// The index of its region.
const CHIP: usize = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Region {
    pub addresses: Range<u32>,
    pub attributes: u32,
    /// In ascending order, and never touching.
    free: Vec<Range<u32>>,
    /// A block that is in use only until something else needs the room.
    loan: Option<Range<u32>>,
}

/// Fast, slow and chip RAM, in the order in which they are given out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Heap(pub [Region; 3]);

fn length(range: &Range<u32>) -> u32 {
    range.end.saturating_sub(range.start)
}

/// The whole blocks that hold these bytes.
fn blocks(address: u32, size: u32) -> Option<Range<u32>> {
    let end = address.checked_add(size)?.checked_next_multiple_of(BLOCK)?;
    (size > 0).then_some(address / BLOCK * BLOCK..end)
}

fn covers(outer: &Range<u32>, inner: &Range<u32>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl Heap {
    pub fn new(memory: &AmigaMemory) -> Self {
        let region = |addresses: Range<u32>, kind| Region {
            free: Vec::from_iter(Some(addresses.clone()).filter(|all| !all.is_empty())),
            addresses,
            attributes: MEMF_PUBLIC | kind,
            loan: None,
        };
        Self([
            region(memory.fast_addresses(), MEMF_FAST),
            region(memory.slow_addresses(), MEMF_FAST),
            region(FIRST_FREE_ADDRESS..memory.chip_addresses().end, MEMF_CHIP),
        ])
    }

    fn regions(&self, requirements: u32) -> impl Iterator<Item = &Region> {
        let kind = requirements & (MEMF_CHIP | MEMF_FAST);
        self.0.iter().filter(move |region| region.attributes & kind == kind)
    }

    pub fn allocate(&mut self, size: u32, requirements: u32) -> Option<u32> {
        self.recalling_loan(|heap| heap.take(size, requirements))
    }

    pub fn allocate_zeros(
        &mut self,
        size: u32,
        requirements: u32,
        memory: &mut AmigaMemory,
    ) -> Option<u32> {
        let address = self.allocate(size, requirements)?;
        // A state from a file may claim more than there is.
        memory.write(address, &vec![0; memory.ram().len().min(size as usize)]);
        Some(address)
    }

    /// Takes these bytes if they are all free, and returns the start of their first block.
    pub fn allocate_at(&mut self, address: u32, size: u32) -> Option<u32> {
        self.recalling_loan(|heap| heap.take_at(address, size))
    }

    /// Gives zeroed chip RAM, which counts as free and is taken back if an allocation needs it.
    pub fn lend(&mut self, size: u32, memory: &mut AmigaMemory) -> Option<u32> {
        let address = self.allocate_zeros(size, MEMF_CHIP, memory)?;
        self.0[CHIP].loan = blocks(address, size);
        Some(address)
    }

    pub fn loan(&self) -> Option<Range<u32>> {
        self.0[CHIP].loan.clone()
    }

    /// Makes the loan an ordinary allocation. Returns whether there was one.
    pub fn keep_loan(&mut self) -> bool {
        self.0[CHIP].loan.take().is_some()
    }

    pub fn recall_loan(&mut self) {
        if let Some(loan) = self.0[CHIP].loan.take() {
            self.free(loan.start, length(&loan));
        }
    }

    fn without_loan(&self) -> Self {
        let mut heap = self.clone();
        heap.recall_loan();
        heap
    }

    fn recalling_loan(&mut self, take: impl Fn(&mut Self) -> Option<u32>) -> Option<u32> {
        take(self).or_else(|| {
            let mut heap = self.without_loan();
            take(&mut heap).inspect(|_| *self = heap)
        })
    }

    fn take(&mut self, size: u32, requirements: u32) -> Option<u32> {
        let size = length(&blocks(0, size)?);
        let address = self.regions(requirements).find_map(|region| {
            let mut fitting = region.free.iter().filter(|free| length(free) >= size);
            if requirements & MEMF_REVERSE == 0 {
                fitting.next().map(|free| free.start)
            } else {
                fitting.next_back().map(|free| free.end - size)
            }
        })?;
        self.take_at(address, size)
    }

    fn take_at(&mut self, address: u32, size: u32) -> Option<u32> {
        let wanted = blocks(address, size)?;
        let is_free =
            self.regions(0).flat_map(|region| &region.free).any(|free| covers(free, &wanted));
        is_free.then(|| {
            self.reserve(address, size);
            wanted.start
        })
    }

    /// Takes whichever of these bytes are free.
    pub fn reserve(&mut self, address: u32, size: u32) {
        let Some(taken) = blocks(address, size) else { return };
        for region in &mut self.0 {
            let sides = |free: &Range<u32>| {
                [free.start..free.end.min(taken.start), free.start.max(taken.end)..free.end]
            };
            region.free =
                region.free.iter().flat_map(sides).filter(|side| !side.is_empty()).collect();
        }
    }

    /// Returns false, and frees nothing, if any of it is free already or is not RAM.
    pub fn free(&mut self, address: u32, size: u32) -> bool {
        let Some(mut freed) = blocks(address, size) else { return size == 0 };
        let Some(region) = self.0.iter_mut().find(|region| covers(&region.addresses, &freed))
        else {
            return false;
        };
        if region.free.iter().any(|free| free.start < freed.end && freed.start < free.end) {
            return false;
        }
        region.free.retain(|free| {
            let touches = free.end == freed.start || free.start == freed.end;
            if touches {
                freed = free.start.min(freed.start)..free.end.max(freed.end);
            }
            !touches
        });
        let place = region.free.partition_point(|free| free.start < freed.start);
        region.free.insert(place, freed);
        true
    }

    pub fn available(&self, requirements: u32) -> u32 {
        let heap = self.without_loan();
        let regions = heap.regions(requirements);
        if requirements & MEMF_TOTAL != 0 {
            return regions.map(|region| length(&region.addresses)).fold(0, u32::saturating_add);
        }
        let sizes = regions.flat_map(|region| &region.free).map(length);
        sizes.fold(0, if requirements & MEMF_LARGEST == 0 { u32::saturating_add } else { u32::max })
    }

    /// Those that are fitted, chip RAM first.
    pub fn pools(&self) -> Vec<MemoryPool> {
        let regions = self.0.iter().zip(["Fast RAM", "Slow RAM", "Chip RAM"]).rev();
        let pools = regions.map(|(region, name)| MemoryPool {
            name,
            // The first kilobyte of chip RAM holds the vectors, and is never given out.
            size: length(&region.addresses).next_multiple_of(2 * FIRST_FREE_ADDRESS),
            free: region.free.iter().chain(&region.loan).map(length).sum(),
        });
        pools.filter(|pool| pool.size > 0).collect()
    }

    pub fn free_blocks(&self) -> Vec<Range<u32>> {
        self.without_loan().0.into_iter().flat_map(|region| region.free).collect()
    }

    pub fn largest(&self, requirements: u32) -> u32 {
        self.available(requirements | MEMF_LARGEST)
    }

    /// 0 if the address is not in RAM.
    pub fn attributes_at(&self, address: u32) -> u32 {
        let region = self.0.iter().find(|region| region.addresses.contains(&address));
        region.map_or(0, |region| region.attributes)
    }
}
