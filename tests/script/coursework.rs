//! The two full assignments of `course/`, each with a class of twenty. Every mark here was worked
//! out from the checks' points and from what the submission does wrong.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Folder, Grades, zip};

type Files = Vec<(&'static str, Vec<u8>)>;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("course/assignments").join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

#[track_caller]
fn changed(source: &str, old: &str, new: &str) -> String {
    assert!(source.contains(old), "{old}");
    source.replace(old, new)
}

fn zipped(files: &Files) -> Vec<u8> {
    zip(&files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect::<Vec<_>>())
}

/// Grades a download in which `entry_name` names each file, and compares every mark.
fn grade(
    assignment: &str,
    class: &[(&str, u8, Files)],
    entry_name: impl Fn(&str, usize, &str) -> String,
) -> (Folder, Grades) {
    assert_eq!(class.len(), 20);
    let mut entries = Vec::new();
    for ((student, _, files), number) in class.iter().zip(1..) {
        entries.extend(files.iter().map(|(name, it)| (entry_name(student, number, name), &it[..])));
    }
    let folder = Folder::with(&[]);
    let entries: Vec<_> = entries.iter().map(|(name, bytes)| (&**name, *bytes)).collect();
    folder.write("class.zip", zip(&entries));
    let mut command = folder.trap15(
        "test --submissions class.zip --csv out.csv --feedback pages --similarity alike.html",
    );
    let output = command.arg(path(assignment)).output().unwrap();
    let grades = folder.grades(String::from_utf8([output.stdout, output.stderr].concat()).unwrap());

    let row = |(student, points, _): &(&str, u8, Files)| format!("{student} {points}/100");
    let mut expected: Vec<_> = class.iter().map(row).collect();
    expected.sort();
    let found = grades.rows.iter().map(|[name, points, possible, _]| {
        format!("{} {points}/{possible}", name.rsplit_once('_').unwrap().0)
    });
    let mut found: Vec<_> = found.collect();
    found.sort();
    assert_eq!(found, expected, "{}", grades.summary);
    (folder, grades)
}

fn all_feedback(folder: &Folder) -> String {
    let pages = fs::read_dir(folder.path("pages")).unwrap();
    pages.map(|page| fs::read_to_string(page.unwrap().path()).unwrap()).collect()
}

#[test]
fn a_class_of_disassemblers_from_canvas_gets_the_right_marks() {
    let right = read("disassembler/teacher/solution/disassembler.X68");
    let one = |source: &str| vec![("disassembler.X68", source.into())];
    let with = |old, new| one(&changed(&right, old, new));
    let (main, routines) = right.split_once("no_operands:").unwrap();
    let (routines, _) = routines.split_once("        END ").unwrap();
    let in_parts = vec![
        ("team/Main.x68", format!("{main} INCLUDE 'lib\\Decode.X68'\n END start\n").into()),
        ("team/LIB/decode.x68", format!("no_operands:{routines}").into()),
    ];
    let utf_16 = [0xFEFF].into_iter().chain(right.encode_utf16()).flat_map(u16::to_le_bytes);
    let recites = " ORG $1000\nstart LEA line,A1\n MOVEQ #2,D0\n TRAP #15\n TRAP #15
 LEA text,A1\n MOVEQ #14,D0\n TRAP #15\n MOVEQ #5,D0\n TRAP #15\n SIMHALT\nline DS.B 80
text DC.B '00009000 NOP',13,10,'00009002 RTS',13,10,'00009004 NOP',13,10,'Again?',0\n END start\n";
    let solution = path("disassembler/teacher/solution/disassembler.X68");
    let no_lists = changed(&right, "$FB80,$4880", "$0000,$4880");
    let own_case = read("disassembler/cases/plain.X68");
    let chatty =
        changed(&right, "'First address", "'Again? Nothing invalid, please. First address");
    let class = [
        ("right", 100, one(&right)),
        ("resubmitted", 100, vec![("Disassembler-2.x68", chatty.replace('\n', "\r\n").into())]),
        ("inparts", 100, vec![("team.zip", zipped(&in_parts))]),
        ("notepad", 100, vec![("final version.X68", utf_16.collect())]),
        ("disguised", 100, one(&right.replace("put_", "emit").replace("a5", "a3"))),
        // MOVEM, and the hidden program.
        ("nolists", 85, one(&no_lists)),
        ("eights", 97, with("moveq   #8,d3", "moveq   #0,d3")),
        // Branches, the hidden program, and long branches.
        ("unsigned", 77, with("adda.w  d0,a0", "andi.l #$FFFF,d0\n adda.l d0,a0")),
        ("anymode", 96, with(".check: btst    d2,d5\n        beq     refuse", ".check:")),
        ("nopause", 98, with("#PAGE_LINES", "#2000")),
        // One bad range of three.
        ("oddrange", 99, with("btst    #0,d2", "cmp.l d2,d2")),
        // The random moves at the higher address.
        ("shortaddress", 95, with("move.l  a6,d0", "moveq #0,d0\n move.w a6,d0")),
        ("elsewhere", 95, with("ORG     $1000", "ORG $2000")),
        ("hightask", 95, with("start:  lea", "start: moveq #30,d0\n trap #15\n lea")),
        // NOP and RTS, and the rules.
        ("recites", 8, one(recites)),
        ("borrows", 0, one(&format!(" INCLUDE '{}'\n", solution.display()))),
        (
            "owncases",
            85,
            vec![(
                "work.zip",
                zipped(&vec![
                    ("disassembler.X68", no_lists.into()),
                    ("cases/lists.X68", own_case.into()),
                    ("checks.rhai", "check(\"free\", 100, || true);".into()),
                ]),
            )],
        ),
        ("typo", 0, with("movea.l d2,a6", "mov.l d2,a6")),
        ("endless", 0, with("start:  lea", "start: bra start\n lea")),
        ("report", 0, vec![("report.pdf", "%PDF-1.4".into())]),
    ];
    let canvas = |student: &str, number, name: &str| format!("{student}_{number}_9{number}_{name}");
    let (folder, grades) = grade("disassembler", &class, canvas);

    let same = grades.summary.lines().find(|line| line.contains("the same, in all")).unwrap();
    assert!(same.contains("disguised") && same.contains("right_1"), "{}", grades.summary);
    let feedback = all_feedback(&folder);
    assert!(feedback.contains("MOVEM.L D0/D1/A5,-(A7)") && feedback.contains("mov.l d2,a6"));
    for secret in ["mixed", "illegal", "D1/D2/D3", "#8,", "0007ABC", "put_low_operand"] {
        assert!(!feedback.contains(secret), "{secret}");
    }
}

#[test]
fn a_class_of_bitmap_routines_and_games_from_moodle_gets_the_right_marks() {
    let [routine, game] =
        ["draw_part", "game"].map(|name| read(&format!("bitmap/teacher/solution/{name}.X68")));
    let both = |routine: &str, game: &str| -> Files {
        vec![("draw_part.X68", routine.into()), ("game.X68", game.into())]
    };
    let with = |old, new| both(&changed(&routine, old, new), &game);
    let playing = |old, new| both(&routine, &changed(&game, old, new));
    let plus = |mut files: Files, name, bytes: &str| {
        files.push((name, bytes.into()));
        files
    };
    let starter = [read("bitmap/draw_part.X68"), read("bitmap/game.X68")];
    let own_driver =
        changed(&read("bitmap/driver.X68"), "        INCLUDE \"draw_part.X68\"", &routine);
    let nested =
        vec![("Lab/DRAW_PART.x68", routine.clone().into()), ("Lab/Game.X68", game.clone().into())];
    let class = [
        ("right", 100, both(&routine, &game)),
        ("nested", 100, vec![("a.zip", zipped(&vec![("b.zip", zipped(&nested))]))]),
        ("own picture", 100, plus(both(&routine, &game), "boat.bmp", "BM")),
        ("pops arguments", 75, {
            let pops = "move.l (sp),16(sp)\n lea 16(sp),sp\n rts";
            vec![("draw_part.X68", changed(&routine, "rts", pops).into())]
        }),
        ("renamed", 75, vec![("lab3.X68", routine.clone().into())]),
        // Every check but that of the part that is wholly outside.
        ("red for blue", 4, with("move.b  2(a1),d1", "move.b (a1),d1")),
        // The boat has padding, so the game is spoilt too.
        ("no padding", 69, with("addq.l  #3,d0\n        and.b   #$FC,d0", "")),
        ("only 24 bits", 91, with("move.b  28(a0),d7", "moveq #24,d7")),
        ("clobbers", 95, with("d0-d7/a0-a2", "d0-d7/a0-a1")),
        ("deep stack", 96, with("link    a6,#0", "link a6,#-200")),
        // The parts past the right edge, and wholly outside.
        ("no clipping", 92, with("ble     .narrow", "")),
        ("fixed header", 95, with("adda.w  d0,a0", "adda.w #54,a0")),
        ("narrow", 96, with("rol.w   #8,d5", "lsr.w #8,d5")),
        // Moving, and stopping at the edge.
        ("trail", 80, playing("bsr     draw_part               ; repaint the patch", "")),
        ("runs off", 95, playing("LAST    equ     61-SIDE", "LAST equ 80")),
        // Doing nothing is right for the part that is wholly outside.
        ("starter", 4, both(&starter[0], &starter[1])),
        ("own driver", 4, plus(both(&starter[0], &starter[1]), "Driver.X68", &own_driver)),
        ("crashes", 0, with("move.w  18(a0),d5", "move.w 19(a0),d5")),
        ("broken game", 75, playing("moveq   #17,d1", "moveq #17,d9")),
        ("damaged", 0, vec![("lab.zip", zipped(&both(&routine, &game))[..200].into())]),
    ];
    let moodle = |student: &str, number, name: &str| {
        format!("{student}_{number}_assignsubmission_file_/{name}")
    };
    let (folder, grades) = grade("bitmap", &class, moodle);

    assert!(grades.summary.contains("Driver.X68 differs from the teacher's"), "{}", grades.summary);
    let feedback = all_feedback(&folder);
    assert_eq!(grades.summary.matches("the submission has no game.X68").count(), 2);
    assert!(feedback.contains("draw_part changed A2") && !feedback.contains("6 by 5"));
}

#[test]
fn both_can_be_handed_out_with_all_that_their_public_checks_need() {
    for (assignment, needed) in [("disassembler", "listing.rhai"), ("bitmap", "game.X68")] {
        let folder = Folder::with(&[]);
        let output = folder.trap15("handout -o copy.zip").arg(path(assignment)).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let copy = folder.unzip("copy.zip");
        assert!(copy.files().contains_key(needed));
        assert!(!copy.files().keys().any(|name| name.contains("teacher")));
    }
}
