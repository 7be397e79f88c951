//! Scripted checks and grading.

mod assignments;
mod classes;
mod course;
mod coursework;
mod examples;
#[path = "../support/folder.rs"]
mod folder;

mod frames;
mod functions;
mod grading;
mod marks;
mod method;
#[cfg(unix)]
mod platforms;
mod reports;
mod similarity;
#[path = "../support/spike.rs"]
mod spike;
mod teacher;

use std::fs;

use trap15_checks::{Failure, Options, Report, Script, output};
use trap15_share::{Bundle, ZipFile, write_zip};

use folder::Folder;
use trap15::native::{disk, scripts};

impl Folder {
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, script: &str, options: &Options) -> Report {
        self.write("main.rhai", script);
        scripts::run(&Script::read(&disk(), &self.path("main.rhai")).unwrap(), options).unwrap()
    }

    #[track_caller]
    fn passes(&self, script: &str) -> Report {
        let report = self.run(script, &Options::default());
        assert!(report.passed(), "{}", output::summary(("main.rhai", &report)));
        report
    }

    /// The failure of a check with this body, whose message must have `words`.
    #[track_caller]
    fn fails(&self, body: &str, words: &str) -> Failure {
        let report = self.run(&format!("check(\"it\", || {{ {body} }});"), &Options::default());
        let failure = report.checks[0].failure().expect(body);
        assert!(failure.message.contains(words), "{body}: {}", failure.message);
        failure.clone()
    }

    /// Grades the folder `class` with this script.
    fn grade(&self, script: &str, options: &str) -> Grades {
        self.write("check.rhai", script);
        self.grade_with(&format!("check.rhai --submissions class {options}"))
    }

    fn grade_with(&self, arguments: &str) -> Grades {
        self.grades(self.command(&format!("{arguments} --csv out.csv")).1)
    }

    /// Those in `out.csv`, from the command that printed `summary`.
    fn grades(&self, summary: String) -> Grades {
        let mut table = csv::Reader::from_path(self.path("out.csv")).expect(&summary);
        let rows = table.records().map(Result::unwrap);
        let rows = rows.map(|row| std::array::from_fn(|at| row[at].into())).collect();
        Grades { rows, summary }
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// All that any command prints, on either stream. It must end with `status`.
    #[track_caller]
    fn says(&self, arguments: &str, status: i32) -> String {
        let output = self.trap15(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {text}");
        text
    }

    fn unzip(&self, name: &str) -> Bundle {
        Bundle::from_zip("unnamed", &fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// The exit status and standard output of `trap15 test`.
    fn command(&self, arguments: &str) -> (i32, String) {
        let output = self.trap15(&format!("test {arguments}")).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    }
}

struct Grades {
    /// The name, points, points possible and first problem of each submission.
    rows: Vec<[String; 4]>,
    summary: String,
}

impl Grades {
    fn points(&self) -> Vec<&str> {
        self.rows.iter().map(|row| &*row[1]).collect()
    }

    fn problem(&self, row: usize) -> &str {
        &self.rows[row][3]
    }
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let file =
        |&(name, bytes): &(&str, _)| ZipFile { name: name.into(), bytes, is_executable: false };
    write_zip(files.iter().map(file)).unwrap()
}

/// An EASy68K program that begins at `body` on line 3.
fn easy68k(body: &str) -> String {
    format!(" ORG $1000\nstart\n{body}\n END start\n")
}

fn printing(number: i8) -> String {
    easy68k(&format!(" MOVEQ #{number},D1\n MOVEQ #3,D0\n TRAP #15\n SIMHALT"))
}

/// Writes `text` to a new file, whose name is at the label `name`.
fn writing(name: &str, text: &str) -> String {
    easy68k(&format!(
        " LEA name,A1\n MOVEQ #52,D0\n TRAP #15\n LEA text,A1\n MOVEQ #{},D2\n MOVEQ #54,D0
 TRAP #15\n MOVEQ #50,D0\n TRAP #15\n SIMHALT\nname DC.B '{name}',0\ntext DC.B '{text}'",
        text.len()
    ))
}

/// Reads a number and prints its double.
const DOUBLER: &str = " MOVEQ #4,D0
 TRAP #15
 BSR double
 MOVE.L D1,result
 MOVEQ #3,D0
 TRAP #15
 SIMHALT
FACTOR EQU 2
double MULS #FACTOR,D1
 RTS
crash MOVE.W 1,D0
spin BRA spin
result DC.L 0
name DC.B 'Ada',0
buffer DS.L 8";

/// Paints a red box of 20 by 10 pixels at (30, 40) while the space bar is held.
const PAINTER: &str = " MOVE.L #$0000FF,D1
 MOVEQ #80,D0
 TRAP #15
 MOVEQ #81,D0
 TRAP #15
poll MOVEQ #$20,D1
 MOVEQ #19,D0
 TRAP #15
 TST.B D1
 BEQ poll
left MOVEQ #30,D1
 MOVEQ #40,D2
 MOVEQ #49,D3
 MOVEQ #49,D4
 MOVEQ #87,D0
 TRAP #15
 BRA poll";
