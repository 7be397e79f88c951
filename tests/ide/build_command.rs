//! A project's own build command.

#[path = "../support/made.rs"]
mod made;

use egui::Key;

use crate::window::{CTRL, Computer};

const QUESTION: &str = "a command of its own";

#[test]
fn the_command_waits_for_a_yes_which_holds_until_it_changes() {
    let computer = Computer::with(&made::FILES);
    let mut window = computer.open("main.X68");
    window.wait_for("Not built");
    window.press(Key::F9);
    window.wait_for(QUESTION);
    window.press(Key::Enter);
    window.click("Don't run it");
    window.press_with(CTRL, Key::Z);
    window.press_with(CTRL, Key::S);
    assert!(!window.has(QUESTION) && !computer.path("runs").exists());
    window.press(Key::F9);
    window.click("Run the command");
    window.wait_for("Finished");
    window.press(Key::F9);
    window.wait_until("a second run", |_| computer.read("runs") == "run\nrun\n");
    window.wait_until("its end", |window| !window.has("Building…"));

    computer.write("trap15.toml", made::PROJECT_FILE.replace("sh build.sh", "touch other"));
    window.press(Key::F9);
    window.wait_for("touch other");
    assert!(!computer.path("other").exists());
}

#[test]
fn a_save_builds_with_errors_at_their_lines_and_the_output_is_reloaded() {
    let computer = Computer::with(&made::FILES);
    let mut window = computer.open("main.X68");
    window.press(Key::F9);
    window.click("Run the command");
    window.wait_for("Finished");

    window.go_to_line(3);
    window.press(Key::End);
    window.type_text("x");
    window.press_with(CTRL, Key::S);
    window.wait_for("Not built: 1 error");
    window.go_to_line(1);
    window.press(Key::F9);
    window.wait_for("Not started: 1 error. main.X68:3");
    assert!(window.caret_line().contains("d0x") && window.note().contains("MOVEQ cannot"));

    computer.write("main.X68", made::SOURCE.replace("'a'", "'b'"));
    window.click("Console tab");
    window.wait_until("the new letter", |window| window.texts().contains(&"b".to_owned()));
}
