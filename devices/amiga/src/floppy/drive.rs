//! A floppy drive.
//!
//! Where the disk has turned to follows from the clock alone, so a spinning disk needs no state.

use serde::{Deserialize, Serialize};

use super::disk::{Disk, TRACK_SIZE};
use super::mechanics::Mechanics;
use super::mfm;
use crate::agnus::Clock;

/// Eight bit cells of two microseconds.
pub const CLOCKS_PER_BYTE: Clock = 56;

const LAST_CYLINDER: u8 = 83;

/// Changing disks leaves the drive empty for two seconds, since programs wait to see it so.
const SWAP_TIME: Clock = 2 * 3_546_895;

/// The lines from port B of CIA-B, all active low.
mod control {
    pub const STEP: u8 = 0x01;
    pub const OUTWARD: u8 = 0x02;
    pub const LOWER_SIDE: u8 = 0x04;
    /// For DF0. The next three are for the other drives.
    pub const SELECT: u8 = 0x08;
    pub const MOTOR: u8 = 0x80;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drive {
    pub cylinder: u8,
    pub motor_is_on: bool,
    holds_disk: bool,
    lines: u8,
    /// The track that is being written, and is still raw for that reason.
    written_track: Option<u8>,
    #[serde(default)]
    unit: u8,
    /// Which of the machine's disks is in it, or on its way.
    #[serde(default)]
    disk: usize,
    /// When the disk that is on its way will be in.
    #[serde(default)]
    pub arrival: Option<Clock>,
    /// From the drive being empty until the head steps over a disk.
    #[serde(default)]
    is_changed: bool,
    /// How many times a disk has gone in or come out.
    #[serde(default)]
    pub changes: u32,
    #[serde(default)]
    pub mechanics: Mechanics,
}

impl Drive {
    pub fn new(unit: u8, holds_disk: bool) -> Self {
        Self {
            cylinder: 0,
            motor_is_on: false,
            holds_disk,
            lines: u8::MAX,
            written_track: None,
            unit,
            disk: 0,
            arrival: None,
            is_changed: false,
            changes: 0,
            mechanics: Mechanics::default(),
        }
    }

    /// The index of the disk that is in it.
    pub fn disk(&self) -> Option<usize> {
        self.holds_disk.then_some(self.disk)
    }

    /// As [`Self::disk`], but a disk on its way counts too.
    pub fn given_disk(&self) -> Option<usize> {
        self.disk().or(self.arrival.map(|_| self.disk))
    }

    pub fn eject(&mut self, disks: &mut [Disk]) {
        self.finish_writing(disks);
        self.changes = self.changes.wrapping_add(self.holds_disk.into());
        (self.holds_disk, self.arrival) = (false, None);
    }

    pub fn insert(&mut self, disk: usize, disks: &mut [Disk], now: Clock) {
        let delay = if self.given_disk().is_some() { SWAP_TIME } else { 0 };
        self.eject(disks);
        (self.disk, self.arrival) = (disk, Some(now + delay));
        self.take_arrival(now);
    }

    pub fn take_arrival(&mut self, now: Clock) {
        if self.arrival.take_if(|arrival| *arrival <= now).is_some() {
            (self.holds_disk, self.is_changed) = (true, true);
            self.changes = self.changes.wrapping_add(1);
        }
    }

    fn is_selected(&self) -> bool {
        self.lines & control::SELECT << (self.unit % 4) == 0
    }

    /// Whether bits are passing between the disk and the computer.
    pub fn is_streaming(&self) -> bool {
        self.is_selected() && self.motor_is_on && self.holds_disk
    }

    /// Whether those bits are good ones.
    pub fn is_on_track(&self, now: Clock) -> bool {
        self.is_streaming() && self.mechanics.is_up_to_speed(now) && self.mechanics.has_settled(now)
    }

    pub fn track(&self) -> u8 {
        self.cylinder.min(LAST_CYLINDER) * 2 + u8::from(self.lines & control::LOWER_SIDE == 0)
    }

    /// The motor line is latched as the drive is selected, and the head moves as a pulse ends.
    pub fn set_lines(&mut self, lines: u8, now: Clock) {
        let was_selected = self.is_selected();
        let previous = std::mem::replace(&mut self.lines, lines);
        let wants_motor = previous & lines & control::MOTOR == 0;
        if !was_selected && self.is_selected() && wants_motor != self.motor_is_on {
            self.motor_is_on = wants_motor;
            self.mechanics.switch_motor(now);
        }
        if was_selected && !previous & lines & control::STEP != 0 {
            let step = if previous & control::OUTWARD != 0 { -1 } else { 1 };
            let cylinder = self.cylinder.saturating_add_signed(step).min(LAST_CYLINDER);
            // A head that is against its stop does not move, which is how programs look for a disk
            // without a click.
            if cylinder != self.cylinder && self.mechanics.step(now) {
                self.cylinder = cylinder;
            }
            self.is_changed = false;
        }
    }

    /// The lines to port A of CIA-A, all active low: changed, protected, track 0 and ready.
    pub fn status(&self, now: Clock) -> u8 {
        // With its motor off, an external drive sends its identity instead, which is all ones.
        let is_turning = self.holds_disk && self.mechanics.is_up_to_speed(now);
        let is_ready = if self.motor_is_on { is_turning } else { self.unit != 0 };
        let active = u8::from(self.is_changed || !self.holds_disk) << 2
            | u8::from(!self.holds_disk) << 3
            | u8::from(self.cylinder == 0) << 4
            | u8::from(is_ready) << 5;
        if self.is_selected() { !active } else { u8::MAX }
    }

    pub fn is_at_index(now: Clock) -> bool {
        position(now) == 0
    }

    /// The byte that has just passed under the head.
    pub fn read(&self, disks: &[Disk], now: Clock) -> u8 {
        let (disk, track) = (&disks[self.disk], self.track());
        match (disk.raw_tracks.get(&track), sectors_of(disk, track)) {
            (Some(raw), _) => raw.get(position(now)).copied().unwrap_or(0),
            (None, Some(sectors)) => mfm::byte_at(track, sectors, position(now)),
            (None, None) => 0,
        }
    }

    pub fn write(&mut self, disks: &mut [Disk], now: Clock, byte: u8) {
        let track = self.track();
        if self.written_track != Some(track) {
            self.finish_writing(disks);
            self.written_track = Some(track);
        }
        if !disks[self.disk].raw_tracks.contains_key(&track) {
            let passing = |index| self.read(disks, index as Clock * CLOCKS_PER_BYTE);
            let raw: Vec<u8> = (0..mfm::TRACK_BYTES).map(passing).collect();
            disks[self.disk].raw_tracks.insert(track, raw.into());
        }
        let disk = &mut disks[self.disk];
        disk.is_written = true;
        let raw = disk.raw_tracks.get_mut(&track);
        if let Some(place) = raw.and_then(|raw| raw.get_mut(position(now))) {
            *place = byte;
        }
    }

    /// Decodes what was written into the image. The track stays raw unless it is all sectors.
    pub fn finish_writing(&mut self, disks: &mut [Disk]) {
        let Some(track) = self.written_track.take() else { return };
        let Some(disk) = disks.get_mut(self.disk) else { return };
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
