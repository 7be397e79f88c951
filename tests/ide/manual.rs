//! The manual inside the window.

use egui::Key;

use crate::window::{CTRL, Computer, SHIFT, SUM, open};

#[test]
fn the_tutorial_opens_from_the_start_page_and_stays_while_its_program_runs() {
    let computer = Computer::with(&[]);
    let mut window = computer.start();
    window.click("Tutorial");
    window.wait_for("Ten minutes with Trap15");
    window.press(Key::F1);
    window.enter("scores,A0");
    window.click("Open and run total.X68");
    window.wait_for("Text of total.X68");
    window.wait_for("Finished in");
    assert!(window.has("Open and run total.X68"));

    // A copy that has been changed is kept.
    let copy = computer.home().join("projects/manual/total/total.X68");
    std::fs::write(&copy, "* mine\n").unwrap();
    window.click("Open and run total.X68");
    assert!(computer.home().join("projects/manual/total-2/total.X68").exists());
    assert_eq!(std::fs::read_to_string(copy).unwrap(), "* mine\n");
}

#[test]
fn a_link_leads_to_a_heading_of_another_page_and_back() {
    let (_computer, mut window) = open(SUM);
    window.command("Tutorial");
    window.click("a few keys differ");
    let heading = window.find("Keys").rect();
    assert!((40.0..768.0).contains(&heading.top()), "{heading:?}");
    assert!(!window.has("Ten minutes with Trap15"));
    window.click("Back in the manual");
    window.wait_for("Ten minutes with Trap15");
    window.press_with(SHIFT, Key::F1);
    assert!(!window.has("Search the manual"));
}

#[test]
fn f1_explains_an_instruction_and_a_script_function() {
    let computer = Computer::with(&[("main.X68", SUM), ("main.rhai", "expect_picture(\"a.png\")")]);
    let mut window = computer.open("main.X68");
    window.go_to_line(5);
    window.press(Key::F1);
    window.wait_for("SUBQ: ");
    window.click("main.rhai");
    window.press_with(CTRL, Key::Home);
    window.press(Key::F1);
    window.wait_for("Compare with a reference");
}

#[test]
fn an_instructions_example_opens_before_its_first_instruction() {
    let (_computer, mut window) = open(SUM);
    window.go_to_line(5);
    window.press(Key::F1);
    window.wait_for("Step through subq.X68");
    window.find("Step through subq.X68").click_accesskit();
    window.wait_for("Paused at subq.X68:3");
}

#[test]
fn a_layout_with_the_reference_pane_opens_without_it() {
    let (computer, window) = open(SUM);
    drop(window);
    let stored = std::fs::read_dir(computer.home().join("data/projects")).unwrap();
    let stored = stored.map(|entry| entry.unwrap().path()).next().unwrap();
    let layout = std::fs::read_to_string(&stored).unwrap();
    std::fs::write(&stored, layout.replace("\"Outline\"", "\"Reference\"")).unwrap();
    let window = computer.open("main.X68");
    assert!(window.has("Files tab") && !window.has("Outline tab") && !window.has("Reference tab"));
    assert!(!window.has("Editor tab"));
}
