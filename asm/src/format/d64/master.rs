//! Making a whole disk at once, with control over its directory and the order of its sectors.

use std::collections::BTreeSet;

use super::{
    BAM, CLOSED, DIRECTORY_TRACK, DISK_NAME, Disk, Error, FileKind, LOCKED, NAME_LENGTH, PADDING,
    PAYLOAD, Place, STANDARD_TRACKS, clipped,
};

/// The ID, a space and the format's two letters.
const ID_LENGTH: usize = 5;

#[derive(Clone, Debug, Default)]
pub struct Master {
    pub name: Vec<u8>,
    /// What a directory shows after the name.
    pub id: Vec<u8>,
    /// A file that would not end before the directory's track begins after it.
    pub keeps_files_on_one_side: bool,
    /// Files may take what the directory leaves of its track.
    pub uses_directory_track: bool,
}

/// Names may repeat, as they do where a directory draws a picture.
#[derive(Clone, Debug)]
pub struct MasterFile {
    pub name: Vec<u8>,
    pub kind: FileKind,
    /// How many sectors on from each of its sectors the next one is sought.
    pub interleave: u8,
    pub is_locked: bool,
    /// It has no entry in the directory.
    pub is_hidden: bool,
}

impl Master {
    /// Fills the tracks from the first on, as loaders that read in one sweep expect.
    pub fn write(&self, files: Vec<(&MasterFile, Vec<u8>)>) -> Result<Disk, Error> {
        let mut disk = Disk::blank(&self.name);
        let id = &mut disk.sector_mut(BAM)[DISK_NAME + NAME_LENGTH + 2..][..ID_LENGTH];
        id.fill(PADDING);
        id.iter_mut().zip(&self.id).for_each(|(field, byte)| *field = *byte);

        // The directory comes first, so that files on its track leave it room.
        let mut slots = Vec::new();
        for (file, _) in &files {
            let slot = if file.is_hidden { None } else { Some(disk.free_slot()?) };
            slot.into_iter().for_each(|slot| disk.put_entry(slot, b"", CLOSED, &[]));
            slots.push(slot);
        }
        let mut next = Place { track: 1, sector: 0 };
        for ((file, data), slot) in files.iter().zip(slots) {
            let count = data.len().div_ceil(PAYLOAD);
            let room = (next.track..DIRECTORY_TRACK).map(|it| disk.free_map(it).count_ones());
            if self.keeps_files_on_one_side
                && next.track < DIRECTORY_TRACK
                && count > room.sum::<u32>() as usize
            {
                next = Place { track: DIRECTORY_TRACK + 1, sector: 0 };
            }
            let places = (0..count).map(|_| self.claim(&mut disk, &mut next, file.interleave));
            let places = places.collect::<Result<Vec<_>, _>>()?;
            disk.fill_chain(&places, data);
            let kind = CLOSED | file.kind as u8 | if file.is_locked { LOCKED } else { 0 };
            slot.into_iter()
                .for_each(|slot| disk.put_entry(slot, clipped(&file.name), kind, &places));
        }
        Ok(disk)
    }

    /// Takes the first free sector from `next` on, and moves `next` past it.
    fn claim(&self, disk: &mut Disk, next: &mut Place, interleave: u8) -> Result<Place, Error> {
        while next.track <= STANDARD_TRACKS {
            if (next.track != DIRECTORY_TRACK || self.uses_directory_track)
                && let Some(place) = disk.allocate(next.track, next.sector, &BTreeSet::new())
            {
                next.sector = place.sector + interleave;
                return Ok(place);
            }
            *next = Place { track: next.track + 1, sector: 0 };
        }
        Err(Error::Full)
    }
}
