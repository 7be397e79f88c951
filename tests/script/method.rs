//! Checks on how a program works, with random inputs, patterns, partial credit and modules.

use trap15_checks::{Options, Selection};

use crate::{DOUBLER, Folder, easy68k};

const COUNTDOWN: &str = " MOVEQ #3,D1
 BSR down
 MOVEQ #3,D0
 TRAP #15
 SIMHALT
down MOVE.L D1,-(SP)
 SUBQ.L #1,D1
 BEQ bottom
 BSR down
bottom MOVE.L (SP)+,D1
 RTS
sloppy CLR.L D2
 MULU D1,D1
 RTS
 DC.L 0
 DS.L 100";

fn with_program(body: &str) -> Folder {
    Folder::with(&[("main.X68", &easy68k(body))])
}

#[test]
fn measure_counts_what_ran_and_the_source_tells_what_was_written() {
    with_program(COUNTDOWN).passes(
        r#"check("it", || {
            let used = measure(|| { run_to_end(); 5 });
            expect_equal(used, #{ tasks: [3], call_depth: 3, stack: 24, value: 5, calls: #{ down: 3 } });
            expect_equal(used.instructions, #{ SUBQ: 3, BSR: 3, RTS: 3, MOVEQ: 2 });
            expect(!("MULU" in used.instructions) && "MULU" in instructions_written());
            expect_equal([code_start(), program_size() - code_size()], [0x1000, 4]);
            expect_equal(code_size(), symbol("sloppy") + 6 - 0x1000);
        });"#,
    );
}

#[test]
fn a_register_that_is_not_preserved_is_named_even_if_it_was_cleared() {
    let folder = with_program(COUNTDOWN);
    folder.passes(r#"check("it", || { call_routine("down", #{ d1: 2 }, "d0-d7/a0-a6"); });"#);
    folder.fails(r#"call_routine("sloppy", #{ d1: 2 }, "d1-d7");"#, "sloppy changed D1, D2,");
}

#[test]
fn hints_can_fail_a_check() {
    let body = "load(#{ hints: true }); run_to_end(); expect_no_hints();";
    with_program(COUNTDOWN).passes(&format!("check(\"it\", || {{ {body} }});"));
    let folder = with_program(" MOVE.W unset,D1\n ADD.W D1,D1\n BEQ start\n SIMHALT\nunset DS.W 1");
    assert_eq!(folder.fails(body, "unset").guest_line.unwrap().0.line, 3);
    assert!(folder.fails("expect_no_hints();", "hints: true").is_slip);
}

#[test]
fn random_inputs_depend_only_on_the_seed_and_the_check() {
    let folder = with_program(DOUBLER);
    let script = r#"for name in ["a", "b"] {
        check(name, || print([random(0, 1000000), random_choice([1, 2, 3]), shuffled([1, 2, 3, 4])]));
    }"#;
    let log = |options: Options| folder.run(script, &options).log;
    let both = log(Options::default());
    let (first, second) = both.split_once('\n').unwrap();
    assert_ne!(first, second.trim());
    assert_eq!(
        log(Options { selection: Selection::Named("b".into()), ..Options::default() }),
        second
    );
    assert_ne!(log(Options { seed: 1, ..Options::default() }), both);
    folder.passes(
        r#"check("both ends", || {
            let seen = #{};
            for n in 0..100 { seen[`${random(-1, 1)}`] = true; }
            expect_equal(seen.keys(), ["-1", "0", "1"]);
        });"#,
    );
}

#[test]
fn patterns_pick_output_apart() {
    let folder = with_program(DOUBLER);
    folder.passes(
        r##"check("it", || {
            expect_match("Sum: 42", #"(?i)sum:\s*\d+"#);
            expect_equal(find_all("1, 22", #"\d+"#), ["1", "22"]);
            expect_equal(captures("x=5", #"(\w)=(\d)"#), ["x=5", "x", "5"]);
            expect_equal(replace_all("a  b", " +", " "), "a b");
            expect(!matches("abc", "^b"));
        });"##,
    );
    folder.fails(r#"expect_match("abc", "^b");"#, "not as expected");
    assert!(folder.fails(r#"matches("abc", "(");"#, "not a regular expression").is_slip);
}

#[test]
fn partial_credit_comes_by_case_or_by_step_and_never_exceeds_the_check() {
    let script = r#"
        check_each("cases", 6, [1, 2, 3], |n| { expect_equal(long("result"), 0); set_long("result", n); n != 2 });
        check("steps", 5, || { earn(2); fail("no more"); });
        check("greedy", 1, || { earn(9); fail("no more"); });"#;
    let report = with_program(DOUBLER).run(script, &Options::default());
    let earned: Vec<_> = report.checks.iter().map(|check| check.earned).collect();
    assert_eq!(earned, [4.0, 2.0, 1.0]);
    assert!(report.checks[0].failure().unwrap().message.contains("1 of 3 cases"));
}

#[test]
fn a_module_is_shared_and_a_failure_in_it_names_its_line() {
    let folder = with_program(DOUBLER);
    let module = "fn doubles(n, wanted) {\n expect_equal(call_routine(\"double\", #{ d1: n }).d1, wanted);\n}";
    folder.write("lib/shared.rhai", module);
    folder.passes("import \"lib/shared\" as lib;\ncheck(\"it\", || lib::doubles(2, 4));");
    assert!(folder.says("test .", 0).contains("1 passed, 0 failed"));
    let failure =
        folder.fails("import \"lib/shared\" as lib; lib::doubles(2, 5)", "not as expected");
    assert_eq!(
        (failure.script, failure.script_line),
        (Some(folder.path("lib/shared.rhai")), Some(2))
    );
}
