//! The editor, and what it knows of the program.

use egui::{Event, ImeEvent, Key, Modifiers, OutputCommand, PointerButton};

use crate::window::{CTRL, CTRL_SHIFT, Computer, SHIFT, SUM, open};

fn two_files() -> Computer {
    let main = " ORG $1000\nstart bsr draw\n bsr draw\n SIMHALT\n INCLUDE 'part.X68'\n END start\n";
    Computer::with(&[("main.X68", main), ("part.X68", "* Draws.\ndraw rts\n")])
}

#[test]
fn keys_in_one_frame_keep_their_order_around_a_shortcut() {
    let (_computer, mut window) = open("");
    let undo = Event::Key {
        key: Key::Z,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: CTRL,
    };
    window.send([
        Event::Text("* one".into()),
        Event::Text(" two".into()),
        undo,
        Event::Text(" three".into()),
    ]);
    assert_eq!(window.caret_line(), "* one three");
}

#[test]
fn the_clipboard_and_an_input_method_reach_the_text() {
    let (_computer, mut window) = open("* first\n* second\n");
    window.0.input_mut().events.push(Event::Cut);
    window.0.step();
    assert_eq!(
        window.0.output().platform_output.commands,
        [OutputCommand::CopyText("* first\n".into())]
    );
    window.send([Event::Paste("* a\r\n* ".into())]);
    window.send(
        [Event::Ime(ImeEvent::Preedit { text: "かん".into(), active_range_chars: None })]
            .into_iter()
            .chain([
                Event::Ime(ImeEvent::Preedit { text: String::new(), active_range_chars: None }),
                Event::Ime(ImeEvent::Commit("é".into())),
            ]),
    );
    assert_eq!(window.caret_line(), "* é* second");
    assert!(window.has("Line 2, column 4") && window.0.output().platform_output.ime.is_some());
}

#[test]
fn the_mouse_selects_and_the_status_bar_sums_bytes_and_cycles() {
    let (_computer, mut window) = open(SUM);
    window.0.drag_at(window.place_of(2, 3));
    window.0.hover_at(window.place_of(3, 12));
    window.0.drop_at(window.place_of(3, 12));
    window.wait_for("2 lines: 4 bytes, 8 cycles");
    (0..2).for_each(|_| window.click_at(window.place_of(11, 22), PointerButton::Primary));
    window.type_text("(a0)");
    assert_eq!(window.caret_line(), "        move.w  d1,(a0)");
}

#[test]
fn the_trailer_sets_the_tab_stops_and_is_hidden() {
    let (_computer, mut window) =
        open("\n*~Font name~Courier New~\n*~Font size~10~\n*~Tab type~0~\n*~Tab size~4~\n");
    window.press_with(CTRL, Key::End);
    window.press(Key::Tab);
    assert!(window.has("Line 2, column 13"));
}

#[test]
fn a_block_is_commented_with_the_dialects_mark() {
    let (computer, mut window) = open(" nop\n rts\n");
    window.press_with(CTRL, Key::A);
    window.press_with(CTRL, Key::Slash);
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("main.X68"), "* nop\n* rts\n");
}

#[test]
fn find_steps_through_matches_and_replaces_them() {
    let (computer, mut window) = open(SUM);
    window.press_with(CTRL, Key::R);
    window.type_text("D2");
    assert!(window.has("1 of 3") && window.has("Line 3,"));
    window.press(Key::Enter);
    assert!(window.has("2 of 3") && window.has("Line 5,"));
    window.click("Replace with");
    window.type_text("d7");
    window.click("Replace all");
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("main.X68"), SUM.replace("d2", "d7"));
}

#[test]
fn the_project_is_searched_and_replaced_across_files() {
    let computer = two_files();
    let mut window = computer.open("main.X68");
    window.press_with(CTRL_SHIFT, Key::F);
    window.type_text("draw");
    window.wait_for("4 places in 2 files");
    window.click("Whole words");
    window.wait_for("3 places in 2 files");
    window.click("Replace in the project with");
    window.type_text("paint");
    window.click("Replace in files");
    window.press_with(CTRL.plus(Modifiers::ALT), Key::S);
    assert_eq!(computer.read("part.X68"), "* Draws.\npaint rts\n");
    assert_eq!(computer.read("main.X68").matches("bsr paint").count(), 2);
}

#[test]
fn errors_appear_as_they_are_typed_without_saving() {
    let (computer, mut window) = open(SUM);
    window.go_to_line(6);
    window.press(Key::End);
    window.type_text("y");
    window.wait_for("main.X68:6");
    assert!(window.has("1 error") && window.has("loopy"));
    assert_eq!(computer.read("main.X68"), SUM);
}

#[test]
fn a_symbol_leads_to_its_definition_and_uses_and_is_renamed_everywhere() {
    let computer = two_files();
    let mut window = computer.open("main.X68");
    window.go_to_line(3);
    window.press(Key::End);
    window.press(Key::F12);
    assert_eq!(window.caret_line(), "draw rts");
    window.press_with(SHIFT, Key::F12);
    assert!(window.has("draw is written in 3 places in 2 files"));
    window.press_with(CTRL, Key::B);
    assert_eq!(window.caret_line(), " bsr draw");
    window.press(Key::F2);
    window.enter("start");
    window.wait_for("there already is a symbol");
    window.settle();
    window.enter("paint");
    window.wait_for("Renamed draw to paint in 3 places");
    window.command("Save all");
    assert_eq!(computer.read("part.X68"), "* Draws.\npaint rts\n");
}

#[test]
fn hovering_explains_instructions_and_tasks_and_the_reference_is_searched() {
    let (_computer, mut window) = open(SUM);
    window.0.hover_at(window.place_of(3, 10));
    window.wait_for("2 bytes, 4 cycles");
    window.0.hover_at(window.place_of(8, 10));
    window.wait_for("ask 3");
    window.0.remove_cursor();
    window.press_with(CTRL, Key::End);
    window.press(Key::F1);
    window.type_text("ellipse");
    window.wait_for("88");
}

#[test]
fn a_picture_is_previewed_and_follows_the_disk() {
    let computer = Computer::with(&[("main.X68", SUM)]);
    let paint = |width| image::RgbImage::new(width, 2).save(computer.path("hero.bmp")).unwrap();
    paint(3);
    let mut window = computer.open("main.X68");
    window.click("hero.bmp");
    window.wait_for("3 × 2, 24 bits a pixel");
    paint(5);
    window.wait_for("5 × 2");
    computer.write("hero.bmp", "BM, but no more");
    window.wait_for("Cannot show");
}

#[test]
fn a_huge_file_and_a_huge_line_can_be_edited() {
    let (_computer, mut window) =
        open(&format!("{}* {}", "* a remark\n".repeat(100_000), "x".repeat(50_000)));
    window.press_with(CTRL, Key::End);
    window.type_text("y");
    assert!(window.has("Line 100001, column 50004"));
}

#[test]
fn a_slip_is_repaired_with_a_click_or_a_key() {
    let slips = SUM.replace("#3,d0", "#3,do").replace("bne     loop", "bne     lopo");
    let (computer, mut window) = open(&slips);
    window.click("Problems tab");
    window.click("Change to d0");
    window.wait_for("1 error");
    window.press_with(CTRL, Key::Period);
    window.wait_for("There is no fix for this line");
    window.press(Key::F4);
    window.press_with(CTRL, Key::Period);
    window.wait_for("Assembles");
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("main.X68"), SUM);
}
