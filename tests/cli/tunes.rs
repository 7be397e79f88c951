//! PSID and RSID files as programs.

use crate::Folder;

/// At $1000, init keeps the song in $02 and the video standard in $03, and clears $04. At $100C,
/// play counts its calls in $04.
const CODE: &[u8] =
    &[0x85, 0x02, 0xAD, 0xA6, 0x02, 0x85, 0x03, 0xA9, 0x00, 0x85, 0x04, 0x60, 0xE6, 0x04, 0x60];

/// It has three songs, starts with the second, and paces the third by the timer.
fn tune(kind: &[u8; 4], load: u16, flags: u16) -> Vec<u8> {
    let mut file = kind.to_vec();
    file.extend([2, 0x7C, load, load, load + 12, 3, 2, 0, 0b100].map(u16::to_be_bytes).concat());
    file.extend(b"Title");
    file.resize(0x76, 0);
    file.extend([flags, 0, 0].map(u16::to_be_bytes).concat());
    [&file[..], CODE].concat()
}

/// The song, whether the machine is PAL, the calls in 100 frames, and the messages.
fn play(file: Vec<u8>, arguments: &str) -> ([u64; 3], String) {
    let folder = Folder::with(&[]);
    folder.write("tune.sid", file);
    let peeks = "--peek $02.b --peek $03.b --peek $04.b";
    let command = format!("run tune.sid --frames 100 {peeks} --report r.json{arguments}");
    let messages = folder.fails(&command, 0, &["Title"]).err;
    let report = folder.json("r.json");
    (["$02.b", "$03.b", "$04.b"].map(|place| report["peek"][place].as_u64().unwrap()), messages)
}

#[test]
fn the_header_chooses_song_pace_clock_and_model_unless_the_user_does() {
    for (flags, arguments, [song, is_pal, calls], said) in [
        (0x00, "", [1, 1, 100], "Song 2 of 3, 6581, PAL"),
        (0x00, " --song 3", [2, 1, 120], "Song 3 of 3"),
        (0x28, "", [1, 0, 100], "8580, NTSC"),
        (0x24, " --sid 6581 --ntsc", [1, 0, 100], "6581, NTSC"),
    ] {
        let (found, messages) = play(tune(b"PSID", 0x1000, flags), arguments);
        assert!(found[..2] == [song, is_pal] && found[2].abs_diff(calls) <= 1, "{found:?}");
        assert!(messages.contains(said), "{messages}");
    }
}

#[test]
fn a_tune_plays_wherever_it_lies() {
    for load in [0x0400, 0xB000, 0xD400, 0xF000] {
        let ([song, _, calls], _) = play(tune(b"PSID", load, 0), "");
        assert!(song == 1 && calls.abs_diff(100) <= 1, "${load:04X}: {song}, {calls}");
    }
}

#[test]
fn an_rsid_tune_is_only_started() {
    assert_eq!(play(tune(b"RSID", 0x1000, 0), "").0, [1, 1, 0]);
}

#[test]
fn what_cannot_be_played_is_explained() {
    let (folder, plain) = (Folder::with(&[]), tune(b"PSID", 0x1000, 0));
    let mut stereo = plain.clone();
    (stereo[5], stereo[0x7A]) = (3, 0x42);
    for (file, arguments, words) in [
        (plain[..0x50].to_vec(), "", "its end is missing"),
        (b"text".to_vec(), "", "PSID or RSID"),
        (plain.clone(), " --song 4", "1 to 3"),
        (tune(b"RSID", 0x0801, 2), "", "BASIC"),
        (tune(b"PSID", 0x1000, 1), "", "Sidplayer"),
        (tune(b"PSID", 0xFFF2, 0), "", "does not fit"),
        (stereo, "", "2 SIDs"),
    ] {
        folder.write("tune.sid", file);
        folder.fails(&format!("run tune.sid --frames 1{arguments}"), 1, &[words]);
    }
    folder.write("tune.sid", plain);
    folder.fails("run tune.sid --wav tune.wav", 2, &["--frames"]);
    folder.write("trap15.toml", "sid = 8580");
    folder.fails("run tune.sid --frames 1 --wav tune.wav", 0, &["8580"]);
}
