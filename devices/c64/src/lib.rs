//! The Commodore 64, PAL and NTSC, exact to the cycle.
//!
//! A [`C64`] is a processor and a board with the chips. `boot` brings it to a program's first
//! instruction, `run` moves it on, and `services` helps the ROMs with what lies outside the machine.

mod board;
mod boot;
mod cia;
mod drive;
mod firmware;
mod hints;
mod input;
mod machine;
mod manual;
mod panels;
mod run;
mod services;
mod sid;
mod standard;
mod vic;

use serde::{Deserialize, Serialize};
use trap15_cpu::mos6510::Cpu;
use trap15_machine::{Fault, HostRequest, Probes};

use board::Board;
pub use boot::{BootError, Setup};
use drive::Drive;
pub use firmware::{RomError, Roms};
pub use manual::{kernal_entries, registers};
use services::Service;
pub use standard::Standard;
pub use vic::screen::PALETTE;

#[derive(Clone)]
pub struct C64 {
    state: State,
    board: Board,
    /// Where in the ROMs the emulator steps in. Fixed once the machine has started.
    services: Vec<(u16, Service)>,
    probes: Probes,
    /// The cycle at which a character was last asked for.
    asked_at: Option<u64>,
    /// The picture in the host's colours.
    pixels: Vec<u32>,
}

/// The state that is not the board's.
#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    cpu: Cpu,
    /// The cycle with which frame 0 began.
    origin: u64,
    instructions: u64,
    drive: Drive,
    halt: Option<Halt>,
    ending: Ending,
    /// The program's last use of the console was to ask for a typed line.
    is_reading_line: bool,
}

/// Why the machine stands still.
#[derive(Clone, Serialize, Deserialize)]
enum Halt {
    Host(HostRequest),
    Ended,
    Fault(Fault),
}

/// A program that returns to BASIC has ended once its picture is drawn, its sound has died away,
/// and no interrupt leads back to it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Ending {
    #[default]
    Running,
    Returned {
        frame: u64,
    },
    /// The end has been reported, and the user has gone on.
    Resumed,
}

impl C64 {
    fn frames(&self) -> u64 {
        (self.board.chips.clock - self.state.origin) / self.board.standard.cycles_per_frame()
    }
}
