//! Making OFS disks, which every Kickstart reads.

use std::collections::HashMap;

use super::block::{self, field, set_field};
use super::{Error, boot};

const BITMAP: u32 = block::ROOT + 1;
const PAYLOAD: usize = block::SIZE - block::OFS_HEADER_BYTES;
/// Everything is dated 1 January 1990 (in days from 1978), so that builds are repeatable.
const DAY: u32 = 4383;

/// The commands that AmigaDOS runs when it boots from a disk.
pub const STARTUP_SEQUENCE: &str = "s/startup-sequence";

/// The image of [`Builder::for_program`], with no further files.
pub fn bootable(name: &str, executable: &[u8]) -> Result<Vec<u8>, Error> {
    Ok(Builder::for_program(name, None, executable)?.0.finish())
}

/// A bootable OFS disk under construction.
#[derive(Clone, Debug)]
pub struct Builder {
    image: Vec<u8>,
    /// How many blocks have been given out, counting from the root.
    used: u32,
    /// Header blocks by parent and upper-case name.
    entries: HashMap<(u32, Vec<u8>), u32>,
}

impl Builder {
    pub fn new(volume: &str) -> Result<Self, Error> {
        let mut disk = Self { image: boot::dos_image(), used: 2, entries: HashMap::new() };
        let root = disk.block(block::ROOT);
        start_header(root, &checked_name(volume)?, block::SUBTYPE_ROOT);
        set_field(root, block::DATA_SIZE, block::TABLE_SIZE as u32);
        set_field(root, block::BITMAP_VALID, u32::MAX);
        set_field(root, block::BITMAP_BLOCKS, BITMAP);
        set_field(root, block::DISK_CHANGED, DAY);
        set_field(root, block::DISK_CREATED, DAY);
        Ok(disk)
    }

    /// A disk that runs `executable` when booted, and `name` as it was adapted to name the file.
    /// Without a `volume`, that is also the disk's name.
    pub fn for_program(
        name: &str,
        volume: Option<&str>,
        executable: &[u8],
    ) -> Result<(Self, String), Error> {
        // The name becomes a shell command, and must not collide with a folder the system looks for.
        let plain =
            |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
        let mut name: String = name.chars().take(block::NAME_LIMIT).map(plain).collect();
        let reserved = ["", "c", "l", "s", "devs", "fonts", "libs"];
        if reserved.contains(&name.to_lowercase().as_str()) {
            name += "_program";
        }
        let mut disk = Self::new(volume.unwrap_or(&name))?;
        // With the colon, a program called "echo" is not taken for the shell's own command.
        disk.add_file(STARTUP_SEQUENCE, format!(":{name}\n").as_bytes())?;
        disk.add_file(&name, executable)?;
        Ok((disk, name))
    }

    /// Adds a file, and the folders that its `/`-separated path names.
    pub fn add_file(&mut self, path: &str, data: &[u8]) -> Result<(), Error> {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let mut parent = block::ROOT;
        for folder in folders.split_terminator('/') {
            parent = self.entry(parent, folder, block::SUBTYPE_FOLDER)?;
        }
        let header = self.entry(parent, name, block::SUBTYPE_FILE)?;
        set_field(self.block(header), block::FILE_SIZE, data.len() as u32);
        let (mut list, mut previous) = (header, header);
        for (index, piece) in data.chunks(PAYLOAD).enumerate() {
            let slot = index % block::TABLE_SIZE;
            if slot == 0 && index > 0 {
                list = self.extend_list(list, header)?;
            }
            let number = self.allocate()?;
            set_field(self.block(list), block::data_slot(slot), number);
            set_field(self.block(list), block::SEQUENCE, slot as u32 + 1);
            set_field(self.block(previous), block::NEXT_DATA, number);
            let bytes = self.block(number);
            set_field(bytes, block::TYPE, block::TYPE_DATA);
            set_field(bytes, block::KEY, header);
            set_field(bytes, block::SEQUENCE, index as u32 + 1);
            set_field(bytes, block::DATA_SIZE, piece.len() as u32);
            bytes[block::OFS_HEADER_BYTES..][..piece.len()].copy_from_slice(piece);
            previous = number;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<u8> {
        for number in (self.used..CAPACITY).map(nth_block) {
            let bit = (number - block::FIRST) as usize;
            let bitmap = self.block(BITMAP);
            set_field(bitmap, 1 + bit / 32, field(bitmap, 1 + bit / 32) | 1 << (bit % 32));
        }
        for number in (0..self.used).map(nth_block) {
            let bytes = self.block(number);
            let checksum = block::sum(bytes).wrapping_neg();
            set_field(bytes, if number == BITMAP { 0 } else { block::CHECKSUM }, checksum);
        }
        self.image
    }

    /// Makes a header and files it in `parent`. A folder that is already there is used again.
    fn entry(&mut self, parent: u32, name: &str, subtype: u32) -> Result<u32, Error> {
        let encoded = checked_name(name)?;
        let key = (parent, encoded.to_ascii_uppercase());
        if let Some(&existing) = self.entries.get(&key) {
            let subtypes = [subtype, field(self.block(existing), block::SUBTYPE)];
            let both_folders = subtypes == [block::SUBTYPE_FOLDER; 2];
            return if both_folders { Ok(existing) } else { Err(Error::Exists(name.into())) };
        }
        let number = self.allocate()?;
        // AmigaDOS keeps each chain in the order of its blocks.
        let (mut before, mut slot) = (parent, block::hash_slot(&key.1));
        while (1..number).contains(&field(self.block(before), slot)) {
            (before, slot) = (field(self.block(before), slot), block::HASH_CHAIN);
        }
        self.entries.insert(key, number);
        let chain = field(self.block(before), slot);
        set_field(self.block(before), slot, number);
        let header = self.block(number);
        start_header(header, &encoded, subtype);
        set_field(header, block::KEY, number);
        set_field(header, block::HASH_CHAIN, chain);
        set_field(header, block::PARENT, parent);
        Ok(number)
    }

    fn extend_list(&mut self, list: u32, header: u32) -> Result<u32, Error> {
        let number = self.allocate()?;
        set_field(self.block(list), block::EXTENSION, number);
        let extension = self.block(number);
        set_field(extension, block::TYPE, block::TYPE_EXTENSION);
        set_field(extension, block::KEY, number);
        set_field(extension, block::PARENT, header);
        set_field(extension, block::SUBTYPE, block::SUBTYPE_FILE);
        Ok(number)
    }

    fn allocate(&mut self) -> Result<u32, Error> {
        if self.used == CAPACITY {
            return Err(Error::Full);
        }
        self.used += 1;
        Ok(nth_block(self.used - 1))
    }

    fn block(&mut self, number: u32) -> &mut [u8] {
        &mut self.image[number as usize * block::SIZE..][..block::SIZE]
    }
}

const CAPACITY: u32 = block::COUNT as u32 - block::FIRST;

/// Blocks are given out from the root to the end of the disk, and then from its start.
fn nth_block(index: u32) -> u32 {
    block::FIRST + (block::ROOT - block::FIRST + index) % CAPACITY
}

fn start_header(header: &mut [u8], name: &[u8], subtype: u32) {
    set_field(header, block::TYPE, block::TYPE_HEADER);
    set_field(header, block::SUBTYPE, subtype);
    set_field(header, block::DATE, DAY);
    header[block::NAME * 4] = name.len() as u8;
    header[block::NAME * 4 + 1..][..name.len()].copy_from_slice(name);
}

fn checked_name(name: &str) -> Result<Vec<u8>, Error> {
    let valid = |bytes: &Vec<u8>| {
        (1..=block::NAME_LIMIT).contains(&bytes.len()) && !name.contains([':', '/'])
    };
    block::encode_name(name).filter(valid).ok_or_else(|| Error::Name(name.into()))
}
