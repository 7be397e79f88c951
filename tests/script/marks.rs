//! Wrong work gets no marks, and right work loses none.

use crate::{Folder, easy68k, printing, writing};

const PRINTS: &str = r#"check("prints", || { run_to_end(); expect_equal(console(), "42"); });"#;

#[test]
fn the_echo_of_typing_is_in_the_transcript_alone() {
    let reads = " MOVEQ #4,D0\n TRAP #15\n MOVEQ #5,D0\n TRAP #15\n SIMHALT";
    Folder::with(&[("main.X68", &easy68k(reads))]).passes(
        r#"check("mute", || {
            type_text("17\ny");
            run_to_end();
            expect_equal([console(), transcript()], ["", "17\ny"]);
        });"#,
    );
}

#[test]
fn only_a_return_with_the_stack_in_balance_is_a_return() {
    let routines = " SIMHALT
plain RTS
jumps MOVE.L (SP)+,A0\n JMP (A0)
takes_long MOVE.L (SP)+,A0\n ADDQ.L #4,SP\n JMP (A0)
leaves_word MOVE.L (SP)+,A0\n CLR.W -(SP)\n JMP (A0)
restarts LEA $1000000,SP\n BRA start";
    let folder = Folder::with(&[("main.X68", &easy68k(routines))]);
    folder.passes(
        r#"check("right", || {
            call_routine("plain");
            call_routine("jumps");
            push_long(1);
            call_routine("takes_long");
            push_word(1);
            call_routine("plain");
            expect_equal([register("pc"), register("sp")], [symbol("start"), 0xFFFFFE]);
        });"#,
    );
    folder.fails(r#"call_routine("takes_long")"#, "4 bytes too many off the stack");
    folder.fails(r#"push_word(1); call_routine("takes_long")"#, "2 bytes too many off the stack");
    folder.fails(r#"call_routine("leaves_word")"#, "left 2 bytes on the stack");
    folder.fails(r#"call_routine("restarts")"#, "ended before it returned from restarts");

    let c64 = "*=$c000\nstart jmp start\nrestarts pla\n pla\n jmp start\n";
    let call = r#"limit(#{ frames: 2 }); call_routine("restarts")"#;
    Folder::with(&[("main.a", c64)]).fails(call, "before the program returned");
}

#[test]
fn a_wrong_result_blames_the_routine_and_shows_only_the_wrong_registers() {
    let folder = Folder::with(&[("main.X68", &easy68k(" SIMHALT\nadd ADD.L D1,D2\n RTS"))]);
    let body = r#"expect_equal(call_routine("add", #{ d1: 1, d2: 2 }), #{ d0: 7, d1: 1, d2: 4 })"#;
    let failure = folder.fails(body, "not as expected in d0, d2");
    assert_eq!(failure.comparison, Some(("d0: 7, d2: 4".into(), "d0: 0, d2: 3".into())));
    assert_eq!(failure.guest_line.unwrap().1, "add ADD.L D1,D2");
}

#[test]
fn a_missing_label_is_not_read_as_a_flag_or_a_register() {
    let m68000 = Folder::with(&[("main.X68", &easy68k(" SIMHALT\nv DC.W 5"))]);
    for body in [r#"word("n")"#, r#"set_word("X+2", 1)"#, r#"run_until("[z].w == 0")"#] {
        m68000.fails(body, "has no label");
    }
    m68000.passes(r#"check("it", || expect_equal([word("v"), evaluate("z")], [5, 0]));"#);
    let c64 = Folder::with(&[("main.a", "*=$c000\nstart jmp start\ntable !byte 7, 8\n")]);
    for body in [r#"byte("x")"#, r#"symbol("y")"#, r#"evaluate("[a]")"#] {
        c64.fails(body, "has no label");
    }
    c64.passes(r#"check("it", || { set_register("x", 1); byte("table+x") == 8 });"#);
}

#[test]
fn a_slip_in_the_script_passes_nothing() {
    let folder = Folder::with(&[("main.X68", &easy68k(" SIMHALT\nnothing RTS"))]);
    folder.fails("1 == 2", "last line is false");
    folder.fails("|| fail(\"never called\")", "does not call");
    for slip in [
        r#"expect_equal(call_routine("nothing"), #{ dl: 4 })"#,
        r#"expect_equal(call_routine("nothing").dl, 4)"#,
        r#"let after = call_routine("nothing"); expect_equal(after.D1, after.D2)"#,
        r#"expect(call_routine("nothing").dl != 5)"#,
        r#"find_colour(0)["cuont"] != 0"#,
        r#"expect_equal(console(), 42)"#,
    ] {
        let script = format!(r#"check("a", || {{ {slip} }}); check_fails("b", || {{ {slip} }});"#);
        let report = folder.run(&script, &Default::default());
        assert_eq!(report.failures().count(), 2, "{slip}");
    }
    for points in ["0.0 / 0.0", "1.0 / 0.0", "-1", "\"2\""] {
        let report = folder.run(&format!("check(\"it\", {points}, || {{}});"), &Default::default());
        assert!(report.checks.is_empty() && report.error.is_some(), "{points}");
    }
}

#[test]
fn a_file_that_was_handed_in_is_not_the_programs_output() {
    let script = r#"
        check("has notes", || expect_equal(read_file("out.txt"), "55"));
        check("writes", 2, || { run_to_end(); expect_equal(read_file("out.txt"), "55"); });
        check("reads on", 4, || {
            expect_contains(read_file("a.X68"), "SIMHALT");
            expect_equal(read_submitted_file("out.txt"), "55");
        });"#;
    let folder = Folder::with(&[
        ("class/lazy/a.X68", &easy68k(" SIMHALT")),
        ("class/lazy/out.txt", "55"),
        ("class/right/a.X68", &writing("OUT.TXT", "55")),
        ("class/right/out.txt", "55"),
    ]);
    let class = folder.grade(script, "");
    assert_eq!(class.points(), ["5", "7"]);
    assert!(class.problem(0).contains("out.txt came with the submission"), "{}", class.summary);
}

#[test]
fn the_disk_limit_is_on_what_all_checks_leave() {
    let script = r#"
        for n in 0..9 { check("rewrites", || run_to_end()); }
        for n in 0..9 { check("adds", 10, || { load(); set_byte("name", 'b'.to_int() + n); run_to_end(); }); }"#;
    let folder = Folder::with(&[("class/a.X68", &writing("a.dat", "0123456789"))]);
    assert_eq!(folder.grade(script, "--max-disk 35").points(), ["29"]);
}

#[test]
fn every_attempt_to_leave_the_submission_fails_its_check() {
    let folder = Folder::with(&[("class/a.X68", &writing("../b.dat", "x"))]);
    let script = r#"for n in 0..3 { check("runs", || run_to_end()); }"#;
    assert_eq!(folder.grade(script, "").points(), ["0"]);
}

#[test]
fn the_main_file_is_found_however_it_was_handed_in() {
    let (right, wrong) = (printing(42), printing(7));
    let includer = format!(" INCLUDE 'macros.X68'\n{right}");
    let folder = Folder::with(&[
        ("class/deep/a/b/c/d/e/HW.x68", &right),
        ("class/including/lab one.X68", &includer),
        ("class/including/macros.X68", "LF EQU 10\n"),
        ("class/older/hw.X68", &right),
        ("class/older/old/hw.X68", &wrong),
        ("class/stem/hw.asm", &right),
        ("class/stem/notes.asm", &wrong),
        ("class/twice/Backup/hw.X68", &right),
        ("class/twice/final/hw.X68", &wrong),
        ("class/zipped.zip", "PK"),
    ]);
    let class = folder.grade(&format!("load(\"hw.X68\"); {PRINTS}"), "");
    assert_eq!(class.points(), ["1", "1", "1", "1", "0", "0"], "{}", class.summary);
    assert!(class.summary.contains("old/hw.X68"), "{}", class.summary);
    assert!(class.problem(4).contains("Backup/hw.X68 and final/hw.X68"), "{}", class.summary);
    assert!(class.problem(5).contains("unpack"), "{}", class.summary);
}

#[test]
fn one_broken_part_does_not_cost_the_others() {
    let folder = Folder::with(&[
        ("class/a/one/main.X68", &easy68k(" MOVE.Q D0,D1")),
        ("class/a/two/main.X68", &printing(42)),
    ]);
    let script = format!(
        r#"load("one/main.X68"); {PRINTS} check("free", || {{}}); load("two/main.X68"); {PRINTS}"#
    );
    assert_eq!(folder.grade(&script, "").rows[0][1..3], ["1", "3"]);
}

#[test]
fn every_entry_of_the_class_gets_a_row_or_a_mention() {
    let folder = Folder::with(&[
        ("class/.ada/hw.X68", &printing(42)),
        ("class/bob.X68", &printing(42)),
        ("class/bob.S68", ""),
        ("class/eve.png", ""),
        ("class/marks.csv", ""),
    ]);
    let class = folder.grade(PRINTS, "");
    assert_eq!(class.points(), ["1", "0"]);
    for name in [".ada", "bob.S68", "marks.csv"] {
        assert!(class.summary.contains(&format!("skip  {name}")), "{}", class.summary);
    }
}

#[test]
fn repeated_names_are_numbered_and_points_add_up() {
    let folder = Folder::with(&[("class/a.X68", &printing(42))]);
    let script = r#"check("points", 0.1, || {}); check("a", 0.2, || {}); check("a", || false);"#;
    assert_eq!(folder.grade(script, "--junit out.xml").points(), ["0.3"]);
    assert!(folder.read("out.csv").contains("first problem,points (2),a,a (2)\n"));
    assert!(folder.read("out.xml").contains(r#"name="a (2)""#));
}

#[test]
fn the_sound_of_the_set_up_is_there_for_every_check() {
    let tone = "*=$c000\nstart lda #15:sta $d418:lda #$f0:sta $d406:lda #$1d:sta $d401
 lda #$11:sta $d404\nspin jmp spin\n";
    Folder::with(&[("main.a", tone)])
        .passes(r#"run_frames(10); for n in 0..2 { check("sounds", || sound_level() > 0.02); }"#);
}
