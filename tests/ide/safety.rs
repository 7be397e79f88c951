//! Nothing loses a user's work.

use std::fs;

use egui::Key;

use crate::window::{CTRL, Computer, SUM, Window, open};

#[test]
fn a_save_keeps_the_encoding_line_ends_and_trailer() {
    let original =
        b"* d\xE9j\xE0 vu, \xE0 la fran\xE7aise\r\n nop\r\n*~Tab type~1~\r\n*~Tab size~4~\r\n";
    let computer = Computer::with(&[]);
    computer.write("main.X68", original);
    let mut window = computer.open("main.X68");
    window.type_text("* é");
    window.press(Key::Enter);
    window.press_with(CTRL, Key::S);
    assert_eq!(
        fs::read(computer.path("main.X68")).unwrap(),
        [b"* \xE9\r\n", &original[..]].concat()
    );

    window.type_text("* →");
    window.press_with(CTRL, Key::S);
    assert!(window.has("line 2 has `→`") && !computer.read("main.X68").contains('→'));
    window.click("Save as UTF-8");
    window.wait_for("UTF-8, CR LF");
    assert!(computer.read("main.X68").starts_with("* é\r\n* →* déjà"));
}

fn has_copy_of(computer: &Computer, text: &str) -> bool {
    let copies = fs::read_dir(computer.home().join("data/unsaved")).into_iter().flatten().flatten();
    copies
        .filter(|copy| copy.path().extension().is_some_and(|found| found == "json"))
        .filter_map(|copy| fs::read_to_string(copy.path()).ok())
        .any(|copy| copy.contains(text))
}

/// Leaves what killing the process would: the copy of the text, no tidying up, and no window's lock.
fn kill_once_backed_up(computer: &Computer, mut window: Window, text: &str) {
    window.wait_until("the copy of the unsaved text", |_| has_copy_of(computer, text));
    std::mem::forget(window);
    for lock in fs::read_dir(computer.home().join("data/windows")).unwrap() {
        fs::remove_file(lock.unwrap().path()).unwrap();
    }
}

#[test]
fn a_second_window_neither_takes_nor_removes_the_first_ones_text() {
    let computer = Computer::with(&[("one.X68", SUM), ("two.X68", SUM)]);
    let mut first = computer.open("one.X68");
    first.type_text("* first");
    first.wait_until("the copy", |_| has_copy_of(&computer, "* first"));
    for name in ["one.X68", "two.X68"] {
        let mut second = computer.open(name);
        assert!(!second.has("Brought back") && !second.caret_line().contains("* first"));
        second.type_text("* second");
        second.wait_until("the copy", |_| has_copy_of(&computer, "* second"));
        second.press_with(CTRL, Key::Q);
        second.click("Don't save");
    }
    assert!(has_copy_of(&computer, "* first") && !has_copy_of(&computer, "* second"));
    kill_once_backed_up(&computer, first, "* first");
    assert!(computer.open("one.X68").caret_line().starts_with("* first"));
}

#[test]
fn the_texts_of_two_killed_windows_both_come_back() {
    let (computer, mut first) = open("* file\n");
    let mut second = computer.open("main.X68");
    first.type_text("* first ");
    second.type_text("* second ");
    kill_once_backed_up(&computer, first, "* first ");
    kill_once_backed_up(&computer, second, "* second ");
    let mut texts = [true, false].map(|is_one_left| {
        let mut window = computer.open("main.X68");
        assert_eq!(window.has("Another window's text of main.X68"), is_one_left);
        let text = window.caret_line();
        window.press_with(CTRL, Key::Q);
        window.click("Don't save");
        text
    });
    texts.sort();
    assert_eq!(texts, ["* first * file", "* second * file"]);
}

#[test]
fn unsaved_text_survives_a_kill() {
    let (computer, mut window) = open(SUM);
    window.type_text("* kept");
    kill_once_backed_up(&computer, window, "* kept");

    let mut window = computer.open("main.X68");
    assert!(window.has("Brought back the unsaved text of main.X68"));
    assert_eq!(computer.read("main.X68"), SUM);
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("main.X68"), format!("* kept{SUM}"));
    drop(window);
    assert!(!computer.open("main.X68").has("Brought back"));
}

#[test]
fn recovered_text_does_not_overwrite_a_file_that_changed_meanwhile() {
    let (computer, mut window) = open(SUM);
    window.type_text("* mine");
    kill_once_backed_up(&computer, window, "* mine");
    computer.write("main.X68", "* theirs\n");
    assert!(computer.open("main.X68").has("main.X68 has changed on disk"));
}

#[test]
fn text_whose_folder_went_before_a_kill_comes_back_in_its_own_format() {
    let original = b"* d\xE9j\xE0 vu, \xE0 la fran\xE7aise\r\n*~Tab size~4~\r\n";
    let computer = Computer::with(&[]);
    computer.write("main.X68", original);
    let mut window = computer.open("main.X68");
    window.type_text("* kept");
    kill_once_backed_up(&computer, window, "* kept");
    fs::remove_file(computer.path("main.X68")).unwrap();
    assert!(computer.start().has("Unsaved text is waiting"));

    computer.write("other.X68", SUM);
    computer.open("other.X68").press_with(CTRL, Key::S);
    assert_eq!(fs::read(computer.path("main.X68")).unwrap(), [b"* kept", &original[..]].concat());
}

#[test]
fn a_copy_that_cannot_be_written_is_reported_until_it_can() {
    let (computer, mut window) = open(SUM);
    window.press(Key::F7);
    window.wait_for("Paused at");
    let obstacle = computer.home().join("data/unsaved");
    fs::write(&obstacle, "").unwrap();
    window.type_text("* kept");
    window.wait_for("cannot be written");
    window.type_text(" twice");
    fs::remove_file(obstacle).unwrap();
    window.wait_until("the strip to go", |window| !window.has("cannot be written"));
    kill_once_backed_up(&computer, window, "* kept twice");
}

#[test]
fn a_state_that_cannot_be_saved_is_reported_while_there_are_edits() {
    let (_computer, mut window) = open(SUM);
    window.press(Key::F7);
    window.wait_for("Paused at");
    window.type_text("* edited");
    window.command("Save the machine's state");
    window.enter("nowhere/main.t15state");
    window.wait_for("cannot write");
}

#[test]
fn a_change_on_disk_is_taken_over_unless_there_are_edits() {
    let (computer, mut window) = open("* one\n");
    computer.write("main.X68", "* two\n");
    window.wait_until("the new text", |window| window.caret_line() == "* two");

    window.type_text("* mine ");
    computer.write("main.X68", "* three\n");
    window.wait_for("has changed on disk");
    assert_eq!(window.caret_line(), "* mine * two");
    window.press_with(CTRL, Key::S);
    assert!(window.has("There are two versions of main.X68"));
    window.press(Key::Escape);
    assert_eq!(computer.read("main.X68"), "* three\n");

    window.click("Take the disk's");
    window.go_to_line(1);
    assert_eq!(window.caret_line(), "* three");
    window.press_with(CTRL, Key::Z);
    assert_eq!(window.caret_line(), "* mine * two");
    computer.write("main.X68", "* four\n");
    window.click("Keep my edits");
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("main.X68"), "* mine * two\n");
}

#[test]
fn a_vanished_folder_is_reported_and_the_text_saved_elsewhere() {
    let (computer, mut window) = open(SUM);
    window.type_text("* kept");
    fs::rename(computer.path(""), computer.home().join("moved")).unwrap();
    window.wait_for("main.X68 is no longer on disk");
    window.press_with(CTRL, Key::S);
    assert!(window.has("its folder is gone"));
    window.click("Save elsewhere…");
    let rescued = computer.home().join("rescued.X68");
    window.enter(&rescued.to_string_lossy());
    assert_eq!(fs::read_to_string(rescued).unwrap(), format!("* kept{SUM}"));
    assert!(window.has("Text of rescued.X68"));
}

#[test]
fn a_file_that_cannot_be_written_says_why_and_stays_unsaved() {
    let (computer, mut window) = open(SUM);
    let mut permissions = fs::metadata(computer.path("main.X68")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(computer.path("main.X68"), permissions).unwrap();
    window.type_text("* kept");
    window.press_with(CTRL, Key::Q);
    window.click("Save");
    assert!(window.has("the file is read-only"));
    window.press(Key::Escape);
    window.press_with(CTRL, Key::Q);
    assert!(window.has("There is unsaved work in main.X68"));
}

#[test]
fn closing_a_file_asks_and_discarded_text_stays_gone() {
    let (computer, mut window) = open("* one\n");
    window.type_text("* mine ");
    window.press_with(CTRL, Key::W);
    window.click("Don't save");
    assert!(!window.has("Text of main.X68"));
    drop(window);
    let window = computer.open("main.X68");
    assert_eq!(window.caret_line(), "* one");
}

#[test]
fn damaged_or_future_settings_do_not_stop_a_project_opening() {
    let (computer, mut window) = open(SUM);
    window.go_to_line(4);
    window.press(Key::F5);
    drop(window);
    let memory = fs::read_dir(computer.home().join("data/projects"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let future = fs::read_to_string(&memory).unwrap().replace("\"Outline\"", "\"Hologram\"");
    fs::write(&memory, future.replacen('{', "{\"unheard_of\": 1,", 1)).unwrap();
    fs::write(computer.home().join("data/preferences.json"), "{\"zoom\":").unwrap();
    let mut window = computer.open("main.X68");
    window.press(Key::F9);
    window.wait_for("Breakpoint at main.X68:4");
}

#[test]
fn a_file_that_can_no_longer_be_read_is_not_saved_over() {
    let (computer, mut window) = open("* one\n");
    window.type_text("* mine ");
    let theirs = b"\xEF\xBB\xBF* marked as UTF-8, but d\xE9j\xE0 is not\n";
    computer.write("main.X68", theirs);
    window.press_with(CTRL, Key::S);
    assert!(window.has("can no longer be read") && window.has("Save elsewhere…"));
    assert_eq!(fs::read(computer.path("main.X68")).unwrap(), theirs);
}

#[test]
fn a_pasted_trailer_is_saved_once() {
    const TRAILER: &str = "*~Tab type~1~\n*~Tab size~4~\n";
    let (computer, mut window) = open("");
    window.send([egui::Event::Paste(format!(" nop\n{TRAILER}"))]);
    for _ in 0..2 {
        window.press_with(CTRL, Key::Home);
        window.type_text("*");
        window.press_with(CTRL, Key::S);
    }
    assert_eq!(computer.read("main.X68"), format!("** nop\n{TRAILER}"));
}

#[test]
#[cfg(unix)]
fn a_rename_edits_nothing_if_a_file_has_changed_unnoticed() {
    let main = "start bsr draw\n include 'part.X68'\n end start\n";
    let computer = Computer::with(&[("main.X68", main), ("part.X68", "draw rts\n")]);
    // The watcher does not see a write through a name in another folder.
    let other_name = computer.home().join("part.X68");
    fs::hard_link(computer.path("part.X68"), &other_name).unwrap();
    let mut window = computer.open("main.X68");
    let changed = "* a new line\ndraw rts\n";
    fs::write(&other_name, changed).unwrap();
    window.press(Key::End);
    window.press(Key::F2);
    window.enter("paint");
    window.wait_for("Not renamed: part.X68 has just changed");
    assert_eq!(window.caret_line(), "start bsr draw");

    window.press(Key::F2);
    window.enter("paint");
    window.wait_for("Renamed draw to paint");
    window.command("Save all");
    assert_eq!(computer.read("part.X68"), changed.replace("draw", "paint"));
}
