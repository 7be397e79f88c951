//! Changing a disk. As a drive does, each change touches only the file's own entry and sectors and
//! their bits in the block availability map. The disk is unchanged if it fails.

use std::collections::BTreeSet;

use super::{
    BAM, CLOSED, DIRECTORY, DIRECTORY_TRACK, Disk, ENTRY_SIZE, Entry, Error, FileKind, PAYLOAD,
    Place, STANDARD_TRACKS, clipped, file_tracks, matches, put_name, sectors_on,
};

const FILE_INTERLEAVE: u8 = 10;
const DIRECTORY_INTERLEAVE: u8 = 3;

impl Disk {
    pub fn add(&mut self, name: &[u8], kind: FileKind, data: &[u8]) -> Result<(), Error> {
        let name = clipped(name);
        if self.entries()?.iter().any(|entry| entry.name == name) {
            return Err(Error::Exists(name.escape_ascii().to_string()));
        }
        let mut changed = self.clone();
        let slot = changed.free_slot()?;
        changed.store(slot, name, kind, data)?;
        *self = changed;
        Ok(())
    }

    /// Replaces the contents of the first file that matches `name`, which keeps its name and its
    /// place in the directory. If there is none, adds one.
    pub fn write(&mut self, name: &[u8], kind: FileKind, data: &[u8]) -> Result<(), Error> {
        let Some(entry) = self.find(name)? else { return self.add(name, kind, data) };
        if entry.is_locked {
            return Err(Error::Locked(entry.name.escape_ascii().to_string()));
        }
        let mut changed = self.clone();
        changed.remove(std::slice::from_ref(&entry))?;
        changed.store(entry.offset, &entry.name, kind, data)?;
        *self = changed;
        Ok(())
    }

    /// Deletes the files that match `pattern` and are not locked, and gives their number.
    pub fn scratch(&mut self, pattern: &[u8]) -> Result<usize, Error> {
        let mut entries = self.entries()?;
        entries.retain(|entry| !entry.is_locked && matches(pattern, &entry.name));
        self.remove(&entries)?;
        Ok(entries.len())
    }

    /// Gives the first file that matches `old` the name `new`. Returns whether there is one.
    pub fn rename(&mut self, old: &[u8], new: &[u8]) -> Result<bool, Error> {
        let Some(entry) = self.find(old)? else { return Ok(false) };
        put_name(&mut self.image[entry.offset + 5..], clipped(new));
        Ok(true)
    }

    /// A sector's bytes, if the disk has it.
    pub fn block_mut(&mut self, track: u8, sector: u8) -> Option<&mut [u8]> {
        let place = Place { track, sector };
        self.has(place).then(|| self.sector_mut(place))
    }

    /// Enters a sector in the block availability map, if the disk has it.
    pub fn mark_block(&mut self, track: u8, sector: u8, is_free: bool) {
        let place = Place { track, sector };
        if self.has(place) {
            self.set_free(place, is_free);
        }
    }

    /// The first track and sector from these on that the map has as free.
    pub fn next_free_block(&self, track: u8, sector: u8) -> Option<(u8, u8)> {
        (track.max(1)..=STANDARD_TRACKS)
            .flat_map(|track| (0..sectors_on(track)).map(move |sector| (track, sector)))
            .find(|&place| place >= (track, sector) && self.free_map(place.0) >> place.1 & 1 != 0)
    }

    fn remove(&mut self, entries: &[Entry]) -> Result<(), Error> {
        // The links of a DEL entry or an unclosed file may lead into anything.
        let is_sound = |entry: &&Entry| entry.is_closed && entry.kind != FileKind::Deleted;
        let owned: BTreeSet<_> =
            entries.iter().filter(is_sound).flat_map(|entry| self.sectors_of(entry)).collect();
        for entry in entries {
            self.image[entry.offset + 2] = 0;
        }
        for &place in owned.difference(&self.sectors_in_use()?) {
            self.set_free(place, true);
        }
        Ok(())
    }

    /// As far as its links are sound.
    fn sectors_of(&self, entry: &Entry) -> impl Iterator<Item = Place> {
        let side_sectors = (entry.kind == FileKind::Relative).then_some(entry.side_sector);
        let starts = [entry.start].into_iter().chain(side_sectors);
        starts.flat_map(|start| self.chain(start, "").map_while(Result::ok))
    }

    /// Those of the directory and the files. On a disk made by hand, files may share sectors, and
    /// the map may have them as free.
    fn sectors_in_use(&self) -> Result<BTreeSet<Place>, Error> {
        let mut used =
            self.chain(DIRECTORY, "the directory").collect::<Result<BTreeSet<_>, _>>()?;
        used.insert(BAM);
        for entry in self.entries()?.iter().filter(|entry| entry.is_closed) {
            used.extend(self.sectors_of(entry));
        }
        Ok(used)
    }

    /// Writes a file, with its entry at the offset `slot` of the image.
    fn store(
        &mut self,
        slot: usize,
        name: &[u8],
        kind: FileKind,
        data: &[u8],
    ) -> Result<(), Error> {
        let places = self.write_chain(data)?;
        self.put_entry(slot, name, CLOSED | kind as u8, &places);
        Ok(())
    }

    pub(super) fn put_entry(&mut self, slot: usize, name: &[u8], kind: u8, places: &[Place]) {
        let [track, sector] = places.first().map_or([0; 2], |first| [first.track, first.sector]);
        let slot = &mut self.image[slot..][..ENTRY_SIZE];
        slot[2..].fill(0);
        slot[2..5].copy_from_slice(&[kind, track, sector]);
        put_name(&mut slot[5..], name);
        slot[30..].copy_from_slice(&(places.len() as u16).to_le_bytes());
    }

    fn write_chain(&mut self, data: &[u8]) -> Result<Vec<Place>, Error> {
        let (mut places, used) = (Vec::<Place>::new(), self.sectors_in_use()?);
        for _ in 0..data.len().div_ceil(PAYLOAD).max(1) {
            let from = places.last().map_or(0, |place| place.sector + FILE_INTERLEAVE);
            let place = file_tracks().find_map(|track| self.allocate(track, from, &used));
            places.push(place.ok_or(Error::Full)?);
        }
        self.fill_chain(&places, data);
        Ok(places)
    }

    /// Spreads the data over these sectors, each linked to the next.
    pub(super) fn fill_chain(&mut self, places: &[Place], data: &[u8]) {
        let mut pieces = data.chunks(PAYLOAD);
        for (index, &place) in places.iter().enumerate() {
            let piece = pieces.next().unwrap_or_default();
            let next = places.get(index + 1);
            let link = next.map_or([0, piece.len() as u8 + 1], |next| [next.track, next.sector]);
            let sector = self.sector_mut(place);
            sector.fill(0);
            sector[..2].copy_from_slice(&link);
            sector[2..][..piece.len()].copy_from_slice(piece);
        }
    }

    /// The offset in the image of an unused directory entry, adding a sector if need be.
    pub(super) fn free_slot(&mut self) -> Result<usize, Error> {
        let mut last = DIRECTORY;
        for place in self.chain(DIRECTORY, "the directory") {
            let place = place?;
            let mut slots = self.sector(place).chunks(ENTRY_SIZE);
            if let Some(index) = slots.position(|slot| slot[2] == 0) {
                return Ok(place.offset() + index * ENTRY_SIZE);
            }
            last = place;
        }
        let used = self.sectors_in_use()?;
        let added = self.allocate(DIRECTORY_TRACK, last.sector + DIRECTORY_INTERLEAVE, &used);
        let added = added.ok_or(Error::DirectoryFull)?;
        self.sector_mut(last)[..2].copy_from_slice(&[added.track, added.sector]);
        self.sector_mut(added).fill(0);
        self.sector_mut(added)[1] = 0xFF;
        Ok(added.offset())
    }

    /// Claims the first free sector of `track` that comes round at or after `from`.
    pub(super) fn allocate(
        &mut self,
        track: u8,
        from: u8,
        used: &BTreeSet<Place>,
    ) -> Option<Place> {
        let (map, count) = (self.free_map(track), sectors_on(track));
        let mut places = (from..from + count).map(|sector| Place { track, sector: sector % count });
        let place = places.find(|place| map >> place.sector & 1 != 0 && !used.contains(place))?;
        self.set_free(place, false);
        Some(place)
    }
}
