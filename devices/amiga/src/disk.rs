//! A floppy disk. The machine works on its own copy, so a guest never changes the user's file.

use std::collections::BTreeMap;

use serde_bytes::ByteBuf;
use trap15_asm::format::adf;

pub const SECTOR_SIZE: usize = 512;
pub const SECTORS_PER_TRACK: usize = 11;
pub const TRACK_SIZE: usize = SECTORS_PER_TRACK * SECTOR_SIZE;

/// By track number, the magnetic content of tracks that do not hold AmigaDOS sectors.
pub(crate) type RawTracks = BTreeMap<u8, ByteBuf>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disk {
    pub(crate) image: Vec<u8>,
    pub(crate) raw_tracks: RawTracks,
}

impl Disk {
    pub fn from_adf(image: Vec<u8>) -> Result<Self, adf::Error> {
        adf::check_size(&image)?;
        Ok(Self { image, raw_tracks: RawTracks::new() })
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
        let tracks = offset / TRACK_SIZE..end.div_ceil(TRACK_SIZE);
        self.raw_tracks.retain(|&track, _| !tracks.contains(&usize::from(track)));
        true
    }
}
