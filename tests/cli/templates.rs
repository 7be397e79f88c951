//! The Amiga's and the C64's templates, made into games as their tutorials say.

use std::fs;
use std::path::Path;

use trap15::native::disk;

use crate::folder::Folder;

fn template(machine: &str, main: &str) -> Folder {
    let (folder, root) = (Folder::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")));
    let source = root.join("src/ide/gallery/templates").join(machine);
    for path in disk().files_under(&source, u32::MAX).unwrap() {
        let name = path.strip_prefix(&source).unwrap().to_str().unwrap();
        folder.write(if name.starts_with("main.") { main } else { name }, fs::read(&path).unwrap());
    }
    folder
}

fn game_of_tutorial(machine: &str, extension: &str) -> Folder {
    let main = format!("stars.{extension}");
    let (folder, root) = (template(machine, &main), Path::new(env!("CARGO_MANIFEST_DIR")));
    let page = fs::read_to_string(root.join(format!("docs/tutorial-{machine}.md"))).unwrap();
    let fence = |info: &str| page.split(info).nth(1).unwrap().split("```").next().unwrap();
    let text = |name: &str| String::from_utf8(folder.read(name)).unwrap();
    folder.write("trap15.toml", text("trap15.toml") + fence("```toml"));
    folder.write(&format!("star.{extension}"), fence("```asm\n"));
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.strip_suffix("` |"));
    for (under, added) in rows.filter_map(|row| row.split_once("` | `")) {
        folder.write(&main, text(&main).replacen(under, &format!("{under}\n {added}"), 1));
    }
    folder
}

/// Steers under the star until the score is 3, and then lets one fall.
const PLAY: &str = r#"
check("stars are caught, to music", || {
    run_frames(30);
    expect(sound_level() > 0.01, "there is no music");
    while READ("score") < 3 {
        expect(frames() < 1500, "no star is caught");
        let gap = READ("STAR_X") - READ("BIRD_X");
        release_all();
        if gap > 2 { hold("joy-right") } else if gap < -2 { hold("joy-left") }
        run_frames(1);
    }
    release_all();
    hold(if READ("STAR_X") > MIDDLE { "joy-left" } else { "joy-right" });
    run_until(|| READ("score") == 0);
});"#;

fn play_and_ship(folder: &Folder, main: &str, image: &str, words: [&str; 4]) {
    let names = ["READ", "STAR_X", "BIRD_X", "MIDDLE"].into_iter().zip(words);
    let script = names.fold(PLAY.to_owned(), |script, (name, word)| script.replace(name, word));
    folder.write("stars.rhai", script);
    folder.ok("test stars.rhai");
    let said = folder.typing("", &format!("run {main} --frames 300 --hints --hold joy-fire@9..20"));
    assert_eq!(said.err, "");

    ship(folder, main, image, "--frames 400");
}

/// The crunched disk must come to show the painting.
fn ship(folder: &Folder, main: &str, image: &str, options: &str) {
    folder.ok(&format!("build {main} --crunch -o {image}"));
    folder.ok(&format!("run {image} {options} --screenshot disk.png"));
    let picture = image::load_from_memory(&folder.read("disk.png")).unwrap().into_rgb8();
    assert!(picture.pixels().map(|it| it.0).collect::<std::collections::HashSet<_>>().len() > 10);
}

#[test]
fn the_amiga_tutorial_makes_a_game() {
    let words = ["word", "star+bob_x", "bird+bob_x", "140"];
    play_and_ship(&game_of_tutorial("amiga", "s"), "stars.s", "stars.adf", words);
}

#[test]
fn the_c64_tutorial_makes_a_game() {
    let words = ["byte", "sprite_x+1", "sprite_x", "86"];
    play_and_ship(&game_of_tutorial("c64", "a"), "stars.a", "stars.d64", words);
}

#[test]
#[ignore = "needs TRAP15_AROS_ROM, TRAP15_AROS_EXT and Debian's open-roms"]
fn the_tutorials_disks_run_under_other_peoples_roms() {
    let [rom, extended] =
        ["TRAP15_AROS_ROM", "TRAP15_AROS_EXT"].map(|name| std::env::var(name).expect(name));
    let aros = format!("--rom {rom} --ext-rom {extended} --slow-ram 1536 --frames 1400");
    ship(&game_of_tutorial("amiga", "s"), "stars.s", "stars.adf", &aros);

    let roms =
        ["kernal", "basic", "chargen"].map(|it| format!("--rom /usr/share/open-roms/C64/{it} "));
    ship(&game_of_tutorial("c64", "a"), "stars.a", "stars.d64", &(roms.concat() + "--frames 400"));
}

/// One pattern, whose first voice has these cells from row 0 on. Its one sample is a square wave of
/// 32 bytes, so the period 214 sounds at 518 Hz.
fn module(cells: &[(u16, u16)]) -> Vec<u8> {
    let mut bytes = vec![0; 1084 + 1024];
    bytes[42..50].copy_from_slice(&[0, 16, 0, 64, 0, 0, 0, 16]);
    bytes[950] = 1;
    for (&(period, effect), row) in cells.iter().zip(0..) {
        let words = [period, effect | u16::from(period != 0) << 12].map(u16::to_be_bytes);
        bytes[1084 + 16 * row..][..4].copy_from_slice(words.as_flattened());
    }
    bytes.extend([[100; 16], [156; 16]].concat());
    bytes
}

#[test]
fn the_replay_routine_follows_a_modules_effects() {
    // The cells, the ticks after which to look, and the period and the volume then.
    type Case = (&'static [(u16, u16)], u32, u16, u16);
    let cases: &[Case] = &[
        (&[(214, 0x104)], 8, 194, 64),
        (&[(214, 0x2FF)], 8, 856, 64),
        (&[(214, 0), (170, 0x305), (0, 0x502)], 20, 170, 54),
        (&[(214, 0xC20), (0, 0xA30), (0, 0xEB7)], 20, 214, 40),
        (&[(214, 0xE13), (0, 0xEC2)], 14, 211, 0),
        (&[(214, 0xE57)], 3, 203, 64),
        (&[(214, 0), (428, 0xED4)], 8, 214, 64),
        (&[(214, 0xF02), (0, 0), (0, 0), (428, 0)], 8, 428, 64),
        (&[(214, 0xFFA), (0, 0), (428, 0)], 8, 428, 64),
        (&[(214, 0xEE2), (428, 0)], 15, 214, 64),
        (&[(214, 0xD03), (300, 0), (320, 0), (428, 0)], 9, 428, 64),
        (&[(214, 0), (0, 0xE60), (0, 0xE22), (0, 0xE62)], 70, 220, 64),
        (&[(214, 0), (0, 0xE22), (0, 0xB00)], 21, 214, 64),
    ];
    let folder = template("amiga", "game.s");
    for &(cells, ticks, period, volume) in cases {
        folder.write("music.mod", module(cells));
        let voice = "mod_song+song_voices";
        let script = format!(
            r#"check("plays", || {{
                run_until(|| word("{voice}+voice_period") != 0);
                run_frames({ticks});
                let found = [word("{voice}+voice_period"), word("{voice}+voice_volume")];
                expect_equal(found, [{period}, {volume}], "{cells:X?}");
                run_frames(2);
                if {volume} > 0 {{ expect_near(sound_pitch("left") * {period} / 110840.0, 1, 0.04) }}
            }});"#
        );
        folder.write("game.rhai", script);
        folder.ok("test game.rhai");
    }
}

#[test]
fn the_amiga_template_gives_the_machine_back() {
    let folder = template("amiga", "game.s");
    let script = r#"check("quits", || {
        let before = [long(0x6C), long(0x78), word(0xDFF01C), word(0xDFF002) & 0x3FF];
        run_frames(20);
        hold("mouse-left");
        run_to_end();
        expect_equal([long(0x6C), long(0x78), word(0xDFF01C), word(0xDFF002) & 0x3FF], before);
    });"#;
    folder.write("game.rhai", script);
    folder.ok("test game.rhai");
}
