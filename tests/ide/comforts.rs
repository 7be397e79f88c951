//! Folding, formatting, the size of text, the user's own keys, and what fits a small screen.

use egui::{Key, Modifiers, PointerButton, pos2};

use crate::window::{CTRL, CTRL_SHIFT, Computer, SUM, Window, open};

#[test]
fn the_caret_passes_over_a_fold_and_a_jump_opens_it() {
    let (_computer, mut window) = open(SUM);
    window.go_to_line(6);
    window.press_with(CTRL_SHIFT, Key::OpenBracket);
    assert!(window.has("Line 4,"));
    window.press(Key::ArrowDown);
    assert!(window.has("Line 10,"));
    window.go_to_line(6);
    window.press(Key::ArrowDown);
    assert!(window.has("Line 7,"));
}

#[test]
fn a_click_folds_and_the_margin_then_means_the_line_that_is_shown() {
    let (_computer, mut window) = open(SUM);
    let arrow = pos2(window.find("Gutter").rect().right() - 7.0, window.place_of(4, 1).y);
    window.click_at(arrow, PointerButton::Primary);
    window.click_at(window.margin_of(5), PointerButton::Primary);
    window.press(Key::F9);
    window.wait_for("Breakpoint at main.X68:10");
}

#[test]
fn a_moved_line_takes_its_breakpoint_along() {
    let (computer, mut window) = open(SUM);
    window.go_to_line(3);
    window.press(Key::F5);
    window.press_with(Modifiers::ALT, Key::ArrowDown);
    window.press_with(CTRL, Key::S);
    assert!(computer.read("main.X68").contains("bsr     add\n        moveq   #5,d2\n"));
    window.press(Key::F9);
    window.wait_for("Breakpoint at main.X68:4");
}

#[test]
fn formatting_is_one_step_that_can_be_undone() {
    let untidy = " ORG $1000\nstart nop\n   SIMHALT\n END start\n";
    let (_computer, mut window) = open(untidy);
    window.go_to_line(2);
    window.press_with(CTRL.plus(Modifiers::ALT), Key::F);
    window.wait_for("Formatted 4 lines");
    assert!(window.caret_line().starts_with("start  "));
    window.press_with(CTRL, Key::Z);
    assert_eq!(window.caret_line(), "start nop");
}

#[test]
fn text_after_the_end_is_marked() {
    let (_computer, mut window) = open(&format!("{SUM}\n* more\n"));
    window.go_to_line(14);
    assert_eq!(window.note(), "");
    window.go_to_line(16);
    assert_eq!(window.note(), "Line 16: the assembler reads no further");
}

fn stored(computer: &Computer) -> serde_json::Value {
    let bytes = std::fs::read(computer.home().join("data/preferences.json")).unwrap();
    serde_json::from_slice(&bytes).unwrap()
}

fn change_key(window: &mut Window, action: &str, key: Key) {
    window.command("Keys");
    window.click(&format!("Keys for {action}"));
    window.press(Key::A);
    assert!(window.has("That key is for typing"));
    window.press(key);
}

#[test]
fn a_key_is_taken_from_its_old_action_and_remembered() {
    let (computer, mut window) = open(SUM);
    change_key(&mut window, "Run", Key::F5);
    assert!(window.has("The key was taken from “Toggle breakpoint”"));
    window.press(Key::Escape);
    window.wait_until("the keys to be stored", |_| stored(&computer)["keys"].is_object());
    drop(window);

    let mut window = computer.open("main.X68");
    assert!(window.has("Press F5 to run"));
    window.press(Key::F5);
    window.wait_for("Finished");
}

#[test]
fn two_windows_keep_each_others_settings_and_recent_projects() {
    let computer = Computer::with(&[("one.X68", SUM), ("two.X68", SUM)]);
    let (mut one, mut two) = (computer.open("one.X68"), computer.open("two.X68"));
    one.command("Larger source text");
    one.wait_until("the size to be stored", |_| stored(&computer)["font_size"] == 14.0);
    two.command("Zoom in");
    two.wait_until("the zoom to be stored", |_| stored(&computer)["zoom"].is_number());
    let stored = stored(&computer);
    assert_eq!(stored["font_size"], 14.0);
    assert_eq!(stored["recent"].as_array().unwrap().len(), 2);
}

#[test]
fn a_long_hint_is_shown_whole_under_its_line() {
    let source = " ORG $1000\nstart moveq #3,d0\n move.w $5000,d1            ; a comment that takes up the room\n trap #15\n SIMHALT\n END start\n";
    let (_computer, mut window) = open(source);
    window.press(Key::F9);
    window.wait_for("Hint at line 3.");
    let hint = window.find("Hint at line 3.").rect();
    assert!(window.find("Text of ").rect().contains_rect(hint));
    window.click_at(hint.left_bottom() + egui::vec2(4.0, 14.0), PointerButton::Primary);
    assert_eq!(window.caret_line(), " trap #15");
}

#[test]
fn the_settings_of_a_project_are_in_view_without_scrolling() {
    let computer = Computer::with(&[("main.s", " section code,code\n rts\n")]);
    let mut window = computer.open("main.s");
    window.press_with(CTRL, Key::Comma);
    let last = window.find("The program may reach").rect();
    assert!(last.bottom() < window.find("Done").rect().top(), "{last}");
}
