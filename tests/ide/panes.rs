//! The debugger's panes.

use egui::{Key, PointerButton, vec2};

use crate::window::{CTRL, Computer, SHIFT, SUM, Window, open};

/// Runs the sum up to its line that prints.
fn summed() -> (Computer, Window) {
    let (computer, mut window) = open(SUM);
    window.go_to_line(7);
    window.press_with(CTRL, Key::F9);
    window.wait_for("Paused at main.X68:7");
    (computer, window)
}

fn type_and_enter(window: &mut Window, text: &str) {
    window.type_text(text);
    window.press(Key::Enter);
}

#[test]
fn a_register_and_a_flag_are_edited_and_shown_in_another_radix() {
    let (_computer, mut window) = summed();
    window.click("D1 = 0000000F");
    type_and_enter(&mut window, "ffffffd6");
    window.click("Zero flag: 1");
    window.wait_for("Zero flag: 0");
    window.click("Signed");
    window.wait_for("D1 = -42");
    window.press(Key::F9);
    window.wait_for("Finished");
    window.click("Console tab");
    assert!(window.texts().contains(&"-42".to_owned()));
}

#[test]
fn a_register_and_a_watch_lead_back_to_their_last_write() {
    let (_computer, mut window) = summed();
    window.choose("D1 = 0000000F", "Go to the last change");
    window.wait_for("In the past, at main.X68:10");

    window.click("Watches tab");
    window.click("Add a watch");
    type_and_enter(&mut window, "total");
    window.choose("total.w = 000E", "Go to the last write");
    window.wait_for("In the past, at main.X68:11");
    window.wait_for("total.w = 000C");
    window.click("Stack tab");
    window.wait_for("return to loop");
    window.click("Calls tab");
    window.wait_for("main.X68:4");
}

#[test]
fn memory_is_followed_typed_over_filled_and_searched() {
    let (_computer, mut window) = summed();
    window.click("Memory tab");
    window.click("Address, symbol or register");
    type_and_enter(&mut window, "8000");
    window.wait_for("008000");
    let first_byte = window.find("008000").rect().right_center() + vec2(16.0, 0.0);
    window.click_at(first_byte, PointerButton::Primary);
    window.type_text("4869");
    window.wait_for("48 69 FF");

    window.click("Fill, copy or save a block");
    for (field, text) in [("Start", "9000"), ("Length", "5"), ("Pattern or destination", "DE AD")] {
        window.click(field);
        window.enter(text);
    }
    window.click("Fill");
    window.wait_for("Filled 5 bytes");
    window.click("Search memory");
    window.click("Hex bytes");
    type_and_enter(&mut window, "DE AD DE");
    window.wait_for("009000");
    window.wait_for("DE AD DE AD DE FF");
}

#[test]
fn memory_is_shown_and_typed_as_decimal_words_with_labels() {
    let (_computer, mut window) = summed();
    // Registers has a button called Signed too.
    window.click("Calls tab");
    window.click("Memory tab");
    window.wait_for("add total");
    window.click("Address, symbol or register");
    type_and_enter(&mut window, "8002");
    for (menu, choice) in [("Bytes, hex", "Longs"), ("Longs, hex", "Signed")] {
        window.click(menu);
        window.click(choice);
        window.press(Key::Escape);
    }
    window.wait_for("008002");
    let first_cell = window.find("008002").rect().right_center() + vec2(16.0, 0.0);
    window.click_at(first_cell, PointerButton::Primary);
    window.type_text("-70000 12 ");
    window.wait_for("-70000          12          -1");
}

#[test]
fn a_watched_array_opens_and_an_item_is_changed() {
    let (_computer, mut window) = summed();
    window.click("Watches tab");
    window.click("Add a watch");
    type_and_enter(&mut window, "total as byte[2]");
    window.wait_for("{00, 0F}");
    window.click("Open total as byte[2]");
    window.click("total as byte[2]/[1] = 0F");
    type_and_enter(&mut window, "2A");
    window.wait_for("{00, 2A}");
}

#[test]
fn the_next_instruction_is_explained_with_its_fields_and_the_flags() {
    let (_computer, mut window) = summed();
    window.wait_for("Explanation at line 7. Puts 3 in D0");
    assert!(!window.has("After the last step"));
    window.click("Explanation tab");
    window.wait_for("data 00000011: 3");
    assert!(window.has("Z set: the result is 0"));
    window.press_with(SHIFT, Key::F7);
    window.wait_for("line 6. Does not branch to loop: Z is set. After the last step, Z set: the");
}

#[test]
fn a_watchpoint_stops_and_the_profiler_and_log_show_what_ran() {
    let (_computer, mut window) = open(SUM);
    window.press(Key::F7);
    window.wait_for("Paused at main.X68:2");
    window.click("Profiler tab");
    window.click("Start profiling");
    window.click("Breakpoints tab");
    window.click("Symbol or $address");
    type_and_enter(&mut window, "total");
    window.wait_for("write of total, 2 bytes");
    window.press(Key::F9);
    window.wait_for("1×");
    window.click("Profiler tab");
    window.wait_for("50 cycles");
    window.command("Show Execution log");
    window.wait_for("D1=00000005");
}

#[test]
fn the_timeline_goes_back_to_the_start() {
    let (_computer, mut window) = summed();
    let start = window.find("Timeline").rect().left_center() + vec2(2.0, 0.0);
    window.click_at(start, PointerButton::Primary);
    window.wait_for("In the past, at main.X68:2");
    window.wait_for("D1 = 00000000");
}

#[test]
fn a_failed_check_opens_in_the_debugger_and_a_play_becomes_a_check() {
    let script = r#"check("adds up", || { run_to("add"); expect_equal(register("d2"), 4); });"#;
    let computer = Computer::with(&[("main.X68", SUM), ("main.rhai", script)]);
    let mut window = computer.open("main.X68");
    window.command("Show Checks");
    window.wait_for("adds up");
    window.click("Run all checks");
    window.wait_for("1 failed");
    window.find("Debug this failure").click_accesskit();
    window.wait_for("Paused at main.X68:10");

    window.click("Save this play as a check");
    window.wait_for("Path");
    window.enter("play.rhai");
    window.wait_for("Saved ");
    window.click("Run all checks");
    window.wait_for("1 passed");
}

/// Runs a program that plays a tone and changes the border in one line, and pauses it.
fn paused_c64() -> (Computer, Window) {
    let source = "* = $c000\nstart sei\n lda #$21\n sta $d404\nwait lda $d012\n cmp #100\n bne wait\n\
        flash inc $d020\n jmp wait\n";
    let computer = Computer::with(&[("main.a", source)]);
    let mut window = computer.open("main.a");
    window.press(Key::F7);
    window.wait_for("Paused at main.a:2");
    window.press(Key::F11);
    window.wait_for("The beam is at line 0,");
    window.wait_until("the frame's end", |window| !window.has("Paused at main.a:2"));
    (computer, window)
}

#[test]
fn a_maximised_pane_stays_through_steps_and_gives_way_to_a_source() {
    let (_computer, mut window) = paused_c64();
    window.command("Show Raster");
    window.click("Maximise Raster");
    window.wait_for("$D020 EXTCOL");
    assert!(!window.has("Registers tab"));
    window.press_with(CTRL, Key::F11);
    window.click("VIC-II tab");
    window.wait_for("line 1, cycle");
    assert!(!window.has("Registers tab"));

    window.click("Raster tab");
    window.click("flash");
    window.wait_for("Registers tab");
    assert!(window.caret_line().contains("inc $d020"));
}

#[test]
fn a_chips_pane_stays_in_front_through_steps_of_a_program_without_source() {
    let computer = Computer::with(&[]);
    // 10 SYS 2061, then SEI and a loop round INC $D020.
    let basic = b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0";
    computer.write("flash.prg", [&basic[..], b"\x78\xee\x20\xd0\x4c\x0e\x08"].concat());
    let mut window = computer.open("flash.prg");
    window.press(Key::F7);
    window.wait_for("Paused at $");
    window.command("Show Raster");
    window.press(Key::F11);
    window.wait_for("The beam is at line 0,");
    window.wait_for("$D020 EXTCOL");
    window.press_with(CTRL, Key::F11);
    window.wait_for("The beam is at line 1,");
    assert!(window.has("$D020 EXTCOL"));
}

#[test]
fn the_active_tab_of_a_crowded_bar_is_in_view() {
    let (_computer, mut window) = paused_c64();
    for pane in ["Raster", "Cycles", "Characters", "Screen memory", "Memory map", "SID"] {
        window.command(&format!("Show {pane}"));
    }
    let is_in_view = |window: &mut Window, pane: &str| {
        let (tab, button) =
            (window.find(&format!("{pane} tab")), window.find(&format!("Maximise {pane}")));
        let left = window.find("Gutter").rect().left() - 2.0;
        tab.rect().right() < button.rect().left() && tab.rect().left() > left
    };
    window.wait_until("the last tab", |window| is_in_view(window, "SID"));
    window.click("Mute Voice 2");
    window.wait_for("Voice 2 (muted)");
    window.command("Show Problems");
    window.wait_until("the first tab", |window| is_in_view(window, "Problems"));
}

#[test]
fn the_log_folds_a_loop_and_opens_it() {
    let (_computer, mut window) = summed();
    window.command("Show Execution log");
    window.click("Maximise Execution log");
    window.wait_for("D1=0000000F");
    assert!(!window.has("D1=00000009"));
    window.click("4 passes of the loop");
    window.wait_for("D1=00000009");
}
