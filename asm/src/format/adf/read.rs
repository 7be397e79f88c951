//! Finding and reading the files of an OFS or FFS disk.

use std::ops::Range;

use super::block::{self, field};
use super::{Error, check_size};

/// A file or a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    /// A file's length in bytes.
    pub size: u32,
    /// The header block, which identifies the entry on its disk.
    pub block: u32,
}

#[derive(Clone, Debug)]
pub struct Disk<'a> {
    image: &'a [u8],
    /// FFS data blocks have no header.
    fast: bool,
    /// Whether accented letters, too, are the same in either case.
    international: bool,
}

impl<'a> Disk<'a> {
    /// Fails if the disk has no file system, as is usual for one that loads itself from its boot block.
    pub fn open(image: &'a [u8]) -> Result<Self, Error> {
        check_size(image)?;
        let [b'D', b'O', b'S', flags, ..] = *image else { return Err(Error::NotDos) };
        if matches!(flags, 6 | 7) {
            return Err(Error::LongNames);
        }
        let disk = Self { image, fast: flags & 1 != 0, international: flags & 6 != 0 };
        disk.root()?;
        Ok(disk)
    }

    /// The top folder, whose name is the volume's.
    pub fn root(&self) -> Result<Entry, Error> {
        let owner = "the root folder";
        let root = self.entry(block::ROOT, owner)?.filter(|entry| entry.is_folder);
        root.ok_or_else(|| Error::BlockType { owner: owner.into(), block: block::ROOT })
    }

    /// The contents of `folder` in the disk's own order. A hard link stands for its target, and
    /// soft links are left out.
    pub fn list(&self, folder: &Entry) -> Result<Vec<Entry>, Error> {
        let mut entries = Vec::new();
        if folder.is_folder {
            self.search(folder, block::TABLE..block::TABLE + block::TABLE_SIZE, |entry| {
                entries.push(entry);
                None
            })?;
        }
        Ok(entries)
    }

    /// Follows an AmigaDOS path from the root, ignoring case. Anything up to a colon is taken to
    /// name this volume, and an empty step (a leading or doubled `/`) goes to the parent.
    pub fn find(&self, path: &str) -> Result<Option<Entry>, Error> {
        let path = path.split_once(':').map_or(path, |(_, rest)| rest);
        let mut trail = vec![self.root()?];
        for step in path.split_terminator('/') {
            let Some(folder) = trail.last() else { return Ok(None) };
            if step.is_empty() {
                trail.pop();
                continue;
            }
            let Some(entry) = self.look_up(folder, step)? else { return Ok(None) };
            trail.push(entry);
        }
        Ok(trail.pop())
    }

    pub fn read(&self, file: &Entry) -> Result<Vec<u8>, Error> {
        let owner = &format!("the file \"{}\"", file.name);
        let size = file.size as usize;
        let mut data = Vec::new();
        let mut header = self.checked(file.block, block::TYPE_HEADER, owner)?;
        let mut headers = vec![file.block];
        loop {
            for index in 0..block::TABLE_SIZE.min(field(header, block::SEQUENCE) as usize) {
                if data.len() < size {
                    data.extend(self.payload(field(header, block::data_slot(index)), owner)?);
                }
            }
            if data.len() >= size {
                data.truncate(size);
                return Ok(data);
            }
            let next = field(header, block::EXTENSION);
            if next == 0 {
                return Err(Error::Truncated(owner.into()));
            }
            if headers.contains(&next) || data.len() > self.image.len() {
                return Err(Error::Loop(owner.into()));
            }
            headers.push(next);
            header = self.checked(next, block::TYPE_EXTENSION, owner)?;
        }
    }

    /// The contents of the file at `path`, if there is one.
    pub fn read_path(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let file = self.find(path)?.filter(|entry| !entry.is_folder);
        file.map(|file| self.read(&file)).transpose()
    }

    /// Like AmigaDOS it follows only the name's own chain, so damage to the others does no harm.
    fn look_up(&self, folder: &Entry, name: &str) -> Result<Option<Entry>, Error> {
        let Some(wanted) = self.upper_case(name).filter(|_| folder.is_folder) else {
            return Ok(None);
        };
        let slot = block::hash_slot(&wanted);
        let is_wanted = |entry: &Entry| self.upper_case(&entry.name).as_ref() == Some(&wanted);
        self.search(folder, slot..slot + 1, |entry| Some(entry).filter(is_wanted))
    }

    /// Shows `visit` the entries on the chains that start at `slots`, until it gives one back.
    fn search(
        &self,
        folder: &Entry,
        slots: Range<usize>,
        mut visit: impl FnMut(Entry) -> Option<Entry>,
    ) -> Result<Option<Entry>, Error> {
        let owner = &format!("the folder \"{}\"", folder.name);
        let header = self.checked(folder.block, block::TYPE_HEADER, owner)?;
        let mut visits = 0;
        for slot in slots {
            let mut number = field(header, slot);
            while number != 0 {
                visits += 1;
                if visits > block::COUNT {
                    return Err(Error::Loop(owner.into()));
                }
                if let Some(found) = self.entry(number, owner)?.and_then(&mut visit) {
                    return Ok(Some(found));
                }
                number = field(self.block(number, owner)?, block::HASH_CHAIN);
            }
        }
        Ok(None)
    }

    fn upper_case(&self, name: &str) -> Option<Vec<u8>> {
        let upper = |byte: u8| match byte {
            0xE0..=0xF6 | 0xF8..=0xFE if self.international => byte - 0x20,
            _ => byte.to_ascii_uppercase(),
        };
        Some(block::encode_name(name)?.into_iter().map(upper).collect())
    }

    fn payload(&self, number: u32, owner: &str) -> Result<&'a [u8], Error> {
        if self.fast {
            return self.block(number, owner);
        }
        let bytes = self.checked(number, block::TYPE_DATA, owner)?;
        let payload = &bytes[block::OFS_HEADER_BYTES..];
        Ok(payload.get(..field(bytes, block::DATA_SIZE) as usize).unwrap_or(payload))
    }

    fn entry(&self, mut number: u32, owner: &str) -> Result<Option<Entry>, Error> {
        let mut header = self.checked(number, block::TYPE_HEADER, owner)?;
        let name = &header[block::NAME * 4..];
        let name = &name[1..][..usize::from(name[0]).min(block::NAME_LIMIT)];
        if matches!(
            field(header, block::SUBTYPE),
            block::SUBTYPE_FILE_LINK | block::SUBTYPE_FOLDER_LINK
        ) {
            number = field(header, block::LINK_TARGET);
            header = self.checked(number, block::TYPE_HEADER, owner)?;
        }
        let (is_folder, size) = match field(header, block::SUBTYPE) {
            block::SUBTYPE_ROOT | block::SUBTYPE_FOLDER => (true, 0),
            block::SUBTYPE_FILE => (false, field(header, block::FILE_SIZE)),
            _ => return Ok(None),
        };
        let name = encoding_rs::mem::decode_latin1(name).into();
        Ok(Some(Entry { name, is_folder, size, block: number }))
    }

    fn checked(&self, number: u32, kind: u32, owner: &str) -> Result<&'a [u8], Error> {
        let bytes = self.block(number, owner)?;
        if field(bytes, block::TYPE) != kind {
            return Err(Error::BlockType { owner: owner.into(), block: number });
        }
        if block::sum(bytes) != 0 {
            return Err(Error::Checksum { owner: owner.into(), block: number });
        }
        Ok(bytes)
    }

    fn block(&self, number: u32, owner: &str) -> Result<&'a [u8], Error> {
        let bytes = self.image.chunks(block::SIZE).nth(number as usize);
        let bytes = bytes.filter(|_| number >= block::FIRST);
        bytes.ok_or_else(|| Error::BadLink { owner: owner.into(), block: number })
    }
}
