//! C in the window.

use egui::Key;

use crate::window::{CTRL, Computer, SHIFT, Window};

fn stopped_at(line: usize) -> (Computer, Window) {
    let computer = Computer::with(&[("list.c", include_str!("../debugger/programs/list.c"))]);
    computer.write("list.elf", include_bytes!("../debugger/programs/list.elf"));
    let mut window = computer.open("list.elf");
    window.click("list.c");
    window.go_to_line(line);
    window.press_with(CTRL, Key::F9);
    window.wait_for(&format!("Paused at list.c:{line}"));
    (computer, window)
}

#[test]
fn variables_open_change_and_lead_back_to_their_last_write() {
    let (_computer, mut window) = stopped_at(28);
    window.wait_until("the line's values", |it| it.note().contains("item->weight = 7,  rest = 0"));
    assert!(!window.has("Explanation at line"), "one instruction does not explain a line of C");
    window.click("rest = 0");
    window.type_text("total + 40");
    window.press(Key::Enter);
    window.wait_for("rest = 40");

    window.click("Add a C expression");
    window.type_text("item[-1]");
    window.press(Key::Enter);
    window.click("item[-1]");
    window.choose("weight = 6", "Go to the last write");
    window.wait_for("In the past, at list.c:39");
    window.wait_for("index = 1");
    window.wait_for("there is no `item` here");
}

#[test]
fn steps_go_by_line_and_a_line_shows_its_instructions() {
    let (_computer, mut window) = stopped_at(44);
    window.press(Key::F7);
    window.wait_for("Paused at list.c:25");
    window.press_with(SHIFT, Key::F7);
    window.wait_for("In the past, at list.c:44");
    window.go_to_line(45);
    window.command("Show this line's instructions");
    window.wait_for("read_at");
    window.wait_for("$1001");
}
