//! The layout of file system blocks. Fields are numbered in longwords.

pub const SIZE: usize = 512;
pub const COUNT: usize = 1760;
pub const ROOT: u32 = 880;
/// The boot block comes before this one.
pub const FIRST: u32 = 2;

pub const TYPE: usize = 0;
/// A header's own number, or a data block's header.
pub const KEY: usize = 1;
/// How many data blocks a header lists, or a data block's place in its file.
pub const SEQUENCE: usize = 2;
/// The root's table size, or the bytes in a data block.
pub const DATA_SIZE: usize = 3;
/// A file's first data block, or a data block's successor.
pub const NEXT_DATA: usize = 4;
pub const CHECKSUM: usize = 5;
/// A folder's hash table, or a file's data blocks from the far end backwards.
pub const TABLE: usize = 6;
pub const TABLE_SIZE: usize = 72;
pub const BITMAP_VALID: usize = 78;
pub const BITMAP_BLOCKS: usize = 79;
pub const FILE_SIZE: usize = 81;
pub const DATE: usize = 105;
pub const NAME: usize = 108;
pub const NAME_LIMIT: usize = 30;
pub const LINK_TARGET: usize = 117;
pub const DISK_CHANGED: usize = 118;
pub const DISK_CREATED: usize = 121;
pub const HASH_CHAIN: usize = 124;
pub const PARENT: usize = 125;
pub const EXTENSION: usize = 126;
pub const SUBTYPE: usize = 127;

/// Where the payload starts in an OFS data block.
pub const OFS_HEADER_BYTES: usize = TABLE * 4;

pub const TYPE_HEADER: u32 = 2;
pub const TYPE_DATA: u32 = 8;
pub const TYPE_EXTENSION: u32 = 16;
pub const SUBTYPE_ROOT: u32 = 1;
pub const SUBTYPE_FOLDER: u32 = 2;
pub const SUBTYPE_FOLDER_LINK: u32 = 4;
pub const SUBTYPE_FILE: u32 = -3i32 as u32;
pub const SUBTYPE_FILE_LINK: u32 = -4i32 as u32;

pub fn field(block: &[u8], index: usize) -> u32 {
    u32::from_be_bytes(block.as_chunks().0[index])
}

pub fn set_field(block: &mut [u8], index: usize, value: u32) {
    block.as_chunks_mut().0[index] = value.to_be_bytes();
}

pub fn longwords(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&long| u32::from_be_bytes(long))
}

/// Zero for a sound block.
pub fn sum(block: &[u8]) -> u32 {
    longwords(block).fold(0, u32::wrapping_add)
}

/// The field that holds a header's `index`th data block.
pub fn data_slot(index: usize) -> usize {
    TABLE + TABLE_SIZE - 1 - index
}

/// The field of a folder's header that starts the chain on which a name lies.
pub fn hash_slot(upper_case_name: &[u8]) -> usize {
    let step = |hash: usize, &byte| (hash * 13 + usize::from(byte)) & 0x7FF;
    TABLE + upper_case_name.iter().fold(upper_case_name.len(), step) % TABLE_SIZE
}

/// Names are in Latin-1.
pub fn encode_name(name: &str) -> Option<Vec<u8>> {
    name.chars().map(|character| character.try_into().ok()).collect()
}
