//! Switching on.

use trap15_cpu::m68000::{Breakpoints, Cpu};
use trap15_machine::{Machine, SplitMix};

use super::hints::VECTORS_END;
use super::{Amiga, Standstill, lend};
use crate::board::Board;
use crate::config::{BootError, Config};
use crate::custom::interrupt;
use crate::firmware::{Code, Firmware};
use crate::floppy::disk::Disk;
use crate::media::{BootProgram, Media};
use crate::memory::AmigaMemory;
use crate::rom::Rom;

/// The firmware takes a frame or two to reach the program.
const MOST_FRAMES_TO_START: u64 = 50;

/// The slots into a frame by which its interrupt has been requested, and by which one that was
/// withdrawn has left the processor's lines.
const VERTICAL_BLANK_SEEN: u64 = 4;
const VERTICAL_BLANK_GONE: u64 = 12;

/// Leaves out the vectors, which every system sets or clears.
fn with_leftovers(mut memory: AmigaMemory, seed: Option<u64>) -> AmigaMemory {
    if let Some(seed) = seed {
        SplitMix(seed).fill(&mut memory.ram_mut()[VECTORS_END as usize..]);
    }
    memory
}

impl Amiga {
    /// With the built-in firmware, the machine stands at the program's first instruction, at the top
    /// of a frame. With a ROM, it stands at the first instruction after reset.
    pub fn new(config: Config, media: Media) -> Result<Self, BootError> {
        Self::with_leftovers(config, media, None)
    }

    /// With an `untidy` seed, memory and registers are as earlier programs might have left them.
    pub fn with_leftovers(
        config: Config,
        media: Media,
        untidy: Option<u64>,
    ) -> Result<Self, BootError> {
        config.check()?;
        match media {
            Media::Program { program, disk } => {
                Self::start_firmware(config, Some(program), disk, untidy)
            }
            Media::Disk(disk) => {
                let mut amiga = Self::start_firmware(config, None, Some(disk), untidy)?;
                // A ROM has only just read the program, so loaders find the disk turning.
                amiga.board.chips.drives.plug_in(0).motor_is_on = true;
                Ok(amiga)
            }
            Media::Rom { rom, extended, disk } => {
                let extended = extended.as_ref().map_or(&[][..], Rom::bytes);
                let memory =
                    with_leftovers(AmigaMemory::new(&config, rom.bytes(), extended), untidy);
                let mut amiga = Self::switched_off(Board::new(config, memory, disk));
                amiga.reset();
                amiga.count_from_here();
                Ok(amiga)
            }
        }
    }

    fn switched_off(board: Board) -> Self {
        let mut cpu = Cpu::default();
        cpu.cycles = 2 * board.chips.now;
        Self {
            cpu,
            board: Box::new(board),
            standstill: None,
            origin: None,
            breakpoints: Breakpoints::default(),
            reports_character_requests: false,
            woven_at: None,
            checker: None,
            last_fetched: 0,
            program_finder: None,
        }
    }

    fn reset(&mut self) {
        self.board.refresh();
        self.cpu.reset(&mut *self.board);
        self.board.run_to(self.cpu.cycles / 2);
    }

    fn start_firmware(
        config: Config,
        program: Option<BootProgram>,
        disk: Option<Disk>,
        untidy: Option<u64>,
    ) -> Result<Self, BootError> {
        let memory =
            with_leftovers(AmigaMemory::new(&config, &Code::default().image(), &[]), untidy);
        let mut amiga = Self::switched_off(Board::new(config, memory, disk));
        amiga.board.memory.set_overlay(false);
        amiga.board.firmware =
            Some(Firmware::new(program, untidy, &mut lend(&mut amiga.cpu, &mut amiga.board))?);
        amiga.reset();
        while amiga.origin.is_none() {
            let reason = match &amiga.standstill {
                Some(Standstill::Fault(fault)) => &fault.explanation,
                None if amiga.totals().frames < MOST_FRAMES_TO_START => {
                    amiga.run_processor(amiga.cpu.cycles + amiga.ticks_per_frame());
                    continue;
                }
                _ => "there is nothing to run",
            };
            return Err(BootError::Program(reason.into()));
        }
        Ok(amiga)
    }

    /// Holds the processor back until the top of the next frame, so that frame 0 is a whole one.
    pub(super) fn begin_program(&mut self) {
        let board = &mut self.board;
        let frames = board.chips.beam.frames;
        while board.chips.beam.frames == frames {
            board.run_to(board.chips.beam.earliest_frame_end() + 1);
        }
        let frame_start = board.chips.beam.line_start;
        board.run_to(frame_start + VERTICAL_BLANK_SEEN);
        board.write_interrupt_requests(interrupt::VERTB);
        board.run_to(frame_start + VERTICAL_BLANK_GONE);
        self.cpu.cycles = 2 * board.chips.now;
        self.pass_interrupts();
        self.board.reschedule();
        self.count_from_here();
    }

    fn count_from_here(&mut self) {
        self.origin = Some(self.totals());
        self.board.finish_sound();
        self.board.chips.audio.mixer.take(&mut Vec::new());
    }
}
