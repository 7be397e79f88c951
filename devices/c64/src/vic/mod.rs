//! The VIC-II video chip: the 6569 (PAL) and the 6567R8 (NTSC).
//!
//! It follows Christian Bauer's "The MOS 6567/6569 video controller and its application in the
//! Commodore 64", whose cycle numbers and counter names are used here. The delays within a cycle
//! are those that VICE's test programs measure. The newer 8565 and 8562 are not modelled.
//!
//! The chip runs lazily, in spans: stretches of a line in which no register changes. Each unit goes
//! through a whole span before the next one does. The cycle after a write is a span of its own.

mod border;
mod forecast;
mod graphics;
pub mod registers;
pub mod screen;
mod sequencer;
mod span;
mod sprite_dma;
mod sprites;
#[cfg(test)]
mod tests;
pub mod view;

use serde::{Deserialize, Serialize};
use trap15_machine::BeamPosition;
use trap15_machine::cia::InterruptPin;

use crate::standard::Standard;
use border::Border;
use registers::*;
pub use sequencer::BAD_CYCLES;
use sequencer::{GRAPHICS_CYCLES, MATRIX_CYCLES, Sequencer};
use sprite_dma::{SpriteDma, slot};
use sprites::Sprites;

pub use forecast::affects_forecasts;
pub use graphics::Mode;
pub use view::{BANK_SIZE, View};

/// A sprite from here on starts in the line of its Y coordinate, before its data is fetched.
const EARLY_SPRITE_X: u16 = 0x164;
const REFRESH_CYCLES: std::ops::Range<u16> = 11..16;

/// What the chip takes the bus for. Without an address, it is only waiting for the bus.
#[derive(Clone, Copy)]
pub enum Claim {
    BadLine(Option<u16>),
    Sprite(Option<(u8, u16)>),
}

/// Something done to the chip in the last cycle, which takes effect during the next.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Disturbance {
    Written(u8),
    /// A collision register was read, which holds it clear for a cycle and a half.
    Cleared(u8),
    StillCleared(u8),
    Pen,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Vic {
    standard: Standard,
    /// The next cycle to run, as a time and as a place.
    clock: u64,
    line: u16,
    cycle: u16,
    pub registers: Registers,
    /// The registers as the pixel pipeline sees them, up to a cycle late.
    shown: Registers,
    disturbance: Option<Disturbance>,
    raster_matches: bool,
    pen_is_low: bool,
    pen_is_latched: bool,
    pub pin: InterruptPin,
    pub sequencer: Sequencer,
    pub border: Border,
    shifter: graphics::Shifter,
    pub dma: SpriteDma,
    sprites: Sprites,
}

impl Vic {
    pub fn new(standard: Standard) -> Self {
        Self {
            standard,
            clock: 0,
            line: standard.first_line(),
            cycle: 1,
            registers: Registers::default(),
            shown: Registers::default(),
            disturbance: None,
            raster_matches: false,
            pen_is_low: false,
            pen_is_latched: false,
            pin: InterruptPin::default(),
            sequencer: Sequencer::default(),
            border: Border::default(),
            shifter: graphics::Shifter::default(),
            dma: SpriteDma::default(),
            sprites: Sprites::default(),
        }
    }

    /// Whether a state from a file is one that the chip can be in, having run up to `clock`.
    pub fn is_valid(&self, standard: Standard, clock: u64) -> bool {
        (self.standard, self.clock) == (standard, clock)
            && self.position() == standard.position_at(clock)
            && self.sequencer.is_valid(standard, self.cycle)
    }

    fn position(&self) -> BeamPosition {
        BeamPosition { line: self.line, column: self.cycle }
    }

    /// The number of the cycle that has just been run.
    fn last_cycle(&self) -> u16 {
        if self.cycle == 1 { self.standard.cycles_per_line() } else { self.cycle - 1 }
    }

    pub fn is_bad_line(&self) -> bool {
        self.sequencer.bad_since.is_some()
    }

    /// Why BA was low in the cycle that has just been run.
    pub fn claim(&self, view: &View) -> Claim {
        let cycle = self.last_cycle();
        let in_slot = |sprite: u8| {
            let later = (0..2).find(|&later| slot(self.standard, sprite, later) == cycle)?;
            let pointer = view.byte(self.registers.sprite_pointer_address(sprite));
            // One byte is read in the first cycle, and two in the second.
            let offset = self.dma.mc[usize::from(sprite)].wrapping_sub(1 + later as u8) % 64;
            Some((sprite, view.bank | u16::from(pointer) << 6 | u16::from(offset)))
        };
        if self.is_bad_line() && BAD_CYCLES.contains(&cycle) {
            let cell = view.bank | self.registers.matrix_address() | self.sequencer.vc;
            Claim::BadLine(MATRIX_CYCLES.contains(&cycle).then_some(cell))
        } else {
            Claim::Sprite(sprite_dma::each(self.dma.fetching).find_map(in_slot))
        }
    }

    /// The raster counter, which returns to 0 a cycle late.
    fn raster_at(&self, position: BeamPosition) -> u16 {
        if (position.line, position.column) == (0, 1) {
            self.standard.lines() - 1
        } else {
            position.line
        }
    }

    /// Whether the chip has to catch up before this register is read.
    pub fn changes_by_itself(register: u8) -> bool {
        matches!(register, PEN_X | PEN_Y | INTERRUPT_FLAGS | SPRITE_COLLISIONS | DATA_COLLISIONS)
    }

    /// What a read in the cycle `clock` gives.
    pub fn peek(&self, register: u8, clock: u64) -> u8 {
        let raster = || self.raster_at(self.standard.position_at(clock));
        let value = match register {
            CONTROL_1 => self.registers[register] & 0x7F | (raster() >> 1) as u8 & 0x80,
            RASTER => raster() as u8,
            INTERRUPT_FLAGS => self.registers[register] | u8::from(self.pin.is_active()) << 7,
            _ => self.registers[register],
        };
        value | unused_bits(register)
    }

    /// What a read does besides giving a value. Returns whether it did anything.
    pub fn touch(&mut self, register: u8) -> bool {
        let clears = matches!(register, SPRITE_COLLISIONS | DATA_COLLISIONS);
        if clears {
            self.disturb(Disturbance::Cleared(register));
        }
        clears
    }

    /// Whether a sprite is so far right that it can show what passed through the chip in its slot.
    pub fn may_show_bus(&self) -> bool {
        let candidates = self.registers[SPRITE_ENABLE] & self.registers[SPRITE_X_HIGH];
        sprite_dma::each(candidates).any(|sprite| self.registers.sprite_x(sprite) >= EARLY_SPRITE_X)
    }

    /// A value passes between the chip and the processor, in the cycle that has just been run.
    pub fn overhear(&mut self, value: u8) {
        self.dma.overhear(self.last_cycle(), self.standard, value);
    }

    /// A write in the cycle that has just been run.
    pub fn write(&mut self, register: u8, value: u8) {
        self.overhear(value);
        let value = value & !unused_bits(register);
        match register {
            PEN_X | PEN_Y | SPRITE_COLLISIONS | DATA_COLLISIONS => return,
            INTERRUPT_FLAGS => self.registers[register] &= !value,
            SPRITE_TALL => {
                self.dma.set_tall(value, self.last_cycle());
                self.registers[register] = value;
            }
            _ if value == self.registers[register] => return,
            _ => {
                self.disturb(Disturbance::Written(register));
                self.registers[register] = value;
            }
        }
        self.raise(0, self.clock);
    }

    /// Sets the light pen input, in the cycle that has just been run.
    pub fn set_pen(&mut self, is_low: bool) {
        if is_low && !self.pen_is_low {
            self.disturb(Disturbance::Pen);
        }
        self.pen_is_low = is_low;
    }

    pub fn pen_is_low(&self) -> bool {
        self.pen_is_low
    }

    fn disturb(&mut self, disturbance: Disturbance) {
        // Only a debugger or a joystick can cause two in one cycle.
        match self.disturbance.replace(disturbance) {
            Some(Disturbance::Written(register)) => {
                (1..=8).for_each(|pixel| self.show_write(register, pixel));
            }
            Some(Disturbance::Cleared(register) | Disturbance::StillCleared(register)) => {
                self.registers[register] = 0
            }
            Some(Disturbance::Pen) | None => {}
        }
    }

    /// Sets interrupt flags, and brings the pin up to date as of the cycle `clock`.
    fn raise(&mut self, flags: u8, clock: u64) {
        self.registers[INTERRUPT_FLAGS] |= flags;
        self.pin.drive(self.registers.has(INTERRUPT_FLAGS, self.registers[INTERRUPT_MASK]), clock);
    }

    /// What the chip read in the first half of the cycle that has just been run. It stays on the
    /// bus for a processor that reads where nothing answers.
    pub fn floating_byte(&self, view: &View) -> u8 {
        let cycle = self.last_cycle();
        let in_slot = |later| (0..8).find(|&sprite| slot(self.standard, sprite, later) == cycle);
        if GRAPHICS_CYCLES.contains(&cycle) {
            self.sequencer.cells.patterns[usize::from(cycle - GRAPHICS_CYCLES.start)]
        } else if REFRESH_CYCLES.contains(&cycle) {
            let refreshes = self.line * REFRESH_CYCLES.len() as u16 + cycle - REFRESH_CYCLES.start;
            view.byte(0x3F00 | !refreshes & 0xFF)
        } else if let Some(sprite) = in_slot(0) {
            view.byte(self.registers.sprite_pointer_address(sprite))
        } else if let Some(sprite) =
            in_slot(1).filter(|sprite| self.dma.fetching & 1 << sprite != 0)
        {
            self.dma.data[usize::from(sprite)][1]
        } else {
            view.byte(view::IDLE_ADDRESS)
        }
    }

    /// Lets the pixel pipeline see as much of a write as reaches it by this pixel of the next cycle.
    fn show_write(&mut self, register: u8, pixel: usize) {
        let (old, new) = (self.shown[register], self.registers[register]);
        self.shown[register] = match (register, pixel) {
            // A mode bit rises faster than it falls.
            (CONTROL_1, 4) => old | new,
            // Two that fall together are a pixel quicker than either alone.
            (CONTROL_1, 5) if old & !new & (ECM | BMM) == ECM | BMM => new,
            (CONTROL_2, 4) => old & !MCM | new & MCM,
            (CONTROL_2, 7) => {
                self.shifter.set_multicolour(new & MCM != 0);
                old
            }
            // The horizontal scroll is taken over with the next fetched cell.
            (CONTROL_2, _) => old,
            (SPRITE_MULTICOLOUR, 7) => {
                self.sprites.change_multicolour(old ^ new);
                new
            }
            (BORDER..=LAST, 1) | (CONTROL_1 | SPRITE_BEHIND | SPRITE_WIDE, 6) | (_, 8) => new,
            _ => old,
        };
    }

    /// The pixels at which [`Self::show_write`] does something.
    fn pixels_showing(register: u8) -> &'static [usize] {
        match register {
            BORDER..=LAST => &[1, 8],
            CONTROL_1 => &[4, 5, 6, 8],
            CONTROL_2 => &[4, 7, 8],
            SPRITE_BEHIND | SPRITE_WIDE => &[6, 8],
            SPRITE_MULTICOLOUR => &[7, 8],
            _ => &[8],
        }
    }
}
