use trap15_asm::format::hunk::{Error, Executable, Hunk, Kind, Memory, Relocation, Symbol};

fn longs(longwords: &[u32]) -> Vec<u8> {
    longwords.iter().flat_map(|long| long.to_be_bytes()).collect()
}

fn sample() -> Executable {
    let code = Hunk {
        data: longs(&[4, 0, 2]),
        size: 12,
        relocations: vec![Relocation { offset: 4, target: 0 }, Relocation { offset: 0, target: 1 }],
        relative_relocations: vec![Relocation { offset: 8, target: 1 }],
        symbols: vec![Symbol { name: "start".into(), offset: 0 }],
        debug: vec![b"LINE".to_vec()],
        ..Hunk::default()
    };
    let bss = Hunk { kind: Kind::Bss, memory: Memory::Chip, size: 8, ..Hunk::default() };
    Executable { hunks: vec![code, bss] }
}

#[test]
fn code_is_padded_with_nop_and_relocations_are_grouped_by_target() {
    let relocations = [(0, 1), (4, 0)].map(|(offset, target)| Relocation { offset, target }).into();
    let data = vec![0, 0, 0, 0, 0, 0, 0, 0, 0x4E, 0x75];
    let code = Hunk { data, size: 10, relocations, ..Hunk::default() };
    let data = vec![1, 2];
    let data = Hunk { kind: Kind::Data, memory: Memory::Fast, data, size: 2, ..Hunk::default() };
    let expected = [
        longs(&[0x3F3, 0, 2, 0, 1, 3, 0x8000_0001]),
        longs(&[0x3E9, 3, 0, 0, 0x4E75_4E71, 0x3EC, 1, 0, 4, 1, 1, 0, 0, 0x3F2]),
        longs(&[0x3EA, 1, 0x0102_0000, 0x3F2]),
    ];
    assert_eq!(Executable { hunks: vec![code, data] }.write(), expected.concat());
}

#[test]
fn what_is_written_is_read_back_and_relocated() {
    let read = Executable::read(&sample().write()).unwrap();
    assert_eq!(read, sample());
    assert_eq!(read.relocate(&[0x1000, 0x3000]), [longs(&[0x3004, 0x1000, 0x1FFA]), vec![0; 8]]);
}

#[test]
fn short_relocations_extended_flags_and_unfilled_hunks_are_read() {
    for kind in [0x3F7, 0x3FC] {
        let header = [0x3F3, 0, 1, 0, 0, 0xC000_0003, 0x0001_0002];
        let body = [0x4000_03E9, 2, 8, 0, kind, 0x0002_0000, 0x0000_0004, 0, 0x3F2];
        let read = Executable::read(&[longs(&header), longs(&body)].concat()).unwrap();
        assert_eq!(read.hunks[0].memory, Memory::Chip);
        assert_eq!(read.relocate(&[0x100]), [longs(&[0x108, 0x100, 0])]);
    }
}

#[test]
fn damage_is_named() {
    let read = |longwords: &[u32]| Executable::read(&longs(longwords)).unwrap_err();
    assert_eq!(read(&[0x3E7, 0]), Error::ObjectFile);
    assert_eq!(read(&[0x3F3, 0, 1, 0, 0, 2, 0x3E9, 2, 0]), Error::Truncated("a hunk's contents"));
    assert!(matches!(read(&[0x3F3, 0, 1, 0, 0, 0x3FFF_FFFF]), Error::TooLarge(_)));
    assert_eq!(
        read(&[0x3F3, 0, 1, 0, 0, 1, 0x3E9, 1, 0, 0x3EC, 1, 0, 2, 0, 0x3F2]),
        Error::RelocationOffset { hunk: 0, offset: 2 }
    );
}

#[test]
fn truncated_files_are_refused_and_mutated_ones_never_panic() {
    let whole = sample().write();
    assert!((0..whole.len()).all(|length| Executable::read(&whole[..length]).is_err()));
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut bytes = whole.clone();
        crate::mutate(&mut rng, &mut bytes);
        if let Ok(executable) = Executable::read(&bytes) {
            executable.relocate(&vec![0xFFFF_FF00; executable.hunks.len()]);
        }
    }
}
