//! All that the built-in firmware sees of the machine.

use trap15_cpu::m68000::Cpu;
use trap15_machine::{Fault, HostRequest, Output};

use crate::config::Config;
use crate::floppy::Drives;
use crate::floppy::disk::Disk;
use crate::memory::AmigaMemory;

/// Lent to the firmware while it serves a call. The call takes no time, and reaches no chip: the
/// firmware's 68000 code does that.
pub struct System<'a> {
    pub config: &'a Config,
    /// Its program counter is already past the calling word, and may be changed. The prefetch
    /// queue is filled afresh after the call.
    pub cpu: &'a mut Cpu,
    pub memory: &'a mut AmigaMemory,
    /// COP1LC.
    pub copper_list: u32,
    pub drives: &'a Drives,
    /// Every disk that has been in a drive. One that was booted is the first.
    pub disks: &'a mut [Disk],
    /// For console text and notes.
    pub output: &'a mut Output,
}

/// How the run goes on after a firmware call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Continue,
    /// The next instruction is the program's first. The first time, the machine holds it back until
    /// the top of a frame, and counts its progress from there.
    StartProgram,
    /// Goes on, after telling a front end that feeds the keyboard from a pipe to type something.
    WantsCharacter,
    Halt,
    Fault(Fault),
    /// The machine stands still until the host answers, then gives the firmware the reply.
    Host(HostRequest),
}
