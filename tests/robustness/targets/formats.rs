//! The files that hold assembled programs, and those that go with them.

use std::fs;
use std::path::Path;

use trap15_asm::format::crt::Cartridge;
use trap15_asm::format::prg::Prg;
use trap15_asm::format::sid::Tune;
use trap15_asm::format::{adf, d64, hunk, listing, srecord};
use trap15_asm::{Dialect, Layout, MemoryFiles, Options, Program, Segment, assemble};
use trap15_machine::Event;
use trap15_project::{Format, PROJECT_FILE, Target};

use super::{Inputs, choices, rig, samples, sources};

/// Converts and runs some of the files, as the command line would. All would take too long.
fn sometimes_use(format: Format, file: &[u8], input: &[u8]) {
    let rng = &mut choices(input);
    if rng.u8(..16) > 0 {
        return;
    }
    let name = format!("main.{}", format.extension());
    let Some(build) = samples::build_file(&name, file) else { return };
    _ = build.export(Format::Binary);
    if let Ok(mut machine) = build.boot() {
        rig::run(&mut *machine, &[], rng);
    }
}

fn exports(target: Target, format: Format) -> Inputs {
    samples::examples(target).iter().map(|build| build.export(format).unwrap()).collect()
}

pub fn s_records(input: &[u8]) -> bool {
    _ = srecord::read(input);
    let file: String = String::from_utf8_lossy(input).lines().map(sealed_record).collect();
    let Ok(program) = srecord::read(file.as_bytes()) else { return false };
    let again = srecord::read(&srecord::write(&program)).unwrap();
    let size =
        |program: &Program| program.segments().iter().map(|it| it.bytes.len()).sum::<usize>();
    assert_eq!(size(&again), size(&program));
    sometimes_use(Format::SRecords, file.as_bytes(), input);
    true
}

/// The record with the count and checksum that its other bytes need.
fn sealed_record(line: &str) -> String {
    let byte = |index: usize| u8::from_str_radix(line.get(2 * index..2 * index + 2)?, 16).ok();
    let mut bytes: Vec<u8> = (2..).map_while(byte).collect();
    bytes.pop();
    bytes.insert(0, (bytes.len() + 1) as u8);
    bytes.push(!bytes.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte)));
    let digits: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
    format!("{}{digits}\n", line.get(..2).unwrap_or_default())
}

pub fn s_record_seeds() -> Inputs {
    let source = " MEMORY ROM $1000,$1FFF\n ORG $FFFFFC\nS DC.L 1\n ORG 0\n DC.L S,S\n END S";
    let mapped = srecord::write(&samples::assemble(Target::Easy68k, source).program);
    [exports(Target::Easy68k, Format::SRecords), vec![mapped]].concat()
}

pub fn listing(input: &[u8]) -> bool {
    let read =
        |program| listing::read(Path::new("main"), String::from_utf8_lossy(input).into(), program);
    _ = read(Program::absolute(vec![Segment { address: 0x1000, bytes: vec![0x4E; 0x21] }]));
    let Ok(assembly) = read(Program::default()) else { return false };
    sources::check_assembly(&assembly);
    true
}

pub fn listing_seeds() -> Inputs {
    let shortened = |listing: String| {
        let lines: Vec<_> = listing.split_inclusive('\n').collect();
        [&lines[20..40], &lines[lines.len().saturating_sub(40)..]].concat().concat().into_bytes()
    };
    samples::examples(Target::Easy68k)
        .iter()
        .map(|it| shortened(it.listing("2026-01-01 00:00:00").unwrap()))
        .collect()
}

pub fn hunk(input: &[u8]) -> bool {
    let Ok(executable) = hunk::read(input) else { return false };
    executable.relocate(&vec![0xFFFF_FF00; executable.sections.len()]);
    let again = hunk::read(&hunk::write(&executable.sections)).unwrap();
    assert_eq!(again.sections.len(), executable.sections.len());
    sometimes_use(Format::Executable, input, input);
    true
}

fn small_executable() -> Vec<u8> {
    let source = b" lea d,a0\n rts\n data_c\nd dc.l d,b\n bss\nb ds.l 4";
    samples::build_file("main.s", source).unwrap().export(Format::Executable).unwrap()
}

pub fn hunk_seeds() -> Inputs {
    [exports(Target::Amiga, Format::Executable), vec![small_executable()]].concat()
}

/// Whether a source builds, with the input beside it under this name.
fn builds_with(source: &str, name: &str, input: &[u8]) -> bool {
    let files = MemoryFiles::new().with("main.s", source).with(name, input);
    let options = Options { layout: Layout::Relocatable, ..Options::new(Dialect::Devpac) };
    !assemble(Path::new("main.s"), &options, &files).has_errors()
}

pub fn hunk_object(input: &[u8]) -> bool {
    builds_with(" xdef m\nm jsr f", "part.o", input);
    hunk::object::read(input).is_ok()
}

/// It exports `f`, which branches to `m` and then holds its own address.
pub fn hunk_object_seeds() -> Inputs {
    let code = [0x3E7, 0, 0x3E9, 2, 0x6000_0000, 0, 0x3EC, 1, 0, 4, 0];
    let symbols = [0x3EF, 0x0100_0001, 0x6600_0000, 0, 0x8300_0001, 0x6D00_0000, 1, 2, 0, 0x3F2];
    vec![code.into_iter().chain(symbols).flat_map(u32::to_be_bytes).collect()]
}

pub fn ilbm(input: &[u8]) -> bool {
    builds_with(" inciff p,rn,a\n inciffp p,ce\n inciffs p", "p", input)
}

pub fn ilbm_seeds() -> Inputs {
    let picture = |packing: u8, body: &[u8]| {
        let header = [0, 16, 0, 2, 0, 0, 0, 0, 2, 0, packing, 0, 0, 0, 1, 1, 0, 16, 0, 2];
        let chunks = b"CMAP\0\0\0\x06abcdefBODY\0\0\0\x08";
        [b"FORM\0\0\0\x3EILBMBMHD\0\0\0\x14", &header[..], chunks, body].concat()
    };
    vec![picture(0, b"12345678"), picture(1, b"\xFDa\x80\x03bcde")]
}

const ADF_BLOCK: usize = 512;
const ADF_ROOT: usize = 880 * ADF_BLOCK;
/// The part of the boot block that an input gives.
const ADF_BOOT: usize = 64;

/// The input is the start of the boot block, and then the blocks from the root on.
pub fn adf(input: &[u8]) -> bool {
    let Some((boot, blocks)) = input.split_at_checked(ADF_BOOT) else { return false };
    let mut image = adf::from_boot_block(boot).unwrap();
    for (block, given) in image[ADF_ROOT..].chunks_mut(ADF_BLOCK).zip(blocks.chunks(ADF_BLOCK)) {
        block[..given.len()].copy_from_slice(given);
        let longwords = block.as_chunks_mut().0;
        longwords[5] = [0; 4];
        let sum = longwords.iter().map(|&long| u32::from_be_bytes(long)).fold(0, u32::wrapping_add);
        longwords[5] = sum.wrapping_neg().to_be_bytes();
    }
    sometimes_use(Format::Adf, &image, input);
    let Ok(disk) = adf::Disk::open(&image) else { return false };
    let mut entries = vec![disk.root().unwrap()];
    // Links may lead a folder back into itself.
    for _ in 0..20 {
        let Some(entry) = entries.pop() else { break };
        _ = disk.find(&format!("s//{}", entry.name));
        assert!(disk.read(&entry).ok().is_none_or(|data| data.len() == entry.size as usize));
        entries.extend(disk.list(&entry).unwrap_or_default());
    }
    true
}

pub fn adf_seeds() -> Inputs {
    let image = adf::bootable("main", &small_executable()).unwrap();
    vec![[&image[..ADF_BOOT], &image[ADF_ROOT..][..7 * ADF_BLOCK]].concat()]
}

pub fn prg(input: &[u8]) -> bool {
    let Ok(program) = Prg::read(input) else { return false };
    assert_eq!(program.write(), input);
    program.sys_address();
    sometimes_use(Format::Prg, input, input);
    true
}

pub fn prg_seeds() -> Inputs {
    exports(Target::C64, Format::Prg)
}

/// The sectors that an input gives: the allocation map, the directory, and the start of track 17.
const D64_SECTORS: [usize; 6] = [357, 358, 336, 337, 338, 346];
const D64_SECTOR: usize = 256;

pub fn d64(input: &[u8]) -> bool {
    let mut image = d64::Disk::blank(b"").image().to_vec();
    for (sector, given) in D64_SECTORS.into_iter().zip(input.chunks(D64_SECTOR)) {
        image[sector * D64_SECTOR..][..given.len()].copy_from_slice(given);
    }
    sometimes_use(Format::D64, &image, input);
    let mut disk = d64::Disk::open(image).unwrap();
    let Ok(entries) = disk.entries() else { return false };
    let files: Vec<_> = entries.iter().take(16).map(|entry| (entry, disk.read(entry))).collect();
    _ = (disk.name(), disk.free_blocks(), disk.find(b"M?I*"));
    if disk.add(b"NEW", d64::FileKind::Sequential, &[7; 600]).is_ok() {
        files.into_iter().for_each(|(entry, _)| _ = disk.read(entry));
    }
    true
}

pub fn d64_seeds() -> Inputs {
    let sectors = |image: Vec<u8>| {
        D64_SECTORS.map(|sector| image[sector * D64_SECTOR..][..D64_SECTOR].to_vec()).concat()
    };
    exports(Target::C64, Format::D64).into_iter().map(sectors).collect()
}

/// Has a guest play the input, once and in a loop.
pub fn wav(input: &[u8]) -> bool {
    let source = " org $2000\nstart lea name,a1\n moveq #74,d0\n trap #15\n move.w d0,d7
 moveq #1,d2\n moveq #77,d0\n trap #15\n moveq #70,d0\n trap #15\n moveq #9,d1\n moveq #23,d0
 trap #15\n simhalt\nname dc.b 'a',0\n end start";
    let bytes = samples::assemble(Target::Easy68k, source).program.segments()[0].bytes.clone();
    rig::with_machine(Target::Easy68k, false, |machine| {
        machine.apply(&Event::Poke { address: rig::CODE, bytes });
        rig::run(machine, input, &mut choices(input));
        machine.register(7) & 0xFFFF == 1
    })
}

pub fn project_file(input: &[u8]) -> bool {
    // Any of these could spell a path that leaves the folder.
    if input.iter().any(|byte| b"/\\\0".contains(byte)) || input.windows(2).any(|it| it == b"..") {
        return false;
    }
    let folder = tempfile::tempdir().unwrap();
    let files: [(_, &[u8]); 6] = [
        (PROJECT_FILE, input),
        ("main.X68", b" org $1000\nstart simhalt\n end start"),
        ("main.s", b"start rts"),
        ("part.s", b" xdef part\npart rts"),
        ("main.a", b"* = $c000\nstart rts"),
        ("data.S68", b"S10530004E710B\nS9030000FC"),
    ];
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    samples::build(folder.path()).is_some_and(|build| build.boot().is_ok())
}

pub fn project_file_seeds() -> Inputs {
    let seed = |target, main, rest| {
        format!(
            "version = 1\ntarget = '{target}'\nntsc = true\ninclude = ['.']\ndata = ['data.S68']\n\
             {rest}\n[main]\n{target} = \"{main}\"\n[defines]\nSPEED = 3\n"
        )
    };
    let seeds = [
        seed("easy68k", "main.X68", "dialect = 'easy68k'\nstart = 'start'"),
        seed(
            "amiga",
            "main.s",
            "modules = ['part.s']\nchip-ram = 1024\nslow-ram = 0\nfast-ram = 512",
        ),
        seed("c64", "main.a", "start = '$c000'"),
    ];
    seeds.map(String::into_bytes).into()
}

pub fn crt(input: &[u8]) -> bool {
    let Ok(cartridge) = Cartridge::read(input) else { return false };
    let again = Cartridge::read(&cartridge.write()).unwrap();
    assert_eq!((again.mode, again.banks()), (cartridge.mode, cartridge.banks()));
    sometimes_use(Format::Crt, input, input);
    true
}

/// Their chips are tiny, so that most changes land in a header. The code writes to every register.
pub fn crt_seeds() -> Inputs {
    let packet = |bank: u8, address: u16, data: &[u8]| {
        let ([high, low], size) = (address.to_be_bytes(), data.len() as u8);
        [&b"CHIP"[..], &[0, 0, 0, 16 + size, 0, 0, 0, bank, high, low, 0, size], data].concat()
    };
    let code = b"\x09\x80\x09\x80\xC3\xC2\xCD80\xE8\x8A\x9D\x00\xDE\x4C\x09\x80";
    let seed = |(hardware, lines, more): (u8, [u8; 2], Vec<u8>)| {
        let mut file = [&b"C64 CARTRIDGE   \0\0\0\x40\x01\0\0"[..], &[hardware], &lines].concat();
        file.resize(0x40, 0);
        [file, packet(0, 0x8000, code), more].concat()
    };
    let (vector, bank) = (packet(0, 0xFFFC, &[0x09, 0x80]), packet(2, 0x8000, code));
    let kinds = [
        (0, [0, 1], vec![]),
        (0, [1, 0], vector.clone()),
        (5, [0, 0], bank.clone()),
        (19, [0, 1], bank),
        (32, [1, 0], vector),
    ];
    kinds.map(seed).into()
}

pub fn sid(input: &[u8]) -> bool {
    let is_tune = Tune::read(input).is_ok();
    sometimes_use(Format::Sid, input, input);
    is_tune
}

pub fn sid_seeds() -> Inputs {
    let seed = |kind: &[u8]| {
        let mut file =
            [kind, &[0, 2, 0, 0x7C, 0, 0, 0x10, 0, 0x10, 0, 0, 2, 0, 1, 0, 0, 0, 1]].concat();
        file.resize(0x7C, 0);
        [&file[..], b"\x00\x10\xEE\x18\xD4\x60"].concat()
    };
    vec![seed(b"PSID"), seed(b"RSID")]
}
