//! Floppy disks, and the drives that turn them.

pub mod disk;
pub mod drive;
pub mod mechanics;
mod mfm;

use serde::{Deserialize, Serialize};

use self::drive::Drive;
use crate::agnus::Clock;

pub const DRIVE_NAMES: [&str; 2] = ["DF0", "DF1"];

/// The drives, which share one cable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drives {
    internal: Drive,
    /// Plugged in only when it is first given a disk, because Kickstart takes chip RAM for each
    /// drive that it finds.
    external: Option<Drive>,
}

impl Drives {
    /// A disk that the machine starts with is its first.
    pub fn new(holds_disk: bool) -> Self {
        Self { internal: Drive::new(0, holds_disk), external: None }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Drive> {
        [&self.internal].into_iter().chain(&self.external)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Drive> {
        [&mut self.internal].into_iter().chain(&mut self.external)
    }

    pub fn get(&self, unit: usize) -> Option<&Drive> {
        self.iter().nth(unit)
    }

    /// The drive, which is plugged in if it was not. `unit` is an index of [`DRIVE_NAMES`].
    pub fn plug_in(&mut self, unit: usize) -> &mut Drive {
        match unit {
            0 => &mut self.internal,
            _ => self.external.get_or_insert_with(|| Drive::new(1, false)),
        }
    }

    /// The lines to port A of CIA-A, which any drive can pull low.
    pub fn status(&self, now: Clock) -> u8 {
        self.iter().fold(u8::MAX, |lines, drive| lines & drive.status(now))
    }
}
