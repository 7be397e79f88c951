//! The hardware window. Its devices are ordinary bytes of memory, so a pane draws it by peeking.

/// Eight 7-segment digits from the left, at every other address. Bits 0 to 7 light the top, upper
/// right, lower right, bottom, lower left, upper left and middle segments, and the point.
pub const DIGITS: u32 = 0xE0_0000;
/// Bit 7 is the leftmost, here and in the next two; 1 is lit.
pub const LEDS: u32 = 0xE0_0010;
/// 1 is up.
pub const SWITCHES: u32 = 0xE0_0012;
/// 0 while held.
pub const BUTTONS: u32 = 0xE0_0014;

/// The numbers for [`trap15_machine::Event::Switch`].
pub mod control {
    /// The value is the new byte at [`super::SWITCHES`].
    pub const SWITCHES: u16 = 0;
    /// The value is the new byte at [`super::BUTTONS`].
    pub const BUTTONS: u16 = 1;
    /// Requests the interrupt whose level is the value.
    pub const INTERRUPT: u16 = 2;
    pub const RESET: u16 = 3;
    /// Add the level, from 1 to 7. The value is the interval in milliseconds; 0 stops the timer.
    pub const AUTO_INTERRUPT: u16 = 8;
}

/// The panel that lists the interrupt levels. The row of each, from 1 to 7, holds its level and
/// then its timer's interval in milliseconds, or nothing.
pub const INTERRUPTS_PANEL: &str = "easy68k-interrupts";
