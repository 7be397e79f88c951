//! The internal floppy drive, DF0.
//!
//! Where the disk has turned to follows from the clock alone, so a spinning disk needs no state.

mod mfm;

use serde::{Deserialize, Serialize};

use crate::agnus::Clock;
use crate::disk::{Disk, TRACK_SIZE};

/// Eight bit cells of two microseconds.
pub const CLOCKS_PER_BYTE: Clock = 56;

const LAST_CYLINDER: u8 = 83;

/// The lines from port B of CIA-B, all active low.
mod control {
    pub const STEP: u8 = 0x01;
    pub const OUTWARD: u8 = 0x02;
    pub const LOWER_SIDE: u8 = 0x04;
    pub const SELECT: u8 = 0x08;
    pub const MOTOR: u8 = 0x80;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drive {
    pub cylinder: u8,
    pub motor_is_on: bool,
    pub holds_disk: bool,
    lines: u8,
    /// The track that is being written, and is still raw for that reason.
    written_track: Option<u8>,
}

impl Drive {
    pub fn new(holds_disk: bool) -> Self {
        Self { cylinder: 0, motor_is_on: false, holds_disk, lines: u8::MAX, written_track: None }
    }

    fn is_selected(&self) -> bool {
        self.lines & control::SELECT == 0
    }

    /// Whether bits are passing between the disk and the computer.
    pub fn is_streaming(&self) -> bool {
        self.is_selected() && self.motor_is_on && self.holds_disk
    }

    pub fn track(&self) -> u8 {
        self.cylinder.min(LAST_CYLINDER) * 2 + u8::from(self.lines & control::LOWER_SIDE == 0)
    }

    /// The motor line is latched as the drive is selected, and the head moves as a pulse ends.
    pub fn set_lines(&mut self, lines: u8) {
        let was_selected = self.is_selected();
        let previous = std::mem::replace(&mut self.lines, lines);
        if !was_selected && self.is_selected() {
            self.motor_is_on = previous & lines & control::MOTOR == 0;
        }
        if was_selected && !previous & lines & control::STEP != 0 {
            let step = if previous & control::OUTWARD != 0 { -1 } else { 1 };
            self.cylinder = self.cylinder.saturating_add_signed(step).min(LAST_CYLINDER);
        }
    }

    /// The lines to port A of CIA-A, all active low: changed, protected, track 0 and ready.
    pub fn status(&self) -> u8 {
        let active = u8::from(!self.holds_disk) << 2
            | u8::from(!self.holds_disk) << 3
            | u8::from(self.cylinder == 0) << 4
            | u8::from(self.motor_is_on && self.holds_disk) << 5;
        if self.is_selected() { !active } else { u8::MAX }
    }

    pub fn is_at_index(now: Clock) -> bool {
        position(now) == 0
    }

    /// The byte that has just passed under the head.
    pub fn read(&self, disk: &Disk, now: Clock) -> u8 {
        let track = self.track();
        match (disk.raw_tracks.get(&track), sectors_of(disk, track)) {
            (Some(raw), _) => raw.get(position(now)).copied().unwrap_or(0),
            (None, Some(sectors)) => mfm::byte_at(track, sectors, position(now)),
            (None, None) => 0,
        }
    }

    pub fn write(&mut self, disk: &mut Disk, now: Clock, byte: u8) {
        let track = self.track();
        if self.written_track != Some(track) {
            self.finish_writing(disk);
            self.written_track = Some(track);
        }
        if !disk.raw_tracks.contains_key(&track) {
            let passing = |index| self.read(disk, index as Clock * CLOCKS_PER_BYTE);
            let raw: Vec<u8> = (0..mfm::TRACK_BYTES).map(passing).collect();
            disk.raw_tracks.insert(track, raw.into());
        }
        let raw = disk.raw_tracks.get_mut(&track);
        if let Some(place) = raw.and_then(|raw| raw.get_mut(position(now))) {
            *place = byte;
        }
    }

    /// Decodes what was written into the image. The track stays raw unless it is all sectors.
    pub fn finish_writing(&mut self, disk: &mut Disk) {
        let Some(track) = self.written_track.take() else { return };
        let sectors = disk.image.chunks_mut(TRACK_SIZE).nth(track.into());
        if let (Some(raw), Some(sectors)) = (disk.raw_tracks.get(&track), sectors)
            && mfm::decode(track, raw, sectors)
        {
            disk.raw_tracks.remove(&track);
        }
    }
}

fn position(now: Clock) -> usize {
    (now / CLOCKS_PER_BYTE % mfm::TRACK_BYTES as Clock) as usize
}

fn sectors_of(disk: &Disk, track: u8) -> Option<&[u8]> {
    disk.image.chunks(TRACK_SIZE).nth(track.into())
}
