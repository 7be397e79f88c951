//! A student's way through an assignment, and through the course.

use trap15_share::Bundle;
use trap15_teaching::Exercise;

use crate::window::{CTRL, Computer, SUM};

#[test]
fn a_student_reads_the_brief_sees_points_and_the_failure_and_hands_in_unsaved_work() {
    let script = r#"
        for n in 0..30 { check(`easy ${n}`, || true); }
        check_each("adds up", 4, [5, 4], |n| { run_to("add"); expect_equal(register("d2"), n); });"#;
    let computer = Computer::with(&[
        ("main.X68", SUM),
        ("checks.rhai", script),
        ("brief.md", "# Summing\n\nAdd **five** numbers."),
        ("trap15.toml", "[main]\neasy68k = 'main.X68'\n[assignment]\nhidden_points = 6\n"),
    ]);
    let mut window = computer.open("main.X68");
    window.wait_for("Add five numbers.");
    computer.write("brief.md", "# Summing\n\nAdd *six* numbers.");
    window.wait_for("Add six numbers.");

    window.wait_for("34 points");
    window.click("Run all checks");
    window.wait_for("32 of 34 points");
    window.settle();
    assert!(window.has("and 6 in hidden checks") && window.has("2 of 4"));
    let top = window.find("Run all checks").rect().bottom();
    for text in ["adds up", "expected: 4", "Debug this failure"] {
        let place = window.find(text).rect();
        assert!(place.top() > top && place.bottom() < 745.0, "{text} is at {place:?}");
    }

    window.click("Go to the program");
    window.press_with(CTRL, egui::Key::Home);
    window.type_text("* unsaved");
    window.click("Hand in…");
    window.wait_for("Path");
    window.enter("mine.zip");
    window.wait_for("It holds main.L68, main.S68, main.X68, main.html, trap15.toml.");
    let bundle = Bundle::from_zip("", &std::fs::read(computer.path("mine.zip")).unwrap()).unwrap();
    assert!(bundle.files()["main.X68"].starts_with(b"* unsaved"));
}

#[test]
fn an_assignment_opens_at_the_students_file_and_not_at_the_teachers_driver() {
    let computer = Computer::with(&[
        ("driver.X68", " ORG $1000\nstart SIMHALT\n INCLUDE 'mine.inc'\n END start\n"),
        ("mine.inc", "mine RTS\n"),
        ("trap15.toml", "[main]\neasy68k = 'driver.X68'\n[assignment]\nwith = ['driver.X68']\n"),
    ]);
    let mut window = computer.open("driver.X68");
    window.type_text("* first\n");
    window.press_with(CTRL, egui::Key::S);
    window.settle();
    assert!(std::fs::read(computer.path("mine.inc")).unwrap().starts_with(b"* first"));
}

#[test]
fn the_course_begins_on_the_start_page_and_each_exercise_leads_to_the_next() {
    let (computer, exercises) = (Computer::with(&[]), Exercise::all());
    let mut window = computer.start();
    window.find(exercises[0].title()).click_accesskit();
    window.wait_for("10 points");
    window.click("Run all checks");
    window.wait_for("0 of 10 points");
    window.find(&format!("Next: {}", exercises[1].title())).click_accesskit();
    window.wait_for("widens a signed byte");
    assert!(computer.home().join("projects/course/02-sizes/sizes.X68").exists());
}
