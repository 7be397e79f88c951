//! What scripts can do.

use trap15_checks::{Options, Selection};

use crate::{DOUBLER, Folder, PAINTER, easy68k};

fn doubler() -> Folder {
    Folder::with(&[("main.X68", &easy68k(DOUBLER))])
}

#[test]
fn scripts_type_run_read_and_write() {
    doubler().passes(
        r#"
        check("typing", || {
            run_to_input();
            type_text("21\n");
            run_to("double");
            expect_equal(register("d1"), 21);
            run_until("[result].l == 42");
            run_to_end();
            expect(halted() && cycles() > 0 && instructions() == 8);
            expect_contains(console(), "42");
        });
        check("memory", || {
            expect_equal([long("result"), text("name"), console()], [0, "Ada", ""]);
            set_words("buffer", [1, -2, "start"]);
            expect_equal(bytes("buffer+2", 4), [0xFF, 0xFE, 0x10, 0]);
            expect_equal(signed(word(symbol("buffer") + 2), 16), -2);
            let sp = register("sp");
            push_long(7);
            expect_equal([long("sp"), register("sp")], [7, sp - 4]);
        });
        check("files", || {
            write_file("data.txt", "text");
            expect_equal(read_file("DATA.TXT"), "text");
        });"#,
    );
}

#[test]
fn routines_are_called_from_any_state_and_snapshots_undo_patches() {
    doubler().passes(
        r#"
        fn sweep(factor) {
            for n in 0..300 { expect_equal(call_routine("double", #{ d1: n }), #{ d1: n * factor }); }
        }
        check("at the start", || { sweep(2); expect_equal(register("pc"), symbol("start")); });
        check("after the end", || { type_text("1\n"); run_to_end(); sweep(2); expect(halted()); });
        check("from its own first instruction", || { type_text("1\n"); run_to("double"); sweep(2); });
        check("with a constant replaced", || { load(#{ set: #{ FACTOR: 3 } }); sweep(3); });
        check("patched and restored", || {
            let before = snapshot();
            set_word("double+2", 5);
            sweep(5);
            restore(before);
            sweep(2);
            expect(call_routine("double", #{ d1: 0 }).cycles > 40 && flag("z"));
        });
        check_fails("broken", || { set_word("double+2", 1); sweep(2); });"#,
    );
}

#[test]
fn routines_are_called_and_sound_is_heard_on_the_c64_and_the_amiga() {
    let c64 = "*=$c000\nstart jmp start\ntwice asl\n rts
tone lda #15:sta $d418:lda #$f0:sta $d406:lda #$1d:sta $d401:lda #$45:sta $d400:lda #$11:sta $d404:rts";
    let amiga = " section code,code_c\nstart bra start\ntwice add.l d0,d0\n rts
tone lea $dff000,a5\n move.l #wave,$a0(a5)\n move.w #4,$a4(a5)\n move.w #1008,$a6(a5)
 move.w #64,$a8(a5)\n move.w #$8201,$96(a5)\n rts\nwave dc.b 0,90,127,90,0,-90,-127,-90\n";
    for (name, source, register) in [("main.a", c64, "a"), ("main.s", amiga, "d0")] {
        Folder::with(&[(name, source)]).passes(&format!(
            r#"check("it", || {{
                for n in 0..2000 {{
                    expect_equal(call_routine("twice", #{{ {register}: n % 128 }}).{register}, n % 128 * 2);
                }}
                run_frames(5);
                expect(sound_level() < 0.001, "silence");
                call_routine("tone");
                run_frames(10);
                run_frames(5);
                expect(sound_level() > 0.02, "sound");
                expect_near(sound_pitch(), 440, 2);
            }});"#
        ));
    }
}

#[test]
fn checks_start_from_the_set_up_and_not_from_each_other() {
    doubler().passes(
        r#"
        set_long("result", 1);
        check("one", || { expect_equal(long("result"), 1); set_long("result", 2); });
        check("two", || { load(); expect_equal(long("result"), 0); });
        expect_equal(long("result"), 1);
        set_long("result", 3);
        check("three", || expect_equal(long("result"), 3));"#,
    );
}

#[test]
fn every_wait_ends_and_says_why() {
    let folder = doubler();
    for (body, words) in [
        ("run_to_end()", "waited for input before it ended"),
        ("type_text(\"1\\n\"); run_to(\"spin\")", "ended before it reached spin"),
        ("type_text(\"1\\n\"); run_until(|| false)", "ended before it met the condition"),
        (
            "limit(#{ cycles: 5000 }); call_routine(\"spin\")",
            "5000 cycles passed before the program returned from spin",
        ),
        (
            "limit(#{ frames: 2 }); set_register(\"pc\", \"spin\"); run_until(\"d0\")",
            "limit of 2 frames",
        ),
        (
            "limit(#{ frames: 2 }); limit(#{ seconds: 9 }); set_register(\"pc\", \"spin\"); run_until(\"d0\")",
            "limit of 2 frames",
        ),
        ("loop { run_frames(30000) }", "100000 frames in one check"),
        ("limit(#{ seconds: 0 }); loop { run_frames(0) }", "0 seconds without running the program"),
        ("let all = []; loop { all.push(snapshot()) }", "limit of 200 snapshots"),
        ("let all = [1]; loop { all += all }", "2097152 items"),
        ("let text = \"ab\"; loop { text += text }", "8 MB of text"),
        ("bytes(0, 1 << 24)", "limit of 2097152 items"),
        ("call_routine(\"crash\")", "Address error"),
        ("byte(\"nowhere\")", "nowhere"),
        ("hold(\"jump\")", "not an input"),
        ("load(#{ sett: 1 })", "unknown field"),
        ("load(\"../other.X68\")", "outside"),
        ("write_file(\"main.X68\", \"\")", "is a source"),
        ("save_picture(\"../x.png\")", "under the script's folder"),
        ("sleep(30)", "no real clock"),
        ("Fn(\"sleep\").call(0.5)", "no real clock"),
        ("timestamp()", "no real clock"),
        ("let f = || 1; loop { let g = f; f = || g.call(); }", "limit of 500"),
        ("let f = || 1; loop { let g = [f]; f = || g[0].call(); }", "limit of 500"),
        ("let f = Fn(\"x\"); loop { f = curry(Fn(\"x\"), take(f)); }", "limit of 500"),
        ("let list = []; loop { list = [take(list)]; }", "limit of 500"),
        ("set_text(\"buffer\", \"Ł\")", "not in windows-1252"),
        ("read_teacher_file(\"../x.txt\")", "under the script's folder"),
        ("with_reference(\"main.X68\", || load())", "cannot be in with_reference"),
        ("import \"other\" as other", "there is no module `other`"),
    ] {
        folder.fails(body, words);
    }
}

#[test]
fn a_negative_control_needs_the_program_to_fail() {
    let script = r#"check_fails("a", || {}); check_fails("b", || byte("typo")); check_fails("c", || fail("x"));"#;
    let report = doubler().run(script, &Options::default());
    assert_eq!(
        report.checks.iter().map(|check| check.passed()).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn checks_can_be_listed_without_building() {
    let options = Options { selection: Selection::None, ..Options::default() };
    let report =
        Folder::with(&[]).run("for n in 1..3 {\ncheck(`case ${n}`, || run_to_end()); }", &options);
    let listed: Vec<_> = report.checks.iter().map(|check| (&*check.name, check.line)).collect();
    assert_eq!((listed, report.passed()), (vec![("case 1", 2), ("case 2", 2)], true));
}

#[test]
fn pictures_are_searched_compared_and_shown_with_their_differences() {
    let folder = Folder::with(&[("main.X68", &easy68k(PAINTER))]);
    let script = r#"
        check("box", || {
            run_frames(2);
            expect_equal(find_colour(0xFF0000).count, 0);
            press("space");
            expect_equal(find_colour(0xFF0000), #{ x: 30, y: 40, height: 10 });
            expect_equal([pixel(49, 49), pixel(50, 49)], [0xFF0000, 0]);
            expect_picture("box.png");
        });"#;
    assert!(!folder.run(script, &Options::default()).passed());
    assert!(folder.run(script, &Options { update_pictures: true, ..Options::default() }).passed());
    folder.passes(script);

    let moved = r#"check("moved", || { set_byte("left+1", 31); press("space"); expect_picture("box.png", 9); });"#;
    let report = folder.run(moved, &Options::default());
    let failure = report.checks[0].failure().unwrap();
    assert_eq!(failure.comparison.as_ref().unwrap().1, "10, the first at (30, 40)");
    let difference = image::open(&failure.pictures[1]).unwrap().into_rgb8();
    assert_eq!(difference.pixels().filter(|pixel| pixel.0 == [255, 0, 255]).count(), 10);
}
