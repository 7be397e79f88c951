//! Everything that the processor is wired to.
//!
//! The processor leads and the chips follow. A chip catches up only when it is accessed, when its
//! forecast says that it may take the bus or interrupt, or when memory that it reads is about to
//! change. Forecasts are not state, so when a chip caught up leaves no trace.

mod bus;
mod chips;
mod expansion;
pub mod marks;
mod memory_map;
mod observer;
mod port;
mod serial;
pub mod trace;
mod waiting;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use trap15_asm::format::crt::Mode;
use trap15_cpu::memory_checker::MemoryChecker;
use trap15_machine::{Hidden, Hints, Output};

use crate::cartridge::Cartridge;
use crate::cia::Cia;
use crate::firmware::Firmware;
use crate::input::Input;
use crate::sid::{Sid, SidModel};
use crate::standard::Standard;
use crate::vic::screen::{Layers, Screen};
use crate::vic::view::FontPlace;
use crate::vic::{Vic, View};
use marks::Marks;
pub use observer::{BusCycle, Observer};
use port::Port;
use serial::SerialWait;

pub const VIC: u16 = 0xD000;
pub const SID: u16 = 0xD400;
pub const COLOUR_RAM: u16 = 0xD800;
pub const CIA_1: u16 = 0xDC00;
pub const CIA_2: u16 = 0xDD00;
/// Nothing answers from here on without a cartridge.
const EXPANSION: u16 = 0xDE00;

#[derive(Clone, Serialize, Deserialize)]
pub struct Chips {
    /// The cycle that the processor's next access takes, counted from power-on.
    pub clock: u64,
    port: Port,
    pub vic: Vic,
    pub sid: Sid,
    pub cias: [Cia; 2],
    pub input: Input,
    #[serde(with = "serde_bytes")]
    pub colours: [u8; 0x400],
    /// The cycle in which NMI fell, until the processor serves it.
    nmi_edge: Option<u64>,
    #[serde(default)]
    pub cartridge: Option<Cartridge>,
    #[serde(default)]
    pub serial_wait: SerialWait,
}

#[derive(Clone)]
pub struct Board {
    pub chips: Chips,
    pub standard: Standard,
    pub ram: Box<[u8; 0x10000]>,
    pub screen: Screen,
    pub firmware: Firmware,
    pub marks: Marks,
    pub output: Output,
    pub observer: Observer,
    pub hints: Hints,
    pub checker: Option<MemoryChecker>,
    /// The address of the instruction being run, or between instructions of the last one.
    pub instruction: u16,
    /// The processor's inner loop ends at this cycle.
    pub deadline: u64,
    /// The marks that send a read or a write the slow way.
    read_marks: u16,
    write_marks: u16,
    /// The cartridge's mode that the marks are set for, and a bit for each 8 KB where its ROM is seen.
    marked_mode: Mode,
    cartridge_windows: u8,
    /// The RAM from which the VIC-II may be drawing graphics.
    patterns: Range<u32>,
    /// The first cycles in which BA, IRQ and NMI may be active.
    stall_due: u64,
    irq_due: u64,
    nmi_due: u64,
    /// The cycle after the last read that had to wait.
    held_until: u64,
}

impl Chips {
    /// Whether a state from a file is one that chips which have all caught up can be in.
    pub fn is_valid(&self, standard: Standard) -> bool {
        // Nine thousand years, which leaves all sums of times room.
        (1..1 << 58).contains(&self.clock)
            && self.vic.is_valid(standard, self.clock)
            && self.sid.is_valid(standard.cycles_per_second(), self.clock)
            && self.cias.iter().all(|cia| cia.is_valid(standard, self.clock - 1))
            && self.nmi_edge.is_none_or(|edge| edge <= self.clock)
            && self.cartridge.as_ref().is_none_or(Cartridge::is_valid)
    }
}

/// In Ultimax mode the VIC-II sees the cartridge, and not the character ROM.
#[inline]
fn font_for_vic<'a>(
    firmware: &'a Firmware,
    cartridge: Option<&'a Cartridge>,
) -> (&'a [u8; 0x1000], FontPlace) {
    match cartridge.and_then(Cartridge::patterns) {
        Some(patterns) => (patterns, FontPlace::ULTIMAX),
        None => (&firmware.font, FontPlace::USUAL),
    }
}

impl Board {
    pub fn new(standard: Standard, sid: SidModel, firmware: Firmware) -> Self {
        let chips = Chips {
            clock: 1,
            port: Port::default(),
            vic: Vic::new(standard),
            sid: Sid::new(standard.cycles_per_second(), sid),
            cias: [Cia::new(standard), Cia::new(standard)],
            input: Input::default(),
            colours: [0; 0x400],
            nmi_edge: None,
            cartridge: None,
            serial_wait: SerialWait::default(),
        };
        let mut board = Self {
            chips,
            standard,
            ram: Box::new([0; 0x10000]),
            screen: Screen::new(standard),
            firmware,
            marks: Marks::new(),
            output: Output::default(),
            observer: Observer::default(),
            hints: Hints::default(),
            checker: None,
            instruction: 0,
            deadline: 0,
            read_marks: 0,
            write_marks: 0,
            marked_mode: Mode::Off,
            cartridge_windows: 0,
            patterns: 0..0,
            stall_due: 0,
            irq_due: 0,
            nmi_due: 0,
            held_until: 0,
        };
        board.rewire();
        board
    }

    /// Works out again all that follows from the chips' state.
    pub fn rewire(&mut self) {
        self.map_memory();
        self.find_patterns();
        (self.stall_due, self.irq_due, self.nmi_due, self.held_until) = (0, 0, 0, 0);
        self.hide(self.observer.hidden);
    }

    pub fn hide(&mut self, hidden: Hidden) {
        self.observer.hidden = hidden;
        self.screen.hidden = Layers::from_bits(hidden.layers);
        self.chips.sid.muted = hidden.voices;
    }

    fn map_memory(&mut self) {
        self.mark_cartridge();
        let mapped;
        (mapped, self.cartridge_windows) = self.chips.port.mapped(self.marked_mode);
        self.read_marks = mapped | marks::OVERLAID | marks::WATCH_READ | marks::CHECK_READ;
        self.write_marks = mapped & marks::CHIPS
            | marks::OVERLAID
            | marks::IDLE_BYTE
            | marks::WATCH_WRITE
            | marks::UNWRITTEN
            | marks::CHECK_WRITE;
    }

    fn find_patterns(&mut self) {
        let (start, size) = self.chips.vic.registers.pattern_area();
        let start = u32::from(self.vic_bank() | start);
        self.patterns = start..start + u32::from(size);
    }

    /// The marks of the ROMs that are switched in.
    pub fn mapped_roms(&self) -> u16 {
        self.read_marks & (marks::BASIC | marks::KERNAL)
    }

    /// The marks of what a read at this address meets.
    pub fn mapped_at(&self, address: u16) -> u16 {
        self.marks.at(address) & self.read_marks
    }

    pub fn is_rom(&self, address: u16) -> bool {
        self.marks.at(address) & self.mapped_roms() != 0
    }

    pub fn vic_bank(&self) -> u16 {
        u16::from(!self.chips.cias[1].outputs()[0] & 3) << 14
    }

    pub fn view(&self) -> View<'_> {
        let (font, font_place) = font_for_vic(&self.firmware, self.chips.cartridge.as_ref());
        let (ram, colours) = (&*self.ram, &self.chips.colours);
        View { ram, font, font_place, colours, bank: self.vic_bank(), processor_byte: 0xFF }
    }

    /// Runs the VIC-II through every cycle before `clock`.
    fn run_vic(&mut self, clock: u64, processor_byte: u8) {
        let bank = self.vic_bank();
        let Chips { vic, colours, cartridge, .. } = &mut self.chips;
        let (font, font_place) = font_for_vic(&self.firmware, cartridge.as_ref());
        let view = View { ram: &self.ram, font, font_place, colours, bank, processor_byte };
        vic.run_until(clock, &view, &mut self.screen);
    }

    /// Runs CIA 1 (index 0) or CIA 2 up to an access in `cycle`.
    fn run_cia(&mut self, index: usize, cycle: u64) {
        let cia = &mut self.chips.cias[index];
        let was_interrupting = cia.core.is_interrupting();
        cia.run_to(cycle);
        if index == 1 && !was_interrupting && cia.core.is_interrupting() {
            self.chips.nmi_edge.get_or_insert(cia.core.interrupt_pin().since);
        }
    }

    /// Between instructions, brings the picture up to the present.
    pub fn catch_up_video(&mut self) {
        self.run_vic(self.chips.clock, 0xFF);
    }

    pub fn catch_up_sound(&mut self) {
        self.chips.sid.run_until(self.chips.clock, &mut self.output.sound);
    }

    /// Between instructions, brings every chip up to the present.
    pub fn catch_up(&mut self) {
        self.catch_up_video();
        self.catch_up_sound();
        (0..2).for_each(|index| self.run_cia(index, self.chips.clock - 1));
    }

    /// The RESTORE key, which is wired to NMI. It does nothing while CIA 2 holds that line.
    pub fn press_restore(&mut self) {
        self.catch_up();
        if !self.chips.cias[1].core.is_interrupting() {
            self.chips.nmi_edge.get_or_insert(self.chips.clock);
            self.nmi_due = 0;
        }
    }
}
