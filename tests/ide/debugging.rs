//! Running, breaking, stepping, going back and reloading.

use egui::{Key, PointerButton};

use crate::window::{CTRL, Computer, SHIFT, SUM, Window, open};

fn press_and_wait(window: &mut Window, key: Key, text: &str) {
    window.press(key);
    window.wait_for(text);
}

#[test]
fn a_program_runs_breaks_and_steps_both_ways() {
    let (_computer, mut window) = open(SUM);
    window.click_at(window.margin_of(4), PointerButton::Primary);
    press_and_wait(&mut window, Key::F9, "Breakpoint at main.X68:4");
    press_and_wait(&mut window, Key::F7, "Paused at main.X68:10");
    window.press_with(CTRL, Key::F8);
    window.wait_for("Paused at main.X68:5");
    window.press_with(SHIFT, Key::F7);
    window.wait_for("In the past, at main.X68:12");
    window.press_with(SHIFT, Key::F9);
    window.wait_for("In the past, at main.X68:4");
    window.click_at(window.margin_of(4), PointerButton::Primary);
    window.go_to_line(7);
    window.press_with(CTRL, Key::F9);
    window.wait_for("Paused at main.X68:7");
    press_and_wait(&mut window, Key::F8, "Paused at main.X68:8");
    press_and_wait(&mut window, Key::F9, "Finished");
    window.click("Console tab");
    assert!(window.texts().contains(&"15".to_owned()));
}

#[test]
fn auto_trace_steps_by_itself() {
    let (_computer, mut window) = open(SUM);
    window.go_to_line(4);
    window.press(Key::F5);
    press_and_wait(&mut window, Key::F10, "Breakpoint at main.X68:4");
}

#[test]
fn a_breakpoint_follows_its_line_and_takes_a_condition() {
    let (_computer, mut window) = open(SUM);
    window.click_at(window.margin_of(11), PointerButton::Secondary);
    window.click("d0.w == 5");
    window.enter("d2 == 3");
    window.go_to_line(2);
    window.press(Key::Enter);
    window.press(Key::Enter);
    press_and_wait(&mut window, Key::F9, "Breakpoint at main.X68:13");
    window.wait_until("the operands' values", |window| {
        window.note() == "Line 13: d1.w = 12,  total.w = 9"
    });
    window.0.hover_at(window.place_of(13, 17));
    window.wait_for("d1 = 12");
    window.0.hover_at(window.place_of(13, 22));
    window.wait_for("total = 9");
}

#[test]
fn a_logging_breakpoint_prints_and_goes_on() {
    let (_computer, mut window) = open(SUM);
    window.go_to_line(7);
    window.press_with(SHIFT, Key::F5);
    window.click("x is {d0.w}");
    window.enter("the sum is {d1}");
    press_and_wait(&mut window, Key::F9, "Finished");
    window.click("Messages tab");
    window.wait_for("the sum is 15");
}

#[test]
fn a_breakpoint_in_an_include_opens_it_and_running_from_there_builds_the_main_file() {
    let main = " ORG $1000\nstart bsr part\n SIMHALT\n INCLUDE 'part.X68'\n END start\n";
    let computer =
        Computer::with(&[("main.X68", main), ("part.X68", "* A part\npart nop\n rts\n")]);
    let mut window = computer.open("main.X68");
    window.click("part.X68");
    window.press(Key::F5);
    press_and_wait(&mut window, Key::F9, "Breakpoint at part.X68:2");
    window.press_with(CTRL, Key::W);
    assert!(!window.has("Text of part.X68"));
    press_and_wait(&mut window, Key::F7, "Text of part.X68");
}

#[test]
fn another_program_in_the_folder_is_run_after_a_question() {
    let computer = Computer::with(&[("one.X68", SUM), ("two.X68", &SUM.replace("#5", "#6"))]);
    let mut window = computer.open("one.X68");
    window.click("two.X68");
    press_and_wait(&mut window, Key::F9, "Which program?");
    press_and_wait(&mut window, Key::Enter, "Finished");
    window.click("Console tab");
    assert!(window.texts().contains(&"21".to_owned()));
}

/// Prints a letter ten times a second.
const TICKER: &str = " ORG $1000
start move.b #'a',d1
 moveq #6,d0
 trap #15
 moveq #10,d1
 moveq #23,d0
 trap #15
 bra start
 END start
";

#[test]
fn a_change_on_disk_reaches_the_running_program_and_the_status_bar_says_how() {
    let (computer, mut window) = open(TICKER);
    window.press(Key::F9);
    window.wait_for("Running");
    window.click("Console tab");
    window.wait_for("aa");
    computer.write("main.X68", TICKER.replace("'a'", "'b'"));
    window.wait_for("Patched 1 byte");
    window.wait_for("abb");
    computer.write("main.X68", TICKER.replace("#'a'", "#nothing"));
    window.wait_for("the old program keeps running");
    window.wait_for("1 error");
    assert!(window.has("Running"));
    computer.write("main.X68", TICKER.replace("'a',d1", "'c',d1\n nop"));
    window.wait_for("replayed");
    window.wait_for("ccc");
    assert!(!window.has("abb"));
}

#[test]
fn saving_in_the_editor_patches_the_running_program() {
    let (_computer, mut window) = open(TICKER);
    press_and_wait(&mut window, Key::F9, "Running");
    window.go_to_line(5);
    window.press(Key::End);
    (0..3).for_each(|_| window.press(Key::ArrowLeft));
    window.press(Key::Backspace);
    window.type_text("2");
    assert!(window.has("Save to bring the change"));
    window.press_with(CTRL, Key::S);
    window.wait_for("Patched 1 byte");
}

#[test]
fn a_syntax_error_is_shown_at_its_line_and_nothing_starts() {
    let (_computer, mut window) = open(&SUM.replace("subq.w  #1,d2", "subq.w  #1,d2,d3"));
    press_and_wait(&mut window, Key::F9, "Not started: 1 error. main.X68:5");
    assert!(window.has("Line 5,") && window.has("Not running"));
    assert!(window.note().starts_with("Line 5: "));
    window.press(Key::End);
    (0..3).for_each(|_| window.press(Key::Backspace));
    window.wait_for("Assembles");
    press_and_wait(&mut window, Key::F9, "Finished");
}

#[test]
fn a_missing_asset_is_reported_at_its_line_until_it_arrives() {
    let (computer, mut window) =
        open(" ORG $1000\nstart SIMHALT\n INCBIN 'Hero.bmp'\n END start\n");
    assert!(
        window.texts().iter().any(|text| text.contains("Hero.bmp") && text.ends_with("main.X68:3"))
    );
    computer.write("hero.BMP", "BM");
    window.wait_for("Assembles");
}

#[test]
fn an_address_error_is_explained_at_its_line() {
    let (_computer, mut window) =
        open(" ORG $1000\nstart lea $2001,a0\n move.w (a0),d0\n SIMHALT\n END start\n");
    press_and_wait(&mut window, Key::F9, "Address error at line 3");
    assert!(window.has("Fault at main.X68:3"));
    window.press_with(SHIFT, Key::F7);
    window.wait_until("the explanation to go", |window| !window.has("Address error at line"));
}

#[test]
fn an_endless_loop_leaves_the_editor_working_and_can_be_paused() {
    let (_computer, mut window) = open(" ORG $1000\nstart nop\nspin bra spin\n END start\n");
    press_and_wait(&mut window, Key::F9, "Running");
    window.go_to_line(4);
    window.press(Key::End);
    window.type_text(" ; typed");
    assert_eq!(window.caret_line(), " END start ; typed");
    press_and_wait(&mut window, Key::F6, "Paused at main.X68:3");
}

#[test]
fn a_source_that_never_finishes_assembling_does_not_hold_up_typing() {
    let computer = Computer::with(&[("main.a", "* = $801\n rts\n")]);
    let mut window = computer.open("main.a");
    window.send([egui::Event::Paste("!do while 1 {\n}\n".into())]);
    window.type_text("; typed ");
    assert_eq!(window.caret_line(), "; typed * = $801");
    window.wait_for("1 error");
}

#[test]
fn a_refused_file_is_allowed_from_the_strip_and_not_by_the_project() {
    let source = " ORG $1000
start lea name,a1
 moveq #52,d0
 trap #15
 SIMHALT
name dc.b '..\\outside.txt',0
 END start
";
    let (computer, mut window) = open(source);
    press_and_wait(&mut window, Key::F9, "Let this project read and write");
    window.press(Key::Enter);
    assert!(!computer.path("../outside.txt").exists());
    window.click("Allow and restart");
    window.wait_until("the file", |_| computer.path("../outside.txt").exists());
    drop(window);
    assert_eq!(
        std::fs::read_dir(computer.path("")).unwrap().count(),
        1,
        "nothing is kept in the project"
    );
}

#[test]
fn a_state_is_saved_and_loaded() {
    let (computer, mut window) = open(SUM);
    press_and_wait(&mut window, Key::F7, "Paused at main.X68:2");
    press_and_wait(&mut window, Key::F7, "Paused at main.X68:3");
    window.command("Save the machine's state");
    press_and_wait(&mut window, Key::Enter, "Saved ");
    press_and_wait(&mut window, Key::F9, "Finished");
    window.command("Load a saved state");
    window.enter(&computer.path("main.t15state").to_string_lossy());
    window.wait_for("Paused at main.X68:3");
}

#[test]
fn a_disk_is_inserted_and_ejected_while_an_amiga_runs() {
    let files = [("main.s", "start bra.s start\n"), ("trap15.toml", "target = \"amiga\"\n")];
    let computer = Computer::with(&files);
    computer.write("two.adf", vec![0; 901_120]);
    let mut window = computer.open("main.s");
    press_and_wait(&mut window, Key::F7, "Paused at");
    for (image, outcome) in [("main.s", "cannot use"), ("two.adf", "Inserted two.adf")] {
        window.command("Change a disk");
        window.click("Insert in DF0");
        window.enter(image);
        window.wait_for(outcome);
    }
    window.command("Change a disk");
    window.click("Eject DF0");
    window.wait_for("Ejected the disk");
    window.command("Change a disk");
    window.wait_for("Empty");
}

#[test]
fn every_machine_can_be_stepped_and_every_pane_opened() {
    let amiga = " section main,code\nstart nop\n bra start\n";
    let computer = Computer::with(&[
        ("a.X68", SUM),
        ("b.s", amiga),
        ("c.a", "* = $1000\nstart nop\n jmp start\n"),
    ]);
    for name in ["a.X68", "b.s", "c.a"] {
        let mut window = computer.open(name);
        press_and_wait(&mut window, Key::F7, &format!("Paused at {name}:2"));
        window.click("Panes");
        let panes: Vec<_> =
            window.texts().into_iter().filter(|text| text.starts_with("Show ")).collect();
        assert!(panes.len() >= 18, "{panes:?}");
        window.press(Key::Escape);
        for pane in panes.iter().filter(|_| name == "c.a") {
            window.command(pane);
            assert!(window.has(&format!("{} tab", &pane["Show ".len()..])), "{pane}");
        }
    }
}

#[test]
fn a_program_continues_after_a_save_that_ended_its_last_line() {
    let (computer, mut window) = open(&format!("{SUM}*~Tab size~4~\n"));
    window.press_with(CTRL, Key::End);
    window.type_text("* la");
    window.press_with(CTRL, Key::S);
    window.type_text("st");
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("main.X68"), format!("{SUM}* last\n*~Tab size~4~\n"));
    window.press(Key::F7);
    window.wait_for("Paused at");
    assert!(window.has("Continue the program"));
}

#[test]
fn a_program_continues_while_a_file_that_it_includes_as_bytes_is_open() {
    let main = "start SIMHALT\n incbin 'level.txt'\n end start\n";
    let computer = Computer::with(&[("main.X68", main), ("level.txt", "#..#")]);
    let mut window = computer.open("main.X68");
    window.click("level.txt");
    window.wait_for("Text of level.txt");
    window.press(Key::F7);
    window.wait_for("Paused at");
    assert!(window.has("Continue the program"));
}

#[test]
fn edits_that_were_undone_stay_out_of_a_reload() {
    let main = "start moveq #one+two,d1\n moveq #3,d0\n trap #15\n SIMHALT\n\
                \x20include 'part.X68'\n end start\n";
    let main = format!("one equ 1\n{main}");
    let computer = Computer::with(&[("main.X68", &main), ("part.X68", "two equ 20\n")]);
    let mut window = computer.open("main.X68");
    window.press(Key::End);
    window.type_text("1");
    window.press(Key::F9);
    window.wait_for("Finished");
    window.click("Console tab");
    window.wait_until("31", |window| window.texts().contains(&"31".into()));
    window.command("Undo");
    computer.write("part.X68", "two equ 70\n");
    window.wait_until("71", |window| window.texts().contains(&"71".into()));
}
