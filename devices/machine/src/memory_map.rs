//! What lies where in a machine's memory, and how it is being used.

use std::ops::Range;

use crate::Access;

/// One kind of RAM, in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryPool {
    pub name: &'static str,
    pub size: u32,
    pub free: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryArea {
    pub name: &'static str,
    pub kind: AreaKind,
    pub addresses: Range<u32>,
}

impl MemoryArea {
    pub fn new(name: &'static str, kind: AreaKind, addresses: Range<u32>) -> Self {
        Self { name, kind, addresses }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AreaKind {
    /// RAM, of which all is free that neither the program nor another area takes.
    Bank,
    /// The part of a bank that a chip can see. It takes nothing.
    Window,
    /// What the system uses, or has given out.
    System,
    /// What the video chip is showing.
    Video,
    Rom,
    Chips,
}

/// An access to data, by the processor or by DMA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryAccess {
    pub address: u32,
    pub bytes: u8,
    pub access: Access,
}
