//! Everything but the processor, and how it is wired.
//!
//! The board runs behind the processor and catches up at each access. Most slots need no work:
//! they are free, or hold a bitplane fetch that can be made later. `slots` skips from one slot that
//! does need work to the next, `registers` and `peripherals` connect the chips, `disks` turns the
//! drives, `display` feeds Denise, and `bus` is what the processor sees.

mod bus;
mod chip_hints;
mod disks;
mod display;
mod memory_map;
mod peripherals;
mod registers;
mod slots;
mod tracing;
mod waiting;

pub use bus::is_firmware_call;

use serde::{Deserialize, Serialize};
use trap15_machine::Output;

use crate::agnus::beam::Beam;
use crate::agnus::bitplanes::Bitplanes;
use crate::agnus::blitter::Blitter;
use crate::agnus::chip_range::ChipRange;
use crate::agnus::copper::Copper;
use crate::agnus::plan::{Basis, Plans};
use crate::agnus::sprites::SpriteChannels;
use crate::agnus::{Clock, NEVER};
use crate::cia::Cia8520;
use crate::config::Config;
use crate::custom::dma;
use crate::denise::screen::Screen;
use crate::denise::{self, Denise};
use crate::firmware::Firmware;
use crate::floppy::Drives;
use crate::floppy::disk::Disk;
use crate::floppy::drive::Drive;
use crate::hooks::DebugHooks;
use crate::keyboard::Keyboard;
use crate::memory::AmigaMemory;
use crate::paula::audio::Audio;
use crate::paula::disk::DiskController;
use crate::paula::interrupts::Interrupts;
use crate::paula::serial::Serial;
use crate::ports::GamePorts;
use crate::sources::LineSources;

/// A register write that has been on the bus, and takes effect a few slots later.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct DelayedWrite {
    due: Clock,
    offset: u16,
    value: u16,
}

/// The state of all the chips.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chips {
    /// The first slot that has not been run.
    pub now: Clock,
    pub beam: Beam,
    pub dma_control: u16,
    pub bitplanes: Bitplanes,
    pub sprites: SpriteChannels,
    pub copper: Copper,
    pub blitter: Blitter,
    pub denise: Denise,
    pub interrupts: Interrupts,
    pub audio: Audio,
    /// The high byte of ADKCON.
    pub disk_control: u16,
    pub disk: DiskController,
    pub serial: Serial,
    pub cias: [Cia8520; 2],
    pub drives: Drives,
    pub keyboard: Keyboard,
    pub ports: GamePorts,
    /// The last word written to each custom register, which only a debugger can see.
    pub written: Vec<u16>,
    /// The instructions that started the copper, the blitter and the disk, to blame for what they do.
    pub copper_starter: u32,
    pub blit_starter: u32,
    pub disk_starter: u32,
    /// The instruction that last set ERSY.
    #[serde(default)]
    beam_stopper: u32,
    /// The last word that the processor moved over the chip bus.
    #[serde(default)]
    bus_word: u16,
    /// The program has been told that it needs chips which this machine lacks.
    #[serde(default)]
    has_asked_for_aga: bool,
    /// Soonest first.
    delayed_writes: Vec<DelayedWrite>,
    /// A bit for each column still to come in which the disk, a voice or a sprite wants the bus.
    wanted_slots: u64,
    /// When the CIAs and the drives next need attention.
    cia_due: [Clock; 2],
    drive_due: Clock,
    /// The line that Denise is drawing, and when it began.
    pub row_line: u16,
    row_start: Clock,
    row_is_in_second_field: bool,
    pub is_interlaced: bool,
    is_expansion_configured: bool,
}

impl Chips {
    fn new(config: &Config, holds_disk: bool) -> Self {
        let beam = Beam::new(config.video);
        let mut bitplanes = Bitplanes::default();
        bitplanes.basis = Basis { line_length: beam.line_length(), ..Basis::default() };
        let mut copper = Copper::default();
        copper.due = NEVER;
        Self {
            now: denise::ROW_START_SLOT.into(),
            dma_control: 0,
            bitplanes,
            sprites: SpriteChannels::default(),
            copper,
            blitter: Blitter::default(),
            denise: Denise::new(2 * u16::from(beam.line_length())),
            interrupts: Interrupts::default(),
            audio: Audio::new(config.video.colour_clocks_per_second()),
            disk_control: 0,
            disk: DiskController::default(),
            serial: Serial::default(),
            cias: [Cia8520::new(0), Cia8520::new(0)],
            drives: Drives::new(holds_disk),
            keyboard: Keyboard::default(),
            ports: GamePorts::default(),
            written: vec![0; 256],
            copper_starter: 0,
            beam_stopper: 0,
            bus_word: 0,
            has_asked_for_aga: false,
            blit_starter: 0,
            disk_starter: 0,
            delayed_writes: Vec::new(),
            wanted_slots: 0,
            cia_due: [NEVER; 2],
            drive_due: NEVER,
            row_line: 0,
            row_start: 0,
            row_is_in_second_field: false,
            is_interlaced: false,
            is_expansion_configured: false,
            beam,
        }
    }

    /// Whether this channel of DMACON is on, and the master switch too.
    #[inline]
    pub fn dma_enabled(&self, channel: u16) -> bool {
        self.dma_control & (channel | dma::MASTER) == channel | dma::MASTER
    }

    /// Whether a state from a file is one that can be run without a panic or an endless catch-up.
    pub fn is_plausible(&self, config: &Config, disks: usize) -> bool {
        let Self { now, beam, bitplanes, .. } = self;
        let since_row_start = now.wrapping_sub(self.row_start);
        let is_next_row = self.row_start == beam.line_start;
        let row_length = beam.line_start.wrapping_sub(self.row_start);
        let events = [self.copper.due, self.audio.next_byte(), self.serial.due(), self.drive_due];
        *now < 1 << 56
            && beam.is_plausible(config.video, *now)
            && since_row_start < 256
            && (is_next_row || row_length == self.denise.row_slots())
            && (!is_next_row || self.denise.row_slots() == beam.line_length().into())
            && self.denise.is_plausible(2 * since_row_start as u16)
            && bitplanes.basis.line_length == beam.line_length()
            && bitplanes.is_at(beam.column(*now))
            && self.blitter.is_plausible()
            && self.written.len() == 256
            && self.drives.iter().filter_map(Drive::given_disk).all(|disk| disk < disks)
            && self.audio.mixer.is_at(config.video.colour_clocks_per_second(), *now)
            && self.cias.iter().all(|cia| cia.is_at(*now))
            && events.iter().all(|due| due >= now)
            && self.wanted_slots & !slots::WANTABLE == 0
    }
}

pub struct Board {
    pub config: Config,
    pub chips: Chips,
    pub memory: AmigaMemory,
    /// Every disk that has been in a drive, in the order in which they came.
    pub disks: Vec<Disk>,
    pub screen: Screen,
    pub sources: LineSources,
    /// Console text and notes not yet taken.
    pub output: Output,
    pub hooks: DebugHooks,
    /// Unless the user gave a ROM.
    pub firmware: Option<Firmware>,

    // The rest follows from the above, and is kept only to save time.
    plans: Plans,
    fetch_range: ChipRange,
    denise_tools: Box<denise::Tools>,
    /// When a delayed write, a peripheral or the end of a line or row is next due.
    next_timer: Clock,
    /// The next slot that needs work, the blitter's aside.
    next_event: Clock,
    is_blitting: bool,
    /// Before this, an access by the processor finds nothing to catch up on.
    quiet_until: Clock,
    /// Before this, nothing can happen that a processor off the chip bus would notice.
    horizon: Clock,
    /// Of the waiting loop that the processor is in.
    rhythm: Option<waiting::Rhythm>,
}

impl Board {
    pub fn new(config: Config, memory: AmigaMemory, disk: Option<Disk>) -> Self {
        let chips = Chips::new(&config, disk.is_some());
        let mut board = Self {
            config,
            memory,
            disks: Vec::from_iter(disk),
            screen: Screen::new(config.video),
            sources: LineSources::new(),
            output: Output::default(),
            hooks: DebugHooks::default(),
            firmware: None,
            plans: Plans::new(chips.bitplanes.basis),
            fetch_range: ChipRange::EVERYTHING,
            denise_tools: denise::Tools::new(&chips.denise),
            next_timer: 0,
            next_event: 0,
            is_blitting: false,
            quiet_until: 0,
            horizon: 0,
            rhythm: None,
            chips,
        };
        board.refresh();
        board
    }

    /// Works out afresh all that follows from the chips' state and the hooks.
    pub fn refresh(&mut self) {
        self.plans.select(self.chips.bitplanes.basis);
        self.fetch_range = ChipRange::EVERYTHING;
        self.denise_tools = denise::Tools::new(&self.chips.denise);
        self.denise_tools.hidden = denise::Layers::from_bits(self.hooks.hidden.layers);
        self.chips.audio.muted = self.hooks.hidden.voices;
        self.update_overlay();
        self.hooks.look_ahead(&self.chips.beam, self.chips.now);
        self.reschedule();
    }

    /// Brings every lazy part up to the present, which makes the state the same however the run
    /// was cut up.
    pub fn settle(&mut self) {
        self.draw();
        self.finish_sound();
        for cia in &mut self.chips.cias {
            cia.run_to(self.chips.now - 1);
        }
    }

    /// Makes the samples up to the present.
    pub fn finish_sound(&mut self) {
        self.run_audio();
        self.chips.audio.mixer.advance(self.chips.now);
    }
}
