//! IFF, the Amiga's container for pictures and sounds.

use std::ops::Range;

/// `FORM`, its length, and the kind of its content.
pub const HEADER_SIZE: usize = 12;

pub fn is_form(file: &[u8], kind: &[u8; 4]) -> bool {
    file.starts_with(b"FORM") && file.get(8..HEADER_SIZE) == Some(kind)
}

/// Where the content of the first chunk with this name lies, as far as the file has it.
pub fn find(file: &[u8], wanted: &[u8; 4]) -> Option<Range<usize>> {
    let mut start = HEADER_SIZE;
    loop {
        let (name, rest) = file.get(start..)?.split_first_chunk::<4>()?;
        let (len, rest) = rest.split_first_chunk()?;
        let len = rest.len().min(u32::from_be_bytes(*len) as usize);
        start += 8;
        if name == wanted {
            return Some(start..start + len);
        }
        start += len.next_multiple_of(2);
    }
}

pub fn chunk<'a>(file: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    find(file, name).map(|content| &file[content])
}
