use std::path::Path;
use std::process::Command;

use trap15_asm::format::adf::{self, Builder, Disk, Entry, Error};

use crate::random_bytes;

const ROOT_OFFSET: usize = 880 * 512;

fn read_everything(disk: &Disk, folder: &Entry, depth: u32) -> Result<(), Error> {
    for entry in disk.list(folder)? {
        if !entry.is_folder {
            disk.read(&entry)?;
        } else if depth < 3 {
            read_everything(disk, &entry, depth + 1)?;
        }
    }
    Ok(())
}

fn repair_checksum(block: &mut [u8]) {
    block[20..24].fill(0);
    let longs = block.as_chunks().0.iter().map(|&long| u32::from_be_bytes(long));
    let checksum = longs.fold(0, u32::wrapping_sub);
    block[20..24].copy_from_slice(&checksum.to_be_bytes());
}

fn xdftool(image: &Path, commands: &[&str]) {
    let output = Command::new("xdftool").arg(image).args(commands).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn files_of_every_length_are_read_back() {
    let lengths = [0, 1, 488, 489, 72 * 488, 72 * 488 + 1, 600_000];
    let mut builder = Builder::new("Work").unwrap();
    for length in lengths {
        builder.add_file(&format!("Data/Deep/f{length}"), &random_bytes(1, length)).unwrap();
    }
    let image = builder.finish();
    let disk = Disk::open(&image).unwrap();
    assert_eq!(disk.root().unwrap().name, "Work");
    for length in lengths {
        let path = format!("df0:DATA/deep//deep/F{length}");
        assert_eq!(disk.read_path(&path).unwrap(), Some(random_bytes(1, length)));
    }
    assert_eq!(disk.find("data/none"), Ok(None));
}

#[test]
fn a_bootable_disk_starts_its_program() {
    let image = adf::bootable("my game", b"program").unwrap();
    assert!(adf::boot_block(&image).is_ok());
    let disk = Disk::open(&image).unwrap();
    assert_eq!(disk.read_path("S/Startup-Sequence").unwrap().unwrap(), b":my_game\n");
    assert_eq!(disk.read_path(":my_game").unwrap().unwrap(), b"program");
    assert_eq!(adf::bootable("big", &vec![0; 880_000]), Err(Error::Full));
}

#[test]
fn boot_code_gets_a_header_and_a_checksum() {
    let mut image = adf::from_boot_block(&[0x60, 0xFE]).unwrap();
    assert_eq!(
        adf::boot_block(&image).unwrap()[..14],
        *b"DOS\0\x5A\xB2\xA9\x8F\0\0\x03\x70\x60\xFE"
    );
    assert_eq!(adf::from_boot_block(&image[..14]).unwrap(), image);
    image[13] ^= 1;
    assert_eq!(adf::boot_block(&image), Err(Error::BootChecksum));
    assert_eq!(adf::boot_block(&image[..5000]), Err(Error::Size(5000)));
}

#[test]
fn a_damaged_block_is_named() {
    let mut image = adf::bootable("game", &[7; 1000]).unwrap();
    image[886 * 512 + 100] ^= 1;
    let error = Disk::open(&image).unwrap().read_path("game").unwrap_err();
    assert_eq!(error, Error::Checksum { owner: "the file \"game\"".into(), block: 886 });
}

/// A disk with these files, whose headers are every other block from 882 on.
fn disk_with(names: &[&str]) -> Vec<u8> {
    let mut builder = Builder::new("Work").unwrap();
    names.iter().for_each(|name| builder.add_file(name, name.as_bytes()).unwrap());
    builder.finish()
}

#[test]
fn a_name_is_looked_for_on_its_own_chain_which_is_in_the_order_of_its_blocks() {
    let colliding = ["file_1a", "file_24", "file_5u"];
    let mut image = disk_with(&[&colliding[..], &["other"]].concat());
    let disk = Disk::open(&image).unwrap();
    let mut names: Vec<_> = disk.list(&disk.root().unwrap()).unwrap();
    names.retain(|entry| entry.name != "other");
    assert!(names.iter().map(|entry| &entry.name).eq(colliding));

    image[882 * 512] ^= 1;
    let disk = Disk::open(&image).unwrap();
    assert_eq!(disk.read_path("OTHER").unwrap().unwrap(), b"other");
    assert!(disk.find("file_24").is_err());
}

#[test]
fn accented_letters_have_a_case_only_on_an_international_disk() {
    let mut image = disk_with(&["É", "é"]);
    let read = |image: &[u8]| Disk::open(image)?.read_path("é");
    assert_eq!(read(&image), Ok(Some("é".into())));
    image[3] = 2;
    assert_eq!(read(&image), Ok(Some("É".into())));
    image[3] = 6;
    assert_eq!(read(&image), Err(Error::LongNames));
}

#[test]
fn a_data_block_need_not_be_full() {
    let mut builder = Builder::new("Work").unwrap();
    builder.add_file("f", &[[1; 488], [2; 488]].concat()).unwrap();
    let mut image = builder.finish();
    for (block, field, value) in [(882, 81, 490_u32), (883, 3, 2)] {
        let block = &mut image[block * 512..][..512];
        block[field * 4..][..4].copy_from_slice(&value.to_be_bytes());
        repair_checksum(block);
    }
    let data = Disk::open(&image).unwrap().read_path("f").unwrap().unwrap();
    assert_eq!(data, [&[1; 2][..], &[2; 488]].concat());
}

#[test]
fn mutated_disks_never_panic_or_hang() {
    let whole = adf::bootable("game", &random_bytes(2, 40_000)).unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    let mut image = whole.clone();
    let mut refused = 0;
    for _ in 0..3000 {
        // The root, the folder, the two file headers and the extension block.
        let headers = [0, 2, 3, 5, 78];
        let offset = ROOT_OFFSET + headers[rng.usize(..5)] * 512;
        let block = &mut image[offset..][..512];
        crate::mutate(&mut rng, block);
        let link = 880 + headers[rng.usize(..5)] as u32;
        block[[6, 77, 117, 124, 126][rng.usize(..5)] * 4..][..4]
            .copy_from_slice(&link.to_be_bytes());
        repair_checksum(block);
        let result = Disk::open(&image).and_then(|disk| read_everything(&disk, &disk.root()?, 0));
        refused += usize::from(result.is_err());
        image[offset..][..512].copy_from_slice(&whole[offset..][..512]);
    }
    assert!(refused > 500);
}

#[test]
#[ignore = "needs xdftool (PyPI amitools)"]
fn xdftool_reads_our_disks_and_we_read_its_ffs() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (image, copy) = (folder.join("xdftool.adf"), folder.join("xdftool.bin"));
    let program = random_bytes(4, 500_000);
    std::fs::write(&image, adf::bootable("game", &program).unwrap()).unwrap();
    // Adding a file first shows that the bitmap keeps xdftool off our blocks.
    std::fs::write(&copy, random_bytes(5, 200_000)).unwrap();
    let copy_name = copy.to_str().unwrap();
    xdftool(&image, &["write", copy_name, "extra", "+", "read", "game", copy_name]);
    assert!(std::fs::read(&copy).unwrap() == program);

    std::fs::remove_file(&image).unwrap();
    xdftool(
        &image,
        &["format", "Fast", "ffs", "+", "makedir", "d", "+", "write", copy_name, "d/f"],
    );
    let fast = std::fs::read(&image).unwrap();
    assert!(Disk::open(&fast).unwrap().read_path("D/F").unwrap() == Some(program));
}
