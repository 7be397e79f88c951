//! Raw memory images, whole or split across EPROMs.

use std::ops::Range;

use crate::Segment;

/// The most that a 68000 can address.
pub const MAX_IMAGE: u64 = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the image would span ${:X} to ${:X}, over the limit of 16 MB", .0.start, .0.end)]
    TooLarge(Range<u64>),
}

/// From the lowest address that holds a byte to the end of the highest.
pub fn extent(segments: &[Segment]) -> Range<u64> {
    let filled = || segments.iter().filter(|segment| !segment.bytes.is_empty());
    let start = filled().map(|segment| segment.address.into()).min().unwrap_or(0);
    start..filled().map(Segment::end).max().unwrap_or(0)
}

/// The memory in `range`, with `fill` wherever no segment lies.
pub fn image(segments: &[Segment], range: Range<u64>, fill: u8) -> Result<Vec<u8>, Error> {
    let len = range.end.saturating_sub(range.start);
    if len > MAX_IMAGE {
        return Err(Error::TooLarge(range));
    }
    let mut image = vec![fill; len as usize];
    for segment in segments {
        let address = u64::from(segment.address);
        let (start, end) = (address.max(range.start), segment.end().min(range.end));
        if start < end {
            let bytes = &segment.bytes[(start - address) as usize..(end - address) as usize];
            image[(start - range.start) as usize..][..bytes.len()].copy_from_slice(bytes);
        }
    }
    Ok(image)
}

/// Deals the bytes out to `ways` parts in turn: with two, the even and the odd addresses.
pub fn split(image: &[u8], ways: usize) -> Vec<Vec<u8>> {
    (0..ways).map(|way| image.iter().skip(way).step_by(ways).copied().collect()).collect()
}
