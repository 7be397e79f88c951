use crate::rig::{Rig, wav};

/// `a` is a tenth of a second of 1000 in mono, and `b` a twentieth of 100 left and -100 right.
fn play(statements: &str) -> Rig {
    let names = "a: DC.B 'a',0 | b: DC.B 'b',0 | absent: DC.B 'absent',0";
    Rig::new(&format!("{statements} | SIMHALT | {names}"))
        .file("a", wav(24_000, 1, &[1000; 2400]))
        .file("b", wav(48_000, 2, &[100, -100].repeat(2400)))
}

fn count(rig: &Rig, frame: [i16; 2]) -> usize {
    rig.output.sound.iter().filter(|each| **each == frame).count()
}

#[test]
fn the_standard_player_refuses_a_second_sound() {
    let rig = play("LEA a,A1 | TASK 70 | MOVE.W D0,D5 | LEA b,A1 | TASK 71 | TASK 72").finish();
    assert_eq!((rig.d(5), rig.d(0)), (1, 0));
    assert_eq!((count(&rig, [1000, 1000]), rig.output.sound.len()), (4800, 4800));
}

#[test]
fn the_directx_player_mixes() {
    let rig = play("LEA a,A1 | TASK 73 | LEA b,A1 | TASK 74 | TASK 75 | TASK 75").finish();
    assert_eq!((rig.d(0), count(&rig, [1200, 800]), count(&rig, [1000, 1000])), (1, 2400, 2400));
}

#[test]
fn a_slot_loops_until_it_is_stopped() {
    for (load, control, stop) in [(71, 76, 2), (71, 76, 3), (74, 77, 2), (74, 77, 3)] {
        let wait = "MOVEQ #100,D1 | TASK 23 | MOVEQ #7,D1";
        let rig = play(&format!(
            "LEA b,A1 | MOVEQ #7,D1 | TASK {load} | MOVEQ #1,D2 | TASK {control} | {wait}
             MOVEQ #{stop},D2 | TASK {control} | MOVE.W D0,D5 | {wait}"
        ))
        .finish();
        assert_eq!((rig.d(5), count(&rig, [100, -100]), count(&rig, [0, 0])), (1, 48_000, 48_000));
    }
}

#[test]
fn a_missing_sound_is_reported_once_and_the_program_goes_on() {
    let rig =
        play("LEA absent,A1 | TASK 70 | MOVE.W D0,D5 | TASK 73 | MOVE.W D0,D6 | TASK 74").finish();
    assert_eq!((rig.d(5), rig.d(6), rig.d(0), rig.requests.len()), (70, 0, 0, 1));
    assert!(matches!(rig.notes()[..], [note] if note.contains("`absent` was not found")));
}

#[test]
fn other_rates_are_interpolated() {
    let rig = play("LEA a,A1 | TASK 73").file("a", wav(12_000, 1, &[0, 400, 0])).finish();
    let left: Vec<_> = rig.output.sound.iter().map(|frame| frame[0]).collect();
    assert_eq!(left[..9], [0, 100, 200, 300, 400, 300, 200, 100, 0]);
}

#[test]
fn wav_files_play_as_people_have_them() {
    let plain = wav(48_000, 1, &[1000; 100]);
    let with_chunk = |chunk: &[u8]| [&plain[..36], chunk, &plain[36..]].concat();
    let mut eight_bit = plain.clone();
    eight_bit[28..36].copy_from_slice(&[0x80, 0xBB, 0, 0, 1, 0, 8, 0]);
    eight_bit[44..].fill(132);
    for (file, level, frames) in [
        (with_chunk(b"LIST\x04\0\0\0INFO"), 1000, 100),
        (with_chunk(b"note\x03\0\0\0odd\0"), 1000, 100),
        (plain[..plain.len() - 21].to_vec(), 1000, 89),
        (eight_bit, 1024, 200),
    ] {
        let rig = play("LEA a,A1 | TASK 73").file("a", file).finish();
        assert_eq!(count(&rig, [level; 2]), frames, "{:?}", rig.notes());
    }
}

#[test]
fn the_bell_sounds() {
    let rig = play("MOVEQ #7,D1 | TASK 6").finish();
    assert!(rig.output.sound.iter().any(|frame| frame[0] > 5000));
}

#[test]
fn a_slot_keeps_its_sound_when_a_load_fails() {
    for (load, start) in [(71, 72), (74, 75)] {
        let rig =
            play(&format!("LEA a,A1 | TASK {load} | LEA absent,A1 | TASK {load} | TASK {start}"));
        let rig = rig.finish();
        assert_eq!((rig.d(0), count(&rig, [1000, 1000])), (1, 4800));
    }
}

#[test]
fn the_standard_player_stops_only_for_the_slot_that_it_was_last_asked_to_play() {
    let load = "LEA a,A1 | MOVEQ #1,D1 | TASK 71 | LEA b,A1 | MOVEQ #2,D1 | TASK 71";
    for (played, stopped, result, frames_heard) in [
        (&[][..], 1, 0, 0),
        (&[1], 1, 1, 0),
        (&[1], 2, 0, 4800),
        (&[1, 2], 1, 0, 4800),
        (&[1, 2], 2, 1, 0),
    ] {
        let plays: String =
            played.iter().map(|slot| format!("MOVEQ #{slot},D1 | TASK 72 | ")).collect();
        let rig =
            play(&format!("{load} | {plays} MOVEQ #{stopped},D1 | MOVEQ #2,D2 | TASK 76")).finish();
        assert_eq!(
            (rig.d(0), count(&rig, [1000, 1000])),
            (result, frames_heard),
            "{played:?} {stopped}"
        );
    }
}
