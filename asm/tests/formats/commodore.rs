use trap15_asm::format::d64::{self, Disk, FileKind};
use trap15_asm::format::prg::{self, Prg};

use crate::random_bytes;

const DIRECTORY_OFFSET: usize = 0x16600;

#[test]
fn a_prg_must_hold_something_and_fit_in_memory() {
    let prg = Prg::read(&[0xFF, 0xFF, 1]).unwrap();
    assert_eq!(prg, Prg { load_address: 0xFFFF, data: vec![1] });
    assert_eq!(prg.write(), [0xFF, 0xFF, 1]);
    assert_eq!(Prg::read(&[1, 8]), Err(prg::Error::Truncated));
    assert!(matches!(Prg::read(&[0xFF, 0xFF, 1, 2]), Err(prg::Error::TooLong { .. })));
}

#[test]
fn the_sys_line_is_found() {
    let sys = |bytes: &[u8]| Prg::read(bytes).unwrap().sys_address();
    assert_eq!(sys(b"\x01\x08\x0B\x08\x0A\0\x9E2061\0\0\0"), Some(2061));
    assert_eq!(sys(b"\0\x08\0\x0B\x08\x0A\0\x9E (49 152):\x8F 7\0\0\0"), Some(49152));
    assert_eq!(
        sys(b"\x01\x08\x0B\x08\x01\0\x8F\x9E1\0\x20\x08\x02\0\x99\"\x9E2\":\x9E3\0\0\0"),
        Some(3)
    );
    assert_eq!(sys(b"\x01\x08\x19\x08\x0A\0\x9E\xC2(43)\xAA256\xAC\xC2(44)\xAA26\0"), Some(2075));
    assert_eq!(sys(b"\0\xC0\x0B\x08\x0A\0\x9E2061\0\0\0"), None);
    assert_eq!(sys(b"\x01\x08\0\0\x0A\0\x9E2061\0"), None);
}

#[test]
fn the_address_after_sys_is_worked_out_or_left_to_basic() {
    let sys = |argument: &[u8]| {
        let line = [b"\x01\x08\x0B\x08\x0A\0\x9E", argument, b"\0\0\0"].concat();
        Prg::read(&line).unwrap().sys_address()
    };
    assert_eq!(sys(b"2064\xAB3"), Some(2061));
    assert_eq!(sys(b"2\xAC(1000\xAA32)"), Some(2064));
    assert_eq!(sys(b"8192\xAD2"), Some(4096));
    assert_eq!(sys(b"4.9152E4"), Some(49152));
    assert_eq!(sys(b"\xFF\xAC656"), Some(2060));
    assert_eq!(sys(b"2061 EXTRA"), Some(2061));
    assert_eq!(sys(b"2061 \xABGROUP\xAB"), Some(2061));
    for unknown in [&b"2\xAE12"[..], b"\xC2(45)", b"65536", b"1\xAD0", b"A", &[b'('; 60_000]] {
        assert_eq!(sys(unknown), None);
    }
}

#[test]
fn files_are_read_back_until_the_disk_is_full() {
    let mut disk = Disk::blank(b"WORK");
    assert_eq!((disk.image().len(), disk.free_blocks(), disk.name()), (174_848, 664, &b"WORK"[..]));
    let lengths = [0, 1, 253, 254, 255, 508, 509, 2, 3, 100_000];
    for length in lengths {
        let name = format!("F{length}");
        disk.add(name.as_bytes(), FileKind::Program, &random_bytes(1, length)).unwrap();
    }
    let before = disk.clone();
    assert_eq!(disk.add(b"BIG", FileKind::Program, &[0; 70_000]), Err(d64::Error::Full));
    assert_eq!(disk.add(b"F1", FileKind::Program, &[]), Err(d64::Error::Exists("F1".into())));
    assert!(disk == before);

    let disk = Disk::open(disk.image().to_vec()).unwrap();
    let entries = disk.entries().unwrap();
    let contents: Vec<_> = entries.iter().map(|entry| disk.read(entry).unwrap()).collect();
    assert!(contents == lengths.map(|length| random_bytes(1, length)));
    assert_eq!(entries.iter().map(|entry| entry.blocks).sum::<u16>() + disk.free_blocks(), 664);
    assert_eq!(disk.find(b"F?0*").unwrap().unwrap().name, b"F508");
    assert_eq!(disk.find(b"F25").unwrap(), None);
}

#[test]
fn a_directory_entry_is_laid_out_as_the_drive_writes_it() {
    let disk = Disk::with_program("demo", &[1, 8, 0x60]).unwrap();
    assert_eq!(disk.image()[DIRECTORY_OFFSET..][..10], *b"\0\xFF\x82\x11\0DEMO\xA0");
    assert_eq!(disk.image()[0x15000..][..5], [0, 4, 1, 8, 0x60]);
}

#[test]
fn damage_is_named() {
    assert_eq!(Disk::open(vec![0; 1000]), Err(d64::Error::Size(1000)));
    let mut image = Disk::blank(b"").image().to_vec();
    image[DIRECTORY_OFFSET..][..2].copy_from_slice(&[18, 1]);
    let error = Disk::open(image).unwrap().entries().unwrap_err();
    assert_eq!(error.to_string(), "the sectors of the directory form a loop");
}

#[test]
fn files_are_found_in_a_directory_that_loops_and_refused_if_never_closed() {
    let mut disk = Disk::blank(b"");
    disk.add(b"NOTE", FileKind::Sequential, b"text").unwrap();
    disk.add(b"GAME", FileKind::Program, &[1, 8, 0x60]).unwrap();
    let mut image = disk.image().to_vec();
    image[DIRECTORY_OFFSET..][..3].copy_from_slice(&[18, 1, FileKind::Sequential as u8]);
    let disk = Disk::open(image).unwrap();
    assert_eq!(disk.read(&disk.first_program().unwrap().unwrap()).unwrap(), [1, 8, 0x60]);
    let note = disk.find(b"*").unwrap().unwrap();
    assert!(matches!(disk.read(&note), Err(d64::Error::Unclosed(_))));
    assert!(matches!(disk.find(b"OTHER"), Err(d64::Error::Loop(_))));
}

#[test]
fn mutated_disks_and_programs_never_panic_or_hang() {
    let whole = Disk::with_program("demo", &random_bytes(2, 3000)).unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let mut image = whole.image().to_vec();
        let offset = [0x15000, 0x16500, 0x16540, DIRECTORY_OFFSET][rng.usize(..4)];
        crate::mutate(&mut rng, &mut image[offset..][..12]);
        let mut disk = Disk::open(image).unwrap();
        for entry in disk.entries().unwrap_or_default() {
            _ = disk.read(&entry);
        }
        _ = disk.add(b"NEW", FileKind::Sequential, &[0; 600]);

        let mut program = b"\x01\x08\x0B\x08\x0A\0\x9E2061\0\0\0".to_vec();
        crate::mutate(&mut rng, &mut program);
        _ = Prg::read(&program[..rng.usize(..14)]).map(|prg| prg.sys_address());
    }
}

/// Three files, after `edit` has been given their entries and the block availability map.
fn edited_disk(edit: impl FnOnce(&mut [u8], &mut [u8])) -> Disk {
    let mut disk = Disk::blank(b"TEST");
    for name in [b"A", b"B", b"C"] {
        disk.add(name, FileKind::Program, &name.repeat(600)).unwrap();
    }
    let mut image = disk.image().to_vec();
    let (map, entries) = image[DIRECTORY_OFFSET - 256..].split_at_mut(256);
    edit(entries, map);
    Disk::open(image).unwrap()
}

fn contents(disk: &Disk, name: &[u8]) -> Vec<u8> {
    disk.read(&disk.find(name).unwrap().unwrap()).unwrap()
}

#[test]
fn scratching_changes_only_the_entry_and_the_map_and_spares_locked_files() {
    let before = edited_disk(|entries, _| {
        entries[2] |= 0x40;
        entries[64 + 2] &= 0x7F;
    });
    let mut disk = before.clone();
    assert_eq!(disk.scratch(b"*"), Ok(2));
    let changed = (0..before.image().len()).filter(|&at| before.image()[at] != disk.image()[at]);
    let outside_map: Vec<_> =
        changed.filter(|at| !(4..144).contains(&at.wrapping_sub(DIRECTORY_OFFSET - 256))).collect();
    assert_eq!(outside_map, [DIRECTORY_OFFSET + 34, DIRECTORY_OFFSET + 66]);
    assert_eq!(disk.free_blocks(), before.free_blocks() + 3);
    assert!(matches!(disk.write(b"A", FileKind::Program, b"new"), Err(d64::Error::Locked(_))));
}

#[test]
fn writing_spares_files_that_share_sectors_or_are_missing_from_the_map() {
    let mut disk = edited_disk(|entries, map| {
        entries.copy_within(3..5, 32 + 3);
        map[17 * 4..][..4].copy_from_slice(&[21, 0xFF, 0xFF, 0x1F]);
    });
    disk.write(b"A", FileKind::Program, &[7; 9000]).unwrap();
    let expected = [vec![7; 9000], b"A".repeat(600), b"C".repeat(600)];
    assert_eq!([b"A", b"B", b"C"].map(|name| contents(&disk, name)), expected);

    let before = disk.clone();
    assert_eq!(disk.write(b"C", FileKind::Program, &vec![0; 170_000]), Err(d64::Error::Full));
    assert_eq!(disk, before);
}
