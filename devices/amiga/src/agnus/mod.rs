//! Agnus: the beam counters, and the DMA channels that share the chip bus with the processor.
//!
//! The bus has one slot in each colour clock. Refresh, disk, audio, sprites and bitplanes have
//! fixed slots; the copper, the blitter and the processor take what is left, in that order.

pub mod beam;
pub mod bitplanes;
pub mod blitter;
pub mod chip_range;
pub mod copper;
pub mod plan;
pub mod sprites;

/// A moment, in colour clocks since power-on. It also names the bus slot at that moment.
pub type Clock = u64;

/// The moment of something that is not going to happen.
pub const NEVER: Clock = Clock::MAX;
