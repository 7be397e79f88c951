//! The file tree.

use std::fs;

use egui::Key;

use crate::window::{CTRL, Computer, SUM, open};

#[test]
fn a_renamed_main_file_keeps_its_edits_and_breakpoints() {
    let (computer, mut window) = open(SUM);
    window.go_to_line(4);
    window.press(Key::F5);
    window.press(Key::End);
    window.type_text(" ; kept");
    window.choose("main.X68 •", "Rename…");
    window.enter("sum.X68");
    assert!(window.has("Renamed main.X68 to sum.X68") && !computer.path("main.X68").exists());
    assert_eq!(computer.read("sum.X68"), SUM);
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("sum.X68"), SUM.replace("bsr     add", "bsr     add ; kept"));
    window.press(Key::F9);
    window.wait_for("Breakpoint at sum.X68:4");
}

#[test]
fn a_renamed_folder_takes_its_open_files_along() {
    let computer = Computer::with(&[("main.X68", SUM)]);
    fs::create_dir(computer.path("parts")).unwrap();
    computer.write("parts/one.X68", "* one\n");
    let mut window = computer.open("main.X68");
    window.click("parts");
    window.click("one.X68");
    window.type_text("* mine ");
    window.choose("parts", "Rename…");
    window.enter("pieces");
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("pieces/one.X68"), "* mine * one\n");
}

#[test]
fn a_rename_never_replaces_another_file() {
    let computer = Computer::with(&[("main.X68", SUM), ("other.X68", "* other\n")]);
    let mut window = computer.open("main.X68");
    for (name, refusal) in [("MAIN.x68", "is already there"), ("../out.X68", "without slashes")] {
        window.choose("other.X68", "Rename…");
        window.enter(name);
        window.wait_for(refusal);
        window.press(Key::Escape);
    }
    assert_eq!([computer.read("main.X68"), computer.read("other.X68")], [SUM, "* other\n"]);
}

#[test]
fn deleting_asks_first_uses_the_trash_and_keeps_unsaved_text() {
    let computer = Computer::with(&[("main.X68", SUM), ("a.X68", "* a\n"), ("b.X68", "* b\n")]);
    let trash = computer.home().join("trash");
    fs::create_dir(&trash).unwrap();
    let mut window = computer.open("main.X68");
    window.click("a.X68");
    window.choose("a.X68", "Delete…");
    window.press(Key::Enter);
    assert!(computer.path("a.X68").exists());
    window.choose("a.X68", "Delete…");
    window.click("Delete it");
    assert!(!computer.path("a.X68").exists() && !window.has("a.X68 tab"));
    assert_eq!(fs::read_to_string(trash.join("a.X68")).unwrap(), "* a\n");

    window.click("b.X68");
    window.type_text("* mine ");
    window.choose("b.X68 •", "Delete…");
    window.click("Delete it");
    assert!(window.has("b.X68 is no longer on disk"));
    assert_eq!(window.caret_line(), "* mine * b");
}

#[test]
fn without_a_trash_nothing_is_deleted_until_a_second_yes() {
    let computer = Computer::with(&[("main.X68", SUM), ("a.X68", "* a\n")]);
    let mut window = computer.open("main.X68");
    for (answer, is_kept) in [("Keep it", true), ("Delete it for good", false)] {
        window.choose("a.X68", "Delete…");
        window.click("Delete it");
        assert!(window.has("The trash does not take a.X68"));
        window.click(answer);
        assert_eq!(computer.path("a.X68").exists(), is_kept);
    }
}

#[test]
#[cfg(unix)]
fn a_link_to_elsewhere_opens_as_a_tab_and_stays_a_link() {
    let computer = Computer::with(&[("main.X68", SUM)]);
    let real = computer.home().join("real.X68");
    fs::write(&real, "* shared\n").unwrap();
    std::os::unix::fs::symlink(&real, computer.path("link.X68")).unwrap();
    let mut window = computer.open("main.X68");
    window.click("link.X68");
    window.type_text("* mine ");
    window.press_with(CTRL, Key::S);
    assert!(window.has("main.X68 tab") && computer.path("link.X68").is_symlink());
    assert_eq!(fs::read_to_string(real).unwrap(), "* mine * shared\n");
}

#[test]
fn a_new_folder_gets_a_copy_of_a_file_but_never_a_second() {
    let (computer, mut window) = open(SUM);
    let original = computer.home().join("ball.raw");
    window.command("New folder");
    window.enter("art");
    for (content, outcome) in [("round", "Added art"), ("square", "ball.raw is already there")] {
        fs::write(&original, content).unwrap();
        window.choose("art", "Add a file…");
        window.enter(original.to_str().unwrap());
        window.wait_for(outcome);
        assert_eq!(computer.read("art/ball.raw"), "round");
    }
}

#[test]
fn opened_data_reaches_the_paused_program_and_the_next_run() {
    let source =
        " ORG $1000\nstart move.b $2000,d1\n moveq #3,d0\n trap #15\n SIMHALT\n END start\n";
    let computer =
        Computer::with(&[("main.X68", source), ("data.S68", "S10420002AB1\nS9030000FC\n")]);
    let mut window = computer.open("main.X68");
    window.press(Key::F7);
    window.wait_for("Paused at main.X68:2");
    window.command("Open data");
    window.enter(computer.path("data.S68").to_str().unwrap());
    window.wait_for("Loaded 1 byte of data.S68 from $2000");
    for _ in 0..2 {
        window.press(Key::F7);
        window.wait_for("D1 = 0000002A");
        window.press_with(CTRL, Key::F2);
        window.wait_for("D1 = 00000000");
    }
}
