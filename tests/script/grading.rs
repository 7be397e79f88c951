//! A class with every kind of bad submission in it.

use crate::{Folder, easy68k};

const SCRIPT: &str = r#"
load("answer.X68");
limit(#{ cycles: 2000000 });
check("runs", 2, || { run_to_end(); expect_equal(console(), "42", "the output"); });
check("has its routine", || expect_equal(call_routine("seven").d0, 7));
"#;

fn submission(start: &str, data: &str) -> String {
    let rest = " MOVEQ #42,D1\n MOVEQ #3,D0\n TRAP #15\n SIMHALT\nseven MOVEQ #7,D0\n RTS";
    easy68k(&format!("{start}\n{rest}\n{data}"))
}

/// Opens the file `name` with task 51 or 52.
fn opening(task: u8, then: &str, name: &str) -> String {
    submission(
        &format!(" LEA name,A1\n MOVEQ #{task},D0\n TRAP #15\n{then}"),
        &format!("name DC.B '{name}',0"),
    )
}

#[test]
fn each_bad_submission_fails_alone() {
    let folder = Folder::with(&[("check.rhai", SCRIPT), ("secret.txt", " NOP")]);
    let secret = folder.path("secret.txt").display().to_string();
    let fill = "again MOVE.L #100000,D2\n MOVEQ #54,D0\n TRAP #15\n BRA again";
    let chatter = "again LEA start,A1\n MOVE.L #123456789,D1\n MOVEQ #3,D0\n TRAP #15\n BRA again";
    let formula = " LEA text,A1\n MOVEQ #14,D0\n TRAP #15\n SIMHALT";
    // A name, the source, the points and words from the first problem.
    let class = [
        ("=good/ANSWER.x68", submission("", ""), 3, ""),
        ("chatty/answer.X68", submission(chatter, ""), 1, "5000 bytes of output"),
        ("crashing/answer.X68", submission(" MOVE.W 1,D0", ""), 1, "Address error"),
        ("filling/answer.X68", opening(52, fill, "big"), 1, "300000 bytes or 1000 files"),
        ("flat.X68", submission("", ""), 3, ""),
        ("hostile/answer.X68", submission(formula, "text DC.B '=1+1</failure>,\"',0"), 1, "=1+1"),
        ("including/answer.X68", submission(&format!(" INCLUDE '{secret}'"), ""), 0, "secret.txt"),
        ("looping/answer.X68", submission("spin BRA spin", ""), 1, "2000000 cycles"),
        ("nested/week 1/mine.X68", submission("", ""), 3, ""),
        ("prying/answer.X68", opening(51, "", &secret), 1, "may not"),
        (
            "talking/answer.X68",
            submission(" MOVE.L #$1F900000,D1\n MOVEQ #101,D0\n TRAP #15", ""),
            1,
            "network",
        ),
        ("unfinished/notes.txt", String::new(), 0, "has no answer.X68"),
        ("wrong/answer.X68", submission(" MOVE.Q D0,D1", ""), 0, "does not build"),
    ];
    for (name, source, ..) in &class {
        folder.write(&format!("class/{name}"), source);
    }
    let options = "--csv out.csv --junit out.xml --max-output 5000 --max-disk 300000";
    let (status, summary) = folder.command(&format!("check.rhai --submissions class {options}"));
    assert_eq!(status, 1);

    let mut table = csv::Reader::from_path(folder.path("out.csv")).unwrap();
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), class.len(), "{summary}");
    for (row, (name, _, points, words)) in rows.iter().zip(&class) {
        assert_eq!((&row[1], &row[2]), (&*points.to_string(), "3"), "{name}\n{summary}");
        assert!(row[3].contains(words) && row[3].is_empty() == words.is_empty(), "{row:?}");
    }
    assert_eq!(&rows[0][0], "'=good");
    assert!(!folder.path("class/filling/big").exists());
    assert!(folder.read("out.xml").contains("=1+1&lt;/failure&gt;"));
}

#[test]
fn a_submission_that_is_out_of_time_runs_no_further() {
    let folder = Folder::with(&[("check.rhai", SCRIPT), ("class/answer.X68", &submission("", ""))]);
    let (status, summary) = folder.command("check.rhai --submissions class --max-seconds 0");
    assert!(status == 1 && summary.contains("limit of 0 seconds"), "{summary}");
}

#[test]
#[cfg(unix)]
fn neither_a_link_nor_a_project_file_leads_out_of_a_submission() {
    let folder = Folder::with(&[
        ("check.rhai", "check(\"runs\", || run_to_end());"),
        ("class/honest/check.X68", &submission("", "")),
        ("class/linking/check.X68", " INCLUDE 'theirs.inc'"),
    ]);
    let theirs = folder.path("class/honest/check.X68");
    std::os::unix::fs::symlink(&theirs, folder.path("class/linking/theirs.inc")).unwrap();
    folder.write("class/naming/trap15.toml", format!("main.easy68k = {theirs:?}"));
    let (_, summary) = folder.command("check.rhai --submissions class");
    let verdicts: Vec<_> = summary.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(verdicts[..3], ["ok", "FAIL", "FAIL"], "{summary}");
}

const RUNS: &str = r#"check("runs", || { run_to_end(); expect_equal(console(), "42"); });"#;

#[test]
fn a_submission_cannot_ask_the_host_without_end() {
    let retrying = opening(51, " BRA start", "absent");
    let recreating = opening(52, " MOVEQ #56,D0\n TRAP #15\n BRA start", "again");
    let folder = Folder::with(&[("class/a.X68", &retrying), ("class/b.X68", &recreating)]);
    let rows = folder.grade(RUNS, "--max-requests 50").rows;
    assert!(rows.len() == 2 && rows.iter().all(|row| row[3].contains("50 file and")), "{rows:?}");
}

#[test]
fn the_shallowest_source_or_project_file_is_graded() {
    let (good, bad) = (submission("", ""), submission(" SIMHALT", ""));
    let project = "main.easy68k = \"mine.X68\"";
    let folder = Folder::with(&[
        ("class/a/Backup/check.X68", &bad),
        ("class/a/check.X68", &good),
        ("class/b/Backup/mine.X68", &bad),
        ("class/b/Backup/trap15.toml", project),
        ("class/b/mine.X68", &good),
        ("class/b/trap15.toml", project),
    ]);
    assert_eq!(folder.grade(RUNS, "").rows, [["a", "1", "1", ""], ["b", "1", "1", ""]]);
}

#[test]
fn a_negative_control_earns_no_points() {
    let script = format!("{RUNS} check_fails(\"control\", || run_to_end());");
    let broken = submission(" MOVE.W 1,D0", "");
    let folder = Folder::with(&[("class/a.X68", &broken)]);
    assert_eq!(folder.grade(&script, "").rows[0][1..3], ["0", "1"]);
}

#[test]
fn what_was_built_from_a_source_is_not_another_submission() {
    let folder = Folder::with(&[]);
    for name in ["bob.X68", "bob.S68", "BOB.l68", "eve.S68"] {
        folder.write(&format!("class/{name}"), "");
    }
    let names: Vec<_> = folder.grade(RUNS, "").rows.into_iter().map(|[name, ..]| name).collect();
    assert_eq!(names, ["bob.X68", "eve.S68"]);
}

#[test]
fn the_table_suits_any_spreadsheet() {
    let folder = Folder::with(&[("class/a;=1; @b;c.X68", "")]);
    assert_eq!(folder.grade(RUNS, "").rows[0][0], "a;'=1;' @b;c.X68");
    assert!(folder.read("out.csv").starts_with("\u{FEFF}submission,"));
}

#[test]
#[cfg(unix)]
fn a_link_among_the_submissions_gets_a_failing_row() {
    let folder = Folder::with(&[("class/a/a.X68", &submission("", ""))]);
    std::os::unix::fs::symlink(folder.path("class/a"), folder.path("class/b")).unwrap();
    let [name, points, _, problem] = &folder.grade(RUNS, "").rows[1];
    assert!(
        name == "b" && points == "0" && problem.contains("links are not followed"),
        "{problem}"
    );
}

#[test]
fn a_submission_that_never_builds_still_runs_out_of_time() {
    use std::sync::atomic::{AtomicU64, Ordering};
    use std::time::Duration;

    use trap15_checks::{Class, Environment, Grader, Limits, Script};
    use trap15_files::MemoryFileSystem;

    // All in memory, and with a clock that gains a millisecond at each look.
    static MILLISECONDS: AtomicU64 = AtomicU64::new(0);
    let files = MemoryFileSystem::shared();
    let script = r#"for n in 0..5000 { check("runs", || run_to_end()); }"#;
    for (path, text) in [("/course/check.rhai", script), ("/course/class/a.X68", " MOVE.Q")] {
        files.write_if_missing(path.as_ref(), text.as_bytes()).unwrap();
    }
    let script = Script::read(&files, "/course/check.rhai".as_ref()).unwrap();
    let class = Class::read(&files, "/course/class".as_ref(), &script).unwrap();
    let environment = Environment {
        files,
        processor_time: || Duration::from_millis(MILLISECONDS.fetch_add(1, Ordering::Relaxed)),
        ..trap15::native::scripts::environment()
    };
    let limits = Limits { seconds: 1, ..Limits::USUAL };
    let (files, work) = (&environment.files, "/course/class".as_ref());
    let grader = Grader::new(files, script, &[], work, Default::default(), limits).unwrap();
    let report = grader.grade(&class.submissions[0], &environment).report;
    assert!(report.checks[0].failure().unwrap().message.contains("does not build"));
    assert!(report.checks.len() < 1000 && report.error.unwrap().message.contains("1 seconds"));
}
