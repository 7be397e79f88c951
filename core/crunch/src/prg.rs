//! A C64 program that unpacks itself.
//!
//! It moves its stream to the top of memory and unpacks from the stack page, so the program may lie
//! anywhere from $0200 up, under the ROMs and the chips too.

use trap15_asm::Dialect;
use trap15_asm::format::prg::{BASIC_START, Prg};

use crate::{Error, assemble_stub, zx0};

const LOWEST_ADDRESS: u16 = 0x0200;
const MEMORY_SIZE: usize = 0x1_0000;
/// The KERNAL would load any further bytes into the chips' registers.
const LOAD_LIMIT: usize = 0xD000;
/// How many of the program's last bytes the stack page has room for.
const LONGEST_TAIL: usize = 14;

/// `start` is where the unpacked program is entered.
pub fn crunch_prg(Prg { load_address, data }: &Prg, start: u16) -> Result<Prg, Error> {
    if *load_address < LOWEST_ADDRESS {
        return Err(Error::LoadsTooLow);
    }
    let (stream, tail) = pack_in_place(data, MEMORY_SIZE - usize::from(*load_address))?;
    Ok(join(*load_address, data.len(), start, &stream, tail))
}

fn join(load_address: u16, length: usize, start: u16, stream: &[u8], tail: &[u8]) -> Prg {
    let values = [
        ("LOAD_ADDRESS", usize::from(load_address)),
        ("END_ADDRESS", usize::from(load_address) + length),
        ("START", start.into()),
        ("STREAM_LENGTH", stream.len()),
        ("TAIL_LENGTH", tail.len()),
    ];
    let stub = assemble_stub(Dialect::Acme, include_str!("prg.a"), &values, &[("tail", tail)]);
    let code = stub.segments().iter().flat_map(|segment| &segment.bytes);
    Prg { load_address: BASIC_START, data: code.chain(stream).copied().collect() }
}

/// A stream that can be unpacked from the end of `room` bytes to their start, and the last bytes of
/// `data` that had to be left out of it for that.
fn pack_in_place(data: &[u8], room: usize) -> Result<(Vec<u8>, &[u8]), Error> {
    /// The stub and the screen's memory lie below the stream.
    const LONGEST_STREAM: usize = LOAD_LIMIT - 0x0A00;
    let mut tail = 0;
    while tail <= LONGEST_TAIL && tail < data.len() {
        let (body, rest) = data.split_at(data.len() - tail);
        let zx0::Packed { bytes, lead } = zx0::pack(body);
        match (lead + bytes.len()).saturating_sub(room) {
            _ if bytes.len() > LONGEST_STREAM => return Err(Error::TooLargeToLoad),
            0 => return Ok((bytes, rest)),
            overlap => tail += overlap,
        }
    }
    Err(Error::NoRoom)
}

#[test]
fn the_stack_page_has_room_for_the_longest_tail() {
    let tail = [0xAB; LONGEST_TAIL];
    let prg = join(0x0801, 1000, 0x080D, &[1, 2], &tail);
    assert!(prg.data.ends_with(&[&tail[..], &[1, 2]].concat()));
}
