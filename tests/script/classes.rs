//! The forms in which a class's work arrives, and the files that the teacher adds to it.

use crate::{Folder, Grades, easy68k, printing, zip};

const PRINTS_SEVEN: &str =
    r#"load("hw.X68"); check("prints", || { run_to_end(); expect_equal(console(), "7"); });"#;

fn grade_zip(files: &[(&str, &[u8])], options: &str) -> (Folder, Grades) {
    let folder = Folder::with(&[("check.rhai", PRINTS_SEVEN)]);
    folder.write("class.zip", zip(files));
    let grades = folder.grade_with(&format!("check.rhai --submissions class.zip {options}"));
    (folder, grades)
}

fn marks(grades: &Grades) -> Vec<(&str, &str)> {
    grades.rows.iter().map(|row| (&*row[0], &*row[1])).collect()
}

#[test]
fn canvas_files_are_gathered_by_student_under_their_own_names() {
    let (right, wrong) = (printing(7), printing(8));
    let includes = easy68k(" INCLUDE 'part.inc'");
    let nested = zip(&[("outer.zip", &zip(&[("hw\\HW.x68", right.as_bytes())]))]);
    let (_, grades) = grade_zip(
        &[
            ("a_11_501_hw-2.X68", includes.as_bytes()),
            ("a_11_502_part-1.inc", b" MOVEQ #7,D1\n MOVEQ #3,D0\n TRAP #15\n SIMHALT\n"),
            ("a_12_503_hw.X68", wrong.as_bytes()),
            ("b_LATE_13_504_work.zip", &nested),
            ("c_14_text.html", b"<p>Sorry</p>"),
            ("__MACOSX/._a_11_501_hw-2.X68", b"\0"),
        ],
        "",
    );
    assert_eq!(marks(&grades), [("a_11", "1"), ("a_12", "0"), ("b_13", "1"), ("c_14", "0")]);
    assert!(grades.summary.contains("handed in late"));
}

#[test]
fn moodle_downloads_are_read_with_folders_or_without_and_get_pages_that_it_takes_back() {
    let (right, wrong) = (printing(7), printing(8));
    let (folder, grades) = grade_zip(
        &[
            ("Zoë A_21_assignsubmission_file_/hw.X68", right.as_bytes()),
            ("B_22_assignsubmission_file/hw.X68", wrong.as_bytes()),
            ("C_23_assignsubmission_file_hw.X68", right.as_bytes()),
        ],
        "--feedback pages",
    );
    assert_eq!(marks(&grades), [("B_22", "0"), ("C_23", "1"), ("Zoë A_21", "1")]);
    assert!(folder.read("pages/B_22_assignsubmission_file_feedback.html").contains("0 of 1"));
}

#[test]
fn an_archive_that_escapes_explodes_or_is_damaged_costs_only_its_own_marks() {
    let right = printing(7);
    let whole = zip(&[("hw.X68", right.as_bytes())]);
    let deep = (0..5).fold(whole.clone(), |inner, _| zip(&[("more.zip", &inner)]));
    // The directory at the end gives each file's size, 24 bytes into its entry.
    let claiming = |size: u32| {
        let mut bytes = whole.clone();
        let entry = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
        bytes[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    let (folder, grades) = grade_zip(
        &[
            ("class/a.zip", &zip(&[("../../b/hw.X68", right.as_bytes())])),
            ("class/b/notes.txt", b"nothing"),
            ("class/c.zip", &deep),
            ("class/d.zip", &claiming(1 << 30)),
            ("class/e.zip", &claiming(3)),
            ("class/f.zip", &whole[..whole.len() / 2]),
            ("class/g.zip", &whole),
            ("../out.X68", right.as_bytes()),
        ],
        "",
    );
    assert_eq!(grades.points(), ["0", "0", "0", "0", "0", "0", "1"], "{}", grades.summary);
    for (row, words) in
        [(2, "limit of 4"), (3, "limit of 256 MB"), (4, "damaged"), (5, "cut short")]
    {
        assert!(grades.problem(row).contains(words), "{}", grades.problem(row));
    }
    assert!(grades.summary.contains("its name leads out of the archive"));
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn files_given_with_every_submission_replace_its_own() {
    let source =
        easy68k(" MOVE.B value,D1\n MOVEQ #3,D0\n TRAP #15\n SIMHALT\nvalue INCBIN 'Art\\n.bin'");
    let folder = Folder::with(&[
        ("art/n.bin", "\x07"),
        ("class/a/hw.X68", &source),
        ("class/b/hw.X68", &source),
        ("class/b/ART/N.BIN", "\x08"),
    ]);
    assert_eq!(folder.grade(PRINTS_SEVEN, "").points(), ["0", "0"]);
    assert_eq!(folder.grade(PRINTS_SEVEN, "--with art").points(), ["1", "1"]);
}

#[test]
fn one_load_can_be_given_data_and_files_of_its_own() {
    let source = easy68k(" SIMHALT\nvalue INCBIN 'n.bin'");
    let folder = Folder::with(&[
        ("cases/table.X68", " ORG $9000\nfirst DC.W 1234\n END first\n"),
        ("cases/more.S68", "S10580004E71BB\nS90380007C\n"),
        ("cases/nine.bin", "\x09"),
        ("class/a/hw.X68", &source),
        ("class/a/n.bin", "\x01"),
    ]);
    let script = r#"
        check("given", || {
            load("hw.X68", #{ files: #{ "n.bin": "cases/nine.bin" } });
            expect_equal(load_data("cases/table.X68"), #{ start: 0x9000, end: 0x9002 });
            load_data("cases/more.S68");
            expect_equal(read_teacher_bytes("cases/nine.bin"), [9]);
            expect_equal(word(0x8000), 0x4E71);
            expect_equal([word(0x9000), byte("value"), register("pc")], [1234, 9, 0x1000]);
        });
        check("not kept", || { load("hw.X68"); byte("value") == 1 && word(0x9000) != 1234 });"#;
    let grades = folder.grade(script, "");
    assert_eq!(grades.points(), ["2"], "{}", grades.summary);
}
