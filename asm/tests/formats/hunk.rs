use trap15_asm::format::hunk::{self, Error};
use trap15_asm::{MemoryType, Relocation, Section, SectionKind};

fn longs(longwords: &[u32]) -> Vec<u8> {
    longwords.iter().flat_map(|long| long.to_be_bytes()).collect()
}

/// Code with both kinds of relocation, a symbol and a debug block, and then BSS in chip memory.
fn sample() -> Vec<u8> {
    let parts: [&[u32]; 7] = [
        &[0x3F3, 0, 2, 0, 1, 3, 0x4000_0002],
        &[0x3E9, 3, 4, 0, 2],
        &[0x3EC, 1, 0, 4, 1, 1, 0, 0],
        &[0x3FD, 0x0001_0001, 0x0008_0000],
        &[0x3F0, 1, u32::from_be_bytes(*b"go\0\0"), 4, 0],
        &[0x3F1, 1, u32::from_be_bytes(*b"LINE"), 0x3F2],
        &[0x3EB, 2, 0x3F2],
    ];
    longs(&parts.concat())
}

fn loaded(bytes: &[u8], bases: &[u32]) -> Vec<Vec<u8>> {
    hunk::read(bytes).unwrap().relocate(bases).into_iter().map(|segment| segment.bytes).collect()
}

#[test]
fn code_is_padded_with_nop_and_relocations_are_grouped_by_target() {
    let relocations = [(0, 1), (4, 0)].map(|(offset, target)| Relocation { offset, target }).into();
    let bytes = vec![0, 0, 0, 0, 0, 0, 0, 0, 0x4E, 0x75];
    let code = Section { bytes, size: 10, relocations, ..Section::default() };
    let (kind, memory) = (SectionKind::Data, MemoryType::Fast);
    let data = Section { kind, memory, bytes: vec![1], size: 2, ..Section::default() };
    let expected = [
        longs(&[0x3F3, 0, 2, 0, 1, 3, 0x8000_0001]),
        longs(&[0x3E9, 3, 0, 0, 0x4E75_4E71, 0x3EC, 1, 0, 4, 1, 1, 0, 0, 0x3F2]),
        longs(&[0x3EA, 1, 0x0100_0000, 0x3F2]),
    ]
    .concat();
    assert_eq!(hunk::write(&[code, data]), expected);
    assert_eq!(hunk::write(&hunk::read(&expected).unwrap().sections), expected);
}

#[test]
fn every_block_is_read_and_hunks_are_relocated() {
    assert_eq!(
        loaded(&sample(), &[0x1000, 0x3000]),
        [longs(&[0x3004, 0x1000, 0x1FFA]), vec![0; 8]]
    );
}

#[test]
fn short_relocations_extended_flags_and_unfilled_hunks_are_read() {
    for kind in [0x3F7, 0x3FC] {
        let header = [0x3F3, 0, 1, 0, 0, 0xC000_0003, 0x0001_0002];
        let body = [0x4000_03E9, 2, 8, 0, kind, 0x0002_0000, 0x0000_0004, 0, 0x3F2];
        let file = [longs(&header), longs(&body)].concat();
        assert_eq!(hunk::read(&file).unwrap().sections[0].memory, MemoryType::Chip);
        assert_eq!(loaded(&file, &[0x100]), [longs(&[0x108, 0x100, 0])]);
    }
}

#[test]
fn damage_is_named() {
    let read = |longwords: &[u32]| hunk::read(&longs(longwords)).unwrap_err();
    assert_eq!(read(&[0x3E7, 0]), Error::ObjectFile);
    assert_eq!(
        read(&[0x3F3, 0, 1, 0, 0, 1, 0x3E9, 1, 0, 0x3EC, 3, 0, 0, 0, 0, 0, 0x3F2]),
        Error::RelocationCount(0)
    );
    assert_eq!(read(&[0x3F3, 0, 1, 0, 0, 2, 0x3E9, 2, 0]), Error::Truncated("a hunk's contents"));
    assert!(matches!(read(&[0x3F3, 0, 1, 0, 0, 0x3FFF_FFFF]), Error::TooLarge(_)));
    assert_eq!(
        read(&[0x3F3, 0, 1, 0, 0, 1, 0x3E9, 1, 0, 0x3EC, 1, 0, 2, 0, 0x3F2]),
        Error::RelocationOffset { hunk: 0, offset: 2 }
    );
}

#[test]
fn truncated_files_are_refused_and_mutated_ones_never_panic() {
    let whole = sample();
    // The loader does without the last END.
    let accepted = (0..whole.len()).filter(|&length| hunk::read(&whole[..length]).is_ok());
    assert_eq!(Vec::from_iter(accepted), [whole.len() - 4]);
    assert_eq!(hunk::read(&whole[..whole.len() - 4]), hunk::read(&whole));
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut bytes = whole.clone();
        crate::mutate(&mut rng, &mut bytes);
        if let Ok(executable) = hunk::read(&bytes) {
            executable.relocate(&vec![0xFFFF_FF00; executable.sections.len()]);
        }
    }
}
