//! Images of Amiga floppy disks: boot blocks, and the file systems OFS (read and written) and FFS
//! (read), as Laurent Clévy's ".ADF format FAQ" describes them.

mod block;
mod boot;
mod read;
mod write;

pub use boot::{BOOT_BLOCK_SIZE, boot_block, from_boot_block};
pub use read::{Disk, Entry};
pub use write::{Builder, STARTUP_SEQUENCE, bootable};

use thiserror::Error;

/// 80 cylinders of two tracks, each with 11 sectors.
pub const IMAGE_SIZE: usize = block::COUNT * block::SIZE;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it has {0} bytes, but an ADF image has {IMAGE_SIZE}")]
    Size(usize),
    #[error("it is not an AmigaDOS disk: it does not begin with \"DOS\"")]
    NotDos,
    #[error("its file system has long names (DOS\\6 or DOS\\7), which are not supported")]
    LongNames,
    #[error("its boot block has a wrong checksum, so an Amiga would not start it")]
    BootChecksum,
    #[error("{owner} leads to block {block}, which is not on the disk")]
    BadLink { owner: String, block: u32 },
    #[error("block {block}, which belongs to {owner}, has a wrong checksum")]
    Checksum { owner: String, block: u32 },
    #[error("block {block} is not of the type that {owner} needs")]
    BlockType { owner: String, block: u32 },
    #[error("the blocks of {0} form a loop")]
    Loop(String),
    #[error("{0} has fewer blocks than its length needs")]
    Truncated(String),
    #[error("it does not fit on an 880 KB disk")]
    Full,
    #[error(
        "\"{0}\" cannot be a name on the disk: it needs 1 to 30 Latin-1 characters, without : or /"
    )]
    Name(String),
    #[error("the disk already has \"{0}\"")]
    Exists(String),
}

/// Checks that `image` holds whole cylinders: the usual 80, or the few more that drives can reach.
pub fn check_size(image: &[u8]) -> Result<(), Error> {
    const CYLINDER: usize = IMAGE_SIZE / 80;
    if image.len().is_multiple_of(CYLINDER) && (80..=84).contains(&(image.len() / CYLINDER)) {
        Ok(())
    } else {
        Err(Error::Size(image.len()))
    }
}
