//! Crunched programs, disks with names and tracks, the size map and GIFs.

use std::fs;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use trap15_asm::format::{adf, d64};
use trap15_crunch::zx0;

use crate::folder::Folder;

/// Noise, runs, and copies from near and far, some with a byte changed.
fn mixed_data(seed: u64, length: usize) -> Vec<u8> {
    let (mut rng, mut data) = (fastrand::Rng::with_seed(seed), vec![seed as u8]);
    while data.len() < length {
        let count = if rng.u8(..20) == 0 { rng.usize(250..700) } else { rng.usize(1..12) };
        let reach = if rng.bool() { data.len() } else { data.len().min(4) };
        let (offset, is_noise) = (rng.usize(1..=reach), rng.u8(..4) == 0);
        for _ in 0..count {
            let copied = data[data.len() - offset];
            data.push(if is_noise || rng.u8(..30) == 0 { rng.u8(..) } else { copied });
        }
    }
    data.truncate(length);
    data
}

/// A sum in which the order of the bytes counts. Both test programs work it out.
fn checksum(data: &[u8]) -> u16 {
    data.iter().fold(0_u16, |sum, &byte| sum.rotate_left(1).wrapping_add(byte.into()))
}

fn register(folder: &Folder, program: &str, name: &str) -> u64 {
    folder.ok(&format!("run {program} --frames 2000 --report r.json"));
    let report = folder.json("r.json");
    assert_eq!(report["stop"], "halt", "{program}");
    report["registers"][name].as_u64().unwrap()
}

const SUM_68000: &str = "
sum     moveq   #0,d7
.byte   rol.w   #1,d7
        moveq   #0,d1
        move.b  (a0)+,d1
        add.w   d1,d7
        cmp.l   a0,a1
        bne.s   .byte
        moveq   #0,d0
        rts
";

/// Its data is reached through relocations in two hunks, two of which lie over 64 KB apart.
fn amiga_program() -> String {
    format!(
        " section main,code
        move.l  first,a0
        move.l  last,a1
        add.l   cleared,a1
{SUM_68000}
        section art,data_c
first   dc.l    data
data    incbin  data.bin
data_end
        even
last    dc.l    data_end
        section space,bss
cleared ds.l    1000
"
    )
}

fn c64_program(data_address: u32) -> String {
    format!(
        "* = $0801
        !byte $0b, $08, 10, 0, $9e, $32, $30, $36, $31, 0, 0, 0
        sei
        lda #$34
        sta $01
        ldy #0
        sty $02
        sty $03
-       lda $03
        asl
        rol $02
        rol $03
        clc
read    lda data
        adc $02
        sta $02
        bcc +
        inc $03
+       inc read+1
        bne +
        inc read+2
+       lda read+1
        cmp #<data_end
        bne -
        lda read+2
        cmp #>data_end
        bne -
        lda #$37
        sta $01
        cli
        lda $02
        sta $d020
        lda $03
        sta $0400
        rts
* = {data_address}
data    !binary \"data.bin\"
data_end
"
    )
}

#[test]
fn a_crunched_executable_unpacks_relocates_and_runs() {
    for (seed, length) in [(1, 1), (2, 300), (3, 70_001), (4, 140_000)] {
        let (folder, data) = (Folder::with(&[]), mixed_data(seed, length));
        folder.write("data.bin", &data);
        folder.write("game.s", amiga_program());
        for output in ["game.exe", "game.adf"] {
            folder.ok(&format!("build game.s --target amiga --crunch -o {output}"));
            assert_eq!(
                register(&folder, output, "d7"),
                u64::from(checksum(&data)),
                "{seed} {output}"
            );
        }
        assert!(length < 1000 || folder.read("game.exe").len() < length * 2 / 3);
    }
}

#[test]
fn a_crunched_prg_unpacks_wherever_its_bytes_lie() {
    // The last two reach under the chips and the ROMs, and up to the last byte of memory.
    let cases = [(1, 0x0900, 1), (2, 0x1000, 256), (3, 0x0900, 0xF000), (4, 0xE000, 0x2000)];
    for (seed, address, length) in cases {
        let (folder, data) = (Folder::with(&[]), mixed_data(seed, length));
        folder.write("data.bin", &data);
        folder.write("game.a", c64_program(address));
        for output in ["game.prg", "game.d64"] {
            folder.ok(&format!("build game.a --crunch -o {output}"));
            folder.ok(&format!("run {output} --frames 2000 --peek $02.w --report r.json"));
            assert_eq!(folder.json("r.json")["peek"]["$02.w"], checksum(&data), "{seed} {output}");
        }
    }
}

#[test]
fn the_68000s_include_unpacks_whatever_is_packed() {
    let source = format!(
        " section main,code
        lea     stream,a0
        lea     space,a1
        bsr     zx0_unpack
        lea     space,a0
{SUM_68000}
        include trap15/zx0.i
stream  incbin  data.zx0
        section space,bss
space   ds.b    40000
"
    );
    for seed in 0..12 {
        let data = mixed_data(seed, 1 + (seed * seed * 270) as usize);
        let folder = Folder::with(&[]);
        folder.write("data.zx0", zx0::pack(&data).bytes);
        folder.write("main.s", &source);
        assert_eq!(register(&folder, "main.s --target amiga", "d7"), u64::from(checksum(&data)));
    }
}

#[test]
fn what_cannot_be_crunched_is_refused_with_its_reason() {
    let folder = Folder::with(&[]);
    let noise: Vec<_> = std::iter::repeat_with({
        let mut rng = fastrand::Rng::with_seed(5);
        move || rng.u8(..)
    })
    .take(0xE000)
    .collect();
    folder.write("data.bin", noise);
    folder.write("game.a", c64_program(0x0900));
    folder.fails("build game.a --crunch -o game.prg", 1, &["$D000"]);
    folder.fails("build game.a --crunch -o game.bin", 2, &["--crunch", ".prg"]);
    folder.write("low.a", "* = $0100\n rts\n");
    folder.fails("build low.a --crunch -o low.prg", 1, &["below $0200"]);
    assert!(!folder.path("game.prg").exists());
}

#[test]
fn a_disk_takes_its_name_and_files_from_the_project_file_or_the_command() {
    let folder = Folder::with(&[]);
    folder.write("trap15.toml", "[disk]\nname = \"My Game\"\nwith = [\"levels\"]\n");
    folder.write("levels/one.dat", "first");
    folder.write("data.bin", "x");
    folder.write("game.s", amiga_program());
    folder.write("game.a", c64_program(0x0900));
    folder.ok("build game.s --target amiga -o game.adf");
    let image = folder.read("game.adf");
    let has = |text: &[u8]| image.windows(text.len()).any(|part| part == text);
    assert!(has(b"\x07My Game") && has(b"\x07one.dat") && has(b"\x06levels"));

    folder.write("sub/trap15.toml", "[disk]\nwith = [\"../levels\"]\n");
    folder.write("sub/game.s", " rts\n");
    folder.fails("build sub/game.s --target amiga -o sub/game.adf", 1, &["may not name"]);

    let name = || d64::Disk::open(folder.read("game.d64")).unwrap().name().to_vec();
    folder.ok("build game.a -o game.d64");
    assert_eq!(name(), b"MY GAME");
    folder.ok("build game.a -o game.d64 --disk-name other");
    assert_eq!(name(), b"OTHER");
    folder.fails("build game.a -o game.d64 --disk-name seventeen-letters", 1, &["16"]);
}

/// It reads track 3 and keeps its first long word in D7.
const BOOT_BLOCK: &str = "
        dc.b    'DOS',0
        dc.l    0,880
        move.w  #2,28(a1)
        move.l  #512,36(a1)
        move.l  #$40000,40(a1)
        move.l  #3*5632,44(a1)
        jsr     -456(a6)
        move.l  $40000,d7
wait    bra.s   wait
";

#[test]
fn a_boot_block_is_followed_by_raw_tracks() {
    let folder = Folder::with(&[]);
    folder.write("trap15.toml", "target = \"amiga\"\n[disk.tracks]\n3 = \"level.bin\"\n");
    folder.write("boot.s", BOOT_BLOCK);
    folder.write("level.bin", b"LEVL".repeat(1500));
    folder.write("tune.bin", "TUNE");
    let said = folder.typing("", "build boot.s -o boot.adf --with tune.bin").err;
    assert!(said.contains("tune.bin (track 5, offset 28160)"), "{said}");
    let image = folder.read("boot.adf");
    assert!(adf::boot_block(&image).is_ok() && image[28160..].starts_with(b"TUNE"));
    folder.ok("run boot.s --frames 100 --report r.json");
    assert_eq!(folder.json("r.json")["registers"]["d7"], u32::from_be_bytes(*b"LEVL"));

    folder.write(
        "trap15.toml",
        "target = \"amiga\"\n[disk.tracks]\n3 = \"level.bin\"\n4 = \"tune.bin\"\n",
    );
    folder.fails("build boot.s -o boot.adf", 1, &["tune.bin", "first free one is 5"]);
    folder.write("trap15.toml", "target = \"amiga\"\n[disk.tracks]\n159 = \"level.bin\"\n");
    folder.fails("build boot.s -o boot.adf", 1, &["level.bin", "does not fit"]);
}

#[test]
fn the_map_has_each_label_and_what_is_left_of_chip_ram() {
    let folder = Folder::with(&[]);
    let map_with = |length: usize, command: &str| {
        folder.write("data.bin", vec![1; length]);
        folder.ok(&format!("{command} --map game.map"));
        let text = fs::read_to_string(folder.path("game.map")).unwrap();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    folder.write("game.s", amiga_program());
    folder.write("game.a", c64_program(0x2000));
    let left = |map: &str| -> u32 {
        map.split_once("Chip RAM: ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
    };
    let [small, large] = [1000, 101_000].map(|n| map_with(n, "build game.s --target amiga"));
    assert!(small.contains("art (data in chip RAM): 1008 bytes"), "{small}");
    assert!(small.contains("$000004 1000 data data") && small.contains("4000 space cleared"));
    assert_eq!(left(&small) - left(&large), 100_000);
    assert!(map_with(600_000, "build game.s --target amiga").contains("It does not load"));

    let map = map_with(256, "build game.a");
    assert!(map.contains("bytes unused $2000-$20FF: 256 bytes $2000 256 data data"), "{map}");
}

#[test]
fn a_gif_shows_each_picture_for_as_long_as_the_program_did() {
    let folder = Folder::with(&[]);
    // The border changes colour in every fifth frame.
    let source = "* = $1000
start   sei
next    ldx #5
-       bit $d011
        bpl -
--      bit $d011
        bmi --
        dex
        bne -
        inc $d020
        jmp next
";
    folder.write("main.a", source);
    folder.ok("run main.a --frames 50 --gif run.gif --screenshot last.png");
    let decoder = GifDecoder::new(std::io::Cursor::new(folder.read("run.gif"))).unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    let delays: Vec<_> = frames.iter().map(|frame| frame.delay().numer_denom_ms().0).collect();
    assert!((10..=11).contains(&frames.len()), "{delays:?}");
    assert!(delays[1..9].iter().all(|delay| (90..=110).contains(delay)), "{delays:?}");
    let last = image::load_from_memory(&folder.read("last.png")).unwrap().into_rgba8();
    assert!(*frames.last().unwrap().buffer() == last);
}
