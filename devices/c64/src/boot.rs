//! From power-on to a program's first instruction.

use std::ops::RangeInclusive;
use trap15_asm::format::crt::{self, Mode};

use trap15_asm::format::d64::Disk;
use trap15_asm::format::prg::{BASIC_START, Prg};
use trap15_cpu::mos6510::RESET_VECTOR;
use trap15_machine::cia::register::INTERRUPT_CONTROL;
use trap15_machine::{Note, Output, Probes, SplitMix, Stop, Until};

use crate::board::{Board, marks};
use crate::cartridge::Cartridge;
use crate::drive;
use crate::firmware::{BUILT_IN, Roms};
use crate::services::PROMPT;
use crate::sid::SidModel;
use crate::standard::Standard;
use crate::state::{C64, State};

/// The original takes three seconds.
const LONGEST_BOOT_FRAMES: u64 = 500;
const SCREEN_MEMORY: std::ops::Range<usize> = 0x0400..0x07E8;
const LAST_DEVICE: usize = 0xBA;
/// BASIC's pointers to the ends of its program and variables, and the KERNAL's to that of a load.
const END_POINTERS: [usize; 4] = [0x2D, 0x2F, 0x31, 0xAE];
/// BASIC's pointers to the start of its program, and to the tops of its strings and its memory.
const BASIC_LIMITS: [(usize, u16); 3] = [(0x2B, BASIC_START), (0x33, 0xA000), (0x37, 0xA000)];

/// What neither the KERNAL nor BASIC needs to find in order when a program starts: the free zero page,
/// BASIC's workspace, the stack, the registers for SYS, the tape buffer, and all from the sprite
/// pointers up, but for the empty BASIC program.
const LEFTOVERS: [RangeInclusive<usize>; 10] = [
    0x02..=0x02,
    0x22..=0x2A,
    0x57..=0x72,
    0xFB..=0xFE,
    0x0100..=0x01DF,
    0x02A7..=0x02FF,
    0x030C..=0x030E,
    0x0334..=0x03FF,
    0x07E8..=0x07FF,
    0x0803..=0xFFFF,
];

pub struct Setup {
    pub standard: Standard,
    pub sid: SidModel,
    pub roms: Roms,
    /// It starts in place of the program.
    pub cartridge: Option<crt::Cartridge>,
    /// Without one, drive 8 is the project's folder.
    pub disk: Option<Disk>,
    pub program: Prg,
    /// Without one, the program is started as by RUN.
    pub start: Option<u16>,
    /// The seed of what earlier programs have left in memory and the registers.
    pub untidy: Option<u64>,
}

impl Setup {
    /// A PAL machine with the built-in firmware.
    pub fn new(program: Prg) -> Self {
        Self {
            standard: Standard::Pal,
            sid: SidModel::default(),
            roms: Roms::default(),
            cartridge: None,
            disk: None,
            program,
            start: None,
            untidy: None,
        }
    }

    pub fn of_cartridge(cartridge: crt::Cartridge) -> Self {
        let nothing = Prg { load_address: BASIC_START, data: Vec::new() };
        Self { cartridge: Some(cartridge), ..Self::new(nothing) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BootError {
    #[error(
        "it is a BASIC program with no SYS; give ROMs with --rom, or choose a start with --start"
    )]
    NeedsBasic,
    #[error(
        "its SYS leads to ${0:04X}, which is not in the file; either the file is cut short, or BASIC \
         lines put code there and it needs ROMs (--rom)"
    )]
    SysOutside(u16),
    #[error("the {0} ROM is missing: BASIC and the KERNAL only work as a pair")]
    MissingRom(&'static str),
    #[error("the ROMs did not reach BASIC's READY prompt; one of them is damaged or not for a C64")]
    NoPrompt,
    #[error(
        "the cartridge has no \"CBM80\" at $8004, so it is started from BASIC and needs ROMs (--rom)"
    )]
    NoAutostart,
    #[error("the cartridge starts in Ultimax mode, but has no reset vector at $FFFC")]
    NoResetVector,
}

/// The value of `$01` that switches out whatever hides the RAM at `address`, if anything does.
pub fn port_that_uncovers(address: u16) -> Option<u8> {
    match address {
        0xA000..=0xBFFF => Some(0x36),
        0xD000..=0xDFFF => Some(0x34),
        0xE000.. => Some(0x35),
        _ => None,
    }
}

impl C64 {
    /// With the built-in firmware, frame 0 begins at the program's first instruction. With the
    /// user's ROMs it begins at BASIC's prompt, as the command to start the program is typed. With a
    /// cartridge it is the frame in which the reset leads there.
    pub fn new(setup: Setup) -> Result<Self, BootError> {
        let Setup { standard, sid, roms, cartridge, disk, program, start, untidy } = setup;
        match (&roms.basic, &roms.kernal) {
            (None, Some(_)) => return Err(BootError::MissingRom("BASIC")),
            (Some(_), None) => return Err(BootError::MissingRom("KERNAL")),
            _ => {}
        }
        let mut machine = Self {
            state: State::default(),
            board: Board::new(standard, sid, roms.into_firmware()),
            services: Vec::new(),
            probes: Probes::default(),
            asked_at: None,
            pixels: Vec::new(),
        };
        machine.reset();
        machine.state.drive.storage.disk = disk;
        if let Some(cartridge) = cartridge {
            machine.start_cartridge(cartridge, untidy)?;
        } else if machine.board.firmware.is_built_in {
            machine.start_built_in(&program, start, untidy)?;
        } else {
            machine.boot_to_prompt()?;
            machine.leave_untidy(untidy);
            machine.load_program(&program);
            let command = start.map_or("RUN\r".into(), |start| format!("SYS{start}\r"));
            machine.board.chips.input.typed.extend(command.chars());
        }
        machine.board.catch_up();
        machine.board.output = Output::default();
        if machine.board.firmware.is_built_in && start.is_none() {
            machine.warn_of_basic(&program);
        }
        machine.board.rewire();
        machine.state.instructions = 0;
        let clock = machine.board.chips.clock;
        machine.state.origin = clock - clock % standard.cycles_per_frame();
        Ok(machine)
    }

    /// Tells the user something about how the program was started.
    pub fn remark(&mut self, note: Note) {
        self.board.output.notes.push(note);
    }

    fn reset(&mut self) {
        self.state.cpu.pc = self.board.peek_word(RESET_VECTOR);
        self.state.cpu.interrupts_masked = true;
        self.board.instruction = self.state.cpu.pc;
    }

    fn start_cartridge(
        &mut self,
        cartridge: crt::Cartridge,
        untidy: Option<u64>,
    ) -> Result<(), BootError> {
        let (starts_itself, is_built_in) =
            (cartridge.starts_itself(), self.board.firmware.is_built_in);
        if !starts_itself && cartridge.mode == Mode::Ultimax {
            return Err(BootError::NoResetVector);
        } else if !starts_itself && is_built_in {
            return Err(BootError::NoAutostart);
        }
        // A cartridge may never let the KERNAL set its vectors, so a machine without it finds the routines.
        let mut bare = self.clone();
        if is_built_in {
            bare.boot_built_in()
        } else {
            bare.boot_to_prompt()?
        }
        (self.services, self.board.marks) = (bare.services, bare.board.marks);

        // Nothing has cleared any of the RAM yet.
        if let Some(mut random) = untidy.map(SplitMix) {
            random.fill(&mut self.board.ram[..]);
        }
        self.board.chips.cartridge = Some(Cartridge::new(cartridge));
        self.board.rewire();
        self.reset();
        while starts_itself
            && self.board.is_rom(self.state.cpu.pc)
            && self.frames() < LONGEST_BOOT_FRAMES
        {
            let next = Until { instructions: self.state.instructions + 1, ..Until::NEVER };
            if self.run_until(next) != Stop::Reached {
                break;
            }
        }
        Ok(())
    }

    fn start_built_in(
        &mut self,
        program: &Prg,
        start: Option<u16>,
        untidy: Option<u64>,
    ) -> Result<(), BootError> {
        let address = start.or(program.sys_address()).ok_or(BootError::NeedsBasic)?;
        if start.is_none() && !program.contains(address) && !self.board.is_rom(address) {
            return Err(BootError::SysOutside(address));
        }
        self.boot_built_in();
        self.leave_untidy(untidy);
        self.call(address);
        self.load_program(program);
        if program.contains(address) {
            self.uncover(address);
        }
        Ok(())
    }

    fn leave_untidy(&mut self, seed: Option<u64>) {
        let Some(mut random) = seed.map(SplitMix) else { return };
        self.board.catch_up();
        for addresses in LEFTOVERS {
            random.fill(&mut self.board.ram[addresses]);
        }
    }

    /// Switches out whatever hides the RAM at `address`, as the loader of such a program does.
    fn uncover(&mut self, address: u16) {
        let Some(port) = port_that_uncovers(address) else { return };
        self.board.poke(0x01, port);
        // Without the KERNAL, its timer's interrupt would lead nowhere.
        self.state.cpu.interrupts_masked = !self.board.is_rom(RESET_VECTOR);
    }

    fn boot_built_in(&mut self) {
        self.mark_services();
        let finish = BUILT_IN.finish;
        self.board.marks.set(finish..=finish, marks::BREAKPOINT);
        self.run_until(Until::NEVER);
        self.board.marks.clear(finish..=finish, marks::BREAKPOINT);
        self.install_services();

        // The wait for a whole picture and the top of a frame. Its interrupt counts as served.
        let board = &mut self.board;
        let frame = board.standard.cycles_per_frame();
        board.chips.clock = (board.chips.clock + frame).next_multiple_of(frame);
        board.catch_up();
        board.chips.cias[0].touch(INTERRUPT_CONTROL);
    }

    fn boot_to_prompt(&mut self) -> Result<(), BootError> {
        let has_prompt = |machine: &Self| {
            machine.board.ram[SCREEN_MEMORY].windows(PROMPT.len()).any(|text| text == PROMPT)
        };
        while !has_prompt(self) {
            self.run_until(Until::frames(self.frames() + 1));
            self.board.output.sound.clear();
            if self.state.halt.is_some() || self.frames() > LONGEST_BOOT_FRAMES {
                return Err(BootError::NoPrompt);
            }
        }
        // BASIC goes on from printing the prompt to waiting for a line.
        self.run_until(Until::frames(self.frames() + 2));
        self.install_services();
        Ok(())
    }

    fn load_program(&mut self, program: &Prg) {
        self.board.catch_up();
        let ram = &mut self.board.ram;
        let start = usize::from(program.load_address);
        let length = program.data.len().min(ram.len() - start);
        for pointer in END_POINTERS {
            ram[pointer..][..2].copy_from_slice(&((start + length) as u16).to_le_bytes());
        }
        ram[LAST_DEVICE] = drive::DEVICE;
        if self.board.firmware.is_built_in {
            for (pointer, address) in BASIC_LIMITS {
                ram[pointer..][..2].copy_from_slice(&address.to_le_bytes());
            }
        }
        ram[start..][..length].copy_from_slice(&program.data[..length]);
    }
}
