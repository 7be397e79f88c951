//! The first two sectors, which the ROM loads and enters at offset 12.

use super::{Error, IMAGE_SIZE, block, check_size};

pub const BOOT_BLOCK_SIZE: usize = 2 * block::SIZE;

/// Starts AmigaDOS. The ROM jumps to A0 if the boot code returns with D0 clear.
const START_DOS: [u16; 13] = [
    0x43FA, 0x0018, //        lea     name(pc),a1
    0x4EAE, 0xFFA0, //        jsr     FindResident(a6)
    0x2040, //                movea.l d0,a0
    0x4A80, //                tst.l   d0
    0x6604, //                bne.s   found
    0x7001, //                moveq   #1,d0
    0x4E75, //                rts
    0x2068, 0x0016, // found: movea.l RT_INIT(a0),a0
    0x7000, //                moveq   #0,d0
    0x4E75, //                rts
];

/// An otherwise empty image whose boot block hands over to AmigaDOS.
pub(super) fn dos_image() -> Vec<u8> {
    let code = START_DOS.into_iter().flat_map(u16::to_be_bytes).chain(*b"dos.library\0");
    sealed(header().chain(code).collect())
}

/// A disk that holds `binary` from its first sector on, with the boot block's checksum filled in.
/// A binary that does not begin with "DOS" is taken for bare boot code and gets the 12-byte header.
pub fn from_boot_block(binary: &[u8]) -> Result<Vec<u8>, Error> {
    let mut image: Vec<u8> =
        if binary.starts_with(b"DOS") { Vec::new() } else { header().collect() };
    image.extend(binary);
    if image.len() > IMAGE_SIZE { Err(Error::Full) } else { Ok(sealed(image)) }
}

/// The boot block of `image`, if an Amiga would run it.
pub fn boot_block(image: &[u8]) -> Result<&[u8], Error> {
    check_size(image)?;
    let boot = &image[..BOOT_BLOCK_SIZE];
    if !boot.starts_with(b"DOS") {
        return Err(Error::NotDos);
    }
    if sum_with_carry(boot) == u32::MAX { Ok(boot) } else { Err(Error::BootChecksum) }
}

fn header() -> impl Iterator<Item = u8> {
    [*b"DOS\0", [0; 4], block::ROOT.to_be_bytes()].into_iter().flatten()
}

fn sealed(mut image: Vec<u8>) -> Vec<u8> {
    image.resize(IMAGE_SIZE, 0);
    block::set_field(&mut image, 1, 0);
    let checksum = !sum_with_carry(&image[..BOOT_BLOCK_SIZE]);
    block::set_field(&mut image, 1, checksum);
    image
}

fn sum_with_carry(boot: &[u8]) -> u32 {
    block::longwords(boot).fold(0, |sum, long| {
        let (sum, carry) = sum.overflowing_add(long);
        sum + u32::from(carry)
    })
}
