//! Grading a class: submissions of 20 cases each, and the course's two full assignments.

use std::fs;
use std::path::Path;

use anyhow::Result;
use trap15_share::{ZipFile, write_zip};

use crate::measure::{child_seconds, trap15};
use crate::table::{Line, Table};

const SUBMISSIONS: usize = 200;
/// On two cores. Processor time within this leaves one of them spare.
const TARGET_SECONDS: f64 = 5.0;

const DOWNLOADED: usize = 1000;
const DOWNLOAD_TARGET_SECONDS: f64 = 10.0;
const CORES: f64 = 2.0;

const SCRIPT: &str = r#"
load("sort.X68");
for round in 0..20 {
    check(`case ${round}`, || {
        let numbers = [];
        for index in 0..10 + round { numbers.push((index * 7919 + round * 31) % 1000); }
        type_text(`${numbers.len()}` + "\n");
        for number in numbers { type_text(`${number}` + "\n"); }
        run_to_end();
        numbers.sort();
        expect_equal(words("numbers", numbers.len()), numbers);
        expect_contains(console(), `Largest: ${numbers[-1]}`);
    });
}
"#;

const SOURCE: &str = "
        ORG     $1000
start   MOVEQ   #4,D0
        TRAP    #15
        MOVE.W  D1,D7
        LEA     numbers,A2
read    MOVEQ   #4,D0
        TRAP    #15
        MOVEA.L A2,A0
sink    CMPA.L  #numbers,A0
        BEQ     place
        CMP.W   -2(A0),D1
        BGE     place
        MOVE.W  -(A0),2(A0)
        BRA     sink
place   MOVE.W  D1,(A0)
        ADDQ.L  #2,A2
        SUBQ.W  #1,D7
        BNE     read
        MOVE.W  -(A2),D1
        LEA     answer,A1
        MOVEQ   #17,D0
        TRAP    #15
        SIMHALT
numbers DS.W    100
answer  DC.B    'Largest: ',0
        END     start
";

pub fn row(table: &mut Table) -> Result<()> {
    from_folder(table)?;
    let folder = tempfile::tempdir()?;
    let script = folder.path().join("sort.rhai");
    fs::write(&script, SCRIPT)?;
    from_download(table, "of those", &script, &[("sort.X68".into(), SOURCE.into())])?;
    for name in ["disassembler", "bitmap"] {
        let assignment =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("course/assignments").join(name);
        let mut solution = Vec::new();
        for entry in fs::read_dir(assignment.join("teacher/solution"))? {
            let entry = entry?;
            let name = entry.file_name().display().to_string();
            solution.push((name, fs::read_to_string(entry.path())?));
        }
        from_download(table, &format!("of `{name}`"), &assignment, &solution)?;
    }
    Ok(())
}

/// The source with harmless instructions strewn through it, so that no two are the same work.
fn own_version(source: &str, random: &mut fastrand::Rng) -> String {
    let line = |line: &str| match line.to_lowercase().contains(" move") && random.bool() {
        true => format!("{line}\n NOP\n"),
        false => format!("{line}\n"),
    };
    source.lines().map(line).collect()
}

/// Each student uploads a ZIP of the `sources`, which are names and texts.
fn from_download(
    table: &mut Table,
    what: &str,
    checks: &Path,
    sources: &[(String, String)],
) -> Result<()> {
    let (folder, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    let upload = |_| {
        let own: Vec<_> = sources.iter().map(|(_, text)| own_version(text, &mut random)).collect();
        write_zip(sources.iter().zip(&own).map(|((name, _), text)| ZipFile {
            name: name.clone(),
            bytes: text.as_bytes(),
            is_executable: false,
        }))
    };
    let uploads: Vec<_> = (0..DOWNLOADED).map(upload).collect::<Result<_>>()?;
    let entries = uploads.iter().zip(1..).map(|(bytes, id)| ZipFile {
        name: format!("student_{id}_{id}_work.zip"),
        bytes,
        is_executable: false,
    });
    fs::write(folder.path().join("class.zip"), write_zip(entries)?)?;
    let arguments = "test --submissions class.zip --csv grades.csv --feedback pages \
                     --summary class.html --similarity similar.html";
    let seconds =
        child_seconds(trap15().args(arguments.split(' ')).arg(checks).current_dir(folder.path()))?;
    table.add(Line {
        work: format!("Grading {DOWNLOADED} {what} from one ZIP, with feedback and similarity"),
        ours: format!("{seconds:.2} s"),
        target: format!("under {DOWNLOAD_TARGET_SECONDS} s on each of {CORES} cores"),
        is_met: seconds < DOWNLOAD_TARGET_SECONDS * CORES,
        ..Line::default()
    });
    Ok(())
}

fn from_folder(table: &mut Table) -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("sort.rhai"), SCRIPT)?;
    for student in 0..SUBMISSIONS {
        let submission = folder.path().join(format!("class/{student}"));
        fs::create_dir_all(&submission)?;
        fs::write(submission.join("sort.X68"), format!("* Student {student}{SOURCE}"))?;
    }
    let arguments = ["test", "sort.rhai", "--submissions", "class", "--csv", "grades.csv"];
    let seconds = child_seconds(trap15().args(arguments).current_dir(folder.path()))?;
    table.add(Line {
        work: format!("Grading {SUBMISSIONS} submissions of 20 cases"),
        ours: format!("{seconds:.2} s"),
        target: format!("under {TARGET_SECONDS} s"),
        is_met: seconds < TARGET_SECONDS,
        ..Line::default()
    });
    Ok(())
}
