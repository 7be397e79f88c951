//! Which program a file belongs to, and what a project may read and write.

use std::fs;

use egui::Key;

use crate::window::{CTRL, Computer, SUM, open};

#[test]
fn a_source_outside_the_main_program_is_checked_as_its_own() {
    let broken = SUM.replace("subq.w", "subx.q");
    let computer = Computer::with(&[("one.X68", SUM), ("two.X68", &broken), ("defs.i", " oops\n")]);
    let mut window = computer.open("one.X68");
    window.click("two.X68");
    assert!(!window.has("Assembles"));
    window.wait_for("1 error, outside the main program");
    window.press(Key::F4);
    assert!(window.caret_line().contains("subx.q"));
    computer.write("two.X68", SUM);
    window.wait_for("Assembles, outside the main program");
    window.click("defs.i");
    window.wait_for("Not in any program");
    window.click("one.X68 tab");
    assert!(window.has("Assembles") && !window.has("outside the main program"));
}

#[test]
fn an_include_opens_and_is_checked_with_the_program_that_includes_it() {
    let game = SUM.replace("        END", " INCLUDE 'part.X68'\n END");
    let computer =
        Computer::with(&[("lab.X68", SUM), ("game.X68", &game), ("part.X68", " bra loop\n")]);
    let mut window = computer.open("part.X68");
    assert!(window.has("game.X68 tab") && window.has("Text of part.X68"));
    drop(window);
    window = computer.open("lab.X68");
    window.click("part.X68");
    window.wait_for("Assembles, outside the main program");
}

#[test]
fn a_binary_include_from_outside_the_project_needs_a_yes() {
    let source = SUM.replace("        END", " INCBIN '../home/logo.bin'\n END");
    let computer = Computer::with(&[("main.X68", &source)]);
    fs::write(computer.home().join("logo.bin"), "logo").unwrap();
    let mut window = computer.open("main.X68");
    window.click("Don't allow");
    assert!(window.has("1 error") && !window.has("asks for the bytes of"));
    drop(window);
    window = computer.open("main.X68");
    window.click("Allow its folder");
    window.wait_for("Assembles");
    drop(window);
    window = computer.open("main.X68");
    assert!(window.has("Assembles"));
    window.press_with(CTRL, Key::Comma);
    window.click(&format!("Remove {}", computer.home().display()));
    window.click("Done");
    window.wait_for("asks for the bytes of");
    assert_eq!(fs::read_dir(computer.path("")).unwrap().count(), 1);
}

#[test]
fn nothing_is_exported_over_a_source() {
    let (computer, mut window) = open(SUM);
    computer.write("other.X68", "* other\n");
    window.press_with(CTRL, Key::E);
    window.click("Motorola S-records");
    window.enter("other.X68");
    window.wait_for("so it was left alone");
    window.press(Key::F7);
    window.wait_for("Paused at");
    window.command("Save the machine's state");
    window.enter("other.X68");
    window.wait_for("so it was left alone");
    assert_eq!(computer.read("other.X68"), "* other\n");
}

#[test]
#[cfg(unix)]
fn nothing_is_exported_through_a_link_that_leaves_the_project() {
    let (computer, mut window) = open(SUM);
    let elsewhere = computer.home().join("notes");
    fs::write(&elsewhere, "mine").unwrap();
    std::os::unix::fs::symlink(&elsewhere, computer.path("main.S68")).unwrap();
    window.press_with(CTRL, Key::E);
    window.click("Motorola S-records");
    window.press(Key::Enter);
    window.wait_for("leads out of the project");
    assert_eq!(fs::read_to_string(elsewhere).unwrap(), "mine");
}

#[test]
fn an_exported_disk_lists_what_it_holds() {
    let computer = Computer::with(&[("game.a", "* = $1000\nstart jmp start\n")]);
    let mut window = computer.open("game.a");
    window.press_with(CTRL, Key::E);
    window.click("1541 disk");
    window.press(Key::Enter);
    window.wait_for("It holds");
    assert!(computer.path("game.d64").exists());
}

#[test]
fn a_linked_program_is_checked_stepped_and_reloaded_in_every_module() {
    let main = " section code,code\n xref draw\nmain: jsr draw\n bra main\n";
    let draw = " section code,code\n xdef draw\ndraw: moveq #1,d2\n jsr plot\n rts\n";
    let plot = " section chips,code\n xdef plot\nplot: move.w d2,$dff180\n rts\n";
    let computer = Computer::with(&[("main.s", main), ("draw.s", draw), ("lib/plot.s", plot)]);
    let mut window = computer.open("draw.s");
    assert!(window.has("main.s tab") && window.has("Text of draw.s"));
    window.go_to_line(5);
    window.type_text("?");
    window.wait_for(" error");
    window.press(Key::Backspace);
    window.wait_for("Assembles");
    assert!(!window.has("outside the main program"));

    window.go_to_line(3);
    window.press(Key::F5);
    window.press(Key::F9);
    window.wait_for("Breakpoint at draw.s:3");
    for place in ["draw.s:4", "plot.s:3", "plot.s:4", "draw.s:5", "main.s:4"] {
        window.press(Key::F7);
        window.wait_for(&format!("Paused at {place}"));
    }
    computer.write("lib/plot.s", plot.replace("move.w d2,$dff180", "illegal"));
    window.press(Key::F9);
    window.wait_until("the new module", |window| {
        window.press(Key::F9);
        window.has("Illegal instruction")
    });
}
