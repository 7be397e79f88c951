//! Files that are not Unicode, and changes of format.

use std::fs;

use egui::Key;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::window::{CTRL, Computer, Window};

fn open_bytes(name: &str, bytes: &[u8]) -> (Computer, Window) {
    let computer = Computer::with(&[]);
    computer.write(name, bytes);
    let window = computer.open(name);
    (computer, window)
}

const PRICE: &[u8] = b"cost DC.B 'only \xA39',0\n END cost\n";

#[test]
fn an_8_bit_file_is_windows_1252_and_keeps_its_bytes() {
    let (computer, mut window) = open_bytes("main.X68", PRICE);
    assert!(window.has("windows-1252, LF") && window.caret_line().contains("£9"));
    window.type_text("* in £");
    window.press(Key::Enter);
    window.press_with(CTRL, Key::S);
    assert_eq!(fs::read(computer.path("main.X68")).unwrap(), [b"* in \xA3\n", PRICE].concat());
}

#[test]
fn reopening_in_another_encoding_changes_only_that_key_of_the_project_file() {
    let settings = "# Week 3\r\n[defines] # kept\r\nLIVES   = 3\r\n";
    let computer = Computer::with(&[("trap15.toml", settings)]);
    computer.write("main.X68", PRICE);
    let mut window = computer.open("main.X68");
    for (old, new, shown) in [("1252", "1251", "Ј9"), ("1251", "1250", "Ł9")] {
        window.click(&format!("windows-{old}, LF"));
        window.click(&format!("windows-{new}"));
        assert!(window.caret_line().contains(shown));
        let expected = format!("encoding = \"windows-{new}\"\r\n{settings}");
        assert_eq!(computer.read("trap15.toml"), expected);
    }
    drop(window);
    assert!(computer.open("main.X68").caret_line().contains("Ł9"));
    assert_eq!(fs::read(computer.path("main.X68")).unwrap(), PRICE);
}

#[test]
fn reopening_waits_until_the_edits_are_saved() {
    let (computer, mut window) = open_bytes("main.X68", PRICE);
    window.type_text("* è ");
    window.click("windows-1252, LF");
    window.click("windows-1250");
    assert!(window.has("main.X68 has unsaved edits") && !computer.path("trap15.toml").exists());
    window.press(Key::Enter);
    window.press_with(CTRL, Key::S);
    window.click("windows-1252, LF");
    window.click("windows-1250");
    assert_eq!(computer.read("trap15.toml"), "encoding = \"windows-1250\"\n");
}

/// Types an arrow in a new first line, saves, and accepts the offer of UTF-8.
fn save_as_utf_8(window: &mut Window) {
    window.go_to_line(1);
    window.type_text("; →");
    window.press(Key::Enter);
    window.press_with(CTRL, Key::S);
    window.click("Save as UTF-8");
}

#[test]
fn a_conversion_that_changes_the_programs_bytes_needs_a_yes() {
    let source = b"; menu\n section text,code\n rts\n dc.b \"cr\xE8me\",0\n";
    let (computer, mut window) = open_bytes("main.s", source);
    save_as_utf_8(&mut window);
    window.wait_for("UTF-8 would change the program");
    window.press(Key::Enter);
    assert_eq!(fs::read(computer.path("main.s")).unwrap(), source);
    save_as_utf_8(&mut window);
    window.click("Convert anyway");
    assert!(computer.read("main.s").contains("crème") && window.has("UTF-8, LF"));
}

#[test]
fn a_conversion_that_cannot_be_checked_needs_a_yes() {
    let (_computer, mut window) =
        open_bytes("main.s", b"; menu\n section a,code\n oops \"\xE8\"\n");
    save_as_utf_8(&mut window);
    window.wait_for("UTF-8 may change the program");
}

#[test]
fn a_conversion_that_changes_only_comments_is_not_asked_about() {
    let (computer, mut window) = open_bytes("main.s", b"; cr\xE8me\n section text,code\n rts\n");
    save_as_utf_8(&mut window);
    window.wait_for("Saved main.s");
    assert!(computer.read("main.s").starts_with("; →\n; crème"));
}

#[test]
fn line_ends_changed_elsewhere_are_kept_and_a_hard_link_follows_the_save() {
    let (computer, mut window) = open_bytes("main.X68", b"* one\n* two\n");
    computer.write("main.X68", "* one\r\n* two\r\n");
    fs::hard_link(computer.path("main.X68"), computer.path("twin.txt")).unwrap();
    window.type_text("* mine ");
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("main.X68"), "* mine * one\r\n* two\r\n");
    assert!(window.has("UTF-8, CR LF"));
    #[cfg(unix)]
    assert_eq!(computer.read("twin.txt"), computer.read("main.X68"));
}

#[test]
fn a_file_keeps_its_encoding_through_a_save_with_no_accents() {
    let (computer, mut window) = open_bytes("main.X68", b"\xE9* one\n");
    window.press(Key::Delete);
    window.press_with(CTRL, Key::S);
    window.press_with(CTRL, Key::Z);
    window.press_with(CTRL, Key::S);
    assert_eq!(fs::read(computer.path("main.X68")).unwrap(), b"\xE9* one\n");
}

/// Release 0.2.0 guessed at encodings, and kept unsaved text as it had read it.
#[test]
fn text_recovered_in_another_encoding_is_saved_as_the_same_bytes() {
    let computer = Computer::with(&[]);
    computer.write("main.X68", PRICE);
    let (main, read) = (computer.path("main.X68"), encoding_rs::WINDOWS_1250.decode(PRICE).0);
    let base: String = Sha256::digest(&*read)[..12].iter().map(|it| format!("{it:02x}")).collect();
    let copy = json!({
        "version": 1, "path": main, "project": main, "base": base, "text": format!("* mine\n{read}"),
        "format": {"encoding": "windows-1250", "line_end": "\n"},
    });
    fs::create_dir(computer.home().join("data/unsaved")).unwrap();
    fs::write(computer.home().join("data/unsaved/copy.json"), copy.to_string()).unwrap();
    let mut window = computer.open("main.X68");
    assert!(window.has("Brought back") && !window.has("has changed on disk"));
    window.press_with(CTRL, Key::S);
    assert_eq!(fs::read(main).unwrap(), [b"* mine\n", PRICE].concat());
    assert!(window.has("windows-1252, LF"));
}

#[test]
fn a_file_whose_lines_end_in_cr_is_debugged_by_line_and_saved_as_it_was() {
    let source = crate::window::SUM.replace('\n', "\r");
    let (computer, mut window) = open_bytes("main.X68", source.as_bytes());
    window.type_text("* one");
    window.press(Key::Enter);
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("main.X68"), format!("* one\r{source}"));
    window.go_to_line(5);
    window.press(Key::F5);
    window.press(Key::F9);
    window.wait_for("Breakpoint at main.X68:5");
    assert_eq!(window.caret_line(), "loop:   bsr     add");
}
