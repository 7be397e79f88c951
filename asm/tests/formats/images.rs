//! S-records and raw memory images.

use trap15_asm::format::{binary, srecord};
use trap15_asm::{Address, MemoryKind, MemoryRange, Program, Segment};

use crate::random_bytes;

#[test]
fn s_records_keep_segments_start_and_memory_map() {
    let segments = [0xFFF0, 0x12_3456, 0x1234_5678, 2]
        .map(|address| Segment { address, bytes: random_bytes(1, 100) });
    let program = Program {
        start: Some(Address::absolute(0x1000)),
        memory_map: vec![MemoryRange { kind: MemoryKind::Protected, first: 1, last: 0xFF_FFFF }],
        ..Program::absolute(segments.into())
    };
    let file = srecord::write(&program);
    assert!(file.starts_with(b"S021000036384B50524F47") && file.ends_with(b"\r\nS804001000EB\r\n"));
    assert_eq!(srecord::read(&file), Ok(program));
}

#[test]
fn damaged_s_records_name_the_line() {
    use srecord::Error::*;
    assert_eq!(
        srecord::read(b"s10510004e712b\n\nS9031000EC").unwrap().segments()[0].bytes,
        [0x4E, 0x71]
    );
    for (file, error) in [
        ("S10510004E712B\n", NoEnd),
        ("S10510004E712B\nS10510004E722B", Checksum(2)),
        ("S10510004E712B\rS10510004E712B\r\nS10510004E722B\r", Checksum(3)),
        ("S10510004E712B\nS9031000EC\nS10510004E712B", NoEnd),
        ("S10510004E712B\nS5030002FA\nS9031000EC", Missing { line: 2, counted: 2, found: 1 }),
        ("S10510004E7", Length(1)),
        ("S1051000XX712B", Malformed(1)),
        ("hello", Malformed(1)),
    ] {
        assert_eq!(srecord::read(file.as_bytes()), Err(error));
    }
}

#[test]
fn an_image_is_a_range_of_memory_in_which_later_segments_win() {
    let segments = [
        Segment { address: 10, bytes: vec![1, 2, 3] },
        Segment { address: 12, bytes: vec![4] },
        Segment { address: 14, bytes: vec![5] },
    ];
    assert_eq!(binary::extent(&segments), 10..15);
    assert_eq!(binary::image(&segments, 11..16, 0xFF), Ok(vec![2, 4, 0xFF, 5, 0xFF]));
    assert!(binary::image(&segments, 0..1 << 32, 0).is_err());
}

#[test]
fn an_image_is_dealt_out_in_turn() {
    assert_eq!(binary::split(&[0, 1, 2, 3, 4], 2), [vec![0, 2, 4], vec![1, 3]]);
}

#[test]
fn the_start_address_of_s_records_is_optional_and_may_have_32_bits() {
    let start = |file: &str| srecord::read(file.as_bytes()).unwrap().start.map(|it| it.offset);
    assert_eq!(start("S10510004E712B\nS9030000FC"), None);
    assert_eq!(start("S10510004E712B\nS5030001FB"), None);
    assert_eq!(start("S10500004E713B\nS9030000FC"), Some(0));
    let high = Program { start: Some(Address::absolute(0xFF00_1000)), ..Program::default() };
    assert_eq!(srecord::read(&srecord::write(&high)), Ok(high));
}

#[test]
fn s_records_in_too_many_places_are_refused() {
    let file = "S1041000FFEC\n".repeat((1 << 20) + 1);
    assert_eq!(srecord::read(file.as_bytes()), Err(srecord::Error::Scattered));
}

#[test]
fn s_records_may_have_been_saved_as_unicode() {
    let plain = "S10510004E712B\r\nS9031000EC\r\n";
    let marked = format!("\u{FEFF}{plain}");
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [marked.into_bytes(), wide] {
        assert_eq!(srecord::read(&file).unwrap(), srecord::read(plain.as_bytes()).unwrap());
    }
}
