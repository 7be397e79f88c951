//! Random programs neither panic nor hang, and run the same however they are run.

use fastrand::Rng;
use trap15_amiga::{Amiga, Config, Media, Video};
use trap15_machine::{
    Access, BeamPosition, Event, HintProbes, Key, Machine, Output, Probes, Snapshot, Stop, Until,
    Watch,
};

use super::roms::rom_with;

const FRAMES: u64 = 3;
const COPPER_LIST: u16 = 0x4000;

/// A write that is likely to keep some chip busy. Pointers stay close together, so that the chips
/// and the processor often meet in memory.
fn random_write(random: &mut Rng) -> [u16; 2] {
    let any = random.u16(..);
    let mut among = |first: u16, count: u16, step: u16| first + step * random.u16(..count);
    match among(0, 32, 1) {
        0 => [among(0, 256, 2), any],
        1 | 2 => [0x096, any | 0x8200],
        3 => [0x096, 1 << (any % 11)],
        4 => [among(0x09A, 2, 2), any],
        // ERSY would stop the beam for good in most programs.
        5 => [0x100, if any % 256 == 2 { any } else { any & !2 }],
        6 => [among(0x102, 2, 2), any],
        7 => [among(0x092, 2, 2), any],
        8 => [0x08E, any & 0x3FFF],
        9 => [0x090, any],
        10..=12 => [among(0x0E2, 6, 4), any % 0x400],
        13 => [among(0x108, 2, 2), (any % 16).wrapping_sub(48)],
        14 => [among(0x122, 8, 4), any % 0x400],
        15..=17 => [among(0x140, 32, 2), any],
        18 | 19 => [among(0x180, 32, 2), any],
        20 | 21 => [among(0x040, 4, 2), any],
        22 | 23 => [among(0x04A, 4, 4), 0x400 + any % 0x800],
        24 | 25 => [0x058, 0x41 | any & [0x030F, 0x0F1F][usize::from(any >> 15)]],
        26 => [among(0x0A4, 4, 16), 1 + any % 8],
        27 | 28 => [among(0x0A6, 4, 16), 1 + any % 300],
        29 => [among(0x0A8, 4, 16), any],
        30 => [among(0x110, 6, 2), any],
        _ => [[0x024, 0x030, 0x098, 0x09E][usize::from(any % 4)], random.u16(..) & 0xC0FF],
    }
}

/// The more `writes`, the more often it is a write to a register.
fn random_instruction(random: &mut Rng, writes: u8) -> Vec<u16> {
    let [offset, value] = random_write(random);
    let cia = [0x00BF, [0xE001, 0xD000][random.usize(..2)] + random.u16(4..16) * 0x100];
    match random.u8(..24) {
        0..=9 if random.u8(..) < writes => vec![0x3B7C, value, offset], // move.w #value,offset(a5)
        0..=7 => vec![0xD078, 2 * random.u16(0x80..0x600)],             // add.w address.w,d0
        8..=13 => vec![0xD06D, 2 * random.u16(..16)],                   // add.w offset(a5),d0
        14..=17 => vec![0xD178, 2 * random.u16(0x80..0x600)],           // add.w d0,address.w
        18 => vec![0xC2FC, value],                                      // mulu #value,d1
        19 => vec![0x13FC, value & 0xFF, cia[0], cia[1]],               // move.b #value,cia
        20 => vec![0xD039, cia[0], cia[1]],                             // add.b cia,d0
        21 => vec![0x13FC, value & 0xFF, 0x00BF, 0xD100],               // move.b #value,drive lines
        22 if value % 4 == 0 => vec![0x3B7C, 0xC010, 0x09A, 0x4E72, 0x2000], // stop until the copper calls
        _ => vec![0x7400 | value & 0x1F, 0x51CA, 0xFFFE],                    // a short dbf loop
    }
}

fn to_bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// Runs from ROM, which does not use the chip bus, or from slow RAM, which does.
fn random_machine(seed: u64) -> Amiga {
    let mut random = Rng::with_seed(seed);
    let mut code = vec![
        0x4BF9,
        0x00DF,
        0xF000,
        0x2B7C,
        0,
        COPPER_LIST,
        0x080,
        0x3B7C,
        2,
        0x02E,
        0x3B7C,
        0x83FF,
        0x096,
    ];
    code.extend([0x13FC, 0x00FF, 0x00BF, 0xD300, 0x46FC, 0x2000]);
    let writes = random.u8(30..);
    let body: Vec<u16> = (0..300).flat_map(|_| random_instruction(&mut random, writes)).collect();
    code.extend(body.iter().chain(&[0x6000, (-2 * body.len() as i16 - 2) as u16]));
    let is_in_rom = random.bool();
    let start = if is_in_rom { code.clone() } else { vec![0x4EF9, 0x00C0, 0x0000] };
    let video = if random.bool() { Video::Pal } else { Video::Ntsc };
    let media = Media::Rom { rom: rom_with(&to_bytes(&start)), extended: None, disk: None };
    let mut amiga = Amiga::new(Config { video, ..Config::default() }, media).unwrap();
    amiga.run(Until { instructions: 1, ..Until::NEVER });

    let mut list = Vec::new();
    for line in (0..255).step_by(random.usize(1..40)) {
        list.extend([
            line << 8 | random.u16(..0xE4) | 1,
            0x7FFE | random.u16(..) & 0x8001,
            0x09C,
            0x8010,
        ]);
        let writes = (0..random.usize(..12)).map(|_| random_write(&mut random));
        list.extend(writes.filter(|write| write[0] >= 0x40).flatten());
    }
    // An interrupt handler at $C10000 clears every request and returns.
    let handler = [0x3B7C, 0x3FFF, 0x09C, 0x4E73];
    for (address, words) in [
        (0x100, (0..0x800).map(|_| random.u16(..)).collect()),
        (0x60, [0x00C1, 0].repeat(8)),
        (COPPER_LIST.into(), list),
        (0xC0_0000, code),
        (0xC1_0000, handler.to_vec()),
    ] {
        amiga.apply(&Event::Poke { address, bytes: to_bytes(&words) });
    }
    amiga.apply(&Event::Key { key: Key::A, down: true });
    amiga
}

const END: Until = Until { cycles: FRAMES * 142_102, ..Until::NEVER };

fn result(mut amiga: Amiga, mut output: Output) -> (Snapshot, Output) {
    amiga.take_output(&mut output);
    output.notes.clear();
    (amiga.snapshot(None), output)
}

fn finish(mut amiga: Amiga) -> (Snapshot, Output) {
    while !matches!(amiga.run(END), Stop::Reached | Stop::Fault(_)) {}
    result(amiga, Output::default())
}

fn assert_same(seed: u64, (snapshot, output): (Snapshot, Output)) {
    let (expected, expected_output) = finish(random_machine(seed));
    let place = snapshot.chips.iter().zip(&expected.chips).position(|(a, b)| a != b);
    let before = place
        .map(|place| String::from_utf8_lossy(&snapshot.chips[place.saturating_sub(40)..place]));
    assert_eq!(before, None, "seed {seed}: the chips differ");
    let region = snapshot.regions.iter().zip(&expected.regions).position(|(a, b)| a != b);
    assert_eq!(region, None, "seed {seed}: a region differs");
    assert!(output == expected_output, "seed {seed}: the output differs");
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(60, |count| count.parse().unwrap())
}

#[test]
fn the_shortcuts_equal_running_every_slot() {
    for seed in seeds() {
        let mut amiga = random_machine(seed);
        amiga.set_probes(&Probes { traces_chips: true, ..Probes::default() });
        assert_same(seed, finish(amiga));
    }
}

#[test]
fn probes_change_nothing() {
    for seed in seeds() {
        let mut amiga = random_machine(seed);
        amiga.set_probes(&Probes {
            watches: vec![Watch::Memory { addresses: 0x200..=0x280, access: Access::Write }],
            beam: vec![
                BeamPosition { line: 50, column: 0 },
                BeamPosition { line: 60, column: 999 },
            ],
            coprocessor: [u32::from(COPPER_LIST) + 40].into(),
            hints: Some(HintProbes::default()),
            ..Probes::default()
        });
        assert_same(seed, finish(amiga));
    }
}

#[test]
fn slicing_looking_and_restoring_change_nothing() {
    for seed in seeds() {
        let (mut amiga, mut spare) = (random_machine(seed), random_machine(seed));
        let mut random = Rng::with_seed(seed);
        let mut output = Output::default();
        while !END.is_reached(&amiga.progress()) {
            let clock = amiga.progress().clock + (1 << random.u32(..10));
            if let Stop::Fault(_) = amiga.run(Until { clock, ..END }) {
                break;
            }
            match random.u16(..1000) {
                0 => {
                    amiga.take_output(&mut output);
                    spare.restore(&amiga.snapshot(None)).unwrap();
                    std::mem::swap(&mut amiga, &mut spare);
                }
                1..500 => amiga.peek(0xDF_F000, &mut [0; 32]),
                _ => {}
            }
        }
        assert_same(seed, result(amiga, output));
    }
}

#[test]
fn a_run_ends_at_the_first_boundary_of_its_frame() {
    for seed in 0..10 {
        let (mut whole, mut stepped) = (random_machine(seed), random_machine(seed));
        let until = Until { frames: 1, ..END };
        whole.run(until);
        while !until.is_reached(&stepped.progress()) {
            stepped.run(Until::clock(stepped.progress().clock + 1));
        }
        assert_eq!(whole.progress(), stepped.progress());
    }
}

fn look_at_everything(amiga: &mut Amiga, random: &mut Rng) {
    for panel in amiga.panels() {
        let controls: Vec<u32> =
            panel.controls.iter().map(|_| random.u32(..) >> random.u32(20..32)).collect();
        amiga.inspect(panel.id, &controls);
    }
    amiga.pixel_sources(random.u32(..800), random.u32(..600));
    amiga.beam();
    amiga.picture();
}

#[test]
fn random_writes_and_random_code_do_no_harm() {
    for seed in seeds() {
        let mut random = Rng::with_seed(seed);
        let mut amiga = random_machine(seed);
        amiga.set_probes(&Probes { traces_chips: true, ..Probes::default() });
        if seed % 2 == 0 {
            let mut bytes = vec![0; 0x1_0000];
            random.fill(&mut bytes);
            amiga.apply(&Event::Poke { address: 0xC0_0000, bytes });
            amiga.apply(&Event::SetRegister { index: 16, value: 0xC0_0000 });
        }
        for _ in 0..1000 {
            let address = [0xDF_F000 + 2 * random.u32(..256), 0xBF_C000 + random.u32(..0x4000)];
            let bytes = vec![random.u8(..), random.u8(..)];
            amiga.apply(&Event::Poke { address: address[usize::from(random.u8(..8) == 0)], bytes });
            amiga.apply(&Event::Resume);
            let until = Until::clock(amiga.progress().clock + random.u64(..600));
            amiga.run(until);
            assert!(amiga.progress().clock < until.clock + 3_000_000);
        }
        look_at_everything(&mut amiga, &mut random);
        let snapshot = amiga.snapshot(None);
        amiga.restore(&snapshot).unwrap();
    }
}

#[test]
fn a_damaged_snapshot_is_refused_or_runs() {
    let mut random = Rng::with_seed(3);
    for seed in 0..seeds().end / 6 {
        let mut amiga = random_machine(seed);
        amiga.run(Until::clock(random.u64(20_000..100_000)));
        let sound = amiga.snapshot(None);
        for _ in 0..400 {
            let mut damaged = sound.clone();
            let place = random.usize(..damaged.chips.len());
            damaged.chips[place] = random.u8(..);
            if amiga.restore(&damaged).is_ok() {
                amiga.run(Until::clock(amiga.progress().clock.saturating_add(1500)));
                amiga.peek(0xDF_F000, &mut [0; 32]);
            }
        }
    }
}
