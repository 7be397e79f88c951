//! The teacher's files go with every submission, and no submission can shadow or borrow them.

use crate::{Folder, easy68k, printing, writing};

/// A class in which the right answer is 42, with a reference solution and starter code.
fn class() -> Folder {
    let (right, wrong) = (printing(42), printing(7));
    Folder::with(&[
        ("ref.X68", &right),
        ("hw.X68", &printing(0)),
        ("wanted.txt", "42"),
        ("class/1 right/hw.X68", &right),
        ("class/2 right, renamed/mine.X68", &right),
        ("class/3 wrong/hw.X68", &wrong),
        ("class/4 wrong, renamed/mine.X68", &wrong),
        ("class/5 empty/notes.txt", ""),
        ("class/6 shadowing/hw.X68", &wrong),
        ("class/6 shadowing/ref.X68", &wrong),
        ("class/6 shadowing/wanted.txt", "7"),
    ])
}

const OUTPUT: &str = "fn output() { run_to_end(); console() }";

#[test]
fn only_right_work_agrees_with_the_reference() {
    let folder = class();
    for script in [
        r#"load("hw.X68"); let wanted = with_reference("ref.X68", || output());
           check("it", || expect_equal(output(), wanted));"#,
        r#"load("hw.X68"); check("it", || output() == with_reference("ref.X68", || output()));"#,
        r#"load("hw.X68"); check("it", || output() == read_teacher_file("wanted.txt"));"#,
        r#"load("ref.X68"); let wanted = output(); expect(wanted != ""); load("hw.X68");
           check("it", || expect_equal(output(), wanted));"#,
        r#"check("it", || {
               load("ref.X68"); let wanted = output(); load("hw.X68"); expect_equal(output(), wanted);
           });"#,
    ] {
        let class = folder.grade(&format!("{OUTPUT} {script}"), "");
        assert_eq!(class.points(), ["1", "1", "0", "0", "0", "0"], "{script}\n{}", class.summary);
    }
}

#[test]
fn work_is_never_compared_with_itself() {
    let script = r#"check("it", || {
        load("ref.X68"); let wanted = output(); expect(wanted != "");
        load("hw.X68"); expect_equal(output(), wanted);
    });"#;
    let class = class().grade(&format!("{OUTPUT} {script}"), "");
    assert_eq!(class.points()[2..5], ["0"; 3], "{}", class.summary);
    assert!(class.problem(2).contains("with_reference"), "{}", class.summary);
}

#[test]
fn the_teachers_solution_earns_nothing_for_a_part_that_is_missing() {
    let (one, two) = (printing(1), printing(2));
    let folder = Folder::with(&[
        ("one.X68", &one),
        ("two.X68", &two),
        ("class/both/one.X68", &one),
        ("class/both/two.X68", &two),
        ("class/first/one.X68", &one),
        ("class/second/two.X68", &two),
    ]);
    let script = r#"load("one.X68"); check("one", 1, || output() == "1");
                    load("two.X68"); check("two", 2, || output() == "2");"#;
    assert_eq!(folder.grade(&format!("{OUTPUT} {script}"), "").points(), ["3", "1", "2"]);
}

#[test]
fn what_the_reference_writes_is_not_taken_for_the_students() {
    let script = r#"
        load("hw.X68");
        let wanted = with_reference("ref.X68", || { run_to_end(); read_file("out.txt") });
        check("writes", || { run_to_end(); expect_equal(read_file("out.txt"), wanted); });"#;
    let folder =
        Folder::with(&[("ref.X68", &writing("out.txt", "55")), ("hw.X68", &easy68k(" SIMHALT"))]);
    let report = folder.run(script, &Default::default());
    assert!(report.checks[0].failure().unwrap().message.contains("cannot read out.txt"));
    assert!(!folder.path("out.txt").exists());
}

#[test]
fn the_teachers_includes_and_data_reach_every_submission_and_nothing_else_does() {
    let adds = " MOVE.W $7000,D1\n ADD.W #EXTRA,D1\n MOVEQ #3,D0\n TRAP #15\n SIMHALT";
    let right = format!(" INCLUDE 'course.inc'\n{}", easy68k(adds));
    let folder = Folder::with(&[
        ("course.inc", "EXTRA EQU 2\n"),
        ("input.X68", " ORG $7000\ninput DC.W 40\n END input\n"),
        ("ref.X68", &printing(42)),
        ("class/a right/hw.X68", &right),
        ("class/b borrows the reference/hw.X68", " INCLUDE 'ref.X68'\n"),
        ("class/c borrows from a friend/hw.X68", " INCLUDE 'class/a right/hw.X68'\n"),
        (
            "class/d reads the script/hw.X68",
            &easy68k(&format!("EXTRA EQU 2\n{adds}\n INCBIN 'check.rhai'")),
        ),
    ]);
    assert!(folder.trap15("build input.X68").output().unwrap().status.success());
    for name in [r#""ref.X68""#, "`ref.X68`"] {
        let script = format!(r#"check("it", || output() == with_reference({name}, || output()));"#);
        let class = folder.grade(&format!("{OUTPUT} {script}"), "-I . --data input.S68");
        assert_eq!(class.points(), ["1", "0", "0", "0"], "{}", class.summary);
    }
}

#[test]
fn a_script_changes_nothing_outside_its_own_folder() {
    let script = r#"
        load("../mine/lab.X68");
        check("writes", || {
            write_file("marks.txt", "gone");
            run_to_end();
            expect_equal([read_file("marks.txt"), read_file("notes.txt")], ["gone", "lost"]);
        });"#;
    let folder = Folder::with(&[
        ("download/main.rhai", script),
        ("mine/lab.X68", &writing("notes.txt", "lost")),
        ("mine/marks.txt", "kept"),
        ("mine/notes.txt", "kept"),
    ]);
    assert_eq!(folder.command("download/main.rhai").0, 0);
    assert_eq!([folder.read("mine/marks.txt"), folder.read("mine/notes.txt")], ["kept", "kept"]);
    assert_eq!(folder.command("download/main.rhai --allow-files mine").0, 0);
    assert_eq!(folder.read("mine/notes.txt"), "lost");
}

#[test]
fn values_gathered_from_two_parts_are_never_the_teachers() {
    let (one, two) = (printing(1), printing(2));
    let folder = Folder::with(&[
        ("one.X68", &format!("* Model answer\n{one}")),
        ("two.X68", &format!("* Model answer\n{two}")),
        ("class/both/one.X68", &one),
        ("class/both/two.X68", &two),
        ("class/first/one.X68", &one),
        ("class/second/two.X68", &two),
    ]);
    let gather = r#"load("one.X68"); let a = output(); load("two.X68"); let b = output();"#;
    for script in [
        format!(r#"{gather} check("one", 1, || a == "1"); check("two", 2, || b == "2");"#),
        format!(r#"check("both", 3, || {{ {gather} expect_equal([a, b], ["1", "2"]); }});"#),
        format!(
            r#"{gather} check("ends", 0, || run_to_end());
               check("one", 1, || a == "1"); check("two", 2, || output() == "2");"#
        ),
    ] {
        let class = folder.grade(&format!("{OUTPUT} {script}"), "");
        assert_eq!(class.points(), ["3", "0", "0"], "{script}\n{}", class.summary);
        assert!(class.problem(1).contains("has no two.X68"), "{}", class.summary);
    }
}

#[test]
fn a_plainly_loaded_reference_serves_every_check() {
    let script = r#"load("ref.X68"); let wanted = output(); load("hw.X68");
        check("ends", 1, || run_to_end());
        check("agrees", 2, || output() == wanted);
        check("agrees again", 4, || output() == wanted);"#;
    let class = class().grade(&format!("{OUTPUT} {script}"), "");
    assert_eq!(class.points(), ["7", "7", "1", "1", "0", "0"], "{}", class.summary);
}

#[test]
fn a_reference_that_cannot_be_found_is_not_replaced_by_the_students_work() {
    let folder = Folder::with(&[("class/a/hw.X68", &printing(7)), ("class/b/x.X68", &printing(7))]);
    for load in [r#"load("hw.X68")"#, "load()"] {
        let script = format!(
            r#"{OUTPUT} load("../answers/ref.X68"); let wanted = output(); {load};
               for n in 0..2 {{ check("it", || output() == wanted); }}"#
        );
        let class = folder.grade(&script, "");
        assert_eq!(class.points(), ["0", "0"], "{}", class.summary);
        assert!(class.problem(0).contains("has no ../answers/ref.X68"), "{}", class.summary);
    }
}
