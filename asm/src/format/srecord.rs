//! Motorola S-records: written as EASy68K writes them in `.S68` files, and read as the manual page
//! srec_motorola(5) describes them.

use encoding_rs::Encoding;

use crate::{Address, MemoryKind, MemoryRange, Program, Segment, digits};

/// The header by which EASy68K's simulator knows its own files.
const HEADER: &[u8] = b"68KPROG   20CREATED BY EASY68K";
const BYTES_PER_RECORD: usize = 32;
/// Twice the records that 16 MB take.
const MOST_SEGMENTS: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("line {0} is not an S-record")]
    Malformed(usize),
    #[error("the record on line {0} is cut short or has the wrong length")]
    Length(usize),
    #[error("the record on line {0} has a wrong checksum")]
    Checksum(usize),
    #[error("line {line} counts {counted} data records, but only {found} come before it")]
    Missing { line: usize, counted: u32, found: u32 },
    #[error("its data lies in more than the limit of {MOST_SEGMENTS} separate places")]
    Scattered,
    #[error("the file is cut short: it has no end record")]
    NoEnd,
}

/// Writes the segments, memory map and start address of an absolute program.
pub fn write(program: &Program) -> Vec<u8> {
    let size: usize = program.segments().iter().map(|segment| segment.bytes.len()).sum();
    let mut out = Vec::with_capacity(size * 5 / 2 + 256);
    write_record(&mut out, b'0', 0, HEADER);
    for segment in program.segments() {
        let mut address = segment.address;
        for data in segment.bytes.chunks(BYTES_PER_RECORD) {
            let kind = match address {
                0..=0xFFFF => b'1',
                0x1_0000..=0xFF_FFFF => b'2',
                _ => b'3',
            };
            write_record(&mut out, kind, address, data);
            address = address.wrapping_add(BYTES_PER_RECORD as u32);
        }
    }
    for MemoryRange { kind, first, last } in &program.memory_map {
        let text = format!("{:>9} {first:06X},{last:06X}", kind.name());
        write_record(&mut out, b'0', 0, text.as_bytes());
    }
    let start = program.start.map_or(0, |start| start.offset);
    write_record(&mut out, if start >> 24 == 0 { b'8' } else { b'7' }, start, &[]);
    out
}

fn address_len(kind: u8) -> Option<usize> {
    match kind {
        b'0' | b'1' | b'5' | b'9' => Some(2),
        b'2' | b'6' | b'8' => Some(3),
        b'3' | b'7' => Some(4),
        _ => None,
    }
}

fn checksum(bytes: &[u8]) -> u8 {
    !bytes.iter().fold(0u8, |sum, &byte| sum.wrapping_add(byte))
}

fn write_record(out: &mut Vec<u8>, kind: u8, address: u32, data: &[u8]) {
    let address = &address.to_be_bytes()[4 - address_len(kind).unwrap_or(4)..];
    let mut record = [0; BYTES_PER_RECORD + 6];
    let count = address.len() + data.len() + 1;
    record[0] = count as u8;
    record[1..][..address.len()].copy_from_slice(address);
    record[1 + address.len()..count].copy_from_slice(data);
    record[count] = checksum(&record[..count]);
    let mut pairs = [[b'S', kind]; BYTES_PER_RECORD + 7];
    for (pair, &byte) in pairs[1..].iter_mut().zip(&record[..=count]) {
        *pair = digits::of(byte);
    }
    out.extend_from_slice(pairs[..count + 2].as_flattened());
    out.extend_from_slice(b"\r\n");
}

/// Reads S-records of any kind. Records that follow one another in memory become one segment.
pub fn read(file: &[u8]) -> Result<Program, Error> {
    let mut program = Program::default();
    let mut segments: Vec<Segment> = Vec::new();
    let mut buffer = [0; 256];
    let marked = Encoding::for_bom(file).map(|(encoding, _)| encoding.decode(file).0);
    let file = marked.as_deref().map_or(file, str::as_bytes);
    let (mut start, mut found, mut is_ended) = (0, 0, false);
    let line_ends =
        memchr::memchr2_iter(b'\n', b'\r', file).filter(|&at| !file[at..].starts_with(b"\r\n"));
    for (end, number) in line_ends.chain([file.len()]).zip(1..) {
        let line = file[start..end].trim_ascii();
        start = end + 1;
        if matches!(line, [] | [0x1A]) {
            continue;
        }
        let (kind, address, data) = read_record(line, number, &mut buffer)?;
        found += u32::from(matches!(kind, b'1'..=b'3'));
        // A file with no start address may end with its count.
        is_ended = kind >= b'5' || is_ended && kind == b'0';
        match (kind, segments.last_mut()) {
            (b'0', _) => program.memory_map.extend(memory_range(data)),
            (b'1'..=b'3', Some(last)) if last.end() == u64::from(address) => {
                last.bytes.extend_from_slice(data);
            }
            (b'1'..=b'3', _) => segments.push(Segment { address, bytes: data.to_vec() }),
            // Writers differ over whether a count starts again with each block, so it may be less.
            (b'5' | b'6', _) if address > found => {
                return Err(Error::Missing { line: number, counted: address, found });
            }
            (b'7'..=b'9', _) => program.start = Some(Address::absolute(address)),
            _ => {}
        }
        if segments.len() > MOST_SEGMENTS {
            return Err(Error::Scattered);
        }
    }
    if !is_ended {
        return Err(Error::NoEnd);
    }
    // An end record need not name a start, and then holds zero.
    program.start.take_if(|start| start.offset == 0 && segments.iter().all(|it| it.address != 0));
    // Of the ranges of one kind, the last holds.
    program.memory_map.reverse();
    program.memory_map.sort_by_key(|range| range.kind);
    program.memory_map.dedup_by_key(|range| range.kind);
    Ok(Program { contents: crate::Contents::Absolute(segments), ..program })
}

/// The kind, address and data of one record.
fn read_record<'a>(
    line: &[u8],
    number: usize,
    buffer: &'a mut [u8; 256],
) -> Result<(u8, u32, &'a [u8]), Error> {
    let [b'S' | b's', kind, rest @ ..] = line else { return Err(Error::Malformed(number)) };
    let address_len = address_len(*kind).ok_or(Error::Malformed(number))?;
    let (pairs, odd) = rest.as_chunks::<2>();
    let record = buffer.get_mut(..pairs.len()).ok_or(Error::Length(number))?;
    let mut all_digits = 0;
    for (byte, pair) in record.iter_mut().zip(pairs) {
        let [high, low] = pair.map(digits::value);
        all_digits |= high | low;
        *byte = high << 4 | low;
    }
    if all_digits > 15 {
        return Err(Error::Malformed(number));
    }
    if !odd.is_empty()
        || record.len() < address_len + 2
        || usize::from(record[0]) != record.len() - 1
    {
        return Err(Error::Length(number));
    }
    if checksum(record) != 0 {
        return Err(Error::Checksum(number));
    }
    let (address, data) = record[1..record.len() - 1].split_at(address_len);
    Ok((*kind, address.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte)), data))
}

/// The range in a header record such as `      ROM 001000,001FFF`.
fn memory_range(data: &[u8]) -> Option<MemoryRange> {
    let (name, range) = str::from_utf8(data).ok()?.trim().split_once(' ')?;
    let kind = MemoryKind::ALL.into_iter().find(|kind| kind.name() == name)?;
    let (first, last) = range.split_once(',')?;
    let hex = |digits| u32::from_str_radix(digits, 16).ok();
    Some(MemoryRange { kind, first: hex(first)?, last: hex(last)? })
}
