//! An assignment from the teacher's folder to the students and back.

use trap15_share::{Link, LinkContent};

use crate::Folder;

const DRIVER: &str = " ORG $1000\nstart SIMHALT\n INCLUDE 'triple.X68'\n END start\n";
const STARTER: &str = "triple RTS\n";
pub const SOLUTION: &str = "* the model answer\ntriple MULS #3,D1\n RTS\n";
/// Right only for the public input.
pub const GUESS: &str = "triple MOVEQ #15,D1\n RTS\n";
const PUBLIC: &str = r#"
check("triples 5", 4, || {
    let after = call_routine("triple", #{ d1: 5 });
    expect_equal(after.d1, 15);
    leaderboard("cycles", after.cycles);
});"#;
const HIDDEN: &str = r#"
check_each("triples 7919", 6, [5, 7919], |n| {
    let wanted = with_solution(|| call_routine("triple", #{ d1: n }).d1);
    expect_equal(call_routine("triple", #{ d1: n }).d1, wanted, `triple(${n})`);
});"#;

/// With the assignment in the folder `lab`.
pub fn assignment() -> Folder {
    Folder::with(&[
        (
            "lab/trap15.toml",
            "[main]\neasy68k = 'driver.X68'\n[assignment]\nwith = ['driver.X68']\n",
        ),
        ("lab/brief.md", "# Triple <it>\n\nSee [the notes](notes/my%20notes.txt#top).\n"),
        ("lab/notes/my notes.txt", "MULS multiplies."),
        ("lab/driver.X68", DRIVER),
        ("lab/triple.X68", STARTER),
        ("lab/checks.rhai", PUBLIC),
        ("lab/teacher/hidden.rhai", HIDDEN),
        ("lab/teacher/solution/triple.X68", SOLUTION),
        ("lab/triple.L68", SOLUTION),
        ("lab/old answer.X68", SOLUTION),
    ])
}

#[test]
fn the_students_copy_is_the_same_as_folder_zip_and_link_and_holds_nothing_hidden() {
    let folder = assignment();
    let said = folder.says("handout lab -o copy.zip", 0);
    assert!(said.contains("starter gets 0 of 10") && said.contains("solution gets 10 of 10"));
    let copy = folder.unzip("copy.zip");
    let names = [
        "brief.md",
        "checks.rhai",
        "driver.X68",
        "notes/my notes.txt",
        "trap15.toml",
        "triple.X68",
    ];
    assert!(copy.files().keys().eq(names), "{:?}", copy.files().keys());

    folder.says("handout lab -o copy", 0);
    for (name, bytes) in copy.files() {
        let text = folder.read(&format!("copy/{name}"));
        assert!(text.as_bytes() == bytes && !text.contains("7919") && !text.contains("model"));
    }
    assert!(folder.read("copy/trap15.toml").contains("hidden_points = 6"));
    assert!(folder.says("handout lab -o copy", 1).contains("there already"));

    let url = folder.trap15("handout lab --site https://example.org/").output().unwrap().stdout;
    let url = String::from_utf8(url).unwrap();
    let link = Link::parse(url.trim().split_once('#').unwrap().1).unwrap().unwrap();
    assert!(matches!(link.content, LinkContent::Project(it) if it.files() == copy.files()));
}

#[test]
fn a_copy_that_would_give_something_away_or_could_not_be_solved_is_refused() {
    for (name, text, words) in [
        ("triple.X68", SOLUTION, "seems to be the solution"),
        ("triple.X68", " INCLUDE 'teacher/solution/triple.X68'\n", "must not get"),
        ("brief.md", "[Hint](teacher/hidden.rhai)", "must not get"),
        ("checks.rhai", "hidden_check(\"it\", || true);", "belongs in teacher/hidden.rhai"),
        ("checks.rhai", "check(\"it\", || expect_equl(1, 1));", "the checks have a mistake"),
        ("teacher/solution/triple.X68", GUESS, "teacher/solution fails `triples 7919`"),
    ] {
        let folder = assignment();
        folder.write("lab/teacher/hidden.rhai", HIDDEN.replace("wanted, `", "3 * n, `"));
        folder.write(&format!("lab/{name}"), text);
        let said = folder.says("handout lab -o copy.zip", 1);
        assert!(said.contains(words) && !folder.path("copy.zip").exists(), "{name}: {said}");
    }
}

#[test]
fn what_a_student_hands_in_is_complete_and_is_graded_as_it_comes() {
    let folder = assignment();
    folder.says("handout lab -o copy", 0);
    folder.write("copy/triple.X68", "triple MULS #3,D1 ; a <b> & c\n RTS\n");
    assert!(folder.says("test copy", 0).contains("4 of 4 points"));
    folder.says("hand-in copy -o ada.zip", 0);
    let handed_in = folder.unzip("ada.zip");
    let names =
        ["driver.L68", "driver.S68", "driver.X68", "driver.html", "trap15.toml", "triple.X68"];
    assert!(handed_in.files().keys().eq(names), "{:?}", handed_in.files().keys());
    let page = String::from_utf8_lossy(&handed_in.files()["driver.html"]);
    assert!(page.contains("a &lt;b&gt; &amp; c") && page.contains("Triple &lt;it&gt;"));
    assert!(folder.says("test lab --submission ada.zip", 0).contains("10 of 10 points"));
    assert!(folder.says("hand-in copy -o copy/triple.X68", 1).contains("must end in .zip"));
}

#[test]
fn a_second_program_is_handed_in_with_its_own_pictures_and_listing() {
    let folder = assignment();
    folder.says("handout lab -o copy", 0);
    folder.write("copy/game.X68", crate::easy68k(" INCLUDE 'moves.X68'\n INCBIN 'art/ship.bmp'"));
    folder.write("copy/moves.X68", " BRA start\n");
    folder.write("copy/art/ship.bmp", "BM");
    assert!(!folder.says("hand-in copy -o ada.zip", 0).contains("warning"));
    let handed_in = folder.unzip("ada.zip");
    let has = |name| handed_in.files().contains_key(name);
    assert!(
        ["art/ship.bmp", "game.S68", "game.L68", "game.html", "moves.X68"].into_iter().all(has)
    );
    assert!(!has("moves.L68"));
}

#[test]
fn a_program_without_an_end_is_told_why_it_did_nothing() {
    let folder = Folder::with(&[("class/a.X68", " ORG $1000\nstart SIMHALT\n")]);
    let grades = folder.grade("check(\"it\", || run_to_input());", "");
    assert!(grades.problem(0).contains("there is no END"), "{}", grades.summary);
}

#[test]
fn the_teachers_files_win_and_the_solution_is_out_of_reach() {
    let folder = assignment();
    let own_driver = DRIVER.replace(" INCLUDE 'triple.X68'\n", SOLUTION);
    let model = folder.path("lab/teacher/solution/triple.X68");
    for (name, text) in [
        ("a/triple.X68", STARTER),
        ("a/Driver.x68", &own_driver),
        ("b/triple.X68", &format!(" INCLUDE '{}'\n", model.display())),
        ("c/triple.X68", " INCLUDE '../../lab/teacher/solution/triple.X68'\n"),
        ("d/triple.X68", STARTER),
        ("d/checks.rhai", "check(\"free\", 10, || true);"),
        ("d/trap15.toml", "[main]\neasy68k = 'other.X68'\n"),
        ("d/other.X68", &own_driver),
        ("e/week 3/mine.asm", SOLUTION),
        ("f/triple.X68", GUESS),
    ] {
        folder.write(&format!("class/{name}"), text);
    }
    let grades = folder.grade_with("lab --submissions class");
    assert_eq!(grades.points(), ["0", "0", "0", "0", "10", "7"], "{}", grades.summary);
    assert!(grades.summary.contains("Driver.x68 differs from the teacher's"));
    assert!(grades.rows.iter().all(|row| row[2] == "10"));
}

#[test]
fn feedback_gives_the_marks_of_hidden_checks_and_nothing_else_of_them() {
    let folder = assignment();
    folder.write("class/guess.X68", GUESS);
    folder.write("class/crash.X68", "triple MOVEA.L D1,A0\n MOVE.W (A0),D0\n RTS\n");
    folder.write("class/typo.X68", "triple MULZ #3,D1 <script>\n");
    folder.says(
        "test lab --submissions class --feedback pages --summary class.html --junit j.xml",
        1,
    );
    for name in ["guess", "crash", "typo"] {
        let page = folder.read(&format!("pages/{name}.X68.html"));
        assert!(page.contains("Hidden check 1"), "{page}");
        for secret in ["7919", "1EEF", "23757", "<script>", &folder.path("").display().to_string()]
        {
            assert!(!page.contains(secret), "{secret} in {page}");
        }
    }
    assert!(folder.read("pages/guess.X68.html").contains("7 of 10 points"));
    assert!(folder.read("pages/typo.X68.html").contains("MULZ"));
    let summary = folder.read("class.html");
    assert!(summary.contains("triples 7919 (hidden)") && summary.contains("1 of 3"), "{summary}");
    assert!(folder.read("j.xml").contains(r#"<property name="points" value="7"/>"#));
}

#[test]
fn a_hidden_input_that_a_program_keeps_in_a_file_is_gone_by_the_next_check() {
    let folder = Folder::with(&[("class/ada.X68", &crate::writing("kept.txt", "secret"))]);
    let script = r#"
        hidden_check("writes", || { run_to_end(); expect_equal(read_file("kept.txt"), "secret"); });
        check("reads", || { read_file("kept.txt"); });"#;
    let grades = folder.grade(script, "");
    assert_eq!(grades.points(), ["1"]);
    assert!(grades.problem(0).contains("cannot read kept.txt"), "{}", grades.summary);
}

#[test]
fn the_starters_data_serves_a_submission_that_lacks_it() {
    let source =
        |value: &str| crate::easy68k(&format!(" {value}\n SIMHALT\nvalue INCBIN 'art/n.bin'"));
    let solved = source("MOVE.B value,D1");
    let folder = Folder::with(&[
        ("lab/trap15.toml", "[main]\neasy68k = 'hw.X68'\n[assignment]\n"),
        ("lab/hw.X68", &source("NOP")),
        ("lab/art/n.bin", "\x07"),
        ("lab/checks.rhai", r#"check("it", || { run_to_end(); register("d1") == 7 });"#),
        ("class/alone.X68", &solved),
        ("class/changed/hw.X68", &solved),
        ("class/changed/art/n.bin", "\x08"),
    ]);
    assert_eq!(folder.grade_with("lab --submissions class").points(), ["1", "0"]);
}

#[test]
fn one_part_is_not_marked_as_another_that_is_missing() {
    let checks =
        r#"for part in ["one.X68", "two.X68"] { check(part, || { load(part); run_to_end() }); }"#;
    let folder = Folder::with(&[
        ("lab/trap15.toml", "[assignment]\n"),
        ("lab/one.X68", ""),
        ("lab/two.X68", ""),
        ("lab/checks.rhai", checks),
        ("class/ada/ONE.x68", &crate::printing(1)),
    ]);
    let grades = folder.grade_with("lab --submissions class");
    assert_eq!(grades.points(), ["1"]);
    assert!(grades.problem(0).contains("has no two.X68"), "{}", grades.summary);
}

#[test]
fn sources_are_found_under_the_names_that_students_give_them() {
    let folder = assignment();
    let game = crate::easy68k(" SIMHALT");
    folder.write("lab/game.X68", &game);
    for (name, text) in [
        ("a downloaded/triple (1).X68", SOLUTION),
        ("a downloaded/other.X68", STARTER),
        ("b notepad/Triple.x68.TXT", SOLUTION),
        ("c extension/triple.asm", SOLUTION),
        ("c extension/other.asm", STARTER),
        ("d renamed/mine.X68", SOLUTION),
        ("d renamed/game.X68", &game),
        ("e copies/one/triple.X68", SOLUTION),
        ("e copies/two/triple.X68", SOLUTION),
        ("f versions/one/triple.X68", SOLUTION),
        ("f versions/two/triple.X68", GUESS),
        ("g versions/triple.X68", GUESS),
        ("g versions/triple (1).X68", SOLUTION),
    ] {
        folder.write(&format!("class/{name}"), text);
    }
    let grades = folder.grade_with("lab --submissions class");
    assert_eq!(grades.points(), ["10", "10", "10", "10", "10", "0", "7"], "{}", grades.summary);
    assert!(grades.problem(5).contains("equally likely"));
    assert!(grades.summary.contains("triple (1).X68 and triple.X68 look like versions"));
}

#[test]
fn main_is_taken_from_among_a_students_own_tests() {
    let (right, wrong) = (crate::printing(1), crate::printing(2));
    let folder = Folder::with(&[("class/a/Main.X68", &right), ("class/a/a test.X68", &wrong)]);
    let script = r#"load("hw.X68"); check("it", || { run_to_end(); console() == "1" });"#;
    let grades = folder.grade(script, "");
    assert_eq!(grades.points(), ["1"]);
    assert!(grades.summary.contains("Main.X68 was taken for the main file"));
}

#[test]
fn the_assignments_settings_reach_the_main_file_wherever_it_lies() {
    let solved = crate::easy68k(" MOVE.W $8000,D1\n SIMHALT");
    let folder = Folder::with(&[
        (
            "lab/trap15.toml",
            "data = ['data/t.S68']\n[main]\neasy68k = 'src/hw.X68'\n[assignment]\n",
        ),
        ("lab/data/t.S68", "S10580004E71BB\nS90380007C\n"),
        ("lab/src/hw.X68", &crate::printing(0)),
        ("lab/checks.rhai", r#"check("it", || { run_to_end(); register("d1") == 0x4E71 });"#),
        ("class/a.X68", &solved),
        ("class/b/src/hw.X68", &solved),
        ("class/c/work/src/hw.X68", &solved),
        ("class/c/tests/try.X68", ""),
        ("class/d/final/hw.X68", &solved),
        ("class/d/tests/try.X68", ""),
    ]);
    let grades = folder.grade_with("lab --submissions class");
    assert_eq!(grades.points(), ["1"; 4], "{}", grades.summary);
}
