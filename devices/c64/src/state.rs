//! The parts of the machine.

use serde::{Deserialize, Serialize};
use trap15_cpu::mos6510::Cpu;
use trap15_machine::{Fault, HostRequest, Probes};

use crate::board::Board;
use crate::drive::Drive;
use crate::firmware::service::Service;

#[derive(Clone)]
pub struct C64 {
    pub(crate) state: State,
    pub(crate) board: Board,
    /// Where in the ROMs the emulator steps in.
    pub(crate) services: Vec<(u16, Service)>,
    pub(crate) probes: Probes,
    /// The cycle at which a character was last asked for.
    pub(crate) asked_at: Option<u64>,
    /// The picture in the host's colours.
    pub(crate) pixels: Vec<u32>,
}

/// The state that is not the board's.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) cpu: Cpu,
    /// The cycle with which frame 0 began.
    pub(crate) origin: u64,
    pub(crate) instructions: u64,
    pub(crate) drive: Drive,
    pub(crate) halt: Option<Halt>,
    pub(crate) ending: Ending,
    /// The program's last use of the console was to ask for a typed line.
    pub(crate) is_reading_line: bool,
    /// Until then, whatever is in the key buffer was put there by the program.
    #[serde(default)]
    pub(crate) has_been_typed_on: bool,
    /// The last LISTEN or TALK was for a device that is not there.
    #[serde(default)]
    pub(crate) is_addressing_nobody: bool,
}

/// Why the machine stands still.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Halt {
    Host(HostRequest),
    Ended,
    Fault(Fault),
}

/// A program that returns to BASIC has ended once its picture is drawn, its sound has died away,
/// and no interrupt leads back to it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    #[default]
    Running,
    Returned {
        frame: u64,
    },
    /// The end has been reported, and the user has gone on.
    Resumed,
}

impl C64 {
    pub(crate) fn frames(&self) -> u64 {
        (self.board.chips.clock - self.state.origin) / self.board.standard.cycles_per_frame()
    }
}
