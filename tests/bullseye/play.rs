//! Whole games through real input, with the picture checked to the pixel.

use trap15_machine::Event;
use trap15_machine::{MachineOption, MachineOptions, OptionValue};
use trap15_project::{Settings, Target};

use crate::game::{Game, LOST, PLAYING, TITLE, WON};
use crate::picture::{Art, HITS, TIME, assert_same, counter};

const DOORWAY: (u32, u32) = (160, 42);
const BANNER_CLOTH: (u32, u32) = (88, 114);

/// Runs a frame or two, and compares the screen with the scene painted from nothing.
fn check_picture(game: &mut Game, art: &Art, inputs: &[&'static str]) {
    game.frame(inputs);
    let expected = art.paint(game);
    if game.target == Target::Amiga {
        // It shows what it drew in the frame before.
        game.frame(inputs);
    }
    let what = format!("frame {}", game.session.progress().frames);
    assert_same(&game.screen(), &expected, &what);
}

fn win(target: Target, frame_rate: u32) {
    let mut game = Game::new(target, Settings::default());
    let art = Art::new(&mut game);
    check_picture(&mut game, &art, &[]);
    let title = game.screen();
    assert_eq!(game.word("state"), TITLE);
    assert_eq!([counter(&title, HITS), counter(&title, TIME)], [Some(0), Some(45)]);

    game.frames(4, &[if target == Target::Amiga { "joy-fire" } else { "enter" }]);
    let lag =
        |game: &mut Game| game.session.progress().frames as i64 - game.value("[frames_drawn].l");
    let lag_at_start = lag(&mut game);
    let mut score = 0;
    while game.word("state") == PLAYING {
        let inputs = game.best_inputs();
        if game.session.progress().frames.is_multiple_of(23) {
            check_picture(&mut game, &art, &inputs);
        } else {
            game.frame(&inputs);
        }
        if game.word("score") > score {
            score += 1;
            game.frames(3, &[]);
            assert!(game.loudness > 2000, "hit {score} is silent");
            assert_eq!(counter(&game.screen(), HITS), Some(score as u32));
        }
    }
    assert_eq!((game.word("state"), score), (WON, 10));
    assert_eq!(lag(&mut game), lag_at_start, "a frame was dropped, or drawn twice");

    game.frames(5 * frame_rate, &[]);
    check_picture(&mut game, &art, &[]);
    let screen = game.screen();
    assert_eq!(game.word("escaped"), 1);
    assert!(title[DOORWAY][2] < 100 && screen[DOORWAY][2] > 150, "no daylight in the doorway");
    assert_eq!(screen[BANNER_CLOTH].0, [0x22, 0x66, 0x44]);
}

#[test]
fn ten_hits_open_the_door() {
    win(Target::Easy68k, 60);
}

#[test]
fn ten_hits_open_the_door_on_the_amiga() {
    win(Target::Amiga, 50);
}

#[test]
fn the_clock_runs_out_on_a_player_who_only_holds_fire_and_enter_starts_again() {
    let mut game = Game::new(Target::Easy68k, Settings::default());
    let art = Art::new(&mut game);
    let title = game.screen();
    game.frame(&["enter"]);
    while game.word("state") == PLAYING {
        game.frames(59, &["space"]);
        check_picture(&mut game, &art, &["space"]);
    }
    let screen = game.screen();
    assert_eq!(game.word("state"), LOST);
    assert_eq!(counter(&screen, TIME), Some(0));
    assert_eq!(counter(&screen, HITS), Some(game.word("score") as u32));
    assert_eq!(screen[DOORWAY], title[DOORWAY]);
    assert_eq!(screen[BANNER_CLOTH].0, [0x11, 0x33, 0x55]);

    game.frames(3, &["enter"]);
    check_picture(&mut game, &art, &[]);
    let screen = game.screen();
    assert_eq!([counter(&screen, HITS), counter(&screen, TIME)], [Some(0), Some(45)]);
}

#[test]
fn the_game_runs_at_the_same_speed_at_any_frame_rate() {
    for (target, ntsc, rate) in
        [(Target::Easy68k, false, 60), (Target::Amiga, false, 50), (Target::Amiga, true, 60)]
    {
        let overrides = vec![("TIME_LIMIT".into(), 2)];
        let mut machine = MachineOptions::default();
        machine.set(&MachineOption::NTSC, Some(OptionValue::Flag(ntsc)));
        let mut game = Game::new(target, Settings { machine, overrides, ..Settings::default() });
        game.frames(2, &["enter"]);
        game.frames(8, &[]);
        game.frames(rate, &["left"]);
        game.frames(rate - 13, &[]);
        assert!((49..=51).contains(&game.word("archer_x")), "{target:?} {}", game.word("archer_x"));
        assert_eq!(game.word("state"), PLAYING);
        game.frames(6, &[]);
        assert_eq!(game.word("state"), LOST);
    }
}

#[test]
fn changing_a_constant_changes_only_operands() {
    let main = crate::folder().join("bullseye.X68");
    let original = crate::build(&main, &Settings::default());
    let rules = std::fs::read_to_string(crate::folder().join("rules.X68")).unwrap();
    let lines = rules.lines().skip_while(|line| !line.contains(" equ "));
    let constants = lines.map_while(|line| line.split_whitespace().next());
    for (name, value) in constants.flat_map(|name| [(name, 1), (name, 97)]) {
        let overrides = vec![(name.into(), value)];
        let changed = crate::build(&main, &Settings { overrides, ..Settings::default() });
        let [before, after] =
            [&original, &changed].map(|build| &build.assembly.program.segments()[0]);
        let different =
            before.bytes.iter().zip(&after.bytes).filter(|(old, new)| old != new).count();
        assert!(before.end() == after.end() && (1..=4).contains(&different), "{name} = {value}");
    }
}

#[test]
fn a_repainted_sprite_shows_in_the_next_frame() {
    let mut game = Game::new(Target::Easy68k, Settings::default());
    let hood = (160, 192);
    assert_ne!(game.screen()[hood].0, [0x7B; 3]);
    // The palette follows the headers, and the last of its 33 colours is the see-through one.
    let address = game.value("archer_art+54") as u32;
    game.session.apply(Event::Poke { address, bytes: vec![0x7B; 32 * 4] });
    game.frame(&[]);
    assert_eq!(game.screen()[hood].0, [0x7B; 3]);
}
