//! The encodings that a WAV file can have.

use fastrand::Rng;
use trap15_machine::{Machine, Stop};

use crate::rig::Rig;

/// A mono file at 48 kHz, so that each of its samples is one of the output's.
fn wav(format_tag: u16, bits: u16, block_size: u16, data: &[u8]) -> Vec<u8> {
    let format = [format_tag, 1, 48_000, 0, 0, 0, block_size, bits].map(u16::to_le_bytes).concat();
    let chunk = |name: &[u8], content: &[u8]| {
        [name, &(content.len() as u32).to_le_bytes(), content].concat()
    };
    chunk(b"RIFF", &[&b"WAVE"[..], &chunk(b"fmt ", &format), &chunk(b"data", data)].concat())
}

/// Packets of MP3 at 32 kbit/s, in which only the spectral line near 850 Hz is set.
fn mp3(packets: usize) -> Vec<u8> {
    // 25 bits of data, no large values, a gain of 200, long blocks, and the four-bit code table.
    let granule = format!("{:012b}{:09b}{:08b}{:030b}", 25, 0, 200, 1);
    // Five groups of four zeros, and then a positive 1.
    let lines = "1111".repeat(5) + "01110";
    let bits = format!("{:032b}{:018b}{granule}{granule}{lines}{lines}", 0xFFFB_14C0_u32, 0);
    let bits = format!("{bits:0<768}");
    let packet = (0..96).map(|at| u8::from_str_radix(&bits[8 * at..][..8], 2).unwrap());
    wav(0x55, 0, 1, &packet.collect::<Vec<_>>().repeat(packets))
}

/// A block that starts at 1000, with the smallest step, and whose codes all mean "up a little".
const IMA_BLOCK: [u8; 8] = [0xE8, 0x03, 0, 0, 0x11, 0x11, 0x11, 0x11];
/// A block that predicts no change, has a step of 16, starts with 500 and 1000, and then rises.
const MICROSOFT_BLOCK: [u8; 9] = [0, 16, 0, 0xE8, 0x03, 0xF4, 0x01, 0x11, 0x11];

fn player(file: Vec<u8>) -> Rig {
    Rig::new("LEA name,A1 | TASK 73 | SIMHALT | name: DC.B 'a',0").file("a", file)
}

fn heard(file: Vec<u8>) -> Vec<i16> {
    player(file).finish().output.sound.iter().map(|frame| frame[0]).collect()
}

#[test]
fn each_encoding_gives_its_samples() {
    for (file, samples) in [
        (wav(3, 64, 8, &[0.5, -2.0].map(f64::to_le_bytes).concat()), vec![16_384, -32_768]),
        (wav(6, 8, 1, &[0xD5, 0x55, 0xAA, 0x2A]), vec![8, -8, 32_256, -32_256]),
        (wav(7, 8, 1, &[0xFF, 0xFE, 0x80, 0x00]), vec![0, 8, 32_124, -32_124]),
        (wav(2, 4, 9, &MICROSOFT_BLOCK), vec![500, 1000, 1016, 1032, 1048, 1064]),
        (wav(2, 4, 9, &MICROSOFT_BLOCK[..8]), vec![500, 1000, 1016, 1032]),
    ] {
        assert_eq!(heard(file), samples);
    }
    let rising = heard(wav(0x11, 4, 8, &IMA_BLOCK.repeat(5000)));
    assert_eq!((rising.len(), rising[0]), (45_000, 1000));
    assert!(
        rising[..9].is_sorted_by(|a, b| a < b)
            && rising.chunks(9).all(|block| *block == rising[..9])
    );
}

#[test]
fn mp3_plays_at_its_pitch_with_no_seams() {
    let samples = heard(mp3(100));
    assert_eq!(samples.len(), 100 * 1152);
    let steady = &samples[2 * 1152..];
    assert!(steady.chunks(1152).all(|packet| *packet == steady[..1152]));
    let rises = steady[..48_000].windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
    assert!((780..930).contains(&rises), "{rises} Hz");
}

#[test]
fn a_restored_machine_goes_on_with_the_same_sound() {
    let mut first = player(mp3(100));
    first.frames(70);
    let mut second = player(Vec::new());
    second.machine.restore(&first.machine.snapshot(None)).unwrap();
    first.output.sound.clear();
    let (first, second) = (first.finish().output.sound, second.finish().output.sound);
    assert!(first == second && first.iter().any(|frame| frame[0] != 0));
}

#[test]
fn an_unknown_encoding_is_reported() {
    let rig = player(wav(0x31, 0, 65, &[0; 650])).finish();
    assert!(rig.d(0) == 0 && rig.notes()[0].contains("is not a WAV file of"));
}

#[test]
fn damaged_files_never_stop_the_program() {
    let mut rng = Rng::with_seed(1);
    let files = [
        mp3(4),
        wav(0x11, 4, 64, &IMA_BLOCK.repeat(20)),
        wav(2, 4, 64, &[&MICROSOFT_BLOCK[..], &[0x77; 200]].concat()),
        wav(3, 64, 8, &[0xFF; 80]),
    ];
    for mut file in files.iter().cycle().take(400).cloned() {
        for _ in 0..rng.u8(1..8) {
            let reach = if rng.bool() { 64 } else { file.len() };
            file[rng.usize(..reach)] = if rng.bool() { rng.u8(..4) } else { rng.u8(..) };
        }
        file.truncate(rng.usize(..3 * file.len()));
        assert!(matches!(player(file).frames(2), Stop::Halted | Stop::Reached));
    }
}
