//! What is typed stays as it was typed, and labels reach the first column.

use egui::Key;

use crate::window::{CTRL, Window, open};

/// Presses a key for each character, with Tab for `\t` and Enter for `\n`.
fn type_keys(window: &mut Window, keys: &str) {
    for part in keys.split_inclusive(['\t', '\n']) {
        window.type_text(part.trim_end_matches(['\t', '\n']));
        match part.chars().next_back() {
            Some('\t') => window.press(Key::Tab),
            Some('\n') => window.press(Key::Enter),
            _ => {}
        }
    }
}

const START: &str = "twice MACRO\n \\1\n \\1\n ENDM\n ORG $1000\nloop2 NOP\n END loop2\n";

/// A window whose caret is on a new, indented line of [`START`].
fn on_new_line() -> (crate::window::Computer, Window) {
    let (computer, mut window) = open(START);
    window.go_to_line(6);
    window.press(Key::End);
    window.press(Key::Enter);
    (computer, window)
}

#[test]
fn tab_and_enter_leave_a_word_alone_while_suggestions_are_shown() {
    let (computer, mut window) = on_new_line();
    type_keys(&mut window, "BNE loop");
    assert!(window.has("Press Down to choose"));
    type_keys(&mut window, "\tback\nBRA loop\nloop\tNOP\n");
    window.press_with(CTRL, Key::S);
    let text = computer.read("main.X68");
    assert!(text.contains("\n BNE loop   back\n BRA loop\nloop   NOP\n"), "{text}");
}

#[test]
fn a_suggestion_is_taken_once_it_has_been_chosen_or_asked_for() {
    let (_computer, mut window) = on_new_line();
    window.type_text("BRA lo");
    window.press(Key::ArrowDown);
    window.press(Key::Tab);
    assert_eq!(window.caret_line(), " BRA loop2");
    type_keys(&mut window, "\nBSR ");
    window.press_with(CTRL, Key::Space);
    type_keys(&mut window, "l\n");
    assert_eq!(window.caret_line(), " BSR loop2");
}

#[test]
fn only_what_must_be_a_label_moves_to_the_first_column() {
    let (computer, mut window) = on_new_line();
    let moved = ["a: NOP", "b RTS", ".c", "list DC.W 1", "d twice NOP", "e EQU 1"];
    let kept = ["RTSS", "MOEV D0,D1", "BNEE end", "twice NOP", "BRA add ", "NOP ; so:"];
    for line in moved.iter().chain(&kept) {
        type_keys(&mut window, &format!("{line}\n"));
    }
    window.press_with(CTRL, Key::S);
    let (text, expected) =
        (computer.read("main.X68"), format!("\n{}\n {}\n", moved.join("\n"), kept.join("\n ")));
    assert!(text.contains(&expected), "{text}");
}

#[test]
fn the_tutorials_program_assembles_however_its_gaps_are_typed() {
    let (_, rest) = include_str!("../../docs/tutorial.md").split_once("```asm total.X68").unwrap();
    let program = rest[..rest.find("```").unwrap()].lines().skip(1);
    let gaps = regex::Regex::new("  +").unwrap();
    let as_printed = |line: &str| line.to_owned();
    let with_tabs = |line: &str| gaps.replace_all(line, "\t").into_owned();
    let unindented = |line: &str| with_tabs(line.trim_start());
    for style in [&as_printed as &dyn Fn(&str) -> String, &with_tabs, &unindented] {
        let (computer, mut window) = open("");
        window.press(Key::Tab);
        program.clone().for_each(|line| type_keys(&mut window, &(style(line) + "\n")));
        window.press_with(CTRL, Key::S);
        let typed = computer.read("main.X68");
        let words = program.clone().flat_map(str::split_whitespace);
        assert!(typed.split_whitespace().eq(words), "{typed}");
        window.press(Key::F9);
        window.wait_for(&format!("D1 = {:08X}", 600));
    }
}
