//! A floppy disk. The machine works on its own copy, so a guest never changes the user's file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use trap15_asm::format::adf;

pub const SECTOR_SIZE: usize = 512;
pub const SECTORS_PER_TRACK: usize = 11;
pub const TRACK_SIZE: usize = SECTORS_PER_TRACK * SECTOR_SIZE;

/// By track number, the magnetic content of tracks that do not hold AmigaDOS sectors.
pub(crate) type RawTracks = BTreeMap<u8, ByteBuf>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Disk {
    /// A snapshot keeps this apart, as pages.
    #[serde(skip)]
    pub(crate) image: Vec<u8>,
    pub(crate) raw_tracks: RawTracks,
    /// Of the file that it came from.
    pub(crate) path: String,
    pub(crate) is_written: bool,
}

impl Disk {
    pub fn from_adf(image: Vec<u8>) -> Result<Self, adf::Error> {
        adf::check_size(&image)?;
        Ok(Self { image, ..Self::default() })
    }

    /// Says which file it came from, so that it is known again if it is taken out and put back.
    pub fn with_path(self, path: String) -> Self {
        Self { path, ..self }
    }

    /// Finds this disk's place among those that the machine has had. One that the guest has written
    /// to stays as it is; otherwise the file may be the newer.
    pub(crate) fn join(self, disks: &mut Vec<Self>) -> usize {
        let Some(index) = disks.iter().position(|known| known.path == self.path) else {
            disks.push(self);
            return disks.len() - 1;
        };
        if !disks[index].is_written {
            disks[index] = self;
        }
        index
    }

    /// The sectors in order, which is the content of an ADF file.
    pub fn image(&self) -> &[u8] {
        &self.image
    }

    /// Overwrites part of the image. Returns false, and writes nothing, if it does not fit.
    pub fn write(&mut self, offset: usize, bytes: &[u8]) -> bool {
        let end = offset.saturating_add(bytes.len());
        let Some(place) = self.image.get_mut(offset..end) else { return false };
        place.copy_from_slice(bytes);
        self.is_written = true;
        let tracks = offset / TRACK_SIZE..end.div_ceil(TRACK_SIZE);
        self.raw_tracks.retain(|&track, _| !tracks.contains(&usize::from(track)));
        true
    }
}
