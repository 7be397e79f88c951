//! The start page, the commands, and what is remembered.

use egui::{Key, Theme};
use trap15_project::{BuildOptions, Project, Settings};

use crate::window::{CTRL, Computer, SUM, open};
use trap15::native::disk;

#[test]
fn bullseye_is_one_click_and_one_key_away() {
    let computer = Computer::with(&[]);
    let mut window = computer.start();
    window.click("Bullseye for the EASy68K");
    assert!(computer.home().join("projects/examples/bullseye/bullseye.X68").exists());
    window.press(Key::F9);
    window.wait_for("Keys go to the program");
}

#[test]
fn every_template_makes_a_project_that_assembles_cleanly() {
    let computer = Computer::with(&[]);
    let mut window = computer.start();
    let templates = ["Empty program", "Exercise", "Small game", "Amiga game", "C64 game"];
    for (template, extension) in templates.into_iter().zip(["X68", "X68", "X68", "s", "a"]) {
        window.find(&format!("{template} for the")).click_accesskit();
        window.settle();
        window.enter(template);
        window.wait_for(&format!("Text of {template}.{extension}"));
        let main = computer.home().join(format!("projects/{template}/{template}.{extension}"));
        let build = Project::open(&disk(), &main, &Settings::default())
            .unwrap()
            .build(&BuildOptions::default())
            .unwrap();
        assert_eq!(build.assembly.report(), "");
        assert!(build.boot().is_ok());
        window.click("New project or example…");
    }
    window.find("Exercise for the").click_accesskit();
    window.settle();
    window.enter("Exercise");
    assert!(window.has("already exists"));
}

#[test]
fn a_floating_pane_comes_back_in_its_place() {
    let computer = Computer::with(&[("main.X68", SUM)]);
    let mut window = computer.open("main.X68");
    let docked = window.find("Outline tab").rect();
    window.choose("Outline tab", "Eject");
    window.settle();
    let places = |window: &crate::window::Window| {
        ["Outline tab", "total"].map(|name| window.find(name).rect())
    };
    let floating = places(&window);
    assert_ne!(floating[0], docked);
    for _ in 0..2 {
        drop(window);
        window = computer.open("main.X68");
        window.settle();
        assert_eq!(places(&window), floating);
    }
}

#[test]
fn the_project_comes_back_as_it_was_left() {
    let main = SUM.replace("        END", " INCLUDE 'part.X68'\n END");
    let computer = Computer::with(&[("main.X68", &main), ("part.X68", "* one\n* two\n")]);
    let mut window = computer.open("main.X68");
    window.go_to_line(11);
    window.press(Key::F5);
    window.press(Key::End);
    window.command("Watch the name");
    window.command("Slower");
    window.command("Show Disassembly");
    window.command("Switch between light");
    window.press_with(CTRL, Key::Plus);
    window.press_with(CTRL, Key::P);
    window.enter("part");
    window.go_to_line(2);
    drop(window);

    let mut window = computer.start();
    assert_eq!(window.caret_line(), "* two");
    for remembered in ["main.X68 tab", "Disassembly tab", "Speed 50%", "total.w"] {
        assert!(window.has(remembered), "{remembered}");
    }
    assert_eq!((window.0.ctx.theme(), window.0.ctx.zoom_factor()), (Theme::Light, 1.1));
    window.press(Key::F9);
    window.wait_for("Breakpoint at main.X68:11");
}

#[test]
fn opening_a_known_include_opens_its_project() {
    let main = SUM.replace("        END", " INCLUDE 'part.X68'\n END");
    let computer = Computer::with(&[("main.X68", &main), ("part.X68", "* a part\n")]);
    drop(computer.open("main.X68"));
    let mut window = computer.open("part.X68");
    assert_eq!(window.caret_line(), "* a part");
    window.press(Key::F9);
    window.wait_for("Finished");
}

#[test]
fn the_target_switch_takes_that_targets_main_file_and_settings() {
    let computer = Computer::with(&[
        ("trap15.toml", "[main]\neasy68k = 'main.X68'\nc64 = 'game.a'\n"),
        ("main.X68", SUM),
        ("game.a", "* = $1000\nstart jmp start\n"),
    ]);
    let mut window = computer.open("main.X68");
    window.click("Target EASy68K");
    window.click("Commodore 64");
    assert!(window.has("Text of game.a") && window.has("Disassembly tab"));
    window.press_with(CTRL, Key::Comma);
    window.click("Video");
    window.click("NTSC, 60 Hz");
    window.click("Done");
    assert!(window.has("Target Commodore 64 NTSC"));
    window.press(Key::F7);
    window.wait_for("Paused at game.a:2");
    drop(window);
    assert!(computer.open("main.X68").has("Text of main.X68"));
}

#[test]
fn a_program_is_exported_and_its_s_records_open() {
    let (computer, mut window) = open(SUM);
    for (format, name) in [("Motorola S-records", "main.S68"), ("Listing", "main.L68")] {
        window.press_with(CTRL, Key::E);
        window.click(format);
        window.press(Key::Enter);
        window.wait_for(&format!("Exported {}", computer.path(name).display()));
    }
    assert!(
        computer.read("main.S68").starts_with("S0")
            && computer.read("main.L68").contains("00001000")
    );
    // The file tree's rows move when the listing arrives in it.
    window.wait_until("the listing", |window| window.texts().contains(&"main.L68".to_owned()));
    window.click("main.S68");
    window.press(Key::F7);
    window.wait_for("Paused at main.L68");
}

#[test]
fn a_file_that_is_not_there_is_reported() {
    let mut window = Computer::with(&[]).start();
    window.press_with(CTRL, Key::O);
    window.enter("absent.X68");
    assert!(window.has("Cannot open absent.X68"));
}

#[test]
fn an_idle_window_asks_for_no_redrawing() {
    let (_computer, mut window) = open(SUM);
    window.type_text("* ");
    window.press(Key::F7);
    window.wait_for("Paused at");
    window.wait_until("the window to rest", |window| {
        window
            .0
            .output()
            .viewport_output
            .values()
            .all(|viewport| viewport.repaint_delay.as_secs() > 3600)
    });
}
