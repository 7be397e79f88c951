//! What a debugger gathers from the bus. None of it is state.

use trap15_cpu::mos6510::{Cpu, Read};
use trap15_machine::{ActivityLog, DisplayWrite, Hidden, LoopWatch, Stop, Watch};

use super::trace::Trace;

#[derive(Clone, Copy)]
pub struct BusCycle {
    pub clock: u64,
    pub address: u16,
    pub value: u8,
    /// `None` for a write.
    pub read: Option<Read>,
    /// The instruction that it is part of.
    pub instruction: u16,
}

#[derive(Clone, Default)]
pub struct Observer {
    /// The first watched access of this instruction.
    pub hit: Option<Stop>,
    /// They narrow the marks to a bank.
    pub watches: Vec<Watch>,
    /// With their deadlines in cycles since power-on. They narrow the write watch on their address.
    pub display_writes: Vec<DisplayWrite>,
    pub trace: Option<Box<Trace>>,
    pub hidden: Hidden,
    /// While wanted, every cycle.
    pub cycles: Option<Vec<BusCycle>>,
    pub loops: LoopWatch<Cpu>,
    pub activity: ActivityLog,
    /// Whether `activity` also gets the cycles that the VIC-II takes.
    pub logs_stalls: bool,
    /// Whether the marks are gathering a footprint.
    pub keeps_footprint: bool,
}
