//! Sprite DMA. Agnus keeps its own copy of each sprite's vertical position.

use serde::{Deserialize, Serialize};

use super::Clock;
use super::beam::Beam;
use crate::custom;

/// Each sprite has this slot plus four times its number, and the one two after that.
pub const FIRST_SLOT: u8 = 0x15;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SpriteChannel {
    pub pointer: u32,
    pub first_line: u16,
    pub stop_line: u16,
    pub is_active: bool,
    /// The slot of its last fetch.
    fetched_at: Clock,
}

impl SpriteChannel {
    fn compare_line(&mut self, beam: &Beam) {
        let goes_on = self.is_active && beam.line != beam.first_sprite_line();
        self.is_active = (goes_on || beam.line == self.first_line) && beam.line != self.stop_line;
    }

    /// The end of the vertical blank acts as a stop line but leaves the real one alone, so a sprite
    /// whose DMA is off at that moment keeps its height.
    fn wants_position(&self, beam: &Beam) -> bool {
        beam.line == self.stop_line || beam.line == beam.first_sprite_line()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SpriteChannels(pub [SpriteChannel; 8]);

impl SpriteChannels {
    /// Takes a write just before the slot `now`. It is lost if the sprite has fetched while it was on
    /// its way, since the fetch puts the old pointer back, moved on.
    pub fn write_pointer(&mut self, offset: u16, value: u16, now: Clock) {
        let channel = &mut self.0[usize::from(offset - custom::SPR0PTH) / 4];
        if now.wrapping_sub(channel.fetched_at) != 1 {
            custom::write_pointer(&mut channel.pointer, offset, value);
        }
    }

    /// Takes the vertical part of a write to one of a sprite's four registers.
    pub fn write_position(&mut self, offset: u16, value: u16, beam: &Beam) {
        let channel = &mut self.0[usize::from(offset - custom::SPR0POS) / 8];
        match offset & 6 {
            0 => channel.first_line = channel.first_line & 0x100 | value >> 8,
            2 => {
                channel.first_line = channel.first_line & 0xFF | (value & 4) << 6;
                channel.stop_line = value >> 8 | (value & 2) << 7;
            }
            _ => return,
        }
        if beam.line >= beam.first_sprite_line() {
            channel.compare_line(beam);
        }
    }

    pub fn start_line(&mut self, beam: &Beam) {
        for channel in &mut self.0 {
            channel.compare_line(beam);
        }
    }

    /// A bit for each column of this line in which a sprite would fetch.
    pub fn wanted_slots(&self, beam: &Beam) -> u64 {
        if beam.line < beam.first_sprite_line() || beam.is_last_line() {
            return 0;
        }
        let wants = |channel: &SpriteChannel| channel.is_active || channel.wants_position(beam);
        let slots = self
            .0
            .iter()
            .rev()
            .fold(0, |slots, channel| slots << 4 | if wants(channel) { 0b101 } else { 0 });
        slots << FIRST_SLOT
    }

    /// For the sprite slot at `column`: the address to read, and the register the word goes to.
    pub fn take_slot(&mut self, column: u8, beam: &Beam) -> Option<(u32, u16)> {
        let slot = u16::from(column - FIRST_SLOT);
        let channel = self.0.get_mut(usize::from(slot / 4))?;
        let first_register = match channel.is_active {
            _ if channel.wants_position(beam) => 0,
            true => 4,
            false => return None,
        };
        let address = channel.pointer;
        channel.pointer = address.wrapping_add(2);
        channel.fetched_at = beam.line_start + Clock::from(column);
        Some((address, custom::SPR0POS + slot / 4 * 8 + first_register + slot % 4))
    }
}
