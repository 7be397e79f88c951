//! Images of 1541 disks, as Peter Schepers's D64.TXT describes them. Names are PETSCII bytes, as a
//! program passes them to the KERNAL. The records of relative files are not read or written.

mod edit;
mod master;

use thiserror::Error;

pub use master::{Master, MasterFile};

const SECTOR_SIZE: usize = 256;
/// A sector begins with the track and sector of the next one.
const PAYLOAD: usize = SECTOR_SIZE - 2;
const STANDARD_TRACKS: u8 = 35;
const DIRECTORY_TRACK: u8 = 18;
const BAM: Place = Place { track: DIRECTORY_TRACK, sector: 0 };
const DIRECTORY: Place = Place { track: DIRECTORY_TRACK, sector: 1 };
const ENTRY_SIZE: usize = 32;
const NAME_LENGTH: usize = 16;
const DISK_NAME: usize = 0x90;
/// Shifted space, which pads names.
const PADDING: u8 = 0xA0;
const CLOSED: u8 = 0x80;
const LOCKED: u8 = 0x40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Deleted,
    Sequential,
    Program,
    User,
    Relative,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: Vec<u8>,
    pub kind: FileKind,
    /// The length that the directory claims.
    pub blocks: u16,
    is_closed: bool,
    is_locked: bool,
    start: Place,
    /// The first side sector of a relative file.
    side_sector: Place,
    /// Where the entry lies in the image.
    offset: usize,
}

impl Entry {
    /// Nothing for a slot that is free.
    fn parse(slot: &[u8], offset: usize) -> Option<Self> {
        (slot[2] != 0).then(|| Self {
            name: unpadded(&slot[5..][..NAME_LENGTH]).to_vec(),
            kind: match slot[2] & 7 {
                1 => FileKind::Sequential,
                2 => FileKind::Program,
                3 => FileKind::User,
                4 => FileKind::Relative,
                _ => FileKind::Deleted,
            },
            blocks: u16::from_le_bytes([slot[30], slot[31]]),
            is_closed: slot[2] & CLOSED != 0,
            is_locked: slot[2] & LOCKED != 0,
            start: Place { track: slot[3], sector: slot[4] },
            side_sector: Place { track: slot[21], sector: slot[22] },
            offset,
        })
    }
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it has {0} bytes, but a D64 image of 35 tracks has 174848")]
    Size(usize),
    #[error("{owner} leads to track {track}, sector {sector}, which is not on the disk")]
    BadLink { owner: String, track: u8, sector: u8 },
    #[error("the sectors of {0} form a loop")]
    Loop(String),
    #[error("{0} was never closed, so its end is missing")]
    Unclosed(String),
    #[error("the disk is full")]
    Full,
    #[error("the disk's directory is full")]
    DirectoryFull,
    #[error("the disk already has a file \"{0}\"")]
    Exists(String),
    #[error("the file \"{0}\" is locked")]
    Locked(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    track: u8,
    sector: u8,
}

impl Place {
    fn offset(self) -> usize {
        (sectors_in(self.track - 1) + usize::from(self.sector)) * SECTOR_SIZE
    }
}

fn sectors_on(track: u8) -> u8 {
    match track {
        ..=17 => 21,
        18..=24 => 19,
        25..=30 => 18,
        _ => 17,
    }
}

/// How many sectors the first `tracks` tracks have.
fn sectors_in(tracks: u8) -> usize {
    (1..=tracks).map(|track| usize::from(sectors_on(track))).sum()
}

/// A host name as a disk name: upper case, at most 16 characters, and free of the characters
/// that mean something to the drive.
pub fn petscii_name(name: &str) -> Vec<u8> {
    let convert = |character: char| match character.to_ascii_uppercase() {
        '"' | '*' | ',' | ':' | '=' | '?' | '$' | '@' => b'-',
        upper @ ' '..='Z' => upper as u8,
        _ => b'-',
    };
    name.chars().take(NAME_LENGTH).map(convert).collect()
}

/// Whether `name` fits a drive's pattern, where `?` is any character and `*` any ending.
pub fn matches(pattern: &[u8], name: &[u8]) -> bool {
    let pattern = clipped(pattern);
    let same = |(&wanted, &actual)| wanted == b'?' || wanted == actual;
    let (prefix, open_ended) = match memchr::memchr(b'*', pattern) {
        Some(star) => (&pattern[..star], true),
        None => (pattern, false),
    };
    (name.len() == prefix.len() || open_ended && name.len() > prefix.len())
        && prefix.iter().zip(name).all(same)
}

fn unpadded(name: &[u8]) -> &[u8] {
    &name[..memchr::memchr(PADDING, name).unwrap_or(name.len())]
}

fn put_name(field: &mut [u8], name: &[u8]) {
    field[..NAME_LENGTH].fill(PADDING);
    field[..name.len()].copy_from_slice(name);
}

fn clipped(name: &[u8]) -> &[u8] {
    &name[..name.len().min(NAME_LENGTH)]
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disk {
    image: Vec<u8>,
    tracks: u8,
}

impl Disk {
    /// A newly formatted disk.
    pub fn blank(name: &[u8]) -> Self {
        let image = vec![0; sectors_in(STANDARD_TRACKS) * SECTOR_SIZE];
        let mut disk = Self { image, tracks: STANDARD_TRACKS };
        let bam = disk.sector_mut(BAM);
        bam[..3].copy_from_slice(&[DIRECTORY.track, DIRECTORY.sector, b'A']);
        put_name(&mut bam[DISK_NAME..], clipped(name));
        bam[DISK_NAME + NAME_LENGTH..][..11].copy_from_slice(b"\xA0\xA015\xA02A\xA0\xA0\xA0\xA0");
        for track in 1..=STANDARD_TRACKS {
            disk.set_free_map(track, (1 << sectors_on(track)) - 1);
        }
        disk.set_free(BAM, false);
        disk.set_free(DIRECTORY, false);
        disk.sector_mut(DIRECTORY)[1] = 0xFF;
        disk
    }

    /// A disk that holds one program, given with its load address.
    pub fn with_program(name: &str, prg: &[u8]) -> Result<Self, Error> {
        let name = petscii_name(name);
        let mut disk = Self::blank(&name);
        disk.add(&name, FileKind::Program, prg)?;
        Ok(disk)
    }

    /// Takes an image of 35, 40 or 42 tracks, with or without an error byte for each sector.
    pub fn open(image: Vec<u8>) -> Result<Self, Error> {
        let fits = |&tracks: &u8| {
            [SECTOR_SIZE, SECTOR_SIZE + 1]
                .iter()
                .any(|size| sectors_in(tracks) * size == image.len())
        };
        let tracks = [STANDARD_TRACKS, 40, 42].into_iter().find(fits);
        Ok(Self { tracks: tracks.ok_or(Error::Size(image.len()))?, image })
    }

    pub fn image(&self) -> &[u8] {
        &self.image
    }

    pub fn name(&self) -> &[u8] {
        unpadded(&self.sector(BAM)[DISK_NAME..][..NAME_LENGTH])
    }

    pub fn free_blocks(&self) -> u16 {
        file_tracks().map(|track| self.free_map(track).count_ones() as u16).sum()
    }

    /// The directory, in its own order.
    pub fn entries(&self) -> Result<Vec<Entry>, Error> {
        let mut entries = Vec::new();
        for place in self.chain(DIRECTORY, "the directory") {
            entries.extend(self.entries_in(place?));
        }
        Ok(entries)
    }

    /// The first file whose name [`matches`] `pattern`.
    pub fn find(&self, pattern: &[u8]) -> Result<Option<Entry>, Error> {
        self.first(|entry| entry.kind != FileKind::Deleted && matches(pattern, &entry.name))
    }

    /// What `LOAD "*"` loads.
    pub fn first_program(&self) -> Result<Option<Entry>, Error> {
        self.first(|entry| entry.kind == FileKind::Program)
    }

    /// Like the drive it reads no further than it must: some disks hide their directory by making
    /// it loop.
    fn first(&self, is_wanted: impl Fn(&Entry) -> bool) -> Result<Option<Entry>, Error> {
        let found = |place: Result<_, _>| place.map(|it| self.entries_in(it).find(&is_wanted));
        self.chain(DIRECTORY, "the directory").find_map(|it| found(it).transpose()).transpose()
    }

    fn entries_in(&self, place: Place) -> impl Iterator<Item = Entry> {
        let slots =
            self.sector(place).chunks(ENTRY_SIZE).zip((place.offset()..).step_by(ENTRY_SIZE));
        slots.filter_map(|(slot, offset)| Entry::parse(slot, offset))
    }

    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        let owner = format!("the file \"{}\"", entry.name.escape_ascii());
        if !entry.is_closed {
            return Err(Error::Unclosed(owner));
        }
        let mut data = Vec::new();
        for place in self.chain(entry.start, &owner) {
            let sector = self.sector(place?);
            // In the last sector, the link's second byte is the index of the last byte in use.
            let end = if sector[0] == 0 { usize::from(sector[1].max(1)) + 1 } else { SECTOR_SIZE };
            data.extend(&sector[2..end]);
        }
        Ok(data)
    }

    fn free_map(&self, track: u8) -> u32 {
        let entry = &self.sector(BAM)[usize::from(track) * 4..];
        u32::from_le_bytes([entry[1], entry[2], entry[3], 0]) & ((1 << sectors_on(track)) - 1)
    }

    /// The map covers only the standard tracks.
    fn set_free(&mut self, Place { track, sector }: Place, is_free: bool) {
        if track <= STANDARD_TRACKS {
            self.set_free_map(
                track,
                self.free_map(track) & !(1 << sector) | u32::from(is_free) << sector,
            );
        }
    }

    fn set_free_map(&mut self, track: u8, map: u32) {
        let entry = (map << 8 | map.count_ones()).to_le_bytes();
        self.sector_mut(BAM)[usize::from(track) * 4..][..4].copy_from_slice(&entry);
    }

    /// The linked sectors from `start` on. An error is the last item.
    fn chain(&self, start: Place, owner: &str) -> impl Iterator<Item = Result<Place, Error>> {
        let mut next = Some(start);
        let most = sectors_in(self.tracks);
        (0..=most).map_while(move |count| {
            let place @ Place { track, sector } = next.take()?;
            if !self.has(place) {
                return Some(Err(Error::BadLink { owner: owner.into(), track, sector }));
            }
            let link = self.sector(place);
            next = (link[0] != 0).then_some(Place { track: link[0], sector: link[1] });
            Some(if count < most { Ok(place) } else { Err(Error::Loop(owner.into())) })
        })
    }

    fn has(&self, Place { track, sector }: Place) -> bool {
        (1..=self.tracks).contains(&track) && sector < sectors_on(track)
    }

    fn sector(&self, place: Place) -> &[u8] {
        &self.image[place.offset()..][..SECTOR_SIZE]
    }

    fn sector_mut(&mut self, place: Place) -> &mut [u8] {
        &mut self.image[place.offset()..][..SECTOR_SIZE]
    }
}

/// The tracks that hold files, working outwards from the directory as the drive does.
fn file_tracks() -> impl Iterator<Item = u8> {
    (1..DIRECTORY_TRACK).rev().chain(DIRECTORY_TRACK + 1..=STANDARD_TRACKS)
}
